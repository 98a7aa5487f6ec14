//! Reading and posing a ragdoll.

use super::body_ref::BodyRef;
use super::world::World;
use crate::base::{BodyId, CompoundId, Dim, Error, Pose};
use crate::parts::Parts;
use std::fmt;

impl<D: Dim> World<D> {
    /// A compound as a ragdoll, to read. Any compound will do, such as one from a scene: its own bodies are the bones,
    /// and a bone's joint is the revolute or spherical joint of the compound that has it as its second body.
    ///
    /// # Errors
    ///
    /// [`Error::StaleCompound`].
    pub fn ragdoll(&self, id: CompoundId) -> Result<RagdollRef<'_, D>, Error> {
        Ok(RagdollRef { index: self.parts.store.compound_index(id)?, parts: &self.parts })
    }

    /// A compound as a ragdoll, to pose.
    ///
    /// # Errors
    ///
    /// [`Error::StaleCompound`].
    pub fn ragdoll_mut(&mut self, id: CompoundId) -> Result<RagdollMut<'_, D>, Error> {
        Ok(RagdollMut { index: self.parts.store.compound_index(id)?, parts: &mut self.parts })
    }
}

/// A ragdoll in a world, to read.
#[derive(Clone, Copy)]
pub struct RagdollRef<'a, D: Dim> {
    parts: &'a Parts<D>,
    index: u32,
}

impl<'a, D: Dim> RagdollRef<'a, D> {
    fn bodies(&self) -> impl ExactSizeIterator<Item = BodyRef<'a, D>> + use<'a, D> {
        let parts = self.parts;
        parts.store.compound(self.index).bodies.iter().map(move |&index| BodyRef { parts, index })
    }

    /// Its compound's id.
    pub fn id(&self) -> CompoundId {
        self.parts.store.compound_id(self.index)
    }

    /// Each bone's body.
    pub fn bones(&self) -> impl ExactSizeIterator<Item = BodyId> + use<'a, D> {
        self.bodies().map(|body| body.id())
    }

    /// Each bone's frame in the world, for skinning.
    pub fn pose(&self) -> Vec<Pose<D>> {
        self.bodies().map(|body| body.pose()).collect()
    }

    /// Whether every bone sleeps.
    pub fn is_asleep(&self) -> bool {
        self.bodies().all(|body| body.is_asleep())
    }
}

/// A ragdoll in a world, to pose. A *pose* has each bone's frame in the world.
///
/// # Errors
///
/// [`Error::WrongCount`] unless a list has one item for each bone, or [`Error::OutOfRange`]. The ragdoll is then as
/// it was.
pub struct RagdollMut<'a, D: Dim> {
    parts: &'a mut Parts<D>,
    index: u32,
}

impl<D: Dim> RagdollMut<'_, D> {
    /// The ragdoll, to read.
    pub fn get(&self) -> RagdollRef<'_, D> {
        RagdollRef { parts: self.parts, index: self.index }
    }

    /// Teleports it to `pose`, limp and at rest.
    pub fn set_pose(&mut self, pose: &[Pose<D>]) -> Result<(), Error> {
        self.take_over(pose, pose, 1.0)
    }

    /// Teleports it to the pose `now`, limp, and moving as an animation did that was at `before` `dt` seconds earlier.
    pub fn take_over(&mut self, before: &[Pose<D>], now: &[Pose<D>], dt: f32) -> Result<(), Error> {
        (D::entries().take_over_pose)(self.parts, self.index, before, now, dt)
    }

    /// Has its joints turn to `pose` by the end of the next step, of `dt` seconds. Call it before every step: the
    /// change since the last call is the speed that the joints aim for.
    ///
    /// A bone's strength is the most torque that its joint may use about each axis (N m), and at 0 it is limp. Only the
    /// bones' rotations against their parents count, but a bone that you have made kinematic travels to its own frame.
    pub fn drive_to(&mut self, pose: &[Pose<D>], strengths: &[f32], dt: f32) -> Result<(), Error> {
        (D::entries().drive_to_pose)(self.parts, self.index, pose, strengths, dt)
    }

    /// Ends [`drive_to`](Self::drive_to) for every joint.
    pub fn go_limp(&mut self) {
        (D::entries().go_limp)(self.parts, self.index);
    }
}

impl<D: Dim> fmt::Debug for RagdollRef<'_, D> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("RagdollRef");
        fields.field("id", &self.id()).field("bones", &self.bones().len()).finish_non_exhaustive()
    }
}

impl<D: Dim> fmt::Debug for RagdollMut<'_, D> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(formatter)
    }
}
