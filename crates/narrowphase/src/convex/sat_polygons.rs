//! SAT for boxes, polygons and capsules in 2D, rounded or not.

use super::gjk::by_distance;
use crate::job::Job;
use crate::lanes::{Peak, best_face};
use crate::manifold::{Manifold, Witness};
use crate::segment::Segment;
use crate::tuning::{BIAS, OVERHANG, TIGHT};
use crate::vector::{both, sign, way};
use scruff_geom::{Convex, Hull, load};
use scruff_math::prelude::*;
use scruff_math::{D2, Kernel, Pose, Vec2, Wide};

/// A face, whose ends run counter-clockwise about its shape.
#[derive(Clone, Copy)]
struct Side {
    ends: [Vec2; 2],
    vertices: [u32; 2],
    radius: f32,
}

/// The face that separates two cores best, and the other shape's face that looks at it.
struct Axis {
    /// Which shape has the reference face.
    owner: usize,
    normal: Vec2,
    /// The separation of the cores along the best axis of all.
    gap: f32,
    reference: Side,
    incident: Side,
}

/// Which shape gets the reference face: the one that had it, until the other's is clearly better.
#[inline(always)]
fn owner(gaps: [f32; 2], last: u64, slop: f32) -> usize {
    usize::from(gaps[1] > gaps[0] + if last == 1 { -BIAS } else { BIAS } * slop)
}

#[inline]
pub fn boxes(half_extents: [Vec2; 2], poses: [&Pose<D2>; 2], radii: [f32; 2], job: &mut Job<D2>) -> f32 {
    let offset = poses[1].position - poses[0].position;
    let [cos, sin] = (poses[0].rotation.inverse() * poses[1].rotation).parts().abs().0;
    let reach = |half: Vec2| Vec2::new(cos * half[0] + sin * half[1], sin * half[0] + cos * half[1]);
    let offsets = [poses[0].rotation.unrotate(offset), poses[1].rotation.unrotate(-offset)];
    let gaps = [
        offsets[0].abs() - half_extents[0] - reach(half_extents[1]),
        offsets[1].abs() - half_extents[1] - reach(half_extents[0]),
    ];
    let best = [gaps[0].greatest(), gaps[1].greatest()];
    let gap = best[0].at_least(best[1]);
    if gap - (radii[0] + radii[1]) > job.speculative {
        return gap - (radii[0] + radii[1]);
    }

    let owner = owner(best, *job.cache, job.slop);
    let (reference, normal) = box_side(half_extents[owner], poses[owner], radii[owner], gaps[owner], offsets[owner]);
    let back = poses[1 - owner].rotation.unrotate(-normal);
    let (incident, _) = box_side(half_extents[1 - owner], poses[1 - owner], radii[1 - owner], back.abs(), back);
    let axis = Axis { owner, normal, gap, reference, incident };
    if report_sides(&axis, job) { 0.0 } else { job.report_point(nearest_corners(&axis)) }
}

/// The side of a box that faces along the axis with the greater of `scores`, and `toward`; and its normal.
#[inline(always)]
fn box_side(half_extents: Vec2, pose: &Pose<D2>, radius: f32, scores: Vec2, toward: Vec2) -> (Side, Vec2) {
    let (along, x) = (usize::from(scores[1] >= scores[0]), pose.rotation.parts());
    let normal = [x, x.perp()][along] * sign(toward[along]);
    let (middle, half_span) = (pose.position + normal * half_extents[along], normal.perp() * half_extents[1 - along]);
    let face = along as u32 + 2 * u32::from(toward[along] < 0.0);
    (Side { ends: [middle - half_span, middle + half_span], vertices: [face, (face + 1) % 4], radius }, normal)
}

pub fn collide(shapes: [&Convex<D2>; 2], poses: [&Pose<D2>; 2], job: &mut Job<D2>) -> f32 {
    let [first, second] = &mut job.work.boxes;
    let search = Search {
        hulls: [first.view(&shapes[0].core), second.view(&shapes[1].core)],
        poses,
        radii: [shapes[0].radius, shapes[1].radius],
        speculative: job.speculative,
        slop: job.slop,
        last: *job.cache,
    };
    match job.work.simd.run(search) {
        Err(bound) => bound,
        Ok(axis) if report_sides(&axis, job) => 0.0,
        Ok(axis) => {
            // Among short sides, the nearest corners may belong to others.
            let (witness, [a, b]) = (nearest_corners(&axis), both(|i| job.solid(shapes[i], poses[i])));
            let gap = b.gap(a.support(witness.normal), witness.normal) - a.radius;
            if gap >= witness.point.separation - OVERHANG * job.slop {
                job.report_point(witness)
            } else {
                by_distance(&a, &b, job)
            }
        }
    }
}

struct Search<'a> {
    hulls: [&'a Hull<D2>; 2],
    poses: [&'a Pose<D2>; 2],
    radii: [f32; 2],
    speculative: f32,
    slop: f32,
    last: u64,
}

impl Kernel for Search<'_> {
    type Output = Result<Axis, f32>;

    #[inline(always)]
    fn run<W: Wide>(self) -> Self::Output {
        let Self { hulls, poses, radii, .. } = self;
        let (mut faces, mut gaps) = ([0; 2], [0.0; 2]);
        for i in 0..2 {
            let other = poses[i].localize(poses[1 - i]);
            (faces[i], gaps[i]) = best_face::<D2, W>(
                hulls[i],
                &hulls[1 - i].vertices,
                #[inline(always)]
                |vertex| other.transform(vertex),
            );
            if gaps[i] - (radii[0] + radii[1]) > self.speculative {
                return Err(gaps[i] - (radii[0] + radii[1]));
            }
        }
        let owner = owner(gaps, self.last, self.slop);
        let normal = poses[owner].rotation.rotate(hulls[owner].planes[faces[owner]].normal);
        let (mut peak, back) = (Peak::<W>::new(), Linear::broadcast(poses[1 - owner].rotation.unrotate(-normal)));
        for (index, planes) in hulls[1 - owner].plane_blocks.iter().enumerate() {
            peak.offer(index, load::<D2, W>(&planes.normals).dot(back));
        }
        let reference = self.side(owner, faces[owner]);
        let incident = self.side(1 - owner, peak.finish(hulls[1 - owner].planes.len()).0);
        Ok(Axis { owner, normal, gap: gaps[0].at_least(gaps[1]), reference, incident })
    }
}

impl Search<'_> {
    #[inline(always)]
    fn side(&self, shape: usize, face: usize) -> Side {
        let (vertices, pose) = (&self.hulls[shape].vertices, self.poses[shape]);
        let next = if face + 1 == vertices.len() { 0 } else { face + 1 };
        let ends = [pose.transform(vertices[face]), pose.transform(vertices[next])];
        Side { ends, vertices: [face as u32, next as u32], radius: self.radii[shape] }
    }
}

/// Clips the incident side to the reference side. Reports nothing where corners are nearer than the clipped points.
#[inline(always)]
fn report_sides(axis: &Axis, job: &mut Job<D2>) -> bool {
    let Axis { owner, normal, gap, reference, incident } = *axis;
    let (tangent, radii) = (normal.perp(), reference.radius + incident.radius);
    let length = (reference.ends[1] - reference.ends[0]).dot(tangent);
    // The incident side runs the other way, so its second end is the lower along the tangent.
    let (low, high) = (incident.ends[1] - reference.ends[0], incident.ends[0] - reference.ends[0]);
    let (from, to, overhang) = (low.dot(tangent), high.dot(tangent), OVERHANG * job.slop);
    let index = job.out.len();
    job.out.push(Manifold::empty(normal * [1.0, -1.0][owner]));
    let (manifold, mut deepest) = (&mut job.out[index], f32::INFINITY);
    if to >= -overhang && from <= length + overhang {
        let slope = (high - low) * (to - from).inverse_or_zero();
        let ends = [low - slope * from.at_most(0.0), high - slope * (to - length).at_least(0.0)];
        for i in 0..if to > from && length > 0.0 { 2 } else { 1 } {
            let separation = ends[i].dot(normal) - radii;
            if separation <= job.speculative {
                let vertices = [reference.vertices[i], incident.vertices[1 - i]];
                let id = vertices[owner] << 16 | vertices[1 - owner];
                let on_incident = reference.ends[0] + ends[i] - normal * incident.radius;
                manifold.push(Witness::<D2>::new(normal, on_incident, separation, id).point);
                deepest = separation.at_most(deepest);
            }
        }
    }
    *job.cache = owner as u64;
    if manifold.count == 0 || (gap > 0.0 && deepest > gap - radii + TIGHT * job.slop) {
        job.out.pop();
    }
    job.out.len() > index
}

#[inline(never)]
fn nearest_corners(axis: &Axis) -> Witness<D2> {
    let (sides, normal) = match axis.owner {
        0 => ([axis.reference, axis.incident], axis.normal),
        _ => ([axis.incident, axis.reference], -axis.normal),
    };
    let segments = both(|i| Segment::<D2>::between(sides[i].ends[0], sides[i].ends[1]));
    let fractions = segments[0].closest_fractions(&segments[1]);
    let on_second = segments[1].at(fractions[1]);
    let (normal, distance) = way(on_second - segments[0].at(fractions[0]), normal);
    let [first, second] = both(|i| sides[i].vertices[usize::from(fractions[i] > 0.5)]);
    let separation = distance - (sides[0].radius + sides[1].radius);
    Witness::new(normal, on_second - normal * sides[1].radius, separation, first << 16 | second)
}
