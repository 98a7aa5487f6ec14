//! What shapes are made of.

use crate::base::{Dim, Error, check};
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

/// A shape's surface. Start from [`Material::new`], and set what differs.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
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
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets [`friction`](field@Self::friction).
    pub fn friction(self, friction: f32) -> Self {
        Self { friction, ..self }
    }

    /// Sets [`restitution`](field@Self::restitution).
    pub fn restitution(self, restitution: f32) -> Self {
        Self { restitution, ..self }
    }

    /// Sets [`rolling_resistance`](field@Self::rolling_resistance).
    pub fn rolling_resistance(self, rolling_resistance: f32) -> Self {
        Self { rolling_resistance, ..self }
    }

    /// Sets [`friction_combine`](field@Self::friction_combine).
    pub fn friction_combine(self, rule: Combine) -> Self {
        Self { friction_combine: Some(rule), ..self }
    }

    /// Sets [`restitution_combine`](field@Self::restitution_combine).
    pub fn restitution_combine(self, rule: Combine) -> Self {
        Self { restitution_combine: Some(rule), ..self }
    }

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
#[must_use]
#[non_exhaustive]
pub struct Fluid<D: Dim> {
    /// Its density (kg/m³; kg/m² in 2D). What is less dense floats.
    pub density: f32,
    /// Its viscosity (1/s). A body as dense as the fluid loses its speed as `exp(-viscosity t)`.
    pub viscosity: f32,
    /// The gravity that its buoyancy opposes (m/s²); the world's by default.
    pub gravity: Option<D::Point>,
    /// The velocity at which it flows (m/s), in its body's frame; none by default.
    pub current: Option<D::Point>,
    /// The drag coefficient of a flat plate that is pushed through it; 0 by default, and about 1.2 in real fluids. This
    /// drag grows with the square of speed and follows the wetted shape, so keels, rudders and paddles work.
    #[doc(alias("quadratic drag", "pressure drag"))]
    pub form_drag: f32,
}

impl<D: Dim> Fluid<D> {
    /// A density of 1, as a shape has by default, and a viscosity of 3, in which a float settles in a few seconds.
    pub const WATER: Self = Self::new(1.0, 3.0);

    /// A still fluid of this density (kg/m³; kg/m² in 2D) and viscosity (1/s).
    pub const fn new(density: f32, viscosity: f32) -> Self {
        Self { density, viscosity, gravity: None, current: None, form_drag: 0.0 }
    }

    /// Sets [`gravity`](field@Self::gravity) (m/s²).
    pub fn gravity(self, gravity: impl Into<D::Point>) -> Self {
        Self { gravity: Some(gravity.into()), ..self }
    }

    /// Sets [`current`](field@Self::current) (m/s).
    pub fn current(self, velocity: impl Into<D::Point>) -> Self {
        Self { current: Some(velocity.into()), ..self }
    }

    /// Sets [`form_drag`](field@Self::form_drag).
    pub const fn form_drag(mut self, coefficient: f32) -> Self {
        self.form_drag = coefficient;
        self
    }

    pub(crate) fn gravity_or(&self, default: Vect<D>) -> Vect<D> {
        self.gravity.map_or(default, Into::into)
    }

    pub(crate) fn flow(&self) -> Vect<D> {
        self.current.map(Into::into).unwrap_or_default()
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        check::not_negative("density", self.density)?;
        check::within("viscosity", self.viscosity, 0.0, f32::MAX)?;
        check::not_negative("form_drag", self.form_drag)?;
        check::vector("gravity", self.gravity_or(Default::default()))?;
        check::vector("current", self.flow()).map(drop)
    }
}
