//! Values on their way in from Python, and out to it.
//!
//! An id is a handle there, such as `Body`, which knows its `World`. So every conversion has that world at hand.

mod names;
mod read;
mod write;

pub use read::{FromPython, Rows, Value};
pub use write::{ToPython, class, record};

use pyo3::prelude::*;
use scruff::nalgebra::{Quaternion, SVector, UnitQuaternion};

pub type Object<'py> = Bound<'py, PyAny>;

/// A value that is a few numbers in an array.
pub trait Numbers: Sized {
    const COUNT: usize;

    fn numbers(&self) -> &[f32];

    fn from_numbers(numbers: &[f32]) -> Self;
}

impl Numbers for f32 {
    const COUNT: usize = 1;

    fn numbers(&self) -> &[f32] {
        std::slice::from_ref(self)
    }

    fn from_numbers(numbers: &[f32]) -> Self {
        numbers[0]
    }
}

impl<const N: usize> Numbers for SVector<f32, N> {
    const COUNT: usize = N;

    fn numbers(&self) -> &[f32] {
        self.as_slice()
    }

    fn from_numbers(numbers: &[f32]) -> Self {
        Self::from_fn(|row, _| numbers[row])
    }
}

/// x, y, z and w. The world checks it, and gives it unit length.
impl Numbers for UnitQuaternion<f32> {
    const COUNT: usize = 4;

    fn numbers(&self) -> &[f32] {
        self.as_ref().coords.as_slice()
    }

    fn from_numbers(numbers: &[f32]) -> Self {
        Self::new_unchecked(Quaternion::from_vector(Numbers::from_numbers(numbers)))
    }
}
