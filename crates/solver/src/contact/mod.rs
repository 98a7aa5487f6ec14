//! Contacts: their records. [`ContactRow`] solves eight at a time.

mod friction;
mod normal;
mod passes;
mod restitution;
mod row;
mod size;

pub(crate) use row::ContactRow;
pub(crate) use size::{Full, RowSize, Short};

use crate::settings::Tuning;
use crate::{BodyParams, BodyState, Settings, SolverSpace};
use scruff_math::prelude::*;
use scruff_math::{Ang, Vect, lanewise};

/// Points stand for a face's rim, but pressure acts all over it. Under a flat punch its mean radius is π/4 of the
/// rim's.
pub(crate) const TWIST_SHARE: f32 = std::f32::consts::FRAC_PI_4;

/// A rocking contact's impacts are timed down to this share of the speed at which they would bounce.
pub const ROCKING_IMPACT: f32 = 0.1;

lanewise! {
    /// Where two bodies touch, in world axes. It does not turn with them as they do, so a fast wheel does not sink.
    pub struct Patch<S: SolverSpace, T> {
        /// From the first body to the second.
        pub normal: Vect<S, T>,
        /// From the first body's centre of mass to the second's.
        pub offset: Vect<S, T>,
        /// Each point, from the second body's centre of mass.
        pub anchors: S::PerPoint<Vect<S, T>>,
        /// How many of the points are in use. The others are all zero.
        pub count: T,
        /// Each side's radius of curvature, where the direct solver is to move the points with it, and otherwise 0.
        pub radii: [T; 2],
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
        /// The inverse of the greatest normal impulse that it gives in a step, or in one blow. 0 for no limit.
        pub weakness: T,
        /// The share of that impulse which the present blow has used in earlier steps.
        pub spent: T,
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

    /// How fast the gap at `anchor` closes.
    #[inline(always)]
    pub fn approach(&self, anchor: Vect<S, T>, [first, second]: [&BodyState<S, T>; 2]) -> T {
        let arms = self.arms(anchor);
        self.normal.dot(first.velocity_at(arms[0]) - second.velocity_at(arms[1]))
    }

    /// How fast it closed as the last step began.
    #[inline(always)]
    pub fn former_approach(&self, anchor: Vect<S, T>, [first, second]: [&BodyState<S, T>; 2]) -> T {
        let (arms, linear) = (self.arms(anchor), first.former_velocity - second.former_velocity);
        self.normal.dot(linear + S::spin_cross(first.former_spin, arms[0]) - S::spin_cross(second.former_spin, arms[1]))
    }

    #[inline(always)]
    fn uses(&self, point: usize) -> T::Mask {
        self.count.above(T::splat(point as f32))
    }
}

impl<S: SolverSpace, T: Real> Contact<S, T> {
    /// The mean of the first `points` points, in which those that hover count for little.
    #[inline(always)]
    pub(crate) fn friction_center(&self, points: usize, slop: f32) -> Vect<S, T> {
        let Contact { patch, impulses, .. } = self;
        if points == 1 {
            return patch.anchors[0];
        }
        let (mut moment, mut total) = (Vect::<S, T>::zero(), T::zero());
        for i in 0..points {
            let closeness =
                (T::splat(2.0) - impulses.separations[i] * T::splat(2.0 / slop)).clamped(T::splat(1e-3), T::one());
            let weight = T::select(patch.uses(i), closeness, T::zero());
            moment += (patch.anchors[i] - patch.anchors[0]) * weight;
            total += weight;
        }
        patch.anchors[0] + moment * (T::one() / total)
    }

    /// The normal impulse that is left for the coming step.
    #[inline(always)]
    pub(crate) fn budget(&self) -> T {
        let Surface { weakness, spent, .. } = self.surface;
        let left = (T::one() - spent).at_least(T::zero()) * weakness.inverse_or_zero();
        T::select(weakness.above(T::zero()), left, T::splat(f32::MAX))
    }

    /// After a step, the share of its greatest impulse that it has used.
    #[inline(always)]
    pub fn spent(&self) -> T {
        self.surface.spent + self.impulses.total.dot(self.patch.normal) * self.surface.weakness
    }

    /// Whether some point pushed at the end of the last step.
    #[inline(always)]
    pub fn is_loaded(&self) -> T::Mask {
        self.impulses.normal.as_ref().iter().fold(T::zero(), |sum, &impulse| sum + impulse).above(T::zero())
    }

    /// How fast a point's gap closes.
    #[inline(always)]
    pub(crate) fn approach(&self, point: usize, [first, second]: &[BodyState<S, T>; 2]) -> T {
        self.patch.approach(self.patch.anchors[point], [first, second])
    }

    /// Twice the acceleration with which gravity closes the gaps.
    #[inline(always)]
    pub(crate) fn pull(&self, [first, second]: &[BodyParams<S, T>; 2], settings: &Settings<S>) -> T {
        let fall = first.free_fall(settings.gravity) - second.free_fall(settings.gravity);
        self.patch.normal.dot(fall + fall)
    }

    /// The square of the speed at which a point would hit at a gap of zero, or -1 if it will not bounce in this step.
    #[inline(always)]
    pub(crate) fn impact(&self, point: usize, states: &[BodyState<S, T>; 2], pull: T, tuning: &Tuning<S>) -> T {
        // The last relaxing pass already brakes for the substep after it.
        let horizon = T::splat(tuning.settings.dt + tuning.h);
        let (approach, gap) = (self.approach(point, states), self.impulses.separations[point]);
        let bounces = approach.above(T::splat(tuning.settings.bounce_threshold))
            & gap.below((approach + pull.at_least(T::zero()) * horizon) * horizon)
            & self.patch.uses(point)
            & self.surface.restitution.above(T::zero());
        T::select(bounces, (approach * approach + pull * gap).at_least(T::zero()), -T::one())
    }
}

impl<S: SolverSpace, T: Real> Impulses<S, T> {
    /// For substeps that are `factor` times as long.
    pub(crate) fn scale(&mut self, factor: T) {
        self.normal.as_mut().iter_mut().for_each(|impulse| *impulse *= factor);
        (self.friction, self.twist, self.rolling) =
            (self.friction * factor, self.twist * factor, self.rolling * factor);
    }

    /// Sets `touching` after a step with a normal impulse of `load`.
    #[inline(always)]
    pub(crate) fn note_touch(&mut self, was_touching: T, load: T, least_gap: T, settings: &Settings<S>) {
        let reach = T::select(was_touching.above(T::zero()), T::splat(settings.release), T::splat(settings.slop));
        self.touching = T::select(load.above(T::zero()) | least_gap.not_above(reach), T::one(), T::zero());
    }
}
