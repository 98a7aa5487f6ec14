//! Characters through a step: travelling to where they were moved, and being carried and shoved by other bodies.

use super::ground::{belt_velocity, ground_of, weigh_on_ground};
use super::movement::shift_character;
use super::surroundings::Surroundings;
use super::walk::Walk;
use crate::base::{Dim, MAX_VALUE, SLEEP_SPEED, Settings};
use crate::edit::{Editor, View};
use crate::store::CharacterRecord;
use scruff_math::prelude::*;
use scruff_math::{Ang, Pose, Simd, Vect};

/// Where a character was when the step began. The solver's path for it only serves to meet other bodies.
struct Destination<D: Dim> {
    character: u32,
    pose: Pose<D>,
    residue: Vect<D>,
}

/// The characters in the present step. It holds nothing from one to the next.
#[derive(Default)]
pub(crate) struct Riders<D: Dim>(Vec<Destination<D>>);

impl<D: Dim> Riders<D> {
    /// Takes each character back to where the last step left it, with the velocity that brings it here again.
    pub fn launch(&mut self, editor: &mut Editor<'_, D>, dt: f32) {
        for index in 0..editor.view().store.characters().slots() as u32 {
            let view = editor.view();
            let Some(&character) = view.store.characters().try_at(index) else { continue };
            if view.store.check_kinematic(index).is_err() {
                let record = editor.character_mut(index);
                (record.pending, record.footing) = Default::default();
                continue;
            }
            let (body, state) = (character.body, view.solver.body(character.body));
            self.0.push(Destination { character: index, pose: state.pose, residue: state.residue });
            // It also gets its ground's velocity, or it would hold down a raft that rises.
            let carried: Vect<D> = ground_of(view, &character).map(|ground| ground.velocity.into()).unwrap_or_default();
            let velocity = (character.pending / dt + carried).capped(MAX_VALUE);
            weigh_on_ground(editor, &character);
            shift_character(editor, body, -character.pending);
            if is_creeping(editor.view().store.settings(), velocity) {
                editor.set_velocities(body, Linear::zero(), Linear::zero());
            } else {
                editor.set_velocities(body, velocity, Linear::zero());
                editor.wake(body);
            }
        }
    }

    /// Once the other bodies are finalized, has them carry and shove each character. Those that then need CCD join
    /// the `fast` bodies.
    pub fn carry(&mut self, editor: &mut Editor<'_, D>, fast: &mut Vec<u32>, dt: f32, simd: Simd) {
        for destination in self.0.drain(..) {
            let body = editor.view().store.character(destination.character).body;
            let Some(travel) = arrive(editor, &destination, dt, simd) else { continue };
            editor.finalize_travel(body, travel);
            let View { store, trackers, .. } = editor.view();
            if travel.length() > trackers[body].extent.fast_travel && !fast.contains(&body) {
                fast.push(body);
            }
            if !trackers[body].is_awake() && !is_creeping(store.settings(), travel / dt) {
                editor.disturb(body);
            }
        }
    }
}

/// Whether a velocity is too small to keep anything awake.
fn is_creeping<D: Dim>(settings: &Settings<D>, velocity: Vect<D>) -> bool {
    velocity.length() < SLEEP_SPEED * settings.length_unit
}

/// Puts a character at its destination, and on from there to where other bodies take it. Gives its whole travel in the
/// step, unless it has not moved.
fn arrive<D: Dim>(
    editor: &mut Editor<'_, D>,
    &Destination { character: index, pose, residue }: &Destination<D>,
    dt: f32,
    simd: Simd,
) -> Option<Vect<D>> {
    let CharacterRecord { body, pending, .. } = *editor.view().store.character(index);
    let state = editor.motion_mut(body);
    let has_moved = state.pose != pose || pending != Linear::zero();
    (state.pose, state.residue) = (pose, residue);

    let (Walk { offset, crushed, .. }, turn) =
        Surroundings { after_step: true, ..Surroundings::of(editor.view(), simd, index) }.ride(dt);
    // Ground that goes absurdly far in a step overflows the walk, and leaves the character behind.
    let (offset, turn) = if offset.is_finite() && turn.is_finite() { (offset, turn) } else { Default::default() };
    let character = editor.character_mut(index);
    (character.pending, character.crushed) = (Linear::zero(), crushed);
    let state = editor.motion_mut(body);
    (state.travel, state.turn) = (pending + offset, turn);
    if !has_moved && (offset, turn) == Default::default() {
        return None;
    }
    let turned = || (D::rotation_from_turn(turn) * pose.rotation).normalized();
    state.displace(offset, if turn == Linear::zero() { pose.rotation } else { turned() }, Linear::zero());
    Some(state.travel)
}

impl<D: Dim> Surroundings<'_, D> {
    /// Where its ground takes it and other bodies shove it, and how far it turns.
    fn ride(&self, dt: f32) -> (Walk<D>, Ang<D>) {
        let (mut walk, mut turn) = (Walk { crushed: self.character.crushed, ..Walk::default() }, Ang::<D>::zero());
        if let Some(footing) = self.character.footing
            && let Some(shape) = self.view.store.shapes().get(footing.shape.0)
        {
            let ground = self.view.solver.body(shape.body);
            let mut carried = ground.travel;
            if ground.turn != Linear::zero() {
                let arm = footing.arm - (ground.center_from(self.origin) - ground.travel);
                carried += D::rotation_from_turn(ground.turn).rotate(arm) - arm;
                turn = about::<D>(self.character.spec.up, ground.turn);
            }
            // The ground has moved already, and may be all round it.
            Self { ignored: Some(shape.body), ..*self }.slide(&mut walk, carried);
            self.slide(&mut walk, belt_velocity(self.view, &footing) * dt);
        }
        if walk.offset != Linear::zero() || self.is_disturbed() {
            self.recover(&mut walk);
        }
        (walk, turn)
    }
}

/// The part of `turn` that leaves `up` as it is, which in 2D is none.
fn about<D: Dim>(up: Vect<D>, turn: Ang<D>) -> Ang<D> {
    let axis = Ang::<D>::from_fn(|i| if D::DIM == 3 { up[i] } else { 0.0 });
    axis * turn.dot(axis)
}
