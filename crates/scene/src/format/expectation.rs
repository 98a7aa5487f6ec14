//! The keys and words of expectations. `crate::expect` reads them.

use super::action;
use super::grammar::*;
use super::values::NAME;
use crate::ids::Sort;
use crate::limits::MAX_STEPS;
use scruff_world::{Interaction, Phase};

pub(super) const EXPECTATION: ValueKind = ValueKind::Keyed(
    "expectation",
    &[
        about(EVENT, &[EVENT, INTERACTION, SHAPES, BODIES.optional().meaning("The two bodies that they are between.")]),
        about(BODY, &[BODY, OF, OVER]),
        about(JOINT, &[JOINT, OF.of_kind(ValueKind::Word(&firsts(&JOINT_QUANTITIES))), OVER]),
        about(BODIES, &[BODIES, OF.of_kind(ValueKind::Word(&["distance"])), OVER]),
    ],
);

const fn about(subject: Key, keys: &'static dyn KeySet) -> Form {
    form(subject.name, keys).and(&TIME_AND_BOUND)
}

const TIME_AND_BOUND: [Key; 7] =
    [NAME.meaning("What reports and the columns of a sweep call it."), STEP, STEPS, EQUALS, WITHIN, MIN, MAX];

pub(crate) const EVENT: Key = required("event", ValueKind::Word(&firsts(&PHASES)), "The events to count.");
pub(crate) const INTERACTION: Key =
    key("interaction", ValueKind::Word(&firsts(&INTERACTIONS)), "Their kind. Default: any.");
pub(crate) const SHAPES: Key = key("shapes", TWO_NAMES, "The two shapes that they are between.");
pub(crate) const BODIES: Key = required("bodies", TWO_NAMES, "Two bodies.");
pub(crate) const BODY: Key =
    required(Sort::Body.noun(), TEXT, "A body's name, or `*` for every body that is dynamic in the file.");
pub(crate) const JOINT: Key = required(Sort::Joint.noun(), TEXT, "A joint's name.");
pub(crate) const OF: Key =
    required("of", ValueKind::ByDimension(&[WORDS_IN_2D, ValueKind::Word(WORDS)]), "What to measure.");
pub(crate) const OVER: Key =
    key("over", ValueKind::Word(&firsts(&EXTREMES)), "Only this extreme over the steps must be within bounds.");

pub(crate) const STEP: Key = key(
    action::STEP.name,
    ValueKind::Whole(0, MAX_STEPS),
    "The step after which it must hold. Default: the last, or for events the whole run.",
);
pub(crate) const STEPS: Key =
    key("steps", ValueKind::Tuple(&STEP.kind, 2), "The first and the last step after which it must hold.");
pub(crate) const EQUALS: Key =
    key("equals", ValueKind::Either(&[NUMBER, VECTOR, BOOL]), "The value that it must have.");
pub(crate) const WITHIN: Key = key("within", NOT_NEGATIVE, "How far it may be from `equals`.").or(0.0);
pub(crate) const MIN: Key = key("min", NUMBER, "The least that it may be.");
pub(crate) const MAX: Key = key("max", NUMBER, "The most that it may be.");

pub(crate) const PHASES: [(&str, Phase); 3] = [("begin", Phase::Begin), ("end", Phase::End), ("hit", Phase::Hit)];

pub(crate) const INTERACTIONS: [(&str, Interaction); 3] =
    [("sensor", Interaction::Sensor), ("fluid", Interaction::Fluid), ("collision", Interaction::Collision)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Extreme {
    Least,
    Greatest,
}

pub(crate) const EXTREMES: [(&str, Extreme); 2] = [("max", Extreme::Greatest), ("min", Extreme::Least)];

/// What can be measured of a body.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Quantity {
    Whole(Property),
    Component(Property, usize),
    Length(Property),
    Displacement,
    Turn,
    Tilt,
    Mass,
    Asleep,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Property {
    Position,
    Velocity,
    AngularVelocity,
}

/// The last five exist only in 3D.
pub(crate) const QUANTITIES: [(&str, Quantity); 19] = {
    use Property::{AngularVelocity, Position, Velocity};
    [
        ("position", Quantity::Whole(Position)),
        ("position.x", Quantity::Component(Position, 0)),
        ("position.y", Quantity::Component(Position, 1)),
        ("velocity", Quantity::Whole(Velocity)),
        ("velocity.x", Quantity::Component(Velocity, 0)),
        ("velocity.y", Quantity::Component(Velocity, 1)),
        ("angular_velocity", Quantity::Whole(AngularVelocity)),
        ("speed", Quantity::Length(Velocity)),
        ("angular_speed", Quantity::Length(AngularVelocity)),
        ("displacement", Quantity::Displacement),
        ("turn", Quantity::Turn),
        ("tilt", Quantity::Tilt),
        ("mass", Quantity::Mass),
        ("asleep", Quantity::Asleep),
        ("position.z", Quantity::Component(Position, 2)),
        ("velocity.z", Quantity::Component(Velocity, 2)),
        ("angular_velocity.x", Quantity::Component(AngularVelocity, 0)),
        ("angular_velocity.y", Quantity::Component(AngularVelocity, 1)),
        ("angular_velocity.z", Quantity::Component(AngularVelocity, 2)),
    ]
};
const WORDS: &[&str] = &firsts(&QUANTITIES);
const WORDS_IN_2D: ValueKind = ValueKind::Word(WORDS.split_at(WORDS.len() - 5).0);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum JointQuantity {
    Angle,
    Travel,
    Force,
    Torque,
    Exists,
}

pub(crate) const JOINT_QUANTITIES: [(&str, JointQuantity); 5] = [
    ("angle", JointQuantity::Angle),
    ("travel", JointQuantity::Travel),
    ("force", JointQuantity::Force),
    ("torque", JointQuantity::Torque),
    ("exists", JointQuantity::Exists),
];
