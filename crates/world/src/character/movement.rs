//! One move of a character: what it changes in the world, and what it reports.

use super::ground::{Ground, ground_of, wake_ground};
use super::surroundings::{Surroundings, Touch};
use super::walk::{MAX_TOUCHES, Walk};
use crate::base::{Dim, Error, check};
use crate::edit::{Editor, View};
use crate::query::Hit;
use crate::store::{CharacterRecord, Store};
use scruff_math::prelude::*;
use scruff_math::{Simd, Vect};

/// What came of a character's move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Movement<D: Dim> {
    /// How far it really moved (m).
    pub moved: D::Point,
    /// What it now stands on.
    pub ground: Option<Ground<D>>,
    /// Whether something above it cut its rise short.
    pub hit_ceiling: bool,
    /// Whether it is inside something, with no way out.
    pub crushed: bool,
    hits: [Option<Hit<D>>; MAX_TOUCHES],
}

impl<D: Dim> Movement<D> {
    /// Whether it now stands on something.
    pub fn is_grounded(&self) -> bool {
        self.ground.is_some()
    }

    /// The first eight surfaces that it ran into, in that order. Each one's distance is from where the move began,
    /// and its fraction is that distance's share of the travel that was asked for.
    ///
    /// These stand in for collision events: a character stops short of what it runs into, so none begins.
    pub fn hits(&self) -> impl Iterator<Item = &Hit<D>> {
        self.hits.iter().flatten()
    }
}

pub(crate) fn move_character<D: Dim>(
    editor: &mut Editor<'_, D>,
    simd: Simd,
    index: u32,
    travel: Vect<D>,
    dt: f32,
) -> Result<Movement<D>, Error> {
    check::vector("travel", travel)?;
    check::step_length(dt)?;
    editor.view().store.check_kinematic(index)?;
    let around = Surroundings::of(editor.view(), simd, index);
    let (origin, before) = (around.origin, *around.character);
    let Walk { offset, footing, touches, hit_ceiling, crushed } = around.walk(travel);
    check::vector("position", origin + offset)?;
    let dropping = before.dropping.filter(|&shape| footing.is_none() && around.is_level_with(shape, offset));

    let after = CharacterRecord { pending: before.pending + offset, footing, dropping, crushed, ..before };
    *editor.character_mut(index) = after;
    for touch in touches.iter().flatten().filter(|touch| !before.spec.is_walkable(touch.normal)) {
        push_body(editor, touch, origin, travel / dt, before.spec.push_force * dt);
    }
    shift_character(editor, before.body, offset);
    wake_ground(editor, &before, &after);
    let hits = touches.map(|touch| touch.map(|touch| hit_of(editor.view().store, &touch, origin, travel)));
    Ok(Movement { moved: offset.into(), ground: ground_of(editor.view(), &after), hit_ceiling, crushed, hits })
}

/// Moves a character's body at once, and wakes nothing.
pub(super) fn shift_character<D: Dim>(editor: &mut Editor<'_, D>, body: u32, by: Vect<D>) {
    if by == Linear::zero() {
        return;
    }
    let state = editor.motion_mut(body);
    state.displace(by, state.pose.rotation, Linear::zero());
    editor.refit(body);
    editor.invalidate_pairs(body);
}

/// Brings the touched point of a dynamic body towards the character's `velocity`, by at most `max_impulse`.
fn push_body<D: Dim>(
    editor: &mut Editor<'_, D>,
    touch: &Touch<D>,
    origin: Vect<D>,
    velocity: Vect<D>,
    max_impulse: f32,
) {
    let View { store, solver, .. } = editor.view();
    let body = store.shape(touch.shape).body;
    let (state, params) = (solver.body(body), solver.params(body));
    let (arm, direction) = (touch.point - state.center_from(origin), -touch.normal);
    let closing = (velocity - state.velocity_at(arm)).dot(direction);
    if params.dynamic == 0.0 || closing <= 0.0 || max_impulse == 0.0 {
        return;
    }
    let (moment, moves) = (D::cross(arm, direction), direction.times(params.inverse_mass));
    let turns = params.world_inertia(state.pose.rotation).inverse().apply(moment).times(params.turns);
    let impulse = (closing * (moves.dot(direction) + turns.dot(moment)).inverse_or_zero()).at_most(max_impulse);
    let (velocity, spin) = (state.velocity + moves * impulse, state.spin + turns * impulse);
    if check::vector("velocity", velocity).is_ok() && check::vector("spin", spin).is_ok() {
        editor.set_velocities(body, velocity, spin);
        editor.wake(body);
    }
}

fn hit_of<D: Dim>(store: &Store<D>, touch: &Touch<D>, origin: Vect<D>, travel: Vect<D>) -> Hit<D> {
    let distance = touch.offset.length();
    Hit {
        shape: store.shape_id(touch.shape),
        body: store.body_id(store.shape(touch.shape).body),
        fraction: (distance * travel.length().inverse_or_zero()).at_most(1.0),
        distance,
        point: (origin + touch.point).into(),
        normal: touch.normal.into(),
        face: touch.face,
    }
}
