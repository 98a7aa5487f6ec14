//! The sizes that differ between 2D and 3D.

use crate::Step;
use scruff_math::{D2, D3, Linear, Real, Simd, Space, Symmetric, Tensor, Vect, Vector};
use std::fmt::Debug;
use std::ops::{Index, IndexMut};

/// Plain data.
pub trait Plain: Copy + Debug + Default + PartialEq + Send + Sync + 'static {}
impl<X: Copy + Debug + Default + PartialEq + Send + Sync + 'static> Plain for X {}

/// A fixed-size array of plain data.
pub trait Array<X>: Plain + Index<usize, Output = X> + IndexMut<usize> + AsRef<[X]> + AsMut<[X]> {}
impl<X, A: Plain + Index<usize, Output = X> + IndexMut<usize> + AsRef<[X]> + AsMut<[X]>> Array<X> for A {}

/// A space, with the shapes of its constraint rows.
pub trait SolverSpace: Space {
    /// The most points in a manifold.
    const POINTS: usize;

    /// An array with an element for each point of a manifold.
    type PerPoint<X: Plain>: Array<X>;
    /// An array with an element for each axis.
    type PerAxis<X: Plain>: Array<X>;

    /// An array with an element for each of a body's degrees of freedom.
    type PerFreedom<X: Plain>: Array<X>;
    /// An array with an element for each tangent of a contact.
    type PerTangent<X: Plain>: Array<X>;
    /// An array of one element in 3D, and of none in 2D.
    type InSpace<X: Plain>: Array<X>;
    /// A symmetric matrix over the points of a manifold.
    type PointMatrix<T: Real>: Tensor<T>;
    /// A vector in the tangent plane.
    type Tangential<T: Real>: Linear<T>;
    /// A symmetric matrix over the tangent plane.
    type TangentMatrix<T: Real>: Tensor<T, Vector = Self::Tangential<T>>;
    /// Rounds a linear and an angular velocity up to a multiple of four numbers.
    type Padding<T: Real>: Plain;

    /// The array of `element(axis)`, with no loop for the compiler to leave rolled up.
    fn per_axis<X: Plain>(element: impl Fn(usize) -> X) -> Self::PerAxis<X>;

    /// Unit vectors at right angles to `normal` and to each other.
    fn tangents<T: Real>(normal: Vect<Self, T>) -> Self::PerTangent<Vect<Self, T>>;

    /// Not generic, so that the kernels are compiled once, in this crate.
    fn run_step(simd: Simd, step: Step<Self>);
}

impl SolverSpace for D2 {
    const POINTS: usize = 2;

    type PerPoint<X: Plain> = [X; 2];
    type PerAxis<X: Plain> = [X; 2];
    type PerFreedom<X: Plain> = [X; 3];
    type PerTangent<X: Plain> = [X; 1];
    type InSpace<X: Plain> = [X; 0];
    type PointMatrix<T: Real> = Symmetric<T, 2, 3>;
    type Tangential<T: Real> = Vector<T, 1>;
    type TangentMatrix<T: Real> = Symmetric<T, 1, 1>;
    type Padding<T: Real> = Vector<T, 1>;

    #[inline(always)]
    fn per_axis<X: Plain>(element: impl Fn(usize) -> X) -> [X; 2] {
        [element(0), element(1)]
    }

    #[inline(always)]
    fn tangents<T: Real>(normal: Vector<T, 2>) -> [Vector<T, 2>; 1] {
        [normal.perp()]
    }

    #[inline(never)]
    fn run_step(simd: Simd, step: Step<Self>) {
        simd.run(step);
    }
}

impl SolverSpace for D3 {
    const POINTS: usize = 4;

    type PerPoint<X: Plain> = [X; 4];
    type PerAxis<X: Plain> = [X; 3];
    type PerFreedom<X: Plain> = [X; 6];
    type PerTangent<X: Plain> = [X; 2];
    type InSpace<X: Plain> = [X; 1];
    type PointMatrix<T: Real> = Symmetric<T, 4, 10>;
    type Tangential<T: Real> = Vector<T, 2>;
    type TangentMatrix<T: Real> = Symmetric<T, 2, 3>;
    type Padding<T: Real> = Vector<T, 2>;

    #[inline(always)]
    fn per_axis<X: Plain>(element: impl Fn(usize) -> X) -> [X; 3] {
        [element(0), element(1), element(2)]
    }

    #[inline(always)]
    fn tangents<T: Real>(normal: Vector<T, 3>) -> [Vector<T, 3>; 2] {
        normal.tangents()
    }

    #[inline(never)]
    fn run_step(simd: Simd, step: Step<Self>) {
        simd.run(step);
    }
}

/// The same components under another type. Generic code cannot see that in 3D vectors and spins are alike.
#[inline(always)]
pub(crate) fn recast<T: Real, From: Linear<T>, To: Linear<T>>(from: From) -> To {
    let mut to = To::zero();
    for i in 0..From::LEN.min(To::LEN) {
        to[i] = from[i];
    }
    to
}
