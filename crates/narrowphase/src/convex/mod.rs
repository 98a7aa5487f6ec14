//! One manifold between two convex shapes.
//!
//! Balls and capsules have closed forms. Boxes, polygons and hulls use the separating axis test (SAT). Everything else,
//! and any pose that those give up on, goes to GJK and EPA.

mod ball;
pub mod capsule;
pub mod gjk;
pub mod hull_axis;
mod sat_boxes;
mod sat_hulls;
mod sat_polygons;

use crate::dimension::Dimension;
use crate::job::Job;
use scruff_geom::{Convex, Core};
use scruff_math::{D2, D3, Pose};

/// Pushes the manifold of two convex shapes, or gives a lower bound on their distance.
#[inline(always)]
pub fn collide<S: ConvexPairs>(a: &Convex<S>, at_a: &Pose<S>, b: &Convex<S>, at_b: &Pose<S>, job: &mut Job<S>) -> f32 {
    match (&a.core, &b.core) {
        (Core::Point, Core::Point) => ball::balls([at_a.position, at_b.position], [a.radius, b.radius], job),
        (_, Core::Point) => ball::collide(a, at_a, b, at_b, job),
        (Core::Point, _) => job.flipped(|job| ball::collide(b, at_b, a, at_a, job)),
        _ => S::convex_pair(a, at_a, b, at_b, job),
    }
}

/// Picks the routine for a pair, from those that this dimension has.
pub trait ConvexPairs: Dimension {
    /// Two convex shapes, neither of which is a ball.
    fn convex_pair(
        a: &Convex<Self>,
        at_a: &Pose<Self>,
        b: &Convex<Self>,
        at_b: &Pose<Self>,
        job: &mut Job<Self>,
    ) -> f32;
}

impl ConvexPairs for D2 {
    #[inline(always)]
    fn convex_pair(
        a: &Convex<Self>,
        at_a: &Pose<Self>,
        b: &Convex<Self>,
        at_b: &Pose<Self>,
        job: &mut Job<Self>,
    ) -> f32 {
        let closed_form = match (a.core, b.core) {
            (Core::Cuboid { half_extents: first }, Core::Cuboid { half_extents: second }) => {
                return sat_polygons::boxes([first, second], [at_a, at_b], [a.radius, b.radius], job);
            }
            (Core::Ellipsoid { .. }, _) | (_, Core::Ellipsoid { .. }) => {
                return gjk::collide(a, at_a, b, at_b, job);
            }
            (Core::Segment { half_height: first }, Core::Segment { half_height: second }) => {
                capsule::capsules([first, second], [at_a, at_b], [a.radius, b.radius], job)
            }
            (Core::Cuboid { .. }, Core::Segment { .. }) => capsule::on_box(a, at_a, b, at_b, job),
            (Core::Segment { .. }, Core::Cuboid { .. }) => job.flipped(|job| capsule::on_box(b, at_b, a, at_a, job)),
            _ => None,
        };
        closed_form.unwrap_or_else(|| sat_polygons::collide([a, b], [at_a, at_b], job))
    }
}

impl ConvexPairs for D3 {
    #[inline(always)]
    fn convex_pair(
        a: &Convex<Self>,
        at_a: &Pose<Self>,
        b: &Convex<Self>,
        at_b: &Pose<Self>,
        job: &mut Job<Self>,
    ) -> f32 {
        let sharp = a.radius == 0.0 && b.radius == 0.0;
        // Each of these gives up on the rare poses that its closed form does not cover.
        let closed_form = match (a.core, b.core) {
            (Core::Cuboid { half_extents: first }, Core::Cuboid { half_extents: second }) if sharp => {
                sat_boxes::collide([first, second], [at_a, at_b], job)
            }
            (Core::Cuboid { .. } | Core::Hull(_), Core::Cuboid { .. } | Core::Hull(_)) if sharp => {
                sat_hulls::collide([a, b], [at_a, at_b], job)
            }
            (Core::Segment { half_height: first }, Core::Segment { half_height: second }) => {
                capsule::capsules([first, second], [at_a, at_b], [a.radius, b.radius], job)
            }
            (Core::Cuboid { .. }, Core::Segment { .. }) => capsule::on_box(a, at_a, b, at_b, job),
            (Core::Segment { .. }, Core::Cuboid { .. }) => job.flipped(|job| capsule::on_box(b, at_b, a, at_a, job)),
            _ => return gjk::collide(a, at_a, b, at_b, job),
        };
        closed_form.unwrap_or_else(|| gjk::by_distance(&job.solid(a, at_a), &job.solid(b, at_b), job))
    }
}
