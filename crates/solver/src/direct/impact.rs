//! Bounces, which take no time and so lie between two runs of substeps.
//!
//! An impact has two phases. *Compression* stops every point that strikes. *Expansion* gives each of them `e` times
//! that impulse again, with friction in both. All points that strike together are solved together, which keeps a
//! symmetric hit symmetric. A loose neighbour is left out until it is struck in its turn, so a blow runs along a row
//! (after Smith and others, "Reflections on simultaneous impact", 2012).

use super::joints::Joints;
use super::manifold::{Manifold, keep_to_budgets};
use super::node::Node;
use super::problem::Problem;
use super::row::Row;
use super::spatial::Spatial;
use crate::{Settings, SolverSpace};
use scruff_math::Precise;

/// The most impacts at one moment. What still approaches after them does not bounce.
const MAX_ROUNDS: usize = 64;

/// The parts of an island that impacts act on.
pub(super) struct Impacts<'a, S: SolverSpace> {
    pub problem: &'a mut Problem<S>,
    pub nodes: &'a [Node<S>],
    pub joints: &'a mut Joints<S>,
    pub manifolds: &'a mut [Manifold<S>],
    /// The velocities that a phase begins with.
    pub before: &'a mut Vec<Spatial<S>>,
}

impl<S: SolverSpace> Impacts<'_, S> {
    /// Bounces all that strikes now, with `time_left` until the step's end, and gives the time until the next strike.
    pub fn resolve(&mut self, time_left: f64, settings: &Settings<S>) -> f64 {
        let (threshold, dt) = (f64::from(settings.bounce_threshold), f64::from(settings.dt));
        self.problem.measure_speeds();
        for _ in 0..MAX_ROUNDS {
            let timed = self.manifolds.iter_mut().filter(|manifold| manifold.times_impacts());
            if !timed.fold(false, |any, manifold| manifold.find_strikes(&self.problem.rows, threshold, dt) | any) {
                break;
            }
            self.bounce(time_left);
        }
        let timed = self.manifolds.iter_mut().filter(|manifold| manifold.times_impacts());
        timed.map(|manifold| manifold.await_impacts(&self.problem.rows, threshold)).fold(f64::INFINITY, f64::at_most)
    }

    fn bounce(&mut self, time_left: f64) {
        self.joints.aim_impact(time_left, &mut self.problem.rows);
        self.manifolds.iter().for_each(|manifold| manifold.aim_compression(&mut self.problem.rows));
        let loss = -self.solve().iter().sum::<f64>();
        if loss < 0.0 {
            // Only a solve that has failed gains energy here.
            return self.shorten(0.0);
        }
        self.tally();
        if !self.manifolds.iter().any(Manifold::bounces) {
            return;
        }
        self.joints.aim_impact(time_left, &mut self.problem.rows);
        self.manifolds.iter().for_each(|manifold| manifold.aim_expansion(&mut self.problem.rows));
        let [linear, square] = self.solve();
        // Friction and unlike restitutions can make an expansion give back more than the compression took.
        if linear + square > loss && square > 0.0 {
            let root = (linear * linear + 4.0 * square * loss.at_least(0.0)).sqrt();
            self.shorten(((root - linear) / (2.0 * square)).clamped(0.0, 1.0));
        }
        self.tally();
    }

    /// A share `s` of the impulses that it finds does the work `s a + s² b`, and it gives `[a, b]`.
    fn solve(&mut self) -> [f64; 2] {
        let Self { problem, nodes, manifolds, before, .. } = self;
        before.clone_from(&problem.velocities);
        for (index, node) in nodes.iter().enumerate() {
            problem.set_body(index, node.mass_matrix(), node.momentum_at(&before[index]));
        }
        // A belt's or a winch's own work is left out, by measuring each speed from the one that its row aims for.
        problem.rows.iter_mut().for_each(|row| row.former_speed = row.speed - row.offset / row.weight);
        problem.solve();
        // Rigid rows give a little. Leaning on the first answer takes that out, so that an elastic ball loses nothing.
        let is_armature = |row: &Row<S>| row.is_equality() && row.weight < row.scale.rigid_weight;
        problem.rows.iter_mut().filter(|row| !is_armature(row)).for_each(|row| row.offset += row.impulse);
        problem.solve();
        keep_to_budgets(manifolds, problem);
        let linear = problem.rows.iter().filter(|row| row.impulse != 0.0).map(|row| row.impulse * row.former_speed);
        let squares = nodes.iter().zip(&problem.velocities).zip(&**before).map(|((node, &(mut change)), before)| {
            change.add(before, -1.0);
            node.kinetic_energy(&change)
        });
        [linear.sum(), squares.sum()]
    }

    fn shorten(&mut self, share: f64) {
        for (velocity, compressed) in self.problem.velocities.iter_mut().zip(&*self.before).take(self.nodes.len()) {
            *velocity = velocity.times(share);
            velocity.add(compressed, 1.0 - share);
        }
        self.problem.rows.iter_mut().for_each(|row| row.impulse *= share);
        self.problem.measure_speeds();
    }

    fn tally(&mut self) {
        self.joints.tally_impact(&self.problem.rows);
        self.manifolds.iter_mut().for_each(|manifold| manifold.tally(&self.problem.rows));
    }
}
