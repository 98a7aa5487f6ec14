//! The first layer: what is in the world.

use super::bodies::{self, SavedBody};
use super::characters::{self, SavedCharacter};
use super::compounds::{self, SavedCompound};
use super::events::SavedEvents;
use super::joints::{self, SavedJoint};
use super::pairs::{self, SavedPair};
use super::plain::{Slots, Triple, padded, point};
use super::shapes::{self, Catalogue, SavedShape};
use super::{Checked, ensure};
use crate::constants::STEP_RANGE;
use crate::state::State;
use crate::{Dim, Settings, check};
use scruff_filter::GroupTree;
use serde::{Deserialize, Serialize};

/// Counters stay below this, and so can go on counting.
const MAX_COUNT: u64 = 1 << 63;

#[derive(Serialize, Deserialize)]
pub(super) struct Description {
    settings: SavedSettings,
    steps: u64,
    last_dt: f32,
    shapes_born: u64,
    groups: GroupTree,
    geometries: Vec<scruff_geom::Description>,
    shapes: Slots<SavedShape>,
    bodies: Slots<SavedBody>,
    joints: Slots<SavedJoint>,
    compounds: Slots<SavedCompound>,
    characters: Slots<SavedCharacter>,
    pairs: Vec<SavedPair>,
    events: SavedEvents,
}

impl Description {
    pub fn of<D: Dim>(state: &State<D>, pairs: &[u32]) -> Self {
        let mut catalogue = Catalogue::default();
        Self {
            settings: SavedSettings::of(&state.settings),
            steps: state.steps,
            last_dt: state.last_dt,
            shapes_born: state.shapes_born,
            groups: state.groups.clone(),
            shapes: state.shapes.map(|shape| Box::new(SavedShape::of(shape, &mut catalogue))),
            geometries: catalogue.geometries,
            bodies: by_slot(&state.bodies, |body| SavedBody::of(state, body)),
            joints: by_slot(&state.joints, |joint| SavedJoint::of(state, joint)),
            compounds: state.compounds.map(|compound| Box::new(SavedCompound::of(compound))),
            characters: state.characters.map(|character| Box::new(SavedCharacter::of(character))),
            pairs: pairs.iter().map(|&pair| SavedPair::of(state, pair)).collect(),
            events: SavedEvents::of(state),
        }
    }

    /// Fills an empty state. It gives back the pairs, each at the index that it has there.
    pub fn build<D: Dim>(self, state: &mut State<D>) -> Checked<Vec<SavedPair>> {
        ensure(self.steps < MAX_COUNT && self.shapes_born < MAX_COUNT, "a counter is out of range")?;
        (state.steps, state.shapes_born) = (self.steps, self.shapes_born);
        state.last_dt = check::within("dt", self.last_dt, 0.0, STEP_RANGE[1])?;
        state.settings = self.settings.read()?;
        state.groups = self.groups;

        shapes::read(state, &self.shapes, &self.geometries)?;
        bodies::read(state, &self.bodies)?;
        joints::read(state, &self.joints, &self.bodies)?;
        compounds::read(state, &self.compounds)?;
        characters::read(state, &self.characters)?;
        shapes::place(state);
        pairs::read(state, &self.pairs)?;
        self.events.read(state)?;
        Ok(self.pairs)
    }
}

fn by_slot<T, U>(arena: &scruff_filter::Arena<T>, mut describe: impl FnMut(u32) -> U) -> Slots<U> {
    let mut keys = arena.iter().map(|(key, _)| key.index);
    arena.map(|_| Box::new(describe(keys.next().expect("both go in the order of slots"))))
}

#[derive(Serialize, Deserialize)]
struct SavedSettings {
    gravity: Option<Triple>,
    length_unit: f32,
    substeps: u32,
    sleep: bool,
    contact_hertz: f32,
    slop: Option<f32>,
    bounce_threshold: Option<f32>,
    max_speed: Option<f32>,
    max_angular_speed: f32,
}

impl SavedSettings {
    fn of<D: Dim>(settings: &Settings<D>) -> Self {
        Self {
            gravity: settings.gravity.map(D::vector_in).map(padded),
            length_unit: settings.length_unit,
            substeps: settings.substeps,
            sleep: settings.sleep,
            contact_hertz: settings.contact_hertz,
            slop: settings.slop,
            bounce_threshold: settings.bounce_threshold,
            max_speed: settings.max_speed,
            max_angular_speed: settings.max_angular_speed,
        }
    }

    fn read<D: Dim>(&self) -> Checked<Settings<D>> {
        let settings = Settings {
            gravity: self.gravity.map(point::<D>).transpose()?,
            length_unit: self.length_unit,
            substeps: self.substeps,
            sleep: self.sleep,
            contact_hertz: self.contact_hertz,
            slop: self.slop,
            bounce_threshold: self.bounce_threshold,
            max_speed: self.max_speed,
            max_angular_speed: self.max_angular_speed,
        };
        settings.check()?;
        Ok(settings)
    }
}
