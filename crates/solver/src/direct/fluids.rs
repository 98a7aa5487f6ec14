//! An island's overlaps with fluids. They are no rows: buoyancy and drag act before the constraints, as forces do.

use super::island::Edge;
use super::node::Node;
use super::problem::Problem;
use super::spatial::{Spatial, narrow, widen};
use crate::SolverSpace;
use crate::body::{Cholesky, Motion, Response};
use crate::context::Records;
use crate::fluid::FluidRow;

#[derive(Clone, Copy, Debug)]
struct Bath<S: SolverSpace> {
    id: u32,
    nodes: [u32; 2],
    /// They scale each body's spin, as the row expects, and their inverses unscale it.
    roots: [Cholesky<S>; 2],
    scales: [Cholesky<S>; 2],
    row: FluidRow<S, f32>,
}

#[derive(Debug, Default)]
pub(super) struct Fluids<S: SolverSpace> {
    baths: Vec<Bath<S>>,
    /// What the rows are likely to give each body in this kick.
    expected: Vec<Spatial<S>>,
}

impl<S: SolverSpace> Bath<S> {
    fn scaled(&self, velocity: impl Fn(usize) -> Spatial<S>) -> [Motion<S>; 2] {
        [0, 1].map(|side| {
            let velocity = velocity(self.nodes[side] as usize);
            Motion::new(narrow(velocity.linear()), self.roots[side].apply_transposed(narrow(velocity.angular())))
        })
    }

    fn act(
        &mut self,
        nodes: &mut [Node<S>],
        velocities: &[Spatial<S>],
        expected: &[Spatial<S>],
        law: impl Fn(&mut FluidRow<S, f32>, &mut [Motion<S>; 2]),
    ) {
        let before = self.scaled(|index| {
            let mut velocity = nodes.get(index).map_or(velocities[index], Node::free_velocity);
            nodes.get(index).into_iter().for_each(|node| velocity.add(&node.response(&expected[index]), 1.0));
            velocity
        });
        let mut after = before;
        law(&mut self.row, &mut after);
        for side in 0..2 {
            if let Some(node) = nodes.get_mut(self.nodes[side] as usize) {
                let Motion { linear, angular } = after[side].minus(before[side]);
                node.add_free_velocity(&Spatial::new(
                    widen(linear),
                    widen(self.scales[side].apply_transposed(angular)),
                ));
            }
        }
    }
}

impl<S: SolverSpace> Fluids<S> {
    pub fn clear(&mut self) {
        self.baths.clear();
    }

    pub fn add(&mut self, edge: &Edge, records: &Records<S>) {
        let [(first, first_root), (second, second_root)] =
            edge.bodies.map(|body| Response::new(records.params.get(body), records.states.get(body).pose.rotation));
        let row = FluidRow::alone([first, second], records.immersions.get(edge.id));
        let (roots, scales) = ([first_root, second_root], [first.scale, second.scale]);
        self.baths.push(Bath { id: edge.id, nodes: edge.nodes, roots, scales, row });
    }

    /// Applies the buoyancy and drag of `duration` seconds. Drag sees the velocities that the rows will leave, or it
    /// would brake a light raft's leap, which its load never lets it make.
    pub fn act(&mut self, duration: f32, dt: f32, nodes: &mut [Node<S>], problem: &Problem<S>) {
        let (Self { baths, expected }, velocities) = (self, &problem.velocities);
        if baths.is_empty() {
            return;
        }
        expected.clear();
        expected.resize(velocities.len(), Spatial::default());
        for (row, side) in problem.rows.iter().flat_map(|row| [(row, 0), (row, 1)]) {
            expected[row.bodies[side] as usize].add(&row.jacobian[side], row.force * f64::from(duration));
        }
        baths.iter_mut().for_each(|bath| bath.act(nodes, velocities, expected, |row, both| row.lift(duration, both)));
        baths
            .iter_mut()
            .for_each(|bath| bath.act(nodes, velocities, expected, |row, both| row.drag(duration, dt, both)));
    }

    /// The bodies have moved at `velocities` for `time`.
    pub fn follow(&mut self, velocities: &[Spatial<S>], time: f64) {
        for bath in &mut self.baths {
            bath.row.follow(&bath.scaled(|index| velocities[index].times(time)));
        }
    }

    pub fn store(&self, records: &Records<S>) {
        self.baths.iter().for_each(|bath| records.immersions.own(bath.id as usize).impulses = bath.row.impulses());
    }
}
