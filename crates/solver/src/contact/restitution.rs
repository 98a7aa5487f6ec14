//! Restitution, in one pass after the substeps.
//!
//! The substeps stop a body at the surface. This pass sends it off again at `e` times its speed of approach.
//! That speed was measured at the step's start, a little above or below where the body is now, so it is
//! corrected for the fall between: `v² = v₀² + 2 a (gap₀ - gap)`. An elastic ball then keeps its energy.

use super::normal::Normal;
use super::{Contact, RowSize};
use crate::context::Context;
use crate::graph::Entry;
use crate::pair::{BodyPair, Both, Lanes};
use crate::settings::Tuning;
use crate::table::whole;
use crate::{BodyParams, SolverSpace};
use scruff_math::Wide;
use scruff_math::prelude::*;

/// Sweeps over a manifold's points, so that a flat landing leaves flat and no faster than it should.
const SWEEPS: usize = 12;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Restitution<S: SolverSpace, W: Wide> {
    restitution: W,
    /// Twice the acceleration with which gravity closes the gap.
    pull: W,
    /// At each point, the square of the speed of impact at a gap of zero; negative where there is no bounce.
    impact: S::PerPoint<W>,
    /// 1 in the lanes where some point bounces.
    active: W,
}

impl<S: SolverSpace, W: Wide> Restitution<S, W> {
    /// Says whether any lane may bounce in this step.
    #[inline(always)]
    pub fn prepare<const N: usize>(
        &mut self,
        contact: &Contact<S, W>,
        entries: &[Entry],
        context: &Context<S>,
    ) -> bool {
        let lanes = Lanes::of(entries);
        let (records, states) = (context.records, lanes.states(context));
        let params = [
            records.params.read::<BodyParams<S>, W>(&lanes.bodies(0), whole),
            records.params.read::<BodyParams<S>, W>(&lanes.bodies(1), whole),
        ];
        self.restitution = contact.surface.restitution;
        self.pull = contact.pull(&params, &records.tuning.settings);
        self.active = W::zero();
        for i in 0..N {
            self.impact[i] = contact.impact(i, &states, self.pull, records.tuning);
            self.active = W::select(self.impact[i].below(W::zero()), self.active, W::one());
        }
        W::any(self.active.above(W::zero()))
    }

    /// The lanes in which a body bounces on more than one point.
    #[inline(always)]
    pub fn landings(&self, normal: &Normal<S, W, impl RowSize<S>>) -> W::Mask {
        self.active.above(W::zero()) & normal.points[1].mass.above(W::zero())
    }

    #[inline(always)]
    pub fn solve<const N: usize>(
        &self,
        normal: &mut Normal<S, W, impl RowSize<S>>,
        budget: Option<W>,
        pair: &BodyPair<S, W>,
        velocities: &mut Both<S, W>,
        tuning: &Tuning<S>,
    ) {
        let struck = self.active.above(W::zero()) & normal.total.above(W::zero());
        let mut excess = normal.speeds::<N>(velocities);
        for i in 0..N {
            let gap = normal.points[i].separation;
            let rebound = self.restitution * (self.impact[i] - self.pull * gap).at_least(W::zero()).sqrt();
            let allowed_approach = gap.at_least(W::zero()) * W::splat(tuning.inverse_h);
            excess[i] -= W::select(self.impact[i].below(W::zero()), -allowed_approach, rebound);
        }

        let mut impulses = [W::zero(); N];
        for sweep in 0..if N == 1 { 1 } else { SWEEPS } {
            // A lone point is done after one sweep, whatever the other lanes need.
            let live = if sweep == 0 { struck } else { struck & normal.points[1].mass.above(W::zero()) };
            for i in 0..N {
                let impulse =
                    W::select(live, (impulses[i] - normal.points[i].mass * excess[i]).at_least(W::zero()), impulses[i]);
                for other in 0..if N > 1 { N } else { 0 } {
                    excess[other] += normal.coupling[0].get(other, i) * (impulse - impulses[i]);
                }
                impulses[i] = impulse;
            }
        }
        if let Some(budget) = budget {
            let mut sum = W::zero();
            for impulse in impulses {
                sum += impulse;
            }
            let share = normal.affordable(sum, budget);
            for impulse in &mut impulses {
                *impulse *= share;
            }
        }
        normal.apply(impulses, pair, velocities);
        for impulse in impulses {
            normal.total += impulse;
        }
    }
}
