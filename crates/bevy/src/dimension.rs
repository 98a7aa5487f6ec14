//! The two dimensions, and how each converts between Bevy's types and the engine's.

use crate::components::{RigidBody2d, RigidBody3d};
use bevy_ecs::component::Component;
use bevy_math::{Dir2, Dir3, Quat, Vec2, Vec3, Vec4, Vec4Swizzles};
use bevy_reflect::{FromReflect, Reflectable, TypePath};
use scruff::nalgebra::{Matrix3, Quaternion, UnitQuaternion, Vector2, Vector3};
use scruff::{BodyType, Dim};
use std::fmt::Debug;

/// The engine's vector.
pub(crate) type Point<D> = <<D as Dimension>::Engine as Dim>::Point;

/// The engine's position with a rotation.
pub(crate) type Pose<D> = scruff::Pose<<D as Dimension>::Engine>;

/// The engine's world.
pub(crate) type Engine<D> = scruff::World<<D as Dimension>::Engine>;

mod sealed {
    use super::*;

    /// What a field of a component needs.
    pub trait Value: Copy + Debug + Default + PartialEq + Reflectable + FromReflect {}
    impl<T: Copy + Debug + Default + PartialEq + Reflectable + FromReflect> Value for T {}

    pub trait Sealed {}
    impl Sealed for D2 {}
    impl Sealed for D3 {}
}

/// [`D2`] or [`D3`], for code that serves both. Its functions convert to and from the types of [`scruff`].
pub trait Dimension: sealed::Sealed + Copy + Debug + Default + PartialEq + TypePath + Send + Sync + 'static {
    /// The engine's name for it.
    type Engine: Dim;
    /// A point or a direction: `Vec2` or `Vec3`.
    type Vector: sealed::Value;
    /// An angular velocity or a torque: a number in 2D, counter-clockwise, and a `Vec3` in 3D.
    type Angular: sealed::Value;
    /// A unit vector: `Dir2` or `Dir3`.
    type Direction: Copy + Into<Self::Vector>;
    /// [`RigidBody2d`] or [`RigidBody3d`].
    type RigidBody: Component + sealed::Value + Into<BodyType>;

    /// Whether it has a z axis.
    const HAS_DEPTH: bool;

    /// A vector in space. In 2D its z is 0.
    fn extend(vector: Self::Vector) -> Vec3;
    /// The part of a vector that lies in this dimension.
    fn truncate(vector: Vec3) -> Self::Vector;
    /// The engine's form of a vector.
    fn to_point(vector: Self::Vector) -> Point<Self>;
    /// Bevy's form of a vector.
    fn from_point(point: Point<Self>) -> Self::Vector;
    /// The engine's form of an angular velocity or a torque.
    fn to_spin(angular: Self::Angular) -> <Self::Engine as Dim>::Spin;
    /// Bevy's form of an angular velocity or a torque.
    fn from_spin(spin: <Self::Engine as Dim>::Spin) -> Self::Angular;
    /// The engine's form of principal moments of inertia.
    fn to_inertia(principal: Self::Angular) -> <Self::Engine as Dim>::InertiaTensor;
    /// The engine's form of a translation and a rotation. In 2D only the turn about z counts.
    fn to_pose(translation: Vec3, rotation: Quat) -> Pose<Self>;
    /// Bevy's form of a pose.
    fn from_pose(pose: Pose<Self>) -> (Vec3, Quat);
}

/// Two dimensions: Bevy's x and y.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, TypePath)]
pub struct D2;

/// Three dimensions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, TypePath)]
pub struct D3;

impl Dimension for D2 {
    type Engine = scruff::D2;
    type Vector = Vec2;
    type Angular = f32;
    type Direction = Dir2;
    type RigidBody = RigidBody2d;

    const HAS_DEPTH: bool = false;

    fn extend(vector: Vec2) -> Vec3 {
        vector.extend(0.0)
    }

    fn truncate(vector: Vec3) -> Vec2 {
        vector.truncate()
    }

    fn to_point(vector: Vec2) -> Vector2<f32> {
        vector.to_array().into()
    }

    fn from_point(point: Vector2<f32>) -> Vec2 {
        Vec2::from_array(point.into())
    }

    fn to_spin(angular: f32) -> f32 {
        angular
    }

    fn from_spin(spin: f32) -> f32 {
        spin
    }

    fn to_inertia(principal: f32) -> f32 {
        principal
    }

    fn to_pose(translation: Vec3, rotation: Quat) -> Pose<Self> {
        scruff::Pose::new(translation.truncate().to_array(), 2.0 * scruff::math::atan2(rotation.z, rotation.w))
    }

    #[inline]
    fn from_pose(pose: Pose<Self>) -> (Vec3, Quat) {
        let scruff::math::Pose { position, rotation: scruff::math::Rot2 { cos, sin } } = pose.into();
        // Halves the angle with no trigonometry, and no branch to mispredict. Of the half angle's cosine and sine, the
        // larger is well conditioned, and gives the other.
        let larger = (0.5 + 0.5 * cos.abs()).sqrt();
        let parts = Vec4::new(0.0, 0.0, 0.5 * sin / larger, larger);
        let parts = Vec4::select(Vec4::splat(cos).cmpge(Vec4::ZERO), parts, parts.xywz());
        (Vec3::new(position[0], position[1], 0.0), Quat::from_vec4(parts))
    }
}

impl Dimension for D3 {
    type Engine = scruff::D3;
    type Vector = Vec3;
    type Angular = Vec3;
    type Direction = Dir3;
    type RigidBody = RigidBody3d;

    const HAS_DEPTH: bool = true;

    fn extend(vector: Vec3) -> Vec3 {
        vector
    }

    fn truncate(vector: Vec3) -> Vec3 {
        vector
    }

    fn to_point(vector: Vec3) -> Vector3<f32> {
        vector.to_array().into()
    }

    fn from_point(point: Vector3<f32>) -> Vec3 {
        Vec3::from_array(point.into())
    }

    fn to_spin(angular: Vec3) -> Vector3<f32> {
        Self::to_point(angular)
    }

    fn from_spin(spin: Vector3<f32>) -> Vec3 {
        Self::from_point(spin)
    }

    fn to_inertia(principal: Vec3) -> Matrix3<f32> {
        Matrix3::from_diagonal(&Self::to_point(principal))
    }

    fn to_pose(translation: Vec3, rotation: Quat) -> Pose<Self> {
        scruff::Pose::new(translation.to_array(), UnitQuaternion::new_unchecked(Quaternion::from(rotation.to_array())))
    }

    #[inline]
    fn from_pose(pose: Pose<Self>) -> (Vec3, Quat) {
        let scruff::math::Pose { position, rotation: scruff::math::Quat { xyz, w } } = pose.into();
        (Vec3::new(position[0], position[1], position[2]), Quat::from_xyzw(xyz[0], xyz[1], xyz[2], w))
    }
}
