//! Saving a world as bytes, and opening it again.

use super::world::World;
use crate::base::{Dim, LoadError};

impl<D: Dim> World<D> {
    /// The world as bytes that any platform and every later release can open. Listeners are left out.
    ///
    /// Call it between steps: inside a pre listener it would hold half a step.
    pub fn to_bytes(&self) -> Vec<u8> {
        (D::entries().to_bytes)(&self.parts)
    }

    /// Opens what [`World::to_bytes`] gave, with the same ids.
    ///
    /// In the release that saved it, the world goes on bit for bit as the original does.
    ///
    /// # Errors
    ///
    /// A [`LoadError`] for any other bytes, and for those of the other dimension or of a newer format.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, LoadError> {
        (D::entries().from_bytes)(bytes).map(|parts| Self { parts, ..Self::default() })
    }
}
