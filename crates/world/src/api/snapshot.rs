//! Snapshots, for rolling a world back, and forks.

use super::world::World;
use crate::base::{BodyId, Dim, Error};
use crate::parts::Parts;
use std::fmt;

/// A world at one moment, without its listeners. Meshes and hulls are shared with the world, not copied.
///
/// The default is that of an empty world, and serves as a buffer for [`World::snapshot_into`].
///
/// ```
/// # use scruff::d2::*;
/// # let mut world = World::new();
/// # world.add(Body::dynamic().shape(Shape::ball(0.5)))?;
/// let before = world.snapshot();
/// world.step_n(1.0 / 60.0, 8)?;
/// let hash = world.state_hash();
///
/// world.restore(&before)?;
/// world.step_n(1.0 / 60.0, 8)?;
/// assert_eq!(world.state_hash(), hash);
/// # Ok::<(), Error>(())
/// ```
#[derive(Default)]
pub struct Snapshot<D: Dim>(Parts<D>);

impl<D: Dim> Snapshot<D> {
    /// The steps that the world had taken.
    pub fn steps(&self) -> u64 {
        self.0.store.steps()
    }
}

impl<D: Dim> Clone for Snapshot<D> {
    fn clone(&self) -> Self {
        Self(copy_of(&self.0))
    }

    fn clone_from(&mut self, source: &Self) {
        (D::entries().copy_parts)(&mut self.0, &source.0);
    }
}

impl<D: Dim> fmt::Debug for Snapshot<D> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Snapshot");
        fields.field("steps", &self.steps()).field("bodies", &self.0.store.bodies().len()).finish_non_exhaustive()
    }
}

fn copy_of<D: Dim>(parts: &Parts<D>) -> Parts<D> {
    let mut copy = Parts::default();
    (D::entries().copy_parts)(&mut copy, parts);
    copy
}

impl<D: Dim> World<D> {
    /// A copy of all that decides the world's future. Take it between steps: inside a pre listener it would
    /// hold half a step.
    pub fn snapshot(&self) -> Snapshot<D> {
        Snapshot(copy_of(&self.parts))
    }

    /// As [`World::snapshot`], in the memory of an earlier one. It allocates only where the world has outgrown that.
    pub fn snapshot_into(&self, snapshot: &mut Snapshot<D>) {
        (D::entries().copy_parts)(&mut snapshot.0, &self.parts);
    }

    /// Puts the world back as it was, so that the same calls give the same bits, ids and events again.
    ///
    /// Listeners and threads stay as they are, no event tells of the change, and [`World::events`] is emptied.
    /// Drop the ids that were handed out since the snapshot, for they will be handed out again.
    ///
    /// # Errors
    ///
    /// [`Error::InsideCallback`].
    pub fn restore(&mut self, snapshot: &Snapshot<D>) -> Result<(), Error> {
        self.callbacks.refuse_inside("restore")?;
        (D::entries().copy_parts)(&mut self.parts, &snapshot.0);
        self.clear_history();
        Ok(())
    }

    /// A new world that goes on from a snapshot, with no listeners and the default threads.
    pub fn from_snapshot(snapshot: &Snapshot<D>) -> Self {
        Self { parts: copy_of(&snapshot.0), ..Self::default() }
    }

    /// A new world that goes on from where this one is, with no listeners and the default threads. Ids name the
    /// same things in both.
    pub fn fork(&self) -> Self {
        Self { parts: copy_of(&self.parts), clock: self.clock, ..Self::default() }
    }

    /// The first body, in the order of [`World::bodies`], that one of the two worlds lacks or whose pose or
    /// velocity differs by any bit.
    pub fn first_difference(&self, other: &Self) -> Option<BodyId> {
        let [mut ours, mut theirs] = [self, other].map(|world| world.bodies());
        loop {
            match (ours.next(), theirs.next()) {
                (Some(a), Some(b)) if (a.id(), a.state_hash()) == (b.id(), b.state_hash()) => {}
                (a, b) => return a.into_iter().chain(b).map(|body| body.id()).min(),
            }
        }
    }
}
