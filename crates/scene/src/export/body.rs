//! Bodies and their shapes.

use super::geometry::geometry;
use super::{NOTHING, Writer, point, posed, tags, unless_zero, vector};
use crate::json::Json;
use crate::words::{BODY_TYPES, COMBINES, MOVES, TURNS, word};
use scruff_math::{Ang, Inertia, Linear, Tensor};
use scruff_world::{BodyRef, Dim, Fluid, Interaction, InteractionFilter, Locks, Material, ShapeRef};

impl<D: Dim> Writer<'_, D> {
    pub fn body(&self, body: BodyRef<D>) -> Json {
        let shapes = body.shapes().filter_map(|id| self.world.shape(id).ok()).map(|shape| self.shape(shape));
        let head = Json::object([("name", self.name(body.id()))])
            .with_some("type", word(&BODY_TYPES, body.body_type()).filter(|&word| word != "dynamic"));
        posed(head, body.pose())
            .with_some("velocity", unless_zero(D::vector_in(body.velocity())))
            .with_some("angular_velocity", unless_zero(D::spin_in(body.angular_velocity())))
            .unless("linear_damping", body.linear_damping(), 0.0)
            .unless("angular_damping", body.angular_damping(), 0.0)
            .unless("gravity_scale", body.gravity_scale(), 1.0)
            .unless("lock_position", locks(body.locks(), &MOVES[..D::DIM]), NOTHING)
            .unless("lock_rotation", locks(body.locks(), &TURNS[3 - D::SPINS..]), NOTHING)
            .with_some("mass", body.given_mass())
            .with_some("center_of_mass", body.given_center_of_mass().map(point::<D>))
            .with_some("inertia", body.given_inertia().map(D::inertia_in).map(tensor::<D>))
            .unless("can_sleep", body.can_sleep(), true)
            .unless("asleep", body.is_asleep(), false)
            .unless("bullet", body.is_bullet(), false)
            .with_some("compound", body.compound().map(|compound| self.name(compound)))
            .with_some("group", body.group().map(|group| self.name(group)))
            .unless("tags", tags(body.tags()), NOTHING)
            .unless("user_data", body.user_data(), 0)
            .unless("shapes", Json::list(shapes), NOTHING)
    }

    fn shape(&self, shape: ShapeRef<D>) -> Json {
        let (material, default) = (shape.material(), Material::default());
        posed(
            geometry(&shape.geometry().describe(), D::DIM).with_some("name", self.label(shape.id())),
            shape.local_pose(),
        )
        .unless("density", shape.density(), 1.0)
        .unless("friction", material.friction, default.friction)
        .unless("restitution", material.restitution, default.restitution)
        .unless("rolling_resistance", material.rolling_resistance, default.rolling_resistance)
        .with_some("friction_combine", material.friction_combine.and_then(|rule| word(&COMBINES, rule)))
        .with_some("restitution_combine", material.restitution_combine.and_then(|rule| word(&COMBINES, rule)))
        .with_some("surface_velocity", unless_zero(D::vector_in(shape.surface_velocity())))
        .with_some("one_way", shape.one_way().map(point::<D>))
        .unless("sensor", shape.is_sensor(), false)
        .with_some("fluid", shape.fluid().map(fluid))
        .unless("filter", filter(shape.filter()), Json::object([]))
        .with_some("group", shape.group().map(|group| self.name(group)))
        .unless("tags", tags(shape.tags()), NOTHING)
        .unless("user_data", shape.user_data(), 0)
    }
}

/// `true` for all of `axes`, or a list of those that are locked.
fn locks(locks: Locks, axes: &[(&str, Locks)]) -> Json {
    let locked = axes.iter().filter(|(_, lock)| locks.contains(*lock)).map(|&(axis, _)| axis);
    if locked.clone().count() == axes.len() { true.into() } else { Json::list(locked) }
}

fn tensor<D: Dim>(inertia: Inertia<D>) -> Json {
    let row = |row| vector(Ang::<D>::from_fn(|column| inertia.get(row, column)));
    if D::SPINS == 1 { row(0) } else { Json::list((0..D::SPINS).map(row)) }
}

fn fluid<D: Dim>(fluid: Fluid<D>) -> Json {
    Json::object([("density", fluid.density.into()), ("viscosity", fluid.viscosity.into())])
        .with_some("gravity", fluid.gravity.map(point::<D>))
        .with_some("current", fluid.current.map(point::<D>))
}

fn filter(filter: InteractionFilter) -> Json {
    let layers =
        |kind| Json::object([]).unless("group", filter.group(kind), 1).unless("mask", filter.mask(kind), u64::MAX);
    Json::object([])
        .unless("collision", layers(Interaction::Collision), Json::object([]))
        .unless("sensor", layers(Interaction::Sensor), Json::object([]))
        .unless("fluid", layers(Interaction::Fluid), Json::object([]))
}
