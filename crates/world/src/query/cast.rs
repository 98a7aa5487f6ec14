//! Ray casts and shape casts.

use super::Query;
use crate::base::{BodyId, Dim, Error, Settings, ShapeId, check};
use scruff_geom::Geometry;
use scruff_geom::query::{self, LEAST_APPROACH};
use scruff_math::prelude::*;
use scruff_math::{Aabb, Pose, Vect};

/// Ends a cast through the broad phase.
const STOP: f32 = -1.0;

/// A cast starts on a shape that is within this many slops, and rests on it if it is no deeper than this many.
const TOUCHING_SLOPS: f32 = 0.02;
const RESTING_SLOPS: f32 = 4.0;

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

/// The fraction of `travel` up to which a cast must still look, after a hit at `fraction`. Were it that fraction,
/// rounding could cut off an equal hit, and the broad phase's order would decide between the two.
#[inline]
pub(crate) fn horizon<D: Dim>(settings: &Settings<D>, fraction: f32, travel: Vect<D>) -> f32 {
    (1.001 * fraction + settings.slop_in_force() / travel.length()).at_most(1.0)
}

impl<D: Dim, F: Fn(u32) -> bool> Query<'_, D, F> {
    pub fn first_on_ray(&self, origin: Vect<D>, travel: Vect<D>) -> Result<Option<Hit<D>>, Error> {
        let path = Path::of_ray(origin, travel)?;
        Ok(self.first_hit(&path, |target, pose, limit| {
            // A surface rounds its fraction by the limit, which would let the order of visits into the result.
            query::cast_ray(target, pose, Vect::<D>::zero(), travel, if target.is_convex() { limit } else { 1.0 })
        }))
    }

    pub fn any_on_ray(&self, origin: Vect<D>, travel: Vect<D>) -> Result<bool, Error> {
        let mut found = false;
        self.visit_along(&Path::of_ray(origin, travel)?, |shape| {
            found = self.ray_on(shape, origin, travel).is_some();
            if found { STOP } else { 1.0 }
        });
        Ok(found)
    }

    pub fn all_on_ray(&self, origin: Vect<D>, travel: Vect<D>) -> Result<Vec<Hit<D>>, Error> {
        let (path, mut hits) = (Path::of_ray(origin, travel)?, Vec::new());
        self.visit_along(&path, |shape| {
            hits.extend(self.ray_on(shape, origin, travel).map(|hit| self.named_hit(shape, &hit, &path)));
            1.0
        });
        hits.sort_unstable_by(|a, b| a.fraction.total_cmp(&b.fraction).then(a.shape.cmp(&b.shape)));
        Ok(hits)
    }

    pub fn first_in_way(
        &self,
        geometry: &Geometry<D>,
        pose: Pose<D>,
        travel: Vect<D>,
    ) -> Result<Option<Hit<D>>, Error> {
        let (pose, travel) = (check::pose(pose)?, check::vector("travel", travel)?);
        let start = Pose::new(Linear::zero(), pose.rotation);
        let mut path = Path { origin: pose.position, bounds: geometry.bounds(&start), travel };
        let cast = |path: &Path<D>| {
            self.first_hit(path, |target, pose, limit| {
                query::cast_shape(geometry, &start, travel, target, pose, limit, 0.0)
            })
        };
        let (mut hit, slop) = (cast(&path), self.store.settings().slop_in_force());
        // What rests on a floor of many faces or tiles would snag on their edges, so it is lifted clear and cast again.
        for _ in 0..D::DIM {
            let Some((shape, support)) = hit.and_then(|_| self.deepest_support(geometry, &start, &path)) else { break };
            if -support.normal.dot(travel) > LEAST_APPROACH * travel.length() {
                let at_once = query::Hit::at_start(support.points[0], support.normal, support.face);
                return Ok(Some(self.named_hit(shape, &at_once, &path)));
            }
            let height = |hit: Hit<D>| (D::vector_in(hit.point) - path.origin - support.points[0]).dot(support.normal);
            if support.distance < -RESTING_SLOPS * slop || hit.is_some_and(|hit| height(hit).abs() > slop) {
                break;
            }
            path.origin += support.normal * (2.0 * TOUCHING_SLOPS * slop - support.distance);
            hit = cast(&path);
        }
        Ok(hit)
    }

    /// The shape that a cast starts deepest in, or touches. The normal is out of it.
    fn deepest_support(
        &self,
        geometry: &Geometry<D>,
        start: &Pose<D>,
        path: &Path<D>,
    ) -> Option<(u32, query::Closest<D>)> {
        let (reach, mut deepest) =
            (TOUCHING_SLOPS * self.store.settings().slop_in_force(), None::<(u32, query::Closest<D>)>);
        self.visit_along(&Path { bounds: path.bounds.grown(reach), travel: Linear::zero(), ..*path }, |shape| {
            if (self.accepts)(shape) {
                let (target, pose) = self.store.placed(self.solver, shape, path.origin);
                let found = query::closest(target, &pose, geometry, start, reach);
                let is_deeper = |found: &query::Closest<D>| {
                    deepest.is_none_or(|(other, deepest)| (found.distance, shape) < (deepest.distance, other))
                };
                deepest = found.filter(is_deeper).map(|found| (shape, found)).or(deepest);
            }
            1.0
        });
        deepest
    }

    #[inline]
    fn ray_on(&self, shape: u32, origin: Vect<D>, travel: Vect<D>) -> Option<query::Hit<D>> {
        let (target, pose) = (self.accepts)(shape).then(|| self.store.placed(self.solver, shape, origin))?;
        query::cast_ray(target, &pose, Vect::<D>::zero(), travel, 1.0)
    }

    /// `cast` takes a target, its pose from the path's origin, and the greatest fraction that still matters.
    #[inline]
    fn first_hit(
        &self,
        path: &Path<D>,
        cast: impl Fn(&Geometry<D>, &Pose<D>, f32) -> Option<query::Hit<D>>,
    ) -> Option<Hit<D>> {
        let (mut limit, mut first) = (1.0, None::<(u32, query::Hit<D>)>);
        self.visit_along(path, |shape| {
            if (self.accepts)(shape) {
                let (target, pose) = self.store.placed(self.solver, shape, path.origin);
                if let Some(hit) = cast(target, &pose, limit)
                    && first.as_ref().is_none_or(|(other, first)| (hit.fraction, shape) < (first.fraction, *other))
                {
                    (limit, first) = (horizon(self.store.settings(), hit.fraction, path.travel), Some((shape, hit)));
                }
            }
            limit
        });
        first.map(|(shape, hit)| self.named_hit(shape, &hit, path))
    }

    #[inline]
    fn visit_along(&self, path: &Path<D>, mut visit: impl FnMut(u32) -> f32) {
        let (center, half_extents) = (path.origin + path.bounds.center(), path.bounds.half_extents());
        self.broadphase.cast(self.simd, center, half_extents, path.travel, self.classes, &mut visit);
    }

    #[inline]
    fn named_hit(&self, shape: u32, hit: &query::Hit<D>, path: &Path<D>) -> Hit<D> {
        // Adding zero turns -0 into +0, so that equal fractions sort as equal.
        let fraction = hit.fraction + 0.0;
        Hit {
            shape: self.store.shape_id(shape),
            body: self.store.body_id(self.store.shape(shape).body),
            fraction,
            distance: fraction * path.travel.length(),
            point: (path.origin + hit.point).into(),
            normal: hit.normal.into(),
            face: hit.face,
        }
    }
}
