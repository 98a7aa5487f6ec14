//! Characters' records.

use super::body::BodyType;
use super::{Characters, Store};
use crate::base::{CharacterId, Dim, Error, MAX_MASS, ShapeId, check};
use scruff_math::Vect;
use scruff_math::prelude::*;

/// The steepest slope that a character can be allowed (rad): 89°.
const STEEPEST: f32 = 1.553_343;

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
    pub motion: CharacterMotion<D>,
}

/// What passes between a character's moves and the steps. `character/momentum.rs` explains lag and knock.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct CharacterMotion<D: Dim> {
    pub knock: Vect<D>,
    pub lag: Vect<D>,
    /// Its ground's velocity when the last step ended, if it had one.
    pub carried: Option<Vect<D>>,
    /// The travel since the last step that dynamic bodies have held back.
    pub thrust: Vect<D>,
    /// The first shapes that it has run into since the last step.
    pub bumps: [Option<Bump<D>>; 8],
    /// How far its feet have sunk into their contact, which is soft and holds its weight only so.
    pub sunk: f32,
    /// Whether its last move rose or fell under gravity.
    pub is_ballistic: bool,
    /// Whether the last step left it no room among dynamic bodies.
    pub squeezed: bool,
}

/// Where a move met a shape, measured from where the last step left the character.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bump<D: Dim> {
    /// It may have been removed since.
    pub shape: ShapeId,
    pub arm: Vect<D>,
    /// Towards the character.
    pub normal: Vect<D>,
    /// How much nearer the two came along that, and at what speed.
    pub distance: f32,
    pub speed: f32,
}

impl<D: Dim> CharacterRecord<D> {
    /// One that has come from nowhere, and stands on nothing.
    pub fn new(body: u32, shape: u32, spec: CharacterSpec<D>) -> Self {
        let (pending, footing, dropping, crushed, motion) = Default::default();
        Self { body, shape, spec, pending, footing, dropping, crushed, motion }
    }

    /// Makes it as new.
    pub fn reset(&mut self) {
        *self = Self::new(self.body, self.shape, self.spec);
    }

    pub fn is_crushed(&self) -> bool {
        self.crushed || self.motion.squeezed
    }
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
    /// The shape under it, which may have been removed since.
    pub shape: ShapeId,
    /// From the character's origin to the point that it stands on.
    pub arm: Vect<D>,
    pub normal: Vect<D>,
    pub face: u32,
}

impl<D: Dim> CharacterSpec<D> {
    /// Checks it and normalises its direction.
    pub fn checked(self) -> Result<Self, Error> {
        Ok(Self {
            up: check::direction("up", self.up)?,
            max_slope: check::within("max_slope", self.max_slope, 0.0, STEEPEST)?,
            step_height: check::not_negative("step_height", self.step_height)?,
            snap_distance: check::not_negative("snap_distance", self.snap_distance)?,
            mass: check::within("mass", self.mass, 0.0, MAX_MASS)?,
            push_force: check::strength("push_force", self.push_force)?,
        })
    }

    /// One with no mass moves as one of 1 kg, as a body does.
    pub fn inertial_mass(&self) -> f32 {
        if self.mass < 1.0 / MAX_MASS { 1.0 } else { self.mass }
    }

    pub fn is_walkable(&self, normal: Vect<D>) -> bool {
        // A slope of just the greatest angle must not fail by rounding.
        normal.dot(self.up) >= scruff_math::cos(self.max_slope) - 1e-4
    }

    /// The part of `vector` that is at right angles to up.
    pub fn horizontal(&self, vector: Vect<D>) -> Vect<D> {
        vector - self.up * vector.dot(self.up)
    }
}

impl<D: Dim> Store<D> {
    pub fn characters(&self) -> &Characters<D> {
        &self.characters
    }

    pub fn character(&self, character: u32) -> &CharacterRecord<D> {
        &self.characters[character]
    }

    /// Its body and its shape must stay as they are.
    pub fn character_mut(&mut self, character: u32) -> &mut CharacterRecord<D> {
        &mut self.characters[character]
    }

    pub fn character_id(&self, index: u32) -> CharacterId {
        CharacterId(self.characters.key_at(index))
    }

    pub fn character_index(&self, id: CharacterId) -> Result<u32, Error> {
        if self.characters.contains(id.0) { Ok(id.0.index) } else { Err(Error::StaleCharacter(id)) }
    }

    /// The character whose shape this is.
    pub fn character_with(&self, shape: u32) -> Option<u32> {
        self.bodies[self.shapes[shape].body].character.filter(|&character| self.characters[character].shape == shape)
    }

    /// Whether a body is a character's, kinematic and enabled. Pairs, islands and the solver then take it as dynamic.
    pub fn walks(&self, body: u32) -> bool {
        let record = &self.bodies[body];
        record.character.is_some() && record.spec.body_type == BodyType::Kinematic && record.spec.enabled
    }

    /// The body that a character stands on.
    pub fn ground_body(&self, character: &CharacterRecord<D>) -> Option<u32> {
        Some(self.active_shape(character.footing?.shape)?.body)
    }

    pub fn check_kinematic(&self, character: u32) -> Result<(), Error> {
        let body = self.characters[character].body;
        match self.bodies[body].spec.body_type {
            BodyType::Kinematic => Ok(()),
            _ => Err(Error::NotKinematic(self.body_id(body))),
        }
    }

    pub fn insert_character(&mut self, record: CharacterRecord<D>) -> CharacterId {
        let key = self.characters.insert(record);
        self.bodies[record.body].character = Some(key.index);
        CharacterId(key)
    }

    pub(super) fn remove_character_with(&mut self, shape: u32) {
        if let Some(character) = self.character_with(shape) {
            self.bodies[self.shapes[shape].body].character = None;
            self.characters.remove(self.characters.key_at(character));
        }
    }

    /// For a teleport.
    pub fn reset_character_motion(&mut self, body: u32) {
        if let Some(index) = self.bodies[body].character {
            self.characters[index].reset();
        }
    }
}
