//! Splits a flat outline into convex parts that keep its vertices, so that neighbours still share whole edges.

use crate::precise::{Precise, best_of};
use scruff_math::D2;

pub(crate) type Point = Precise<D2>;

/// Which parts may be joined into one.
#[derive(Clone, Copy)]
pub(crate) struct Joining {
    pub max_corners: usize,
    /// The sine of the least left turn that a corner must make.
    pub least_turn: f64,
}

/// The sine of the left turn at `b`.
pub(crate) fn turn(a: Point, b: Point, c: Point) -> f64 {
    (b - a).normalized().wedge((c - b).normalized())
}

/// The convex parts of a counter-clockwise outline, as indices into it: ears are clipped, and then joined again
/// wherever that stays convex (Hertel and Mehlhorn, 1983). Gives nothing if the outline is too tangled to clip.
pub(crate) fn convex_parts(points: &[Point], joining: Joining) -> Option<Vec<Vec<usize>>> {
    let mut parts = clip_ears(points)?;
    // An ear's diagonal joins its last corner to its first, and is a side of one later triangle.
    let has_side =
        |part: &[usize], from, to| (0..part.len()).find(|&i| part[i] == from && part[(i + 1) % part.len()] == to);
    for ear in 0..parts.len() {
        let (first, last) = (parts[ear][0], parts[ear][parts[ear].len() - 1]);
        let later = (ear + 1..parts.len()).find_map(|other| Some((other, has_side(&parts[other], first, last)?)));
        let Some((other, at)) = later else { continue };
        let mut joined = parts[other].clone();
        joined.splice(at + 1..at + 1, parts[ear][1..parts[ear].len() - 1].iter().copied());
        let corner = |i: usize| points[joined[i % joined.len()]];
        let is_convex = |i: usize| turn(corner(i + joined.len() - 1), corner(i), corner(i + 1)) >= joining.least_turn;
        if joined.len() <= joining.max_corners && is_convex(at) && is_convex(at + parts[ear].len() - 1) {
            parts[other] = joined;
            parts[ear].clear();
        }
    }
    parts.retain(|part| !part.is_empty());
    Some(parts)
}

/// Triangles in the order they are clipped, shortest diagonal first.
fn clip_ears(points: &[Point]) -> Option<Vec<Vec<usize>>> {
    let mut ring: Vec<_> = (0..points.len()).collect();
    let score_all = |ring: &[usize]| (0..ring.len()).map(|at| ear_score(points, ring, at)).collect::<Vec<_>>();
    let (mut scores, mut triangles) = (score_all(&ring), Vec::new());
    let mut rescores = 0..8;
    while ring.len() >= 3 {
        let (at, score) = best_of(ring.len(), |at| scores[at]);
        if score == f64::NEG_INFINITY {
            // Only where the outline touches itself can clipping free an ear that is not next to it.
            let has_area = |at: usize| signed_area(around(&ring, at).map(|i| points[i])) != 0.0;
            if !(0..ring.len()).any(has_area) {
                break;
            }
            rescores.next()?;
            scores = score_all(&ring);
            continue;
        }
        triangles.push(around(&ring, at).to_vec());
        ring.remove(at);
        scores.remove(at);
        for neighbour in [at + ring.len() - 1, at].map(|at| at % ring.len()) {
            scores[neighbour] = ear_score(points, &ring, neighbour);
        }
    }
    Some(triangles)
}

fn around(ring: &[usize], at: usize) -> [usize; 3] {
    [at + ring.len() - 1, at, at + 1].map(|at| ring[at % ring.len()])
}

fn signed_area([a, b, c]: [Point; 3]) -> f64 {
    (b - a).wedge(c - a)
}

/// Higher for a better ear, and minus infinity for a corner that is none.
fn ear_score(points: &[Point], ring: &[usize], at: usize) -> f64 {
    let [a, b, c] = around(ring, at).map(|i| points[i]);
    // A vertex that rounding has put just past the diagonal blocks it too, or a sliver would be left.
    let margin = -1e-6 * (c - a).length_squared();
    let is_within = |p: Point, margin: f64| {
        signed_area([a, b, p]) >= 0.0 && signed_area([b, c, p]) >= 0.0 && signed_area([c, a, p]) >= margin
    };
    let is_blocked = |margin| ring.iter().map(|&i| points[i]).any(|p| is_within(p, margin) && ![a, b, c].contains(&p));
    if signed_area([a, b, c]) > -margin && !is_blocked(margin) {
        1.0 / (c - a).length_squared()
    } else if signed_area([a, b, c]) > 0.0 && !is_blocked(0.0) {
        -(c - a).length_squared()
    } else {
        f64::NEG_INFINITY
    }
}

/// The first two edges of a closed outline that meet anywhere but at the corner between neighbours.
pub(crate) fn crossing(points: &[Point]) -> Option<[usize; 2]> {
    let edge = |i: usize| [points[i], points[(i + 1) % points.len()]];
    let straddles = |[a, b]: [Point; 2], [c, d]: [Point; 2]| signed_area([a, b, c]) * signed_area([a, b, d]) <= 0.0;
    let is_before = |these: [Point; 2], those: [Point; 2], axis: usize| {
        these.iter().all(|this| those.iter().all(|that| this[axis] < that[axis]))
    };
    let meet = |i: usize, j: usize| {
        let (first, second) = (edge(i), edge(j));
        if j == i + 1 || (i == 0 && j == points.len() - 1) {
            let (u, v) = (first[1] - first[0], second[1] - second[0]);
            return u.wedge(v) == 0.0 && u.dot(v) < 0.0;
        }
        let apart = |axis| is_before(first, second, axis) || is_before(second, first, axis);
        !apart(0) && !apart(1) && straddles(first, second) && straddles(second, first)
    };
    (0..points.len()).find_map(|i| (i + 1..points.len()).find(|&j| meet(i, j)).map(|j| [i, j]))
}
