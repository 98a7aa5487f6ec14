//! The faces of meshes, chains and heightfields that lie in a box or a convex solid.

use super::Query;
use crate::base::{BodyId, Dim, Error, ShapeId, check};
use scruff_geom::Geometry;
use scruff_geom::query::{self, BoxTest};
use scruff_math::prelude::*;
use scruff_math::{Aabb, Pose, Vect};

/// A face that a query found. They sort by shape, and then by face.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct FaceHit {
    /// The mesh, chain or heightfield.
    pub shape: ShapeId,
    /// That shape's body.
    pub body: BodyId,
    /// The index of a mesh's face, a chain's segment or a heightfield's cell.
    pub face: u32,
}

impl<D: Dim, F: Fn(u32) -> bool> Query<'_, D, F> {
    pub fn faces_in_box(&self, center: Vect<D>, half_extents: Vect<D>, test: BoxTest) -> Result<Vec<FaceHit>, Error> {
        let bounds = Geometry::<D>::cuboid(half_extents)?.bounds(&Pose::default());
        Ok(self.faces(check::vector("center", center)?, &bounds, |target, pose, faces| {
            query::faces_in_box(target, pose, &bounds, test, faces);
        }))
    }

    pub fn faces_overlapping(&self, solid: &Geometry<D>, pose: Pose<D>) -> Result<Vec<FaceHit>, Error> {
        if !solid.is_convex() {
            return Err(Error::NotConvex { shape: solid.name() });
        }
        let Pose { position, rotation } = check::pose(pose)?;
        let here = Pose::new(Linear::zero(), rotation);
        Ok(self.faces(position, &solid.bounds(&here), |target, pose, faces| {
            query::faces_overlapping(target, pose, solid, &here, faces);
        }))
    }

    /// The faces that `list` finds on each shape in `bounds`. Bounds and poses are measured from `origin`.
    fn faces(
        &self,
        origin: Vect<D>,
        bounds: &Aabb<D>,
        list: impl Fn(&Geometry<D>, &Pose<D>, &mut Vec<u32>),
    ) -> Vec<FaceHit> {
        let (mut found, mut faces) = (Vec::new(), Vec::new());
        self.visit_near(origin, bounds, |index, target, pose| {
            list(target, pose, &mut faces);
            let (shape, body) = (self.store.shape_id(index), self.store.body_id(self.store.shape(index).body));
            found.extend(faces.iter().map(|&face| FaceHit { shape, body, face }));
        });
        found.sort_unstable();
        found
    }
}
