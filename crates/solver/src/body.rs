//! A body as the solver sees it.
//!
//! Inside a step, spin is kept *scaled*: with world inertia `I = L Lᵀ`, the solver holds `Lᵀ ω`, and rows hold
//! `L⁻¹ (r × n)`. One vector then serves both to read a row's velocity and to apply its impulse, which halves
//! the angular part of every row.

use crate::table::{Slots, Table};
use crate::{Settings, SolverSpace};
use scruff_math::prelude::*;
use scruff_math::{Ang, Inertia, Pose, Rot, Vect, Wide, lanewise};

lanewise! {
    /// Where a body is and how it moves.
    pub struct BodyState<S: Space, T> {
        /// Its origin and rotation.
        pub pose: Pose<S, T>,
        /// What rounding cut off the position, so that small moves add up far from the origin.
        pub residue: Vect<S, T>,
        /// From the origin to the centre of mass, in world axes.
        pub arm: Vect<S, T>,
        /// The velocity of the centre of mass.
        pub velocity: Vect<S, T>,
        /// The angular velocity.
        pub spin: Ang<S, T>,
        /// The velocity that the last step began with.
        pub former_velocity: Vect<S, T>,
        /// The spin that it began with.
        pub former_spin: Ang<S, T>,
        /// How far the centre of mass went in the last step.
        pub travel: Vect<S, T>,
        /// How far it turned in the last step (rad).
        pub turn: Ang<S, T>,
        /// 1 if the last step gave numbers that were not finite, and was therefore undone.
        pub failed: T,
    }
}

impl<S: Space, T: Real> BodyState<S, T> {
    /// From `point`, near the body, to its centre of mass.
    #[inline(always)]
    pub fn center_from(&self, point: Vect<S, T>) -> Vect<S, T> {
        (self.pose.position - point) + self.residue + self.arm
    }

    /// Its pose, measured from `point`, near it.
    #[inline(always)]
    pub fn pose_from(&self, point: Vect<S, T>) -> Pose<S, T> {
        Pose::new((self.pose.position - point) + self.residue, self.pose.rotation)
    }

    /// The velocity of the body's point at `arm` from its centre of mass.
    #[inline(always)]
    pub fn velocity_at(&self, arm: Vect<S, T>) -> Vect<S, T> {
        self.velocity + S::spin_cross(self.spin, arm)
    }

    /// Moves the centre of mass by `travel`, and turns the body about it to `rotation`.
    #[inline(always)]
    pub fn displace(&mut self, travel: Vect<S, T>, rotation: Rot<S, T>, local_center: Vect<S, T>) {
        let arm = rotation.rotate(local_center);
        let shift = travel - (arm - self.arm) + self.residue;
        let position = self.pose.position + shift;
        self.residue = shift - (position - self.pose.position);
        self.pose = Pose::new(position, rotation);
        self.arm = arm;
    }
}

lanewise! {
    /// How a body answers forces.
    pub struct BodyParams<S: Space, T> {
        /// Along each world axis; 0 where it is locked, or the body is not dynamic.
        pub inverse_mass: Vect<S, T>,
        /// About the centre of mass, in body axes; 0 if it does not turn.
        pub inertia: Inertia<S, T>,
        /// The centre of mass in the body's frame.
        pub center: Vect<S, T>,
        /// 1 for each world axis that it may turn about, else 0.
        pub turns: Ang<S, T>,
        /// 1 if it is dynamic, else 0.
        pub dynamic: T,
        /// 1 if it is free to tumble and its inertia is uneven, else 0.
        pub gyroscopic: T,
        /// A factor on gravity.
        pub gravity_scale: T,
        /// The damping of velocity (1/s).
        pub linear_damping: T,
        /// The damping of spin (1/s).
        pub angular_damping: T,
        /// The force on the centre of mass through the next step.
        pub force: Vect<S, T>,
        /// The torque through the next step.
        pub torque: Ang<S, T>,
    }
}

impl<S: Space, T: Real> BodyParams<S, T> {
    /// The inertia in world axes, without the locked ones.
    #[inline(always)]
    pub fn world_inertia(&self, rotation: Rot<S, T>) -> Inertia<S, T> {
        let inertia = S::rotate_inertia(rotation, self.inertia);
        Tensor::from_fn(
            #[inline(always)]
            |row, column| inertia.get(row, column) * self.turns[row] * self.turns[column],
        )
    }

    /// The acceleration that `gravity` gives the body.
    #[inline(always)]
    pub fn free_fall(&self, gravity: Vect<S>) -> Vect<S, T> {
        Linear::from_fn(
            #[inline(always)]
            |axis| {
                let free = self.inverse_mass[axis].above(T::zero());
                T::select(free, T::splat(gravity[axis]) * self.gravity_scale, T::zero())
            },
        )
    }
}

impl<S: Space> BodyParams<S> {
    /// The side of a uniform cube with its ratio of inertia to mass. Where locks hide that, it is about a metre.
    #[inline]
    pub(crate) fn size(&self, settings: &Settings<S>) -> f32 {
        let square = self.inertia.trace() * self.inverse_mass.greatest() * if S::DIM == 2 { 6.0 } else { 2.0 };
        if square > 0.0 { square.sqrt() } else { 200.0 * settings.slop }
    }

    /// A body that cannot move at all has none on record, and one like its inertia stands in.
    #[inline]
    pub(crate) fn mass(&self) -> f32 {
        let (inverse, inertia) = (self.inverse_mass.greatest(), self.inertia.trace());
        if inverse > 0.0 {
            1.0 / inverse
        } else if inertia > 0.0 {
            inertia
        } else {
            1.0
        }
    }
}

lanewise! {
    /// A linear and a scaled angular part: a velocity, a displacement, an impulse, or one body's half of a row.
    pub(crate) struct Motion<S: Space, T> {
        pub linear: Vect<S, T>,
        pub angular: Ang<S, T>,
    }
}

lanewise! {
    /// Moves in and out of lanes as whole groups of four numbers.
    pub(crate) struct PaddedMotion<S: SolverSpace, T> {
        motion: Motion<S, T>,
        padding: S::Padding<T>,
    }
}

/// A motion for each slot.
pub(crate) struct Motions<'a, S: SolverSpace>(pub Table<'a, PaddedMotion<S>>);

impl<S: SolverSpace> Motions<'_, S> {
    #[inline(always)]
    pub fn gather<W: Wide>(&self, slots: &Slots) -> Motion<S, W> {
        self.0.gather::<W>(slots).motion
    }

    #[inline(always)]
    pub fn scatter<W: Wide>(&self, slots: &Slots, motion: &Motion<S, W>) {
        self.0.scatter::<W>(slots, &PaddedMotion { motion: *motion, padding: Default::default() });
    }
}

impl<S: Space, T: Real> Motion<S, T> {
    #[inline(always)]
    pub fn new(linear: Vect<S, T>, angular: Ang<S, T>) -> Self {
        Self { linear, angular }
    }

    #[inline(always)]
    pub fn zero() -> Self {
        Self::new(Linear::zero(), Linear::zero())
    }

    #[inline(always)]
    pub fn plus(self, other: Self) -> Self {
        Self::new(self.linear + other.linear, self.angular + other.angular)
    }

    #[inline(always)]
    pub fn minus(self, other: Self) -> Self {
        Self::new(self.linear - other.linear, self.angular - other.angular)
    }

    #[inline(always)]
    pub fn times(self, factor: T) -> Self {
        Self::new(self.linear * factor, self.angular * factor)
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> T {
        self.linear.dot(other.linear) + self.angular.dot(other.angular)
    }
}

lanewise! {
    /// The Cholesky factor of an inertia, or its inverse: a lower triangular matrix over angular values.
    pub(crate) struct Cholesky<S: Space, T> {
        entries: Inertia<S, T>,
    }
}

impl<S: Space, T: Real> Cholesky<S, T> {
    #[inline(always)]
    pub fn identity() -> Self {
        Self { entries: Tensor::diagonal(Linear::splat(T::one())) }
    }

    /// The Cholesky factor `L` of `inertia`, and its inverse. Both are zero along a locked axis.
    #[inline(always)]
    pub fn factor(inertia: Inertia<S, T>) -> (Self, Self) {
        let (mut root, mut inverse) = (inertia, inertia);
        for row in 0..S::SPINS {
            for column in 0..row + 1 {
                let mut rest = inertia.get(row, column);
                for k in 0..column {
                    rest -= root.get(row, k) * root.get(column, k);
                }
                if column < row {
                    root.set(row, column, rest * inverse.get(column, column));
                } else {
                    // Rounding can eat a needle's whole inertia about its own axis.
                    let pivot = rest.at_least(inertia.get(row, row) * T::splat(1e-6)).sqrt();
                    root.set(row, row, pivot);
                    inverse.set(row, row, pivot.inverse_or_zero());
                }
            }
            for column in 0..row {
                let mut sum = T::zero();
                for k in column..row {
                    sum -= root.get(row, k) * inverse.get(k, column);
                }
                inverse.set(row, column, sum * inverse.get(row, row));
            }
        }
        (Self { entries: root }, Self { entries: inverse })
    }

    #[inline(always)]
    pub fn apply(&self, vector: Ang<S, T>) -> Ang<S, T> {
        let mut product = vector;
        for row in 0..S::SPINS {
            product[row] = self.entries.get(row, 0) * vector[0];
            for column in 1..row + 1 {
                product[row] += self.entries.get(row, column) * vector[column];
            }
        }
        product
    }

    #[inline(always)]
    pub fn apply_transposed(&self, vector: Ang<S, T>) -> Ang<S, T> {
        let mut product = vector;
        for column in 0..S::SPINS {
            product[column] = self.entries.get(column, column) * vector[column];
            for row in column + 1..S::SPINS {
                product[column] += self.entries.get(row, column) * vector[row];
            }
        }
        product
    }
}

lanewise! {
    /// How an impulse changes a body's [`Motion`].
    pub(crate) struct Mobility<S: Space, T> {
        pub inverse_mass: Vect<S, T>,
        /// 1 if it is dynamic. A kinematic body has a spin to read, but takes no torque.
        pub dynamic: T,
    }
}

lanewise! {
    /// What constraints need to know of a body for one step.
    pub(crate) struct Response<S: Space, T> {
        pub mobility: Mobility<S, T>,
        /// `L⁻¹`, which scales a torque; its transpose unscales a spin.
        pub scale: Cholesky<S, T>,
    }
}

impl<S: Space, T: Real> Response<S, T> {
    /// With it comes `L`, whose transpose scales a spin.
    #[inline(always)]
    pub fn new(params: &BodyParams<S, T>, rotation: Rot<S, T>) -> (Self, Cholesky<S, T>) {
        let mut inertia = params.world_inertia(rotation);
        for axis in 0..S::SPINS {
            inertia.set(axis, axis, T::select(params.dynamic.above(T::zero()), inertia.get(axis, axis), T::one()));
        }
        let (root, scale) = Cholesky::factor(inertia);
        (Self { mobility: Mobility { inverse_mass: params.inverse_mass, dynamic: params.dynamic }, scale }, root)
    }
}

impl<S: Space> Response<S> {
    pub fn immovable() -> Self {
        Self { mobility: Mobility::default(), scale: Cholesky::identity() }
    }
}

lanewise! {
    /// How far a body has moved since the step began.
    pub(crate) struct Progress<S: Space, T> {
        pub rotation: Rot<S, T>,
        pub travel: Vect<S, T>,
    }
}
