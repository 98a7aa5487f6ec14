//! Torque-free tumbling: Euler's equations `I ω' = -ω × I ω`, in body axes.
//!
//! The implicit midpoint rule keeps both energy and the size of angular momentum. A few iterations come close
//! to it, and a last rescaling makes the energy exact, however fast the spin.

use crate::space::recast;
use scruff_math::prelude::*;
use scruff_math::{Ang, Inertia};

const ITERATIONS: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Gyroscope<S: Space, T: Real> {
    inertia: Inertia<S, T>,
    inverse_inertia: Inertia<S, T>,
}

impl<S: Space, T: Real> Gyroscope<S, T> {
    #[inline(always)]
    pub fn new(inertia: Inertia<S, T>) -> Self {
        // Only ratios matter, and numbers near 1 cannot overflow.
        let inertia = inertia * inertia.trace().inverse_or_zero();
        Self { inertia, inverse_inertia: inertia.inverse() }
    }

    /// The spin after `h` seconds.
    #[inline(always)]
    pub fn advance(&self, spin: Ang<S, T>, h: T) -> Ang<S, T> {
        let mut next = spin + self.acceleration(spin) * h;
        for _ in 0..ITERATIONS {
            next = spin + self.acceleration((spin + next) * T::splat(0.5)) * h;
        }
        let (before, after) = (spin.dot(self.inertia.apply(spin)), next.dot(self.inertia.apply(next)));
        let usable = after.above(T::splat(f32::MIN_POSITIVE)) & after.below(T::splat(f32::INFINITY));
        Linear::select(usable, next * (before.at_least(T::zero()) / after).sqrt(), spin)
    }

    #[inline(always)]
    fn acceleration(&self, spin: Ang<S, T>) -> Ang<S, T> {
        self.inverse_inertia.apply(S::cross(recast(self.inertia.apply(spin)), recast(spin)))
    }
}
