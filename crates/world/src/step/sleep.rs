//! Islands: bodies held together by contacts, fluids and joints, which sleep and wake as one.
//!
//! No island is stored. Waking floods outwards from a body. Sleeping is tried from each body as it becomes
//! drowsy, and gives up at the first neighbour that is not, so a restless pile costs next to nothing.

use crate::constants::{NONE, SLEEP_TIME};
use crate::events::Status;
use crate::state::State;
use crate::{BodyType, Dim};
use scruff_math::Real;
use scruff_solver::ConstraintKind;

/// The buffers of the search for islands that can sleep.
#[derive(Default)]
pub(super) struct Search {
    /// By place among the awake bodies, the search that reached it.
    marks: Vec<u64>,
    searches: u64,
    found: Vec<u32>,
}

impl<D: Dim> State<D> {
    pub fn is_asleep(&self, body: u32) -> bool {
        let tracker = &self.trackers[body as usize];
        tracker.dynamic && !tracker.is_awake()
    }

    /// Whether one of `bodies` is dynamic and awake.
    pub fn moves_any(&self, bodies: [u32; 2]) -> bool {
        bodies.iter().map(|&body| &self.trackers[body as usize]).any(|tracker| tracker.dynamic && tracker.is_awake())
    }

    pub fn wake_dynamic(&mut self, body: u32) {
        if self.trackers[body as usize].dynamic {
            self.wake(body);
        }
    }

    /// Wakes a body and its island. A kinematic one wakes what it holds.
    pub fn wake(&mut self, body: u32) {
        self.trackers[body as usize].rest_time = 0.0;
        if self.is_asleep(body) {
            self.note_body(body, Status::Wake);
        }
        self.start_moving(body);
    }

    /// As [`State::wake`], but with no event for `body` itself.
    pub fn start_moving(&mut self, body: u32) {
        let (state, mut next) = (self.solver.body(body), self.awake.len());
        let moves = match self.bodies[body].spec.body_type {
            BodyType::Dynamic => true,
            BodyType::Kinematic => (state.velocity, state.spin) != Default::default(),
            BodyType::Static => false,
        };
        if !moves || self.trackers[body as usize].is_awake() {
            return;
        }
        self.join_awake(body);
        // The newly awake are the queue of the flood.
        while let Some(&body) = self.awake.get(next) {
            next += 1;
            self.for_pairs_of_body(body, |state, pair| {
                state.pairs.watch(pair);
                if state.pairs.states[pair as usize].is_bond() {
                    state.agenda.unlinked_pairs.push(pair);
                    state.rouse(state.pairs.heads[pair as usize].bodies);
                }
            });
            for place in 0..self.bodies[body].joints.len() {
                let joint = self.bodies[body].joints[place];
                self.agenda.unlinked_joints.push(joint);
                self.rouse(self.joints[joint].bodies);
            }
        }
    }

    fn rouse(&mut self, bodies: [u32; 2]) {
        for body in bodies {
            if self.is_asleep(body) {
                self.note_body(body, Status::Wake);
                self.join_awake(body);
            }
        }
    }

    pub fn join_awake(&mut self, body: u32) {
        let tracker = &mut self.trackers[body as usize];
        (tracker.place, tracker.rest_time) = (self.awake.len() as u32, 0.0);
        self.awake.push(body);
        self.solver.wake(body, tracker.dynamic);
    }

    /// A dynamic body must have nothing linked.
    pub fn leave_awake(&mut self, body: u32) {
        let place = std::mem::replace(&mut self.trackers[body as usize].place, NONE);
        if place != NONE {
            self.awake.swap_remove(place as usize);
            if let Some(&moved) = self.awake.get(place as usize) {
                self.trackers[moved as usize].place = place;
            }
            self.solver.rest(body);
        }
    }

    /// Takes a body's constraints from the solver, until the next step finds which of them still act.
    pub fn unlink_body(&mut self, body: u32) {
        self.for_pairs_of_body(body, |state, pair| {
            state.unlink_pair(pair);
            state.agenda.unlinked_pairs.push(pair);
        });
        for &joint in self.bodies[body].joints.iter() {
            self.solver.unlink(ConstraintKind::Joint, joint);
            self.agenda.unlinked_joints.push(joint);
        }
    }

    /// Hands the solver the constraints that it lacks, in an order that does not depend on layout.
    pub(super) fn link_constraints(&mut self, sorted: &mut Vec<(u64, u32)>) {
        // A new bond wakes its sleeping side, which adds that island's own to the list.
        sorted.clear();
        let mut next = 0;
        while let Some(&pair) = self.agenda.unlinked_pairs.get(next) {
            next += 1;
            if self.pairs.is_live(pair) && self.pairs.states[pair as usize].is_bond() {
                let head = self.pairs.heads[pair as usize];
                for body in head.bodies {
                    if self.is_asleep(body) {
                        self.wake(body);
                    }
                }
                sorted.push((head.coloring_order(), pair));
            }
        }
        self.agenda.unlinked_pairs.clear();

        let mut joints = std::mem::take(&mut self.agenda.unlinked_joints);
        joints.sort_unstable();
        for joint in joints.drain(..) {
            self.link_joint(joint);
        }
        self.agenda.unlinked_joints = joints;

        sorted.sort_unstable_by_key(|&(order, _)| order);
        sorted.dedup();
        self.change_pairs(sorted, |&(_, pair)| pair, |state, &(_, pair)| state.link_pair(pair));
    }

    fn link_pair(&mut self, pair: u32) {
        for (kind, id) in self.pairs.constraints(pair) {
            if self.solver.seat(kind, id).is_none() {
                self.solver.link(kind, id, self.pairs.heads[pair as usize].bodies);
            }
        }
    }

    fn link_joint(&mut self, joint: u32) {
        let Some(record) = self.joints.try_at(joint).filter(|record| self.moves_any(record.bodies)) else { return };
        if self.solver.seat(ConstraintKind::Joint, joint).is_none() {
            self.solver.link(ConstraintKind::Joint, joint, record.bodies);
            if std::mem::take(&mut self.joints[joint].asleep) {
                self.note_joint(joint, Status::Wake);
            }
        }
    }

    /// Has drowsy bodies try again to sleep, since what kept them awake may be gone.
    pub fn reconsider_sleep(&mut self, bodies: [u32; 2]) {
        for body in bodies {
            let rest_time = &mut self.trackers[body as usize].rest_time;
            *rest_time = rest_time.at_most(SLEEP_TIME.next_down());
        }
    }

    /// `drowsy` are the bodies whose rest has just become long enough.
    pub(super) fn put_islands_to_sleep(&mut self, drowsy: &mut Vec<u32>, search: &mut Search) {
        if drowsy.is_empty() {
            return;
        }
        search.marks.resize(self.awake.len(), 0);
        let first_search = search.searches + 1;
        for body in drowsy.drain(..) {
            let tracker = &self.trackers[body as usize];
            if tracker.is_awake() && search.marks[tracker.place as usize] < first_search {
                let start = search.found.len();
                if !self.can_island_sleep(body, search, first_search) {
                    search.found.truncate(start);
                }
            }
        }
        search.found.iter().for_each(|&body| self.unlink_sleeper(body));
        search.found.iter().for_each(|&body| self.leave_awake(body));
        search.found.drain(..).for_each(|body| self.settle(body));
    }

    /// Appends what it finds of the island to `search.found`.
    fn can_island_sleep(&self, seed: u32, search: &mut Search, first_search: u64) -> bool {
        search.searches += 1;
        let Search { marks, searches: this_search, found } = search;
        let mut next = found.len();
        if !self.trackers[seed as usize].dynamic {
            found.push(seed);
            return self.trackers[seed as usize].rest_time >= SLEEP_TIME;
        }
        let mut reach = |body: u32, found: &mut Vec<u32>| {
            let tracker = &self.trackers[body as usize];
            let Some(mark) = marks.get_mut(tracker.place as usize).filter(|mark| **mark != *this_search) else {
                return true;
            };
            // An island that an earlier search gave up on is blocked, since a whole one has no way out.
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

    /// The bodies that `body` has a contact, fluid or joint with.
    fn bonded_to(&self, body: u32) -> impl Iterator<Item = u32> {
        let record = &self.bodies[body];
        let pairs = record.shapes.iter().flat_map(|&shape| self.pairs_of(shape));
        let bonds = pairs
            .filter(|&pair| self.pairs.states[pair as usize].is_bond())
            .map(|pair| self.pairs.heads[pair as usize].bodies);
        bonds
            .chain(record.joints.iter().map(|&joint| self.joints[joint].bodies))
            .map(move |[a, b]| if a == body { b } else { a })
    }

    fn unlink_sleeper(&mut self, body: u32) {
        if !self.trackers[body as usize].dynamic {
            return;
        }
        self.note_body(body, Status::Sleep);
        self.for_pairs_of_body(body, Self::unlink_pair);
        for place in 0..self.bodies[body].joints.len() {
            let joint = self.bodies[body].joints[place];
            self.solver.unlink(ConstraintKind::Joint, joint);
            if !std::mem::replace(&mut self.joints[joint].asleep, true) {
                self.note_joint(joint, Status::Sleep);
            }
        }
    }

    fn settle(&mut self, body: u32) {
        let state = self.solver.body_mut(body);
        (state.velocity, state.spin, state.former_velocity, state.former_spin) = Default::default();
        self.settled.push(body);
        let dynamic = self.trackers[body as usize].dynamic;
        self.for_pairs_of_body(body, |state, pair| {
            let bodies = state.pairs.heads[pair as usize].bodies;
            let is_current = state.pairs.states[pair as usize].baseline.allowance >= 0.0;
            if is_current && !bodies.iter().any(|&body| state.trackers[body as usize].is_awake()) {
                state.pairs.unwatch(pair);
            } else if !dynamic {
                state.reconsider_sleep(bodies);
            }
        });
        if !dynamic {
            for place in 0..self.bodies[body].joints.len() {
                self.reconsider_sleep(self.joints[self.bodies[body].joints[place]].bodies);
            }
        }
    }
}
