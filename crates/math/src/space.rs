//! What differs between the plane and space, behind one trait.

use crate::sealed::Sealed;
use crate::{Linear, Quat, Real, Rot2, Rotation, Symmetric, Tensor, Vector};
use std::fmt::Debug;

/// Two dimensions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct D2;

/// Three dimensions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct D3;

/// A point or direction in `S`.
pub type Vect<S, T = f32> = <S as Space>::Vector<T>;
/// A spin, torque or small turn in `S`: one component in 2D and three in 3D.
pub type Ang<S, T = f32> = <S as Space>::Angular<T>;
/// A rotation of `S`.
pub type Rot<S, T = f32> = <S as Space>::Rotation<T>;
/// A symmetric map between angular values in `S`.
pub type Inertia<S, T = f32> = <S as Space>::Inertia<T>;
/// A symmetric map between vectors in `S`.
pub type Matrix<S, T = f32> = <S as Space>::Matrix<T>;

impl Sealed for D2 {}
impl Sealed for D3 {}

/// [`D2`] or [`D3`].
pub trait Space: Sealed + Copy + Debug + Default + PartialEq + Send + Sync + 'static {
    /// The number of axes to move along.
    const DIM: usize;
    /// The number of axes to turn about.
    const SPINS: usize;

    /// See [`Vect`].
    type Vector<T: Real>: Linear<T>;
    /// See [`Ang`].
    type Angular<T: Real>: Linear<T>;
    /// See [`Rot`].
    type Rotation<T: Real>: Rotation<T, Vector = Self::Vector<T>, Angular = Self::Angular<T>>;
    /// See [`Inertia`].
    type Inertia<T: Real>: Tensor<T, Vector = Self::Angular<T>>;
    /// See [`Matrix`].
    type Matrix<T: Real>: Tensor<T, Vector = Self::Vector<T>>;

    /// `arm × force`.
    #[doc(hidden)]
    fn cross<T: Real>(arm: Vect<Self, T>, force: Vect<Self, T>) -> Ang<Self, T>;
    /// `spin × arm`: the velocity of the point at `arm`.
    #[doc(hidden)]
    fn spin_cross<T: Real>(spin: Ang<Self, T>, arm: Vect<Self, T>) -> Vect<Self, T>;
    /// An angular value in turned axes.
    #[doc(hidden)]
    fn rotate_angular<T: Real>(rotation: Rot<Self, T>, angular: Ang<Self, T>) -> Ang<Self, T>;
    /// `R I Rᵀ`.
    #[doc(hidden)]
    fn rotate_inertia<T: Real>(rotation: Rot<Self, T>, inertia: Inertia<Self, T>) -> Inertia<Self, T>;
    /// The inertia of a unit mass at `offset`, as in the parallel axis theorem.
    #[doc(hidden)]
    fn point_inertia(offset: Vect<Self>) -> Inertia<Self>;
    /// The rotation about `turn` by its length (rad).
    fn rotation_from_turn(turn: Ang<Self>) -> Rot<Self>;
    /// The shortest turn (rad) that gives `rotation`.
    fn turn_of(rotation: Rot<Self>) -> Ang<Self>;
    /// The shortest rotation that takes one unit vector to another.
    fn rotation_between(from: Vect<Self>, to: Vect<Self>) -> Rot<Self>;
}

impl Space for D2 {
    const DIM: usize = 2;
    const SPINS: usize = 1;

    type Vector<T: Real> = Vector<T, 2>;
    type Angular<T: Real> = Vector<T, 1>;
    type Rotation<T: Real> = Rot2<T>;
    type Inertia<T: Real> = Symmetric<T, 1, 1>;
    type Matrix<T: Real> = Symmetric<T, 2, 3>;

    #[inline(always)]
    fn cross<T: Real>(arm: Vector<T, 2>, force: Vector<T, 2>) -> Vector<T, 1> {
        Vector([arm.cross(force)])
    }

    #[inline(always)]
    fn spin_cross<T: Real>(spin: Vector<T, 1>, arm: Vector<T, 2>) -> Vector<T, 2> {
        arm.perp() * spin[0]
    }

    #[inline(always)]
    fn rotate_angular<T: Real>(_: Rot2<T>, angular: Vector<T, 1>) -> Vector<T, 1> {
        angular
    }

    #[inline(always)]
    fn rotate_inertia<T: Real>(_: Rot2<T>, inertia: Inertia<Self, T>) -> Inertia<Self, T> {
        inertia
    }

    #[inline]
    fn point_inertia(offset: Vect<Self>) -> Inertia<Self> {
        Symmetric(Vector([offset.length_squared()]))
    }

    #[inline]
    fn rotation_from_turn(turn: Ang<Self>) -> Rot2 {
        Rot2::from_angle(turn[0])
    }

    #[inline]
    fn turn_of(rotation: Rot2) -> Ang<Self> {
        Vector([rotation.angle()])
    }

    #[inline]
    fn rotation_between(from: Vect<Self>, to: Vect<Self>) -> Rot2 {
        Rot2 { cos: from.dot(to), sin: from.cross(to) }.normalized()
    }
}

impl Space for D3 {
    const DIM: usize = 3;
    const SPINS: usize = 3;

    type Vector<T: Real> = Vector<T, 3>;
    type Angular<T: Real> = Vector<T, 3>;
    type Rotation<T: Real> = Quat<T>;
    type Inertia<T: Real> = Symmetric<T, 3, 6>;
    type Matrix<T: Real> = Symmetric<T, 3, 6>;

    #[inline(always)]
    fn cross<T: Real>(arm: Vector<T, 3>, force: Vector<T, 3>) -> Vector<T, 3> {
        arm.cross(force)
    }

    #[inline(always)]
    fn spin_cross<T: Real>(spin: Vector<T, 3>, arm: Vector<T, 3>) -> Vector<T, 3> {
        spin.cross(arm)
    }

    #[inline(always)]
    fn rotate_angular<T: Real>(rotation: Quat<T>, angular: Vector<T, 3>) -> Vector<T, 3> {
        rotation.rotate(angular)
    }

    #[inline(always)]
    fn rotate_inertia<T: Real>(rotation: Quat<T>, inertia: Inertia<Self, T>) -> Inertia<Self, T> {
        let rows = rotation.inverse().axes();
        let images = [inertia.apply(rows[0]), inertia.apply(rows[1]), inertia.apply(rows[2])];
        Tensor::from_fn(
            #[inline(always)]
            |row, column| rows[row].dot(images[column]),
        )
    }

    #[inline]
    fn point_inertia(offset: Vect<Self>) -> Inertia<Self> {
        Symmetric::diagonal(Vector::splat(offset.length_squared())) - Symmetric::outer(offset)
    }

    #[inline]
    fn rotation_from_turn(turn: Ang<Self>) -> Quat {
        Quat::from_scaled_axis(turn)
    }

    #[inline]
    fn turn_of(rotation: Quat) -> Ang<Self> {
        rotation.scaled_axis()
    }

    #[inline]
    fn rotation_between(from: Vect<Self>, to: Vect<Self>) -> Quat {
        Quat::between(from, to)
    }
}
