//! What acts along a joint's free axis: limits, a motor and a spring. `m` is the axis's effective mass.
//!
//! ```text
//! limits   lower ≤ C ≤ upper
//! motor    C' = speed                                    |λ| ≤ h max_motor_force
//! spring   λ = -h (k (C - target + θ h C') + c C')       |λ| ≤ h max_spring_force
//! ```
//!
//! `θ` of 1 is backward Euler, which is always stable but loses a sixth of a slow spring's swing in each cycle.
//! `θ` of 0 loses nothing, but explodes when stiff. So `θ` rises with stiffness: it is `(h ω)²`, up to 1.

use crate::softness::Softness;
use scruff_math::{Real, lanewise};
use std::f32::consts::TAU;

/// A limit or force so large that it never acts, yet whose square is finite.
pub const UNLIMITED: f32 = 1e18;

lanewise! {
    /// The limits, motor and spring of one axis.
    pub struct AxisSettings<T> {
        /// The least value.
        pub lower: T,
        /// The greatest value.
        pub upper: T,
        /// The speed that the motor aims for.
        pub speed: T,
        /// The motor's strength; 0 for no motor.
        pub max_motor_force: T,
        /// The spring's natural frequency; 0 for no spring.
        pub hertz: T,
        /// Its damping ratio.
        pub damping_ratio: T,
        /// The value at which it rests.
        pub target: T,
        /// Its strength.
        pub max_spring_force: T,
    }
}

lanewise! {
    /// An axis's value, and the impulses of a substep.
    pub struct AxisState<T> {
        /// The coordinate.
        pub value: T,
        /// Of the limits, or of the lock.
        pub stop: T,
        /// Of the motor.
        pub motor: T,
        /// Of the spring.
        pub spring: T,
    }
}

/// An axis during one solve: each part changes its own impulse, and `speed` with it.
pub(super) struct Drive<'a, T: Real> {
    pub settings: &'a AxisSettings<T>,
    pub state: &'a mut AxisState<T>,
    pub mass: T,
    pub inverse_mass: T,
    pub speed: T,
}

impl<T: Real> AxisState<T> {
    #[inline(always)]
    pub(super) fn impulse(&self) -> T {
        self.stop + self.motor + self.spring
    }
}

impl<T: Real> Drive<'_, T> {
    /// `load` is the mass for which the spring's frequency holds.
    #[inline(always)]
    pub fn spring(&mut self, load: T, h: T) {
        let AxisSettings { hertz, damping_ratio, target, max_spring_force, .. } = *self.settings;
        let omega = T::splat(TAU) * hertz;
        let (stiffness, damping) = (load * omega * omega, load * omega * (damping_ratio + damping_ratio));
        let theta = (h * h * stiffness * self.inverse_mass).at_most(T::one());
        let drag = h * (theta * h * stiffness + damping);
        let free_speed = self.speed - self.state.spring * self.inverse_mass;
        let impulse =
            -(h * stiffness * (self.state.value - target) + drag * free_speed) / (T::one() + drag * self.inverse_mass);
        let limit = h * max_spring_force;
        self.state.spring = impulse.clamped(-limit, limit);
        self.speed = free_speed + self.state.spring * self.inverse_mass;
    }

    #[inline(always)]
    pub fn motor(&mut self, h: T) {
        let limit = h * self.settings.max_motor_force;
        let impulse = (self.state.motor - self.mass * (self.speed - self.settings.speed)).clamped(-limit, limit);
        self.speed += (impulse - self.state.motor) * self.inverse_mass;
        self.state.motor = impulse;
    }

    #[inline(always)]
    pub fn limits(&mut self, softness: Softness<T>, inverse_h: T) {
        let AxisSettings { lower, upper, .. } = *self.settings;
        let (above_lower, below_upper) = (self.state.value - lower, upper - self.state.value);
        let has_range = upper.above(lower);
        let low = softness.unless_open(above_lower.above(T::zero()) & has_range, inverse_h);
        let high = softness.unless_open(below_upper.above(T::zero()) & has_range, inverse_h);
        let raise = low.mass_scale * (self.state.stop - self.mass * (self.speed + low.bias_rate * above_lower));
        let press = high.mass_scale * (self.state.stop - self.mass * (self.speed - high.bias_rate * below_upper));
        self.state.stop = raise.at_least(T::zero()) + press.at_most(T::zero());
    }
}
