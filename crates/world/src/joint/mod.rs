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
use scruff_math::Pose;
use scruff_solver::{JointLayout, Transmission};
use std::sync::Arc;

/// A joint's lasting properties.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct JointSpec<D: Dim> {
    pub joint_type: JointType,
    /// Its frame on each body: in the world until it is added, and then in that body's frame.
    pub frames: [Pose<D>; 2],
    /// What acts along its axes, for those that have anything.
    pub drives: Option<Arc<Vec<(JointAxis, Drive)>>>,
    pub transmission: Transmission<D>,
    pub break_force: f32,
    pub break_torque: f32,
    pub collide: bool,
    pub tags: Tags,
    pub user_data: u64,
}

/// What the world keeps of a joint, beside the solver's record.
#[derive(Clone, Debug)]
pub(crate) struct JointRecord<D: Dim> {
    pub spec: JointSpec<D>,
    pub bodies: [u32; 2],
    pub compound: Option<u32>,
    pub layout: JointLayout,
    /// A distance joint's or a pulley's length when it was added.
    pub first_length: f32,
    /// In 2D, the difference of its bodies' windings when it was added.
    pub first_winding: f64,
    pub asleep: bool,
}
