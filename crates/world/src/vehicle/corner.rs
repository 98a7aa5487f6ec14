//! One wheel on the ground: the laws of its suspension and its tyre, as impulses `λ` over a step of length `h`.
//!
//! ```text
//! suspension   λ = h (preload + k x + c u) / cos γ ≥ 0       x compression, u its rate, γ the ground's tilt
//! tyre         λ = (T λ' + C s) / (T + |v|)                  |λ| ≤ μ λₙ falloff(σ)
//! ```
//!
//! `s` is the tyre's slip velocity, `v` its speed and `λ'` its last impulse. Rolling steadily, `λ = C s / |v|` follows
//! the slip ratio and the slip angle. Standing, it sums `s`, as a bent bristle would, and so holds with no creep. This
//! is the relaxation-length model (Pacejka, 2012). `σ` is the combined slip over that of the peak, and with
//! `C = μ λₙ (2 - σ) / peak` the force rises along `σ (2 - σ)`.

use super::cast::Patch;
use super::shaft::{Shaft, Traction};
use crate::base::Dim;
use crate::store::{Tyre, Wheel};
use scruff_math::prelude::*;
use scruff_math::{Ang, Vect, Vector};

/// `T` (m/s): above this speed a tyre forgets its last force within a step.
const RELAXATION_SPEED: f32 = 3.0;

/// A damper's force stops rising at this many of its wheel's radii a second, as a real one's valve opens. Otherwise
/// ripples at speed would throw the vehicle.
pub(super) const BLOW_OFF_RATE: f32 = 5.0;

/// A bump stop takes back this share of an overshoot in a step.
const RECOVERY: f32 = 0.2;

/// The brakes and the drive are held to this share of the grip that is left, and to this one once the tyre slides.
const ASSISTED_SHARES: [f32; 2] = [0.98, 0.7];

/// Cornering leaves them at least this share of the grip.
const LEAST_SHARE: f32 = 0.4;

/// What two values agree on: the lesser of like signs, and otherwise nothing.
pub(super) fn minmod<V: Linear<f32>>(first: V, second: V) -> V {
    first.max(second.min(V::zero())).min(second.max(V::zero()))
}

/// A velocity, or an impulse, on the chassis.
#[derive(Clone, Copy, Default)]
pub(super) struct Twist<D: Dim> {
    pub linear: Vect<D>,
    pub angular: Ang<D>,
}

impl<D: Dim> Twist<D> {
    #[inline(always)]
    pub fn dot(&self, other: &Self) -> f32 {
        self.linear.dot(other.linear) + self.angular.dot(other.angular)
    }

    #[inline(always)]
    pub fn add(&mut self, other: &Self, factor: f32) {
        self.linear += other.linear * factor;
        self.angular += other.angular * factor;
    }

    pub fn is_finite(&self) -> bool {
        self.linear.is_finite() && self.angular.is_finite()
    }
}

/// One direction in which the ground pushes the chassis.
#[derive(Clone, Copy, Default)]
pub(super) struct Row<D: Dim> {
    pub jacobian: Twist<D>,
    /// What a unit impulse does to the chassis's velocity, and to the row's own speed.
    pub response: Twist<D>,
    pub inverse_mass: f32,
    /// The ground's speed along it, as the step ends.
    pub ground: f32,
    /// The chassis's speed over the ground's, as the step begins.
    pub first_speed: f32,
    pub impulse: f32,
}

impl<D: Dim> Row<D> {
    #[inline(always)]
    pub fn speed(&self, velocity: &Twist<D>) -> f32 {
        self.jacobian.dot(velocity) - self.ground
    }

    /// The speed that it would have without its own impulse.
    #[inline(always)]
    fn free_speed(&self, velocity: &Twist<D>) -> f32 {
        self.speed(velocity) - self.impulse * self.inverse_mass
    }

    #[inline(always)]
    fn push(&mut self, velocity: &mut Twist<D>, impulse: f32) {
        velocity.add(&self.response, impulse - self.impulse);
        self.impulse = impulse;
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Corner<D: Dim> {
    pub wheel: usize,
    pub shaft: usize,
    pub patch: Patch<D>,
    /// The part of its speed along the normal that comes of travelling over ground which is not level with it.
    pub incline: f32,
    /// Along the normal, and along and across the tyre.
    pub rows: [Row<D>; 3],
    /// The force and the stiffness of its anti-roll bars.
    pub bars: [f32; 2],
    /// The suspension's impulse is `spring - drag × speed`, within `range`.
    pub spring: f32,
    pub drag: f32,
    pub range: [f32; 2],
    /// The least speed that its bump stop allows.
    pub least_speed: f32,
    /// The coefficient of friction that is left at its present slip.
    pub friction: f32,
    /// Whether that is past the peak.
    pub slides: bool,
    /// The tyre's impulse is `memory + λₙ × stiffness × slip`, each along and across.
    pub memory: [f32; 2],
    pub stiffness: [f32; 2],
}

impl<D: Dim> Corner<D> {
    /// A spring and its damper act at the rate of the middle of the step, or of its end where they are stiff.
    ///
    /// A ripple that is shorter than a step's travel is as steep as a ramp, but lifts the wheel by next to nothing. So
    /// the incline counts only as far as the last step bears it out, by having lifted the wheel from `on_level`.
    #[inline(always)]
    pub fn set_suspension(&mut self, wheel: &Wheel<D>, on_level: f32, dt: f32) {
        let [stiffness, damping, preload, bump] =
            [wheel.stiffness, wheel.damping, wheel.preload, wheel.bump].map(Option::unwrap_or_default);
        let Patch { compression, upright, .. } = self.patch;
        let (row, springs) = (&self.rows[0], (stiffness + self.bars[1]) * dt);
        let theta = ((damping + springs) * dt * row.inverse_mass).clamped(0.5, 1.0);
        let (drag, fastest) = ((damping + springs * theta) * dt / (upright * upright), BLOW_OFF_RATE * wheel.radius);
        let resting = (preload + stiffness * compression.at_most(bump) + self.bars[0]) * dt / upright;
        let borne_out = (on_level - compression) * upright / dt;
        let unproven = self.incline - minmod(Vector([self.incline]), Vector([borne_out]))[0];
        (self.spring, self.drag) = (resting + drag * (unproven - (1.0 - theta) * row.first_speed), drag * theta);
        self.range = [-fastest, fastest].map(|rate| resting + drag * upright * rate);
        let room = (bump - compression) * upright / dt;
        self.least_speed = if room > 0.0 { unproven.at_most(0.0) - room } else { (-RECOVERY * room).at_most(fastest) };
    }

    /// `friction` is that of the peak, and `slip` is the last step's. The rows hold that step's impulses.
    pub fn set_tyre(&mut self, tyre: &Tyre, friction: f32, slip: [f32; 2], metre: f32) {
        let peaks = [tyre.peak_slip, tyre.peak_angle];
        let combined = length([slip[0] / peaks[0], slip[1] / peaks[1]]);
        let rate = 1.0 / (RELAXATION_SPEED * metre + self.rows[1].first_speed.abs());
        (self.friction, self.slides) = (friction * tyre.falloff(combined), combined > 1.0);
        self.memory = [1, 2].map(|row| self.rows[row].impulse * RELAXATION_SPEED * metre * rate);
        self.stiffness = peaks.map(|peak| friction * (2.0 - combined.at_most(1.0)) * rate / peak);
    }

    pub fn grip(&self) -> f32 {
        self.friction * self.rows[0].impulse
    }

    pub fn traction(&self) -> Traction {
        let ([normal, along, across], grip) = (&self.rows, self.grip());
        let left = (grip * grip - across.impulse * across.impulse).at_least(0.0).sqrt().at_least(LEAST_SHARE * grip);
        let usable = left * ASSISTED_SHARES[usize::from(self.slides)];
        Traction { speed: along.first_speed, load: normal.impulse, pull: along.impulse, usable }
    }

    #[inline(always)]
    pub fn solve_suspension(&mut self, velocity: &mut Twist<D>) {
        let row = &mut self.rows[0];
        let speed = row.free_speed(velocity);
        let sprung = (self.spring - self.drag * speed) * (1.0 / (1.0 + self.drag * row.inverse_mass));
        let stopped = (self.least_speed - speed) * row.inverse_mass.inverse_or_zero();
        row.push(velocity, sprung.clamped(self.range[0], self.range[1]).at_least(stopped).at_least(0.0));
    }

    /// Solves the tyre together with its shaft's brake, since the shaft is far too light to pass a load between them.
    #[inline(always)]
    pub fn solve_tyre(&mut self, shaft: &mut Shaft, velocity: &mut Twist<D>) {
        let [_, along, across] = &self.rows;
        let (speed, sideways) =
            (along.free_speed(velocity), if D::DIM == 3 { across.free_speed(velocity) } else { 0.0 });
        let momentum = shaft.speed * shaft.mass + along.impulse - shaft.braking;
        let ease = 1.0 / shaft.mass;
        let may_lock = momentum.abs() - self.grip() < shaft.most_braking;
        let mut impulses = if may_lock { self.impulses([-speed, -sideways], 0.0) } else { [0.0; 2] };
        shaft.braking = (impulses[0] - momentum).clamped(-shaft.most_braking, shaft.most_braking);
        if !shaft.is_locked() {
            impulses = self.impulses([(momentum + shaft.braking) * ease - speed, -sideways], ease);
        }
        shaft.speed = if shaft.is_locked() { 0.0 } else { (momentum + shaft.braking - impulses[0]) * ease };
        (1..D::DIM).for_each(|row| self.rows[row].push(velocity, impulses[row - 1]));
    }

    /// The tyre's impulses, where it would slip by `slip` without them.
    #[inline(always)]
    fn impulses(&self, slip: [f32; 2], shaft_inverse_mass: f32) -> [f32; 2] {
        let (load, grip) = (self.rows[0].impulse, self.grip());
        let inverse_masses = [self.rows[1].inverse_mass + shaft_inverse_mass, self.rows[2].inverse_mass];
        let pulls = [0, 1].map(|axis| self.memory[axis] + load * self.stiffness[axis] * slip[axis]);
        let mut yields = [0, 1].map(|axis| 1.0 + load * self.stiffness[axis] * inverse_masses[axis]);
        // The inverses do not wait for the slip, which is the last wheel's result.
        let mut impulses = [pulls[0] * (1.0 / yields[0]), pulls[1] * (1.0 / yields[1])];
        // Sliding softens both directions alike, so that the force opposes the slip that is left. Newton's method finds
        // by how much, on the inverse of the force, which is nearly linear in that.
        for _ in 0..2 {
            if impulses[0] * impulses[0] + impulses[1] * impulses[1] <= grip * grip {
                return impulses;
            } else if grip == 0.0 {
                break;
            }
            let size = length(impulses);
            let shares = impulses.map(|impulse| (impulse / size) * (impulse / size));
            let softening = (size / grip - 1.0) / (shares[0] / yields[0] + shares[1] / yields[1]);
            yields = yields.map(|own| own + softening);
            impulses = [pulls[0] / yields[0], pulls[1] / yields[1]];
        }
        let scale = grip * length(impulses).inverse_or_zero();
        impulses.map(|impulse| impulse * scale)
    }
}

#[inline(always)]
fn length([along, across]: [f32; 2]) -> f32 {
    (along * along + across * across).sqrt()
}
