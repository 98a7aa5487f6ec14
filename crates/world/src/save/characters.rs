//! Characters, as saved.

use super::plain::{Slots, Triple, existing, padded, vector};
use super::{Checked, ensure};
use crate::base::{Dim, ShapeId, check};
use crate::store::{Bump, CharacterMotion, CharacterRecord, CharacterSpec, Contents, Footing};
use scruff_math::{Vect, Vector};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(super) struct SavedCharacter {
    pub shape: u32,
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
            motion: CharacterMotion::default(),
        })
    }
}

/// What a character has exchanged with other bodies, or is about to.
#[derive(Serialize, Deserialize)]
pub(super) struct SavedMotion {
    knock: Triple,
    lag: Triple,
    carried: Option<Triple>,
    thrust: Triple,
    bumps: [Option<SavedBump>; 8],
    sunk: f32,
    is_ballistic: bool,
    squeezed: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct SavedBump {
    shape: u64,
    arm: Triple,
    normal: Triple,
    distance: f32,
    speed: f32,
}

impl SavedMotion {
    pub fn of<D: Dim>(motion: &CharacterMotion<D>) -> Self {
        let CharacterMotion { knock, lag, carried, thrust, bumps, sunk, is_ballistic, squeezed } = *motion;
        let bump = |Bump { shape, arm, normal, distance, speed }: Bump<D>| SavedBump {
            shape: shape.to_bits(),
            arm: padded(arm),
            normal: padded(normal),
            distance,
            speed,
        };
        let ([knock, lag, thrust], bumps) = ([knock, lag, thrust].map(padded), bumps.map(|slot| slot.map(bump)));
        Self { knock, lag, carried: carried.map(padded), thrust, bumps, sunk, is_ballistic, squeezed }
    }

    fn read<D: Dim>(&self) -> Checked<CharacterMotion<D>> {
        let bounded = |name, numbers| Ok(check::force(name, vector::<Vect<D>, 3>(numbers)?)?) as Checked<_>;
        let mut bumps = [None; 8];
        for (slot, SavedBump { shape, arm, normal, distance, speed }) in
            bumps.iter_mut().zip(self.bumps.into_iter().flatten())
        {
            check::force("bump", Vector([distance, speed]))?;
            let (arm, normal) = (bounded("arm", arm)?, check::direction("normal", vector(normal)?)?);
            *slot = Some(Bump { shape: ShapeId::from_bits(shape), arm, normal, distance, speed });
        }
        Ok(CharacterMotion {
            knock: bounded("knockback", self.knock)?,
            lag: bounded("lag", self.lag)?,
            carried: self.carried.map(|carried| bounded("velocity", carried)).transpose()?,
            thrust: bounded("thrust", self.thrust)?,
            bumps,
            sunk: check::not_negative("sunk", self.sunk)?,
            is_ballistic: self.is_ballistic,
            squeezed: self.squeezed,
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

/// Once the bodies and shapes are there. `motions` are in the order of the characters, and version 1 has none.
pub(super) fn read<D: Dim>(
    contents: &mut Contents<D>,
    characters: &Slots<SavedCharacter>,
    motions: &[SavedMotion],
) -> Checked {
    contents.characters = characters.map(|character| character).try_map(|character| character.record(contents))?;
    for ((_, character), motion) in contents.characters.iter_mut().zip(motions) {
        character.motion = motion.read()?;
    }
    for (key, character) in contents.characters.iter() {
        ensure(contents.bodies[character.body].character.replace(key.index).is_none(), "two characters have one body")?;
    }
    Ok(())
}
