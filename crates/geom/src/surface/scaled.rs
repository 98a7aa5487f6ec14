//! A surface that is another one, stretched or mirrored. It has no facets of its own: a question is taken into the
//! original's frame, and the facets of the answer are stretched as they are made.

use super::{Facet, Surface};
use crate::bvh::Beam;
use crate::precise::Precise;
use scruff_math::prelude::*;
use scruff_math::{Aabb, Vect};
use std::sync::Arc;

#[derive(Clone)]
pub(crate) struct Scaled<S: Space> {
    /// It is not scaled itself.
    pub original: Arc<Surface<S>>,
    pub factors: Vect<S>,
    pub bounds: Aabb<S>,
}

impl<S: Space> Scaled<S> {
    pub fn new(original: Arc<Surface<S>>, factors: Vect<S>) -> Self {
        Self { bounds: stretched(original.bounds(), factors), original, factors }
    }

    /// Corners are then listed backwards, so that a facet's front is the mirror image of the original's.
    pub fn is_mirrored(&self) -> bool {
        self.factors.as_ref().iter().filter(|&&factor| factor < 0.0).count() % 2 == 1
    }

    fn shrink(&self, vector: Vect<S>) -> Vect<S> {
        Linear::from_fn(|axis| vector[axis] / self.factors[axis])
    }

    /// `bounds` in the original's frame, grown by as much as that can have rounded them.
    fn shrink_bounds(&self, bounds: &Aabb<S>) -> Aabb<S> {
        let (a, b) = (self.shrink(bounds.min), self.shrink(bounds.max));
        let (low, high, rounding) = (a.min(b), a.max(b), 4.0 * f32::EPSILON);
        Aabb::new(low - low.abs() * rounding, high + high.abs() * rounding)
    }

    fn normal(&self, original: Vect<S>) -> Vect<S> {
        Precise::<S>::from_fn(|axis| f64::from(original[axis]) / f64::from(self.factors[axis])).normalized().rounded()
    }

    #[inline(never)]
    pub fn facet(&self, index: u32) -> Facet<S> {
        self.stretch(self.original.facet(index))
    }

    fn stretch(&self, mut facet: Facet<S>) -> Facet<S> {
        facet.corners.iter_mut().for_each(|corner| *corner = corner.times(self.factors));
        if self.is_mirrored() {
            facet.corners.reverse();
            facet.vertex_ids.reverse();
        }
        Facet { normal: self.normal(facet.normal), ..facet }
    }

    #[inline(never)]
    pub fn past(&self, facet: &Facet<S>, edge: usize, front: bool) -> Option<(u32, Vect<S>, bool)> {
        let edge = match (self.is_mirrored(), facet.corners.len()) {
            (false, _) => edge,
            (true, _) if S::DIM == 2 => 1 - edge,
            (true, corners) => (2 * corners - 2 - edge) % corners,
        };
        self.original.past(facet, edge, front).map(|(index, normal, flipped)| (index, self.normal(normal), flipped))
    }

    pub fn facets_in(&self, bounds: &Aabb<S>, visit: &mut dyn FnMut(&Facet<S>) -> bool) {
        if bounds.overlaps(&self.bounds) {
            let within = Aabb::new(bounds.min.max(self.bounds.min), bounds.max.min(self.bounds.max));
            self.original.facets_in(&self.shrink_bounds(&within), &mut |facet| visit(&self.stretch(facet.clone())));
        }
    }

    pub fn along(&self, beam: &Beam<S>, limit: f32, visit: &mut dyn FnMut(u32) -> f32) {
        let beam = Beam::new(self.shrink_bounds(&beam.start), self.shrink(beam.travel), self.original.bounds());
        self.original.along(&beam, limit, visit);
    }

    /// No distance is greater in the original's frame than over the least factor.
    pub fn near(&self, bounds: &Aabb<S>, limit: f32, visit: &mut dyn FnMut(u32) -> f32) {
        let growth = (1.0 + 4.0 * f32::EPSILON) / self.factors.abs().least();
        self.original.near(&self.shrink_bounds(bounds), limit * growth, &mut |index| visit(index) * growth);
    }
}

pub(crate) fn stretched<S: Space>(bounds: &Aabb<S>, factors: Vect<S>) -> Aabb<S> {
    Aabb::of_points([bounds.min.times(factors), bounds.max.times(factors)])
}
