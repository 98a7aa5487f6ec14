//! What AVX2 does by its own instructions. Transposing is faster so. `fearless_simd` passes masks and joined halves
//! through memory, and the checks on that in a user's debug build would double the time of a step.
//!
//! Every intrinsic here needs AVX2, which holding a token or a mask proves.
#![allow(unsafe_code)]

use super::tokens::{Masks, Token};
use fearless_simd::{Avx2, f32x8, prelude::*};
use std::arch::x86_64::{
    __m128, __m256, _CMP_LE_OQ, _CMP_LT_OQ, _mm256_and_ps, _mm256_blendv_ps, _mm256_cmp_ps, _mm256_movemask_ps,
    _mm256_or_ps, _mm256_set_m128, _mm256_set1_ps, _mm256_shuffle_ps, _mm256_unpackhi_ps, _mm256_unpacklo_ps,
    _mm256_xor_ps,
};
use std::mem::transmute;
use std::ops::{BitAnd, BitOr, Not};

impl Token for Avx2 {
    type Mask = Mask;

    #[inline(always)]
    fn get() -> Self {
        // SAFETY: this is instantiated only through `Simd::run`, once AVX2 has been detected.
        unsafe { Self::assume_supported() }
    }

    #[inline(always)]
    fn join(self, low: [f32; 4], high: [f32; 4]) -> f32x8<Self> {
        // SAFETY: see the module. An `__m128` is four `f32`.
        unsafe { _mm256_set_m128(transmute::<[f32; 4], __m128>(high), transmute::<[f32; 4], __m128>(low)) }
            .simd_into(self)
    }

    #[inline(always)]
    fn transpose_halves(self, [a, b, c, d]: [f32x8<Self>; 4]) -> [f32x8<Self>; 4] {
        // SAFETY: see the module.
        unsafe {
            let (a, b, c, d) = (a.into(), b.into(), c.into(), d.into());
            let low = (_mm256_unpacklo_ps(a, b), _mm256_unpacklo_ps(c, d));
            let high = (_mm256_unpackhi_ps(a, b), _mm256_unpackhi_ps(c, d));
            [
                _mm256_shuffle_ps::<0x44>(low.0, low.1).simd_into(self),
                _mm256_shuffle_ps::<0xEE>(low.0, low.1).simd_into(self),
                _mm256_shuffle_ps::<0x44>(high.0, high.1).simd_into(self),
                _mm256_shuffle_ps::<0xEE>(high.0, high.1).simd_into(self),
            ]
        }
    }
}

/// Each lane is all ones or all zeros.
#[derive(Clone, Copy)]
pub(super) struct Mask(__m256);

impl Masks<Avx2> for Mask {
    #[inline(always)]
    fn below(a: f32x8<Avx2>, b: f32x8<Avx2>) -> Self {
        // SAFETY: see the module.
        Self(unsafe { _mm256_cmp_ps::<_CMP_LT_OQ>(a.into(), b.into()) })
    }

    #[inline(always)]
    fn not_above(a: f32x8<Avx2>, b: f32x8<Avx2>) -> Self {
        // SAFETY: see the module.
        Self(unsafe { _mm256_cmp_ps::<_CMP_LE_OQ>(a.into(), b.into()) })
    }

    #[inline(always)]
    fn choose(self, yes: f32x8<Avx2>, no: f32x8<Avx2>) -> f32x8<Avx2> {
        // SAFETY: see the module.
        unsafe { _mm256_blendv_ps(no.into(), yes.into(), self.0) }.simd_into(yes.simd)
    }

    #[inline(always)]
    fn bits(self) -> u8 {
        // SAFETY: see the module.
        unsafe { _mm256_movemask_ps(self.0) as u8 }
    }
}

impl BitAnd for Mask {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        // SAFETY: see the module.
        Self(unsafe { _mm256_and_ps(self.0, other.0) })
    }
}

impl BitOr for Mask {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        // SAFETY: see the module.
        Self(unsafe { _mm256_or_ps(self.0, other.0) })
    }
}

impl Not for Mask {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        // SAFETY: see the module.
        Self(unsafe { _mm256_xor_ps(self.0, _mm256_set1_ps(f32::from_bits(u32::MAX))) })
    }
}
