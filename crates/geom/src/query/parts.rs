//! Any shape as a set of convex parts, so that each query is written once for a pair of them.

use crate::bvh::Beam;
use crate::convex::{Convex, Core};
use crate::distance::{self, Separation};
use crate::geometry::Form;
use crate::pieces::Pieces;
use crate::surface::Facet;
use crate::{Geometry, ShapeSpace};
use scruff_math::prelude::*;
use scruff_math::{Aabb, Pose, Vect};

/// A convex part, in its shape's frame.
#[derive(Clone, Copy)]
pub(super) enum Part<'a, S: Space> {
    Solid(Convex<'a, S>),
    Facet(&'a Facet<S>),
    HalfSpace(Vect<S>),
}

impl<'a, S: Space> Part<'a, S> {
    /// The part if it is bounded, or else the half-space's normal.
    #[inline(always)]
    pub fn convex(&self) -> Result<Convex<'a, S>, Vect<S>> {
        match *self {
            Self::Solid(convex) => Ok(convex),
            Self::Facet(facet) => Ok(facet.convex()),
            Self::HalfSpace(normal) => Err(normal),
        }
    }

    #[inline]
    pub fn face(&self) -> u32 {
        if let Self::Facet(facet) = self { facet.face } else { 0 }
    }

    /// Whether it is a chain's segment, and `point` lies on its solid side.
    #[inline]
    pub fn is_seen_from_behind(&self, point: Vect<S>) -> bool {
        matches!(self, Self::Facet(facet) if S::DIM == 2 && facet.normal.dot(point - facet.corners()[0]) < 0.0)
    }

    /// A facet's normal on the side of `point`. For other parts, zero.
    #[inline]
    pub fn normal_towards(&self, point: Vect<S>) -> Vect<S> {
        match self {
            Self::Facet(facet) if facet.normal.dot(point - facet.corners()[0]) < 0.0 => -facet.normal,
            Self::Facet(facet) => facet.normal,
            _ => Linear::zero(),
        }
    }

    /// See [`distance::gjk_epa`].
    #[inline]
    pub fn separation(&self, other: &Convex<'_, S>, pose: &Pose<S>, max_distance: f32) -> Separation<S> {
        match self.convex() {
            Ok(convex) => distance::gjk_epa(&convex, other, pose, self.normal_towards(pose.position), max_distance),
            Err(normal) => above_half_space(normal, other, pose),
        }
    }

    /// See [`distance::rough_gjk`].
    #[inline]
    pub fn rough_separation(
        &self,
        other: &Convex<'_, S>,
        pose: &Pose<S>,
        hint: Vect<S>,
        max_distance: f32,
    ) -> Option<Separation<S>> {
        match self.convex() {
            Ok(convex) => distance::rough_gjk(&convex, other, pose, hint, max_distance),
            Err(normal) => Some(above_half_space(normal, other, pose)),
        }
    }
}

#[inline]
pub(super) fn above_half_space<S: Space>(normal: Vect<S>, convex: &Convex<'_, S>, pose: &Pose<S>) -> Separation<S> {
    let lowest = pose.transform(convex.support(pose.rotation.unrotate(-normal)));
    let distance = normal.dot(lowest);
    Separation { distance, normal, points: [lowest - normal * distance, lowest] }
}

#[inline]
fn piece<S: Space>(pieces: &Pieces<S>, index: u32) -> Part<'_, S> {
    Part::Solid(Convex::sharp(Core::Hull(&pieces.pieces[index as usize].hull)))
}

/// In both walks, `visit` gives the new limit, or a negative number to stop. The region is asked for only by a
/// shape that has parts to skip.
impl<S: ShapeSpace> Geometry<S> {
    /// Visits the parts that may lie within the distance `limit` of `bounds`.
    #[inline(always)]
    pub(super) fn parts_near(
        &self,
        bounds: impl FnOnce() -> Aabb<S>,
        limit: f32,
        mut visit: impl FnMut(Part<'_, S>) -> f32,
    ) {
        match self.form() {
            Form::Convex(convex) => _ = visit(Part::Solid(convex)),
            Form::HalfSpace { normal } => _ = visit(Part::HalfSpace(normal)),
            Form::Pieces(pieces) => pieces.bvh.search(&bounds(), limit, &mut |index| visit(piece(pieces, index))),
            Form::Surface(surface) => {
                surface.near(&bounds(), limit, &mut |index| visit(Part::Facet(&surface.facet(index))))
            }
        }
    }

    /// Visits the parts that a box may meet within the fraction `limit`. `path` gives the box and its travel.
    #[inline(always)]
    pub(super) fn parts_along(
        &self,
        path: impl FnOnce() -> (Aabb<S>, Vect<S>),
        limit: f32,
        mut visit: impl FnMut(Part<'_, S>) -> f32,
    ) {
        let beam = |field: &Aabb<S>| {
            let (start, travel) = path();
            Beam::new(start, travel, field)
        };
        match self.form() {
            Form::Convex(convex) => _ = visit(Part::Solid(convex)),
            Form::HalfSpace { normal } => _ = visit(Part::HalfSpace(normal)),
            Form::Pieces(pieces) => {
                pieces.bvh.search(&beam(pieces.bounds()), limit, &mut |index| visit(piece(pieces, index)))
            }
            Form::Surface(surface) => {
                surface.along(&beam(surface.bounds()), limit, &mut |index| visit(Part::Facet(&surface.facet(index))));
            }
        }
    }

    /// Of two shapes, the one that ranks higher is the *host*: a query works in its frame and searches its BVH. The other
    /// is the *guest*.
    #[inline]
    pub(super) fn rank(&self) -> u8 {
        match self.form() {
            Form::Convex(Convex { core: Core::Point, .. }) => 0,
            Form::Convex(_) => 1,
            Form::Pieces(_) => 2,
            Form::Surface(_) => 3,
            Form::HalfSpace { .. } => 4,
        }
    }
}
