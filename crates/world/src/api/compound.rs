//! Reading and changing a compound.

use crate::base::{BodyId, CompoundId, Dim, Error, JointId, Tag, check};
use crate::events::Arbiter;
use crate::parts::Parts;
use crate::store::{CompoundRecord, Labelled};
use scruff_filter::GroupId;
use scruff_math::{Linear, Pose};
use std::fmt;

/// A compound in a world, to read.
#[derive(Clone, Copy)]
pub struct CompoundRef<'a, D: Dim> {
    pub(super) parts: &'a Parts<D>,
    pub(super) index: u32,
}

impl<'a, D: Dim> CompoundRef<'a, D> {
    fn record(&self) -> &'a CompoundRecord {
        self.parts.store.compound(self.index)
    }

    /// Its id.
    pub fn id(&self) -> CompoundId {
        self.parts.store.compound_id(self.index)
    }

    /// The compound that it is directly in.
    pub fn parent(&self) -> Option<CompoundId> {
        self.record().parent.map(|parent| self.parts.store.compound_id(parent))
    }

    /// The bodies directly in it, in the order they joined.
    pub fn bodies(&self) -> impl ExactSizeIterator<Item = BodyId> + use<'a, D> {
        let parts = self.parts;
        self.record().bodies.iter().map(|&body| parts.store.body_id(body))
    }

    /// The joints directly in it, in the order they joined.
    pub fn joints(&self) -> impl ExactSizeIterator<Item = JointId> + use<'a, D> {
        let parts = self.parts;
        self.record().joints.iter().map(|&joint| parts.store.joint_id(joint))
    }

    /// The compounds directly in it, in the order they joined.
    pub fn compounds(&self) -> impl ExactSizeIterator<Item = CompoundId> + use<'a, D> {
        let parts = self.parts;
        self.record().children.iter().map(|&child| parts.store.compound_id(child))
    }

    /// Its own interaction group.
    pub fn group(&self) -> Option<GroupId> {
        self.record().group
    }

    /// The tags that were put on it, in that order.
    pub fn tags(&self) -> impl ExactSizeIterator<Item = Tag> + use<'a, D> {
        self.record().tags.iter()
    }

    /// Whether it carries `tag`.
    pub fn has_tag(&self, tag: Tag) -> bool {
        self.record().tags.has(Tag::ANY_COMPOUND, tag)
    }

    /// Your own number.
    pub fn user_data(&self) -> u64 {
        self.record().user_data
    }

    /// Its interactions with what is outside it as of the last step, each with its own shape first.
    pub fn arbiters(&self) -> Vec<Arbiter<D>> {
        (D::entries().arbiters_of)(self.parts, self.id().into())
    }
}

/// A compound in a world, to change.
///
/// # Errors
///
/// A stale id is refused, and so is a move that would put a body out of range. The compound is then as it was.
pub struct CompoundMut<'a, D: Dim> {
    pub(super) parts: &'a mut Parts<D>,
    pub(super) index: u32,
}

impl<D: Dim> CompoundMut<'_, D> {
    /// The compound, to read.
    pub fn get(&self) -> CompoundRef<'_, D> {
        CompoundRef { parts: self.parts, index: self.index }
    }

    /// Moves every body in it by `offset` (m), at once.
    pub fn translate(&mut self, offset: impl Into<D::Point>) -> Result<(), Error> {
        let offset = check::vector("offset", D::vector_in(offset))?;
        (D::entries().transform_compound)(self.parts, self.index, Linear::zero(), Pose::at(offset))
    }

    /// Turns every body in it about `pivot`, at once. Their velocities turn too.
    pub fn rotate(&mut self, pivot: impl Into<D::Point>, rotation: impl Into<D::Orientation>) -> Result<(), Error> {
        let rotation = check::rotation::<D>(D::rotation_in(rotation.into()))?;
        let pivot = check::vector("pivot", D::vector_in(pivot))?;
        (D::entries().transform_compound)(self.parts, self.index, pivot, Pose::new(Linear::zero(), rotation))
    }

    /// Adds a copy of it and of all in it, in the same place and the same parent. A joint of its own that leads
    /// out of it is copied onto the same outside body.
    pub fn copy(&mut self) -> Result<CompoundId, Error> {
        (D::entries().copy_compound)(self.parts, self.index)
    }

    /// Switches every body in it off or on, as [`BodyMut::set_enabled`](crate::BodyMut::set_enabled) does.
    pub fn set_enabled(&mut self, enabled: bool) {
        for body in self.parts.store.bodies_under(self.index) {
            (D::entries().set_body_enabled)(self.parts, body, enabled);
        }
    }

    /// Removes the compound alone. What was in it passes to its parent.
    pub fn break_apart(self) {
        (D::entries().break_apart)(self.parts, self.index);
    }

    /// Moves it into another compound, or out of any. A cycle is refused.
    ///
    /// # Errors
    ///
    /// [`Error::StaleCompound`], or [`Error::CompoundCycle`] if `parent` is this compound or within it.
    pub fn set_parent(&mut self, parent: impl Into<Option<CompoundId>>) -> Result<(), Error> {
        let parent = self.parts.store.optional_compound(parent.into())?;
        if parent.is_some_and(|parent| self.parts.store.is_within(parent, self.index)) {
            return Err(Error::CompoundCycle(self.get().id()));
        }
        self.parts.editor().move_compound_to_compound(self.index, parent);
        Ok(())
    }

    /// See [`Compound::group`](crate::Compound::group).
    pub fn set_group(&mut self, group: impl Into<Option<GroupId>>) -> Result<(), Error> {
        self.parts.editor().set_compound_group(self.index, group.into())
    }

    /// Puts a tag on it or takes one off.
    pub fn set_tag(&mut self, tag: Tag, present: bool) {
        self.parts.editor().set_tag(Labelled::Compound(self.index), tag, present);
    }

    /// Sets your own number.
    pub fn set_user_data(&mut self, user_data: u64) {
        self.parts.editor().set_user_data(Labelled::Compound(self.index), user_data);
    }
}

impl<D: Dim> fmt::Debug for CompoundRef<'_, D> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("CompoundRef").field("id", &self.id()).finish_non_exhaustive()
    }
}

impl<D: Dim> fmt::Debug for CompoundMut<'_, D> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(formatter)
    }
}
