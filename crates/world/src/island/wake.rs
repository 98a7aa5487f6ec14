//! Waking a body's island, and the list of awake bodies.

use super::IslandsMut;
use super::status::Status;
use crate::base::{Dim, NONE, some};
use crate::store::BodyType;

impl<D: Dim> IslandsMut<'_, D> {
    /// Wakes a body and its island. A kinematic one wakes what it holds.
    pub fn wake(&mut self, body: u32) {
        self.trackers.set_rest_time(body, 0.0);
        if self.trackers.is_asleep(body) {
            self.islands.note_body(self.store, body, Status::Wake);
        }
        self.start_moving(body);
    }

    /// As [`IslandsMut::wake`], but with no event for `body` itself.
    pub fn start_moving(&mut self, body: u32) {
        let (state, mut next) = (self.solver.body(body), self.islands.awake.len());
        let spec = &self.store.body(body).spec;
        let is_kinematic = spec.body_type == BodyType::Kinematic && spec.enabled;
        let moves = self.trackers[body].dynamic || (is_kinematic && (state.velocity, state.spin) != Default::default());
        if !moves || self.trackers[body].is_awake() {
            return;
        }
        self.join_awake(body);
        // A breadth-first search, whose queue is the end of the list of awake bodies.
        while let Some(&body) = self.islands.awake.get(next) {
            next += 1;
            self.for_pairs_of_body(body, |this, pair| {
                this.pairs.watch(pair);
                if this.pairs.state(pair).is_bond() {
                    this.pairs.mark_unlinked(pair);
                    this.queue_sleepers(this.pairs.head(pair).bodies);
                }
            });
            for joint in self.store.active_joints(body) {
                self.islands.unlinked_joints.push(joint);
                self.queue_sleepers(self.store.joint(joint).bodies);
            }
            self.store.wheel_bonds(body).for_each(|other| self.queue_sleepers([other, body]));
        }
    }

    fn queue_sleepers(&mut self, bodies: [u32; 2]) {
        for body in bodies {
            if self.trackers.is_asleep(body) {
                self.islands.note_body(self.store, body, Status::Wake);
                self.join_awake(body);
            }
        }
    }

    /// Makes this one body awake, and not its island.
    pub fn join_awake(&mut self, body: u32) {
        self.trackers.set_place(body, self.islands.awake.len() as u32);
        self.trackers.set_rest_time(body, 0.0);
        self.islands.awake.push(body);
        self.solver.wake(body, self.trackers[body].dynamic);
    }

    /// A dynamic body must have nothing linked.
    pub fn leave_awake(&mut self, body: u32) {
        let Some(place) = some(self.trackers[body].place) else { return };
        self.trackers.set_place(body, NONE);
        self.islands.awake.swap_remove(place as usize);
        if let Some(&moved) = self.islands.awake.get(place as usize) {
            self.trackers.set_place(moved, place);
        }
        self.solver.rest(body);
    }
}
