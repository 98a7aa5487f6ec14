//! The table of boxes by id: the bounds of each, and its place in the regions.

use scruff_math::prelude::*;
use scruff_math::{Aabb, Vect, clone_in_place};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// A tier (3 bits), a region in it (23) and a slot in that (6). Places are ordered in the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place(u32);

impl Place {
    pub const TIERS: usize = 6;
    const NOWHERE: Self = Self(u32::MAX);

    /// The first slot of a region.
    #[inline(always)]
    pub fn new(tier: usize, region: usize) -> Self {
        Self((tier << 29 | region << 6) as u32)
    }

    #[inline(always)]
    pub fn with_slot(self, slot: usize) -> Self {
        Self(self.0 & !63 | slot as u32)
    }

    #[inline(always)]
    pub fn tier(self) -> usize {
        (self.0 >> 29) as usize
    }

    #[inline(always)]
    pub fn region(self) -> usize {
        (self.0 << 3 >> 9) as usize
    }

    #[inline(always)]
    pub fn slot(self) -> usize {
        (self.0 & 63) as usize
    }
}

/// A place that the task which sorts its region can rewrite.
#[derive(Debug)]
struct SharedPlace(AtomicU32);

impl Clone for SharedPlace {
    #[inline]
    fn clone(&self) -> Self {
        Self(self.0.load(Relaxed).into())
    }
}

/// Where each box is kept.
#[derive(Clone, Copy, Debug)]
pub struct Places<'a>(&'a [SharedPlace]);

impl Places<'_> {
    #[inline(always)]
    pub(crate) fn of(self, id: u32) -> Option<Place> {
        Some(Place(self.0.get(id as usize)?.0.load(Relaxed))).filter(|&place| place != Place::NOWHERE)
    }
}

/// Where a box was when pairs were last found: an index into [`BoxTable::pasts`], or one of two special values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Past(u32);

impl Past {
    /// Where it is now.
    pub const STILL: Self = Self(u32::MAX);
    /// Nowhere, so all its overlaps are new.
    pub const FRESH: Self = Self(u32::MAX - 1);
}

/// A box on its way into a region.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Member<S: Space> {
    pub center: Vect<S>,
    pub id: u32,
    pub past: Past,
}

clone_in_place! {
    #[derive(Debug, Default)]
    pub(crate) struct BoxTable<S: Space> {
        pub bounds: Vec<Aabb<S>>,
        places: Vec<SharedPlace>,
        /// The former bounds of members that are between regions. Empty between calls.
        pub pasts: Vec<Aabb<S>>,
    }
}

impl<S: Space> BoxTable<S> {
    pub fn insert(&mut self, id: u32, bounds: Aabb<S>) {
        if id as usize >= self.bounds.len() {
            self.bounds.resize(id as usize + 1, Aabb::empty());
            self.places.resize(id as usize + 1, SharedPlace(Place::NOWHERE.0.into()));
        }
        self.bounds[id as usize] = bounds;
    }

    pub fn remove(&mut self, id: u32) {
        self.bounds[id as usize] = Aabb::empty();
        self.set_place(id, Place::NOWHERE);
    }

    /// Cuts off the ids after the last that has a box. No member may be between regions.
    pub fn trim(&mut self) {
        let end = (0..self.bounds.len()).rfind(|&id| self.place(id as u32).is_some()).map_or(0, |last| last + 1);
        self.bounds.truncate(end);
        self.places.truncate(end);
        self.pasts.clear();
    }

    #[inline(always)]
    pub fn place(&self, id: u32) -> Option<Place> {
        Places(&self.places).of(id)
    }

    pub fn lend(&mut self) -> (&mut [Aabb<S>], Places<'_>) {
        (&mut self.bounds, Places(&self.places))
    }

    #[inline(always)]
    pub fn set_place(&self, id: u32, place: Place) {
        self.places[id as usize].0.store(place.0, Relaxed);
    }

    /// A box as regions keep it. One with a NaN or a negative side is empty, so that it spoils no union.
    #[inline(always)]
    pub fn sound_bounds(&self, id: u32) -> Aabb<S> {
        let bounds = &self.bounds[id as usize];
        if bounds.overlaps(bounds) { *bounds } else { Aabb::empty() }
    }

    #[inline]
    pub fn member(&self, id: u32, past: Past) -> Member<S> {
        Member { center: self.bounds[id as usize].center(), id, past }
    }

    /// Keeps the former bounds of a member while it is between regions.
    pub fn remember(&mut self, bounds: Aabb<S>) -> Past {
        self.pasts.push(bounds);
        Past(self.pasts.len() as u32 - 1)
    }

    /// The former bounds of a member that has moved.
    #[inline(always)]
    pub fn recall(&self, past: Past) -> Option<&Aabb<S>> {
        self.pasts.get(past.0 as usize)
    }
}
