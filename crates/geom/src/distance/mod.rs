//! Distance (GJK), penetration depth (EPA) and linear casts between two convex shapes, from their support points alone.
//!
//! All of it works in the frame of the first shape, `a`, on the Minkowski difference of the two cores, `a - b`: the
//! shapes are as far apart as that set is from the origin. It runs in `f64`, so a small shape on a huge one loses
//! nothing.

mod cast;
mod epa;
mod gjk;
mod simplex;

pub(crate) use cast::{Cast, cast};

use crate::convex::{Convex, Core};
use crate::precise::{Precise, best_of};
use gjk::{MinkowskiDifference, Nearest};
use scruff_math::prelude::*;
use scruff_math::{Pose, Vec2, Vect};

/// The distance or depth of two convex shapes and its witness points, in the frame of the first.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Separation<S: Space> {
    /// Negative when they overlap: the least that one must move to clear the other.
    pub distance: f32,
    /// The unit vector from the first to the second.
    pub normal: Vect<S>,
    /// The nearest or deepest point on each surface.
    pub points: [Vect<S>; 2],
}

/// The distance or depth between `a` and `b`, which lies at `pose` in the frame of `a`. It allocates nothing.
///
/// `hint` is a guess at the normal, or zero. A distance above `max_distance` is only a lower bound: the gap along
/// `normal`, with points that mean nothing.
#[doc(hidden)]
pub fn gjk_epa<S: Space>(
    a: &Convex<'_, S>,
    b: &Convex<'_, S>,
    pose: &Pose<S>,
    hint: Vect<S>,
    max_distance: f32,
) -> Separation<S> {
    if let Some(separation) = closed_form(a, b, pose) {
        return separation;
    }
    let difference = MinkowskiDifference::new(a, b, pose);
    let cores = difference.gjk(Precise::of(hint), f64::from(max_distance));
    between_surfaces(
        &difference,
        cores.unwrap_or_else(|simplex| epa::penetration(&difference, simplex, Precise::of(hint))),
    )
}

/// GJK alone, stopped early. It gives nothing if the cores themselves overlap. A distance may
/// be a tenth too long, and the gap along the normal that much shorter, but its sign is right.
pub(crate) fn rough_gjk<S: Space>(
    a: &Convex<'_, S>,
    b: &Convex<'_, S>,
    pose: &Pose<S>,
    hint: Vect<S>,
    max_distance: f32,
) -> Option<Separation<S>> {
    closed_form(a, b, pose).or_else(|| {
        let difference = MinkowskiDifference { leeway: 0.1, ..MinkowskiDifference::new(a, b, pose) };
        Some(between_surfaces(&difference, difference.gjk(Precise::of(hint), f64::from(max_distance)).ok()?))
    })
}

/// Adds the radii back to a result for the cores.
fn between_surfaces<S: Space>(
    difference: &MinkowskiDifference<'_, S>,
    Nearest { distance, normal, point }: Nearest<S>,
) -> Separation<S> {
    Separation {
        distance: (distance - difference.radii[0] - difference.radii[1]) as f32,
        normal: normal.rounded(),
        points: [
            (point + normal * difference.radii[0]).rounded(),
            (point + normal * (distance - difference.radii[1])).rounded(),
        ],
    }
}

/// Two capsules that stand side by side, as characters do. They meet as a ball meets one capsule of both lengths.
pub(crate) struct Abreast {
    half_heights: [f32; 2],
}

impl Abreast {
    /// The sine of the greatest angle between them.
    const PARALLEL: f32 = 1e-6;

    /// With the long capsule and the ball.
    #[inline]
    pub fn of<'a, S: Space>(
        a: &Convex<'_, S>,
        b: &Convex<'_, S>,
        pose: &Pose<S>,
    ) -> Option<(Self, [Convex<'a, S>; 2])> {
        let (Core::Segment { half_height: first }, Core::Segment { half_height: second }) = (a.core, b.core) else {
            return None;
        };
        let axis = pose.rotation.rotate(Linear::axis(1));
        let long = Convex { core: Core::Segment { half_height: first + second }, radius: a.radius };
        let found = (Self { half_heights: [first, second] }, [long, Convex { core: Core::Point, radius: b.radius }]);
        ((axis - Vect::<S>::axis(1) * axis[1]).abs().greatest() <= Self::PARALLEL).then_some(found)
    }

    /// From a point on the long capsule to the one on the first, with the second's centre at `center`.
    #[inline]
    pub fn shift<S: Space>(&self, center: Vect<S>) -> Vect<S> {
        let both = self.half_heights[0] + self.half_heights[1];
        Vect::<S>::axis(1) * (-center[1].clamped(-both, both) * self.half_heights[1] * both.inverse_or_zero())
    }
}

/// A ball against a ball, a capsule, a box or a cylinder, and two capsules abreast.
#[inline]
fn closed_form<S: Space>(a: &Convex<'_, S>, b: &Convex<'_, S>, pose: &Pose<S>) -> Option<Separation<S>> {
    let Some((abreast, [long, ball])) = Abreast::of(a, b, pose) else { return from_ball(a, b, pose) };
    let (found, shift) = (from_ball(&long, &ball, pose)?, abreast.shift::<S>(pose.position));
    Some(Separation { points: [found.points[0] + shift, found.points[1] + shift], ..found })
}

#[inline]
fn from_ball<S: Space>(a: &Convex<'_, S>, b: &Convex<'_, S>, pose: &Pose<S>) -> Option<Separation<S>> {
    let (Core::Point, center) = (b.core, pose.position) else { return None };
    let up = Vect::<S>::axis(1);
    let (distance, normal) = match a.core {
        Core::Point => from_box(Linear::zero(), center),
        Core::Segment { half_height } => from_box(up * half_height, center),
        Core::Cuboid { half_extents } => from_box(half_extents, center),
        Core::Cylinder { half_height, radius } => {
            let across = center - up * center[1];
            let (distance, normal) = from_box(Vec2::new(radius, half_height), Vec2::new(across.length(), center[1]));
            (distance, across.normalized_or(Linear::axis(0)) * normal[0] + up * normal[1])
        }
        _ => return None,
    };
    let points = [center - normal * (distance - a.radius), center - normal * b.radius];
    Some(Separation { distance: distance - a.radius - b.radius, normal, points })
}

/// The signed distance of `point` from a box about the origin, and the direction away from that.
#[inline]
fn from_box<V: Linear<f32>>(half: V, point: V) -> (f32, V) {
    let outside = point - point.max(-half).min(half);
    let distance = outside.length();
    if distance > 1e-18 {
        return (distance, outside / distance);
    }
    let (axis, beyond) = best_of(V::LEN, |i| f64::from(point[i].abs() - half[i]));
    (beyond as f32, V::axis(axis) * if point[axis] < 0.0 { -1.0 } else { 1.0 })
}
