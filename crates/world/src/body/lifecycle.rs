//! Adding, changing, moving and removing bodies.

use super::mass::weigh;
use super::{Aim, BodyRecord, Tracker};

use crate::state::{State, put};
use crate::{Body, BodyId, BodyType, Dim, Error, check};
use scruff_math::prelude::*;
use scruff_math::{Inertia, Pose, Rot, Vect};
use scruff_solver::BodyState;

type Weight<D> = (f32, Vect<D>, Inertia<D>);

impl<D: Dim> State<D> {
    pub fn add_body(&mut self, mut body: Body<D>) -> Result<BodyId, Error> {
        let compound = self.optional_compound(body.compound)?;
        let weight = self.check_body(&mut body)?;
        Ok(self.insert_body(body, weight, compound))
    }

    /// Checks a body and normalises its rotations.
    pub fn check_body(&self, body: &mut Body<D>) -> Result<Weight<D>, Error> {
        body.spec.check()?;
        check::shape_count(self.shapes.len() + body.shapes.len())?;
        self.check_group(body.spec.group)?;
        body.pose = check::pose(body.pose)?;
        check::vector("velocity", body.velocity)?;
        check::vector("angular_velocity", body.spin)?;
        for shape in &mut body.shapes {
            self.check_shape(shape.geometry.as_ref().map_err(Clone::clone)?, &mut shape.spec)?;
        }
        let parts = body
            .shapes
            .iter()
            .filter_map(|shape| Some((shape.geometry.as_ref().ok()?, shape.spec.pose, shape.spec.density)));
        weigh(&body.spec, parts)
    }

    pub fn insert_body(&mut self, body: Body<D>, weight: Weight<D>, compound: Option<u32>) -> BodyId {
        let Body { spec, pose, velocity, spin, asleep, shapes, .. } = body;
        let asleep = asleep && spec.body_type == BodyType::Dynamic && spec.can_sleep && self.settings.sleep;
        let key = self.bodies.insert(BodyRecord::new(spec, compound));
        let index = key.index;
        let (velocity, spin) = if asleep { Default::default() } else { (velocity, spin) };
        self.solver.insert_body(index, BodyState { pose, velocity, spin, ..BodyState::default() });
        put(&mut self.trackers, index, Tracker::default());
        if let Some(compound) = compound {
            self.compounds[compound].bodies.push(index);
        }
        for shape in shapes {
            if let Ok(geometry) = shape.geometry {
                self.insert_shape(index, geometry, shape.spec);
            }
        }
        self.set_mass(index, weight);
        if !asleep {
            self.start_moving(index);
        }
        BodyId(key)
    }

    pub fn remove_body(&mut self, body: u32) {
        while let Some(&joint) = self.bodies[body].joints.last() {
            self.wake_jointed(joint, body);
            self.discard_joint(joint);
        }
        while let Some(&shape) = self.bodies[body].shapes.last() {
            self.discard_shape(shape);
        }
        self.leave_awake(body);
        self.bullets -= u32::from(self.trackers[body as usize].bullet);
        self.trackers[body as usize] = Tracker::default();
        if let Some(compound) = self.bodies[body].compound {
            self.compounds[compound].bodies.remove(body);
        }
        self.bodies.remove(self.bodies.key_at(body));
    }

    /// Gives a body new properties.
    pub fn change_body(&mut self, body: u32, new: super::BodySpec<D>) -> Result<(), Error> {
        let old = &self.bodies[body].spec;
        if *old == new {
            return Ok(());
        }
        new.check()?;
        self.check_group(new.group)?;
        let labels_only =
            super::BodySpec { group: old.group, tags: old.tags.clone(), user_data: old.user_data, ..new.clone() }
                == *old;
        let relabelled = (old.group, &old.tags) != (new.group, &new.tags);
        let (retyped, reweighed) = (old.body_type != new.body_type, old.given != new.given);
        let weight = if labels_only { None } else { Some(weigh(&new, self.parts_of(body).map(|(_, part)| part))?) };

        if retyped {
            self.disturb(body);
            self.unlink_body(body);
            self.leave_awake(body);
            self.bodies[body].aim = Aim::None;
            let state = self.solver.body_mut(body);
            (state.travel, state.turn) = Default::default();
        }
        self.bodies[body].spec = new;
        if let Some(weight) = weight {
            self.set_mass(body, weight);
            if retyped {
                self.retype_shapes(body);
                self.start_moving(body);
            }
            if retyped || reweighed {
                self.disturb(body);
            } else {
                self.wake(body);
            }
        }
        if relabelled {
            self.bodies[body].shapes.clone().iter().for_each(|&shape| self.inherit(shape));
        }
        Ok(())
    }

    /// Takes up a change in a body's shapes. Its points keep their velocities.
    pub fn reweigh(&mut self, body: u32, weight: Weight<D>) {
        if self.bodies[body].spec.body_type == BodyType::Static {
            return;
        }
        let state = self.solver.body_mut(body);
        state.velocity = state.velocity_at(state.pose.rotation.rotate(weight.1) - state.arm);
        self.set_mass(body, weight);
        self.disturb(body);
    }

    /// `pose` has been checked.
    pub fn teleport(&mut self, body: u32, pose: Pose<D>) {
        let state = self.solver.body_mut(body);
        if state.pose == pose {
            return;
        }
        state.pose.position = pose.position;
        (state.residue, state.travel, state.turn) = Default::default();
        self.bodies[body].aim = Aim::None;
        self.uproot_character(body);
        self.turn_at_once(body, pose.rotation);
    }

    /// Gives a body a rotation about its origin, outside a step.
    pub fn turn_at_once(&mut self, body: u32, rotation: Rot<D>) {
        let (center, state) = (self.solver.params(body).center, self.solver.body_mut(body));
        self.trackers[body as usize].winding += f64::from(D::turn_of(rotation * state.pose.rotation.inverse())[0]);
        state.pose.rotation = rotation;
        state.arm = rotation.rotate(center);
        self.disturb(body);
        self.refit(body);
    }

    /// Gives a body's shapes new bounds, where they are now.
    pub fn refit(&mut self, body: u32) {
        for &shape in self.bodies[body].shapes.iter() {
            self.broadphase.set_bounds(shape, self.roomy_bounds(shape));
        }
        self.trackers[body as usize].bounds_deadline = -1.0;
    }

    /// Wakes a body and all that it holds, and has its pairs looked at afresh.
    pub fn disturb(&mut self, body: u32) {
        self.wake(body);
        for &shape in self.bodies[body].shapes.clone().iter() {
            self.disturb_shape(shape);
        }
        for &joint in self.bodies[body].joints.clone().iter() {
            self.wake_jointed(joint, body);
        }
    }

    /// After a change of settings.
    pub fn rouse_everything(&mut self) {
        for body in 0..self.bodies.slots() as u32 {
            if self.bodies.try_at(body).is_some() {
                self.disturb(body);
                self.refit(body);
            }
        }
    }
}
