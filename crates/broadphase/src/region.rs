//! Up to 64 neighbouring boxes, sorted along one axis in blocks of eight.

use crate::bits::{blocks_of, first, lanes_of, ones};
use crate::block::{BoxBlock, girth, reduce};
use crate::partition::widest_axis;
use crate::table::{BoxTable, Member, Past, Place};
use scruff_math::prelude::*;
use scruff_math::{Aabb, LANES, Vect};

/// The most boxes in a region: one bit of a `u64` each.
pub(crate) const SLOTS: usize = LANES * LANES;

/// How far the blocks may run into each other before the region is sorted again. A sweep takes a block at a time
/// and goes by the blocks' true extents, so slight disorder costs less than sorting.
const DISORDER: f32 = 1.15;

/// A box for each slot.
pub(crate) type Blocks<S> = [BoxBlock<S>; LANES];

/// A region's boxes as they were when pairs were last found. Only the blocks that hold a mover are valid.
pub(crate) type History<S> = Blocks<S>;

/// The masks have a bit for each slot.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct Region<S: Space> {
    pub live: u64,
    /// Slots whose bounds have changed since pairs were last found.
    pub moved: u64,
    /// Slots that have been inserted or refreshed since then.
    pub fresh: u64,
    /// Slots whose new bounds are in the table, and not yet here.
    pub pending: u64,
    /// The least girth that the region has had since a partition made it.
    pub built_girth: f32,
    /// The least girth that it has had since then, or since its outlying boxes last moved to other regions.
    pub settled_girth: f32,
    /// The least that [`Region::spread`] has been since the last sort.
    sorted_spread: f32,
    axis: u8,
    /// Whether the order is to be checked before the next sweep.
    pub untidy: bool,
    /// Whether it is in its tier's list of changed regions.
    pub listed: bool,
    /// Whether it waits to be partitioned afresh with its neighbours.
    pub is_due: bool,
    /// The bounds of each block.
    pub summary: BoxBlock<S>,
    pub ids: [u32; SLOTS],
    pub blocks: Blocks<S>,
}

impl<S: Space> Default for Region<S> {
    fn default() -> Self {
        Self {
            live: 0,
            moved: 0,
            fresh: 0,
            pending: 0,
            built_girth: 0.0,
            settled_girth: 0.0,
            sorted_spread: 0.0,
            axis: 0,
            untidy: false,
            listed: false,
            is_due: false,
            summary: BoxBlock::default(),
            ids: [0; SLOTS],
            blocks: [BoxBlock::default(); LANES],
        }
    }
}

impl<S: Space> Region<S> {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.live.count_ones() as usize
    }

    #[inline(always)]
    pub fn get(&self, slot: usize) -> Aabb<S> {
        self.blocks[slot / LANES % LANES].get(slot)
    }

    /// The slots that look for new pairs. Once most have changed, it is cheaper that all do: then no other region
    /// needs to look at this one for those that have not.
    #[inline(always)]
    pub fn seekers(&self) -> u64 {
        let changed = self.moved | self.fresh;
        if 2 * changed.count_ones() > self.live.count_ones() { self.live } else { changed }
    }

    /// A block as it was when pairs were last found, but for its fresh lanes.
    #[inline(always)]
    pub fn before<'a>(&'a self, history: Option<&'a History<S>>, block: usize) -> &'a BoxBlock<S> {
        &history.filter(|_| lanes_of(self.moved, block) != 0).unwrap_or(&self.blocks)[block % LANES]
    }

    /// The box in `slot`, with where it was when pairs were last found, ready to be put in another region.
    pub fn member(&self, history: Option<&History<S>>, slot: usize, table: &mut BoxTable<S>) -> Member<S> {
        let past = match (self.fresh >> slot & 1, self.moved >> slot & 1) {
            (0, 0) => Past::STILL,
            (0, _) => table.remember(self.before(history, slot / LANES).get(slot)),
            _ => Past::FRESH,
        };
        table.member(self.ids[slot], past)
    }

    /// The sum of the blocks' lengths along the axis. It grows, and a sweep's cost with it, as the order decays.
    #[inline(always)]
    fn spread(&self) -> f32 {
        let (min, max) = (self.summary.min(self.axis.into()), self.summary.max(self.axis.into()));
        reduce(&std::array::from_fn(|block| (max[block] - min[block]).at_least(0.0)), |a, b| a + b)
    }
}

/// A region and its history, to be changed. A tier in which nothing has ever moved keeps no history.
pub(crate) struct RegionMut<'a, S: Space> {
    pub region: &'a mut Region<S>,
    pub history: Option<&'a mut History<S>>,
    pub place: Place,
}

impl<S: Space> RegionMut<'_, S> {
    /// Replaces the contents with at most [`SLOTS`] members.
    pub fn fill(&mut self, members: &[Member<S>], table: &BoxTable<S>) {
        *self.region = Region { listed: self.region.listed, ..Region::default() };
        let mut order = [0; SLOTS];
        let order = &mut order[..members.len()];
        self.region.axis =
            sort_along_widest::<S>(0..members.len(), |index| (members[index].center, members[index].id), order);
        for (slot, &index) in order.iter().enumerate() {
            self.put(slot, &members[usize::from(index)], table);
        }
        self.summarize(self.region.live);
        let region = &mut *self.region;
        let girth = girth(&region.summary.union());
        (region.built_girth, region.settled_girth, region.sorted_spread) = (girth, girth, region.spread());
    }

    /// Adds a member to a region that is not full.
    #[inline]
    pub fn push(&mut self, member: &Member<S>, table: &BoxTable<S>) {
        let slot = self.region.live.trailing_ones() as usize;
        let bounds = self.put(slot, member, table);
        let summary = &mut self.region.summary;
        summary.set(slot / LANES, &summary.get(slot / LANES).union(&bounds));
    }

    /// Empties `slots`.
    pub fn vacate(&mut self, slots: u64) {
        let region = &mut *self.region;
        for slot in ones(slots) {
            region.blocks[slot / LANES].set(slot, &Aabb::empty());
        }
        (region.live, region.moved, region.fresh) =
            (region.live & !slots, region.moved & !slots, region.fresh & !slots);
        self.summarize(slots);
    }

    /// Takes the bounds of `slots` from the table.
    #[inline(always)]
    pub fn update(&mut self, slots: u64, table: &BoxTable<S>) {
        self.mark_moved(slots);
        for slot in ones(slots) {
            self.region.blocks[slot / LANES].set(slot, &table.sound_bounds(self.region.ids[slot]));
        }
        self.summarize(slots);
    }

    /// Sorts the region if its order has decayed.
    #[inline(always)]
    pub fn tidy(&mut self, table: &BoxTable<S>) {
        let region = &mut *self.region;
        let (spread, blocks) = (region.spread(), blocks_of(region.live).count_ones() as usize);
        let is_sparse = blocks > region.len().div_ceil(LANES) + 1;
        region.sorted_spread = region.sorted_spread.at_most(spread);
        region.untidy = false;
        if is_sparse || (blocks > 1 && spread > DISORDER * region.sorted_spread) {
            self.sort(table);
        }
    }

    #[inline(always)]
    fn put(&mut self, slot: usize, member: &Member<S>, table: &BoxTable<S>) -> Aabb<S> {
        let (bounds, past, block) = (table.sound_bounds(member.id), table.recall(member.past), slot / LANES);
        if past.is_some() {
            self.mark_moved(1 << slot);
        }
        let region = &mut *self.region;
        if let Some(history) = self.history.as_mut().filter(|_| lanes_of(region.moved, block) != 0) {
            history[block].set(slot, past.unwrap_or(&bounds));
        }
        region.blocks[block].set(slot, &bounds);
        region.ids[slot] = member.id;
        table.set_place(member.id, self.place.with_slot(slot));
        region.live |= 1 << slot;
        region.fresh |= u64::from(member.past == Past::FRESH) << slot;
        bounds
    }

    #[inline(always)]
    fn mark_moved(&mut self, slots: u64) {
        self.record_history(slots);
        self.region.moved |= slots;
    }

    /// Makes the history valid for the blocks that hold `slots`.
    #[inline(always)]
    fn record_history(&mut self, slots: u64) {
        if let Some(history) = &mut self.history {
            for block in ones(blocks_of(slots) & !blocks_of(self.region.moved)) {
                history[block] = self.region.blocks[block];
            }
        }
    }

    #[inline(always)]
    fn summarize(&mut self, slots: u64) {
        for block in ones(blocks_of(slots)) {
            self.region.summary.set(block, &self.region.blocks[block].union());
        }
    }

    /// Packs the members into the first slots, in order along the axis on which they are most spread out.
    #[inline(never)]
    fn sort(&mut self, table: &BoxTable<S>) {
        let mut order = [0; SLOTS];
        let order = &mut order[..self.region.len()];
        let center_and_id = |slot| (self.region.get(slot).center(), self.region.ids[slot]);
        self.region.axis = sort_along_widest::<S>(ones(self.region.live), center_and_id, order);
        if self.region.moved != 0 {
            self.record_history(self.region.live);
            self.history.iter_mut().for_each(|history| permute(history, order));
        }
        let region = &mut *self.region;
        permute(&mut region.blocks, order);
        let (ids, was_live, moved, fresh) = (region.ids, region.live, region.moved, region.fresh);
        (region.live, region.moved, region.fresh) = (first(order.len()), 0, 0);
        for (slot, &from) in order.iter().enumerate() {
            region.ids[slot] = ids[usize::from(from) % SLOTS];
            region.moved |= (moved >> from & 1) << slot;
            region.fresh |= (fresh >> from & 1) << slot;
            table.set_place(region.ids[slot], self.place.with_slot(slot));
        }
        self.summarize(was_live | self.region.live);
        self.region.sorted_spread = self.region.spread();
    }
}

/// Writes `items`, which are below [`SLOTS`], to `order` by where their centres lie along the axis on which those are
/// most spread out, and gives that axis.
#[inline(always)]
fn sort_along_widest<S: Space>(
    items: impl Iterator<Item = usize> + Clone,
    center_and_id: impl Fn(usize) -> (Vect<S>, u32),
    order: &mut [u8],
) -> u8 {
    let centers = Aabb::<S>::of_points(items.clone().map(|item| center_and_id(item).0));
    let axis = widest_axis(&centers);
    let mut keys = [0; SLOTS];
    let keys = &mut keys[..order.len()];
    for (key, item) in keys.iter_mut().zip(items) {
        // The bits of a float that is not negative rise with it. The id breaks ties.
        let (center, id) = center_and_id(item);
        let offset = (center[axis] - centers.min[axis]).at_least(0.0);
        *key = u64::from(offset.to_bits() >> 6) << 38 | u64::from(id) << 6 | item as u64;
    }
    keys.sort_unstable();
    for (item, key) in order.iter_mut().zip(keys) {
        *item = (*key % SLOTS as u64) as u8;
    }
    axis as u8
}

/// Puts the box from slot `order[i]` in slot `i`, and empties the rest.
fn permute<S: Space>(blocks: &mut Blocks<S>, order: &[u8]) {
    let old = std::mem::replace(blocks, [BoxBlock::default(); LANES]);
    for (slot, &from) in order.iter().enumerate() {
        let from = usize::from(from) % SLOTS;
        blocks[slot / LANES % LANES].set(slot, &old[from / LANES].get(from));
    }
}
