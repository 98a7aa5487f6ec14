//! Islands of one topology take their step side by side, in SIMD lanes and with one symbolic factorisation.
//!
//! That needs a step whose course does not depend on its numbers. A *linkage* has one: it has only joints, and they
//! only lock, as those of a chain, a bridge or a pendulum do. No row is ever clamped, so each solve is linear.
//!
//! A lane gives the bits that a linkage would get alone, so how they are put together never reaches a result.

mod axis;
mod locks;
mod lockstep;
mod point;

use super::axis::Role;
use super::calm::Calm;
use super::island::Island;
use super::node::tumbles;
use super::stepper::Stepper;
use crate::context::Records;
use crate::graph::Entry;
use crate::{AnyScratch, ConstraintKind, JointLayout, SMALL_ISLAND, SolverSpace};
use lockstep::Lockstep;
use scruff_math::{Kernel, Wide};

#[derive(Debug, Default)]
pub(crate) struct Linkage {
    pub island: Island,
    calm: Option<Calm>,
    /// What linkages must have in common to share lanes.
    pub topology: Vec<u32>,
}

impl Linkage {
    /// Whether these constraints, which are in the order of their kinds, are a linkage's.
    pub fn has<S: SolverSpace>(constraints: &[(ConstraintKind, Entry)], records: &Records<S>) -> bool {
        let only_locks = |&Entry { id, layout, .. }: &Entry| {
            let axes = || records.axes(records.joints.get(id)).1.iter();
            !JointLayout(layout).has_transmission()
                && (JointLayout(layout).drives() == 0 || axes().flat_map(Role::all).all(|role| role == Role::Idle))
        };
        constraints.last().is_some_and(|&(kind, _)| kind == ConstraintKind::Joint)
            && constraints.iter().all(|(_, joint)| only_locks(joint))
    }

    /// Frees its memory if that is far more than so many `constraints` need. A long chain would otherwise leave some in
    /// every place that it has had among the islands.
    pub fn trim(&mut self, constraints: usize) {
        if self.island.edges.capacity() > 4 * constraints.max(SMALL_ISLAND) {
            *self = Self::default();
        }
    }

    /// Notes what its island is like.
    pub fn survey<S: SolverSpace>(&mut self, records: &Records<S>) {
        let Self { island, calm, topology } = self;
        *calm = Calm::of(island, records.tuning.settings.dt.into(), records);
        topology.clear();
        topology.extend([
            calm.map_or(0, |calm| 1 + calm as u32),
            island.bodies.len() as u32,
            island.drivers.len() as u32,
        ]);
        topology.extend(island.bodies.iter().map(|&body| u32::from(tumbles(records.params.get(body)))));
        island.edges.iter().for_each(|edge| topology.extend([edge.nodes[0], edge.nodes[1], edge.layout.code()]));
    }
}

/// Memory that steps reuse.
#[derive(Debug, Default)]
pub(crate) struct LinkageStepper<S: SolverSpace> {
    lone: Lockstep<S, f64>,
    wide: AnyScratch,
}

impl<S: SolverSpace> LinkageStepper<S> {
    /// Moves `linkages` of one topology through the step. They are at most as many as there are lanes.
    /// One whose step needs more than the plain course of it goes to the `general` stepper.
    pub fn step(&mut self, linkages: &[&Linkage], general: &mut Stepper<S>, records: &Records<S>) {
        let moved = records.simd.run(Batch { stepper: self, linkages, records });
        for (_, linkage) in linkages.iter().enumerate().filter(|(lane, _)| moved >> lane & 1 == 0) {
            general.step_in_full(&linkage.island, records.tuning.settings.dt.into(), records);
        }
    }
}

struct Batch<'a, S: SolverSpace> {
    stepper: &'a mut LinkageStepper<S>,
    linkages: &'a [&'a Linkage],
    records: &'a Records<'a, S>,
}

impl<S: SolverSpace> Kernel for Batch<'_, S> {
    /// A bit for each linkage that it has moved.
    type Output = u8;

    #[inline(always)]
    fn run<W: Wide>(self) -> u8 {
        let Self { stepper, linkages, records } = self;
        match linkages {
            [_] => stepper.lone.step::<W>(linkages, records),
            _ => stepper.wide.get::<Lockstep<S, W::Doubles>>().step::<W>(linkages, records),
        }
    }
}
