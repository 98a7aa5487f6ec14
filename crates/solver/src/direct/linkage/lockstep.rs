//! The first attempt of the [stepper](crate::direct::stepper), for a linkage in each lane.
//!
//! A lane is dropped, with nothing written, if it needs anything more: a correction of positions, further substeps or a
//! speed limit. The others are *sound*.

use super::Linkage;
use super::locks::Locks;
use crate::SolverSpace;
use crate::context::Records;
use crate::direct::kick::{
    Bulk, DRIFT_TOLERANCE, Kick, MAX_DRIFT_ERROR, MAX_SOLVES, MAX_STIFFENING, MAX_TURN, MAX_VISIBLE_ERROR, Run,
    tolerated_gain,
};
use crate::direct::matrix::Matrix;
use crate::direct::node::{Node, Path, gyroscopic_error, velocities_of};
use crate::direct::spatial::{Spatial, each_lane};
use scruff_math::prelude::*;
use scruff_math::{Precise, Wide};

#[derive(Debug, Default)]
pub(super) struct Lockstep<S: SolverSpace, P: Precise> {
    nodes: Vec<Node<S, P>>,
    locks: Locks<S, P>,
    matrix: Matrix<S, P>,
    /// Whether `matrix` is the factor of the present masses and Jacobians.
    is_factored: bool,
    /// For each node, each driver, and then all that stands still.
    velocities: Vec<Spatial<S, P>>,
    guesses: Vec<Spatial<S, P>>,
    changes: Vec<Spatial<S, P>>,
    paths: Vec<Path<S, P>>,
    next_paths: Vec<Path<S, P>>,
    /// The work of what can do none.
    gain: P,
}

impl<S: SolverSpace, P: Precise> Lockstep<S, P> {
    /// Gives a bit for each of the `linkages` that it has moved. It is compiled for the instructions of `W`.
    pub fn step<W: Wide>(&mut self, linkages: &[&Linkage], records: &Records<S>) -> u8 {
        let (Linkage { island, calm, .. }, settings) = (linkages[0], &records.tuning.settings);
        self.matrix.pattern.analyze(island.bodies.len(), &island.couplings, usize::MAX);
        let span = f64::from(settings.dt);
        let run = calm.map_or(Run::new(span, settings.substeps), |calm| calm.run(span));
        W::enable(
            #[inline(always)]
            || {
                let bulk = self.load(linkages, records);
                let sound = self.take_substeps(run, records);
                self.store(P::bits(sound), linkages, &bulk, run, records)
            },
        )
    }

    #[inline(always)]
    fn load(&mut self, linkages: &[&Linkage], records: &Records<S>) -> Bulk<P> {
        // Spare lanes repeat the last island.
        let island = |lane: usize| &linkages[lane.min(linkages.len() - 1)].island;
        self.nodes.clear();
        self.velocities.clear();
        for index in 0..island(0).bodies.len() {
            self.nodes.push(Node::new(|lane| island(lane).bodies[index], records));
            self.velocities.push(self.nodes[index].first_velocity);
        }
        for index in 0..island(0).drivers.len() {
            self.velocities.push(velocities_of(each_lane::<P, _>(&records.states, |lane| island(lane).drivers[index])));
        }
        self.velocities.push(Spatial::default());
        self.changes.resize(self.velocities.len(), Spatial::default());
        self.paths.clear();
        self.paths.resize(self.velocities.len(), Path::default());
        self.next_paths.clone_from(&self.paths);
        self.gain = P::default();
        let bulk = Bulk::of(&self.nodes, |lane| &island(lane).bodies, records);
        self.locks.load(|lane| &island(lane).edges, &self.nodes, &bulk, records);
        bulk
    }

    /// Gives the lanes that have not been dropped.
    #[inline(always)]
    fn take_substeps(&mut self, run: Run, records: &Records<S>) -> P::Mask {
        let mut sound = self.locks.are_closed(1.0) & self.are_slower_than(f64::INFINITY, MAX_TURN / run.h);
        self.adopt_loads(run.h, true);
        for (index, kick) in run.kicks().enumerate() {
            let is_last = kick.drift == 0.0;
            if is_last {
                sound = sound & self.locks.are_closed(MAX_VISIBLE_ERROR);
            }
            if !P::any(sound) {
                break;
            }
            if kick.is_lone() {
                self.locks.begin_kick(&self.velocities);
                self.look_ahead(kick.lead);
                self.drift(kick.lead);
            }
            sound = self.kick(&kick, index == 0, sound, records);
            if !is_last {
                self.drift(kick.drift);
            }
        }
        sound
    }

    #[inline(always)]
    fn are_slower_than(&self, speed: f64, spin: f64) -> P::Mask {
        let (mut speeds, mut spins) = (P::default(), P::default());
        for velocity in &self.velocities {
            speeds = speeds.at_least(velocity.linear().length_squared().0);
            spins = spins.at_least(velocity.angular().length_squared().0);
        }
        speeds.below(P::from(speed * speed)) & spins.below(P::from(spin * spin))
    }

    /// Gives those of the `sound` lanes that still are.
    #[inline(always)]
    fn kick(&mut self, kick: &Kick, is_first: bool, mut sound: P::Mask, records: &Records<S>) -> P::Mask {
        let settings = &records.tuning.settings;
        for (node, velocity) in self.nodes.iter_mut().zip(&self.velocities) {
            node.accelerate(velocity, kick.duration);
        }
        self.locks.begin_kick(&self.velocities);
        self.is_factored = false;
        if is_first {
            self.look_ahead(kick.drift);
        }

        // A lane that is done keeps its velocities and forces, so what follows from them is found again as it was.
        let (mut solving, mut former_error, mut work) = (sound, P::from(f64::INFINITY), P::default());
        let mut error = P::default();
        for solve in 1..=MAX_SOLVES {
            work = P::select(solving, self.solve(kick, solving), work);
            sound = sound & self.are_slower_than(settings.max_speed.into(), settings.max_spin.into());
            let has_stiffened = self.adopt_loads(kick.h, solve == 1);
            if kick.drift > 0.0 {
                let gyroscopic = gyroscopic_error(&self.nodes, &self.guesses, &self.velocities, kick.drift);
                error = P::select(solving, gyroscopic.at_least(self.look_ahead(kick.drift)), error);
            }
            solving =
                solving & sound & (has_stiffened | (P::from(DRIFT_TOLERANCE).below(error) & error.below(former_error)));
            if !P::any(solving) {
                break;
            }
            former_error = P::select(has_stiffened, f64::INFINITY.into(), error);
        }
        self.gain += work;
        self.locks.tally(kick.duration);
        sound & error.not_above(MAX_DRIFT_ERROR.into())
    }

    /// One step of Newton's method, which is exact here. It gives the work of the locks and of implicit stiffness.
    #[inline(always)]
    fn solve(&mut self, kick: &Kick, solving: P::Mask) -> P {
        if !self.is_factored {
            self.matrix.reset();
        }
        if S::DIM == 3 {
            self.guesses.clone_from(&self.velocities);
        }
        for (index, (node, velocity)) in self.nodes.iter().zip(&self.velocities).enumerate() {
            let (mass, mut imbalance) = node.equation(velocity, kick);
            imbalance.add(&velocity.transformed(&mass), P::from(-1.0));
            self.changes[index] = imbalance;
            if !self.is_factored {
                self.matrix.set_mass(index, &mass);
            }
        }
        if !std::mem::replace(&mut self.is_factored, true) {
            self.locks.stiffen(&mut self.matrix);
            self.matrix.factor();
        }
        self.locks.push(kick, &mut self.changes);
        self.matrix.solve(&mut self.changes);

        let mut work = self.locks.advance(&self.changes, solving, kick);
        for ((node, velocity), change) in self.nodes.iter().zip(&mut self.velocities).zip(&self.changes) {
            let mut solved = *velocity;
            solved.add(change, P::from(1.0));
            *velocity = Spatial::select(solving, &solved, velocity);
            work += node.stiffness_work(velocity, kick);
        }
        work
    }

    /// Brings geometric stiffness up to date with the locks' forces, and gives the lanes whose last solve had too little.
    #[inline(always)]
    fn adopt_loads(&mut self, h: f64, may_fall: bool) -> P::Mask {
        self.locks.load_nodes(&mut self.nodes);
        let mut rise = P::default();
        for node in &mut self.nodes {
            if let Some(own) = node.adopt_load(h, may_fall) {
                (rise, self.is_factored) = (rise.at_least(own), false);
            }
        }
        P::from(MAX_STIFFENING).below(rise)
    }

    /// Looks where the present velocities lead, and gives how far the last solve misjudged that.
    #[inline(always)]
    fn look_ahead(&mut self, time: f64) -> P {
        for ((next, path), velocity) in self.next_paths.iter_mut().zip(&self.paths).zip(&self.velocities) {
            *next = path.after(velocity, time);
        }
        self.locks.look_ahead(&self.next_paths, time)
    }

    /// Moves the bodies to where the last look ahead was.
    #[inline(always)]
    fn drift(&mut self, time: f64) {
        std::mem::swap(&mut self.paths, &mut self.next_paths);
        self.locks.arrive();
        if S::DIM == 3 {
            for ((node, path), velocity) in self.nodes.iter_mut().zip(&self.paths).zip(&self.velocities) {
                node.carry_momentum(velocity, time);
                node.turn_inertia(path.progress.rotation);
            }
        }
    }

    /// Writes those of the `sound` lanes that have gained no energy, and have stayed calm if they were, and gives them.
    #[inline(always)]
    fn store(&self, sound: u8, linkages: &[&Linkage], bulk: &Bulk<P>, run: Run, records: &Records<S>) -> u8 {
        let (mut energy, speed, mut stored) = (P::default(), self.locks.negligible_speed(), 0);
        for (node, velocity) in self.nodes.iter().zip(&self.velocities) {
            energy += node.kinetic_energy(velocity);
        }
        for (lane, Linkage { island, calm, .. }) in linkages.iter().enumerate() {
            let [energy, mass, speed] = [energy, bulk.mass, speed].map(|number| number.lane(lane));
            let bodies = self.nodes.iter().zip(&self.paths).zip(&self.velocities);
            let bodies = bodies
                .map(|((node, path), velocity)| (path.shift().lane(lane), velocity.lane(lane), node.size.lane(lane)));
            if calm.is_none_or(|calm| calm.has_lasted(bulk.dt, bodies))
                && sound >> lane & 1 == 1
                && self.gain.lane(lane) <= tolerated_gain(energy, mass, speed, run.h, &records.tuning.settings)
            {
                for ((&body, path), velocity) in island.bodies.iter().zip(&self.paths).zip(&self.velocities) {
                    path.finish(velocity, lane, body, records);
                }
                self.locks.store(lane, &island.edges, records);
                stored |= 1 << lane;
            }
        }
        stored
    }
}
