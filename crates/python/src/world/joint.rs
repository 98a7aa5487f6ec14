//! Joints, and their drives.

use crate::call::{Call, Reply, getters, set_tags, setters, with_fields};
use crate::convert::{FromPython, Value};
use crate::error::Result;
use crate::records;
use crate::space::Space;
use pyo3::prelude::*;
use scruff::*;

/// `builder`, after a call with the two numbers of each of these fields of `value` that is not `None`.
macro_rules! with_pairs {
    ($builder:expr, $value:expr; $($name:ident),*) => {{
        let mut builder = $builder;
        $(if let Some([first, second]) = $value.field::<Option<[f32; 2]>>(stringify!($name))? {
            builder = builder.$name(first, second);
        })*
        builder
    }};
}

/// That of a `JointDef`, before its options.
fn bare<D: Space>(value: &Value) -> Result<Joint<D>> {
    let (a, b) = (value.of_class("JointDef")?.field("a")?, value.field("b")?);
    let (point, points) = (|name| value.field::<D::Point>(name), |name| value.field::<[D::Point; 2]>(name));
    Ok(match &*value.field::<String>("_form")? {
        "weld" => Joint::weld(a, b, point("anchor")?),
        "revolute" => Joint::revolute(a, b, point("anchor")?),
        "prismatic" => Joint::prismatic(a, b, point("anchor")?, point("axis")?),
        "distance" => Joint::distance(a, b, point("anchor_a")?, point("anchor_b")?),
        "spherical" => Joint::spherical(a, b, point("anchor")?),
        "wheel" => Joint::wheel(a, b, point("anchor")?, point("up")?),
        "target" => Joint::target(a, b, point("anchor")?, value.field("max_force")?),
        "gear" => Joint::gear(a, b, value.field("ratio")?),
        "pulley" => Joint::pulley(a, b, points("anchors")?, points("sheaves")?, value.field("ratio")?),
        "generic" => Joint::generic(a, b, super::query::pose(value, "anchor")?),
        "filter" => Joint::filter(a, b),
        "mimic" => Joint::mimic(a, b, value.field("ratio")?, value.field("offset")?),
        _ => return Err(value.expected("a joint such as scruff.Revolute")),
    })
}

fn described<D: Space>(value: &Value) -> Result<Joint<D>> {
    let mut joint = with_fields!(bare(value)?, value;
        axis: D::Point, axes: [D::Point; 2], up: D::Point, frames: [Pose<D>; 2], target_rotation: D::Orientation,
        target_spin: D::Spin, break_force: f32, break_torque: f32, collide: bool, enabled: bool, compound: CompoundId,
        user_data: u64,
    );
    let drives = value.part("drives")?;
    for axis in drives.items("a dictionary")? {
        let drive = drives.object.get_item(&axis.object).map_err(|_| drives.expected("a dictionary"))?;
        joint = joint.drive(axis.read()?, Value { object: drive, ..drives }.read()?);
    }
    let joint = with_pairs!(joint, value; limits, motor, spring, spring_damper, servo, swing_limits);
    Ok(value.field::<Vec<Tag>>("tags")?.into_iter().fold(joint, Joint::tag))
}

impl FromPython for Drive {
    fn read(value: &Value) -> Result<Self> {
        value.of_class("Drive")?;
        let mut drive = with_pairs!(Self::free(), value; limits, motor, spring_damper, spring, servo);
        // A spring may have both kinds of number.
        if let (Some(spring), Some(both)) = (&mut drive.spring, value.field::<Option<[f32; 2]>>("spring_damper")?) {
            [spring.stiffness, spring.damping] = both;
        }
        Ok(
            with_fields!(drive, value; target: f32, target_speed: f32, max_spring_force: f32, force: f32, damping: f32, armature: f32),
        )
    }
}

fn servo(drive: &Drive) -> Option<[f32; 2]> {
    let numbers = [drive.target.unwrap_or_default(), drive.max_spring_force.unwrap_or(f32::INFINITY)];
    drive.spring.is_some_and(|spring| spring.is_servo()).then_some(numbers)
}

fn spring(drive: &Drive, numbers: fn(Spring) -> [f32; 2]) -> Option<[f32; 2]> {
    drive.spring.filter(|spring| !spring.is_servo()).map(numbers).filter(|numbers| *numbers != [0.0; 2])
}

records! {
    for Drive as "Drive" |drive| {
        limits,
        motor = drive.motor.map(|motor| [motor.speed, motor.max_force]),
        spring = spring(drive, |spring| [spring.hertz, spring.damping_ratio]),
        spring_damper = spring(drive, |spring| [spring.stiffness, spring.damping]),
        servo = servo(drive),
        target = drive.target.filter(|_| servo(drive).is_none()),
        max_spring_force = drive.max_spring_force.filter(|_| servo(drive).is_none()),
        target_speed, force, damping, armature,
    }
}

/// The axis that a joint's angle or travel lies on.
pub fn main_axis(joint_type: JointType) -> JointAxis {
    match joint_type {
        JointType::Prismatic | JointType::Distance | JointType::Pulley | JointType::Target => JointAxis::Travel,
        _ => JointAxis::Angle,
    }
}

fn axis<D: Space>(joint: &JointRef<D>, call: &Call) -> Result<JointAxis> {
    Ok(call.get::<Option<JointAxis>>("axis")?.unwrap_or(main_axis(joint.joint_type())))
}

pub fn read<'py, D: Space>(world: &World<D>, call: &Call<'_, 'py>) -> Reply<'py> {
    let joint = world.joint(JointId::from_bits(call.id))?;
    getters!(call, joint:
        id, bodies, frames, angle, travel, force, torque, break_force, break_torque, collide = collides,
        enabled = is_enabled, target_rotation, target_spin, compound, user_data,
    );
    match call.name {
        "type" => call.reply(joint.joint_type().name()),
        "tags" => call.reply(Vec::from_iter(joint.tags())),
        "position" => call.reply(joint.position(axis(&joint, call)?)),
        "speed" => call.reply(joint.speed(axis(&joint, call)?)),
        "drive" => call.reply(joint.drive(axis(&joint, call)?)),
        _ => Err(call.unknown()),
    }
}

pub fn change<'py, D: Space>(world: &mut World<D>, call: &Call<'_, 'py>) -> Reply<'py> {
    let id = JointId::from_bits(call.id);
    let mut joint = match call.name {
        "add" => return call.reply(world.add(described(&call.arguments.part("joint")?)?)),
        "remove" => return call.reply(world.remove(id)),
        _ => world.joint_mut(id)?,
    };
    setters!(call, joint:
        break_force = set_break_force(f32), break_torque = set_break_torque(f32), collide = set_collide(bool),
        enabled = set_enabled(bool), target_rotation = set_target_rotation(D::Orientation),
        target_spin = set_target_spin(D::Spin), compound = set_compound(Option<CompoundId>), user_data = set_user_data(u64),
        force = set_force(f32), point = set_target_point(D::Point),
    );
    match call.name {
        "tags" => set_tags!(call, joint),
        "drive" => call.reply(joint.set_drive(axis(&joint.get(), call)?, call.value()?)),
        "limits" => call.reply(joint.set_limits(call.get("lower")?, call.get("upper")?)),
        "motor" => call.reply(joint.set_motor(call.get("speed")?, call.get("max_force")?)),
        "servo" => call.reply(joint.set_servo(call.get("target")?, call.get("max_force")?)),
        _ => Err(call.unknown()),
    }
}
