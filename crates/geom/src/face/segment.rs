//! Test 3: a segment against a face.

use super::polygon::{area_normal, for_each_edge, holds_origin, is_pierced};
use crate::precise::{Flat, Point};
use scruff_math::Vec3;

/// Where a segment first meets a face.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SegmentHit {
    /// How far along the segment, from 0 at its start to 1 at its end.
    pub t: f32,
    /// The point there.
    pub point: Vec3,
}

/// Test 3: the first point of the segment from `a` to `b` that lies on `face`.
///
/// An end on the face hits, a coplanar segment hits where it first meets the face, and one of no length is a point.
/// Meshes do not leak: a segment through an edge that two faces share hits at least one of them.
///
/// ```
/// use scruff_geom::face;
/// use scruff_geom::math::Vec3;
///
/// let floor = [[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [0.0, 2.0, 0.0]].map(Vec3::from);
/// let hit = face::segment([0.5, 0.5, 1.0], [0.5, 0.5, -3.0], &floor).unwrap();
/// assert_eq!((hit.t, hit.point), (0.25, Vec3::new(0.5, 0.5, 0.0)));
/// ```
#[inline]
pub fn segment(a: impl Into<Vec3>, b: impl Into<Vec3>, face: &[Vec3]) -> Option<SegmentHit> {
    first_crossing(a.into(), b.into(), face)
}

fn first_crossing(a: Vec3, b: Vec3, face: &[Vec3]) -> Option<SegmentHit> {
    let normal = area_normal(face, Point::of)?;
    let (a, b, corner) = (Point::of(a), Point::of(b), Point::of(face[0]));
    let (start, end) = (normal.height(a - corner, 0.0), normal.height(b - corner, 0.0));
    let t = if start == 0.0 && end == 0.0 {
        coplanar_entry(a, b - a, face, normal)?
    } else if start * end <= 0.0 && is_pierced(face, |vertex| Point::of(vertex) - a, b - a) {
        start.abs() / (start - end).abs()
    } else {
        return None;
    };
    Some(SegmentHit { t: t as f32, point: (a + (b - a) * t).rounded() })
}

#[cold]
fn coplanar_entry(start: Point, travel: Point, face: &[Vec3], normal: Point) -> Option<f64> {
    let [x, y, _] = normal.axes_by_length();
    let flatten = |vertex: Vec3| Flat::new(f64::from(vertex[x]) - start[x], f64::from(vertex[y]) - start[y]);
    if holds_origin(face, flatten) {
        return Some(0.0);
    }
    let (travel, mut first) = (Flat::new(travel[x], travel[y]), f64::INFINITY);
    for_each_edge(face, flatten, |p, q| {
        // An edge along the segment is skipped: it is entered at an end, which the next edge shares.
        let (from, to) = (travel.wedge(p), travel.wedge(q));
        let t = p.wedge(q) / (to - from);
        if from * to <= 0.0 && from != to && t >= 0.0 && t < first {
            first = t;
        }
    });
    (first <= 1.0).then_some(first)
}
