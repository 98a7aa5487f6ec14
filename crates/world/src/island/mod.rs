//! Islands: bodies held together by contacts, fluids and joints, which sleep and wake as one.
//!
//! No island is stored. `wake` floods outwards from a body. `sleep` searches from each body that has just rested long
//! enough, and gives up at the first neighbour that has not, so a restless pile costs next to nothing. `link` gives
//! the solver the constraints of what is awake.

mod link;
mod sleep;
mod status;
mod wake;

pub use status::{Status, StatusEvent, Subject};

pub(crate) use link::LinkScratch;
pub(crate) use sleep::SleepScratch;

use crate::base::{Dim, put};
use crate::bounds::Trackers;
use crate::contact::Pairs;
use crate::store::Store;
use scruff_math::clone_in_place;
use scruff_solver::{ConstraintKind, Solver};

clone_in_place! {
    #[derive(Debug, Default)]
    pub(crate) struct Islands {
        awake: Vec<u32>,
        settled: Vec<u32>,
        /// Joints that the solver may not have linked yet. Entries may repeat, or name what is gone.
        unlinked_joints: Vec<u32>,
        /// By joint, whether the last event about it said that it slept.
        sleeping_joints: Vec<bool>,
        statuses: Vec<StatusEvent>,
    }
}

/// The islands, with all that waking and sleeping touch.
pub(crate) struct IslandsMut<'a, D: Dim> {
    islands: &'a mut Islands,
    store: &'a Store<D>,
    solver: &'a mut Solver<D>,
    trackers: &'a mut Trackers,
    pairs: &'a mut Pairs<D>,
}

impl Islands {
    #[inline]
    pub fn with<'a, D: Dim>(
        &'a mut self,
        store: &'a Store<D>,
        solver: &'a mut Solver<D>,
        trackers: &'a mut Trackers,
        pairs: &'a mut Pairs<D>,
    ) -> IslandsMut<'a, D> {
        IslandsMut { islands: self, store, solver, trackers, pairs }
    }

    /// The bodies that take part in steps: dynamic ones that do not sleep, and kinematic ones that move.
    #[inline]
    pub fn awake(&self) -> &[u32] {
        &self.awake
    }

    /// The bodies that moved in the last step, but are not awake after it.
    pub fn settled(&self) -> &[u32] {
        &self.settled
    }

    pub fn mark_settled(&mut self, body: u32) {
        self.settled.push(body);
    }

    /// At the start of a step, clears the travel of the settled bodies, which the solver will not.
    pub fn forget_settled<D: Dim>(&mut self, solver: &mut Solver<D>) {
        for body in self.settled.drain(..) {
            let state = solver.body_mut(body);
            (state.travel, state.turn) = Default::default();
        }
    }

    /// Drops what is kept for the joints from this slot on.
    pub fn trim(&mut self, joints: usize) {
        self.sleeping_joints.truncate(joints);
    }

    /// Has the next step link a joint that is new in its slot.
    pub fn add_joint(&mut self, joint: u32, asleep: bool) {
        put(&mut self.sleeping_joints, joint, asleep);
        self.unlinked_joints.push(joint);
    }

    /// Takes a joint from the solver, until the next step finds whether it still acts.
    pub fn unlink_joint<D: Dim>(&mut self, solver: &mut Solver<D>, joint: u32) {
        solver.unlink(ConstraintKind::Joint, joint);
        self.unlinked_joints.push(joint);
    }

    /// The joints that the next step is to link. Entries may repeat, or name what is gone.
    pub fn unlinked_joints(&self) -> &[u32] {
        &self.unlinked_joints
    }

    #[cfg(feature = "serde")]
    pub fn is_joint_asleep(&self, joint: u32) -> bool {
        self.sleeping_joints[joint as usize]
    }
}

impl<D: Dim> IslandsMut<'_, D> {
    fn for_pairs_of_body(&mut self, body: u32, mut visit: impl FnMut(&mut Self, u32)) {
        for &shape in self.store.body(body).shapes.iter() {
            let mut cursor = self.pairs.cursor(shape);
            while let Some(pair) = cursor.next(self.pairs) {
                visit(self, pair);
            }
        }
    }
}
