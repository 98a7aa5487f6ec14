//! Rays, distances, overlaps and sweeps, for every kind of shape against every other. None of these functions
//! allocates.
//!
//! Poses, points and directions share one frame, and results come back in it. A query with an argument that is not
//! finite finds nothing. A chain, mesh or heightfield is only its surface. Casts pass through a chain from behind.

mod advance;
mod boxes;
pub(crate) mod nearest;
mod parts;
pub(crate) mod ray;
pub(crate) mod shape_cast;
pub(crate) mod sweep;

pub use boxes::BoxTest;

use crate::{Geometry, ShapeSpace};
use scruff_math::prelude::*;
use scruff_math::{Ang, Pose, Rot, Vect};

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

/// A shape's motion through a step: its body's centre of mass moves in a line, while it turns evenly about that.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sweep<S: Space> {
    /// Where the centre of mass starts (m).
    pub center: Vect<S>,
    /// How far it moves (m).
    pub travel: Vect<S>,
    /// The body's rotation at the start.
    pub rotation: Rot<S>,
    /// How far it turns (rad), about the outer axes. It may be more than π.
    pub turn: Ang<S>,
    /// The shape's pose from the centre of mass, in the body's axes.
    pub local: Pose<S>,
}

impl<S: Space> Sweep<S> {
    /// A shape that stays at `pose`.
    #[inline]
    pub fn still(pose: &Pose<S>) -> Self {
        Self { center: pose.position, rotation: pose.rotation, ..Self::default() }
    }

    /// The shape's pose after a `fraction` of the motion.
    #[inline]
    pub fn pose_at(&self, fraction: f32) -> Pose<S> {
        let turn = self.turn * fraction;
        let rotation = if turn == Linear::zero() { self.rotation } else { S::rotation_from_turn(turn) * self.rotation };
        Pose::new(self.center + self.travel * fraction, rotation) * self.local
    }
}

impl<S: Space> Hit<S> {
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
/// use scruff_math::{D2, Pose};
///
/// let ball = Geometry::<D2>::ball(1.0)?;
/// let hit = query::cast_ray(&ball, &Pose::default(), [0.0, 3.0].into(), [0.0, -4.0].into(), 1.0);
/// assert_eq!(hit.map(|hit| hit.fraction), Some(0.5));
/// # Ok::<(), scruff_geom::GeometryError>(())
/// ```
#[inline]
pub fn cast_ray<S: ShapeSpace>(
    target: &Geometry<S>,
    pose: &Pose<S>,
    origin: Vect<S>,
    travel: Vect<S>,
    max_fraction: f32,
) -> Option<Hit<S>> {
    (S::entry_points().cast_ray)(target, pose, origin, travel, max_fraction)
}

/// The point of `target`'s surface that is nearest to `point`, as `points[0]`. The distance is negative inside,
/// and infinite if there is no such point.
#[inline]
pub fn closest_point<S: ShapeSpace>(target: &Geometry<S>, pose: &Pose<S>, point: Vect<S>) -> Closest<S> {
    (S::entry_points().closest_point)(target, pose, point)
}

/// Whether `point` lies in a solid or on its boundary. A surface contains nothing.
#[inline]
pub fn contains_point<S: ShapeSpace>(target: &Geometry<S>, pose: &Pose<S>, point: Vect<S>) -> bool {
    (S::entry_points().contains_point)(target, pose, point)
}

/// Where `a` and `b` are nearest, if they are within `max_distance` (m), which may be infinite.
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

/// Moves `shape` without turning, by up to `max_fraction` of `travel`, until it is `gap` (m) from `target`.
///
/// A piece or face that it starts within `gap` of is hit, at fraction 0, only if it moves into it.
#[inline]
pub fn cast_shape<S: ShapeSpace>(
    shape: &Geometry<S>,
    pose: &Pose<S>,
    travel: Vect<S>,
    target: &Geometry<S>,
    target_pose: &Pose<S>,
    max_fraction: f32,
    gap: f32,
) -> Option<Hit<S>> {
    (S::entry_points().cast_shape)(shape, pose, travel, target, target_pose, max_fraction, gap)
}

/// When two moving shapes first touch, to within a small part of `slop` (m); at 0 if they start so. One of the
/// two must be a bounded solid.
#[inline]
pub fn first_touch<S: ShapeSpace>(
    mover: &Geometry<S>,
    sweep: &Sweep<S>,
    target: &Geometry<S>,
    target_sweep: &Sweep<S>,
    max_fraction: f32,
    slop: f32,
) -> Option<Hit<S>> {
    (S::entry_points().sweep)(sweep::Goal::Touch, [mover, target], [sweep, target_sweep], max_fraction, slop)
}

/// When `mover` must stop so as not to sink into `target` or pass through it. One of the two must be a bounded solid.
///
/// Sliding, rolling and grazing are no impact: it must be about to sink deeper than twice `slop` (m), or than a
/// quarter of its inner radius if that is less. It is then stopped within `slop` of touching, or at that depth if it
/// starts touching. If it starts deeper still, only its middle is guarded, so that its centroid never crosses a face.
#[inline]
pub fn first_impact<S: ShapeSpace>(
    mover: &Geometry<S>,
    sweep: &Sweep<S>,
    target: &Geometry<S>,
    target_sweep: &Sweep<S>,
    max_fraction: f32,
    slop: f32,
) -> Option<Hit<S>> {
    (S::entry_points().sweep)(sweep::Goal::Impact, [mover, target], [sweep, target_sweep], max_fraction, slop)
}
