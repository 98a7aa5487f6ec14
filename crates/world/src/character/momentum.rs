//! What a character keeps of its exchanges with other bodies.
//!
//! The game says how fast it is to go, and the solver gives it some other velocity. The part of the difference that
//! only cancels its own walking is its *lag*: that ends as soon as it stops trying, and its legs win it back with
//! `push_force`. The rest is its *knock*, which it keeps until friction has worn it off.

use super::surroundings::{Surroundings, Touch};
use super::walk::Walk;
use crate::base::{CHARACTER_BRAKING, Dim, MAX_VALUE, SLEEP_SPEED, STILL_SPEED};
use crate::edit::View;
use crate::store::{CharacterMotion, CharacterRecord, CharacterSpec, Locks, Store};
use scruff_filter::Interaction;
use scruff_math::Vect;
use scruff_math::prelude::*;

/// A knock that leaves the ground faster than this (m/s) lifts a character off it.
const LIFT_SPEED: f32 = 0.5;

/// A body is light if a character has this many times its mass.
const LIGHTNESS: f32 = 8.0;

/// A knock or a lag below this many times the speed of a still body is only the solver's noise.
const NOISE_SPEEDS: f32 = 10.0;

/// The speed below which a character takes no notice of the solver.
pub(super) fn noise<D: Dim>(store: &Store<D>) -> f32 {
    NOISE_SPEEDS * STILL_SPEED * store.settings().length_unit
}

/// The part of `change` that only takes away from `wanted`. Falling and walking are kept apart.
fn opposing<D: Dim>(spec: &CharacterSpec<D>, change: Vect<D>, wanted: Vect<D>) -> Vect<D> {
    let part = |change: Vect<D>| change.capped((-wanted.dot(change.normalized_or(Linear::zero()))).at_least(0.0));
    part(spec.horizontal(change)) + part(change - spec.horizontal(change))
}

/// How a move takes up the lag that the last step left.
#[derive(Clone, Copy, Default)]
pub(super) struct Effort<D: Dim> {
    /// What is left of the lag, for the velocity that is now asked for.
    pub lag: Vect<D>,
    /// What its push wins back of that in this move.
    pub regained: Vect<D>,
    is_ballistic: bool,
}

impl<D: Dim> Effort<D> {
    pub fn of(store: &Store<D>, character: &CharacterRecord<D>, wanted: Vect<D>, dt: f32) -> Self {
        let (spec, has_weight) = (&character.spec, store.settings().gravity_vector() != Linear::zero());
        let (lag, rise) = (opposing(spec, character.motion.lag, wanted), wanted.dot(spec.up));
        // Falling is no effort, so on a rope it swings under its weight alone.
        let strained = if has_weight && rise < 0.0 { spec.horizontal(lag) } else { lag };
        let regained = -strained.capped(spec.push_force * dt / spec.inertial_mass());
        Self { lag, regained, is_ballistic: has_weight && rise != 0.0 }
    }

    /// The character's motion once `walk` is done.
    pub fn after(&self, view: View<'_, D>, before: &CharacterRecord<D>, walk: &Walk<D>, dt: f32) -> CharacterMotion<D> {
        let (spec, mut motion) = (&before.spec, before.motion);
        // Feet push by friction, within the step, so that the ground takes the reaction.
        let has_traction = walk.footing.is_some() && view.store.settings().gravity_vector() != Linear::zero();
        let regained = if has_traction { Linear::zero() } else { self.regained };
        motion.thrust = (motion.thrust + walk.thrust - (self.regained - regained) * dt).capped(MAX_VALUE);
        (motion.lag, motion.is_ballistic) = (self.lag + regained, self.is_ballistic);
        // The game now ends its own rise or fall, which the knock must not outlast.
        if let Some(footing) = walk.footing {
            motion.knock -= footing.normal * motion.knock.dot(footing.normal);
            motion.lag = spec.horizontal(motion.lag);
        } else if walk.hit_ceiling {
            (motion.knock, motion.lag) = (spec.horizontal(motion.knock), spec.horizontal(motion.lag));
        } else if let Some(ground) = before.footing.and_then(|footing| view.store.active_shape(footing.shape)) {
            // What falls with debris and slips off it goes on falling.
            let sinking =
                motion.carried.filter(|_| view.trackers[ground.body].dynamic).unwrap_or_default().dot(spec.up);
            motion.knock += spec.up * if walk.offset.dot(spec.up) > 0.0 { 0.0 } else { sinking.at_most(0.0) };
        }
        motion
    }
}

impl<D: Dim> Surroundings<'_, D> {
    /// How much of `needed` the touched body will make way for along `direction`, as in an inelastic collision. `None`
    /// if it cannot be pushed.
    pub fn give(&self, touch: &Touch<D>, direction: Vect<D>, needed: f32) -> Option<f32> {
        let (View { store, solver, .. }, motion) = (self.view, &self.character.motion);
        let body = store.shape(touch.shape).body;
        if !self.is_dynamic(touch.shape) || store.ground_body(self.character) == Some(body) {
            return None;
        }
        let (state, params) = (solver.body(body), solver.params(body));
        let arm = touch.point - state.center_from(self.origin);
        let own = (state.velocity_at(arm) - motion.carried.unwrap_or_default() - motion.knock).dot(direction) * self.dt;
        // A body that has held it back is braced, however light it is, and another character has legs of its own.
        if motion.lag.dot(direction) < 0.0 || self.view.trackers[body].walks {
            return Some(own.clamped(0.0, needed));
        }
        let moment = D::cross(arm, direction);
        let turns = params.world_inertia(state.pose.rotation).inverse().apply(moment).times(params.turns);
        let ease = (direction.times(params.inverse_mass).dot(direction) + turns.dot(moment))
            * self.character.spec.inertial_mass();
        // Until the step has moved the body, the character is inside it by this much.
        let deepest = if ease < LIGHTNESS {
            own.at_least(0.0) + 0.5 * store.shape(self.character.shape).inner_radius
        } else {
            needed
        };
        Some((needed - (needed - own) / (1.0 + ease)).at_most(deepest).clamped(0.0, needed))
    }

    /// Whether a shape is of a light body in flight, and so no ground.
    pub fn is_debris(&self, shape: u32) -> bool {
        let View { store, pairs, trackers, .. } = self.view;
        let (index, own) = (store.shape(shape).body, self.character.body);
        let body = store.body(index);
        let is_held = |pair: u32| pairs.state(pair).is_bond() && !pairs.head(pair).bodies.contains(&own);
        trackers[index].is_loose()
            && self.view.solver.body(index).velocity.length() > SLEEP_SPEED * store.settings().length_unit
            && LIGHTNESS * body.mass < self.character.spec.mass
            && !store.is_jointed(self.character.body)
            && body.vehicle.is_none()
            && !body.spec.locks.intersects(Locks::POSITION)
            && !body.shapes.iter().any(|&shape| pairs.of_shape(shape).any(is_held))
    }

    /// Whether a knock that was given since the last step takes it off its ground.
    pub fn is_thrown(&self) -> bool {
        is_lifting(self.view.store, self.character, self.character.motion.knock)
    }
}

fn is_lifting<D: Dim>(store: &Store<D>, character: &CharacterRecord<D>, knock: Vect<D>) -> bool {
    character.footing.is_some_and(|footing| knock.dot(footing.normal) > LIFT_SPEED * store.settings().length_unit)
}

/// Takes the lag and the knock from a step that left a character with `excess` over its ground's and its `wanted`
/// velocity. It gives whether that has lifted it off its ground.
pub(super) fn take_up<D: Dim>(
    view: View<'_, D>,
    character: &mut CharacterRecord<D>,
    wanted: Vect<D>,
    excess: Vect<D>,
) -> bool {
    let (settings, spec, noise) = (view.store.settings(), &character.spec, noise(view.store));
    let mut lag = opposing(spec, excess - character.motion.knock, wanted);
    if spec.horizontal(lag).length() > noise {
        // While it is held back, a rebound would hide in the lag and never wear off.
        lag += opposing(spec, spec.horizontal(excess), wanted) - spec.horizontal(lag);
    }
    let mut knock = excess - lag;
    let is_lifted = is_lifting(view.store, character, knock);
    if let Some(footing) = character.footing.filter(|_| !is_lifted) {
        (lag, knock) = (spec.horizontal(lag), knock - footing.normal * knock.dot(footing.normal));
    }
    if is_treading(view, character) {
        let braking = CHARACTER_BRAKING * settings.length_unit * view.store.last_dt();
        knock -= character.motion.knock.capped(braking).capped(knock.length());
    }
    let is_noise = |velocity: Vect<D>| character.is_crushed() || velocity.length() < noise;
    let [lag, knock] = [lag, knock].map(|part| if is_noise(part) { Linear::zero() } else { part.capped(MAX_VALUE) });
    (character.motion.lag, character.motion.knock) = (lag, knock);
    is_lifted
}

/// Whether it holds itself up with no friction to brake it: it swims, hovers, or is seen from above.
fn is_treading<D: Dim>(View { store, pairs, .. }: View<'_, D>, character: &CharacterRecord<D>) -> bool {
    let is_wet = |pair: u32| pairs.head(pair).kind == Interaction::Fluid && pairs.state(pair).overlapping;
    !store.is_jointed(character.body)
        && (store.settings().gravity_vector() == Linear::zero()
            || character.footing.is_none()
                && (!character.motion.is_ballistic || pairs.of_shape(character.shape).any(is_wet)))
}
