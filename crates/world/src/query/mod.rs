//! Questions about where shapes are now.
//!
//! Each is worked out relative to its own origin, so it is as precise far from the world's. The broad phase's order
//! is only layout, so lists are sorted and ties go to the lesser id.

mod cast;
mod filter;
mod near;

pub use cast::Hit;
pub use filter::{IntoQueryFilter, QueryFilter};
pub use near::{Nearest, Separation};

use crate::shape::pose_from;
use crate::state::State;
use crate::{Dim, Geometry};
use scruff_math::{Pose, Vect};

impl<D: Dim> State<D> {
    /// A shape's geometry, and its pose measured from `origin`.
    #[inline]
    pub fn placed(&self, shape: u32, origin: Vect<D>) -> (&Geometry<D>, Pose<D>) {
        let record = &self.shapes[shape];
        (&record.geometry, pose_from(self.solver.body(record.body), record, origin))
    }
}
