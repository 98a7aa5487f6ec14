//! Overlaps and distances.

use super::Query;
use crate::base::{BodyId, Dim, Error, MAX_VALUE, ShapeId, check};
use scruff_geom::{Geometry, query};
use scruff_math::prelude::*;
use scruff_math::{Aabb, Pose, Vect};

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

impl<D: Dim, F: Fn(u32) -> bool> Query<'_, D, F> {
    pub fn containing(&self, point: Vect<D>) -> Result<Vec<ShapeId>, Error> {
        let point = check::vector("point", point)?;
        Ok(self.passing(point, &Aabb::default(), |target, pose| query::contains_point(target, pose, Vect::<D>::zero())))
    }

    pub fn in_box(&self, center: Vect<D>, half_extents: Vect<D>) -> Result<Vec<ShapeId>, Error> {
        self.overlapping(&Geometry::cuboid(half_extents)?, Pose::at(center))
    }

    pub fn in_ball(&self, center: Vect<D>, radius: f32) -> Result<Vec<ShapeId>, Error> {
        self.overlapping(&Geometry::ball(radius)?, Pose::at(center))
    }

    pub fn overlapping(&self, geometry: &Geometry<D>, pose: Pose<D>) -> Result<Vec<ShapeId>, Error> {
        let Pose { position, rotation } = check::pose(pose)?;
        let here = Pose::new(Linear::zero(), rotation);
        Ok(self
            .passing(position, &geometry.bounds(&here), |target, pose| query::overlaps(target, pose, geometry, &here)))
    }

    /// The shapes in `bounds` that pass `test`, or flood `origin`, from which bounds and poses are measured.
    fn passing(
        &self,
        origin: Vect<D>,
        bounds: &Aabb<D>,
        test: impl Fn(&Geometry<D>, &Pose<D>) -> bool,
    ) -> Vec<ShapeId> {
        let mut found = Vec::new();
        self.visit_near(origin, bounds, |shape, target, pose| {
            if test(target, pose) || self.store.shape(shape).floods(pose, Linear::zero()) {
                found.push(self.store.shape_id(shape));
            }
        });
        found.sort_unstable();
        found
    }

    pub fn nearest(&self, point: Vect<D>, max_distance: f32) -> Result<Option<Nearest<D>>, Error> {
        let point = check::vector("point", point)?;
        let limit = check::within("max_distance", max_distance, 0.0, f32::INFINITY)?.at_most(FARTHEST);
        let mut reach = self.store.settings().length_unit.at_most(limit);
        let mut best = self.nearest_in_box(point, reach);
        // A shape found beyond the reach bounds the distance, so the next search is the last.
        while reach < limit && best.is_none_or(|(_, found)| found.distance > reach) {
            reach = best.map_or(WIDENING * reach, |(_, found)| found.distance).at_most(limit);
            best = self.nearest_in_box(point, reach);
        }
        Ok(best.filter(|(_, found)| found.distance <= limit).map(|(shape, found)| Nearest {
            shape: self.store.shape_id(shape),
            body: self.store.body_id(self.store.shape(shape).body),
            distance: found.distance,
            point: (point + found.points[0]).into(),
            normal: found.normal.into(),
            face: found.face,
        }))
    }

    fn nearest_in_box(&self, point: Vect<D>, reach: f32) -> Option<(u32, query::Closest<D>)> {
        let mut best = None::<(u32, query::Closest<D>)>;
        self.visit_near(point, &Aabb::default().grown(reach), |shape, target, pose| {
            let found = query::closest_point(target, pose, Vect::<D>::zero());
            if best.is_none_or(|(other, best)| (found.distance, shape) < (best.distance, other)) {
                best = Some((shape, found));
            }
        });
        best
    }

    pub(super) fn visit_near(
        &self,
        origin: Vect<D>,
        bounds: &Aabb<D>,
        mut visit: impl FnMut(u32, &Geometry<D>, &Pose<D>),
    ) {
        self.broadphase.query(self.simd, &bounds.shifted(origin), self.classes, &mut |shape| {
            if (self.accepts)(shape) {
                let (target, pose) = self.store.placed(self.solver, shape, origin);
                visit(shape, target, &pose);
            }
            true
        });
    }
}
