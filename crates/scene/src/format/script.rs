//! The keys of actions and expectations.

use super::bodies::{BODY, BODY_TYPE, FILTER};
use super::grammar::*;
use super::joints::JOINT_CHANGE;
use crate::limits::MAX_STEPS;

pub(super) const ACTION: Kind = Kind::Keyed(
    "action",
    &[
        form("add", &[required("add", Kind::Object(&BODY), "A body to add.")]).and(WHEN),
        form(
            "body",
            &[
                required("body", TEXT, "The body to act on."),
                REMOVE,
                key("set", Kind::Object(&BODY_CHANGE), "What to change."),
                key("impulse", VECTOR, "An impulse to apply (N s)."),
                key("at", VECTOR, "Where in the world the impulse acts. Default: the centre of mass."),
            ],
        )
        .and(WHEN),
        form(
            "shape",
            &[
                required("shape", TEXT, "The shape to act on."),
                REMOVE,
                key("set", Kind::Object(&SHAPE_CHANGE), "What to change."),
            ],
        )
        .and(WHEN),
        form(
            "joint",
            &[
                required("joint", TEXT, "The joint to act on."),
                REMOVE,
                key("set", Kind::Object(&JOINT_CHANGE), "What to change."),
            ],
        )
        .and(WHEN),
        form("compound", &[required("compound", TEXT, "The compound to act on."), REMOVE]).and(WHEN),
        form(
            "group",
            &[
                required("group", TEXT, "The group to act on."),
                required("set", Kind::Object(&GROUP_CHANGE), "What to change."),
            ],
        )
        .and(WHEN),
    ],
);

const WHEN: &[Key] =
    &[required("step", Kind::Whole(1, MAX_STEPS), "It happens just before this step. The first is 1.")];
const REMOVE: Key = key("remove", BOOL, "Removes it, with all that it holds.");

const BODY_CHANGE: Form = form(
    "change of a body",
    &[
        key("type", BODY_TYPE, "How it moves from now on."),
        key("position", VECTOR, "Where its origin goes (m)."),
        key("rotation", ROTATION, "Its new rotation."),
        key("velocity", VECTOR, "Of its centre of mass (m/s)."),
        key("angular_velocity", ANGULAR, "Its new spin (rad/s)."),
    ],
);
const SHAPE_CHANGE: Form = form(
    "change of a shape",
    &[key("filter", FILTER, "Replaces the whole filter."), key("sensor", BOOL, "Whether it is a sensor.")],
);
const GROUP_CHANGE: Form =
    form("change of a group", &[required("ignore", BOOL, "Whether its members ignore each other.")]);

pub(super) const EXPECTATION: Kind = Kind::Keyed(
    "expectation",
    &[
        form(
            "event",
            &[
                required("event", Kind::Word(&["begin", "end"]), "The events to count."),
                key("interaction", Kind::Word(&["sensor", "fluid", "collision"]), "Their kind. Default: any."),
                key("shapes", TWO_NAMES, "The two shapes that they are between."),
                key("bodies", TWO_NAMES, "The two bodies that they are between."),
            ],
        )
        .and(TIME_AND_BOUND),
        form(
            "body",
            &[
                required("body", TEXT, "A body's name, or `*` for every body that is dynamic in the file."),
                required("of", Kind::ByDimension(&[Kind::Word(FLAT_QUANTITIES), Kind::Word(QUANTITIES)]), OF),
                OVER,
            ],
        )
        .and(TIME_AND_BOUND),
        form(
            "joint",
            &[required("joint", TEXT, "A joint's name."), required("of", Kind::Word(JOINT_QUANTITIES), OF), OVER],
        )
        .and(TIME_AND_BOUND),
        form(
            "bodies",
            &[required("bodies", TWO_NAMES, "Two bodies."), required("of", Kind::Word(&["distance"]), OF), OVER],
        )
        .and(TIME_AND_BOUND),
    ],
);

const OF: &str = "What to measure.";
const OVER: Key = key("over", Kind::Word(&["max", "min"]), "Only this extreme over the steps must be within bounds.");
const STEP: Kind = Kind::Whole(0, MAX_STEPS);

const TIME_AND_BOUND: &[Key] = &[
    key("name", TEXT, "What reports and the columns of a sweep call it."),
    key("step", STEP, "The step after which it must hold. Default: the last, or for events the whole run."),
    key("steps", Kind::Tuple(&STEP, 2), "The first and the last step after which it must hold."),
    key("equals", Kind::Either(&[NUMBER, VECTOR, BOOL]), "The value that it must have."),
    key("within", NOT_NEGATIVE, "How far it may be from `equals`. Default 0."),
    key("min", NUMBER, "The least that it may be."),
    key("max", NUMBER, "The most that it may be."),
];

const JOINT_QUANTITIES: &[&str] = &["angle", "travel", "force", "torque", "exists"];

/// The last five exist only in 3D.
const QUANTITIES: &[&str] = &[
    "position",
    "position.x",
    "position.y",
    "velocity",
    "velocity.x",
    "velocity.y",
    "angular_velocity",
    "speed",
    "angular_speed",
    "displacement",
    "turn",
    "tilt",
    "mass",
    "asleep",
    "position.z",
    "velocity.z",
    "angular_velocity.x",
    "angular_velocity.y",
    "angular_velocity.z",
];
const FLAT_QUANTITIES: &[&str] = QUANTITIES.split_at(QUANTITIES.len() - 5).0;
