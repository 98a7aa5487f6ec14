//! A constraint as an implicit damped spring (Catto, "Soft Constraints", 2011).
//!
//! With accumulated impulse λ, effective mass m, velocity v and error x, one iteration gives
//!
//! ```text
//! λ' = mass_scale (λ - m (v + bias_rate x))
//! ```

use scruff_math::Real;
use std::f32::consts::TAU;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Softness<T> {
    /// The speed of correction for each unit of error (1/s).
    pub bias_rate: T,
    /// 1 for a rigid constraint, and less for one that gives.
    pub mass_scale: T,
}

impl Softness<f32> {
    pub fn new(hertz: f32, damping_ratio: f32, h: f32) -> Self {
        let omega = TAU * hertz;
        let lag = 2.0 * damping_ratio + h * omega;
        let stiffness = h * omega * lag;
        Self { bias_rate: omega / lag, mass_scale: stiffness / (1.0 + stiffness) }
    }

    #[inline(always)]
    pub fn splat<T: Real>(self) -> Softness<T> {
        Softness { bias_rate: T::splat(self.bias_rate), mass_scale: T::splat(self.mass_scale) }
    }
}

impl<T: Real> Softness<T> {
    #[inline(always)]
    pub fn select(mask: T::Mask, yes: Self, no: Self) -> Self {
        Self {
            bias_rate: T::select(mask, yes.bias_rate, no.bias_rate),
            mass_scale: T::select(mask, yes.mass_scale, no.mass_scale),
        }
    }

    /// For a one-sided constraint: while `open`, it lets the gap just close in this substep.
    #[inline(always)]
    pub fn unless_open(self, open: T::Mask, inverse_h: T) -> Self {
        Self::select(open, Self { bias_rate: inverse_h, mass_scale: T::one() }, self)
    }
}
