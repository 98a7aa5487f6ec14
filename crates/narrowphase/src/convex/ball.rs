//! A ball against any convex shape: the nearest point of the other's core to the ball's centre.

use super::gjk;
use crate::dimension::Dimension;
use crate::job::Job;
use crate::lanes::{BestFace, Support};
use crate::manifold::Witness;
use crate::segment::Segment;
use crate::vector::{Way, greatest_axis, outside, radial, sign, way};
use scruff_geom::{Convex, Core, Hull};
use scruff_math::prelude::*;
use scruff_math::{D2, Pose, Simd, Vec2, Vect};

#[inline(always)]
pub fn balls<S: Dimension>(centers: [Vect<S>; 2], radii: [f32; 2], job: &mut Job<S>) -> f32 {
    let (normal, distance) = way(centers[1] - centers[0], Linear::axis(1));
    job.report_point(Witness::new(normal, centers[1] - normal * radii[1], distance - (radii[0] + radii[1]), 0))
}

#[inline]
pub fn collide<S: Dimension>(
    a: &Convex<S>,
    at_a: &Pose<S>,
    ball: &Convex<S>,
    at_ball: &Pose<S>,
    job: &mut Job<S>,
) -> f32 {
    let (mut center, radii) = (at_a.untransform(at_ball.position), a.radius + ball.radius);
    let found = match a.core {
        Core::Segment { half_height } => {
            center[1] -= center[1].clamped(-half_height, half_height);
            Some(way(center, Linear::axis(0)))
        }
        Core::Cuboid { half_extents } => Some(out_of_box(half_extents, center)),
        Core::Cylinder { half_height, radius } => {
            Some(lathed(center, |point| out_of_box(Vec2::new(radius, half_height), point)))
        }
        Core::Cone { half_height, radius } => Some(lathed(center, |point| out_of_cone(half_height, radius, point))),
        Core::Hull(hull) => out_of_hull(hull, center, radii + job.speculative, job.work.simd),
        _ => None,
    };
    let Some((normal, distance)) = found else {
        return gjk::by_distance(&job.solid(a, at_a), &job.solid(ball, at_ball), job);
    };
    let normal = at_a.rotation.rotate(normal);
    job.report_point(Witness::new(normal, at_ball.position - normal * ball.radius, distance - radii, 0))
}

#[inline(always)]
fn out_of_box<V: Linear<f32>>(half_extents: V, point: V) -> Way<V> {
    let offset = outside(point, half_extents);
    if offset.length_squared() > f32::MIN_POSITIVE {
        return way(offset, offset);
    }
    let gaps = point.abs() - half_extents;
    let axis = greatest_axis(gaps);
    (V::axis(axis) * sign(point[axis]), gaps[axis])
}

/// Solves a shape that is round about y in the half-plane through its axis and the point.
#[inline(always)]
fn lathed<V: Linear<f32>>(point: V, out_of_profile: impl Fn(Vec2) -> Way<Vec2>) -> Way<V> {
    let (outward, off_axis) = radial(point);
    let (normal, distance) = out_of_profile(Vec2::new(off_axis, point[1]));
    (outward * normal[0] + V::axis(1) * normal[1], distance)
}

fn out_of_cone(half_height: f32, radius: f32, point: Vec2) -> Way<Vec2> {
    let rim = Vec2::new(radius, -half_height);
    let slant = Vec2::new(2.0 * half_height, radius).normalized_or(Vec2::axis(0));
    let base = -Vec2::axis(1);
    let (normal, end) = if (point - rim).dot(slant) > (point - rim).dot(base) { (slant, -base) } else { (base, base) };
    let (side, height) = (Segment::<D2>::between(rim, end * half_height), (point - rim).dot(normal));
    let along = (point - rim).dot(side.span);
    if height > 0.0 && (along < 0.0 || along > side.span.length_squared()) {
        return way(point - side.nearest(point), normal);
    }
    (normal, height)
}

/// Beyond `reach` the distance is only a lower bound. Gives nothing when the nearest point is not on the face that the
/// point is most in front of, which happens only in space.
fn out_of_hull<S: Dimension>(hull: &Hull<S>, point: Vect<S>, reach: f32, simd: Simd) -> Option<Way<Vect<S>>> {
    let (face, height) = simd.run(BestFace(hull, &[point]));
    let normal = hull.planes[face].normal;
    if height <= 0.0 || height > reach {
        return Some((normal, height));
    }
    let vertex = |index: u16| hull.vertices[usize::from(index)];
    let (mut from, mut offset) = (vertex(*hull.face(face).last()?), None::<Vect<S>>);
    for &corner in hull.face(face) {
        let edge = Segment::<S>::between(from, vertex(corner));
        if (point - from).dot(S::outward(edge.span, normal)) > 0.0 {
            let to_edge = point - edge.nearest(point);
            offset = offset.filter(|offset| offset.length_squared() < to_edge.length_squared()).or(Some(to_edge));
        }
        from = vertex(corner);
    }
    let Some(offset) = offset else { return Some((normal, height)) };
    let (normal, distance) = way(offset, normal);
    let is_nearest = || (point - hull.vertices[simd.run(Support(hull, normal))]).dot(normal) >= 0.9999 * distance;
    (S::DIM == 2 || is_nearest()).then_some((normal, distance))
}
