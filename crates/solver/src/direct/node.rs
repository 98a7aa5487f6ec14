//! A body in the direct solver: its momentum, its mass matrix, and how it moves through a substep.

use super::kick::{Kick, MAX_DRIFT_ERROR};
use super::spatial::{Block, Spatial, each_lane, narrow_motion, widen_lanes, widen_rotation};
use crate::body::Progress;
use crate::context::Records;
use crate::space::recast;
use crate::{BodyParams, BodyState, SolverSpace};
use scruff_math::prelude::*;
use scruff_math::{Ang, DOUBLE_LANES, Double, Inertia, Precise, Rot, Vect};

/// The mass or inertia of a locked axis. No impulse that an `f32` can hold moves it.
const LOCKED: f64 = 1e100;

/// How the loads of joints resist a body's turning and moving, only because their arms and directions would change.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct GeometricStiffness<S: SolverSpace, P: Precise = f64> {
    pub linear: P,
    pub angular: Inertia<S, Double<P>>,
}

/// A dynamic body.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Node<S: SolverSpace, P: Precise = f64> {
    /// The side of a cube that is like it.
    pub size: P,
    pub mass: P,
    /// At most its inertia about any axis.
    pub least_inertia: P,
    /// What the present loads come to.
    pub load: GeometricStiffness<S, P>,
    /// The part of that which a substep is too long to follow, and which is therefore taken implicitly.
    stiffness: GeometricStiffness<S, P>,
    masses: Vect<S, Double<P>>,
    local_inertia: Inertia<S, Double<P>>,
    turns: Ang<S, Double<P>>,
    inertia: Inertia<S, Double<P>>,
    inverse_inertia: Inertia<S, Double<P>>,
    tumbles: bool,
    first_rotation: Rot<S, Double<P>>,
    /// Its velocity as the present run of substeps began.
    pub first_velocity: Spatial<S, P>,
    /// Its velocity before the present kick.
    former_velocity: Spatial<S, P>,
    force: Spatial<S, P>,
    damping: [P; 2],
    momentum: Spatial<S, P>,
}

/// How far a body, dynamic or not, has got in this step.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Path<S: SolverSpace, P: Precise = f64> {
    pub progress: Progress<S, Double<P>>,
    /// The sum of its turns.
    pub turn: Ang<S, Double<P>>,
}

impl<S: SolverSpace, P: Precise> Path<S, P> {
    #[inline(always)]
    pub fn after(&self, velocity: &Spatial<S, P>, time: f64) -> Self {
        let shift = velocity.times(time.into());
        let rotation = Rot::<S, Double<P>>::from_small_turn(shift.angular()) * self.progress.rotation;
        Self {
            progress: Progress { rotation, travel: self.progress.travel + shift.linear() },
            turn: self.turn + shift.angular(),
        }
    }

    /// Its travel and its turn.
    #[inline(always)]
    pub fn shift(&self) -> Spatial<S, P> {
        Spatial::new(self.progress.travel, self.turn)
    }

    /// Writes one lane to its body.
    #[inline(always)]
    pub fn finish(&self, velocity: &Spatial<S, P>, lane: usize, body: u32, records: &Records<S>) {
        let rotation = Rotation::from_parts(narrow_motion(self.progress.rotation.parts(), lane));
        let progress = Progress { rotation, travel: narrow_motion(self.progress.travel, lane) };
        records.states.own(body as usize).finish_step(
            narrow_motion(velocity.linear(), lane),
            narrow_motion(velocity.angular(), lane),
            &progress,
            narrow_motion(self.turn, lane),
            records.params.get(body),
        );
    }
}

pub(super) fn velocity_of<S: SolverSpace>(state: &BodyState<S>) -> Spatial<S> {
    velocities_of([state; DOUBLE_LANES])
}

#[inline(always)]
pub(super) fn velocities_of<S: SolverSpace, P: Precise>(states: [&BodyState<S>; DOUBLE_LANES]) -> Spatial<S, P> {
    Spatial::new(widen_lanes(|lane| states[lane].velocity), widen_lanes(|lane| states[lane].spin))
}

pub(super) fn tumbles<S: SolverSpace>(params: &BodyParams<S>) -> bool {
    S::DIM == 3 && params.gyroscopic > 0.0
}

impl<S: SolverSpace, P: Precise> Node<S, P> {
    /// Of each lane's `body`. All must tumble, or none.
    #[inline(always)]
    pub fn new(body: impl Fn(usize) -> u32, records: &Records<S>) -> Self {
        let (states, params) = (each_lane::<P, _>(&records.states, &body), each_lane::<P, _>(&records.params, &body));
        let settings = &records.tuning.settings;
        let mass = P::from_lanes(|lane| params[lane].mass().into());
        let mut masses: Vect<S, Double<P>> = widen_lanes(|lane| params[lane].inverse_mass);
        for axis in 0..S::DIM {
            masses[axis] = Real::select(masses[axis].above(Real::zero()), Double(mass), Double(LOCKED.into()));
        }
        let weight: Vect<S, Double<P>> = widen_lanes(|lane| params[lane].free_fall(settings.gravity));
        let force = weight * Double(mass) + widen_lanes(|lane| params[lane].force);
        let mut node = Self {
            size: P::from_lanes(|lane| params[lane].size(settings).into()),
            mass,
            masses,
            local_inertia: Tensor::from_fn(
                #[inline(always)]
                |row, column| Double(P::from_lanes(|lane| params[lane].inertia.get(row, column).into())),
            ),
            turns: widen_lanes(|lane| params[lane].turns),
            tumbles: tumbles(params[0]),
            first_rotation: widen_rotation::<S, P>(|lane| states[lane].pose.rotation),
            first_velocity: velocities_of(states),
            force: Spatial::new(force, widen_lanes(|lane| params[lane].torque)),
            damping: [
                P::from_lanes(|lane| params[lane].linear_damping.into()),
                P::from_lanes(|lane| params[lane].angular_damping.into()),
            ],
            ..Self::default()
        };
        node.turn_inertia(Rotation::identity());
        node.least_inertia = P::from(1.0) / node.inverse_inertia.trace().0.at_least(P::from(1.0 / LOCKED));
        node.momentum = node.momentum_at(&node.first_velocity);
        node
    }

    /// `rotation` is how far it has turned in this step.
    #[inline(always)]
    pub fn turn_inertia(&mut self, rotation: Rot<S, Double<P>>) {
        let inertia = S::rotate_inertia(rotation * self.first_rotation, self.local_inertia);
        self.inertia = Tensor::from_fn(
            #[inline(always)]
            |row, column| inertia.get(row, column) * self.turns[row] * self.turns[column],
        );
        // An `f32` inertia is good to seven digits, which can leave a needle with less than none about its own axis.
        let least = self.inertia.trace().0.times(1e-7);
        for axis in 0..S::SPINS {
            let own = self.inertia.get(axis, axis).0;
            self.inertia.set(axis, axis, Double(P::select(P::default().below(own), own + least, LOCKED.into())));
        }
        self.inverse_inertia = invert::<S, P>(&self.inertia);
    }

    #[inline(always)]
    pub fn momentum_at(&self, velocity: &Spatial<S, P>) -> Spatial<S, P> {
        Spatial::new(velocity.linear().times(self.masses), self.inertia.apply(velocity.angular()))
    }

    /// The change of velocity that an impulse gives it alone.
    #[inline(always)]
    pub fn response(&self, impulse: &Spatial<S, P>) -> Spatial<S, P> {
        let linear = Linear::from_fn(|axis| Double(impulse[axis]) / self.masses[axis]);
        Spatial::new(linear, self.inverse_inertia.apply(impulse.angular()))
    }

    /// Its velocity if no constraint acted in this kick.
    pub fn free_velocity(&self) -> Spatial<S, P> {
        self.response(&self.momentum)
    }

    pub fn add_free_velocity(&mut self, change: &Spatial<S, P>) {
        self.momentum.add(&self.momentum_at(change), P::from(1.0));
    }

    #[inline(always)]
    pub fn kinetic_energy(&self, velocity: &Spatial<S, P>) -> P {
        let spin = velocity.angular().times(self.turns);
        let can_turn = self.least_inertia.below(P::from(1e-3 * LOCKED));
        let inertia = P::select(can_turn, self.inertia.apply(spin).dot(spin).0, P::default());
        (self.mass * velocity.linear().length_squared().0 + inertia).times(0.5)
    }

    /// Its inertia about a point at `distance` from its centre of mass, roughly.
    #[inline(always)]
    pub fn inertia_at(&self, distance_squared: P) -> P {
        self.mass * (distance_squared + self.size * self.size)
    }

    /// Applies gravity, forces and damping.
    #[inline(always)]
    pub fn accelerate(&mut self, velocity: &Spatial<S, P>, duration: f64) {
        self.former_velocity = *velocity;
        let angular = self.momentum.angular();
        self.momentum = self.momentum_at(velocity);
        if self.tumbles {
            self.momentum = Spatial::new(self.momentum.linear(), angular);
        }
        self.momentum.add(&self.force, duration.into());
        if P::any(P::default().below(self.damping[0] + self.damping[1])) {
            let one = P::from(1.0);
            let linear = Double(one / (one + self.damping[0].times(duration)));
            let angular = Double(one / (one + self.damping[1].times(duration)));
            self.momentum = Spatial::new(self.momentum.linear() * linear, self.momentum.angular() * angular);
        }
    }

    /// `M` and `p` of the [problem](super::problem), if it will leave the kick at about `velocity`.
    #[inline(always)]
    pub fn equation(&self, velocity: &Spatial<S, P>, kick: &Kick) -> (Block<S, P>, Spatial<S, P>) {
        let mut momentum = self.momentum;
        if self.tumbles {
            momentum.add(&Spatial::new(Linear::zero(), self.gyroscopic_term(velocity, kick.drift)), P::from(-1.0));
        }
        if !kick.is_cautious {
            momentum.add(&self.stiffness.force(&self.first_velocity), P::from(kick.duration * kick.h));
        }
        (self.stiffened_mass(&self.stiffness, kick.duration * kick.h), momentum)
    }

    /// The work that `path` has done against gravity and the user's force.
    pub fn lift_along(&self, path: &Path<S, P>) -> P {
        -self.force.linear().dot(path.progress.travel).0
    }

    /// A bound on the impulse that stops it, and holds it against its forces for `time`.
    pub fn most_impulse(&self, velocity: &Spatial<S, P>, time: f64) -> P {
        let speed = velocity.linear().length().0 + velocity.angular().length().0 * self.size;
        self.mass * speed + (self.force.linear().length().0 + self.force.angular().length().0 / self.size).times(time)
    }

    pub fn mass_matrix(&self) -> Block<S, P> {
        Spatial::<S, P>::block(self.masses, &self.inertia)
    }

    /// Has a run of substeps begin at `velocity`.
    pub fn restart(&mut self, velocity: &Spatial<S, P>) {
        (self.first_velocity, self.momentum) = (*velocity, self.momentum_at(velocity));
    }

    /// Its mass matrix, with `factor` times `stiffness` added.
    #[inline(always)]
    pub fn stiffened_mass(&self, stiffness: &GeometricStiffness<S, P>, factor: f64) -> Block<S, P> {
        let masses = self.masses + Linear::splat(Double(stiffness.linear.times(factor)));
        Spatial::<S, P>::block(masses, &(self.inertia + stiffness.angular * Double(factor.into())))
    }

    /// `t × I ω`, where `t` is along `ω` and as long as the tangent of half the turn in `time`.
    ///
    /// A body that leaves with angular momentum `I ω + t × I ω` arrives with `I ω - t × I ω` in its own axes, which is
    /// the same vector in the world. This is the implicit midpoint rule, and keeps the energy too.
    #[inline(always)]
    fn gyroscopic_term(&self, velocity: &Spatial<S, P>, time: f64) -> Ang<S, Double<P>> {
        let parts = Rot::<S, Double<P>>::from_small_turn(velocity.angular() * Double(time.into())).parts();
        let tangent = recast::<Double<P>, _, Vect<S, Double<P>>>(parts) * (Double::one() / parts[S::SPINS]);
        S::cross(tangent, recast(self.inertia.apply(velocity.angular())))
    }

    /// Notes the angular momentum that it has after moving at `velocity` for `time`.
    #[inline(always)]
    pub fn carry_momentum(&mut self, velocity: &Spatial<S, P>, time: f64) {
        if self.tumbles {
            let own = self.inertia.apply(velocity.angular()) + self.gyroscopic_term(velocity, time);
            self.momentum = Spatial::new(Linear::zero(), own);
        }
    }

    /// Takes over `load`, where that differs enough to matter. It gives how much stiffer the body has become, in units
    /// of what a substep of `h` can follow, or `None` if nothing has changed.
    #[inline(always)]
    pub fn adopt_load(&mut self, h: f64, may_fall: bool) -> Option<P> {
        let load = std::mem::take(&mut self.load);
        let [linear, angular] = self.stiffness_numbers(&load, h);
        let [old_linear, old_angular] = self.stiffness_numbers(&self.stiffness, h);
        let (zero, one) = (P::default(), P::from(1.0));
        let excess = [(linear - one).at_least(zero), (angular - one).at_least(zero)];
        let (new, old) = (excess[0] + excess[1], old_linear + old_angular);
        let has_risen = !new.not_above(old.times(1.25) + P::from(0.1));
        let differs = if may_fall { has_risen | new.below(old.times(0.5)) } else { has_risen };
        if !P::any(differs) {
            return None;
        }
        let GeometricStiffness { linear: own_linear, angular: own_angular } = self.stiffness;
        let implicit = load.angular * Double(excess[1] / angular.at_least(one));
        self.stiffness = GeometricStiffness {
            linear: P::select(differs, load.linear * (excess[0] / linear.at_least(one)), own_linear),
            angular: Tensor::from_fn(
                #[inline(always)]
                |row, column| Real::select(differs, implicit.get(row, column), own_angular.get(row, column)),
            ),
        };
        Some(P::select(differs, (new - old) / (one + old), zero))
    }

    /// `(ω h)²` of the fastest swinging that `stiffness` could give it, along and about an axis.
    #[inline(always)]
    fn stiffness_numbers(&self, stiffness: &GeometricStiffness<S, P>, h: f64) -> [P; 2] {
        let mut angular = P::default();
        for row in 0..S::SPINS {
            for k in 0..S::SPINS {
                angular += (stiffness.angular.get(row, k) * self.inverse_inertia.get(row, k)).0;
            }
        }
        [stiffness.linear.times(h * h) / self.mass, angular.times(h * h)]
    }

    /// The work that implicit stiffness did in the kick that ended at `velocity`.
    #[inline(always)]
    pub fn stiffness_work(&self, velocity: &Spatial<S, P>, kick: &Kick) -> P {
        let (mut lag, mut mean) = (self.first_velocity, self.former_velocity);
        lag.add(velocity, P::from(-1.0));
        mean.add(velocity, P::from(1.0));
        self.stiffness.force(&lag).dot(&mean).times(0.5 * kick.duration * kick.h)
    }
}

impl<S: SolverSpace, P: Precise> GeometricStiffness<S, P> {
    #[inline(always)]
    fn force(&self, shift: &Spatial<S, P>) -> Spatial<S, P> {
        Spatial::new(shift.linear() * Double(self.linear), self.angular.apply(shift.angular()))
    }

    /// Adds a force of this size that acts at `arm`, and is turned by moving its point across it over `span`.
    #[inline(always)]
    pub fn add_force(&mut self, force: P, arm: Vect<S, Double<P>>, span: f64) {
        let square = arm.length_squared();
        let mut lever = Inertia::<S, Double<P>>::diagonal(Linear::splat(square));
        if S::DIM == 3 {
            lever = lever - Tensor::outer(recast(arm));
        }
        // Both ends of a rod can move, and opposite moves turn it twice as far.
        let across = if span < f64::INFINITY { force.times(2.0) / span.into() } else { P::default() };
        self.linear += across;
        self.angular = self.angular + lever * Double(force * square.sqrt().inverse_or_zero().0 + across);
    }

    /// Adds a torque of this size whose axis turns with the bodies.
    #[inline(always)]
    pub fn add_torque(&mut self, torque: P) {
        if S::DIM == 3 {
            self.angular = self.angular + Tensor::diagonal(Linear::splat(Double(torque)));
        }
    }
}

/// How wrong a drift of `time` at `velocities` goes, if its gyroscopic terms were those of `guesses`. That is the worst
/// angle (rad), or the work of those terms, where the true ones do none, as a share of the spins' energy.
#[inline(always)]
pub(super) fn gyroscopic_error<S: SolverSpace, P: Precise>(
    nodes: &[Node<S, P>],
    guesses: &[Spatial<S, P>],
    velocities: &[Spatial<S, P>],
    time: f64,
) -> P {
    let (mut angle, mut work, mut energy) = (P::default(), P::default(), P::from(f64::MIN_POSITIVE));
    for (node, (guess, velocity)) in nodes.iter().zip(guesses.iter().zip(velocities)) {
        if S::DIM == 3 && node.tumbles {
            let (guess, spin) = (guess.angular(), velocity.angular());
            let momentum = node.inertia.apply(guess);
            work += S::cross(recast(guess), recast(momentum)).dot(spin).0.times(time);
            energy += momentum.dot(spin).0.abs().times(0.5);
            let lag = ((spin - guess).length_squared() * spin.length_squared()).sqrt().0;
            angle = angle.at_least(lag.times(0.5 * time * time));
        }
    }
    angle.at_least((work.abs() / energy).at_most(MAX_DRIFT_ERROR.into()))
}

/// By Gauss and Jordan. [`Tensor::inverse`] would drop a needle's own axis, as it must in `f32`.
#[inline(always)]
fn invert<S: Space, P: Precise>(inertia: &Inertia<S, Double<P>>) -> Inertia<S, Double<P>> {
    let mut swept = *inertia;
    for k in 0..S::SPINS {
        let (before, inverse) =
            (swept, Double::one() / swept.get(k, k).at_least(inertia.get(k, k) * Double(P::from(1e-9))));
        swept = Tensor::from_fn(
            #[inline(always)]
            |row, column| match (row == k, column == k) {
                (true, true) => -inverse,
                (false, false) => before.get(row, column) - before.get(row, k) * before.get(k, column) * inverse,
                _ => before.get(row, column) * inverse,
            },
        );
    }
    swept * -Double::one()
}
