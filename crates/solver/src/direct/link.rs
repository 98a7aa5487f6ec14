//! Where a joint is as the step begins, and how its force reaches its bodies and its record.

use super::island::Edge;
use super::node::Node;
use super::spatial::{Spatial, each_lane, narrow_lane, widen_lanes, widen_pose};
use crate::context::Records;
use crate::joint::Frames;
use crate::{BodyState, Loads, Reaction, SolverSpace};
use scruff_math::prelude::*;
use scruff_math::{Double, Precise, Vect};

/// A joint's two bodies. Only their poses and centres of mass are set.
type States<S, P> = [BodyState<S, Double<P>>; 2];

/// The frames of each lane's joint as the step begins, and its bodies' states.
#[inline(always)]
pub(super) fn frames_of<'a, S: SolverSpace, P: Precise>(
    edge: impl Fn(usize) -> &'a Edge,
    records: &Records<S>,
) -> (Frames<S, Double<P>>, States<S, P>) {
    let joints = each_lane::<P, _>(&records.joints, |lane| edge(lane).id);
    let states = [widen_state(|lane| edge(lane).bodies[0], records), widen_state(|lane| edge(lane).bodies[1], records)];
    let frames =
        [widen_pose(|lane| &joints[lane].mounting.frames[0]), widen_pose(|lane| &joints[lane].mounting.frames[1])];
    (Frames::new(&frames, &states), states)
}

#[inline(always)]
fn widen_state<S: SolverSpace, P: Precise>(
    body: impl Fn(usize) -> u32,
    records: &Records<S>,
) -> BodyState<S, Double<P>> {
    let states = each_lane::<P, _>(&records.states, body);
    BodyState {
        pose: widen_pose(|lane| &states[lane].pose),
        residue: widen_lanes(|lane| states[lane].residue),
        arm: widen_lanes(|lane| states[lane].arm),
        ..BodyState::default()
    }
}

/// Where a joint's force acts on each body.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Levers<S: SolverSpace, P: Precise = f64> {
    pub arms: [Vect<S, Double<P>>; 2],
    /// The length of a rod or rope, which the force lies along. Other joints have an endless one.
    pub spans: [f64; 2],
}

impl<S: SolverSpace, P: Precise> Levers<S, P> {
    /// Both reach to the second anchor.
    #[inline(always)]
    pub fn of(Frames { anchors, .. }: &Frames<S, Double<P>>) -> Self {
        Self { arms: [anchors.arms[0] + anchors.gap(), anchors.arms[1]], spans: [f64::INFINITY; 2] }
    }

    /// From the force on the second body, and the torque about its centre of mass.
    #[inline(always)]
    pub fn reaction(&self, wrench: &Spatial<S, P>) -> Reaction<S, Double<P>> {
        Reaction { force: wrench.linear(), torque: wrench.angular() - S::cross(self.arms[1], wrench.linear()) }
    }

    /// Adds to the geometric stiffness of those of its `ends` that are among the `nodes`.
    #[inline(always)]
    pub fn load(&self, reaction: &Reaction<S, Double<P>>, ends: [u32; 2], nodes: &mut [Node<S, P>]) {
        let (force, torque) = (reaction.force.length().0, reaction.torque.length().0);
        for side in 0..2 {
            if let Some(node) = nodes.get_mut(ends[side] as usize) {
                node.load.add_force(force, self.arms[side], self.spans[side]);
                node.load.add_torque(torque);
            }
        }
    }
}

/// Writes one lane of a joint's last `force`, and of its impulse in the whole step, to the joint of this `id`.
#[inline(always)]
pub(super) fn store_loads<S: SolverSpace, P: Precise>(
    id: u32,
    force: Vect<S, Double<P>>,
    total: &Reaction<S, Double<P>>,
    lane: usize,
    records: &Records<S>,
) {
    let (joint, rate) = (records.joints.own(id as usize), Double::splat(1.0 / records.tuning.settings.dt));
    let h = Double::splat(if joint.layout().is_pivot::<S>() { records.tuning.h } else { 0.0 });
    let reaction =
        Reaction { force: narrow_lane(total.force * rate, lane), torque: narrow_lane(total.torque * rate, lane) };
    joint.loads = Loads { pivot_impulse: narrow_lane(force * h, lane), reaction };
    if joint.mounting.breaks_under(&reaction) {
        records.findings().overloaded.push(id);
    }
}
