//! A polygon or polyhedron that can be clipped, as bags of directed edges.
//!
//! The edges of a face are in no order. Integrals are signed sums over them, so nothing needs sorting or linking,
//! and faces that rounding has left slightly bent or flush with a plane do no harm. A polygon is a single face.

use super::Submersion;
use super::balls::Balls;
use super::integrals::Integrals;
use super::planes::Cut;
use crate::convex::Convex;
use crate::hull::Plane;
use crate::precise::Precise;
use crate::tessellate::{Detail, FaceSink, tessellate};
use scruff_math::{Space, Vect};

/// Up to this many cuts, trying each on every face costs less than fitting balls around the faces.
const FEW_CUTS: usize = 4;

#[derive(Clone, Copy, Debug)]
pub(super) struct Edge<S: Space> {
    pub from: Precise<S>,
    pub to: Precise<S>,
    /// Whether a cut made this side of a polygon, or the face of a polyhedron that it bounds.
    pub is_cut: bool,
}

/// A run of edges, which may grow up to `limit`. A face that is clipped away stays as an empty run.
#[derive(Clone, Copy, Debug)]
struct Face {
    start: usize,
    end: usize,
    limit: usize,
}

#[derive(Debug, Default)]
pub(super) struct Polytope<S: Space> {
    edges: Vec<Edge<S>>,
    faces: Vec<Face>,
    // Working space.
    balls: Balls,
    near: Vec<usize>,
    kept: Vec<Edge<S>>,
    lid: Vec<Edge<S>>,
    exits: Vec<Precise<S>>,
    entries: Vec<Precise<S>>,
    points: Vec<Precise<S>>,
}

impl<S: Space> FaceSink<S> for Polytope<S> {
    #[inline(always)]
    fn add_face(&mut self, corners: impl IntoIterator<Item = Precise<S>>) {
        let (mut corners, start) = (corners.into_iter(), self.edges.len());
        let Some(first) = corners.next() else { return };
        let mut from = first;
        let mut reach = |to: Precise<S>| {
            if to != from {
                self.edges.push(Edge { from, to, is_cut: false });
            }
            from = to;
        };
        corners.for_each(&mut reach);
        reach(first);
        self.faces.push(Face { start, end: self.edges.len(), limit: self.edges.len() });
    }
}

impl<S: Space> Polytope<S> {
    /// Replaces the polytope with `solid`, or if that is curved, with one inside it.
    pub fn set(&mut self, solid: &Convex<S>, detail: Detail) {
        self.clear();
        let mut points = std::mem::take(&mut self.points);
        tessellate(solid, detail, &mut points, self);
        self.points = points;
    }

    pub fn clear(&mut self) {
        self.edges.clear();
        self.faces.clear();
    }

    /// The edges of each face, of which there is at least one.
    pub fn faces(&self) -> impl Iterator<Item = &[Edge<S>]> {
        self.faces.iter().filter(|face| face.start < face.end).map(|face| &self.edges[face.start..face.end])
    }

    pub fn transform(&mut self, map: impl Fn(Precise<S>) -> Precise<S>) {
        self.edges.iter_mut().for_each(|edge| (edge.from, edge.to) = (map(edge.from), map(edge.to)));
    }

    /// Removes what lies beyond any of the cuts.
    pub fn clip(&mut self, cuts: &[Cut<S>]) {
        let has_balls = S::DIM == 3 && cuts.len() > FEW_CUTS;
        self.balls.clear();
        if has_balls {
            (0..self.faces.len()).for_each(|face| self.fit_ball(face));
        }
        // Neighbours in the list are nearly parallel. Scattered, each soon has only a small cap left to cut off.
        let span = cuts.len().next_power_of_two();
        let scattered = (0..span).map(|index| index.reverse_bits().rotate_left(span.trailing_zeros()));
        for Cut { plane, .. } in scattered.filter_map(|index| cuts.get(index)) {
            self.near.clear();
            if has_balls {
                self.balls.reaching(plane, &mut self.near);
            } else {
                self.near.extend(0..self.faces.len());
            }
            self.clip_near_faces(plane, has_balls);
        }
    }

    fn clip_near_faces(&mut self, plane: &Plane<S>, has_balls: bool) {
        let (normal, offset) = (Precise::of(plane.normal), f64::from(plane.offset));
        for index in 0..self.near.len() {
            let face = self.near[index];
            if self.clip_face(face, |point| normal.dot(point) - offset) && has_balls {
                self.fit_ball(face);
            }
        }
        if S::DIM == 3 && !self.lid.is_empty() {
            std::mem::swap(&mut self.kept, &mut self.lid);
            self.faces.push(Face { start: 0, end: 0, limit: 0 });
            self.store_kept(self.faces.len() - 1);
            if has_balls {
                self.fit_ball(self.faces.len() - 1);
            }
        }
        self.lid.clear();
    }

    /// Gives whether the face has changed.
    #[inline(always)]
    fn clip_face(&mut self, face: usize, height: impl Fn(Precise<S>) -> f64 + Copy) -> bool {
        let Face { start, end, .. } = self.faces[face];
        let beyond = self.edges[start..end].iter().filter(|edge| height(edge.from) > 0.0).count();
        if beyond == 0 {
            return false;
        }
        if beyond < end - start {
            (start..end).for_each(|index| self.clip_edge(self.edges[index], height));
        }
        // All the crossings lie on one line, so it does not matter which exit is joined to which entry.
        while let (Some(from), Some(to)) = (self.exits.pop(), self.entries.pop()) {
            self.kept.push(Edge { from, to, is_cut: S::DIM == 2 || self.edges[start].is_cut });
            self.lid.push(Edge { from: to, to: from, is_cut: true });
        }
        self.store_kept(face);
        true
    }

    /// Makes the kept edges those of `face`: in its old place if they fit.
    #[inline(always)]
    fn store_kept(&mut self, face: usize) {
        let (face, count) = (&mut self.faces[face], self.kept.len());
        if face.start + count <= face.limit {
            self.edges[face.start..face.start + count].copy_from_slice(&self.kept);
        } else {
            (face.start, face.limit) = (self.edges.len(), self.edges.len() + count);
            self.edges.extend_from_slice(&self.kept);
        }
        face.end = face.start + count;
        self.kept.clear();
    }

    #[inline(always)]
    fn fit_ball(&mut self, face: usize) {
        let Face { start, end, .. } = self.faces[face];
        self.balls.fit(face, self.edges[start..end].iter().map(|edge| edge.from));
    }

    #[inline(always)]
    fn clip_edge(&mut self, edge: Edge<S>, height: impl Fn(Precise<S>) -> f64) {
        let (from, to) = ((edge.from, height(edge.from)), (edge.to, height(edge.to)));
        // From the inner end, so that both faces on an edge get the same bits.
        let crossing = |(inner, depth): (Precise<S>, f64), (outer, rise): (Precise<S>, f64)| {
            inner + (outer - inner) * (depth / (depth - rise))
        };
        match (from.1 > 0.0, to.1 > 0.0) {
            (false, false) => self.kept.push(edge),
            (false, true) => {
                self.exits.push(crossing(from, to));
                self.kept.push(Edge { to: crossing(from, to), ..edge });
            }
            (true, false) => {
                self.entries.push(crossing(to, from));
                self.kept.push(Edge { from: crossing(to, from), ..edge });
            }
            (true, true) => {}
        }
    }

    /// Its volume and centroid, with the cuts for its waterplane. `None` unless the volume is above `noise`.
    pub fn integrate(&self, up: Vect<S>, noise: f64) -> Option<Submersion<S>> {
        let (origin, up, mut sums) = (self.faces().next()?[0].from, Precise::of(up), Integrals::<S>::default());
        for face in self.faces() {
            let pivot = face[0].from - origin;
            // In space, an edge that meets the pivot spans no area with it.
            for edge in face[S::DIM - 2..].iter().filter(|edge| S::DIM == 2 || edge.to != face[0].from) {
                let (from, to) = (edge.from - origin, edge.to - origin);
                let area = if S::DIM == 2 { (to - from).right() } else { (from - pivot).cross(to - pivot) * 0.5 };
                let volume = from.dot(area);
                sums.volume += volume;
                sums.first += (pivot + from + to) * volume;
                match (edge.is_cut, S::DIM) {
                    (false, _) => {}
                    (true, 2) => sums.waterplane.add_simplex([from, to], area.dot(up)),
                    (true, _) => sums.waterplane.add_simplex([pivot, from, to], area.dot(up)),
                }
            }
        }
        sums.volume /= S::DIM as f64;
        sums.first = sums.first * (1.0 / (S::DIM * (S::DIM + 1)) as f64);
        sums.finish(origin, noise)
    }
}
