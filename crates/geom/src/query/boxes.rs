//! The faces of a mesh or a heightfield that a box touches.

use crate::Geometry;
use crate::face::{self, Clipper, CollisionMap, MapError, Plane};
use crate::geometry::Kind;
use scruff_math::{Aabb, D3, Linear, Vec3};

/// How [`Geometry::faces_in_box`] judges a face.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum BoxTest<'a> {
    /// By its vertices, as [`face::box_vertices`] does. It misses a face that crosses with no vertex inside.
    Vertices,
    /// By the points of the same shape's [`collision_map`](Geometry::collision_map), as [`face::box_map`] does.
    Map(&'a CollisionMap),
    /// By clipping it to the box, as [`face::convex`] does.
    Exact,
}

impl Geometry<D3> {
    /// Clears `faces` and fills it with the index, ascending, of each face of a mesh or cell of a heightfield that
    /// `bounds` touches. The box is in the shape's own frame. Other shapes have no faces.
    pub fn faces_in_box(&self, bounds: &Aabb<D3>, test: BoxTest<'_>, faces: &mut Vec<u32>) {
        faces.clear();
        let Kind::Surface(surface) = &self.0 else { return };
        // Planes as far out as the caller's may be would overflow in clipping.
        let near = surface.bounds().grown(surface.bounds().half_extents().greatest());
        let (min, max) = (bounds.min.max(near.min), bounds.max.min(near.max));
        let planes = [0, 1, 2].map(|i| [Plane::new(Vec3::axis(i), max[i]), Plane::new(-Vec3::axis(i), -min[i])]);
        let holds_any = |points: &[Vec3]| face::box_vertices(bounds, [points]).next().is_some();
        let mut clipper = Clipper::default();
        surface.facets_in(bounds, &mut |facet| {
            let touched = match test {
                BoxTest::Vertices => holds_any(facet.corners()),
                BoxTest::Map(map) => holds_any(map.points(facet.index as usize)),
                BoxTest::Exact => clipper.clip(planes.as_flattened(), facet.corners()).is_some(),
            };
            faces.extend(touched.then_some(facet.face));
            true
        });
        faces.sort_unstable();
        faces.dedup();
    }

    /// Points on a mesh or a heightfield, at most `spacing` (m) from anywhere on it, for [`BoxTest::Map`]. The map's
    /// own faces are the convex parts of the shape's, in no stated order.
    pub fn collision_map(&self, spacing: f32) -> Result<CollisionMap, MapError> {
        let surface = if let Kind::Surface(surface) = &self.0 { Some(surface) } else { None };
        let facets =
            surface.into_iter().flat_map(|surface| (0..surface.facet_count()).map(|index| surface.facet(index)));
        CollisionMap::new(facets.map(|facet| facet.corners().to_vec()), spacing)
    }
}
