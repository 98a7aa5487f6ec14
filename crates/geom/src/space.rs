//! The entry points that are compiled in this crate, so that a caller's unoptimised build does not slow them.

use crate::error::Result;
use crate::hull::Hull;
use scruff_math::{D2, D3, Space, Vect};

/// A space that has shapes: [`D2`] or [`D3`].
pub trait ShapeSpace: Space {
    #[doc(hidden)]
    fn entry_points() -> &'static EntryPoints<Self>;
}

/// The heavy generic functions, instantiated for one space.
pub struct EntryPoints<S: ShapeSpace> {
    pub(crate) hull: fn(Vec<Vect<S>>) -> Result<Hull<S>>,
}

impl<S: ShapeSpace> EntryPoints<S> {
    const fn new() -> Self {
        Self { hull: Hull::new }
    }
}

impl ShapeSpace for D2 {
    #[inline]
    fn entry_points() -> &'static EntryPoints<Self> {
        static PLANE: EntryPoints<D2> = EntryPoints::new();
        &PLANE
    }
}

impl ShapeSpace for D3 {
    #[inline]
    fn entry_points() -> &'static EntryPoints<Self> {
        static SPACE: EntryPoints<D3> = EntryPoints::new();
        &SPACE
    }
}
