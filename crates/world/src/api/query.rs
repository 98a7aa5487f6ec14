//! Casts, overlaps and distances.

use super::query_filter::{IntoQueryFilter, QueryFilter};
use super::world::World;
use crate::base::{Dim, Error, Pose, ShapeId};
use crate::query::{FaceHit, Hit, Nearest, Query};
use crate::store::Separation;
use scruff_geom::Geometry;
use scruff_geom::query::BoxTest;

impl<D: Dim> World<D> {
    /// The first hit of the ray from `origin` to `origin + travel` (m). It allocates nothing.
    ///
    /// A ray that starts inside a solid hits it at once, with a normal against the ray.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfRange`] if a number is not finite, or beyond 10⁹.
    #[doc(alias("raycast"))]
    #[inline(always)]
    pub fn cast_ray<'a, M>(
        &self,
        origin: impl Into<D::Point>,
        travel: impl Into<D::Point>,
        filter: impl IntoQueryFilter<'a, D, M>,
    ) -> Result<Option<Hit<D>>, Error> {
        (D::entries().first_on_ray)(self, D::vector_in(origin), D::vector_in(travel), &filter.into_query_filter())
    }

    /// Whether the ray hits anything, as for a line of sight. It stops at the first shape that it finds, and allocates
    /// nothing.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfRange`] if a number is not finite, or beyond 10⁹.
    #[inline(always)]
    pub fn cast_ray_any<'a, M>(
        &self,
        origin: impl Into<D::Point>,
        travel: impl Into<D::Point>,
        filter: impl IntoQueryFilter<'a, D, M>,
    ) -> Result<bool, Error> {
        (D::entries().any_on_ray)(self, D::vector_in(origin), D::vector_in(travel), &filter.into_query_filter())
    }

    /// The ray's first hit on each shape, from near to far and then by id.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfRange`] if a number is not finite, or beyond 10⁹.
    #[inline(always)]
    pub fn cast_ray_all<'a, M>(
        &self,
        origin: impl Into<D::Point>,
        travel: impl Into<D::Point>,
        filter: impl IntoQueryFilter<'a, D, M>,
    ) -> Result<Vec<Hit<D>>, Error> {
        (D::entries().all_on_ray)(self, D::vector_in(origin), D::vector_in(travel), &filter.into_query_filter())
    }

    /// The first hit of `geometry` as it moves from `pose` by `travel` (m), without turning. It allocates nothing.
    ///
    /// What it touches or overlaps at the start is hit, at once, only if it moves farther in.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfRange`] if a number is not finite, or beyond 10⁹.
    #[inline(always)]
    #[doc(alias("sweep", "time of impact", "TOI"))]
    pub fn cast_shape<'a, M>(
        &self,
        geometry: &Geometry<D>,
        pose: impl Into<Pose<D>>,
        travel: impl Into<D::Point>,
        filter: impl IntoQueryFilter<'a, D, M>,
    ) -> Result<Option<Hit<D>>, Error> {
        (D::entries().first_in_way)(self, geometry, pose.into().0, D::vector_in(travel), &filter.into_query_filter())
    }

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

    /// The faces of meshes, segments of chains and cells of heightfields that an unturned box touches, as `test`
    /// judges them. They are in the order of their shapes' ids, and then of their indices.
    ///
    /// ```
    /// # use scruff::d2::*;
    /// let mut world = World::new();
    /// world.add(Body::fixed().shape(Shape::chain([[0.0, 0.0], [4.0, 0.0], [8.0, 0.0]], false)))?;
    /// let found = world.faces_in_box([6.0, 0.0], [1.0, 1.0], BoxTest::Exact, !0)?;
    /// assert!(found.iter().map(|hit| hit.face).eq([1]));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::OutOfRange`] for an unusable centre, or [`Error::Geometry`] for a size that no shape could have.
    #[doc(alias("triangles", "navmesh"))]
    #[inline(always)]
    pub fn faces_in_box<'a, M>(
        &self,
        center: impl Into<D::Point>,
        half_extents: impl Into<D::Point>,
        test: BoxTest<'_>,
        filter: impl IntoQueryFilter<'a, D, M>,
    ) -> Result<Vec<FaceHit>, Error> {
        let (center, half_extents) = (D::vector_in(center), D::vector_in(half_extents));
        (D::entries().faces_in_box)(self, center, half_extents, test, &filter.into_query_filter())
    }

    /// The faces of meshes, segments of chains and cells of heightfields that share a point with the convex `solid`
    /// at `pose`. They are in the order of their shapes' ids, and then of their indices.
    ///
    /// # Errors
    ///
    /// [`Error::NotConvex`], or [`Error::OutOfRange`] if a number is not finite, or beyond 10⁹.
    #[doc(alias("decal", "frustum"))]
    #[inline(always)]
    pub fn faces_overlapping<'a, M>(
        &self,
        solid: &Geometry<D>,
        pose: impl Into<Pose<D>>,
        filter: impl IntoQueryFilter<'a, D, M>,
    ) -> Result<Vec<FaceHit>, Error> {
        (D::entries().faces_overlapping)(self, solid, pose.into().0, &filter.into_query_filter())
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
        Ok((D::entries().separation)(
            &self.parts,
            [self.parts.store.shape_index(first)?, self.parts.store.shape_index(second)?],
        ))
    }

    /// The shapes that pass `filter`, to ask about.
    #[inline]
    pub(super) fn query(&self, filter: &QueryFilter<D>) -> Query<'_, D, impl Fn(u32) -> bool> {
        Query::new(self.parts.view(), self.simd, filter.classes(), |shape| filter.accepts(&self.parts, shape))
    }
}
