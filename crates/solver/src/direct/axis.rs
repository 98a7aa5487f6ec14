//! One coordinate of a joint, and the rows of what acts along it. The laws are those of [`drive`](crate::joint).

use super::kick::{Kick, MAX_ERROR};
use super::row::Row;
use super::spatial::Spatial;
use crate::{AxisSettings, AxisState, Coordinate, NO_LIMIT, SolverSpace};
use scruff_math::{Double, Precise, Real};
use std::ops::Range;

/// What a row of an axis does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Lock,
    LowerLimit,
    UpperLimit,
    Motor,
    Spring,
    /// The axis's own force, damping and armature.
    OwnLoad,
    /// Nothing: it only gives the axis's speed.
    Idle,
}

impl Role {
    /// The roles on an axis. A locked one has settings of zero.
    pub fn all(settings: &AxisSettings) -> impl Iterator<Item = Self> {
        let has_range = settings.lower < settings.upper;
        let roles = [
            (Self::Lock, !has_range),
            (Self::LowerLimit, has_range && settings.lower > -NO_LIMIT),
            (Self::UpperLimit, has_range && settings.upper < NO_LIMIT),
            (Self::Motor, has_range && settings.max_motor_force > 0.0),
            (Self::Spring, has_range && settings.has_spring()),
            (Self::OwnLoad, has_range && settings.has_own_load()),
        ];
        let is_idle = roles.iter().all(|(_, is_there)| !is_there);
        roles.into_iter().chain([(Self::Idle, is_idle)]).filter_map(|(role, is_there)| is_there.then_some(role))
    }

    /// An upper limit's row is turned round, so that every limit pushes with a positive impulse.
    #[inline(always)]
    pub fn sign(self) -> f64 {
        if self == Self::UpperLimit { -1.0 } else { 1.0 }
    }

    /// Its share of an axis's impulses.
    pub fn impulse(self, state: &AxisState) -> f64 {
        match self {
            Self::Lock => state.stop.into(),
            Self::LowerLimit | Self::UpperLimit => (self.sign() * f64::from(state.stop)).at_least(0.0),
            Self::Motor => state.motor.into(),
            Self::Spring => state.spring.into(),
            Self::OwnLoad => state.own.into(),
            Self::Idle => 0.0,
        }
    }
}

/// As much of what the limits have `taken_in` before this step as they also took in before the last.
#[inline(always)]
pub(super) fn haul(taken_in: f64, state: &AxisState) -> f64 {
    let former = f64::from(state.taken_in);
    taken_in.clamped(former.at_most(0.0), former.at_least(0.0))
}

#[derive(Clone, Debug)]
pub(super) struct Axis<S: SolverSpace> {
    pub coordinate: Coordinate,
    pub is_locked: bool,
    pub settings: AxisSettings,
    pub rows: Range<usize>,
    /// What its errors are measured by: a length, or 1 for an angle.
    pub unit: f64,
    pub value: f64,
    /// The value and the Jacobian where the bodies are about to be.
    pub next: (f64, [Spatial<S>; 2]),
    /// What the value gains in a substep, beyond `h J v`, because the bodies' paths are curved against it.
    pub curvature: f64,
    /// The spring's stiffness and damping.
    pub spring: [f64; 2],
    /// The mass that the axis moves of its own two bodies.
    pub mass: f64,
    /// How far the limits were moved past the value before this step.
    pub taken_in: f64,
    /// The speed at which they go on moving, against the axis.
    pub pace: f64,
    /// How fast the value changed before this kick, if it has a load of its own.
    pub former_speed: f64,
}

impl<S: SolverSpace> Axis<S> {
    /// `value` is the last one, which tells the whole turns.
    pub fn new(
        coordinate: Coordinate,
        is_locked: bool,
        settings: AxisSettings,
        rows: Range<usize>,
        unit: f64,
        value: f32,
    ) -> Self {
        let (value, next) = (value.into(), (value.into(), Default::default()));
        Self {
            coordinate,
            is_locked,
            settings,
            rows,
            unit,
            value,
            next,
            curvature: 0.0,
            spring: [0.0; 2],
            mass: 0.0,
            taken_in: 0.0,
            pace: 0.0,
            former_speed: 0.0,
        }
    }

    /// How far the value is outside its limits.
    fn excess(&self) -> f64 {
        self.value - self.value.clamped(self.settings.lower.into(), self.settings.upper.into())
    }

    /// A limit that is moved once only puts the bodies elsewhere. One that is moved step after step is a winch, and
    /// gives them its speed.
    pub fn find_pace(&mut self, state: &AxisState, dt: f64) {
        self.taken_in = self.excess() - f64::from(state.excess);
        self.pace = haul(self.taken_in, state) / dt;
    }

    /// How far a limit is from being reached, or a lock from being met, with `time_left` until the step's end.
    #[inline(always)]
    fn gap(&self, role: Role, time_left: f64) -> f64 {
        let limit = if role == Role::UpperLimit { self.settings.upper } else { self.settings.lower };
        role.sign() * (self.value - self.pace * time_left - f64::from(limit))
    }

    /// Sets a row's law for a kick.
    #[inline(always)]
    pub fn aim(&self, role: Role, kick: &Kick, row: &mut Row<S>) {
        let drift = self.drift(kick.drift);
        row.is_passive = self.pace == 0.0 && !matches!(role, Role::Motor | Role::Spring | Role::OwnLoad);
        match role {
            Role::Lock => row.hold_within(-drift - self.pace, f64::INFINITY, kick.duration),
            Role::LowerLimit | Role::UpperLimit => match kick.least_speed(self.gap(role, kick.time_left), self.unit) {
                Some(speed) => row.keep_above(speed - role.sign() * (drift + self.pace), kick.duration),
                None => row.release(),
            },
            Role::Motor => {
                let AxisSettings { speed, max_motor_force, .. } = self.settings;
                row.hold_within(f64::from(speed) - drift, max_motor_force.into(), kick.duration);
            }
            Role::Spring => self.aim_spring(kick, drift, row),
            Role::OwnLoad => self.aim_own_load(kick.duration, drift, row),
            Role::Idle => row.release(),
        }
    }

    /// The speed that curvature adds to its rows', in a drift of `time`.
    #[inline(always)]
    pub fn drift(&self, time: f64) -> f64 {
        if time > 0.0 { self.curvature / time } else { 0.0 }
    }

    /// Damping acts on the mean of the speeds before and after, unless it is so strong that this would turn them round.
    fn aim_own_load(&self, duration: f64, drift: f64, row: &mut Row<S>) {
        let [force, damping, armature] =
            [self.settings.force, self.settings.own_damping, self.settings.armature].map(f64::from);
        let early_drag = (0.5 * duration * damping).at_most(self.mass + armature);
        let drag = armature + duration * damping - early_drag;
        let give = (row.scale.rigid_weight / drag).at_most(1.0);
        row.weight = give * drag;
        row.offset = give * (duration * force + (armature - early_drag) * self.former_speed) - row.weight * drift;
        (row.lower, row.upper, row.impulse) = (f64::NEG_INFINITY, f64::INFINITY, row.force * duration);
    }

    /// A servo is the spring's limit for an endless mass: it keeps only the ratio of stiffness to damping.
    fn aim_spring(&self, kick: &Kick, drift: f64, row: &mut Row<S>) {
        let ([stiffness, damping], h) = (self.spring, kick.h);
        let target_speed = f64::from(self.settings.target_speed);
        let (error, drift) =
            (self.value - f64::from(self.settings.target) + target_speed * kick.time_left, drift - target_speed);
        let strength = f64::from(self.settings.max_spring_force);
        if self.settings.servo > 0.0 && stiffness > 0.0 {
            return row.hold_within(-error / (h + damping / stiffness) - drift, strength, kick.duration);
        }
        let drag = crate::joint::spring_drag(
            Double(stiffness),
            Double(damping),
            Double(self.mass + f64::from(self.settings.armature)).inverse_or_zero(),
            Double(h),
        )
        .0;
        // A spring can be no stiffer than a lock.
        let give = (row.scale.rigid_weight / (kick.duration * drag)).at_most(1.0);
        row.weight = give * kick.duration * drag;
        row.offset = -give * kick.duration * stiffness * error - row.weight * drift;
        (row.lower, row.upper) = (-strength * kick.duration, strength * kick.duration);
        row.impulse = row.force * kick.duration;
    }

    /// How far a lock or a limit is from holding.
    #[inline(always)]
    pub fn violation(&self, role: Role, time_left: f64) -> f64 {
        match role {
            Role::Lock => -self.gap(role, time_left),
            Role::LowerLimit | Role::UpperLimit => (-self.gap(role, time_left)).at_least(0.0),
            _ => 0.0,
        }
    }

    /// The worst violation, over what is tolerated.
    pub fn error(&self, roles: &[Role], time_left: f64) -> f64 {
        let violations = roles[self.rows.clone()].iter().map(|&role| self.violation(role, time_left).abs());
        violations.fold(0.0, f64::at_least) / (MAX_ERROR * self.unit)
    }

    /// Sets a row's law for a correction of positions, in which speeds stand for displacements.
    pub fn aim_correction(&self, role: Role, time_left: f64, row: &mut Row<S>) {
        match role {
            Role::Lock => row.correct(-self.gap(role, time_left), f64::NEG_INFINITY),
            Role::LowerLimit | Role::UpperLimit => row.correct(-self.gap(role, time_left), 0.0),
            _ => row.release(),
        }
    }

    /// Sets a row's law for an impact.
    pub fn aim_impact(&self, role: Role, time_left: f64, row: &mut Row<S>) {
        let is_closed = || self.gap(role, time_left) <= MAX_ERROR * self.unit;
        match role {
            Role::Lock => row.correct(-self.pace, f64::NEG_INFINITY),
            Role::LowerLimit | Role::UpperLimit if is_closed() => row.correct(-role.sign() * self.pace, 0.0),
            Role::OwnLoad if self.settings.armature > 0.0 => {
                row.correct(row.speed, f64::NEG_INFINITY);
                row.weight = row.weight.at_most(self.settings.armature.into());
                row.offset = row.weight * row.speed;
            }
            _ => row.release(),
        }
    }

    /// Whether a wrong guess of the curvature would do harm.
    #[inline(always)]
    pub fn is_held(&self, rows: &[Row<S>]) -> bool {
        let limits = f64::from(self.settings.lower)..=f64::from(self.settings.upper);
        rows[self.rows.clone()].iter().any(|row| row.model.slope > 0.0) || !limits.contains(&self.next.0)
    }

    /// With the impulses of a substep of `h`.
    pub fn state(&self, roles: &[Role], rows: &[Row<S>], h: f64) -> AxisState {
        let mut state = AxisState { value: self.value as f32, ..AxisState::default() };
        if !self.is_locked {
            (state.excess, state.taken_in) = (self.excess() as f32, self.taken_in as f32);
        }
        for (role, row) in roles[self.rows.clone()].iter().zip(&rows[self.rows.clone()]) {
            let impulse = match role {
                Role::Motor => &mut state.motor,
                Role::Spring => &mut state.spring,
                Role::OwnLoad => &mut state.own,
                _ => &mut state.stop,
            };
            *impulse += (role.sign() * row.force * h) as f32;
        }
        state
    }
}
