//! Distances, depths and overlaps.

use super::parts::Part;
use super::{Closest, is_sound, is_sound_pose};
use crate::convex::{Convex, Core};
use crate::distance::{self, Separation};
use crate::geometry::{FAR, Form};
use crate::hull::dots;
use crate::precise::Precise;
use crate::{Geometry, ShapeSpace};
use scruff_math::prelude::*;
use scruff_math::{Aabb, Pose, Vect};

const STOP: f32 = -1.0;

impl<S: Space> Closest<S> {
    fn placed(separation: Separation<S>, face: u32, pose: &Pose<S>) -> Self {
        let Separation { distance, normal, points: [a, b] } = separation;
        Self { distance, points: [pose.transform(a), pose.transform(b)], normal: pose.rotation.rotate(normal), face }
    }
}

pub(crate) fn closest_point<S: ShapeSpace>(target: &Geometry<S>, pose: &Pose<S>, point: Vect<S>) -> Closest<S> {
    let (local, dot) = (pose.untransform(point), Convex::sharp(Core::Point));
    let mut best = (Separation { distance: f32::INFINITY, normal: Linear::axis(1), points: [local; 2] }, 0);
    if !is_sound(local) {
        return Closest { distance: f32::INFINITY, points: [point; 2], normal: Linear::axis(1), face: 0 };
    }
    target.parts_near(
        || Aabb::new(local, local),
        f32::MAX,
        |part| {
            let separation = part.separation(&dot, &Pose::at(local), best.0.distance);
            if separation.distance < best.0.distance {
                best = (separation, part.face());
            }
            best.0.distance.at_least(0.0)
        },
    );
    if let Form::Pieces(pieces) = target.form()
        && best.0.distance <= 0.0
        && let Some(separation) = way_out_of_outline(&pieces.outline, local)
    {
        best.0 = separation;
    }
    let closest = Closest::placed(best.0, best.1, pose);
    Closest { points: [closest.points[0], point], ..closest }
}

/// The nearest way out of a polygon from a point inside. Its pieces would also offer the cuts between them.
fn way_out_of_outline<S: Space>(outline: &[Vect<S>], point: Vect<S>) -> Option<Separation<S>> {
    let way_through = |i: usize| {
        let ends: [Vect<S>; 2] = [outline[i], outline[(i + 1) % outline.len()]];
        let inward = Precise::<S>::of(ends[0] - ends[1]).right().rounded();
        let (edge, dot) = (Convex::<S>::sharp(Core::Points(&ends)), Convex::sharp(Core::Point));
        distance::gjk_epa(&edge, &dot, &Pose::at(point), inward, f32::MAX)
    };
    let nearest = (0..outline.len()).map(way_through).reduce(|a, b| if b.distance < a.distance { b } else { a })?;
    Some(Separation { distance: -nearest.distance.abs(), normal: -nearest.normal, ..nearest })
}

pub(crate) fn contains_point<S: ShapeSpace>(target: &Geometry<S>, pose: &Pose<S>, point: Vect<S>) -> bool {
    let (local, mut inside) = (pose.untransform(point), false);
    if is_sound(local) && !matches!(target.form(), Form::Surface(_)) {
        target.parts_near(
            || Aabb::new(local, local),
            0.0,
            |part| {
                inside = part.convex().map_or_else(|normal| normal.dot(local) <= 0.0, |convex| holds(&convex, local));
                if inside { STOP } else { 0.0 }
            },
        );
    }
    inside
}

fn holds<S: Space>(convex: &Convex<'_, S>, point: Vect<S>) -> bool {
    let off_axis = || (point - Vect::<S>::axis(1) * point[1]).length();
    match convex.core {
        Core::Ellipsoid { radii } => Vect::<S>::from_fn(|i| point[i] / radii[i]).length_squared() <= 1.0,
        Core::Cylinder { half_height, radius } => point[1].abs() <= half_height && off_axis() <= radius,
        Core::Cone { half_height, radius } => {
            point[1] >= -half_height && off_axis() * 2.0 * half_height <= radius * (half_height - point[1])
        }
        Core::Hull(hull) if convex.radius == 0.0 => hull.plane_blocks.iter().all(|block| {
            dots(&block.normals, point).iter().zip(&block.offsets).all(|(height, offset)| height <= offset)
        }),
        _ => touches(&Part::Solid(*convex), &Convex::sharp(Core::Point), &Pose::at(point)),
    }
}

#[inline]
pub(super) fn touches<S: Space>(part: &Part<'_, S>, other: &Convex<'_, S>, pose: &Pose<S>) -> bool {
    let separation = part.rough_separation(other, pose, part.normal_towards(pose.position), 0.0);
    separation.is_none_or(|separation| separation.distance <= 0.0)
}

/// Visits the pairs of parts that may lie within `limit`, with `guest` at `pose` in the frame of `host`. `visit`
/// takes the host's part, then the guest's with its face, and gives the new limit.
#[inline(always)]
fn near_pairs<S: ShapeSpace>(
    host: &Geometry<S>,
    guest: &Geometry<S>,
    pose: &Pose<S>,
    mut limit: f32,
    mut visit: impl FnMut(&Part<'_, S>, &Convex<'_, S>, u32) -> f32,
) {
    guest.parts_near(
        || host.bounds(&pose.inverse()),
        limit,
        |guest_part| {
            if let Ok(convex) = guest_part.convex() {
                host.parts_near(
                    || convex.bounds(pose),
                    limit,
                    |part| {
                        limit = visit(&part, &convex, guest_part.face());
                        limit
                    },
                );
            }
            limit
        },
    );
}

/// Two half-spaces overlap without end, unless they face each other.
pub(super) fn between_half_spaces<S: ShapeSpace>(
    a: &Geometry<S>,
    b: &Geometry<S>,
    pose: &Pose<S>,
) -> Option<Separation<S>> {
    let (Form::HalfSpace { normal }, Form::HalfSpace { normal: other }) = (a.form(), b.form()) else { return None };
    let (height, facing) = (normal.dot(pose.position), (normal + pose.rotation.rotate(other)).length() <= 1e-6);
    let points = [pose.position - normal * height, pose.position];
    Some(Separation { distance: if facing { height } else { -FAR }, normal, points })
}

pub(crate) fn closest<S: ShapeSpace>(
    a: &Geometry<S>,
    pose_a: &Pose<S>,
    b: &Geometry<S>,
    pose_b: &Pose<S>,
    max_distance: f32,
) -> Option<Closest<S>> {
    if a.rank() < b.rank() {
        let Closest { distance, points, normal, face } = closest(b, pose_b, a, pose_a, max_distance)?;
        return Some(Closest { distance, points: [points[1], points[0]], normal: -normal, face });
    }
    let pose = pose_a.localize(pose_b);
    if !is_sound_pose(&pose) || max_distance.is_nan() {
        return None;
    }
    let mut best =
        between_half_spaces(a, b, &pose).filter(|found| found.distance <= max_distance).map(|found| (found, 0));
    let mut limit = max_distance;
    near_pairs(a, b, &pose, limit.at_least(0.0), |part, convex, guest_face| {
        let separation = part.separation(convex, &pose, limit);
        if separation.distance < limit || (best.is_none() && separation.distance == limit) {
            limit = separation.distance;
            best = Some((separation, if let Part::Facet(facet) = part { facet.face } else { guest_face }));
        }
        limit.at_least(0.0)
    });
    best.map(|(separation, face)| Closest::placed(separation, face, pose_a))
}

pub(crate) fn overlaps<S: ShapeSpace>(a: &Geometry<S>, pose_a: &Pose<S>, b: &Geometry<S>, pose_b: &Pose<S>) -> bool {
    if a.rank() < b.rank() {
        return overlaps(b, pose_b, a, pose_a);
    }
    let pose = pose_a.localize(pose_b);
    if !is_sound_pose(&pose) {
        return false;
    }
    let mut found = between_half_spaces(a, b, &pose).is_some_and(|separation| separation.distance <= 0.0);
    near_pairs(a, b, &pose, 0.0, |part, convex, _| {
        found = touches(part, convex, &pose);
        if found { STOP } else { 0.0 }
    });
    found
}
