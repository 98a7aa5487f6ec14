//! Closed forms for a capsule against a capsule or a box. Both give up when the cores themselves meet.

use crate::dimension::Dimension;
use crate::job::Job;
use crate::manifold::{Manifold, Witness};
use crate::segment::Segment;
use crate::tuning::{PARALLEL, SKEW};
use crate::vector::{greatest_axis, outside, sign, way};
use scruff_geom::{Convex, Core};
use scruff_math::prelude::*;
use scruff_math::{Pose, Vect};

/// As a share of the radii, how near two cores may be before rounding spoils the direction between them.
pub const CORES_MEET: f32 = 0.01;

#[inline]
pub fn capsules<S: Dimension>(
    half_heights: [f32; 2],
    poses: [&Pose<S>; 2],
    radii: [f32; 2],
    job: &mut Job<S>,
) -> Option<f32> {
    let core = |i: usize| Segment::<S>::around(poses[i].position, S::axes(poses[i].rotation)[1] * half_heights[i]);
    let cores = [core(0), core(1)];
    let [on_a, on_b] = cores[0].closest_points(&cores[1]);
    let (normal, distance) = way(on_b - on_a, Linear::axis(1));
    let separation = distance - (radii[0] + radii[1]);
    if separation > job.speculative {
        return Some(separation);
    }
    let witness = Witness::new(normal, on_b - normal * radii[1], separation, 0);
    (distance > CORES_MEET * (radii[0] + radii[1])).then(|| job.report_lines(cores, radii, witness))
}

pub fn on_box<S: Dimension>(
    a: &Convex<S>,
    at_a: &Pose<S>,
    b: &Convex<S>,
    at_b: &Pose<S>,
    job: &mut Job<S>,
) -> Option<f32> {
    let (Core::Cuboid { half_extents }, Core::Segment { half_height }) = (a.core, b.core) else { return None };
    let (cuboid, radii) = (job.solid(a, at_a), a.radius + b.radius);
    let (center, half_span) = (cuboid.localize(at_b.position), S::axes(at_b.rotation)[1] * half_height);
    let local_half_span = cuboid.unrotate(half_span);
    let gaps = center.abs() - local_half_span.abs() - half_extents;
    let axis = greatest_axis(gaps);
    if gaps[axis] - radii > job.speculative {
        return Some(gaps[axis] - radii);
    }

    let core = Segment::<S>::around(at_b.position, half_span);
    let mut overhangs = center.abs() + local_half_span.abs() - half_extents;
    overhangs[axis] = 0.0;
    if gaps[axis] > 0.0 && overhangs.greatest() <= 0.0 {
        // All of the core is over one face.
        let mut manifold = Manifold::empty(cuboid.rotate(Vect::<S>::axis(axis) * sign(center[axis])));
        for (id, end) in [(1, -1.0), (2, 1.0)] {
            let separation =
                (center[axis] + local_half_span[axis] * end) * sign(center[axis]) - half_extents[axis] - radii;
            let on_capsule = at_b.position + half_span * end - manifold.normal * b.radius;
            if separation <= job.speculative {
                manifold.push(Witness::<S>::new(manifold.normal, on_capsule, separation, id).point);
            }
        }
        job.out.extend((manifold.count > 0).then_some(manifold));
        return Some(gaps[axis] - radii);
    }

    let local_core = Segment::<S>::around(center, local_half_span);
    let fraction = nearest_to_box(&local_core, half_extents);
    let (local_normal, distance) = way(outside(local_core.at(fraction), half_extents), Linear::axis(1));
    if distance <= CORES_MEET * radii {
        return None;
    }
    let normal = cuboid.rotate(local_normal);
    let witness = Witness::new(normal, core.at(fraction) - normal * b.radius, distance - radii, 0);
    let is_broad =
        local_normal.abs().greatest() > PARALLEL || local_half_span.abs().greatest() > (1.0 - SKEW) * half_height;
    Some(if is_broad { job.report_around(&cuboid, &job.solid(b, at_b), witness) } else { job.report_point(witness) })
}

/// How far along `segment` it is nearest to the box. The slope of the squared distance never falls, and is straight
/// between the crossings of the box's planes, so its root lies between two of them.
#[inline(always)]
fn nearest_to_box<S: Space>(segment: &Segment<S>, half_extents: Vect<S>) -> f32 {
    let sample = |fraction: f32| (fraction, outside(segment.at(fraction), half_extents).dot(segment.span));
    let (mut low, mut high) = (sample(0.0), sample(1.0));
    if low.1 >= 0.0 || high.1 <= 0.0 {
        return if low.1 >= 0.0 { 0.0 } else { 1.0 };
    }
    for axis in 0..S::DIM {
        for plane in [-half_extents[axis], half_extents[axis]] {
            let crossing = (plane - segment.start[axis]) / segment.span[axis];
            if crossing > low.0 && crossing < high.0 {
                let middle = sample(crossing);
                *(if middle.1 < 0.0 { &mut low } else { &mut high }) = middle;
            }
        }
    }
    low.0 + (high.0 - low.0) * (low.1 / (low.1 - high.1))
}
