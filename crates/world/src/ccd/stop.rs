//! Puts a body back to its time of impact.

use super::impact::{Impact, ImpactSearch};
use crate::base::Dim;
use crate::edit::{Editor, View};
use scruff_math::prelude::*;
use scruff_math::{Ang, Simd, Vect};

pub(super) fn stop_at<D: Dim>(editor: &mut Editor<'_, D>, body: u32, impact: &Impact<D>, simd: Simd) {
    let View { store, solver, .. } = editor.view();
    let (params, lost, free) =
        (solver.params(body), 1.0 - impact.fraction, store.body(body).spec.locks.freedom::<D>().0);
    let carry = (impact.carry.0.times(free), impact.carry.1.times(params.turns));

    // It did not fall for the rest of the step, so it must not have the speed of that fall to bounce with.
    let fall = params.free_fall(store.settings().gravity_vector()).dot(impact.normal) * store.last_dt();
    let state = editor.motion_mut(body);
    let gained =
        (state.velocity - state.former_velocity).dot(impact.normal).clamped(fall.at_most(0.0), fall.at_least(0.0));
    state.velocity -= (impact.normal * (gained * lost)).times(free);

    rewind(editor, body, lost);
    if carry != Default::default() {
        carry_along(editor, body, carry, simd);
    }
    editor.wake(body);
    editor.refit(body);
    editor.invalidate_pairs(body);
}

/// Takes back a share of a body's path.
pub(super) fn rewind<D: Dim>(editor: &mut Editor<'_, D>, body: u32, share: f32) {
    let state = editor.view().solver.body(body);
    editor.extend_path(body, state.travel * -share, state.turn * -share);
}

/// Moves a body along with what it hit, but through nothing that stands still.
fn carry_along<D: Dim>(editor: &mut Editor<'_, D>, body: u32, (shift, turn): (Vect<D>, Ang<D>), simd: Simd) {
    let state = editor.motion_mut(body);
    let before = (std::mem::take(&mut state.travel), std::mem::take(&mut state.turn));
    editor.extend_path(body, shift, turn);
    if let Some(obstacle) = ImpactSearch::new(editor.view(), simd).sweep_against_still_shapes(body) {
        rewind(editor, body, 1.0 - obstacle.fraction);
    }
    let state = editor.motion_mut(body);
    (state.travel, state.turn) = (before.0 + state.travel, before.1 + state.turn);
}
