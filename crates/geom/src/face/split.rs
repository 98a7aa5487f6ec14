//! Splits a concave face into convex parts: ear clipping, then Hertel and Mehlhorn's removal of needless diagonals.

use super::outline::area_normal;
use super::precise::{Flat, Point, turn};
use scruff_math::Vec3;

/// Convex polygons with disjoint interiors that make up `face`, as indices into it, wound as it is.
///
/// A convex face is its own only part, and one without area has none. Every vertex is kept, collinear or not, so
/// each edge of the face is an edge of exactly one part. There are at most four times as many parts as need be.
pub fn convex_parts(face: &[Vec3]) -> Vec<Vec<u32>> {
    let Some(normal) = area_normal(face, Point::of) else { return Vec::new() };
    if is_convex(face, normal) {
        return vec![(0..face.len() as u32).collect()];
    }
    let mut rings = Rings::new(face.iter().map(flattener(normal)).collect());
    let diagonals = rings.clip_ears();
    for diagonal in diagonals {
        rings.remove_if_needless(diagonal);
    }
    rings.into_parts()
}

pub(super) fn is_convex(face: &[Vec3], normal: Point) -> bool {
    let [.., before, last] = face else { return true };
    let flatten = flattener(normal);
    let (mut a, mut b) = (flatten(before), flatten(last));
    // A repeated vertex would hide the turn that is made at it.
    if let Some(distinct) = face.iter().rev().map(&flatten).find(|&vertex| vertex != b) {
        a = distinct;
    }
    face.iter().map(flatten).all(|c| {
        let turns_left = turn(a, b, c) >= 0.0;
        if c != b {
            (a, b) = (b, c);
        }
        turns_left
    })
}

/// Drops the coordinate that `normal` is longest on, so that the face winds counter-clockwise.
fn flattener(normal: Point) -> impl Fn(&Vec3) -> Flat {
    let [x, y, z] = normal.axes_by_length();
    let (x, y) = if normal.0[z] < 0.0 { (y, x) } else { (x, y) };
    move |vertex| [vertex[x].into(), vertex[y].into()]
}

/// A vertex as one polygon sees it, which also stands for the edge that leaves it.
#[derive(Clone, Copy)]
struct Corner {
    vertex: usize,
    previous: usize,
    next: usize,
    live: bool,
}

/// Polygons as linked rings of corners.
struct Rings {
    points: Vec<Flat>,
    corners: Vec<Corner>,
}

impl Rings {
    fn new(points: Vec<Flat>) -> Self {
        let count = points.len();
        let corner = |i| Corner { vertex: i, previous: (i + count - 1) % count, next: (i + 1) % count, live: true };
        Self { points, corners: (0..count).map(corner).collect() }
    }

    fn point(&self, corner: usize) -> Flat {
        self.points[self.corners[corner].vertex]
    }

    fn triangle(&self, corner: usize) -> [Flat; 3] {
        let Corner { previous, next, .. } = self.corners[corner];
        [previous, corner, next].map(|corner| self.point(corner))
    }

    fn link(&mut self, from: usize, to: usize) {
        (self.corners[from].next, self.corners[to].previous) = (to, from);
    }

    /// Cuts the outline into triangles, and gives both sides of each cut.
    fn clip_ears(&mut self) -> Vec<[usize; 2]> {
        // Only a vertex that is not strictly convex can be the first to poke into an ear.
        let is_dent = |&corner: &usize| matches!(self.triangle(corner), [a, b, c] if turn(a, b, c) <= 0.0);
        let dents: Vec<Flat> = (0..self.points.len()).filter(is_dent).map(|corner| self.point(corner)).collect();
        let (mut corner, mut left, mut misses, mut diagonals) = (0, self.points.len(), 0, Vec::new());
        // Only a tangled outline runs out of ears; the rest of it stays one part.
        while left > 3 && misses < left {
            let next = self.corners[corner].next;
            if is_ear(self.triangle(corner), &dents) {
                diagonals.push(self.cut_off(corner));
                // Skipping a corner gives stout triangles and not a fan.
                (corner, left, misses) = (self.corners[next].next, left - 1, 0);
            } else {
                (corner, misses) = (next, misses + 1);
            }
        }
        diagonals
    }

    fn cut_off(&mut self, tip: usize) -> [usize; 2] {
        let Corner { previous, next, .. } = self.corners[tip];
        let (inner, outer) = (self.corners.len(), self.corners.len() + 1);
        self.corners.extend([self.corners[next], self.corners[previous]]);
        self.link(self.corners[previous].previous, outer);
        self.link(outer, next);
        self.link(tip, inner);
        self.link(inner, previous);
        [inner, outer]
    }

    fn remove_if_needless(&mut self, sides: [usize; 2]) {
        let [one, other] = sides.map(|side| self.corners[side]);
        let joins = [(one.previous, other.next), (other.previous, one.next)];
        let stays_convex = |&(from, to): &(usize, usize)| {
            turn(self.point(from), self.point(to), self.point(self.corners[to].next)) >= 0.0
        };
        if joins.iter().all(stays_convex) {
            for (side, (from, to)) in sides.into_iter().zip(joins) {
                self.corners[side].live = false;
                self.link(from, to);
            }
        }
    }

    fn into_parts(mut self) -> Vec<Vec<u32>> {
        let mut parts = Vec::new();
        for mut corner in 0..self.corners.len() {
            let mut part = Vec::new();
            while std::mem::take(&mut self.corners[corner].live) {
                part.push(self.corners[corner].vertex as u32);
                corner = self.corners[corner].next;
            }
            if !part.is_empty() {
                parts.push(part);
            }
        }
        parts
    }
}

fn is_ear([a, b, c]: [Flat; 3], dents: &[Flat]) -> bool {
    let pokes_in =
        |&p: &Flat| turn(c, a, p) >= 0.0 && turn(a, b, p) >= 0.0 && turn(b, c, p) >= 0.0 && p != a && p != b && p != c;
    turn(a, b, c) > 0.0 && !dents.iter().any(pokes_in)
}
