//! The keys of actions, and the changes that their `set` and `impulse` make.

use super::body::{self, ANGULAR_VELOCITY, BODY_TYPE, VELOCITY};
use super::character::CHARACTER;
use super::drive::{self, FORCE, LIMITS, MAX_FORCE, MOTOR, SERVO, SPEED, TARGET, TARGET_SPEED};
use super::field::Object;
use super::geometry::{self, CELL, HEIGHTS, HOLES};
use super::grammar::*;
use super::group::IGNORE;
use super::joint_types::{TARGET_POINT, TARGET_ROTATION, TARGET_SPIN};
use super::model::{ACTUATOR, NEW_CONTROL};
use super::shape::{self, FILTER, MASK, SENSOR};
use super::values::{ENABLED, NAME, POSITION, ROTATION, point, posed, rotation, spin};
use super::vehicle::{self, CONTROLS};
use crate::error::Result as SceneResult;
use crate::ids::Sort;
use crate::json::Node;
use crate::limits::MAX_STEPS;
use crate::walkers::{Walker, Walkers};
use scruff_world::{BodyId, BodyMut, CompoundMut, D3, Dim, Error, Explosion, GroupMut, JointMut, ShapeMut, World};

pub(super) const ACTION: ValueKind = ValueKind::Keyed(
    "action",
    &[
        form(ADD.name, &[ADD, STEP]),
        form(EXPLODE.name, &[EXPLODE, STEP]),
        form(ACTUATOR.name, &[ACTUATOR, NEW_CONTROL, STEP]),
        form(Sort::Body.noun(), &[BODY, REMOVE, SET, IMPULSE, AT, SPLIT, STEP]),
        form(Sort::Shape.noun(), &[subject(Sort::Shape), REMOVE, SET.of_kind(ValueKind::Object(&SHAPE_CHANGE)), STEP]),
        form(Sort::Joint.noun(), &[subject(Sort::Joint), REMOVE, SET.of_kind(ValueKind::Object(&JOINT_CHANGE)), STEP]),
        form(
            Sort::Compound.noun(),
            &[subject(Sort::Compound), REMOVE, SET.of_kind(ValueKind::Object(&COMPOUND_CHANGE)), STEP],
        ),
        form(
            Sort::Group.noun(),
            &[subject(Sort::Group), SET.of_kind(ValueKind::Object(&GROUP_CHANGE)).required(), STEP],
        ),
    ],
);

const fn subject(sort: Sort) -> Key {
    required(sort.noun(), TEXT, "The name of the one to act on.")
}

pub(crate) const BODY: Key = subject(Sort::Body);
pub(crate) const STEP: Key =
    required("step", ValueKind::Whole(1, MAX_STEPS), "It happens just before this step. The first is 1.");
pub(crate) const ADD: Key = required("add", ValueKind::Object(&body::FORM), "A body to add.");
pub(crate) const REMOVE: Key = key("remove", BOOL, "Removes it, with all that it holds.");
pub(crate) const SET: Key = key("set", ValueKind::Object(&BODY_CHANGE), "What to change.");
pub(crate) const IMPULSE: Key = key("impulse", VECTOR, "An impulse to apply (N s).");
pub(crate) const AT: Key = key("at", VECTOR, "Where in the world the impulse acts. Default: the centre of mass.");
pub(crate) const SPLIT: Key =
    key("split", ValueKind::Object(&form("split", &[TAKE, NAME])), "Moves some of its shapes to a new dynamic body.");
pub(crate) const TAKE: Key = required("take", ValueKind::List(&TEXT), "The names of the shapes.");

/// What stands for the body that `action` brings into the world, if it brings one.
pub(crate) fn newcomer(action: Node<'_>) -> Option<Node<'_>> {
    action.get(ADD).or(action.get(SPLIT))
}

pub(crate) const EXPLODE: Key = required(
    "explode",
    ValueKind::Object(&form("explosion", &[CENTER, REACH, STRENGTH, CORE, SHELTERING, MASK])),
    "An explosion to set off.",
);
const CENTER: Key = required("center", VECTOR, "Where it is (m).");
const REACH: Key = required("reach", POSITIVE, "The distance at which it has died away (m).");
const STRENGTH: Key = required("strength", NUMBER, "Its impulse on each unit of size (N s/m², or N s/m in 2D).");
const CORE: Key = key("core", NOT_NEGATIVE, "The distance up to which it has its full strength (m).").or(0.0);
const SHELTERING: Key = key("sheltering", BOOL, "Whether static solids shelter what is behind them.");

pub(crate) fn explode<D: Dim>(world: &mut World<D>, node: Node) -> Result<(), Error> {
    let explosion =
        Explosion::new(point::<D>(node.get(CENTER).unwrap_or(node)), REACH.number(node), STRENGTH.number(node))
            .core(CORE.number(node))
            .sheltering(node.get(SHELTERING).is_some_and(Node::is_true));
    world.explode(explosion, node.get(MASK).map_or(u64::MAX, Node::bits)).map(drop)
}

const BODY_CHANGE: Form =
    form("change of a body", &[BODY_TYPE, POSITION, ROTATION, VELOCITY, ANGULAR_VELOCITY, ENABLED, CONTROLS])
        .and(&Walker::<D3>::FIELDS);

/// `node` is the action's `set`, or the action itself if that has an `impulse`.
pub(crate) fn change_body<D: Dim>(mut body: BodyMut<D>, node: Node) -> Result<(), Error> {
    // The type comes first, since a static body takes no velocity.
    body::stated_type(node).map_or(Ok(()), |body_type| body.set_body_type(body_type))?;
    enabled(node).into_iter().for_each(|enabled| body.set_enabled(enabled));
    if node.has(POSITION) || node.has(ROTATION) {
        body.set_pose(posed(body.get().pose(), node))?;
    }
    node.fields().try_for_each(|(key, value)| match node.get(AT) {
        _ if key == VELOCITY.name => body.set_velocity(point::<D>(value)),
        _ if key == ANGULAR_VELOCITY.name => body.set_angular_velocity(spin::<D>(value)),
        Some(at) if key == IMPULSE.name => body.apply_impulse_at(point::<D>(value), point::<D>(at)),
        None if key == IMPULSE.name => body.apply_impulse(point::<D>(value)),
        _ => Ok(()),
    })
}

fn enabled(set: Node) -> Option<bool> {
    set.get(ENABLED).map(Node::is_true)
}

/// Refuses a `set` that drives or walks a `body` which is no vehicle or character.
pub(crate) fn check_steering(set: Node, body: Node) -> SceneResult<()> {
    let walks = |name: &str| (0..).map_while(|index| Walker::<D3>::FIELDS.key(index)).any(|key| key.name == name);
    let needs =
        |name: &str| if name == CONTROLS.name { Some(vehicle::VEHICLE) } else { walks(name).then_some(CHARACTER) };
    let lacking = set.fields().find_map(|(name, value)| Some((needs(&name).filter(|key| !body.has(key))?, value)));
    lacking.map_or(Ok(()), |(key, value)| Err(value.invalid(format!("this needs a body that has `{}`", key.name))))
}

/// The part of an action's `set` that is for a vehicle's driver or a character's legs.
pub(crate) fn steer<D: Dim>(
    world: &mut World<D>,
    walkers: &mut Walkers<D>,
    body: BodyId,
    node: Node,
) -> Result<(), Error> {
    walkers.entry(body).and_modify(|walker| *walker = Walker::read_plain_fields(*walker, node));
    let driven = world.body(body)?.vehicle().zip(node.get(CONTROLS));
    driven.map_or(Ok(()), |(id, controls)| world.vehicle_mut(id)?.set_controls(vehicle::controls(controls)))
}

const SHAPE_CHANGE: Form = form(
    "change of a shape",
    &[
        FILTER.meaning("Replaces the whole filter."),
        SENSOR,
        ENABLED,
        HEIGHTS.optional().meaning("New heights for a rectangle of a heightfield (m)."),
        FIRST,
        HOLES.meaning("Cells to take out of a heightfield."),
        MEND,
    ],
);
const FIRST: Key = key("first", CELL, "Where the first of `heights` goes. Default: the corner of least x and z.");
const MEND: Key = key("mend", HOLES.kind, "Cells to put back into a heightfield.");

/// Refuses a `set` of a shape whose `heights` are no rectangle.
pub(crate) fn check_heights(set: Node) -> SceneResult<()> {
    match set.get(FIRST) {
        Some(first) if !set.has(HEIGHTS) => Err(first.invalid("`first` needs `heights`")),
        _ => geometry::heights(set).map(drop),
    }
}

pub(crate) fn change_shape<D: Dim>(mut shape: ShapeMut<D>, node: Node) -> Result<(), Error> {
    let cell = |node: Node| geometry::cell(node).map(|index| index as usize);
    enabled(node).into_iter().for_each(|enabled| shape.set_enabled(enabled));
    node.fields().try_for_each(|(key, value)| match key {
        key if key == FILTER.name => shape.set_filter(shape::filter(value)),
        key if key == SENSOR.name => shape.set_sensor(value.is_true()),
        key if key == HEIGHTS.name => {
            let (heights, columns) = geometry::heights(node).unwrap_or_default();
            shape.set_heights(node.get(FIRST).map_or([0, 0], cell), columns, &heights)
        }
        key if key == HOLES.name || key == MEND.name => shape.set_holes(value.items().map(cell), key == HOLES.name),
        _ => Ok(()),
    })
}

const JOINT_CHANGE: Form =
    form("change of a joint", &[LIMITS, MOTOR, SERVO, FORCE, TARGET_POINT, TARGET_ROTATION, TARGET_SPIN, ENABLED]);

pub(crate) fn change_joint<D: Dim>(mut joint: JointMut<D>, node: Node) -> Result<(), Error> {
    enabled(node).into_iter().for_each(|enabled| joint.set_enabled(enabled));
    node.fields().try_for_each(|(key, value)| match key {
        key if key == LIMITS.name => {
            let [low, high] = drive::limits(value);
            joint.set_limits(low, high)
        }
        key if key == MOTOR.name => joint.set_motor(SPEED.number(value), MAX_FORCE.number(value)),
        key if key == FORCE.name => joint.set_force(value.number()),
        key if key == SERVO.name => {
            joint.set_servo(TARGET.number(value), MAX_FORCE.number(value))?;
            joint.set_target_speed(TARGET_SPEED.number(value))
        }
        key if key == TARGET_ROTATION.name => joint.set_target_rotation(D::rotation_out(rotation::<D>(value))),
        key if key == TARGET_SPIN.name => joint.set_target_spin(spin::<D>(value)),
        key if key == TARGET_POINT.name => joint.set_target_point(point::<D>(value)),
        _ => Ok(()),
    })
}

const COMPOUND_CHANGE: Form =
    form("change of a compound", &[ENABLED.required().meaning("Sets that of all its bodies.")]);

pub(crate) fn change_compound<D: Dim>(mut compound: CompoundMut<D>, node: Node) {
    enabled(node).into_iter().for_each(|enabled| compound.set_enabled(enabled));
}

const GROUP_CHANGE: Form = form("change of a group", &[IGNORE.required()]);

pub(crate) fn change_group<D: Dim>(mut group: GroupMut<D>, node: Node) -> Result<(), Error> {
    group.set_ignore(node.get(IGNORE).is_some_and(Node::is_true))
}
