//! Double precision for the kernels that are written over [`Real`].

use crate::Real;
use crate::sealed::Sealed;
use std::fmt::Debug;
use std::ops::{Add, AddAssign, BitAnd, BitOr, Div, Mul, MulAssign, Neg, Not, Sub, SubAssign};

/// An `f64`, or several in SIMD lanes. Each lane gives the bits that `f64` would.
pub trait Precise:
    Sealed
    + Copy
    + Debug
    + Default
    + PartialEq
    + Send
    + Sync
    + 'static
    + From<f64>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + AddAssign
    + SubAssign
    + MulAssign
{
    /// How many numbers it holds.
    const WIDTH: usize;

    /// The result of a comparison: a `bool` for each lane.
    type Mask: Copy + BitAnd<Output = Self::Mask> + BitOr<Output = Self::Mask> + Not<Output = Self::Mask>;

    /// The number whose lane `i` is `value(i)`.
    fn from_lanes(value: impl Fn(usize) -> f64) -> Self;
    /// The value in one lane.
    fn lane(self, index: usize) -> f64;
    /// The square root.
    fn sqrt(self) -> Self;
    /// The magnitude.
    fn abs(self) -> Self;
    /// `self < other`.
    fn below(self, other: Self) -> Self::Mask;
    /// `self <= other`.
    fn not_above(self, other: Self) -> Self::Mask;
    /// `yes` where `mask` holds and `no` elsewhere.
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self;
    /// Bit `i` is lane `i` of `mask`.
    fn bits(mask: Self::Mask) -> u8;

    /// Whether `mask` holds in some lane.
    #[inline(always)]
    fn any(mask: Self::Mask) -> bool {
        Self::bits(mask) != 0
    }

    /// The product with a constant.
    #[inline(always)]
    fn times(self, factor: f64) -> Self {
        self * factor.into()
    }

    /// The greater of the two; `floor` on a tie or a NaN, which `f64::max` leaves to the platform.
    #[inline(always)]
    fn at_least(self, floor: Self) -> Self {
        Self::select(floor.below(self), self, floor)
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
}

impl Sealed for f64 {}

impl Precise for f64 {
    const WIDTH: usize = 1;

    type Mask = bool;

    #[inline(always)]
    fn from_lanes(value: impl Fn(usize) -> f64) -> Self {
        value(0)
    }

    #[inline(always)]
    fn lane(self, _: usize) -> f64 {
        self
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        f64::sqrt(self)
    }

    #[inline(always)]
    fn abs(self) -> Self {
        f64::abs(self)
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
    fn bits(mask: bool) -> u8 {
        mask.into()
    }
}

/// A [`Precise`] number as a [`Real`]. Were `f64` one itself, a literal such as `Vector([1.0, 2.0])` would no longer be
/// inferred as `f32`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(transparent)]
pub struct Double<P = f64>(pub P);

macro_rules! operators {
    ($($trait:ident $method:ident $(, $assign_trait:ident $assign:ident)?;)*) => {$(
        impl<P: Precise> $trait for Double<P> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }

        $(impl<P: Precise> $assign_trait for Double<P> {
            #[inline(always)]
            fn $assign(&mut self, other: Self) {
                self.0.$assign(other.0);
            }
        })?
    )*};
}

operators! {
    Add add, AddAssign add_assign;
    Sub sub, SubAssign sub_assign;
    Mul mul, MulAssign mul_assign;
    Div div;
}

impl<P: Precise> Neg for Double<P> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl<P> Sealed for Double<P> {}

impl<P: Precise> Real for Double<P> {
    type Mask = P::Mask;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self(f64::from(value).into())
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(self.0.sqrt())
    }

    #[inline(always)]
    fn abs(self) -> Self {
        Self(self.0.abs())
    }

    #[inline(always)]
    fn below(self, other: Self) -> P::Mask {
        self.0.below(other.0)
    }

    #[inline(always)]
    fn not_above(self, other: Self) -> P::Mask {
        self.0.not_above(other.0)
    }

    #[inline(always)]
    fn select(mask: P::Mask, yes: Self, no: Self) -> Self {
        Self(P::select(mask, yes.0, no.0))
    }

    #[inline(always)]
    fn any(mask: P::Mask) -> bool {
        P::any(mask)
    }

    #[inline(always)]
    fn nearest_whole(self) -> Self {
        // Adding 1.5 × 2⁵² pushes the fraction out of the mantissa.
        let shift = P::from(6_755_399_441_055_744.0);
        Self((self.0 + shift) - shift)
    }

    #[inline(always)]
    fn angle_of(y: Self, x: Self) -> Self {
        Self(P::from_lanes(|lane| libm::atan2(y.0.lane(lane), x.0.lane(lane))))
    }
}
