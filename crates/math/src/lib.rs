//! Vectors, rotations and inertia for scruff, written once for `f32`, `f64` and their lanes.
//!
//! Every operation gives the same bits on every platform: there is no fused multiply-add, minimum and
//! maximum are a comparison and a selection, and transcendental functions come from `libm`.
//!
//! Items hidden from this documentation serve the other scruff crates and are no part of the API.
//!
//! To read the source, go in this order:
//!
//! 1. `real`: [`Real`], the number that every kernel is generic over; and `double`, which makes one of `f64`.
//! 2. `linear` and `vector`, `rotation`, `tensor`, `pose`, `aabb`: what is built from such numbers.
//! 3. `space`: [`Space`], which lets one piece of code serve 2D and 3D.
//! 4. `wide`: the SIMD lanes, the choice of instructions at run time, and gathering records into lanes.
//!
//! `prefetch` and `reuse` are small tools for the other crates.

#[cfg(all(any(target_arch = "x86", target_arch = "x86_64"), not(target_feature = "sse2")))]
compile_error!(
    "scruff needs SSE2 on x86: the x87 unit rounds differently, so results would not match other platforms'. \
     Build for an i686 or x86-64 target that has SSE2."
);

mod aabb;
mod double;
mod linear;
mod pose;
mod prefetch;
mod real;
mod reuse;
mod rotation;
mod space;
mod tensor;
mod vector;
mod wide;

/// Keeps this crate's traits from being implemented elsewhere: unsafe code relies on knowing every implementation.
mod sealed {
    pub trait Sealed {}
}

pub use aabb::Aabb;
pub use linear::Linear;
pub use pose::Pose;
pub use real::{Real, acos, atan2, cos, sin};
pub use rotation::{Quat, Rot2, Rotation};
pub use space::{Ang, D2, D3, Inertia, Matrix, Rot, Space, Vect};
pub use tensor::{Symmetric, Tensor};
pub use vector::{Vec2, Vec3, Vector};
#[doc(hidden)]
pub use wide::{
    DOUBLE_LANES, Kernel, LANES, Lanewise, Simd, Wide, floats, floats_mut, gather, gather_from, scatter, unpack, zeroed,
};
#[doc(hidden)]
pub use {
    double::{Double, Precise},
    libm, nalgebra,
    prefetch::{prefetch, prefetch_item},
};

/// The traits that give vectors, rotations and tensors their methods.
pub mod prelude {
    pub use crate::{Linear, Real, Rotation, Space, Tensor};
}
