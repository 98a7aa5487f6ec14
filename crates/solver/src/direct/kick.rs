//! The timing of one solve, and the scales of an island's rows.

use super::node::Node;
use super::row::Scale;
use super::spatial::{each_lane, widen_lanes};
use crate::context::Records;
use crate::{Settings, SolverSpace};
use scruff_math::prelude::*;
use scruff_math::{Double, Precise, Vect};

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

/// A kick is solved again until its drift is right to this angle (rad), or share of a body's size or of its spin's
/// energy.
pub(super) const DRIFT_TOLERANCE: f64 = 1e-5;

/// A step has gone wrong if some drift is left further out than this.
pub(super) const MAX_DRIFT_ERROR: f64 = 1e-2;

/// Joints that are left open by this many times what is tolerated are closed before the step ends.
pub(super) const MAX_VISIBLE_ERROR: f64 = 10.0;

/// A kick is also solved again if its loads have made a body stiffer by this share.
pub(super) const MAX_STIFFENING: f64 = 0.5;

/// The most solves in a kick, or in a correction of positions.
pub(super) const MAX_SOLVES: usize = 5;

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

/// Equal substeps, from one bounce or end of the step to the next.
#[derive(Clone, Copy, Debug)]
pub(super) struct Run {
    /// A substep's length.
    pub h: f64,
    /// What is left of the step after it.
    pub time_after: f64,
    pub is_cautious: bool,
    substeps: u32,
    lead: f64,
}

impl Run {
    /// It ends the step.
    pub fn new(length: f64, substeps: u32) -> Self {
        Self { h: length / f64::from(substeps), time_after: 0.0, is_cautious: false, substeps, lead: 0.0 }
    }

    /// With one kick, in its middle. That is the leapfrog rule too, begun with half a drift.
    pub fn of_lone_kick(length: f64) -> Self {
        Self { substeps: 0, lead: 0.5 * length, ..Self::new(length, 1) }
    }

    #[inline(always)]
    pub fn kicks(self) -> impl Iterator<Item = Kick> {
        let Self { h, time_after, is_cautious, substeps, lead } = self;
        (0..substeps + 1).map(move |index| Kick {
            duration: if (index == 0) != (index == substeps) { 0.5 * h } else { h },
            h,
            lead,
            drift: if index < substeps { h } else { lead },
            time_left: time_after + lead + f64::from(substeps - index) * h,
            is_cautious,
        })
    }
}

impl Kick {
    /// Whether it is the only one of its run.
    #[inline(always)]
    pub fn is_lone(&self) -> bool {
        self.lead > 0.0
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
pub(super) struct Scales<P = f64> {
    pub size: P,
    pub linear: Scale<P>,
    pub angular: Scale<P>,
}

impl<P: Precise> Scales<P> {
    /// That of an angle's or a length's rows, and the unit that its errors are measured by.
    #[inline(always)]
    pub fn of(&self, is_angle: bool) -> (Scale<P>, P) {
        if is_angle { (self.angular, P::from(1.0)) } else { (self.linear, self.size) }
    }
}

/// An island as a whole.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Bulk<P = f64> {
    pub mass: P,
    /// About its centre of mass, roughly.
    pub inertia: P,
    pub dt: f64,
    /// The farthest that one correction may move a body.
    pub most_travel: f64,
}

impl<P: Precise> Bulk<P> {
    /// `bodies` gives those of the `nodes` in each lane.
    #[inline(always)]
    pub fn of<'a, S: SolverSpace>(
        nodes: &[Node<S, P>],
        bodies: impl Fn(usize) -> &'a [u32],
        records: &Records<S>,
    ) -> Self {
        let firsts = each_lane::<P, _>(&records.states, |lane| bodies(lane)[0]);
        let (mut mass, mut moment, mut inertia) = (P::default(), Vect::<S, Double<P>>::zero(), P::default());
        for (index, node) in nodes.iter().enumerate() {
            let center: Vect<S, Double<P>> =
                widen_lanes(|lane| records.states.get(bodies(lane)[index]).center_from(firsts[lane].pose.position));
            mass += node.mass;
            moment += center * Double(node.mass);
            inertia += node.inertia_at(center.length_squared().0);
        }
        let (dt, max_speed) = (f64::from(records.tuning.settings.dt), f64::from(records.tuning.settings.max_speed));
        let inertia = (inertia - moment.length_squared().0 / mass).at_least(P::default());
        Self { mass, inertia, dt, most_travel: max_speed * dt }
    }

    /// For a constraint whose arms are `arms` long, on those of its two bodies that are dynamic.
    #[inline(always)]
    pub fn scales<S: SolverSpace>(&self, nodes: [Option<&Node<S, P>>; 2], arms: [P; 2]) -> Scales<P> {
        let ([mut size, mut mass, mut inertia], mut reach) = ([P::from(f64::MAX); 3], P::default());
        for side in 0..2 {
            let (Some(node), arm) = (nodes[side], arms[side]) else { continue };
            size = size.at_most(node.size.at_least(arm));
            mass = mass.at_most(node.mass).at_most(node.least_inertia / (arm * arm));
            inertia = inertia.at_most(node.least_inertia).at_most(node.inertia_at(P::default()));
            reach = arm.at_least(reach);
        }
        let angular = self.scale(self.inertia + self.mass * reach * reach, inertia, P::from(1.0));
        Scales { size, linear: self.scale(self.mass, mass, size), angular }
    }

    #[inline(always)]
    fn scale(&self, whole: P, own: P, unit: P) -> Scale<P> {
        let speed = unit.times(NEGLIGIBLE / self.dt);
        Scale { rigid_weight: whole.times(RIGIDITY).at_most(own.times(MAX_CONDITION)), speed, impulse: speed * own }
    }
}
