//! Interaction groups: trees that say which shapes ignore each other.

use super::world::World;
use crate::base::{Dim, Error};
use crate::parts::Parts;
use scruff_filter::GroupId;
use std::fmt;

/// An interaction group to add to a world. Shapes, bodies, compounds and characters join it by its id.
///
/// Groups form trees. Two shapes ignore each other, as sensors and fluids too, when the nearest common ancestor of
/// their groups says to; a group is its own ancestor, and no other group's flag counts.
///
/// ```
/// # use scruff::d2::*;
/// # let mut world = World::new();
/// let team = world.add(Group::new().ignore(true))?;
/// let player = world.add(Body::dynamic().group(team).shape(Shape::ball(0.5)))?;
/// world.add(Body::dynamic().group(team).shape(Shape::ball(0.1)))?;
///
/// world.step(1.0 / 60.0)?;
/// assert!(world.body(player)?.arbiters().is_empty());
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use = "a group does nothing until it is added to a world"]
pub struct Group {
    pub(super) parent: Option<GroupId>,
    pub(super) ignore: bool,
}

impl Group {
    /// A group with no parent, whose members interact as usual.
    pub fn new() -> Self {
        Self::default()
    }

    /// The group that it is in.
    pub fn parent(self, parent: GroupId) -> Self {
        Self { parent: Some(parent), ..self }
    }

    /// Whether shapes whose nearest common group is this one ignore each other; by default they do not.
    pub fn ignore(self, ignore: bool) -> Self {
        Self { ignore, ..self }
    }
}

impl<D: Dim> World<D> {
    /// A group, to read.
    ///
    /// # Errors
    ///
    /// [`Error::StaleGroup`].
    pub fn group(&self, id: GroupId) -> Result<GroupRef<'_, D>, Error> {
        self.parts.store.check_group(Some(id)).map(|()| GroupRef { parts: &self.parts, id })
    }

    /// A group, to change.
    ///
    /// # Errors
    ///
    /// [`Error::StaleGroup`].
    pub fn group_mut(&mut self, id: GroupId) -> Result<GroupMut<'_, D>, Error> {
        self.parts.store.check_group(Some(id)).map(|()| GroupMut { parts: &mut self.parts, id })
    }

    /// Every group, in the order of their ids.
    pub fn groups(&self) -> impl Iterator<Item = GroupRef<'_, D>> {
        self.parts.store.groups().iter().map(|id| GroupRef { parts: &self.parts, id })
    }
}

/// A group in a world, to read.
#[derive(Clone, Copy)]
pub struct GroupRef<'a, D: Dim> {
    parts: &'a Parts<D>,
    id: GroupId,
}

impl<D: Dim> GroupRef<'_, D> {
    /// Its id.
    pub fn id(&self) -> GroupId {
        self.id
    }

    /// The group that it is directly in.
    pub fn parent(&self) -> Option<GroupId> {
        self.parts.store.groups().parent(self.id).ok().flatten()
    }

    /// See [`Group::ignore`].
    pub fn ignores(&self) -> bool {
        self.parts.store.groups().ignores(self.id) == Ok(true)
    }
}

/// A group in a world, to change. A change wakes only what gains or loses a collision or a fluid by it.
pub struct GroupMut<'a, D: Dim> {
    parts: &'a mut Parts<D>,
    id: GroupId,
}

impl<D: Dim> GroupMut<'_, D> {
    /// The group, to read.
    pub fn get(&self) -> GroupRef<'_, D> {
        GroupRef { parts: self.parts, id: self.id }
    }

    /// Moves it into another group, or out of any.
    ///
    /// # Errors
    ///
    /// [`Error::StaleGroup`], or [`Error::GroupCycle`] if `parent` is this group or within it.
    pub fn set_parent(&mut self, parent: impl Into<Option<GroupId>>) -> Result<(), Error> {
        self.parts.editor().set_group_parent(self.id, parent.into())
    }

    /// See [`Group::ignore`].
    ///
    /// # Errors
    ///
    /// None at present. It gives a `Result` as the other setters do.
    pub fn set_ignore(&mut self, ignore: bool) -> Result<(), Error> {
        self.parts.editor().set_group_ignore(self.id, ignore)
    }
}

impl<D: Dim> fmt::Debug for GroupRef<'_, D> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("GroupRef");
        fields.field("id", &self.id).field("parent", &self.parent()).field("ignores", &self.ignores()).finish()
    }
}

impl<D: Dim> fmt::Debug for GroupMut<'_, D> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(formatter)
    }
}
