//! Everything that decides a world's future, and so everything that a snapshot copies.
//!
//! A body, shape or joint has one index, its slot in its arena, in every array here and in the solver and the
//! broad phase. Indices of pairs and contacts, and the order of every list of them, are only layout: wherever
//! order could reach a result, they are first sorted by their shapes.

use crate::body::{BodyRecord, Tracker};
use crate::character::CharacterRecord;
use crate::compound::CompoundRecord;
use crate::events::{Outbox, Verdict};
use crate::joint::JointRecord;
use crate::pairs::Pairs;
use crate::shape::ShapeRecord;
use crate::{BodyId, CompoundId, Dim, Error, GroupId, JointId, Settings, ShapeId};
use scruff_broadphase::Broadphase;
use scruff_filter::{Arena, GroupTree};
use scruff_math::clone_in_place;
use scruff_solver::Solver;

clone_in_place! {
    #[derive(Debug, Default)]
    pub(crate) struct State<D: Dim> {
        pub settings: Settings<D>,
        /// The steps taken.
        pub steps: u64,
        /// The last step's length (s), or 0.
        pub last_dt: f32,

        pub bodies: Arena<BodyRecord<D>>,
        pub shapes: Arena<ShapeRecord<D>>,
        pub joints: Arena<JointRecord>,
        pub compounds: Arena<CompoundRecord>,
        pub characters: Arena<CharacterRecord<D>>,
        pub groups: GroupTree,
        /// The shapes ever added, which tells the older of two.
        pub shapes_born: u64,
        pub bullets: u32,

        pub trackers: Vec<Tracker>,
        pub solver: Solver<D>,
        pub broadphase: Broadphase<D>,
        pub pairs: Pairs<D>,
        /// What pre listeners have answered, sorted.
        pub verdicts: Vec<Verdict>,
        /// The bodies that take part in steps: dynamic ones that do not sleep, and kinematic ones that move.
        pub awake: Vec<u32>,
        /// The bodies that came to rest at the end of the last step.
        pub settled: Vec<u32>,

        pub agenda: Agenda,
        pub outbox: Outbox<D>,
    }
}

clone_in_place! {
    /// What changes have left for the next step. Entries may repeat, or name what is gone.
    #[derive(Debug, Default)]
    pub(crate) struct Agenda {
        /// Shapes whose pairs must be decided again.
        pub undecided: Vec<u32>,
        /// Whether that goes for every shape with a group.
        pub groups_changed: bool,
        /// Pairs with contacts or an immersion that the solver may not have yet.
        pub unlinked_pairs: Vec<u32>,
        /// Joints that it may not have yet.
        pub unlinked_joints: Vec<u32>,
        /// Bodies with a force or torque on them.
        pub forced: Vec<u32>,
        /// Kinematic bodies that have a target pose, or have just reached one.
        pub aiming: Vec<u32>,
    }
}

/// Sets `items[index]`, growing `items` to reach it.
#[inline]
pub(crate) fn put<T: Default>(items: &mut Vec<T>, index: u32, item: T) {
    if let Some(slot) = items.get_mut(index as usize) {
        *slot = item;
    } else {
        items.resize_with(index as usize, T::default);
        items.push(item);
    }
}

impl<D: Dim> State<D> {
    pub fn body_index(&self, id: BodyId) -> Result<u32, Error> {
        if self.bodies.contains(id.0) { Ok(id.0.index) } else { Err(Error::StaleBody(id)) }
    }

    pub fn shape_index(&self, id: ShapeId) -> Result<u32, Error> {
        if self.shapes.contains(id.0) { Ok(id.0.index) } else { Err(Error::StaleShape(id)) }
    }

    pub fn joint_index(&self, id: JointId) -> Result<u32, Error> {
        if self.joints.contains(id.0) { Ok(id.0.index) } else { Err(Error::StaleJoint(id)) }
    }

    pub fn compound_index(&self, id: CompoundId) -> Result<u32, Error> {
        if self.compounds.contains(id.0) { Ok(id.0.index) } else { Err(Error::StaleCompound(id)) }
    }

    pub fn optional_compound(&self, id: Option<CompoundId>) -> Result<Option<u32>, Error> {
        id.map(|id| self.compound_index(id)).transpose()
    }

    pub fn check_group(&self, group: Option<GroupId>) -> Result<(), Error> {
        group.filter(|&group| self.groups.ignores(group).is_err()).map_or(Ok(()), |stale| Err(Error::StaleGroup(stale)))
    }

    pub fn body_id(&self, index: u32) -> BodyId {
        BodyId(self.bodies.key_at(index))
    }

    pub fn shape_id(&self, index: u32) -> ShapeId {
        ShapeId(self.shapes.key_at(index))
    }

    pub fn joint_id(&self, index: u32) -> JointId {
        JointId(self.joints.key_at(index))
    }

    pub fn compound_id(&self, index: u32) -> CompoundId {
        CompoundId(self.compounds.key_at(index))
    }
}
