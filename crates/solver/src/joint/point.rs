//! Two anchors that are held together, by one row for each world axis. The rows are solved as a block.
//!
//! ```text
//! C = (xb + rb) - (xa + ra) = 0        J = [-1, [ra]×, 1, -[rb]×]
//! ```

use super::CORRECTION;
use crate::SolverSpace;
use crate::body::{Cholesky, Motion};
use crate::pair::{BodyPair, Both, SharedPoint};
use scruff_math::prelude::*;
use scruff_math::{Ang, Matrix, Vect};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Point<S: SolverSpace, W: Real> {
    jacobian: SharedPoint<S, W>,
    mass: Matrix<S, W>,
    pub gap: Vect<S, W>,
    pub impulse: Vect<S, W>,
}

impl<S: SolverSpace, W: Real> Point<S, W> {
    /// Builds the rows, which act at `arms`.
    #[inline(always)]
    pub fn measure(
        &mut self,
        pair: &BodyPair<S, W>,
        scales: &[Cholesky<S, W>; 2],
        arms: [Vect<S, W>; 2],
        gap: Vect<S, W>,
    ) {
        self.jacobian = SharedPoint::new(scales, arms);
        self.mass = self.jacobian.inverse_effective_mass(pair).inverse();
        self.gap = gap;
    }

    /// The impulse that would stop what `velocities` do to the gap.
    #[inline(always)]
    pub fn reaction(&self, velocities: &Both<S, W>) -> Vect<S, W> {
        -self.mass.apply(self.jacobian.velocity(velocities))
    }

    #[inline(always)]
    pub fn solve(&mut self, pair: &BodyPair<S, W>, velocities: &mut Both<S, W>) {
        let change = self.reaction(velocities);
        self.impulse += change;
        pair.exchange(velocities, change, self.torques(change));
    }

    /// Moves the bodies towards where the gap is closed.
    #[inline(always)]
    pub fn correct(&self, pair: &BodyPair<S, W>, shifts: &mut Both<S, W>) {
        let correction = self.mass.apply(self.gap + self.jacobian.velocity(shifts)) * W::splat(-CORRECTION);
        pair.exchange(shifts, correction, self.torques(correction));
    }

    /// What `impulse` is to each body.
    #[inline(always)]
    pub fn on_bodies(&self, impulse: Vect<S, W>) -> Both<S, W> {
        let torques = self.torques(impulse);
        [Motion::new(-impulse, -torques[0]), Motion::new(impulse, torques[1])]
    }

    #[inline(always)]
    pub fn torques(&self, impulse: Vect<S, W>) -> [Ang<S, W>; 2] {
        self.jacobian.torques(impulse)
    }
}
