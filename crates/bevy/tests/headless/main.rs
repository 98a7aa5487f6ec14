//! The plugin in real headless apps. The tests in `both` are compiled once for each dimension.

#![expect(clippy::duplicate_mod, reason = "each copy sees its own dimension's names")]

mod logs;
#[cfg(feature = "mesh")]
mod meshes;
mod together;

macro_rules! tests_for_both {
    () => {
        pub mod game;

        mod bad_values;
        mod bodies;
        mod characters;
        mod cost;
        mod decisions;
        mod determinism;
        #[cfg(feature = "debug-draw")]
        mod drawing;
        mod events;
        mod filters;
        mod hierarchy;
        mod joints;
        mod queries;
        mod random_edits;
        mod reflection;
        mod rollback;
        mod timing;
        mod vehicles;
    };
}

#[path = "both"]
mod flat {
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

    tests_for_both!();
}

#[path = "both"]
mod deep {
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

    tests_for_both!();
}
