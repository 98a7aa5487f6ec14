//! Vector arithmetic, written once for every dimension and lane width.

use crate::Real;
use crate::sealed::Sealed;
use std::fmt::Debug;
use std::ops::{Add, AddAssign, Div, Index, IndexMut, Mul, Neg, Sub, SubAssign};

/// Vector arithmetic in any dimension.
pub trait Linear<T: Real>:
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
    + Div<T, Output = Self>
    + Neg<Output = Self>
    + AddAssign
    + SubAssign
    + Index<usize, Output = T>
    + IndexMut<usize>
    + AsRef<[T]>
{
    /// The number of components.
    const LEN: usize;

    /// `value` in every component.
    fn splat(value: T) -> Self;

    /// The vector whose component `i` is `component(i)`.
    #[inline(always)]
    fn from_fn(mut component: impl FnMut(usize) -> T) -> Self {
        let mut vector = Self::zero();
        for i in 0..Self::LEN {
            vector[i] = component(i);
        }
        vector
    }

    /// The zero vector.
    #[inline(always)]
    fn zero() -> Self {
        Self::splat(T::zero())
    }

    /// The unit vector along `axis`.
    #[inline(always)]
    fn axis(axis: usize) -> Self {
        Self::from_fn(
            #[inline(always)]
            |i| T::splat(if i == axis { 1.0 } else { 0.0 }),
        )
    }

    /// A vector of `f32`, repeated in every lane.
    #[doc(hidden)]
    #[inline(always)]
    fn broadcast(vector: impl Linear<f32>) -> Self {
        Self::from_fn(
            #[inline(always)]
            |i| T::splat(vector[i]),
        )
    }

    /// The dot product.
    #[inline(always)]
    fn dot(self, other: Self) -> T {
        let mut sum = self[0] * other[0];
        for i in 1..Self::LEN {
            sum += self[i] * other[i];
        }
        sum
    }

    /// The square of the length.
    #[inline(always)]
    fn length_squared(self) -> T {
        self.dot(self)
    }

    /// The Euclidean length.
    #[inline(always)]
    fn length(self) -> T {
        if Self::LEN == 1 { self[0].abs() } else { self.length_squared().sqrt() }
    }

    /// The unit vector in this direction, or `fallback` if there is none.
    #[inline(always)]
    fn normalized_or(self, fallback: Self) -> Self {
        let square = self.length_squared();
        let least = T::splat(f32::MIN_POSITIVE);
        Self::select(square.above(least), self * (T::one() / square.at_least(least).sqrt()), fallback)
    }

    /// This vector, shortened to `limit` if it is longer.
    #[inline(always)]
    fn capped(self, limit: T) -> Self {
        if Self::LEN == 1 {
            return Self::splat(self[0].clamped(-limit, limit));
        }
        // Beyond this, the square of the length would overflow.
        let greatest = Self::splat(T::splat(1e18));
        let tame = self.min(greatest).max(-greatest);
        let length = tame.length();
        tame * T::select(length.above(limit), limit / length, T::one())
    }

    /// The product, component by component.
    #[inline(always)]
    fn times(self, other: Self) -> Self {
        let mut result = Self::zero();
        for i in 0..Self::LEN {
            result[i] = self[i] * other[i];
        }
        result
    }

    /// The lesser of each pair of components.
    #[inline(always)]
    fn min(self, other: Self) -> Self {
        let mut result = Self::zero();
        for i in 0..Self::LEN {
            result[i] = self[i].at_most(other[i]);
        }
        result
    }

    /// The greater of each pair of components.
    #[inline(always)]
    fn max(self, other: Self) -> Self {
        let mut result = Self::zero();
        for i in 0..Self::LEN {
            result[i] = self[i].at_least(other[i]);
        }
        result
    }

    /// The magnitude of each component.
    #[inline(always)]
    fn abs(self) -> Self {
        let mut result = Self::zero();
        for i in 0..Self::LEN {
            result[i] = self[i].abs();
        }
        result
    }

    /// The least component.
    #[inline(always)]
    fn least(self) -> T {
        -(-self).greatest()
    }

    /// The greatest component.
    #[inline(always)]
    fn greatest(self) -> T {
        let mut greatest = self[0];
        for i in 1..Self::LEN {
            greatest = greatest.at_least(self[i]);
        }
        greatest
    }

    /// The point a `fraction` of the way to `other`.
    #[inline(always)]
    fn lerp(self, other: Self, fraction: T) -> Self {
        self + (other - self) * fraction
    }

    /// `yes` where `mask` holds and `no` elsewhere.
    #[doc(hidden)]
    #[inline(always)]
    fn select(mask: T::Mask, mut yes: Self, no: Self) -> Self {
        for i in 0..Self::LEN {
            yes[i] = T::select(mask, yes[i], no[i]);
        }
        yes
    }

    /// Whether no component is infinite or NaN.
    #[inline(always)]
    fn is_finite(self) -> T::Mask {
        let infinity = T::splat(f32::INFINITY);
        let mut finite = self[0].abs().below(infinity);
        for i in 1..Self::LEN {
            finite = finite & self[i].abs().below(infinity);
        }
        finite
    }
}
