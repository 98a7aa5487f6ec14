//! Convex polygons and polyhedra, laid out for the separating axis test (SAT).

mod build;
mod erosion;
mod layout;
mod merge;
mod planar;
mod quickhull;
#[cfg(feature = "decompose")]
mod rough;
mod shell;

#[cfg(feature = "decompose")]
pub(crate) use rough::{PrecisePlane, RoughHull, Roughness, bounds_of};

use crate::mass::MassProperties;
use scruff_math::prelude::*;
use scruff_math::{Aabb, LANES, Pose, Vect, Wide};

/// The faces of a box whose vertex `i` has bit `k` set when it lies on the positive side of axis `k`.
pub(crate) const BOX_FACES: [[u32; 4]; 6] =
    [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];

/// Eight vectors as `[axis][lane]`. In the plane the third axis is zero.
pub type VectorBlock = [[f32; LANES]; 3];

/// The points with `normal · x = offset`. The normal is a unit vector and points out of the hull.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(hidden)]
pub struct Plane<S: Space> {
    pub normal: Vect<S>,
    pub offset: f32,
}

/// Eight planes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(hidden)]
pub struct PlaneBlock {
    pub normals: VectorBlock,
    pub offsets: [f32; LANES],
}

/// An edge of a polyhedron. `faces[0]` runs along it from `vertices[0]` to `vertices[1]`, and `faces[1]` back.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(hidden)]
pub struct HullEdge {
    pub vertices: [u16; 2],
    pub faces: [u16; 2],
}

/// Eight edges: the first vertex of each, the vector to its second, and the normals of its two faces.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(hidden)]
pub struct EdgeBlock {
    pub starts: VectorBlock,
    pub spans: VectorBlock,
    pub normals: [VectorBlock; 2],
}

/// A convex polygon or polyhedron with no redundant vertex, and with coplanar faces merged.
///
/// In the plane the vertices run counter-clockwise, face `i` joins vertex `i` to the next, and `edges` is empty.
/// The last block of each kind is filled up with copies of the last item.
#[derive(Clone, Debug, PartialEq)]
#[doc(hidden)]
pub struct Hull<S: Space> {
    /// At most [`MAX_HULL_VERTICES`](crate::limits::MAX_HULL_VERTICES).
    pub vertices: Box<[Vect<S>]>,
    /// One for each face.
    pub planes: Box<[Plane<S>]>,
    pub edges: Box<[HullEdge]>,
    pub vertex_blocks: Box<[VectorBlock]>,
    pub plane_blocks: Box<[PlaneBlock]>,
    pub edge_blocks: Box<[EdgeBlock]>,
    pub bounds: Aabb<S>,
    /// At a density of 1.
    pub mass: MassProperties<S>,
    /// The distance from the centroid to the nearest face.
    pub inner_radius: f32,
    /// The distance from the centroid to the farthest vertex.
    pub reach: f32,
    /// In space: where in this list each face starts and the last ends, and then the faces' vertex indices.
    /// In the plane: each vertex index, and the first again.
    corners: Box<[u16]>,
    /// How each vertex moves for each unit that the faces move in.
    insets: Box<[Vect<S>]>,
}

impl<S: Space> Hull<S> {
    /// The vertex indices of a face, counter-clockwise from outside.
    #[inline]
    pub fn face(&self, face: usize) -> &[u16] {
        self::face::<S>(&self.corners, face)
    }

    /// The vertex indices of every face.
    pub fn faces(&self) -> impl Iterator<Item = &[u16]> {
        (0..self.planes.len()).map(|face| self.face(face))
    }

    /// The index of the first vertex that lies farthest along `direction`.
    #[inline]
    pub fn support_index(&self, direction: Vect<S>) -> usize {
        let mut greatest = [f32::NEG_INFINITY; LANES];
        let mut blocks = [0; LANES];
        for (index, block) in (0u32..).zip(&self.vertex_blocks) {
            let heights = dots(block, direction);
            for lane in 0..LANES {
                blocks[lane] = if heights[lane] > greatest[lane] { index } else { blocks[lane] };
                greatest[lane] = heights[lane].at_least(greatest[lane]);
            }
        }
        let top = greatest.into_iter().fold(f32::NEG_INFINITY, Real::at_least);
        let index = |lane: usize| if greatest[lane] < top { u32::MAX } else { blocks[lane] * 8 + lane as u32 };
        ((0..LANES).map(index).fold(u32::MAX, u32::min) as usize).min(self.vertices.len() - 1)
    }

    /// The exact bounds when placed at `pose`.
    #[inline]
    pub fn bounds_at(&self, pose: &Pose<S>) -> Aabb<S> {
        let mut bounds = Aabb::<S>::empty();
        for axis in 0..S::DIM {
            let direction = pose.rotation.unrotate(Linear::axis(axis));
            let (mut low, mut high) = ([f32::INFINITY; LANES], [f32::NEG_INFINITY; LANES]);
            for block in &self.vertex_blocks {
                let heights = dots(block, direction);
                for lane in 0..LANES {
                    (low[lane], high[lane]) = (heights[lane].at_most(low[lane]), heights[lane].at_least(high[lane]));
                }
            }
            // By halves, which the compiler keeps in vectors.
            for half in [LANES / 2, LANES / 4, 1] {
                for lane in 0..half {
                    (low[lane], high[lane]) =
                        (low[lane].at_most(low[lane + half]), high[lane].at_least(high[lane + half]));
                }
            }
            (bounds.min[axis], bounds.max[axis]) = (low[0], high[0]);
        }
        bounds.shifted(pose.position)
    }
}

/// The eight vectors, in registers.
#[doc(hidden)]
#[inline(always)]
pub fn load<S: Space, W: Wide>(block: &VectorBlock) -> Vect<S, W> {
    let mut vectors = Vect::<S, W>::zero();
    for axis in 0..S::DIM {
        vectors[axis] = W::load(&block[axis]);
    }
    vectors
}

/// The dot product of each lane with `direction`.
#[inline(always)]
pub(crate) fn dots<V: Linear<f32>>(block: &VectorBlock, direction: V) -> [f32; LANES] {
    let mut sums = [0.0; LANES];
    for lane in 0..LANES {
        sums[lane] = V::from_fn(|axis| block[axis][lane]).dot(direction);
    }
    sums
}

#[inline(always)]
fn face<S: Space>(corners: &[u16], face: usize) -> &[u16] {
    if S::DIM == 2 {
        &corners[face..face + 2]
    } else {
        &corners[usize::from(corners[face])..usize::from(corners[face + 1])]
    }
}
