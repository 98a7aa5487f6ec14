//! Pushing bodies. All vectors and points are in the world's axes.

use crate::dimension::Dimension;
use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use scruff::{BodyMut, Error};

/// A force and a torque that act in every step; zero by default. Unless both are zero, the body stays awake.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default, Clone)]
pub struct ConstantForce<D: Dimension> {
    /// The force at its centre of mass (N).
    pub force: D::Vector,
    /// The torque (N m).
    pub torque: D::Angular,
}

/// Forces and impulses for the next step only. Every body and character has it, and calls add up.
///
/// Apply forces in `FixedUpdate`, which runs once for each step. Impulses may be applied from anywhere.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Default, Clone)]
pub struct Forces<D: Dimension> {
    pub(crate) pushes: Vec<Push<D>>,
}

#[derive(Reflect, Clone, Copy, Debug, PartialEq)]
pub(crate) enum Push<D: Dimension> {
    Force(D::Vector),
    ForceAt(D::Vector, D::Vector),
    Torque(D::Angular),
    Impulse(D::Vector),
    ImpulseAt(D::Vector, D::Vector),
    AngularImpulse(D::Angular),
}

impl<D: Dimension> Forces<D> {
    /// Adds a force (N) at the centre of mass.
    pub fn apply_force(&mut self, force: D::Vector) {
        self.pushes.push(Push::Force(force));
    }

    /// Adds a force (N) at a point in the world.
    pub fn apply_force_at(&mut self, force: D::Vector, point: D::Vector) {
        self.pushes.push(Push::ForceAt(force, point));
    }

    /// Adds a torque (N m).
    pub fn apply_torque(&mut self, torque: D::Angular) {
        self.pushes.push(Push::Torque(torque));
    }

    /// Adds an impulse (N s) at the centre of mass. It knocks a character back.
    pub fn apply_impulse(&mut self, impulse: D::Vector) {
        self.pushes.push(Push::Impulse(impulse));
    }

    /// Adds an impulse (N s) at a point in the world.
    pub fn apply_impulse_at(&mut self, impulse: D::Vector, point: D::Vector) {
        self.pushes.push(Push::ImpulseAt(impulse, point));
    }

    /// Adds an angular impulse (N m s).
    pub fn apply_angular_impulse(&mut self, impulse: D::Angular) {
        self.pushes.push(Push::AngularImpulse(impulse));
    }
}

impl<D: Dimension> Push<D> {
    pub fn is_impulse(&self) -> bool {
        matches!(self, Self::Impulse(_) | Self::ImpulseAt(..) | Self::AngularImpulse(_))
    }

    pub fn apply(self, body: &mut BodyMut<D::Engine>) -> Result<(), Error> {
        match self {
            Self::Force(force) => body.apply_force(D::to_point(force)),
            Self::ForceAt(force, point) => body.apply_force_at(D::to_point(force), D::to_point(point)),
            Self::Torque(torque) => body.apply_torque(D::to_spin(torque)),
            Self::Impulse(impulse) => body.apply_impulse(D::to_point(impulse)),
            Self::ImpulseAt(impulse, point) => body.apply_impulse_at(D::to_point(impulse), D::to_point(point)),
            Self::AngularImpulse(impulse) => body.apply_angular_impulse(D::to_spin(impulse)),
        }
    }
}
