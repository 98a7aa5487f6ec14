//! From the anchors and axes that a new joint was given to its two frames.

use super::drafts::Joint;
use crate::base::{Dim, Error, JointAxis, check};
use scruff_math::prelude::*;
use scruff_math::{Rot, Vect};

impl<D: Dim> Joint<D> {
    /// Checks the joint, and turns its frames to its axes.
    pub(super) fn resolve(&mut self) -> Result<(), Error> {
        if self.bodies[0] == self.bodies[1] {
            return Err(Error::JointOnOneBody(self.bodies[0]));
        }
        let up = self.up.take();
        for (frame, axis) in self.plan.mounting.frames.iter_mut().zip(&mut self.axes) {
            check::vector("anchor", frame.position)?;
            frame.rotation = match (axis.take(), up) {
                (None, None) => check::rotation::<D>(frame.rotation)?,
                (axis, up) => frame_along::<D>(axis, up)?,
            };
        }
        if self.target != (None, None) {
            self.plan.spec.joint_type.coordinate::<D>(JointAxis::Rotation)?;
            self.target.0 = self.target.0.map(check::rotation::<D>).transpose()?;
            check::vector("target_spin", self.target.1.unwrap_or_default())?;
        }
        self.plan.check()
    }
}

/// The rotation that takes y to `up`, and x as near to `axis` as that allows.
pub(crate) fn frame_along<D: Dim>(axis: Option<Vect<D>>, up: Option<Vect<D>>) -> Result<Rot<D>, Error> {
    let (mut rotation, mut axis) = (Rot::<D>::identity(), axis.map(|axis| check::direction("axis", axis)).transpose()?);
    let up = up.map(|up| check::direction("up", up)).transpose()?;
    if let (Some(up), Some(axis)) = (up, &mut axis) {
        let across = *axis - up * axis.dot(up);
        *axis = check::direction("axis across `up`", if across.length() < 1e-3 { Linear::zero() } else { across })?;
    }
    if let Some(axis) = axis {
        rotation = D::rotation_between(Linear::axis(0), axis);
    }
    if let Some(up) = up {
        // The last turn is about x in 3D, so it leaves the axis alone.
        let local = rotation.unrotate(up);
        let angle = scruff_math::atan2(if D::DIM == 2 { -local[0] } else { local[2] }, local[1]);
        rotation = rotation * D::rotation_from_turn(scruff_math::Ang::<D>::axis(0) * angle);
    }
    Ok(rotation.normalized())
}
