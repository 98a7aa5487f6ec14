//! Interaction groups: trees that say which shapes ignore each other.

use crate::state::State;
use crate::{Dim, Error, GroupId, World};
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
    parent: Option<GroupId>,
    ignore: bool,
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
        self.state.check_group(Some(id)).map(|()| GroupRef { state: &self.state, id })
    }

    /// A group, to change.
    ///
    /// # Errors
    ///
    /// [`Error::StaleGroup`].
    pub fn group_mut(&mut self, id: GroupId) -> Result<GroupMut<'_, D>, Error> {
        self.state.check_group(Some(id)).map(|()| GroupMut { state: &mut self.state, id })
    }

    /// Every group, in the order of their ids.
    pub fn groups(&self) -> impl Iterator<Item = GroupRef<'_, D>> {
        self.state.groups.iter().map(|id| GroupRef { state: &self.state, id })
    }
}

/// A group in a world, to read.
#[derive(Clone, Copy)]
pub struct GroupRef<'a, D: Dim> {
    state: &'a State<D>,
    id: GroupId,
}

impl<D: Dim> GroupRef<'_, D> {
    /// Its id.
    pub fn id(&self) -> GroupId {
        self.id
    }

    /// The group that it is directly in.
    pub fn parent(&self) -> Option<GroupId> {
        self.state.groups.parent(self.id).ok().flatten()
    }

    /// See [`Group::ignore`].
    pub fn ignores(&self) -> bool {
        self.state.groups.ignores(self.id) == Ok(true)
    }
}

/// A group in a world, to change. A change wakes only what gains or loses a collision or a fluid by it.
pub struct GroupMut<'a, D: Dim> {
    state: &'a mut State<D>,
    id: GroupId,
}

impl<D: Dim> GroupMut<'_, D> {
    /// The group, to read.
    pub fn get(&self) -> GroupRef<'_, D> {
        GroupRef { state: self.state, id: self.id }
    }

    /// Moves it into another group, or out of any.
    ///
    /// # Errors
    ///
    /// [`Error::StaleGroup`], or [`Error::GroupCycle`] if `parent` is this group or within it.
    pub fn set_parent(&mut self, parent: impl Into<Option<GroupId>>) -> Result<(), Error> {
        let parent = parent.into();
        self.state.check_group(parent)?;
        self.state.groups.set_parent(self.id, parent).map_err(|_| Error::GroupCycle(self.id))?;
        self.state.agenda.groups_changed = true;
        Ok(())
    }

    /// See [`Group::ignore`].
    ///
    /// # Errors
    ///
    /// None at present. It gives a `Result` as the other setters do.
    pub fn set_ignore(&mut self, ignore: bool) -> Result<(), Error> {
        self.state.agenda.groups_changed |= self.get().ignores() != ignore;
        self.state.groups.set_ignore(self.id, ignore).map_err(|_| Error::StaleGroup(self.id))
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

impl<D: Dim> State<D> {
    pub fn add_group(&mut self, Group { parent, ignore }: Group) -> Result<GroupId, Error> {
        self.check_group(parent)?;
        Ok(self.groups.add(parent, ignore).expect("only a stale parent is refused"))
    }

    pub fn remove_group(&mut self, group: GroupId) -> bool {
        let Ok(parent) = self.groups.parent(group) else { return false };
        let shapes = self.shapes.iter_mut().map(|(_, shape)| &mut shape.spec.group);
        let bodies = self.bodies.iter_mut().map(|(_, body)| &mut body.spec.group);
        let compounds = self.compounds.iter_mut().map(|(_, compound)| &mut compound.group);
        shapes.chain(bodies).chain(compounds).filter(|own| **own == Some(group)).for_each(|own| *own = parent);

        let members = self.shapes.iter().filter(|(_, shape)| shape.inherited.group == Some(group));
        let members: Vec<u32> = members.map(|(key, _)| key.index).collect();
        members.into_iter().for_each(|shape| self.inherit(shape));
        self.agenda.groups_changed = true;
        self.groups.remove(group).is_ok()
    }
}
