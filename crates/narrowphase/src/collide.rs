//! The entry point: sends a pair to the convex routines or to those for static geometry.

use crate::convex::{self, ConvexPairs};
use crate::input::{Neighbours, PairCache, Placed, Tolerances};
use crate::job::{Job, Work};
use crate::manifold::Manifold;
use crate::static_geometry::facet_axis::FacetPairs;
use crate::static_geometry::{self, StaticWork};
use scruff_geom::ShapeSpace;
use scruff_math::prelude::*;
use scruff_math::{D2, D3, Simd};

/// Memory that [`collide`] reuses, so that it soon allocates nothing. It never affects a result.
/// Keep one for each thread.
#[derive(Debug, Default)]
pub struct Scratch<S: Space> {
    work: Work<S>,
    static_work: StaticWork<S>,
}

impl<S: Space> Scratch<S> {
    /// Chooses the instructions, which changes the speed and no result. The default is the fastest.
    pub fn set_simd(&mut self, simd: Simd) {
        self.work.simd = simd;
    }
}

/// A space that has contacts: [`D2`] or [`D3`].
pub trait ContactSpace: ShapeSpace + Compiled {}

impl ContactSpace for D2 {}
impl ContactSpace for D3 {}

/// Has [`collide`] compiled in this crate, so that a caller's unoptimised build does not slow it.
pub trait Compiled: ShapeSpace {
    fn collide(
        a: &Placed<'_, Self>,
        b: &Placed<'_, Self>,
        tolerances: Tolerances,
        neighbours: Option<Neighbours<'_, Self>>,
        cache: &mut PairCache,
        scratch: &mut Scratch<Self>,
        out: &mut Vec<Manifold<Self>>,
    ) -> f32;
}

macro_rules! compile_for {
    ($($space:ty),*) => {$(
        impl Compiled for $space {
            #[inline(never)]
            fn collide(
                a: &Placed<'_, Self>,
                b: &Placed<'_, Self>,
                tolerances: Tolerances,
                neighbours: Option<Neighbours<'_, Self>>,
                cache: &mut PairCache,
                scratch: &mut Scratch<Self>,
                out: &mut Vec<Manifold<Self>>,
            ) -> f32 {
                dispatch(a, b, tolerances, neighbours, cache, scratch, out)
            }
        }
    )*};
}

compile_for!(D2, D3);

/// Clears `out` and fills it with the manifolds that have a point within the speculative distance: one for two convex
/// shapes, and otherwise at most 8 for each convex piece of `b`.
///
/// With none, gives a lower bound on the distance (m) between the shapes; with any, 0. A shape that is not dynamic goes
/// first, with its `neighbours`. Two shapes that cannot be dynamic never collide.
#[doc(alias("narrow phase", "SAT", "GJK", "EPA"))]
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
fn dispatch<S: ConvexPairs + FacetPairs>(
    a: &Placed<'_, S>,
    b: &Placed<'_, S>,
    tolerances: Tolerances,
    neighbours: Option<Neighbours<'_, S>>,
    cache: &mut PairCache,
    scratch: &mut Scratch<S>,
    out: &mut Vec<Manifold<S>>,
) -> f32 {
    out.clear();
    let Tolerances { slop, speculative } = tolerances;
    let mut job = Job { slop, speculative, cache: &mut cache.0, work: &mut scratch.work, out };
    let bound = match (a.geometry.as_convex(), b.geometry.as_convex()) {
        (Some(first), Some(second)) => {
            let bound = convex::collide(&first, &a.pose, &second, &b.pose, &mut job);
            if let Some(neighbours) = neighbours.filter(|neighbours| !job.out.is_empty() && exist(neighbours)) {
                static_geometry::fix_tile(
                    &job.solid(&first, &a.pose),
                    &job.solid(&second, &b.pose),
                    neighbours,
                    &mut job,
                );
            }
            bound
        }
        _ => static_geometry::collide(a, b, neighbours.filter(exist), &mut job, &mut scratch.static_work),
    };
    if out.is_empty() { bound.at_least(0.0) } else { 0.0 }
}
