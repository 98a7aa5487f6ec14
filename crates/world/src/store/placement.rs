//! Where shapes are, from their records and the solver's poses of their bodies.

use super::Store;
use super::shape::ShapeRecord;
use crate::base::Dim;
use scruff_geom::{Form, Geometry, query};
use scruff_math::prelude::*;
use scruff_math::{Aabb, Pose, Vect};
use scruff_solver::{BodyState, Solver};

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

/// A shape's pose in world axes, measured from `origin`.
#[inline(always)]
pub(crate) fn pose_from<D: Dim>(body: &BodyState<D>, shape: &ShapeRecord<D>, origin: Vect<D>) -> Pose<D> {
    body.pose_from(origin) * shape.spec.pose
}

impl<D: Dim> Store<D> {
    /// A shape's geometry, and its pose measured from `origin`.
    #[inline]
    pub fn placed(&self, solver: &Solver<D>, shape: u32, origin: Vect<D>) -> (&Geometry<D>, Pose<D>) {
        let record = &self.shapes[shape];
        (&record.geometry, pose_from(solver.body(record.body), record, origin))
    }

    /// A shape's tight AABB.
    #[inline]
    pub fn shape_bounds(&self, solver: &Solver<D>, shape: u32) -> Aabb<D> {
        let shape = &self.shapes[shape];
        shape.bounds(&(solver.body(shape.body).pose * shape.spec.pose))
    }

    /// The face of a shape that a contact at `point` is on; 0 unless it is a surface.
    #[inline]
    pub fn face_at(&self, solver: &Solver<D>, shape: u32, point: Vect<D>, normal: Vect<D>) -> u32 {
        let Form::Surface(surface) = self.shapes[shape].geometry.form() else { return 0 };
        let (pose, reach) = (self.placed(solver, shape, point).1, self.settings.tolerances().speculative);
        surface.face_at(pose.untransform(Linear::zero()), pose.rotation.unrotate(normal), reach)
    }

    pub fn separation(&self, solver: &Solver<D>, shapes: [u32; 2]) -> Option<Separation<D>> {
        // For precision, measure from the smaller shape, which is the nearer to where they meet.
        let [first, second] = shapes.map(|shape| &self.shapes[shape]);
        let smaller = if first.reach < second.reach { first } else { second };
        let origin = solver.body(smaller.body).pose.position;
        let [(a, pose_a), (b, pose_b)] = shapes.map(|shape| self.placed(solver, shape, origin));
        query::closest(a, &pose_a, b, &pose_b, f32::INFINITY).map(|found| Separation {
            distance: found.distance,
            points: found.points.map(|point| (origin + point).into()),
            normal: found.normal.into(),
            face: found.face,
        })
    }
}
