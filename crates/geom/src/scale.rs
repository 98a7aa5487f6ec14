//! Stretching and mirroring a shape.

use crate::description::padded;
use crate::error::{Result, check_from, check_size, check_sizes};
use crate::geometry::Storage;
use crate::surface::{Layout, Scaled, Surface};
use crate::{Description, Geometry, ShapeSpace};
use scruff_math::prelude::*;
use scruff_math::{Vect, libm};
use std::sync::Arc;

impl<S: ShapeSpace> Geometry<S> {
    /// This shape, stretched by `factors` along its own axes. A negative factor mirrors it.
    ///
    /// A mesh, chain or heightfield shares its data with the original, and its faces keep their numbers. A ball may
    /// become an ellipsoid. A round shape that no kind equals, such as a flattened capsule, becomes a hull of the
    /// right volume.
    ///
    /// ```
    /// use scruff_geom::{Geometry, math::{D2, Pose}};
    ///
    /// let wedge = Geometry::<D2>::convex([[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]])?.scaled([-3.0, 2.0])?;
    /// assert_eq!((wedge.mass_properties(1.0).mass, wedge.bounds(&Pose::default()).min[0]), (3.0, -3.0));
    /// # Ok::<(), scruff_geom::GeometryError>(())
    /// ```
    #[doc(alias("mirror", "instance"))]
    pub fn scaled(&self, factors: impl Into<Vect<S>>) -> Result<Self> {
        let factors = factors.into();
        let sizes = check_sizes("factors", factors.abs())?;
        match &self.0 {
            _ if factors == Linear::splat(1.0) => Ok(self.clone()),
            Storage::Surface(surface) => Self::scaled_surface(surface, factors),
            _ => self.scaled_solid(factors, sizes),
        }
    }

    /// What a scaled surface shares its data with, and its factors.
    #[doc(hidden)]
    pub fn as_scaled(&self) -> Option<(Self, Vect<S>)> {
        let Storage::Surface(surface) = &self.0 else { return None };
        let Layout::Scaled(scaled) = &surface.0 else { return None };
        Some((Self(Storage::Surface(scaled.original.clone())), scaled.factors))
    }

    fn scaled_surface(surface: &Arc<Surface<S>>, factors: Vect<S>) -> Result<Self> {
        let scaled = match &surface.0 {
            Layout::Scaled(former) => Scaled::new(former.original.clone(), former.factors.times(factors)),
            _ => Scaled::new(surface.clone(), factors),
        };
        if scaled.factors == Linear::splat(1.0) {
            return Ok(Self(Storage::Surface(scaled.original)));
        }
        check_sizes("factors", scaled.factors.abs())?;
        check_from(
            "the farthest scaled coordinate",
            scaled.bounds.min.abs().max(scaled.bounds.max.abs()).greatest(),
            0.0,
        )?;
        check_size("the scaled half size", scaled.bounds.half_extents().greatest())?;
        Ok(Self::surface(Layout::Scaled(scaled)))
    }

    fn scaled_solid(&self, factors: Vect<S>, sizes: Vect<S>) -> Result<Self> {
        let (mut description, [x, y, z]) = (self.describe(), padded(&sizes));
        let is_even = sizes == Linear::splat(x);
        let stretch = |point: &mut [f32; 3], by: Vect<S>| (0..S::DIM).for_each(|axis| point[axis] *= by[axis]);
        let is_upright = factors[1] > 0.0 || !matches!(description, Description::Cone { .. });
        match &mut description {
            Description::Ball { radius } if is_even => *radius *= x,
            Description::Ball { radius } | Description::Capsule { half_height: 0.0, radius } if !is_even => {
                return Self::ellipsoid(sizes * *radius);
            }
            Description::Cuboid { half_extents, rounding } if is_even || *rounding == 0.0 => {
                stretch(half_extents, sizes);
                *rounding *= x;
            }
            Description::Convex { points, rounding } if is_even || *rounding == 0.0 => {
                points.iter_mut().for_each(|point| stretch(point, factors));
                *rounding *= x;
            }
            Description::Capsule { half_height, radius } if is_even => {
                (*half_height, *radius) = (*half_height * y, *radius * x)
            }
            Description::Cylinder { half_height, radius } | Description::Cone { half_height, radius }
                if x == z && is_upright =>
            {
                (*half_height, *radius) = (*half_height * y, *radius * x);
            }
            Description::Ellipsoid { radii } => stretch(radii, sizes),
            Description::HalfSpace { normal } => (0..S::DIM).for_each(|i| normal[i] /= factors[i]),
            Description::Polygon { points } => points.iter_mut().for_each(|point| stretch(point, factors)),
            Description::Pieces { hulls } => hulls.iter_mut().flatten().for_each(|point| stretch(point, factors)),
            Description::Solid { hulls, volume, center, spread } => {
                hulls.iter_mut().flatten().chain([center]).for_each(|point| stretch(point, factors));
                *volume *= x * y * z;
                (0..3).for_each(|i| (0..3).for_each(|j| spread[i][j] *= factors[i] * factors[j]));
            }
            _ => return self.scaled_hull(factors),
        }
        Self::from_description(&description)
    }

    /// A hull of points on the surface lies inside it, and so is grown to the true volume.
    fn scaled_hull(&self, factors: Vect<S>) -> Result<Self> {
        let mut points = Vec::new();
        self.triangles(|corners| points.extend(corners));
        let inside = Self::convex(points)?;
        let (own, exact) = (inside.mass_properties(1.0), self.mass_properties(1.0));
        let growth = libm::pow(f64::from(exact.mass / own.mass), 1.0 / S::DIM as f64) as f32;
        let Storage::Hull { hull, .. } = &inside.0 else { return Ok(inside) };
        Self::convex(hull.vertices.iter().map(|&point| (exact.center + (point - own.center) * growth).times(factors)))
    }
}
