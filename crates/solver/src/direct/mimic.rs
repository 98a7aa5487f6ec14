//! A mimic's one row: the follower's position, less `ratio` times the leader's, is `offset`. Its Jacobian is made of
//! those of the two joints, and so reaches their first bodies too.

use super::axis::Axis;
use super::island::Edge;
use super::link::frames_of;
use super::node::Path;
use super::spatial::Spatial;
use crate::context::Records;
use crate::joint::Frames;
use crate::{Coordinate, SolverSpace, Transmission};
use scruff_math::Double;

#[derive(Clone, Debug)]
pub(super) struct Mimic<S: SolverSpace> {
    /// The follower, and the leader.
    sides: [Side<S>; 2],
    offset: f64,
    /// The Jacobian's parts for the joints' first bodies, where the bodies are about to be.
    pub next_housings: [Spatial<S>; 2],
}

#[derive(Clone, Debug)]
struct Side<S: SolverSpace> {
    nodes: [u32; 2],
    /// As the step began.
    frames: Frames<S, Double>,
    coordinate: Coordinate,
    weight: f64,
}

impl<S: SolverSpace> Mimic<S> {
    /// `axes` are the mimic's three. A joint that counts its own turns gives them to its axis.
    pub fn new(joints: [&Edge; 2], transmission: &Transmission<S>, axes: &mut [Axis<S>], records: &Records<S>) -> Self {
        let sides = [0, 1].map(|side| {
            let edge = joints[side];
            let coordinate = edge.layout.only_freedom::<S>().unwrap_or(Coordinate::Turn(0));
            let (states, _) = records.axes(records.joints.get(edge.id));
            if let Some(state) = edge.layout.find(coordinate).and_then(|row| states.get(row)) {
                axes[1 + side].next.0 = state.value.into();
            }
            let weight = if side == 0 { 1.0 } else { -f64::from(transmission.ratio) };
            Side { nodes: edge.nodes, frames: frames_of(|_| edge, records).0, coordinate, weight }
        });
        Self { sides, offset: transmission.offset.into(), next_housings: Default::default() }
    }

    /// Measures it where the nodes' paths lead.
    pub fn measure<'a>(&mut self, axes: &mut [Axis<S>], path: impl Fn(u32) -> &'a Path<S>) {
        axes[0].next.0 = -self.offset;
        for (index, Side { nodes, frames, coordinate, weight }) in self.sides.iter().enumerate() {
            let frames = frames.moved(&nodes.map(|node| path(node).progress));
            let measure = coordinate.measure(false, &frames, &Transmission::default(), Double(axes[1 + index].next.0));
            let [housing, body] =
                [0, 1].map(|end| Spatial::new(measure.forces[end], measure.torques[end]).times(*weight));
            axes[1 + index].next.0 = measure.value.0;
            axes[0].next.0 += weight * measure.value.0;
            (axes[0].next.1[index], self.next_housings[index]) = (body, housing);
        }
    }
}
