//! The hull of points in the plane.

use super::Seed;
use crate::limits::MAX_HULL_VERTICES;
use crate::precise::{Precise, best_of};
use scruff_math::Space;

/// The corners of the hull, counter-clockwise. `points` are sorted and distinct.
pub(super) fn outline<S: Space>(points: &[Precise<S>], seed: &Seed) -> Vec<usize> {
    let mut ring = half_hull(points, 0..points.len());
    ring.extend(half_hull(points, (0..points.len()).rev()));
    let kept = prominent(&ring.iter().map(|&i| points[i]).collect::<Vec<_>>(), seed.tolerance);
    let mut outline: Vec<_> = kept.into_iter().map(|i| ring[i]).collect();
    // The corners that `prominent` starts from are kept unseen, and may lie on a straight side.
    while outline.len() > 3 {
        let corner = |i: usize| points[outline[i % outline.len()]];
        let (before, bulge) = best_of(outline.len(), |i| -height(corner(i), corner(i + 2), corner(i + 1)));
        if -bulge > seed.tolerance {
            break;
        }
        outline.remove((before + 1) % outline.len());
    }
    outline
}

/// One side of Andrew's monotone chain, without its last point.
fn half_hull<S: Space>(points: &[Precise<S>], order: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut chain: Vec<usize> = Vec::new();
    for next in order {
        while let [.., a, b] = chain[..]
            && (points[b] - points[a]).wedge(points[next] - points[a]) <= 0.0
        {
            chain.pop();
        }
        chain.push(next);
    }
    chain.pop();
    chain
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
