//! Tests 5 and 6: a sphere and an ellipsoid against a face.

use super::polygon::{area_normal, for_each_edge, is_pierced};
use crate::precise::Point;
use scruff_math::{Quat, Vec3};

/// Where a sphere or an ellipsoid meets a face.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RoundHit {
    /// The face's closest point to the centre. For an ellipsoid, closest in the space where it is a sphere.
    pub point: Vec3,
    /// From the centre to `point`: a length for a sphere, and for an ellipsoid a ratio that is 1 when touching.
    pub distance: f32,
    /// The unit direction that leads the shape out of the face; the face's normal if the centre is on the face.
    pub normal: Vec3,
    /// The length to move along `normal` to clear the plane through `point`.
    pub depth: f32,
}

/// Test 5: the closest point of `face` to `center`, if it is within `radius`.
///
/// ```
/// use scruff_geom::face;
/// use scruff_geom::math::Vec3;
///
/// let square = [[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [2.0, 2.0, 0.0], [0.0, 2.0, 0.0]].map(Vec3::from);
/// assert_eq!(face::sphere([1.0, 1.0, 0.75], 1.0, &square).unwrap().depth, 0.25);
/// // Within the radius of the plane and of the outline, yet 1.06 from the face.
/// assert!(face::sphere([2.75, 1.0, 0.75], 1.0, &square).is_none());
/// ```
#[inline]
pub fn sphere(center: impl Into<Vec3>, radius: f32, face: &[Vec3]) -> Option<RoundHit> {
    sphere_hit(center.into(), radius, face)
}

fn sphere_hit(center: Vec3, radius: f32, face: &[Vec3]) -> Option<RoundHit> {
    let center = Point::of(center);
    let Nearest { point, distance, normal } = nearest(face, |vertex| Point::of(vertex) - center, radius)?;
    Some(RoundHit { point: (center + point).rounded(), distance, normal: normal.rounded(), depth: radius - distance })
}

/// Test 6: test 5 in the space where the ellipsoid is the unit sphere. `rotation` turns the axes of `radii`.
///
/// At an edge or a vertex there may be a shorter way out than the hit's `depth`.
///
/// ```
/// use scruff_geom::face;
/// use scruff_geom::math::{Quat, Vec3};
///
/// let floor = [[-9.0, 0.0, -9.0], [0.0, 0.0, 9.0], [9.0, 0.0, -9.0]].map(Vec3::from);
/// let (center, radii) = ([0.0, 1.5, 0.0], [2.0, 1.0, 1.0]);
/// assert!(face::ellipsoid(center, Quat::default(), radii, &floor).is_none());
///
/// let on_end = Quat::from_scaled_axis(Vec3::new(0.0, 0.0, std::f32::consts::FRAC_PI_2));
/// let hit = face::ellipsoid(center, on_end, radii, &floor).unwrap();
/// assert!((hit.depth - 0.5).abs() < 1e-6);
/// ```
#[inline]
pub fn ellipsoid(center: impl Into<Vec3>, rotation: Quat, radii: impl Into<Vec3>, face: &[Vec3]) -> Option<RoundHit> {
    ellipsoid_hit(center.into(), rotation, radii.into(), face)
}

fn ellipsoid_hit(center: Vec3, rotation: Quat, radii: Vec3, face: &[Vec3]) -> Option<RoundHit> {
    let (center, radii, axes) = (Point::of(center), Point::of(radii), axes(rotation));
    let shrunk = |vertex| {
        let offset = Point::of(vertex) - center;
        Point::from_fn(|i| axes[i].dot(offset) / radii[i])
    };
    let Nearest { point, distance, normal } = nearest(face, shrunk, 1.0)?;
    let (mut on_face, mut gradient) = (center, Point::ZERO);
    for i in 0..3 {
        on_face += axes[i] * (point[i] * radii[i]);
        gradient += axes[i] * (normal[i] / radii[i]);
    }
    let scale = 1.0 / gradient.length();
    let depth = ((1.0 - f64::from(distance)) * scale) as f32;
    Some(RoundHit { point: on_face.rounded(), distance, normal: (gradient * scale).rounded(), depth })
}

/// The turned axes. Dividing by the quaternion's squared length keeps quarter turns exact.
fn axes(rotation: Quat) -> [Point; 3] {
    let (axis, w) = (Point::of(rotation.xyz), f64::from(rotation.w));
    let scale = 2.0 / (axis.dot(axis) + w * w);
    [0, 1, 2].map(Point::axis).map(|unit| {
        let sideways = axis.cross(unit);
        unit + (sideways * w + axis.cross(sideways)) * scale
    })
}

/// A face's closest point to the origin.
struct Nearest {
    point: Point,
    distance: f32,
    normal: Point,
}

#[inline(always)]
fn nearest(face: &[Vec3], place: impl Fn(Vec3) -> Point, radius: f32) -> Option<Nearest> {
    let normal = area_normal(face, &place)?;
    let scale = 1.0 / normal.length();
    let height = -normal.height(place(face[0]), 0.0) * scale;
    // Distances are compared once rounded, so that exact touching is a hit.
    if height.abs() as f32 > radius {
        return None;
    }
    let unit = normal * scale;
    let (point, distance, normal) = if is_pierced(face, &place, normal) {
        (unit * -height, height.abs(), if height < 0.0 { -unit } else { unit })
    } else {
        let point = nearest_on_outline(face, &place);
        let distance = point.length();
        (point, distance, if distance > 0.0 { point * (-1.0 / distance) } else { unit })
    };
    (distance as f32 <= radius).then_some(Nearest { point, distance: distance as f32, normal })
}

#[inline(always)]
fn nearest_on_outline(face: &[Vec3], place: impl Fn(Vec3) -> Point) -> Point {
    let (mut nearest, mut least) = (place(face[0]), f64::INFINITY);
    for_each_edge(face, place, |from, to| {
        let edge = to - from;
        let (along, square) = (-from.dot(edge), edge.dot(edge));
        // Past its far end, the next edge has a point at least as near.
        let point = if along > 0.0 && along < square { from + edge * (along / square) } else { from };
        if point.dot(point) < least {
            (nearest, least) = (point, point.dot(point));
        }
    });
    nearest
}
