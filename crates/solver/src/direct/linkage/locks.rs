//! A linkage's joints, each of which is perhaps a [`Point`], and some [axes](Axis).

use super::axis::{Axis, Reading};
use super::point::Point;
use crate::context::Records;
use crate::direct::island::Edge;
use crate::direct::kick::{Bulk, Kick, MAX_ERROR};
use crate::direct::link::{Levers, frames_of, store_loads};
use crate::direct::matrix::Matrix;
use crate::direct::node::{Node, Path};
use crate::direct::spatial::{Spatial, each_lane, widen_lanes};
use crate::joint::Frames;
use crate::{AxisState, Reaction, SolverSpace};
use scruff_math::prelude::*;
use scruff_math::{Double, Precise, Rot, Vect};
use std::ops::Range;

#[derive(Clone, Debug)]
struct Link<S: SolverSpace, P: Precise> {
    nodes: [u32; 2],
    axes: Range<usize>,
    /// Those of its axes that are locked, which come first.
    locks: Range<usize>,
    point: Option<Point<S, P>>,
    /// As the step began.
    frames: Frames<S, Double<P>>,
    /// Its force as the last solve left it, and its impulse in the step so far.
    present: Reaction<S, Double<P>>,
    total: Reaction<S, Double<P>>,
}

/// A link with the bodies in one place.
#[derive(Clone, Copy, Debug, Default)]
struct Place<S: SolverSpace, P: Precise> {
    levers: Levers<S, P>,
    gap: Vect<S, Double<P>>,
    /// That of its first frame.
    rotation: Rot<S, Double<P>>,
}

impl<S: SolverSpace, P: Precise> Place<S, P> {
    #[inline(always)]
    fn of(frames: &Frames<S, Double<P>>) -> Self {
        Self { levers: Levers::of(frames), gap: frames.anchors.gap(), rotation: frames.rotation() }
    }
}

#[derive(Debug, Default)]
struct Posture<S: SolverSpace, P: Precise> {
    links: Vec<Place<S, P>>,
    axes: Vec<Reading<S, P>>,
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
        self.here.links.clear();
        self.here.axes.clear();
        for index in 0..edges(0).len() {
            self.add(|lane| &edges(lane)[index], nodes, bulk, records);
        }
        self.ahead.links.resize(self.links.len(), Place::default());
        self.ahead.axes.resize(self.axes.len(), Reading::default());
    }

    #[inline(always)]
    fn add<'a>(
        &mut self,
        edge: impl Fn(usize) -> &'a Edge,
        nodes: &[Node<S, P>],
        bulk: &Bulk<P>,
        records: &Records<S>,
    ) {
        let (&Edge { layout, nodes: ends, .. }, rate) = (edge(0), f64::from(records.tuning.inverse_h));
        let (joints, frames) = (each_lane::<P, _>(&records.joints, |lane| edge(lane).id), frames_of(&edge, records).0);
        let arms = [frames.anchors.arms[0].length().0, frames.anchors.arms[1].length().0];
        let scales = bulk.scales(ends.map(|node| nodes.get(node as usize)), arms);
        let states = |lane: usize| &*records.own_axis_states(joints[lane]);

        let (mut point, mut slides, first) = (None, 0, self.axes.len());
        if layout.has_point::<S>() {
            let impulse: Vect<S, Double<P>> = match layout.is_pivot::<S>() {
                true => widen_lanes(|lane| joints[lane].loads.pivot_impulse),
                false => {
                    frames.rotation().rotate(widen_lanes(|lane| Vect::<S>::from_fn(|axis| states(lane)[axis].stop)))
                }
            };
            (point, slides) = (Some(Point::new(scales.linear, scales.size, impulse * Double(rate.into()))), S::DIM);
        }
        for index in slides..layout.len() {
            let force = P::from_lanes(|lane| f64::from(states(lane)[index].stop) * rate);
            let axis = Axis::new(layout.get(index), scales.of(layout.get(index).0.is_angle()), force);
            self.here.axes.push(axis.read(&frames, P::from_lanes(|lane| states(lane)[index].value.into())));
            self.axes.push(axis);
        }
        self.here.links.push(Place::of(&frames));
        let (axes, locks, total) =
            (first..self.axes.len(), first..first + layout.locks() - slides, Reaction::default());
        self.links.push(Link { nodes: ends, axes, locks, point, frames, present: total, total });
    }

    /// A speed that is as good as none.
    #[inline(always)]
    pub fn negligible_speed(&self) -> P {
        match (self.links.iter().find_map(|link| link.point.as_ref()), self.axes.first()) {
            (Some(Point { scale, .. }), _) | (_, Some(Axis { scale, .. })) => scale.speed,
            (None, None) => P::default(),
        }
    }

    /// The lanes in which no lock is open by more than `times` what is tolerated.
    #[inline(always)]
    pub fn are_closed(&self, times: f64) -> P::Mask {
        let mut worst = P::default();
        for (link, place) in self.links.iter().zip(&self.here.links) {
            if let Some(point) = &link.point {
                worst = worst.at_least(point.error(place.gap));
            }
        }
        for (axis, reading) in self.axes.iter().zip(&self.here.axes) {
            worst = worst.at_least(axis.error(reading.value));
        }
        worst.not_above(P::from(times * MAX_ERROR))
    }

    #[inline(always)]
    pub fn begin_kick(&mut self, velocities: &[Spatial<S, P>]) {
        for (link, place) in self.links.iter_mut().zip(&self.here.links) {
            let ends = link.nodes.map(|node| &velocities[node as usize]);
            if let Some(point) = &mut link.point {
                point.begin_kick(&place.levers.arms, ends);
            }
            for index in link.axes.clone() {
                self.axes[index].begin_kick(Spatial::dot_both(&self.here.axes[index].jacobian, ends));
            }
        }
    }

    /// Adds `weight × Jᵀ J` for each lock.
    #[inline(always)]
    pub fn stiffen(&self, matrix: &mut Matrix<S, P>) {
        for (link, place) in self.links.iter().zip(&self.here.links) {
            if let Some(point) = &link.point {
                matrix.add_point(link.nodes, &place.levers.arms, point.scale.rigid_weight);
            }
            if !link.locks.is_empty() {
                let row = |index: usize| (&self.here.axes[index].jacobian, self.axes[index].scale.rigid_weight);
                matrix.add_rows(link.nodes, link.locks.clone().map(row));
            }
        }
    }

    /// Adds the impulses that the locks' laws give at their present speeds.
    #[inline(always)]
    pub fn push(&mut self, kick: &Kick, imbalances: &mut [Spatial<S, P>]) {
        for (link, place) in self.links.iter_mut().zip(&self.here.links) {
            let mut sums = match &mut link.point {
                Some(point) => point.impulses(&place.levers.arms, kick),
                None => [Spatial::default(); 2],
            };
            for index in link.locks.clone() {
                let (impulse, jacobian) = (self.axes[index].impulse(kick), &self.here.axes[index].jacobian);
                sums[0].add(&jacobian[0], impulse);
                sums[1].add(&jacobian[1], impulse);
            }
            for side in 0..2 {
                imbalances[link.nodes[side] as usize].add(&sums[side], P::from(1.0));
            }
        }
    }

    /// Follows the `changes` of velocity in the `solving` lanes, and gives the work that the locks do in this kick.
    #[inline(always)]
    pub fn advance(&mut self, changes: &[Spatial<S, P>], solving: P::Mask, kick: &Kick) -> P {
        let mut work = P::default();
        for (link, place) in self.links.iter_mut().zip(&self.here.links) {
            let ends = link.nodes.map(|node| &changes[node as usize]);
            if let Some(point) = &mut link.point {
                work += point.advance(&place.levers.arms, ends, solving, kick);
            }
            for index in link.axes.clone() {
                work +=
                    self.axes[index].advance(Spatial::dot_both(&self.here.axes[index].jacobian, ends), solving, kick);
            }
        }
        work.times(0.5)
    }

    /// Loads the nodes with the locks' forces.
    #[inline(always)]
    pub fn load_nodes(&mut self, nodes: &mut [Node<S, P>]) {
        for (link, Place { levers, .. }) in self.links.iter_mut().zip(&self.here.links) {
            link.present = Reaction::default();
            if !link.locks.is_empty() {
                let mut wrench = Spatial::default();
                for index in link.locks.clone() {
                    wrench.add(&self.here.axes[index].jacobian[1], self.axes[index].force);
                }
                link.present = levers.reaction(&wrench);
            }
            if let Some(point) = &link.point {
                link.present.force += point.force;
            }
            levers.load(&link.present, link.nodes, nodes);
        }
    }

    /// Measures each joint where `paths` lead, which is `time` ahead, and takes its curvatures from that. It gives how
    /// wrong the old ones were, at worst, as an angle or as a share of a body's size.
    #[inline(always)]
    pub fn look_ahead(&mut self, paths: &[Path<S, P>], time: f64) -> P {
        let mut worst = P::default();
        for ((link, here), ahead) in self.links.iter_mut().zip(&self.here.links).zip(&mut self.ahead.links) {
            let [first, second] = link.nodes.map(|node| &paths[node as usize]);
            let frames = link.frames.moved(&[first.progress, second.progress]);
            *ahead = Place::of(&frames);
            if let Some(point) = &mut link.point {
                worst = worst.at_least(point.look_ahead(ahead.gap - here.gap, time));
            }
            for index in link.axes.clone() {
                let (reading, error) = self.axes[index].look_ahead(self.here.axes[index].value, &frames, time);
                (self.ahead.axes[index], worst) = (reading, worst.at_least(error));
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
        let write = |state: &mut AxisState, value: f64, force: f64| {
            let stop = (force * f64::from(records.tuning.h)) as f32;
            *state = AxisState { value: value as f32, stop, former_value: state.value, ..AxisState::default() };
        };
        for ((link, place), edge) in self.links.iter().zip(&self.here.links).zip(edges) {
            let states = records.own_axis_states(records.joints.get(edge.id));
            let (slides, others) = states.split_at_mut(states.len() - link.axes.len());
            if let (Some(point), [_, ..]) = (&link.point, &*slides) {
                let (gap, force) = (place.rotation.unrotate(place.gap), place.rotation.unrotate(point.force));
                for (axis, state) in slides.iter_mut().enumerate() {
                    write(state, gap[axis].0.lane(lane), force[axis].0.lane(lane));
                }
            }
            for (state, index) in others.iter_mut().zip(link.axes.clone()) {
                write(state, self.here.axes[index].value.lane(lane), self.axes[index].force.lane(lane));
            }
            store_loads(edge.id, link.present.force, &link.total, lane, records);
        }
    }
}
