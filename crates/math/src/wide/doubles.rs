//! [`Precise`] over `fearless_simd`'s vectors.

use super::DOUBLE_LANES;
use super::lanes::operators;
use super::tokens::Token;
use crate::Precise;
use fearless_simd::{f64x4, mask64x4, prelude::*};
use std::fmt;
use std::ops::{Add, AddAssign, Div, Mul, MulAssign, Neg, Sub, SubAssign};

#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct DoubleLanes<I: Token>(f64x4<I>);

impl<I: Token> crate::sealed::Sealed for DoubleLanes<I> {}

impl<I: Token> Precise for DoubleLanes<I> {
    const WIDTH: usize = DOUBLE_LANES;

    type Mask = mask64x4<I>;

    #[inline(always)]
    fn from_lanes(value: impl Fn(usize) -> f64) -> Self {
        Self(f64x4::load_array(I::get(), [value(0), value(1), value(2), value(3)]))
    }

    #[inline(always)]
    fn lane(self, index: usize) -> f64 {
        self.0[index]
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
    fn below(self, other: Self) -> Self::Mask {
        self.0.simd_lt(other.0)
    }

    #[inline(always)]
    fn not_above(self, other: Self) -> Self::Mask {
        self.0.simd_le(other.0)
    }

    #[inline(always)]
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self {
        Self(mask.select(yes.0, no.0))
    }

    #[inline(always)]
    fn bits(mask: Self::Mask) -> u8 {
        mask.to_bitmask() as u8
    }
}

operators!(DoubleLanes);

impl<I: Token> From<f64> for DoubleLanes<I> {
    #[inline(always)]
    fn from(value: f64) -> Self {
        Self(f64x4::splat(I::get(), value))
    }
}

impl<I: Token> Default for DoubleLanes<I> {
    #[inline(always)]
    fn default() -> Self {
        0.0.into()
    }
}
