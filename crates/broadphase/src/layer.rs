//! The boxes of one class, and the upkeep that keeps their regions compact.
//!
//! Regions grow as their members wander, and sweeps slow down. There are two remedies, and both follow the movers:
//!
//! - Where many boxes move, the time lost to growth is added up. Once it would have paid for a partition, each
//!   cluster of busy regions gets one.
//! - A region that a few boxes have stretched gives up its *strays*, the outermost members, which join the regions
//!   that suit them.

use crate::bits::ones;
use crate::block::girth;
use crate::region::{Region, SLOTS};
use crate::table::{BoxTable, Member, Place};
use crate::tier::Tier;
use scruff_math::prelude::*;
use scruff_math::{Vect, clone_in_place};
use scruff_tasks::Scheduler;

/// A box this many times the median girth is outsized: it would stretch an ordinary region.
const OUTSIZED: f32 = 8.0;
/// The boxes sampled for the median girth.
const SAMPLES: usize = 31;
/// The growth in girth at which a region gives up its strays.
const GROWN: f32 = 1.5;
/// The growth in girth that costs a sweep nothing worth counting.
const HARMLESS: f32 = 1.05;
/// The growth in girth past which a region must have been stretched by strays, which is no reason for a partition.
const HOPELESS: f32 = 2.5;
/// The growth, summed over movers and steps, that costs as much as partitioning one box.
const PARTITION_COST: f32 = 0.4;
/// A region with this many movers is busy.
const BUSY: u32 = 4;
/// A member is a stray when its squared distance from the region's middle is this many times the mean.
const STRAY: f32 = 1.5;
/// A region with fewer members is dissolved into its neighbours.
const SPARSE: usize = 12;
/// The growth in numbers at which an insertion partitions the layer afresh, and finds its median girth again.
const OUTGROWN: usize = 8;

clone_in_place! {
    #[derive(Debug)]
    pub(crate) struct Layer<S: Space> {
        /// The ordinary boxes and the outsized ones.
        pub tiers: [Tier<S>; 2],
        pub len: usize,
        /// The girth above which a box is outsized.
        outsized_girth: f32,
        /// The number of boxes at the last rebuild.
        built_len: usize,
        /// The boxes inserted since the last upkeep.
        newcomers: usize,
        /// The growth of busy regions since they were partitioned, summed over movers and steps.
        waste: f32,
        /// Members between regions. Empty between calls.
        loose: Vec<Member<S>>,
        /// The regions that have given up strays, by tier. Empty between calls.
        shrunk: Vec<Place>,
    }
}

impl<S: Space> Layer<S> {
    pub fn new(number: usize) -> Self {
        Self {
            tiers: [Tier::new(2 * number), Tier::new(2 * number + 1)],
            len: 0,
            outsized_girth: f32::INFINITY,
            built_len: 0,
            newcomers: 0,
            waste: 0.0,
            loose: Vec::new(),
            shrunk: Vec::new(),
        }
    }

    pub fn insert(&mut self, member: Member<S>, table: &mut BoxTable<S>) {
        self.len += 1;
        self.newcomers += 1;
        self.add_to_tier(member, table);
        if self.len > SLOTS.max(OUTGROWN.saturating_mul(self.built_len)) {
            self.rebuild(table, &mut Scheduler::alone());
        }
        table.pasts.clear();
    }

    pub fn remove(&mut self, place: Place) {
        self.len -= 1;
        self.tiers[place.tier() % 2].vacate(place.region(), 1 << place.slot());
    }

    /// Readies the regions for a sweep.
    pub fn upkeep(&mut self, table: &mut BoxTable<S>, scheduler: &mut Scheduler) {
        if self.tiers.iter().map(Tier::regions_in_use).sum::<usize>() > 1 {
            self.compact(table, scheduler);
            table.pasts.clear();
        }
        self.newcomers = 0;
        for tier in self.tiers.iter_mut().filter(|tier| !tier.changed.is_empty()) {
            tier.tidy(table, &mut self.loose, scheduler);
        }
    }

    fn add_to_tier(&mut self, member: Member<S>, table: &mut BoxTable<S>) {
        let tier = self.tier_for(member.id, table);
        self.tiers[tier].insert(member, table, &mut self.loose);
    }

    fn tier_for(&self, id: u32, table: &BoxTable<S>) -> usize {
        usize::from(girth(&table.bounds[id as usize]) > self.outsized_girth)
    }

    fn compact(&mut self, table: &mut BoxTable<S>, scheduler: &mut Scheduler) {
        let busy = self.add_up_waste();
        let is_due = busy > 0 && self.waste > PARTITION_COST * busy as f32;
        if self.newcomers > self.len / 2 || (is_due && busy > self.len / 2) {
            return self.rebuild(table, scheduler);
        }
        if is_due {
            for tier in &mut self.tiers {
                for &number in &tier.changed {
                    let region = &mut tier.regions[number as usize];
                    region.is_due = is_busy(region);
                }
                tier.repartition_due(table, &mut self.loose, scheduler);
            }
            self.waste = 0.0;
        }
        self.move_strays(table);
    }

    /// Adds this step's growth of busy regions to `waste`, and gives the number of boxes in busy regions.
    fn add_up_waste(&mut self) -> usize {
        let mut busy = 0;
        for tier in &mut self.tiers {
            for &number in &tier.changed {
                let (region, girth) = (&mut tier.regions[number as usize], girth(&tier.bvh.bounds_of(number as usize)));
                region.built_girth = region.built_girth.at_most(girth);
                if is_busy(region) {
                    let growth = (girth / region.built_girth).clamped(HARMLESS, HOPELESS) - HARMLESS;
                    self.waste += growth * region.moved.count_ones() as f32;
                    busy += region.len();
                }
            }
        }
        busy
    }

    /// Takes the strays out of regions that have grown, dissolves sparse regions, and inserts those boxes again.
    fn move_strays(&mut self, table: &mut BoxTable<S>) {
        for tier in 0..2 {
            for index in 0..self.tiers[tier].changed.len() {
                let region = self.tiers[tier].changed[index] as usize;
                let leaving = self.leavers(tier, region, table);
                if leaving != 0 {
                    self.tiers[tier].copy_members(region, leaving, table, &mut self.loose);
                    self.tiers[tier].vacate(region, leaving);
                }
            }
        }
        while let Some(member) = self.loose.pop() {
            self.add_to_tier(member, table);
        }
        for place in self.shrunk.drain(..) {
            self.tiers[place.tier()].settle(place.region());
        }
    }

    /// The slots whose members should look for another region.
    fn leavers(&mut self, tier: usize, number: usize, table: &BoxTable<S>) -> u64 {
        let has_neighbours = self.tiers[tier].regions_in_use() > 1;
        let girth = girth(&self.tiers[tier].bvh.bounds_of(number));
        let region = &mut self.tiers[tier].regions[number];
        if region.len() < SPARSE && has_neighbours {
            return region.live;
        }
        region.settled_girth = region.settled_girth.at_most(girth);
        if girth <= GROWN * region.settled_girth || region.live == 0 {
            return 0;
        }
        self.shrunk.push(Place::new(tier, number));
        let region = &self.tiers[tier].regions[number];
        let misfits = ones(region.live).filter(|&slot| self.tier_for(region.ids[slot], table) != tier);
        misfits.fold(if has_neighbours { strays(region) } else { 0 }, |slots, slot| slots | 1 << slot)
    }

    /// Partitions every box afresh.
    pub fn rebuild(&mut self, table: &mut BoxTable<S>, scheduler: &mut Scheduler) {
        let mut loose = std::mem::take(&mut self.loose);
        loose.reserve(self.len);
        for tier in &self.tiers {
            for (number, region) in tier.regions.iter().enumerate() {
                tier.copy_members(number, region.live, table, &mut loose);
            }
        }
        self.outsized_girth = if self.len <= SLOTS { f32::INFINITY } else { OUTSIZED * median_girth(&loose, table) };
        let mut ordinary = loose.len();
        for index in (0..loose.len()).rev() {
            if self.tier_for(loose[index].id, table) == 1 {
                ordinary -= 1;
                loose.swap(index, ordinary);
            }
        }
        self.tiers[1].rebuild(&mut loose, ordinary, table, scheduler);
        self.tiers[0].rebuild(&mut loose, 0, table, scheduler);
        (self.loose, self.built_len, self.newcomers, self.waste) = (loose, self.len, 0, 0.0);
    }
}

fn is_busy<S: Space>(region: &Region<S>) -> bool {
    region.moved.count_ones() >= BUSY
}

/// The slots whose members lie far from the region's middle.
fn strays<S: Space>(region: &Region<S>) -> u64 {
    let share = 1.0 / region.len() as f32;
    let center = |slot| region.get(slot).center();
    let middle = ones(region.live).fold(Vect::<S>::zero(), |sum, slot| sum + center(slot)) * share;
    let mut squares = [0.0; SLOTS];
    ones(region.live).for_each(|slot| squares[slot] = (center(slot) - middle).length_squared());
    let limit = STRAY * share * squares.iter().sum::<f32>();
    (0..SLOTS).fold(0, |slots, slot| slots | u64::from(squares[slot] > limit) << slot)
}

fn median_girth<S: Space>(members: &[Member<S>], table: &BoxTable<S>) -> f32 {
    let girth_of = |sample: usize| girth(&table.bounds[members[sample * (members.len() / SAMPLES)].id as usize]);
    let mut girths: [u32; SAMPLES] = std::array::from_fn(|sample| girth_of(sample).at_least(0.0).to_bits());
    f32::from_bits(*girths.select_nth_unstable(SAMPLES / 2).1)
}
