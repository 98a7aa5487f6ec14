//! The two sizes of a contact row. Both give the same bits.

use crate::SolverSpace;
use crate::space::{Array, Plain};

pub(crate) trait RowSize<S: SolverSpace>: Plain {
    /// The most points in a manifold.
    const POINTS: usize;

    /// An array with an element for each point.
    type PerPoint<X: Plain>: Array<X>;
    /// An array of one element if there can be several points, else of none.
    type IfSeveral<X: Plain>: Array<X>;
    /// An array of one element if they can resist twisting, else of none.
    type IfTwisting<X: Plain>: Array<X>;
}

/// Holds any manifold.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Full;

/// Holds one point, as balls have, in about half the memory in 3D.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Short;

impl<S: SolverSpace> RowSize<S> for Full {
    const POINTS: usize = S::POINTS;

    type PerPoint<X: Plain> = S::PerPoint<X>;
    type IfSeveral<X: Plain> = [X; 1];
    type IfTwisting<X: Plain> = S::InSpace<X>;
}

impl<S: SolverSpace> RowSize<S> for Short {
    const POINTS: usize = 1;

    type PerPoint<X: Plain> = [X; 1];
    type IfSeveral<X: Plain> = [X; 0];
    type IfTwisting<X: Plain> = [X; 0];
}
