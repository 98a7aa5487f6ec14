//! The shapes of bodies.

use crate::dimension::{D2, D3, Dimension};
use bevy_ecs::prelude::*;
use bevy_math::primitives::{Capsule2d, Capsule3d, Circle, Cone, Cuboid, Cylinder, Rectangle, Sphere};
use bevy_math::{Vec2, Vec3};
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;
use scruff::geom::Description;
use scruff::{Geometry, GeometryError};
use std::sync::Arc;

/// A shape of the nearest body, which is this entity or an ancestor. With none it is static. It follows the scale of
/// its `Transform` and of those above it.
///
/// Sizes are whole lengths (m), as those of Bevy's primitives are, and most primitives convert with `from`. Making one
/// cannot fail: a bad size is reported with its entity when physics meets it.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Clone)]
#[require(Transform)]
#[non_exhaustive]
pub enum Collider<D: Dimension> {
    /// A circle or a sphere.
    Ball {
        /// Its radius (m).
        radius: f32,
    },
    /// A rectangle or a box.
    Cuboid {
        /// Its length along each axis (m).
        size: D::Vector,
    },
    /// The points near a segment along y.
    Capsule {
        /// Its radius (m).
        radius: f32,
        /// The length of the segment, which leaves out the two caps (m).
        length: f32,
    },
    /// A cylinder along y, in 3D.
    Cylinder {
        /// Its radius (m).
        radius: f32,
        /// Its height (m).
        height: f32,
    },
    /// A cone with its tip up, in 3D. Its origin is halfway up.
    Cone {
        /// The radius of its base (m).
        radius: f32,
        /// Its height (m).
        height: f32,
    },
    /// All that lies behind the origin. It cannot be on a dynamic body.
    HalfSpace {
        /// The direction out of it.
        normal: D::Vector,
    },
    /// A hull, a polygon, a mesh or any other geometry of the engine's.
    Shared(SharedGeometry<D>),
}

/// Geometry that is built once, and that clones of a [`Collider`] share. It equals only its clones.
#[derive(Reflect, Clone, Debug)]
#[reflect(opaque, Clone)]
pub struct SharedGeometry<D: Dimension>(Arc<Result<Geometry<D::Engine>, GeometryError>>);

impl<D: Dimension> PartialEq for SharedGeometry<D> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<D: Dimension> Collider<D> {
    /// See [`Collider::Capsule`].
    pub fn capsule(radius: f32, length: f32) -> Self {
        Self::Capsule { radius, length }
    }

    /// See [`Collider::HalfSpace`].
    pub fn half_space(normal: D::Vector) -> Self {
        Self::HalfSpace { normal }
    }

    /// The convex hull of `points` (m).
    pub fn convex_hull(points: impl IntoIterator<Item = D::Vector>) -> Self {
        Self::from_geometry(Geometry::convex(points.into_iter().map(D::to_point)))
    }

    /// What any of [`Geometry`]'s constructors gives.
    pub fn from_geometry(geometry: Result<Geometry<D::Engine>, GeometryError>) -> Self {
        Self::Shared(SharedGeometry(Arc::new(geometry)))
    }

    /// The engine's form of it, at this scale.
    ///
    /// # Errors
    ///
    /// Whatever is wrong with its size, its points or the scale.
    pub fn geometry(&self, scale: D::Vector) -> Result<Geometry<D::Engine>, GeometryError> {
        let geometry = match *self {
            Self::Ball { radius } => Geometry::ball(radius),
            Self::Cuboid { size } => Geometry::cuboid(D::to_point(D::truncate(0.5 * D::extend(size)))),
            Self::Capsule { radius, length } => Geometry::capsule(0.5 * length, radius),
            Self::Cylinder { radius, height } => {
                Geometry::from_description(&Description::Cylinder { half_height: 0.5 * height, radius })
            }
            Self::Cone { radius, height } => {
                Geometry::from_description(&Description::Cone { half_height: 0.5 * height, radius })
            }
            Self::HalfSpace { normal } => Geometry::half_space(D::to_point(normal)),
            Self::Shared(ref shared) => Result::clone(&shared.0),
        }?;
        if scale == D::truncate(Vec3::ONE) { Ok(geometry) } else { geometry.scaled(D::to_point(scale)) }
    }
}

impl Collider<D2> {
    /// A circle of `radius` (m).
    pub fn circle(radius: f32) -> Self {
        Self::Ball { radius }
    }

    /// A rectangle of this `width` and `height` (m).
    pub fn rectangle(width: f32, height: f32) -> Self {
        Self::Cuboid { size: Vec2::new(width, height) }
    }

    /// A simple outline (m), concave or not, in either winding.
    pub fn polygon(points: impl IntoIterator<Item = Vec2>) -> Self {
        Self::from_geometry(Geometry::polygon(points.into_iter().map(D2::to_point)))
    }

    /// Segments through `points` (m) that are solid on their right, so ground runs from left to right. It cannot be on
    /// a dynamic body.
    #[doc(alias = "polyline")]
    pub fn chain(points: impl IntoIterator<Item = Vec2>, closed: bool) -> Self {
        Self::from_geometry(Geometry::chain(points.into_iter().map(D2::to_point), closed))
    }

    /// Ground of `width` (m), centred on the origin, through evenly spaced `heights` (m). It cannot be on a dynamic
    /// body.
    pub fn heightfield(heights: &[f32], width: f32) -> Self {
        Self::from_geometry(Geometry::height_profile(heights, width))
    }
}

impl Collider<D3> {
    /// A sphere of `radius` (m).
    pub fn sphere(radius: f32) -> Self {
        Self::Ball { radius }
    }

    /// A box of these lengths (m).
    pub fn cuboid(x_length: f32, y_length: f32, z_length: f32) -> Self {
        Self::Cuboid { size: Vec3::new(x_length, y_length, z_length) }
    }

    /// See [`Collider::Cylinder`].
    pub fn cylinder(radius: f32, height: f32) -> Self {
        Self::Cylinder { radius, height }
    }

    /// See [`Collider::Cone`].
    pub fn cone(radius: f32, height: f32) -> Self {
        Self::Cone { radius, height }
    }

    /// A surface of triangles (m), which collides from both sides. It cannot be on a dynamic body.
    pub fn trimesh(vertices: impl IntoIterator<Item = Vec3>, triangles: impl IntoIterator<Item = [u32; 3]>) -> Self {
        Self::from_geometry(Geometry::mesh(vertices.into_iter().map(D3::to_point), triangles))
    }

    /// Ground of `size` along x and z (m), centred on the origin. `heights` (m) holds rows of `columns` each. It cannot
    /// be on a dynamic body.
    pub fn heightfield(heights: &[f32], columns: usize, size: Vec2) -> Self {
        Self::from_geometry(Geometry::heightfield(heights, columns, size.to_array()))
    }
}

macro_rules! from_primitives {
    ($($dimension:ident, $shape:ident: $primitive:ident => $collider:expr;)*) => {$(
        impl From<$primitive> for Collider<$dimension> {
            fn from($shape: $primitive) -> Self {
                $collider
            }
        }
    )*};
}

from_primitives! {
    D2, shape: Circle => Self::circle(shape.radius);
    D2, shape: Rectangle => Self::Cuboid { size: shape.size() };
    D2, shape: Capsule2d => Self::capsule(shape.radius, 2.0 * shape.half_length);
    D3, shape: Sphere => Self::sphere(shape.radius);
    D3, shape: Cuboid => Self::Cuboid { size: shape.size() };
    D3, shape: Capsule3d => Self::capsule(shape.radius, 2.0 * shape.half_length);
    D3, shape: Cylinder => Self::cylinder(shape.radius, 2.0 * shape.half_height);
    D3, shape: Cone => Self::cone(shape.radius, shape.height);
}
