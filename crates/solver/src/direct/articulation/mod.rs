//! Driven trees of hinges, sliders and welds, such as robots, stepped in joint space.
//!
//! A hinge then has one unknown in place of six, and no rows to hold it together. The step is the same leapfrog as that
//! of [`stepper`](super::stepper), and reads and writes the same records, so an island can change between the two in
//! any step. Whatever this cannot hold, or holds badly, it leaves untouched for that one.
//!
//! | Module | Its job |
//! | --- | --- |
//! | `assembly` | finds the trees, and writes their state back |
//! | `tree`, `algebra`, `mass` | the links' motion and forces, and their mass matrix |
//! | `actuator`, `touch` | what drives and contacts add to a kick |
//! | `rows`, `dense` | solve for the impulses that have bounds |

mod actuator;
mod algebra;
mod assembly;
mod dense;
mod mass;
mod rows;
mod touch;
mod tree;

use super::calm::Calm;
use super::island::Island;
use super::kick::{Kick, MAX_CORRECTING_TURN, MAX_TURN, NEGLIGIBLE, REFINEMENT, Run, tolerated_gain};
use crate::SolverSpace;
use crate::context::Records;
use crate::graph::ConstraintKind;
use actuator::Actuator;
use assembly::Assembly;
use rows::{Rigidity, Rows};
use scruff_math::Precise;
use scruff_math::prelude::*;
use touch::Touch;
use tree::{Mobility, Tree};

/// Geometric stiffness is not taken implicitly here, so `(ω h)²` of the swinging that it causes must stay below this.
const MAX_GEOMETRIC_STIFFNESS: f64 = 1.0;

/// The most solves in a kick.
const MAX_SOLVES: usize = 3;

/// A kick is solved again if its guess of the speeds makes a drift wrong by more than this angle (rad), and by more
/// than the substep's own error.
const DRIFT_TOLERANCE: f64 = 1e-6;

/// Why a step was given up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Setback {
    Unfit,
    /// Shorter substeps may do.
    TooCoarse,
}

/// Memory that steps reuse. Its vectors have a number for each freedom, and are padded to a multiple of four.
#[derive(Debug, Default)]
pub(super) struct Articulation<S: SolverSpace> {
    assembly: Assembly,
    tree: Tree<S>,
    actuators: Vec<Actuator>,
    touches: Vec<Touch<S>>,
    rows: Rows,
    rigidity: Rigidity,
    /// The most kinetic energy that the links can have: what they began with, and what has been put in since.
    energy: f64,
    speeds: Vec<f64>,
    /// The speeds before this kick, those at which its velocity-dependent forces act, and those without its rows.
    former: Vec<f64>,
    guesses: Vec<f64>,
    free: Vec<f64>,
    /// What the last kick added to the speeds, and what the next drift adds to the positions.
    changes: Vec<f64>,
    shifts: Vec<f64>,
}

impl<S: SolverSpace> Articulation<S> {
    /// Moves an island through `span`, unless it says that it cannot.
    pub fn step(&mut self, island: &Island, calm: Option<Calm>, span: f64, records: &Records<S>) -> bool {
        let substeps = records.tuning.settings.substeps;
        let attempts = [(calm, substeps), (None, substeps), (None, substeps * REFINEMENT)];
        for &(calm, substeps) in &attempts[usize::from(calm.is_none())..] {
            if !self.assembly.survey(island, records) {
                break;
            }
            let attempt = records.simd.compile(
                #[inline(always)]
                || {
                    self.load(island, span, records).ok_or(Setback::Unfit)?;
                    let setback = |own| if calm.is_some() { Setback::TooCoarse } else { own };
                    self.attempt(calm, span, substeps, records).map_err(setback)
                },
            );
            if attempt != Err(Setback::TooCoarse) {
                return attempt.is_ok();
            }
        }
        false
    }

    #[inline(always)]
    fn attempt(&mut self, calm: Option<Calm>, span: f64, substeps: u32, records: &Records<S>) -> Result<(), Setback> {
        let settings = &records.tuning.settings;
        let spins = self.tree.links.iter().map(|link| link.first_velocity.angular().length_squared().0);
        let turns = spins.fold(0.0, f64::at_least).sqrt() * span / MAX_TURN;
        let count = 1 + (0.999_99 * span / f64::from(settings.dt) * f64::from(substeps)) as u32;
        let count = count.max(1 + turns as u32).min(count * REFINEMENT);
        let run = calm.map_or(Run::new(span, count), |calm| calm.run(span));
        let (h, mut last_duration) = (run.h, 0.0);
        for (index, kick) in run.kicks().enumerate() {
            if kick.is_lone() {
                self.drift(kick.lead);
            }
            self.kick(&kick, index == 0, records)?;
            if kick.drift > 0.0 {
                self.drift(kick.drift);
            }
            last_duration = kick.duration;
        }
        let energy = self.tree.find_motions(&self.speeds);
        let (mass, size) = (self.tree.whole().mass.0, self.tree.links[1].size);
        let tolerated = tolerated_gain(energy, mass, NEGLIGIBLE * size / f64::from(settings.dt), h, settings);
        if energy - self.energy > tolerated || self.tree.geometric_stiffness(h, span) > MAX_GEOMETRIC_STIFFNESS {
            return Err(Setback::TooCoarse);
        }
        let links = self.tree.links[1..].iter().map(|link| (link.path.shift(), link.velocity(), link.size));
        if calm.is_some_and(|calm| !calm.has_lasted(span, links)) {
            return Err(Setback::TooCoarse);
        }
        let [speed, spin] = [settings.max_speed, settings.max_spin].map(f64::from);
        let is_within_limits = self.tree.links.iter().all(|link| {
            link.motion.velocity_at(link.pose.position).length_squared().0 <= speed * speed
                && link.motion.angular().length_squared().0 <= spin * spin
        });
        if !is_within_limits {
            return Err(Setback::Unfit);
        }
        self.assembly.store(&self.tree, last_duration, records);
        self.actuators.iter().for_each(|actuator| actuator.store(records));
        self.touches.iter().for_each(|touch| touch.store(records));
        Ok(())
    }

    #[inline(always)]
    fn load(&mut self, island: &Island, span: f64, records: &Records<S>) -> Option<()> {
        self.assembly.load(island, &mut self.tree, &mut self.actuators, &mut self.speeds, records)?;
        self.touches.clear();
        for edge in island.edges.iter().filter(|edge| edge.kind != ConstraintKind::Joint) {
            if edge.kind == ConstraintKind::Fluid {
                return None;
            }
            let links = edge.nodes.map(|node| self.assembly.links[node as usize]);
            self.touches.push(Touch::new(edge, links, &self.tree, span, records)?);
        }
        let width = self.speeds.len().next_multiple_of(4);
        self.speeds.resize(width, 0.0);
        for vector in [&mut self.former, &mut self.guesses, &mut self.free, &mut self.changes, &mut self.shifts] {
            vector.clear();
            vector.resize(width, 0.0);
        }
        self.tree.place();
        Some(())
    }

    #[inline(always)]
    fn kick(&mut self, kick: &Kick, is_first: bool, records: &Records<S>) -> Result<(), Setback> {
        self.factor(kick);
        if is_first {
            let whole = self.tree.whole();
            self.rigidity = Rigidity::new(whole.mass.0, whole.inertia.trace().0, records.tuning.settings.dt.into());
        }
        let needs_correction = is_first
            && (self.touches.iter().any(Touch::needs_correction)
                || self.actuators.iter().any(Actuator::needs_correction));

        // Forces that depend on speed act at the speeds of this instant, which lie between those of the two drifts.
        self.former.copy_from_slice(&self.speeds);
        for ((guess, speed), change) in self.guesses.iter_mut().zip(&self.speeds).zip(&self.changes) {
            *guess = speed + change;
        }
        let share = if kick.drift == 0.0 { 1.0 } else { 0.5 };
        // The correction of positions comes first, and shares the loop so that the solver is compiled once.
        for solve in usize::from(!needs_correction)..=MAX_SOLVES {
            let spin = if solve == 0 { self.begin_correction() } else { self.begin_solve(kick, is_first, solve == 1) };
            if spin * kick.h > 2.0 * MAX_TURN {
                return Err(Setback::TooCoarse);
            }
            self.solve_rows(Some(kick).filter(|_| solve > 0), spin).ok_or(Setback::Unfit)?;
            if solve == 0 {
                self.end_correction().ok_or(Setback::Unfit)?;
                continue;
            }
            let turn = spin * kick.h;
            if is_first || self.mend_guesses(share) * kick.h * turn <= DRIFT_TOLERANCE + turn * turn * turn {
                break;
            }
        }

        if self.rows.is_crushed() {
            return Err(Setback::Unfit);
        }
        self.tally(kick);
        Ok(())
    }

    /// Ends a kick.
    #[inline(always)]
    fn tally(&mut self, kick: &Kick) {
        let rate = 1.0 / kick.duration;
        for ((change, speed), former) in self.changes.iter_mut().zip(&self.speeds).zip(&self.former) {
            *change = speed - former;
        }
        let mean = |freedom: usize| self.former[freedom] + 0.5 * self.changes[freedom];
        self.energy +=
            (0..self.tree.matrix.len()).map(|freedom| self.tree.pushes[freedom] * mean(freedom)).sum::<f64>();
        for actuator in &mut self.actuators {
            self.energy += actuator.tally(&self.rows, kick, self.changes[actuator.freedom], mean(actuator.freedom));
        }
        for touch in &mut self.touches {
            self.energy += touch.tally(&self.rows, rate, &mut self.tree);
        }
        self.tree.find_reactions(&self.changes);
        // Half a substep's worth, for the next guess.
        self.changes.iter_mut().for_each(|change| *change *= 0.5 * kick.h * rate);
    }

    #[inline(always)]
    fn factor(&mut self, kick: &Kick) {
        self.tree.weigh();
        let mut actuators = self.actuators.iter_mut().rev().peekable();
        self.tree.matrix.factor(
            #[inline(always)]
            |freedom, mass| match actuators.next_if(|actuator| actuator.freedom == freedom) {
                Some(actuator) => actuator.tune(kick, self.speeds[freedom], mass),
                None => 0.0,
            },
        );
    }

    /// Finds the free speeds, and gives the fastest spin of a link.
    #[inline(always)]
    fn begin_solve(&mut self, kick: &Kick, is_first_kick: bool, is_first_solve: bool) -> f64 {
        let Self { tree, free, .. } = self;
        let spin = tree.find_needs(&self.guesses, kick.duration).sqrt();
        if is_first_kick {
            self.energy = tree.take_over_momenta();
        }
        tree.find_impulses(free, (kick.drift == 0.0).then_some(&self.former));
        self.actuators.iter().for_each(|actuator| free[actuator.freedom] += actuator.impulse());
        tree.matrix.pass_up(free);
        tree.matrix.pass_down(free);
        algebra::add_scaled(free, &self.former, 1.0);
        if is_first_solve {
            self.rows.clear(free.len());
            for actuator in &mut self.actuators {
                actuator.add_drives(kick, self.former[actuator.freedom], &self.rigidity, tree, &mut self.rows);
            }
        }
        spin
    }

    fn begin_correction(&mut self) -> f64 {
        self.free.fill(0.0);
        self.rows.clear(self.free.len());
        0.0
    }

    /// The first drift will make the correction, which gives no speed.
    fn end_correction(&mut self) -> Option<()> {
        self.shifts.copy_from_slice(&self.speeds);
        self.actuators.iter_mut().for_each(Actuator::forget_rows);
        self.touches.iter_mut().for_each(Touch::forget_rows);
        (self.greatest_turn(|freedom| self.shifts[freedom]) <= MAX_CORRECTING_TURN).then_some(())
    }

    /// Solves the rows there are, and again for as long as that calls for more limits and contacts.
    #[inline(always)]
    fn solve_rows(&mut self, kick: Option<&Kick>, spin: f64) -> Option<()> {
        let Self { tree, rows, speeds, rigidity, .. } = self;
        speeds.copy_from_slice(&self.free);
        let mut solved = 0;
        loop {
            for actuator in &mut self.actuators {
                actuator.add_limits(kick, speeds[actuator.freedom], rigidity, tree, rows);
            }
            for touch in &mut self.touches {
                touch.add_rows(kick, speeds, rigidity, tree, rows);
            }
            if rows.len() == solved {
                return (!rows.has_overflowed).then_some(());
            }
            solved = rows.len();
            rows.solve(&self.free, speeds, rigidity.tolerance(spin), &tree.matrix)?;
        }
    }

    /// Puts the guesses `share` of the way from the former speeds to the new ones, and gives the worst error of a spin.
    #[inline(always)]
    fn mend_guesses(&mut self, share: f64) -> f64 {
        let true_speed = |freedom: usize| self.former[freedom] + share * (self.speeds[freedom] - self.former[freedom]);
        let error = self.greatest_turn(|freedom| true_speed(freedom) - self.guesses[freedom]);
        (0..self.guesses.len()).for_each(|freedom| self.guesses[freedom] = true_speed(freedom));
        error
    }

    /// The greatest size of `value` among the freedoms that turn.
    #[inline(always)]
    fn greatest_turn(&self, value: impl Fn(usize) -> f64) -> f64 {
        let turning = self.tree.links.iter().filter(|link| link.mount.mobility != Mobility::Slides);
        let freedoms = turning.flat_map(|link| link.freedoms().rev().take(S::SPINS));
        freedoms.map(|freedom| value(freedom).abs()).fold(0.0, f64::at_least)
    }

    #[inline(always)]
    fn drift(&mut self, time: f64) {
        algebra::add_scaled(&mut self.shifts, &self.speeds, time);
        self.tree.drift(&self.shifts);
        self.actuators.iter_mut().for_each(|actuator| actuator.follow(self.shifts[actuator.freedom]));
        for touch in &mut self.touches {
            touch.follow(&self.tree);
        }
        self.shifts.fill(0.0);
    }
}
