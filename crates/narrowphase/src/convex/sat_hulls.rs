//! SAT for hulls and boxes in 3D. Last step's axis is tried first, and the full search runs only when it no longer holds.

use super::hull_axis::{Axis, Found, Frame, Ridge, Search};
use crate::job::Job;
use crate::manifold::Witness;
use crate::solid::Solid;
use crate::tuning::{BIAS, PARALLEL, SHALLOW, TIGHT};
use crate::vector::both;
use scruff_geom::{Convex, Hull};
use scruff_math::prelude::*;
use scruff_math::{D3, Pose};

/// Set in the cache when corners were nearest, which no search would find.
const AT_CORNERS: u64 = 1 << 63;

impl Axis {
    fn to_bits(self) -> u64 {
        let (kind, first, second) = match self {
            Self::Face { owner, face } => (1, owner, face),
            Self::Edges([first, second]) => (2, first, second),
        };
        kind << 32 | (first as u64) << 16 | second as u64
    }

    /// The axis that `bits` name, if these hulls have it.
    fn from_bits(bits: u64, hulls: [&Hull<D3>; 2]) -> Option<Self> {
        let (first, second) = (usize::from((bits >> 16) as u16), usize::from(bits as u16));
        match (bits & !AT_CORNERS) >> 32 {
            1 if second < hulls.get(first)?.planes.len() => Some(Self::Face { owner: first, face: second }),
            2 if first < hulls[0].edges.len() && second < hulls[1].edges.len() => Some(Self::Edges([first, second])),
            _ => None,
        }
    }
}

struct HullPair<'a> {
    solids: [Solid<'a, D3>; 2],
    frames: [Frame; 2],
}

/// The result of testing one edge of each hull.
struct Crossing {
    gap: f32,
    /// Where they cross, if they do so within their lengths.
    witness: Option<Witness<D3>>,
    /// A face at one of the edges that is nearly across the same normal, and would give a broader patch.
    face: Option<Axis>,
}

/// Gives nothing when corners are nearest, since no axis then measures the distance.
pub fn collide(shapes: [&Convex<D3>; 2], poses: [&Pose<D3>; 2], job: &mut Job<D3>) -> Option<f32> {
    let pair = HullPair { solids: both(|i| job.solid(shapes[i], poses[i])), frames: Frame::between(poses) };
    let gap = match pair.retry(job) {
        Retry::Settled(gap) => return Some(gap),
        Retry::StillApart if *job.cache & AT_CORNERS != 0 => return None,
        _ => pair.search(job),
    };
    *job.cache |= if gap.is_none() { AT_CORNERS } else { 0 };
    gap
}

/// What last step's axis shows now.
enum Retry {
    /// It still keeps the shapes away, or still gives a shallow contact of that depth.
    Settled(f32),
    /// It shows a small gap, but gives no contact.
    StillApart,
    /// The full search must run.
    Nothing,
}

impl HullPair<'_> {
    fn retry(&self, job: &mut Job<D3>) -> Retry {
        let [first, second] = &mut job.work.boxes;
        let hulls = [first.view(&self.solids[0].core), second.view(&self.solids[1].core)];
        let Some(axis) = Axis::from_bits(*job.cache, hulls) else { return Retry::Nothing };
        let (gap, witness) = match axis {
            Axis::Face { owner, face } => {
                let (solid, plane) = (&self.solids[owner], hulls[owner].planes[face]);
                (self.solids[1 - owner].gap(solid.pose.position, solid.rotate(plane.normal)) - plane.offset, None)
            }
            Axis::Edges(edges) => {
                let Crossing { gap, witness, face } = self.cross(hulls, edges, job.slop);
                (gap, witness.filter(|_| face.is_none()))
            }
        };
        if gap > job.speculative {
            return Retry::Settled(gap);
        }
        if gap < -SHALLOW * job.slop {
            return Retry::Nothing;
        }
        match witness {
            Some(witness) => Retry::Settled(job.report_point(witness)),
            None if self.report_face(axis, gap + if gap > 0.0 { SHALLOW } else { TIGHT } * job.slop, job) => {
                Retry::Settled(gap)
            }
            None if gap > 0.0 => Retry::StillApart,
            None => Retry::Nothing,
        }
    }

    fn search(&self, job: &mut Job<D3>) -> Option<f32> {
        let [first, second] = &mut job.work.boxes;
        let hulls = [first.view(&self.solids[0].core), second.view(&self.solids[1].core)];
        let (bias, bounds) = (BIAS * job.slop, &mut job.work.face_bounds);
        let search = Search { hulls, frames: &self.frames, limit: job.speculative, bias, bounds };
        let Found { face: (face, face_gap), edges } = job.work.simd.run(search);
        let (best, gap) = edges.unwrap_or((face, face_gap));
        *job.cache = best.to_bits();
        if gap > job.speculative {
            return Some(gap);
        }
        let crossing = if let Axis::Edges(edges) = best { Some(self.cross(hulls, edges, job.slop)) } else { None };
        if gap <= face_gap + bias && self.report_face(face, gap + SHALLOW * job.slop, job) {
            return Some(gap);
        }
        let Crossing { witness, face, .. } = crossing?;
        if face.is_some_and(|face| self.report_face(face, gap + TIGHT * job.slop, job)) {
            return Some(gap);
        }
        Some(job.report_point(witness?))
    }

    /// Reports a face's patch, and remembers the face, if the patch comes as near as `separation`.
    fn report_face(&self, axis: Axis, separation: f32, job: &mut Job<D3>) -> bool {
        let Axis::Face { owner, face } = axis else { return false };
        let normal = self.solids[owner].face(face, &mut job.work.patch.reference);
        let fits = job.clip_to_face(normal, 0.0, &self.solids[1 - owner], 0.0) <= separation;
        if fits {
            *job.cache = axis.to_bits();
            job.report_patch(if owner == 0 { normal } else { -normal });
        }
        fits
    }

    fn cross(&self, hulls: [&Hull<D3>; 2], edges: [usize; 2], slop: f32) -> Crossing {
        // In the first hull's frame.
        let ridge = Ridge::of(hulls[1], edges[1], &self.frames[1]);
        let (normal, gap) = ridge.against_edge(hulls[0], edges[0]);
        let points = ridge.crossing(hulls[0], edges[0], normal * gap, TIGHT * slop);
        let (a, id) = (&self.solids[0], !((edges[0] as u32) << 16 | edges[1] as u32));
        let normals = [normal, -self.frames[0].rotate(normal)];
        let parallel_face = |owner: usize| {
            let mut faces = hulls[owner].edges[edges[owner]].faces.into_iter().map(usize::from);
            let face = faces.find(|&face| hulls[owner].planes[face].normal.dot(normals[owner]) > PARALLEL)?;
            Some(Axis::Face { owner, face })
        };
        let witness = points.map(|[_, on_b]| Witness::new(a.rotate(normal), a.place(on_b), gap, id));
        Crossing { gap, witness, face: parallel_face(0).or_else(|| parallel_face(1)) }
    }
}
