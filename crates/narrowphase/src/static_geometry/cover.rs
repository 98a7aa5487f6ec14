//! Whether the shapes around a static shape hide a contact on it.
//!
//! A probe steps off the surface along the contact's normal. If the nearest point of another shape is then as near as
//! the contact, faces another way, and has the contact on or behind it, that shape is what the world sees there.

use crate::dimension::Dimension;
use crate::input::{Neighbours, Placed};
use crate::job::Job;
use crate::manifold::Manifold;
use crate::tuning::{FLUSH, PROBE, RISE_COSINE, SKEW, STEEP, SUNK};
use crate::vector::Way;
use scruff_geom::{Convex, Core, Form, Pieces, gjk_epa, query};
use scruff_math::prelude::*;
use scruff_math::{Aabb, Pose, Vect};
use std::cmp::Ordering;

/// The cosine within which two probes have found the same flat face.
const SAME_FACE: f32 = 0.999_95;

/// The shapes that may hide parts of another: its static neighbours, and the other pieces of the same solid.
#[derive(Clone, Copy)]
pub struct Cover<'a, S: Dimension> {
    neighbours: Option<Neighbours<'a, S>>,
    /// A concave solid, its pose, and the piece whose contacts are judged.
    siblings: Option<(&'a Pieces<S>, &'a Pose<S>, u32)>,
}

/// A short step of `length` off a surface, from a contact's `point` along its `normal`. Its end is the *tip*.
struct Probe<S: Space> {
    point: Vect<S>,
    normal: Vect<S>,
    length: f32,
    flush: f32,
    /// The cosine below which another normal counts as different.
    alike: f32,
    /// The centre of the touching shape, which tells the outside of a surface from its inside.
    center: Vect<S>,
    sunk: f32,
}

impl<S: Dimension> Probe<S> {
    #[inline]
    fn new(point: Vect<S>, normal: Vect<S>, alike: f32, center: Vect<S>, slop: f32) -> Self {
        Self { point, normal, length: PROBE * slop, flush: FLUSH * slop, alike, center, sunk: SUNK * slop }
    }

    /// What is within `reach` of the tip, in the frame of `pose`.
    #[inline]
    fn around(&self, pose: &Pose<S>, reach: f32) -> Aabb<S> {
        Aabb::around(pose.untransform(self.tip()), Linear::splat(reach))
    }

    #[inline]
    fn hidden_by_shape(&self, other: &Placed<S>) -> Option<Vect<S>> {
        let is_surface = matches!(other.geometry.form(), Form::Surface(_));
        let bounds = match other.geometry.as_convex() {
            Some(Convex { core: Core::Cuboid { half_extents }, radius }) => {
                Aabb::around(Linear::zero(), half_extents).grown(radius)
            }
            Some(Convex { core: Core::Hull(hull), radius }) => hull.bounds.grown(radius),
            _ => other.geometry.bounds(&Pose::default()),
        };
        if !bounds.overlaps(&self.around(&other.pose, if is_surface { self.sunk } else { self.length + self.flush })) {
            return None;
        }
        let nearest = |point| {
            let closest = query::closest_point(other.geometry, &other.pose, point);
            (closest.normal, closest.distance)
        };
        let (normal, distance) = nearest(self.tip());
        // A surface has no inside, but hides what lies a little beyond it.
        let is_beyond = is_surface
            && distance <= self.sunk
            && (self.center - self.tip()).dot(normal) < -distance
            && normal.dot(self.normal).abs() < STEEP;
        if is_beyond && self.is_face(normal, nearest) {
            Some(-normal)
        } else {
            self.hidden_at((normal, distance), nearest)
        }
    }

    #[inline]
    fn tip(&self) -> Vect<S> {
        self.point + self.normal * self.length
    }

    /// The normal of a shape, if it hides the point. It takes the direction and distance from that shape to the tip, and
    /// `nearest`, which gives the same for any point.
    #[inline(always)]
    fn hidden_at(
        &self,
        (normal, distance): Way<Vect<S>>,
        nearest: impl Fn(Vect<S>) -> Way<Vect<S>>,
    ) -> Option<Vect<S>> {
        let cosine = normal.dot(self.normal);
        let height = distance - self.length * cosine;
        if distance > self.length + self.flush || height > self.flush || (cosine >= self.alike && distance >= 0.0) {
            return None;
        }
        (distance < self.length * RISE_COSINE || self.is_face(normal, nearest)).then_some(normal)
    }

    /// Whether the normal `a` faces the touching shape more than `b` does. Their bits settle a tie.
    fn prefers(&self, a: Vect<S>, b: Vect<S>) -> bool {
        let facing = |normal: Vect<S>| normal.dot(self.center - self.point);
        let tie = (0..S::DIM).map(|axis| a[axis].total_cmp(&b[axis]));
        tie.fold(facing(a).total_cmp(&facing(b)), Ordering::then).is_gt()
    }

    /// Whether `normal` belongs to a flat face: a second probe, twice as long, then finds the same. The direction from
    /// the rim of a flush neighbour leans too, but changes with the height.
    #[inline(always)]
    fn is_face(&self, normal: Vect<S>, nearest: impl Fn(Vect<S>) -> Way<Vect<S>>) -> bool {
        nearest(self.tip() + self.normal * self.length).0.dot(normal) > SAME_FACE
    }
}

impl<'a, S: Dimension> Cover<'a, S> {
    pub fn of(neighbours: Option<Neighbours<'a, S>>) -> Self {
        Self { neighbours, siblings: None }
    }

    pub fn with_siblings(self, pieces: &'a Pieces<S>, pose: &'a Pose<S>, own: u32) -> Self {
        Self { siblings: Some((pieces, pose, own)), ..self }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.neighbours.is_none() && self.siblings.is_none()
    }

    /// Whether the normal at a point of an edge or a corner leans over another shape. `center` is that of the
    /// shape that touches it.
    pub fn hides_edge(&self, point: Vect<S>, normal: Vect<S>, center: Vect<S>, slop: f32) -> bool {
        let probe = Probe::new(point, normal, RISE_COSINE, center, slop);
        self.hiding_sibling(&probe).is_some()
            || self.neighbours.is_some_and(|visit| visit(&mut |other| probe.hidden_by_shape(&other).is_some()))
    }

    /// Whether a manifold on the job's reference face is buried, with no exposed part of the face close by.
    pub fn hides_face(&self, manifold: &Manifold<S>, center: Vect<S>, job: &Job<S>) -> bool {
        let normal = manifold.normal;
        let along_face = |vector: Vect<S>| vector - normal * vector.dot(normal);
        let nearest = manifold.least_by(|point| along_face(center - point.position).length_squared());
        let mut point = job.work.patch.over_reference(nearest.on_first(normal), normal);
        // Walk out from under whatever covers the point: up a kerb or a ramp, or away from the foot of a wall.
        for _ in 0..3 {
            let Some(way_out) = self.hider(&Probe::new(point, normal, STEEP, center, job.slop)) else { return false };
            let faces_center = way_out.dot(center - point) > 0.0;
            let (way_out, inward) = (along_face(way_out), along_face(center - point));
            let leads_out = faces_center && way_out.length_squared() > SKEW * SKEW;
            let reach = SUNK * job.slop;
            let step = if leads_out { way_out.normalized_or(way_out) * reach } else { inward.capped(reach) };
            let next = job.work.patch.over_reference(point + step, normal);
            if (next - point).length() < FLUSH * FLUSH * job.slop {
                break;
            }
            point = next;
        }
        true
    }

    /// The normal of a shape that hides the probe's point.
    fn hider(&self, probe: &Probe<S>) -> Option<Vect<S>> {
        self.hiding_sibling(probe).or_else(|| self.hiding_neighbour(probe))
    }

    /// Of several, the one that most faces the touching shape. The order of neighbours must not matter: it is that in
    /// which they came near, which a saved world does not keep.
    fn hiding_neighbour(&self, probe: &Probe<S>) -> Option<Vect<S>> {
        let mut best = None;
        self.neighbours?(&mut |other| {
            if let Some(normal) = probe.hidden_by_shape(&other) {
                best = best.filter(|&best| probe.prefers(best, normal)).or(Some(normal));
            }
            false
        });
        best
    }

    fn hiding_sibling(&self, probe: &Probe<S>) -> Option<Vect<S>> {
        let ((pieces, pose, own), mut found) = (self.siblings?, None);
        pieces.pieces_in(&probe.around(pose, probe.length + probe.flush), &mut |index| {
            let nearest = |point| {
                let (piece, dot) =
                    (Convex::sharp(Core::Hull(&pieces.pieces[index as usize].hull)), Convex::sharp(Core::Point));
                let apart = gjk_epa(&piece, &dot, &Pose::at(pose.untransform(point)), Linear::zero(), f32::MAX);
                (pose.rotation.rotate(apart.normal), apart.distance)
            };
            if index != own {
                found = probe.hidden_at(nearest(probe.tip()), nearest);
            }
            found.is_none()
        });
        found
    }
}
