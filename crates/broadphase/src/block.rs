//! Eight boxes side by side, and the tests that take all eight at once.

use scruff_math::prelude::*;
use scruff_math::{Aabb, LANES, Vect, Wide, floats, floats_mut, lanewise};

/// One coordinate of eight boxes.
pub(crate) type Row = [f32; LANES];

lanewise! {
    /// Space for two rows an axis. An array's length cannot depend on `S`, so vectors measure it out.
    struct Rows<S: Space, T> {
        room: [Vect<S, T>; 2 * LANES],
    }
}

/// Eight boxes as rows: the minimum on each axis, then the maximum on each. Unused lanes hold the empty box.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(64))]
pub(crate) struct BoxBlock<S: Space>(Rows<S>);

impl<S: Space> Default for BoxBlock<S> {
    #[inline(always)]
    fn default() -> Self {
        let mut room = [Linear::splat(f32::INFINITY); 2 * LANES];
        room[LANES..].fill(Linear::splat(f32::NEG_INFINITY));
        Self(Rows { room })
    }
}

impl<S: Space> BoxBlock<S> {
    #[inline(always)]
    pub fn rows(&self) -> &[Row] {
        floats(&self.0).as_chunks().0
    }

    #[inline(always)]
    pub fn rows_mut(&mut self) -> &mut [Row] {
        floats_mut(&mut self.0).as_chunks_mut().0
    }

    #[inline(always)]
    pub fn min(&self, axis: usize) -> &Row {
        &self.rows()[axis]
    }

    #[inline(always)]
    pub fn max(&self, axis: usize) -> &Row {
        &self.rows()[S::DIM + axis]
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> Aabb<S> {
        let mut bounds = Aabb::<S>::default();
        for axis in 0..S::DIM {
            (bounds.min[axis], bounds.max[axis]) = (self.min(axis)[lane % LANES], self.max(axis)[lane % LANES]);
        }
        bounds
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, bounds: &Aabb<S>) {
        for axis in 0..S::DIM {
            self.rows_mut()[axis][lane % LANES] = bounds.min[axis];
            self.rows_mut()[S::DIM + axis][lane % LANES] = bounds.max[axis];
        }
    }

    /// The bounds of all eight.
    #[inline(always)]
    pub fn union(&self) -> Aabb<S> {
        let mut union = Aabb::<S>::default();
        for axis in 0..S::DIM {
            union.min[axis] = reduce(self.min(axis), f32::at_most);
            union.max[axis] = reduce(self.max(axis), f32::at_least);
        }
        union
    }
}

/// Folds a row by halves, which compiles to vector instructions.
#[inline(always)]
pub(crate) fn reduce(&[a, b, c, d, e, f, g, h]: &Row, join: impl Fn(f32, f32) -> f32) -> f32 {
    join(join(join(a, e), join(c, g)), join(join(b, f), join(d, h)))
}

/// The sum of a box's sides (its half perimeter, in 2D). Unlike area or volume, it measures flat and thin boxes too.
#[inline(always)]
pub(crate) fn girth<S: Space>(bounds: &Aabb<S>) -> f32 {
    (bounds.max - bounds.min).dot(Linear::splat(1.0))
}

/// Eight boxes in registers.
#[derive(Clone, Copy)]
pub(crate) struct Boxes<S: Space, W: Wide> {
    min: Vect<S, W>,
    max: Vect<S, W>,
}

impl<S: Space, W: Wide> Boxes<S, W> {
    /// One box in every lane.
    #[inline(always)]
    pub fn splat(bounds: &Aabb<S>) -> Self {
        Self { min: Linear::broadcast(bounds.min), max: Linear::broadcast(bounds.max) }
    }

    #[inline(always)]
    pub fn load(block: &BoxBlock<S>) -> Self {
        let mut boxes = Self { min: Linear::zero(), max: Linear::zero() };
        for axis in 0..S::DIM {
            (boxes.min[axis], boxes.max[axis]) = (W::load(block.min(axis)), W::load(block.max(axis)));
        }
        boxes
    }

    /// The lanes in which the two overlap.
    #[inline(always)]
    pub fn overlaps(&self, other: &Self) -> u8 {
        let mut mask = self.min[0].not_above(other.max[0]) & other.min[0].not_above(self.max[0]);
        for axis in 1..S::DIM {
            mask = mask & self.min[axis].not_above(other.max[axis]) & other.min[axis].not_above(self.max[axis]);
        }
        W::bits(mask)
    }

    /// The lanes of `block` that these overlap.
    #[inline(always)]
    pub fn meets(&self, block: &BoxBlock<S>) -> u8 {
        self.overlaps(&Self::load(block))
    }
}
