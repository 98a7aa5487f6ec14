//! Putting islands to sleep once all their bodies have rested long enough.

use super::IslandsMut;
use super::status::Status;
use crate::base::{Dim, SLEEP_TIME, STILL_SPEED};
use scruff_math::prelude::*;
use scruff_solver::ConstraintKind;

/// A pile whose every body has this many times the speed of a still one does more than jitter.
const DRIFT_SPEEDS: f32 = 3.0;

/// The buffers of the search for islands that can sleep.
#[derive(Default)]
pub(crate) struct SleepScratch {
    /// By place among the awake bodies, the search that reached it.
    marks: Vec<u64>,
    searches: u64,
    found: Vec<u32>,
}

impl<D: Dim> IslandsMut<'_, D> {
    /// `drowsy` are the bodies whose rest has just become long enough.
    pub fn put_islands_to_sleep(&mut self, drowsy: &mut Vec<u32>, search: &mut SleepScratch) {
        if drowsy.is_empty() {
            return;
        }
        search.marks.resize(self.islands.awake.len(), 0);
        let first_search = search.searches + 1;
        for body in drowsy.drain(..) {
            let tracker = &self.trackers[body];
            if tracker.is_awake() && search.marks[tracker.place as usize] < first_search {
                let start = search.found.len();
                if !self.can_island_sleep(body, search, first_search) {
                    search.found.truncate(start);
                } else if self.is_under_way(&search.found[start..]) {
                    search.found.drain(start..).for_each(|body| self.trackers.set_rest_time(body, 0.0));
                }
            }
        }
        search.found.iter().for_each(|&body| self.unlink_sleeper(body));
        search.found.iter().for_each(|&body| self.leave_awake(body));
        search.found.drain(..).for_each(|body| self.settle(body));
    }

    /// Appends what it finds of the island to `search.found`. Searches from `first_search` on are this step's.
    fn can_island_sleep(&self, seed: u32, search: &mut SleepScratch, first_search: u64) -> bool {
        search.searches += 1;
        let SleepScratch { marks, searches: this_search, found } = search;
        let mut next = found.len();
        if !self.trackers[seed].dynamic {
            found.push(seed);
            return self.trackers[seed].rest_time >= SLEEP_TIME;
        }
        let mut reach = |body: u32, found: &mut Vec<u32>| {
            let tracker = &self.trackers[body];
            let Some(mark) = marks.get_mut(tracker.place as usize).filter(|mark| **mark != *this_search) else {
                return true;
            };
            // A mark from earlier in this step means that search failed: had it succeeded, it would have come here.
            if !tracker.dynamic || *mark >= first_search || tracker.rest_time < SLEEP_TIME {
                return false;
            }
            *mark = *this_search;
            found.push(body);
            true
        };
        if !reach(seed, found) {
            return false;
        }
        while let Some(&body) = found.get(next) {
            next += 1;
            if !self.bonded_to(body).all(|other| reach(other, found)) {
                return false;
            }
        }
        true
    }

    /// Whether an island that is slow enough to sleep drifts as a whole, or is moved by a belt or a motor.
    fn is_under_way(&self, island: &[u32]) -> bool {
        let least = STILL_SPEED * self.store.settings().length_unit;
        let speed = |body: u32| self.trackers[body].speed(self.solver.body(body));
        let is_driven = |body: u32| {
            let record = self.store.body(body);
            let pairs = record.shapes.iter().flat_map(|&shape| self.pairs.of_shape(shape));
            let mut contacts = pairs.flat_map(|pair| self.pairs.contacts_of(pair));
            contacts.any(|id| self.solver.contact(id).surface.velocity != Linear::zero())
                || self.store.active_joints(body).any(|joint| self.solver.joints().has_running_motor(joint))
        };
        island.iter().all(|&body| speed(body) > DRIFT_SPEEDS * least)
            || island.iter().any(|&body| speed(body) > least && is_driven(body))
    }

    /// The bodies that `body` has a contact, fluid, joint or wheel with.
    fn bonded_to(&self, body: u32) -> impl Iterator<Item = u32> {
        let record = self.store.body(body);
        let pairs = record.shapes.iter().flat_map(|&shape| self.pairs.of_shape(shape));
        let bonds = pairs.filter(|&pair| self.pairs.state(pair).is_bond()).map(|pair| self.pairs.head(pair).bodies);
        bonds
            .chain(self.store.active_joints(body).map(|joint| self.store.joint(joint).bodies))
            .map(move |[a, b]| if a == body { b } else { a })
            .chain(self.store.wheel_bonds(body))
    }

    fn unlink_sleeper(&mut self, body: u32) {
        if !self.trackers[body].dynamic {
            return;
        }
        self.islands.note_body(self.store, body, Status::Sleep);
        self.for_pairs_of_body(body, |this, pair| this.pairs.unlink(this.solver, pair));
        for joint in self.store.active_joints(body) {
            self.solver.unlink(ConstraintKind::Joint, joint);
            if !std::mem::replace(&mut self.islands.sleeping_joints[joint as usize], true) {
                self.islands.note_joint(self.store, joint, Status::Sleep);
            }
        }
    }

    /// Stops a body that has just left the awake ones. If it is kinematic, what it kept awake may now sleep.
    fn settle(&mut self, body: u32) {
        let state = self.solver.body_mut(body);
        (state.velocity, state.spin, state.former_velocity, state.former_spin) = Default::default();
        self.islands.mark_settled(body);
        let dynamic = self.trackers[body].dynamic;
        self.for_pairs_of_body(body, |this, pair| {
            let bodies = this.pairs.head(pair).bodies;
            let is_current = this.pairs.state(pair).baseline.allowance >= 0.0;
            if is_current && !this.trackers.any_awake(bodies) {
                this.pairs.unwatch(pair);
            } else if !dynamic {
                this.trackers.reconsider_sleep(bodies);
            }
        });
        if !dynamic {
            for joint in self.store.active_joints(body) {
                self.trackers.reconsider_sleep(self.store.joint(joint).bodies);
            }
            self.store.wheel_bonds(body).for_each(|other| self.trackers.reconsider_sleep([other, body]));
        }
    }
}
