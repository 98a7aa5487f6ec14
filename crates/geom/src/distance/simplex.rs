//! GJK's simplex: the point of a segment, triangle or tetrahedron that is nearest to the origin.

use crate::precise::Precise;
use scruff_math::Space;

/// A point of `a - b`, and the point of `a` that it came from.
#[derive(Clone, Copy, Default)]
pub(super) struct Vertex<S> {
    pub point: Precise<S>,
    pub on_a: Precise<S>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Simplex<S> {
    pub vertices: [Vertex<S>; 4],
    pub len: usize,
    weights: [f64; 4],
}

/// A point of the simplex, and the weight of each vertex in it.
type Blend<S> = (Precise<S>, [f64; 4]);

impl<S: Space> Simplex<S> {
    /// Adds `vertex`, unless it is there already or the simplex is full.
    #[inline]
    pub fn push(&mut self, vertex: Vertex<S>) -> bool {
        if self.len > S::DIM || self.vertices[..self.len].iter().any(|old| old.point == vertex.point) {
            return false;
        }
        (self.vertices[self.len], self.weights[self.len]) = (vertex, 0.0);
        self.len += 1;
        true
    }

    /// Gives the vector from `origin` to the nearest point, and keeps only the vertices that it needs.
    #[inline]
    pub fn reduce(&mut self, origin: Precise<S>) -> Precise<S> {
        let point = |i: usize| self.vertices[i].point - origin;
        let points = [point(0), point(1), point(2), point(3)];
        let (nearest, weights) = match self.len {
            2 => on_segment(&points, 0, 1),
            3 => on_triangle(&points, [0, 1, 2]),
            4 if S::DIM == 3 => on_tetrahedron(&points),
            _ => (points[0], [1.0, 0.0, 0.0, 0.0]),
        };
        let count = std::mem::take(&mut self.len);
        for i in 0..count {
            (self.vertices[self.len], self.weights[self.len]) = (self.vertices[i], weights[i]);
            self.len += usize::from(weights[i] > 0.0);
        }
        nearest
    }

    /// The point of `a` that the last reduction found.
    #[inline]
    pub fn point_on_a(&self) -> Precise<S> {
        (0..self.len).fold(Precise::ZERO, |sum, i| sum + self.vertices[i].on_a * self.weights[i])
    }
}

#[inline(always)]
fn on_segment<S: Space>(points: &[Precise<S>; 4], from: usize, to: usize) -> Blend<S> {
    let span = points[to] - points[from];
    let (along, square) = (-points[from].dot(span), span.length_squared());
    let share = if along <= 0.0 {
        0.0
    } else if along >= square {
        1.0
    } else {
        along / square
    };
    let mut weights = [0.0; 4];
    (weights[from], weights[to]) = (1.0 - share, share);
    (points[from] + span * share, weights)
}

#[inline]
fn on_triangle<S: Space>(points: &[Precise<S>; 4], corners: [usize; 3]) -> Blend<S> {
    let (a, b, c) = (points[corners[0]], points[corners[1]], points[corners[2]]);
    let (ab, ac) = (b - a, c - a);
    let (normal, area) = (ab.cross(ac), ab.wedge(ac));
    // Each share is the area of a corner's opposite part, times that of the whole.
    let share = |u: Precise<S>, v: Precise<S>| if S::DIM == 2 { u.wedge(v) * area } else { u.cross(v).dot(normal) };
    let (whole, of_b, of_c) = (share(ab, ac), share(ac, a), share(a, ab));
    let shares = [whole - of_b - of_c, of_b, of_c];
    let is_sound = whole > DEGENERATE * ab.length_squared() * ac.length_squared();
    if is_sound && shares.iter().all(|&share| share > 0.0) {
        let (mut weights, scale) = ([0.0; 4], 1.0 / whole);
        (0..3).for_each(|i| weights[corners[i]] = shares[i] * scale);
        return (if S::DIM == 2 { Precise::ZERO } else { normal * (normal.dot(a) * scale) }, weights);
    }
    let facing = (0..3).filter(|&i| !is_sound || shares[i] <= 0.0);
    nearest_of(facing.map(|i| on_segment(points, corners[(i + 1) % 3], corners[(i + 2) % 3])))
}

fn on_tetrahedron<S: Space>(points: &[Precise<S>; 4]) -> Blend<S> {
    const OPPOSITE: [[usize; 3]; 4] = [[1, 2, 3], [0, 2, 3], [0, 1, 3], [0, 1, 2]];
    let (u, v, w) = (points[1] - points[0], points[2] - points[0], points[3] - points[0]);
    let normals = [v.cross(w), w.cross(u), u.cross(v)];
    let volume = u.dot(normals[0]);
    let is_sound = volume * volume > DEGENERATE * u.length_squared() * v.length_squared() * w.length_squared();
    let [b, c, d] = normals.map(|normal| -normal.dot(points[0]) * volume);
    let shares = [volume * volume - b - c - d, b, c, d];
    if is_sound && shares.iter().all(|&share| share > 0.0) {
        return (Precise::ZERO, shares.map(|share| share / (volume * volume)));
    }
    nearest_of((0..4).filter(|&i| !is_sound || shares[i] <= 0.0).map(|i| on_triangle(points, OPPOSITE[i])))
}

/// The square of a sine so small that rounding decides which side is which.
const DEGENERATE: f64 = 1e-26;

#[inline(always)]
fn nearest_of<S: Space>(blends: impl Iterator<Item = Blend<S>>) -> Blend<S> {
    let (mut best, mut least) = ((Precise::ZERO, [1.0, 0.0, 0.0, 0.0]), f64::INFINITY);
    for blend in blends {
        if blend.0.length_squared() < least {
            (best, least) = (blend, blend.0.length_squared());
        }
    }
    best
}
