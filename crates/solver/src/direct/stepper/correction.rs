//! The correction of positions, which removes errors without giving bodies any speed.

use super::Stepper;
use crate::SolverSpace;
use crate::direct::kick::{MAX_CORRECTING_TURN, MAX_ERROR, MAX_SOLVES};
use crate::direct::manifold::Manifold;
use crate::direct::spatial::Spatial;
use scruff_math::prelude::*;
use scruff_math::{Double, Precise};

impl<S: SolverSpace> Stepper<S> {
    pub(super) fn needs_correction(&self, time_left: f64) -> bool {
        self.joints.error(time_left) > 1.0 || self.manifolds.iter().any(|manifold| manifold.error() > 1.0)
    }

    /// Moves bodies as little as will close the joints and part the contacts, and leaves their velocities alone.
    pub(super) fn correct_positions(&mut self, time_left: f64) {
        if !self.needs_correction(time_left) {
            return;
        }
        self.guesses.clone_from(&self.problem.velocities);
        let cones = std::mem::take(&mut self.problem.cones);
        for _ in 0..MAX_SOLVES {
            let Self { problem, nodes, .. } = self;
            self.joints.aim_correction(time_left, &mut problem.rows, nodes);
            self.manifolds.iter().for_each(|manifold| manifold.aim_correction(&mut problem.rows));
            for (index, node) in nodes.iter_mut().enumerate() {
                let load = std::mem::take(&mut node.load);
                problem.set_body(index, node.stiffened_mass(&load, 1.0), Spatial::default());
            }
            problem.velocities.fill(Spatial::default());
            problem.measure_speeds();
            problem.solve();

            let turns = problem.velocities.iter().map(|shift| shift.angular().length().0 / MAX_CORRECTING_TURN);
            let travels = problem.velocities.iter().map(|shift| shift.linear().length().0 / self.bulk.most_travel);
            let share = 1.0 / turns.chain(travels).fold(1.0, f64::at_least);
            let distance = self.distance_in(share);
            self.look_ahead(share);
            self.drift(share);
            if self.joints.is_empty() || distance < MAX_ERROR || !self.needs_correction(time_left) {
                break;
            }
        }
        self.problem.cones = cones;
        self.problem.velocities.clone_from(&self.guesses);
    }

    /// Takes the energy that the first correction has given from the bodies' spins. A faceted wheel sinks a little on
    /// each new corner, and would otherwise roll for ever on being lifted out.
    pub(super) fn pay_for_lift(&mut self) {
        let lift: f64 = self.nodes.iter().zip(&self.paths).map(|(node, path)| node.lift_along(path)).sum();
        if lift <= 0.0 || !self.joints.is_empty() || !self.manifolds.iter().any(Manifold::pivots) {
            return;
        }
        let spins = self.problem.velocities.iter().map(|velocity| Spatial::new(Linear::zero(), velocity.angular()));
        let energy: f64 = self.nodes.iter().zip(spins).map(|(node, spin)| node.kinetic_energy(&spin)).sum();
        let share = Double((1.0 - lift / energy).at_least(0.0).sqrt());
        for (node, velocity) in self.nodes.iter_mut().zip(&mut self.problem.velocities) {
            *velocity = Spatial::new(velocity.linear(), velocity.angular() * share);
            node.restart(velocity);
        }
    }
}
