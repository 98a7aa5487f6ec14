//! A convex shape against a chain, a mesh or a heightfield: finds the facets near it, takes a contact from each, and
//! drops those that lie hidden behind others.

use super::cover::Cover;
use super::facet::PlacedFacet;
use super::facet_axis::FacetPairs;
use super::internal_edge::{Outcome, Standing, SurfacePair};
use super::seam::Tile;
use crate::dimension::Dimension;
use crate::job::Job;
use crate::manifold::{Manifold, ManifoldPoint};
use crate::segment::edges;
use crate::solid::Solid;
use crate::tuning::{FLUSH, PARALLEL, SHALLOW, STEEP, TIGHT, WIDEST_LOOK};
use scruff_geom::{Facet, Surface};
use scruff_math::prelude::*;
use scruff_math::{Pose, Vect};

/// The most planes that every contact is checked against, which keeps the cost linear on a dense mesh.
const MAX_HIDERS: usize = 32;

#[derive(Debug, Default)]
pub struct SurfaceWork<S: Space> {
    facets: Vec<PlacedFacet<S>>,
    contacts: Vec<Contact<S>>,
    hiders: Vec<Hider<S>>,
}

#[derive(Clone, Copy, Debug)]
struct Contact<S: Space> {
    manifold: Manifold<S>,
    facet: usize,
    standing: Standing,
}

/// The plane of a contact, through its deepest point on the surface.
#[derive(Clone, Copy, Debug)]
struct Hider<S: Space> {
    point: Vect<S>,
    normal: Vect<S>,
    facet: usize,
}

impl<S: Space> Hider<S> {
    fn height(&self, point: Vect<S>) -> f32 {
        (point - self.point).dot(self.normal)
    }
}

impl<S: FacetPairs> SurfaceWork<S> {
    pub fn collide(
        &mut self,
        surface: &Surface<S>,
        pose: &Pose<S>,
        part: &Tile<S>,
        cover: &Cover<S>,
        job: &mut Job<S>,
    ) -> f32 {
        let mut bound = self.gather(surface, pose, &part.solid, job);
        let pair = SurfacePair { surface, facets: &self.facets, part, solid: &part.solid, cover };
        self.contacts.clear();
        let mut lost = (0, 0.0);
        for (index, facet) in self.facets.iter().enumerate() {
            match pair.contact(facet, job) {
                Outcome::Contact(manifold, standing) => {
                    self.contacts.push(Contact { manifold, facet: index, standing });
                    bound = 0.0;
                }
                Outcome::Apart(gap) => bound = gap.at_most(bound),
                Outcome::Lost(gap) => {
                    bound = gap.at_most(bound);
                    lost = if gap < lost.1 { (index, gap) } else { lost };
                }
            }
        }
        let is_deeper = |contact: &Contact<S>| contact.manifold.deepest().separation <= lost.1 + TIGHT * job.slop;
        if lost.1 < 0.0 && !self.contacts.iter().any(is_deeper) {
            let rescued = pair.last_resort(&self.facets[lost.0], job);
            self.contacts.extend(rescued.map(|manifold| Contact {
                manifold,
                facet: lost.0,
                standing: Standing::StandIn,
            }));
        }
        self.hide(job.slop);
        job.out.extend(self.contacts.iter().map(|contact| contact.manifold));
        bound
    }

    /// Collects the facets that `solid` is near, and gives a bound on its distance from the others.
    fn gather(&mut self, surface: &Surface<S>, pose: &Pose<S>, solid: &Solid<S>, job: &Job<S>) -> f32 {
        let local = pose.localize(&solid.pose);
        let seen = job.solid(&solid.convex(), &local);
        let (bounds, center) = (solid.convex().bounds(&local), seen.center());
        // Measuring from the shape keeps a vast surface's corners precise.
        let axes = S::axes(pose.rotation);
        let rotate = |vector: Vect<S>| (1..S::DIM).fold(axes[0] * vector[0], |sum, i| sum + axes[i] * vector[i]);
        let place = |corner| rotate(corner - local.position) + solid.pose.position;
        let (mut bound, mut is_alone) = (2.0 * job.speculative, true);
        self.facets.clear();
        let wide = bounds.half_extents().greatest().clamped(8.0 * bound, WIDEST_LOOK * job.speculative);
        let lid = surface.lid(&bounds.grown(bound)).map(|(point, normal)| seen.gap(point, normal));
        if let Some(gap) = lid.filter(|&gap| gap > job.speculative && gap < wide) {
            return gap.at_most(bound);
        }
        surface.facets_in(&bounds.grown(bound), &mut |facet| {
            let is_front = (center - facet.corners()[0]).dot(facet.normal) >= 0.0;
            let normal = facet.normal * if is_front { 1.0 } else { -1.0 };
            if let Some(gap) = clearance(facet, normal, &seen, job.speculative) {
                bound = gap.at_most(bound);
            } else {
                let normal = rotate(normal);
                self.facets.push(PlacedFacet::new(
                    facet,
                    is_front,
                    normal,
                    solid.gap(place(facet.corners()[0]), normal),
                    place,
                ));
            }
            is_alone = false;
            true
        });
        if is_alone {
            // A wider look, which stops at the first facet, lets the caller leave a flying shape alone for longer.
            surface.facets_in(&bounds.grown(wide), &mut |_| {
                is_alone = false;
                false
            });
            return if is_alone { wide } else { bound };
        }
        bound
    }

    /// Drops the contacts that lie behind the plane of another, where the shape cannot really reach.
    fn hide(&mut self, slop: f32) {
        let Some(first) = self.contacts.first() else { return };
        if self.contacts.iter().all(|contact| contact.manifold.normal.dot(first.manifold.normal) > PARALLEL) {
            return;
        }
        // A stand-in behind the plane of a real contact, such as the top of a kerb that is hit from the side.
        self.find_hiders(slop, |_, contact| contact.standing != Standing::StandIn);
        self.hide_where(|_, Contact { manifold, standing, .. }, hider| {
            let is_behind = |point: &ManifoldPoint<S>| hider.height(point.on_first(manifold.normal)) <= FLUSH * slop;
            *standing == Standing::StandIn
                && hider.normal.dot(manifold.normal) < PARALLEL
                && manifold.points().iter().all(is_behind)
        });
        // A face seen through the one that the shape rests on, such as the inside of a cliff.
        self.find_hiders(slop, |facet, contact| {
            contact.standing != Standing::Best && contact.manifold.deepest().separation <= facet.gap + SHALLOW * slop
        });
        self.hide_where(|facets, contact, hider| {
            let (facet, floor) = (&facets[contact.facet], &facets[hider.facet]);
            facet.normal.dot(floor.normal) < STEEP
                && facet.normal.dot(contact.manifold.normal) > PARALLEL
                && facet.is_behind(floor, slop)
                && !floor.is_behind(facet, slop)
        });
    }

    /// Lists the distinct planes of the contacts that `can_hide`.
    #[inline(always)]
    fn find_hiders(&mut self, slop: f32, can_hide: impl Fn(&PlacedFacet<S>, &Contact<S>) -> bool) {
        self.hiders.clear();
        for contact in self.contacts.iter().filter(|contact| can_hide(&self.facets[contact.facet], contact)) {
            let normal = contact.manifold.normal;
            let point = contact.manifold.deepest().on_first(normal);
            let is_same =
                |hider: &Hider<S>| hider.normal.dot(normal) > PARALLEL && hider.height(point).abs() <= FLUSH * slop;
            if self.hiders.len() < MAX_HIDERS && !self.hiders.iter().any(is_same) {
                self.hiders.push(Hider { point, normal, facet: contact.facet });
            }
        }
    }

    #[inline(always)]
    fn hide_where(&mut self, is_hidden_by: impl Fn(&[PlacedFacet<S>], &Contact<S>, &Hider<S>) -> bool) {
        self.contacts.retain(|contact| !self.hiders.iter().any(|hider| is_hidden_by(&self.facets, contact, hider)));
    }
}

/// How far `solid` is clear of a facet's plane or of one of its sides, if that is more than `limit`.
#[inline(always)]
fn clearance<S: Dimension>(facet: &Facet<S>, normal: Vect<S>, solid: &Solid<S>, limit: f32) -> Option<f32> {
    let (gap, reach) = (solid.gap(facet.corners()[0], normal), solid.radius + limit);
    if gap > limit {
        return Some(gap);
    }
    edges::<S>(facet.corners()).find_map(|edge| {
        let outward = S::outward(edge.span, facet.normal);
        let beyond = (solid.support(-outward) - edge.start).dot(outward);
        (beyond * beyond.abs() > reach * reach * outward.length_squared())
            .then(|| beyond / outward.length() - solid.radius)
    })
}
