//! Bodies and their properties.

use super::forces::Forces;
use crate::dimension::{D2, D3, Dimension};
use bevy_ecs::prelude::*;
use bevy_math::Quat;
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;
use scruff::{BodyRef, BodyType, Locks};
use std::ops::BitOr;

/// An enum cannot be generic over a dimension that none of its variants holds, so each dimension has its own.
macro_rules! rigid_body {
    ($name:ident, $dimension:ident) => {
        /// Makes an entity a body. Its shapes are the [`Collider`](crate::Collider)s on it and on its descendants, down
        /// to the next body. Physics writes its `Transform` and [`Velocity`]; a `Transform` that you write teleports
        /// it.
        #[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[reflect(Component, Default, Clone)]
        #[require(Transform, Velocity<$dimension>, Forces<$dimension>)]
        pub enum $name {
            /// Moved by gravity, forces, contacts, joints and fluids. It is the default.
            #[default]
            Dynamic,
            /// Moved by its [`Velocity`] or [`KinematicTarget`] alone. It pushes and carries dynamic bodies.
            Kinematic,
            /// Moved only by teleporting.
            Static,
        }

        impl From<$name> for BodyType {
            fn from(body: $name) -> Self {
                match body {
                    $name::Dynamic => Self::Dynamic,
                    $name::Kinematic => Self::Kinematic,
                    $name::Static => Self::Static,
                }
            }
        }
    };
}

rigid_body!(RigidBody2d, D2);
rigid_body!(RigidBody3d, D3);

/// A body's velocity in the world's axes, to read or to write; zero by default.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default, Clone)]
pub struct Velocity<D: Dimension> {
    /// That of its centre of mass (m/s).
    pub linear: D::Vector,
    /// Its spin (rad/s).
    pub angular: D::Angular,
}

impl<D: Dimension> Velocity<D> {
    /// Moving (m/s) without spin.
    pub fn linear(linear: D::Vector) -> Self {
        Self { linear, ..Self::default() }
    }

    /// Spinning (rad/s) on the spot.
    pub fn angular(angular: D::Angular) -> Self {
        Self { angular, ..Self::default() }
    }

    #[inline]
    pub(crate) fn of(body: BodyRef<D::Engine>) -> Self {
        Self { linear: D::from_point(body.velocity()), angular: D::from_spin(body.angular_velocity()) }
    }
}

/// Where a kinematic body travels to in the next step, pushing and carrying what it meets. Use it for a platform that
/// you animate: one whose `Transform` you write has no velocity, and so carries nothing.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default, Clone)]
pub struct KinematicTarget<D: Dimension> {
    /// Its origin in the world (m).
    pub position: D::Vector,
    /// Its rotation in the world; none by default.
    pub rotation: Quat,
}

impl<D: Dimension> KinematicTarget<D> {
    /// Unturned, at `position` (m).
    pub fn at(position: D::Vector) -> Self {
        Self { position, rotation: Quat::IDENTITY }
    }
}

/// A body's or a character's mass (kg), in place of that from its colliders' [`Density`](crate::Density).
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Clone)]
pub struct Mass(pub f32);

/// A body's centre of mass, in place of its colliders'.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default, Clone)]
pub struct CenterOfMass<D: Dimension> {
    /// Where it is in the entity's own space (m), so it follows scale.
    pub position: D::Vector,
}

/// A body's inertia about its centre of mass, in place of its colliders'.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Clone)]
pub struct AngularInertia<D: Dimension> {
    /// The moments about its own axes (kg m²).
    pub principal: D::Angular,
}

/// The rates at which a body loses speed; 0 by default.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default, Clone)]
pub struct Damping {
    /// For its linear velocity (1/s).
    pub linear: f32,
    /// For its spin (1/s).
    pub angular: f32,
}

/// A factor on the gravity of a body or a character, though not on buoyancy; 1 without it.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Clone)]
pub struct GravityScale(pub f32);

/// The world axes that a dynamic body may not move along or turn about; none by default. Join them with `|`.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Default, Clone)]
pub struct LockedAxes(u8);

impl LockedAxes {
    /// Moving along x.
    pub const X: Self = Self(Locks::X.bits());
    /// Moving along y.
    pub const Y: Self = Self(Locks::Y.bits());
    /// Moving along z.
    pub const Z: Self = Self(Locks::Z.bits());
    /// Turning about x.
    pub const TURN_X: Self = Self(Locks::TURN_X.bits());
    /// Turning about y.
    pub const TURN_Y: Self = Self(Locks::TURN_Y.bits());
    /// Turning about z, which is the only way to turn in 2D.
    pub const TURN_Z: Self = Self(Locks::TURN_Z.bits());
    /// Moving at all.
    pub const POSITION: Self = Self(Locks::POSITION.bits());
    /// Turning at all.
    pub const ROTATION: Self = Self(Locks::ROTATION.bits());
}

impl BitOr for LockedAxes {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl From<LockedAxes> for Locks {
    fn from(axes: LockedAxes) -> Self {
        Self::from_bits_truncate(axes.0)
    }
}

/// Has a fast body swept against dynamic bodies even in a crowd. No body needs it to be kept from tunnelling.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Default, Clone)]
#[doc(alias("CCD", "SweptCcd"))]
pub struct Bullet;

/// Keeps a body, and so whatever it touches, awake.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Default, Clone)]
pub struct NeverSleep;

/// Has a body drawn where the last step left it, which is up to a step ahead of the others.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Default, Clone)]
pub struct NoInterpolation;

/// Switches off an entity's body, collider and joint, while Bevy goes on drawing it. A body takes all its colliders
/// and joints along, and keeps its velocity.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Default, Clone)]
pub struct PhysicsDisabled;
