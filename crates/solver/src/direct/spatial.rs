//! Vectors and matrices over one body's degrees of freedom, in double precision: linear first, and then angular.

use crate::SolverSpace;
use scruff_math::prelude::*;
use scruff_math::{Ang, Double, Inertia, Pose, Rot, Vect};
use std::ops::{Index, IndexMut};

/// A velocity, a momentum, or one body's half of a Jacobian.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Spatial<S: SolverSpace>(S::PerFreedom<f64>);

/// A square matrix between two bodies, by columns.
pub(super) type Block<S> = <S as SolverSpace>::PerFreedom<Spatial<S>>;

impl<S: SolverSpace> Spatial<S> {
    pub const LEN: usize = S::DIM + S::SPINS;

    #[inline(always)]
    pub fn new(linear: Vect<S, Double>, angular: Ang<S, Double>) -> Self {
        let mut spatial = Self::default();
        (0..S::DIM).for_each(|axis| spatial[axis] = linear[axis].0);
        (0..S::SPINS).for_each(|axis| spatial[S::DIM + axis] = angular[axis].0);
        spatial
    }

    #[inline(always)]
    pub fn from_slice(numbers: &[f64]) -> Self {
        let mut spatial = Self::default();
        spatial.0.as_mut().copy_from_slice(numbers);
        spatial
    }

    #[inline(always)]
    pub fn linear(&self) -> Vect<S, Double> {
        Linear::from_fn(|axis| Double(self[axis]))
    }

    #[inline(always)]
    pub fn angular(&self) -> Ang<S, Double> {
        Linear::from_fn(|axis| Double(self[S::DIM + axis]))
    }

    /// Adds `factor` times `other`.
    #[inline(always)]
    pub fn add(&mut self, other: &Self, factor: f64) {
        for i in 0..Self::LEN {
            self[i] += other[i] * factor;
        }
    }

    #[inline(always)]
    pub fn times(&self, factor: f64) -> Self {
        let mut product = *self;
        for i in 0..Self::LEN {
            product[i] *= factor;
        }
        product
    }

    #[inline(always)]
    pub fn abs(&self) -> Self {
        Self::new(self.linear().abs(), self.angular().abs())
    }

    #[inline(always)]
    pub fn dot(&self, other: &Self) -> f64 {
        Self::sum(|i| self[i] * other[i])
    }

    /// `a₀·b₀ + a₁·b₁`.
    #[inline(always)]
    pub fn dot_both(a: &[Self; 2], b: [&Self; 2]) -> f64 {
        Self::sum(|i| a[0][i] * b[0][i] + a[1][i] * b[1][i])
    }

    /// Even and odd terms are added apart, so that the compiler can put them in the two lanes of a register.
    #[inline(always)]
    fn sum(term: impl Fn(usize) -> f64) -> f64 {
        let mut sums = [term(0), term(1)];
        for i in 2..Self::LEN {
            sums[i % 2] += term(i);
        }
        sums[0] + sums[1]
    }

    #[inline(always)]
    pub fn transformed(&self, block: &Block<S>) -> Self {
        let mut product = block[0].times(self[0]);
        for i in 1..Self::LEN {
            product.add(&block[i], self[i]);
        }
        product
    }

    /// Adds `factor × self × otherᵀ` to `block`.
    #[inline(always)]
    pub fn add_outer(&self, other: &Self, factor: f64, block: &mut Block<S>) {
        for i in 0..Self::LEN {
            block[i].add(self, other[i] * factor);
        }
    }

    /// The matrix that has `linear` on the diagonal of its linear part, and `angular` as its angular part.
    #[inline(always)]
    pub fn block(linear: Vect<S, Double>, angular: &Inertia<S, Double>) -> Block<S> {
        let mut block = Block::<S>::default();
        (0..S::DIM).for_each(|axis| block[axis][axis] = linear[axis].0);
        for column in 0..S::SPINS {
            (0..S::SPINS).for_each(|row| block[S::DIM + column][S::DIM + row] = angular.get(row, column).0);
        }
        block
    }
}

impl<S: SolverSpace> Index<usize> for Spatial<S> {
    type Output = f64;

    #[inline(always)]
    fn index(&self, index: usize) -> &f64 {
        &self.0[index]
    }
}

impl<S: SolverSpace> IndexMut<usize> for Spatial<S> {
    #[inline(always)]
    fn index_mut(&mut self, index: usize) -> &mut f64 {
        &mut self.0[index]
    }
}

#[inline(always)]
pub(super) fn widen<To: Linear<Double>>(vector: impl Linear<f32>) -> To {
    To::broadcast(vector)
}

#[inline(always)]
pub(super) fn narrow<To: Linear<f32>>(vector: impl Linear<Double>) -> To {
    To::from_fn(|i| vector[i].0 as f32)
}

/// As [`narrow`], with zero for a number whose square would be subnormal. What is left of a motion decays to those, and
/// some processors take a hundred times as long over them.
#[inline(always)]
pub(super) fn narrow_motion<To: Linear<f32>>(vector: impl Linear<Double>) -> To {
    To::from_fn(|i| if vector[i].0.abs() < 1e-18 { 0.0 } else { vector[i].0 as f32 })
}

/// Made a true rotation again, which an `f32` one is only to seven digits.
#[inline(always)]
pub(super) fn widen_rotation<S: Space>(rotation: Rot<S>) -> Rot<S, Double> {
    Rot::<S, Double>::from_parts(widen(rotation.parts())).normalized()
}

#[inline(always)]
pub(super) fn widen_pose<S: Space>(pose: &Pose<S>) -> Pose<S, Double> {
    Pose::new(widen(pose.position), widen_rotation::<S>(pose.rotation))
}

/// Comparisons that treat zeros and NaN alike on every platform, as `f64::max` and `min` do not.
pub(super) trait Bounded: Sized {
    fn at_least(self, floor: Self) -> Self;
    fn at_most(self, ceiling: Self) -> Self;

    #[inline(always)]
    fn clamped(self, low: Self, high: Self) -> Self {
        self.at_least(low).at_most(high)
    }
}

impl Bounded for f64 {
    #[inline(always)]
    fn at_least(self, floor: Self) -> Self {
        Double(self).at_least(Double(floor)).0
    }

    #[inline(always)]
    fn at_most(self, ceiling: Self) -> Self {
        Double(self).at_most(Double(ceiling)).0
    }
}
