//! Small symmetric matrices: inertia and effective mass.

use crate::sealed::Sealed;
use crate::{Linear, Real, Vector};
use std::fmt::Debug;
use std::ops::{Add, Mul, Sub};

/// A symmetric `N` by `N` matrix, kept as the `M = N (N + 1) / 2` entries of its lower triangle, row by row.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(transparent)]
pub struct Symmetric<T, const N: usize, const M: usize>(pub Vector<T, M>);

/// A symmetric matrix of any size. The default is zero.
pub trait Tensor<T: Real>:
    Sealed
    + Copy
    + Debug
    + Default
    + PartialEq
    + Send
    + Sync
    + 'static
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<T, Output = Self>
    + AsRef<[T]>
{
    /// What it multiplies.
    type Vector: Linear<T>;

    /// The entry in `row` and `column`.
    fn get(&self, row: usize, column: usize) -> T;
    /// Sets the entry in `row` and `column`, and so its mirror image.
    fn set(&mut self, row: usize, column: usize, value: T);

    /// The matrix with `entry(row, column)` for each `column <= row`.
    #[inline(always)]
    fn from_fn(mut entry: impl FnMut(usize, usize) -> T) -> Self {
        let mut matrix = Self::default();
        for row in 0..Self::Vector::LEN {
            for column in 0..row + 1 {
                matrix.set(row, column, entry(row, column));
            }
        }
        matrix
    }

    /// The matrix with this diagonal and nothing else.
    #[inline(always)]
    fn diagonal(diagonal: Self::Vector) -> Self {
        let mut matrix = Self::default();
        for i in 0..Self::Vector::LEN {
            matrix.set(i, i, diagonal[i]);
        }
        matrix
    }

    /// `v vᵀ`.
    #[inline(always)]
    fn outer(v: Self::Vector) -> Self {
        Self::from_fn(
            #[inline(always)]
            |row, column| v[row] * v[column],
        )
    }

    /// The sum of the diagonal.
    #[inline(always)]
    fn trace(&self) -> T {
        let mut sum = self.get(0, 0);
        for i in 1..Self::Vector::LEN {
            sum += self.get(i, i);
        }
        sum
    }

    /// The product with `vector`.
    #[inline(always)]
    fn apply(&self, vector: Self::Vector) -> Self::Vector {
        let mut product = vector;
        for row in 0..Self::Vector::LEN {
            product[row] = self.get(row, 0) * vector[0];
            for column in 1..Self::Vector::LEN {
                product[row] += self.get(row, column) * vector[column];
            }
        }
        product
    }

    /// The inverse of a positive semi-definite matrix. A row that is zero, or that depends on earlier ones,
    /// is left out and comes back as zero.
    #[inline(always)]
    fn inverse(&self) -> Self {
        // Goodnight's sweep operator, which keeps the matrix symmetric and ends on the negated inverse.
        let mut swept = *self;
        for k in 0..Self::Vector::LEN {
            let pivot = swept.get(k, k);
            let independent = pivot.above(self.get(k, k) * T::splat(4.0 * f32::EPSILON));
            let reciprocal = T::select(independent, pivot.inverse_or_zero(), T::zero());
            let before = swept;
            for row in 0..Self::Vector::LEN {
                let factor = before.get(row, k) * reciprocal;
                for column in 0..row + 1 {
                    if row != k && column != k {
                        swept.set(row, column, before.get(row, column) - factor * before.get(k, column));
                    }
                }
                swept.set(row, k, if row == k { -reciprocal } else { factor });
            }
        }
        swept * -T::one()
    }
}

impl<T: Real, const N: usize, const M: usize> Symmetric<T, N, M> {
    #[inline(always)]
    fn place(row: usize, column: usize) -> usize {
        if row >= column { row * (row + 1) / 2 + column } else { column * (column + 1) / 2 + row }
    }
}

impl<T, const N: usize, const M: usize> Sealed for Symmetric<T, N, M> {}

impl<T: Real, const N: usize, const M: usize> Tensor<T> for Symmetric<T, N, M> {
    type Vector = Vector<T, N>;

    #[inline(always)]
    fn get(&self, row: usize, column: usize) -> T {
        self.0[Self::place(row, column)]
    }

    #[inline(always)]
    fn set(&mut self, row: usize, column: usize, value: T) {
        self.0[Self::place(row, column)] = value;
    }
}

impl<T: Real, const N: usize, const M: usize> Default for Symmetric<T, N, M> {
    #[inline(always)]
    fn default() -> Self {
        Self(Vector::zero())
    }
}

impl<T: Real, const N: usize, const M: usize> Add for Symmetric<T, N, M> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl<T: Real, const N: usize, const M: usize> Sub for Symmetric<T, N, M> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl<T: Real, const N: usize, const M: usize> Mul<T> for Symmetric<T, N, M> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: T) -> Self {
        Self(self.0 * factor)
    }
}

impl<T, const N: usize, const M: usize> AsRef<[T]> for Symmetric<T, N, M> {
    fn as_ref(&self) -> &[T] {
        self.0.as_ref()
    }
}
