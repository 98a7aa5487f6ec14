//! A facet of a surface, placed and turned towards the shape that it is tested against.

use crate::dimension::Dimension;
use crate::feature::{Corner, NAMES};
use crate::job::Job;
use crate::segment::edges;
use crate::solid::Solid;
use crate::tuning::{FLUSH, RISE};
use arrayvec::ArrayVec;
use scruff_geom::{Convex, Core, Facet, MAX_FACET_CORNERS};
use scruff_math::prelude::*;
use scruff_math::{Pose, Vect};

#[derive(Clone, Debug)]
pub struct PlacedFacet<S: Space> {
    /// The index of the facet.
    pub index: u32,
    /// Whether the shape's centre is on the facet's front.
    pub is_front: bool,
    /// Towards that centre. The corners run counter-clockwise about it.
    pub normal: Vect<S>,
    /// How far the shape is in front of the plane.
    pub gap: f32,
    corners: ArrayVec<Vect<S>, MAX_FACET_CORNERS>,
}

impl<S: Dimension> PlacedFacet<S> {
    /// `place` takes the facet's points to the frame of the poses.
    #[inline(always)]
    pub fn new(
        facet: &Facet<S>,
        is_front: bool,
        normal: Vect<S>,
        gap: f32,
        place: impl Fn(Vect<S>) -> Vect<S>,
    ) -> Self {
        let mut corners = ArrayVec::new();
        facet.corners().iter().for_each(|&corner| corners.push(place(corner)));
        if !is_front {
            corners.reverse();
        }
        Self { index: facet.index, is_front, normal, gap, corners }
    }

    #[inline(always)]
    pub fn corners(&self) -> &[Vect<S>] {
        &self.corners
    }

    #[inline(always)]
    pub fn height(&self, point: Vect<S>) -> f32 {
        (point - self.corners[0]).dot(self.normal)
    }

    /// A point of each edge, and the direction out across it, which is not of unit length.
    #[inline(always)]
    fn sides(&self) -> impl Iterator<Item = (Vect<S>, Vect<S>)> {
        edges::<S>(self.corners()).map(|edge| (edge.start, S::outward(edge.span, self.normal)))
    }

    #[inline]
    pub fn solid(&self, job: &Job<S>) -> Solid<'_, S> {
        let mut solid = job.solid(&Convex::sharp(Core::Points(self.corners())), &Pose::default());
        solid.first_name = self.name(0);
        solid
    }

    /// Makes it the job's reference face.
    #[inline]
    pub fn load(&self, job: &mut Job<S>) {
        let corner = |(i, &point): (usize, &Vect<S>)| Corner { point, edges: [self.name(i); 2] };
        job.work.patch.reference.clear();
        job.work.patch.reference.extend(self.corners().iter().enumerate().map(corner));
    }

    /// Whether all of it is on or behind the plane of `other`.
    pub fn is_behind(&self, other: &Self, slop: f32) -> bool {
        self.corners().iter().all(|&corner| other.height(corner) <= FLUSH * slop)
    }

    /// Whether it starts at `point` and rises in front of the plane there, so that no real contact has this `normal`.
    #[inline]
    pub fn rises_past(&self, point: Vect<S>, normal: Vect<S>, slop: f32) -> bool {
        if self.height(point).abs() > FLUSH * slop {
            return false;
        }
        let uphill = normal - self.normal * normal.dot(self.normal);
        let steepness = uphill.length();
        let rises_to = |&corner: &Vect<S>| {
            let rise = (corner - point).dot(normal) - FLUSH * FLUSH * slop;
            rise > 0.0 && rise * rise > RISE * RISE * (corner - point).length_squared()
        };
        steepness > RISE
            && self.is_over(point, FLUSH * slop)
            && (self.corners().iter().any(rises_to) || self.is_over(point + uphill * (FLUSH * slop / steepness), 0.0))
    }

    /// Whether `point` is over it, or within `margin` of that.
    pub fn is_over(&self, point: Vect<S>, margin: f32) -> bool {
        self.sides().all(|(start, outward)| {
            let beyond = (point - start).dot(outward);
            beyond <= 0.0 || beyond * beyond <= margin * margin * outward.length_squared()
        })
    }

    #[inline(always)]
    fn name(&self, corner: usize) -> u16 {
        (self.index as u16).wrapping_mul(MAX_FACET_CORNERS as u16).wrapping_add(corner as u16) & NAMES
    }
}
