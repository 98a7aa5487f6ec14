//! The tests of `both` in 2D.

#[path = "both/mod.rs"]
pub mod both;

use bevy::prelude::*;
pub use bevy_scruff::d2::*;

pub type Dim = D2;
pub type Vector = Vec2;
/// The size of a ball of radius 1.
pub const UNIT_BALL: f32 = std::f32::consts::PI;

pub fn about_z(amount: f32) -> f32 {
    amount
}

/// The wall is at an x of 3.
pub fn floor_with_wall() -> Collider {
    Collider::chain([Vec2::new(-9.0, 0.0), Vec2::new(3.0, 0.0), Vec2::new(3.0, 9.0)], false)
}
