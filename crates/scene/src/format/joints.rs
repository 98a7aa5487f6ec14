//! The keys of joints.

use super::grammar::*;

const fn joint(name: &'static str, keys: &'static [Key]) -> Form {
    form(name, keys).and(EVERY_JOINT)
}

pub(super) const JOINT: Kind = Kind::Typed(
    "joint",
    &[
        joint("weld", &[ANCHOR]),
        joint(
            "revolute",
            &[
                ANCHOR,
                key("axis", Kind::Direction, "What it turns about. Default z.").only_in(3),
                LIMITS,
                MOTOR,
                SPRING,
                SERVO,
            ],
        ),
        joint(
            "prismatic",
            &[ANCHOR, key("axis", Kind::Direction, "What it slides along."), LIMITS, MOTOR, SPRING, SERVO],
        ),
        joint(
            "spherical",
            &[
                ANCHOR,
                key("axis", Kind::Direction, "What swing and twist are measured on. Default x."),
                key("swing_limit", NOT_NEGATIVE, "The half angle of the cone that the axis stays in (rad)."),
                key("twist_limits", LIMITS.kind, "The least and greatest twist (rad)."),
                key("swing", DRIVE, "What acts on its swing."),
                key("twist", DRIVE, "What acts on its twist."),
            ],
        )
        .only_in(3),
        joint("distance", &[ANCHORS, LIMITS, MOTOR, SPRING, SERVO]),
        joint(
            "wheel",
            &[
                ANCHOR,
                key("up", Kind::Direction, "The line of its suspension. Default y."),
                key("axis", Kind::Direction, "Its axle. Default z.").only_in(3),
                key("suspension", DRIVE, "What acts along `up`. Its spring has 5 Hz and damping 0.7 by default."),
                key("spin", DRIVE, "What acts about its axle. Default free."),
                key("steering", DRIVE, "What acts about `up`. Default locked.").only_in(3),
            ],
        ),
        joint(
            "target",
            &[
                ANCHOR,
                TARGET,
                required("max_force", NOT_NEGATIVE, "The most that it pulls with along each axis (N)."),
                LIMITS,
                MOTOR,
                SPRING,
            ],
        ),
        joint(
            "gear",
            &[
                required("ratio", NUMBER, "The first body turns this many times as far as the second, the other way."),
                key("axes", Kind::Tuple(&Kind::Direction, 2), "What each body turns about. Default z.").only_in(3),
                key("slip", DRIVE, "What acts on its slip. Default locked."),
            ],
        ),
        joint(
            "pulley",
            &[
                ANCHORS,
                required("sheaves", Kind::Tuple(&VECTOR, 2), "The fixed points that the rope runs over."),
                key("ratio", POSITIVE, "Its length is the first side's plus this times the second's. Default 1."),
                LIMITS,
                MOTOR,
                SPRING,
                SERVO,
            ],
        ),
        joint(
            "generic",
            &[
                ANCHOR,
                key("rotation", ROTATION, "Turns its axes from the world's."),
                key("x", DRIVE, "What acts along its x axis. Default free."),
                key("y", DRIVE, "What acts along its y axis. Default free."),
                key("z", DRIVE, "What acts along its z axis. Default free.").only_in(3),
                key("turn_x", DRIVE, "What acts about its x axis. Default free.").only_in(3),
                key("turn_y", DRIVE, "What acts about its y axis. Default free.").only_in(3),
                key("turn_z", DRIVE, "What acts about its z axis. Default free."),
            ],
        ),
    ],
);

const EVERY_JOINT: &[Key] = &[
    required("type", TEXT, "What kind of joint it is."),
    required("bodies", TWO_NAMES, "It measures the second against the first."),
    key("name", TEXT, "Default: `#N`, after its index."),
    key(
        "collide",
        BOOL,
        "Whether its bodies collide with each other. Default false, but true for a target or a pulley.",
    ),
    key("break_force", NOT_NEGATIVE, "It breaks above this force (N)."),
    key("break_torque", NOT_NEGATIVE, "It breaks above this torque (N m)."),
    key("frames", Kind::Tuple(&FRAME, 2), "Its frame on each body, in the world, in place of anchors and axes."),
    key("compound", TEXT, "The compound that it is in."),
    TAGS,
    USER_DATA,
];

pub(super) const JOINT_CHANGE: Form = form("change of a joint", &[LIMITS, MOTOR, SERVO, TARGET]);

const ANCHOR: Key = key("anchor", VECTOR, "Where it is, in the world at the start.");
const ANCHORS: Key = key("anchors", Kind::Tuple(&VECTOR, 2), "Its end on each body, in the world at the start.");
const TARGET: Key = key("target", VECTOR, "The point in the world that a target joint drags its anchor to.");
const FRAME: Kind = Kind::Object(&form(
    "frame",
    &[
        key("position", VECTOR, "The anchor."),
        key("rotation", ROTATION, "Its x axis is the joint's axis, and its y axis is up."),
    ],
));

const DRIVE: Kind =
    Kind::Either(&[Kind::Word(&["free", "locked"]), Kind::Object(&form("drive", &[LIMITS, MOTOR, SPRING, SERVO]))]);

const LIMITS: Key = key(
    "limits",
    Kind::Tuple(&Kind::Either(&[NUMBER, Kind::Null]), 2),
    "The low and the high stop (m or rad). `null` is no stop.",
);
const MAX_FORCE: Key = required("max_force", NOT_NEGATIVE, "The most that it exerts (N, or N m about an axis).");
const MOTOR: Key = key(
    "motor",
    Kind::Object(&form("motor", &[required("speed", NUMBER, "What it aims for (m/s or rad/s)."), MAX_FORCE])),
    "Drives it at a speed.",
);
const SPRING: Key = key(
    "spring",
    Kind::Object(&form(
        "spring",
        &[
            required("hertz", NOT_NEGATIVE, "Its natural frequency (Hz)."),
            key("damping_ratio", NOT_NEGATIVE, "1 is critical damping. Default 0."),
            key("target", NUMBER, "Where it rests (m or rad). Default: where it starts."),
            Key { required: false, ..MAX_FORCE },
        ],
    )),
    "Pulls it to rest.",
);
const SERVO: Key = key(
    "servo",
    Kind::Object(&form("servo", &[required("target", NUMBER, "Where it goes (m or rad)."), MAX_FORCE])),
    "A stiff, critically damped spring.",
);
