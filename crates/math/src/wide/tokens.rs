//! The choice of instructions at run time.
//!
//! `fearless_simd` proves support by a token inside each vector, which rules out a plain `zero()`. Here the
//! proof is the type: `Lanes<Avx2>` is private, and only [`Simd::run`] names it, after detection.
#![allow(unsafe_code)]

use super::lanes::Lanes;
use super::{Kernel, Wide};
use fearless_simd::{f32x4, f32x8, prelude::*};

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Simd {
    avx2: bool,
}

impl Simd {
    /// What the program was compiled for.
    pub const BASELINE: Self = Self { avx2: false };

    /// The fastest on this processor.
    pub fn detect() -> Self {
        #[cfg(target_arch = "x86_64")]
        return Self { avx2: fearless_simd::Level::new().as_avx2().is_some() };
        #[cfg(not(target_arch = "x86_64"))]
        Self::BASELINE
    }

    /// `avx2`, `sse2`, `neon`, `simd128` or `scalar`.
    pub fn name(self) -> &'static str {
        if self.avx2 { "avx2" } else { baseline::NAME }
    }

    /// Runs `kernel` on these instructions. Call it inside each task: a closure handed to another thread does
    /// not inherit them.
    #[inline]
    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        #[cfg(target_arch = "x86_64")]
        if self.avx2 {
            return run_on::<Lanes<fearless_simd::Avx2>, K>(kernel);
        }
        run_on::<Lanes<baseline::Set>, K>(kernel)
    }
}

impl Default for Simd {
    fn default() -> Self {
        Self::detect()
    }
}

#[inline(always)]
fn run_on<W: Wide, K: Kernel>(kernel: K) -> K::Output {
    W::enable(
        #[inline(always)]
        || kernel.run::<W>(),
    )
}

pub(super) trait Token: fearless_simd::Simd {
    fn get() -> Self;

    /// Transposes the 4 by 4 matrix in the low halves, and the one in the high halves.
    #[inline(always)]
    fn transpose_halves(self, [a, b, c, d]: [f32x8<Self>; 4]) -> [f32x8<Self>; 4] {
        let (a, b, c, d) = (a.split(), b.split(), c.split(), d.split());
        let (low, high) = (transpose([a.0, b.0, c.0, d.0]), transpose([a.1, b.1, c.1, d.1]));
        [low[0].combine(high[0]), low[1].combine(high[1]), low[2].combine(high[2]), low[3].combine(high[3])]
    }
}

#[inline(always)]
fn transpose<I: Token>([a, b, c, d]: [f32x4<I>; 4]) -> [f32x4<I>; 4] {
    let (ac, bd) = (a.interleave(c), b.interleave(d));
    let (first, second) = (ac.0.interleave(bd.0), ac.1.interleave(bd.1));
    [first.0, first.1, second.0, second.1]
}

#[cfg(target_arch = "x86_64")]
impl Token for fearless_simd::Avx2 {
    #[inline(always)]
    fn get() -> Self {
        // SAFETY: this is instantiated only through `Simd::run`, once AVX2 has been detected.
        unsafe { Self::assume_supported() }
    }

    #[inline(always)]
    fn transpose_halves(self, [a, b, c, d]: [f32x8<Self>; 4]) -> [f32x8<Self>; 4] {
        use std::arch::x86_64::{_mm256_shuffle_ps as shuffle, _mm256_unpackhi_ps, _mm256_unpacklo_ps};
        // SAFETY: `self` proves that AVX2 is there.
        unsafe {
            let (a, b, c, d) = (a.into(), b.into(), c.into(), d.into());
            let low = (_mm256_unpacklo_ps(a, b), _mm256_unpacklo_ps(c, d));
            let high = (_mm256_unpackhi_ps(a, b), _mm256_unpackhi_ps(c, d));
            [
                shuffle::<0x44>(low.0, low.1).simd_into(self),
                shuffle::<0xEE>(low.0, low.1).simd_into(self),
                shuffle::<0x44>(high.0, high.1).simd_into(self),
                shuffle::<0xEE>(high.0, high.1).simd_into(self),
            ]
        }
    }
}

impl Token for baseline::Set {
    #[inline(always)]
    fn get() -> Self {
        baseline::token()
    }
}

#[cfg(target_arch = "x86_64")]
mod baseline {
    pub use fearless_simd::Sse2 as Set;
    pub const NAME: &str = "sse2";

    #[inline(always)]
    pub fn token() -> Set {
        // SAFETY: every x86-64 processor has SSE2.
        unsafe { Set::assume_supported() }
    }
}

#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
mod baseline {
    pub use fearless_simd::Neon as Set;
    pub const NAME: &str = "neon";

    #[inline(always)]
    pub fn token() -> Set {
        // SAFETY: the program is compiled for NEON.
        unsafe { Set::assume_supported() }
    }
}

#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod baseline {
    pub use fearless_simd::WasmSimd128 as Set;
    pub const NAME: &str = "simd128";

    #[inline(always)]
    pub fn token() -> Set {
        Set::assume_supported()
    }
}

#[cfg(not(any(
    target_arch = "x86_64",
    all(target_arch = "aarch64", target_feature = "neon"),
    all(target_arch = "wasm32", target_feature = "simd128")
)))]
mod baseline {
    pub use fearless_simd::Fallback as Set;
    pub const NAME: &str = "scalar";

    #[inline(always)]
    pub fn token() -> Set {
        Set::new()
    }
}
