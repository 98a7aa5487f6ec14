//! Moving bodies, and setting their velocities and forces.

use super::Editor;
use crate::base::{Dim, Error, MAX_FORCE, MAX_KINEMATIC_SPEED, check};
use crate::contact::ContactHead;
use crate::store::{Aim, BodyType};
use scruff_filter::Interaction;
use scruff_math::prelude::*;
use scruff_math::{Ang, Pose, Rot, Vect};
use scruff_solver::{BodyState, Contact};

/// No step slows a kinematic body, which may have been dynamic and at any speed.
fn within_kinematic_range<V: Linear<f32>>(rate: V) -> V {
    rate.min(V::splat(MAX_KINEMATIC_SPEED)).max(V::splat(-MAX_KINEMATIC_SPEED))
}

/// Linear and angular.
type Velocities<D> = (Vect<D>, Ang<D>);

impl<D: Dim> Editor<'_, D> {
    /// Sets a body's velocities as far as its type and locks allow. It wakes nothing.
    pub fn set_velocities(&mut self, body: u32, velocity: Vect<D>, spin: Ang<D>) {
        let (turns, state) = (self.solver.params(body).turns, self.solver.body_mut(body));
        let spec = &self.store.body(body).spec;
        let (velocity, spin) = match spec.body_type {
            BodyType::Static => Default::default(),
            BodyType::Kinematic => (within_kinematic_range(velocity), within_kinematic_range(spin)),
            BodyType::Dynamic => (velocity.times(spec.locks.freedom::<D>().0), spin.times(turns)),
        };
        // Adding zero turns -0 into +0, as a step does.
        (state.velocity, state.spin) = (velocity + Linear::zero(), spin + Linear::zero());
    }

    /// The velocity and the spin that impulses at its centre of mass would leave a body with; for a character, its
    /// knockback. `None` if it does not answer them.
    pub fn kicked(&self, body: u32, impulse: Vect<D>, angular: Ang<D>) -> Result<Option<Velocities<D>>, Error> {
        let (motion, params) = (self.solver.body(body), self.solver.params(body));
        if params.dynamic == 0.0 {
            return Ok(None);
        }
        let walker = self.store.body(body).character.filter(|_| self.store.walks(body));
        let velocity = walker.map_or(motion.velocity, |character| self.store.character(character).motion.knock);
        let spin = motion.spin + params.world_inertia(motion.pose.rotation).inverse().apply(angular);
        let velocity = check::vector("velocity", velocity + impulse.times(params.inverse_mass))?;
        Ok(Some((velocity, check::vector("angular_velocity", spin)?)))
    }

    /// Applies impulses at a body's centre of mass, and gives whether that calls for waking it.
    pub fn kick(&mut self, body: u32, impulse: Vect<D>, angular: Ang<D>) -> Result<bool, Error> {
        let Some((velocity, spin)) = self.kicked(body, impulse, angular)? else { return Ok(false) };
        let before = *self.solver.body(body);
        match self.store.body(body).character.filter(|_| self.store.walks(body)) {
            Some(character) => self.set_knock(character, velocity)?,
            None => self.set_velocities(body, velocity, spin),
        }
        Ok(*self.solver.body(body) != before)
    }

    /// Adds to a dynamic body's force and torque for the next step, and gives whether that changed them.
    pub fn add_force(&mut self, body: u32, force: Vect<D>, torque: Ang<D>) -> Result<bool, Error> {
        let params = self.solver.params_mut(body);
        let before = (params.force, params.torque);
        let after = (check::force("force", before.0 + force)?, check::force("torque", before.1 + torque)?);
        let changes = params.dynamic > 0.0 && after != before;
        if changes {
            (params.force, params.torque) = after;
            if before == Default::default() {
                self.agenda.forced.push(body);
            }
        }
        Ok(changes)
    }

    /// As [`Editor::add_force`], for a load that the engine puts on a dynamic body. It is capped, and never refused.
    pub fn add_load(&mut self, body: u32, force: Vect<D>, torque: Ang<D>) {
        let params = self.solver.params_mut(body);
        params.force += force.capped(MAX_FORCE);
        params.torque += torque.capped(MAX_FORCE);
        self.agenda.forced.push(body);
    }

    /// Has a kinematic body travel to `target`, which has been checked, through the next step.
    pub fn aim_at(&mut self, body: u32, target: Pose<D>) {
        if self.store.set_aim(body, Aim::At(target)) == Aim::None {
            self.agenda.aiming.push(body);
        }
    }

    pub fn cancel_aim(&mut self, body: u32) {
        self.store.set_aim(body, Aim::None);
    }

    /// `pose` has been checked.
    pub fn teleport(&mut self, body: u32, pose: Pose<D>) {
        let state = self.solver.body_mut(body);
        if state.pose == pose {
            return;
        }
        state.pose.position = pose.position;
        (state.residue, state.travel, state.turn) = Default::default();
        self.cancel_aim(body);
        self.store.reset_character_motion(body);
        self.turn_at_once(body, pose.rotation);
    }

    /// Gives a body a rotation about its origin, outside a step.
    pub fn turn_at_once(&mut self, body: u32, rotation: Rot<D>) {
        let (center, state) = (self.solver.params(body).center, self.solver.body_mut(body));
        self.bounds.trackers_mut().add_winding(body, D::turn_of(rotation * state.pose.rotation.inverse())[0]);
        state.pose.rotation = rotation;
        state.arm = rotation.rotate(center);
        self.disturb(body);
        self.refit(body);
    }

    /// A body's pose and its path through the step, for CCD and characters to rewrite. Whoever moves it must then
    /// [`refit`](Editor::refit) it and [invalidate its pairs](Editor::invalidate_pairs).
    pub fn motion_mut(&mut self, body: u32) -> &mut BodyState<D> {
        self.solver.body_mut(body)
    }

    /// Moves and turns a body, as part of its path through the step. The caller has the duties of
    /// [`Editor::motion_mut`].
    pub fn extend_path(&mut self, body: u32, shift: Vect<D>, turn: Ang<D>) {
        let (center, state) = (self.solver.params(body).center, self.solver.body_mut(body));
        state.displace(shift, (D::rotation_from_turn(turn) * state.pose.rotation).normalized(), center);
        (state.travel, state.turn) = (state.travel + shift, state.turn + turn);
        self.bounds.trackers_mut().add_winding(body, turn[0]);
    }

    /// Finalizes a body that came by `travel` in this step, on a path that the solver did not give it.
    pub fn finalize_travel(&mut self, body: u32, travel: Vect<D>) {
        // CCD tests bullets against its whole path.
        self.bounds.refit_swept(self.store, self.solver, body, travel);
        self.invalidate_pairs(body);
        if !self.bounds.trackers()[body].is_awake() {
            self.islands.mark_settled(body);
        }
    }

    /// The pair of two shapes that collide, which is made if there is none.
    pub fn collision_pair(&mut self, shapes: [u32; 2]) -> u32 {
        self.pairs.find_or_create(self.store, self.bounds.trackers(), Interaction::Collision, shapes)
    }

    /// Gives a pair a contact of one point with no friction, until its next narrow phase. `normal` is out of `shape`.
    pub fn add_point_contact(&mut self, pair: u32, shape: u32, point: Vect<D>, normal: Vect<D>, gap: f32) -> u32 {
        let head = *self.pairs.head(pair);
        let [first, second] = head.bodies.map(|body| self.solver.body(body).center_from(point));
        let mut contact = Contact::<D>::default();
        contact.patch.normal = if head.shapes[0] == shape { normal } else { -normal };
        (contact.patch.offset, contact.patch.anchors[0]) = (second - first, -second);
        (contact.patch.count, contact.impulses.separations[0]) = (1.0, gap);
        self.pairs.invalidate(pair);
        self.pairs.add_contact(self.solver, ContactHead { pair, ..ContactHead::default() }, contact)
    }

    /// Has two shapes touch, with no force, that were let through each other at `point` in this step, and gives their
    /// pair. `normal` is out of the first.
    pub fn pass_through(&mut self, shapes: [u32; 2], point: Vect<D>, normal: Vect<D>) -> u32 {
        let pair = self.collision_pair(shapes);
        if self.pairs.contacts_of(pair).next().is_none() {
            let id = self.add_point_contact(pair, shapes[0], point, normal, 0.0);
            self.solver.contact_mut(id).impulses.touching = 1.0;
            self.pairs.state_mut(pair).ignored = true;
        }
        self.pairs.invalidate(pair);
        pair
    }

    /// Has a shape overlap a sensor that it passed through in this step, and gives their pair.
    pub fn trip_sensor(&mut self, shapes: [u32; 2]) -> u32 {
        let pair = self.pairs.find_or_create(self.store, self.bounds.trackers(), Interaction::Sensor, shapes);
        self.pairs.state_mut(pair).overlapping = true;
        self.pairs.invalidate(pair);
        pair
    }
}
