//! Vectors, rotations and inertia for scruff, written once for `f32` and for eight lanes.
//!
//! Every operation gives the same bits on every platform: there is no fused multiply-add, minimum and
//! maximum are a comparison and a selection, and transcendental functions come from `libm`.
//!
//! Items hidden from this documentation serve the other scruff crates and are no part of the API.

mod aabb;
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

/// Keeps this crate's traits from being implemented elsewhere, so that they can grow.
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
pub use wide::{Kernel, LANES, Lanewise, Simd, Wide, floats, floats_mut, gather, gather_from, scatter, unpack, zeroed};
#[doc(hidden)]
pub use {
    libm, nalgebra,
    prefetch::{prefetch, prefetch_item},
};

/// The traits that give vectors, rotations and tensors their methods.
pub mod prelude {
    pub use crate::{Linear, Real, Rotation, Space, Tensor};
}
