//! A joint's three locked slides, or two in the plane, as one row for each world axis. Their Jacobian is just two arms.

use super::axis::demand;
use crate::SolverSpace;
use crate::direct::kick::Kick;
use crate::direct::row::Scale;
use crate::direct::spatial::Spatial;
use scruff_math::prelude::*;
use scruff_math::{Double, Precise, Vect};

/// From each centre of mass to the point.
type Arms<S, P> = [Vect<S, Double<P>>; 2];

/// Its vectors are as the numbers of an [`Axis`](super::axis::Axis).
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Point<S: SolverSpace, P: Precise> {
    pub scale: Scale<P>,
    inverse_size: P,
    /// On the second body.
    pub force: Vect<S, Double<P>>,
    curvature: Vect<S, Double<P>>,
    speed: Vect<S, Double<P>>,
    former_speed: Vect<S, Double<P>>,
    demand: Vect<S, Double<P>>,
}

/// That of the second body at the point, less the first's.
#[inline(always)]
fn relative_velocity<S: SolverSpace, P: Precise>(
    arms: &Arms<S, P>,
    [first, second]: [&Spatial<S, P>; 2],
) -> Vect<S, Double<P>> {
    (second.linear() - first.linear())
        + (S::spin_cross(second.angular(), arms[1]) - S::spin_cross(first.angular(), arms[0]))
}

impl<S: SolverSpace, P: Precise> Point<S, P> {
    #[inline(always)]
    pub fn new(scale: Scale<P>, size: P, force: Vect<S, Double<P>>) -> Self {
        Self { scale, inverse_size: P::from(1.0) / size, force, ..Self::default() }
    }

    /// A `gap` as a share of a body's size.
    #[inline(always)]
    pub fn error(&self, gap: Vect<S, Double<P>>) -> P {
        gap.abs().greatest().0 * self.inverse_size
    }

    #[inline(always)]
    pub fn begin_kick(&mut self, arms: &Arms<S, P>, velocities: [&Spatial<S, P>; 2]) {
        self.speed = relative_velocity(arms, velocities);
        self.former_speed = self.speed;
    }

    /// What its law gives each body at the present speed.
    #[inline(always)]
    pub fn impulses(&mut self, arms: &Arms<S, P>, kick: &Kick) -> [Spatial<S, P>; 2] {
        for axis in 0..S::DIM {
            self.demand[axis].0 =
                demand(&self.scale, [self.curvature[axis].0, self.speed[axis].0, self.force[axis].0], kick);
        }
        let impulse = self.demand;
        [Spatial::new(-impulse, -S::cross(arms[0], impulse)), Spatial::new(impulse, S::cross(arms[1], impulse))]
    }

    /// Follows the `changes` of velocity in the `solving` lanes, and gives twice its work in this kick.
    #[inline(always)]
    pub fn advance(&mut self, arms: &Arms<S, P>, changes: [&Spatial<S, P>; 2], solving: P::Mask, kick: &Kick) -> P {
        let change = relative_velocity(arms, changes);
        let impulse = self.demand - change * Double(self.scale.rigid_weight);
        self.speed = Linear::select(solving, self.speed + change, self.speed);
        self.force = Linear::select(solving, impulse * Double((1.0 / kick.duration).into()), self.force);
        impulse.dot(self.former_speed + self.speed).0
    }

    /// Takes its curvature from what a drift of `time` adds to the gap, and gives how wrong the old one was.
    #[inline(always)]
    pub fn look_ahead(&mut self, opening: Vect<S, Double<P>>, time: f64) -> P {
        let curvature = opening - self.speed * Double(time.into());
        let former = std::mem::replace(&mut self.curvature, curvature);
        self.error(curvature - former)
    }
}
