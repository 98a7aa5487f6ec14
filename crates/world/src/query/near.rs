//! Overlaps and distances.

use super::{IntoQueryFilter, QueryFilter};
use crate::constants::MAX_VALUE;
use crate::state::State;
use crate::{BodyId, Dim, Error, Geometry, Pose, ShapeId, World, check};
use scruff_geom::query;
use scruff_math::prelude::*;
use scruff_math::{Aabb, Vect};

/// The search for the nearest shape widens by this factor while it finds none.
const WIDENING: f32 = 4.0;

/// No shape is farther than this from any point (m).
const FARTHEST: f32 = 16.0 * MAX_VALUE;

/// The point of the world's shapes that is nearest to another.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Nearest<D: Dim> {
    /// The shape that it lies on.
    pub shape: ShapeId,
    /// That shape's body.
    pub body: BodyId,
    /// How far away it is (m); negative from inside the shape.
    pub distance: f32,
    /// The point on the shape's surface (m).
    pub point: D::Point,
    /// The unit normal there, out of the shape.
    pub normal: D::Point,
    /// The index of a mesh's face, a chain's segment or a heightfield's cell; 0 for other shapes.
    pub face: u32,
}

/// Where two shapes are nearest to each other, or deepest in each other.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Separation<D: Dim> {
    /// The gap (m). When negative, it is the depth of the convex piece or face that is deepest in.
    pub distance: f32,
    /// The point on the first shape and the point on the second (m).
    pub points: [D::Point; 2],
    /// The unit vector along which the second moves clear of the first.
    pub normal: D::Point,
    /// The index of the face, segment or cell, of the first shape if both have such; 0 for other shapes.
    pub face: u32,
}

impl<D: Dim> World<D> {
    /// The shapes that contain `point`, in the order of their ids. A mesh, chain or heightfield contains nothing.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfRange`] if a number is not finite, or beyond 10⁹.
    #[inline(always)]
    pub fn shapes_at_point<'a, M>(
        &self,
        point: impl Into<D::Point>,
        filter: impl IntoQueryFilter<'a, D, M>,
    ) -> Result<Vec<ShapeId>, Error> {
        (D::entries().containing)(self, D::vector_in(point), &filter.into_query_filter())
    }

    /// The shapes that overlap an unturned box, in the order of their ids. It tests the shapes, not just their bounds.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfRange`] for an unusable centre, or [`Error::Geometry`] for a size that no shape could have.
    #[inline(always)]
    pub fn overlap_box<'a, M>(
        &self,
        center: impl Into<D::Point>,
        half_extents: impl Into<D::Point>,
        filter: impl IntoQueryFilter<'a, D, M>,
    ) -> Result<Vec<ShapeId>, Error> {
        (D::entries().in_box)(self, D::vector_in(center), D::vector_in(half_extents), &filter.into_query_filter())
    }

    /// The shapes within `radius` (m) of `center`, in the order of their ids.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfRange`] for an unusable centre, or [`Error::Geometry`] for a size that no shape could have.
    #[inline(always)]
    pub fn overlap_ball<'a, M>(
        &self,
        center: impl Into<D::Point>,
        radius: f32,
        filter: impl IntoQueryFilter<'a, D, M>,
    ) -> Result<Vec<ShapeId>, Error> {
        (D::entries().in_ball)(self, D::vector_in(center), radius, &filter.into_query_filter())
    }

    /// The shapes that overlap `geometry` at `pose`, in the order of their ids. A mesh, chain or heightfield overlaps
    /// only at its surface.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfRange`] if a number is not finite, or beyond 10⁹.
    #[inline(always)]
    pub fn overlap_shape<'a, M>(
        &self,
        geometry: &Geometry<D>,
        pose: impl Into<Pose<D>>,
        filter: impl IntoQueryFilter<'a, D, M>,
    ) -> Result<Vec<ShapeId>, Error> {
        (D::entries().overlapping)(self, geometry, pose.into().0, &filter.into_query_filter())
    }

    /// The nearest point on any shape within `max_distance` (m) of `point`, which may be infinite. From inside
    /// several shapes, it is on the one that `point` is deepest in. It allocates nothing.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfRange`] for an unusable point, or a negative distance.
    #[inline(always)]
    pub fn closest_point<'a, M>(
        &self,
        point: impl Into<D::Point>,
        max_distance: f32,
        filter: impl IntoQueryFilter<'a, D, M>,
    ) -> Result<Option<Nearest<D>>, Error> {
        (D::entries().nearest)(self, D::vector_in(point), max_distance, &filter.into_query_filter())
    }

    /// How far apart two shapes are, and where; `None` only if one is a heightfield of nothing but holes.
    ///
    /// # Errors
    ///
    /// [`Error::StaleShape`].
    pub fn distance(&self, first: ShapeId, second: ShapeId) -> Result<Option<Separation<D>>, Error> {
        Ok((D::entries().separation)(&self.state, [self.state.shape_index(first)?, self.state.shape_index(second)?]))
    }

    pub(crate) fn containing(&self, point: Vect<D>, filter: &QueryFilter<D>) -> Result<Vec<ShapeId>, Error> {
        let point = check::vector("point", point)?;
        Ok(self.passing(point, &Aabb::default(), filter, |target, pose| {
            query::contains_point(target, pose, Vect::<D>::zero())
        }))
    }

    pub(crate) fn in_box(
        &self,
        center: Vect<D>,
        half_extents: Vect<D>,
        filter: &QueryFilter<D>,
    ) -> Result<Vec<ShapeId>, Error> {
        self.overlapping(&Geometry::cuboid(half_extents)?, scruff_math::Pose::at(center), filter)
    }

    pub(crate) fn in_ball(&self, center: Vect<D>, radius: f32, filter: &QueryFilter<D>) -> Result<Vec<ShapeId>, Error> {
        self.overlapping(&Geometry::ball(radius)?, scruff_math::Pose::at(center), filter)
    }

    pub(crate) fn overlapping(
        &self,
        geometry: &Geometry<D>,
        pose: scruff_math::Pose<D>,
        filter: &QueryFilter<D>,
    ) -> Result<Vec<ShapeId>, Error> {
        let scruff_math::Pose { position, rotation } = check::pose(pose)?;
        let here = scruff_math::Pose::new(Linear::zero(), rotation);
        Ok(self.passing(position, &geometry.bounds(&here), filter, |target, pose| {
            query::overlaps(target, pose, geometry, &here)
        }))
    }

    /// The shapes in `bounds` that pass `test`. Bounds and poses are measured from `origin`.
    fn passing(
        &self,
        origin: Vect<D>,
        bounds: &Aabb<D>,
        filter: &QueryFilter<D>,
        test: impl Fn(&Geometry<D>, &scruff_math::Pose<D>) -> bool,
    ) -> Vec<ShapeId> {
        let mut found = Vec::new();
        self.visit_near(origin, bounds, filter, |shape, target, pose| {
            if test(target, pose) {
                found.push(self.state.shape_id(shape));
            }
        });
        found.sort_unstable();
        found
    }

    pub(crate) fn nearest(
        &self,
        point: Vect<D>,
        max_distance: f32,
        filter: &QueryFilter<D>,
    ) -> Result<Option<Nearest<D>>, Error> {
        let point = check::vector("point", point)?;
        let limit = check::within("max_distance", max_distance, 0.0, f32::INFINITY)?.at_most(FARTHEST);
        let mut reach = self.state.settings.length_unit.at_most(limit);
        let mut best = self.nearest_in_box(point, reach, filter);
        // A shape found beyond the reach bounds the distance, so the next search is the last.
        while reach < limit && best.is_none_or(|(_, found)| found.distance > reach) {
            reach = best.map_or(WIDENING * reach, |(_, found)| found.distance).at_most(limit);
            best = self.nearest_in_box(point, reach, filter);
        }
        Ok(best.filter(|(_, found)| found.distance <= limit).map(|(shape, found)| Nearest {
            shape: self.state.shape_id(shape),
            body: self.state.body_id(self.state.shapes[shape].body),
            distance: found.distance,
            point: (point + found.points[0]).into(),
            normal: found.normal.into(),
            face: found.face,
        }))
    }

    fn nearest_in_box(&self, point: Vect<D>, reach: f32, filter: &QueryFilter<D>) -> Option<(u32, query::Closest<D>)> {
        let mut best = None::<(u32, query::Closest<D>)>;
        self.visit_near(point, &Aabb::default().grown(reach), filter, |shape, target, pose| {
            let found = query::closest_point(target, pose, Vect::<D>::zero());
            if best.is_none_or(|(other, best)| (found.distance, shape) < (best.distance, other)) {
                best = Some((shape, found));
            }
        });
        best
    }

    fn visit_near(
        &self,
        origin: Vect<D>,
        bounds: &Aabb<D>,
        filter: &QueryFilter<D>,
        mut visit: impl FnMut(u32, &Geometry<D>, &scruff_math::Pose<D>),
    ) {
        self.state.broadphase.query(self.simd, &bounds.shifted(origin), filter.classes(), &mut |shape| {
            if filter.accepts(&self.state, shape) {
                let (target, pose) = self.state.placed(shape, origin);
                visit(shape, target, &pose);
            }
            true
        });
    }
}

impl<D: Dim> State<D> {
    pub fn separation(&self, shapes: [u32; 2]) -> Option<Separation<D>> {
        // The smaller shape is the nearer to where they meet.
        let [first, second] = shapes.map(|shape| &self.shapes[shape]);
        let smaller = if first.reach < second.reach { first } else { second };
        let origin = self.solver.body(smaller.body).pose.position;
        let [(a, pose_a), (b, pose_b)] = shapes.map(|shape| self.placed(shape, origin));
        query::closest(a, &pose_a, b, &pose_b, f32::INFINITY).map(|found| Separation {
            distance: found.distance,
            points: found.points.map(|point| (origin + point).into()),
            normal: found.normal.into(),
            face: found.face,
        })
    }
}
