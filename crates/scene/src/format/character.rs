//! The keys of characters, and of the way that a scene has them walk.

use super::drive::write_force;
use super::field::{Field, Members, Object, field};
use super::grammar::*;
use super::values::*;
use crate::ids::Labels;
use crate::json::Node;
use crate::walkers::Walker;
use scruff_math::Linear;
use scruff_world::{Character, CharacterRef, D3, Dim};

pub(crate) const CHARACTER: Key = key(
    "character",
    ValueKind::Object(&form("character", &Character::<D3>::FIELDS).and(&Walker::<D3>::FIELDS).and(&[KNOCKBACK])),
    "Makes it a character, whose shape is its first.",
);
pub(crate) const KNOCKBACK: Key = key("knockback", VECTOR, "The velocity that other bodies have given it (m/s).");

impl<D: Dim> Object for Character<D> {
    type Draft = Self;
    type View<'a> = CharacterRef<'a, D>;

    const FIELDS: &'static [Field<Self>] = &[
        field::<Self>("up", ValueKind::Direction, "Which way is up for it. Default: against gravity.")
            .read(|character, value| character.up(point::<D>(value)))
            .write(|character| write_point::<D>(character.up())),
        field::<Self>("max_slope", NOT_NEGATIVE, "The steepest ground that it stands on (rad).")
            .read(|character, value| character.max_slope(value.number()))
            .write(|character| character.max_slope().into()),
        field::<Self>("step_height", NOT_NEGATIVE, "The highest step that it walks up (m).")
            .read(|character, value| character.step_height(value.number()))
            .write(|character| character.step_height().into()),
        field::<Self>("snap_distance", NOT_NEGATIVE, "How far it is drawn down to stay on the ground (m).")
            .read(|character, value| character.snap_distance(value.number()))
            .write(|character| character.snap_distance().into()),
        field::<Self>("mass", NOT_NEGATIVE, "Its mass (kg), in place of its shape's.")
            .read(|character, value| character.mass(value.number()))
            .write(|character| character.mass().into()),
        field::<Self>("push_force", NOT_NEGATIVE, "The most that it pushes with (N).")
            .read(|character, value| character.push_force(value.number()))
            .write(|character| write_force(character.push_force())),
    ];
}

impl<D: Dim> Object for Walker<D> {
    type Draft = Self;
    type View<'a> = Self;

    const FIELDS: &'static [Field<Self>] = &[
        field::<Self>("walk", VECTOR, "The velocity that a character walks at (m/s), beside its fall.")
            .read(|walker, value| Walker { walk: point::<D>(value), ..walker })
            .write(|walker| (walker.walk != Linear::zero()).then(|| write_vector(walker.walk)).into()),
        field::<Self>("jump", NUMBER, "The speed at which a character now rises (m/s).")
            .read(|walker, value| Walker { rise: value.number(), ..walker })
            .write(|walker| Some(walker.rise).filter(|&rise| rise != 0.0).into()),
    ];
}

pub(crate) fn knockback<D: Dim>(node: Node) -> Option<D::Point> {
    node.get(KNOCKBACK).map(|value| point::<D>(value).into())
}

pub(crate) fn write<D: Dim>(character: CharacterRef<D>, walker: Walker<D>, labels: &Labels) -> Members {
    let knockback = Some(D::vector_in(character.knockback())).filter(|&velocity| velocity != Linear::zero());
    let mut object = Character::write_fields(character, labels);
    object.extend(Walker::write_fields(walker, labels));
    object.extend(knockback.map(|velocity| (KNOCKBACK.name.to_owned(), write_vector(velocity))));
    object
}
