//! Works out a hull's planes, edges, blocks and measures from its vertices and faces.

use super::{BOX_FACES, EdgeBlock, Hull, HullEdge, Plane, PlaneBlock, VectorBlock, dots};
use crate::face_list::FaceList;
use crate::mass::Moments;
use crate::precise::Precise;
use scruff_math::prelude::*;
use scruff_math::{Aabb, LANES, Vect};

impl<S: Space> Hull<S> {
    /// A box. Vertex `i` of one in space has bit `k` set when it lies on the positive side of axis `k`.
    pub fn cuboid(half_extents: Vect<S>) -> Self {
        let corner = |bits: usize| Linear::from_fn(|i| half_extents[i] * if bits >> i & 1 == 1 { 1.0 } else { -1.0 });
        if S::DIM == 2 {
            return Self::from_outline([0, 1, 3, 2].map(corner).to_vec());
        }
        let mut faces = FaceList::with_capacity(6, 24);
        for face in BOX_FACES {
            faces.push(face);
        }
        Self::from_faces((0..8).map(corner).collect(), &faces)
    }

    /// The polygon with this convex, counter-clockwise outline.
    pub(crate) fn from_outline(vertices: Vec<Vect<S>>) -> Self {
        let count = vertices.len();
        Self::lay_out(vertices, (0..count as u16).chain([0]).collect(), count)
    }

    pub(super) fn from_faces(vertices: Vec<Vect<S>>, faces: &FaceList) -> Self {
        let starts = (0..faces.len() + 1).map(|face| (faces.len() + 1 + faces.start(face)) as u16);
        Self::lay_out(
            vertices,
            starts.chain(faces.corners().iter().map(|&corner| corner as u16)).collect(),
            faces.len(),
        )
    }

    fn lay_out(vertices: Vec<Vect<S>>, corners: Box<[u16]>, face_count: usize) -> Self {
        let faces = || (0..face_count).map(|face| super::face::<S>(&corners, face));
        let mut planes: Box<[_]> =
            faces().map(|face| Plane::<S> { normal: normal_of::<S>(&vertices, face), offset: 0.0 }).collect();
        let plane_blocks = planes.chunks_mut(LANES).map(|planes| push_out(planes, &vertices)).collect();
        let edges = if S::DIM == 3 { edges_of(vertices.len(), face_count, faces) } else { Box::default() };
        let mass = Moments::of_polytope(&vertices, faces()).properties(1.0);
        let clearance = |plane: &Plane<S>| plane.offset - plane.normal.dot(mass.center);
        let squares = vertices.iter().map(|&vertex| (vertex - mass.center).length_squared());
        Self {
            vertex_blocks: vertices.chunks(LANES).map(|chunk| block(chunk, |&vertex| vertex)).collect(),
            edge_blocks: edges.chunks(LANES).map(|edges| edge_block(edges, &vertices, &planes)).collect(),
            bounds: Aabb::of_points(vertices.iter().copied()),
            inner_radius: planes.iter().map(clearance).fold(f32::MAX, Real::at_most).at_least(0.0),
            reach: squares.fold(0.0, Real::at_least).sqrt(),
            // A copy, since shrinking a large list in place would leave a hole in the heap.
            vertices: if vertices.len() == vertices.capacity() { vertices.into() } else { vertices[..].into() },
            insets: Box::default(),
            planes,
            plane_blocks,
            edges,
            mass,
            corners,
        }
        .with_insets()
    }
}

#[inline(always)]
fn block<T, V: Linear<f32>>(items: &[T], vector: impl Fn(&T) -> V) -> VectorBlock {
    let mut block = VectorBlock::default();
    for lane in 0..LANES {
        let vector = vector(&items[lane.min(items.len() - 1)]);
        (0..V::LEN).for_each(|axis| block[axis][lane] = vector[axis]);
    }
    block
}

fn edge_block<S: Space>(edges: &[HullEdge], vertices: &[Vect<S>], planes: &[Plane<S>]) -> EdgeBlock {
    let end = |edge: &HullEdge, end: usize| vertices[usize::from(edge.vertices[end])];
    let normals = |side: usize| block(edges, |edge| planes[usize::from(edge.faces[side])].normal);
    EdgeBlock {
        starts: block(edges, |edge| end(edge, 0)),
        spans: block(edges, |edge| end(edge, 1) - end(edge, 0)),
        normals: [normals(0), normals(1)],
    }
}

#[inline(always)]
fn normal_of<S: Space>(vertices: &[Vect<S>], face: &[u16]) -> Vect<S> {
    let corner = |i: usize| Precise::<S>::of(vertices[usize::from(face[i])]);
    let side = |i: usize| corner(i) - corner(0);
    let area = || (2..face.len()).fold(Precise::ZERO, |sum, i| sum + side(i - 1).cross(side(i)));
    if S::DIM == 2 { side(1).right() } else { area() }.normalized().rounded()
}

/// Moves up to eight planes out until every vertex lies behind them, and gives their block.
fn push_out<S: Space>(planes: &mut [Plane<S>], vertices: &[Vect<S>]) -> PlaneBlock {
    let (normals, mut offsets) = (block(planes, |plane| plane.normal), [f32::NEG_INFINITY; LANES]);
    for &vertex in vertices {
        let heights = dots(&normals, vertex);
        (0..LANES).for_each(|lane| offsets[lane] = offsets[lane].at_least(heights[lane]));
    }
    planes.iter_mut().zip(offsets).for_each(|(plane, offset)| plane.offset = offset);
    PlaneBlock { normals, offsets }
}

/// Pairs each side of a face with the side that runs against it.
fn edges_of<'a, F>(vertex_count: usize, face_count: usize, faces: impl Fn() -> F) -> Box<[HullEdge]>
where
    F: Iterator<Item = &'a [u16]>,
{
    const UNSEEN: u16 = u16::MAX;
    // For each pair of vertices, the face that was first to join them.
    let mut first_faces = vec![UNSEEN; vertex_count * vertex_count];
    let mut edges = Vec::with_capacity(vertex_count + face_count - 2);
    for (face, corners) in (0u16..).zip(faces()) {
        let mut from = corners[corners.len() - 1];
        for &to in corners {
            first_faces[usize::from(from) * vertex_count + usize::from(to)] = face;
            let other = first_faces[usize::from(to) * vertex_count + usize::from(from)];
            if other != UNSEEN {
                edges.push(HullEdge { vertices: [from, to], faces: [face, other] });
            }
            from = to;
        }
    }
    edges.into()
}
