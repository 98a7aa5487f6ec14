//! One move of a character: what it changes in the world, and what it reports.

use super::CharacterRecord;
use super::surroundings::{Surroundings, Touch};
use super::walk::{MAX_TOUCHES, Walk};
use crate::constants::STEP_RANGE;
use crate::state::State;
use crate::{BodyId, Dim, Error, Hit, ShapeId, World, check};
use scruff_math::Vect;
use scruff_math::prelude::*;

/// What a character stands on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ground<D: Dim> {
    /// The shape.
    pub shape: ShapeId,
    /// Its body.
    pub body: BodyId,
    /// The point that is stood on (m).
    pub point: D::Point,
    /// The unit normal of the surface there.
    pub normal: D::Point,
    /// The velocity of the surface there (m/s), a conveyor's included. Add it to a jump.
    pub velocity: D::Point,
    /// The index of a mesh's face, a chain's segment or a heightfield's cell; 0 for other shapes.
    pub face: u32,
}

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

impl<D: Dim> World<D> {
    pub(crate) fn move_character(&mut self, index: u32, travel: Vect<D>, dt: f32) -> Result<Movement<D>, Error> {
        check::vector("travel", travel)?;
        check::within("dt", dt, STEP_RANGE[0], STEP_RANGE[1])?;
        self.state.check_kinematic(index)?;
        let around = Surroundings::of(self, index);
        let (origin, before) = (around.origin, *around.character);
        let Walk { offset, footing, touches, hit_ceiling, crushed } = around.walk(travel);
        check::vector("position", origin + offset)?;
        let dropping = before.dropping.filter(|&shape| footing.is_none() && around.is_level_with(shape, offset));

        let state = &mut self.state;
        let after = CharacterRecord { pending: before.pending + offset, footing, dropping, crushed, ..before };
        state.characters[index] = after;
        for touch in touches.iter().flatten().filter(|touch| !before.spec.is_walkable(touch.normal)) {
            state.push_body(touch, origin, travel / dt, before.spec.push_force * dt);
        }
        state.shift_character(before.body, offset);
        state.wake_ground(&before, &after);
        let hits = touches.map(|touch| touch.map(|touch| state.hit_of(&touch, origin, travel)));
        Ok(Movement { moved: offset.into(), ground: state.ground_of(&after), hit_ceiling, crushed, hits })
    }
}

impl<D: Dim> State<D> {
    pub(super) fn ground_of(&self, character: &CharacterRecord<D>) -> Option<Ground<D>> {
        let footing = character.footing?;
        let shape = self.shapes.get(footing.shape.0)?;
        let origin = self.solver.body(character.body).pose.position;
        let ground = self.solver.body(shape.body);
        let velocity = ground.velocity_at(footing.arm - ground.center_from(origin)) + self.belt_velocity(&footing);
        Some(Ground {
            shape: footing.shape,
            body: self.body_id(shape.body),
            point: (origin + footing.arm).into(),
            normal: footing.normal.into(),
            velocity: velocity.into(),
            face: footing.face,
        })
    }

    /// Brings the touched point of a dynamic body towards the character's `velocity`, by at most `max_impulse`.
    fn push_body(&mut self, touch: &Touch<D>, origin: Vect<D>, velocity: Vect<D>, max_impulse: f32) {
        let body = self.shapes[touch.shape].body;
        let (state, params) = (self.solver.body(body), self.solver.params(body));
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
            self.set_velocities(body, velocity, spin);
            self.wake(body);
        }
    }

    /// A dynamic body wakes when the load on it changes.
    fn wake_ground(&mut self, before: &CharacterRecord<D>, after: &CharacterRecord<D>) {
        let grounds = [before, after].map(|character| character.footing.map(|footing| footing.shape));
        if grounds[0] != grounds[1] || (after.pending - before.pending).length() > 0.1 * self.settings.slop_in_force() {
            for ground in grounds.into_iter().flatten() {
                if let Some(shape) = self.shapes.get(ground.0) {
                    self.wake_dynamic(shape.body);
                }
            }
        }
    }

    fn hit_of(&self, touch: &Touch<D>, origin: Vect<D>, travel: Vect<D>) -> Hit<D> {
        let distance = touch.offset.length();
        Hit {
            shape: self.shape_id(touch.shape),
            body: self.body_id(self.shapes[touch.shape].body),
            fraction: (distance * travel.length().inverse_or_zero()).at_most(1.0),
            distance,
            point: (origin + touch.point).into(),
            normal: touch.normal.into(),
            face: touch.face,
        }
    }
}
