//! Characters, as saved.

use super::plain::{Slots, Triple, existing, padded, vector};
use super::{Checked, ensure};
use crate::base::{Dim, ShapeId, check};
use crate::store::{CharacterRecord, CharacterSpec, Contents, Footing};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(super) struct SavedCharacter {
    shape: u32,
    up: Triple,
    max_slope: f32,
    step_height: f32,
    snap_distance: f32,
    mass: f32,
    push_force: f32,
    pending: Triple,
    footing: Option<SavedFooting>,
    dropping: Option<u64>,
    crushed: bool,
}

#[derive(Serialize, Deserialize)]
struct SavedFooting {
    shape: u64,
    arm: Triple,
    normal: Triple,
    face: u32,
}

impl SavedCharacter {
    pub fn of<D: Dim>(character: &CharacterRecord<D>) -> Self {
        let CharacterSpec { up, max_slope, step_height, snap_distance, mass, push_force } = character.spec;
        Self {
            shape: character.shape,
            up: padded(up),
            max_slope,
            step_height,
            snap_distance,
            mass,
            push_force,
            pending: padded(character.pending),
            footing: character.footing.map(SavedFooting::of),
            dropping: character.dropping.map(ShapeId::to_bits),
            crushed: character.crushed,
        }
    }

    fn record<D: Dim>(&self, contents: &Contents<D>) -> Checked<CharacterRecord<D>> {
        let Self { shape, max_slope, step_height, snap_distance, mass, push_force, crushed, .. } = *self;
        let spec = CharacterSpec { up: vector(self.up)?, max_slope, step_height, snap_distance, mass, push_force };
        Ok(CharacterRecord {
            body: contents.shapes[existing(&contents.shapes, shape)?].body,
            shape,
            spec: spec.checked()?,
            pending: check::force("travel", vector(self.pending)?)?,
            footing: self.footing.as_ref().map(SavedFooting::read).transpose()?,
            dropping: self.dropping.map(ShapeId::from_bits),
            crushed,
        })
    }
}

impl SavedFooting {
    fn of<D: Dim>(Footing { shape, arm, normal, face }: Footing<D>) -> Self {
        Self { shape: shape.to_bits(), arm: padded(arm), normal: padded(normal), face }
    }

    fn read<D: Dim>(&self) -> Checked<Footing<D>> {
        let (arm, normal) = (check::force("arm", vector(self.arm)?)?, check::vector("normal", vector(self.normal)?)?);
        Ok(Footing { shape: ShapeId::from_bits(self.shape), arm, normal, face: self.face })
    }
}

/// Once the bodies and shapes are there.
pub(super) fn read<D: Dim>(contents: &mut Contents<D>, characters: &Slots<SavedCharacter>) -> Checked {
    contents.characters = characters.map(|character| character).try_map(|character| character.record(contents))?;
    for (key, character) in contents.characters.iter() {
        ensure(contents.bodies[character.body].character.replace(key.index).is_none(), "two characters have one body")?;
    }
    Ok(())
}
