//! What is switched off. A shape or a joint is *active* while it is enabled and so are its bodies.

use super::Store;
use super::shape::ShapeRecord;
use crate::base::{Dim, Error, ShapeId};

impl<D: Dim> Store<D> {
    #[inline]
    pub fn active_shapes(&self, body: u32) -> impl Iterator<Item = u32> + Clone {
        self.bodies[body].shapes.iter().copied().filter(|&shape| self.shapes[shape].is_active)
    }

    #[inline]
    pub fn active_joints(&self, body: u32) -> impl Iterator<Item = u32> + Clone {
        self.bodies[body].joints.iter().copied().filter(|&joint| self.joints[joint].is_active)
    }

    #[inline]
    pub fn is_jointed(&self, body: u32) -> bool {
        self.active_joints(body).next().is_some()
    }

    /// A shape that something remembers, unless it has been removed or switched off since.
    #[inline]
    pub fn active_shape(&self, id: ShapeId) -> Option<&ShapeRecord<D>> {
        self.shapes.get(id.0).filter(|shape| shape.is_active)
    }

    pub fn check_enabled(&self, body: u32) -> Result<(), Error> {
        if self.bodies[body].spec.enabled { Ok(()) } else { Err(Error::Disabled(self.body_id(body))) }
    }

    /// It leaves its shapes and joints to [`Store::review_shape`] and [`Store::review_joint`].
    pub fn set_body_enabled(&mut self, body: u32, enabled: bool) {
        self.bodies[body].spec.enabled = enabled;
    }

    pub fn set_shape_enabled(&mut self, shape: u32, enabled: bool) {
        self.shapes[shape].spec.enabled = enabled;
    }

    pub fn set_joint_enabled(&mut self, joint: u32, enabled: bool) {
        self.joints[joint].spec.enabled = enabled;
    }

    pub fn should_be_active(&self, shape: u32) -> bool {
        self.shapes[shape].spec.enabled && self.bodies[self.shapes[shape].body].spec.enabled
    }

    /// Finds whether a shape is active, and gives that if it is news.
    pub fn review_shape(&mut self, shape: u32) -> Option<bool> {
        let is_active = self.should_be_active(shape);
        (std::mem::replace(&mut self.shapes[shape].is_active, is_active) != is_active).then_some(is_active)
    }

    /// As [`Store::review_shape`].
    pub fn review_joint(&mut self, joint: u32) -> Option<bool> {
        let record = &mut self.joints[joint];
        let is_active = record.spec.enabled && record.bodies.iter().all(|&body| self.bodies[body].spec.enabled);
        (std::mem::replace(&mut record.is_active, is_active) != is_active).then_some(is_active)
    }
}
