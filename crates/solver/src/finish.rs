//! Writes the outcome of a step into a body's state, for both solvers.

use crate::body::Progress;
use crate::space::recast;
use crate::{BodyParams, BodyState};
use scruff_math::prelude::*;
use scruff_math::{Ang, Rot, Vect};
use std::f32::consts::TAU;

/// The sum of a step's turns stands for its rotation if it is within this angle (rad) of it.
const TURN_TOLERANCE: f32 = 1e-4;

impl<S: Space, T: Real> BodyState<S, T> {
    /// `turn` is the sum of the substeps' turns. A step whose numbers are not finite is undone.
    #[inline(always)]
    pub(crate) fn finish_step(
        &mut self,
        velocity: Vect<S, T>,
        spin: Ang<S, T>,
        progress: &Progress<S, T>,
        turn: Ang<S, T>,
        params: &BodyParams<S, T>,
    ) {
        let sound = velocity.is_finite() & spin.is_finite() & progress.travel.is_finite() & turn.is_finite();
        let turn = even_turn::<S, T>(progress.rotation, turn, params.dynamic.above(T::zero()));
        // Adding zero turns -0 into +0, whose sign could otherwise depend on a batch's other lanes.
        let (still, unturned) = (Vect::<S, T>::zero(), Ang::<S, T>::zero());
        (self.former_velocity, self.former_spin) = (self.velocity, self.spin);
        self.velocity = Linear::select(sound, velocity + still, still);
        self.spin = Linear::select(sound, spin + unturned, unturned);
        self.travel = Linear::select(sound, progress.travel + still, still);
        self.turn = Linear::select(sound, turn + unturned, unturned);
        self.failed = T::select(sound, T::zero(), T::one());

        let turned = (progress.rotation * self.pose.rotation).normalized().parts();
        let has_turned = self.turn.abs().greatest().above(T::zero());
        let parts = Linear::select(has_turned, turned + Linear::zero(), self.pose.rotation.parts());
        self.displace(self.travel, Rotation::from_parts(parts), params.center);
    }
}

/// The turn about one axis that has the same end as the substeps' turns. A tumbling body's do not add up to it,
/// and a sweep along their sum would start from a pose that the body never had.
#[inline(always)]
fn even_turn<S: Space, T: Real>(rotation: Rot<S, T>, turn: Ang<S, T>, is_dynamic: T::Mask) -> Ang<S, T> {
    if S::DIM == 2 {
        return planar_turn::<S, T>(rotation, turn, is_dynamic);
    }
    let parts = rotation.parts();
    let sines: Ang<S, T> = recast(parts);
    let error = (turn - (sines + sines)).length_squared();
    let large = error.above(T::splat(TURN_TOLERANCE * TURN_TOLERANCE)) & is_dynamic;
    if !T::any(large) {
        return turn;
    }
    let axis = sines.normalized_or(turn.normalized_or(Linear::zero()));
    let half = T::angle_of(sines.length(), parts[S::SPINS]);
    let laps = ((turn.dot(axis) * T::splat(0.5) - half) * T::splat(1.0 / TAU)).nearest_whole();
    Linear::select(large, axis * ((half + laps * T::splat(TAU)) * T::splat(2.0)), turn)
}

/// In the plane, turns fail to add up only when a substep's is so large that its rotation falls short of it.
#[inline(always)]
fn planar_turn<S: Space, T: Real>(rotation: Rot<S, T>, turn: Ang<S, T>, is_dynamic: T::Mask) -> Ang<S, T> {
    let (parts, sum) = (rotation.parts(), turn[0]);
    let error = (parts - Rot::<S, T>::from_small_turn(turn).parts()).length_squared();
    let doubtful = error.above(T::splat(TURN_TOLERANCE * TURN_TOLERANCE)) | sum.abs().above(T::one());
    let doubtful = doubtful & is_dynamic;
    if !T::any(doubtful) {
        return turn;
    }
    let angle = T::angle_of(parts[1], parts[0]);
    let laps = ((sum - angle) * T::splat(1.0 / TAU)).nearest_whole();
    Linear::splat(T::select(doubtful, angle + laps * T::splat(TAU), sum))
}
