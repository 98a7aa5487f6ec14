//! [`Real`] and [`Wide`] over `fearless_simd`'s vectors.

use super::doubles::DoubleLanes;
use super::tokens::{Masks, Token};
use super::{LANES, Wide};
use crate::Real;
use fearless_simd::{f32x8, prelude::*};
use std::fmt;
use std::ops::{Add, AddAssign, Div, Mul, MulAssign, Neg, Sub, SubAssign};

pub trait Sealed {}

#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Lanes<I: Token>(f32x8<I>);

impl<I: Token> Sealed for Lanes<I> {}

impl<I: Token> crate::sealed::Sealed for Lanes<I> {}

impl<I: Token> Real for Lanes<I> {
    type Mask = I::Mask;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self(f32x8::splat(I::get(), value))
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
        Masks::below(self.0, other.0)
    }

    #[inline(always)]
    fn not_above(self, other: Self) -> Self::Mask {
        Masks::not_above(self.0, other.0)
    }

    #[inline(always)]
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self {
        Self(mask.choose(yes.0, no.0))
    }

    #[inline(always)]
    fn any(mask: Self::Mask) -> bool {
        mask.any()
    }

    // x86's `maxps` and `minps` give their second operand on a tie or a NaN, as `Real` promises. `fearless_simd` uses
    // them but leaves those cases open, so a test holds it to that.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn at_least(self, floor: Self) -> Self {
        Self(self.0.max(floor.0))
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn at_most(self, ceiling: Self) -> Self {
        Self(self.0.min(ceiling.0))
    }
}

impl<I: Token> Wide for Lanes<I> {
    type Doubles = DoubleLanes<I>;

    #[inline(always)]
    fn enable<R>(work: impl FnOnce() -> R) -> R {
        I::get().vectorize(work)
    }

    #[inline(always)]
    fn load(values: &[f32; LANES]) -> Self {
        Self(f32x8::load_array_ref(I::get(), values))
    }

    #[inline(always)]
    fn to_array(self) -> [f32; LANES] {
        self.0.to_array()
    }

    #[inline(always)]
    fn bits(mask: Self::Mask) -> u8 {
        mask.bits()
    }

    #[inline(always)]
    fn from_quads(quads: [[f32; 4]; LANES]) -> [Self; 4] {
        let [a, b, c, d] = I::get().transpose_halves([
            I::get().join(quads[0], quads[4]),
            I::get().join(quads[1], quads[5]),
            I::get().join(quads[2], quads[6]),
            I::get().join(quads[3], quads[7]),
        ]);
        [Self(a), Self(b), Self(c), Self(d)]
    }

    #[inline(always)]
    fn to_quads([a, b, c, d]: [Self; 4]) -> [[f32; 4]; LANES] {
        let rows = I::get().transpose_halves([a.0, b.0, c.0, d.0]);
        let mut quads = [[0.0; 4]; LANES];
        for row in 0..4 {
            let (low, high) = rows[row].split();
            (quads[row], quads[row + 4]) = (low.to_array(), high.to_array());
        }
        quads
    }
}

impl<I: Token> Default for Lanes<I> {
    #[inline(always)]
    fn default() -> Self {
        Self::zero()
    }
}

/// Passes the operators on to the vector that a type wraps.
macro_rules! operators {
    ($lanes:ident) => {
        operators! {
            $lanes:
            Add add, AddAssign add_assign;
            Sub sub, SubAssign sub_assign;
            Mul mul, MulAssign mul_assign;
            Div div;
        }

        impl<I: Token> Neg for $lanes<I> {
            type Output = Self;

            #[inline(always)]
            fn neg(self) -> Self {
                Self(-self.0)
            }
        }

        impl<I: Token> PartialEq for $lanes<I> {
            #[inline(always)]
            fn eq(&self, other: &Self) -> bool {
                self.0.simd_eq(other.0).all_true()
            }
        }

        impl<I: Token> fmt::Debug for $lanes<I> {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.to_array().fmt(formatter)
            }
        }
    };
    ($lanes:ident: $($trait:ident $method:ident $(, $assign_trait:ident $assign_method:ident)?;)*) => {$(
        impl<I: Token> $trait for $lanes<I> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }

        $(impl<I: Token> $assign_trait for $lanes<I> {
            #[inline(always)]
            fn $assign_method(&mut self, other: Self) {
                *self = self.$method(other);
            }
        })?
    )*};
}
pub(super) use operators;

operators!(Lanes);
