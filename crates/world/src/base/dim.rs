//! The two dimensions, and the types that each shows to users.

use crate::api::Entries;
use scruff_geom::ShapeSpace;
use scruff_math::nalgebra::{Matrix3, Quaternion, UnitQuaternion, Vector2, Vector3};
use scruff_math::{Ang, D2, D3, Inertia, Quat, Rot, Rot2, Tensor, Vect, Vector};
use std::fmt::Debug;

mod sealed {
    /// What the narrow phase and the solver need of a dimension, under a name that users cannot write.
    pub trait Engine: scruff_narrowphase::ContactSpace + scruff_solver::SolverSpace {}

    impl Engine for scruff_math::D2 {}
    impl Engine for scruff_math::D3 {}
}

/// [`D2`] or [`D3`]: the dimension of a world, for code that serves both. It cannot be implemented elsewhere.
pub trait Dim: ShapeSpace + sealed::Engine {
    /// A point or direction: nalgebra's `Vector2` or `Vector3`. Calls also take arrays.
    // Without `Into<Self::Point>`, inference in generic code takes every `into` to mean the inner vector.
    type Point: Copy + Debug + PartialEq + Send + Sync + From<Vect<Self>> + Into<Vect<Self>> + Into<Self::Point>;
    /// An angular velocity or a torque: a number in 2D, counter-clockwise, and a vector in 3D.
    type Spin: Copy + Debug + PartialEq + Send + Sync;
    /// A rotation: an angle (rad) in 2D, and nalgebra's `UnitQuaternion` in 3D.
    type Orientation: Copy + Debug + PartialEq + Send + Sync;
    /// A moment of inertia: a number in 2D, and nalgebra's `Matrix3` in 3D.
    type InertiaTensor: Copy + Debug + PartialEq + Send + Sync;

    #[doc(hidden)]
    #[inline(always)]
    fn vector_in(vector: impl Into<Self::Point>) -> Vect<Self> {
        Self::point_in(vector.into())
    }
    #[doc(hidden)]
    fn point_in(point: Self::Point) -> Vect<Self>;
    #[doc(hidden)]
    fn spin_in(spin: Self::Spin) -> Ang<Self>;
    #[doc(hidden)]
    fn spin_out(spin: Ang<Self>) -> Self::Spin;
    #[doc(hidden)]
    fn rotation_in(rotation: Self::Orientation) -> Rot<Self>;
    #[doc(hidden)]
    fn rotation_out(rotation: Rot<Self>) -> Self::Orientation;
    #[doc(hidden)]
    fn inertia_in(inertia: Self::InertiaTensor) -> Inertia<Self>;
    #[doc(hidden)]
    fn inertia_out(inertia: Inertia<Self>) -> Self::InertiaTensor;
    #[doc(hidden)]
    fn entries() -> &'static Entries<Self>;
}

impl Dim for D2 {
    type Point = Vector2<f32>;
    type Spin = f32;
    type Orientation = f32;
    type InertiaTensor = f32;

    #[inline(always)]
    fn point_in(point: Self::Point) -> Vect<Self> {
        Vector(point.data.0[0])
    }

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

    fn inertia_in(inertia: f32) -> Inertia<Self> {
        Tensor::from_fn(|_, _| inertia)
    }

    fn inertia_out(inertia: Inertia<Self>) -> f32 {
        inertia.get(0, 0)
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
    type InertiaTensor = Matrix3<f32>;

    #[inline(always)]
    fn point_in(point: Self::Point) -> Vect<Self> {
        Vector(point.data.0[0])
    }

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

    fn inertia_in(inertia: Matrix3<f32>) -> Inertia<Self> {
        Tensor::from_fn(|row, column| 0.5 * (inertia[(row, column)] + inertia[(column, row)]))
    }

    fn inertia_out(inertia: Inertia<Self>) -> Matrix3<f32> {
        Matrix3::from_fn(|row, column| inertia.get(row, column))
    }

    #[inline(never)]
    fn entries() -> &'static Entries<Self> {
        &Entries::ALL
    }
}
