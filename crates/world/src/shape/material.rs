//! What shapes are made of.

use crate::{Dim, Error, check};
use scruff_math::{Real, Vect};

/// How two shapes' coefficients make their contact's. Where the two name different rules, the later one in this
/// list holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Combine {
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

impl Combine {
    fn apply(self, a: f32, b: f32) -> f32 {
        match self {
            Self::GeometricMean => (a * b).sqrt(),
            Self::Average => 0.5 * (a + b),
            Self::Min => a.at_most(b),
            Self::Multiply => a * b,
            Self::Max => a.at_least(b),
        }
    }
}

/// A shape's surface. Start from [`Material::default`], and set what differs.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// Coulomb's coefficient, the same in every direction; 0.6 by default.
    pub friction: f32,
    /// The ratio of speeds after and before an impact, from 0 to 1; 0 by default.
    pub restitution: f32,
    /// The force that resists rolling, as a share of the load; 0 by default. A contact uses the greater.
    pub rolling_resistance: f32,
    /// The rule for friction. If neither shape names one, it is the geometric mean.
    pub friction_combine: Option<Combine>,
    /// The rule for restitution. If neither shape names one, it is the greater.
    pub restitution_combine: Option<Combine>,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            friction: 0.6,
            restitution: 0.0,
            rolling_resistance: 0.0,
            friction_combine: None,
            restitution_combine: None,
        }
    }
}

impl Material {
    /// The friction and restitution of a contact between the two.
    pub(crate) fn against(&self, other: &Self) -> (f32, f32) {
        let friction = self.friction_combine.max(other.friction_combine).unwrap_or(Combine::GeometricMean);
        let restitution = self.restitution_combine.max(other.restitution_combine).unwrap_or(Combine::Max);
        (friction.apply(self.friction, other.friction), restitution.apply(self.restitution, other.restitution))
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        check::not_negative("friction", self.friction)?;
        check::within("restitution", self.restitution, 0.0, 1.0)?;
        check::not_negative("rolling_resistance", self.rolling_resistance).map(drop)
    }
}

/// What makes a shape a fluid: it lifts and drags what is in it, rather than stopping it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fluid<D: Dim> {
    pub(crate) density: f32,
    pub(crate) viscosity: f32,
    pub(crate) gravity: Option<Vect<D>>,
    pub(crate) current: Option<Vect<D>>,
}

impl<D: Dim> Fluid<D> {
    /// As dense as a shape is by default, and thick enough for a float to settle in a few seconds.
    pub const WATER: Self = Self::new(1.0, 3.0);

    /// A fluid of this density (kg/m³; kg/m² in 2D) and viscosity (1/s). A body as dense as the fluid loses its
    /// speed as `exp(-viscosity t)`.
    pub const fn new(density: f32, viscosity: f32) -> Self {
        Self { density, viscosity, gravity: None, current: None }
    }

    /// The gravity that its buoyancy opposes (m/s²), in place of the world's.
    #[must_use]
    pub fn gravity(self, gravity: impl Into<D::Point>) -> Self {
        Self { gravity: Some(D::vector_in(gravity)), ..self }
    }

    /// The velocity at which it flows (m/s), in its body's frame; none by default.
    #[must_use]
    pub fn current(self, current: impl Into<D::Point>) -> Self {
        Self { current: Some(D::vector_in(current)), ..self }
    }

    /// Its density.
    pub fn get_density(&self) -> f32 {
        self.density
    }

    /// Its viscosity.
    pub fn get_viscosity(&self) -> f32 {
        self.viscosity
    }

    /// The value of [`Fluid::gravity`].
    pub fn get_gravity(&self) -> Option<D::Point> {
        self.gravity.map(Into::into)
    }

    /// The value of [`Fluid::current`].
    pub fn get_current(&self) -> D::Point {
        self.current.unwrap_or_default().into()
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        check::not_negative("density", self.density)?;
        check::within("viscosity", self.viscosity, 0.0, f32::MAX)?;
        check::vector("gravity", self.gravity.unwrap_or_default())?;
        check::vector("current", self.current.unwrap_or_default()).map(drop)
    }
}
