//! Joints' records. Their frames, strength and impulses are in the solver.

use super::drive::Drive;
use super::{Joints, Store};
use crate::base::{Dim, Error, JointAxis, JointId, JointType, MAX_VALUE, Tags, check};
use scruff_math::prelude::*;
use scruff_math::{Ang, Rot};
use scruff_solver::{AxisSettings, Mounting, Solver, Transmission};
use std::sync::Arc;

/// One half angle of an elliptical cone may be this many times the other. A joint that is narrower is a hinge.
const MAX_OVALITY: f32 = 100.0;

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
    pub enabled: bool,
    pub tags: Tags,
    pub user_data: u64,
}

/// What the world keeps of a joint, beside the solver's record.
#[derive(Clone, Debug)]
pub(crate) struct JointRecord {
    pub spec: JointSpec,
    pub bodies: [u32; 2],
    /// Whether it and both of its bodies are enabled.
    pub is_active: bool,
    pub compound: Option<u32>,
    /// A distance joint's or a pulley's length when it was added.
    pub first_length: f32,
    /// In 2D, the difference of its bodies' windings when it was added.
    pub first_winding: f64,
}

impl<D: Dim> JointPlan<D> {
    pub fn check(&self) -> Result<(), Error> {
        for (axis, drive) in self.spec.drives() {
            self.spec.joint_type.coordinate::<D>(*axis)?;
            drive.check()?;
            if let (JointType::Distance | JointType::Pulley, Some([_, longest])) = (self.spec.joint_type, drive.limits)
            {
                check::within("limits", longest, 0.0, f32::INFINITY)?;
            }
        }
        let least_ratio = if self.spec.joint_type == JointType::Pulley { 1.0 / MAX_VALUE } else { -MAX_VALUE };
        if self.spec.joint_type == JointType::Spherical && self.transmission.ratio != 0.0 {
            check::within("ratio of `swing_limits`", self.transmission.ratio, 1.0 / MAX_OVALITY, MAX_OVALITY)?;
        }
        check::rotation::<D>(self.transmission.aim)?;
        check::vector("target_spin", self.transmission.aim_spin)?;
        check::within("ratio", self.transmission.ratio, least_ratio, MAX_VALUE)?;
        check::number("offset", self.transmission.offset)?;
        self.transmission.sheaves.iter().try_for_each(|&sheave| check::vector("sheaves", sheave).map(drop))?;
        check::strength("break_force", self.mounting.break_force)?;
        check::strength("break_torque", self.mounting.break_torque).map(drop)
    }
}

impl<D: Dim> JointPlan<D> {
    /// The rotation of the second body in the first one's frame that the joint aims for. Its frames are local.
    pub fn target_rotation(&self) -> Rot<D> {
        let [first, second] = self.mounting.frames.map(|frame| frame.rotation);
        first * self.transmission.aim * second.inverse()
    }

    /// In the first body's axes.
    pub fn target_spin(&self) -> Ang<D> {
        D::rotate_angular(self.mounting.frames[0].rotation, self.transmission.aim_spin)
    }

    /// Undoes [`JointPlan::target_rotation`].
    pub fn set_target_rotation(&mut self, rotation: Rot<D>) {
        let [first, second] = self.mounting.frames.map(|frame| frame.rotation);
        self.transmission.aim = (first.inverse() * rotation * second).normalized();
    }

    /// Undoes [`JointPlan::target_spin`].
    pub fn set_target_spin(&mut self, spin: Ang<D>) {
        self.transmission.aim_spin = D::rotate_angular(self.mounting.frames[0].rotation.inverse(), spin);
    }

    /// Makes a spherical joint's cone reach these half angles about its y and its z axis.
    pub fn set_swing_limits(&mut self, about_y: f32, about_z: f32) {
        self.spec.change_drive(JointAxis::Swing, |drive| drive.limits(-about_y, about_y));
        // A ratio of 0 stands for a round cone, so a flat one must be kept from it in order to be refused.
        let ratio = if about_y == 0.0 { f32::MIN_POSITIVE } else { about_y / about_z };
        self.transmission.ratio = if about_y == about_z { 0.0 } else { ratio };
    }
}

impl JointSpec {
    /// Whether the solver has any part in it.
    pub fn holds(&self) -> bool {
        self.joint_type != JointType::Filter
    }

    pub fn drives(&self) -> &[(JointAxis, Drive)] {
        self.drives.as_deref().unwrap_or_default()
    }

    pub fn drive(&self, axis: JointAxis) -> Drive {
        self.drives().iter().find(|(own, _)| *own == axis).map(|(_, drive)| *drive).unwrap_or_default()
    }

    pub fn change_drive(&mut self, axis: JointAxis, change: impl FnOnce(Drive) -> Drive) {
        let drive = change(self.drive(axis));
        match (self.drives().iter().position(|(own, _)| *own == axis), &mut self.drives) {
            (Some(place), Some(drives)) => Arc::make_mut(drives)[place].1 = drive,
            _ => self.drives = Some(self.drives().iter().copied().chain([(axis, drive)]).collect()),
        }
    }

    /// The axis that a spring means when it names none: a wheel's is its suspension.
    pub fn spring_axis(&self) -> JointAxis {
        if self.joint_type == JointType::Wheel { JointAxis::Travel } else { self.joint_type.main_axis() }
    }

    /// What the solver is to do along an axis.
    pub fn settings(&self, axis: JointAxis, first_length: f32) -> AxisSettings {
        match self.drive(axis) {
            // A rod with a spring rests at its length, and is not held to it.
            drive @ Drive { limits: Some([lower, upper]), spring: Some(spring), .. }
                if self.joint_type == JointType::Distance && lower == upper && spring.acts() =>
            {
                Drive { limits: None, ..drive }.for_solver(lower)
            }
            drive => drive.for_solver(first_length),
        }
    }
}

impl<D: Dim> Store<D> {
    pub fn joints(&self) -> &Joints {
        &self.joints
    }

    #[inline]
    pub fn joint(&self, joint: u32) -> &JointRecord {
        &self.joints[joint]
    }

    pub fn joint_index(&self, id: JointId) -> Result<u32, Error> {
        if self.joints.contains(id.0) { Ok(id.0.index) } else { Err(Error::StaleJoint(id)) }
    }

    pub fn joint_id(&self, index: u32) -> JointId {
        JointId(self.joints.key_at(index))
    }

    pub fn joint_plan(&self, solver: &Solver<D>, joint: u32) -> JointPlan<D> {
        let scruff_solver::Joint { mounting, transmission, .. } = *solver.joint(joint);
        JointPlan { spec: self.joints[joint].spec.clone(), mounting, transmission }
    }

    /// Whether a joint between two bodies keeps them from colliding.
    pub fn joint_forbids(&self, [a, b]: [u32; 2]) -> bool {
        let (own, other) = if self.bodies[a].joints.len() <= self.bodies[b].joints.len() { (a, b) } else { (b, a) };
        self.active_joints(own)
            .map(|joint| &self.joints[joint])
            .any(|joint| joint.bodies.contains(&other) && !joint.spec.collide)
    }

    pub fn insert_joint(&mut self, record: JointRecord) -> JointId {
        let JointRecord { bodies, compound, .. } = record;
        let key = self.joints.insert(JointRecord { compound: None, ..record });
        bodies.iter().for_each(|&body| self.bodies[body].joints.push(key.index));
        self.move_joint_to_compound(key.index, compound);
        self.review_joint(key.index);
        JointId(key)
    }

    pub fn remove_joint(&mut self, joint: u32) {
        self.move_joint_to_compound(joint, None);
        self.joints[joint].bodies.iter().for_each(|&body| self.bodies[body].joints.remove(joint));
        self.joints.remove(self.joints.key_at(joint));
    }

    pub fn set_joint_spec(&mut self, joint: u32, spec: JointSpec) {
        self.joints[joint].spec = spec;
    }

    pub fn set_first_winding(&mut self, joint: u32, winding: f64) {
        self.joints[joint].first_winding = winding;
    }

    /// Notes a new distance joint's or pulley's length, which is also its limit unless it was given one.
    pub fn set_first_length(&mut self, joint: u32, length: f32) {
        let record = &mut self.joints[joint];
        let shortest = if record.spec.joint_type == JointType::Distance { length } else { 0.0 };
        record.first_length = length;
        record.spec.change_drive(JointAxis::Travel, |drive| Drive {
            limits: drive.limits.or(Some([shortest, length])),
            ..drive
        });
    }
}
