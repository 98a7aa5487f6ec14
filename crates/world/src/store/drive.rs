//! What acts along one axis of a joint.

use crate::base::{Error, MAX_FORCE, MAX_VALUE, check};
use scruff_math::Real;
use scruff_solver::{AxisSettings, NO_LIMIT, UNLIMITED};

/// The limits, motor and spring on one axis of a joint. It starts with none of them.
///
/// Along a sliding axis, values are in m and forces in N. About a turning one they are in rad and N m.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[must_use]
#[non_exhaustive]
pub struct Drive {
    /// The lower and the upper stop.
    pub limits: Option<[f32; 2]>,
    /// The motor.
    pub motor: Option<Motor>,
    /// The spring.
    pub spring: Option<Spring>,
    /// Where the spring rests, unless that is where the joint was made.
    pub target: Option<f32>,
    /// How fast the target moves.
    pub target_speed: f32,
    /// The most that the spring can exert, if that is limited.
    pub max_spring_force: Option<f32>,
    /// The force that it exerts whatever happens.
    pub force: f32,
    /// Its viscous friction.
    pub damping: f32,
    /// The mass that moves with the axis alone.
    pub armature: f32,
}

/// A [`Drive`]'s motor.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Motor {
    /// The speed that it aims for (m/s or rad/s).
    pub speed: f32,
    /// The most that it can exert (N or N m).
    pub max_force: f32,
}

/// A [`Drive`]'s spring. It is tuned by frequency or given in physical units; if it has both, they add up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Spring {
    /// Its natural frequency (Hz).
    pub hertz: f32,
    /// Its damping: 0 for none, and 1 for the least that stops it from swinging.
    pub damping_ratio: f32,
    /// Its stiffness (N/m or N m/rad).
    pub stiffness: f32,
    /// Its damping (N s/m or N m s/rad).
    pub damping: f32,
    is_servo: bool,
}

impl Spring {
    pub(crate) const SERVO: Self =
        Self { hertz: 20.0, damping_ratio: 1.0, stiffness: 0.0, damping: 0.0, is_servo: true };

    pub(crate) fn new([hertz, damping_ratio, stiffness, damping]: [f32; 4]) -> Self {
        Self { hertz, damping_ratio, stiffness, damping, is_servo: false }
    }

    /// Whether it is that of [`Drive::servo`].
    pub fn is_servo(&self) -> bool {
        *self == Self::SERVO
    }

    /// Whether it exerts any force.
    pub(crate) fn acts(&self) -> bool {
        self.hertz > 0.0 || self.stiffness > 0.0 || self.damping > 0.0
    }
}

impl Drive {
    /// Nothing acts.
    pub fn free() -> Self {
        Self::default()
    }

    /// It stays at zero.
    pub fn locked() -> Self {
        Self::free().limits(0.0, 0.0)
    }

    /// A spring of 5 Hz and damping 0.7, which a wheel's suspension and a target joint have by default.
    pub fn soft() -> Self {
        Self::free().spring(5.0, 0.7)
    }

    /// Hard stops, either of which may be infinite. Angles count whole turns, so limits may lie beyond ±π.
    pub fn limits(self, lower: f32, upper: f32) -> Self {
        Self { limits: Some([lower, upper]), ..self }
    }

    /// A motor that aims for `speed` with at most `max_force`. At a speed of 0 it is friction.
    pub fn motor(self, speed: f32, max_force: f32) -> Self {
        Self { motor: Some(Motor { speed, max_force }), ..self }
    }

    /// A spring of this natural frequency (Hz) and damping ratio, for the mass that the axis itself moves.
    pub fn spring(self, hertz: f32, damping_ratio: f32) -> Self {
        Self { spring: Some(Spring::new([hertz, damping_ratio, 0.0, 0.0])), ..self }
    }

    /// A spring of `stiffness` (N/m or N m/rad) with a damper of `damping` (N s/m or N m s/rad), in place of any other
    /// spring. Either may be 0.
    #[doc(alias = "stiffness", alias = "damping")]
    pub fn spring_damper(self, stiffness: f32, damping: f32) -> Self {
        Self { spring: Some(Spring::new([0.0, 0.0, stiffness, damping])), ..self }
    }

    /// Where the spring rests; by default, where the joint was made.
    pub fn target(self, target: f32) -> Self {
        Self { target: Some(target), ..self }
    }

    /// How fast the target moves (m/s or rad/s); 0 by default. Give it when you move the target in every step, and a
    /// servo or spring follows without lag. The target is then the one for the end of the next step.
    pub fn target_speed(self, target_speed: f32) -> Self {
        Self { target_speed, ..self }
    }

    /// The most that the spring can exert; no limit by default.
    pub fn max_spring_force(self, max_force: f32) -> Self {
        Self { max_spring_force: Some(max_force), ..self }
    }

    /// A position servo, in place of any spring. It goes to `target` and holds that against any load up to `max_force`.
    pub fn servo(self, target: f32, max_force: f32) -> Self {
        Self { spring: Some(Spring::SERVO), ..self }.target(target).max_spring_force(max_force)
    }

    /// Exerts this force or torque along the axis until it is changed, as a robot's controller does.
    #[doc(alias("torque", "effort"))]
    pub fn force(self, force: f32) -> Self {
        Self { force, ..self }
    }

    /// Viscous friction (N s/m or N m s/rad). It acts beside any spring or servo, and is not limited with it.
    pub fn damping(self, damping: f32) -> Self {
        Self { damping, ..self }
    }

    /// The mass (kg) or inertia (kg m²) of what moves with the axis alone. For a motor's rotor, that is its inertia
    /// times the square of the gear ratio.
    #[doc(alias("rotor", "reflected inertia"))]
    pub fn armature(self, armature: f32) -> Self {
        Self { armature, ..self }
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        let [lower, upper] = self.limits.unwrap_or_default();
        check::within("limits", lower, f32::NEG_INFINITY, MAX_VALUE)?;
        check::within("limits", upper, -MAX_VALUE, f32::INFINITY)?;
        if lower > upper {
            return Err(Error::ReversedLimits { lower, upper });
        }
        let (Motor { speed, max_force }, Spring { hertz, damping_ratio, stiffness, damping, .. }) =
            (self.motor.unwrap_or_default(), self.spring.unwrap_or_default());
        check::number("speed", speed)?;
        check::strength("max_force", max_force)?;
        check::within("hertz", hertz, 0.0, 1e6)?;
        check::within("damping_ratio", damping_ratio, 0.0, 1e6)?;
        check::within("stiffness", stiffness, 0.0, MAX_FORCE)?;
        check::within("damping", damping, 0.0, MAX_FORCE)?;
        check::within("force", self.force, -MAX_FORCE, MAX_FORCE)?;
        check::within("damping", self.damping, 0.0, MAX_FORCE)?;
        check::within("armature", self.armature, 0.0, MAX_FORCE)?;
        check::number("target", self.target.unwrap_or_default())?;
        check::number("target_speed", self.target_speed)?;
        check::strength("max_spring_force", self.max_spring_force.unwrap_or_default()).map(drop)
    }

    pub(crate) fn for_solver(&self, default_target: f32) -> AxisSettings {
        let [lower, upper] =
            self.limits.unwrap_or([-NO_LIMIT, NO_LIMIT]).map(|limit| limit.clamped(-NO_LIMIT, NO_LIMIT));
        let (Motor { speed, max_force }, spring @ Spring { hertz, damping_ratio, stiffness, damping, .. }) =
            (self.motor.unwrap_or_default(), self.spring.unwrap_or_default());
        AxisSettings {
            lower,
            upper,
            speed,
            max_motor_force: max_force.at_most(UNLIMITED),
            hertz,
            stiffness,
            damping,
            servo: if spring.is_servo() { 1.0 } else { 0.0 },
            force: self.force,
            own_damping: self.damping,
            armature: self.armature,
            damping_ratio,
            target: self.target.unwrap_or(default_target),
            target_speed: self.target_speed,
            max_spring_force: self.max_spring_force.unwrap_or(UNLIMITED).at_most(UNLIMITED),
        }
    }
}
