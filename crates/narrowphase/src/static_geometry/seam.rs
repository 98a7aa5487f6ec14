//! Internal edges between shapes: where a box or a hull lies flush against others, as the tiles of a floor do, only its
//! exposed faces may give a normal.

use super::cover::Cover;
use crate::dimension::Dimension;
use crate::input::Neighbours;
use crate::job::Job;
use crate::manifold::{Manifold, flip};
use crate::solid::Solid;
use crate::tuning::{BIAS, FLUSH, PARALLEL, RISE, SAME, SUNK, TIGHT};
use scruff_math::Vect;
use scruff_math::prelude::*;

/// A convex solid, with what may hide parts of it.
pub struct Tile<'a, S: Dimension> {
    pub solid: Solid<'a, S>,
    /// For each face, whether it is a cut between two pieces of a concave solid. Empty for a whole shape.
    pub inner: &'a [bool],
    pub cover: Cover<'a, S>,
}

/// What the search for an exposed face found.
struct WayOut<S: Space> {
    manifold: Option<Manifold<S>>,
    /// Whether the other shape is close to clearing some face, exposed or not.
    is_near_edge: bool,
}

impl<'a, S: Dimension> Tile<'a, S> {
    #[inline]
    pub fn whole(solid: Solid<'a, S>, neighbours: Option<Neighbours<'a, S>>) -> Self {
        Self { solid, inner: &[], cover: Cover::of(neighbours) }
    }

    /// Keeps, replaces or drops the last manifold, from this tile to `other`, if there is one at `index`.
    pub fn fix_internal_edges(&self, other: &Solid<S>, index: usize, job: &mut Job<S>) {
        // The grooves between rounded shapes are real.
        if job.out.len() > index && !self.cover.is_empty() && self.solid.face_count() > 0 && self.solid.radius == 0.0 {
            let exposed = job.out.pop().and_then(|manifold| self.exposed_manifold(manifold, other, job));
            job.out.extend(exposed);
        }
    }

    /// The same for a manifold from `other` to this tile.
    #[inline]
    pub fn fix_internal_edges_flipped(&self, other: &Solid<S>, index: usize, job: &mut Job<S>) {
        if !self.cover.is_empty() {
            flip(&mut job.out[index..]);
            self.fix_internal_edges(other, index, job);
            flip(&mut job.out[index..]);
        }
    }

    fn is_inner(&self, face: usize) -> bool {
        self.inner.get(face) == Some(&true)
    }

    /// `manifold` if it is on an exposed part of the tile, or else one on the nearest exposed face, if there is any.
    fn exposed_manifold(&self, mut manifold: Manifold<S>, other: &Solid<S>, job: &mut Job<S>) -> Option<Manifold<S>> {
        let (face, center) = (self.solid.face_toward(self.solid.unrotate(manifold.normal)), other.center());
        let normal = self.solid.face(face, &mut job.work.patch.reference);
        let cosine = normal.dot(manifold.normal);
        if cosine > PARALLEL && (manifold.normal - normal).length_squared() > (1.0 - SAME) * (1.0 - SAME) {
            let deepest = job.clip_to_face(normal, 0.0, other, job.straightening_margin(other));
            if deepest <= manifold.deepest().separation + TIGHT * job.slop {
                manifold = job.work.patch.manifold(normal, job.slop);
            }
        }
        if normal.dot(manifold.normal) <= SAME {
            let point = manifold.deepest().on_first(manifold.normal);
            let is_ghost = (cosine > PARALLEL && self.is_inner(face))
                || leans_over_reference(point, manifold.normal, normal, job)
                || self.cover.hides_edge(point, manifold.normal, center, job.slop);
            return if is_ghost { self.way_out(None, other, job).manifold } else { Some(manifold) };
        }
        if !self.is_inner(face) && !self.cover.hides_face(&manifold, center, job) {
            return Some(manifold);
        }
        // A shape that is buried far from any edge is better held than let through.
        let is_held = !self.is_inner(face) && is_over_reference(center, normal, job);
        let way_out = self.way_out(Some(face), other, job);
        way_out.manifold.or((is_held && !way_out.is_near_edge).then_some(manifold))
    }

    /// The patch on the exposed face that `other` is nearest to clearing. It may have sunk a little below that face,
    /// or any depth if its centre is under the face and on that side of the tile.
    fn way_out(&self, buried: Option<usize>, other: &Solid<S>, job: &mut Job<S>) -> WayOut<S> {
        let (center, sunk) = (other.center(), -SUNK * job.slop);
        let (mut found, mut best_gap) = (WayOut { manifold: None, is_near_edge: false }, f32::NEG_INFINITY);
        for face in (0..self.solid.face_count()).filter(|&face| Some(face) != buried) {
            let normal = self.solid.face_normal(face);
            let gap = other.gap(self.solid.support(normal), normal);
            let is_facing = normal.dot(center - self.solid.center()) > 0.0;
            found.is_near_edge |= gap >= sunk;
            if self.is_inner(face) || gap <= best_gap || !(is_facing || gap >= sunk) {
                continue;
            }
            self.solid.face(face, &mut job.work.patch.reference);
            let deepest = job.clip_to_face(normal, 0.0, other, 0.0);
            if deepest.is_finite() && (deepest >= sunk || is_over_reference(center, normal, job)) {
                let manifold = job.work.patch.manifold(normal, job.slop);
                if !self.cover.hides_face(&manifold, center, job) {
                    (found.manifold, best_gap) = (Some(manifold), gap);
                }
            }
        }
        found
    }
}

/// Whether the reference face itself rises past a contact at `point`, as where a patch on the other shape's face ends.
fn leans_over_reference<S: Dimension>(point: Vect<S>, contact_normal: Vect<S>, normal: Vect<S>, job: &Job<S>) -> bool {
    let (patch, uphill) = (&job.work.patch, contact_normal - normal * normal.dot(contact_normal));
    let ahead = point + uphill.normalized_or(uphill) * job.slop;
    let is_on_face = patch.reference.iter().any(|corner| (point - corner.point).dot(normal).abs() <= FLUSH * job.slop);
    uphill.length() > RISE && is_on_face && (patch.over_reference(ahead, normal) - ahead).length() <= BIAS * job.slop
}

fn is_over_reference<S: Dimension>(point: Vect<S>, normal: Vect<S>, job: &Job<S>) -> bool {
    (job.work.patch.over_reference(point, normal) - point).length() <= job.slop
}
