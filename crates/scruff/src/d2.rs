//! The engine in two dimensions. Rotations are angles in radians, counter-clockwise.

crate::aliases!(D2);

/// A point or direction.
pub type Vector = nalgebra::Vector2<f32>;

/// A rotation: an angle (rad), counter-clockwise.
pub type Rotation = f32;
