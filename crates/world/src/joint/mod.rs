//! Joints.

mod access;
mod builder;
mod drive;
mod kinds;
mod lifecycle;

pub use access::{JointMut, JointRef};
pub use builder::Joint;
pub use drive::{Drive, Motor, Spring};
pub use kinds::{JointAxis, JointType};

use crate::Dim;
use crate::tags::Tags;
use scruff_solver::{Mounting, Transmission};
use std::sync::Arc;

/// All of a joint's lasting properties. A world keeps the `spec` in the joint's record, and the rest in the solver's.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct JointPlan<D: Dim> {
    pub spec: JointSpec,
    /// Its frames are in the world until it is added, and then in their bodies' frames.
    pub mounting: Mounting<D>,
    pub transmission: Transmission<D>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct JointSpec {
    pub joint_type: JointType,
    /// What acts along its axes, for those that have anything.
    pub drives: Option<Arc<[(JointAxis, Drive)]>>,
    pub collide: bool,
    pub tags: Tags,
    pub user_data: u64,
}

/// What the world keeps of a joint, beside the solver's record.
#[derive(Clone, Debug)]
pub(crate) struct JointRecord {
    pub spec: JointSpec,
    pub bodies: [u32; 2],
    pub compound: Option<u32>,
    /// A distance joint's or a pulley's length when it was added.
    pub first_length: f32,
    /// In 2D, the difference of its bodies' windings when it was added.
    pub first_winding: f64,
    pub asleep: bool,
}
