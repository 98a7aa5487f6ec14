//! Finds an island's velocities `v` after one kick, by Newton's method.
//!
//! ```text
//! M v = p + Σ Jᵀ λ(J v)
//! ```
//!
//! `M` is mass, `p` is the momentum that bodies would have if left alone, and each [row](super::row) has its law `λ`.
//! This is the minimum of a convex cost, whose Hessian `M + Σ slope Jᵀ J` has a block for each body and each pair of
//! neighbours. Masses keep it positive definite, so redundant and contradictory rows do no harm.

use super::matrix::Matrix;
use super::row::{self, Guess, Row};
use super::spatial::{Block, Spatial};
use crate::SolverSpace;
use scruff_math::{Linear, Precise, Simd};
use std::ops::Range;

/// The most iterations that take the whole Newton step.
const WHOLE_STEPS: usize = 12;

/// The most of them that need a new factor and yet leave no fewer rows unsolved.
const MAX_SETBACKS: usize = 2;

/// If those fail, a row first weighs this many times its lighter body, and then so many times more in each stage.
const FIRST_STIFFNESS: f64 = 30.0;
const STIFFENING: f64 = 10.0;

/// The most iterations in all stages.
const STAGED_STEPS: usize = 60;

/// A stage ends once the error of its impulses is within this share of their change (Rockafellar, 1976).
const STAGE_TOLERANCE: f64 = 0.5;

/// Stages approach the answer slowly, so they end at this many times the usual tolerances.
const LENIENCY: f64 = 100.0;

/// The most evaluations in a line search.
const LINE_SEARCH_STEPS: usize = 24;

/// Forces balance if what is left of them is within this share of their sizes. They were stored as `f32`.
const BALANCE: f64 = 4.0 * f32::EPSILON as f64;

/// A row then obeys its law if its speed errs by this share of one that is as good as none, so that nothing creeps.
const STRICTNESS: f64 = 0.01;

/// A bound that follows from normal impulses, as friction's does.
#[derive(Clone, Debug)]
pub(super) struct Cone {
    pub row: usize,
    pub normals: Range<usize>,
    /// The bound for each unit of their impulse.
    pub factor: f64,
}

/// A further body in a row, as a gear's housing is.
#[derive(Clone, Copy, Debug)]
pub(super) struct Extension<S: SolverSpace> {
    pub row: usize,
    pub body: u32,
    pub jacobian: Spatial<S>,
}

#[derive(Debug, Default)]
pub(super) struct Problem<S: SolverSpace> {
    pub simd: Simd,
    pub matrix: Matrix<S>,
    /// For each body that responds. They come first.
    pub masses: Vec<Block<S>>,
    pub momenta: Vec<Spatial<S>>,
    /// For every body: a guess before a solve, and the answer after it.
    pub velocities: Vec<Spatial<S>>,
    pub rows: Vec<Row<S>>,
    pub cones: Vec<Cone>,
    /// Those of one row stand together.
    pub extensions: Vec<Extension<S>>,
    /// Whether `matrix` is the factor of the present masses, Jacobians and models.
    pub is_factored: bool,
    first_velocities: Vec<Spatial<S>>,
    newton_step: Vec<Spatial<S>>,
}

/// Visits each interval and each disc.
#[inline(always)]
fn for_laws<S: SolverSpace>(mut rows: &mut [Row<S>], mut visit: impl FnMut(&mut [Row<S>])) {
    while let Some(first) = rows.first() {
        // Apart, so that an interval's code is compiled for its one row.
        rows = if first.width == 1 {
            let (law, rest) = rows.split_at_mut(1);
            visit(law);
            rest
        } else {
            let (law, rest) = rows.split_at_mut(first.width.into());
            visit(law);
            rest
        };
    }
}

impl<S: SolverSpace> Problem<S> {
    /// Leaves it with no row and no velocity, and with room for `count` bodies that respond.
    pub fn clear(&mut self, count: usize) {
        self.masses.resize(count, Default::default());
        self.momenta.resize(count, Default::default());
        self.velocities.clear();
        self.rows.clear();
        self.cones.clear();
        self.extensions.clear();
        self.is_factored = false;
    }

    #[inline(always)]
    pub fn set_body(&mut self, body: usize, mass: Block<S>, momentum: Spatial<S>) {
        self.is_factored = self.is_factored && self.masses[body] == mass;
        (self.masses[body], self.momenta[body]) = (mass, momentum);
    }

    /// Sets each row's speed from the velocities.
    pub fn measure_speeds(&mut self) {
        project(&mut self.rows, &self.extensions, &self.velocities, |row| &mut row.speed);
    }

    /// Starts from the rows' impulses and speeds.
    pub fn solve(&mut self) {
        self.first_velocities.clone_from(&self.velocities);
        self.rows.iter_mut().for_each(Row::remember);
        if !self.take_whole_steps() {
            self.velocities.clone_from(&self.first_velocities);
            self.measure_speeds();
            self.rows.iter_mut().for_each(|row| row.impulse = row.first_impulse);
            self.stiffen_gradually();
        }
        for_laws(&mut self.rows, row::confine);
    }

    /// Whether the velocities and the rows' impulses are the answer already, as far as rounding can tell. A structure at
    /// rest then needs no factorisation.
    pub fn is_in_equilibrium(&mut self) -> bool {
        self.update_cones();
        let mut is_lawful = self.extensions.is_empty();
        for_laws(
            &mut self.rows,
            #[inline(always)]
            |law| is_lawful = is_lawful && row::is_lawful(law, BALANCE * law[0].impulse.abs(), STRICTNESS),
        );
        if !is_lawful {
            return false;
        }
        self.find_free_imbalance();
        let Self { newton_step: imbalances, first_velocities: sizes, .. } = self;
        sizes.clear();
        sizes.resize(self.velocities.len(), Spatial::default());
        for row in &self.rows {
            for (body, jacobian) in row.bodies.into_iter().zip(&row.jacobian) {
                imbalances[body as usize].add(jacobian, row.impulse);
                sizes[body as usize].add(&jacobian.abs(), row.impulse.abs());
            }
        }
        imbalances.iter().zip(&*sizes).take(self.masses.len()).all(|(imbalance, size)| {
            imbalance.linear().length().0 <= BALANCE * size.linear().length().0
                && imbalance.angular().length().0 <= BALANCE * size.angular().length().0
        })
    }

    /// Guesses which rows are saturated, solves for that, and mends the guess. From the last kick's, this mostly ends
    /// at once. But it can cycle, so it gives up when it stops gaining.
    fn take_whole_steps(&mut self) -> bool {
        let (mut guess, mut fewest, mut setbacks) = (Guess::Unchanged, usize::MAX, 0);
        self.update_cones();
        for iteration in 0..WHOLE_STEPS {
            let is_refactored = self.find_newton_step(guess);
            self.advance(1.0);
            self.update_cones();
            let unsolved = self.count_unsolved(1.0);
            setbacks +=
                usize::from(is_refactored && unsolved >= fewest && (unsolved > 2 * fewest + 2 || iteration > 2));
            if unsolved == 0 || setbacks > MAX_SETBACKS {
                return unsolved == 0;
            }
            fewest = fewest.min(unsolved);
            guess = if iteration == 0 && self.rows.iter().any(Row::is_violated) { Guess::Eager } else { Guess::Steady };
        }
        false
    }

    /// The method of multipliers, with rows that start soft and grow stiffer. Each stage's cost is convex and is only
    /// descended, so an answer that is cut short is a little soft, and never wild.
    fn stiffen_gradually(&mut self) {
        let (mut stiffness, mut steps) = (FIRST_STIFFNESS, 0..STAGED_STEPS);
        self.update_cones();
        while !steps.is_empty() {
            self.rows.iter_mut().for_each(|row| row.soften(stiffness));
            self.is_factored = false;
            let is_settled = steps.any(|_| {
                self.find_newton_step(Guess::None);
                let step = self.search_line();
                self.advance(step);
                step > 0.5 && self.is_stage_settled()
            });
            // The law of a stiff row makes a huge impulse of a speed that is not yet right.
            if is_settled {
                for_laws(&mut self.rows, row::obey);
            }
            self.rows.iter_mut().for_each(Row::restore);
            self.is_factored = false;
            self.update_cones();
            if is_settled && self.count_unsolved(LENIENCY) == 0 {
                return;
            }
            stiffness *= STIFFENING;
        }
    }

    /// Whether what is still wrong with the impulses is little beside what the stage has changed in them.
    fn is_stage_settled(&mut self) -> bool {
        let (mut error, mut progress) = (0.0, 0.0);
        for_laws(&mut self.rows, |law| {
            let [own_error, own_progress] = row::error_and_progress(law);
            (error, progress) = (error + own_error, progress + own_progress);
        });
        error <= STAGE_TOLERANCE * STAGE_TOLERANCE * progress
    }

    fn advance(&mut self, step: f64) {
        self.velocities.iter_mut().zip(&self.newton_step).for_each(|(velocity, change)| velocity.add(change, step));
        for_laws(
            &mut self.rows,
            #[inline(always)]
            |law| row::advance(law, step),
        );
    }

    fn count_unsolved(&mut self, leniency: f64) -> usize {
        let mut count = 0;
        for_laws(
            &mut self.rows,
            #[inline(always)]
            |law| count += usize::from(!law[0].is_equality() && !row::is_solved(law, leniency)),
        );
        count
    }

    fn update_cones(&mut self) {
        for cone in &self.cones {
            let bound = cone.factor * self.rows[cone.normals.clone()].iter().map(|row| row.impulse).sum::<f64>();
            let row = &mut self.rows[cone.row];
            row.upper = bound.at_least(0.0);
            row.lower = -row.upper;
        }
    }

    /// Says whether that took a new factor.
    fn find_newton_step(&mut self, guess: Guess) -> bool {
        let mut has_changed = false;
        for_laws(
            &mut self.rows,
            #[inline(always)]
            |law| has_changed |= row::linearize(law, guess),
        );
        let is_stale = has_changed || !self.is_factored;
        if is_stale {
            self.simd.compile(
                #[inline(always)]
                || self.factor(),
            );
        }
        self.simd.compile(
            #[inline(always)]
            || self.divide_imbalance(),
        );
        is_stale
    }

    /// Sets `newton_step` to `p - M v`, which the rows' impulses must make up for.
    #[inline(always)]
    fn find_free_imbalance(&mut self) {
        let imbalance = &mut self.newton_step;
        imbalance.clear();
        imbalance.extend_from_slice(&self.momenta);
        for ((imbalance, velocity), mass) in imbalance.iter_mut().zip(&self.velocities).zip(&self.masses) {
            imbalance.add(&velocity.transformed(mass), -1.0);
        }
        imbalance.resize(self.velocities.len(), Spatial::default());
    }

    #[inline(always)]
    fn divide_imbalance(&mut self) {
        self.find_free_imbalance();
        let imbalance = &mut self.newton_step;
        for run in self.rows.chunk_by(Row::has_same_bodies) {
            let mut sums = [Spatial::default(); 2];
            for row in run {
                (0..2).for_each(|side| sums[side].add(&row.jacobian[side], row.model.impulse));
            }
            (0..2).for_each(|side| imbalance[run[0].bodies[side] as usize].add(&sums[side], 1.0));
        }
        for extension in &self.extensions {
            imbalance[extension.body as usize].add(&extension.jacobian, self.rows[extension.row].model.impulse);
        }
        self.matrix.solve(imbalance);
        project(&mut self.rows, &self.extensions, imbalance, |row| &mut row.change);
    }

    #[inline(always)]
    fn factor(&mut self) {
        for cone in &self.cones {
            let width = self.rows[cone.row].width.into();
            row::renew_tangent(&mut self.rows[cone.row..][..width]);
        }
        let matrix = &mut self.matrix;
        matrix.reset();
        self.masses.iter().enumerate().for_each(|(body, mass)| matrix.set_mass(body, mass));
        for run in self.rows.chunk_by(Row::has_same_bodies) {
            matrix.add_rows(run[0].bodies, run.iter().map(|row| (&row.jacobian, row.model.slope)));
        }
        for cone in &self.cones {
            let row = &self.rows[cone.row];
            let disc = &self.rows[cone.row..][..row.width.into()];
            if row.width > 1 && row.model.slope > 0.0 && row::slides(disc) {
                let mut along = [Spatial::default(); 2];
                for part in disc {
                    (0..2).for_each(|side| along[side].add(&part.jacobian[side], part.model.direction));
                }
                matrix.add_rows(row.bodies, std::iter::once((&along, -row.model.slope)));
            }
        }
        for (index, extension) in self.extensions.iter().enumerate() {
            let (row, Extension { body, jacobian, .. }) = (&self.rows[extension.row], extension);
            matrix.add_square(*body, jacobian, row.model.slope);
            let earlier = self.extensions[..index].iter().rev().take_while(|other| other.row == extension.row);
            let others = row.bodies.into_iter().zip(&row.jacobian).chain(earlier.map(|e| (e.body, &e.jacobian)));
            others.for_each(|(other, part)| matrix.add_coupling([*body, other], [jacobian, part], row.model.slope));
        }
        matrix.factor();
        self.is_factored = true;
    }

    /// The share of the Newton step at which the cost is least, or 1 if it falls all the way.
    fn search_line(&mut self) -> f64 {
        let (mut slope, mut curvature) = (0.0, 0.0);
        for (body, (mass, momentum)) in self.masses.iter().zip(&self.momenta).enumerate() {
            let change = &self.newton_step[body];
            let pushed = change.transformed(mass);
            slope += pushed.dot(&self.velocities[body]) - change.dot(momentum);
            curvature += pushed.dot(change);
        }
        let (mut low, mut high, mut step) = (0.0, 1.0, 1.0);
        for _ in 0..LINE_SEARCH_STEPS {
            let (mut first, mut second) = (slope + step * curvature, curvature);
            for_laws(&mut self.rows, |law| {
                let [own_first, own_second] = row::cost_derivatives(law, step);
                (first, second) = (first + own_first, second + own_second);
            });
            *(if first > 0.0 { &mut high } else { &mut low }) = step;
            let next = step - first / second;
            if low == 1.0 || (next - step).abs() <= 1e-9 * step {
                break;
            }
            step = if low < next && next < high { next } else { 0.5 * (low + high) };
        }
        step
    }
}

/// Sets `field` of each row to `J × vector`.
#[inline(always)]
fn project<S: SolverSpace>(
    rows: &mut [Row<S>],
    extensions: &[Extension<S>],
    vector: &[Spatial<S>],
    field: impl Fn(&mut Row<S>) -> &mut f64,
) {
    for row in &mut *rows {
        let [first, second] = row.bodies;
        *field(row) = Spatial::dot_both(&row.jacobian, [&vector[first as usize], &vector[second as usize]]);
    }
    for extension in extensions {
        *field(&mut rows[extension.row]) += extension.jacobian.dot(&vector[extension.body as usize]);
    }
}
