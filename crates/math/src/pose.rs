//! A position with a rotation.

use crate::{Real, Rot, Rotation, Space, Vect};
use std::ops::Mul;

/// A rigid placement: turn, then move. `outer * inner` places `inner`, given in `outer`'s frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Pose<S: Space, T: Real = f32> {
    /// Where the local origin lies.
    pub position: Vect<S, T>,
    /// How the local axes are turned.
    pub rotation: Rot<S, T>,
}

impl<S: Space, T: Real> Pose<S, T> {
    /// The pose with this position and rotation.
    #[inline(always)]
    pub fn new(position: Vect<S, T>, rotation: Rot<S, T>) -> Self {
        Self { position, rotation }
    }

    /// The unturned pose at `position`.
    #[inline(always)]
    pub fn at(position: Vect<S, T>) -> Self {
        Self::new(position, Rotation::identity())
    }

    /// A local point, in the outer frame.
    #[inline(always)]
    pub fn transform(&self, point: Vect<S, T>) -> Vect<S, T> {
        self.rotation.rotate(point) + self.position
    }

    /// An outer point, in the local frame.
    #[inline(always)]
    pub fn untransform(&self, point: Vect<S, T>) -> Vect<S, T> {
        self.rotation.unrotate(point - self.position)
    }

    /// The pose that undoes this one.
    #[inline(always)]
    pub fn inverse(&self) -> Self {
        Self::new(self.rotation.unrotate(-self.position), self.rotation.inverse())
    }

    /// `other` as seen from this frame. Positions are subtracted first, so it is precise far from the origin.
    #[inline(always)]
    pub fn localize(&self, other: &Self) -> Self {
        Self::new(self.untransform(other.position), self.rotation.inverse() * other.rotation)
    }
}

impl<S: Space, T: Real> Mul for Pose<S, T> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, inner: Self) -> Self {
        Self::new(self.transform(inner.position), self.rotation * inner.rotation)
    }
}
