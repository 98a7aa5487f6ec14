//! Bodies.

mod builder;
mod edit;
mod lifecycle;
mod mass;
mod read;
mod submersion;

pub use builder::{Body, BodyType, Locks};
pub use edit::BodyMut;
pub use read::BodyRef;

pub(crate) use builder::{BodySpec, GivenMass};
pub(crate) use mass::weigh;
pub(crate) use read::mix;

use crate::Dim;
use crate::constants::NONE;
use crate::roster::Roster;
use scruff_filter::Occupied;
use scruff_math::Pose;

/// What the world keeps of a body, beside the solver's records.
#[derive(Clone, Debug)]
#[repr(C)]
pub(crate) struct BodyRecord<D: Dim> {
    occupied: Occupied,
    /// 0 unless it is dynamic.
    pub mass: f32,
    pub shapes: Roster,
    /// A knot in a net has four, and a torso five.
    pub joints: Roster<5>,
    pub spec: BodySpec<D>,
    pub compound: Option<u32>,
    pub character: Option<u32>,
    pub aim: Aim<D>,
}

impl<D: Dim> BodyRecord<D> {
    /// With no shapes, joints or mass yet.
    pub fn new(spec: BodySpec<D>, compound: Option<u32>) -> Self {
        let (shapes, joints, aim) = Default::default();
        Self { occupied: Occupied::Yes, mass: 0.0, shapes, joints, spec, compound, character: None, aim }
    }
}

/// A kinematic body's target pose.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Aim<D: Dim> {
    #[default]
    None,
    At(Pose<D>),
    /// It got there in the last step, and stops before the next.
    Arrived,
}

/// What every step reads of an awake body.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tracker {
    /// A bound on how far any of its surface has ever moved. Pairs and bounds note the reading up to which they
    /// are sure to hold, and cost nothing until then.
    pub odometer: f64,
    /// The reading up to which its shapes stay inside their broad-phase bounds.
    pub bounds_deadline: f64,
    /// In 2D, its angle with whole turns counted.
    pub winding: f64,
    /// From its centre of mass to its farthest point.
    pub reach: f32,
    /// How far its surface moves for each radian.
    pub turning_reach: f32,
    /// It is swept if it moves farther in a step.
    pub fast_travel: f32,
    /// For how long it has been at rest (s).
    pub rest_time: f32,
    /// Its place among the awake bodies.
    pub place: u32,
    pub dynamic: bool,
    pub may_sleep: bool,
    pub bullet: bool,
}

impl Default for Tracker {
    fn default() -> Self {
        Self {
            odometer: 0.0,
            bounds_deadline: -1.0,
            winding: 0.0,
            reach: 0.0,
            turning_reach: 0.0,
            fast_travel: f32::MAX,
            rest_time: 0.0,
            place: NONE,
            dynamic: false,
            may_sleep: true,
            bullet: false,
        }
    }
}

impl Tracker {
    pub fn is_awake(&self) -> bool {
        self.place != NONE
    }
}

/// Past this reading (m), an odometer rounds small moves away.
const COARSE_ODOMETER: f64 = 1e9;

/// The reading at which `allowance` is used up. One that is too coarse to tell is always past it.
#[inline(always)]
pub(crate) fn deadline(reading: f64, allowance: f32) -> f64 {
    if reading < COARSE_ODOMETER { reading + f64::from(allowance) } else { -1.0 }
}
