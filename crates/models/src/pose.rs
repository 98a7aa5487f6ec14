//! Poses in `f64`, so that a long chain of frames loses nothing, with the same bits on every platform.

use nalgebra::{Isometry3, Matrix3, Quaternion, UnitQuaternion, Vector3};
use scruff_math::libm;
use scruff_world::{D3, Pose};

pub(crate) type Frame = Isometry3<f64>;
pub(crate) type Vector = Vector3<f64>;
pub(crate) type Rotation = UnitQuaternion<f64>;

pub(crate) fn frame(position: Vector, rotation: Rotation) -> Frame {
    Frame::from_parts(position.into(), rotation)
}

/// About a unit `axis`.
pub(crate) fn turn(axis: Vector, angle: f64) -> Rotation {
    Rotation::new_unchecked(Quaternion::from_parts(libm::cos(0.5 * angle), axis * libm::sin(0.5 * angle)))
}

/// The least turn from one unit vector to another. Half a turn is about the axis that is most across them, x first.
pub(crate) fn between(from: Vector, to: Vector) -> Rotation {
    let half_turn = || {
        let axis = Vector::ith(from.abs().imin(), 1.0);
        Rotation::new_normalize(Quaternion::from_imag(axis - from * from.dot(&axis)))
    };
    Rotation::try_new(Quaternion::from_parts(1.0 + from.dot(&to), from.cross(&to)), 1e-9).unwrap_or_else(half_turn)
}

/// That which takes x, y and z to these, which are orthonormal and right-handed.
pub(crate) fn of_axes(axes: [Vector; 3]) -> Rotation {
    Rotation::from_rotation_matrix(&nalgebra::Rotation3::from_matrix_unchecked(Matrix3::from_columns(&axes)))
}

/// Takes the y axis, along which the engine's round shapes lie, to z.
pub(crate) fn y_to_z() -> Rotation {
    between(Vector::y(), Vector::z())
}

pub(crate) fn narrowed(frame: &Frame) -> Pose<D3> {
    Pose::new(frame.translation.vector.cast::<f32>(), frame.rotation.cast::<f32>())
}

pub(crate) fn widened(pose: Pose<D3>) -> Frame {
    frame(pose.position().cast(), Rotation::new_normalize(pose.rotation().into_inner().cast()))
}
