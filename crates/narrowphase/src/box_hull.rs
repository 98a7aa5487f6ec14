//! Lets the SAT routines for hulls take boxes and capsules too.

use scruff_geom::{Core, Hull};
use scruff_math::prelude::*;
use scruff_math::{LANES, Vect};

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
