//! Sweep-and-prune (SAP): finds the new overlaps of one region's *seekers*, the boxes that have moved or arrived.
//!
//! ```text
//!   axis ───────────────────────────────────────────▶
//!   blocks swept     [ 0 ][ 1 ][ 2 ][ 3 ][ 4 ][ 5 ]
//!   seekers              ├─a─┤   ├──b──┤ ├c┤
//!   active at            a    a b    b    c
//! ```
//!
//! The sweep passes over a region's blocks in sorted order. At each, the seekers that reach into the block are
//! *active*, and each is tested against its eight boxes at once, both as they are and as they were. A pair of two
//! seekers belongs to the one with the lower [`Place`].

use crate::bits::{blocks_of, first, lanes_of, ones};
use crate::block::Boxes;
use crate::broadphase::{Broadphase, STATIC};
use crate::region::{History, Region};
use crate::table::Place;
use crate::tier::Tier;
use scruff_math::prelude::*;
use scruff_math::{Aabb, Kernel, LANES, Wide};
use std::cmp::Ordering;

/// Appends the new pairs that belong to the region at `place`.
pub(crate) struct SweepAndPrune<'a, S: Space> {
    pub broadphase: &'a Broadphase<S>,
    pub place: Place,
    pub packed: &'a mut Option<Packed<S>>,
    pub pairs: &'a mut Vec<(u32, u32)>,
}

/// Space to gather a region's scattered seekers in as few blocks as hold them.
#[derive(Default)]
pub(crate) struct Packed<S: Space> {
    region: Region<S>,
    history: History<S>,
}

/// A region, as one side of a sweep.
struct Side<'a, S: Space> {
    region: &'a Region<S>,
    history: Option<&'a History<S>>,
    place: Place,
    seekers: u64,
}

impl<'a, S: Space> Side<'a, S> {
    #[inline(always)]
    fn new(tier: &'a Tier<S>, number: usize) -> Self {
        let (region, place) = (&tier.regions[number], Place::new(tier.number, number));
        Self { region, history: tier.histories.get(number), place, seekers: region.seekers() }
    }

    /// Whether packing would spare enough blocks to pay.
    #[inline(always)]
    fn is_scattered(&self) -> bool {
        blocks_of(self.seekers).count_ones() > self.seekers.count_ones().div_ceil(LANES as u32) + 1
    }

    /// The seekers alone, in order, in the first slots.
    #[inline(always)]
    fn pack<'b>(&self, Packed { region, history }: &'b mut Packed<S>) -> Side<'b, S> {
        (region.moved, region.fresh) = (u64::MAX, 0);
        for (to, from) in ones(self.seekers).enumerate() {
            region.blocks[to / LANES].set(to, &self.region.get(from));
            history[to / LANES].set(to, &self.region.before(self.history, from / LANES).get(from));
            region.ids[to] = self.region.ids[from];
            region.fresh |= (self.region.fresh >> from & 1) << to;
        }
        Side { region, history: Some(history), place: self.place, seekers: first(self.seekers.count_ones() as usize) }
    }

    /// The bounds of the seekers.
    #[inline(always)]
    fn reach(&self) -> Aabb<S> {
        if self.seekers == self.region.live {
            return self.region.summary.union();
        }
        let mut reach = Aabb::empty();
        for slot in ones(self.seekers) {
            reach = reach.union(&self.region.get(slot));
        }
        reach
    }

    /// Those of `slots` that overlap `bounds`.
    #[inline(always)]
    fn reaching<W: Wide>(&self, slots: u64, bounds: &Aabb<S>) -> u64 {
        let (probe, mut reaching) = (Boxes::<S, W>::splat(bounds), 0);
        for block in ones(blocks_of(slots)) {
            reaching |= u64::from(probe.meets(&self.region.blocks[block % LANES])) << (block * LANES);
        }
        reaching & slots
    }
}

impl<S: Space> Kernel for SweepAndPrune<'_, S> {
    type Output = ();

    #[inline(always)]
    fn run<W: Wide>(self) {
        let Self { broadphase, place, packed, pairs } = self;
        let own = Side::new(broadphase.tier(place), place.region());
        let reach = Boxes::<S, W>::splat(&own.reach());
        let packed = if own.is_scattered() { Some(own.pack(packed.get_or_insert_default())) } else { None };
        let layers = if place.tier() / 2 == STATIC { &broadphase.layers[..STATIC] } else { &broadphase.layers };
        for layer in layers {
            for tier in &layer.tiers {
                tier.bvh.walk(
                    &reach,
                    #[inline(always)]
                    |region, bounds| {
                        let other = Side::new(tier, region);
                        let own = packed.as_ref().filter(|_| other.place != place).unwrap_or(&own);
                        sweep(own, &other, &bounds, &reach, pairs);
                        true
                    },
                );
            }
        }
    }
}

/// Sweeps the seekers of `own`, which lie within `reach`, over `other`, which lies within `bounds`.
#[inline(always)]
fn sweep<S: Space, W: Wide>(
    own: &Side<S>,
    other: &Side<S>,
    bounds: &Aabb<S>,
    reach: &Boxes<S, W>,
    pairs: &mut Vec<(u32, u32)>,
) {
    let (order, resting) = (own.place.cmp(&other.place), other.region.live & !other.seekers);
    let targets = if order == Ordering::Greater { resting } else { other.region.live };
    if targets == 0 {
        return;
    }
    let near = if order == Ordering::Equal { own.seekers } else { own.reaching::<W>(own.seekers, bounds) };
    if near == 0 {
        return;
    }
    let mut own_before = [&own.region.summary; LANES];
    for block in 0..LANES {
        own_before[block] = own.region.before(own.history, block);
    }
    for block in ones(reach.meets(&other.region.summary) & blocks_of(targets)) {
        // Within a region, seekers look back only for boxes that will not look forward for them.
        let looks_only_forward = order == Ordering::Equal && lanes_of(resting, block) == 0;
        let candidates = if looks_only_forward { near & first((block + 1) * LANES) } else { near };
        let active = own.reaching::<W>(candidates, &other.region.summary.get(block));
        let now = Boxes::<S, W>::load(&other.region.blocks[block % LANES]);
        let before = Boxes::<S, W>::load(other.region.before(other.history, block));
        let (lanes, old_lanes) = (lanes_of(targets, block), !lanes_of(other.region.fresh, block));
        for slot in ones(active) {
            let overlaps = now.overlaps(&Boxes::splat(&own.region.get(slot)));
            let overlapped = before.overlaps(&Boxes::splat(&own_before[slot / LANES % LANES].get(slot)));
            let known = if own.region.fresh >> slot & 1 == 0 { overlapped & old_lanes } else { 0 };
            let mut new = overlaps & !known & lanes;
            if new != 0 {
                if order == Ordering::Equal {
                    new &= lanes_of(resting | !first(slot + 1), block);
                }
                for lane in ones(new) {
                    let (a, b) = (own.region.ids[slot], other.region.ids[block * LANES + lane]);
                    pairs.push((a.min(b), a.max(b)));
                }
            }
        }
    }
}
