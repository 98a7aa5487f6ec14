//! The keys of a model that a scene includes, and of the actions on its actuators.

use super::field::{Members, members};
use super::geometry;
use super::grammar::*;
use super::values::{NAME, POSITION, ROTATION, meaning, posed, word};
use crate::json::Node;
use scruff_math::{D3, Linear, Space, Vec3};
use scruff_models::{Base, Control, Model, Options};
use scruff_world::Pose;
use std::path::PathBuf;

pub(super) const FORM: Form = form(
    "model",
    &[
        FILE,
        NAME.meaning("Goes before the names of its parts, with a `/`. Default: nothing does."),
        POSITION,
        ROTATION.meaning("About its origin. Default: its own up is against gravity."),
        POSITIONS,
        BASE,
        CONTROL,
        SELF_COLLISION,
        GROUND,
        TOLERANCE,
        PACKAGES,
        SKIP_UNSUPPORTED,
    ],
);

pub(crate) const FILE: Key =
    geometry::FILE.required().meaning("A URDF, MJCF, glTF or GLB file, relative to the scene.");
pub(crate) const POSITIONS: Key =
    key("positions", ValueKind::List(&NUMBER), "Of its hinges and sliders at the start, in its file's order.");
const BASE: Key = key("base", ValueKind::Word(&firsts(&BASES)), "Whether a URDF robot's root is fixed to the world.");
const CONTROL: Key = key("control", ValueKind::Word(&firsts(&CONTROLS)), "What a URDF robot's controls mean.");
const SELF_COLLISION: Key = key("self_collision", BOOL, "Whether a URDF robot's links collide with each other.");
const GROUND: Key = key("ground", BOOL, "Whether a URDF robot whose base floats comes with a floor.");
const TOLERANCE: Key =
    geometry::TOLERANCE.meaning("The deepest hollow of a link that may be filled, as a share of its size.").or(0.05);
const PACKAGES: Key =
    key("packages", ValueKind::List(&TEXT), "Folders to look in for `package://`, relative to the scene.");
const SKIP_UNSUPPORTED: Key = key("skip_unsupported", BOOL, "Whether to go on without what is not supported.");

const BASES: [(&str, Base); 3] = [("auto", Base::Auto), ("fixed", Base::Fixed), ("floating", Base::Floating)];
const CONTROLS: [(&str, Control); 3] =
    [("effort", Control::Effort), ("position", Control::Position), ("velocity", Control::Velocity)];

pub(crate) const ACTUATOR: Key = required("actuator", TEXT, "The name of a model's actuator.").only_in(3);
pub(crate) const NEW_CONTROL: Key = required(CONTROL.name, NUMBER, "Its control from now on.").only_in(3);

/// `path` gives the folder that a name stands for.
pub(crate) fn options(node: Node, path: impl Fn(Node) -> PathBuf) -> Options {
    let is_set = |key: Key| node.get(key).is_some_and(Node::is_true);
    let options = Options::new()
        .base(node.get(BASE).and_then(|base| meaning(&BASES, base)).unwrap_or_default())
        .control(node.get(CONTROL).and_then(|control| meaning(&CONTROLS, control)).unwrap_or_default())
        .self_collision(is_set(SELF_COLLISION))
        .ground(is_set(GROUND))
        .tolerance(node.get(TOLERANCE).map(Node::number))
        .skip_unsupported(is_set(SKIP_UNSUPPORTED));
    node.list(PACKAGES).map(path).fold(options, Options::package)
}

/// A model that keeps its own axes.
pub(crate) fn write(file: &str, options: &Options) -> Members {
    members([
        (FILE, file.into()),
        (ROTATION, [0, 0, 0, 1].into()),
        (BASE, word(&BASES, options.base).into()),
        (CONTROL, word(&CONTROLS, options.control).into()),
        (SELF_COLLISION, options.self_collision.into()),
        (GROUND, options.ground.into()),
        (TOLERANCE, options.tolerance.into()),
        (PACKAGES, options.packages.iter().map(|folder| folder.to_string_lossy()).collect()),
        (SKIP_UNSUPPORTED, options.skip_unsupported.into()),
    ])
}

pub(crate) fn pose(node: Node, model: &Model, gravity: Vec3) -> Pose<D3> {
    let up = Vec3::from(model.up());
    posed(scruff_math::Pose::new(Vec3::zero(), D3::rotation_between(up, (-gravity).normalized_or(up))).into(), node)
}
