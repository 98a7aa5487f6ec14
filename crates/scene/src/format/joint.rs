//! The keys that every joint has, and the reading and writing of a whole joint.

use super::drive;
use super::field::{Field, Members, Object, Resolver, bind, field, members, without};
use super::grammar::*;
use super::joint_types::{
    self, MAX_PULL, OFFSET, PLACING_KEYS, RATIO, SHEAVES, SWING_LIMIT, SWING_LIMITS, TARGET_ROTATION, TARGET_SPIN,
    TYPES,
};
use super::values::*;
use crate::error::Result;
use crate::ids::Labels;
use crate::json::Node;
use scruff_math::{Linear, Vect};
use scruff_world::{D3, Dim, Drive, Joint, JointAxis, JointRef, JointType, Pose};
use std::f32::consts::TAU;

pub(crate) use joint_types::TWIST_LIMITS;

pub(super) const JOINT: ValueKind = ValueKind::Typed("joint", &{
    let (mut forms, mut index) = (firsts(&TYPES), 0);
    while index < forms.len() {
        forms[index] = forms[index].and(&HEAD).and(&Joint::<D3>::FIELDS);
        index += 1;
    }
    forms
});

const HEAD: [Key; 4] = [TYPE.meaning("What kind of joint it is."), BODIES, NAME, FRAMES];

pub(crate) const BODIES: Key = required("bodies", TWO_NAMES, "It measures the second against the first.");
const FRAMES: Key = key(
    "frames",
    ValueKind::Tuple(&ValueKind::Object(&FRAME), 2),
    "Its frame on each body, in the world, in place of anchors and axes.",
);
const FRAME: Form = form(
    "frame",
    &[POSITION.meaning("The anchor."), ROTATION.meaning("Its x axis is the joint's axis, and its y axis is up.")],
);

impl<D: Dim> Object for Joint<D> {
    type Draft = Self;
    type View<'a> = JointRef<'a, D>;

    const FIELDS: &'static [Field<Self>] = &[
        field::<Self>("collide", BOOL, "Whether its bodies collide with each other.")
            .read(|joint, value| joint.collide(value.is_true()))
            .write(|joint| joint.collides().into()),
        field::<Self>("break_force", NOT_NEGATIVE, "It breaks above this force (N).")
            .read(|joint, value| joint.break_force(value.number()))
            .write(|joint| joint.break_force().into()),
        field::<Self>("break_torque", NOT_NEGATIVE, "It breaks above this torque (N m).")
            .read(|joint, value| joint.break_torque(value.number()))
            .write(|joint| joint.break_torque().into()),
        bind::<Self>(ENABLED)
            .read(|joint, value| joint.enabled(value.is_true()))
            .write(|joint| joint.is_enabled().into()),
        bind::<Self>(COMPOUND)
            .try_read(|joint, name, resolver| Ok(joint.compound(resolver.id(name)?)))
            .write_labelled(|joint, labels| write_name(joint.compound(), labels)),
        bind::<Self>(TAGS)
            .read(|joint, value| tags(value).fold(joint, Joint::tag))
            .write(|joint| write_tags(joint.tags())),
        bind::<Self>(USER_DATA)
            .read(|joint, value| joint.user_data(value.bits()))
            .write(|joint| write_bits(joint.user_data())),
    ];
}

pub(crate) fn read<D: Dim>(node: Node, resolver: &Resolver) -> Result<Joint<D>> {
    let [a, b] = node.get(BODIES).unwrap_or(node).array(|name| resolver.id(name));
    let (bodies, name) = ([a?, b?], node.get(TYPE).map(Node::word).unwrap_or_default());
    let joint_type = TYPES.iter().find(|(form, _)| form.name == name).map_or(JointType::Generic, |row| row.1);
    check_placing(node, joint_type)?;
    let mut joint = joint_types::placed(joint_type, bodies, Some(node));
    if let Some(frames) = node.get(FRAMES) {
        joint = joint.frames(frames.array(|frame| posed(Pose::default(), frame)));
    }
    joint = Joint::read_fields(joint, node, resolver)?;
    for (key, axis) in joint_types::drives(joint_type) {
        let base = joint_types::base_drive(node, joint_type, axis);
        let holder = key.map_or(Some(node), |key| node.get(key));
        let drive = holder.map_or(Ok(base), |holder| drive::read(holder, base, resolver))?;
        // An axis that the scene says nothing of keeps the engine's default, and a plain joint carries no drives.
        if drive != Drive::free() || key.is_some_and(|key| node.has(key)) {
            joint = joint.drive(axis, drive);
        }
    }
    Ok(joint)
}

/// A joint is placed either by `frames` or by the keys of its type.
fn check_placing(node: Node, joint_type: JointType) -> Result<()> {
    let mistake = if let Some(limits) = node.get(SWING_LIMITS).filter(|_| node.has(SWING_LIMIT)) {
        Some(limits.invalid("give either `swing_limit` or `swing_limits`, not both"))
    } else if node.has(FRAMES) {
        let placing = node.fields().find(|(name, _)| PLACING_KEYS.iter().any(|key| name == key.name));
        placing.map(|(key, value)| value.invalid(format!("give either `{key}` or `frames`, not both")))
    } else {
        let lacking = joint_types::needed_keys(joint_type).iter().find(|key| !node.has(key));
        lacking.map(|key| node.invalid(format!("this `{}` joint needs the key `{}`", joint_type.name(), key.name)))
    };
    mistake.map_or(Ok(()), Err)
}

/// The type that a scene gives it: the format has no spherical joint in 2D, where that is a hinge.
pub(crate) fn written_type<D: Dim>(joint: JointRef<D>) -> JointType {
    match joint.joint_type() {
        JointType::Spherical if D::DIM == 2 => JointType::Revolute,
        other => other,
    }
}

/// Its type, name, bodies and placing. It is placed by `frames`, which keep the angle and travel that it has reached.
pub(crate) fn write_placing<D: Dim>(joint: JointRef<D>, labels: &Labels) -> Members {
    let identity = write_pose(Pose::<D>::default());
    let is_aimed = joint.drive(JointAxis::Rotation).is_ok_and(|drive| drive != Drive::free());
    let target =
        joint.target_rotation().filter(|_| is_aimed).map(|rotation| Pose::<D>::new(Vect::<D>::zero(), rotation));
    members([
        (TYPE, written_type(joint).name().into()),
        (NAME, labels.get(joint.id()).into()),
        (BODIES, joint.bodies().map(|body| labels.name(body)).into()),
        (FRAMES, joint.frames().map(|frame| without(&identity, write_pose(frame))).into()),
        (SHEAVES, joint.sheaves().map(|sheaves| sheaves.map(write_point::<D>)).into()),
        (RATIO, joint.ratio().into()),
        (OFFSET, joint.offset().into()),
        (SWING_LIMITS, joint.swing_limits().filter(|[about_y, about_z]| about_y != about_z).into()),
        (TARGET_ROTATION, target.map(write_rotation).into()),
        (
            TARGET_SPIN,
            joint.target_spin().map(D::spin_in).filter(|&spin| spin != Linear::zero()).map(write_vector).into(),
        ),
    ])
}

pub(crate) fn write_drives<D: Dim>(joint: JointRef<D>, labels: &Labels) -> Members {
    let mut object = Members::new();
    for (key, axis) in joint_types::drives(written_type(joint)) {
        let Ok(drive) = joint.drive(axis) else { continue };
        let rebased = rebased(joint, axis, drive);
        object.extend(match key {
            Some(_) if drive == Drive::free() && axis == JointAxis::Rotation => Members::new(),
            // Spelt as a word, it also clears the spring that a wheel would have by default.
            Some(&key) if drive == Drive::free() => members([(key, drive::write(drive, labels))]),
            Some(&key) => members([(key, drive::write(rebased, labels))]),
            None => Drive::write_fields(rebased, labels),
        });
        if joint.joint_type() == JointType::Target {
            let max_force = drive.max_spring_force.unwrap_or(f32::INFINITY);
            object.extend(members([(MAX_PULL, drive::write_force(max_force))]));
        }
    }
    object
}

/// The drive that makes a new joint, placed by this one's frames, act as this one does under `drive`.
fn rebased<D: Dim>(joint: JointRef<D>, axis: JointAxis, mut drive: Drive) -> Drive {
    let shift = unframed_position(joint, axis);
    if drive == Drive::locked() && shift == 0.0 && joint.joint_type() != JointType::Target {
        return drive;
    }
    let rest = match drive.limits {
        Some([low, high]) if joint.joint_type() == JointType::Distance && low == high => low,
        _ => joint.initial_length().unwrap_or(0.0),
    };
    if matches!((joint.joint_type(), axis), (JointType::Wheel | JointType::Target, JointAxis::Travel)) {
        // Reading starts these with a spring, so having none is written as one of 0 Hz.
        drive.spring.get_or_insert_default();
    }
    let target = drive.target.unwrap_or(rest) - shift;
    drive.target = (drive.spring.is_some() && (joint.initial_length().is_some() || target != 0.0)).then_some(target);
    drive.limits = drive.limits.map(|limits| limits.map(|limit| limit - shift));
    drive
}

/// The part of an axis's position that its frames do not show, such as whole turns, and that a new joint will lack.
fn unframed_position<D: Dim>(joint: JointRef<D>, axis: JointAxis) -> f32 {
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
