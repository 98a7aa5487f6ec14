//! Rays and moving shapes.

use super::{IntoQueryFilter, QueryFilter};
use crate::state::State;
use crate::{BodyId, Dim, Error, Geometry, Pose, ShapeId, World, check};
use scruff_geom::query;
use scruff_math::prelude::*;
use scruff_math::{Aabb, Vect};

/// Ends a cast through the broad phase.
const STOP: f32 = -1.0;

/// Where a ray or a moving shape meets a shape of the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit<D: Dim> {
    /// The shape that is hit.
    pub shape: ShapeId,
    /// Its body.
    pub body: BodyId,
    /// The share of the travel that comes before the hit, from 0 to 1.
    pub fraction: f32,
    /// How far that is (m).
    pub distance: f32,
    /// The point on the shape (m).
    pub point: D::Point,
    /// The unit normal there, out of the shape.
    pub normal: D::Point,
    /// The index of a mesh's face, a chain's segment or a heightfield's cell; 0 for other shapes.
    pub face: u32,
}

/// A box on its way through the broad phase.
struct Path<D: Dim> {
    origin: Vect<D>,
    /// From `origin`.
    bounds: Aabb<D>,
    travel: Vect<D>,
}

impl<D: Dim> Path<D> {
    #[inline]
    fn of_ray(origin: Vect<D>, travel: Vect<D>) -> Result<Self, Error> {
        let (origin, travel) = (check::vector("origin", origin)?, check::vector("travel", travel)?);
        Ok(Self { origin, bounds: Aabb::default(), travel })
    }
}

impl<D: Dim> State<D> {
    /// The fraction of `travel` up to which a cast must still look, after a hit at `fraction`. Were it that fraction,
    /// rounding could cut off an equal hit, and the broad phase's order would decide between the two.
    #[inline]
    pub fn horizon(&self, fraction: f32, travel: Vect<D>) -> f32 {
        (1.001 * fraction + self.settings.slop_in_force() / travel.length()).at_most(1.0)
    }
}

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
    pub fn cast_shape<'a, M>(
        &self,
        geometry: &Geometry<D>,
        pose: impl Into<Pose<D>>,
        travel: impl Into<D::Point>,
        filter: impl IntoQueryFilter<'a, D, M>,
    ) -> Result<Option<Hit<D>>, Error> {
        (D::entries().first_in_way)(self, geometry, pose.into().0, D::vector_in(travel), &filter.into_query_filter())
    }

    pub(crate) fn first_on_ray(
        &self,
        origin: Vect<D>,
        travel: Vect<D>,
        filter: &QueryFilter<D>,
    ) -> Result<Option<Hit<D>>, Error> {
        let path = Path::of_ray(origin, travel)?;
        Ok(self.first_hit(&path, filter, |target, pose, limit| {
            // A surface rounds its fraction by the limit, which would let the order of visits into the result.
            query::cast_ray(target, pose, Vect::<D>::zero(), travel, if target.is_convex() { limit } else { 1.0 })
        }))
    }

    pub(crate) fn any_on_ray(&self, origin: Vect<D>, travel: Vect<D>, filter: &QueryFilter<D>) -> Result<bool, Error> {
        let mut found = false;
        self.follow_path(&Path::of_ray(origin, travel)?, filter, |shape| {
            found = self.ray_on(shape, origin, travel, filter).is_some();
            if found { STOP } else { 1.0 }
        });
        Ok(found)
    }

    pub(crate) fn all_on_ray(
        &self,
        origin: Vect<D>,
        travel: Vect<D>,
        filter: &QueryFilter<D>,
    ) -> Result<Vec<Hit<D>>, Error> {
        let (path, mut hits) = (Path::of_ray(origin, travel)?, Vec::new());
        self.follow_path(&path, filter, |shape| {
            hits.extend(self.ray_on(shape, origin, travel, filter).map(|hit| self.named_hit(shape, &hit, &path)));
            1.0
        });
        hits.sort_unstable_by(|a, b| a.fraction.total_cmp(&b.fraction).then(a.shape.cmp(&b.shape)));
        Ok(hits)
    }

    pub(crate) fn first_in_way(
        &self,
        geometry: &Geometry<D>,
        pose: scruff_math::Pose<D>,
        travel: Vect<D>,
        filter: &QueryFilter<D>,
    ) -> Result<Option<Hit<D>>, Error> {
        let (pose, travel) = (check::pose(pose)?, check::vector("travel", travel)?);
        let start = scruff_math::Pose::new(Linear::zero(), pose.rotation);
        let path = Path { origin: pose.position, bounds: geometry.bounds(&start), travel };
        Ok(self.first_hit(&path, filter, |target, pose, limit| {
            query::cast_shape(geometry, &start, travel, target, pose, limit, 0.0)
        }))
    }

    #[inline]
    fn ray_on(&self, shape: u32, origin: Vect<D>, travel: Vect<D>, filter: &QueryFilter<D>) -> Option<query::Hit<D>> {
        let (target, pose) = filter.accepts(&self.state, shape).then(|| self.state.placed(shape, origin))?;
        query::cast_ray(target, &pose, Vect::<D>::zero(), travel, 1.0)
    }

    /// `cast` takes a target, its pose from the path's origin, and the greatest fraction that still matters.
    #[inline]
    fn first_hit(
        &self,
        path: &Path<D>,
        filter: &QueryFilter<D>,
        cast: impl Fn(&Geometry<D>, &scruff_math::Pose<D>, f32) -> Option<query::Hit<D>>,
    ) -> Option<Hit<D>> {
        let (mut limit, mut first) = (1.0, None::<(u32, query::Hit<D>)>);
        self.follow_path(path, filter, |shape| {
            if filter.accepts(&self.state, shape) {
                let (target, pose) = self.state.placed(shape, path.origin);
                if let Some(hit) = cast(target, &pose, limit)
                    && first.as_ref().is_none_or(|(other, first)| (hit.fraction, shape) < (first.fraction, *other))
                {
                    (limit, first) = (self.state.horizon(hit.fraction, path.travel), Some((shape, hit)));
                }
            }
            limit
        });
        first.map(|(shape, hit)| self.named_hit(shape, &hit, path))
    }

    #[inline]
    fn follow_path(&self, path: &Path<D>, filter: &QueryFilter<D>, mut visit: impl FnMut(u32) -> f32) {
        let (center, half_extents) = (path.origin + path.bounds.center(), path.bounds.half_extents());
        self.state.broadphase.cast(self.simd, center, half_extents, path.travel, filter.classes(), &mut visit);
    }

    #[inline]
    fn named_hit(&self, shape: u32, hit: &query::Hit<D>, path: &Path<D>) -> Hit<D> {
        // Adding zero turns -0 into +0, so that equal fractions sort as equal.
        let fraction = hit.fraction + 0.0;
        Hit {
            shape: self.state.shape_id(shape),
            body: self.state.body_id(self.state.shapes[shape].body),
            fraction,
            distance: fraction * path.travel.length(),
            point: (path.origin + hit.point).into(),
            normal: hit.normal.into(),
            face: hit.face,
        }
    }
}
