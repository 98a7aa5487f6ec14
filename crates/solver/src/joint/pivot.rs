//! A joint that only holds two points together: the commonest by far.
//!
//! ```text
//! C = (xb + rb) - (xa + ra) = 0        J = [-1, [ra]×, 1, -[rb]×]
//! ```

use super::coordinate::Anchors;
use super::{CORRECTION, Loads, Reaction, prefetch_ahead, read_mountings, report};
use crate::SolverSpace;
use crate::body::Cholesky;
use crate::context::{Context, Pass};
use crate::pair::{BodyPair, Both, Lanes, SharedPoint};
use crate::table::prefetch_later;
use scruff_math::prelude::*;
use scruff_math::{Ang, Matrix, Vect, Wide};

#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(crate) struct PivotRow<S: SolverSpace, W: Wide> {
    pivot: Pivot<S, W>,
    scales: [Cholesky<S, W>; 2],
    /// As the step began.
    anchors: Anchors<S, W>,
    total: Vect<S, W>,
}

/// All that the biased solve reads.
#[derive(Clone, Copy, Debug, Default)]
struct Pivot<S: SolverSpace, W: Wide> {
    pair: BodyPair<S, W>,
    /// Bodies warm start with the impulse where it was applied. These torques move it along with the point.
    realignment: [Ang<S, W>; 2],
    point: SharedPoint<S, W>,
    mass: Matrix<S, W>,
    error: Vect<S, W>,
    impulse: Vect<S, W>,
}

impl<S: SolverSpace, W: Wide> PivotRow<S, W> {
    #[inline(always)]
    pub fn run(&mut self, pass: Pass, lanes: Lanes, context: &Context<S>) {
        if context.streams && pass != Pass::Restitution {
            prefetch_ahead(pass, lanes, context);
            match pass {
                Pass::BiasedSolve => prefetch_later::<Self, _>(&self.pivot, 1),
                _ => prefetch_later::<Self, _>(self, 1),
            }
        }
        match pass {
            Pass::Prepare => self.prepare(lanes, context),
            Pass::BiasedSolve => self.pivot.biased_solve(context),
            Pass::Relax { last } => {
                self.relax(context);
                if last {
                    let total = Reaction { force: self.total, torque: Linear::zero() };
                    report(self.pivot.impulse, total, lanes, context);
                }
            }
            Pass::Restitution => {}
        }
    }

    #[inline(always)]
    fn prepare(&mut self, lanes: Lanes, context: &Context<S>) {
        let pivot = &mut self.pivot;
        self.scales = pivot.pair.load(lanes, context);
        self.anchors = Anchors::new(&read_mountings::<S, W>(lanes, context).frames, &lanes.states(context));
        self.total = Linear::zero();
        pivot.impulse = context.records.joints.read::<Loads<S>, W>(&lanes.ids(), |joint| &joint.loads).pivot_impulse;
        pivot.realignment = [Linear::zero(); 2];
        pivot.measure(&self.anchors, &self.scales);

        let mut velocities = pivot.pair.velocities(context);
        pivot.pair.exchange(&mut velocities, pivot.impulse, pivot.point.torques(pivot.impulse));
        pivot.pair.set_velocities(&velocities, context);
    }

    #[inline(always)]
    fn relax(&mut self, context: &Context<S>) {
        let pivot = &mut self.pivot;
        let before = pivot.point.torques(pivot.impulse);
        pivot.measure(&self.anchors.moved(&pivot.pair.progress(context)), &self.scales);
        let after = pivot.point.torques(pivot.impulse);
        pivot.realignment = [after[0] - before[0], after[1] - before[1]];

        let mut velocities = pivot.pair.velocities(context);
        pivot.solve(&mut velocities);
        pivot.pair.set_velocities(&velocities, context);
        self.total += pivot.impulse;
    }
}

impl<S: SolverSpace, W: Wide> Pivot<S, W> {
    #[inline(always)]
    fn measure(&mut self, anchors: &Anchors<S, W>, scales: &[Cholesky<S, W>; 2]) {
        self.point = SharedPoint::new(scales, anchors.arms);
        self.mass = self.point.inverse_effective_mass(&self.pair).inverse();
        self.error = anchors.gap();
    }

    #[inline(always)]
    fn biased_solve(&mut self, context: &Context<S>) {
        let mut velocities = self.pair.velocities(context);
        self.pair.exchange_torques(&mut velocities, self.realignment);
        self.solve(&mut velocities);
        self.pair.set_velocities(&velocities, context);

        let mut shifts = self.pair.shifts(context);
        let correction = self.mass.apply(self.error + self.point.velocity(&shifts)) * W::splat(-CORRECTION);
        self.pair.exchange(&mut shifts, correction, self.point.torques(correction));
        self.pair.set_shifts(&shifts, context);
    }

    #[inline(always)]
    fn solve(&mut self, velocities: &mut Both<S, W>) {
        let change = -self.mass.apply(self.point.velocity(velocities));
        self.impulse += change;
        self.pair.exchange(velocities, change, self.point.torques(change));
    }
}
