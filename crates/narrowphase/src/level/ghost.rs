//! What one facet of a surface gives: the contact that it would give alone, unless that is a ghost.
//!
//! A normal that is not the facet's own is real only if no facet at that point rises past it. Otherwise the facet's own
//! normal stands in.

use super::cover::Cover;
use super::facet::{self, Touch};
use super::seam::Tile;
use super::sheet::Sheet;
use crate::convex::general::witness;
use crate::job::{Job, Witness};
use crate::manifold::Manifold;
use crate::solid::Solid;
use crate::space::Dimension;
use crate::tuning::{FLUSH, PARALLEL, SHALLOW, STEEP, SUNK, TIGHT};
use scruff_geom::{Bend, Core, Surface};
use scruff_math::prelude::*;

/// The widest angle (rad) between facets that a surface calls flat, with room to spare.
const FLAT: f32 = 2e-3;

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
pub struct Pair<'a, S: Dimension> {
    pub surface: &'a Surface<S>,
    pub sheets: &'a [Sheet<S>],
    pub part: &'a Tile<'a, S>,
    pub solid: &'a Solid<'a, S>,
    pub cover: &'a Cover<'a, S>,
}

impl<S: Dimension> Pair<'_, S> {
    pub fn contact(&self, sheet: &Sheet<S>, job: &mut Job<S>) -> Outcome<S> {
        if !sheet.is_front && self.surface.is_one_sided() {
            return Outcome::Apart(sheet.gap);
        }
        if self.solid.is_round() {
            return self.round_contact(sheet, job);
        }
        let deepest = self.clip(sheet, FLAT * self.solid.curvature_radius(), job);
        let (is_lowest, shallow) = (deepest <= sheet.gap + TIGHT * job.slop, -SHALLOW * job.slop);
        if is_lowest && deepest + self.solid.radius >= shallow {
            return self.on_face(sheet, Standing::Resting, job);
        }
        // A capsule's closest points cost less than a look at the edges.
        let bend = if let Core::Segment { .. } = self.solid.core { Bend::Convex } else { self.bend(sheet) };
        // Under a valley there is a wedge that is below neither facet, where a sunken corner escapes both patches.
        if deepest >= shallow && (bend == Bend::Flat || (bend == Bend::Concave && sheet.gap >= 0.0)) {
            return self.on_face(sheet, Standing::StandIn, job);
        }
        let touch = facet::touch(sheet, self.solid, deepest, job);
        let (normal, gap) = match touch {
            Touch::Apart(bound) => return Outcome::Apart(bound),
            Touch::Face if is_lowest => return self.on_face(sheet, Standing::Resting, job),
            Touch::Face if sheet.gap < 0.0 && deepest > sheet.gap - 0.5 * shallow => return Outcome::Lost(sheet.gap),
            Touch::Face => return self.on_face(sheet, Standing::Best, job),
            Touch::OtherFace { normal, gap } => (-normal, gap),
            Touch::Point(witness) => (witness.normal, witness.point.separation),
            Touch::Askew(gap) => (Linear::zero(), gap),
        };
        if gap > job.speculative {
            return Outcome::Apart(gap);
        }
        if bend == Bend::Convex {
            if normal.dot(sheet.normal) > PARALLEL
                && self.clip(sheet, job.straightening_margin(self.solid), job) <= gap + TIGHT * job.slop
            {
                return self.on_face(sheet, Standing::Best, job);
            }
            if let Some(manifold) = self.on_edge(sheet, &touch, job) {
                return Outcome::Contact(manifold, Standing::Best);
            }
        }
        if !self.can_stand_in(sheet, deepest, gap, job.slop) {
            return if bend == Bend::Flat { Outcome::Apart(gap) } else { Outcome::Lost(gap) };
        }
        self.clip(sheet, FLAT * self.solid.curvature_radius(), job);
        self.on_face(sheet, Standing::StandIn, job)
    }

    /// Whether a patch whose least separation is `deepest` can replace a ghost whose separation is `gap`.
    fn can_stand_in(&self, sheet: &Sheet<S>, deepest: f32, gap: f32, slop: f32) -> bool {
        if deepest.is_infinite() || (gap < 0.0 && deepest > gap + TIGHT * slop) {
            return false;
        }
        let has_sunk_a_little = sheet.is_front && (-SUNK * slop..=sheet.gap + TIGHT * slop).contains(&deepest);
        deepest >= gap.at_most(0.0) - SHALLOW * slop || has_sunk_a_little || self.is_over_ground_like(sheet, slop)
    }

    /// Whether the shape's centre is over a facet that faces about the same way. If not, a deep patch is no sign of
    /// sinking: the shape only reaches across the facet's plane.
    fn is_over_ground_like(&self, sheet: &Sheet<S>, slop: f32) -> bool {
        let center = self.solid.center();
        self.sheets.iter().any(|other| other.normal.dot(sheet.normal) > STEEP && other.is_over(center, FLUSH * slop))
    }

    fn round_contact(&self, sheet: &Sheet<S>, job: &mut Job<S>) -> Outcome<S> {
        let witness = match S::round_touch(sheet, self.solid, job) {
            Touch::Point(witness) if witness.point.separation <= job.speculative => witness,
            Touch::Point(witness) => return Outcome::Apart(witness.point.separation),
            Touch::Apart(bound) => return Outcome::Apart(bound),
            _ => return Outcome::Apart(0.0),
        };
        if witness.normal.dot(sheet.normal) <= PARALLEL {
            let manifold = Manifold::single(witness.normal, witness.point);
            return if self.is_real(sheet, &manifold, job.slop) {
                Outcome::Contact(manifold, Standing::Best)
            } else {
                Outcome::Apart(0.0)
            };
        }
        let lowest = self.solid.support(-sheet.normal) - sheet.normal * self.solid.radius;
        job.work.patch.points.clear();
        job.work.patch.points.push(Witness::<S>::new(sheet.normal, lowest, sheet.gap, 0).point);
        self.on_face(sheet, Standing::Resting, job)
    }

    /// A spike can be in a shape while each of its facets would slip out sideways. The deepest then pushes along
    /// its own normal.
    pub fn last_resort(&self, sheet: &Sheet<S>, job: &Job<S>) -> Option<Manifold<S>> {
        let Witness { normal, point } = witness(&sheet.solid(job), self.solid, 0.0).ok()?;
        (!self.cover.hides_edge(point.on_first(normal), normal, self.solid.center(), job.slop))
            .then(|| Manifold::single(sheet.normal, point))
    }

    #[inline]
    fn clip(&self, sheet: &Sheet<S>, margin: f32, job: &mut Job<S>) -> f32 {
        sheet.load(job);
        job.clip_to_face(sheet.normal, 0.0, self.solid, margin)
    }

    /// The most that the surface does past any edge: open edges count as convex, and only they and convex ones have real
    /// normals of their own.
    fn bend(&self, sheet: &Sheet<S>) -> Bend {
        let (facet, mut most) = (self.surface.facet(sheet.index), Bend::Flat);
        for edge in 0..facet.corners().len() {
            match self.surface.edge(&facet, edge, sheet.is_front).bend {
                Bend::Flat => {}
                Bend::Concave => most = Bend::Concave,
                Bend::Convex | Bend::Open => return Bend::Convex,
            }
        }
        most
    }

    /// The job's patch along the facet's normal, unless it is empty or buried in a neighbour.
    fn on_face(&self, sheet: &Sheet<S>, standing: Standing, job: &mut Job<S>) -> Outcome<S> {
        if job.work.patch.points.is_empty() {
            return Outcome::Apart(sheet.gap);
        }
        let manifold = job.work.patch.manifold(sheet.normal, job.slop);
        if !self.cover.is_empty() {
            sheet.load(job);
            if self.cover.hides_face(&manifold, self.solid.center(), job) {
                return Outcome::Apart(0.0);
            }
        }
        Outcome::Contact(manifold, standing)
    }

    /// The manifold at an edge or a corner of the facet, unless it is a ghost.
    fn on_edge(&self, sheet: &Sheet<S>, touch: &Touch<S>, job: &mut Job<S>) -> Option<Manifold<S>> {
        let (start, facet) = (job.out.len(), sheet.solid(job));
        match *touch {
            Touch::OtherFace { normal, .. } => {
                job.flipped(|job| job.try_face(self.solid, &facet, normal, f32::MAX));
            }
            // Most are ghosts, so the test comes before the patch.
            Touch::Point(witness) if !self.is_ghost(sheet, witness, job.slop) => {
                job.report_around(&facet, self.solid, witness);
            }
            _ => {}
        }
        self.part.mend_as_second(&facet, start, job);
        let manifold = job.out.drain(start..).next()?;
        let is_judged = matches!(touch, Touch::Point(_));
        (is_judged || self.is_real(sheet, &manifold, job.slop)).then_some(manifold)
    }

    fn is_real(&self, sheet: &Sheet<S>, manifold: &Manifold<S>, slop: f32) -> bool {
        !self.is_ghost(sheet, Witness { normal: manifold.normal, point: manifold.deepest() }, slop)
    }

    fn is_ghost(&self, sheet: &Sheet<S>, Witness { normal, point }: Witness<S>, slop: f32) -> bool {
        let point = point.on_first(normal);
        normal.dot(sheet.normal) < -STEEP
            || self.sheets.iter().any(|other| other.rises_past(point, normal, slop))
            || (!self.cover.is_empty() && self.cover.hides_edge(point, normal, self.solid.center(), slop))
    }
}
