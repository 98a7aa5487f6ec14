//! One island's step, by the leapfrog rule with constraints on positions (RATTLE: Andersen, 1983).
//!
//! ```text
//!  correct positions ─► ½ kick ► drift ► kick ► drift ► … ► drift ► ½ kick ─► check energy
//! ```
//!
//! A *kick* solves for the impulses that leave every joint as it is after the drift that follows. The last one has no
//! drift, and makes the velocities agree with the joints. No impulse corrects an error, so none adds energy for that.
//! A [bounce](super::impact) splits the step into two such runs.

mod correction;

use super::articulation::Articulation;
use super::calm::Calm;
use super::fluids::Fluids;
use super::impact::Impacts;
use super::island::Island;
use super::joints::Joints;
use super::kick::{
    Bulk, DRIFT_TOLERANCE, Kick, MAX_DRIFT_ERROR, MAX_SOLVES, MAX_STIFFENING, MAX_TURN, MAX_VISIBLE_ERROR, REFINEMENT,
    Run, tolerated_gain,
};
use super::manifold::{Manifold, keep_to_budgets};
use super::node::{Node, Path, gyroscopic_error, velocity_of};
use super::problem::Problem;
use super::spatial::Spatial;
use crate::SolverSpace;
use crate::context::Records;
use crate::graph::ConstraintKind;
use scruff_math::prelude::*;
use scruff_math::{Double, Precise};

/// The most runs of substeps, each of which ends at a bounce. Later ones wait for the next step.
const MAX_RUNS: usize = 8;

/// A turn by this much (rad), or a move by this share of a body's size, leaves Jacobians and inertias as they are.
/// Forces lag behind such a move, which feeds any swing that is not far wider.
const MAX_STALENESS: f64 = 1e-7;

#[derive(Debug, Default)]
pub(crate) struct Stepper<S: SolverSpace> {
    articulation: Articulation<S>,
    problem: Problem<S>,
    nodes: Vec<Node<S>>,
    joints: Joints<S>,
    manifolds: Vec<Manifold<S>>,
    /// Whether any Jacobian changes as bodies move.
    is_curved: bool,
    fluids: Fluids<S>,
    /// For every body of the problem.
    paths: Vec<Path<S>>,
    next_paths: Vec<Path<S>>,
    guesses: Vec<Spatial<S>>,
    bulk: Bulk,
    /// How far bodies have gone since the Jacobians were made, as [`MAX_STALENESS`] measures it.
    staleness: f64,
    next_staleness: f64,
    audit: Audit,
}

/// What tells whether a step can stand.
#[derive(Clone, Copy, Debug, Default)]
struct Audit {
    /// The work of what can do none.
    gain: f64,
    drift_error: f64,
    speed_limits: usize,
}

impl<S: SolverSpace> Stepper<S> {
    /// Moves an island through `share` of a step. It refuses, and says so, if a factorisation would take more than
    /// `budget` products of blocks.
    pub fn step(&mut self, island: &mut Island, budget: usize, share: f64, records: &Records<S>) -> bool {
        let span = share * f64::from(records.tuning.settings.dt);
        let calm = Calm::of(island, span, records);
        if self.articulation.step(island, calm, span, records) {
            return true;
        }
        if !self.can_afford(island, budget) {
            return false;
        }
        if calm.is_some_and(|calm| self.stays_calm(island, calm, span, records)) {
            self.store(island, records);
        } else {
            self.step_in_full(island, span, records);
        }
        true
    }

    /// Finds an island's couplings, and says whether a factorisation takes at most `budget` products of blocks.
    pub fn can_afford(&mut self, island: &mut Island, budget: usize) -> bool {
        island.couple::<S>();
        self.problem.matrix.pattern.analyze(island.bodies.len(), &island.couplings, budget)
    }

    /// Moves an island whose couplings have been found through `span`, with no shortcut.
    pub fn step_in_full(&mut self, island: &Island, span: f64, records: &Records<S>) {
        self.problem.matrix.pattern.analyze(island.bodies.len(), &island.couplings, usize::MAX);
        let mut substeps = records.tuning.settings.substeps;
        for attempt in 0..3 {
            self.load(island, span, records);
            substeps *= match attempt {
                0 => self.substeps_for_spin(records.tuning.h.into()),
                1 => REFINEMENT,
                _ => 1,
            };
            self.correct_positions(span);
            self.pay_for_lift();
            if self.take_runs(span, substeps, attempt == 2, records) {
                break;
            }
        }
        self.store(island, records);
    }

    fn stays_calm(&mut self, island: &Island, calm: Calm, span: f64, records: &Records<S>) -> bool {
        self.load(island, span, records);
        if self.needs_correction(span) {
            return false;
        }
        self.take_substeps(calm.run(span), records);
        let bodies = self.nodes.iter().zip(&self.paths).zip(&self.problem.velocities);
        calm.has_lasted(span, bodies.map(|((node, path), velocity)| (path.shift(), *velocity, node.size)))
    }

    fn load(&mut self, island: &Island, span: f64, records: &Records<S>) {
        let Self { problem, nodes, .. } = self;
        nodes.clear();
        nodes.extend(island.bodies.iter().map(|&id| Node::new(|_| id, records)));
        problem.simd = records.simd;
        problem.clear(nodes.len());
        problem
            .velocities
            .extend(island.bodies.iter().chain(&island.drivers).map(|&id| velocity_of(records.states.get(id))));
        problem.velocities.push(Spatial::default());
        self.paths.clear();
        self.paths.resize(problem.velocities.len(), Path::default());
        self.bulk = Bulk::of(nodes, |_| &island.bodies, records);
        (self.staleness, self.audit) = Default::default();

        self.joints.clear();
        self.manifolds.clear();
        self.fluids.clear();
        for edge in &island.edges {
            match edge.kind {
                ConstraintKind::Joint => self.joints.add(edge, &island.edges, nodes, &self.bulk, records, problem),
                ConstraintKind::Contact => {
                    let scales = self.bulk.scales(edge.nodes.map(|node| nodes.get(node as usize)), [0.0; 2]);
                    self.manifolds.push(Manifold::new(edge, &scales, span, records, problem));
                }
                ConstraintKind::Fluid => self.fluids.add(edge, records),
            }
        }
        self.is_curved = !self.joints.is_empty() || self.manifolds.iter().any(Manifold::moves);
        if self.joints.is_empty() && !island.drivers.is_empty() {
            self.spare_from_crushing(island.drivers.len());
        }
    }

    /// A kinematic body cannot be stopped, so it passes through what it would otherwise squeeze out like a pip. A
    /// mechanism is left out, since its motors may press with any force.
    fn spare_from_crushing(&mut self, drivers: usize) {
        self.problem.measure_speeds();
        let nodes = self.nodes.iter().zip(&self.problem.velocities);
        let impulse = nodes.map(|(node, velocity)| node.most_impulse(velocity, self.bulk.dt)).sum();
        let drivers = self.nodes.len()..self.nodes.len() + drivers;
        for manifold in self.manifolds.iter_mut().filter(|manifold| drivers.contains(&(manifold.driver() as usize))) {
            manifold.spare(&self.problem, self.bulk.mass, impulse);
        }
    }

    fn substeps_for_spin(&self, h: f64) -> u32 {
        let spins = self.problem.velocities.iter().map(|velocity| velocity.angular().length_squared().0);
        let turn = spins.fold(0.0, f64::at_least).sqrt() * h;
        if self.is_curved { 1 + ((turn / MAX_TURN) as u32).min(REFINEMENT - 1) } else { 1 }
    }

    /// Goes through `span`, at `substeps` to a whole step, and says whether the result can stand.
    fn take_runs(&mut self, span: f64, substeps: u32, is_cautious: bool, records: &Records<S>) -> bool {
        let (h, mut time_left) = (self.bulk.dt / f64::from(substeps), span);
        let times_impacts = self.manifolds.iter().any(Manifold::times_impacts);
        for run in 1..=MAX_RUNS {
            let mut length = time_left;
            if times_impacts {
                let Self { problem, nodes, joints, manifolds, guesses, .. } = self;
                let mut impacts = Impacts { problem, nodes, joints, manifolds, before: guesses };
                let next = impacts.resolve(time_left, &records.tuning.settings);
                length = if run < MAX_RUNS && next < 0.999 * time_left { next } else { time_left };
                nodes.iter_mut().zip(&problem.velocities).for_each(|(node, velocity)| node.restart(velocity));
            }
            time_left -= length;
            let mut substeps = Run::new(length, 1 + (0.999_99 * length / h) as u32);
            (substeps.time_after, substeps.is_cautious) = (time_left, is_cautious);
            self.take_substeps(substeps, records);
            if time_left == 0.0 {
                break;
            }
        }
        self.can_stand(h, records)
    }

    fn take_substeps(&mut self, run: Run, records: &Records<S>) {
        self.adopt_loads(run.h, true);
        if self.joints.has_own_loads {
            self.problem.measure_speeds();
            self.joints.note_speeds(&self.problem.rows, 0.0);
        }
        for (index, kick) in run.kicks().enumerate() {
            let is_last = kick.drift == 0.0;
            if is_last && self.joints.error(run.time_after) > MAX_VISIBLE_ERROR {
                self.correct_positions(run.time_after);
            }
            if kick.is_lone() {
                self.problem.measure_speeds();
                self.look_ahead(kick.lead);
                self.drift(kick.lead);
            }
            self.kick(&kick, index == 0, records);
            if !is_last {
                self.nodes
                    .iter_mut()
                    .zip(&self.problem.velocities)
                    .for_each(|(node, v)| node.carry_momentum(v, kick.drift));
                self.drift(kick.drift);
            }
        }
    }

    fn can_stand(&self, h: f64, records: &Records<S>) -> bool {
        let energy: f64 = self.nodes.iter().zip(&self.problem.velocities).map(|(node, v)| node.kinetic_energy(v)).sum();
        let speed = self.problem.rows.first().map_or(0.0, |row| row.scale.speed);
        self.audit.gain <= tolerated_gain(energy, self.bulk.mass, speed, h, &records.tuning.settings)
            && self.audit.drift_error <= MAX_DRIFT_ERROR
    }

    fn kick(&mut self, kick: &Kick, is_first: bool, records: &Records<S>) {
        let Self { problem, nodes, .. } = self;
        nodes.iter_mut().zip(&problem.velocities).for_each(|(node, velocity)| node.accelerate(velocity, kick.duration));
        self.fluids.act(kick.duration as f32, records.tuning.settings.dt, nodes, problem);
        problem.measure_speeds();
        problem.rows.iter_mut().for_each(|row| row.former_speed = row.speed);
        if is_first && !kick.is_cautious {
            self.check_drift(kick);
        }

        let mut former_error = f64::INFINITY;
        for solve in 1..=MAX_SOLVES {
            self.solve(kick, records);
            let mut work = self.stiffness_work(kick);
            let has_stiffened = self.adopt_loads(kick.h, solve == 1);
            let error = self.check_drift(kick);
            let is_done = !has_stiffened && (error <= DRIFT_TOLERANCE || error >= former_error || kick.is_cautious);
            if is_done || solve == MAX_SOLVES {
                let passive = self.problem.rows.iter().filter(|row| row.is_passive);
                work += passive.map(|row| 0.5 * row.impulse * (row.former_speed + row.speed)).sum::<f64>();
                self.audit.gain += work;
                self.audit.drift_error = self.audit.drift_error.at_least(error);
                break;
            }
            former_error = if has_stiffened { f64::INFINITY } else { error };
        }
        self.joints.tally(kick.duration);
        if self.joints.has_own_loads {
            self.joints.note_speeds(&self.problem.rows, kick.drift);
        }
        self.manifolds.iter_mut().for_each(|manifold| manifold.tally(&self.problem.rows));
    }

    fn solve(&mut self, kick: &Kick, records: &Records<S>) {
        let (problem, settings) = (&mut self.problem, &records.tuning.settings);
        self.guesses.clone_from(&problem.velocities);
        for (index, node) in self.nodes.iter().enumerate() {
            let (mass, momentum) = node.equation(&self.guesses[index], kick);
            problem.set_body(index, mass, momentum);
        }
        if kick.is_cautious {
            self.joints.forget_curvatures();
        }
        self.joints.aim(kick, &mut problem.rows);
        self.manifolds.iter().for_each(|manifold| manifold.aim(kick, &mut problem.rows));
        if !(kick.is_lone() && problem.is_in_equilibrium()) {
            problem.solve();
        }
        keep_to_budgets(&self.manifolds, problem);
        let rate = 1.0 / kick.duration;
        problem.rows.iter_mut().for_each(|row| row.force = row.impulse * rate);

        let limits = [settings.max_speed, settings.max_spin].map(Double::splat);
        let mut count = 0;
        for velocity in &mut problem.velocities[..self.nodes.len()] {
            let (linear, angular) = (velocity.linear(), velocity.angular());
            if linear.length_squared().above(limits[0] * limits[0])
                || angular.length_squared().above(limits[1] * limits[1])
            {
                *velocity = Spatial::new(linear.capped(limits[0]), angular.capped(limits[1]));
                count += 1;
            }
        }
        if count > 0 {
            self.audit.speed_limits += count;
            problem.measure_speeds();
        }
    }

    fn stiffness_work(&self, kick: &Kick) -> f64 {
        let nodes = self.nodes.iter().zip(&self.problem.velocities).filter(|_| !self.joints.is_empty());
        nodes.map(|(node, velocity)| node.stiffness_work(velocity, kick)).sum()
    }

    /// Brings geometric stiffness up to date with the rows' forces, and says whether the last solve had too little.
    fn adopt_loads(&mut self, h: f64, may_fall: bool) -> bool {
        if self.joints.is_empty() {
            return false;
        }
        self.joints.load(&self.problem.rows, &mut self.nodes);
        self.nodes.iter_mut().filter_map(|node| node.adopt_load(h, may_fall)).fold(0.0, f64::at_least) > MAX_STIFFENING
    }

    /// Looks where the present velocities lead, and gives how far the last solve misjudged that.
    fn check_drift(&mut self, kick: &Kick) -> f64 {
        if kick.drift == 0.0 {
            return 0.0;
        }
        let swerving = self.look_ahead(kick.drift);
        let error = gyroscopic_error(&self.nodes, &self.guesses, &self.problem.velocities, kick.drift);
        error.at_least(swerving).at_least(self.joints.update_curvatures(&self.problem.rows, kick.drift))
    }

    /// How far bodies go in `time`, as [`MAX_STALENESS`] measures it.
    fn distance_in(&self, time: f64) -> f64 {
        let squares = self.problem.velocities.iter().enumerate().map(|(index, velocity)| {
            let size = self.nodes.get(index).unwrap_or(&self.nodes[0]).size;
            let travel = if self.is_curved { velocity.linear().length_squared().0 / (size * size) } else { 0.0 };
            travel + velocity.angular().length_squared().0
        });
        squares.fold(0.0, f64::at_least).sqrt() * time
    }

    /// Gives how far the contacts' rows had misjudged the way there, as a share of a body's size.
    fn look_ahead(&mut self, time: f64) -> f64 {
        self.next_paths.clear();
        self.next_paths.extend(self.paths.iter().zip(&self.problem.velocities).map(|(path, v)| path.after(v, time)));
        self.next_staleness = self.staleness + self.distance_in(time);
        if self.next_staleness <= MAX_STALENESS {
            self.joints.follow_rates(&self.problem.rows, time);
        } else {
            self.problem.simd.compile(
                #[inline(always)]
                || self.joints.look_ahead(&self.next_paths, &self.problem.rows, time),
            );
        }
        let Problem { velocities, rows, .. } = &self.problem;
        let moving = self.manifolds.iter_mut().filter(|manifold| manifold.moves());
        time * moving.map(|manifold| manifold.look_ahead(&self.next_paths, velocities, rows)).fold(0.0, f64::at_least)
    }

    /// Moves the bodies to where the last look ahead was.
    fn drift(&mut self, time: f64) {
        std::mem::swap(&mut self.paths, &mut self.next_paths);
        self.manifolds.iter_mut().for_each(|manifold| manifold.follow(&self.problem.rows, time));
        self.fluids.follow(&self.problem.velocities, time);
        self.staleness = self.next_staleness;
        if self.staleness <= MAX_STALENESS {
            return self.joints.arrive_nearby();
        }
        self.staleness = 0.0;
        self.joints.arrive(&mut self.problem);
        self.manifolds
            .iter()
            .filter(|manifold| manifold.moves())
            .for_each(|manifold| manifold.arrive(&mut self.problem.rows));
        self.problem.is_factored &= !self.is_curved;
        if S::DIM == 3 {
            self.nodes.iter_mut().zip(&self.paths).for_each(|(node, path)| node.turn_inertia(path.progress.rotation));
        }
    }

    fn store(&self, island: &Island, records: &Records<S>) {
        for ((&body, path), velocity) in island.bodies.iter().zip(&self.paths).zip(&self.problem.velocities) {
            path.finish(velocity, 0, body, records);
        }
        self.joints.store(&self.problem.rows, records);
        self.manifolds.iter().for_each(|manifold| manifold.store(&self.problem.rows, records));
        self.fluids.store(records);
        if self.audit.speed_limits > 0 {
            records.findings().speed_limits += self.audit.speed_limits;
        }
    }
}
