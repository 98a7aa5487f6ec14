//! The number that every kernel is generic over: one `f32`, or eight side by side.

use crate::sealed::Sealed;
use std::f32::consts::{FRAC_PI_2, PI};
use std::fmt::Debug;
use std::ops::{Add, AddAssign, BitAnd, BitOr, Div, Mul, MulAssign, Neg, Not, Sub, SubAssign};

/// An `f32`, or eight of them in SIMD lanes. Each lane gives the bits that `f32` would.
pub trait Real:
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
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + AddAssign
    + SubAssign
    + MulAssign
{
    /// The result of a comparison: a `bool` for each lane.
    type Mask: Copy + BitAnd<Output = Self::Mask> + BitOr<Output = Self::Mask> + Not<Output = Self::Mask>;

    /// `value` in every lane.
    #[doc(hidden)]
    fn splat(value: f32) -> Self;
    /// The square root.
    fn sqrt(self) -> Self;
    /// The magnitude.
    fn abs(self) -> Self;
    /// `self < other`.
    #[doc(hidden)]
    fn below(self, other: Self) -> Self::Mask;
    /// `self <= other`.
    #[doc(hidden)]
    fn not_above(self, other: Self) -> Self::Mask;
    /// `yes` where `mask` holds and `no` elsewhere.
    #[doc(hidden)]
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self;
    /// Whether `mask` holds in some lane.
    #[doc(hidden)]
    fn any(mask: Self::Mask) -> bool;

    /// 0 in every lane.
    #[doc(hidden)]
    #[inline(always)]
    fn zero() -> Self {
        Self::splat(0.0)
    }

    /// 1 in every lane.
    #[doc(hidden)]
    #[inline(always)]
    fn one() -> Self {
        Self::splat(1.0)
    }

    /// `self > other`.
    #[doc(hidden)]
    #[inline(always)]
    fn above(self, other: Self) -> Self::Mask {
        other.below(self)
    }

    /// The greater of the two; `floor` on a tie or a NaN.
    #[inline(always)]
    fn at_least(self, floor: Self) -> Self {
        Self::select(self.above(floor), self, floor)
    }

    /// The lesser of the two; `ceiling` on a tie or a NaN.
    #[inline(always)]
    fn at_most(self, ceiling: Self) -> Self {
        Self::select(self.below(ceiling), self, ceiling)
    }

    /// The nearest value from `low` to `high`. Never panics.
    #[inline(always)]
    fn clamped(self, low: Self, high: Self) -> Self {
        self.at_least(low).at_most(high)
    }

    /// `1 / self` for a positive value, and 0 for one too small to invert.
    #[inline(always)]
    fn inverse_or_zero(self) -> Self {
        let least = Self::splat(f32::MIN_POSITIVE);
        Self::select(self.above(least), Self::one() / self.at_least(least), Self::zero())
    }

    /// The nearest whole number, for magnitudes under 2²².
    #[inline(always)]
    fn nearest_whole(self) -> Self {
        // Adding 1.5 × 2²³ pushes the fraction out of the mantissa.
        let shift = Self::splat(12_582_912.0);
        (self + shift) - shift
    }

    /// The angle of the point `(x, y)` from -π to π, to about 2e-7 rad.
    #[inline(always)]
    fn angle_of(y: Self, x: Self) -> Self {
        let (across, up) = (x.abs(), y.abs());
        let (short, long) = (across.at_most(up), across.at_least(up));
        // Past 22.5°, measure from the diagonal, so that the series converges quickly.
        let near_diagonal = short.above(long * Self::splat(0.414_213_57));
        let tangent = Self::select(near_diagonal, short - long, short)
            * Self::select(near_diagonal, short + long, long).inverse_or_zero();
        let square = tangent * tangent;
        let mut series = Self::splat(1.0 / 13.0);
        for divisor in [11.0, 9.0, 7.0, 5.0, 3.0, 1.0] {
            series = Self::splat(1.0 / divisor) - square * series;
        }
        let octant = tangent * series + Self::select(near_diagonal, Self::splat(PI / 4.0), Self::zero());
        let quadrant = Self::select(up.above(across), Self::splat(FRAC_PI_2) - octant, octant);
        let half = Self::select(x.below(Self::zero()), Self::splat(PI) - quadrant, quadrant);
        Self::select(y.below(Self::zero()), -half, half)
    }
}

impl Sealed for f32 {}

impl Real for f32 {
    type Mask = bool;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        value
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        f32::sqrt(self)
    }

    #[inline(always)]
    fn abs(self) -> Self {
        f32::abs(self)
    }

    #[inline(always)]
    fn below(self, other: Self) -> bool {
        self < other
    }

    #[inline(always)]
    fn not_above(self, other: Self) -> bool {
        self <= other
    }

    #[inline(always)]
    fn select(mask: bool, yes: Self, no: Self) -> Self {
        if mask { yes } else { no }
    }

    #[inline(always)]
    fn any(mask: bool) -> bool {
        mask
    }
}

/// The sine of `angle` (rad), with the same bits on every platform.
pub fn sin(angle: f32) -> f32 {
    libm::sinf(angle)
}

/// The cosine of `angle` (rad), with the same bits on every platform.
pub fn cos(angle: f32) -> f32 {
    libm::cosf(angle)
}

/// The angle (rad) of the point `(x, y)`, with the same bits on every platform.
pub fn atan2(y: f32, x: f32) -> f32 {
    libm::atan2f(y, x)
}

/// The angle (rad) with this cosine, which is first clamped to ±1. The same bits on every platform.
pub fn acos(cosine: f32) -> f32 {
    libm::acosf(cosine.clamped(-1.0, 1.0))
}
