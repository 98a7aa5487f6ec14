//! The exception for each of the engine's refusals. The classes are in `scruff/_errors.py`.

use pyo3::prelude::*;
use scruff::models::ModelError;
use scruff::scene::{ErrorKind, SceneError};
use std::io;

mod class {
    pyo3::import_exception!(scruff._errors, BusyError);
    pyo3::import_exception!(scruff._errors, FileError);
    pyo3::import_exception!(scruff._errors, InvalidError);
    pyo3::import_exception!(scruff._errors, MissingError);
}

pub type Result<T> = std::result::Result<T, Refusal>;

/// An exception that `?` can make of the engine's errors.
pub struct Refusal(PyErr);

impl Refusal {
    pub fn invalid(message: impl ToString) -> Self {
        Self(class::InvalidError::new_err(message.to_string()))
    }

    pub fn missing(message: impl ToString) -> Self {
        Self(class::MissingError::new_err(message.to_string()))
    }

    pub fn busy(message: impl ToString) -> Self {
        Self(class::BusyError::new_err(message.to_string()))
    }

    pub fn file(message: impl ToString) -> Self {
        Self(class::FileError::new_err(message.to_string()))
    }

    /// Such as `FileNotFoundError`.
    pub fn io(kind: io::ErrorKind, message: impl ToString) -> Self {
        Self(io::Error::new(kind, message.to_string()).into())
    }
}

/// Whether an id names nothing.
pub fn is_stale(error: &scruff::Error) -> bool {
    use scruff::Error::*;
    matches!(
        error,
        StaleBody(_)
            | StaleShape(_)
            | StaleJoint(_)
            | StaleCompound(_)
            | StaleGroup(_)
            | StaleCharacter(_)
            | StaleVehicle(_)
    )
}

impl From<scruff::Error> for Refusal {
    fn from(error: scruff::Error) -> Self {
        if is_stale(&error) { Self::missing(error) } else { Self::invalid(error) }
    }
}

impl From<scruff::GeometryError> for Refusal {
    fn from(error: scruff::GeometryError) -> Self {
        Self::invalid(error)
    }
}

impl From<ModelError> for Refusal {
    fn from(error: ModelError) -> Self {
        match error {
            ModelError::World(error) => error.into(),
            ModelError::Read { ref source, .. } => Self::io(source.kind(), &error),
            ModelError::NoSuchName { .. } => Self::missing(error),
            ModelError::BadArray { .. } => Self::invalid(error),
            _ => Self::file(error),
        }
    }
}

impl From<SceneError> for Refusal {
    fn from(error: SceneError) -> Self {
        match error.kind() {
            ErrorKind::Io(kind) => Self::io(kind, error),
            _ => Self::file(error),
        }
    }
}

impl From<PyErr> for Refusal {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<Refusal> for PyErr {
    fn from(refusal: Refusal) -> Self {
        refusal.0
    }
}
