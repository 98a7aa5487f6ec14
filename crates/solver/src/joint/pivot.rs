//! A joint that is only a [`Point`]: the commonest by far.

use super::coordinate::Anchors;
use super::point::Point;
use super::{Loads, Reaction, prefetch_ahead, read_mountings, report};
use crate::SolverSpace;
use crate::body::Cholesky;
use crate::context::{Context, Pass};
use crate::pair::{BodyPair, Lanes};
use scruff_math::prelude::*;
use scruff_math::{Ang, Vect, Wide, prefetch};
use std::mem::offset_of;

/// Ordered so that the biased solve reads a prefix.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(crate) struct PivotRow<S: SolverSpace, W: Wide> {
    pair: BodyPair<S, W>,
    /// Bodies warm start with the impulse where it was applied. These torques move it along with the point.
    realignment: [Ang<S, W>; 2],
    point: Point<S, W>,
    scales: [Cholesky<S, W>; 2],
    /// As the step began.
    anchors: Anchors<S, W>,
    total: Vect<S, W>,
}

impl<S: SolverSpace, W: Wide> PivotRow<S, W> {
    #[inline(always)]
    pub fn seat(&mut self, lanes: Lanes, context: &Context<S>) {
        self.pair.seat(lanes, context);
    }

    #[inline(always)]
    pub fn run(&mut self, pass: Pass, lanes: Lanes, context: &Context<S>) {
        if context.streams {
            prefetch_ahead(pass, lanes, context);
            let length = if pass == Pass::BiasedSolve { offset_of!(Self, scales) } else { size_of::<Self>() };
            prefetch((&raw const *self).wrapping_add(1), length);
        }
        match pass {
            Pass::Prepare => self.prepare(lanes, context),
            Pass::BiasedSolve => self.biased_solve(context),
            Pass::Relax { last } => self.relax(last, lanes, context),
            Pass::Restitution => {}
        }
    }

    #[inline(always)]
    fn relax(&mut self, last: bool, lanes: Lanes, context: &Context<S>) {
        self.follow(context);
        let mut velocities = self.pair.velocities(context);
        self.point.solve(&self.pair, &mut velocities);
        self.pair.set_velocities(&velocities, context);
        self.total += self.point.impulse;
        if last {
            report(self.point.impulse, Reaction { force: self.total, torque: Linear::zero() }, lanes, context);
        }
    }

    #[inline(always)]
    fn biased_solve(&mut self, context: &Context<S>) {
        let (mut velocities, mut shifts) = (self.pair.velocities(context), self.pair.shifts(context));
        self.pair.exchange_torques(&mut velocities, self.realignment);
        self.point.solve(&self.pair, &mut velocities);
        self.point.correct(&self.pair, &mut shifts);
        self.pair.set_velocities(&velocities, context);
        self.pair.set_shifts(&shifts, context);
    }

    #[inline(always)]
    fn prepare(&mut self, lanes: Lanes, context: &Context<S>) {
        self.scales = self.pair.load(context);
        self.anchors = Anchors::new(&read_mountings::<S, W>(lanes, context).frames, &lanes.states(context));
        (self.total, self.realignment) = (Linear::zero(), [Linear::zero(); 2]);
        let impulse = context.records.joints.read::<Loads<S>, W>(&lanes.ids(), |joint| &joint.loads).pivot_impulse;
        self.point.impulse = impulse;
        self.point.measure(&self.pair, &self.scales, self.anchors.arms, self.anchors.gap());

        let mut velocities = self.pair.velocities(context);
        self.pair.exchange(&mut velocities, impulse, self.point.torques(impulse));
        self.pair.set_velocities(&velocities, context);
    }

    /// Rebuilds the rows for where the bodies now are.
    #[inline(always)]
    fn follow(&mut self, context: &Context<S>) {
        let (point, anchors) = (&mut self.point, self.anchors.moved(&self.pair.progress(context)));
        let before = point.torques(point.impulse);
        point.measure(&self.pair, &self.scales, anchors.arms, anchors.gap());
        let after = point.torques(point.impulse);
        self.realignment = [after[0] - before[0], after[1] - before[1]];
    }
}
