//! What the user has put in the world, and which of it holds which. It knows nothing of contacts or of sleep.
//!
//! A body, shape or joint has one index, its slot in its arena, here and in every other module, the solver and the
//! broad phase. Records are lent out only to be read, so the links between them cannot be broken from outside.

mod body;
mod character;
mod compound;
mod drive;
mod drivetrain;
mod enabled;
mod faces;
mod ground;
mod group;
mod joint;
mod joint_layout;
mod levels;
mod lineage;
mod mass;
mod mass_tree;
mod material;
mod placement;
mod shape;
mod vehicle;
mod wheel;

pub use body::{BodyType, Locks};
pub use drive::{Drive, Motor, Spring};
pub use drivetrain::{Controls, Engine, Gearbox};
pub use faces::FaceMaterials;
pub use material::{Combine, Fluid, Material};
pub use placement::Separation;
pub use vehicle::Vehicle;
pub use wheel::{Axle, Track, Tyre, Wheel};

pub(crate) use body::{Aim, BodyRecord, BodySpec, GivenMass};
pub(crate) use character::{Bump, CharacterMotion, CharacterRecord, CharacterSpec, Footing};
pub(crate) use compound::CompoundRecord;
#[cfg(feature = "serde")]
pub(crate) use group::check_group;
pub(crate) use joint::{JointPlan, JointRecord, JointSpec};
pub(crate) use levels::{Chains, Level};
pub(crate) use mass::{Extent, MassPart, weigh};
pub(crate) use mass_tree::Weight;
pub(crate) use placement::pose_from;
pub(crate) use shape::{ShapeRecord, ShapeSpec, weakness};
pub(crate) use vehicle::{Tread, VehicleRecord, VehicleState, WheelState};

use crate::base::{Dim, Settings, Tags};
use ground::Grounds;
use group::Memberships;
use scruff_arena::Arena;
use scruff_filter::GroupTree;
use scruff_math::clone_in_place;

pub(crate) type Bodies<D> = Arena<BodyRecord<D>>;
pub(crate) type Shapes<D> = Arena<ShapeRecord<D>>;
pub(crate) type Joints = Arena<JointRecord>;
pub(crate) type Compounds = Arena<CompoundRecord>;
pub(crate) type Characters<D> = Arena<CharacterRecord<D>>;
pub(crate) type Vehicles<D> = Arena<VehicleRecord<D>>;

clone_in_place! {
    /// The world's records, with its settings and its count of steps.
    #[derive(Debug, Default)]
    pub(crate) struct Store<D: Dim> {
        settings: Settings<D>,
        steps: u64,
        last_dt: f32,
        bodies: Bodies<D>,
        shapes: Shapes<D>,
        joints: Joints,
        compounds: Compounds,
        characters: Characters<D>,
        vehicles: Vehicles<D>,
        groups: GroupTree,
        shapes_born: u64,
        memberships: Memberships,
        grounds: Grounds,
    }
}

/// A [`Store`] while it is read from a saved world. The reader must make its links agree.
#[cfg(feature = "serde")]
#[derive(Default)]
pub(crate) struct Contents<D: Dim> {
    pub settings: Settings<D>,
    pub steps: u64,
    pub last_dt: f32,
    pub bodies: Bodies<D>,
    pub shapes: Shapes<D>,
    pub joints: Joints,
    pub compounds: Compounds,
    pub characters: Characters<D>,
    pub vehicles: Vehicles<D>,
    pub groups: GroupTree,
    pub shapes_born: u64,
}

/// Something that carries tags and user data, by its slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Labelled {
    Body(u32),
    Shape(u32),
    Joint(u32),
    Compound(u32),
}

impl<D: Dim> Store<D> {
    #[cfg(feature = "serde")]
    pub fn from_contents(contents: Contents<D>) -> Self {
        let Contents {
            settings,
            steps,
            last_dt,
            bodies,
            shapes,
            joints,
            compounds,
            characters,
            vehicles,
            groups,
            shapes_born,
        } = contents;
        let vehicle_slots = Vec::from_iter(vehicles.iter().map(|(key, _)| key.index));
        let body_slots = Vec::from_iter(bodies.iter().map(|(key, _)| key.index));
        let roots = Vec::from_iter(compounds.iter().filter(|(_, own)| own.parent.is_none()).map(|(key, _)| key.index));
        let mut store = Self {
            settings,
            steps,
            last_dt,
            bodies,
            shapes,
            joints,
            compounds,
            characters,
            vehicles,
            groups,
            shapes_born,
            ..Self::default()
        };
        vehicle_slots.into_iter().for_each(|vehicle| store.note_treads(vehicle));
        body_slots.into_iter().for_each(|body| store.review_masses(body, None));
        roots.into_iter().for_each(|root| store.renew_lineages(root));
        store.note_groups();
        store
    }

    #[inline(always)]
    pub fn settings(&self) -> &Settings<D> {
        &self.settings
    }

    /// Gives whether they differ.
    pub fn set_settings(&mut self, settings: Settings<D>) -> bool {
        std::mem::replace(&mut self.settings, settings) != settings
    }

    /// The steps taken, counting one that is under way.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// The length of the last step, or of the one under way (s). It is 0 before the first.
    pub fn last_dt(&self) -> f32 {
        self.last_dt
    }

    pub fn count_step(&mut self, dt: f32) {
        self.steps += 1;
        self.last_dt = dt;
    }

    /// The slots of all its arenas, and how many of them are spare.
    pub fn slots(&self) -> [usize; 2] {
        fn of<T>(arena: &Arena<T>) -> [usize; 2] {
            [arena.slots(), arena.spare_slots()]
        }
        let Self { bodies, shapes, joints, compounds, characters, vehicles, .. } = self;
        let counts = [of(bodies), of(shapes), of(joints), of(compounds), of(characters), of(vehicles)];
        [0, 1].map(|which| counts.iter().map(|count| count[which]).sum())
    }

    /// Cuts off the spare slots. Whatever else is kept by slot must follow.
    pub fn trim(&mut self) {
        self.bodies.trim();
        self.shapes.trim();
        self.joints.trim();
        self.compounds.trim();
        self.characters.trim();
        self.vehicles.trim();
        self.groups.trim();
    }

    /// The shapes that it is or holds.
    pub fn shapes_in(&self, thing: Labelled) -> Vec<u32> {
        match thing {
            Labelled::Shape(shape) => vec![shape],
            Labelled::Body(body) => self.bodies[body].shapes.iter().copied().collect(),
            Labelled::Compound(compound) => self.shapes_under(compound),
            Labelled::Joint(_) => Vec::new(),
        }
    }

    /// Its tags and its user data.
    pub fn labels_mut(&mut self, thing: Labelled) -> (&mut Tags, &mut u64) {
        match thing {
            Labelled::Body(body) => {
                let spec = &mut self.bodies[body].spec;
                (&mut spec.tags, &mut spec.user_data)
            }
            Labelled::Shape(shape) => {
                let spec = &mut self.shapes[shape].spec;
                (&mut spec.tags, &mut spec.user_data)
            }
            Labelled::Joint(joint) => {
                let spec = &mut self.joints[joint].spec;
                (&mut spec.tags, &mut spec.user_data)
            }
            Labelled::Compound(compound) => {
                let record = &mut self.compounds[compound];
                (&mut record.tags, &mut record.user_data)
            }
        }
    }
}
