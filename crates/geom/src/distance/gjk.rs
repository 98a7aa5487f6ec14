//! GJK (Gilbert, Johnson and Keerthi, 1988): the distance from the origin to the Minkowski difference of two cores.

use super::simplex::{Simplex, Vertex};
use crate::convex::{Convex, Core};
use crate::precise::{Precise, at_least, at_most};
use scruff_math::Pose;
use scruff_math::prelude::*;

/// Polytopes need a handful. Round shapes need more, to reach the tolerance.
pub(super) const MAX_ITERATIONS: usize = 64;
/// The error allowed in a distance, as a share of the smaller shape's size.
const TOLERANCE: f64 = 2e-7;

/// The signed distance between two cores, and its direction.
#[derive(Clone, Copy)]
pub(super) struct Nearest<S> {
    pub distance: f64,
    pub normal: Precise<S>,
    /// The point on `a`.
    pub point: Precise<S>,
}

/// The set `a - b`, known by its support points.
#[derive(Clone, Copy)]
pub(super) struct MinkowskiDifference<'a, S: Space> {
    pub cores: [&'a Core<'a, S>; 2],
    pub radii: [f64; 2],
    /// The axes and origin of `b`.
    pub axes: [Precise<S>; 3],
    pub offset: Precise<S>,
    /// About the size of the smaller shape.
    pub size: f64,
    pub tolerance: f64,
    /// The error allowed besides, as a share of the distance.
    pub leeway: f64,
}

impl<'a, S: Space> MinkowskiDifference<'a, S> {
    #[inline]
    pub fn new(a: &'a Convex<'a, S>, b: &'a Convex<'a, S>, pose: &Pose<S>) -> Self {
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
    pub fn support(&self, direction: Precise<S>) -> Vertex<S> {
        let on_a = self.cores[0].precise_support(direction);
        let local = self.cores[1].precise_support(Precise::from_fn(|i| -self.axes[i].dot(direction)));
        let on_b = (0..S::DIM).fold(self.offset, |sum, i| sum + self.axes[i] * local[i]);
        Vertex { point: on_a - on_b, on_a }
    }

    /// `hint`, or if that is zero, the direction from the middle of `a` to that of `b`.
    #[inline]
    pub fn first_guess(&self, hint: Precise<S>) -> Precise<S> {
        if hint.length_squared() > 0.0 {
            return hint.normalized();
        }
        let local = Precise::<S>::of(self.cores[1].center());
        let center = (0..S::DIM).fold(self.offset, |sum, i| sum + self.axes[i] * local[i]);
        (center - Precise::of(self.cores[0].center())).normalized()
    }

    /// Runs GJK. If the cores touch it gives the last simplex, from which EPA starts.
    #[expect(clippy::result_large_err, reason = "boxing would allocate")]
    pub fn gjk(&self, hint: Precise<S>, max_distance: f64) -> Result<Nearest<S>, Simplex<S>> {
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
