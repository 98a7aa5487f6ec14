//! Islands whose solution has converged, so that more substeps would only find the same forces again.
//!
//! Such an island is first tried with fewer kicks. That result stands only if it is still as calm, so that no body has
//! moved against another by more than [`STILLNESS`]. Otherwise the step is taken as usual.

use super::island::Island;
use super::kick::Run;
use super::node::velocity_of;
use super::spatial::Spatial;
use crate::context::Records;
use crate::{ConstraintKind, SolverSpace};
use scruff_math::prelude::*;

/// A turn (rad), or a move as a share of a body's size.
const STILLNESS: f64 = 1e-5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Calm {
    /// No body moves.
    Still,
    /// It flies as one body without turning, at an even acceleration, which one substep follows exactly.
    Falling,
}

impl Calm {
    /// As a step of `span` begins.
    pub fn of<S: SolverSpace>(island: &Island, span: f64, records: &Records<S>) -> Option<Self> {
        if !island.drivers.is_empty() || island.edges.last().is_some_and(|edge| edge.kind == ConstraintKind::Fluid) {
            return None;
        }
        let shifts = island.bodies.iter().map(|&body| {
            let size = records.params.get(body).size(&records.tuning.settings);
            (velocity_of(records.states.get(body)).times(span), f64::from(size))
        });
        let is_in_flight = || {
            let mut params = island.bodies.iter().map(|&body| records.params.get(body));
            island.edges.iter().all(|edge| edge.nodes.iter().all(|&node| (node as usize) < island.bodies.len()))
                && params.all(|params| params.linear_damping == 0.0)
        };
        match () {
            () if Self::Falling.allows(shifts.clone()) && is_in_flight() => Some(Self::Falling),
            () => Self::Still.allows(shifts).then_some(Self::Still),
        }
    }

    /// The run that is tried for a step of `span`.
    pub fn run(self, span: f64) -> Run {
        match self {
            Self::Still => Run::of_lone_kick(span),
            Self::Falling => Run::new(span, 1),
        }
    }

    /// Whether it has lasted through a step of `span`. Each body gives its whole shift, its last velocity and its size.
    pub fn has_lasted<S: SolverSpace>(
        self,
        span: f64,
        bodies: impl Iterator<Item = (Spatial<S>, Spatial<S>, f64)> + Clone,
    ) -> bool {
        self.allows(bodies.clone().map(|(_, velocity, size)| (velocity.times(span), size)))
            && self.allows(bodies.map(|(shift, _, size)| (shift, size)))
    }

    /// Each body gives how far it moves in a step, and its size.
    fn allows<S: SolverSpace>(self, mut shifts: impl Iterator<Item = (Spatial<S>, f64)>) -> bool {
        let mut common = (self == Self::Still).then(Linear::zero);
        shifts.all(|(shift, size)| {
            let travel = shift.linear() - *common.get_or_insert(shift.linear());
            travel.length_squared().0 + shift.angular().length_squared().0 * size * size
                <= STILLNESS * STILLNESS * size * size
        })
    }
}
