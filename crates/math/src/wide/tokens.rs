//! The choice of instructions at run time.
//!
//! `fearless_simd` proves support by a token inside each vector, which rules out a plain `zero()`. Here the
//! proof is the type: `Lanes<Avx2>` is private, and only [`Simd::run`] names it, after detection.
#![allow(unsafe_code)]

use super::lanes::Lanes;
use super::{Kernel, Wide};
use fearless_simd::{f32x4, f32x8, mask32x8, prelude::*};
use std::ops::{BitAnd, BitOr, Not};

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

    /// Lets the compiler use the instruction set in `work`, which has no lanes of its own. Mark it `#[inline(always)]`.
    #[inline(always)]
    pub fn compile<R>(self, work: impl FnOnce() -> R) -> R {
        struct Scalar<F>(F);
        impl<R, F: FnOnce() -> R> Kernel for Scalar<F> {
            type Output = R;

            #[inline(always)]
            fn run<W: Wide>(self) -> R {
                self.0()
            }
        }
        self.run(Scalar(work))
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
    type Mask: Masks<Self>;

    fn get() -> Self;

    #[inline(always)]
    fn join(self, low: [f32; 4], high: [f32; 4]) -> f32x8<Self> {
        f32x4::load_array(self, low).combine(f32x4::load_array(self, high))
    }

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

/// The results of comparing lanes.
pub(super) trait Masks<I: fearless_simd::Simd>:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + Not<Output = Self>
{
    fn below(a: f32x8<I>, b: f32x8<I>) -> Self;
    fn not_above(a: f32x8<I>, b: f32x8<I>) -> Self;
    fn choose(self, yes: f32x8<I>, no: f32x8<I>) -> f32x8<I>;
    fn bits(self) -> u8;

    #[inline(always)]
    fn any(self) -> bool {
        self.bits() != 0
    }
}

impl<I: fearless_simd::Simd> Masks<I> for mask32x8<I> {
    #[inline(always)]
    fn below(a: f32x8<I>, b: f32x8<I>) -> Self {
        a.simd_lt(b)
    }

    #[inline(always)]
    fn not_above(a: f32x8<I>, b: f32x8<I>) -> Self {
        a.simd_le(b)
    }

    #[inline(always)]
    fn choose(self, yes: f32x8<I>, no: f32x8<I>) -> f32x8<I> {
        self.select(yes, no)
    }

    #[inline(always)]
    fn bits(self) -> u8 {
        self.to_bitmask() as u8
    }

    #[inline(always)]
    fn any(self) -> bool {
        self.any_true()
    }
}

impl Token for baseline::Set {
    type Mask = mask32x8<Self>;

    #[inline(always)]
    fn get() -> Self {
        baseline::token()
    }
}

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod baseline {
    pub use fearless_simd::Sse2 as Set;
    pub const NAME: &str = "sse2";

    #[inline(always)]
    pub fn token() -> Set {
        // SAFETY: the program is compiled for SSE2, or this crate refuses to build.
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
    target_arch = "x86",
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
