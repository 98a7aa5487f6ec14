//! A linkage's joints. Each lock is a [row](crate::direct::row) that is never clamped.

use crate::context::Records;
use crate::direct::island::Edge;
use crate::direct::kick::{Bulk, Kick, MAX_ERROR};
use crate::direct::link::{Levers, frames_of, store_loads};
use crate::direct::matrix::Matrix;
use crate::direct::node::{Node, Path};
use crate::direct::row::Scale;
use crate::direct::spatial::{Spatial, each_lane, widen_lanes};
use crate::joint::{Frames, Measure};
use crate::{AxisState, Coordinate, Reaction, SolverSpace, Transmission};
use scruff_math::prelude::*;
use scruff_math::{Double, Precise, Vect};
use std::ops::Range;

#[derive(Clone, Debug)]
struct Link<S: SolverSpace, P: Precise> {
    nodes: [u32; 2],
    axes: Range<usize>,
    /// Those of its axes that are locked, which come first. The others only count turns.
    locks: Range<usize>,
    /// As the step began.
    frames: Frames<S, Double<P>>,
    /// Its force as the last solve left it, and its impulse in the step so far.
    present: Reaction<S, Double<P>>,
    total: Reaction<S, Double<P>>,
}

#[derive(Clone, Copy, Debug)]
struct Axis<P> {
    coordinate: Coordinate,
    scale: Scale<P>,
    /// 1 over what its errors are measured by.
    inverse_unit: P,
    /// What the value gains in a substep, beyond `h J v`.
    curvature: P,
    force: P,
    speed: P,
    /// Its speed before this kick.
    former_speed: P,
    /// The impulse that its law gives at that `speed`.
    demand: P,
}

/// The joints with the bodies in one place.
#[derive(Debug, Default)]
struct Posture<S: SolverSpace, P: Precise> {
    /// Each axis's value and Jacobian.
    axes: Vec<(P, [Spatial<S, P>; 2])>,
    levers: Vec<Levers<S, P>>,
}

#[derive(Debug, Default)]
pub(super) struct Locks<S: SolverSpace, P: Precise> {
    links: Vec<Link<S, P>>,
    axes: Vec<Axis<P>>,
    here: Posture<S, P>,
    ahead: Posture<S, P>,
}

impl<S: SolverSpace, P: Precise> Locks<S, P> {
    /// `edges` gives those of each lane.
    #[inline(always)]
    pub fn load<'a>(
        &mut self,
        edges: impl Fn(usize) -> &'a [Edge],
        nodes: &[Node<S, P>],
        bulk: &Bulk<P>,
        records: &Records<S>,
    ) {
        self.links.clear();
        self.axes.clear();
        self.here.axes.clear();
        self.here.levers.clear();
        for index in 0..edges(0).len() {
            self.add(|lane| &edges(lane)[index], nodes, bulk, records);
        }
        self.ahead.axes.resize(self.axes.len(), Default::default());
        self.ahead.levers.resize(self.links.len(), Levers::default());
    }

    #[inline(always)]
    fn add<'a>(
        &mut self,
        edge: impl Fn(usize) -> &'a Edge,
        nodes: &[Node<S, P>],
        bulk: &Bulk<P>,
        records: &Records<S>,
    ) {
        let (&Edge { layout, nodes: ends, .. }, first) = (edge(0), self.axes.len());
        let (joints, frames) = (each_lane::<P, _>(&records.joints, |lane| edge(lane).id), frames_of(&edge, records).0);
        let arms = [frames.anchors.arms[0].length().0, frames.anchors.arms[1].length().0];
        let scales = bulk.scales(ends.map(|node| nodes.get(node as usize)), arms);
        let pivot_impulse: Vect<S, Double<P>> = widen_lanes(|lane| joints[lane].loads.pivot_impulse);
        for index in 0..layout.len() {
            let (coordinate, is_locked) = layout.get(index);
            let state = |lane: usize| records.own_axis_states(joints[lane])[index];
            let is_pivot = layout.is_pivot::<S>();
            let near = if is_pivot { P::default() } else { P::from_lanes(|lane| state(lane).value.into()) };
            let (value, jacobian) = measure(coordinate, is_locked, &frames, near);
            let impulse = match is_pivot {
                true => jacobian[1].linear().dot(pivot_impulse).0,
                false => P::from_lanes(|lane| if is_locked { state(lane).stop.into() } else { 0.0 }),
            };
            let ((scale, unit), zero) = (scales.of(coordinate.is_angle()), P::default());
            self.here.axes.push((value, jacobian));
            self.axes.push(Axis {
                coordinate,
                scale,
                inverse_unit: P::from(1.0) / unit,
                curvature: zero,
                force: impulse.times(records.tuning.inverse_h.into()),
                speed: zero,
                former_speed: zero,
                demand: zero,
            });
        }
        self.here.levers.push(Levers::of(&frames));
        let (axes, locks, total) = (first..self.axes.len(), first..first + layout.locks(), Reaction::default());
        self.links.push(Link { nodes: ends, axes, locks, frames, present: total, total });
    }

    /// A speed that is as good as none.
    #[inline(always)]
    pub fn negligible_speed(&self) -> P {
        if let Some(axis) = self.axes.first() { axis.scale.speed } else { P::default() }
    }

    /// The lanes in which no lock is open by more than `times` what is tolerated.
    #[inline(always)]
    pub fn are_closed(&self, times: f64) -> P::Mask {
        let mut worst = P::default();
        for link in &self.links {
            for index in link.locks.clone() {
                worst = worst.at_least(self.here.axes[index].0.abs() * self.axes[index].inverse_unit);
            }
        }
        worst.not_above(P::from(times * MAX_ERROR))
    }

    /// As a kick begins.
    #[inline(always)]
    pub fn measure_speeds(&mut self, velocities: &[Spatial<S, P>]) {
        for link in &self.links {
            let ends = link.nodes.map(|node| &velocities[node as usize]);
            for (axis, (_, jacobian)) in self.axes[link.axes.clone()].iter_mut().zip(&self.here.axes[link.axes.clone()])
            {
                axis.speed = Spatial::dot_both(jacobian, ends);
                axis.former_speed = axis.speed;
            }
        }
    }

    /// Adds `weight × Jᵀ J` for each lock.
    #[inline(always)]
    pub fn stiffen(&self, matrix: &mut Matrix<S, P>) {
        for link in &self.links {
            let rows = self.here.axes[link.locks.clone()].iter().zip(&self.axes[link.locks.clone()]);
            matrix.add_rows(link.nodes, rows.map(|((_, jacobian), axis)| (jacobian, axis.scale.rigid_weight)));
        }
    }

    /// Adds the impulses that the locks' laws give at their present speeds.
    #[inline(always)]
    pub fn push(&mut self, kick: &Kick, imbalances: &mut [Spatial<S, P>]) {
        let rate = if kick.drift > 0.0 { -1.0 / kick.drift } else { 0.0 };
        for link in &self.links {
            let mut sums = [Spatial::default(); 2];
            for (axis, (_, jacobian)) in
                self.axes[link.locks.clone()].iter_mut().zip(&self.here.axes[link.locks.clone()])
            {
                axis.demand =
                    axis.scale.offset(axis.curvature.times(rate) - axis.speed, axis.force.times(kick.duration));
                sums[0].add(&jacobian[0], axis.demand);
                sums[1].add(&jacobian[1], axis.demand);
            }
            for side in 0..2 {
                imbalances[link.nodes[side] as usize].add(&sums[side], P::from(1.0));
            }
        }
    }

    /// Follows the `changes` of velocity in the `solving` lanes, and gives the work that the locks do in this kick.
    #[inline(always)]
    pub fn advance(&mut self, changes: &[Spatial<S, P>], solving: P::Mask, kick: &Kick) -> P {
        let (mut work, rate) = (P::default(), 1.0 / kick.duration);
        for link in &self.links {
            let ends = link.nodes.map(|node| &changes[node as usize]);
            for index in link.axes.clone() {
                let (axis, change) = (&mut self.axes[index], Spatial::dot_both(&self.here.axes[index].1, ends));
                axis.speed = P::select(solving, axis.speed + change, axis.speed);
                if index < link.locks.end {
                    let impulse = axis.demand - axis.scale.rigid_weight * change;
                    axis.force = P::select(solving, impulse.times(rate), axis.force);
                    work += impulse * (axis.former_speed + axis.speed);
                }
            }
        }
        work.times(0.5)
    }

    /// Loads the nodes with the locks' forces.
    #[inline(always)]
    pub fn load_nodes(&mut self, nodes: &mut [Node<S, P>]) {
        for (link, levers) in self.links.iter_mut().zip(&self.here.levers) {
            let mut wrench = Spatial::default();
            for (axis, (_, jacobian)) in self.axes[link.locks.clone()].iter().zip(&self.here.axes[link.locks.clone()]) {
                wrench.add(&jacobian[1], axis.force);
            }
            link.present = levers.reaction(&wrench);
            levers.load(&link.present, link.nodes, nodes);
        }
    }

    /// Measures each joint where `paths` lead, which is `time` ahead, and takes its curvatures from that. It gives how
    /// wrong the old ones were, at worst, as an angle or as a share of a body's size.
    #[inline(always)]
    pub fn look_ahead(&mut self, paths: &[Path<S, P>], time: f64) -> P {
        let mut worst = P::default();
        for (link, levers) in self.links.iter().zip(&mut self.ahead.levers) {
            let frames =
                link.frames.moved(&[paths[link.nodes[0] as usize].progress, paths[link.nodes[1] as usize].progress]);
            *levers = Levers::of(&frames);
            for index in link.axes.clone() {
                let (axis, is_locked) = (&mut self.axes[index], index < link.locks.end);
                let straight = self.here.axes[index].0 + axis.speed.times(time);
                let measured = measure(axis.coordinate, is_locked, &frames, straight);
                if is_locked {
                    let curvature = measured.0 - straight;
                    worst = worst.at_least((curvature - axis.curvature).abs() * axis.inverse_unit);
                    axis.curvature = curvature;
                }
                self.ahead.axes[index] = measured;
            }
        }
        worst
    }

    /// The bodies have moved to where the last look ahead was.
    #[inline(always)]
    pub fn arrive(&mut self) {
        std::mem::swap(&mut self.here, &mut self.ahead);
    }

    /// Adds the last load to the totals.
    #[inline(always)]
    pub fn tally(&mut self, duration: f64) {
        for link in &mut self.links {
            link.total.force += link.present.force * Double(duration.into());
            link.total.torque += link.present.torque * Double(duration.into());
        }
    }

    /// Writes one lane to its `edges`' joints.
    #[inline(always)]
    pub fn store(&self, lane: usize, edges: &[Edge], records: &Records<S>) {
        for (link, edge) in self.links.iter().zip(edges) {
            for (state, index) in records.own_axis_states(records.joints.get(edge.id)).iter_mut().zip(link.axes.clone())
            {
                let stop = (self.axes[index].force.lane(lane) * f64::from(records.tuning.h)) as f32;
                let value = self.here.axes[index].0.lane(lane) as f32;
                *state = AxisState { value, stop, former_value: state.value, ..AxisState::default() };
            }
            store_loads(edge.id, link.present.force, &link.total, lane, records);
        }
    }
}

/// A coordinate's value, which is `near` a known one, and its Jacobian.
#[inline(always)]
fn measure<S: SolverSpace, P: Precise>(
    coordinate: Coordinate,
    is_locked: bool,
    frames: &Frames<S, Double<P>>,
    near: P,
) -> (P, [Spatial<S, P>; 2]) {
    let Measure { value, forces, torques } =
        coordinate.measure(is_locked, frames, &Transmission::default(), Double(near));
    (value.0, [Spatial::new(forces[0], torques[0]), Spatial::new(forces[1], torques[1])])
}
