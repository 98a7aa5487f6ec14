//! One island's step, by the leapfrog rule with constraints on positions (RATTLE: Andersen, 1983).
//!
//! ```text
//!  correct positions ─► ½ kick ► drift ► kick ► drift ► … ► drift ► ½ kick ─► check energy
//! ```
//!
//! A *kick* solves for the impulses that leave every joint as it is after the drift that follows. The last one has no
//! drift, and makes the velocities agree with the joints. No impulse corrects an error, so none adds energy for that.

use super::contacts::Contacts;
use super::fluids::Fluids;
use super::island::Island;
use super::joints::Joints;
use super::kick::{Bulk, Kick, MAX_ERROR};
use super::node::{Node, Path, velocity_of};
use super::problem::Problem;
use super::spatial::{Bounded, Spatial, widen};
use crate::SolverSpace;
use crate::context::Records;
use crate::graph::ConstraintKind;
use scruff_math::prelude::*;
use scruff_math::{Double, Vect};

/// A jointed body turns by at most this much in a substep (rad), if need be by taking more of them.
const MAX_TURN: f64 = 0.5;

/// A step that went wrong is taken again with this many times the substeps.
const REFINEMENT: u32 = 4;

/// A step has gone wrong if constraints added more than this share to the kinetic energy.
const MAX_GAIN: f64 = 2e-4;

/// A kick is solved again until its drift is right to this angle (rad), or share of a body's size or of its spin's energy.
const DRIFT_TOLERANCE: f64 = 1e-5;

/// A step has gone wrong if some drift is left further out than this.
const MAX_DRIFT_ERROR: f64 = 1e-2;

/// Joints that are left open by this many times what is tolerated are closed before the step ends.
const MAX_VISIBLE_ERROR: f64 = 10.0;

/// The most solves in a kick, or in a correction of positions.
const MAX_SOLVES: usize = 5;

/// Jacobians and inertias serve until a body has turned by this much (rad), or moved by this share of its size.
const STILLNESS: f64 = 1e-5;

/// A body turns by at most this much in one correction of positions (rad), within which the Jacobians hold.
const MAX_CORRECTING_TURN: f64 = 0.3;

#[derive(Debug, Default)]
pub(crate) struct Stepper<S: SolverSpace> {
    problem: Problem<S>,
    nodes: Vec<Node<S>>,
    joints: Joints<S>,
    contacts: Contacts<S>,
    fluids: Fluids<S>,
    /// For every body of the problem.
    paths: Vec<Path<S>>,
    next_paths: Vec<Path<S>>,
    guesses: Vec<Spatial<S>>,
    bulk: Bulk,
    /// How far bodies have gone since the Jacobians were made, as [`STILLNESS`] measures it.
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
    /// Refuses, and says so, if a factorisation would take more than `budget` products of blocks.
    pub fn step(&mut self, island: &mut Island, budget: usize, records: &Records<S>) -> bool {
        island.couple::<S>();
        if !self.problem.matrix.pattern.analyze(island.bodies.len(), &island.couplings, budget) {
            return false;
        }
        let mut substeps = records.tuning.settings.substeps;
        for attempt in 0..3 {
            self.load(island, records);
            substeps *= match attempt {
                0 => self.substeps_for_spin(records.tuning.h.into()),
                1 => REFINEMENT,
                _ => 1,
            };
            self.correct_positions(self.bulk.dt);
            if self.take_substeps(substeps, attempt == 2, records) {
                break;
            }
        }
        self.store(records);
        true
    }

    fn load(&mut self, island: &Island, records: &Records<S>) {
        let Self { problem, nodes, .. } = self;
        let settings = &records.tuning.settings;
        nodes.clear();
        nodes.extend(
            island.bodies.iter().map(|&id| Node::new(id, records.states.get(id), records.params.get(id), settings)),
        );
        problem.simd = records.simd;
        problem.clear(nodes.len());
        problem
            .velocities
            .extend(island.bodies.iter().chain(&island.drivers).map(|&id| velocity_of(records.states.get(id))));
        problem.velocities.push(Spatial::default());
        self.paths.clear();
        self.paths.resize(problem.velocities.len(), Path::default());
        self.bulk = bulk_of(nodes, records);
        (self.staleness, self.audit) = Default::default();

        self.joints.clear();
        self.contacts.clear();
        self.fluids.clear();
        for edge in &island.edges {
            match edge.kind {
                ConstraintKind::Joint => self.joints.add(edge, nodes, &self.bulk, records, problem),
                ConstraintKind::Contact => self.contacts.add(edge, nodes, &self.bulk, records, problem),
                ConstraintKind::Fluid => self.fluids.add(edge, records),
            }
        }
    }

    fn substeps_for_spin(&self, h: f64) -> u32 {
        let spins = self.problem.velocities.iter().map(|velocity| velocity.angular().length_squared().0);
        let turn = spins.fold(0.0, f64::at_least).sqrt() * h;
        if self.joints.is_empty() { 1 } else { 1 + ((turn / MAX_TURN) as u32).min(REFINEMENT - 1) }
    }

    /// Moves bodies as little as will close the joints and part the contacts, and leaves their velocities alone.
    fn correct_positions(&mut self, time_left: f64) {
        let is_needed = |this: &Self| this.joints.error(time_left).at_least(this.contacts.error()) > 1.0;
        if !is_needed(self) {
            return;
        }
        self.guesses.clone_from(&self.problem.velocities);
        let cones = std::mem::take(&mut self.problem.cones);
        for _ in 0..MAX_SOLVES {
            let Self { problem, nodes, .. } = self;
            self.joints.aim_correction(time_left, &mut problem.rows, nodes);
            self.contacts.aim_correction(&mut problem.rows);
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
            if self.joints.is_empty() || distance < MAX_ERROR || !is_needed(self) {
                break;
            }
        }
        self.problem.cones = cones;
        self.problem.velocities.clone_from(&self.guesses);
    }

    /// Says whether the result can stand.
    fn take_substeps(&mut self, substeps: u32, is_cautious: bool, records: &Records<S>) -> bool {
        let h = self.bulk.dt / f64::from(substeps);
        self.adopt_loads(h, true);
        for index in 0..=substeps {
            let (is_first, is_last) = (index == 0, index == substeps);
            let (duration, drift) = (if is_first || is_last { 0.5 * h } else { h }, if is_last { 0.0 } else { h });
            let kick = Kick { duration, h, drift, time_left: f64::from(substeps - index) * h, is_cautious };
            if is_last && self.joints.error(0.0) > MAX_VISIBLE_ERROR {
                self.correct_positions(0.0);
            }
            self.kick(&kick, is_first, records);
            if !is_last {
                self.nodes.iter_mut().zip(&self.problem.velocities).for_each(|(node, v)| node.carry_momentum(v, h));
                self.drift(h);
            }
        }
        let energy: f64 = self.nodes.iter().zip(&self.problem.velocities).map(|(node, v)| node.kinetic_energy(v)).sum();
        // What the island would gain by falling for a fraction of a substep is beneath notice.
        let fall = 0.2 * f64::from(records.tuning.settings.gravity.length()) * h;
        let jitter = self.problem.rows.first().map_or(0.0, |row| 100.0 * row.scale.speed);
        self.audit.gain <= MAX_GAIN * energy + self.bulk.mass * (fall * fall + jitter * jitter)
            && self.audit.drift_error <= MAX_DRIFT_ERROR
    }

    fn kick(&mut self, kick: &Kick, is_first: bool, records: &Records<S>) {
        let Self { problem, nodes, .. } = self;
        nodes.iter_mut().zip(&problem.velocities).for_each(|(node, velocity)| node.accelerate(velocity, kick.duration));
        self.fluids.act(kick.duration as f32, nodes, &problem.velocities);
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
        self.contacts.tally(&self.problem.rows);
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
        self.contacts.aim(kick, &mut problem.rows, settings.slop.into());
        problem.solve();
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
        self.nodes.iter_mut().filter_map(|node| node.adopt_load(h, may_fall)).fold(0.0, f64::at_least) > 0.5
    }

    /// Looks where the present velocities lead, and gives how far the last solve misjudged that.
    fn check_drift(&mut self, kick: &Kick) -> f64 {
        if kick.drift == 0.0 {
            return 0.0;
        }
        self.look_ahead(kick.drift);
        let bodies = || self.nodes.iter().zip(self.guesses.iter().zip(&self.problem.velocities));
        let works = bodies().map(|(node, (guess, v))| node.gyroscopic_work(guess, v, kick.drift));
        let [work, energy] = works.fold([0.0, f64::MIN_POSITIVE], |sum, own| [sum[0] + own[0], sum[1] + own[1]]);
        let errors = bodies().map(|(node, (guess, v))| node.gyroscopic_error(guess, v, kick.drift));
        let error = errors.fold((work.abs() / energy).at_most(MAX_DRIFT_ERROR), f64::at_least);
        error.at_least(self.joints.update_curvatures(&self.problem.rows, kick.drift))
    }

    /// How far bodies go in `time`, as [`STILLNESS`] measures it. Contacts keep their Jacobians for a whole step.
    fn distance_in(&self, time: f64) -> f64 {
        let squares = self.problem.velocities.iter().enumerate().map(|(index, velocity)| {
            let size = self.nodes.get(index).unwrap_or(&self.nodes[0]).size;
            let travel =
                if self.joints.is_empty() { 0.0 } else { velocity.linear().length_squared().0 / (size * size) };
            travel + velocity.angular().length_squared().0
        });
        squares.fold(0.0, f64::at_least).sqrt() * time
    }

    fn look_ahead(&mut self, time: f64) {
        self.next_paths.clear();
        self.next_paths.extend(self.paths.iter().zip(&self.problem.velocities).map(|(path, v)| path.after(v, time)));
        self.next_staleness = self.staleness + self.distance_in(time);
        if self.next_staleness <= STILLNESS {
            self.joints.follow_rates(&self.problem.rows, time);
        } else {
            self.problem.simd.compile(
                #[inline(always)]
                || self.joints.look_ahead(&self.next_paths, &self.problem.rows, time),
            );
        }
    }

    /// Moves the bodies to where the last look ahead was.
    fn drift(&mut self, time: f64) {
        std::mem::swap(&mut self.paths, &mut self.next_paths);
        self.contacts.follow(&self.problem.rows, time);
        self.fluids.follow(&self.problem.velocities, time);
        self.staleness = self.next_staleness;
        if self.staleness <= STILLNESS {
            return self.joints.arrive_nearby();
        }
        self.staleness = 0.0;
        self.joints.arrive(&mut self.problem);
        self.problem.is_factored &= self.joints.is_empty();
        if S::DIM == 3 {
            self.nodes.iter_mut().zip(&self.paths).for_each(|(node, path)| node.turn_inertia(path.progress.rotation));
        }
    }

    fn store(&self, records: &Records<S>) {
        for ((node, path), velocity) in self.nodes.iter().zip(&self.paths).zip(&self.problem.velocities) {
            path.finish(velocity, records.params.get(node.id), records.states.own(node.id as usize));
        }
        self.joints.store(&self.problem.rows, records);
        self.contacts.store(&self.problem.rows, records);
        self.fluids.store(records);
        if self.audit.speed_limits > 0 {
            records.findings().speed_limits += self.audit.speed_limits;
        }
    }
}

fn bulk_of<S: SolverSpace>(nodes: &[Node<S>], records: &Records<S>) -> Bulk {
    let origin = records.states.get(nodes[0].id).pose.position;
    let (mut mass, mut moment, mut inertia) = (0.0, Vect::<S, Double>::zero(), 0.0);
    for node in nodes {
        let center: Vect<S, Double> = widen(records.states.get(node.id).center_from(origin));
        mass += node.mass;
        moment += center * Double(node.mass);
        inertia += node.inertia_at(center.length_squared().0);
    }
    let (dt, max_speed) = (f64::from(records.tuning.settings.dt), f64::from(records.tuning.settings.max_speed));
    Bulk { mass, inertia: (inertia - moment.length_squared().0 / mass).at_least(0.0), dt, most_travel: max_speed * dt }
}
