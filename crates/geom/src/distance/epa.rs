//! EPA, the expanding polytope algorithm (van den Bergen, 2001): the depth of an overlap, in fixed memory.

use super::gjk::{MinkowskiDifference, Nearest};
use super::simplex::{Simplex, Vertex};
use crate::precise::{Precise, best_of};
use arrayvec::ArrayVec;
use scruff_math::Space;

const MAX_VERTICES: usize = 64;
const MAX_SIDES: usize = 2 * MAX_VERTICES;

/// A segment in the plane, a triangle in space.
#[derive(Clone, Copy)]
struct Side<S> {
    corners: [u8; 3],
    normal: Precise<S>,
    offset: f64,
}

/// A convex polytope within `a - b` that holds the origin.
struct Polytope<S> {
    vertices: ArrayVec<Vertex<S>, MAX_VERTICES>,
    sides: ArrayVec<Side<S>, MAX_SIDES>,
    interior: Precise<S>,
}

/// The least translation that parts two cores that touch, from the simplex that GJK ended with.
#[inline(never)]
pub(super) fn penetration<S: Space>(
    difference: &MinkowskiDifference<'_, S>,
    mut simplex: Simplex<S>,
    hint: Precise<S>,
) -> Nearest<S> {
    while simplex.len <= S::DIM {
        let normal = direction_out_of(&simplex, hint);
        let vertex = difference.support(normal);
        let depth = vertex.point.dot(normal);
        // The origin is on the boundary, as it always is when `a - b` is flat.
        if depth <= 4.0 * difference.tolerance || !simplex.push(vertex) {
            return Nearest { distance: -depth, normal, point: simplex.point_on_a() };
        }
    }
    let mut polytope = Polytope::new(&simplex);
    let mut best = Nearest { distance: f64::NEG_INFINITY, normal: Precise::axis(1), point: simplex.point_on_a() };
    loop {
        let side = polytope.sides[best_of(polytope.sides.len(), |i| -polytope.sides[i].offset).0];
        let vertex = difference.support(side.normal);
        let depth = vertex.point.dot(side.normal);
        if depth - side.offset <= 4.0 * difference.tolerance {
            let point = polytope.point_on_a(side.normal * side.offset, side.offset + difference.tolerance);
            return Nearest { distance: -depth, normal: side.normal, point };
        }
        if -depth > best.distance {
            best = Nearest { distance: -depth, normal: side.normal, point: vertex.on_a };
        }
        if !polytope.expand(vertex, 1e-3 * difference.tolerance) {
            return polish(difference, best);
        }
    }
}

/// A unit vector at right angles to the simplex, on the side of `hint`.
fn direction_out_of<S: Space>(simplex: &Simplex<S>, hint: Precise<S>) -> Precise<S> {
    let span = |i: usize| simplex.vertices[i].point - simplex.vertices[0].point;
    let direction = match simplex.len {
        2 => span(1).orthogonal(),
        3 => span(1).cross(span(2)).normalized(),
        _ => hint.normalized(),
    };
    if direction.dot(hint) < 0.0 { -direction } else { direction }
}

/// Improves a way out that the polytope had no room to settle, as deep inside a round shape. Each round pulls the
/// cores just apart along it, and takes the direction between them, which is never a longer way out.
#[cold]
fn polish<S: Space>(difference: &MinkowskiDifference<'_, S>, mut best: Nearest<S>) -> Nearest<S> {
    for _ in 0..32 {
        let pull = best.normal * (1e-3 * difference.size - best.distance);
        let apart = MinkowskiDifference { offset: difference.offset + pull, ..*difference };
        let Ok(Nearest { normal, point, .. }) = apart.gjk(best.normal, f64::INFINITY) else { break };
        let distance = -difference.support(normal).point.dot(normal);
        if distance <= best.distance + difference.tolerance {
            return Nearest { point, ..best };
        }
        best = Nearest { distance, normal, point };
    }
    best
}

impl<S: Space> Polytope<S> {
    #[inline]
    fn new(simplex: &Simplex<S>) -> Self {
        let corners = &simplex.vertices[..=S::DIM];
        let interior =
            corners.iter().fold(Precise::ZERO, |sum, vertex| sum + vertex.point) * (1.0 / corners.len() as f64);
        let mut polytope = Self { vertices: ArrayVec::new(), sides: ArrayVec::new(), interior };
        polytope.vertices.extend(corners.iter().copied());
        for left_out in 0..=S::DIM {
            polytope.add_side([1, 2, 3].map(|step| ((left_out + step) % (S::DIM + 1)) as u8));
        }
        polytope
    }

    /// In the plane the third corner is ignored.
    #[inline]
    fn add_side(&mut self, corners: [u8; 3]) {
        let [a, b, c] = corners.map(|i| self.vertices[usize::from(i)].point);
        let normal = if S::DIM == 2 { (b - a).right() } else { (b - a).cross(c - a) }.normalized();
        let normal = if normal.dot(a - self.interior) < 0.0 { -normal } else { normal };
        self.sides.push(Side { corners, normal, offset: normal.dot(a) });
    }

    /// Replaces the sides that `vertex` stands more than `margin` above with a cone to it. Gives whether it could.
    fn expand(&mut self, vertex: Vertex<S>, margin: f64) -> bool {
        // Bit `j` of entry `i` is set while the ridge between those vertices bounds exactly one removed side.
        let mut rim = [0u64; MAX_VERTICES];
        for index in (0..self.sides.len()).rev() {
            let Side { corners, normal, offset } = self.sides[index];
            if normal.dot(vertex.point) - offset > margin {
                for i in 0..S::DIM {
                    let (from, to) = (corners[i], corners[(i + S::DIM - 2) % S::DIM]);
                    rim[usize::from(from.min(to))] ^= 1 << from.max(to);
                }
                self.sides.swap_remove(index);
            }
        }
        let (tip, ridges) =
            (self.vertices.len(), rim[..self.vertices.len()].iter().map(|bits| bits.count_ones()).sum::<u32>());
        if tip == MAX_VERTICES || ridges == 0 || self.sides.len() + ridges as usize > MAX_SIDES {
            return false;
        }
        self.vertices.push(vertex);
        for (from, mut bits) in (0..).zip(rim).take(tip) {
            while bits != 0 {
                self.add_side([tip as u8, from, bits.trailing_zeros() as u8]);
                bits &= bits - 1;
            }
        }
        true
    }

    /// The point of `a` behind `target`, which lies on one of the sides within `reach`. Several may be coplanar.
    fn point_on_a(&self, target: Precise<S>, reach: f64) -> Precise<S> {
        let mut best = (f64::INFINITY, self.vertices[0].on_a);
        for side in self.sides.iter().filter(|side| side.offset <= reach) {
            let mut simplex = Simplex::default();
            for &corner in &side.corners[..S::DIM] {
                simplex.push(self.vertices[usize::from(corner)]);
            }
            let square = simplex.reduce(target).length_squared();
            if square < best.0 {
                best = (square, simplex.point_on_a());
            }
        }
        best.1
    }
}
