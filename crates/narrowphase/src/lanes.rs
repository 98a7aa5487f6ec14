//! Searches over a hull's vertices and faces, eight at a time.

use scruff_geom::{Hull, PlaneBlock, load};
use scruff_math::prelude::*;
use scruff_math::{Kernel, LANES, Vect, Wide};

/// How far `point` is in front of each plane.
#[inline(always)]
pub fn heights<S: Space, W: Wide>(planes: &PlaneBlock, point: Vect<S, W>) -> W {
    load::<S, W>(&planes.normals).dot(point) - W::load(&planes.offsets)
}

/// A running maximum for each lane, with the block that it came from.
#[derive(Clone, Copy)]
pub struct Peak<W> {
    values: W,
    blocks: W,
}

impl<W: Wide> Peak<W> {
    #[inline(always)]
    pub fn new() -> Self {
        Self { values: W::splat(f32::NEG_INFINITY), blocks: W::zero() }
    }

    #[inline(always)]
    pub fn offer(&mut self, block: usize, values: W) {
        self.blocks = W::select(values.above(self.values), W::splat(block as i32 as f32), self.blocks);
        self.values = values.at_least(self.values);
    }

    /// The index and the value of the greatest among `count` items. A block's spare lanes repeat the last item.
    #[inline(always)]
    pub fn finish(self, count: usize) -> (usize, f32) {
        let [a, b, c, d, e, f, g, h] = self.values.to_array();
        let top = (a.at_least(e).at_least(c.at_least(g))).at_least(b.at_least(f).at_least(d.at_least(h)));
        let lane = W::bits(W::splat(top).not_above(self.values)).trailing_zeros() as usize % LANES;
        ((self.blocks.to_array()[lane] as u16 as usize * LANES + lane).min(count - 1), top)
    }
}

/// The index of a vertex that lies farthest along `direction`.
#[inline(always)]
pub fn support<S: Space, W: Wide>(hull: &Hull<S>, direction: Vect<S>) -> usize {
    let (mut peak, direction) = (Peak::<W>::new(), Linear::broadcast(direction));
    for (index, block) in hull.vertex_blocks.iter().enumerate() {
        peak.offer(index, load::<S, W>(block).dot(direction));
    }
    peak.finish(hull.vertices.len()).0
}

/// The face that all of `points` are farthest in front of, and how far.
#[inline(always)]
pub fn best_face<S: Space, W: Wide>(
    hull: &Hull<S>,
    points: &[Vect<S>],
    place: impl Fn(Vect<S>) -> Vect<S>,
) -> (usize, f32) {
    let mut peak = Peak::<W>::new();
    for (index, planes) in hull.plane_blocks.iter().enumerate() {
        let mut least = W::splat(f32::INFINITY);
        for &point in points {
            least = heights::<S, W>(planes, Linear::broadcast(place(point))).at_most(least);
        }
        peak.offer(index, least);
    }
    peak.finish(hull.planes.len())
}

/// [`support`], as a kernel for `Simd::run`.
pub struct Support<'a, S: Space>(pub &'a Hull<S>, pub Vect<S>);

impl<S: Space> Kernel for Support<'_, S> {
    type Output = usize;

    #[inline(always)]
    fn run<W: Wide>(self) -> usize {
        support::<S, W>(self.0, self.1)
    }
}

/// [`best_face`], for points in the hull's frame.
pub struct BestFace<'a, S: Space>(pub &'a Hull<S>, pub &'a [Vect<S>]);

impl<S: Space> Kernel for BestFace<'_, S> {
    type Output = (usize, f32);

    #[inline(always)]
    fn run<W: Wide>(self) -> (usize, f32) {
        best_face::<S, W>(self.0, self.1, std::convert::identity)
    }
}

/// Among the faces at the farthest vertex along a unit direction, the one that faces it best.
pub struct FaceToward<'a, S: Space>(pub &'a Hull<S>, pub Vect<S>);

impl<S: Space> Kernel for FaceToward<'_, S> {
    type Output = usize;

    #[inline(always)]
    fn run<W: Wide>(self) -> usize {
        // A point just off that vertex is in front of no other face.
        let Self(hull, direction) = self;
        let outside = hull.vertices[support::<S, W>(hull, direction)] + direction * (0.1 * hull.inner_radius);
        best_face::<S, W>(hull, &[outside], std::convert::identity).0
    }
}
