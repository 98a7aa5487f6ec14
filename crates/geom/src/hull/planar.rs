//! The hull of points in the plane.

use crate::limits::MAX_HULL_VERTICES;
use crate::outline::corners;
use crate::precise::{Precise, best_of};
use scruff_math::{Space, Vect};

/// The corners of the hull that stand out by more than `tolerance`, counter-clockwise. `points` are sorted and distinct.
pub(super) fn outline<S: Space>(points: &[Vect<S>], tolerance: f64) -> Vec<Vect<S>> {
    let mut ring = Vec::with_capacity(points.len().min(MAX_HULL_VERTICES) + 1);
    add_half_hull::<S>(&mut ring, points.iter());
    add_half_hull::<S>(&mut ring, points.iter().rev());
    let stands_out = |corner: [Vect<S>; 3]| {
        let [before, at, after] = corner.map(Precise::<S>::of);
        (at - before).wedge(after - before) > tolerance * (after - before).length()
    };
    if ring.len() <= MAX_HULL_VERTICES && corners(&ring).all(stands_out) {
        return ring;
    }
    let precise: Vec<_> = ring.iter().map(|&point| Precise::<S>::of(point)).collect();
    let mut kept = prominent(&precise, tolerance);
    // The corners that `prominent` starts from are kept unseen, and may lie on a straight side.
    while kept.len() > 3 {
        let corner = |i: usize| precise[kept[i % kept.len()]];
        let (before, bulge) = best_of(kept.len(), |i| -height(corner(i), corner(i + 2), corner(i + 1)));
        if -bulge > tolerance {
            break;
        }
        kept.remove((before + 1) % kept.len());
    }
    kept.into_iter().map(|i| ring[i]).collect()
}

/// Adds one side of Andrew's monotone chain, without its last point.
fn add_half_hull<'a, S: Space>(ring: &mut Vec<Vect<S>>, points: impl Iterator<Item = &'a Vect<S>>) {
    let (start, precise) = (ring.len(), Precise::<S>::of);
    for &next in points {
        while let [.., a, b] = ring[start..]
            && (precise(b) - precise(a)).wedge(precise(next) - precise(a)) <= 0.0
        {
            ring.pop();
        }
        ring.push(next);
    }
    ring.pop();
}

/// How far `point` lies to the right of the line from `from` to `to`.
fn height<S: Space>(from: Precise<S>, to: Precise<S>, point: Precise<S>) -> f64 {
    (to - from).right().normalized().dot(point - from)
}

/// The corners of a convex ring that stand out farthest, in order, down to `tolerance` or up to the limit.
fn prominent<S: Space>(ring: &[Precise<S>], tolerance: f64) -> Vec<usize> {
    let farthest_between = |from: usize, to: usize| {
        let (offset, height) =
            best_of(to - from - 1, |i| height(ring[from], ring[to % ring.len()], ring[from + 1 + i]));
        (from + 1 + offset, height)
    };
    let (opposite, _) = best_of(ring.len(), |i| (ring[i] - ring[0]).length_squared());
    let mut kept = vec![0, opposite, ring.len()];
    let mut candidates = vec![farthest_between(0, opposite), farthest_between(opposite, ring.len())];
    while candidates.len() < MAX_HULL_VERTICES {
        let (side, height) = best_of(candidates.len(), |i| candidates[i].1);
        if height <= tolerance {
            break;
        }
        let corner = candidates[side].0;
        candidates[side] = farthest_between(kept[side], corner);
        candidates.insert(side + 1, farthest_between(corner, kept[side + 1]));
        kept.insert(side + 1, corner);
    }
    kept.pop();
    kept
}
