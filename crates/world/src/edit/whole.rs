//! Edits of the whole world: its settings, and its origin.

use super::Editor;
use crate::base::{Dim, Error, JointType, Settings, check};
use crate::store::Aim;
use scruff_math::prelude::*;
use scruff_math::{Pose, Vect};

impl<D: Dim> Editor<'_, D> {
    /// If they differ, every body wakes.
    pub fn set_settings(&mut self, settings: Settings<D>) -> Result<(), Error> {
        settings.check()?;
        if self.store.set_settings(settings) {
            self.for_bodies(|editor, body| {
                editor.disturb(body);
                editor.refit(body);
            });
        }
        Ok(())
    }

    pub fn shift_origin(&mut self, origin: Vect<D>) -> Result<(), Error> {
        if check::vector("origin", origin)? == Linear::zero() {
            return Ok(());
        }
        self.check_shift(origin)?;
        self.for_bodies(|editor, body| editor.shift_body(body, origin));
        for (key, _) in self.store.joints().iter().filter(|(_, joint)| joint.spec.joint_type == JointType::Pulley) {
            self.solver.joint_mut(key.index).transmission.sheaves.iter_mut().for_each(|sheave| *sheave -= origin);
        }
        Ok(())
    }

    fn check_shift(&self, origin: Vect<D>) -> Result<(), Error> {
        for (key, _) in self.store.bodies().iter() {
            check::vector("position", self.solver.body(key.index).pose.position - origin)?;
        }
        let pulleys = self.store.joints().iter().filter(|(_, joint)| joint.spec.joint_type == JointType::Pulley);
        let mut sheaves = pulleys.flat_map(|(key, _)| self.solver.joint(key.index).transmission.sheaves);
        sheaves.try_for_each(|sheave| check::vector("sheaves", sheave - origin).map(drop))
    }

    /// What rounding cuts off the position goes into its residue, so no body moves against another and contacts hold.
    fn shift_body(&mut self, body: u32, origin: Vect<D>) {
        let state = self.solver.body_mut(body);
        for axis in 0..D::DIM {
            let exact = f64::from(state.pose.position[axis]) - f64::from(origin[axis]) + f64::from(state.residue[axis]);
            state.pose.position[axis] = exact as f32;
            state.residue[axis] = (exact - f64::from(exact as f32)) as f32;
        }
        if let Aim::At(target) = self.store.body(body).aim {
            self.store.set_aim(body, Aim::At(Pose::new(target.position - origin, target.rotation)));
        }
        self.refit(body);
    }

    fn for_bodies(&mut self, mut visit: impl FnMut(&mut Self, u32)) {
        for body in 0..self.store.bodies().slots() as u32 {
            if self.store.bodies().try_at(body).is_some() {
                visit(self, body);
            }
        }
    }
}
