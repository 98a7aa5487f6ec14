//! Questions about where shapes are now. They change nothing.
//!
//! Each is worked out relative to its own origin, so it is as precise far from the world's. The broad phase's order
//! is only layout, so lists are sorted and ties go to the lesser id.

mod cast;
mod explosion;
mod faces;
mod near;
mod submersion;

pub use cast::Hit;
pub use explosion::{Explosion, Push};
pub use faces::FaceHit;
pub use near::Nearest;

pub(crate) use cast::horizon;
pub(crate) use submersion::submerged_fraction;

use crate::base::Dim;
use crate::edit::View;
use crate::store::Store;
use scruff_broadphase::{Broadphase, Classes};
use scruff_math::Simd;
use scruff_solver::Solver;

/// The shapes that a query sees: those of `classes` that `accepts` is true for.
pub(crate) struct Query<'a, D: Dim, F> {
    store: &'a Store<D>,
    solver: &'a Solver<D>,
    broadphase: &'a Broadphase<D>,
    simd: Simd,
    classes: Classes,
    accepts: F,
}

impl<'a, D: Dim, F: Fn(u32) -> bool> Query<'a, D, F> {
    #[inline]
    pub fn new(View { store, solver, broadphase, .. }: View<'a, D>, simd: Simd, classes: Classes, accepts: F) -> Self {
        Self { store, solver, broadphase, simd, classes, accepts }
    }
}
