//! What acts along a joint's free axis: limits, a motor, a spring and its own mechanics. `m` is the axis's effective
//! mass.
//!
//! ```text
//! limits   lower ≤ C ≤ upper
//! motor    C' = speed                                    |λ| ≤ h max_motor_force
//! spring   λ = -h (k (C - target + θ h u) + c u)         |λ| ≤ h max_spring_force,  u = C' - target_speed
//! own      λ = h (force - own_damping C') - armature ΔC'
//! ```
//!
//! A target that has a speed moves through the step, and is at `target` when that ends.
//!
//! `θ` of 1 is backward Euler, which is always stable but loses a sixth of a slow spring's swing in each cycle.
//! `θ` of 0 loses nothing, but explodes when stiff. So `θ` rises with stiffness: it is `(h ω)²`, up to 1.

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
        /// How fast that moves.
        pub target_speed: T,
        /// Its strength.
        pub max_spring_force: T,
        /// Stiffness that the spring has whatever it moves, beside that of its frequency.
        pub stiffness: T,
        /// Likewise, its damping.
        pub damping: T,
        /// 1 if the spring is a servo, which is tuned to all that it carries and not to its own two bodies; else 0.
        pub servo: T,
        /// A force that it exerts whatever happens.
        pub force: T,
        /// Its viscous friction, beside any spring's.
        pub own_damping: T,
        /// The mass of what moves with the coordinate alone, such as a motor's rotor.
        pub armature: T,
    }
}

/// Far enough for a limit never to act, and near enough that no mass times its closing speed overflows.
pub const NO_LIMIT: f32 = 1e10;

impl<T: Real> AxisSettings<T> {
    /// Whether it has a spring or a damper.
    #[inline(always)]
    pub fn has_spring(&self) -> T::Mask {
        (self.hertz + self.stiffness + self.damping).above(T::zero())
    }

    /// Whether it has a force, a damping or an armature of its own.
    #[inline(always)]
    pub fn has_own_load(&self) -> T::Mask {
        (self.force.abs() + self.own_damping + self.armature).above(T::zero())
    }

    #[inline(always)]
    pub(crate) fn move_target(&mut self, time: T) {
        self.target += self.target_speed * time;
    }

    /// The spring's stiffness and damping, if the mass for which its frequency holds is `load`.
    #[inline(always)]
    pub(crate) fn spring_for(&self, load: T) -> (T, T) {
        let (omega, ratio) = (T::splat(TAU) * self.hertz, self.damping_ratio);
        (load * omega * omega + self.stiffness, load * omega * (ratio + ratio) + self.damping)
    }
}

/// `θ h k + c`: how a spring's force falls with the speed of a substep.
#[inline(always)]
pub(crate) fn spring_drag<T: Real>(stiffness: T, damping: T, inverse_mass: T, h: T) -> T {
    let theta = (h * h * stiffness * inverse_mass).at_most(T::one());
    theta * h * stiffness + damping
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
        /// Of its own force, damping and armature.
        pub own: T,
        /// The value that the last step began with.
        pub former_value: T,
        /// How far the value was outside its limits when the last step ended.
        pub excess: T,
        /// How much farther outside it was when that step began, than when the one before ended.
        pub taken_in: T,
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
        self.stop + self.motor + self.spring + self.own
    }

    /// For substeps that are `factor` times as long.
    pub(crate) fn scale(&mut self, factor: T) {
        (self.stop, self.motor, self.spring) = (self.stop * factor, self.motor * factor, self.spring * factor);
        self.own *= factor;
    }
}

impl<T: Real> Drive<'_, T> {
    /// `load` is the mass for which the spring's frequency holds.
    #[inline(always)]
    pub fn spring(&mut self, load: T, h: T) {
        let AxisSettings { target, target_speed, max_spring_force, .. } = *self.settings;
        let (stiffness, damping) = self.settings.spring_for(load);
        let drag = h * spring_drag(stiffness, damping, self.inverse_mass, h);
        let free_speed = self.speed - self.state.spring * self.inverse_mass;
        let impulse = -(h * stiffness * (self.state.value - target) + drag * (free_speed - target_speed))
            / (T::one() + drag * self.inverse_mass);
        let limit = h * max_spring_force;
        self.state.spring = impulse.clamped(-limit, limit);
        self.speed = free_speed + self.state.spring * self.inverse_mass;
    }

    /// `former_speed` is that of the last substep.
    #[inline(always)]
    pub fn own_load(&mut self, former_speed: T, h: T) {
        let AxisSettings { force, own_damping, armature, .. } = *self.settings;
        let (drag, free_speed) = (h * own_damping + armature, self.speed - self.state.own * self.inverse_mass);
        self.state.own =
            (h * force + armature * former_speed - drag * free_speed) / (T::one() + drag * self.inverse_mass);
        self.speed = free_speed + self.state.own * self.inverse_mass;
    }

    #[inline(always)]
    pub fn motor(&mut self, h: T) {
        let limit = h * self.settings.max_motor_force;
        let impulse = (self.state.motor - self.mass * (self.speed - self.settings.speed)).clamped(-limit, limit);
        self.speed += (impulse - self.state.motor) * self.inverse_mass;
        self.state.motor = impulse;
    }

    #[inline(always)]
    pub fn limits(&mut self, inverse_h: T) {
        let AxisSettings { lower, upper, .. } = *self.settings;
        // An open limit lets its gap just close in this substep. Equal limits are a lock, and are never open.
        let rate = T::select(upper.above(lower), inverse_h, T::zero());
        let (above_lower, below_upper) = (self.state.value - lower, upper - self.state.value);
        let raise = self.state.stop - self.mass * (self.speed + rate * above_lower.at_least(T::zero()));
        let press = self.state.stop - self.mass * (self.speed - rate * below_upper.at_least(T::zero()));
        self.state.stop = raise.at_least(T::zero()) + press.at_most(T::zero());
    }
}
