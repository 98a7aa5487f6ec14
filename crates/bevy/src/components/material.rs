//! What colliders are made of.

use super::mirror_enum;
use crate::dimension::Dimension;
use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;

/// A collider's density (kg/m³; kg/m² in 2D). Without one it has its body's, or else 1. A sensor or a fluid without one
/// weighs nothing.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Clone)]
pub struct Density(pub f32);

mirror_enum! {
    /// How two colliders' coefficients make their contact's. If they name different rules, the later one here holds.
    Combine {
        /// The root of their product.
        GeometricMean,
        /// Half their sum.
        Average,
        /// The lesser.
        Min,
        /// Their product.
        Multiply,
        /// The greater.
        Max,
    }
}

/// A collider's friction. Without one it has its body's, or else 0.6.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Clone)]
pub struct Friction {
    /// Coulomb's coefficient, at rest and sliding.
    pub coefficient: f32,
    /// The rule for a contact. If neither collider names one, it is the geometric mean.
    pub combine: Option<Combine>,
}

impl Friction {
    /// This coefficient, with no rule of its own.
    pub const fn new(coefficient: f32) -> Self {
        Self { coefficient, combine: None }
    }
}

/// How a collider bounces. Without one it has its body's, or else 0.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default, Clone)]
pub struct Restitution {
    /// The ratio of speeds after and before an impact, from 0 to 1.
    pub coefficient: f32,
    /// The rule for a contact. If neither collider names one, it is the greater.
    pub combine: Option<Combine>,
}

impl Restitution {
    /// This coefficient, with no rule of its own.
    pub const fn new(coefficient: f32) -> Self {
        Self { coefficient, combine: None }
    }
}

/// The force against a collider's rolling, as a share of the load. Without one it has its body's, or else 0.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default, Clone)]
pub struct RollingResistance(pub f32);

/// Makes a collider a conveyor.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default, Clone)]
pub struct SurfaceVelocity<D: Dimension> {
    /// How its surface moves, in its own axes (m/s).
    pub velocity: D::Vector,
}

/// Makes a collider hold only what meets it from one side. Anything else passes through, with no event.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default, Clone)]
pub struct OneWay<D: Dimension> {
    /// The side that it is solid from, in its own axes; y by default.
    pub up: D::Vector,
}

impl<D: Dimension> Default for OneWay<D> {
    fn default() -> Self {
        Self { up: D::truncate(bevy_math::Vec3::Y) }
    }
}

/// Makes a collider only report what overlaps it.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Default, Clone)]
pub struct Sensor;

/// Makes a collider lift and drag what is in it, rather than stop it. The default is water.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default, Clone)]
#[doc(alias("buoyancy", "water"))]
pub struct Fluid<D: Dimension> {
    /// Its density (kg/m³; kg/m² in 2D); 1 by default, as a collider's is. What is less dense floats.
    pub density: f32,
    /// The rate at which a body as dense as it loses speed (1/s); 3 by default.
    pub viscosity: f32,
    /// How it flows, in its collider's axes (m/s); zero by default.
    pub current: D::Vector,
    /// The drag coefficient of a flat plate in it, which makes keels and paddles work; 0 by default.
    pub form_drag: f32,
}

impl<D: Dimension> Default for Fluid<D> {
    fn default() -> Self {
        let scruff::Fluid { density, viscosity, form_drag, .. } = scruff::Fluid::<D::Engine>::WATER;
        Self { density, viscosity, current: D::Vector::default(), form_drag }
    }
}
