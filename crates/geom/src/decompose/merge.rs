//! Joins again the neighbours that a cut parted for the sake of some other hollow.

use super::Job;
use super::guards::{Guard, covered};
use crate::hull::{RoughHull, Roughness};
use crate::limits::MAX_HULL_VERTICES;
use crate::precise::{Point, best_of};

/// The most unions that are tried, which bounds the time where many pieces overlap.
const MAX_TRIALS: usize = 10_000;
const FEW_CORNERS: usize = 12;

/// Joins pairs whose hull covers no guard, those that gain the least volume first. `guards` are sorted along x.
pub(super) fn merge(job: &Job, hulls: Vec<RoughHull>, guards: &[Guard]) -> Vec<RoughHull> {
    let mut pieces: Vec<_> = hulls.into_iter().map(Some).collect();
    let (mut unions, mut listed, mut trials) = (Vec::<(f64, [usize; 2], RoughHull)>::new(), 0, 0);
    loop {
        for (second, b) in pieces.iter().enumerate().skip(listed) {
            for (first, a) in pieces[..second].iter().enumerate() {
                let (Some(a), Some(b)) = (a, b) else { continue };
                if trials < MAX_TRIALS && are_near(a, b, job.tolerance) {
                    trials += 1;
                    let union = union(job, a, b, guards);
                    unions.extend(union.map(|hull| (hull.volume - a.volume - b.volume, [first, second], hull)));
                }
            }
        }
        listed = pieces.len();
        if unions.is_empty() {
            return pieces.into_iter().flatten().collect();
        }
        let (_, pair, hull) = unions.swap_remove(best_of(unions.len(), |i| -unions[i].0).0);
        unions.retain(|(_, other, _)| !other.iter().any(|piece| pair.contains(piece)));
        pair.iter().for_each(|&piece| pieces[piece] = None);
        pieces.push(Some(hull));
    }
}

/// Whether neither the bounds nor a face shows a gap wider than `gap` between them.
fn are_near(a: &RoughHull, b: &RoughHull, gap: f64) -> bool {
    let is_clear = |a: &RoughHull, b: &RoughHull| {
        a.planes.iter().any(|plane| b.corners.iter().all(|&corner| plane.height(corner) > gap))
    };
    (0..3).all(|i| a.bounds[0][i] <= b.bounds[1][i] + gap && b.bounds[0][i] <= a.bounds[1][i] + gap)
        && !is_clear(a, b)
        && !is_clear(b, a)
}

fn union(job: &Job, a: &RoughHull, b: &RoughHull, guards: &[Guard]) -> Option<RoughHull> {
    let points: Vec<Point> = [&a.corners[..], &b.corners].concat();
    let is_clear = |hull: &RoughHull| covered(guards, hull).next().is_none();
    let hull = |max_corners: usize, share: f64| {
        let usual = job.roughness(false);
        Some(RoughHull::new(&points, Roughness { max_corners, tolerance: share * usual.tolerance, ..usual }))
    };
    // Most unions fail, which a few of their corners show.
    hull(FEW_CORNERS, 1.0).filter(is_clear)?;
    // The corners were thinned out once already, and the error must not add up.
    hull(MAX_HULL_VERTICES, 0.5).filter(is_clear)
}
