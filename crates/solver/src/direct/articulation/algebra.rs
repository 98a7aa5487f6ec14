//! Spatial algebra (Featherstone, 2008). Motions and forces are measured at one fixed origin, so they add as they are.

use crate::SolverSpace;
use crate::direct::spatial::Spatial;
use crate::space::recast;
use scruff_math::prelude::*;
use scruff_math::{Ang, Double, Inertia, Rot, Vect};

pub(super) type Vector<S> = Vect<S, Double>;

/// The mass of a body, or of several.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct SpatialInertia<S: SolverSpace> {
    pub mass: Double,
    moment: Vector<S>,
    pub inertia: Inertia<S, Double>,
}

impl<S: SolverSpace> SpatialInertia<S> {
    /// `inertia` is about `center`.
    #[inline(always)]
    pub fn new(mass: Double, center: Vector<S>, inertia: Inertia<S, Double>) -> Self {
        let (moment, square) = (center * mass, center.length_squared() * mass);
        let shifted = |row: usize, column: usize| {
            let across =
                if S::DIM == 3 { inertia.get(row, column) - moment[row] * center[column] } else { inertia.get(0, 0) };
            if row == column { across + square } else { across }
        };
        Self { mass, moment, inertia: Tensor::from_fn(shifted) }
    }

    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        (self.mass, self.moment) = (self.mass + other.mass, self.moment + other.moment);
        self.inertia = self.inertia + other.inertia;
    }

    /// The momentum at a velocity, or the force for an acceleration.
    #[inline(always)]
    pub fn apply(&self, motion: &Spatial<S>) -> Spatial<S> {
        let (linear, angular) = (motion.linear(), motion.angular());
        Spatial::new(
            linear * self.mass + S::spin_cross(angular, self.moment),
            self.inertia.apply(angular) + S::cross(self.moment, linear),
        )
    }
}

#[inline(always)]
fn cross_spins<S: SolverSpace>(first: Ang<S, Double>, second: Ang<S, Double>) -> Ang<S, Double> {
    if S::DIM == 3 { S::cross(recast(first), recast(second)) } else { Linear::zero() }
}

impl<S: SolverSpace> Spatial<S> {
    /// The motion of a body that has this velocity at `point`.
    #[inline(always)]
    pub(super) fn motion_through(&self, point: Vector<S>) -> Self {
        Self::new(self.linear() - S::spin_cross(self.angular(), point), self.angular())
    }

    /// The velocity at `point` of a body that has this motion.
    #[inline(always)]
    pub(super) fn velocity_at(&self, point: Vector<S>) -> Vector<S> {
        self.linear() + S::spin_cross(self.angular(), point)
    }

    /// This force and torque, when they act at `point`.
    #[inline(always)]
    pub(super) fn force_through(&self, point: Vector<S>) -> Self {
        Self::new(self.linear(), self.angular() + S::cross(point, self.linear()))
    }

    /// How fast `motion` changes, if it is carried along by this one.
    #[inline(always)]
    pub(super) fn cross_motion(&self, motion: &Self) -> Self {
        Self::new(
            S::spin_cross(self.angular(), motion.linear()) - S::spin_cross(motion.angular(), self.linear()),
            cross_spins::<S>(self.angular(), motion.angular()),
        )
    }

    /// The same for a force or a momentum.
    #[inline(always)]
    pub(super) fn cross_force(&self, force: &Self) -> Self {
        Self::new(
            S::spin_cross(self.angular(), force.linear()),
            cross_spins::<S>(self.angular(), force.angular()) + S::cross(self.linear(), force.linear()),
        )
    }
}

/// The rotation vector of a rotation by well under a right angle, by the series of the arc tangent.
#[inline(always)]
pub(super) fn small_turn<S: SolverSpace>(rotation: Rot<S, Double>) -> Ang<S, Double> {
    let parts = rotation.parts();
    let tangent: Ang<S, Double> = match S::DIM {
        2 => Linear::splat(parts[1] / (Double::one() + parts[0])),
        _ => recast::<Double, _, Ang<S, Double>>(parts) * (Double::one() / parts[S::SPINS]),
    };
    let square = tangent.length_squared().0;
    tangent * Double(2.0 - square * (2.0 / 3.0 - square * (2.0 / 5.0 - square * (2.0 / 7.0))))
}

/// Four partial sums, so that the compiler can put them in the lanes of a register. Lengths are multiples of four.
#[inline(always)]
pub(super) fn dot(first: &[f64], second: &[f64]) -> f64 {
    let mut sums = [0.0; 4];
    for (first, second) in first.as_chunks::<4>().0.iter().zip(second.as_chunks::<4>().0) {
        (0..4).for_each(|lane| sums[lane] += first[lane] * second[lane]);
    }
    (sums[0] + sums[2]) + (sums[1] + sums[3])
}

/// Adds `factor` times `other`. Lengths are multiples of four.
#[inline(always)]
pub(super) fn add_scaled(sum: &mut [f64], other: &[f64], factor: f64) {
    for (sum, other) in sum.as_chunks_mut::<4>().0.iter_mut().zip(other.as_chunks::<4>().0) {
        *sum = std::array::from_fn(|lane| sum[lane] + other[lane] * factor);
    }
}
