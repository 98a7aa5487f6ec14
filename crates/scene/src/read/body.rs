//! Bodies and their shapes.

use super::geometry::geometry;
use super::{Reader, point, posed, spin, tags, vector};
use crate::error::Result;
use crate::json::{Node, Type};
use crate::names::Sort;
use crate::words::{BODY_TYPES, COMBINES, MOVES, TURNS, meaning};
use scruff_math::{Ang, Inertia, Tensor};
use scruff_world::{Body, BodyType, Dim, Fluid, Interaction, InteractionFilter, Locks, Material, Pose, Shape};

impl Reader<'_> {
    pub fn body<D: Dim>(&mut self, number: usize) -> Result<Body<D>> {
        let node = self.names.node(Sort::Body, number);
        let body_type = node.get("type").map(body_type).unwrap_or_default();
        let is_ever_dynamic = body_type == BodyType::Dynamic || self.later_dynamic.binary_search(&number).is_ok();
        let (mut body, mut locks) = (Body::new(body_type).pose(posed(Pose::default(), node)), Locks::empty());
        for (key, value) in node.fields() {
            body = match &*key {
                "shapes" => {
                    value.items().try_fold(body, |body, shape| Ok(body.shape(self.shape(shape, is_ever_dynamic)?)))?
                }
                "velocity" => body.velocity(point::<D>(value)),
                "angular_velocity" => body.angular_velocity(spin::<D>(value)),
                "linear_damping" => body.linear_damping(value.number()),
                "angular_damping" => body.angular_damping(value.number()),
                "gravity_scale" => body.gravity_scale(value.number()),
                "lock_position" | "lock_rotation" => {
                    locks |= read_locks(value, if key == "lock_position" { &MOVES } else { &TURNS });
                    body.locks(locks)
                }
                "mass" => body.mass(value.number()),
                "center_of_mass" => body.center_of_mass(point::<D>(value)),
                "inertia" => body.inertia(D::inertia_out(inertia::<D>(value)?)),
                "can_sleep" => body.can_sleep(value.is_true()),
                "asleep" => body.asleep(value.is_true()),
                "bullet" => body.bullet(value.is_true()),
                "compound" => body.compound(self.id(value)?),
                "group" => body.group(self.id(value)?),
                "tags" => tags(value).fold(body, Body::tag),
                "user_data" => body.user_data(value.bits()),
                _ => body,
            };
        }
        Ok(body)
    }

    fn shape<D: Dim>(&mut self, node: Node, is_ever_dynamic: bool) -> Result<Shape<D>> {
        let mut shape = Shape::new(geometry(node, is_ever_dynamic, self.meshes, &mut self.clock)?);
        let mut material = Material::default();
        for (key, value) in node.fields() {
            match &*key {
                "friction" => material.friction = value.number(),
                "restitution" => material.restitution = value.number(),
                "rolling_resistance" => material.rolling_resistance = value.number(),
                "friction_combine" => material.friction_combine = meaning(&COMBINES, &value.word()),
                "restitution_combine" => material.restitution_combine = meaning(&COMBINES, &value.word()),
                "density" => shape = shape.density(value.number()),
                "surface_velocity" => shape = shape.surface_velocity(point::<D>(value)),
                "one_way" => shape = shape.one_way(point::<D>(value)),
                "sensor" => shape = shape.sensor(value.is_true()),
                "fluid" => shape = shape.fluid(fluid(value)),
                "filter" => shape = shape.filter(filter(value)),
                "group" => shape = shape.group(self.id(value)?),
                "tags" => shape = tags(value).fold(shape, Shape::tag),
                "user_data" => shape = shape.user_data(value.bits()),
                _ => {}
            }
        }
        Ok(shape.material(material).pose(posed(Pose::default(), node)))
    }
}

pub(super) fn body_type(node: Node) -> BodyType {
    meaning(&BODY_TYPES, &node.word()).unwrap_or_default()
}

/// `true` for all of `axes`, or a list of some.
fn read_locks(node: Node, axes: &[(&str, Locks)]) -> Locks {
    let is_locked = |axis: &str| node.is_true() || node.items().any(|named| named.word() == axis);
    axes.iter().filter(|(axis, _)| is_locked(axis)).map(|&(_, lock)| lock).collect()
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

fn fluid<D: Dim>(node: Node) -> Fluid<D> {
    let [density, viscosity] = ["density", "viscosity"].map(|key| node.get(key).map_or(1.0, Node::number));
    node.fields().fold(Fluid::new(density, viscosity), |fluid, (key, value)| match &*key {
        "gravity" => fluid.gravity(point::<D>(value)),
        "current" => fluid.current(point::<D>(value)),
        _ => fluid,
    })
}

pub(super) fn filter(node: Node) -> InteractionFilter {
    Interaction::ALL.iter().copied().fold(InteractionFilter::default(), |filter, kind| {
        let bits = |key| Some(node.get(&kind.to_string())?.get(key)?.bits());
        filter.with(kind, bits("group").unwrap_or(filter.group(kind)), bits("mask").unwrap_or(filter.mask(kind)))
    })
}
