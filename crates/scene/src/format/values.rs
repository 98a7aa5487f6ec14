//! Keys and values that several objects share, each with its reader and its writer.

use super::field::{Members, members};
use super::grammar::*;
use crate::ids::{Id, Labels, Sort};
use crate::json::{Node, Type};
use scruff_math::prelude::*;
use scruff_math::{Ang, Rot, Vect};
use scruff_world::{Dim, Pose, Tag};
use serde_json::Value;

pub(crate) const NAME: Key = key("name", TEXT, "Default: `#N`, after its index.");
pub(crate) const PARENT: Key = key("parent", TEXT, "The one that it is in.");
pub(crate) const COMPOUND: Key = key(Sort::Compound.noun(), TEXT, "The compound that it is in.");
pub(super) const GROUP: Key = key(Sort::Group.noun(), TEXT, "Its interaction group.");
pub(super) const TAGS: Key =
    key("tags", ValueKind::List(&ValueKind::Whole(0, u16::MAX as u32)), "The numbers of its tags, for listeners.");
pub(super) const USER_DATA: Key = key("user_data", ValueKind::Bits, "A number of your own.");
pub(super) const ENABLED: Key = key("enabled", BOOL, "Whether it takes part in steps and queries.");

pub(super) const POSITION: Key = key("position", VECTOR, "Of its origin (m).");
pub(super) const ROTATION: Key = key(
    "rotation",
    ValueKind::ByDimension(&[
        NUMBER,
        ValueKind::Either(&[ValueKind::Tuple(&NUMBER, 4), ValueKind::Object(&form("rotation", &[AXIS, ANGLE]))]),
    ]),
    "About its origin.",
);
const AXIS: Key = required("axis", ValueKind::Direction, "What it turns about.");
const ANGLE: Key = required("angle", NUMBER, "How far (rad).");

/// A list of numbers, or a lone number for every component.
pub(crate) fn vector<V: Linear<f32>>(node: Node) -> V {
    let mut items = node.items();
    V::from_fn(|_| items.next().unwrap_or(node).number())
}

/// A list of numbers, or a lone number for a vector of one.
pub(super) fn write_vector<V: Linear<f32>>(vector: V) -> Value {
    if V::LEN == 1 { vector[0].into() } else { vector.as_ref().into() }
}

pub(super) fn point<D: Dim>(node: Node) -> Vect<D> {
    vector(node)
}

pub(super) fn write_point<D: Dim>(point: D::Point) -> Value {
    write_vector(D::vector_in(point))
}

pub(super) fn spin<D: Dim>(node: Node) -> D::Spin {
    D::spin_out(vector(node))
}

/// A quaternion is left for the world to normalise.
pub(super) fn rotation<D: Dim>(node: Node) -> Rot<D> {
    match (node.json_type(), node.get(AXIS).zip(node.get(ANGLE))) {
        (Type::Object, Some((axis, angle))) => {
            let axis: Ang<D> = vector(axis);
            D::rotation_from_turn((axis / axis.abs().greatest()).normalized_or(axis) * angle.number())
        }
        (Type::List, _) => Rotation::from_parts(vector(node)),
        _ => D::rotation_from_turn(vector(node)),
    }
}

pub(super) fn write_rotation<D: Dim>(pose: Pose<D>) -> Value {
    let rotation = scruff_math::Pose::from(pose).rotation;
    if D::DIM == 2 { write_vector(D::turn_of(rotation)) } else { write_vector(rotation.parts()) }
}

pub(super) fn write_position<D: Dim>(pose: Pose<D>) -> Value {
    write_vector(scruff_math::Pose::from(pose).position)
}

/// `pose`, but for the position and rotation that `node` has.
pub(super) fn posed<D: Dim>(pose: Pose<D>, node: Node) -> Pose<D> {
    let mut pose = scruff_math::Pose::from(pose);
    pose.position = node.get(POSITION).map_or(pose.position, vector);
    pose.rotation = node.get(ROTATION).map_or(pose.rotation, rotation::<D>);
    pose.into()
}

pub(super) fn write_pose<D: Dim>(pose: Pose<D>) -> Members {
    members([(POSITION, write_position(pose)), (ROTATION, write_rotation(pose))])
}

pub(super) fn tags(node: Node) -> impl Iterator<Item = Tag> {
    node.items().map(|number| Tag::new(number.whole() as u16))
}

/// Their numbers. Built-in tags have none, and need none.
pub(super) fn write_tags(tags: impl Iterator<Item = Tag>) -> Value {
    tags.filter_map(Tag::number).collect()
}

/// As text if a reader that has only `f64`s would lose bits of the number.
pub(super) fn write_bits(bits: u64) -> Value {
    let signed = bits as i64;
    if signed.unsigned_abs() < 1 << 53 { signed.into() } else { format!("{bits:#x}").into() }
}

pub(super) fn write_name(id: Option<impl Id>, labels: &Labels) -> Value {
    id.map(|id| labels.name(id)).into()
}

/// What the word in `node` means, by a table of words and their meanings.
pub(crate) fn meaning<T: Copy>(words: &[(&str, T)], node: Node) -> Option<T> {
    let word = node.word();
    words.iter().find(|(own, _)| *own == word).map(|&(_, meaning)| meaning)
}

pub(crate) fn word<T: PartialEq>(words: &[(&'static str, T)], meaning: T) -> Option<&'static str> {
    words.iter().find(|(_, own)| *own == meaning).map(|&(word, _)| word)
}
