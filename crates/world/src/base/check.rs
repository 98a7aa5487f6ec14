//! Checks of the numbers that users hand in.

use super::constants::{MAX_FORCE, MAX_SHAPES, MAX_VALUE, STEP_RANGE};
use super::dim::Dim;
use super::error::Error;
use scruff_math::prelude::*;
use scruff_math::{Pose, Rot};

pub(crate) fn within(name: &'static str, value: f32, least: f32, greatest: f32) -> Result<f32, Error> {
    if value >= least && value <= greatest {
        Ok(value)
    } else {
        Err(Error::OutOfRange { name, value, least, greatest })
    }
}

pub(crate) fn number(name: &'static str, value: f32) -> Result<f32, Error> {
    within(name, value, -MAX_VALUE, MAX_VALUE)
}

pub(crate) fn not_negative(name: &'static str, value: f32) -> Result<f32, Error> {
    within(name, value, 0.0, MAX_VALUE)
}

/// A greatest force, which may be infinite.
pub(crate) fn strength(name: &'static str, value: f32) -> Result<f32, Error> {
    Ok(within(name, value, 0.0, f32::INFINITY)?.at_most(MAX_FORCE))
}

fn components<V: Linear<f32>>(name: &'static str, vector: V, limit: f32) -> Result<V, Error> {
    vector.as_ref().iter().try_for_each(|&value| within(name, value, -limit, limit).map(drop))?;
    Ok(vector)
}

pub(crate) fn vector<V: Linear<f32>>(name: &'static str, vector: V) -> Result<V, Error> {
    components(name, vector, MAX_VALUE)
}

pub(crate) fn force<V: Linear<f32>>(name: &'static str, force: V) -> Result<V, Error> {
    components(name, force, MAX_FORCE)
}

/// Gives the unit vector. One that is of unit length already keeps its bits.
pub(crate) fn direction<V: Linear<f32>>(name: &'static str, direction: V) -> Result<V, Error> {
    let size = vector(name, direction)?.abs().greatest();
    if size == 0.0 {
        Err(Error::ZeroDirection { name })
    } else if (direction.length_squared() - 1.0).abs() < 1e-6 {
        Ok(direction)
    } else {
        Ok((direction / size).normalized_or(direction))
    }
}

pub(crate) fn rotation<D: Dim>(rotation: Rot<D>) -> Result<Rot<D>, Error> {
    direction("rotation", rotation.parts()).map(Rotation::from_parts)
}

pub(crate) fn pose<D: Dim>(pose: Pose<D>) -> Result<Pose<D>, Error> {
    Ok(Pose::new(vector("position", pose.position)?, rotation::<D>(pose.rotation)?))
}

pub(crate) fn step_length(dt: f32) -> Result<f32, Error> {
    within("dt", dt, STEP_RANGE[0], STEP_RANGE[1])
}

pub(crate) fn count(name: &'static str, given: usize, needed: usize) -> Result<(), Error> {
    if given == needed { Ok(()) } else { Err(Error::WrongCount { name, given, needed }) }
}

pub(crate) fn index(name: &'static str, index: usize, count: usize) -> Result<usize, Error> {
    if index < count { Ok(index) } else { Err(Error::NoSuchIndex { name, index, count }) }
}

pub(crate) fn shape_count(count: usize) -> Result<(), Error> {
    if count <= MAX_SHAPES { Ok(()) } else { Err(Error::TooManyShapes) }
}

#[cfg(test)]
mod tests {
    /// A world of that size is too large for a test to build.
    #[test]
    fn a_hundred_million_shapes_are_the_most() {
        assert_eq!(super::shape_count(100_000_000), Ok(()));
        assert!(super::shape_count(100_000_001).unwrap_err().to_string().contains("the limit is 100000000"));
    }
}
