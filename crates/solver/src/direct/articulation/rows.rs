//! The rows that have bounds, solved for their impulses `λ`.
//!
//! ```text
//! residual = J v + compliance λ - target = A λ + b,    A = J M⁻¹ Jᵀ + compliance
//! ```
//!
//! A row inside its bounds has no residual, and one at a bound is pressed against it. There are few rows, so `A` is
//! dense. A sweep of projected Gauss-Seidel finds which rows are at their bounds, and Newton's method then solves the
//! rest together (after Morales, Nocedal and Smelyanskiy, 2008).

use super::algebra::{add_scaled, dot};
use super::dense::{brake, dot3, eliminate};
use super::mass::MassMatrix;
use crate::direct::kick::{NEGLIGIBLE, RIGIDITY};
use crate::direct::row::{MAX_REBOUND, RETENTION};
use scruff_math::Precise;

/// More rows are left to the sparse solver.
const MAX_ROWS: usize = 64;

/// Friction can change the load that bounds it so much that no answer is found (Painlevé's paradox). So after this many
/// rounds its bounds may only fall, which leaves a convex problem.
const COUPLED_ROUNDS: usize = 10;
const MAX_ROUNDS: usize = 60;

/// The most Newton steps in a round. Each but the last ends where a row meets its bound.
const NEWTON_STEPS: usize = 4;

/// After the last round, an error of this many times what is tolerated will still do.
const LENIENCY: f64 = 100.0;

/// What a whole island's rows are measured by.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Rigidity {
    /// The compliance of a rigid row, along an axis and about one.
    compliances: [f64; 2],
    /// A spin that is as good as none.
    spin: f64,
}

/// The same for one row.
#[derive(Clone, Copy, Debug)]
pub(super) struct Scale {
    compliance: f64,
    speed: f64,
}

impl Rigidity {
    pub fn new(mass: f64, inertia: f64, dt: f64) -> Self {
        Self { compliances: [mass, inertia].map(|whole| 1.0 / (RIGIDITY * whole)), spin: NEGLIGIBLE / dt }
    }

    /// `unit` is a body's size, or 1 for an angle.
    #[inline(always)]
    pub fn scale(&self, is_angle: bool, unit: f64) -> Scale {
        Scale { compliance: self.compliances[usize::from(is_angle)], speed: self.spin * unit }
    }

    /// How many times the usual error is tolerated in a mechanism whose links turn at `spin`.
    pub fn tolerance(&self, spin: f64) -> f64 {
        1.0 + 1e-4 * spin / self.spin
    }
}

/// Makes a row and those that follow it a disc, whose radius follows from the impulses of the rows just before.
#[derive(Clone, Copy, Debug)]
pub(super) struct Friction {
    pub width: usize,
    pub normals: usize,
    pub coefficient: f64,
    /// The most that the radius may be.
    pub ceiling: f64,
}

impl Friction {
    /// How fast a Newton step takes the radius to grow with the load.
    #[inline(always)]
    fn coupling(&self) -> f64 {
        if self.ceiling < f64::INFINITY { 0.0 } else { self.coefficient }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Row {
    pub target: f64,
    pub compliance: f64,
    pub bounds: [f64; 2],
    pub impulse: f64,
    /// The inverse of a speed that is as good as none.
    pub strictness: f64,
    pub friction: Option<Friction>,
    /// For a disc that slides, its speed over its impulse.
    pub slip: Option<f64>,
}

impl Row {
    /// One that holds `speed` rigidly. It remembers its last `impulse`, so that a steady load causes no creep.
    #[inline(always)]
    pub fn holding(speed: f64, impulse: f64, Scale { compliance, speed: least }: Scale) -> Self {
        let memory = (RETENTION * impulse * compliance).clamped(-MAX_REBOUND * least, MAX_REBOUND * least);
        let bounds = [f64::NEG_INFINITY, f64::INFINITY];
        Self {
            target: speed + memory,
            compliance,
            bounds,
            impulse,
            strictness: 1.0 / least,
            friction: None,
            slip: None,
        }
    }

    #[inline(always)]
    pub fn within(self, strength: f64) -> Self {
        Self { bounds: [-strength, strength], impulse: self.impulse.clamped(-strength, strength), ..self }
    }

    #[inline(always)]
    pub fn pushing(self) -> Self {
        Self { bounds: [0.0, f64::INFINITY], ..self }
    }
}

#[derive(Debug, Default)]
pub(super) struct Rows {
    rows: Vec<Row>,
    pub has_overflowed: bool,
    /// The freedoms, padded to a multiple of four. Each row has so many in `J`, and in `J L⁻¹`.
    width: usize,
    jacobians: Vec<f64>,
    passed_up: Vec<f64>,
    /// `A`, in rows of `MAX_ROWS`.
    responses: Vec<f64>,
    residuals: Vec<f64>,
    scratch: Vec<f64>,
    /// The rows that a Newton step solves for, and its equations, each with its right side last.
    unknowns: Vec<usize>,
    equations: Vec<f64>,
}

impl Rows {
    pub fn clear(&mut self, width: usize) {
        self.rows.clear();
        self.responses.resize(MAX_ROWS * MAX_ROWS, 0.0);
        self.jacobians.clear();
        self.passed_up.clear();
        (self.width, self.has_overflowed) = (width, false);
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    #[inline(always)]
    pub fn impulse(&self, row: usize) -> f64 {
        self.rows[row].impulse
    }

    /// Whether a limit or a contact gives way visibly, under a load far beyond the island's weight.
    #[inline(always)]
    pub fn is_crushed(&self) -> bool {
        let mut stops = self.rows.iter().filter(|row| row.bounds[0] == 0.0);
        stops.any(|row| row.impulse * row.compliance * row.strictness > MAX_REBOUND)
    }

    /// `fill` writes the row's Jacobian over zeros. It gives the row's number, if there is room for it.
    #[inline(always)]
    pub fn push(&mut self, row: Row, matrix: &MassMatrix, fill: impl FnOnce(&mut [f64])) -> Option<u8> {
        let (index, start) = (self.len(), self.jacobians.len());
        if index == MAX_ROWS {
            self.has_overflowed = true;
            return None;
        }
        self.rows.push(row);
        self.jacobians.resize(start + self.width, 0.0);
        fill(&mut self.jacobians[start..]);
        self.passed_up.extend_from_slice(&self.jacobians[start..]);
        matrix.pass_up(&mut self.passed_up[start..]);
        self.scratch.clear();
        self.scratch
            .extend(self.passed_up[start..].iter().zip(&matrix.inverse_pivots).map(|(force, inverse)| force * inverse));
        for (other, passed) in self.passed_up.chunks_exact(self.width).enumerate() {
            let response = dot(passed, &self.scratch);
            (self.responses[index * MAX_ROWS + other], self.responses[other * MAX_ROWS + index]) = (response, response);
        }
        self.responses[index * (MAX_ROWS + 1)] += row.compliance;
        Some(index as u8)
    }

    /// Sets `speeds` to the `free` ones, plus what the rows add. It gives `None` if it finds no answer.
    #[inline(always)]
    pub fn solve(&mut self, free: &[f64], speeds: &mut [f64], tolerance: f64, matrix: &MassMatrix) -> Option<()> {
        if self.has_overflowed {
            return None;
        }
        self.residuals.clear();
        self.residuals.extend(
            self.jacobians
                .chunks_exact(self.width)
                .zip(&self.rows)
                .map(|(jacobian, row)| dot(jacobian, free) - row.target),
        );
        self.residuals.resize(self.len().next_multiple_of(4), 0.0);
        for (index, row) in self.rows.iter().enumerate() {
            add_scaled(&mut self.residuals, &self.responses[index * MAX_ROWS..], row.impulse);
        }
        for round in 1..=MAX_ROUNDS {
            let error = self.sweep();
            if error <= tolerance || (round == MAX_ROUNDS && error <= LENIENCY * tolerance) {
                break;
            }
            if round == MAX_ROUNDS {
                return None;
            }
            if round >= COUPLED_ROUNDS {
                self.lower_ceilings();
            }
            for _ in 0..NEWTON_STEPS {
                if self.take_newton_step() {
                    break;
                }
            }
        }
        speeds.fill(0.0);
        for (passed, row) in self.passed_up.chunks_exact(self.width).zip(&self.rows) {
            add_scaled(speeds, passed, row.impulse);
        }
        matrix.pass_down(speeds);
        add_scaled(speeds, free, 1.0);
        Some(())
    }

    #[inline(always)]
    fn response(&self, row: usize, other: usize) -> f64 {
        self.responses[row * MAX_ROWS + other]
    }

    /// Gives what that changes in the row's own speed, over what is negligible.
    #[inline(always)]
    fn set_impulse(&mut self, row: usize, impulse: f64) -> f64 {
        let change = impulse - std::mem::replace(&mut self.rows[row].impulse, impulse);
        if change == 0.0 {
            return 0.0;
        }
        add_scaled(&mut self.residuals, &self.responses[row * MAX_ROWS..], change);
        change.abs() * self.response(row, row) * self.rows[row].strictness
    }

    #[inline(always)]
    fn radius(&self, first: usize, friction: &Friction) -> f64 {
        let load: f64 = self.rows[first - friction.normals..first].iter().map(|row| row.impulse).sum();
        (friction.coefficient * load).at_most(friction.ceiling)
    }

    fn lower_ceilings(&mut self) {
        for first in 0..self.len() {
            let lowered = |friction: Friction| Friction { ceiling: self.radius(first, &friction), ..friction };
            self.rows[first].friction = self.rows[first].friction.map(lowered);
        }
    }

    /// Solves each interval and each disc by itself, and gives the greatest error that it met.
    #[inline(always)]
    fn sweep(&mut self) -> f64 {
        let (mut first, mut error) = (0, 0.0);
        while let Some(row) = self.rows.get(first) {
            let Some(friction) = row.friction else {
                let wanted = row.impulse - self.residuals[first] / self.response(first, first);
                error = self.set_impulse(first, wanted.clamped(row.bounds[0], row.bounds[1])).at_least(error);
                first += 1;
                continue;
            };
            let (mut matrix, mut speeds) = ([[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]], [0.0; 3]);
            for index in 0..friction.width {
                speeds[index] = self.residuals[first + index];
                for other in 0..friction.width {
                    matrix[index][other] = self.response(first + index, first + other);
                    speeds[index] -= matrix[index][other] * self.rows[first + other].impulse;
                }
            }
            let (impulses, slip) = brake(&matrix, speeds, self.radius(first, &friction), row.slip.unwrap_or_default());
            self.rows[first].slip = slip;
            for index in 0..friction.width {
                error = self.set_impulse(first + index, impulses[index]).at_least(error);
            }
            first += friction.width;
        }
        error
    }

    /// Lists the rows that are not at a bound, and the discs that bear a load.
    #[inline(always)]
    fn list_unknowns(&mut self) {
        self.unknowns.clear();
        let mut first = 0;
        while let Some(row) = self.rows.get(first) {
            let (width, is_unknown) = match &row.friction {
                Some(friction) => (friction.width, self.radius(first, friction) > 0.0),
                None => (1, row.bounds[0] < row.impulse && row.impulse < row.bounds[1]),
            };
            if is_unknown {
                (first..first + width).for_each(|row| self.unknowns.push(row));
            }
            first += width;
        }
    }

    /// Says whether it went the whole way.
    #[inline(always)]
    fn take_newton_step(&mut self) -> bool {
        self.list_unknowns();
        let (count, stride) = (self.unknowns.len(), (self.unknowns.len() + 1).next_multiple_of(4));
        self.equations.clear();
        self.equations.resize(count * stride, 0.0);
        for (equation, &row) in self.equations.chunks_exact_mut(stride).zip(&self.unknowns) {
            let responses = &self.responses[row * MAX_ROWS..][..MAX_ROWS];
            equation.iter_mut().zip(&self.unknowns).for_each(|(entry, &other)| *entry = responses[other]);
            equation[count] = -self.residuals[row];
        }
        for place in 0..count {
            if let Row { friction: Some(friction), slip: Some(slip), .. } = self.rows[self.unknowns[place]] {
                self.follow_rim(place, &friction, slip, stride);
            }
        }
        self.scratch.clear();
        self.scratch.resize(self.len(), 0.0);
        if !eliminate(&mut self.equations, count, stride) {
            return true;
        }
        for (equation, &row) in self.equations.chunks_exact(stride).zip(&self.unknowns) {
            self.scratch[row] = equation[count];
        }

        let (mut share, mut stopper) = (1.0, None);
        for &row in &self.unknowns {
            let own = self.room(row);
            if own < share {
                (share, stopper) = (own, Some(row));
            }
        }
        for place in 0..count {
            let (index, row) = (self.unknowns[place], &self.rows[self.unknowns[place]]);
            let (change, [lower, upper]) = (self.scratch[index], row.bounds);
            let is_stopped = stopper == Some(index) && row.friction.is_none();
            let impulse = if is_stopped { row.bounds[usize::from(change > 0.0)] } else { row.impulse + share * change };
            self.set_impulse(index, impulse.clamped(lower, upper));
        }
        stopper.inspect(|&row| self.rows[row].slip = Some(0.0)).is_none()
    }

    /// Rewrites the equations of a disc that slides: its impulse keeps to its rim, and stays against its speed.
    #[inline(always)]
    fn follow_rim(&mut self, place: usize, friction: &Friction, slip: f64, stride: usize) {
        let (first, count, width) = (self.unknowns[place], self.unknowns.len(), friction.width);
        let impulses: [f64; 3] =
            std::array::from_fn(|index| if index < width { self.rows[first + index].impulse } else { 0.0 });
        let (size, scale) = (dot3(impulses, impulses).sqrt().at_least(f64::MIN_POSITIVE), self.response(first, first));
        let (direction, lack) = (impulses.map(|impulse| impulse / size), self.radius(first, friction) - size);
        let equations = &mut self.equations[place * stride..][..width * stride];
        // The change along the rim's normal, less what is asked of it, replaces each equation's part along that.
        self.scratch.clear();
        self.scratch.resize(stride, 0.0);
        for (index, equation) in equations.chunks_exact_mut(stride).enumerate() {
            equation[place + index] += slip;
            add_scaled(&mut self.scratch, equation, -direction[index]);
            self.scratch[place + index] += scale * direction[index];
        }
        let normals = (0..place).rev().take_while(|&other| self.unknowns[other] >= first - friction.normals);
        normals.for_each(|other| self.scratch[other] -= scale * friction.coupling());
        self.scratch[count] += scale * lack;
        for (index, equation) in equations.chunks_exact_mut(stride).enumerate() {
            add_scaled(equation, &self.scratch, direction[index]);
        }
    }

    /// The share of the Newton step, in `scratch`, after which a row meets its bound.
    #[inline(always)]
    fn room(&self, first: usize) -> f64 {
        let (row, changes) = (&self.rows[first], &self.scratch);
        let Some(friction) = &row.friction else {
            let change = changes[first];
            return if change == 0.0 { 1.0 } else { (row.bounds[usize::from(change > 0.0)] - row.impulse) / change };
        };
        if row.slip.is_some() {
            return 1.0;
        }
        let (radius, growth) = (
            self.radius(first, friction),
            friction.coupling() * changes[first - friction.normals..first].iter().sum::<f64>(),
        );
        let [mut a, mut b, mut c] = [-growth * growth, -radius * growth, -radius * radius];
        for (row, change) in self.rows[first..first + friction.width].iter().zip(&changes[first..]) {
            (a, b, c) = (a + change * change, b + row.impulse * change, c + row.impulse * row.impulse);
        }
        // The first root of `a t² + 2 b t + c`.
        let denominator = b + (b * b - a * c).at_least(0.0).sqrt();
        if denominator > 0.0 { (-c).at_least(0.0) / denominator } else { 1.0 }
    }
}
