//! Characters through a step. The solver takes each as a dynamic body that does not turn, on its way to where it was
//! moved. It then ends exactly there, but for what other bodies have done to it.

use super::contacts::{Side, is_pushed, is_squeezed, sinking, touch_bumps};
use super::ground::{belt_velocity, ground_of};
use super::momentum::{noise, take_up};
use super::movement::{GRAIN, shift_character};
use super::surroundings::Surroundings;
use super::walk::Walk;
use crate::base::{Dim, MAX_VALUE, SLEEP_SPEED, Settings};
use crate::contact::Touches;
use crate::edit::{Editor, View};
use crate::store::{CharacterMotion, CharacterRecord};
use scruff_math::prelude::*;
use scruff_math::{Ang, Pose, Simd, Vect};
use scruff_tasks::Scheduler;

/// A character in the present step.
#[derive(Default)]
pub(super) struct Rider<D: Dim> {
    pub character: u32,
    /// Where its moves took it.
    pose: Pose<D>,
    residue: Vect<D>,
    /// The part of the way there that the solver knows of. Stairs are left out, for they would be a leap.
    pub stride: Vect<D>,
    /// The velocity against its ground that its legs aim for.
    pub wanted: Vect<D>,
    /// Whether it has yet to take on the velocity of its dynamic ground.
    pub is_boarding: bool,
    /// Whether the solver's result counts. If not, its own move is all that happens to it.
    is_free: bool,
    has_moved: bool,
    /// How far the solver took it beyond its stride, and then how far it really goes beyond its moves.
    extra: Vect<D>,
    turn: Ang<D>,
    crushed: bool,
}

/// The characters in the present step. It holds nothing from one to the next.
#[derive(Default)]
pub(crate) struct Riders<D: Dim> {
    riders: Vec<Rider<D>>,
    sides: Vec<Side<D>>,
}

impl<D: Dim> Riders<D> {
    /// Takes each character back to where the last step left it, with the velocity that brings it here again.
    pub fn launch(&mut self, editor: &mut Editor<'_, D>, dt: f32) {
        for index in 0..editor.view().store.characters().slots() as u32 {
            let store = editor.view().store;
            match store.characters().try_at(index).map(|character| store.walks(character.body)) {
                Some(true) => self.riders.push(Rider::launch(editor, index, dt)),
                Some(false) => editor.character_mut(index).reset(),
                None => {}
            }
        }
        // A character may wake another, and the contacts of all that are awake are changed anew in each step.
        for rider in &self.riders {
            let body = editor.view().store.character(rider.character).body;
            if editor.view().trackers[body].is_awake() {
                editor.invalidate_pairs(body);
            }
        }
    }

    /// After the narrow phase, gives the characters' contacts their gaps and friction.
    pub fn fit_contacts(&mut self, editor: &mut Editor<'_, D>) {
        for rider in &self.riders {
            let View { store, trackers, .. } = editor.view();
            if trackers[store.character(rider.character).body].is_awake() {
                rider.fit_contacts(editor, &mut self.sides);
            }
        }
    }

    /// Once the other bodies are finalized, has them carry and shove each character. Those that then need CCD join
    /// the `fast` bodies.
    pub fn carry(&mut self, editor: &mut Editor<'_, D>, fast: &mut Vec<u32>, scheduler: &mut Scheduler, simd: Simd) {
        if self.riders.is_empty() {
            return;
        }
        self.riders.iter_mut().for_each(|rider| rider.return_to_destination(editor));
        let view = editor.view();
        scheduler.for_chunks(&mut self.riders, GRAIN, |_, riders| {
            riders.iter_mut().for_each(|rider| rider.ride(view, simd));
        });
        fast.retain(|&body| !view.trackers[body].walks);
        self.riders.iter().for_each(|rider| rider.arrive(editor, fast));
    }

    /// After CCD, takes each character's lag and knock from its velocity, and has it touch what it ran into.
    pub fn settle(&mut self, editor: &mut Editor<'_, D>, touches: &mut Touches<D>) {
        for rider in self.riders.drain(..) {
            let (view, mut character) = (editor.view(), *editor.view().store.character(rider.character));
            let (velocity, ground) = (view.solver.body(character.body).velocity, ground_velocity(view, &character));
            let is_awake = view.trackers[character.body].is_awake();
            let excess = if is_awake { velocity - ground.unwrap_or_default() - rider.wanted } else { Linear::zero() };
            if take_up(view, &mut character, rider.wanted, excess) {
                character.motion.knock += ground.unwrap_or_default();
                character.footing = None;
            }
            touch_bumps(editor, &character, touches);
            let (carried, (thrust, bumps)) = (character.footing.and(ground), Default::default());
            character.motion = CharacterMotion { carried, thrust, bumps, ..character.motion };
            *editor.character_mut(rider.character) = character;
        }
    }
}

fn ground_velocity<D: Dim>(view: View<'_, D>, character: &CharacterRecord<D>) -> Option<Vect<D>> {
    ground_of(view, character).map(|ground| D::vector_in(ground.velocity).capped(MAX_VALUE))
}

/// Whether a velocity is too small to keep anything awake.
fn is_creeping<D: Dim>(settings: &Settings<D>, velocity: Vect<D>) -> bool {
    velocity.length() < SLEEP_SPEED * settings.length_unit
}

impl<D: Dim> Rider<D> {
    fn launch(editor: &mut Editor<'_, D>, index: u32, dt: f32) -> Self {
        let view @ View { store, solver, trackers, pairs, .. } = editor.view();
        let character @ CharacterRecord { body, spec, pending, footing, motion, .. } = *store.character(index);
        let along_ground = |way: Vect<D>| match footing.zip(motion.carried) {
            Some((footing, _)) => {
                spec.horizontal(way)
                    - spec.up * (spec.horizontal(way).dot(footing.normal) / spec.up.dot(footing.normal).at_least(0.01))
            }
            None => way,
        };
        let (stride, own) = (along_ground(pending), along_ground(pending + motion.thrust) / dt);
        let (ground, former) =
            (ground_velocity(view, &character).unwrap_or_default(), motion.carried.unwrap_or_default());
        let is_afloat = store.ground_body(&character).is_some_and(|ground| trackers[ground].dynamic);
        let is_boarding = is_afloat && !is_creeping(store.settings(), ground - former);
        let velocity = (own + motion.knock + if is_boarding { former } else { ground }).capped(MAX_VALUE);
        let is_loose = [motion.knock, motion.lag, motion.thrust] != [Linear::zero(); 3];
        let is_held = is_afloat || store.is_jointed(body) || solver.params(body).force != Linear::zero();
        let meets_something = motion.bumps.iter().flatten().any(|bump| {
            let pair = store.shape_index(bump.shape).ok().and_then(|shape| pairs.find([shape, character.shape]));
            !pair.is_some_and(|pair| pairs.state(pair).touching)
        });
        let wakes = is_loose
            || meets_something
            || !is_creeping(store.settings(), velocity - if is_afloat { ground } else { Linear::zero() });
        let weight = footing.map(|_| spec.up * -(spec.mass * store.settings().gravity_vector().length()));
        let rider = Self {
            character: index,
            pose: solver.body(body).pose,
            residue: solver.body(body).residue,
            stride,
            wanted: (own - along_ground(motion.lag)).capped(MAX_VALUE),
            is_boarding,
            is_free: is_loose || is_held,
            ..Self::default()
        };
        weight.into_iter().for_each(|weight| editor.add_load(body, weight, Linear::zero()));
        shift_character(editor, body, -pending);
        if wakes {
            editor.wake(body);
        }
        let is_awake = editor.view().trackers[body].is_awake();
        editor.set_velocities(body, if is_awake { velocity } else { Linear::zero() }, Linear::zero());
        rider
    }

    fn return_to_destination(&mut self, editor: &mut Editor<'_, D>) {
        let (view, character) = (editor.view(), *editor.view().store.character(self.character));
        let is_awake = view.trackers[character.body].is_awake();
        self.is_free = is_awake && (self.is_free || is_pushed(view, &character));
        if is_awake {
            let (squeezed, sunk) = (is_squeezed(view, &character), sinking(view, &character));
            editor.character_mut(self.character).motion = CharacterMotion { squeezed, sunk, ..character.motion };
        }
        let state = editor.motion_mut(character.body);
        self.has_moved = state.pose != self.pose || character.pending != Linear::zero();
        (state.pose, state.residue, self.extra) = (self.pose, self.residue, state.travel - self.stride);
    }

    /// Works out where its ground takes it and other bodies shove it, and how far it turns.
    fn ride(&mut self, view: View<'_, D>, simd: Simd) {
        let (around, dt) =
            (Surroundings { after_step: true, ..Surroundings::of(view, simd, self.character) }, view.store.last_dt());
        let character = around.character;
        let (mut walk, mut belt, mut shove) =
            (Walk { crushed: character.crushed, ..Walk::default() }, Vect::<D>::zero(), self.extra);
        if let Some((footing, body)) = character.footing.zip(view.store.ground_body(character)) {
            let ground = view.solver.body(body);
            let (mut carried, arm) = (ground.travel, footing.arm - (ground.center_from(around.origin) - ground.travel));
            if ground.turn != Linear::zero() {
                carried += D::rotation_from_turn(ground.turn).rotate(arm) - arm;
                self.turn = about::<D>(character.spec.up, ground.turn);
            }
            // The ground has moved already, and may be all round it.
            Surroundings { ignored: Some(body), ..around }.slide(&mut walk, carried);
            belt = belt_velocity(view, &footing) * dt;
            shove -= ground.travel + D::spin_cross(ground.turn, arm) + belt;
            shove -= footing.normal * shove.dot(footing.normal).at_most(around.skin);
        }
        let is_shoved = self.is_free && shove.length() > noise(view.store) * dt;
        around.slide(&mut walk, if is_shoved { belt + shove } else { belt });
        if walk.offset != Linear::zero() || around.is_disturbed() {
            around.recover(&mut walk);
        }
        // Ground that goes absurdly far in a step overflows the walk, and leaves the character behind.
        let is_sound = walk.offset.is_finite() && self.turn.is_finite();
        (self.extra, self.turn) = if is_sound { (walk.offset, self.turn) } else { Default::default() };
        self.crushed = walk.crushed;
    }

    fn arrive(&self, editor: &mut Editor<'_, D>, fast: &mut Vec<u32>) {
        let character = editor.character_mut(self.character);
        let (body, travel) = (character.body, std::mem::take(&mut character.pending) + self.extra);
        character.crushed = self.crushed;
        let state = editor.motion_mut(body);
        (state.travel, state.turn) = (travel, self.turn);
        if self.has_moved || (self.extra, self.turn) != Default::default() {
            let turned = || (D::rotation_from_turn(self.turn) * self.pose.rotation).normalized();
            let rotation = if self.turn == Linear::zero() { self.pose.rotation } else { turned() };
            state.displace(self.extra, rotation, Linear::zero());
            editor.finalize_travel(body, travel);
        }
        let view @ View { store, trackers, .. } = editor.view();
        let ground = ground_velocity(view, store.character(self.character)).unwrap_or_default();
        fast.extend(
            (travel.length()
                > trackers[body].unswept_travel(trackers[body].extent.fast_travel, store.settings().slop_in_force()))
            .then_some(body),
        );
        if !trackers[body].is_awake() && !is_creeping(store.settings(), travel / store.last_dt()) {
            editor.disturb(body);
        }
        if !self.is_free && editor.view().trackers[body].is_awake() {
            editor.set_velocities(body, self.wanted + ground, Linear::zero());
        }
    }
}

/// The part of `turn` that leaves `up` as it is, which in 2D is none.
fn about<D: Dim>(up: Vect<D>, turn: Ang<D>) -> Ang<D> {
    let axis = Ang::<D>::from_fn(|i| if D::DIM == 3 { up[i] } else { 0.0 });
    axis * turn.dot(axis)
}
