//! Characters: kinematic bodies that game code moves, and that walk instead of passing through things.
//!
//! A move puts the body in its new place at once, so queries and other characters see it there. The next step takes
//! it back and has it travel there, which gives it a velocity and sweeps it through sensors.

mod access;
mod builder;
mod lifecycle;
mod movement;
mod planes;
mod recover;
mod ride;
mod surroundings;
mod walk;

pub use access::{CharacterMut, CharacterRef};
pub use builder::Character;
pub use movement::{Ground, Movement};

pub(crate) use ride::Destination;

use crate::{Dim, ShapeId};
use scruff_math::Vect;

/// What the world keeps of a character. Nothing here is a position in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct CharacterRecord<D: Dim> {
    pub body: u32,
    pub shape: u32,
    pub spec: CharacterSpec<D>,
    /// How far it has been moved since the last step.
    pub pending: Vect<D>,
    pub footing: Option<Footing<D>>,
    /// The one-way shape that it has begun to drop through, which may be gone.
    pub dropping: Option<ShapeId>,
    pub crushed: bool,
}

/// A character's lasting properties.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct CharacterSpec<D: Dim> {
    pub up: Vect<D>,
    pub max_slope: f32,
    pub step_height: f32,
    pub snap_distance: f32,
    pub mass: f32,
    pub push_force: f32,
}

/// Where a character stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Footing<D: Dim> {
    /// It may be gone.
    pub shape: ShapeId,
    /// From the character's origin to the point that it stands on.
    pub arm: Vect<D>,
    pub normal: Vect<D>,
    pub face: u32,
}
