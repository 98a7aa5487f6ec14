//! A convex shape against a half-space.

use crate::dimension::Dimension;
use crate::job::Job;
use crate::solid::Solid;
use scruff_math::Vect;
use scruff_math::prelude::*;

/// Nothing needs clipping: each corner of the shape's lowest feature is a point if it is near enough.
pub fn collide<S: Dimension>(origin: Vect<S>, normal: Vect<S>, solid: &Solid<S>, job: &mut Job<S>) -> f32 {
    let gap = solid.gap(origin, normal);
    if gap > job.speculative {
        return gap;
    }
    solid.feature(-normal, &mut job.work.patch.incident);
    job.work.patch.add_level_corners(solid, normal, |_, _| true);
    let deepest = job.work.patch.collect(job.speculative, |point| {
        let separation = (point - origin).dot(normal) - solid.radius;
        (separation, point - normal * (solid.radius + 0.5 * separation))
    });
    if deepest.is_finite() { job.report_patch(normal) } else { gap }
}
