//! Joints and their drives.

use super::{Reader, point, posed, tags};
use crate::error::Result;
use crate::json::{Node, Type};
use crate::names::Sort;
use crate::words::drive_keys;
use scruff_math::{Linear, Vect};
use scruff_world::{BodyId, Dim, Drive, Joint, JointAxis, JointType, Pose};

/// What `frames` takes the place of.
const PLACING_KEYS: [&str; 7] = ["anchor", "anchors", "axis", "axes", "up", "rotation", "target"];

impl Reader<'_> {
    pub fn joint<D: Dim>(&self, node: Node) -> Result<Joint<D>> {
        let bodies = node.get("bodies").unwrap_or(node);
        self.names.resolve_pair(Sort::Body, bodies)?;
        let [a, b] = bodies.array(|name| self.id(name));
        let (joint_type, mut joint) = of_type(node, a?, b?)?;
        for (key, value) in node.fields() {
            joint = match &*key {
                key if PLACING_KEYS.contains(&key) && node.has("frames") => {
                    return Err(value.invalid(format!("give either `{key}` or `frames`, not both")));
                }
                "axis" => joint.axis(point::<D>(value)),
                "axes" => joint.axes(value.array(point::<D>)),
                "target" => {
                    joint.frames([value, node.get("anchor").unwrap_or(value)].map(|at| Pose::at(point::<D>(at))))
                }
                "frames" => joint.frames(value.array(|frame| posed(Pose::default(), frame))),
                "collide" => joint.collide(value.is_true()),
                "break_force" => joint.break_force(value.number()),
                "break_torque" => joint.break_torque(value.number()),
                "compound" => joint.compound(self.id(value)?),
                "tags" => tags(value).fold(joint, Joint::tag),
                "user_data" => joint.user_data(value.bits()),
                _ => joint,
            };
        }
        for &(key, axis) in drive_keys(joint_type) {
            let base = base_drive(node, joint_type, axis);
            match key.map_or(Some(node), |key| node.get(key)).map_or(Ok(base), |holder| drive(holder, base))? {
                // Left alone, so that a plain joint carries no list of drives.
                drive if drive == Drive::free() && key.is_none_or(|key| !node.has(key)) => {}
                drive => joint = joint.drive(axis, drive),
            }
        }
        Ok(joint)
    }
}

/// The joint that the keys of its own type describe.
fn of_type<D: Dim>(node: Node, a: BodyId, b: BodyId) -> Result<(JointType, Joint<D>)> {
    let name = node.get("type").map(Node::word).unwrap_or_default();
    let along = Vect::<D>::axis;
    let needed = |key| match node.get(key) {
        None if !node.has("frames") => Err(node.invalid(format!("this `{name}` joint needs the key `{key}`"))),
        value => Ok(value),
    };
    // With `frames` these are replaced, so any stand-in will do.
    let one = |key| needed(key).map(|value| value.map_or(along(0), point::<D>));
    let two = |key| needed(key).map(|value| value.map_or([along(0); 2], |both| both.array(point::<D>)));
    let ratio = node.get("ratio").map_or(1.0, Node::number);
    Ok(match &*name {
        "weld" => (JointType::Weld, Joint::weld(a, b, one("anchor")?)),
        "revolute" => (JointType::Revolute, Joint::revolute(a, b, one("anchor")?)),
        "prismatic" => (JointType::Prismatic, Joint::prismatic(a, b, one("anchor")?, one("axis")?)),
        "spherical" => (JointType::Spherical, Joint::spherical(a, b, one("anchor")?)),
        "distance" => (JointType::Distance, two("anchors").map(|[on_a, on_b]| Joint::distance(a, b, on_a, on_b))?),
        "wheel" => (JointType::Wheel, Joint::wheel(a, b, one("anchor")?, node.get("up").map_or(along(1), point::<D>))),
        "target" => (JointType::Target, Joint::target(a, b, one("anchor")?, 0.0)),
        "gear" => (JointType::Gear, Joint::gear(a, b, ratio)),
        "pulley" => (JointType::Pulley, Joint::pulley(a, b, two("anchors")?, two("sheaves")?, ratio)),
        _ => (JointType::Generic, Joint::generic(a, b, posed(Pose::at(one("anchor")?), node))),
    })
}

/// What the keys of an axis's drive add to.
fn base_drive(node: Node, joint_type: JointType, axis: JointAxis) -> Drive {
    let (free, soft) = (Drive::free(), Drive::soft());
    match (joint_type, axis) {
        (JointType::Wheel, JointAxis::Travel) => soft,
        (JointType::Target, _) => soft.max_spring_force(node.get("max_force").map_or(0.0, Node::number)),
        (_, JointAxis::Swing) => {
            node.get("swing_limit").map_or(free, |half| free.limits(-half.number(), half.number()))
        }
        _ => node.get("twist_limits").map(limits).map_or(free, |[low, high]| free.limits(low, high)),
    }
}

fn drive(node: Node, base: Drive) -> Result<Drive> {
    if node.json_type() == Type::Text {
        return Ok(if node.word() == "locked" { Drive::locked() } else { Drive::free() });
    }
    if let Some(servo) = node.get("servo").filter(|_| node.has("spring")) {
        return Err(servo.invalid("give either `spring` or `servo`, not both: a servo is a spring"));
    }
    Ok(node.fields().fold(base, |drive, (key, value)| {
        let number = |key| number(value, key);
        match &*key {
            "limits" => {
                let [low, high] = limits(value);
                drive.limits(low, high)
            }
            "motor" => drive.motor(number("speed"), number("max_force")),
            "servo" => drive.servo(number("target"), number("max_force")),
            "spring" => {
                let drive = drive.spring(number("hertz"), number("damping_ratio"));
                let drive = if value.has("target") { drive.target(number("target")) } else { drive };
                if value.has("max_force") { drive.max_spring_force(number("max_force")) } else { drive }
            }
            _ => drive,
        }
    }))
}

/// The number under `key`, or 0.
pub(super) fn number(node: Node, key: &str) -> f32 {
    node.get(key).map_or(0.0, Node::number)
}

pub(super) fn limits(node: Node) -> [f32; 2] {
    let [low, high] = node.array(|limit| (limit.json_type() == Type::Number).then(|| limit.number()));
    [low.unwrap_or(f32::NEG_INFINITY), high.unwrap_or(f32::INFINITY)]
}
