//! Tests 1 and 2: an axis-aligned box against points of the faces.

use super::map::CollisionMap;
use scruff_math::{Aabb, D3, Vec3};

/// Test 1: the indices, ascending, of the faces that have a vertex in `bounds`.
///
/// It is approximate, for faces that are small beside the box: it misses one that crosses with no vertex inside.
///
/// ```
/// use scruff_geom::face;
/// use scruff_geom::math::{Aabb, Vec3};
///
/// let small = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]].map(Vec3::from);
/// let large = [[-9.0, -9.0, 0.0], [9.0, -9.0, 0.0], [0.0, 9.0, 0.0]].map(Vec3::from);
/// let bounds = Aabb::new(Vec3::new(-0.5, -0.5, -0.5), Vec3::new(0.5, 0.5, 0.5));
/// assert!(face::box_vertices(&bounds, [small, large]).eq([0]));
/// ```
pub fn box_vertices<I>(bounds: &Aabb<D3>, faces: I) -> impl Iterator<Item = usize> + use<I>
where
    I: IntoIterator<Item: AsRef<[Vec3]>>,
{
    let bounds = *bounds;
    let holds_vertex = move |face: &[Vec3]| face.iter().any(|&vertex| bounds.contains_point(vertex));
    faces.into_iter().enumerate().filter_map(move |(index, face)| holds_vertex(face.as_ref()).then_some(index))
}

/// Test 2: the indices, ascending, of the faces that have a point of `map` in `bounds`.
///
/// It never reports a face that misses the box, and never misses one that meets the box shrunk by the map's spacing
/// on every side. For an exact answer use [`convex`](super::convex).
///
/// ```
/// use scruff_geom::face::{self, CollisionMap};
/// use scruff_geom::math::{Aabb, Vec3};
///
/// let large = [[-9.0, -9.0, 0.0], [9.0, -9.0, 0.0], [0.0, 9.0, 0.0]].map(Vec3::from);
/// let map = CollisionMap::new([large], 0.25)?;
/// let bounds = Aabb::new(Vec3::new(-0.5, -0.5, -0.5), Vec3::new(0.5, 0.5, 0.5));
/// assert!(face::box_map(&bounds, &map).eq([0]));
/// # Ok::<(), face::MapError>(())
/// ```
pub fn box_map<'a>(bounds: &Aabb<D3>, map: &'a CollisionMap) -> impl Iterator<Item = usize> + use<'a> {
    let bounds = *bounds;
    (0..map.face_count()).filter(move |&face| map.touches(face, &bounds, |point| bounds.contains_point(point)))
}
