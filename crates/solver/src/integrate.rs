//! The stages that work on bodies, eight at a time.
//!
//! A substep starts from the last one's constraint impulses. Those are not applied constraint by constraint:
//! their sum on each body is just what the solver changed its velocity by, so the body applies that again.

use crate::body::{Cholesky, Motion, Progress, Response};
use crate::context::Context;
use crate::gyroscope::Gyroscope;
use crate::table::{Indices, Slots, first_lanes, whole};
use crate::{BodyParams, BodyState, SolverSpace};
use scruff_math::prelude::*;
use scruff_math::{Ang, LANES, Rot, Vect, Wide};

/// Joints correct a body by at most this turn in a substep (rad), within which their Jacobians hold.
const MAX_CORRECTING_TURN: f32 = 0.2;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct BodyRow<S: SolverSpace, W: Wide> {
    /// The velocity before this substep's constraints; between substeps, what they added to it.
    unconstrained: Motion<S, W>,
    /// What forces add in a substep.
    kick: Motion<S, W>,
    /// For a body with no constraint, how much slower it is in the mean over a substep than after its kick.
    lag: Vect<S, W>,
    linear_retention: W,
    angular_retention: W,
    dynamic: W,
    scale: Cholesky<S, W>,
    progress: Progress<S, W>,
    turn: Ang<S, W>,
    first_scaled_spin: Ang<S, W>,
    tumbling: S::InSpace<Option<Tumbling<S, W>>>,
    undragged: Motion<S, W>,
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

        let (response, root) = Response::new(&params, state.pose.rotation);
        let scale = response.scale;
        context.responses.scatter::<W>(slots, &response);

        let acceleration = params.free_fall(tuning.settings.gravity) + params.force.times(params.inverse_mass);
        self.kick = Motion::new(acceleration * h, scale.apply(params.torque) * h);
        let is_free =
            W::load(&indices.map(|body| if context.records.members[body as usize].is_free() { 0.5 } else { 0.0 }));
        self.lag = self.kick.linear * is_free;
        self.linear_retention = W::one() / (W::one() + h * params.linear_damping);
        self.angular_retention = W::one() / (W::one() + h * params.angular_damping);
        self.dynamic = params.dynamic;
        self.scale = scale;
        self.progress = Progress { rotation: Rotation::identity(), travel: Linear::zero() };
        self.turn = Linear::zero();
        self.first_scaled_spin = root.apply_transposed(state.spin);
        if S::DIM == 3 {
            self.tumbling[0] = None;
            let enabled = params.gyroscopic * unjointed::<S, W>(&indices, context);
            if W::any(enabled.above(W::zero())) {
                let gyroscope = Gyroscope::new(params.inertia);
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

    /// Adds the last substep's constraint impulses to `velocity`, and readies the shifts for joints' corrections.
    #[inline(always)]
    pub fn warm_start(&mut self, velocity: Motion<S, W>, slots: &Slots, context: &Context<S>) -> Motion<S, W> {
        if context.has_joints {
            context.shifts.scatter::<W>(slots, &Motion::zero());
        }
        velocity.plus(std::mem::replace(&mut self.unconstrained, velocity))
    }

    #[inline(always)]
    pub fn begin_drag(&mut self, velocity: Motion<S, W>) {
        self.undragged = velocity;
    }

    /// Drag is no constraint impulse, and must not be warm started.
    #[inline(always)]
    pub fn end_drag(&mut self, velocity: Motion<S, W>) {
        self.unconstrained = self.unconstrained.plus(velocity.minus(self.undragged));
    }

    /// Moves the bodies through a substep.
    #[inline(always)]
    pub fn advance(&mut self, bodies: &[u32], slots: &Slots, context: &Context<S>) {
        let h = W::splat(context.records.tuning.h);
        let velocity = self.limited_velocity(bodies, slots, context);
        let mut shift = Motion::new(velocity.linear - self.lag, velocity.angular).times(h);
        if context.has_joints {
            let correction = context.shifts.gather::<W>(slots);
            let turn = self.scale.apply_transposed(correction.angular).length().at_least(W::splat(MAX_CORRECTING_TURN));
            let most_travel = W::splat(context.records.tuning.settings.max_speed) * h;
            let excess = (turn / W::splat(MAX_CORRECTING_TURN))
                .at_least(correction.linear.length() * most_travel.inverse_or_zero());
            shift = shift.plus(correction.times(W::one() / excess));
        }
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
    fn limited_velocity(&mut self, bodies: &[u32], slots: &Slots, context: &Context<S>) -> Motion<S, W> {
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
        let lanes = W::bits(too_fast | too_dizzy) & own_lanes(bodies, context);
        context.records.findings().speed_limits += lanes.count_ones() as usize;
        limited
    }

    /// Writes the bodies back.
    #[inline(always)]
    pub fn store(&self, bodies: &[u32], slots: &Slots, context: &Context<S>) {
        let (records, indices) = (context.records, padded(bodies));
        let velocity = context.velocities.gather::<W>(slots);
        let mut state = records.states.read::<BodyState<S>, W>(&indices, whole);
        let params = records.params.read::<BodyParams<S>, W>(&indices, whole);
        // Adding the change, rather than unscaling the whole, leaves a free body's spin exactly as it was.
        let spin = state.spin + self.scale.apply_transposed(velocity.angular - self.first_scaled_spin);
        state.finish_step(velocity.linear, spin, &self.progress, self.turn, &params);
        records.states.write::<BodyState<S>, W>(&indices, own_lanes(bodies, context), &state, |state| state);
    }
}

/// 1 for each body that has no joint. Joints see a body's inertia as the step began, and would turn a gyroscopic torque
/// that does not into work. Without that torque a body keeps its energy all the same.
#[inline(always)]
fn unjointed<S: SolverSpace, W: Wide>(bodies: &Indices, context: &Context<S>) -> W {
    if !context.has_joints {
        return W::one();
    }
    W::load(&bodies.map(|body| if context.records.members[body as usize].joints == 0 { 1.0 } else { 0.0 }))
}

/// A bit for each of `bodies` that takes the present method. The others only fill their lanes.
#[inline(always)]
fn own_lanes<S: SolverSpace>(bodies: &[u32], context: &Context<S>) -> u8 {
    if !context.is_mixed {
        return first_lanes(bodies.len());
    }
    bodies.iter().rev().fold(0, |lanes, &body| {
        lanes << 1 | u8::from(context.records.members[body as usize].method == context.records.tuning.method)
    })
}
