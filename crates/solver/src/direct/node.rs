//! A body in the direct solver: its momentum, its mass matrix, and how it moves through a substep.

use super::kick::Kick;
use super::spatial::{Block, Bounded, Spatial, narrow_motion, widen, widen_rotation};
use crate::body::Progress;
use crate::space::recast;
use crate::{BodyParams, BodyState, Settings, SolverSpace};
use scruff_math::prelude::*;
use scruff_math::{Ang, Double, Inertia, Rot, Vect};

/// The mass or inertia of a locked axis. No impulse that an `f32` can hold moves it.
const LOCKED: f64 = 1e100;

/// How the loads of joints resist a body's turning and moving, only because their arms and directions would change.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct GeometricStiffness<S: SolverSpace> {
    pub linear: f64,
    pub angular: Inertia<S, Double>,
}

/// A dynamic body.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Node<S: SolverSpace> {
    pub id: u32,
    /// The side of a cube that is like it.
    pub size: f64,
    pub mass: f64,
    /// At most its inertia about any axis.
    pub least_inertia: f64,
    /// What the present loads come to.
    pub load: GeometricStiffness<S>,
    /// The part of that which a substep is too long to follow, and which is therefore taken implicitly.
    stiffness: GeometricStiffness<S>,
    masses: Vect<S, Double>,
    local_inertia: Inertia<S, Double>,
    turns: Ang<S, Double>,
    inertia: Inertia<S, Double>,
    inverse_inertia: Inertia<S, Double>,
    tumbles: bool,
    first_rotation: Rot<S, Double>,
    first_velocity: Spatial<S>,
    /// Its velocity before the present kick.
    former_velocity: Spatial<S>,
    force: Spatial<S>,
    damping: [f64; 2],
    momentum: Spatial<S>,
}

/// How far a body, dynamic or not, has got in this step.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Path<S: SolverSpace> {
    pub progress: Progress<S, Double>,
    /// The sum of its turns.
    pub turn: Ang<S, Double>,
}

impl<S: SolverSpace> Path<S> {
    #[inline(always)]
    pub fn after(&self, velocity: &Spatial<S>, time: f64) -> Self {
        let shift = velocity.times(time);
        let rotation = Rot::<S, Double>::from_small_turn(shift.angular()) * self.progress.rotation;
        Self {
            progress: Progress { rotation, travel: self.progress.travel + shift.linear() },
            turn: self.turn + shift.angular(),
        }
    }

    pub fn finish(&self, velocity: &Spatial<S>, params: &BodyParams<S>, state: &mut BodyState<S>) {
        let rotation = Rotation::from_parts(narrow_motion(self.progress.rotation.parts()));
        let progress = Progress { rotation, travel: narrow_motion(self.progress.travel) };
        state.finish_step(
            narrow_motion(velocity.linear()),
            narrow_motion(velocity.angular()),
            &progress,
            narrow_motion(self.turn),
            params,
        );
    }
}

pub(super) fn velocity_of<S: SolverSpace>(state: &BodyState<S>) -> Spatial<S> {
    Spatial::new(widen(state.velocity), widen(state.spin))
}

impl<S: SolverSpace> Node<S> {
    pub fn new(id: u32, state: &BodyState<S>, params: &BodyParams<S>, settings: &Settings<S>) -> Self {
        let mass = f64::from(params.mass());
        let masses =
            Vect::<S, Double>::from_fn(|axis| Double(if params.inverse_mass[axis] > 0.0 { mass } else { LOCKED }));
        let weight: Vect<S, Double> = widen(params.free_fall(settings.gravity));
        let mut node = Self {
            id,
            size: params.size(settings).into(),
            mass,
            masses,
            local_inertia: Tensor::from_fn(|row, column| Double::splat(params.inertia.get(row, column))),
            turns: widen(params.turns),
            tumbles: S::DIM == 3 && params.gyroscopic > 0.0,
            first_rotation: widen_rotation::<S>(state.pose.rotation),
            first_velocity: velocity_of(state),
            force: Spatial::new(weight * Double(mass) + widen(params.force), widen(params.torque)),
            damping: [params.linear_damping.into(), params.angular_damping.into()],
            ..Self::default()
        };
        node.turn_inertia(Rotation::identity());
        node.least_inertia = 1.0 / node.inverse_inertia.trace().0.at_least(1.0 / LOCKED);
        node.momentum = node.momentum_at(&node.first_velocity);
        node
    }

    /// `rotation` is how far it has turned in this step.
    #[inline]
    pub fn turn_inertia(&mut self, rotation: Rot<S, Double>) {
        let inertia = S::rotate_inertia(rotation * self.first_rotation, self.local_inertia);
        self.inertia = Tensor::from_fn(|row, column| inertia.get(row, column) * self.turns[row] * self.turns[column]);
        // An `f32` inertia is good to seven digits, which can leave a needle with less than none about its own axis.
        let least = 1e-7 * self.inertia.trace().0;
        for axis in 0..S::SPINS {
            let own = self.inertia.get(axis, axis).0;
            self.inertia.set(axis, axis, Double(if own > 0.0 { own + least } else { LOCKED }));
        }
        self.inverse_inertia = invert::<S>(&self.inertia);
    }

    #[inline(always)]
    pub fn momentum_at(&self, velocity: &Spatial<S>) -> Spatial<S> {
        Spatial::new(velocity.linear().times(self.masses), self.inertia.apply(velocity.angular()))
    }

    /// The change of velocity that an impulse gives it alone.
    #[inline(always)]
    pub fn response(&self, impulse: &Spatial<S>) -> Spatial<S> {
        let linear = Linear::from_fn(|axis| Double(impulse[axis]) / self.masses[axis]);
        Spatial::new(linear, self.inverse_inertia.apply(impulse.angular()))
    }

    /// Its velocity if no constraint acted in this kick.
    pub fn free_velocity(&self) -> Spatial<S> {
        self.response(&self.momentum)
    }

    pub fn add_free_velocity(&mut self, change: &Spatial<S>) {
        self.momentum.add(&self.momentum_at(change), 1.0);
    }

    pub fn kinetic_energy(&self, velocity: &Spatial<S>) -> f64 {
        let spin = velocity.angular().times(self.turns);
        let inertia = if self.least_inertia < 1e-3 * LOCKED { self.inertia.apply(spin).dot(spin).0 } else { 0.0 };
        0.5 * (self.mass * velocity.linear().length_squared().0 + inertia)
    }

    /// Its inertia about a point at `distance` from its centre of mass, roughly.
    pub fn inertia_at(&self, distance_squared: f64) -> f64 {
        self.mass * (distance_squared + self.size * self.size)
    }

    /// Applies gravity, forces and damping.
    #[inline]
    pub fn accelerate(&mut self, velocity: &Spatial<S>, duration: f64) {
        self.former_velocity = *velocity;
        let angular = self.momentum.angular();
        self.momentum = self.momentum_at(velocity);
        if self.tumbles {
            self.momentum = Spatial::new(self.momentum.linear(), angular);
        }
        self.momentum.add(&self.force, duration);
        if self.damping != [0.0; 2] {
            let [linear, angular] = self.damping.map(|damping| Double(1.0 / (1.0 + duration * damping)));
            self.momentum = Spatial::new(self.momentum.linear() * linear, self.momentum.angular() * angular);
        }
    }

    /// `M` and `p` of the [problem](super::problem), if it will leave the kick at about `velocity`.
    #[inline]
    pub fn equation(&self, velocity: &Spatial<S>, kick: &Kick) -> (Block<S>, Spatial<S>) {
        let mut momentum = self.momentum;
        if self.tumbles {
            momentum.add(&Spatial::new(Linear::zero(), self.gyroscopic_term(velocity, kick.drift)), -1.0);
        }
        if !kick.is_cautious {
            momentum.add(&self.stiffness.force(&self.first_velocity), kick.duration * kick.h);
        }
        (self.stiffened_mass(&self.stiffness, kick.duration * kick.h), momentum)
    }

    /// The work that `path` has done against gravity and the user's force.
    pub fn lift_along(&self, path: &Path<S>) -> f64 {
        -self.force.linear().dot(path.progress.travel).0
    }

    /// A bound on the impulse that stops it, and holds it against its forces for `time`.
    pub fn most_impulse(&self, velocity: &Spatial<S>, time: f64) -> f64 {
        let speed = velocity.linear().length().0 + velocity.angular().length().0 * self.size;
        self.mass * speed + time * (self.force.linear().length().0 + self.force.angular().length().0 / self.size)
    }

    pub fn mass_matrix(&self) -> Block<S> {
        Spatial::<S>::block(self.masses, &self.inertia)
    }

    /// Has a run of substeps begin at `velocity`.
    pub fn restart(&mut self, velocity: &Spatial<S>) {
        (self.first_velocity, self.momentum) = (*velocity, self.momentum_at(velocity));
    }

    /// Its mass matrix, with `factor` times `stiffness` added.
    #[inline(always)]
    pub fn stiffened_mass(&self, stiffness: &GeometricStiffness<S>, factor: f64) -> Block<S> {
        let masses = self.masses + Linear::splat(Double(stiffness.linear * factor));
        Spatial::<S>::block(masses, &(self.inertia + stiffness.angular * Double(factor)))
    }

    /// `t × I ω`, where `t` is along `ω` and as long as the tangent of half the turn in `time`.
    ///
    /// A body that leaves with angular momentum `I ω + t × I ω` arrives with `I ω - t × I ω` in its own axes, which is
    /// the same vector in the world. This is the implicit midpoint rule, and keeps the energy too.
    #[inline(always)]
    fn gyroscopic_term(&self, velocity: &Spatial<S>, time: f64) -> Ang<S, Double> {
        let parts = Rot::<S, Double>::from_small_turn(velocity.angular() * Double(time)).parts();
        let tangent = recast::<Double, _, Vect<S, Double>>(parts) * (Double::one() / parts[S::SPINS]);
        S::cross(tangent, recast(self.inertia.apply(velocity.angular())))
    }

    /// The angle (rad) by which a substep goes wrong, if its gyroscopic term was that of `guess`.
    #[inline]
    pub fn gyroscopic_error(&self, guess: &Spatial<S>, velocity: &Spatial<S>, time: f64) -> f64 {
        if !self.tumbles {
            return 0.0;
        }
        let change = velocity.angular() - guess.angular();
        0.5 * time * time * (change.length_squared() * velocity.angular().length_squared()).sqrt().0
    }

    /// The work that the gyroscopic term of `guess` does at `velocity`, where the true one does none; and the energy of
    /// that spin.
    #[inline]
    pub fn gyroscopic_work(&self, guess: &Spatial<S>, velocity: &Spatial<S>, time: f64) -> [f64; 2] {
        if !self.tumbles {
            return [0.0; 2];
        }
        let (spin, momentum) = (velocity.angular(), self.inertia.apply(guess.angular()));
        let term = S::cross(recast(guess.angular()), recast(momentum));
        [time * term.dot(spin).0, 0.5 * momentum.dot(spin).0.abs()]
    }

    /// Notes the angular momentum that it has after moving at `velocity` for `time`.
    #[inline]
    pub fn carry_momentum(&mut self, velocity: &Spatial<S>, time: f64) {
        if self.tumbles {
            let own = self.inertia.apply(velocity.angular()) + self.gyroscopic_term(velocity, time);
            self.momentum = Spatial::new(Linear::zero(), own);
        }
    }

    /// Takes over `load`, where that differs enough to matter. It gives how much stiffer the body has become, in units
    /// of what a substep of `h` can follow, or `None` if nothing has changed.
    #[inline]
    pub fn adopt_load(&mut self, h: f64, may_fall: bool) -> Option<f64> {
        let load = std::mem::take(&mut self.load);
        let [linear, angular] = self.stiffness_numbers(&load, h);
        let [old_linear, old_angular] = self.stiffness_numbers(&self.stiffness, h);
        let excess = |number: f64| (number - 1.0).at_least(0.0);
        let (new, old) = (excess(linear) + excess(angular), old_linear + old_angular);
        if new <= 1.25 * old + 0.1 && (!may_fall || new >= 0.5 * old) {
            return None;
        }
        let share = |number: f64| excess(number) / number.at_least(1.0);
        self.stiffness =
            GeometricStiffness { linear: load.linear * share(linear), angular: load.angular * Double(share(angular)) };
        Some((new - old) / (1.0 + old))
    }

    /// `(ω h)²` of the fastest swinging that `stiffness` could give it, along and about an axis.
    #[inline(always)]
    fn stiffness_numbers(&self, stiffness: &GeometricStiffness<S>, h: f64) -> [f64; 2] {
        let mut angular = 0.0;
        for row in 0..S::SPINS {
            (0..S::SPINS).for_each(|k| angular += (stiffness.angular.get(row, k) * self.inverse_inertia.get(row, k)).0);
        }
        [h * h * stiffness.linear / self.mass, h * h * angular]
    }

    /// The work that implicit stiffness did in the kick that ended at `velocity`.
    #[inline]
    pub fn stiffness_work(&self, velocity: &Spatial<S>, kick: &Kick) -> f64 {
        let (mut lag, mut mean) = (self.first_velocity, self.former_velocity);
        lag.add(velocity, -1.0);
        mean.add(velocity, 1.0);
        0.5 * kick.duration * kick.h * self.stiffness.force(&lag).dot(&mean)
    }
}

impl<S: SolverSpace> GeometricStiffness<S> {
    #[inline(always)]
    fn force(&self, shift: &Spatial<S>) -> Spatial<S> {
        Spatial::new(shift.linear() * Double(self.linear), self.angular.apply(shift.angular()))
    }

    /// Adds a force of this size that acts at `arm`, and is turned by moving its point across it over `span`.
    #[inline(always)]
    pub fn add_force(&mut self, force: f64, arm: Vect<S, Double>, span: f64) {
        let square = arm.length_squared();
        let mut lever = Inertia::<S, Double>::diagonal(Linear::splat(square));
        if S::DIM == 3 {
            lever = lever - Tensor::outer(recast(arm));
        }
        // Both ends of a rod can move, and opposite moves turn it twice as far.
        let across = if span < f64::INFINITY { 2.0 * force / span } else { 0.0 };
        self.linear += across;
        self.angular = self.angular + lever * Double(force * square.sqrt().inverse_or_zero().0 + across);
    }

    /// Adds a torque of this size whose axis turns with the bodies.
    #[inline(always)]
    pub fn add_torque(&mut self, torque: f64) {
        if S::DIM == 3 {
            self.angular = self.angular + Tensor::diagonal(Linear::splat(Double(torque)));
        }
    }
}

/// By Gauss and Jordan. [`Tensor::inverse`] would drop a needle's own axis, as it must in `f32`.
#[inline(always)]
fn invert<S: Space>(inertia: &Inertia<S, Double>) -> Inertia<S, Double> {
    let mut swept = *inertia;
    for k in 0..S::SPINS {
        let (before, inverse) = (swept, Double::one() / swept.get(k, k).at_least(inertia.get(k, k) * Double(1e-9)));
        swept = Tensor::from_fn(|row, column| match (row == k, column == k) {
            (true, true) => -inverse,
            (false, false) => before.get(row, column) - before.get(row, k) * before.get(k, column) * inverse,
            _ => before.get(row, column) * inverse,
        });
    }
    swept * -Double::one()
}
