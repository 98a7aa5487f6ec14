//! Vectors and matrices over one body's degrees of freedom, in double precision: linear first, and then angular.

use crate::SolverSpace;
use crate::table::Table;
use scruff_math::prelude::*;
use scruff_math::{Ang, DOUBLE_LANES, Double, Inertia, Pose, Precise, Rot, Vect};
use std::ops::{Index, IndexMut};

/// A velocity, a momentum, or one body's half of a Jacobian.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Spatial<S: SolverSpace, P: Precise = f64>(S::PerFreedom<P>);

/// A square matrix between two bodies, by columns.
pub(super) type Block<S, P = f64> = <S as SolverSpace>::PerFreedom<Spatial<S, P>>;

impl<S: SolverSpace, P: Precise> Spatial<S, P> {
    pub const LEN: usize = S::DIM + S::SPINS;

    #[inline(always)]
    pub fn new(linear: Vect<S, Double<P>>, angular: Ang<S, Double<P>>) -> Self {
        let mut spatial = Self::default();
        (0..S::DIM).for_each(|axis| spatial[axis] = linear[axis].0);
        (0..S::SPINS).for_each(|axis| spatial[S::DIM + axis] = angular[axis].0);
        spatial
    }

    #[inline(always)]
    pub fn from_slice(numbers: &[P]) -> Self {
        let mut spatial = Self::default();
        spatial.0.as_mut().copy_from_slice(numbers);
        spatial
    }

    #[inline(always)]
    pub fn linear(&self) -> Vect<S, Double<P>> {
        Linear::from_fn(|axis| Double(self[axis]))
    }

    #[inline(always)]
    pub fn angular(&self) -> Ang<S, Double<P>> {
        Linear::from_fn(|axis| Double(self[S::DIM + axis]))
    }

    /// Adds `factor` times `other`.
    #[inline(always)]
    pub fn add(&mut self, other: &Self, factor: P) {
        for i in 0..Self::LEN {
            self[i] += other[i] * factor;
        }
    }

    /// As [`Spatial::add`], for a column of a symmetric block, of which nothing above row `first` is read. A lone `f64`
    /// takes the whole column all the same, since that goes into lanes.
    #[inline(always)]
    pub fn add_from(&mut self, first: usize, other: &Self, factor: P) {
        for i in if P::WIDTH == 1 { 0 } else { first }..Self::LEN {
            self[i] += other[i] * factor;
        }
    }

    #[inline(always)]
    pub fn times(&self, factor: P) -> Self {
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
    pub fn lane(&self, lane: usize) -> Spatial<S> {
        let mut own = Spatial::default();
        (0..Self::LEN).for_each(|i| own[i] = self[i].lane(lane));
        own
    }

    /// `yes` where `mask` holds and `no` elsewhere.
    #[inline(always)]
    pub fn select(mask: P::Mask, yes: &Self, no: &Self) -> Self {
        Self::new(Linear::select(mask, yes.linear(), no.linear()), Linear::select(mask, yes.angular(), no.angular()))
    }

    #[inline(always)]
    pub fn dot(&self, other: &Self) -> P {
        Self::sum(
            #[inline(always)]
            |i| self[i] * other[i],
        )
    }

    /// `a₀·b₀ + a₁·b₁`.
    #[inline(always)]
    pub fn dot_both(a: &[Self; 2], b: [&Self; 2]) -> P {
        Self::sum(
            #[inline(always)]
            |i| a[0][i] * b[0][i] + a[1][i] * b[1][i],
        )
    }

    /// Even and odd terms are added apart, so that the compiler can put them in the two lanes of a register.
    #[inline(always)]
    fn sum(term: impl Fn(usize) -> P) -> P {
        let mut sums = [term(0), term(1)];
        for i in 2..Self::LEN {
            sums[i % 2] += term(i);
        }
        sums[0] + sums[1]
    }

    #[inline(always)]
    pub fn transformed(&self, block: &Block<S, P>) -> Self {
        let mut product = block[0].times(self[0]);
        for i in 1..Self::LEN {
            product.add(&block[i], self[i]);
        }
        product
    }

    /// Adds `factor × self × otherᵀ` to `block`.
    #[inline(always)]
    pub fn add_outer(&self, other: &Self, factor: P, block: &mut Block<S, P>) {
        for i in 0..Self::LEN {
            block[i].add(self, other[i] * factor);
        }
    }

    /// The matrix that has `linear` on the diagonal of its linear part, and `angular` as its angular part.
    #[inline(always)]
    pub fn block(linear: Vect<S, Double<P>>, angular: &Inertia<S, Double<P>>) -> Block<S, P> {
        let mut block = Block::<S, P>::default();
        (0..S::DIM).for_each(|axis| block[axis][axis] = linear[axis].0);
        for column in 0..S::SPINS {
            (0..S::SPINS).for_each(|row| block[S::DIM + column][S::DIM + row] = angular.get(row, column).0);
        }
        block
    }
}

impl<S: SolverSpace, P: Precise> Index<usize> for Spatial<S, P> {
    type Output = P;

    #[inline(always)]
    fn index(&self, index: usize) -> &P {
        &self.0[index]
    }
}

impl<S: SolverSpace, P: Precise> IndexMut<usize> for Spatial<S, P> {
    #[inline(always)]
    fn index_mut(&mut self, index: usize) -> &mut P {
        &mut self.0[index]
    }
}

#[inline(always)]
pub(super) fn widen<To: Linear<Double>>(vector: impl Linear<f32>) -> To {
    To::broadcast(vector)
}

/// Each lane's `vector`.
#[inline(always)]
pub(super) fn widen_lanes<P: Precise, To: Linear<Double<P>>, From: Linear<f32>>(vector: impl Fn(usize) -> From) -> To {
    let mut vectors = [From::zero(); DOUBLE_LANES];
    for lane in 0..P::WIDTH {
        vectors[lane] = vector(lane);
    }
    let mut wide = To::zero();
    for i in 0..To::LEN {
        wide[i] = Double(P::from_lanes(|lane| vectors[lane][i].into()));
    }
    wide
}

#[inline(always)]
pub(super) fn narrow<To: Linear<f32>>(vector: impl Linear<Double>) -> To {
    narrow_lane(vector, 0)
}

#[inline(always)]
pub(super) fn narrow_lane<P: Precise, To: Linear<f32>>(vector: impl Linear<Double<P>>, lane: usize) -> To {
    To::from_fn(|i| vector[i].0.lane(lane) as f32)
}

/// As [`narrow_lane`], with zero for a number whose square would be subnormal. What is left of a motion decays to
/// those, and some processors take a hundred times as long over them.
#[inline(always)]
pub(super) fn narrow_motion<P: Precise, To: Linear<f32>>(vector: impl Linear<Double<P>>, lane: usize) -> To {
    let flushed = |number: f64| if number.abs() < 1e-18 { 0.0 } else { number as f32 };
    To::from_fn(|i| flushed(vector[i].0.lane(lane)))
}

/// Each lane's `rotation`, made a true one again, which an `f32` one is only to seven digits.
#[inline(always)]
pub(super) fn widen_rotation<S: Space, P: Precise>(rotation: impl Fn(usize) -> Rot<S>) -> Rot<S, Double<P>> {
    Rot::<S, Double<P>>::from_parts(widen_lanes(|lane| rotation(lane).parts())).normalized()
}

#[inline(always)]
pub(super) fn widen_pose<'a, S: Space, P: Precise>(pose: impl Fn(usize) -> &'a Pose<S>) -> Pose<S, Double<P>> {
    Pose::new(widen_lanes(|lane| pose(lane).position), widen_rotation::<S, P>(|lane| pose(lane).rotation))
}

/// The record of each lane's `id`.
#[inline(always)]
pub(super) fn each_lane<'a, P: Precise, R>(table: &'a Table<R>, id: impl Fn(usize) -> u32) -> [&'a R; DOUBLE_LANES] {
    let mut records = [table.get(id(0)); DOUBLE_LANES];
    for lane in 1..P::WIDTH {
        records[lane] = table.get(id(lane));
    }
    records
}
