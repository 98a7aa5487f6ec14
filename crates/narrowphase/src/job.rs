//! Reused memory, and everything that one call passes down to the pair functions.

use crate::level::LevelWork;
use crate::manifold::{Manifold, ManifoldPoint, flip};
use crate::patch::Patch;
use crate::solid::Solid;
use crate::space::Dimension;
use crate::{PairCache, Tolerances};
use scruff_geom::{Convex, Core, Hull};
use scruff_math::prelude::*;
use scruff_math::{LANES, Pose, Simd, Vect};

/// Memory that [`collide`](crate::collide) reuses, so that it soon allocates nothing. It never affects a result.
/// Keep one for each thread.
#[derive(Debug, Default)]
pub struct Scratch<S: Space> {
    work: Work<S>,
    level: LevelWork<S>,
}

#[derive(Debug, Default)]
pub struct Work<S: Space> {
    pub simd: Simd,
    pub patch: Patch<S>,
    pub boxes: [BoxHull<S>; 2],
    /// A bound on the separation along each face of a hull.
    pub face_bounds: Vec<[f32; LANES]>,
}

impl<S: Space> Scratch<S> {
    /// Chooses the instructions, which changes the speed and no result. The default is the fastest.
    pub fn set_simd(&mut self, simd: Simd) {
        self.work.simd = simd;
    }

    #[inline(always)]
    pub(crate) fn job<'a>(
        &'a mut self,
        Tolerances { slop, speculative }: Tolerances,
        cache: &'a mut PairCache,
        out: &'a mut Vec<Manifold<S>>,
    ) -> (Job<'a, S>, &'a mut LevelWork<S>) {
        (Job { slop, speculative, cache: &mut cache.0, work: &mut self.work, out }, &mut self.level)
    }
}

/// One call. A pair function pushes its manifold onto `out`, or else returns a lower bound on the distance.
pub struct Job<'a, S: Space> {
    pub slop: f32,
    pub speculative: f32,
    pub cache: &'a mut u64,
    pub work: &'a mut Work<S>,
    pub out: &'a mut Vec<Manifold<S>>,
}

/// The closest or deepest points of two shapes.
#[derive(Clone, Copy, Debug)]
pub struct Witness<S: Space> {
    /// From the first shape to the second.
    pub normal: Vect<S>,
    pub point: ManifoldPoint<S>,
}

impl<S: Space> Witness<S> {
    /// From the point on the second shape's surface.
    #[inline(always)]
    pub fn new(normal: Vect<S>, on_second: Vect<S>, separation: f32, id: u32) -> Self {
        Self { normal, point: ManifoldPoint { position: on_second - normal * (0.5 * separation), separation, id } }
    }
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

    /// Runs a pair function that takes the shapes the other way round.
    #[inline(always)]
    pub fn flipped<R>(&mut self, pair: impl FnOnce(&mut Self) -> R) -> R {
        let start = self.out.len();
        let result = pair(self);
        flip(&mut self.out[start..]);
        result
    }
}

/// A box in the layout of a hull, resized for each use. Only what the separating-axis tests read is kept up.
#[derive(Debug)]
pub struct BoxHull<S: Space> {
    half_extents: Vect<S>,
    hull: Hull<S>,
}

impl<S: Space> Default for BoxHull<S> {
    fn default() -> Self {
        Self { half_extents: Linear::splat(1.0), hull: Hull::cuboid(Linear::splat(1.0)) }
    }
}

impl<S: Space> BoxHull<S> {
    /// A hull itself, a box as a hull, or a capsule's core as a box of no width.
    #[inline(always)]
    pub fn view<'a>(&'a mut self, core: &Core<'a, S>) -> &'a Hull<S> {
        let half_extents = match *core {
            Core::Hull(hull) => return hull,
            Core::Cuboid { half_extents } => half_extents,
            Core::Segment { half_height } => Vect::<S>::axis(1) * half_height,
            _ => Linear::zero(),
        };
        if half_extents != self.half_extents {
            self.resize(half_extents);
        }
        &self.hull
    }

    /// Coordinates keep their signs, even through zero.
    fn resize(&mut self, half_extents: Vect<S>) {
        let Hull { vertices, planes, vertex_blocks, plane_blocks, edge_blocks, .. } = &mut self.hull;
        for vertex in vertices {
            *vertex = Linear::from_fn(|axis| half_extents[axis].copysign(vertex[axis]));
        }
        for block in vertex_blocks.iter_mut().chain(edge_blocks.iter_mut().map(|edges| &mut edges.starts)) {
            for axis in 0..S::DIM {
                block[axis] = block[axis].map(|value| half_extents[axis].copysign(value));
            }
        }
        for plane in planes {
            plane.offset = plane.normal.abs().dot(half_extents);
        }
        let block = &mut plane_blocks[0];
        for lane in 0..LANES {
            block.offsets[lane] = Vect::<S>::from_fn(|axis| block.normals[axis][lane].abs()).dot(half_extents);
        }
        self.half_extents = half_extents;
    }
}
