//! Contacts: their records. [`ContactRow`] solves eight at a time.

mod friction;
mod normal;
mod restitution;
mod row;
mod size;

pub(crate) use row::ContactRow;
pub(crate) use size::{Full, RowSize, Short};

use crate::SolverSpace;
use scruff_math::prelude::*;
use scruff_math::{Ang, Vect, lanewise};

lanewise! {
    /// Where two bodies touch, in world axes. It does not turn with them, so a fast wheel does not sink.
    pub struct Patch<S: SolverSpace, T> {
        /// From the first body to the second.
        pub normal: Vect<S, T>,
        /// From the first body's centre of mass to the second's.
        pub offset: Vect<S, T>,
        /// Each point, from the second body's centre of mass.
        pub anchors: S::PerPoint<Vect<S, T>>,
        /// How many of the points are in use. The others are all zero.
        pub count: T,
    }
}

lanewise! {
    /// The two materials, combined.
    pub struct Surface<S: SolverSpace, T> {
        /// Coulomb's coefficient.
        pub friction: T,
        /// The ratio of speeds after and before an impact.
        pub restitution: T,
        /// The greatest rolling torque for each unit of normal force: a length.
        pub rolling: T,
        /// The relative velocity at which the surfaces do not slip.
        pub velocity: Vect<S, T>,
    }
}

lanewise! {
    /// What the solver carries from step to step. Impulses are those on the second body in one substep.
    pub struct Impulses<S: SolverSpace, T> {
        /// The gap at each point, negative in overlap. It is kept current, so a patch can serve many steps.
        pub separations: S::PerPoint<T>,
        /// Along the normal at each point.
        pub normal: S::PerPoint<T>,
        /// Along the surface.
        pub friction: Vect<S, T>,
        /// About the normal.
        pub twist: T,
        /// Against rolling.
        pub rolling: Ang<S, T>,
        /// The linear impulse of the whole last step.
        pub total: Vect<S, T>,
        /// 1 from when the bodies meet or push until they are clearly apart, else 0.
        pub touching: T,
    }
}

lanewise! {
    /// A manifold between two bodies, of which the second is dynamic.
    pub struct Contact<S: SolverSpace, T> {
        /// Its geometry.
        pub patch: Patch<S, T>,
        /// Its material.
        pub surface: Surface<S, T>,
        /// Its state.
        pub impulses: Impulses<S, T>,
    }
}

impl<S: SolverSpace, T: Real> Patch<S, T> {
    /// The arms from both centres of mass to `anchor`.
    #[inline(always)]
    pub fn arms(&self, anchor: Vect<S, T>) -> [Vect<S, T>; 2] {
        [anchor + self.offset, anchor]
    }

    #[inline(always)]
    fn uses(&self, point: usize) -> T::Mask {
        self.count.above(T::splat(point as f32))
    }
}
