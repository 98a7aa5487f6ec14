//! How large a solid looks from far away.

use crate::convex::{Convex, Core};
use crate::geometry::Form;
use crate::precise::Precise;
use crate::{Geometry, ShapeSpace, query};
use scruff_math::prelude::*;
use scruff_math::{Pose, Vect};
use std::f32::consts::PI;

/// The rays along each side of the grid that measures a concave solid.
const RAYS: usize = 24;

impl<S: ShapeSpace> Geometry<S> {
    /// The area (m²; in 2D the width, m) of a solid's shadow along the local unit vector `direction`, or 0 for other
    /// shapes. It is within 2% for a cone or a rounded hull, sampled for a concave solid in 3D, and otherwise exact.
    #[doc(hidden)]
    pub fn silhouette(&self, direction: Vect<S>) -> f32 {
        let across = Precise::<S>::of(direction).orthogonal();
        let sine = |axis: usize| (1.0 - direction[axis] * direction[axis]).at_least(0.0).sqrt();
        // Steiner's formula: the box's own shadow, a strip along its outline, and a disc.
        let rounded_box = |half: Vect<S>, radius: f32| {
            let side =
                |i: usize| direction[i].abs() * half[(i + 1) % 3] * half[(i + 2) % 3] + radius * half[i] * sine(i);
            4.0 * (0..3).map(side).sum::<f32>() + PI * radius * radius
        };
        match self.form() {
            Form::HalfSpace { .. } | Form::Surface(_) => 0.0,
            _ if S::DIM == 2 => self.span(across.rounded()).into_iter().sum(),
            Form::Convex(Convex { core: Core::Point, radius }) => PI * radius * radius,
            Form::Convex(Convex { core: Core::Segment { half_height }, radius }) => {
                rounded_box(Vect::<S>::axis(1) * half_height, radius)
            }
            Form::Convex(Convex { core: Core::Cuboid { half_extents }, radius }) => rounded_box(half_extents, radius),
            Form::Convex(Convex { core: Core::Ellipsoid { radii }, .. }) => {
                PI * Vect::<S>::from_fn(|i| direction[i] * radii[(i + 1) % 3] * radii[(i + 2) % 3]).length()
            }
            Form::Convex(Convex { core: Core::Cylinder { half_height, radius }, .. }) => {
                radius * (PI * radius * direction[1].abs() + 4.0 * half_height * sine(1))
            }
            Form::Convex(_) => {
                // Its faces cover the shadow twice.
                let mut area = 0.0;
                self.triangles(|[a, b, c]| {
                    area += Precise::<S>::of(b - a).cross(Precise::of(c - a)).dot(Precise::of(direction)).abs();
                });
                0.25 * area as f32
            }
            Form::Pieces(_) => {
                self.sample_shadow([across.rounded(), across.cross(Precise::of(direction)).rounded(), direction])
            }
        }
    }

    /// How far a solid reaches against a unit vector, and along it.
    fn span(&self, axis: Vect<S>) -> [f32; 2] {
        [-axis, axis].map(|way| match self.form() {
            Form::Convex(convex) => convex.support(way).dot(way),
            Form::Pieces(pieces) => {
                let reaches = pieces.pieces.iter().map(|piece| Core::Hull(&piece.hull).support(way).dot(way));
                reaches.fold(f32::MIN, Real::at_least)
            }
            _ => 0.0,
        })
    }

    /// Casts a grid of rays along the last of three axes.
    fn sample_shadow(&self, axes: [Vect<S>; 3]) -> f32 {
        let spans = axes.map(|axis| self.span(axis));
        let length = |axis: usize| spans[axis][0] + spans[axis][1];
        let at = |axis: usize, share: f32| axes[axis] * (share * length(axis) - spans[axis][0]);
        let is_shaded = |&ray: &usize| {
            let [u, v] = [ray % RAYS, ray / RAYS].map(|step| (step as f32 + 0.5) / RAYS as f32);
            query::cast_ray(self, &Pose::default(), at(0, u) + at(1, v) + at(2, 0.0), axes[2] * length(2), 1.0)
                .is_some()
        };
        length(0) * length(1) * (0..RAYS * RAYS).filter(is_shaded).count() as f32 / (RAYS * RAYS) as f32
    }
}
