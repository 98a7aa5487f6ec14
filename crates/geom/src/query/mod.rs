//! Rays, distances, overlaps and times of impact, for every kind of shape against every other. Only the functions
//! that list faces allocate.
//!
//! Poses, points and directions share one frame, and results come back in it. A query with an argument that is not
//! finite finds nothing. A chain, mesh or heightfield is only its surface. Casts pass through a chain from behind.

mod advance;
pub(crate) mod faces;
pub(crate) mod nearest;
mod parts;
pub(crate) mod ray;
pub(crate) mod shape_cast;
mod sweep;
pub(crate) mod toi;

pub use faces::BoxTest;
pub use shape_cast::LEAST_APPROACH;
pub use sweep::Sweep;

use crate::{Geometry, ShapeSpace};
use scruff_math::prelude::*;
use scruff_math::{Aabb, Pose, Vect};

/// Where a moving ray or shape meets a target.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit<S: Space> {
    /// The share of the motion that comes before it.
    pub fraction: f32,
    /// The point on the target (m).
    pub point: Vect<S>,
    /// The unit normal there, out of the target.
    pub normal: Vect<S>,
    /// The index of the target's face, segment or cell; 0 for other shapes.
    pub face: u32,
}

/// Where two things are nearest to each other, or deepest in each other.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Closest<S: Space> {
    /// The distance (m). When negative, it is the depth of the convex piece or face that is deepest in.
    pub distance: f32,
    /// The point on the first and the point on the second (m).
    pub points: [Vect<S>; 2],
    /// The unit vector along which the second moves clear of the first.
    pub normal: Vect<S>,
    /// The index of the face, segment or cell, of the first if both have such; 0 for other shapes.
    pub face: u32,
}

impl<S: Space> Hit<S> {
    /// That of a cast which starts on its target.
    pub fn at_start(point: Vect<S>, normal: Vect<S>, face: u32) -> Self {
        Self { fraction: 0.0, point, normal, face }
    }

    #[inline]
    fn placed(self, pose: &Pose<S>) -> Self {
        Self { point: pose.transform(self.point), normal: pose.rotation.rotate(self.normal), ..self }
    }
}

/// Whether a vector is finite, and small enough to square.
#[inline]
fn is_sound<V: Linear<f32>>(vector: V) -> bool {
    vector.length_squared() < f32::INFINITY
}

#[inline]
fn is_sound_pose<S: Space>(pose: &Pose<S>) -> bool {
    is_sound(pose.position) && is_sound(pose.rotation.parts())
}

/// The first point of `target` on the ray from `origin`, within `max_fraction` of `travel`. From inside a solid it
/// is the origin, at fraction 0, with a normal against the ray.
///
/// ```
/// use scruff_geom::{Geometry, query};
/// use scruff_geom::math::{D2, Pose};
///
/// let ball = Geometry::<D2>::ball(1.0)?;
/// let hit = query::cast_ray(&ball, &Pose::default(), [0.0, 3.0], [0.0, -4.0], 1.0);
/// assert_eq!(hit.map(|hit| hit.fraction), Some(0.5));
/// # Ok::<(), scruff_geom::GeometryError>(())
/// ```
#[inline]
pub fn cast_ray<S: ShapeSpace>(
    target: &Geometry<S>,
    pose: &Pose<S>,
    origin: impl Into<Vect<S>>,
    travel: impl Into<Vect<S>>,
    max_fraction: f32,
) -> Option<Hit<S>> {
    (S::entry_points().cast_ray)(target, pose, origin.into(), travel.into(), max_fraction)
}

/// The point of `target`'s surface that is nearest to `point`, as `points[0]`. The distance is negative inside,
/// and infinite if there is no such point.
#[inline]
pub fn closest_point<S: ShapeSpace>(target: &Geometry<S>, pose: &Pose<S>, point: impl Into<Vect<S>>) -> Closest<S> {
    (S::entry_points().closest_point)(target, pose, point.into())
}

/// Whether `point` lies in a solid or on its boundary. A surface contains nothing.
#[inline]
pub fn contains_point<S: ShapeSpace>(target: &Geometry<S>, pose: &Pose<S>, point: impl Into<Vect<S>>) -> bool {
    (S::entry_points().contains_point)(target, pose, point.into())
}

/// Where `a` and `b` are nearest, if they are within `max_distance` (m), which may be infinite.
///
/// ```
/// use scruff_geom::math::{D2, Pose};
/// use scruff_geom::{Geometry, query};
///
/// let (ball, block) = (Geometry::<D2>::ball(1.0)?, Geometry::cuboid([1.0, 1.0])?);
/// let found = query::closest(&ball, &Pose::default(), &block, &Pose::at([5.0, 0.0].into()), f32::INFINITY);
/// assert_eq!(found.map(|found| found.distance), Some(3.0));
/// # Ok::<(), scruff_geom::GeometryError>(())
/// ```
#[doc(alias("GJK", "EPA", "distance", "penetration"))]
#[inline]
pub fn closest<S: ShapeSpace>(
    a: &Geometry<S>,
    pose_a: &Pose<S>,
    b: &Geometry<S>,
    pose_b: &Pose<S>,
    max_distance: f32,
) -> Option<Closest<S>> {
    (S::entry_points().closest)(a, pose_a, b, pose_b, max_distance)
}

/// Whether `a` and `b` share a point.
#[inline]
pub fn overlaps<S: ShapeSpace>(a: &Geometry<S>, pose_a: &Pose<S>, b: &Geometry<S>, pose_b: &Pose<S>) -> bool {
    (S::entry_points().overlaps)(a, pose_a, b, pose_b)
}

/// Clears `faces` and fills it with the index, ascending, of each face of a mesh, segment of a chain or cell of a
/// heightfield that `bounds` touches. Other shapes have no faces.
#[inline]
pub fn faces_in_box<S: ShapeSpace>(
    target: &Geometry<S>,
    pose: &Pose<S>,
    bounds: &Aabb<S>,
    test: BoxTest<'_>,
    faces: &mut Vec<u32>,
) {
    (S::entry_points().faces_in_box)(target, pose, bounds, test, faces);
}

/// Clears `faces` and fills it with the index, ascending, of each face, segment or cell of `target` that shares a
/// point with `solid`. It finds none unless `solid` [is convex](Geometry::is_convex).
///
/// ```
/// use scruff_geom::math::{D2, Pose};
/// use scruff_geom::{Geometry, query};
///
/// let ground = Geometry::<D2>::chain([[0.0, 0.0], [1.0, 0.0], [2.0, 0.0], [3.0, 0.0]], false)?;
/// let (ball, mut faces) = (Geometry::ball(0.5)?, Vec::new());
/// query::faces_overlapping(&ground, &Pose::default(), &ball, &Pose::at([2.0, 0.25].into()), &mut faces);
/// assert_eq!(faces, [1, 2]);
/// # Ok::<(), scruff_geom::GeometryError>(())
/// ```
#[inline]
pub fn faces_overlapping<S: ShapeSpace>(
    target: &Geometry<S>,
    pose: &Pose<S>,
    solid: &Geometry<S>,
    solid_pose: &Pose<S>,
    faces: &mut Vec<u32>,
) {
    (S::entry_points().faces_overlapping)(target, pose, solid, solid_pose, faces);
}

/// Moves `shape` without turning, by up to `max_fraction` of `travel`, until it is `gap` (m) from `target`.
///
/// A piece or face that it starts within `gap` of is hit, at fraction 0, only if it moves into it.
///
/// ```
/// use scruff_geom::math::{D2, Pose};
/// use scruff_geom::{Geometry, query};
///
/// let (ball, floor) = (Geometry::<D2>::ball(1.0)?, Geometry::half_space([0.0, 1.0])?);
/// let hit = query::cast_shape(&ball, &Pose::at([0.0, 3.0].into()), [0.0, -8.0], &floor, &Pose::default(), 1.0, 0.0);
/// assert_eq!(hit.map(|hit| hit.fraction), Some(0.25));
/// # Ok::<(), scruff_geom::GeometryError>(())
/// ```
#[doc(alias("sweep", "shape cast"))]
#[inline]
pub fn cast_shape<S: ShapeSpace>(
    shape: &Geometry<S>,
    pose: &Pose<S>,
    travel: impl Into<Vect<S>>,
    target: &Geometry<S>,
    target_pose: &Pose<S>,
    max_fraction: f32,
    gap: f32,
) -> Option<Hit<S>> {
    (S::entry_points().cast_shape)(shape, pose, travel.into(), target, target_pose, max_fraction, gap)
}

/// When two moving shapes first touch, to within a small part of `slop` (m); at 0 if they start so. One of the
/// two must be a bounded solid.
///
/// ```
/// use scruff_geom::Geometry;
/// use scruff_geom::math::{D2, Pose};
/// use scruff_geom::query::{self, Sweep};
///
/// let (rod, floor) = (Geometry::<D2>::cuboid([2.0, 0.001])?, Geometry::half_space([0.0, 1.0])?);
/// let spin = Sweep::still(&Pose::at([0.0, 1.0].into())).turning([std::f32::consts::FRAC_PI_2]);
/// let hit = query::first_touch(&rod, &spin, &floor, &Sweep::default(), 1.0, 0.001).unwrap();
/// // Its tip meets the floor after 30 of the 90 degrees.
/// assert!((hit.fraction - 1.0 / 3.0).abs() < 0.002);
/// # Ok::<(), scruff_geom::GeometryError>(())
/// ```
#[doc(alias("TOI", "time of impact", "CCD"))]
#[inline]
pub fn first_touch<S: ShapeSpace>(
    mover: &Geometry<S>,
    sweep: &Sweep<S>,
    target: &Geometry<S>,
    target_sweep: &Sweep<S>,
    max_fraction: f32,
    slop: f32,
) -> Option<Hit<S>> {
    (S::entry_points().toi)(toi::Goal::Touch, [mover, target], [sweep, target_sweep], max_fraction, slop)
}

/// The time of impact (TOI) for continuous collision detection (CCD): when `mover` must stop so as not to sink into
/// `target` or pass through it. One of the two must be a bounded solid.
///
/// Sliding, rolling and grazing are no impact: it must be about to sink deeper than twice `slop` (m), or than a
/// quarter of its inner radius if that is less. It is then stopped within `slop` of touching, or at that depth if it
/// starts touching. If it starts deeper still, only its middle is guarded, so that its centroid never crosses a face.
#[doc(hidden)]
#[inline]
pub fn time_of_impact<S: ShapeSpace>(
    mover: &Geometry<S>,
    sweep: &Sweep<S>,
    target: &Geometry<S>,
    target_sweep: &Sweep<S>,
    max_fraction: f32,
    slop: f32,
) -> Option<Hit<S>> {
    (S::entry_points().toi)(toi::Goal::Impact, [mover, target], [sweep, target_sweep], max_fraction, slop)
}
