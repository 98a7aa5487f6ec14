//! A convex shape as a core with a radius around it, known by its farthest point in each direction.

use crate::hull::Hull;
use crate::precise::{Precise, best_of};
use scruff_math::prelude::*;
use scruff_math::{Aabb, Pose, Vect};

/// What is left of a convex shape without its radius, in the shape's own frame.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub enum Core<'a, S: Space> {
    /// The origin: a ball's core.
    Point,
    /// Along y: a capsule's core.
    Segment {
        half_height: f32,
    },
    Cuboid {
        half_extents: Vect<S>,
    },
    Ellipsoid {
        radii: Vect<S>,
    },
    /// About y.
    Cylinder {
        half_height: f32,
        radius: f32,
    },
    /// About y, with its tip at `half_height` and its base at `-half_height`.
    Cone {
        half_height: f32,
        radius: f32,
    },
    Hull(&'a Hull<S>),
    /// A hull with its faces moved in by the given depth, which is at most a quarter of its inner radius.
    ErodedHull(&'a Hull<S>, f32),
    /// The hull of at least one point, such as the corners of a facet.
    Points(&'a [Vect<S>]),
}

/// Every point within `radius` of `core`.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Convex<'a, S: Space> {
    pub core: Core<'a, S>,
    pub radius: f32,
}

impl<S: Space> Core<'_, S> {
    /// A point that lies farthest along `direction`, which may have any length.
    #[inline]
    pub fn support(&self, direction: Vect<S>) -> Vect<S> {
        self.precise_support(Precise::of(direction)).rounded()
    }

    #[inline(always)]
    pub(crate) fn precise_support(&self, direction: Precise<S>) -> Precise<S> {
        let toward = |axis: usize, size: f32| f64::from(if direction[axis] < 0.0 { -size } else { size });
        let rim = |radius: f32| {
            let outward = Precise::from_fn(|i| if i == 1 { 0.0 } else { direction[i] });
            outward.normalized_or(Precise::ZERO) * f64::from(radius)
        };
        let up = Precise::axis(1);
        match *self {
            Self::Point => Precise::ZERO,
            Self::Segment { half_height } => up * toward(1, half_height),
            Self::Cuboid { half_extents } => Precise::from_fn(|i| toward(i, half_extents[i])),
            Self::Ellipsoid { radii } => Precise::of(radii).times(Precise::of(radii).times(direction).normalized()),
            Self::Cylinder { half_height, radius } => rim(radius) + up * toward(1, half_height),
            Self::Cone { half_height, radius } => {
                let tip = up * f64::from(half_height);
                let base = rim(radius) - tip;
                if direction.dot(tip - base) > 0.0 { tip } else { base }
            }
            Self::Hull(hull) => Precise::of(hull.vertices[hull.support_index(direction.rounded())]),
            Self::ErodedHull(hull, depth) => Precise::of(hull.eroded_support(direction.rounded(), depth)),
            Self::Points(points) => {
                Precise::of(points[best_of(points.len(), |i| Precise::of(points[i]).dot(direction)).0])
            }
        }
    }

    /// The centroid; for loose points, their mean.
    #[inline]
    pub fn center(&self) -> Vect<S> {
        match *self {
            Self::Cone { half_height, .. } => Vect::<S>::axis(1) * (-0.5 * half_height),
            Self::Hull(hull) | Self::ErodedHull(hull, _) => hull.mass.center,
            Self::Points(points) => {
                let offsets = points.iter().fold(Vect::<S>::zero(), |sum, &point| sum + (point - points[0]));
                points[0] + offsets / points.len() as f32
            }
            _ => Linear::zero(),
        }
    }

    /// The radius of a ball about the centroid that fits inside.
    #[inline]
    pub fn inner_radius(&self) -> f32 {
        match *self {
            Self::Point | Self::Segment { .. } | Self::Points(_) => 0.0,
            Self::Cuboid { half_extents: sizes } | Self::Ellipsoid { radii: sizes } => sizes.least(),
            Self::Cylinder { half_height, radius } => half_height.at_most(radius),
            Self::Cone { half_height, radius } => {
                (1.5 * half_height * radius / hypotenuse(2.0 * half_height, radius)).at_most(0.5 * half_height)
            }
            Self::Hull(hull) => hull.inner_radius,
            Self::ErodedHull(hull, depth) => hull.inner_radius - depth,
        }
    }

    /// A bound on the distance from `from` to any point.
    #[inline]
    pub fn reach(&self, from: Vect<S>) -> f32 {
        let off_axis = || (from - Vect::<S>::axis(1) * from[1]).length();
        match *self {
            Self::Point => from.length(),
            Self::Segment { half_height } => (from.abs() + Vect::<S>::axis(1) * half_height).length(),
            Self::Cuboid { half_extents } => (from.abs() + half_extents).length(),
            Self::Ellipsoid { radii } => from.length() + radii.greatest(),
            Self::Cylinder { half_height, radius } => hypotenuse(off_axis() + radius, from[1].abs() + half_height),
            Self::Cone { half_height, radius } => hypotenuse(off_axis() + radius, from[1] + half_height)
                .at_least(hypotenuse(off_axis(), from[1] - half_height)),
            Self::Hull(hull) | Self::ErodedHull(hull, _) => hull.reach + (from - hull.mass.center).length(),
            Self::Points(points) => {
                points.iter().fold(0.0, |most: f32, &point| most.at_least((point - from).length_squared())).sqrt()
            }
        }
    }

    #[inline(always)]
    fn bounds(&self, pose: &Pose<S>) -> Aabb<S> {
        let up = || pose.rotation.rotate(Linear::axis(1));
        // Summing the other axes' squares, not subtracting from 1, stays exact when the disc is nearly level.
        let disc =
            |up: Vect<S>, radius: f32| Vect::<S>::from_fn(|i| radius * (up - Vect::<S>::axis(i) * up[i]).length());
        match *self {
            Self::Point => Aabb::new(pose.position, pose.position),
            Self::Segment { half_height } => Aabb::around(pose.position, up().abs() * half_height),
            Self::Cuboid { half_extents } => {
                let reach = |sum, i| sum + pose.rotation.rotate(Linear::axis(i)).abs() * half_extents[i];
                Aabb::around(pose.position, (0..S::DIM).fold(Vect::<S>::zero(), reach))
            }
            Self::Ellipsoid { radii } => {
                let reach = |i| pose.rotation.unrotate(Linear::axis(i)).times(radii).length();
                Aabb::around(pose.position, Linear::from_fn(reach))
            }
            Self::Cylinder { half_height, radius } => {
                Aabb::around(pose.position, up().abs() * half_height + disc(up(), radius))
            }
            Self::Cone { half_height, radius } => {
                let tip = pose.position + up() * half_height;
                Aabb::around(pose.position - up() * half_height, disc(up(), radius)).union(&Aabb::new(tip, tip))
            }
            Self::Hull(hull) | Self::ErodedHull(hull, _) => hull.bounds_at(pose),
            Self::Points(points) => Aabb::of_points(points.iter().map(|&point| pose.transform(point))),
        }
    }
}

impl<'a, S: Space> Convex<'a, S> {
    /// `core` with no radius.
    #[inline]
    pub fn sharp(core: Core<'a, S>) -> Self {
        Self { core, radius: 0.0 }
    }

    /// A point of the surface that lies farthest along the unit vector `direction`.
    #[inline]
    pub fn support(&self, direction: Vect<S>) -> Vect<S> {
        self.core.support(direction) + direction * self.radius
    }

    /// The radius of a ball about the centroid that fits inside.
    #[inline]
    pub fn inner_radius(&self) -> f32 {
        self.core.inner_radius() + self.radius
    }

    /// A bound on the distance from `from` to any point.
    #[inline]
    pub fn reach(&self, from: Vect<S>) -> f32 {
        self.core.reach(from) + self.radius
    }

    /// Its bounds when placed at `pose`.
    #[inline(always)]
    pub fn bounds(&self, pose: &Pose<S>) -> Aabb<S> {
        self.core.bounds(pose).grown(self.radius)
    }
}

#[inline]
pub(crate) fn hypotenuse(a: f32, b: f32) -> f32 {
    (a * a + b * b).sqrt()
}
