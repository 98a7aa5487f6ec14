//! The first layer: what is in the world.

use super::bodies::{self, SavedBody};
use super::characters::{self, SavedCharacter, SavedMotion};
use super::compounds::{self, SavedCompound};
use super::events::SavedEvents;
use super::extras::SavedExtras;
use super::joints::{self, SavedJoint, SavedJointExtras};
use super::pairs::{self, SavedPair};
use super::plain::{Slots, Triple, padded, point};
use super::shapes::{self, Catalogue, SavedShape};
use super::vehicles::{self, SavedVehicle};
use super::{Checked, ensure};
use crate::base::{Dim, STEP_RANGE, Settings, check};
use crate::parts::Parts;
use crate::store::{Contents, Store};
use scruff_arena::Arena;
use scruff_filter::GroupTree;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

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

/// What follows the description from version 2 on.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Additions {
    targets: Vec<SavedJointExtras>,
    motions: Vec<SavedMotion>,
    vehicles: Slots<SavedVehicle>,
    pub extras: SavedExtras,
}

impl Additions {
    pub fn of<D: Dim>(parts: &Parts<D>, pairs: &[u32]) -> Self {
        Self {
            extras: SavedExtras::of(parts, pairs),
            targets: parts
                .store
                .joints()
                .iter()
                .filter_map(|(key, _)| SavedJointExtras::of(parts, key.index))
                .collect(),
            motions: parts.store.characters().iter().map(|(_, character)| SavedMotion::of(&character.motion)).collect(),
            vehicles: parts.store.vehicles().map(|vehicle| Box::new(SavedVehicle::of(vehicle))),
        }
    }
}

impl Description {
    pub fn of<D: Dim>(parts: &Parts<D>, pairs: &[u32]) -> Self {
        let mut catalogue = Catalogue::default();
        Self {
            settings: SavedSettings::of(parts.store.settings()),
            steps: parts.store.steps(),
            last_dt: parts.store.last_dt(),
            shapes_born: parts.store.shapes_born(),
            groups: parts.store.groups().clone(),
            shapes: parts.store.shapes().map(|shape| Box::new(SavedShape::of(shape, &mut catalogue))),
            geometries: catalogue.geometries,
            bodies: by_slot(parts.store.bodies(), |body| SavedBody::of(parts, body)),
            joints: by_slot(parts.store.joints(), |joint| SavedJoint::of(parts, joint)),
            compounds: parts.store.compounds().map(|compound| Box::new(SavedCompound::of(compound))),
            characters: parts.store.characters().map(|character| Box::new(SavedCharacter::of(character))),
            pairs: pairs.iter().map(|&pair| SavedPair::of(parts, pair)).collect(),
            events: SavedEvents::of(parts),
        }
    }

    /// Brings what was written as version 1 up to date.
    pub fn migrate(mut self) -> (Self, Additions) {
        self.joints.iter_mut().for_each(|(_, joint)| joint.find_servos());
        self.wake_characters();
        (self, Additions::default())
    }

    /// In version 1 a character was in no island, so each wakes, with all that joints now put in one with it.
    fn wake_characters(&mut self) {
        let shapes: BTreeSet<u32> = self.characters.iter().map(|(_, character)| character.shape).collect();
        let walkers = self.bodies.iter().filter(|(_, body)| body.is_kinematic_with(&shapes));
        let mut queue: Vec<u32> = walkers.map(|(key, _)| key.index).collect();
        let mut reached: BTreeSet<u32> = queue.iter().copied().collect();
        while let Some(body) = queue.pop() {
            self.bodies[body].wake();
            let joints = self.bodies[body].joints.iter().filter_map(|&joint| self.joints.try_at(joint));
            let is_dynamic = |&other: &u32| self.bodies.try_at(other).is_some_and(|other| other.is_dynamic());
            queue.extend(
                joints.flat_map(|joint| joint.bodies).filter(is_dynamic).filter(|&other| reached.insert(other)),
            );
        }
    }

    /// Also gives back the pairs, each at the index that it has in the new world.
    pub fn build<D: Dim>(self, additions: &Additions) -> Checked<(Parts<D>, Vec<SavedPair>)> {
        ensure(self.steps < MAX_COUNT && self.shapes_born < MAX_COUNT, "a counter is out of range")?;
        let mut contents = Contents {
            steps: self.steps,
            shapes_born: self.shapes_born,
            last_dt: check::within("dt", self.last_dt, 0.0, STEP_RANGE[1])?,
            settings: self.settings.read()?,
            groups: self.groups,
            ..Contents::default()
        };

        shapes::read(&mut contents, &self.shapes, &self.geometries)?;
        additions.extras.complete_shapes(&mut contents)?;
        bodies::read(&mut contents, &self.bodies)?;
        joints::read(&mut contents, &self.joints, &self.bodies)?;
        compounds::read(&mut contents, &self.compounds)?;
        characters::read(&mut contents, &self.characters, &additions.motions)?;
        vehicles::read(&mut contents, &additions.vehicles)?;

        let mut parts = Parts { store: Store::from_contents(contents), ..Parts::default() };
        compounds::check_for_cycles(&parts.store)?;
        additions.extras.disable(&mut parts.store)?;
        bodies::set_in_motion(&mut parts, &self.bodies)?;
        joints::mount(&mut parts, &self.joints)?;
        additions.targets.iter().try_for_each(|targets| targets.apply(&mut parts))?;
        shapes::place(&mut parts);
        pairs::read(&mut parts, &self.pairs)?;
        self.events.read(&mut parts)?;
        additions.extras.complete_pairs(&mut parts)?;
        Ok((parts, self.pairs))
    }
}

fn by_slot<T, U>(arena: &Arena<T>, mut describe: impl FnMut(u32) -> U) -> Slots<U> {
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
