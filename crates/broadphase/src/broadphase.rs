//! The public interface, and the order of work in a search for new pairs.

use crate::cast::Cast;
use crate::layer::Layer;
use crate::pairs::PairSorter;
use crate::query::Query;
use crate::sweep::SweepAndPrune;
use crate::table::{BoxTable, Past, Place, Places};
use crate::tier::Tier;
use crate::{Class, Classes, Moved};
use scruff_math::prelude::*;
use scruff_math::{Aabb, Simd, Vect, clone_in_place};
use scruff_tasks::{PerWorker, Scheduler};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

// The layers. A pair of two movers is found from the earlier one.
const MOVING: usize = 0;
const WATCHFUL: usize = 1;
pub(crate) const STATIC: usize = 2;

/// The seekers that are worth a thread.
const SWEEP_GRAIN: usize = 96;
/// What it costs to start on a region, in seekers.
const REGION_COST: usize = 4;

clone_in_place! {
    /// Boxes by id. Every query sees every change at once.
    ///
    /// Ids are the caller's, and should be dense: memory grows with the greatest. A call on an id that is not
    /// there does nothing. Boxes are closed, so two that only touch overlap; one with a NaN or a negative side is
    /// empty. `clone_from` reuses buffers.
    #[doc(alias("SAP", "sweep and prune", "BVH"))]
    #[derive(Debug)]
    pub struct Broadphase<S: Space> {
        pub(crate) layers: [Layer<S>; 3],
        pub(crate) table: BoxTable<S>,
        /// The bounds of an id that is not there.
        nothing: Aabb<S>,
    }
}

/// Working space for [`Broadphase::find_new_pairs`]. It holds no state, and is kept only to save allocations.
#[derive(Debug, Default)]
pub struct Scratch {
    regions: Vec<Place>,
    found: PerWorker<Vec<(u32, u32)>>,
    sorter: PairSorter,
}

impl<S: Space> Default for Broadphase<S> {
    fn default() -> Self {
        Self { layers: [MOVING, WATCHFUL, STATIC].map(Layer::new), table: BoxTable::default(), nothing: Aabb::empty() }
    }
}

impl<S: Space> Broadphase<S> {
    /// The number of boxes.
    pub fn len(&self) -> usize {
        self.layers.iter().map(|layer| layer.len).sum()
    }

    /// Whether there are no boxes.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether `id` has a box.
    #[inline]
    pub fn contains(&self, id: u32) -> bool {
        self.table.place(id).is_some()
    }

    /// A box, or the empty box if `id` has none.
    #[inline(always)]
    pub fn bounds(&self, id: u32) -> &Aabb<S> {
        self.table.bounds.get(id as usize).unwrap_or(&self.nothing)
    }

    /// Adds a box that is not watchful, in place of any that `id` had.
    pub fn insert(&mut self, id: u32, bounds: Aabb<S>, class: Class) {
        self.remove(id);
        self.table.insert(id, bounds);
        let layer = if class == Class::Moving { MOVING } else { STATIC };
        self.layers[layer].insert(self.table.member(id, Past::FRESH), &mut self.table);
    }

    /// Removes a box.
    pub fn remove(&mut self, id: u32) {
        if let Some(place) = self.table.place(id) {
            self.layers[place.tier() / 2].remove(place);
            self.table.remove(id);
        }
    }

    /// Drops the tables that removed boxes have left behind, so that a copy costs less. It visits every box.
    pub fn trim(&mut self) {
        self.layers.iter_mut().for_each(|layer| layer.rebuild(&mut self.table, &mut Scheduler::alone()));
        self.table.trim();
    }

    /// Moves a box.
    pub fn set_bounds(&mut self, id: u32, bounds: Aabb<S>) {
        if let Some(place) = self.table.place(id) {
            self.table.bounds[id as usize] = bounds;
            tier_mut(&mut self.layers, place).update(place, &self.table);
        }
    }

    /// The bounds by id, for moving many boxes several times faster than one by one, and on several threads. Rewrite
    /// only those of ids that have a box, [note](Moved::note) each, and then call [`Broadphase::take_up`].
    pub fn lend_bounds(&mut self) -> (&mut [Aabb<S>], Places<'_>) {
        self.table.lend()
    }

    /// Brings the regions up to date with the bounds that were rewritten through [`Broadphase::lend_bounds`], and
    /// empties the notes.
    pub fn take_up<'a>(&mut self, notes: impl Iterator<Item = &'a mut Moved>, scheduler: &mut Scheduler) {
        let mut moves = 0;
        for (place, slots) in notes.flat_map(Moved::drain) {
            moves += slots.count_ones() as usize;
            tier_mut(&mut self.layers, place).defer_update(place.region(), slots);
        }
        for tier in self.layers.iter_mut().flat_map(|layer| &mut layer.tiers) {
            tier.update_pending(moves, &self.table, scheduler);
        }
    }

    /// Makes the next [`Broadphase::find_new_pairs`] report all of a box's overlaps, as if it had just been inserted.
    pub fn refresh(&mut self, id: u32) {
        if let Some(place) = self.table.place(id) {
            tier_mut(&mut self.layers, place).refresh(place);
        }
    }

    /// Sets whether a static box pairs with other static boxes, as a sensor must. Moving boxes pair with all anyway.
    /// Overlaps that it already had are not new: to hear of those, [`Broadphase::refresh`] it too.
    pub fn set_watchful(&mut self, id: u32, watchful: bool) {
        let (from, to) = if watchful { (STATIC, WATCHFUL) } else { (WATCHFUL, STATIC) };
        if let Some(place) = self.table.place(id).filter(|place| place.tier() / 2 == from) {
            let tier = &self.layers[from].tiers[place.tier() % 2];
            let history = tier.histories.get(place.region());
            let member = tier.regions[place.region()].member(history, place.slot(), &mut self.table);
            self.layers[from].remove(place);
            self.layers[to].insert(member, &mut self.table);
        }
    }

    /// Fills `out` with each pair `(low id, high id)`, once and in order, that overlaps now and did not at the previous
    /// call, or has a side inserted or refreshed since. `accept` is given the ids in the same order, from any thread,
    /// and can leave a pair out. Two static boxes pair only if one is watchful.
    ///
    /// The cost follows the boxes that have changed. The result depends on neither `simd` nor `scheduler`.
    pub fn find_new_pairs(
        &mut self,
        simd: Simd,
        scheduler: &mut Scheduler,
        scratch: &mut Scratch,
        accept: &(dyn Fn(u32, u32) -> bool + Sync),
        out: &mut Vec<(u32, u32)>,
    ) {
        self.find_new_pairs_up_to(usize::MAX, simd, scheduler, scratch, accept, out);
    }

    /// As [`Broadphase::find_new_pairs`], and gives whether it accepted no more than `most`. If there are more it gives up
    /// early, leaves `out` empty, and [refreshes](Broadphase::refresh) every box, so that no overlap is lost.
    pub fn find_new_pairs_up_to(
        &mut self,
        most: usize,
        simd: Simd,
        scheduler: &mut Scheduler,
        scratch: &mut Scratch,
        accept: &(dyn Fn(u32, u32) -> bool + Sync),
        out: &mut Vec<(u32, u32)>,
    ) -> bool {
        out.clear();
        let Scratch { regions, found, sorter } = scratch;
        let cost = self.prepare_sweep(scheduler, regions);
        found.iter_mut().for_each(Vec::clear);
        let grain = SWEEP_GRAIN / (cost / regions.len().max(1)).max(1);
        let total = AtomicUsize::new(0);
        scheduler.for_ranges_with(regions.len(), grain, found, |range, pairs| {
            let (packed, mut seen) = (&mut None, total.load(Relaxed));
            for &place in &regions[range] {
                if seen > most {
                    return;
                }
                let start = pairs.len();
                simd.run(SweepAndPrune { broadphase: self, place, packed, pairs });
                pairs.extract_if(start.., |&mut (low, high)| !accept(low, high)).for_each(drop);
                if let added @ 1.. = pairs.len() - start {
                    seen = total.fetch_add(added, Relaxed) + added;
                }
            }
        });
        if total.into_inner() > most {
            self.layers.iter_mut().flat_map(|layer| &mut layer.tiers).for_each(Tier::refresh_all);
            return false;
        }
        found.iter().for_each(|pairs| out.extend_from_slice(pairs));
        sorter.sort(out, self.table.bounds.len());
        self.layers.iter_mut().flat_map(|layer| &mut layer.tiers).for_each(Tier::forget_changes);
        true
    }

    /// Does the upkeep, lists the regions that have seekers, and gives the cost of sweeping them.
    fn prepare_sweep(&mut self, scheduler: &mut Scheduler, regions: &mut Vec<Place>) -> usize {
        regions.clear();
        let mut cost = 0;
        for layer in self.layers.iter_mut().filter(|layer| layer.tiers.iter().any(|tier| !tier.changed.is_empty())) {
            layer.upkeep(&mut self.table, scheduler);
            for tier in &layer.tiers {
                for &region in &tier.changed {
                    let seekers = tier.regions[region as usize].seekers();
                    if seekers != 0 {
                        regions.push(Place::new(tier.number, region as usize));
                        cost += REGION_COST + seekers.count_ones() as usize;
                    }
                }
            }
        }
        cost
    }

    /// Visits each box of `classes` that overlaps `bounds`, in no set order, for as long as `visit` returns true.
    #[inline]
    pub fn query(&self, simd: Simd, bounds: &Aabb<S>, classes: Classes, visit: &mut dyn FnMut(u32) -> bool) {
        simd.run(Query { layers: self.layers_of(classes), bounds, visit });
    }

    /// Visits each box of `classes` that a box of `half_extents` (zero for a ray) meets on its way from `origin` by
    /// `travel`, roughly from near to far, and perhaps one that it misses by a rounding error.
    ///
    /// `visit` returns the fraction of `travel` past which nothing more is wanted, or a negative number to stop.
    /// Boxes entered at exactly that fraction are still visited. A cast that is not finite meets nothing.
    #[inline]
    pub fn cast(
        &self,
        simd: Simd,
        origin: Vect<S>,
        half_extents: Vect<S>,
        travel: Vect<S>,
        classes: Classes,
        visit: &mut dyn FnMut(u32) -> f32,
    ) {
        if origin.is_finite() && half_extents.is_finite() && travel.is_finite() {
            simd.run(Cast { layers: self.layers_of(classes), origin, half_extents, travel, visit });
        }
    }

    #[inline(always)]
    fn layers_of(&self, classes: Classes) -> &[Layer<S>] {
        let first = if classes.contains(Class::Moving) { MOVING } else { WATCHFUL };
        let last = if classes.contains(Class::Static) { STATIC } else { MOVING };
        &self.layers[first..last + 1]
    }

    #[inline(always)]
    pub(crate) fn tier(&self, place: Place) -> &Tier<S> {
        &self.layers[place.tier() / 2].tiers[place.tier() % 2]
    }
}

#[inline(always)]
fn tier_mut<S: Space>(layers: &mut [Layer<S>; 3], place: Place) -> &mut Tier<S> {
    &mut layers[place.tier() / 2].tiers[place.tier() % 2]
}
