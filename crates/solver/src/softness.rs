//! A constraint as an implicit damped spring (Catto, "Soft Constraints", 2011).
//!
//! With accumulated impulse λ, effective mass m, velocity v and error x, one iteration gives
//!
//! ```text
//! λ' = firmness (λ - m (v + rate x))
//! ```

use scruff_math::Real;
use std::f32::consts::TAU;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Softness<T> {
    /// The speed of correction for each unit of error (1/s).
    pub rate: T,
    /// 1 for a rigid constraint, and less for one that gives.
    pub firmness: T,
}

impl Softness<f32> {
    pub fn new(hertz: f32, damping_ratio: f32, h: f32) -> Self {
        let omega = TAU * hertz;
        let lag = 2.0 * damping_ratio + h * omega;
        let stiffness = h * omega * lag;
        Self { rate: omega / lag, firmness: stiffness / (1.0 + stiffness) }
    }

    #[inline(always)]
    pub fn splat<T: Real>(self) -> Softness<T> {
        Softness { rate: T::splat(self.rate), firmness: T::splat(self.firmness) }
    }
}

impl<T: Real> Softness<T> {
    /// Stops motion and corrects nothing: the relaxing pass, which takes back the speed that correction added.
    #[inline(always)]
    pub fn rigid() -> Self {
        Self { rate: T::zero(), firmness: T::one() }
    }

    #[inline(always)]
    pub fn select(mask: T::Mask, yes: Self, no: Self) -> Self {
        Self { rate: T::select(mask, yes.rate, no.rate), firmness: T::select(mask, yes.firmness, no.firmness) }
    }

    /// For a one-sided constraint: while `open`, it lets the gap just close in this substep.
    #[inline(always)]
    pub fn unless_open(self, open: T::Mask, inverse_h: T) -> Self {
        Self::select(open, Self { rate: inverse_h, firmness: T::one() }, self)
    }
}
