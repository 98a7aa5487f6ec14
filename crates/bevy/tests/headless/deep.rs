//! The tests of `both` in 3D.

#[path = "both/mod.rs"]
pub mod both;

use bevy::prelude::*;
pub use bevy_scruff::d3::*;

pub type Dim = D3;
pub type Vector = Vec3;
/// The size of a ball of radius 1.
pub const UNIT_BALL: f32 = 4.0 / 3.0 * std::f32::consts::PI;

pub fn about_z(amount: f32) -> Vec3 {
    Vec3::Z * amount
}

/// The wall is at an x of 3.
pub fn floor_with_wall() -> Collider {
    let corners = [[-9.0, 0.0, 0.0], [3.0, 0.0, 9.0], [3.0, 0.0, -9.0], [3.0, 9.0, 0.0]];
    Collider::trimesh(corners.map(Vec3::from), [[0, 1, 2], [2, 1, 3]])
}
