//! Linking: giving the solver the constraints of awake bodies, which colours them.

use super::IslandsMut;
use super::status::Status;
use crate::base::Dim;
use scruff_solver::ConstraintKind;

/// Pairs, each after the key that it is sorted by.
#[derive(Default)]
pub(crate) struct LinkScratch(Vec<(u64, u32)>);

impl<D: Dim> IslandsMut<'_, D> {
    /// Hands the solver the constraints that it lacks, in an order that does not depend on layout.
    pub fn link_constraints(&mut self, LinkScratch(sorted): &mut LinkScratch) {
        // A new bond wakes its sleeping side, which adds that island's own bonds to the list.
        sorted.clear();
        let mut next = 0;
        while let Some(&pair) = self.pairs.unlinked().get(next) {
            next += 1;
            if self.pairs.is_live(pair) && self.pairs.state(pair).is_bond() {
                let head = *self.pairs.head(pair);
                for body in head.bodies {
                    if self.trackers.is_asleep(body) {
                        self.wake(body);
                    }
                }
                sorted.push((head.coloring_order(), pair));
            }
        }
        self.pairs.truncate_unlinked(0);

        let mut joints = std::mem::take(&mut self.islands.unlinked_joints);
        joints.sort_unstable();
        joints.drain(..).for_each(|joint| self.link_joint(joint));
        self.islands.unlinked_joints = joints;

        sorted.sort_unstable_by_key(|&(order, _)| order);
        sorted.dedup();
        for (place, &(_, pair)) in sorted.iter().enumerate() {
            self.pairs.prefetch_ahead(self.solver, self.trackers, &sorted[place..], |&(_, pair)| pair);
            self.link_pair(pair);
        }
    }

    /// Takes a body's constraints from the solver, until the next step finds which of them still act.
    pub fn unlink_body(&mut self, body: u32) {
        self.for_pairs_of_body(body, |this, pair| {
            this.pairs.unlink(this.solver, pair);
            this.pairs.mark_unlinked(pair);
        });
        self.store.body(body).joints.iter().for_each(|&joint| self.islands.unlink_joint(self.solver, joint));
    }

    fn link_pair(&mut self, pair: u32) {
        for (kind, id) in self.pairs.constraints(pair) {
            if self.solver.seat(kind, id).is_none() {
                self.solver.link(kind, id, self.pairs.head(pair).bodies);
            }
        }
    }

    fn link_joint(&mut self, joint: u32) {
        let Some(record) = self.store.joints().try_at(joint).filter(|record| record.is_active) else { return };
        if self.trackers.moves_any(record.bodies) && self.solver.seat(ConstraintKind::Joint, joint).is_none() {
            if record.spec.holds() {
                self.solver.link(ConstraintKind::Joint, joint, record.bodies);
            }
            if std::mem::take(&mut self.islands.sleeping_joints[joint as usize]) {
                self.islands.note_joint(self.store, joint, Status::Wake);
            }
        }
    }
}
