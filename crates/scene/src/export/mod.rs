//! Writes a world as a scene. What has its default is left out.

mod body;
mod geometry;
mod joint;

use crate::Simulation;
use crate::format::{DEFAULT_DT, VERSION};
use crate::ids::Id;
use crate::json::Json;
use crate::names::Sort;
use scruff_math::prelude::*;
use scruff_math::{Rot, Vect};
use scruff_world::{Dim, Pose, Settings, Tag, World};
use std::collections::HashMap;

/// The names of things, by their sort and the bits of their ids.
pub(crate) type Labels = HashMap<(Sort, u64), String>;

/// A simulation's world, with the names and the `dt` of its scene.
pub(crate) fn simulation<D: Dim>(simulation: &Simulation<D>) -> Json {
    let mut labels = Labels::new();
    for sort in Sort::ALL {
        let ids = simulation.ids.bits(sort).iter().zip(simulation.names().all(sort));
        labels.extend(ids.filter_map(|(bits, name)| Some(((sort, (*bits)?), name.into()))));
    }
    scene(&simulation.world, &labels, Some(simulation.scene.dt()))
}

pub(crate) fn scene<D: Dim>(world: &World<D>, labels: &Labels, dt: Option<f32>) -> Json {
    let writer = Writer { world, labels };
    let groups = world.groups().map(|group| {
        Json::object([("name", writer.name(group.id()))])
            .with_some("parent", group.parent().map(|parent| writer.name(parent)))
            .unless("ignore", group.ignores(), false)
    });
    let compounds = world.compounds().map(|compound| {
        Json::object([("name", writer.name(compound.id()))])
            .with_some("parent", compound.parent().map(|parent| writer.name(parent)))
            .with_some("group", compound.group().map(|group| writer.name(group)))
            .unless("tags", tags(compound.tags()), NOTHING)
            .unless("user_data", compound.user_data(), 0)
    });
    let head = Json::object([("version", VERSION.into()), ("dimensions", (D::DIM as u32).into())]);
    settings(head.unless("dt", dt.unwrap_or(DEFAULT_DT), DEFAULT_DT), &world.settings())
        .unless("groups", Json::list(groups), NOTHING)
        .unless("compounds", Json::list(compounds), NOTHING)
        .with("bodies", Json::list(world.bodies().map(|body| writer.body(body))))
        .unless("joints", Json::list(world.joints().map(|joint| writer.joint(joint))), NOTHING)
}

const NOTHING: Json = Json::List(Vec::new());

struct Writer<'a, D: Dim> {
    world: &'a World<D>,
    labels: &'a Labels,
}

impl<D: Dim> Writer<'_, D> {
    fn label<I: Id>(&self, id: I) -> Option<Json> {
        self.labels.get(&(I::SORT, id.bits())).map(|label| label.as_str().into())
    }

    /// Its label, or else a name made from its id.
    fn name<I: Id>(&self, id: I) -> Json {
        self.label(id).unwrap_or_else(|| format!("{}{}", I::SORT.noun(), id.bits()).into())
    }
}

fn settings<D: Dim>(scene: Json, settings: &Settings<D>) -> Json {
    let default = Settings::<D>::new();
    scene
        .unless("length_unit", settings.length_unit, default.length_unit)
        .with_some("gravity", settings.gravity.map(point::<D>))
        .unless("substeps", settings.substeps, default.substeps)
        .unless("sleep", settings.sleep, default.sleep)
        .unless("contact_hertz", settings.contact_hertz, default.contact_hertz)
        .with_some("slop", settings.slop)
        .with_some("bounce_threshold", settings.bounce_threshold)
        .with_some("max_speed", settings.max_speed)
        .unless("max_angular_speed", settings.max_angular_speed, default.max_angular_speed)
}

/// Their numbers. Built-in tags have none, and need none.
fn tags(tags: impl Iterator<Item = Tag>) -> Json {
    Json::list(tags.filter_map(Tag::number).map(u32::from))
}

/// A list of numbers, or a lone number for a vector of one.
fn vector<V: Linear<f32>>(vector: V) -> Json {
    if V::LEN == 1 { vector[0].into() } else { vector.as_ref().into() }
}

fn unless_zero<V: Linear<f32>>(value: V) -> Option<Json> {
    (value != V::zero()).then(|| vector(value))
}

fn point<D: Dim>(point: D::Point) -> Json {
    vector::<Vect<D>>(point.into())
}

/// `object` with the position and the rotation of `pose`.
fn posed<D: Dim>(object: Json, pose: Pose<D>) -> Json {
    let scruff_math::Pose { position, rotation } = pose.into();
    let turn = if D::DIM == 2 { vector(D::turn_of(rotation)) } else { vector(rotation.parts()) };
    object
        .with_some("position", unless_zero(position))
        .with_some("rotation", (rotation != Rot::<D>::identity()).then_some(turn))
}
