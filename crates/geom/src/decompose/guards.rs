//! Guards: points of free space, at the tolerance from the mesh, that no piece may cover.
//!
//! A convex piece that reaches farther from the mesh than the tolerance must cross the surface that they sample. So
//! they find a hole in a thin plate as well as a shallow dish, and pass over slits that nothing fits in.

use super::model::Model;
use super::soup::{area, corners};
use super::tree::Tree;
use crate::hull::RoughHull;
use crate::precise::{Point, at_least, best_of};

/// About the most guards, which bounds the time at a fine tolerance.
const MAX_GUARDS: f64 = 60_000.0;
/// About the most places that are tried along the sides of slender triangles.
const MAX_PLACES: f64 = 1e6;
/// The share of the tolerance that must be free all around a guard. Curved hollows leave a little less than all.
const CLEARANCE: f64 = 0.9;

#[derive(Clone, Copy)]
pub(super) struct Guard {
    pub at: Point,
    /// The direction from the mesh to it.
    pub away: Point,
}

/// The places within `hull` where a guard may stand, about evenly spaced.
pub(super) fn candidates(model: &Model, hull: &RoughHull, tolerance: f64) -> Vec<Guard> {
    let triangles = || model.triangles.iter().map(|&triangle| corners(&model.points, triangle));
    let length: f64 = triangles().map(|[a, b, _]| (b - a).length()).sum();
    let spacing = at_least(tolerance, (model.area(0..model.triangles.len()) / MAX_GUARDS).sqrt());
    let (step, mut found, mut barrier) = (at_least(spacing, length / MAX_PLACES), Vec::new(), 0);
    let mut offer = |foot: Point, away: Point| {
        // What kept out the last place mostly keeps out the next.
        let at = foot + away * tolerance;
        if hull.planes[barrier].height(at) <= 0.0 {
            match hull.planes.iter().position(|plane| plane.height(at) > 0.0) {
                Some(plane) => barrier = plane,
                None => found.push(Guard { at, away }),
            }
        }
    };
    for (index, triangle) in triangles().enumerate() {
        let (normal, is_sheet) = (area(triangle).normalized(), model.sheets.contains(&index));
        spread_over(triangle, step, |foot| {
            offer(foot, normal);
            is_sheet.then(|| offer(foot, -normal));
        });
        // A sheet has no sides of its own, to guard its holes and notches.
        for [_, from, to] in crate::outline::corners(&triangle).filter(|_| is_sheet) {
            let away = (to - from).cross(normal).normalized();
            shares((to - from).length(), step).for_each(|share| offer(from + (to - from) * share, away));
        }
    }
    let key = |guard: &Guard| {
        let cell = [0, 1, 2].map(|axis| (guard.at[axis] / spacing).floor() as i32);
        (cell, [0, 1, 2].map(|axis| (1.5 * guard.away[axis]) as i8))
    };
    found.sort_by_cached_key(key);
    found.dedup_by_key(|guard| key(guard));
    found
}

/// Keeps the guards that stand in free space.
pub(super) fn retain_free(guards: &mut Vec<Guard>, model: &Model, tree: &Tree, tolerance: f64) {
    let shells = 0..model.sheets.start;
    guards.retain(|guard| !tree.is_near(guard.at, CLEARANCE * tolerance) && !tree.encloses(&shells, guard.at));
}

/// Those of `guards`, which are sorted along x, that `hull` holds.
pub(super) fn covered(guards: &[Guard], hull: &RoughHull) -> impl Iterator<Item = Guard> {
    let [first, end] = hull.bounds.map(|corner| guards.partition_point(|guard| guard.at[0] < corner[0]));
    guards[first..end].iter().copied().filter(|guard| hull.contains(guard.at))
}

/// The middles of the equal steps, of at most `step`, that make up `length`, as shares of it.
fn shares(length: f64, step: f64) -> impl Iterator<Item = f64> {
    let count = (length / step) as u32 + 1;
    (0..count).map(move |i| (f64::from(i) + 0.5) / f64::from(count))
}

/// Visits points in rows along the longest side, so that a sliver gets no more than its length needs.
fn spread_over(triangle: [Point; 3], step: f64, mut visit: impl FnMut(Point)) {
    let (longest, square) = best_of(3, |i| (triangle[(i + 1) % 3] - triangle[i]).length_squared());
    let [a, b, c] = [0, 1, 2].map(|i| triangle[(longest + i) % 3]);
    if square == 0.0 {
        return;
    }
    for rise in shares(area(triangle).length() / square.sqrt(), step) {
        let (from, to) = (a + (c - a) * rise, b + (c - b) * rise);
        shares((to - from).length(), step).for_each(|share| visit(from + (to - from) * share));
    }
}
