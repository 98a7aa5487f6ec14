//! What one call of `collide` passes down to every pair routine.

use crate::box_hull::BoxHull;
use crate::dimension::Dimension;
use crate::manifold::{Manifold, Witness, flip};
use crate::patch::Patch;
use crate::solid::Solid;
use scruff_geom::Convex;
use scruff_math::prelude::*;
use scruff_math::{LANES, Pose, Simd, Vect};

/// The memory that all pair routines reuse.
#[derive(Debug, Default)]
pub struct Work<S: Space> {
    pub simd: Simd,
    pub patch: Patch<S>,
    pub boxes: [BoxHull<S>; 2],
    /// A bound on the separation along each face of a hull.
    pub face_bounds: Vec<[f32; LANES]>,
}

/// One call. A pair routine pushes its manifold onto `out`, or else returns a lower bound on the distance.
pub struct Job<'a, S: Space> {
    pub slop: f32,
    pub speculative: f32,
    /// The bits of the pair's `PairCache`. Each SAT routine has its own meaning for them.
    pub cache: &'a mut u64,
    pub work: &'a mut Work<S>,
    pub out: &'a mut Vec<Manifold<S>>,
}

impl<S: Dimension> Job<'_, S> {
    #[inline(always)]
    pub fn solid<'a>(&self, convex: &Convex<'a, S>, pose: &Pose<S>) -> Solid<'a, S> {
        Solid::new(convex, pose, self.work.simd)
    }

    /// Reports a manifold of one point if it is near enough, and gives its separation.
    #[inline(always)]
    pub fn report_point(&mut self, Witness { normal, point }: Witness<S>) -> f32 {
        if point.separation <= self.speculative {
            self.out.push(Manifold::single(normal, point));
        }
        point.separation
    }

    /// Reports the points of the last patch, which must have some.
    #[inline]
    pub fn report_patch(&mut self, normal: Vect<S>) -> f32 {
        // Filled in place: copying a manifold that was only just written stalls the processor.
        let index = self.out.len();
        self.out.push(Manifold::empty(normal));
        self.work.patch.fill(&mut self.out[index], self.slop);
        0.0
    }

    /// Runs a pair routine that takes the shapes the other way round.
    #[inline(always)]
    pub fn flipped<R>(&mut self, pair: impl FnOnce(&mut Self) -> R) -> R {
        let start = self.out.len();
        let result = pair(self);
        flip(&mut self.out[start..]);
        result
    }
}
