//! What the narrow phase gives the solver.

use scruff_math::Vect;
use scruff_math::prelude::*;

/// One point of contact.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ManifoldPoint<S: Space> {
    /// Midway between the two surfaces, in the frame of the poses.
    pub position: Vect<S>,
    /// The gap (m) along the normal; negative where the shapes overlap.
    pub separation: f32,
    /// The feature id: it names the edges or vertices that make the point, and stays the same while they do, so that
    /// the solver can warm start.
    pub id: u32,
}

/// A patch of contact with one normal.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Manifold<S: Space> {
    /// The unit direction from the first shape to the second.
    pub normal: Vect<S>,
    /// The first `count` are used.
    pub points: [ManifoldPoint<S>; 4],
    /// 1 or 2 in the plane, and 1 to 4 in space.
    pub count: usize,
}

/// The closest or deepest points of two shapes (their witness points), as one point of contact.
#[derive(Clone, Copy, Debug)]
pub struct Witness<S: Space> {
    /// From the first shape to the second.
    pub normal: Vect<S>,
    pub point: ManifoldPoint<S>,
}

impl<S: Space> Witness<S> {
    /// From the point on the second shape's surface.
    #[inline(always)]
    pub fn new(normal: Vect<S>, on_second: Vect<S>, separation: f32, id: u32) -> Self {
        Self { normal, point: ManifoldPoint { position: on_second - normal * (0.5 * separation), separation, id } }
    }
}

impl<S: Space> ManifoldPoint<S> {
    /// The point on the first shape's surface.
    #[inline(always)]
    pub(crate) fn on_first(&self, normal: Vect<S>) -> Vect<S> {
        self.position - normal * (0.5 * self.separation)
    }
}

impl<S: Space> Manifold<S> {
    /// The points that are used.
    #[inline]
    pub fn points(&self) -> &[ManifoldPoint<S>] {
        &self.points[..self.count.min(4)]
    }

    #[inline(always)]
    pub(crate) fn empty(normal: Vect<S>) -> Self {
        Self { normal, ..Self::default() }
    }

    #[inline(always)]
    pub(crate) fn single(normal: Vect<S>, point: ManifoldPoint<S>) -> Self {
        let unused = ManifoldPoint::default();
        Self { normal, points: [point, unused, unused, unused], count: 1 }
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, point: ManifoldPoint<S>) {
        self.points[self.count] = point;
        self.count += 1;
    }

    /// The first point with the least `cost`.
    #[inline]
    pub(crate) fn least_by(&self, cost: impl Fn(&ManifoldPoint<S>) -> f32) -> ManifoldPoint<S> {
        self.points()
            .iter()
            .fold(self.points[0], |least, point| if cost(point) < cost(&least) { *point } else { least })
    }

    /// The point with the least separation.
    #[inline]
    pub fn deepest(&self) -> ManifoldPoint<S> {
        self.least_by(|point| point.separation)
    }
}

/// Reverses the normals, as if the two shapes had been given in the other order.
#[inline]
pub(crate) fn flip<S: Space>(manifolds: &mut [Manifold<S>]) {
    manifolds.iter_mut().for_each(|manifold| manifold.normal = -manifold.normal);
}
