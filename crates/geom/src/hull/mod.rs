//! Convex polygons and polyhedra, laid out for separating-axis tests.

mod merge;
mod planar;
mod quickhull;

use crate::error::{GeometryError, Result, check_points};
use crate::limits::{MAX_POINTS, MIN_SIZE};
use crate::mass::{MassProperties, Moments};
use crate::precise::{Precise, at_least, best_of};
use scruff_math::prelude::*;
use scruff_math::{Aabb, LANES, Pose, Vect};
use std::cmp::Ordering;

/// Eight vectors as `[axis][lane]`. In the plane the third axis is zero.
pub type Block = [[f32; LANES]; 3];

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
    pub normals: Block,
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
    pub starts: Block,
    pub spans: Block,
    pub normals: [Block; 2],
}

/// A convex polygon or polyhedron with no redundant vertex, and with coplanar faces merged.
///
/// In the plane the vertices run counter-clockwise, face `i` joins vertex `i` to the next, and `edges` is empty.
/// The last block of each kind is filled up with copies of the last item.
#[derive(Clone, Debug, PartialEq)]
#[doc(hidden)]
pub struct Hull<S: Space> {
    /// At most [`MAX_HULL_VERTICES`](crate::limits::MAX_HULL_VERTICES), unless it is a piece of a polygon.
    pub vertices: Vec<Vect<S>>,
    /// One for each face.
    pub planes: Vec<Plane<S>>,
    pub edges: Vec<HullEdge>,
    pub vertex_blocks: Vec<Block>,
    pub plane_blocks: Vec<PlaneBlock>,
    pub edge_blocks: Vec<EdgeBlock>,
    pub bounds: Aabb<S>,
    /// At a density of 1.
    pub mass: MassProperties<S>,
    /// The distance from the centroid to the nearest face.
    pub inner_radius: f32,
    /// The distance from the centroid to the farthest vertex.
    pub reach: f32,
    corners: Vec<u16>,
    face_starts: Vec<u16>,
    /// How each vertex moves for each unit that the faces move in.
    insets: Vec<Vect<S>>,
}

/// The vertex indices of each face.
type Faces = Vec<Vec<u16>>;

impl<S: Space> Hull<S> {
    /// The hull of any points. The hull of its own vertices is the same, bit for bit.
    pub(crate) fn new(mut points: Vec<Vect<S>>) -> Result<Self> {
        check_points("points", &points, S::DIM + 1, MAX_POINTS)?;
        // Adding zero turns -0 into 0, so that equal points have equal bits.
        points.iter_mut().for_each(|point| *point += Linear::zero());
        points.sort_unstable_by(|a, b| coordinate_order(a.as_ref(), b.as_ref()));
        points.dedup();
        // Each pass that does not end the loop drops a point, and the first leaves few.
        loop {
            let precise: Vec<_> = points.iter().map(|&point| Precise::<S>::of(point)).collect();
            let seed = Seed::find(&precise)?;
            let corners = if S::DIM == 2 {
                let outline = planar::outline(&precise, &seed);
                if outline.len() == points.len() {
                    return Self::from_outline(outline.iter().map(|&i| points[i]).collect()).checked();
                }
                outline
            } else {
                let faces = merge::faces(&precise, &quickhull::triangles(&precise, &seed), seed.tolerance);
                let corners = merge::corners(&faces);
                if corners.len() == points.len() {
                    let narrow = |face: &Vec<usize>| face.iter().map(|&i| i as u16).collect();
                    return Self::from_faces(points, &faces.iter().map(narrow).collect()).checked();
                }
                corners
            };
            points = corners.iter().map(|&i| points[i]).collect();
            points.sort_unstable_by(|a, b| coordinate_order(a.as_ref(), b.as_ref()));
        }
    }

    /// A box. Vertex `i` of one in space has bit `k` set when it lies on the positive side of axis `k`.
    pub fn cuboid(half_extents: Vect<S>) -> Self {
        let corner = |bits: usize| Linear::from_fn(|i| half_extents[i] * if bits >> i & 1 == 1 { 1.0 } else { -1.0 });
        if S::DIM == 2 {
            return Self::from_outline([0, 1, 3, 2].map(corner).to_vec());
        }
        let faces = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
        Self::from_faces((0..8).map(corner).collect(), &faces.map(Vec::from).to_vec())
    }

    /// The polygon with this convex, counter-clockwise outline.
    pub(crate) fn from_outline(vertices: Vec<Vect<S>>) -> Self {
        let count = vertices.len() as u16;
        Self::from_faces(vertices, &(0..count).map(|i| vec![i, (i + 1) % count]).collect())
    }

    fn from_faces(vertices: Vec<Vect<S>>, faces: &Faces) -> Self {
        let planes: Vec<_> = faces.iter().map(|face| plane_of::<S>(&vertices, face)).collect();
        let edges = if S::DIM == 3 { edges_of(faces) } else { Vec::new() };
        let mass = Moments::of_polytope(&vertices, faces.iter().map(Vec::as_slice)).properties(1.0);
        let clearance = |plane: &Plane<S>| plane.offset - plane.normal.dot(mass.center);
        let inner_radius = planes.iter().map(clearance).fold(f32::MAX, Real::at_most).at_least(0.0);
        let edge_block = |edges: &[HullEdge]| {
            let end = |edge: &HullEdge, end: usize| vertices[usize::from(edge.vertices[end])];
            EdgeBlock {
                starts: block(edges, |edge| end(edge, 0)),
                spans: block(edges, |edge| end(edge, 1) - end(edge, 0)),
                normals: [0, 1].map(|side| block(edges, |edge| planes[usize::from(edge.faces[side])].normal)),
            }
        };
        let plane_block = |planes: &[Plane<S>]| PlaneBlock {
            normals: block(planes, |plane| plane.normal),
            offsets: std::array::from_fn(|lane| planes[lane.min(planes.len() - 1)].offset),
        };
        let ends = faces.iter().scan(0, |end, face| {
            *end += face.len() as u16;
            Some(*end)
        });
        Self {
            vertex_blocks: vertices.chunks(LANES).map(|chunk| block(chunk, |&vertex| vertex)).collect(),
            plane_blocks: planes.chunks(LANES).map(plane_block).collect(),
            edge_blocks: edges.chunks(LANES).map(edge_block).collect(),
            bounds: Aabb::of_points(vertices.iter().copied()),
            reach: vertices.iter().map(|&vertex| (vertex - mass.center).length()).fold(0.0, Real::at_least),
            insets: vertices.iter().map(|&vertex| inset(vertex, &planes, mass.center, 0.25 * inner_radius)).collect(),
            corners: faces.concat(),
            face_starts: std::iter::once(0).chain(ends).collect(),
            vertices,
            planes,
            edges,
            mass,
            inner_radius,
        }
    }

    /// Refuses a hull that rounding has left without an inside, or whose faces do not close.
    fn checked(self) -> Result<Self> {
        let closed = S::DIM == 2 || self.vertices.len() + self.planes.len() == self.edges.len() + 2;
        if closed && self.inner_radius >= 0.1 * MIN_SIZE { Ok(self) } else { Err(GeometryError::Flat) }
    }

    /// The vertex indices of a face, counter-clockwise from outside.
    #[inline]
    pub fn face(&self, face: usize) -> &[u16] {
        &self.corners[usize::from(self.face_starts[face])..usize::from(self.face_starts[face + 1])]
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

    /// The exact bounds when placed at `pose`.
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
            bounds.min[axis] = low.into_iter().fold(f32::INFINITY, Real::at_most);
            bounds.max[axis] = high.into_iter().fold(f32::NEG_INFINITY, Real::at_least);
        }
        bounds.shifted(pose.position)
    }
}

/// The dot product of each lane with `direction`.
#[inline(always)]
pub(crate) fn dots<V: Linear<f32>>(block: &Block, direction: V) -> [f32; LANES] {
    let mut sums = [0.0; LANES];
    for lane in 0..LANES {
        sums[lane] = V::from_fn(|axis| block[axis][lane]).dot(direction);
    }
    sums
}

fn coordinate_order(a: &[f32], b: &[f32]) -> Ordering {
    a.iter().zip(b).map(|(a, b)| a.total_cmp(b)).find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
}

fn block<T, V: Linear<f32>>(items: &[T], vector: impl Fn(&T) -> V) -> Block {
    let entry = |axis, lane: usize| if axis < V::LEN { vector(&items[lane.min(items.len() - 1)])[axis] } else { 0.0 };
    std::array::from_fn(|axis| std::array::from_fn(|lane| entry(axis, lane)))
}

/// The plane that is parallel to a face and has every vertex of the hull behind it.
fn plane_of<S: Space>(vertices: &[Vect<S>], face: &[u16]) -> Plane<S> {
    let corner = |i: usize| Precise::<S>::of(vertices[usize::from(face[i])]);
    let side = |i: usize| corner(i) - corner(0);
    let area = (2..face.len()).fold(Precise::ZERO, |sum, i| sum + side(i - 1).cross(side(i)));
    let normal = if S::DIM == 2 { side(1).right() } else { area }.normalized().rounded();
    let (_, offset) = best_of(vertices.len(), |i| Precise::<S>::of(vertices[i]).dot(Precise::of(normal)));
    Plane { normal, offset: offset as f32 }
}

fn edges_of(faces: &Faces) -> Vec<HullEdge> {
    let mut sides = Vec::new();
    for (index, face) in (0u16..).zip(faces) {
        for (&from, &to) in face.iter().zip(face.iter().cycle().skip(1)) {
            sides.push(([from.min(to), from.max(to)], from > to, index));
        }
    }
    sides.sort_unstable();
    let pairs = sides.chunk_by(|a, b| a.0 == b.0).filter(|pair| pair.len() == 2);
    pairs.map(|pair| HullEdge { vertices: pair[0].0, faces: [pair[0].2, pair[1].2] }).collect()
}

/// The way, per unit of `depth`, from `vertex` to a nearby point that lies that deep behind every plane.
fn inset<S: Space>(vertex: Vect<S>, planes: &[Plane<S>], center: Vect<S>, depth: f32) -> Vect<S> {
    let excess = |plane: &Plane<S>, point: Vect<S>| plane.normal.dot(point) - plane.offset + depth;
    let mut point = vertex;
    for _ in 0..2 * S::DIM {
        let (worst, amount) = best_of(planes.len(), |i| f64::from(excess(&planes[i], point)));
        point -= planes[worst].normal * (amount as f32).at_least(0.0);
    }
    // Projections approach a sharp tip slowly, so go the rest of the way towards the centroid.
    let rest = |plane: &Plane<S>| excess(plane, point) * plane.normal.dot(point - center).inverse_or_zero();
    (point.lerp(center, planes.iter().map(rest).fold(0.0, Real::at_least).at_most(1.0)) - vertex)
        * depth.inverse_or_zero()
}

/// A large simplex among some points, and how far off a face a point may lie and still count as on it.
struct Seed {
    corners: Vec<usize>,
    tolerance: f64,
}

impl Seed {
    /// The tolerance as a share of the hull's thickness: enough for coordinates printed to four digits.
    const FLATNESS: f64 = 2e-4;

    fn find<S: Space>(points: &[Precise<S>]) -> Result<Self> {
        let (first, magnitude) = best_of(points.len(), |i| points[i].length_squared());
        let rounding = 2.0 * f64::from(f32::EPSILON) * magnitude.sqrt();
        let (mut corners, mut axes, mut thickness) = (vec![first], Vec::<Precise<S>>::new(), 0.0);
        for _ in 0..S::DIM {
            let across = |i: usize| {
                axes.iter().fold(points[i] - points[first], |offset, &axis| offset - axis * offset.dot(axis))
            };
            let (farthest, square) = best_of(points.len(), |i| across(i).length_squared());
            thickness = at_least(square, 0.0).sqrt();
            if thickness <= at_least(8.0 * rounding, f64::from(MIN_SIZE)) {
                return Err(GeometryError::Flat);
            }
            corners.push(farthest);
            axes.push(across(farthest).normalized());
        }
        Ok(Self { corners, tolerance: at_least(Self::FLATNESS * thickness, rounding) })
    }
}
