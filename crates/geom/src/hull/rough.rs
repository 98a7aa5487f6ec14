//! A quick hull of few corners, for weighing up the pieces of a decomposition.

use super::build::Simplex;
use super::quickhull;
use super::shell::REACH;
use crate::precise::{Point, at_least, at_most, best_of};

/// The points with `normal · x = offset`, for a unit `normal`.
#[derive(Clone, Copy)]
pub(crate) struct PrecisePlane {
    pub normal: Point,
    pub offset: f64,
}

impl PrecisePlane {
    pub fn through(point: Point, normal: Point) -> Self {
        Self { normal, offset: normal.dot(point) }
    }

    #[inline(always)]
    pub fn height(&self, point: Point) -> f64 {
        self.normal.dot(point) - self.offset
    }

    pub fn flipped(self) -> Self {
        Self { normal: -self.normal, offset: -self.offset }
    }
}

/// How closely a [`RoughHull`] follows its points.
#[derive(Clone, Copy)]
pub(crate) struct Roughness {
    pub max_corners: usize,
    /// How far a point may be left outside.
    pub tolerance: f64,
    /// Points that are thinner than this are grown by it to both sides.
    pub skin: f64,
}

/// A hull of triangles, which is never flat.
#[derive(Clone)]
pub(crate) struct RoughHull {
    pub corners: Vec<Point>,
    pub planes: Vec<PrecisePlane>,
    /// The normal of the largest triangle.
    pub base: Point,
    pub volume: f64,
    pub bounds: [Point; 2],
}

impl RoughHull {
    /// The most that a point is left outside, as a share of the thickness, so that a rod keeps its section.
    const SHAVING: f64 = 0.1;

    /// `points` must not be empty, and the skin must be above zero.
    pub fn new(points: &[Point], roughness: Roughness) -> Self {
        let first = best_of(points.len(), |i| (points[i] - points[0]).length_squared()).0;
        let simplex = Simplex::find(points.len(), |i| points[i], first);
        if let Some(thin) = simplex.widths.iter().position(|&width| width < roughness.skin) {
            let [along, across, _] = simplex.axes;
            let step = [Point::axis(0), along.orthogonal(), along.cross(across)][thin] * roughness.skin;
            let grown: Vec<_> = points.iter().flat_map(|&point| [point + step, point - step]).collect();
            return Self::new(&grown, Roughness { skin: roughness.skin * [1.0, 1.0, 0.5][thin], ..roughness });
        }
        let (origin, scale) = (points[first], REACH / simplex.widths[0]);
        let cells = points.iter().map(|&point| [0, 1, 2].map(|axis| ((point[axis] - origin[axis]) * scale) as i32));
        let tolerance = at_most(roughness.tolerance, Self::SHAVING * simplex.widths[2]) * scale;
        let shell = quickhull::shell(cells.collect(), simplex.corners, tolerance, roughness.max_corners);

        let (mut used, mut planes, mut volume, mut base) = (Vec::new(), Vec::new(), 0.0, Point::ZERO);
        for triangle in shell.triangles.iter().filter(|triangle| triangle.is_live) {
            let [a, b, c] = triangle.corners.map(|corner| points[corner as usize]);
            let area = (b - a).cross(c - a);
            used.extend(triangle.corners);
            planes.push(PrecisePlane::through(a, triangle.normal));
            volume += area.dot(a - origin) / 6.0;
            base = if area.length_squared() > base.length_squared() { area } else { base };
        }
        used.sort_unstable();
        used.dedup();
        let corners: Vec<_> = used.into_iter().map(|corner| points[corner as usize]).collect();
        Self { bounds: bounds_of(corners.iter().copied()), corners, planes, base: base.normalized(), volume }
    }

    #[inline]
    pub fn contains(&self, point: Point) -> bool {
        let [low, high] = self.bounds;
        (0..3).all(|axis| low[axis] <= point[axis] && point[axis] <= high[axis])
            && self.planes.iter().all(|plane| plane.height(point) <= 0.0)
    }

    /// How far a ray from a point inside goes before it leaves.
    pub fn exit(&self, from: Point, direction: Point) -> f64 {
        self.planes.iter().fold(f64::MAX, |nearest, plane| {
            let (depth, rate) = (-plane.height(from), plane.normal.dot(direction));
            if rate > 0.0 && depth < nearest * rate { depth / rate } else { nearest }
        })
    }
}

/// The least and the greatest corner of the box about `points`.
pub(crate) fn bounds_of(points: impl Iterator<Item = Point>) -> [Point; 2] {
    points.fold([Point::from_fn(|_| f64::MAX), Point::from_fn(|_| f64::MIN)], |[low, high], point| {
        [Point::from_fn(|i| at_most(point[i], low[i])), Point::from_fn(|i| at_least(point[i], high[i]))]
    })
}
