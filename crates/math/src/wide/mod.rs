//! Eight lanes of `f32` on whatever instructions the processor has.
//!
//! Code between [`Wide::enable`] and the lane arithmetic must be `#[inline(always)]`, closures included.
//! Anything left out of line is compiled for the baseline, and runs twenty times slower without a warning.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod doubles;
mod lanes;
mod records;
mod tokens;

pub use records::{Lanewise, floats, floats_mut, gather, gather_from, scatter, unpack, zeroed};
pub use tokens::Simd;

use crate::{Precise, Real};

/// The number of lanes on every platform, so that width never changes a result.
pub const LANES: usize = 8;

/// The number of `f64` that take the same room.
pub const DOUBLE_LANES: usize = LANES / 2;

/// Eight lanes. Implementations are private, and [`Simd::run`] hands out only those that the processor supports.
pub trait Wide: Real + lanes::Sealed {
    /// [`DOUBLE_LANES`] of `f64`, on the same instructions.
    type Doubles: Precise;

    /// Runs `work`, compiled for this type's instructions.
    fn enable<R>(work: impl FnOnce() -> R) -> R;
    /// One value for each lane.
    fn load(values: &[f32; LANES]) -> Self;
    /// The value in each lane.
    fn to_array(self) -> [f32; LANES];
    /// Bit `i` is lane `i` of `mask`.
    fn bits(mask: Self::Mask) -> u8;
    /// Turns four numbers for each lane into four sets of lanes.
    fn from_quads(quads: [[f32; 4]; LANES]) -> [Self; 4];
    /// The inverse of [`Wide::from_quads`].
    fn to_quads(columns: [Self; 4]) -> [[f32; 4]; LANES];
}

/// Work that is written once for every instruction set.
pub trait Kernel {
    /// What it gives.
    type Output;

    /// Does the work. Mark it `#[inline(always)]`.
    fn run<W: Wide>(self) -> Self::Output;
}
