//! A polytope in a capsule, in space, as the sum of three parts. The barrel is a ring of planes. Each dome is part of a
//! ball, which is exact, and costs far less than the hundreds of planes that would stand for it.

use super::planes::{Collector, Cut};
use super::{Submersion, SubmersionScratch, unit_ball};
use crate::convex::Convex;
use crate::tessellate::Detail;
use scruff_math::prelude::*;
use scruff_math::{Pose, Vect};

/// The overlap in the frame of `solid`, which lies at `pose` in the capsule's frame. The scratch must hold the solid's
/// polytope, made at `detail`. A volume up to `noise` is none.
pub(super) fn overlap<S: Space>(
    (solid, detail): (&Convex<S>, Detail),
    pose: &Pose<S>,
    (capsule, half_height): (&Convex<S>, f32),
    up: Vect<S>,
    noise: f64,
    SubmersionScratch { cuts, polytope, .. }: &mut SubmersionScratch<S>,
) -> Option<Submersion<S>> {
    let mut is_whole = true;
    // The waterplanes of the cuts between parts cancel.
    let part = |end: Option<f32>| {
        let mut planes = Collector::new(solid, pose, cuts);
        match end {
            Some(sign) => planes.add_dome(half_height, capsule.radius, sign)?,
            None => planes.add_barrel(capsule, half_height)?,
        }
        let nearest = |normal: Vect<S>| normal.dot(solid.support(-normal));
        cuts.iter().all(|Cut { plane, .. }| nearest(plane.normal) < plane.offset).then_some(())?;
        if !std::mem::take(&mut is_whole) {
            polytope.set(solid, detail);
        }
        polytope.clip(cuts);
        let Some(sign) = end else { return polytope.integrate(up, noise) };
        let pose = Pose::new(pose.position - Vect::<S>::axis(1) * (sign * half_height), pose.rotation);
        unit_ball::in_ellipsoid(polytope, solid, &pose, Linear::splat(capsule.radius), up)
    };
    [None, Some(-1.0), Some(1.0)].into_iter().filter_map(part).reduce(Submersion::joined)
}
