//! Switching bodies, shapes and joints off and on. What is off is in none of the lists that a step or a query walks.

use super::Editor;
use crate::base::Dim;
use scruff_solver::ConstraintKind;

impl<D: Dim> Editor<'_, D> {
    pub fn set_body_enabled(&mut self, body: u32, enabled: bool) {
        let record = self.store.body(body);
        if record.spec.enabled == enabled {
            return;
        }
        let (shapes, joints, is_character) = (record.shapes.clone(), record.joints.clone(), record.character.is_some());
        record.vehicle.into_iter().filter(|_| !enabled).for_each(|vehicle| self.lift_wheels(vehicle));
        self.store.set_body_enabled(body, enabled);
        // The body must be dynamic again before a joint wakes it, and cease to be so only once nothing is linked to it.
        if enabled {
            self.retrack(body, is_character);
        }
        joints.iter().for_each(|&joint| self.review_joint(joint));
        shapes.iter().for_each(|&shape| _ = self.review_shape(shape));
        if !enabled {
            self.islands().leave_awake(body);
            self.cancel_aim(body);
            self.retrack(body, is_character);
        }
    }

    pub fn set_shape_enabled(&mut self, shape: u32, enabled: bool) {
        self.store.set_shape_enabled(shape, enabled);
        if self.review_shape(shape) {
            self.wake_dynamic(self.store.shape(shape).body);
        }
    }

    pub fn set_joint_enabled(&mut self, joint: u32, enabled: bool) {
        self.store.set_joint_enabled(joint, enabled);
        self.review_joint(joint);
    }

    /// Has a body that has just been switched start or stop moving, with no memory of its last step.
    fn retrack(&mut self, body: u32, is_character: bool) {
        if is_character {
            self.store.reset_character_motion(body);
            self.set_mass(body, self.store.weight_of(body));
        } else {
            let trackers = self.bounds.trackers_mut();
            trackers.set_properties(body, &self.store.body(body).spec, trackers[body].extent, false);
        }
        self.bounds.trackers_mut().set_crowding(body, 0);
        let state = self.solver.body_mut(body);
        (state.travel, state.turn, state.former_velocity, state.former_spin) = Default::default();
        self.islands().start_moving(body);
    }

    /// Gives whether the shape has become active or ceased to be.
    fn review_shape(&mut self, shape: u32) -> bool {
        // Wheels are found through the active shapes that they roll on.
        if self.store.shape(shape).is_active && !self.store.should_be_active(shape) {
            self.withdraw_shape(shape);
        }
        let news = self.store.review_shape(shape);
        if news == Some(true) {
            self.bounds.insert_shape(self.store, self.solver, shape);
        }
        news.is_some()
    }

    fn review_joint(&mut self, joint: u32) {
        let Some(is_active) = self.store.review_joint(joint) else { return };
        let bodies = self.store.joint(joint).bodies;
        if is_active {
            self.islands.add_joint(joint, false);
        } else {
            self.solver.unlink(ConstraintKind::Joint, joint);
            self.solver.reset_joint_warm_start(joint);
        }
        if !self.store.joint(joint).spec.collide {
            self.decide_again_between(bodies);
        }
        bodies.into_iter().for_each(|body| self.wake_dynamic(body));
    }
}
