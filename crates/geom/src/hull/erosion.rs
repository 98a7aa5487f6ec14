//! A hull with its faces moved in, which sweeps use to let it sink a little.

use super::{Hull, Plane, VectorBlock, load};
use scruff_math::prelude::*;
use scruff_math::{Kernel, LANES, Simd, Vect, Wide};

impl<S: Space> Hull<S> {
    /// The vertex that lies farthest along `direction` once the faces have moved in by `depth`.
    #[inline]
    pub(crate) fn eroded_support(&self, direction: Vect<S>, depth: f32) -> Vect<S> {
        let mut best = (self.vertices[0], f32::NEG_INFINITY);
        for (&vertex, &inset) in self.vertices.iter().zip(&self.insets) {
            let point = vertex + inset * depth;
            if point.dot(direction) > best.1 {
                best = (point, point.dot(direction));
            }
        }
        best.0
    }

    /// Works out the way, per unit of depth, from each vertex to a nearby point that lies that deep behind every plane.
    pub(super) fn with_insets(mut self) -> Self {
        let (simd, depth) = (Simd::detect(), 0.25 * self.inner_radius);
        let mut insets = Vec::with_capacity(self.vertices.len());
        for (points, vertices) in self.vertex_blocks.iter().zip(self.vertices.chunks(LANES)) {
            let sunk = simd.run(Sink::<S> { points, planes: &self.planes, center: self.mass.center, depth });
            insets.extend(vertices.iter().enumerate().map(|(lane, &vertex)| {
                (Vect::<S>::from_fn(|axis| sunk[axis][lane]) - vertex) * depth.inverse_or_zero()
            }));
        }
        self.insets = insets.into();
        self
    }
}

/// Moves eight points until they lie `depth` behind every plane, as `center` does.
struct Sink<'a, S: Space> {
    points: &'a VectorBlock,
    planes: &'a [Plane<S>],
    center: Vect<S>,
    depth: f32,
}

impl<S: Space> Kernel for Sink<'_, S> {
    type Output = VectorBlock;

    #[inline(always)]
    fn run<W: Wide>(self) -> VectorBlock {
        let Self { points, planes, center, depth } = self;
        let mut point = load::<S, W>(points);
        for _ in 0..2 * S::DIM {
            let (mut worst, mut excess) = (Vect::<S, W>::zero(), W::zero());
            for plane in planes {
                let normal = Vect::<S, W>::broadcast(plane.normal);
                let height = normal.dot(point) - W::splat(plane.offset - depth);
                worst = Linear::select(height.above(excess), normal, worst);
                excess = height.at_least(excess);
            }
            point -= worst * excess;
        }
        // Projections approach a sharp tip slowly, so go the rest of the way towards the centre.
        let (center, mut share) = (Vect::<S, W>::broadcast(center), W::zero());
        for plane in planes {
            let normal = Vect::<S, W>::broadcast(plane.normal);
            let excess = normal.dot(point) - W::splat(plane.offset - depth);
            share = share.at_least(excess * normal.dot(point - center).inverse_or_zero());
        }
        let (point, mut sunk) = (point.lerp(center, share.at_most(W::one())), VectorBlock::default());
        for axis in 0..S::DIM {
            sunk[axis] = point[axis].to_array();
        }
        sunk
    }
}
