//! What the caller tells the narrow phase about a pair.

use scruff_geom::{Geometry, ShapeSpace};
use scruff_math::Pose;

/// The two lengths that every threshold is taken from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tolerances {
    /// The overlap (m) that is too small to see. Default 0.005.
    pub slop: f32,
    /// The greatest gap (m) at which a point is reported. Default 0.02.
    pub speculative: f32,
}

impl Default for Tolerances {
    fn default() -> Self {
        Self { slop: 0.005, speculative: 0.02 }
    }
}

/// The feature that separated a pair last time, which is tried first. Any bits are safe.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PairCache(pub u64);

/// A shape and where it is. For precision, give poses from an origin near the pair.
#[derive(Clone, Copy, Debug)]
pub struct Placed<'a, S: ShapeSpace> {
    /// The shape.
    pub geometry: &'a Geometry<S>,
    /// Its position and rotation.
    pub pose: Pose<S>,
}

/// The other static shapes that the second shape collides with near the first, such as flush tiles or the next piece of
/// terrain. Calling it visits them, in any order, until the visitor returns true, and gives whether one did.
pub type Neighbours<'a, S> = &'a dyn Fn(&mut dyn FnMut(Placed<'_, S>) -> bool) -> bool;
