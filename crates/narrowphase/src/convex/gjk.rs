//! Any two convex shapes: a flat face that one rests on, or else their closest points by GJK and deepest by EPA.

use crate::dimension::Dimension;
use crate::feature::Feature;
use crate::job::Job;
use crate::manifold::Witness;
use crate::solid::Solid;
use crate::tuning::{SHALLOW, TIGHT};
use scruff_geom::{Convex, gjk_epa};
use scruff_math::Pose;
use scruff_math::prelude::*;

pub fn collide<S: Dimension>(a: &Convex<S>, at_a: &Pose<S>, b: &Convex<S>, at_b: &Pose<S>, job: &mut Job<S>) -> f32 {
    let (a, b) = (job.solid(a, at_a), job.solid(b, at_b));
    let resting = resting_on(&a, &b, job).or_else(|| job.flipped(|job| resting_on(&b, &a, job)));
    resting.unwrap_or_else(|| by_distance(&a, &b, job))
}

/// A shortcut past GJK. It tries the face of `base` that looks at `other`, and gives a result if that face separates
/// the two, or if the lowest point of `other` is over it.
fn resting_on<S: Dimension>(base: &Solid<S>, other: &Solid<S>, job: &mut Job<S>) -> Option<f32> {
    let normal = base.face_seen_from(other.center())?;
    let gap = other.gap(base.support(normal), normal) - base.radius;
    if gap > job.speculative {
        return Some(gap);
    }
    if gap + base.radius + other.radius < -SHALLOW * job.slop {
        return None;
    }
    let Feature::Face { normal, .. } = base.feature(normal, &mut job.work.patch.reference) else { return None };
    (job.clip_to_face(normal, base.radius, other, 0.0) <= gap + TIGHT * job.slop).then(|| job.report_patch(normal))
}

#[inline(never)]
pub fn by_distance<S: Dimension>(a: &Solid<S>, b: &Solid<S>, job: &mut Job<S>) -> f32 {
    match witness(a, b, job.speculative) {
        Ok(witness) => job.report_around(a, b, witness),
        Err(bound) => bound,
    }
}

/// The closest or deepest points, or a bound on the distance if that is over `limit`.
pub fn witness<S: Dimension>(a: &Solid<S>, b: &Solid<S>, limit: f32) -> Result<Witness<S>, f32> {
    let found = gjk_epa(&a.convex(), &b.convex(), &a.pose.localize(&b.pose), Linear::zero(), limit);
    if found.distance <= limit {
        Ok(Witness::new(a.rotate(found.normal), a.place(found.points[1]), found.distance, 0))
    } else {
        Err(found.distance)
    }
}
