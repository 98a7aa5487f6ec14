//! Bodies' records. Their poses and velocities are in the solver.

use super::mass::is_positive;
use super::mass_tree::MassTree;
use super::{Bodies, Labelled, Store};
use crate::base::{BodyId, Cold, Dim, Error, MAX_MASS, SmallSet, Tags, check};
use scruff_arena::Occupied;
use scruff_filter::GroupId;
use scruff_math::prelude::*;
use scruff_math::{Ang, Inertia, Pose, Vect};

/// How a body moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BodyType {
    /// Never moves by itself.
    Static,
    /// Moves at the velocity it is given, and nothing can push it.
    Kinematic,
    /// Has mass, and answers gravity, forces and contacts.
    #[default]
    Dynamic,
}

bitflags::bitflags! {
    /// The world axes that a dynamic body may not move along or turn about. A 2D body turns about z.
    ///
    /// Join them with `|`.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Locks: u8 {
        /// Moving along x.
        const X = 1;
        /// Moving along y.
        const Y = 1 << 1;
        /// Moving along z.
        const Z = 1 << 2;
        /// Turning about x.
        const TURN_X = 1 << 3;
        /// Turning about y.
        const TURN_Y = 1 << 4;
        /// Turning about z.
        const TURN_Z = 1 << 5;
        /// Moving at all.
        const POSITION = 0b111;
        /// Turning at all.
        const ROTATION = 0b111 << 3;
    }
}

impl Locks {
    /// 1 for each axis that is free, and 0 for each that is locked: to move along, and to turn about.
    pub(crate) fn freedom<D: Dim>(self) -> (Vect<D>, Ang<D>) {
        let free = |bit: usize| if self.bits() >> bit & 1 == 0 { 1.0 } else { 0.0 };
        (Linear::from_fn(free), Linear::from_fn(|axis| free(6 - D::SPINS + axis)))
    }
}

/// What the user gave in place of the shapes' own mass properties.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct GivenMass<D: Dim> {
    pub mass: Option<f32>,
    pub center: Option<Vect<D>>,
    pub inertia: Option<Inertia<D>>,
}

/// A body's lasting properties.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct BodySpec<D: Dim> {
    pub body_type: BodyType,
    pub linear_damping: f32,
    pub angular_damping: f32,
    pub gravity_scale: f32,
    pub locks: Locks,
    pub bullet: bool,
    pub can_sleep: bool,
    pub enabled: bool,
    pub given: Cold<GivenMass<D>>,
    pub group: Option<GroupId>,
    pub tags: Tags,
    pub user_data: u64,
}

impl<D: Dim> BodySpec<D> {
    pub fn check(&self) -> Result<(), Error> {
        check::not_negative("linear_damping", self.linear_damping)?;
        check::not_negative("angular_damping", self.angular_damping)?;
        check::number("gravity_scale", self.gravity_scale)?;
        let GivenMass { mass, center, inertia } = self.given.get();
        check::within("mass", mass.unwrap_or(1.0), 1.0 / MAX_MASS, MAX_MASS)?;
        check::vector("center_of_mass", center.unwrap_or_default())?;
        match inertia {
            Some(inertia) if inertia != Inertia::<D>::default() && !is_positive::<D>(inertia) => {
                Err(Error::ImpossibleInertia)
            }
            _ => Ok(()),
        }
    }
}

/// What the world keeps of a body, beside the solver's records.
#[derive(Clone, Debug)]
#[repr(C)]
pub(crate) struct BodyRecord<D: Dim> {
    occupied: Occupied,
    /// 0 unless it is dynamic.
    pub mass: f32,
    pub shapes: SmallSet,
    /// Five fit inline: a knot in a net has four, and a torso five.
    pub joints: SmallSet<5>,
    pub spec: BodySpec<D>,
    pub compound: Option<u32>,
    pub character: Option<u32>,
    pub vehicle: Option<u32>,
    /// Whether its shapes have changed since the last step.
    pub is_reshaped: bool,
    pub aim: Aim<D>,
    pub(super) masses: MassTree<D>,
}

impl<D: Dim> BodyRecord<D> {
    /// With no shapes, joints or mass yet.
    pub fn new(spec: BodySpec<D>, compound: Option<u32>) -> Self {
        let (shapes, joints, character, vehicle, is_reshaped, aim, masses) = Default::default();
        Self {
            occupied: Occupied::Yes,
            mass: 0.0,
            shapes,
            joints,
            spec,
            compound,
            character,
            vehicle,
            is_reshaped,
            aim,
            masses,
        }
    }
}

/// A kinematic body's target pose.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Aim<D: Dim> {
    #[default]
    None,
    At(Pose<D>),
    /// It reached its target in the last step, and is stopped at the start of the next.
    Arrived,
}

impl<D: Dim> Store<D> {
    #[inline(always)]
    pub fn bodies(&self) -> &Bodies<D> {
        &self.bodies
    }

    #[inline(always)]
    pub fn body(&self, body: u32) -> &BodyRecord<D> {
        &self.bodies[body]
    }

    pub fn body_index(&self, id: BodyId) -> Result<u32, Error> {
        if self.bodies.contains(id.0) { Ok(id.0.index) } else { Err(Error::StaleBody(id)) }
    }

    pub fn body_id(&self, index: u32) -> BodyId {
        BodyId(self.bodies.key_at(index))
    }

    /// With no shapes, joints or mass yet.
    pub fn insert_body(&mut self, spec: BodySpec<D>, compound: Option<u32>) -> BodyId {
        let (group, key) = (spec.group, self.bodies.insert(BodyRecord::new(spec, None)));
        self.note_group(Labelled::Body(key.index), [None, group]);
        self.move_body_to_compound(key.index, compound);
        BodyId(key)
    }

    /// It must have no shapes or joints left.
    pub fn remove_body(&mut self, body: u32) {
        self.move_body_to_compound(body, None);
        self.note_group(Labelled::Body(body), [self.bodies[body].spec.group, None]);
        self.bodies.remove(self.bodies.key_at(body));
    }

    pub fn set_body_spec(&mut self, body: u32, spec: BodySpec<D>) {
        self.note_group(Labelled::Body(body), [self.bodies[body].spec.group, spec.group]);
        self.bodies[body].spec = spec;
        self.review_masses(body, None);
    }

    /// Gives the aim that it had.
    pub fn set_aim(&mut self, body: u32, aim: Aim<D>) -> Aim<D> {
        std::mem::replace(&mut self.bodies[body].aim, aim)
    }
}
