//! What acts along a hinge or a slider. The laws are those of [`drive`](crate::joint).
//!
//! In joint space, what has no bound is only an entry on the mass matrix's diagonal. The rest become rows.

use super::rows::{Rigidity, Row, Rows};
use super::tree::{Link, Mobility, Tree};
use crate::context::Records;
use crate::direct::axis::haul;
use crate::direct::kick::{CLOSED_GAP, Kick, MAX_ERROR};
use crate::settings::Tuning;
use crate::{AxisSettings, AxisState, SolverSpace, UNLIMITED};
use scruff_math::Precise;

const LOWER: usize = 0;
const UPPER: usize = 1;
const MOTOR: usize = 2;
const SPRING: usize = 3;

/// An impulse of `offset - weight × Δu`, for a change of speed `Δu`.
#[derive(Clone, Copy, Debug, Default)]
struct Law {
    offset: f64,
    weight: f64,
}

impl Law {
    /// Of a steady `impulse`, a `mass` and a `drag` on `speed`. The drag acts on the mean of the speeds before and after,
    /// unless it is so strong that this would turn round the `load` that the axis moves.
    #[inline(always)]
    fn new(impulse: f64, mass: f64, drag: f64, speed: f64, load: f64) -> Self {
        Self { offset: impulse - drag * speed, weight: mass + drag - (0.5 * drag).at_most(load) }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Actuator {
    joint: u32,
    pub freedom: usize,
    settings: AxisSettings,
    is_angle: bool,
    /// What its errors are measured by: a length, or 1 for an angle.
    unit: f64,
    value: f64,
    own: Law,
    spring: Law,
    /// Of its two limits, its motor and its spring: the force in the last kick, and the row in this one.
    forces: [f64; 4],
    rows: [Option<u8>; 4],
    own_force: f64,
    /// How far the limits were moved past the value before this step.
    taken_in: f64,
}

impl Actuator {
    /// `None` for a spring that is tuned to its two bodies, and for limits that are equal or moving.
    #[inline(always)]
    pub fn new<S: SolverSpace>(
        joint: u32,
        freedom: usize,
        link: &Link<S>,
        value: f64,
        state: &AxisState,
        settings: &AxisSettings,
        tuning: &Tuning<S>,
    ) -> Option<Self> {
        let (is_angle, force) =
            (link.mount.mobility == Mobility::Turns, |impulse: f32| f64::from(impulse * tuning.inverse_h));
        let mut actuator = Self {
            joint,
            freedom,
            settings: *settings,
            is_angle,
            unit: if is_angle { 1.0 } else { link.size },
            value,
            own: Law::default(),
            spring: Law::default(),
            forces: [
                force(state.stop).at_least(0.0),
                force(-state.stop).at_least(0.0),
                force(state.motor),
                force(state.spring),
            ],
            rows: [None; 4],
            own_force: 0.0,
            taken_in: 0.0,
        };
        // A limit that is moved step after step is a winch, and gives the links its speed.
        actuator.taken_in = actuator.excess() - f64::from(state.excess);
        let is_winch = haul(actuator.taken_in, state).abs() > CLOSED_GAP * actuator.unit;
        let is_tuned = settings.hertz > 0.0 && settings.servo == 0.0;
        (settings.lower < settings.upper && !is_winch && !is_tuned).then_some(actuator)
    }

    fn excess(&self) -> f64 {
        self.value - self.value.clamped(self.settings.lower.into(), self.settings.upper.into())
    }

    pub fn needs_correction(&self) -> bool {
        self.excess().abs() > MAX_ERROR * self.unit
    }

    /// Whether its spring is a row.
    #[inline(always)]
    fn has_bounded_spring(&self) -> bool {
        self.settings.has_spring() && (self.settings.servo > 0.0 || self.settings.max_spring_force < UNLIMITED)
    }

    /// How far it is from its spring's target, which has yet to move through the rest of the step.
    #[inline(always)]
    fn error(&self, kick: &Kick) -> f64 {
        self.value - f64::from(self.settings.target) + f64::from(self.settings.target_speed) * kick.time_left
    }

    /// Sets its laws for a kick that begins at `speed`, and gives what they add to the `mass` that it moves.
    #[inline(always)]
    pub fn tune(&mut self, kick: &Kick, speed: f64, mass: f64) -> f64 {
        let (settings, Kick { duration, h, .. }) = (&self.settings, *kick);
        let [force, damping, armature] = [settings.force, settings.own_damping, settings.armature].map(f64::from);
        let load = mass + armature;
        self.own = Law::new(duration * force, armature, duration * damping, speed, load);
        self.rows = [None; 4];
        if settings.servo == 0.0 && settings.has_spring() {
            // A mass of `h² k / 4` makes it the trapezoidal rule, which is stable however stiff. What then swings too
            // fast for a substep to follow is damped.
            let stiffness = f64::from(settings.stiffness);
            let extra = 0.25 * h * h * stiffness;
            let share = (extra / load).at_most(1.0);
            let drag = duration * (f64::from(settings.damping) + share * share * h * stiffness);
            let speed = speed - f64::from(settings.target_speed);
            self.spring = Law::new(-duration * stiffness * self.error(kick), extra, drag, speed, load + extra);
        }
        self.own.weight + if self.has_bounded_spring() { 0.0 } else { self.spring.weight }
    }

    /// The impulse that it gives if its speed stays the same, without those of its rows.
    #[inline(always)]
    pub fn impulse(&self) -> f64 {
        self.own.offset + if self.has_bounded_spring() { 0.0 } else { self.spring.offset }
    }

    #[inline(always)]
    fn push_row<S: SolverSpace>(&mut self, which: usize, row: Row, tree: &Tree<S>, rows: &mut Rows) {
        let sign = if which == UPPER { -1.0 } else { 1.0 };
        self.rows[which] = rows.push(row, &tree.matrix, |jacobian| jacobian[self.freedom] = sign);
    }

    /// Adds the rows of its motor and its spring, for a kick that begins at `speed`.
    #[inline(always)]
    pub fn add_drives<S: SolverSpace>(
        &mut self,
        kick: &Kick,
        speed: f64,
        rigidity: &Rigidity,
        tree: &Tree<S>,
        rows: &mut Rows,
    ) {
        let (settings, forces, scale) = (self.settings, self.forces, rigidity.scale(self.is_angle, self.unit));
        let held = |which: usize, speed: f64, strength: f32| {
            Row::holding(speed, forces[which] * kick.duration, scale).within(f64::from(strength) * kick.duration)
        };
        if settings.max_motor_force > 0.0 {
            self.push_row(MOTOR, held(MOTOR, settings.speed.into(), settings.max_motor_force), tree, rows);
        }
        if self.has_bounded_spring() {
            let (stiffness, damping) = settings.spring_for(1.0);
            let lag = kick.h + f64::from(damping / stiffness);
            let mut row =
                held(SPRING, f64::from(settings.target_speed) - self.error(kick) / lag, settings.max_spring_force);
            if settings.servo == 0.0 {
                (row.compliance, row.target) =
                    (1.0 / self.spring.weight, speed + self.spring.offset / self.spring.weight);
            }
            self.push_row(SPRING, row, tree, rows);
        }
    }

    /// How far each limit is from being reached.
    #[inline(always)]
    fn gaps(&self) -> [f64; 2] {
        [self.value - f64::from(self.settings.lower), f64::from(self.settings.upper) - self.value]
    }

    /// Adds the row of a limit that pushed in the last kick or that `speed` would pass. With no kick, speeds stand for
    /// the displacements of a correction.
    #[inline(always)]
    pub fn add_limits<S: SolverSpace>(
        &mut self,
        kick: Option<&Kick>,
        speed: f64,
        rigidity: &Rigidity,
        tree: &Tree<S>,
        rows: &mut Rows,
    ) {
        for (which, gap, opening) in [(LOWER, self.gaps()[LOWER], speed), (UPPER, self.gaps()[UPPER], -speed)] {
            let impulse = kick.map_or(0.0, |kick| self.forces[which] * kick.duration);
            let least = kick.map_or(Some(-gap), |kick| kick.least_speed_after(gap, self.unit, impulse > 0.0));
            if let Some(least) = least.filter(|&least| self.rows[which].is_none() && (impulse > 0.0 || opening < least))
            {
                self.push_row(
                    which,
                    Row::holding(least, impulse, rigidity.scale(self.is_angle, self.unit)).pushing(),
                    tree,
                    rows,
                );
            }
        }
    }

    pub fn forget_rows(&mut self) {
        self.rows = [None; 4];
    }

    /// Ends a kick in which its speed has changed by `change`, about a `mean`. It gives the work that it has done, but
    /// for what its dampers and brakes took.
    #[inline(always)]
    pub fn tally(&mut self, rows: &Rows, kick: &Kick, change: f64, mean: f64) -> f64 {
        let [force, armature, stiffness] =
            [self.settings.force, self.settings.armature, self.settings.stiffness].map(f64::from);
        let mut impulses = self.rows.map(|row| row.map_or(0.0, |row| rows.impulse(row.into())));
        let mut elastic = 0.0;
        if !self.has_bounded_spring() {
            impulses[SPRING] = self.spring.offset - self.spring.weight * change;
            elastic = -stiffness * (kick.duration * self.error(kick) + 0.25 * kick.h * kick.h * change);
        }
        let rate = 1.0 / kick.duration;
        self.forces = impulses.map(|impulse| impulse * rate);
        self.own_force = (self.own.offset - self.own.weight * change) * rate;
        let driving = (impulses[MOTOR] * mean).at_least(0.0) + ((impulses[SPRING] - elastic) * mean).at_least(0.0);
        driving + (kick.duration * force - armature * change + elastic) * mean
    }

    #[inline(always)]
    pub fn follow(&mut self, shift: f64) {
        self.value += shift;
    }

    #[inline(always)]
    pub fn store<S: SolverSpace>(&self, records: &Records<S>) {
        let impulse = |force: f64| (force * f64::from(records.tuning.h)) as f32;
        if let Some(state) = records.own_axis_states(records.joints.get(self.joint)).last_mut() {
            *state = AxisState {
                value: self.value as f32,
                stop: impulse(self.forces[LOWER] - self.forces[UPPER]),
                motor: impulse(self.forces[MOTOR]),
                spring: impulse(self.forces[SPRING]),
                own: impulse(self.own_force),
                former_value: state.value,
                excess: self.excess() as f32,
                taken_in: self.taken_in as f32,
            };
        }
    }
}
