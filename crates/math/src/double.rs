//! Double precision for the kernels that are written over [`Real`].

use crate::Real;
use crate::sealed::Sealed;
use std::ops::{Add, AddAssign, Div, Mul, MulAssign, Neg, Sub, SubAssign};

/// An `f64` that is a [`Real`]. Were `f64` one itself, a literal such as `Vector([1.0, 2.0])` would no longer be
/// inferred as `f32`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(transparent)]
pub struct Double(pub f64);

macro_rules! operators {
    ($($trait:ident $method:ident $(, $assign_trait:ident $assign:ident)?;)*) => {$(
        impl $trait for Double {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }

        $(impl $assign_trait for Double {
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

impl Neg for Double {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Sealed for Double {}

impl Real for Double {
    type Mask = bool;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self(value.into())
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
    fn below(self, other: Self) -> bool {
        self.0 < other.0
    }

    #[inline(always)]
    fn not_above(self, other: Self) -> bool {
        self.0 <= other.0
    }

    #[inline(always)]
    fn select(mask: bool, yes: Self, no: Self) -> Self {
        if mask { yes } else { no }
    }

    #[inline(always)]
    fn any(mask: bool) -> bool {
        mask
    }

    #[inline(always)]
    fn nearest_whole(self) -> Self {
        // Adding 1.5 × 2⁵² pushes the fraction out of the mantissa.
        const SHIFT: f64 = 6_755_399_441_055_744.0;
        Self((self.0 + SHIFT) - SHIFT)
    }

    #[inline]
    fn angle_of(y: Self, x: Self) -> Self {
        Self(libm::atan2(y.0, x.0))
    }
}
