//! Adding, reshaping and removing characters.

use super::surroundings::{Surroundings, span};
use super::{CharacterRecord, CharacterSpec};
use crate::constants::{CHARACTER_PUSH, CHARACTER_STEP_SHARE};
use crate::state::State;
use crate::{BodyType, Character, CharacterId, Dim, Error, Geometry, World, check};
use scruff_math::prelude::*;
use scruff_math::{Pose, Vect};

fn check_geometry<D: Dim>(geometry: &Geometry<D>) -> Result<(), Error> {
    let is_usable = geometry.is_convex() && geometry.can_be_dynamic();
    if is_usable { Ok(()) } else { Err(Error::CannotBeCharacter { shape: geometry.name() }) }
}

impl<D: Dim> State<D> {
    pub fn character_index(&self, id: CharacterId) -> Result<u32, Error> {
        if self.characters.contains(id.0) { Ok(id.0.index) } else { Err(Error::StaleCharacter(id)) }
    }

    /// The character whose shape this is.
    fn character_with(&self, shape: u32) -> Option<u32> {
        self.bodies[self.shapes[shape].body].character.filter(|&character| self.characters[character].shape == shape)
    }

    /// Whether this is the shape of a character whose body is kinematic.
    pub fn is_character(&self, shape: u32) -> bool {
        self.bodies[self.shapes[shape].body].spec.body_type == BodyType::Kinematic
            && self.character_with(shape).is_some()
    }

    pub fn add_character(&mut self, character: Character<D>) -> Result<CharacterId, Error> {
        let Character { mut body, mut shape, up, max_slope, step_height, snap_distance, mass, push_force } = character;
        let geometry = shape.geometry.as_ref().map_err(Clone::clone)?;
        check_geometry(geometry)?;
        self.check_shape(geometry, &mut shape.spec)?;

        let y = Vect::<D>::axis(1);
        let up = check::direction("up", up.unwrap_or((-self.settings.gravity_vector()).normalized_or(y)))?;
        body.pose.rotation = D::rotation_between(if up[1] < 0.0 { -y } else { y }, up);
        let [bottom, top] = span(geometry, &(Pose::new(Linear::zero(), body.pose.rotation) * shape.spec.pose), up);
        let step_height = step_height.unwrap_or(CHARACTER_STEP_SHARE * (top - bottom));
        let mass = mass.unwrap_or(geometry.mass_properties(shape.spec.density).mass);
        let push_force = push_force.unwrap_or(mass * CHARACTER_PUSH * self.settings.length_unit);
        let snap_distance = snap_distance.unwrap_or(step_height);
        let spec = CharacterSpec { up, max_slope, step_height, snap_distance, mass, push_force }.checked()?;

        let body = self.add_body(body.shape(shape))?.0.index;
        let (shape, (pending, footing, dropping, crushed)) = (self.bodies[body].shapes[0], Default::default());
        self.broadphase.set_watchful(shape, true);
        let record = CharacterRecord { body, shape, spec, pending, footing, dropping, crushed };
        let key = self.characters.insert(record);
        self.bodies[body].character = Some(key.index);
        Ok(CharacterId(key))
    }

    pub fn remove_character(&mut self, character: u32) {
        self.remove_body(self.characters[character].body);
    }

    /// A character goes with its shape.
    pub fn forget_character_with(&mut self, shape: u32) {
        if let Some(character) = self.character_with(shape) {
            self.bodies[self.shapes[shape].body].character = None;
            self.characters.remove(self.characters.key_at(character));
        }
    }

    /// After a teleport, a character has come from nowhere and stands on nothing.
    pub fn uproot_character(&mut self, body: u32) {
        if let Some(index) = self.bodies[body].character {
            let character = &mut self.characters[index];
            (character.pending, character.footing, character.dropping, character.crushed) = Default::default();
        }
    }

    pub(super) fn check_kinematic(&self, character: u32) -> Result<(), Error> {
        let body = self.characters[character].body;
        match self.bodies[body].spec.body_type {
            BodyType::Kinematic => Ok(()),
            _ => Err(Error::NotKinematic(self.body_id(body))),
        }
    }

    /// Moves a character's body at once, and wakes nothing.
    pub(super) fn shift_character(&mut self, body: u32, by: Vect<D>) {
        if by == Linear::zero() {
            return;
        }
        let state = self.solver.body_mut(body);
        state.displace(by, state.pose.rotation, Linear::zero());
        self.refit(body);
        self.for_pairs_of_body(body, |state, pair| state.pairs.invalidate(pair));
    }
}

impl<D: Dim> World<D> {
    pub(crate) fn reshape_character(&mut self, index: u32, geometry: Geometry<D>) -> Result<bool, Error> {
        self.state.check_kinematic(index)?;
        check_geometry(&geometry)?;
        let CharacterRecord { body, shape, spec, .. } = self.state.characters[index];
        let present = Surroundings::of(self, index);
        let reshaped = Surroundings { geometry: &geometry, ..present };
        let shift = spec.up * (present.feet() - reshaped.feet());
        // One that is squeezed already may still shrink.
        if reshaped.depth_at(shift) > present.depth_at(Linear::zero()) + 0.25 * present.skin {
            return Ok(false);
        }
        self.state.change_shape(shape, Some(geometry), self.state.shapes[shape].spec.clone())?;
        self.state.shift_character(body, shift);
        self.state.characters[index].footing.iter_mut().for_each(|footing| footing.arm -= shift);
        Ok(true)
    }
}
