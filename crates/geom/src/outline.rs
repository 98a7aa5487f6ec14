//! Closed outlines in 2D: their corners, their crossings, and their convex parts by ear clipping. Concave polygons,
//! the faces of meshes and face test 4 are all split here.

use crate::precise::{Flat, at_least, at_most, best_of};

/// Which parts may be joined into one.
#[derive(Clone, Copy)]
pub(crate) struct Joining {
    pub max_corners: usize,
    /// The sine of the least left turn that a corner must make.
    pub least_turn: f64,
}

/// A triangle that is cut off the outline, by the diagonal from its last corner to its first.
struct Ear {
    corners: Vec<usize>,
    /// The later ear on the other side of that diagonal.
    across: Option<usize>,
}

/// Each item of a closed outline, between the one before it and the one after.
#[inline(always)]
pub(crate) fn corners<T: Copy>(ring: &[T]) -> impl Iterator<Item = [T; 3]> {
    (0..ring.len()).map(|at| corner(ring, at))
}

#[inline(always)]
pub(crate) fn corner<T: Copy>(ring: &[T], at: usize) -> [T; 3] {
    let last = ring.len() - 1;
    [ring[if at == 0 { last } else { at - 1 }], ring[at], ring[if at == last { 0 } else { at + 1 }]]
}

/// Twice the area of a triangle: positive where the path through its corners turns left.
#[inline(always)]
pub(crate) fn signed_area([a, b, c]: [Flat; 3]) -> f64 {
    (b - a).wedge(c - a)
}

/// The sine of the left turn at the middle point. It is exactly zero on a straight line.
#[inline]
pub(crate) fn turn([a, b, c]: [Flat; 3]) -> f64 {
    signed_area([a, b, c]) / at_least(((b - a).length_squared() * (c - b).length_squared()).sqrt(), f64::MIN_POSITIVE)
}

/// The convex parts of a counter-clockwise outline, as indices into it: ears are clipped, and then joined again
/// wherever that stays convex (Hertel and Mehlhorn, 1983). An outline that is too tangled to clip has none.
///
/// Every vertex is kept, so that neighbouring faces still share whole edges. No point may equal the one before it.
pub(crate) fn convex_parts(points: &[Flat], joining: Joining) -> Vec<Vec<usize>> {
    let mut ears = clip_ears(points).unwrap_or_default();
    for index in 0..ears.len() {
        let Some(Ok([ear, other])) = ears[index].across.map(|other| ears.get_disjoint_mut([index, other])) else {
            continue;
        };
        let (part, other) = (&mut ear.corners, &mut other.corners);
        let Some(at) = other.iter().position(|&vertex| vertex == part[0]) else { continue };
        let ([before, first, last], inner) = (corner(other, at), &part[1..part.len() - 1]);
        let after = other[(at + 2) % other.len()];
        let is_convex = |corner: [usize; 3]| turn(corner.map(|i| points[i])) >= joining.least_turn;
        if other.len() + inner.len() <= joining.max_corners
            && is_convex([before, first, inner[0]])
            && is_convex([inner[inner.len() - 1], last, after])
        {
            other.splice(at + 1..at + 1, inner.iter().copied());
            part.clear();
        }
    }
    ears.into_iter().map(|ear| ear.corners).filter(|part| !part.is_empty()).collect()
}

/// Ears in the order they are clipped, shortest diagonal first.
fn clip_ears(points: &[Flat]) -> Option<Vec<Ear>> {
    let mut ring: Vec<_> = (0..points.len()).collect();
    // Only a vertex that is not plainly convex can be the first to poke into an ear.
    let mut dents: Vec<_> = (0..points.len()).filter(|&at| turn(corner(points, at)) < 1e-3).collect();
    let score_all = |ring: &[usize], dents: &[usize]| -> Vec<_> {
        corners(ring).map(|corner| ear_score(points, corner, dents)).collect()
    };
    let (mut scores, mut ears, mut rescores) = (score_all(&ring, &dents), Vec::<Ear>::with_capacity(ring.len()), 0..8);
    // For each vertex, the ear whose diagonal is now the side that leaves it.
    let mut diagonals = vec![None::<usize>; points.len()];
    while ring.len() >= 3 {
        let (at, score) = best_of(ring.len(), |at| scores[at]);
        if score == f64::NEG_INFINITY {
            // Only where the outline touches itself can clipping free an ear that is not next to it.
            if corners(&ring).all(|corner| signed_area(corner.map(|i| points[i])) == 0.0) {
                break;
            }
            rescores.next()?;
            scores = score_all(&ring, &dents);
            continue;
        }
        let (triangle, index) = (corner(&ring, at), ears.len());
        // The last triangle has three sides on the ring, and the others two.
        let sides = &triangle[..if ring.len() == 3 { 3 } else { 2 }];
        sides.iter().filter_map(|&from| diagonals[from]).for_each(|earlier| ears[earlier].across = Some(index));
        diagonals[triangle[0]] = Some(index);
        ears.push(Ear { corners: triangle.to_vec(), across: None });
        ring.remove(at);
        scores.remove(at);
        if let Ok(dent) = dents.binary_search(&triangle[1]) {
            dents.remove(dent);
        }
        for neighbour in [at + ring.len() - 1, at].map(|at| at % ring.len()) {
            scores[neighbour] = ear_score(points, corner(&ring, neighbour), &dents);
        }
    }
    Some(ears)
}

/// Higher for a better ear, and minus infinity for a corner that is none.
fn ear_score(points: &[Flat], corner: [usize; 3], dents: &[usize]) -> f64 {
    let [a, b, c] = corner.map(|i| points[i]);
    // A vertex that rounding has put just past the diagonal blocks it too, or a sliver would be left.
    let margin = -1e-6 * (c - a).length_squared();
    let is_within = |p: Flat, margin: f64| {
        (signed_area([a, b, p]) >= 0.0) & (signed_area([b, c, p]) >= 0.0) & (signed_area([c, a, p]) >= margin)
    };
    let is_blocked = |margin| dents.iter().map(|&i| points[i]).any(|p| is_within(p, margin) && ![a, b, c].contains(&p));
    if signed_area([a, b, c]) > -margin && !is_blocked(margin) {
        1.0 / (c - a).length_squared()
    } else if signed_area([a, b, c]) > 0.0 && !is_blocked(0.0) {
        -(c - a).length_squared()
    } else {
        f64::NEG_INFINITY
    }
}

/// The first two edges of a closed outline that meet anywhere but at the corner between neighbours.
pub(crate) fn crossing(points: &[Flat]) -> Option<[usize; 2]> {
    let edge = |i: usize| [points[i], corner(points, i)[2]];
    let straddles = |[a, b]: [Flat; 2], [c, d]: [Flat; 2]| signed_area([a, b, c]) * signed_area([a, b, d]) <= 0.0;
    let meet = |&[i, j]: &[usize; 2]| {
        let (first, second) = (edge(i), edge(j));
        if j == i + 1 || (i == 0 && j == points.len() - 1) {
            let (u, v) = (first[1] - first[0], second[1] - second[0]);
            return u.wedge(v) == 0.0 && u.dot(v) < 0.0;
        }
        straddles(first, second) && straddles(second, first)
    };
    // Only edges whose bounds overlap can meet, and those are found by a sweep along x.
    let bounds = |[a, b]: [Flat; 2]| [at_most, at_least].map(|pick| Flat::from_fn(|axis| pick(a[axis], b[axis])));
    let mut sorted: Vec<_> = (0..points.len()).map(|i| (bounds(edge(i)), i)).collect();
    sorted.sort_unstable_by(|([a, _], _), ([b, _], _)| a[0].total_cmp(&b[0]));
    let pairs = sorted.iter().enumerate().flat_map(|(place, &([low, high], i))| {
        let later = sorted[place + 1..].iter().take_while(move |([start, _], _)| start[0] <= high[0]);
        let near = later.filter(move |([start, end], _)| (start[1] <= high[1]) & (low[1] <= end[1]));
        near.map(move |&(_, j)| [i.min(j), i.max(j)])
    });
    pairs.filter(meet).min()
}
