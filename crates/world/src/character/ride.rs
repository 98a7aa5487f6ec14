//! Characters through a step: travelling to where they were moved, and being carried and shoved by other bodies.

use super::surroundings::Surroundings;
use super::walk::Walk;
use super::{CharacterRecord, Footing};
use crate::constants::{CHARACTER_LOAD_RATIO, MAX_FORCE, MAX_VALUE, SLEEP_SPEED};
use crate::state::State;
use crate::{Dim, World};
use scruff_math::prelude::*;
use scruff_math::{Ang, Pose, Vect};

/// Where a character was when the step began. The solver's path for it only serves to meet other bodies.
pub(crate) struct Destination<D: Dim> {
    character: u32,
    pose: Pose<D>,
    residue: Vect<D>,
}

impl<D: Dim> State<D> {
    /// Takes each character back to where the last step left it, with the velocity that brings it here again.
    pub fn launch_characters(&mut self, dt: f32, destinations: &mut Vec<Destination<D>>) {
        for index in 0..self.characters.slots() as u32 {
            let Some(&character) = self.characters.try_at(index) else { continue };
            if self.check_kinematic(index).is_err() {
                let record = &mut self.characters[index];
                (record.pending, record.footing) = Default::default();
                continue;
            }
            let (body, state) = (character.body, self.solver.body(character.body));
            destinations.push(Destination { character: index, pose: state.pose, residue: state.residue });
            // Going with its ground, it does not hold down a raft that rises.
            let carried: Vect<D> = self.ground_of(&character).map(|ground| ground.velocity.into()).unwrap_or_default();
            let velocity = (character.pending / dt + carried).capped(MAX_VALUE);
            self.weigh_on_ground(&character);
            self.shift_character(body, -character.pending);
            if self.is_creeping(velocity) {
                self.set_velocities(body, Linear::zero(), Linear::zero());
            } else {
                self.set_velocities(body, velocity, Linear::zero());
                self.wake(body);
            }
        }
    }

    /// Whether a velocity is too small to keep anything awake.
    fn is_creeping(&self, velocity: Vect<D>) -> bool {
        velocity.length() < SLEEP_SPEED * self.settings.length_unit
    }

    fn weigh_on_ground(&mut self, character: &CharacterRecord<D>) {
        let Some(footing) = character.footing else { return };
        let Some(body) = self.shapes.get(footing.shape.0).map(|shape| shape.body) else { return };
        let tracker = &self.trackers[body as usize];
        if !tracker.dynamic || !tracker.is_awake() {
            return;
        }
        let mass = character.spec.mass.at_most(CHARACTER_LOAD_RATIO * self.bodies[body].mass);
        let weight = self.settings.gravity_vector() * mass;
        let origin = self.solver.body(character.body).pose.position;
        let arm = footing.arm - self.solver.body(body).center_from(origin);
        let params = self.solver.params_mut(body);
        params.force += weight.capped(MAX_FORCE);
        params.torque += D::cross(arm, weight).capped(MAX_FORCE);
        self.agenda.forced.push(body);
    }

    /// The velocity of a conveyor's surface, along it.
    pub(super) fn belt_velocity(&self, footing: &Footing<D>) -> Vect<D> {
        let Some(shape) = self.shapes.get(footing.shape.0) else { return Linear::zero() };
        let velocity = self.solver.body(shape.body).pose.rotation.rotate(shape.spec.surface_velocity());
        velocity - footing.normal * velocity.dot(footing.normal)
    }
}

impl<D: Dim> World<D> {
    /// After the solver, with every other body's bounds up to date.
    pub(crate) fn carry_characters(&mut self, dt: f32) {
        let mut destinations = std::mem::take(&mut self.scratch.destinations);
        destinations.drain(..).for_each(|destination| self.carry(&destination, dt));
        self.scratch.destinations = destinations;
    }

    fn carry(&mut self, &Destination { character: index, pose, residue }: &Destination<D>, dt: f32) {
        let CharacterRecord { body, pending, .. } = self.state.characters[index];
        let state = self.state.solver.body_mut(body);
        let has_moved = state.pose != pose || pending != Linear::zero();
        (state.pose, state.residue) = (pose, residue);

        let (Walk { offset, crushed, .. }, turn) =
            Surroundings { after_step: true, ..Surroundings::of(self, index) }.ride(dt);
        // Ground that goes absurdly far in a step overflows the walk, and leaves the character behind.
        let (offset, turn) = if offset.is_finite() && turn.is_finite() { (offset, turn) } else { Default::default() };
        let character = &mut self.state.characters[index];
        (character.pending, character.crushed) = (Linear::zero(), crushed);
        let state = self.state.solver.body_mut(body);
        (state.travel, state.turn) = (pending + offset, turn);
        if !has_moved && (offset, turn) == Default::default() {
            return;
        }
        let turned = || (D::rotation_from_turn(turn) * pose.rotation).normalized();
        state.displace(offset, if turn == Linear::zero() { pose.rotation } else { turned() }, Linear::zero());
        let travel = state.travel;
        self.state.follow_character(body, travel, dt);
        if travel.length() > self.state.trackers[body as usize].fast_travel {
            self.sweep_too(body);
        }
    }
}

impl<D: Dim> State<D> {
    /// Takes up a character's real `travel` in the step.
    fn follow_character(&mut self, body: u32, travel: Vect<D>, dt: f32) {
        // Bullets are swept against where it has been.
        for &shape in self.bodies[body].shapes.iter() {
            self.broadphase.set_bounds(shape, self.roomy_bounds(shape).swept(-travel));
        }
        self.trackers[body as usize].bounds_deadline = -1.0;
        self.for_pairs_of_body(body, |state, pair| state.pairs.invalidate(pair));
        if !self.trackers[body as usize].is_awake() {
            self.settled.push(body);
            if !self.is_creeping(travel / dt) {
                self.disturb(body);
            }
        }
    }
}

impl<D: Dim> Surroundings<'_, D> {
    /// Where its ground takes it and other bodies shove it, and how far it turns.
    fn ride(&self, dt: f32) -> (Walk<D>, Ang<D>) {
        let (mut walk, mut turn) = (Walk { crushed: self.character.crushed, ..Walk::default() }, Ang::<D>::zero());
        if let Some(footing) = self.character.footing
            && let Some(shape) = self.state.shapes.get(footing.shape.0)
        {
            let ground = self.state.solver.body(shape.body);
            let mut carried = ground.travel;
            if ground.turn != Linear::zero() {
                let arm = footing.arm - (ground.center_from(self.origin) - ground.travel);
                carried += D::rotation_from_turn(ground.turn).rotate(arm) - arm;
                turn = about::<D>(self.character.spec.up, ground.turn);
            }
            // The ground has moved already, and may be all round it.
            Self { ignored: Some(shape.body), ..*self }.slide(&mut walk, carried);
            self.slide(&mut walk, self.state.belt_velocity(&footing) * dt);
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
