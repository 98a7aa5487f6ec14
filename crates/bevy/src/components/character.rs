//! Characters, which walk.

use super::body::Velocity;
use super::forces::Forces;
use crate::dimension::Dimension;
use bevy_ecs::entity::MapEntities;
use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;

/// Makes an entity a body that walks by its [`CharacterMotion`]: it slides along walls, climbs steps, rides platforms,
/// pushes and is pushed by its mass, and never falls over. It takes the place of a `RigidBody`.
///
/// The entity's own [`Collider`](crate::Collider), which must be convex, is the one that walks. Change that to crouch
/// or stand up: the feet stay in place, and a larger one waits until there is room.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default, Clone)]
#[require(Transform, Velocity<D>, Forces<D>, CharacterMotion<D>, CharacterState<D>)]
#[doc(alias = "KinematicCharacterController")]
pub struct CharacterController<D: Dimension> {
    /// Which way is up; by default against gravity.
    pub up: Option<D::Vector>,
    /// The steepest ground that it stands on and walks up (rad); 50° by default.
    pub max_slope: Option<f32>,
    /// The highest step that it walks up (m); a sixth of its height by default.
    pub step_height: Option<f32>,
    /// How far it is drawn down to stay on the ground (m); its step height by default.
    pub snap_distance: Option<f32>,
    /// The most that it pushes with (N); by default its mass times 20 m/s².
    pub push_force: Option<f32>,
}

/// How a character wants to move.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default, Clone)]
pub struct CharacterMotion<D: Dimension> {
    /// Its velocity against its ground (m/s), which lasts; zero by default. Each step adds gravity, times its
    /// [`GravityScale`](crate::GravityScale), and a floor or a ceiling stops the part that goes into it. Set the level
    /// part to walk, and the upward part to jump.
    pub velocity: D::Vector,
    /// Set it to fall through the [`OneWay`](crate::OneWay) collider underfoot. The next step clears it.
    pub drop_through: bool,
}

/// What came of a character's last move, to read.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default, Clone)]
#[non_exhaustive]
pub struct CharacterState<D: Dimension> {
    /// What it stands on.
    #[entities]
    pub ground: Option<Ground<D>>,
    /// Whether something above it cut its rise short.
    pub hit_ceiling: bool,
    /// Whether it is inside something with no way out, or squeezed between two things.
    pub crushed: bool,
    /// The share of it that is in fluids, from 0 to 1. Slowing and lifting it are up to you.
    pub submerged: f32,
}

impl<D: Dimension> CharacterState<D> {
    /// Whether it stands on something.
    pub fn is_grounded(&self) -> bool {
        self.ground.is_some()
    }
}

/// What a character stands on.
#[derive(Reflect, MapEntities, Clone, Copy, Debug, PartialEq)]
#[reflect(Clone)]
#[non_exhaustive]
pub struct Ground<D: Dimension> {
    /// The collider.
    #[entities]
    pub collider: Entity,
    /// The unit normal of its surface.
    pub normal: D::Vector,
    /// The velocity of its surface (m/s). Add it to a jump.
    pub velocity: D::Vector,
}
