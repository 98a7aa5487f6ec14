//! From a separating axis to a manifold: clips one shape's incident feature to the other's reference face or edge.

use crate::dimension::Dimension;
use crate::feature::{Feature, leading_edge};
use crate::job::Job;
use crate::manifold::{Manifold, Witness};
use crate::segment::Segment;
use crate::solid::Solid;
use crate::tuning::{OVERHANG, PARALLEL, SKEW, TIGHT};
use scruff_math::Vect;
use scruff_math::prelude::*;

impl<S: Dimension> Job<'_, S> {
    /// Clips `incident` to the face in `patch.reference`, widened by `margin`, and gives the least separation of the
    /// points that are left: infinity with none. `radius` is the reference shape's.
    pub fn clip_to_face(&mut self, normal: Vect<S>, radius: f32, incident: &Solid<S>, margin: f32) -> f32 {
        let (patch, margin) = (&mut self.work.patch, margin + OVERHANG * self.slop);
        let Some(&(mut from)) = patch.reference.last() else { return f32::INFINITY };
        incident.feature(-normal, &mut patch.incident);
        for i in 0..patch.reference.len() {
            let to = patch.reference[i];
            let outward = S::outward(to.point - from.point, normal);
            let allowance = margin * outward.length();
            patch.cut(from.edges[1], |point| (point - from.point).dot(outward) - allowance);
            from = to;
        }
        patch.add_level_corners(incident, normal, |patch, point| patch.is_over_reference(point, normal));
        patch.collect(self.speculative, |point| {
            let separation = (point - from.point).dot(normal) - (radius + incident.radius);
            (separation, point - normal * (incident.radius + 0.5 * separation))
        })
    }

    /// How far past a face `solid` can have its lowest point while its normal is still nearly the face's.
    #[inline]
    pub fn straightening_margin(&self, solid: &Solid<S>) -> f32 {
        SKEW * (solid.curvature_radius() + self.speculative)
    }

    /// Reports the patch on the face of `reference` whose normal is nearly `along`, if there is such a face and the
    /// patch comes about as near as `separation`. Gives whether it did.
    pub fn try_face(&mut self, reference: &Solid<S>, incident: &Solid<S>, along: Vect<S>, separation: f32) -> bool {
        let Feature::Face { normal, .. } = reference.feature(along, &mut self.work.patch.reference) else {
            return false;
        };
        let fits = normal.dot(along) > PARALLEL
            && self.clip_to_face(normal, reference.radius, incident, 0.0) <= separation + TIGHT * self.slop;
        if fits {
            self.report_patch(normal);
        }
        fits
    }

    /// Reports the broadest patch that two shapes have at their witness: on a face, along a line, or that one point.
    pub fn report_around(&mut self, a: &Solid<S>, b: &Solid<S>, witness: Witness<S>) -> f32 {
        let (normal, separation) = (witness.normal, witness.point.separation);
        if separation > self.speculative {
            return separation;
        }
        let patch = &mut self.work.patch;
        let features = [a.feature(normal, &mut patch.reference), b.feature(-normal, &mut patch.incident)];
        let lines = features
            .iter()
            .all(Feature::has_edges)
            .then(|| [leading_edge(&patch.reference, normal), leading_edge(&patch.incident, -normal)]);
        if (features[0].is_across(normal) && self.try_face(a, b, normal, separation))
            || (features[1].is_across(-normal) && self.flipped(|job| job.try_face(b, a, -normal, separation)))
        {
            return separation;
        }
        match lines {
            Some(lines) => self.report_lines(lines, [a.radius, b.radius], witness),
            None => self.report_point(witness),
        }
    }

    /// Reports two points if the lines lie along each other, and otherwise the witness.
    #[inline]
    pub fn report_lines(&mut self, [a, b]: [Segment<S>; 2], radii: [f32; 2], witness: Witness<S>) -> f32 {
        let Witness { normal, point } = witness;
        let squares = [a.span.length_squared(), b.span.length_squared()];
        let (rises, along) = ([a.span.dot(normal), b.span.dot(normal)], a.span.dot(b.span));
        // Seen along the normal, the lines must be parallel, and one of them must lie across it.
        let flat_squares = (squares[0] - rises[0] * rises[0]) * (squares[1] - rises[1] * rises[1]);
        let flat_along = along - rises[0] * rises[1];
        let is_across = |i: usize| rises[i] * rises[i] < SKEW * SKEW * squares[i];
        if !(flat_along * flat_along > (1.0 - SKEW * SKEW) * flat_squares && (is_across(0) || is_across(1))) {
            return self.report_point(witness);
        }
        let flat = a.span - normal * rises[0];
        let (length, start) = (flat.dot(a.span), flat.dot(b.start - a.start));
        let ends = [-start / flat_along, (length - start) / flat_along];
        let (low, high) = (ends[0].at_most(ends[1]).at_least(0.0), ends[0].at_least(ends[1]).at_most(1.0));
        let mut manifold = Manifold::empty(normal);
        for (id, fraction) in (1..).zip([low, high]) {
            let on_b = b.at(fraction);
            let offset = on_b - a.at((start + fraction * flat_along) / length);
            let (separation, aside) =
                (offset.dot(normal) - (radii[0] + radii[1]), offset - normal * offset.dot(normal));
            if separation <= self.speculative && aside.length_squared() <= 4.0 * self.slop * self.slop {
                manifold.push(Witness::<S>::new(normal, on_b - normal * radii[1], separation, id).point);
            }
        }
        let is_long = low < high && (high - low) * (high - low) * squares[1] > self.slop * self.slop;
        if !(is_long && manifold.count == 2 && manifold.deepest().separation <= point.separation + TIGHT * self.slop) {
            return self.report_point(witness);
        }
        self.out.push(manifold);
        point.separation
    }
}
