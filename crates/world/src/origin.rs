//! Moving the origin, so that a large world keeps its precision where the action is.

use crate::body::Aim;
use crate::state::State;
use crate::{Dim, Error, JointType, World, check};
use scruff_math::Vect;
use scruff_math::prelude::*;

impl<D: Dim> World<D> {
    /// Makes the point `origin` (m) the new origin, by subtracting it from every position in the world.
    ///
    /// Nothing moves against anything else, so nothing wakes and no event fires. Events that have been delivered
    /// keep their points. It visits every shape, so call it seldom.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfRange`] if a position would then be beyond 10⁹.
    pub fn shift_origin(&mut self, origin: impl Into<D::Point>) -> Result<(), Error> {
        (D::entries().shift_origin)(&mut self.state, D::vector_in(origin))
    }
}

impl<D: Dim> State<D> {
    pub fn shift_origin(&mut self, origin: Vect<D>) -> Result<(), Error> {
        if check::vector("origin", origin)? == Linear::zero() {
            return Ok(());
        }
        self.check_shift(origin)?;
        for body in 0..self.bodies.slots() as u32 {
            if self.bodies.try_at(body).is_some() {
                self.shift_body(body, origin);
            }
        }
        for (key, _) in self.joints.iter().filter(|(_, joint)| joint.spec.joint_type == JointType::Pulley) {
            self.solver.joint_mut(key.index).transmission.sheaves.iter_mut().for_each(|sheave| *sheave -= origin);
        }
        Ok(())
    }

    fn check_shift(&self, origin: Vect<D>) -> Result<(), Error> {
        for (key, _) in self.bodies.iter() {
            check::vector("position", self.solver.body(key.index).pose.position - origin)?;
        }
        let pulleys = self.joints.iter().filter(|(_, joint)| joint.spec.joint_type == JointType::Pulley);
        let mut sheaves = pulleys.flat_map(|(key, _)| self.solver.joint(key.index).transmission.sheaves);
        sheaves.try_for_each(|sheave| check::vector("sheaves", sheave - origin).map(drop))
    }

    /// Contacts are relative, and hold because what rounding cuts off the position goes into its residue.
    fn shift_body(&mut self, body: u32, origin: Vect<D>) {
        let state = self.solver.body_mut(body);
        for axis in 0..D::DIM {
            let exact = f64::from(state.pose.position[axis]) - f64::from(origin[axis]) + f64::from(state.residue[axis]);
            state.pose.position[axis] = exact as f32;
            state.residue[axis] = (exact - f64::from(exact as f32)) as f32;
        }
        if let Aim::At(target) = &mut self.bodies[body].aim {
            target.position -= origin;
        }
        self.refit(body);
    }
}
