//! A joint that only holds two points together: the commonest by far.
//!
//! ```text
//! C = (xb + rb) - (xa + ra) = 0        J = [-1, [ra]×, 1, -[rb]×]
//! ```

use super::coordinate::Frames;
use crate::SolverSpace;
use crate::body::{Motion, Triangle};
use crate::pair::{Both, Pair, SharedPoint};
use crate::softness::Softness;
use scruff_math::prelude::*;
use scruff_math::{Matrix, Vect, Wide};

/// Each pass goes this far past the joint's own solution, which carries a load along a chain more than twice as fast.
const OVER_RELAXATION: f32 = 1.4;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pivot<S: SolverSpace, W: Wide> {
    point: SharedPoint<S, W>,
    mass: Matrix<S, W>,
    error: Vect<S, W>,
    pub impulse: Vect<S, W>,
}

impl<S: SolverSpace, W: Wide> Pivot<S, W> {
    #[inline(always)]
    pub fn measure(&mut self, frames: &Frames<S, W>, pair: &Pair<S, W>, scales: &[Triangle<S, W>; 2]) {
        self.point = SharedPoint::new(scales, frames.arms);
        self.mass = self.point.compliance(pair).inverse();
        self.error = frames.gap();
    }

    #[inline(always)]
    pub fn solve(&mut self, softness: Softness<W>, pair: &Pair<S, W>, velocities: &mut Both<S, W>) {
        let excess = self.point.velocity(velocities) + self.error * softness.rate;
        let impulse = (self.impulse - self.mass.apply(excess)) * softness.firmness;
        let change = (impulse - self.impulse) * W::splat(OVER_RELAXATION);
        self.impulse += change;
        pair.exchange(velocities, change, self.point.torques(change));
    }

    #[inline(always)]
    pub fn impulses(&self) -> Both<S, W> {
        let torques = self.point.torques(self.impulse);
        [Motion::new(-self.impulse, -torques[0]), Motion::new(self.impulse, torques[1])]
    }
}
