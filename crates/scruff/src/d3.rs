//! The engine in three dimensions.

use scruff_math::{Linear, Quat, Vec3};
use scruff_world::Dim;

crate::aliases!(D3);

/// A point or direction.
pub type Vector = nalgebra::Vector3<f32>;

/// A rotation.
pub type Rotation = nalgebra::UnitQuaternion<f32>;

/// The rotation by `angle` (rad) about `axis`. Unlike nalgebra's own constructors, it gives the same bits on every
/// platform. An axis of zero gives no rotation.
pub fn axis_angle(axis: impl Into<Vector>, angle: f32) -> Rotation {
    let axis = Vec3::from(axis.into());
    let unit = if axis.is_finite() { axis.normalized_or(Vec3::zero()) } else { axis };
    D3::rotation_out(Quat::from_scaled_axis(unit * angle))
}
