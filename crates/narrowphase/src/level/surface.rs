//! A convex shape against a chain, a mesh or a heightfield.
//!
//! Each facet gives the contact that it would give alone. A normal that is not the facet's own is kept only if no
//! facet at that point rises past it; otherwise the facet's own normal stands in. Last, the faces that lie hidden behind
//! other contacts are dropped.

use super::cover::Cover;
use super::facet::{self, Touch};
use super::seam::Tile;
use super::sheet::Sheet;
use crate::convex::general::witness;
use crate::job::{Job, Witness};
use crate::manifold::{Manifold, ManifoldPoint};
use crate::segment::edges;
use crate::solid::Solid;
use crate::space::Dimension;
use crate::tuning::{FLUSH, PARALLEL, SHALLOW, STEEP, SUNK, TIGHT};
use scruff_geom::{Bend, Core, Facet, Surface};
use scruff_math::prelude::*;
use scruff_math::{Pose, Vect};

/// The widest angle (rad) between facets that a surface calls flat, with room to spare.
const FLAT: f32 = 2e-3;

#[derive(Debug, Default)]
pub struct SurfaceWork<S: Space> {
    sheets: Vec<Sheet<S>>,
    contacts: Vec<Contact<S>>,
}

#[derive(Clone, Copy, Debug)]
struct Contact<S: Space> {
    manifold: Manifold<S>,
    sheet: usize,
    standing: Standing,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Standing {
    /// Along the facet's normal, with the shape's lowest point over the facet.
    Resting,
    /// Along the axis that separates the two best, or nearly.
    Best,
    /// Along the facet's normal, in place of a ghost.
    StandIn,
    Hidden,
}

impl<S: Dimension> SurfaceWork<S> {
    pub fn collide(
        &mut self,
        surface: &Surface<S>,
        pose: &Pose<S>,
        part: &Tile<S>,
        cover: &Cover<S>,
        job: &mut Job<S>,
    ) -> f32 {
        let mut bound = self.gather(surface, pose, &part.solid, job);
        let pair = Pair { surface, sheets: &self.sheets, part, solid: &part.solid, cover };
        self.contacts.clear();
        let mut lost = (0, 0.0);
        for (index, sheet) in self.sheets.iter().enumerate() {
            match pair.contact(sheet, job) {
                Outcome::Contact(manifold, standing) => {
                    self.contacts.push(Contact { manifold, sheet: index, standing });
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
            let rescued = pair.last_resort(&self.sheets[lost.0], job);
            self.contacts.extend(rescued.map(|manifold| Contact {
                manifold,
                sheet: lost.0,
                standing: Standing::StandIn,
            }));
        }
        self.hide(job.slop);
        let visible = self.contacts.iter().filter(|contact| contact.standing != Standing::Hidden);
        job.out.extend(visible.map(|contact| contact.manifold));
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
        self.sheets.clear();
        surface.facets_in(&bounds.grown(bound), &mut |facet| {
            let is_front = (center - facet.corners()[0]).dot(facet.normal) >= 0.0;
            let normal = facet.normal * if is_front { 1.0 } else { -1.0 };
            if let Some(gap) = clearance(facet, normal, &seen, job.speculative) {
                bound = gap.at_most(bound);
            } else {
                let normal = rotate(normal);
                self.sheets.push(Sheet::new(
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
            let wide = bounds.half_extents().greatest().at_least(8.0 * bound);
            surface.facets_in(&bounds.grown(wide), &mut |_| {
                is_alone = false;
                false
            });
            return if is_alone { wide } else { bound };
        }
        bound
    }

    fn hide(&mut self, slop: f32) {
        let Some(first) = self.contacts.first() else { return };
        if self.contacts.iter().all(|contact| contact.manifold.normal.dot(first.manifold.normal) > PARALLEL) {
            return;
        }
        // A stand-in behind the plane of a real contact, such as the top of a kerb that is hit from the side.
        self.hide_where(|_, contact, other| {
            let (normal, lead) = (other.manifold.normal, other.manifold.deepest());
            let height = |point: &ManifoldPoint<S>| {
                (point.on_first(contact.manifold.normal) - lead.on_first(normal)).dot(normal)
            };
            contact.standing == Standing::StandIn
                && other.standing != Standing::StandIn
                && normal.dot(contact.manifold.normal) < PARALLEL
                && contact.manifold.points().iter().all(|point| height(point) <= FLUSH * slop)
        });
        // A face seen through the one that the shape rests on, such as the inside of a cliff.
        self.hide_where(|sheets, contact, other| {
            let (sheet, floor) = (&sheets[contact.sheet], &sheets[other.sheet]);
            other.standing != Standing::Best
                && sheet.normal.dot(floor.normal) < STEEP
                && sheet.normal.dot(contact.manifold.normal) > PARALLEL
                && other.manifold.deepest().separation <= floor.gap + SHALLOW * slop
                && sheet.is_behind(floor, slop)
                && !floor.is_behind(sheet, slop)
        });
    }

    #[inline(always)]
    fn hide_where(&mut self, is_hidden_by: impl Fn(&[Sheet<S>], &Contact<S>, &Contact<S>) -> bool) {
        for i in 0..self.contacts.len() {
            let mut visible = self.contacts.iter().filter(|other| other.standing != Standing::Hidden);
            if visible.any(|other| is_hidden_by(&self.sheets, &self.contacts[i], other)) {
                self.contacts[i].standing = Standing::Hidden;
            }
        }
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

/// What one facet gives.
enum Outcome<S: Space> {
    Contact(Manifold<S>, Standing),
    /// A lower bound on the distance.
    Apart(f32),
    /// The separation of a ghost that has no patch to stand in for it.
    Lost(f32),
}

struct Pair<'a, S: Dimension> {
    surface: &'a Surface<S>,
    sheets: &'a [Sheet<S>],
    part: &'a Tile<'a, S>,
    solid: &'a Solid<'a, S>,
    cover: &'a Cover<'a, S>,
}

impl<S: Dimension> Pair<'_, S> {
    fn contact(&self, sheet: &Sheet<S>, job: &mut Job<S>) -> Outcome<S> {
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
        let is_smooth = !matches!(self.solid.core, Core::Segment { .. }) && self.is_smooth(sheet);
        if is_smooth && deepest >= shallow {
            return self.on_face(sheet, Standing::StandIn, job);
        }
        let touch = facet::touch(sheet, self.solid, deepest, job);
        let (normal, gap) = match touch {
            Touch::Apart(bound) => return Outcome::Apart(bound),
            Touch::Face => return self.on_face(sheet, if is_lowest { Standing::Resting } else { Standing::Best }, job),
            Touch::OtherFace { normal, gap } => (-normal, gap),
            Touch::Point(witness) => (witness.normal, witness.point.separation),
            Touch::Askew(gap) => (Linear::zero(), gap),
        };
        if gap > job.speculative {
            return Outcome::Apart(gap);
        }
        if !is_smooth {
            if normal.dot(sheet.normal) > PARALLEL
                && self.clip(sheet, job.straightening_margin(self.solid), job) <= gap + TIGHT * job.slop
            {
                return self.on_face(sheet, Standing::Best, job);
            }
            if let Some(manifold) = self.on_edge(sheet, &touch, job) {
                return Outcome::Contact(manifold, Standing::Best);
            }
        }
        let is_credible =
            deepest >= gap.at_most(0.0) + shallow || (is_lowest && sheet.is_front && deepest >= -SUNK * job.slop);
        if deepest.is_infinite() || !(is_credible || self.is_over_ground_like(sheet, job.slop)) {
            return if is_smooth { Outcome::Apart(gap) } else { Outcome::Lost(gap) };
        }
        self.clip(sheet, FLAT * self.solid.curvature_radius(), job);
        self.on_face(sheet, Standing::StandIn, job)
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

    /// A spike can be in a shape while each of its facets would slip out sideways. The deepest then pushes along its normal.
    fn last_resort(&self, sheet: &Sheet<S>, job: &Job<S>) -> Option<Manifold<S>> {
        let Witness { normal, point } = witness(&sheet.solid(job), self.solid, 0.0).ok()?;
        (!self.cover.hides_edge(point.on_first(normal), normal, self.solid.center(), job.slop))
            .then(|| Manifold::single(sheet.normal, point))
    }

    #[inline]
    fn clip(&self, sheet: &Sheet<S>, margin: f32, job: &mut Job<S>) -> f32 {
        sheet.load(job);
        job.clip_to_face(sheet.normal, 0.0, self.solid, margin)
    }

    /// Whether the surface goes on level or rising past every edge, so that only the facet's own normal is real.
    fn is_smooth(&self, sheet: &Sheet<S>) -> bool {
        let facet = self.surface.facet(sheet.index);
        let bend = |edge| self.surface.edge(&facet, edge, sheet.is_front).bend;
        (0..facet.corners().len()).all(|edge| matches!(bend(edge), Bend::Flat | Bend::Concave))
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
