//! The timing of one solve, and the scales of an island's rows.

use super::node::Node;
use super::row::Scale;
use super::spatial::Bounded;
use crate::{Settings, SolverSpace};
use scruff_math::prelude::*;

/// A rigid row weighs this many times its whole island. Under the island's weight it then gives by some 10⁻⁸ m.
pub(super) const RIGIDITY: f64 = 1e4;

/// But at most this many times the lighter of its own bodies, whose mass would otherwise be lost in rounding.
const MAX_CONDITION: f64 = 1e13;

/// A speed that moves a body by this share of its size in a step is as good as none.
pub(super) const NEGLIGIBLE: f64 = 1e-6;

/// A gap under this share of a body's size is closed. Rounding makes such gaps, and rigid rows would fight over them.
pub(super) const CLOSED_GAP: f64 = 1e-5;

/// Positions are corrected once an error exceeds this share of a body's size, or this angle (rad).
pub(super) const MAX_ERROR: f64 = 1e-4;

/// A body that is jointed or rocks turns by at most this much in a substep (rad), if need be by taking more of them.
pub(super) const MAX_TURN: f64 = 0.5;

/// A body turns by at most this much in one correction of positions (rad), within which the Jacobians hold.
pub(super) const MAX_CORRECTING_TURN: f64 = 0.3;

/// A step that went wrong is taken again with this many times the substeps.
pub(super) const REFINEMENT: u32 = 4;

/// A step has gone wrong if it has added more than this share to the kinetic energy, out of nothing.
const MAX_GAIN: f64 = 2e-4;

/// The most that an island of this `energy` and `mass` may gain, where a `speed` is as good as none.
pub(super) fn tolerated_gain<S: SolverSpace>(
    energy: f64,
    mass: f64,
    speed: f64,
    h: f64,
    settings: &Settings<S>,
) -> f64 {
    // What the island would gain by falling for a fraction of a substep is beneath notice.
    let (fall, jitter) = (0.2 * f64::from(settings.gravity.length()) * h, 100.0 * speed);
    MAX_GAIN * energy + mass * (fall * fall + jitter * jitter)
}

/// The impulses at one instant between two substeps, or at either end of the step.
#[derive(Clone, Copy, Debug)]
pub(super) struct Kick {
    /// The time whose forces it stands for: a substep, or half of one at either end (s).
    pub duration: f64,
    /// The substep's length.
    pub h: f64,
    /// How long bodies move before it, if it is the only one of its run.
    pub lead: f64,
    /// How long bodies move after it: `h`, or `lead` at the end.
    pub drift: f64,
    /// What is left of the step.
    pub time_left: f64,
    /// Whether to give up energy for safety's sake.
    pub is_cautious: bool,
}

impl Kick {
    /// Those of a run of `length`, which leaves `time_after` of the step. With no `substeps` there is one, in the middle
    /// of the run. That is the leapfrog rule too, begun with half a drift.
    #[inline(always)]
    pub fn series(length: f64, substeps: u32, time_after: f64, is_cautious: bool) -> impl Iterator<Item = Self> {
        let h = length / f64::from(substeps.max(1));
        let lead = if substeps == 0 { 0.5 * h } else { 0.0 };
        (0..substeps + 1).map(move |index| Self {
            duration: if (index == 0) != (index == substeps) { 0.5 * h } else { h },
            h,
            lead,
            drift: if index < substeps { h } else { lead },
            time_left: time_after + lead + f64::from(substeps - index) * h,
            is_cautious,
        })
    }

    /// The least speed at which a gap may open, so that it at most closes in the substep. `None` if any will do.
    #[inline(always)]
    pub fn least_speed(&self, gap: f64, size: f64) -> Option<f64> {
        if gap < CLOSED_GAP * size { Some(0.0) } else { (self.drift > 0.0).then(|| -gap / self.drift) }
    }

    /// The same, where a gap that `has_pushed` in the kick before is closed at the end, whatever the drift has left.
    #[inline(always)]
    pub fn least_speed_after(&self, gap: f64, size: f64, has_pushed: bool) -> Option<f64> {
        self.least_speed(gap, size).or(has_pushed.then_some(0.0))
    }
}

/// What the rows between two bodies are measured by.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Scales {
    pub size: f64,
    pub linear: Scale,
    pub angular: Scale,
}

/// An island as a whole.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Bulk {
    pub mass: f64,
    /// About its centre of mass, roughly.
    pub inertia: f64,
    pub dt: f64,
    /// The farthest that one correction may move a body.
    pub most_travel: f64,
}

impl Bulk {
    /// For a constraint whose arms are `arms` long, on those of its two bodies that are dynamic.
    pub fn scales<S: SolverSpace>(&self, nodes: [Option<&Node<S>>; 2], arms: [f64; 2]) -> Scales {
        let (mut size, mut mass, mut inertia, mut reach) = (f64::MAX, f64::MAX, f64::MAX, 0.0);
        for (node, arm) in nodes.into_iter().zip(arms).filter_map(|(node, arm)| Some((node?, arm))) {
            size = size.at_most(node.size.at_least(arm));
            mass = mass.at_most(node.mass).at_most(node.least_inertia / (arm * arm));
            inertia = inertia.at_most(node.least_inertia).at_most(node.inertia_at(0.0));
            reach = arm.at_least(reach);
        }
        let scale = |whole: f64, own: f64, unit: f64| {
            let speed = NEGLIGIBLE * unit / self.dt;
            Scale { rigid_weight: (RIGIDITY * whole).at_most(MAX_CONDITION * own), speed, impulse: speed * own }
        };
        let whole_inertia = self.inertia + self.mass * reach * reach;
        Scales { size, linear: scale(self.mass, mass, size), angular: scale(whole_inertia, inertia, 1.0) }
    }
}
