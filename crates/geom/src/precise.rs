//! A vector of `f64`, for the algorithms whose answer is a small difference of large numbers.
//!
//! Products of `f32` differences are exact in it or nearly so, which settles touching and coplanar cases without
//! a tolerance, at the same cost in scalar code.

use scruff_math::{D2, D3, Linear, Space, Vect};
use std::marker::PhantomData;
use std::ops::{Add, AddAssign, Index, Mul, Neg, Sub};

/// In the plane its third component stays zero, and costs nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Precise<S>([f64; 3], PhantomData<S>);

pub(crate) type Flat = Precise<D2>;
pub(crate) type Point = Precise<D3>;

impl Flat {
    #[inline(always)]
    pub fn new(x: f64, y: f64) -> Self {
        Self([x, y, 0.0], PhantomData)
    }
}

impl Point {
    /// The three axes in right-handed order, ending with the one that this vector is longest on.
    #[inline(always)]
    pub fn axes_by_length(self) -> [usize; 3] {
        match self.abs().0 {
            [x, y, z] if x >= y && x >= z => [1, 2, 0],
            [_, y, z] if y >= z => [2, 0, 1],
            _ => [0, 1, 2],
        }
    }

    /// `self · other - offset`, or exactly zero where rounding leaves its sign in doubt.
    #[inline(always)]
    pub fn height(self, other: Self, offset: f64) -> f64 {
        let height = self.dot(other) - offset;
        if height.abs() <= 64.0 * f64::EPSILON * self.abs().dot(other.abs()) { 0.0 } else { height }
    }

    #[inline(always)]
    fn abs(self) -> Self {
        Self::from_fn(|i| self[i].abs())
    }
}

impl<S: Space> Precise<S> {
    pub const ZERO: Self = Self([0.0; 3], PhantomData);

    #[inline(always)]
    pub fn from_fn(component: impl Fn(usize) -> f64) -> Self {
        Self([component(0), component(1), if S::DIM == 3 { component(2) } else { 0.0 }], PhantomData)
    }

    #[inline(always)]
    pub fn of(vector: Vect<S>) -> Self {
        Self::from_fn(|i| f64::from(vector[i]))
    }

    #[inline(always)]
    pub fn axis(axis: usize) -> Self {
        Self::from_fn(|i| if i == axis { 1.0 } else { 0.0 })
    }

    #[inline(always)]
    pub fn rounded(self) -> Vect<S> {
        Linear::from_fn(|i| self[i] as f32)
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f64 {
        let planar = self[0] * other[0] + self[1] * other[1];
        if S::DIM == 3 { planar + self[2] * other[2] } else { planar }
    }

    #[inline(always)]
    pub fn times(self, other: Self) -> Self {
        Self::from_fn(|i| self[i] * other[i])
    }

    /// The cross product, in space.
    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self::from_fn(|i| self[(i + 1) % 3] * other[(i + 2) % 3] - self[(i + 2) % 3] * other[(i + 1) % 3])
    }

    /// The cross product, in the plane.
    #[inline(always)]
    pub fn wedge(self, other: Self) -> f64 {
        self[0] * other[1] - self[1] * other[0]
    }

    /// Turned a quarter turn clockwise, in the plane.
    #[inline(always)]
    pub fn right(self) -> Self {
        Self([self[1], -self[0], 0.0], PhantomData)
    }

    #[inline(always)]
    pub fn length_squared(self) -> f64 {
        self.dot(self)
    }

    #[inline(always)]
    pub fn length(self) -> f64 {
        self.length_squared().sqrt()
    }

    #[inline(always)]
    pub fn normalized_or(self, fallback: Self) -> Self {
        let square = self.length_squared();
        if square > f64::MIN_POSITIVE { self * (1.0 / square.sqrt()) } else { fallback }
    }

    /// The unit vector in this direction, or up if there is none.
    #[inline(always)]
    pub fn normalized(self) -> Self {
        self.normalized_or(Self::axis(1))
    }

    /// Some unit vector at right angles to this one.
    pub fn orthogonal(self) -> Self {
        if S::DIM == 2 {
            return self.right().normalized();
        }
        self.cross(Self::axis(if self[0].abs() < self[2].abs() { 0 } else { 2 })).normalized()
    }
}

/// The greater of the two; `floor` on a tie or a NaN.
#[inline(always)]
pub(crate) fn at_least(value: f64, floor: f64) -> f64 {
    if value > floor { value } else { floor }
}

/// The lesser of the two; `ceiling` on a tie or a NaN.
#[inline(always)]
pub(crate) fn at_most(value: f64, ceiling: f64) -> f64 {
    if value < ceiling { value } else { ceiling }
}

/// The first index below `count` with the greatest `score`, and that score.
#[inline(always)]
pub(crate) fn best_of(count: usize, score: impl Fn(usize) -> f64) -> (usize, f64) {
    (0..count).fold((0, f64::NEG_INFINITY), |best, index| {
        let score = score(index);
        if score > best.1 { (index, score) } else { best }
    })
}

/// A key of up to 96 bits that sorts points by `x`, then `y`, then `z`, and is equal only for equal points.
#[inline(always)]
pub(crate) fn sort_key<V: Linear<f32>>(point: V) -> u128 {
    let rank = |bits: u32| bits ^ ((bits.cast_signed() >> 31).cast_unsigned() | 1 << 31);
    // Adding zero turns -0 into 0.
    (0..V::LEN).fold(0, |key, axis| key << 32 | u128::from(rank((point[axis] + 0.0).to_bits())))
}

impl<S> Index<usize> for Precise<S> {
    type Output = f64;

    #[inline(always)]
    fn index(&self, axis: usize) -> &f64 {
        &self.0[axis]
    }
}

impl<S: Space> Add for Precise<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::from_fn(|i| self[i] + other[i])
    }
}

impl<S: Space> AddAssign for Precise<S> {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl<S: Space> Sub for Precise<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::from_fn(|i| self[i] - other[i])
    }
}

impl<S: Space> Neg for Precise<S> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::from_fn(|i| -self[i])
    }
}

impl<S: Space> Mul<f64> for Precise<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f64) -> Self {
        Self::from_fn(|i| self[i] * factor)
    }
}
