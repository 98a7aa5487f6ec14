//! Adding, changing and removing the records of characters.

use super::Editor;
use crate::base::{CharacterId, Dim, Error, check};
use crate::store::{CharacterRecord, CharacterSpec};
use scruff_math::Vect;

impl<D: Dim> Editor<'_, D> {
    /// Makes a character of a new kinematic body with one shape.
    pub fn attach_character(&mut self, body: u32, spec: CharacterSpec<D>) -> CharacterId {
        self.begin_retyping(body);
        let shape = *self.store.body(body).shapes.first().expect("it has one shape");
        let id = self.store.insert_character(CharacterRecord::new(body, shape, spec));
        self.end_retyping(body);
        id
    }

    /// Its body, its shape and its properties must stay as they are.
    pub fn character_mut(&mut self, character: u32) -> &mut CharacterRecord<D> {
        self.store.character_mut(character)
    }

    pub fn change_character(&mut self, character: u32, spec: CharacterSpec<D>) -> Result<(), Error> {
        let (spec, record) = (spec.checked()?, self.store.character_mut(character));
        let body = record.body;
        if std::mem::replace(&mut record.spec, spec).mass != spec.mass {
            self.reweigh(body);
        }
        Ok(())
    }

    pub fn set_knock(&mut self, character: u32, velocity: Vect<D>) -> Result<(), Error> {
        self.store.character_mut(character).motion.knock = check::vector("velocity", velocity)?;
        Ok(())
    }

    pub fn remove_character(&mut self, character: u32) {
        self.remove_body(self.store.character(character).body);
    }
}
