//! Convex polygons in space.

use scruff_math::Vec3;
use scruff_math::prelude::*;

/// The part of a polygon where `height`, which is linear, is not negative.
pub(super) fn clipped(corners: &[Vec3], height: impl Fn(Vec3) -> f32) -> Vec<Vec3> {
    let mut kept = Vec::new();
    for (from, to) in sides(corners) {
        let (from_height, to_height) = (height(from), height(to));
        if from_height >= 0.0 {
            kept.push(from);
        }
        if (from_height >= 0.0) != (to_height >= 0.0) {
            kept.push(from.lerp(to, from_height / (from_height - to_height)));
        }
    }
    kept
}

pub(super) fn sides(corners: &[Vec3]) -> impl Iterator<Item = (Vec3, Vec3)> {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}

/// Twice the signed area of a triangle's x and y.
pub(super) fn turn(a: Vec3, b: Vec3, c: Vec3) -> f32 {
    (b - a).cross(c - a)[2]
}

/// The convex hull of the points' x and y, by Andrew's monotone chain. Every [`turn`] along it is positive.
pub(super) fn outline(mut points: Vec<Vec3>) -> Vec<Vec3> {
    points.sort_by(|a, b| a[0].total_cmp(&b[0]).then(a[1].total_cmp(&b[1])));
    let mut hull = Vec::new();
    for _ in 0..2 {
        let start = hull.len();
        for &point in &points {
            while matches!(hull[start..], [.., a, b] if turn(a, b, point) <= 0.0) {
                hull.pop();
            }
            hull.push(point);
        }
        hull.pop();
        points.reverse();
    }
    hull
}
