//! Joints. They are placed by `frames`, which keep the angle and travel that they have reached.

use super::{NOTHING, Writer, point, posed, tags};
use crate::json::Json;
use crate::words::drive_keys;
use scruff_math::Real;
use scruff_world::{Dim, Drive, JointAxis, JointRef, JointType, Motor, Spring};
use std::f32::consts::TAU;

impl<D: Dim> Writer<'_, D> {
    pub fn joint(&self, joint: JointRef<D>) -> Json {
        let joint_type = match joint.joint_type() {
            JointType::Spherical if D::DIM == 2 => JointType::Revolute,
            other => other,
        };
        let mut json = Json::object([("type", joint_type.name().into())])
            .with_some("name", self.label(joint.id()))
            .with("bodies", Json::list(joint.bodies().map(|body| self.name(body))))
            .with("frames", Json::list(joint.frames().map(|frame| posed(Json::object([]), frame))))
            .with_some("sheaves", joint.sheaves().map(|sheaves| Json::list(sheaves.map(point::<D>))))
            .with_some("ratio", joint.ratio());
        for &(key, axis) in drive_keys(joint_type) {
            let Ok(drive) = joint.drive(axis) else { continue };
            json = match key {
                Some(key) if drive == Drive::free() => json.with(key, "free"),
                Some(key) if drive == Drive::locked() && forgotten(joint, axis) == 0.0 => json.with(key, "locked"),
                Some(key) => json.with(key, driven(Json::object([]), joint, axis, drive)),
                None => driven(json, joint, axis, drive),
            };
            if joint_type == JointType::Target {
                json = json.with("max_force", finite(drive.max_spring_force.unwrap_or(f32::INFINITY)));
            }
        }
        json.unless("collide", joint.collides(), matches!(joint_type, JointType::Target | JointType::Pulley))
            .unless("break_force", joint.break_force(), f32::INFINITY)
            .unless("break_torque", joint.break_torque(), f32::INFINITY)
            .with_some("compound", joint.compound().map(|compound| self.name(compound)))
            .unless("tags", tags(joint.tags()), NOTHING)
            .unless("user_data", joint.user_data(), 0)
    }
}

/// The part of an axis's position that its frames do not show, and that a new joint will not have.
fn forgotten<D: Dim>(joint: JointRef<D>, axis: JointAxis) -> f32 {
    let position = joint.position(axis).unwrap_or(0.0);
    match (joint.joint_type(), axis) {
        (JointType::Gear, _) => position,
        (JointType::Wheel, JointAxis::Angle) if D::DIM == 3 => position,
        (_, JointAxis::Angle | JointAxis::Steering | JointAxis::TurnX | JointAxis::TurnY | JointAxis::TurnZ) => {
            (position / TAU).round() * TAU
        }
        _ => 0.0,
    }
}

/// `object` with the keys of `drive`.
fn driven<D: Dim>(object: Json, joint: JointRef<D>, axis: JointAxis, drive: Drive) -> Json {
    let shift = forgotten(joint, axis);
    let stop = |limit: f32| if limit.is_finite() { (limit - shift).into() } else { Json::Null };
    let rest = match drive.limits {
        Some([low, high]) if joint.joint_type() == JointType::Distance && low == high => low,
        _ => joint.initial_length().unwrap_or(0.0),
    };
    let is_sprung_by_default =
        matches!((joint.joint_type(), axis), (JointType::Wheel | JointType::Target, JointAxis::Travel));
    let has_length = joint.initial_length().is_some();
    let spring =
        drive.spring.or(is_sprung_by_default.then(Spring::default)).map(|Spring { hertz, damping_ratio, .. }| {
            let target = drive.target.unwrap_or(rest) - shift;
            Json::object([("hertz", hertz.into()), ("damping_ratio", damping_ratio.into())])
                .with_some("target", (has_length || target != 0.0).then_some(target))
                .with_some("max_force", drive.max_spring_force.map(finite))
        });
    let motor = |Motor { speed, max_force, .. }| {
        Json::object([("speed", speed.into()), ("max_force", finite(max_force).into())])
    };
    object
        .with_some("limits", drive.limits.map(|limits| Json::list(limits.map(stop))))
        .with_some("motor", drive.motor.map(motor))
        .with_some("spring", spring)
}

/// JSON has no infinity, and the world takes any very great force as one.
fn finite(force: f32) -> f32 {
    force.at_most(f32::MAX)
}
