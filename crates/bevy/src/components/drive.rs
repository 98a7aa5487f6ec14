//! What acts along one axis of a joint.

use super::mirror_enum;
use bevy_reflect::prelude::*;

mirror_enum! {
    /// One of the ways in which a joint's second body can move against its first.
    JointAxis {
        /// A hinge's angle, a wheel's spin, a spherical joint's twist, or a gear's slip.
        Angle,
        /// A slider's travel, a wheel's suspension, a rope's length, or a target's offset.
        Travel,
        /// The angle by which a 3D spherical joint's axis leans.
        Swing,
        /// The angle by which a 3D wheel is steered.
        Steering,
        /// A generic joint's travel along its x axis.
        X,
        /// Along its y axis.
        Y,
        /// Along its z axis, in 3D.
        Z,
        /// A generic joint's angle about its x axis, in 3D.
        TurnX,
        /// About its y axis, in 3D.
        TurnY,
        /// About its z axis.
        TurnZ,
    }
}

/// The limits, motor and spring on one axis of a joint; none of them by default.
///
/// Along a sliding axis, values are in m and forces in N. About a turning one they are in rad and N m.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Default, Clone)]
pub struct Drive {
    /// The lower and the upper stop. Equal ones lock the axis.
    pub limits: Option<[f32; 2]>,
    /// The motor.
    pub motor: Option<Motor>,
    /// The spring.
    pub spring: Option<Spring>,
    /// Where the spring rests; by default at 0, or at a distance joint's length.
    pub target: Option<f32>,
    /// The most that the spring can exert; no limit by default.
    pub max_spring_force: Option<f32>,
}

/// A [`Drive`]'s motor. At a speed of 0 it is friction.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Default, Clone)]
pub struct Motor {
    /// The speed that it aims for (m/s or rad/s).
    pub speed: f32,
    /// The most that it can exert (N or N m).
    pub max_force: f32,
}

/// A [`Drive`]'s spring.
#[derive(Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Clone)]
pub enum Spring {
    /// Tuned to the mass that the axis moves.
    Tuned {
        /// Its natural frequency (Hz).
        hertz: f32,
        /// 0 for no damping, and 1 for the least that stops it from swinging.
        damping_ratio: f32,
    },
    /// Given in physical units.
    Physical {
        /// Its stiffness (N/m or N m/rad).
        stiffness: f32,
        /// Its damping (N s/m or N m s/rad).
        damping: f32,
    },
    /// Goes to the target, and holds that against any load up to the greatest force.
    Servo,
}

impl Drive {
    /// It stays at zero.
    pub fn locked() -> Self {
        Self { limits: Some([0.0; 2]), ..Self::default() }
    }

    /// A spring of 5 Hz and a damping ratio of 0.7.
    pub fn soft() -> Self {
        Self { spring: Some(Spring::Tuned { hertz: 5.0, damping_ratio: 0.7 }), ..Self::default() }
    }
}

impl From<Drive> for scruff::Drive {
    fn from(Drive { limits, motor, spring, target, max_spring_force }: Drive) -> Self {
        let drive = motor.map_or(Self::free(), |motor| Self::free().motor(motor.speed, motor.max_force));
        let mut drive = match spring {
            None => drive,
            Some(Spring::Tuned { hertz, damping_ratio }) => drive.spring(hertz, damping_ratio),
            Some(Spring::Physical { stiffness, damping }) => drive.spring_damper(stiffness, damping),
            Some(Spring::Servo) => drive.servo(0.0, 0.0),
        };
        (drive.limits, drive.target, drive.max_spring_force) = (limits, target, max_spring_force);
        drive
    }
}
