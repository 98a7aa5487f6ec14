//! From a checked document to the world's builders. The form of every value is already known to be right.

mod action;
mod body;
mod geometry;
mod joint;
mod refusal;
mod world;

pub(crate) use action::{Action, Deed};
pub(crate) use geometry::Meshes;
pub(crate) use refusal::refusal;
pub(crate) use world::enrol;

use crate::error::Result;
use crate::ids::{Id, Ids};
use crate::json::{Node, Type};
use crate::names::{Names, Sort};
use crate::stopwatch::Stopwatch;
use scruff_math::prelude::*;
use scruff_math::{Ang, Rot, Vect};
use scruff_world::{Compound, Dim, Pose, Settings, Tag};

/// What it takes to follow names and to make shapes.
pub(crate) struct Reader<'a> {
    pub names: &'a Names,
    pub meshes: &'a Meshes,
    pub ids: Ids,
    /// Runs while the world is worked on, and not while the document is read.
    pub clock: Stopwatch,
    /// The bodies that an action makes dynamic, in order.
    later_dynamic: Vec<usize>,
}

impl<'a> Reader<'a> {
    pub fn new(names: &'a Names, meshes: &'a Meshes) -> Self {
        let made_dynamic = |action: Node| {
            action.get("set")?.get("type").filter(|stated| stated.word() == "dynamic")?;
            names.find(Sort::Body, &action.get("body")?.text())
        };
        let mut later_dynamic: Vec<usize> = names.document.root().list("actions").filter_map(made_dynamic).collect();
        later_dynamic.sort_unstable();
        Self { names, meshes, ids: Ids::new(names), clock: Stopwatch::default(), later_dynamic }
    }

    /// The id of what `name` names.
    fn id<I: Id>(&self, name: Node) -> Result<I> {
        let id = self.ids.get(self.names.resolve(I::SORT, name)?);
        id.ok_or_else(|| name.invalid(format!("this {} is not there at the start: an action adds it", I::SORT.noun())))
    }

    pub fn compound<D: Dim>(&self, node: Node) -> Result<Compound<D>> {
        node.fields().try_fold(Compound::new(), |compound, (key, value)| {
            Ok(match &*key {
                "parent" => compound.parent(self.id(value)?),
                "group" => compound.group(self.id(value)?),
                "tags" => tags(value).fold(compound, Compound::tag),
                "user_data" => compound.user_data(value.bits()),
                _ => compound,
            })
        })
    }
}

fn settings<D: Dim>(root: Node) -> Settings<D> {
    root.fields().fold(Settings::new(), |settings, (key, value)| match &*key {
        "gravity" => settings.gravity(point::<D>(value)),
        "substeps" => settings.substeps(value.whole()),
        "sleep" => settings.sleep(value.is_true()),
        "length_unit" => settings.length_unit(value.number()),
        "contact_hertz" => settings.contact_hertz(value.number()),
        "slop" => settings.slop(value.number()),
        "bounce_threshold" => settings.bounce_threshold(value.number()),
        "max_speed" => settings.max_speed(value.number()),
        "max_angular_speed" => settings.max_angular_speed(value.number()),
        _ => settings,
    })
}

/// A list of numbers, or a lone number as a vector of one.
fn vector<V: Linear<f32>>(node: Node) -> V {
    let mut items = node.items();
    V::from_fn(|_| items.next().unwrap_or(node).number())
}

fn point<D: Dim>(node: Node) -> Vect<D> {
    vector(node)
}

fn spin<D: Dim>(node: Node) -> D::Spin {
    D::spin_out(vector(node))
}

/// A quaternion is left for the world to normalise.
fn rotation<D: Dim>(node: Node) -> Rot<D> {
    match (node.json_type(), node.get("axis").zip(node.get("angle"))) {
        (Type::Object, Some((axis, angle))) => {
            let axis: Ang<D> = vector(axis);
            D::rotation_from_turn((axis / axis.abs().greatest()).normalized_or(axis) * angle.number())
        }
        (Type::List, _) => Rotation::from_parts(vector(node)),
        _ => D::rotation_from_turn(vector(node)),
    }
}

/// `pose`, but for the `position` and `rotation` that `node` has.
fn posed<D: Dim>(pose: Pose<D>, node: Node) -> Pose<D> {
    let mut pose = scruff_math::Pose::from(pose);
    for (key, value) in node.fields() {
        match &*key {
            "position" => pose.position = vector(value),
            "rotation" => pose.rotation = rotation::<D>(value),
            _ => {}
        }
    }
    pose.into()
}

fn tags(node: Node) -> impl Iterator<Item = Tag> {
    node.items().map(|number| Tag::new(number.whole() as u16))
}
