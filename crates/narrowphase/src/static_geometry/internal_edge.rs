//! The contact of one facet of a surface, with internal edges taken into account.
//!
//! A *ghost* is a contact that the facet would give alone, but whose normal points into the facet beside it: the bump
//! that a box feels at an internal edge of a flat floor. A normal that is not the facet's own is real only if no facet
//! at that point rises past it. Otherwise the facet's own normal stands in.

use super::cover::Cover;
use super::facet::PlacedFacet;
use super::facet_axis::{self, FacetPairs, Touch};
use super::seam::Tile;
use crate::convex::gjk::witness;
use crate::dimension::Dimension;
use crate::job::Job;
use crate::manifold::{Manifold, Witness};
use crate::solid::Solid;
use crate::tuning::{FLUSH, PARALLEL, SHALLOW, STEEP, SUNK, TIGHT};
use scruff_geom::{Bend, Core, Surface};
use scruff_math::prelude::*;

/// The widest angle (rad) between facets that a surface calls flat, with room to spare.
const FLAT: f32 = 2e-3;

/// Where a contact's normal comes from, which decides whether it may hide others or be hidden.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    /// Along the facet's normal, with the shape's lowest point over the facet.
    Resting,
    /// Along the axis that separates the two best, or nearly.
    Best,
    /// Along the facet's normal, in place of a ghost.
    StandIn,
}

pub enum Outcome<S: Space> {
    Contact(Manifold<S>, Standing),
    /// A lower bound on the distance.
    Apart(f32),
    /// The separation of a ghost that has no fitting patch to stand in for it.
    Lost(f32),
}

/// A convex shape, and the facets that are near it.
pub struct SurfacePair<'a, S: Dimension> {
    pub surface: &'a Surface<S>,
    pub facets: &'a [PlacedFacet<S>],
    pub part: &'a Tile<'a, S>,
    pub solid: &'a Solid<'a, S>,
    pub cover: &'a Cover<'a, S>,
}

impl<S: FacetPairs> SurfacePair<'_, S> {
    pub fn contact(&self, facet: &PlacedFacet<S>, job: &mut Job<S>) -> Outcome<S> {
        if !facet.is_front && self.surface.is_one_sided() {
            return Outcome::Apart(facet.gap);
        }
        if self.solid.is_round() {
            return self.round_contact(facet, job);
        }
        let deepest = self.clip(facet, FLAT * self.solid.curvature_radius(), job);
        let (is_lowest, shallow) = (deepest <= facet.gap + TIGHT * job.slop, -SHALLOW * job.slop);
        if is_lowest && deepest + self.solid.radius >= shallow {
            return self.on_face(facet, Standing::Resting, job);
        }
        // A capsule's closest points cost less than a look at the edges.
        let bend = if let Core::Segment { .. } = self.solid.core { Bend::Convex } else { self.bend(facet) };
        // Under a valley there is a wedge that is below neither facet, where a sunken corner escapes both patches.
        if deepest >= shallow && (bend == Bend::Flat || (bend == Bend::Concave && facet.gap >= 0.0)) {
            return self.on_face(facet, Standing::StandIn, job);
        }
        let touch = facet_axis::touch(facet, self.solid, deepest, job);
        let (normal, gap) = match touch {
            Touch::Apart(bound) => return Outcome::Apart(bound),
            Touch::Face if is_lowest => return self.on_face(facet, Standing::Resting, job),
            Touch::Face if facet.gap < 0.0 && deepest > facet.gap - 0.5 * shallow => return Outcome::Lost(facet.gap),
            Touch::Face => return self.on_face(facet, Standing::Best, job),
            Touch::OtherFace { normal, gap } => (-normal, gap),
            Touch::Point(witness) => (witness.normal, witness.point.separation),
            Touch::Askew(gap) => (Linear::zero(), gap),
        };
        if gap > job.speculative {
            return Outcome::Apart(gap);
        }
        if bend == Bend::Convex {
            if normal.dot(facet.normal) > PARALLEL
                && self.clip(facet, job.straightening_margin(self.solid), job) <= gap + TIGHT * job.slop
            {
                return self.on_face(facet, Standing::Best, job);
            }
            if let Some(manifold) = self.on_edge(facet, &touch, job) {
                return Outcome::Contact(manifold, Standing::Best);
            }
        }
        if !self.can_stand_in(facet, deepest, gap, job.slop) {
            return if bend == Bend::Flat { Outcome::Apart(gap) } else { Outcome::Lost(gap) };
        }
        self.clip(facet, FLAT * self.solid.curvature_radius(), job);
        self.on_face(facet, Standing::StandIn, job)
    }

    /// Whether a patch whose least separation is `deepest` can replace a ghost whose separation is `gap`.
    fn can_stand_in(&self, facet: &PlacedFacet<S>, deepest: f32, gap: f32, slop: f32) -> bool {
        if deepest.is_infinite() || (gap < 0.0 && deepest > gap + TIGHT * slop) {
            return false;
        }
        let has_sunk_a_little = facet.is_front && (-SUNK * slop..=facet.gap + TIGHT * slop).contains(&deepest);
        deepest >= gap.at_most(0.0) - SHALLOW * slop || has_sunk_a_little || self.is_over_ground_like(facet, slop)
    }

    /// Whether the shape's centre is over a facet that faces about the same way. If not, a deep patch is no sign of
    /// sinking: the shape only reaches across the facet's plane.
    fn is_over_ground_like(&self, facet: &PlacedFacet<S>, slop: f32) -> bool {
        let center = self.solid.center();
        self.facets.iter().any(|other| other.normal.dot(facet.normal) > STEEP && other.is_over(center, FLUSH * slop))
    }

    fn round_contact(&self, facet: &PlacedFacet<S>, job: &mut Job<S>) -> Outcome<S> {
        let witness = match S::round_touch(facet, self.solid, job) {
            Touch::Point(witness) if witness.point.separation <= job.speculative => witness,
            Touch::Point(witness) => return Outcome::Apart(witness.point.separation),
            Touch::Apart(bound) => return Outcome::Apart(bound),
            _ => return Outcome::Apart(0.0),
        };
        if witness.normal.dot(facet.normal) <= PARALLEL {
            let manifold = Manifold::single(witness.normal, witness.point);
            return if self.is_real(facet, &manifold, job.slop) {
                Outcome::Contact(manifold, Standing::Best)
            } else {
                Outcome::Apart(0.0)
            };
        }
        let lowest = self.solid.support(-facet.normal) - facet.normal * self.solid.radius;
        job.work.patch.points.clear();
        job.work.patch.points.push(Witness::<S>::new(facet.normal, lowest, facet.gap, 0).point);
        self.on_face(facet, Standing::Resting, job)
    }

    /// A spike can pierce a shape while every one of its facets gives only a ghost. The deepest facet then pushes along
    /// its own normal, so that the shape does not fall through.
    pub fn last_resort(&self, facet: &PlacedFacet<S>, job: &Job<S>) -> Option<Manifold<S>> {
        let Witness { normal, point } = witness(&facet.solid(job), self.solid, 0.0).ok()?;
        (!self.cover.hides_edge(point.on_first(normal), normal, self.solid.center(), job.slop))
            .then(|| Manifold::single(facet.normal, point))
    }

    #[inline]
    fn clip(&self, facet: &PlacedFacet<S>, margin: f32, job: &mut Job<S>) -> f32 {
        facet.load(job);
        job.clip_to_face(facet.normal, 0.0, self.solid, margin)
    }

    /// Convex if any edge of the facet is convex or open, else concave if any is, else flat. Only the first sort of edge
    /// can have a real normal of its own.
    fn bend(&self, facet: &PlacedFacet<S>) -> Bend {
        let (local, mut most) = (self.surface.facet(facet.index), Bend::Flat);
        for edge in 0..local.corners().len() {
            match self.surface.edge(&local, edge, facet.is_front).bend {
                Bend::Flat => {}
                Bend::Concave => most = Bend::Concave,
                Bend::Convex | Bend::Open => return Bend::Convex,
            }
        }
        most
    }

    /// The job's patch along the facet's normal, unless it is empty or buried in a neighbour.
    fn on_face(&self, facet: &PlacedFacet<S>, standing: Standing, job: &mut Job<S>) -> Outcome<S> {
        if job.work.patch.points.is_empty() {
            return Outcome::Apart(facet.gap);
        }
        let manifold = job.work.patch.manifold(facet.normal, job.slop);
        if !self.cover.is_empty() {
            facet.load(job);
            if self.cover.hides_face(&manifold, self.solid.center(), job) {
                return Outcome::Apart(0.0);
            }
        }
        Outcome::Contact(manifold, standing)
    }

    /// The manifold at an edge or a corner of the facet, unless it is a ghost.
    fn on_edge(&self, facet: &PlacedFacet<S>, touch: &Touch<S>, job: &mut Job<S>) -> Option<Manifold<S>> {
        let (start, polygon) = (job.out.len(), facet.solid(job));
        match *touch {
            Touch::OtherFace { normal, .. } => {
                job.flipped(|job| job.try_face(self.solid, &polygon, normal, f32::MAX));
            }
            // Most are ghosts, so the test comes before the patch.
            Touch::Point(witness) if !self.is_ghost(facet, witness, job.slop) => {
                job.report_around(&polygon, self.solid, witness);
            }
            _ => {}
        }
        self.part.fix_internal_edges_flipped(&polygon, start, job);
        let manifold = job.out.drain(start..).next()?;
        let is_judged = matches!(touch, Touch::Point(_));
        (is_judged || self.is_real(facet, &manifold, job.slop)).then_some(manifold)
    }

    fn is_real(&self, facet: &PlacedFacet<S>, manifold: &Manifold<S>, slop: f32) -> bool {
        !self.is_ghost(facet, Witness { normal: manifold.normal, point: manifold.deepest() }, slop)
    }

    fn is_ghost(&self, facet: &PlacedFacet<S>, Witness { normal, point }: Witness<S>, slop: f32) -> bool {
        let point = point.on_first(normal);
        normal.dot(facet.normal) < -STEEP
            || self.facets.iter().any(|other| other.rises_past(point, normal, slop))
            || (!self.cover.is_empty() && self.cover.hides_edge(point, normal, self.solid.center(), slop))
    }
}
