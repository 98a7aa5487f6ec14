//! A position with a rotation.

use super::dim::Dim;
use scruff_math::nalgebra::{Vector2, Vector3};
use scruff_math::{D2, D3};
use std::fmt;
use std::ops::Mul;

/// A position with a rotation. It keeps a body's exact bits, which an angle would not.
///
/// `outer * inner` places `inner`, which is given in `outer`'s frame. The default is the origin, unturned. A vector or
/// an array converts into an unturned pose. It also converts to and from the pose that `geom`'s queries take.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Pose<D: Dim>(pub(crate) scruff_math::Pose<D>);

impl<D: Dim> Pose<D> {
    /// The pose with this position (m) and rotation.
    pub fn new(position: impl Into<D::Point>, rotation: impl Into<D::Orientation>) -> Self {
        Self(scruff_math::Pose::new(D::vector_in(position), D::rotation_in(rotation.into())))
    }

    /// The unturned pose at `position` (m).
    #[inline(always)]
    pub fn at(position: impl Into<D::Point>) -> Self {
        Self(scruff_math::Pose::at(D::vector_in(position)))
    }

    /// Where the local origin lies (m).
    pub fn position(&self) -> D::Point {
        self.0.position.into()
    }

    /// How the local axes are turned. In 2D it is from -π to π.
    pub fn rotation(&self) -> D::Orientation {
        D::rotation_out(self.0.rotation)
    }

    /// A local point, in the outer frame.
    pub fn transform(&self, point: impl Into<D::Point>) -> D::Point {
        self.0.transform(D::vector_in(point)).into()
    }

    /// An outer point, in the local frame.
    pub fn untransform(&self, point: impl Into<D::Point>) -> D::Point {
        self.0.untransform(D::vector_in(point)).into()
    }

    /// The pose that undoes this one.
    #[must_use]
    pub fn inverse(&self) -> Self {
        Self(self.0.inverse())
    }
}

impl<D: Dim> Mul for Pose<D> {
    type Output = Self;

    fn mul(self, inner: Self) -> Self {
        Self(self.0 * inner.0)
    }
}

impl<D: Dim> From<scruff_math::Pose<D>> for Pose<D> {
    fn from(pose: scruff_math::Pose<D>) -> Self {
        Self(pose)
    }
}

impl<D: Dim> From<Pose<D>> for scruff_math::Pose<D> {
    fn from(pose: Pose<D>) -> Self {
        pose.0
    }
}

macro_rules! from_positions {
    ($($dimension:ty: $position:ty),*) => {$(
        impl From<$position> for Pose<$dimension> {
            fn from(position: $position) -> Self {
                Self::at(position)
            }
        }
    )*};
}

from_positions!(D2: [f32; 2], D2: Vector2<f32>, D3: [f32; 3], D3: Vector3<f32>);

impl<D: Dim> fmt::Debug for Pose<D> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Pose");
        fields.field("position", &self.0.position.as_ref()).field("rotation", &self.rotation()).finish()
    }
}
