//! Contact patches: one shape's incident feature, clipped to the sides of the other's reference face or line.

use crate::job::{Job, Witness};
use crate::manifold::{Manifold, ManifoldPoint};
use crate::reduce::reduce;
use crate::segment::Segment;
use crate::solid::{Corner, Feature, NAMES, Solid};
use crate::space::Dimension;
use crate::tuning::{OVERHANG, PARALLEL, SKEW, TIGHT};
use scruff_geom::face;
use scruff_math::Vect;
use scruff_math::prelude::*;

#[derive(Debug, Default)]
pub struct Patch<S: Space> {
    pub reference: Vec<Corner<S>>,
    pub incident: Vec<Corner<S>>,
    spare: Vec<Corner<S>>,
    pub points: Vec<ManifoldPoint<S>>,
}

impl<S: Space> Corner<S> {
    #[inline(always)]
    pub fn id(&self) -> u32 {
        u32::from(self.edges[0]) << 16 | u32::from(self.edges[1])
    }
}

impl<S: Dimension> Patch<S> {
    /// Keeps the part of the incident feature whose `height` over the reference edge `name` is not above zero.
    #[inline(always)]
    pub fn cut(&mut self, name: u16, height: impl Fn(Vect<S>) -> f32) {
        if self.incident.iter().all(|corner| height(corner.point) <= 0.0) {
            return;
        }
        let crossing = |[from, to]: [&Corner<S>; 2], [start, end]: [f32; 2]| Corner {
            point: from.point.lerp(to.point, start / (start - end)),
            edges: if start > 0.0 { [name | !NAMES, from.edges[1]] } else { [from.edges[1], name | !NAMES] },
        };
        face::cut(&self.incident, &mut self.spare, |corner| height(corner.point), crossing);
        std::mem::swap(&mut self.incident, &mut self.spare);
    }

    /// `point`, moved along the reference face until it is over it.
    pub fn over_reference(&self, mut point: Vect<S>, normal: Vect<S>) -> Vect<S> {
        for (from, to) in self.reference.iter().zip(self.reference.iter().cycle().skip(1)) {
            let outward = S::outward(to.point - from.point, normal);
            point -= outward
                * ((point - from.point).dot(outward).at_least(0.0) * outward.length_squared().inverse_or_zero());
        }
        point
    }

    /// Makes a point of each incident corner within `speculative`, and gives the least separation: infinity with none.
    /// `measure` gives the separation and the position.
    #[inline(always)]
    pub fn collect(&mut self, speculative: f32, measure: impl Fn(Vect<S>) -> (f32, Vect<S>)) -> f32 {
        self.points.clear();
        let mut deepest = f32::INFINITY;
        for corner in &self.incident {
            let (separation, position) = measure(corner.point);
            if separation <= speculative {
                self.points.push(ManifoldPoint { position, separation, id: corner.id() });
                deepest = separation.at_most(deepest);
            }
        }
        deepest
    }

    #[inline]
    pub fn manifold(&self, normal: Vect<S>, slop: f32) -> Manifold<S> {
        let mut manifold = Manifold::empty(normal);
        self.fill(&mut manifold, slop);
        manifold
    }

    /// Gives an empty manifold the best of the points.
    #[inline(always)]
    pub fn fill(&self, manifold: &mut Manifold<S>, slop: f32) {
        if self.points.len() > 2 * (S::DIM - 1) {
            *manifold = reduce(&self.points, manifold.normal, slop);
        } else {
            self.points.iter().for_each(|&point| manifold.push(point));
        }
    }
}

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
            let room = margin * outward.length();
            patch.cut(from.edges[1], |point| (point - from.point).dot(outward) - room);
            from = to;
        }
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

    /// Reports the patch on the face of `reference` that lies along the witness, if there is one and it is as deep.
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
        let is_level = |i: usize| rises[i] * rises[i] < SKEW * SKEW * squares[i];
        if !(flat_along * flat_along > (1.0 - SKEW * SKEW) * flat_squares && (is_level(0) || is_level(1))) {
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

impl<S: Space> Feature<S> {
    fn has_edges(&self) -> bool {
        matches!(self, Self::Line | Self::Face { disc: false, .. })
    }

    fn is_across(&self, direction: Vect<S>) -> bool {
        matches!(self, Self::Face { normal, .. } if normal.dot(direction) > PARALLEL)
    }
}

/// The edge of a line or a face that leads along `direction`.
fn leading_edge<S: Space>(corners: &[Corner<S>], direction: Vect<S>) -> Segment<S> {
    if let [start, end] = corners {
        return Segment::between(start.point, end.point);
    }
    let (last, height) = (corners.len() - 1, |i: usize| corners[i].point.dot(direction));
    let top = (1..=last).fold(0, |top, i| if height(i) > height(top) { i } else { top });
    let (before, after) = (if top == 0 { last } else { top - 1 }, if top == last { 0 } else { top + 1 });
    let fall = |i: usize| (height(top) - height(i)) * (height(top) - height(i));
    let square = |i: usize| (corners[top].point - corners[i].point).length_squared();
    let other = if fall(before) * square(after) < fall(after) * square(before) { before } else { after };
    // In the order of the corners, so that the ends keep their ids as the edge rocks.
    Segment::between(corners[top.min(other)].point, corners[top.max(other)].point)
}
