//! One manifold between two convex shapes.

pub mod ball;
pub mod boxes;
pub mod capsule;
pub mod general;
pub mod hull_axis;
pub mod hulls;
pub mod polygons;

use crate::job::Job;
use crate::space::Dimension;
use scruff_geom::{Convex, Core};
use scruff_math::Pose;

#[inline(always)]
pub fn collide<S: Dimension>(a: &Convex<S>, at_a: &Pose<S>, b: &Convex<S>, at_b: &Pose<S>, job: &mut Job<S>) -> f32 {
    match (&a.core, &b.core) {
        (Core::Point, Core::Point) => ball::balls([at_a.position, at_b.position], [a.radius, b.radius], job),
        (_, Core::Point) => ball::collide(a, at_a, b, at_b, job),
        (Core::Point, _) => job.flipped(|job| ball::collide(b, at_b, a, at_a, job)),
        _ => S::convex_pair(a, at_a, b, at_b, job),
    }
}
