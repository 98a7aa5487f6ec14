//! The stages that work on bodies, eight at a time.
//!
//! A substep starts from the last one's constraint impulses. Those are not applied constraint by constraint:
//! their sum on each body is just what the solver changed its velocity by, so the body applies that again.

use crate::body::{Cholesky, Mobility, Motion, Progress, Response};
use crate::context::Context;
use crate::gyroscope::Gyroscope;
use crate::space::recast;
use crate::table::{Indices, Slots, whole};
use crate::{BodyParams, BodyState, SolverSpace};
use scruff_math::prelude::*;
use scruff_math::{Ang, LANES, Rot, Vect, Wide};
use std::f32::consts::TAU;

/// The sum of a step's turns stands for its rotation if it is within this angle (rad) of it.
const TURN_TOLERANCE: f32 = 1e-4;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct BodyRow<S: SolverSpace, W: Wide> {
    /// The velocity before this substep's constraints; between substeps, what they added to it.
    unconstrained: Motion<S, W>,
    /// What forces add in a substep.
    kick: Motion<S, W>,
    linear_retention: W,
    angular_retention: W,
    dynamic: W,
    scale: Cholesky<S, W>,
    progress: Progress<S, W>,
    turn: Ang<S, W>,
    first_scaled_spin: Ang<S, W>,
    tumbling: S::InSpace<Option<Tumbling<S, W>>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Tumbling<S: SolverSpace, W: Wide> {
    enabled: W,
    rotation: Rot<S, W>,
    root: Cholesky<S, W>,
    gyroscope: Gyroscope<S, W>,
}

/// Up to eight bodies; spare lanes repeat the first.
#[inline(always)]
fn padded(bodies: &[u32]) -> Indices {
    let mut indices = [bodies[0]; LANES];
    for lane in 0..LANES {
        if let Some(&body) = bodies.get(lane) {
            indices[lane] = body;
        }
    }
    indices
}

impl<S: SolverSpace, W: Wide> BodyRow<S, W> {
    /// Reads the bodies, and gives their velocities.
    #[inline(always)]
    pub fn load(&mut self, bodies: &[u32], slots: &Slots, context: &Context<S>) -> Motion<S, W> {
        let (indices, tuning) = (padded(bodies), context.records.tuning);
        let state = context.records.states.read::<BodyState<S>, W>(&indices, whole);
        let params = context.records.params.read::<BodyParams<S>, W>(&indices, whole);
        let h = W::splat(tuning.h);

        let is_dynamic = params.dynamic.above(W::zero());
        let mut inertia = params.world_inertia(state.pose.rotation);
        for axis in 0..S::SPINS {
            inertia.set(axis, axis, W::select(is_dynamic, inertia.get(axis, axis), W::one()));
        }
        let (root, scale) = Cholesky::factor(inertia);
        let mobility = Mobility { inverse_mass: params.inverse_mass, dynamic: params.dynamic };
        context.responses.scatter::<W>(slots, &Response { mobility, scale });

        let acceleration = params.free_fall(tuning.settings.gravity) + params.force.times(params.inverse_mass);
        self.kick = Motion::new(acceleration * h, scale.apply(params.torque) * h);
        self.linear_retention = W::one() / (W::one() + h * params.linear_damping);
        self.angular_retention = W::one() / (W::one() + h * params.angular_damping);
        self.dynamic = params.dynamic;
        self.scale = scale;
        self.progress = Progress { rotation: Rotation::identity(), travel: Linear::zero() };
        self.turn = Linear::zero();
        self.first_scaled_spin = root.apply_transposed(state.spin);
        if S::DIM == 3 {
            self.tumbling[0] = None;
            if W::any(params.gyroscopic.above(W::zero())) {
                let (enabled, gyroscope) = (params.gyroscopic, Gyroscope::new(params.inertia));
                self.tumbling[0] = Some(Tumbling { enabled, rotation: state.pose.rotation, root, gyroscope });
            }
        }
        self.unconstrained = Motion::zero();
        Motion::new(state.velocity, self.first_scaled_spin)
    }

    /// Notes what constraints did to `velocity` in the substep that has ended.
    #[inline(always)]
    pub fn end_substep(&mut self, velocity: Motion<S, W>) {
        self.unconstrained = velocity.minus(self.unconstrained);
    }

    /// Applies gravity, forces, damping and gyroscopic torque.
    #[inline(always)]
    pub fn accelerate(&self, mut velocity: Motion<S, W>, h: f32) -> Motion<S, W> {
        if let [Some(Tumbling { enabled, rotation, root, gyroscope })] = self.tumbling.as_ref() {
            let rotation = self.progress.rotation * *rotation;
            let local = S::rotate_angular(rotation.inverse(), self.scale.apply_transposed(velocity.angular));
            let change = S::rotate_angular(rotation, gyroscope.advance(local, W::splat(h)) - local);
            let tumbled = velocity.angular + root.apply_transposed(change);
            velocity.angular = Linear::select(enabled.above(W::zero()), tumbled, velocity.angular);
        }
        let kicked = velocity.plus(self.kick);
        Motion::new(kicked.linear * self.linear_retention, kicked.angular * self.angular_retention)
    }

    /// Adds the last substep's constraint impulses to `velocity`.
    #[inline(always)]
    pub fn warm_start(&mut self, velocity: Motion<S, W>) -> Motion<S, W> {
        velocity.plus(std::mem::replace(&mut self.unconstrained, velocity))
    }

    /// Moves the bodies through a substep.
    #[inline(always)]
    pub fn advance(&mut self, count: usize, slots: &Slots, context: &Context<S>) {
        let h = W::splat(context.records.tuning.h);
        let velocity = self.limited_velocity(count, slots, context);
        let shift = velocity.times(h);
        context.shifts.scatter::<W>(slots, &shift);

        let turn = self.scale.apply_transposed(shift.angular);
        self.turn += turn;
        self.progress.travel += shift.linear;
        self.progress.rotation = Rot::<S, W>::from_small_turn(turn) * self.progress.rotation;
        if context.has_joints {
            context.progress.scatter::<W>(slots, &self.progress);
        }
    }

    #[inline(always)]
    fn limited_velocity(&mut self, count: usize, slots: &Slots, context: &Context<S>) -> Motion<S, W> {
        let settings = &context.records.tuning.settings;
        let (max_speed, max_spin) = (W::splat(settings.max_speed), W::splat(settings.max_spin));
        let velocity = context.velocities.gather::<W>(slots);
        let speed_squared = velocity.linear.length_squared();
        let spin_squared = self.scale.apply_transposed(velocity.angular).length_squared();
        let is_dynamic = self.dynamic.above(W::zero());
        let too_fast = speed_squared.above(max_speed * max_speed) & is_dynamic;
        let too_dizzy = spin_squared.above(max_spin * max_spin) & is_dynamic;
        if !W::any(too_fast | too_dizzy) {
            return velocity;
        }
        let limited = Motion::new(
            velocity.linear * W::select(too_fast, max_speed / speed_squared.sqrt(), W::one()),
            velocity.angular * W::select(too_dizzy, max_spin / spin_squared.sqrt(), W::one()),
        );
        // The limit is no constraint impulse, and must not be warm started.
        self.unconstrained = self.unconstrained.plus(limited.minus(velocity));
        context.velocities.scatter::<W>(slots, &limited);
        let lanes = u32::from(W::bits(too_fast | too_dizzy)) & ((1 << count) - 1);
        context.records.findings().speed_limits += lanes.count_ones() as usize;
        limited
    }

    /// The turn about one axis that has the same end as the substeps' turns. A tumbling body's do not add up to it,
    /// and a sweep along their sum would start from a pose that the body never had.
    #[inline(always)]
    fn even_turn(&self) -> Ang<S, W> {
        if S::DIM == 2 {
            return self.planar_turn();
        }
        let parts = self.progress.rotation.parts();
        let sines: Ang<S, W> = recast(parts);
        let error = (self.turn - (sines + sines)).length_squared();
        let large = error.above(W::splat(TURN_TOLERANCE * TURN_TOLERANCE)) & self.dynamic.above(W::zero());
        if !W::any(large) {
            return self.turn;
        }
        let axis = sines.normalized_or(self.turn.normalized_or(Linear::zero()));
        let half = W::angle_of(sines.length(), parts[S::SPINS]);
        let laps = ((self.turn.dot(axis) * W::splat(0.5) - half) * W::splat(1.0 / TAU)).nearest_whole();
        Linear::select(large, axis * ((half + laps * W::splat(TAU)) * W::splat(2.0)), self.turn)
    }

    /// In the plane, turns fail to add up only when a substep's is so large that its rotation falls short of it.
    #[inline(always)]
    fn planar_turn(&self) -> Ang<S, W> {
        let (parts, sum) = (self.progress.rotation.parts(), self.turn[0]);
        let error = (parts - Rot::<S, W>::from_small_turn(self.turn).parts()).length_squared();
        let doubtful = error.above(W::splat(TURN_TOLERANCE * TURN_TOLERANCE)) | sum.abs().above(W::one());
        let doubtful = doubtful & self.dynamic.above(W::zero());
        if !W::any(doubtful) {
            return self.turn;
        }
        let angle = W::angle_of(parts[1], parts[0]);
        let laps = ((sum - angle) * W::splat(1.0 / TAU)).nearest_whole();
        Linear::splat(W::select(doubtful, angle + laps * W::splat(TAU), sum))
    }

    /// Writes the bodies back.
    #[inline(always)]
    pub fn store(&self, bodies: &[u32], slots: &Slots, context: &Context<S>) {
        let indices = padded(bodies);
        let velocity = context.velocities.gather::<W>(slots);
        let mut state = context.records.states.read::<BodyState<S>, W>(&indices, whole);
        let center = context.records.params.read::<BodyParams<S>, W>(&indices, whole).center;

        // Adding the change, rather than unscaling the whole, leaves a free body's spin exactly as it was.
        let spin = state.spin + self.scale.apply_transposed(velocity.angular - self.first_scaled_spin);
        let sound =
            velocity.linear.is_finite() & spin.is_finite() & self.progress.travel.is_finite() & self.turn.is_finite();
        // Adding zero turns -0 into +0, whose sign could otherwise depend on a batch's other lanes.
        let (still, unturned) = (Vect::<S, W>::zero(), Ang::<S, W>::zero());
        (state.former_velocity, state.former_spin) = (state.velocity, state.spin);
        state.velocity = Linear::select(sound, velocity.linear + still, still);
        state.spin = Linear::select(sound, spin + unturned, unturned);
        state.travel = Linear::select(sound, self.progress.travel + still, still);
        state.turn = Linear::select(sound, self.even_turn() + unturned, unturned);
        state.failed = W::select(sound, W::zero(), W::one());

        let turned = (self.progress.rotation * state.pose.rotation).normalized().parts();
        let has_turned = state.turn.abs().greatest().above(W::zero());
        let parts = Linear::select(has_turned, turned + Linear::zero(), state.pose.rotation.parts());
        state.displace(state.travel, Rotation::from_parts(parts), center);
        context.records.states.write::<BodyState<S>, W>(&indices, bodies.len(), &state, |state| state);
    }
}
