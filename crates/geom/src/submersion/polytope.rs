//! A polygon or polyhedron that can be clipped, as bags of directed edges.
//!
//! The edges of a face are in no order. Integrals are signed sums over them, so nothing needs sorting or linking,
//! and faces that rounding has left slightly bent or flush with a plane do no harm. A polygon is a single face.

use super::Submersion;
use super::integrals::Integrals;
use super::tessellate::Detail;
use crate::hull::Plane;
use crate::precise::Precise;
use scruff_math::{Space, Vect};

#[derive(Clone, Copy, Debug)]
pub(super) struct Edge<S: Space> {
    pub from: Precise<S>,
    pub to: Precise<S>,
    /// Whether a cut made this side of a polygon, or the face of a polyhedron that it bounds.
    pub is_cut: bool,
}

#[derive(Debug, Default)]
pub(super) struct Polytope<S: Space> {
    edges: Vec<Edge<S>>,
    /// Where each face's edges end.
    ends: Vec<usize>,
    /// How closely curves are followed as faces are added.
    pub detail: Detail,
    // Working space.
    kept: Vec<Edge<S>>,
    lid: Vec<Edge<S>>,
    exits: Vec<Precise<S>>,
    entries: Vec<Precise<S>>,
    pub points: Vec<Precise<S>>,
}

impl<S: Space> Polytope<S> {
    pub fn clear(&mut self) {
        self.edges.clear();
        self.ends.clear();
    }

    /// Adds a face whose corners run counter-clockwise, seen from outside.
    pub fn add_face(&mut self, corners: impl IntoIterator<Item = Precise<S>>) {
        let mut corners = corners.into_iter();
        let Some(first) = corners.next() else { return };
        let mut from = first;
        for to in corners.chain([first]) {
            if to != from {
                self.edges.push(Edge { from, to, is_cut: false });
            }
            from = to;
        }
        end_face(&self.edges, &mut self.ends);
    }

    /// The edges of each face, of which there is at least one.
    pub fn faces(&self) -> impl Iterator<Item = &[Edge<S>]> {
        let starts = std::iter::once(&0).chain(&self.ends);
        starts.zip(&self.ends).map(|(&start, &end)| &self.edges[start..end])
    }

    pub fn transform(&mut self, map: impl Fn(Precise<S>) -> Precise<S>) {
        self.edges.iter_mut().for_each(|edge| (edge.from, edge.to) = (map(edge.from), map(edge.to)));
    }

    /// Removes what lies beyond `plane`.
    pub fn clip(&mut self, plane: &Plane<S>) {
        let (normal, offset) = (Precise::of(plane.normal), f64::from(plane.offset));
        let height = |point: Precise<S>| normal.dot(point) - offset;
        if !self.edges.iter().any(|edge| height(edge.from) > 0.0) {
            return;
        }
        let (mut start, mut faces) = (0, 0);
        for face in 0..self.ends.len() {
            let (end, kept_before) = (self.ends[face], self.kept.len());
            for index in start..end {
                self.clip_edge(self.edges[index], height);
            }
            // All the crossings lie on one line, so it does not matter which exit is joined to which entry.
            for (from, to) in self.exits.drain(..).zip(self.entries.drain(..)) {
                self.kept.push(Edge { from, to, is_cut: S::DIM == 2 || self.edges[start].is_cut });
                self.lid.push(Edge { from: to, to: from, is_cut: true });
            }
            self.ends[faces] = self.kept.len();
            (start, faces) = (end, faces + usize::from(self.kept.len() > kept_before));
        }
        self.ends.truncate(faces);
        self.kept.extend(self.lid.drain(..).filter(|_| S::DIM == 3));
        end_face(&self.kept, &mut self.ends);
        std::mem::swap(&mut self.edges, &mut self.kept);
        self.kept.clear();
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
        let (origin, up, mut sums) = (self.edges.first()?.from, Precise::of(up), Integrals::<S>::default());
        for face in self.faces() {
            let pivot = face[0].from - origin;
            for edge in face {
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

/// Makes a face of the edges that belong to none yet.
fn end_face<S: Space>(edges: &[Edge<S>], ends: &mut Vec<usize>) {
    if edges.len() > ends.last().copied().unwrap_or(0) {
        ends.push(edges.len());
    }
}
