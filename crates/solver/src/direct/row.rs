//! One row of the [problem](super::problem): how its impulse `λ` follows from its speed `u = J v`.
//!
//! ```text
//! λ = Π(offset - weight u)
//! ```
//!
//! `Π` clamps to an interval or, for rows that share a friction cone, to a disc. A row is *inside* while `Π` leaves it
//! alone, and then acts as a very stiff damper. Otherwise it is *saturated*: slack, sliding, or at its full strength.

use super::spatial::Spatial;
use crate::SolverSpace;
use scruff_math::Precise;

/// A saturated row is solved once its impulse is within this share of its bound.
const BOUND_TOLERANCE: f64 = 2e-3;

/// A disc that slides keeps its tangent, and the matrix its factor, while its direction stays within this cosine (16°)
/// and its slope within this share. That is the chord method, which converges more slowly but to the same answer.
const SAME_SLIDE: f64 = 0.96;
const SAME_SLOPE: f64 = 0.4;

/// The share of a rigid row's memory that lasts, so that redundant rows forget how they once fought.
pub(super) const RETENTION: f64 = 255.0 / 256.0;

/// Memory is stored strain. When the load goes, it comes back at no more than this many negligible speeds.
pub(super) const MAX_REBOUND: f64 = 1e3;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Row<S: SolverSpace> {
    pub jacobian: [Spatial<S>; 2],
    pub bodies: [u32; 2],
    /// The rows in the disc that starts here: 1 for an interval, and 0 for the later rows of a disc.
    pub width: u8,
    /// Whether it can do no work, and so counts in the check of energy.
    pub is_passive: bool,
    pub scale: Scale,
    pub weight: f64,
    pub offset: f64,
    pub lower: f64,
    /// For a disc, its radius.
    pub upper: f64,
    /// Its force in the last substep.
    pub force: f64,
    /// The impulse that the present velocities are in balance with.
    pub impulse: f64,
    pub speed: f64,
    /// Its speed before this substep's impulses.
    pub former_speed: f64,
    /// What the Newton step adds to `speed`.
    pub change: f64,
    pub model: Model,
    /// Its impulse, weight and offset as the solve or its present stage began.
    pub first_impulse: f64,
    pub law: [f64; 2],
}

/// What is large and what is small for a row.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Scale<P = f64> {
    /// The weight that makes it rigid.
    pub rigid_weight: P,
    /// A speed that is as good as none.
    pub speed: P,
    /// An impulse that is as good as none.
    pub impulse: P,
}

impl<P: Precise> Scale<P> {
    /// The offset of a rigid row that is to hold `speed`.
    ///
    /// It remembers the last `impulse`, as the multiplier of an augmented Lagrangian does. A steady load is then borne
    /// with no creep, although the weight is finite.
    #[inline(always)]
    pub fn offset(&self, speed: P, impulse: P) -> P {
        let most = (self.rigid_weight * self.speed).times(MAX_REBOUND);
        impulse.times(RETENTION).clamped(-most, most) + self.rigid_weight * speed
    }
}

/// A row's law, linearised at its present speed.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Model {
    pub impulse: f64,
    /// How fast the impulse falls with speed. For a disc that slides, this holds only across its direction.
    pub slope: f64,
    /// Zero inside. For a saturated interval -1 or 1, and for a disc the row's part of the unit vector.
    pub direction: f64,
}

/// How far [`linearize`] may depart from a row's law, to guess where it will end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Guess {
    /// It is as it was in the last solve.
    Unchanged,
    /// It changes only for a clear reason, and sticks before it slides the other way.
    Steady,
    /// As `Steady`, but a row that is about to act does so. A load then crosses a whole stack in one iteration.
    Eager,
    /// Not at all, as a line search needs.
    None,
}

impl<S: SolverSpace> Row<S> {
    #[inline(always)]
    pub fn new(bodies: [u32; 2], scale: Scale, force: f64) -> Self {
        Self { bodies, width: 1, scale, force, ..Self::default() }
    }

    #[inline(always)]
    pub fn has_same_bodies(&self, other: &Self) -> bool {
        self.bodies == other.bodies
    }

    /// Makes it hold `speed` rigidly, as far as its bounds allow, through a kick of `duration` seconds.
    #[inline(always)]
    pub fn hold(&mut self, speed: f64, duration: f64) {
        self.weight = self.scale.rigid_weight;
        self.impulse = self.force * duration;
        self.offset = self.scale.offset(speed, self.impulse);
    }

    /// As [`Row::hold`], with a force of at most `strength` either way.
    #[inline(always)]
    pub fn hold_within(&mut self, speed: f64, strength: f64, duration: f64) {
        self.hold(speed, duration);
        (self.lower, self.upper) = (-strength * duration, strength * duration);
    }

    /// As [`Row::hold`], but it can only push.
    #[inline(always)]
    pub fn keep_above(&mut self, speed: f64, duration: f64) {
        self.hold(speed, duration);
        (self.lower, self.upper) = (0.0, f64::INFINITY);
    }

    /// Makes it ask for a displacement or a speed of `shift`, with no memory and an impulse of at least `lower`.
    pub fn correct(&mut self, shift: f64, lower: f64) {
        (self.weight, self.offset) = (self.scale.rigid_weight, self.scale.rigid_weight * shift);
        (self.lower, self.upper, self.impulse) = (lower, f64::INFINITY, 0.0);
    }

    /// Raises its least impulse, and starts it just short of that.
    pub fn push_at_least(&mut self, impulse: f64) {
        self.lower = impulse;
        self.impulse = (1.0 - 2.0 * BOUND_TOLERANCE) * self.lower;
    }

    #[inline(always)]
    pub fn remember(&mut self) {
        (self.first_impulse, self.law) = (self.impulse, [self.weight, self.offset]);
    }

    /// Makes it weigh at most `stiffness` times its lighter body, and lean on its present impulse for the rest. An
    /// impulse that obeys the true law still obeys this one.
    pub fn soften(&mut self, stiffness: f64) {
        self.first_impulse = self.impulse;
        let share = stiffness * self.scale.impulse / self.negligible_demand();
        if share < 1.0 && !self.is_equality() {
            (self.weight, self.offset) = (share * self.weight, self.impulse + share * (self.offset - self.impulse));
        }
    }

    /// Undoes [`Row::soften`].
    pub fn restore(&mut self) {
        [self.weight, self.offset] = self.law;
    }

    /// Makes it act for nothing.
    #[inline(always)]
    pub fn release(&mut self) {
        (self.lower, self.upper, self.impulse) = (0.0, 0.0, 0.0);
    }

    /// The impulse before it is clamped, a share `step` of the way along the Newton step.
    #[inline(always)]
    fn demand(&self, step: f64) -> f64 {
        self.offset - self.weight * (self.speed + step * self.change)
    }

    #[inline(always)]
    pub fn is_equality(&self) -> bool {
        self.lower == f64::NEG_INFINITY && self.upper == f64::INFINITY
    }

    /// Whether it is slack, and should not be.
    #[inline(always)]
    pub fn is_violated(&self) -> bool {
        self.upper == f64::INFINITY && self.model.direction < 0.0 && self.demand(0.0) > self.negligible_demand()
    }

    #[inline(always)]
    fn negligible_demand(&self) -> f64 {
        self.weight * self.scale.speed
    }

    /// As a part of a disc of `radius` that slides, where the length of its demand is 1 over `inverse`.
    #[inline(always)]
    fn sliding_model(&self, radius: f64, inverse: f64) -> Model {
        let direction = self.demand(0.0) * inverse;
        Model { impulse: radius * direction, slope: self.weight * (radius * inverse), direction }
    }

    #[inline(always)]
    fn interval_direction(&self, guess: Guess) -> f64 {
        let (demand, present) = (self.demand(0.0), self.model.direction);
        let side = |value: f64, slack: f64| match () {
            () if value < self.lower - slack => -1.0,
            () if value > self.upper + slack => 1.0,
            () => 0.0,
        };
        let reluctance = self.negligible_demand();
        match guess {
            _ if self.upper <= self.lower => {
                if demand < self.lower {
                    -1.0
                } else {
                    1.0
                }
            }
            Guess::None => side(demand, 0.0),
            Guess::Unchanged if self.impulse == 0.0 && self.lower == 0.0 => {
                if demand > reluctance {
                    0.0
                } else {
                    -1.0
                }
            }
            Guess::Unchanged => side(self.impulse * (1.0 + BOUND_TOLERANCE), 0.0),
            _ if present == 0.0 => side(demand, self.scale.impulse),
            Guess::Eager if self.upper == f64::INFINITY && demand > -reluctance => 0.0,
            _ if present < 0.0 && demand > self.lower + reluctance => 0.0,
            _ if present > 0.0 && demand < self.upper - reluctance => 0.0,
            _ => present,
        }
    }
}

#[inline(always)]
fn length<S: SolverSpace>(rows: &[Row<S>], part: impl Fn(&Row<S>) -> f64) -> f64 {
    rows.iter().map(|row| part(row) * part(row)).sum::<f64>().sqrt()
}

/// Renews the models of an interval or a disc, and says whether the matrix has changed with them.
#[inline(always)]
pub(super) fn linearize<S: SolverSpace>(rows: &mut [Row<S>], guess: Guess) -> bool {
    let former_slope = rows[0].model.slope;
    if let [row] = rows {
        let direction = if row.is_equality() { 0.0 } else { row.interval_direction(guess) };
        row.model = match direction {
            0.0 => Model { impulse: row.demand(0.0), slope: row.weight, direction },
            ..0.0 => Model { impulse: row.lower, slope: 0.0, direction },
            _ => Model { impulse: row.upper, slope: 0.0, direction },
        };
        return row.model.slope != former_slope;
    }
    let (radius, demand, slid) = (rows[0].upper, length(rows, |row| row.demand(0.0)), slides(rows));
    let sticks = match guess {
        _ if radius <= 0.0 => false,
        Guess::None => demand <= radius,
        Guess::Unchanged => demand <= radius || length(rows, |row| row.impulse) * (1.0 + BOUND_TOLERANCE) < radius,
        _ if slid => rows.iter().map(|row| row.model.direction * row.demand(0.0)).sum::<f64>() <= radius,
        _ => demand <= radius + rows[0].scale.impulse,
    };
    let inverse = 1.0 / demand.at_least(f64::MIN_POSITIVE);
    if slid && !sticks && radius > 0.0 && guess != Guess::None {
        let cosine = rows.iter().map(|row| row.model.direction * row.demand(0.0)).sum::<f64>() * inverse;
        let slope = rows[0].sliding_model(radius, inverse).slope;
        if cosine > SAME_SLIDE && (slope - former_slope).abs() < SAME_SLOPE * former_slope {
            rows.iter_mut().for_each(|row| row.model.impulse = radius * row.demand(0.0) * inverse);
            return false;
        }
    }
    for row in &mut *rows {
        row.model = match sticks {
            true => Model { impulse: row.demand(0.0), slope: row.weight, direction: 0.0 },
            false => row.sliding_model(radius, inverse),
        };
    }
    rows[0].model.slope != former_slope || (radius > 0.0 && (slid || !sticks))
}

/// Gives a disc that slides its true slope and direction, where [`linearize`] may have kept the old ones.
#[inline(always)]
pub(super) fn renew_tangent<S: SolverSpace>(rows: &mut [Row<S>]) {
    if rows.len() > 1 && rows[0].model.slope > 0.0 && slides(rows) {
        let (radius, inverse) = (rows[0].upper, 1.0 / length(rows, |row| row.demand(0.0)).at_least(f64::MIN_POSITIVE));
        for row in rows {
            row.model = Model { impulse: row.model.impulse, ..row.sliding_model(radius, inverse) };
        }
    }
}

#[inline(always)]
pub(super) fn slides<S: SolverSpace>(rows: &[Row<S>]) -> bool {
    rows.iter().any(|row| row.model.direction != 0.0)
}

/// Goes a share `step` of the way along the Newton step.
#[inline(always)]
pub(super) fn advance<S: SolverSpace>(rows: &mut [Row<S>], step: f64) {
    let along: f64 = rows.iter().map(|row| row.model.direction * row.change).sum();
    for row in rows {
        let impulse = row.model.impulse - row.model.slope * (row.change - row.model.direction * along);
        row.impulse = if step == 1.0 { impulse } else { row.impulse + step * (impulse - row.impulse) };
        row.speed += step * row.change;
    }
}

/// Whether the impulses obey the law, or would at a speed that is as good as the same. `leniency` widens that.
#[inline(always)]
pub(super) fn is_solved<S: SolverSpace>(rows: &[Row<S>], leniency: f64) -> bool {
    let Row { upper, scale, .. } = rows[0];
    let near_bound = if upper < f64::INFINITY { leniency.sqrt() * BOUND_TOLERANCE * upper } else { 0.0 };
    is_lawful(rows, leniency * scale.impulse + near_bound, leniency)
}

/// Whether the impulses are within `slack` of the law's, or would obey it at a speed that differs by `leniency` times
/// one that is as good as none.
#[inline(always)]
pub(super) fn is_lawful<S: SolverSpace>(rows: &[Row<S>], slack: f64, leniency: f64) -> bool {
    let Row { lower, upper, impulse, .. } = rows[0];
    let (error, is_feasible) = if let [row] = rows {
        ((impulse - row.demand(0.0).clamped(lower, upper)).abs(), (lower - slack..=upper + slack).contains(&impulse))
    } else {
        let shrink = (upper / length(rows, |row| row.demand(0.0))).at_most(1.0);
        (length(rows, |row| row.impulse - shrink * row.demand(0.0)), length(rows, |row| row.impulse) <= upper + slack)
    };
    error <= slack
        || (is_feasible && length(rows, |row| row.impulse - row.demand(0.0)) <= leniency * rows[0].negligible_demand())
}

/// The first two derivatives of the rows' cost, a share `step` of the way along the Newton step.
#[inline(always)]
pub(super) fn cost_derivatives<S: SolverSpace>(rows: &[Row<S>], step: f64) -> [f64; 2] {
    if let [row] = rows {
        let demand = row.demand(step);
        let impulse = demand.clamped(row.lower, row.upper);
        return [-impulse * row.change, if impulse == demand { row.weight * row.change * row.change } else { 0.0 }];
    }
    let demand = length(rows, |row| row.demand(step));
    let pull: f64 = rows.iter().map(|row| row.demand(step) * row.change).sum();
    let square: f64 = rows.iter().map(|row| row.change * row.change).sum();
    if demand <= rows[0].upper {
        return [-pull, rows[0].weight * square];
    }
    let (shrink, along) = (rows[0].upper / demand, pull / demand);
    [-pull * shrink, rows[0].weight * shrink * (square - along * along)]
}

/// The squares of how far the law's impulses are from the rows' present ones, and from their first ones, over the
/// weight.
pub(super) fn error_and_progress<S: SolverSpace>(rows: &[Row<S>]) -> [f64; 2] {
    let Row { lower, upper, weight, .. } = rows[0];
    if weight == 0.0 {
        return [0.0; 2];
    }
    let shrink = (upper / length(rows, |row| row.demand(0.0))).at_most(1.0);
    let lawful =
        |row: &Row<S>| if rows.len() == 1 { row.demand(0.0).clamped(lower, upper) } else { shrink * row.demand(0.0) };
    [length(rows, |row| lawful(row) - row.impulse), length(rows, |row| lawful(row) - row.first_impulse)]
        .map(|gap| gap * gap / weight)
}

/// Gives the rows the impulses that their law has for their speeds.
pub(super) fn obey<S: SolverSpace>(rows: &mut [Row<S>]) {
    rows.iter_mut().for_each(|row| row.impulse = row.demand(0.0));
    confine(rows);
}

/// Puts the impulses within their bounds, from which the tolerances let them stray.
#[inline(always)]
pub(super) fn confine<S: SolverSpace>(rows: &mut [Row<S>]) {
    if let [row] = rows {
        row.impulse = row.impulse.clamped(row.lower, row.upper);
        return;
    }
    let shrink = (rows[0].upper / length(rows, |row| row.impulse)).at_most(1.0);
    rows.iter_mut().for_each(|row| row.impulse *= shrink);
}
