//! How a pre listener's answer and changes take effect on a pair.

use super::EventParts;
use super::arbiter::Arbiter;
use super::pre::Changes;
use crate::base::Dim;
use crate::store::weakness;

/// Whether a pair is to apply no force in this step.
#[derive(Clone, Copy)]
pub(super) struct Ruling {
    pub pair: u32,
    pub ignored: bool,
}

impl<D: Dim> EventParts<'_, D> {
    pub(super) fn keep_from_sleep(&mut self, shapes: [u32; 2]) {
        shapes.into_iter().for_each(|shape| self.trackers.set_rest_time(self.store.shape(shape).body, 0.0));
    }

    /// Takes an ignored pair from the solver and adds it to `candidates`, or gives back one that is no longer ignored.
    pub(super) fn apply_ruling(&mut self, Ruling { pair, ignored }: Ruling, candidates: &mut Vec<u32>) {
        let state = self.pairs.state_mut(pair);
        let (was_ignored, touching) = (std::mem::replace(&mut state.ignored, ignored), state.touching);
        if ignored {
            self.pairs.unlink(self.solver, pair);
            if !was_ignored {
                self.trackers.reconsider_sleep(self.pairs.head(pair).bodies);
            }
            // The solver will not update its gaps or find whether it touches, so the narrow phase must.
            self.pairs.invalidate(pair);
            let tolerances = self.store.settings().tolerances();
            let reach = if touching { tolerances.speculative } else { tolerances.slop };
            for id in self.pairs.contacts_of(pair) {
                let contact = self.solver.contact_mut(id);
                let separations = contact.impulses.separations;
                let touches = (0..contact.patch.count as usize).any(|point| separations[point] <= reach);
                contact.impulses =
                    scruff_solver::Impulses { separations, touching: f32::from(touches), ..Default::default() };
            }
            candidates.push(pair);
        } else if was_ignored {
            self.pairs.mark_unlinked(pair);
        }
    }

    /// Takes over what a pre listener has changed in `arbiter`.
    pub(super) fn adopt(&mut self, pair: u32, arbiter: &Arbiter<D>, changes: Changes) {
        if changes.material {
            self.pairs.customize(self.solver, pair, [arbiter.friction, arbiter.restitution]);
        }
        if changes.max_impulse {
            self.pairs.limit(self.solver, pair, weakness(arbiter.max_impulse));
        }
        if let Some(id) = self.pairs.immersion_of(pair) {
            let immersed = *self.solver.body(self.pairs.head(pair).bodies[1]);
            let immersion = self.solver.immersion_mut(id);
            (immersion.volume, immersion.capacity) = (arbiter.volume, arbiter.volume);
            immersion.anchor = -immersed.center_from(arbiter.meeting.point);
            (immersion.waterplane, immersion.waterplane_moment, immersion.waterplane_spread) = Default::default();
            self.pairs.invalidate(pair);
        }
    }
}
