//! The keys of bodies.

use super::character::CHARACTER;
use super::field::{Field, Object, Resolver, bind, field};
use super::grammar::*;
use super::shape::SHAPE;
use super::values::*;
use super::vehicle::VEHICLE;
use crate::error::Result;
use crate::json::{Node, Type};
use scruff_math::{Ang, Inertia, Linear, Tensor};
use scruff_world::{Body, BodyRef, BodyType, D3, Dim, Locks, Pose};
use serde_json::Value;

pub(crate) const FORM: Form = form("body", &[NAME]).and(&Body::<D3>::FIELDS).and(&[SHAPES, CHARACTER, VEHICLE]);

pub(crate) const SHAPES: Key = key("shapes", ValueKind::List(&SHAPE), "What it is made of.");
pub(super) const BODY_TYPE: Key = key(TYPE.name, ValueKind::Word(&firsts(&BODY_TYPES)), "How it moves.");
pub(super) const VELOCITY: Key = key("velocity", VECTOR, "Of its centre of mass (m/s).");
pub(super) const ANGULAR_VELOCITY: Key =
    key("angular_velocity", ValueKind::ByDimension(&[NUMBER, VECTOR]), "Its spin (rad/s).");
pub(crate) const INERTIA: Key = key(
    "inertia",
    ValueKind::ByDimension(&[NOT_NEGATIVE, ValueKind::Tuple(&VECTOR, 3)]),
    "About its centre of mass, in its own axes (kg m²), in place of its shapes'.",
);
const LOCK_POSITION: Key = key("lock_position", LOCKS, "Stops it moving, or moving along the world axes listed.");
const LOCK_ROTATION: Key =
    key("lock_rotation", ValueKind::ByDimension(&[BOOL, LOCKS]), "Stops it turning; in 3D also per world axis.");

const BODY_TYPES: [(&str, BodyType); 3] =
    [("dynamic", BodyType::Dynamic), ("kinematic", BodyType::Kinematic), ("static", BodyType::Static)];

const AXES: &[&str] = &["x", "y", "z"];
const MOVES: [Locks; 3] = [Locks::X, Locks::Y, Locks::Z];
const TURNS: [Locks; 3] = [Locks::TURN_X, Locks::TURN_Y, Locks::TURN_Z];
const LOCKS: ValueKind = ValueKind::Either(&[
    BOOL,
    ValueKind::List(&ValueKind::ByDimension(&[ValueKind::Word(AXES.split_at(2).0), ValueKind::Word(AXES)])),
]);

impl<D: Dim> Object for Body<D> {
    type Draft = Self;
    type View<'a> = BodyRef<'a, D>;

    const FIELDS: &'static [Field<Self>] = &[
        bind::<Self>(BODY_TYPE).write(|body| word(&BODY_TYPES, body.body_type()).into()),
        bind::<Self>(POSITION).write(|body| write_position(body.pose())),
        bind::<Self>(ROTATION).write(|body| write_rotation(body.pose())),
        bind::<Self>(VELOCITY)
            .read(|body, value| body.velocity(point::<D>(value)))
            .write(|body| write_point::<D>(body.velocity())),
        bind::<Self>(ANGULAR_VELOCITY)
            .read(|body, value| body.angular_velocity(spin::<D>(value)))
            .write(|body| write_vector(D::spin_in(body.angular_velocity()))),
        field::<Self>("linear_damping", NOT_NEGATIVE, "How fast it loses speed (1/s).")
            .read(|body, value| body.linear_damping(value.number()))
            .write(|body| body.linear_damping().into()),
        field::<Self>("angular_damping", NOT_NEGATIVE, "How fast it loses spin (1/s).")
            .read(|body, value| body.angular_damping(value.number()))
            .write(|body| body.angular_damping().into()),
        field::<Self>("gravity_scale", NUMBER, "Multiplies gravity for it.")
            .read(|body, value| body.gravity_scale(value.number()))
            .write(|body| body.gravity_scale().into()),
        bind::<Self>(LOCK_POSITION).write(|body| write_locks(body.locks(), &MOVES[..D::DIM])),
        bind::<Self>(LOCK_ROTATION).write(|body| write_locks(body.locks(), &TURNS[3 - D::SPINS..])),
        field::<Self>("mass", POSITIVE, "Its mass (kg), in place of its shapes'.")
            .read(|body, value| body.mass(value.number()))
            .write(|body| body.given_mass().into()),
        field::<Self>("center_of_mass", VECTOR, "In its own frame (m), in place of its shapes'.")
            .read(|body, value| body.center_of_mass(point::<D>(value)))
            .write(|body| body.given_center_of_mass().map(write_point::<D>).into()),
        bind::<Self>(INERTIA)
            .try_read(|body, value, _| Ok(body.inertia(D::inertia_out(inertia::<D>(value)?))))
            .write(|body| body.given_inertia().map(D::inertia_in).map(write_inertia::<D>).into()),
        field::<Self>("can_sleep", BOOL, "Whether it may sleep.")
            .read(|body, value| body.can_sleep(value.is_true()))
            .write(|body| body.can_sleep().into()),
        field::<Self>("asleep", BOOL, "Whether it starts asleep. It wakes if it touches something.")
            .read(|body, value| body.asleep(value.is_true()))
            .write(|body| body.is_asleep().into()),
        field::<Self>("bullet", BOOL, "Whether it is swept against dynamic bodies whenever it is fast.")
            .read(|body, value| body.bullet(value.is_true()))
            .write(|body| body.is_bullet().into()),
        bind::<Self>(ENABLED).read(|body, value| body.enabled(value.is_true())).write(|body| body.is_enabled().into()),
        bind::<Self>(COMPOUND)
            .try_read(|body, name, resolver| Ok(body.compound(resolver.id(name)?)))
            .write_labelled(|body, labels| write_name(body.compound(), labels)),
        bind::<Self>(GROUP.meaning("The group of its shapes that have none of their own."))
            .try_read(|body, name, resolver| Ok(body.group(resolver.id(name)?)))
            .write_labelled(|body, labels| write_name(body.group(), labels)),
        bind::<Self>(TAGS).read(|body, value| tags(value).fold(body, Body::tag)).write(|body| write_tags(body.tags())),
        bind::<Self>(USER_DATA)
            .read(|body, value| body.user_data(value.bits()))
            .write(|body| write_bits(body.user_data())),
    ];
}

/// The body in `node`, without its shapes.
pub(crate) fn read<D: Dim>(node: Node, resolver: &Resolver) -> Result<Body<D>> {
    let locks = locks(node.get(LOCK_POSITION), MOVES) | locks(node.get(LOCK_ROTATION), TURNS);
    let body = Body::new(type_of(node)).pose(posed(Pose::default(), node)).locks(locks);
    Body::read_fields(body, node, resolver)
}

/// A body's type at the start.
pub(crate) fn type_of(node: Node) -> BodyType {
    stated_type(node).unwrap_or(if node.has(CHARACTER) { BodyType::Kinematic } else { BodyType::Dynamic })
}

/// The type that a body, or a change of one, states.
pub(crate) fn stated_type(node: Node) -> Option<BodyType> {
    meaning(&BODY_TYPES, node.get(BODY_TYPE)?)
}

/// `true` for all three, or a list of some axes.
fn locks(value: Option<Node>, by_axis: [Locks; 3]) -> Locks {
    let Some(value) = value else { return Locks::empty() };
    let is_locked = |axis: &str| value.is_true() || value.items().any(|named| named.word() == axis);
    AXES.iter().zip(by_axis).filter(|(axis, _)| is_locked(axis)).map(|(_, lock)| lock).collect()
}

fn write_locks(locks: Locks, by_axis: &[Locks]) -> Value {
    let locked = AXES.iter().zip(by_axis).filter(|(_, lock)| locks.contains(**lock)).map(|(&axis, _)| axis);
    match locked.clone().count() {
        0 => false.into(),
        count if count == by_axis.len() => true.into(),
        _ => locked.collect(),
    }
}

fn inertia<D: Dim>(node: Node) -> Result<Inertia<D>> {
    let rows: Vec<Ang<D>> =
        if node.json_type() == Type::List { node.items().map(vector).collect() } else { vec![vector(node)] };
    let tensor = Inertia::<D>::from_fn(|row, column| 0.5 * (rows[row][column] + rows[column][row]));
    let is_mirrored =
        |row: usize, column: usize| (rows[row][column] - rows[column][row]).abs() <= 1e-4 * tensor.trace().abs();
    if (0..D::SPINS).all(|row| (0..row).all(|column| is_mirrored(row, column))) {
        Ok(tensor)
    } else {
        Err(node.invalid("an inertia tensor must be symmetric"))
    }
}

fn write_inertia<D: Dim>(inertia: Inertia<D>) -> Value {
    let row = |row| write_vector(Ang::<D>::from_fn(|column| inertia.get(row, column)));
    if D::SPINS == 1 { row(0) } else { (0..D::SPINS).map(row).collect() }
}
