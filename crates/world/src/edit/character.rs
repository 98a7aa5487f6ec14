//! Adding and removing the records of characters.

use super::Editor;
use crate::base::{CharacterId, Dim};
use crate::store::{CharacterRecord, CharacterSpec};

impl<D: Dim> Editor<'_, D> {
    /// Makes a character of a new kinematic body with one shape.
    pub fn attach_character(&mut self, body: u32, spec: CharacterSpec<D>) -> CharacterId {
        let (shape, (pending, footing, dropping, crushed)) = (self.store.body(body).shapes[0], Default::default());
        self.bounds.pair_with_static_shapes(shape);
        self.store.insert_character(CharacterRecord { body, shape, spec, pending, footing, dropping, crushed })
    }

    /// Its body and its shape must stay as they are.
    pub fn character_mut(&mut self, character: u32) -> &mut CharacterRecord<D> {
        self.store.character_mut(character)
    }

    pub fn remove_character(&mut self, character: u32) {
        self.remove_body(self.store.character(character).body);
    }
}
