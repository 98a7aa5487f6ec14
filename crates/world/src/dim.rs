//! The two dimensions, and the types that each shows to users.

use crate::entries::Entries;
use scruff_math::nalgebra::{Quaternion, UnitQuaternion, Vector2, Vector3};
use scruff_math::{Ang, D2, D3, Quat, Rot, Rot2, Vect, Vector};
use scruff_narrowphase::ContactSpace;
use scruff_solver::SolverSpace;
use std::fmt::Debug;

/// [`D2`] or [`D3`]: the dimension of a world. It cannot be implemented elsewhere.
pub trait Dim: ContactSpace + SolverSpace {
    /// A point or direction: nalgebra's `Vector2` or `Vector3`. Calls also take arrays.
    // Without `Into<Self::Point>`, inference in generic code takes every `into` to mean the inner vector.
    type Point: Copy + Debug + PartialEq + Send + Sync + From<Vect<Self>> + Into<Vect<Self>> + Into<Self::Point>;
    /// An angular velocity or a torque: a number in 2D, counter-clockwise, and a vector in 3D.
    type Spin: Copy + Debug + PartialEq + Send + Sync;
    /// A rotation: an angle (rad) in 2D, and nalgebra's `UnitQuaternion` in 3D.
    type Orientation: Copy + Debug + PartialEq + Send + Sync;

    #[doc(hidden)]
    fn vector_in(vector: impl Into<Self::Point>) -> Vect<Self> {
        vector.into().into()
    }
    #[doc(hidden)]
    fn spin_in(spin: Self::Spin) -> Ang<Self>;
    #[doc(hidden)]
    fn spin_out(spin: Ang<Self>) -> Self::Spin;
    #[doc(hidden)]
    fn rotation_in(rotation: Self::Orientation) -> Rot<Self>;
    #[doc(hidden)]
    fn rotation_out(rotation: Rot<Self>) -> Self::Orientation;
    #[doc(hidden)]
    fn entries() -> &'static Entries<Self>;
}

impl Dim for D2 {
    type Point = Vector2<f32>;
    type Spin = f32;
    type Orientation = f32;

    fn spin_in(spin: f32) -> Ang<Self> {
        Vector([spin])
    }

    fn spin_out(spin: Ang<Self>) -> f32 {
        spin[0]
    }

    fn rotation_in(angle: f32) -> Rot2 {
        Rot2::from_angle(angle)
    }

    fn rotation_out(rotation: Rot2) -> f32 {
        rotation.angle()
    }

    #[inline(never)]
    fn entries() -> &'static Entries<Self> {
        &Entries::ALL
    }
}

impl Dim for D3 {
    type Point = Vector3<f32>;
    type Spin = Vector3<f32>;
    type Orientation = UnitQuaternion<f32>;

    fn spin_in(spin: Vector3<f32>) -> Ang<Self> {
        spin.into()
    }

    fn spin_out(spin: Ang<Self>) -> Vector3<f32> {
        spin.into()
    }

    fn rotation_in(rotation: UnitQuaternion<f32>) -> Quat {
        Quat { xyz: Vector([rotation.i, rotation.j, rotation.k]), w: rotation.w }
    }

    fn rotation_out(Quat { xyz: Vector([x, y, z]), w }: Quat) -> UnitQuaternion<f32> {
        UnitQuaternion::new_unchecked(Quaternion::new(w, x, y, z))
    }

    #[inline(never)]
    fn entries() -> &'static Entries<Self> {
        &Entries::ALL
    }
}

/// A position with a rotation. It keeps a body's exact bits, which an angle would not.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose<D: Dim>(#[doc(hidden)] pub scruff_math::Pose<D>);

impl<D: Dim> Pose<D> {
    /// The pose with this position and rotation.
    pub fn new(position: impl Into<D::Point>, rotation: impl Into<D::Orientation>) -> Self {
        Self(scruff_math::Pose::new(D::vector_in(position), D::rotation_in(rotation.into())))
    }

    /// The unturned pose at `position`.
    pub fn at(position: impl Into<D::Point>) -> Self {
        Self(scruff_math::Pose::at(D::vector_in(position)))
    }

    /// Where the local origin lies (m).
    pub fn position(&self) -> D::Point {
        self.0.position.into()
    }

    /// How the local axes are turned.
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
}
