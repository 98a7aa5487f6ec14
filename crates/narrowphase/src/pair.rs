//! The entry point, and what it is told about a pair.

use crate::job::Scratch;
use crate::{ContactSpace, Manifold, convex, level};
use scruff_geom::{Geometry, ShapeSpace};
use scruff_math::Pose;
use scruff_math::prelude::*;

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
    /// Its form.
    pub geometry: &'a Geometry<S>,
    /// Its place.
    pub pose: Pose<S>,
}

/// The other level shapes that the second shape collides with near the first, such as flush tiles or the next piece of
/// terrain. Calling it visits them, in any order, until the visitor returns true, and gives whether one did.
pub type Neighbours<'a, S> = &'a dyn Fn(&mut dyn FnMut(Placed<'_, S>) -> bool) -> bool;

/// Clears `out` and fills it with the manifolds that have a point within the speculative distance: one for two convex
/// shapes, and otherwise at most 8 for each convex piece of `b`.
///
/// With none, gives a lower bound on the distance (m) between the shapes; with any, 0. A shape that is not dynamic goes
/// first, with its `neighbours`. Two shapes that cannot be dynamic never collide.
#[inline]
pub fn collide<S: ContactSpace>(
    a: &Placed<'_, S>,
    b: &Placed<'_, S>,
    tolerances: Tolerances,
    neighbours: Option<Neighbours<'_, S>>,
    cache: &mut PairCache,
    scratch: &mut Scratch<S>,
    out: &mut Vec<Manifold<S>>,
) -> f32 {
    S::collide(a, b, tolerances, neighbours, cache, scratch, out)
}

fn exist<S: ShapeSpace>(neighbours: &Neighbours<'_, S>) -> bool {
    neighbours(&mut |_| true)
}

/// [`collide`], before it is compiled for one space.
#[inline(always)]
pub(crate) fn dispatch<S: ContactSpace>(
    a: &Placed<'_, S>,
    b: &Placed<'_, S>,
    tolerances: Tolerances,
    neighbours: Option<Neighbours<'_, S>>,
    cache: &mut PairCache,
    scratch: &mut Scratch<S>,
    out: &mut Vec<Manifold<S>>,
) -> f32 {
    out.clear();
    let (mut job, level_work) = scratch.job(tolerances, cache, out);
    let bound = match (a.geometry.as_convex(), b.geometry.as_convex()) {
        (Some(first), Some(second)) => {
            let bound = convex::collide(&first, &a.pose, &second, &b.pose, &mut job);
            if let Some(neighbours) = neighbours.filter(|neighbours| !job.out.is_empty() && exist(neighbours)) {
                level::mend_tile(&job.solid(&first, &a.pose), &job.solid(&second, &b.pose), neighbours, &mut job);
            }
            bound
        }
        _ => level::collide(a, b, neighbours.filter(exist), &mut job, level_work),
    };
    if out.is_empty() { bound.at_least(0.0) } else { 0.0 }
}
