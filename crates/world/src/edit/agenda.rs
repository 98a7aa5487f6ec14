//! What edits leave for the next step, and the work that it does on them.

use super::Editor;
use crate::base::{Dim, MAX_VALUE};
use crate::contact::{arranged, decide};
use crate::store::Aim;
use scruff_filter::GroupId;
use scruff_math::clone_in_place;
use scruff_math::prelude::*;
use std::collections::BTreeSet;

clone_in_place! {
    /// Entries may repeat, or name what is gone.
    #[derive(Debug, Default)]
    pub(crate) struct Agenda {
        /// Shapes whose pairs must be decided again.
        pub(super) undecided: Vec<u32>,
        /// That goes for every shape of these bodies too.
        pub(super) undecided_bodies: Vec<u32>,
        /// And for every shape in these groups and in their descendants.
        pub(super) changed_groups: Vec<GroupId>,
        /// Bodies whose shapes have changed, and must be measured again.
        pub(super) reshaped: Vec<u32>,
        /// Bodies whose wheel bonds have been woken, and have had no time to rest since.
        pub(super) shaken: BTreeSet<u32>,
        /// Bodies with a force or torque on them.
        pub(super) forced: Vec<u32>,
        /// Kinematic bodies that have a target pose, or have just reached one.
        pub(super) aiming: Vec<u32>,
    }
}

/// For a saved world, whose agenda follows from its records.
#[cfg(feature = "serde")]
impl Agenda {
    pub fn mark_undecided(&mut self, shape: u32) {
        self.undecided.push(shape);
    }

    pub fn mark_forced(&mut self, body: u32) {
        self.forced.push(body);
    }

    pub fn mark_aiming(&mut self, body: u32) {
        self.aiming.push(body);
    }
}

impl<D: Dim> Editor<'_, D> {
    pub fn begin_step(&mut self, dt: f32) {
        self.store.count_step(dt);
        self.islands.forget_settled(self.solver);
        self.agenda.shaken.clear();
        self.measure_reshaped();
        self.aim_kinematic_bodies(dt);
        self.decide_again();
        self.trim_if_sparse();
    }

    /// Gives each body that has a target pose the velocity that gets it there, and stops those that had one.
    fn aim_kinematic_bodies(&mut self, dt: f32) {
        let mut aiming = std::mem::take(&mut self.agenda.aiming);
        aiming.sort_unstable();
        aiming.dedup();
        aiming.retain(|&body| match self.store.bodies().try_at(body).map(|record| record.aim) {
            Some(Aim::At(target)) => {
                let state = self.solver.body(body);
                let velocity = -state.center_from(target.position) / dt;
                let spin = D::turn_of(target.rotation * state.pose.rotation.inverse()) / dt;
                if target != state.pose {
                    self.set_velocities(body, velocity.capped(MAX_VALUE), spin);
                    self.wake(body);
                } else {
                    self.set_velocities(body, Linear::zero(), Linear::zero());
                }
                true
            }
            Some(Aim::Arrived) => {
                self.store.set_aim(body, Aim::None);
                self.set_velocities(body, Linear::zero(), Linear::zero());
                false
            }
            _ => false,
        });
        self.agenda.aiming = aiming;
    }

    /// Once bodies have moved, and rested, for good. Forces last for one step.
    pub fn end_forces(&mut self) {
        self.agenda.shaken.clear();
        for body in self.agenda.forced.drain(..) {
            let params = self.solver.params_mut(body);
            (params.force, params.torque) = Default::default();
        }
    }

    /// Puts each body that had a target pose exactly there.
    pub fn end_aims(&mut self) {
        for &body in &self.agenda.aiming {
            if let Aim::At(target) = self.store.set_aim(body, Aim::Arrived) {
                // The substeps got there to within rounding. Keep a quaternion's sign, which joints rely on.
                let state = self.solver.body_mut(body);
                let (parts, reached) = (target.rotation.parts(), state.pose.rotation.parts());
                let parts = if D::DIM == 3 && parts.dot(reached) < 0.0 { -parts } else { parts };
                (state.pose.position, state.pose.rotation) = (target.position, Rotation::from_parts(parts));
                state.residue = Linear::zero();
            }
        }
    }

    /// Decides the pairs of every shape that a change has touched.
    pub fn decide_again(&mut self) {
        let mut undecided = std::mem::take(&mut self.agenda.undecided);
        let bodies = &mut self.agenda.undecided_bodies;
        bodies.sort_unstable();
        bodies.dedup();
        undecided.extend(
            bodies.drain(..).filter_map(|body| self.store.bodies().try_at(body)).flat_map(|body| body.shapes.iter()),
        );
        let mut visited = BTreeSet::new();
        while let Some(group) = self.agenda.changed_groups.pop() {
            if visited.insert(group) {
                undecided.extend(self.store.members_of(group).flat_map(|member| self.store.shapes_in(member)));
                self.agenda.changed_groups.extend(self.store.groups().children(group));
            }
        }
        undecided.sort_unstable();
        undecided.dedup();
        for shape in undecided.drain(..) {
            if self.store.shapes().try_at(shape).is_some() {
                self.for_pairs_of(shape, Self::decide_pair_again);
                self.bounds.refresh(shape);
            }
        }
        self.agenda.undecided = undecided;
    }

    fn decide_pair_again(&mut self, pair: u32) {
        let (head, state, trackers) = (*self.pairs.head(pair), *self.pairs.state(pair), self.bounds.trackers());
        let kind = decide(self.store, trackers, head.shapes).interaction();
        let decided = kind.map(|kind| (kind, arranged(self.store, trackers, kind, head.shapes)));
        if decided == Some((head.kind, head.shapes)) {
            return;
        }
        let same_kind = decided.filter(|(kind, _)| *kind == head.kind);
        if same_kind.is_none() {
            self.pairs.note_parting(self.store, self.solver, pair, false);
        }
        self.pairs.destroy(self.solver, self.bounds.trackers_mut(), pair);
        if state.is_bond() {
            head.bodies.into_iter().for_each(|body| self.wake_dynamic(body));
        }
        // The broad phase brings back a pair of another kind. One whose shapes only swap places must raise no event.
        if let Some((kind, shapes)) = same_kind {
            let pair = self.pairs.create(self.store, kind, shapes);
            self.pairs.state_mut(pair).touching = state.touching;
        }
    }
}
