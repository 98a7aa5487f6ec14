//! Shapes without an inside: chains, meshes and heightfields. All are seen as convex *facets* that know their
//! neighbours, so the narrow phase can tell an internal edge from a real one. A user's face is one facet or several.

mod adjacency;
mod heightfield;
mod mesh;
mod scaled;

pub(crate) use adjacency::weld;
pub(crate) use heightfield::Heightfield;
pub use heightfield::TerrainEdit;
pub(crate) use mesh::Mesh;
pub(crate) use scaled::{Scaled, stretched};

use crate::bvh::Beam;
use crate::convex::{Convex, Core};
use crate::distance::gjk_epa;
use crate::face_list::FaceList;
use crate::precise::Precise;
use arrayvec::ArrayVec;
use scruff_math::prelude::*;
use scruff_math::{Aabb, Pose, Vect};

/// The most corners of a facet. Larger faces are split.
pub const MAX_FACET_CORNERS: usize = 8;

/// The sine of the greatest angle between two facets that count as one plane.
const FLAT: f32 = 1e-3;

/// A flat convex part of a surface: a segment in the plane, a polygon in space. Corners may be collinear.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct Facet<S: Space> {
    /// Its place among the surface's facets.
    pub index: u32,
    /// The user's index of the face, segment or cell that it belongs to.
    pub face: u32,
    /// The unit normal on its front: the side from which the corners run counter-clockwise, or a segment's left.
    pub normal: Vect<S>,
    corners: ArrayVec<Vect<S>, MAX_FACET_CORNERS>,
    vertex_ids: ArrayVec<u32, MAX_FACET_CORNERS>,
}

/// How a surface goes on past an edge, seen from one side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum Bend {
    /// It ends there.
    Open,
    Flat,
    /// It falls away: a ridge.
    Convex,
    /// It rises: a valley.
    Concave,
}

/// What lies past an edge of a facet, seen from one side. At an open edge the vectors are the facet's own.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Edge<S: Space> {
    pub bend: Bend,
    /// The index of the next facet.
    pub neighbour: Option<u32>,
    /// The next facet's unit normal on the side that is seen, however it is wound.
    pub normal: Vect<S>,
    /// The unit vector that leaves the edge at right angles, along the next facet.
    pub wing: Vect<S>,
}

/// A chain, a mesh or a heightfield.
#[derive(Clone)]
#[doc(hidden)]
pub struct Surface<S: Space>(pub(crate) Layout<S>);

#[derive(Clone)]
pub(crate) enum Layout<S: Space> {
    Chain { mesh: Mesh<S>, closed: bool },
    Mesh { mesh: Mesh<S>, faces: FaceList },
    Heightfield(Heightfield<S>),
    Scaled(Scaled<S>),
}

/// The facet past an edge, and whether it is wound against this one.
type Link = Option<(u32, bool)>;

impl<S: Space> Facet<S> {
    #[inline]
    pub fn corners(&self) -> &[Vect<S>] {
        &self.corners
    }

    /// A number for each corner, which every facet that shares the point gives it too.
    #[inline]
    pub fn vertex_ids(&self) -> &[u32] {
        &self.vertex_ids
    }

    #[inline]
    pub fn convex(&self) -> Convex<'_, S> {
        Convex::sharp(Core::Points(self.corners()))
    }

    #[inline]
    pub fn bounds(&self) -> Aabb<S> {
        Aabb::of_points(self.corners().iter().copied())
    }

    #[inline]
    fn new(index: u32, face: u32, normal: Vect<S>, ids: &[u32], vertex: impl Fn(u32) -> Vect<S>) -> Self {
        let mut facet = Self { index, face, normal, corners: ArrayVec::new(), vertex_ids: ArrayVec::new() };
        for &id in ids {
            facet.corners.push(vertex(id));
            facet.vertex_ids.push(id);
        }
        facet
    }
}

/// The unit vector that points out of a facet with this front `normal`, across its edge number `edge`.
#[inline]
fn outward<S: Space>(span: Vect<S>, edge: usize, normal: Vect<S>) -> Vect<S> {
    let normal = Precise::<S>::of(normal);
    if S::DIM == 2 {
        (normal.right() * if edge == 0 { -1.0 } else { 1.0 }).rounded()
    } else {
        Precise::of(span).cross(normal).normalized().rounded()
    }
}

impl<S: Space> Surface<S> {
    /// The bounds in its own frame.
    #[inline]
    pub fn bounds(&self) -> &Aabb<S> {
        match &self.0 {
            Layout::Chain { mesh, .. } | Layout::Mesh { mesh, .. } => &mesh.bvh.bounds,
            Layout::Heightfield(field) => field.bounds(),
            Layout::Scaled(scaled) => &scaled.bounds,
        }
    }

    /// What it is made of, which is not scaled, and the factors by which it stretches that.
    #[inline]
    pub(crate) fn unscaled(&self) -> (&Layout<S>, Vect<S>) {
        match &self.0 {
            Layout::Scaled(scaled) => (&scaled.original.0, scaled.factors),
            layout => (layout, Linear::splat(1.0)),
        }
    }

    /// The lesser side of a cell, if it is a heightfield.
    #[inline]
    pub fn cell_width(&self) -> Option<f32> {
        let (Layout::Heightfield(field), factors) = self.unscaled() else { return None };
        let side = |axis: usize| factors[2 * axis].abs() * field.size[axis] / field.cells[axis] as f32;
        (0..S::DIM - 1).map(side).reduce(Real::at_most)
    }

    /// Whether only the front collides, as on a chain.
    #[inline]
    pub fn is_one_sided(&self) -> bool {
        S::DIM == 2
    }

    /// The number of facets, counting those that a heightfield's holes leave out.
    pub(crate) fn facet_count(&self) -> u32 {
        match &self.0 {
            Layout::Chain { mesh, .. } | Layout::Mesh { mesh, .. } => mesh.facet_count(),
            Layout::Heightfield(field) => field.facet_count(),
            Layout::Scaled(scaled) => scaled.original.facet_count(),
        }
    }

    /// The facet with an index that this surface gave.
    #[inline]
    pub fn facet(&self, index: u32) -> Facet<S> {
        match &self.0 {
            Layout::Chain { mesh, .. } | Layout::Mesh { mesh, .. } => mesh.facet(index),
            Layout::Heightfield(field) => field.facet(index),
            Layout::Scaled(scaled) => scaled.facet(index),
        }
    }

    /// The face that a contact at the local `point` is on: the nearest, or among those within `reach` the one that
    /// also lies most nearly across `normal`. It is 0 if there is none.
    pub fn face_at(&self, point: Vect<S>, normal: Vect<S>, reach: f32) -> u32 {
        let (mut best, spot) = ((f32::MAX, 0), Aabb::new(point, point));
        let consider = |facet: &Facet<S>, best: &mut (f32, u32)| {
            let apart = gjk_epa(&facet.convex(), &Convex::sharp(Core::Point), &Pose::at(point), normal, f32::MAX);
            let own = (apart.distance + reach * (1.0 - facet.normal.dot(normal).abs()), facet.face);
            *best = if own < *best { own } else { *best };
            best.0
        };
        self.facets_in(&spot.grown(reach), &mut |facet| consider(facet, &mut best) > f32::MIN);
        if best.0 > 2.0 * reach && point.length_squared() < f32::INFINITY {
            self.near(&spot, best.0, &mut |index| consider(&self.facet(index), &mut best).at_least(0.0));
        }
        best.1
    }

    /// Visits each facet whose bounds overlap the local `bounds`, to within rounding, in index order, while `visit`
    /// says to go on.
    pub fn facets_in(&self, bounds: &Aabb<S>, visit: &mut dyn FnMut(&Facet<S>) -> bool) {
        match &self.0 {
            Layout::Chain { mesh, .. } | Layout::Mesh { mesh, .. } => {
                mesh.bvh.overlapping(bounds, &mut |index| visit(&mesh.facet(index)));
            }
            Layout::Heightfield(field) => field.overlapping(bounds, &mut |index| visit(&field.facet(index))),
            Layout::Scaled(scaled) => scaled.facets_in(bounds, visit),
        }
    }

    /// A point and the upward normal of a plane that all facets within the local `bounds` lie under. A large shape that
    /// skims a heightfield is cleared by that one plane. `None` where facets are as quick to test.
    #[inline]
    pub fn lid(&self, bounds: &Aabb<S>) -> Option<(Vect<S>, Vect<S>)> {
        let Layout::Heightfield(field) = &self.0 else { return None };
        field.lid(bounds)
    }

    /// What lies past an edge of `facet`, seen from its front or its back. In space edge `i` runs from corner `i`
    /// to the next; in the plane it is corner `i`. Where many facets share an edge, the next is the first met
    /// in turning about it on that side.
    pub fn edge(&self, facet: &Facet<S>, edge: usize, front: bool) -> Edge<S> {
        let next = self.past(facet, edge, front);
        let normal = next.map_or(facet.normal, |(_, normal, flipped)| if flipped { -normal } else { normal });
        let span = facet.corners[if edge + 1 == facet.corners.len() { 0 } else { edge + 1 }] - facet.corners[edge];
        let wing = outward::<S>(span, edge, normal);
        let side = if front { 1.0 } else { -1.0 };
        let rise = side * wing.dot(facet.normal);
        let bend = match next {
            None => Bend::Open,
            Some(_) if rise.abs() <= FLAT && normal.dot(facet.normal) > 0.0 => Bend::Flat,
            Some(_) if rise > 0.0 => Bend::Concave,
            Some(_) => Bend::Convex,
        };
        Edge { bend, neighbour: next.map(|(index, ..)| index), normal: normal * side, wing }
    }

    /// The facet past an edge, its normal, and whether it is wound against this one.
    #[inline]
    fn past(&self, facet: &Facet<S>, edge: usize, front: bool) -> Option<(u32, Vect<S>, bool)> {
        match &self.0 {
            Layout::Chain { mesh, .. } | Layout::Mesh { mesh, .. } => {
                mesh.link(facet.index, edge, front).map(|(index, flipped)| (index, mesh.normal(index), flipped))
            }
            Layout::Heightfield(field) => field.neighbour(facet.index, edge).map(|i| (i, field.facet(i).normal, false)),
            Layout::Scaled(scaled) => scaled.past(facet, edge, front),
        }
    }

    /// Visits the facets that `beam` may meet up to the fraction `limit`. `visit` gives the new limit.
    pub(crate) fn along(&self, beam: &Beam<S>, limit: f32, visit: &mut dyn FnMut(u32) -> f32) {
        match &self.0 {
            Layout::Chain { mesh, .. } | Layout::Mesh { mesh, .. } => mesh.bvh.search(beam, limit, visit),
            Layout::Heightfield(field) => field.along(beam, limit, visit),
            Layout::Scaled(scaled) => scaled.along(beam, limit, visit),
        }
    }

    /// Visits the facets that may lie within the distance `limit` of `bounds`. `visit` gives the new limit.
    pub(crate) fn near(&self, bounds: &Aabb<S>, limit: f32, visit: &mut dyn FnMut(u32) -> f32) {
        match &self.0 {
            Layout::Chain { mesh, .. } | Layout::Mesh { mesh, .. } => mesh.bvh.search(bounds, limit, visit),
            Layout::Heightfield(field) => field.near(bounds, limit, visit),
            Layout::Scaled(scaled) => scaled.near(bounds, limit, visit),
        }
    }

    pub(crate) fn name(&self) -> &'static str {
        match &self.0 {
            Layout::Chain { .. } => "chain",
            Layout::Mesh { .. } => "mesh",
            Layout::Heightfield(_) => "heightfield",
            Layout::Scaled(scaled) => scaled.original.name(),
        }
    }
}

impl<S: Space> std::fmt::Debug for Surface<S> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct(self.name()).field("bounds", self.bounds()).finish_non_exhaustive()
    }
}
