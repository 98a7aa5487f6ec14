//! The scene format as tables. The reader's checks and the JSON Schema are both made from them.

mod bodies;
mod check;
mod grammar;
mod joints;
mod schema;
mod script;

pub(crate) use check::check_scene;
pub use schema::schema;

use crate::limits::{MAX_STEPS, MAX_SUBSTEPS};
use bodies::BODY;
use grammar::*;

/// The newest version of the format.
pub(crate) const VERSION: u32 = 1;
pub(crate) const DEFAULT_DT: f32 = 1.0 / 60.0;
pub(crate) const DEFAULT_STEPS: u32 = 60;

const SCENE: Form = form(
    "scene",
    &[
        key("$schema", TEXT, "Where an editor finds this schema."),
        key("version", Kind::Whole(1, VERSION), "The version of the format. Default 1."),
        required("dimensions", Kind::Whole(2, 3), "2 or 3."),
        key("gravity", VECTOR, "The acceleration of free fall (m/s²). Default: 9.81 along -y."),
        key("dt", POSITIVE, "The length of a step (s). Default 1/60."),
        key("substeps", Kind::Whole(1, MAX_SUBSTEPS), "The solver's substeps in a step. Default 4."),
        key("steps", Kind::Whole(0, MAX_STEPS), "How many steps to run. Default 60."),
        key("sleep", BOOL, "Whether resting islands sleep. Default true."),
        key("length_unit", POSITIVE, "How many of the scene's units make a metre. It scales defaults. Default 1."),
        key("contact_hertz", POSITIVE, "The natural frequency of contacts (Hz). Default 30."),
        key("slop", POSITIVE, "The gap at which shapes touch. Default 5 mm."),
        key("bounce_threshold", NOT_NEGATIVE, "Slower impacts do not bounce. Default 1 m/s."),
        key("max_speed", NOT_NEGATIVE, "The limit on a dynamic body's speed. Default 1,000 m/s."),
        key("max_angular_speed", NOT_NEGATIVE, "The limit on its spin. Default 400 rad/s."),
        key("groups", Kind::List(&Kind::Object(&GROUP)), "The trees of interaction groups."),
        key("compounds", Kind::List(&Kind::Object(&COMPOUND)), "Nested sets of bodies and joints."),
        key("bodies", Kind::List(&Kind::Object(&BODY)), "The bodies at the start."),
        key("joints", Kind::List(&joints::JOINT), "The joints. Anchors and axes are in world space at the start."),
        key("actions", Kind::List(&script::ACTION), "Changes during the run, applied in this order."),
        key("expect", Kind::List(&script::EXPECTATION), "What should come of it."),
    ],
);

const GROUP: Form = form(
    "group",
    &[
        required("name", TEXT, "Its name."),
        key("parent", TEXT, "The group that it is in."),
        key("ignore", BOOL, "Whether shapes whose nearest common group is this one ignore each other. Default false."),
    ],
);

const COMPOUND: Form = form(
    "compound",
    &[
        required("name", TEXT, "Its name."),
        key("parent", TEXT, "The compound that it is in."),
        key("group", TEXT, "The group of what is in it and has none of its own."),
        TAGS,
        USER_DATA,
    ],
);
