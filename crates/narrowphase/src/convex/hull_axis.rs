//! The full SAT search: finds the axis that best separates two hulls in 3D.
//!
//! Along any axis, the separation is at most the height of any one vertex of the other hull. So each vertex that is
//! looked at bounds every face and edge at once, and after a few of them most are ruled out without being tried.

use crate::lanes::{Peak, heights, support};
use crate::segment::Segment;
use crate::vector::both;
use scruff_geom::limits::MAX_HULL_VERTICES;
use scruff_geom::{Hull, load};
use scruff_math::prelude::*;
use scruff_math::{D3, Kernel, LANES, Pose, Vec3, Vector, Wide};

/// A polyhedron has fewer than three edges for each vertex.
const MAX_EDGE_BLOCKS: usize = 3 * MAX_HULL_VERTICES / LANES;

/// Takes points and directions from one hull's frame to the other's.
#[derive(Clone, Copy)]
pub struct Frame {
    axes: [Vec3; 3],
    origin: Vec3,
}

impl Frame {
    /// From the first pose's frame to the second's, and back.
    #[inline(always)]
    pub fn between(poses: [&Pose<D3>; 2]) -> [Self; 2] {
        let Pose { position, rotation } = poses[0].localize(poses[1]);
        let back = Self { axes: rotation.axes(), origin: position };
        let mut forth = Self { axes: rotation.inverse().axes(), origin: position };
        forth.origin = -forth.rotate(position);
        [forth, back]
    }

    #[inline(always)]
    pub fn rotate(&self, vector: Vec3) -> Vec3 {
        self.axes[0] * vector[0] + self.axes[1] * vector[1] + self.axes[2] * vector[2]
    }

    #[inline(always)]
    pub fn place(&self, point: Vec3) -> Vec3 {
        self.rotate(point) + self.origin
    }
}

/// An edge, with the directions that lead from it into its two faces.
#[derive(Clone, Copy)]
pub struct Ridge {
    pub start: Vec3,
    pub span: Vec3,
    pub wings: [Vec3; 2],
}

impl Ridge {
    /// An edge of `hull`, taken through `frame`.
    #[inline(always)]
    pub fn of(hull: &Hull<D3>, edge: usize, frame: &Frame) -> Self {
        let edge = hull.edges[edge];
        let start = hull.vertices[usize::from(edge.vertices[0])];
        let span = frame.rotate(hull.vertices[usize::from(edge.vertices[1])] - start);
        let first = frame.rotate(hull.planes[usize::from(edge.faces[0])].normal);
        let second = frame.rotate(hull.planes[usize::from(edge.faces[1])].normal);
        Self { start: frame.place(start), span, wings: [first.cross(span), span.cross(second)] }
    }

    /// Against the other hull's edge at `start` between two faces: that hull's normal across both edges, not of unit
    /// length, and the separation along it. That is minus infinity unless their arcs on the Gauss map cross.
    #[inline(always)]
    pub fn against<T: Real>(&self, start: Vector<T, 3>, normals: [Vector<T, 3>; 2]) -> (Vector<T, 3>, T) {
        let span = Linear::broadcast(self.span);
        let (first, second) = (normals[0].dot(span), normals[1].dot(span));
        // Blending the faces' normals, unlike crossing the edges, gives a true axis even when they are parallel.
        let normal = normals[0] * second.abs() + normals[1] * first.abs();
        let clears = normal.dot(Linear::broadcast(self.wings[0])).at_most(normal.dot(Linear::broadcast(self.wings[1])));
        let crosses = (first * second).below(T::zero()) & T::zero().not_above(clears);
        let never = T::splat(f32::NEG_INFINITY);
        if !T::any(crosses) {
            return (normal, never);
        }
        let square = normal.length_squared();
        let gap = normal.dot(Vector::broadcast(self.start) - start) / square.sqrt();
        (normal, T::select(crosses & square.above(T::splat(f32::MIN_POSITIVE)), gap, never))
    }

    /// [`Ridge::against`] one edge of `hull`, with a unit normal.
    #[inline(always)]
    pub fn against_edge(&self, hull: &Hull<D3>, edge: usize) -> (Vec3, f32) {
        let edge = hull.edges[edge];
        let normals = both(|side| hull.planes[usize::from(edge.faces[side])].normal);
        let (normal, gap) = self.against(hull.vertices[usize::from(edge.vertices[0])], normals);
        (normal.normalized_or(normals[0]), gap)
    }

    /// The closest points of an edge of `hull` and this one, if the way between them is `expected` to within
    /// `tolerance`. It is not when the edges' lines cross beyond their ends.
    #[inline]
    pub fn crossing(&self, hull: &Hull<D3>, edge: usize, expected: Vec3, tolerance: f32) -> Option<[Vec3; 2]> {
        let [start, end] = both(|end| hull.vertices[usize::from(hull.edges[edge].vertices[end])]);
        let points = Segment::<D3>::between(start, end).closest_points(&Segment { start: self.start, span: self.span });
        ((points[1] - points[0] - expected).length_squared() <= tolerance * tolerance).then_some(points)
    }

    /// The best edge of `hull` and its separation, if that is over `bar`. Only blocks that are `wanted` are tried.
    #[inline(always)]
    pub fn best_edge<W: Wide>(
        &self,
        hull: &Hull<D3>,
        bar: f32,
        wanted: impl Fn(usize) -> bool,
    ) -> Option<(usize, f32)> {
        let (mut peak, mut found) = (Peak::<W>::new(), false);
        for (index, edges) in hull.edge_blocks.iter().enumerate() {
            if wanted(index) {
                let normals = [load::<D3, W>(&edges.normals[0]), load::<D3, W>(&edges.normals[1])];
                let (_, gaps) = self.against(load::<D3, W>(&edges.starts), normals);
                found |= W::any(gaps.above(W::splat(bar)));
                peak.offer(index, gaps);
            }
        }
        if found { Some(peak.finish(hull.edges.len())) } else { None }
    }
}

/// [`Ridge::best_edge`] among all the edges.
pub struct BestEdge<'a>(pub &'a Ridge, pub &'a Hull<D3>, pub f32);

impl Kernel for BestEdge<'_> {
    type Output = Option<(usize, f32)>;

    #[inline(always)]
    fn run<W: Wide>(self) -> Self::Output {
        self.0.best_edge::<W>(self.1, self.2, |_| true)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Axis {
    Face { owner: usize, face: usize },
    Edges([usize; 2]),
}

/// The best face of either hull, and the best pair of edges if it is better. Each comes with its separation.
pub struct Found {
    pub face: (Axis, f32),
    pub edges: Option<(Axis, f32)>,
}

/// Stops at the first axis that separates by more than `limit`.
pub struct Search<'a> {
    pub hulls: [&'a Hull<D3>; 2],
    /// From each hull's frame to the other's.
    pub frames: &'a [Frame; 2],
    pub limit: f32,
    /// How much better than a face of the first hull one of the second must be.
    pub bias: f32,
    pub bounds: &'a mut Vec<[f32; LANES]>,
}

impl Kernel for Search<'_> {
    type Output = Found;

    #[inline(always)]
    fn run<W: Wide>(mut self) -> Found {
        let [a, b] = self.hulls;
        let between = self.frames[1].place(b.mass.center) - a.mass.center;
        let mut face = (Axis::Face { owner: 0, face: 0 }, f32::NEG_INFINITY);
        let mut probes = [self.probe::<W>(0, between), Vec3::zero()];
        self.improve_face::<W>(0, &mut face, &mut probes[0], 0.0);
        if let (Axis::Face { face: best, .. }, true) = (face.0, face.1 <= self.limit) {
            probes[1] = self.probe::<W>(1, -self.frames[0].rotate(a.planes[best].normal));
            self.improve_face::<W>(1, &mut face, &mut probes[1], self.bias);
        }
        Found { face, edges: if face.1 > self.limit { None } else { self.best_edges::<W>(probes, face.1) } }
    }
}

impl Search<'_> {
    /// The other hull's lowest vertex along `normal`, both in the frame of `owner`.
    #[inline(always)]
    fn probe<W: Wide>(&self, owner: usize, normal: Vec3) -> Vec3 {
        let other = self.hulls[1 - owner];
        self.frames[1 - owner].place(other.vertices[support::<D3, W>(other, -self.frames[owner].rotate(normal))])
    }

    /// Tries the face with the highest bound until none could beat `best`. Leaves `probe` as the lowest vertex over
    /// the best of the faces tried.
    #[inline(always)]
    fn improve_face<W: Wide>(&mut self, owner: usize, best: &mut (Axis, f32), probe: &mut Vec3, bias: f32) {
        let hull = self.hulls[owner];
        self.bounds.clear();
        self.bounds.resize(hull.plane_blocks.len(), [f32::INFINITY; LANES]);
        let (mut bar, mut own_best, mut vertex) = (best.1 + bias, f32::NEG_INFINITY, *probe);
        for _ in 0..hull.planes.len() {
            let (mut peak, point) = (Peak::<W>::new(), Linear::broadcast(vertex));
            for (index, (planes, bounds)) in hull.plane_blocks.iter().zip(self.bounds.iter_mut()).enumerate() {
                let lowered = heights::<D3, W>(planes, point).at_most(W::load(bounds));
                *bounds = lowered.to_array();
                peak.offer(index, lowered);
            }
            let (face, bound) = peak.finish(hull.planes.len());
            if bound <= bar {
                return;
            }
            let plane = hull.planes[face];
            vertex = self.probe::<W>(owner, plane.normal);
            let gap = plane.normal.dot(vertex) - plane.offset;
            if gap > own_best {
                (own_best, *probe) = (gap, vertex);
            }
            if gap > bar {
                (*best, bar) = ((Axis::Face { owner, face }, gap), gap);
            }
            if gap > self.limit || gap >= bound {
                return;
            }
        }
    }

    #[inline(always)]
    fn best_edges<W: Wide>(&self, probes: [Vec3; 2], face_gap: f32) -> Option<(Axis, f32)> {
        let (mut masks, mut counts) = ([[0; MAX_EDGE_BLOCKS]; 2], [0; 2]);
        for owner in 0..2 {
            // An edge can do better only if the probe is that high over one of its faces.
            let (point, bar) = (Vector::<W, 3>::broadcast(probes[owner]), W::splat(face_gap.at_most(0.0)));
            for (edges, mask) in self.hulls[owner].edge_blocks.iter().zip(&mut masks[owner]) {
                let offset = point - load::<D3, W>(&edges.starts);
                let first = load::<D3, W>(&edges.normals[0]).dot(offset);
                *mask = W::bits(first.at_least(load::<D3, W>(&edges.normals[1]).dot(offset)).above(bar));
                counts[owner] += mask.count_ones();
            }
        }
        let few = usize::from(counts[1] < counts[0]);
        let (hull, other, other_masks) = (self.hulls[few], self.hulls[1 - few], &masks[1 - few]);
        let (mut best, mut bar) = (None, face_gap);
        for (block, &(mut mask)) in masks[few].iter().enumerate().take(hull.edge_blocks.len()) {
            while mask != 0 {
                let edge = block * LANES + mask.trailing_zeros() as usize;
                mask &= mask - 1;
                if edge >= hull.edges.len() || bar > self.limit {
                    return best;
                }
                let ridge = Ridge::of(hull, edge, &self.frames[few]);
                if let Some((partner, gap)) = ridge.best_edge::<W>(other, bar, |index| other_masks[index] != 0) {
                    (best, bar) =
                        (Some((Axis::Edges(if few == 0 { [edge, partner] } else { [partner, edge] }), gap)), gap);
                }
            }
        }
        best
    }
}
