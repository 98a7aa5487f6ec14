//! Each type of joint: the keys that place it, and the keys that hold its drives.

use super::drive::{self, ARMATURE, DRIVE, FORCE, LIMITS, MOTOR, OWN_DAMPING, SERVO, SPRING};
use super::grammar::*;
use super::values::{ROTATION, point, posed, rotation, spin};
use crate::json::Node;
use scruff_math::{Linear, Vect};
use scruff_world::{BodyId, Dim, Drive, Joint, JointAxis, JointType, Pose};

pub(super) const ANCHOR: Key = key("anchor", VECTOR, "Where it is, in the world at the start.");
pub(super) const ANCHORS: Key =
    key("anchors", ValueKind::Tuple(&VECTOR, 2), "Its end on each body, in the world at the start.");
pub(super) const AXIS: Key = key("axis", ValueKind::Direction, "What it slides along.");
const AXES: Key =
    key("axes", ValueKind::Tuple(&ValueKind::Direction, 2), "What each body turns about. Default z.").only_in(3);
const UP: Key = key("up", ValueKind::Direction, "The line of its suspension. Default y.");
pub(super) const TARGET_POINT: Key =
    key("target", VECTOR, "The point in the world that a target joint drags its anchor to.");
pub(super) const MAX_PULL: Key = drive::MAX_FORCE.meaning("The most that it pulls with along each axis (N).");
pub(super) const SHEAVES: Key =
    required("sheaves", ValueKind::Tuple(&VECTOR, 2), "The fixed points that the rope runs over.");
pub(super) const RATIO: Key =
    key("ratio", POSITIVE, "Its length is the first side's plus this times the second's.").or(1.0);
const GEAR_RATIO: Key =
    required(RATIO.name, NUMBER, "The first body turns this many times as far as the second, the other way.");
const MIMIC_RATIO: Key =
    key(RATIO.name, NUMBER, "The first body's own joint is at this times the second's position, plus `offset`.")
        .or(1.0);
pub(super) const OFFSET: Key =
    key("offset", NUMBER, "The first's position when the second's is zero (m or rad).").or(0.0);
pub(super) const SWING_LIMIT: Key =
    key("swing_limit", NOT_NEGATIVE, "The half angle of the cone that the axis stays in (rad).");
pub(super) const SWING_LIMITS: Key =
    key("swing_limits", ValueKind::Tuple(&NOT_NEGATIVE, 2), "An elliptical cone's half angles, about `up` and across.");
pub(super) const TARGET_ROTATION: Key = key(
    "target_rotation",
    ROTATION.kind,
    "What a spherical joint's `turn` drives to: its second body's rotation in the first one's frame.",
)
.only_in(3);
pub(super) const TARGET_SPIN: Key =
    key("target_spin", VECTOR, "How fast that turns (rad/s), in the first body's axes.").only_in(3);
pub(crate) const TWIST_LIMITS: Key = key("twist_limits", LIMITS.kind, "The least and greatest twist (rad).");

/// What `frames` takes the place of.
pub(super) const PLACING_KEYS: [Key; 7] = [ANCHOR, ANCHORS, AXIS, AXES, UP, ROTATION, TARGET_POINT];

const SPHERICAL_DRIVES: &[(Key, JointAxis)] = &[
    (key("swing", DRIVE, "What acts on its swing."), JointAxis::Swing),
    (key("twist", DRIVE, "What acts on its twist."), JointAxis::Angle),
    (key("turn", DRIVE, "What acts on its rotation away from `target_rotation`."), JointAxis::Rotation),
];
const WHEEL_DRIVES: &[(Key, JointAxis)] = &[
    (key("suspension", DRIVE, "What acts along `up`."), JointAxis::Travel),
    (key("spin", DRIVE, "What acts about its axle."), JointAxis::Angle),
    (key("steering", DRIVE, "What acts about `up`.").only_in(3), JointAxis::Steering),
];
const GEAR_DRIVES: &[(Key, JointAxis)] = &[(key("slip", DRIVE, "What acts on its slip."), JointAxis::Angle)];
const GENERIC_DRIVES: &[(Key, JointAxis)] = &[
    (key("x", DRIVE, "What acts along its x axis."), JointAxis::X),
    (key("y", DRIVE, "What acts along its y axis."), JointAxis::Y),
    (key("z", DRIVE, "What acts along its z axis.").only_in(3), JointAxis::Z),
    (key("turn_x", DRIVE, "What acts about its x axis.").only_in(3), JointAxis::TurnX),
    (key("turn_y", DRIVE, "What acts about its y axis.").only_in(3), JointAxis::TurnY),
    (key("turn_z", DRIVE, "What acts about its z axis."), JointAxis::TurnZ),
];

const HINGE_AXIS: Key = AXIS.meaning("What it turns about. Default z.").only_in(3);
const TWIST_AXIS: Key = AXIS.meaning("What swing and twist are measured on. Default x.");
const CONE_UP: Key = UP.meaning("What the first of `swing_limits` is about.");
const AXLE: Key = AXIS.meaning("Its axle. Default z.").only_in(3);
const FRAME_ROTATION: Key = ROTATION.meaning("Turns its axes from the world's.");
const ONE_DRIVE: [Key; 7] = [LIMITS, MOTOR, SPRING, SERVO, FORCE, OWN_DAMPING, ARMATURE];

pub(super) const TYPES: [(Form, JointType); 12] = [
    (form("weld", &[ANCHOR]), JointType::Weld),
    (form("revolute", &[ANCHOR, HINGE_AXIS]).and(&ONE_DRIVE), JointType::Revolute),
    (form("prismatic", &[ANCHOR, AXIS]).and(&ONE_DRIVE), JointType::Prismatic),
    (
        form(
            "spherical",
            &[ANCHOR, TWIST_AXIS, CONE_UP, SWING_LIMIT, SWING_LIMITS, TWIST_LIMITS, TARGET_ROTATION, TARGET_SPIN],
        )
        .and(&SPHERICAL_DRIVES)
        .only_in(3),
        JointType::Spherical,
    ),
    (form("distance", &[ANCHORS]).and(&ONE_DRIVE), JointType::Distance),
    (form("wheel", &[ANCHOR, UP, AXLE]).and(&WHEEL_DRIVES), JointType::Wheel),
    (form("target", &[ANCHOR, TARGET_POINT, MAX_PULL]).and(&ONE_DRIVE), JointType::Target),
    (form("gear", &[GEAR_RATIO, AXES]).and(&GEAR_DRIVES), JointType::Gear),
    (form("pulley", &[ANCHORS, SHEAVES, RATIO]).and(&ONE_DRIVE), JointType::Pulley),
    (form("generic", &[ANCHOR, FRAME_ROTATION]).and(&GENERIC_DRIVES), JointType::Generic),
    (form("filter", &[] as &[Key; 0]), JointType::Filter),
    (form("mimic", &[MIMIC_RATIO, OFFSET]), JointType::Mimic),
];

/// A joint's axes, with the key that holds each one's drive. `None` means that the drive's keys are the joint's own.
pub(super) fn drives(joint_type: JointType) -> impl Iterator<Item = (Option<&'static Key>, JointAxis)> {
    let (own, keyed): (_, &[_]) = match joint_type {
        JointType::Revolute => (Some(JointAxis::Angle), &[]),
        JointType::Prismatic | JointType::Distance | JointType::Target | JointType::Pulley => {
            (Some(JointAxis::Travel), &[])
        }
        JointType::Spherical => (None, SPHERICAL_DRIVES),
        JointType::Wheel => (None, WHEEL_DRIVES),
        JointType::Gear => (None, GEAR_DRIVES),
        JointType::Generic => (None, GENERIC_DRIVES),
        _ => (None, &[]),
    };
    own.map(|axis| (None, axis)).into_iter().chain(keyed.iter().map(|(key, axis)| (Some(key), *axis)))
}

/// The keys that a joint must have, unless it has `frames`.
pub(super) fn needed_keys(joint_type: JointType) -> &'static [Key] {
    match joint_type {
        JointType::Gear | JointType::Filter | JointType::Mimic => &[],
        JointType::Prismatic => &[ANCHOR, AXIS],
        JointType::Distance | JointType::Pulley => &[ANCHORS],
        _ => &[ANCHOR],
    }
}

/// A joint that the keys in `node` place. Those that it lacks get stand-ins, which `frames` will replace.
pub(super) fn placed<D: Dim>(joint_type: JointType, [a, b]: [BodyId; 2], node: Option<Node>) -> Joint<D> {
    let (get, along) = (|key: Key| node?.get(key), Vect::<D>::axis);
    let one = |key, axis| get(key).map_or(along(axis), point::<D>);
    let two = |key, stand_in| get(key).map_or(stand_in, |both| both.array(point::<D>));
    let (anchor, anchors) = (one(ANCHOR, 0), two(ANCHORS, [along(0), along(1)]));
    let ratio = node.map_or(1.0, |node| RATIO.number(node));
    let mut joint = match joint_type {
        JointType::Weld => Joint::weld(a, b, anchor),
        JointType::Revolute => Joint::revolute(a, b, anchor),
        JointType::Prismatic => Joint::prismatic(a, b, anchor, one(AXIS, 0)),
        JointType::Spherical => Joint::spherical(a, b, anchor),
        JointType::Distance => Joint::distance(a, b, anchors[0], anchors[1]),
        JointType::Wheel => Joint::wheel(a, b, anchor, one(UP, 1)),
        JointType::Target => Joint::target(a, b, anchor, 0.0),
        JointType::Gear => Joint::gear(a, b, ratio),
        JointType::Pulley => Joint::pulley(a, b, anchors, two(SHEAVES, [Linear::zero(); 2]), ratio),
        JointType::Filter => Joint::filter(a, b),
        JointType::Mimic => Joint::mimic(a, b, ratio, node.map_or(0.0, |node| OFFSET.number(node))),
        _ => Joint::generic(a, b, node.into_iter().fold(Pose::at(anchor), posed)),
    };
    if let Some(axis) = get(AXIS) {
        joint = joint.axis(point::<D>(axis));
    }
    if let Some(up) = get(UP) {
        joint = joint.up(point::<D>(up));
    }
    if let Some([about_y, about_z]) = get(SWING_LIMITS).map(|limits| limits.array(Node::number)) {
        joint = joint.swing_limits(about_y, about_z);
    }
    if let Some(target) = get(TARGET_ROTATION) {
        joint = joint.target_rotation(D::rotation_out(rotation::<D>(target)));
    }
    if let Some(target) = get(TARGET_SPIN) {
        joint = joint.target_spin(spin::<D>(target));
    }
    if let Some(axes) = get(AXES) {
        joint = joint.axes(axes.array(point::<D>));
    }
    if let Some(target) = get(TARGET_POINT) {
        joint = joint.frames([Pose::at(point::<D>(target)), Pose::at(anchor)]);
    }
    joint
}

/// The drive that an axis of the joint in `node` has before the keys of that drive are read.
pub(super) fn base_drive(node: Node, joint_type: JointType, axis: JointAxis) -> Drive {
    let (free, soft) = (Drive::free(), Drive::soft());
    match (joint_type, axis) {
        (JointType::Wheel, JointAxis::Travel) => soft,
        (JointType::Target, _) => soft.max_spring_force(MAX_PULL.number(node)),
        (_, JointAxis::Swing) => {
            let half = node.get(SWING_LIMITS).and_then(|limits| limits.items().next()).or(node.get(SWING_LIMIT));
            half.map_or(free, |half| free.limits(-half.number(), half.number()))
        }
        (_, JointAxis::Rotation) => free,
        _ => node.get(TWIST_LIMITS).map_or(free, |limits| drive::limited(free, limits)),
    }
}
