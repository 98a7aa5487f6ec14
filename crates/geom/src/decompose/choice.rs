//! Chooses the plane that cuts a part best: that whose two hulls cover the least of the space before its guards.

use super::Job;
use super::guards::Guard;
use super::part::{Part, crossing};
use crate::hull::{PrecisePlane, RoughHull, Roughness, bounds_of};
use crate::precise::{Point, best_of};

/// How many guards judge a plane.
const JUDGES: usize = 128;
/// How many of the mesh's own faces are tried.
const FACES: usize = 8;
/// The most corners of the hulls that are judged.
const CORNERS: usize = 24;
/// A part with more points than this is judged by one for each cell of a grid.
const SKETCH_POINTS: usize = 300;
const SKETCH_CELLS: usize = 12;

/// The planes that are worth trying, the best first.
pub(super) fn ranked_planes(job: &Job, part: &Part) -> Vec<PrecisePlane> {
    // A stride that is prime to the count takes them from all over, though they are sorted by place.
    let count = part.guards.len();
    let stride = if count <= JUDGES { 1 } else { 1_000_003 };
    let judges: Vec<_> =
        (0..count.min(JUDGES) as u64).map(|i| part.guards[(i * stride % count as u64) as usize]).collect();
    let (sketch, mut scored, mut least) = (Sketch::new(part), Vec::new(), f64::MAX);
    for plane in proposals(job, part, &judges) {
        let Some(cost) = sketch.cost(job, part, plane, &judges, least) else { continue };
        scored.push((cost, plane));
        least = crate::precise::at_most(cost, least);
        if cost == 0.0 {
            break;
        }
    }
    scored.sort_by(|a, b| a.0.total_cmp(&b.0));
    scored.into_iter().map(|(_, plane)| plane).collect()
}

/// The faces that line its hollows, planes that stand on those, and planes across the axes.
fn proposals(job: &Job, part: &Part, judges: &[Guard]) -> Vec<PrecisePlane> {
    let foot = |guard: &Guard| guard.at - guard.away * job.tolerance;
    let is_same = |a: &PrecisePlane, b: &PrecisePlane| {
        a.normal.dot(b.normal) > 0.9999 && (a.offset - b.offset).abs() < 0.1 * job.tolerance
    };
    let (mut faces, hull) = (Vec::<(f64, PrecisePlane, Guard)>::new(), &part.hull);
    for guard in judges {
        let (plane, weight) = (PrecisePlane::through(foot(guard), guard.away), weight(job, hull, guard));
        match faces.iter_mut().find(|(_, other, _)| is_same(other, &plane)) {
            Some((sum, ..)) => *sum += weight,
            None => faces.push((weight, plane, *guard)),
        }
    }
    faces.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut planes: Vec<_> = faces.iter().take(FACES).map(|&(_, plane, _)| plane).collect();

    let farthest = |from: Point| hull.corners[best_of(hull.corners.len(), |i| (hull.corners[i] - from).length()).0];
    let end = farthest(hull.corners[0]);
    let middle = judges.iter().fold(Point::ZERO, |sum, guard| sum + guard.at) * (1.0 / judges.len() as f64);
    let [low, high] = hull.bounds;
    for point in [(low + high) * 0.5, middle] {
        planes.extend([0, 1, 2].map(|axis| PrecisePlane::through(point, Point::axis(axis))));
    }
    let length = (farthest(end) - end).normalized();
    let central = judges[best_of(judges.len(), |i| -(judges[i].at - middle).length_squared()).0];
    for guard in faces.iter().take(2).map(|&(.., guard)| guard).chain([central]) {
        let across = [hull.base, length.cross(guard.away)].map(|along| along.cross(guard.away));
        let across = across.into_iter().filter(|normal| normal.length() > 0.1);
        planes.extend(across.map(|normal| PrecisePlane::through(guard.at, normal.normalized())));
    }
    planes.push(PrecisePlane::through(middle, length));
    let is_new = |&i: &usize| !planes[..i].iter().any(|other| is_same(other, &planes[i]));
    (0..planes.len()).filter(is_new).map(|i| planes[i]).collect()
}

/// How thickly `hull` covers the mesh under a guard that it holds. Measured along the normal, a ring gains nothing by
/// being sliced into thinner rings.
pub(super) fn weight(job: &Job, hull: &RoughHull, guard: &Guard) -> f64 {
    job.tolerance + hull.exit(guard.at, guard.away)
}

/// A part's points and edges, thinned out so that a plane is judged in a bounded time.
struct Sketch {
    points: Vec<Point>,
    edges: Vec<[u32; 2]>,
}

impl Sketch {
    fn new(part: &Part) -> Self {
        // The corners of a sheet's hull may have been moved off it, to give it a thickness.
        let mut points = if part.is_sheet() { Vec::new() } else { part.hull.corners.clone() };
        let mut places = Vec::with_capacity(part.points.len());
        let ([low, high], mut cells) = (bounds_of(part.points.iter().copied()), [None; SKETCH_CELLS.pow(3)]);
        for &point in &part.points {
            let step = |i: usize| ((point[i] - low[i]) / (high[i] - low[i]) * (SKETCH_CELLS as f64 - 0.5)) as usize;
            let cell = &mut cells[(0..3).fold(0, |cell, axis| cell * SKETCH_CELLS + step(axis))];
            if cell.is_none() || part.points.len() <= SKETCH_POINTS {
                *cell = Some(points.len() as u32);
                points.push(point);
            }
            places.extend(*cell);
        }
        points.extend(part.cell_corners.iter().map(|corner| corner.at));
        let sides = part.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
        let sides = sides.map(|side| side.map(|id| places[id as usize])).filter(|[a, b]| a != b);
        let mut edges: Vec<_> = sides.map(|[a, b]| [a.min(b), a.max(b)]).collect();
        edges.sort_unstable();
        edges.dedup();
        Self { points, edges }
    }

    /// `None` if the plane cuts nothing off. The count stops once it has passed `enough`.
    fn cost(&self, job: &Job, part: &Part, plane: PrecisePlane, judges: &[Guard], enough: f64) -> Option<f64> {
        let heights: Vec<_> = self.points.iter().map(|&point| job.height(&plane, point)).collect();
        let mut sides = [Vec::new(), Vec::new()];
        for (&point, &height) in self.points.iter().zip(&heights).filter(|(_, height)| **height != 0.0) {
            sides[usize::from(height > 0.0)].push(point);
        }
        let is_flush = part.is_sheet() && heights.iter().filter(|&&height| height == 0.0).count() >= 3;
        if sides[1].is_empty() || (sides[0].is_empty() && !is_flush) {
            return None;
        }
        for edge in &self.edges {
            let [from, to] = edge.map(|id| id as usize);
            if let Some(point) = crossing([self.points[from], self.points[to]], [heights[from], heights[to]]) {
                sides.iter_mut().for_each(|side| side.push(point));
            } else if heights[from] == 0.0 || heights[to] == 0.0 {
                // A point in the plane goes with its neighbours, and a face that lies in it with the solid behind.
                let side = &mut sides[usize::from(heights[from] + heights[to] > 0.0)];
                side.extend([from, to].into_iter().filter(|&end| heights[end] == 0.0).map(|end| self.points[end]));
            }
        }
        let (roughness, mut cost) = (Roughness { max_corners: CORNERS, ..job.roughness(part.is_sheet()) }, 0.0);
        for (side, points) in sides.iter().enumerate().rev() {
            let mut own = judges.iter().filter(|guard| usize::from(plane.height(guard.at) > 0.0) == side).peekable();
            if cost <= enough && own.peek().is_some() && !points.is_empty() {
                let hull = RoughHull::new(points, roughness);
                let covered = own.filter(|guard| hull.contains(guard.at)).map(|guard| weight(job, &hull, guard));
                // Where no one cut helps, as among a gear's teeth, compact halves lead to one that does.
                cost += covered.sum::<f64>() * (hull.bounds[1] - hull.bounds[0]).length();
            }
        }
        Some(cost)
    }
}
