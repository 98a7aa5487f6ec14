//! Small functions of vectors and short arrays.

use scruff_math::prelude::*;

/// The unit direction out of a core towards a point, and the point's distance, which is negative inside.
pub type Way<V> = (V, f32);

/// The direction and length of `offset`, or `fallback` if it is too short to have a direction.
#[inline(always)]
pub fn way<V: Linear<f32>>(offset: V, fallback: V) -> Way<V> {
    let square = offset.length_squared();
    if square > f32::MIN_POSITIVE { (offset / square.sqrt(), square.sqrt()) } else { (fallback, 0.0) }
}

/// The offset to `point` from the nearest point of a box about the origin.
#[inline(always)]
pub fn outside<V: Linear<f32>>(point: V, half_extents: V) -> V {
    point - point.max(-half_extents).min(half_extents)
}

/// 1 or -1, never 0.
#[inline(always)]
pub fn sign(value: f32) -> f32 {
    // Adding zero makes -0 positive.
    1f32.copysign(value + 0.0)
}

/// The axis of the greatest component. A tie goes to y, so that coincident shapes part upwards.
#[inline(always)]
pub fn greatest_axis<V: Linear<f32>>(vector: V) -> usize {
    let axis = usize::from(vector[0] <= vector[1]);
    std::hint::select_unpredictable(V::LEN == 3 && vector[V::LEN - 1] > vector[0].at_least(vector[1]), 2, axis)
}

/// The unit direction of a local vector away from the y axis, and its length that way.
#[inline(always)]
pub fn radial<V: Linear<f32>>(mut vector: V) -> (V, f32) {
    vector[1] = 0.0;
    (vector.normalized_or(V::axis(0)), vector.length())
}

/// A pair from a closure. `array::map` is often left out of line, which costs more here than the work it does.
#[inline(always)]
pub fn both<T>(item: impl Fn(usize) -> T) -> [T; 2] {
    [item(0), item(1)]
}

/// The same for three.
#[inline(always)]
pub fn each_axis<T>(item: impl Fn(usize) -> T) -> [T; 3] {
    [item(0), item(1), item(2)]
}
