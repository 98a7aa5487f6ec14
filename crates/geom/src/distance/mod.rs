//! Distance, depth and linear casts between two convex shapes, from their support points alone.
//!
//! All of it works in the frame of the first shape, `a`, on the difference of the two cores, `a - b`: the shapes
//! are as far apart as that set is from the origin. It runs in `f64`, so a small shape on a huge one loses nothing.

mod cast;
mod depth;
mod simplex;

pub(crate) use cast::{Cast, cast};

use crate::convex::{Convex, Core};
use crate::precise::{Precise, at_least, at_most, best_of};
use scruff_math::prelude::*;
use scruff_math::{Pose, Vec2, Vect};
use simplex::{Simplex, Vertex};

/// Polytopes need a handful. Round shapes need more, to reach the tolerance.
const MAX_ITERATIONS: usize = 64;
/// The error allowed in a distance, as a share of the smaller shape's size.
const TOLERANCE: f64 = 2e-7;

/// How two convex shapes stand to each other, in the frame of the first.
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
pub fn separation<S: Space>(
    a: &Convex<'_, S>,
    b: &Convex<'_, S>,
    pose: &Pose<S>,
    hint: Vect<S>,
    max_distance: f32,
) -> Separation<S> {
    if let Some(separation) = closed_form(a, b, pose) {
        return separation;
    }
    let pair = Pair::new(a, b, pose);
    let cores = pair.distance(Precise::of(hint), f64::from(max_distance));
    pair.between_surfaces(cores.unwrap_or_else(|simplex| depth::penetration(&pair, simplex, Precise::of(hint))))
}

/// The same in rough, and without the search for a depth: nothing if the cores themselves overlap. A distance may
/// be a tenth too long, and the gap along the normal that much shorter, but its sign is right.
pub(crate) fn rough_separation<S: Space>(
    a: &Convex<'_, S>,
    b: &Convex<'_, S>,
    pose: &Pose<S>,
    hint: Vect<S>,
    max_distance: f32,
) -> Option<Separation<S>> {
    closed_form(a, b, pose).or_else(|| {
        let pair = Pair { leeway: 0.1, ..Pair::new(a, b, pose) };
        Some(pair.between_surfaces(pair.distance(Precise::of(hint), f64::from(max_distance)).ok()?))
    })
}

/// A ball against a ball, a capsule, a box or a cylinder.
#[inline]
fn closed_form<S: Space>(a: &Convex<'_, S>, b: &Convex<'_, S>, pose: &Pose<S>) -> Option<Separation<S>> {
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

/// How two cores stand to each other.
#[derive(Clone, Copy)]
struct Nearest<S> {
    distance: f64,
    normal: Precise<S>,
    /// The point on `a`.
    point: Precise<S>,
}

#[derive(Clone, Copy)]
struct Pair<'a, S: Space> {
    cores: [&'a Core<'a, S>; 2],
    radii: [f64; 2],
    /// The axes and origin of `b`.
    axes: [Precise<S>; 3],
    offset: Precise<S>,
    /// About the size of the smaller shape.
    size: f64,
    tolerance: f64,
    /// The error allowed besides, as a share of the distance.
    leeway: f64,
}

impl<'a, S: Space> Pair<'a, S> {
    #[inline]
    fn new(a: &'a Convex<'a, S>, b: &'a Convex<'a, S>, pose: &Pose<S>) -> Self {
        let axis =
            |i: usize| if i < S::DIM { Precise::of(pose.rotation.rotate(Linear::axis(i))) } else { Precise::ZERO };
        let sizes = [f64::from(rough_size(&a.core) + a.radius), f64::from(rough_size(&b.core) + b.radius)];
        let (small, large) = (at_most(sizes[0], sizes[1]), at_least(sizes[0], sizes[1]));
        let size = if small > 0.0 { small } else { large };
        Self {
            cores: [&a.core, &b.core],
            radii: [a.radius.into(), b.radius.into()],
            axes: [axis(0), axis(1), axis(2)],
            offset: Precise::of(pose.position),
            size,
            leeway: 0.0,
            tolerance: TOLERANCE * size + 1e-12 * (large + f64::from(pose.position.abs().greatest())),
        }
    }

    /// The point of `a - b` that lies farthest along `direction`.
    #[inline]
    fn support(&self, direction: Precise<S>) -> Vertex<S> {
        let on_a = self.cores[0].precise_support(direction);
        let local = self.cores[1].precise_support(Precise::from_fn(|i| -self.axes[i].dot(direction)));
        let on_b = (0..S::DIM).fold(self.offset, |sum, i| sum + self.axes[i] * local[i]);
        Vertex { point: on_a - on_b, on_a }
    }

    /// `hint`, or if that is zero, the direction from the middle of `a` to that of `b`.
    #[inline]
    fn first_guess(&self, hint: Precise<S>) -> Precise<S> {
        if hint.length_squared() > 0.0 {
            return hint.normalized();
        }
        let local = Precise::<S>::of(self.cores[1].center());
        let center = (0..S::DIM).fold(self.offset, |sum, i| sum + self.axes[i] * local[i]);
        (center - Precise::of(self.cores[0].center())).normalized()
    }

    /// The algorithm of Gilbert, Johnson and Keerthi (1988). If the cores touch it gives the simplex that shows so.
    #[expect(clippy::result_large_err, reason = "boxing would allocate")]
    fn distance(&self, hint: Precise<S>, max_distance: f64) -> Result<Nearest<S>, Simplex<S>> {
        let far_enough = at_least(max_distance + self.radii[0] + self.radii[1], 0.0) + 2.0 * self.tolerance;
        let mut normal = self.first_guess(hint);
        let (mut simplex, mut distance) = (Simplex::default(), f64::INFINITY);
        for _ in 0..MAX_ITERATIONS {
            let vertex = self.support(normal);
            let gap = -vertex.point.dot(normal);
            if gap > far_enough {
                return Ok(Nearest { distance: gap, normal, point: vertex.on_a });
            }
            let leeway = self.leeway * at_least(gap - self.radii[0] - self.radii[1], 0.0);
            if distance - gap <= self.tolerance + leeway || !simplex.push(vertex) {
                break;
            }
            let nearest = simplex.reduce(Precise::ZERO);
            let previous = std::mem::replace(&mut distance, nearest.length());
            if distance <= self.tolerance {
                return Err(simplex);
            }
            normal = nearest * (-1.0 / distance);
            if distance >= previous {
                break;
            }
        }
        Ok(Nearest { distance, normal, point: simplex.point_on_a() })
    }

    fn between_surfaces(&self, Nearest { distance, normal, point }: Nearest<S>) -> Separation<S> {
        Separation {
            distance: (distance - self.radii[0] - self.radii[1]) as f32,
            normal: normal.rounded(),
            points: [
                (point + normal * self.radii[0]).rounded(),
                (point + normal * (distance - self.radii[1])).rounded(),
            ],
        }
    }
}

#[inline]
fn rough_size<S: Space>(core: &Core<'_, S>) -> f32 {
    match *core {
        Core::Point => 0.0,
        Core::Segment { half_height } => half_height,
        Core::Cuboid { half_extents: sizes } | Core::Ellipsoid { radii: sizes } => sizes.greatest(),
        Core::Cylinder { half_height, radius } | Core::Cone { half_height, radius } => half_height.at_least(radius),
        Core::Hull(hull) | Core::ErodedHull(hull, _) => hull.reach,
        Core::Points(points) => (points[points.len() / 2] - points[0]).abs().greatest(),
    }
}
