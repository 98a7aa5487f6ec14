//! A contact patch in the making: the polygon that is clipped, and the points that are left of it.

use crate::dimension::Dimension;
use crate::feature::{Corner, NAMES};
use crate::manifold::{Manifold, ManifoldPoint};
use crate::reduce::reduce;
use crate::solid::Solid;
use crate::tuning::LEVEL;
use scruff_geom::{Core, face};
use scruff_math::Vect;
use scruff_math::prelude::*;

#[derive(Debug, Default)]
pub struct Patch<S: Space> {
    /// The face of one shape, whose sides do the clipping.
    pub reference: Vec<Corner<S>>,
    /// The feature of the other shape, which is clipped.
    pub incident: Vec<Corner<S>>,
    spare: Vec<Corner<S>>,
    pub points: Vec<ManifoldPoint<S>>,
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

    /// Adds to the incident corners those of a polyhedron that are about level with its lowest along `normal`, and that
    /// `allow` accepts. A base of several faces would otherwise stand on one at a time, and rock for ever.
    #[inline]
    pub fn add_level_corners(&mut self, solid: &Solid<S>, normal: Vect<S>, allow: impl Fn(&Self, Vect<S>) -> bool) {
        let (3, Core::Hull(hull)) = (S::DIM, solid.core) else { return };
        let (up, own) = (solid.unrotate(normal), self.incident.len());
        let lowest = hull.vertices[hull.support_index(-up)];
        for (index, &vertex) in (0u16..).zip(&hull.vertices) {
            let (offset, name) = (vertex - lowest, solid.first_name.wrapping_add(index) & NAMES);
            if offset.dot(up) * offset.dot(up) <= LEVEL * LEVEL * offset.length_squared()
                && !self.incident[..own].iter().any(|corner| corner.edges[1] == name && corner.edges[0] <= NAMES)
                && allow(self, solid.place(vertex))
            {
                self.incident.push(Corner { point: solid.place(vertex), edges: [name; 2] });
            }
        }
    }

    /// Whether `point` is over the reference face.
    pub fn is_over_reference(&self, point: Vect<S>, normal: Vect<S>) -> bool {
        let mut sides = self.reference.iter().zip(self.reference.iter().cycle().skip(1));
        sides.all(|(from, to)| (point - from.point).dot(S::outward(to.point - from.point, normal)) <= 0.0)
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
