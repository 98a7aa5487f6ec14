//! Double-precision points. Products of `f32` differences are exact in them or nearly so, which settles touching
//! and coplanar cases without a tolerance, at the same cost in scalar code.

use scruff_math::{Vec3, Vector};
use std::ops::{Add, Mul, Sub};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Point(pub [f64; 3]);

impl Point {
    #[inline(always)]
    pub fn of(Vector([x, y, z]): Vec3) -> Self {
        Self([x.into(), y.into(), z.into()])
    }

    #[inline(always)]
    pub fn rounded(self) -> Vec3 {
        Vec3::new(self.0[0] as f32, self.0[1] as f32, self.0[2] as f32)
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f64 {
        self.0[0] * other.0[0] + self.0[1] * other.0[1] + self.0[2] * other.0[2]
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        let (Self([x, y, z]), Self([u, v, w])) = (self, other);
        Self([y * w - z * v, z * u - x * w, x * v - y * u])
    }

    #[inline(always)]
    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        Self([self.0[0].abs(), self.0[1].abs(), self.0[2].abs()])
    }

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
}

impl Add for Point {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self([self.0[0] + other.0[0], self.0[1] + other.0[1], self.0[2] + other.0[2]])
    }
}

impl Sub for Point {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self([self.0[0] - other.0[0], self.0[1] - other.0[1], self.0[2] - other.0[2]])
    }
}

impl Mul<f64> for Point {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f64) -> Self {
        Self([self.0[0] * factor, self.0[1] * factor, self.0[2] * factor])
    }
}

/// A point of a face, seen flat.
pub(super) type Flat = [f64; 2];

#[inline(always)]
pub(super) fn cross(p: Flat, q: Flat) -> f64 {
    p[0] * q[1] - p[1] * q[0]
}

/// Positive where the path through three points turns left.
#[inline(always)]
pub(super) fn turn(a: Flat, b: Flat, c: Flat) -> f64 {
    cross([b[0] - a[0], b[1] - a[1]], [c[0] - a[0], c[1] - a[1]])
}
