//! What is wrong with a saved world that decodes.

use crate::base::Error;
use scruff_geom::GeometryError;

/// The reason for a [`LoadError::Invalid`](crate::LoadError::Invalid).
pub(super) struct Flaw(pub String);

pub(super) type Checked<T = ()> = Result<T, Flaw>;

pub(super) fn ensure(holds: bool, otherwise: &str) -> Checked {
    if holds { Ok(()) } else { Err(otherwise.into()) }
}

impl From<&str> for Flaw {
    fn from(reason: &str) -> Self {
        Self(reason.into())
    }
}

impl From<Error> for Flaw {
    fn from(error: Error) -> Self {
        Self(error.to_string())
    }
}

impl From<GeometryError> for Flaw {
    fn from(error: GeometryError) -> Self {
        Self(error.to_string())
    }
}
