//! Regions of boxes of one class and of like size, and their BVH.

use crate::bits::ones;
use crate::block::girth;
use crate::bvh::{MAX_HEIGHT, RegionBvh};
use crate::partition::{Runs, partition, partition_with};
use crate::region::{History, Region, RegionMut, SLOTS};
use crate::share::Share;
use crate::table::{BoxTable, Member, Past, Place};
use scruff_math::prelude::*;
use scruff_math::{Aabb, clone_in_place};
use scruff_tasks::Scheduler;

/// The most members that a rebuild gives a region, which leaves room for newcomers.
const FILL: usize = 56;
/// The regions to fill or sort that are worth a thread.
const SORT_GRAIN: usize = 16;
/// The boxes to move that are worth a thread.
const MOVE_GRAIN: usize = 256;
/// The changes for each region after which the BVH is built afresh, since regions drift past each other.
const BVH_LIFE: usize = 64;

clone_in_place! {
    #[derive(Debug, Default)]
    pub(crate) struct Tier<S: Space> {
        /// Its number in a [`Place`].
        pub number: usize,
        pub regions: Vec<Region<S>>,
        /// One for each region, or none if nothing here has ever moved.
        pub histories: Vec<History<S>>,
        pub bvh: RegionBvh<S>,
        /// The regions touched since pairs were last found. Some may since have been freed.
        pub changed: Vec<u32>,
        /// The regions for the parallel loop at hand. Empty between calls.
        chosen: Vec<u32>,
        free: Vec<u32>,
        /// The changes to regions since the BVH was built.
        bvh_age: usize,
        /// The region that the last box joined. Boxes tend to come in rows.
        latest: usize,
    }
}

impl<S: Space> Tier<S> {
    pub fn new(number: usize) -> Self {
        Self { number, ..Self::default() }
    }

    pub fn regions_in_use(&self) -> usize {
        self.regions.len() - self.free.len()
    }

    /// Puts a member in the region that suits it best. `loose` is working space, and is left as it was.
    pub fn insert(&mut self, member: Member<S>, table: &mut BoxTable<S>, loose: &mut Vec<Member<S>>) {
        if table.recall(member.past).is_some() {
            self.keep_history();
        }
        let bounds = table.sound_bounds(member.id);
        let latest = Some(self.latest).filter(|&latest| self.bvh.nearly_holds(latest, &bounds));
        match latest.or_else(|| self.bvh.best_region(&bounds)) {
            None => self.open_region(&[member], None, table),
            Some(region) if self.regions[region].live == u64::MAX => self.split(region, member, table, loose),
            Some(region) => {
                self.edit(region).push(&member, table);
                self.bvh.widen(region, &bounds);
                self.latest = region;
            }
        }
    }

    /// Shares a full region's members and a newcomer between it and a new region.
    fn split(&mut self, region: usize, newcomer: Member<S>, table: &mut BoxTable<S>, loose: &mut Vec<Member<S>>) {
        let (start, halves) = (loose.len(), Runs { members: SLOTS + 1, count: 2 });
        loose.push(newcomer);
        self.copy_members(region, u64::MAX, table, loose);
        let members = &mut loose[start..];
        partition(members, halves);
        self.edit(region).fill(&members[halves.range(0)], table);
        self.refit(region);
        self.open_region(&members[halves.range(1)], Some(region), table);
        loose.truncate(start);
        if self.bvh.height() > MAX_HEIGHT {
            self.rebuild_bvh(loose);
        }
    }

    fn open_region(&mut self, members: &[Member<S>], beside: Option<usize>, table: &BoxTable<S>) {
        let region = self.free.pop().map_or(self.regions.len(), |region| region as usize);
        self.resize(self.regions.len().max(region + 1));
        self.edit(region).fill(members, table);
        self.bvh.attach(region, self.regions[region].summary.union(), beside);
    }

    /// Appends the members in a region's `slots` to `loose`.
    pub fn copy_members(&self, region: usize, slots: u64, table: &mut BoxTable<S>, loose: &mut Vec<Member<S>>) {
        let (region, history) = (&self.regions[region], self.histories.get(region));
        loose.extend(ones(slots).map(|slot| region.member(history, slot, table)));
    }

    /// Empties some of a region's live slots, and frees it if no others are left.
    pub fn vacate(&mut self, region: usize, slots: u64) {
        self.edit(region).vacate(slots);
        if self.regions[region].live != 0 {
            return self.refit(region);
        }
        self.bvh.detach(region);
        self.free.push(region as u32);
    }

    pub fn refresh(&mut self, place: Place) {
        self.regions[place.region()].fresh |= 1 << place.slot();
        self.list(place.region());
    }

    pub fn refresh_all(&mut self) {
        for region in 0..self.regions.len() {
            self.regions[region].fresh = self.regions[region].live;
            self.list(region);
        }
    }

    /// Takes one box's bounds from the table.
    pub fn update(&mut self, place: Place, table: &BoxTable<S>) {
        self.keep_history();
        self.edit(place.region()).update(1 << place.slot(), table);
        self.refit(place.region());
    }

    /// Notes that the bounds of a region's `slots` are to be taken from the table by [`Tier::update_pending`].
    #[inline(always)]
    pub fn defer_update(&mut self, region: usize, slots: u64) {
        let pending = &mut self.regions[region].pending;
        if *pending == 0 {
            self.chosen.push(region as u32);
        }
        *pending |= slots;
    }

    /// Does the deferred updates, of which there are at most `moves`.
    #[inline]
    pub fn update_pending(&mut self, moves: usize, table: &BoxTable<S>, scheduler: &mut Scheduler) {
        if self.chosen.is_empty() {
            return;
        }
        self.keep_history();
        let moves_per_region = (moves / self.chosen.len()).min(SLOTS);
        self.share().for_each(scheduler, MOVE_GRAIN / (moves_per_region + 4), |mut edit| {
            let slots = std::mem::take(&mut edit.region.pending);
            edit.update(slots, table);
            edit.tidy(table);
        });
        while let Some(region) = self.chosen.pop() {
            self.list(region as usize);
            self.refit(region as usize);
        }
    }

    /// Sorts the regions that need it, and renews the BVH if it is due.
    pub fn tidy(&mut self, table: &BoxTable<S>, loose: &mut Vec<Member<S>>, scheduler: &mut Scheduler) {
        self.chosen.extend(self.changed.iter().filter(|&&region| self.regions[region as usize].untidy));
        self.share().for_each(scheduler, SORT_GRAIN, |mut edit| edit.tidy(table));
        self.chosen.clear();
        self.bvh_age += self.changed.len();
        if self.bvh.height() > 1 && self.bvh_age / BVH_LIFE > self.regions.len() {
            self.rebuild_bvh(loose);
        }
    }

    /// Clears the marks of what has moved or arrived, so that the overlaps of now count as known in the next search.
    pub fn forget_changes(&mut self) {
        for region in self.changed.drain(..) {
            let region = &mut self.regions[region as usize];
            (region.moved, region.fresh, region.listed) = (0, 0, false);
        }
    }

    /// Records a region's present girth as the one that its growth is measured from.
    pub fn settle(&mut self, region: usize) {
        self.regions[region].settled_girth = girth(&self.bvh.bounds_of(region));
    }

    /// Partitions afresh each cluster of overlapping regions that are marked as due.
    pub fn repartition_due(&mut self, table: &mut BoxTable<S>, loose: &mut Vec<Member<S>>, scheduler: &mut Scheduler) {
        for seed in 0..self.changed.len() {
            self.chosen.push(self.changed[seed]);
            while let Some(region) = self.chosen.pop().map(|region| region as usize) {
                if std::mem::take(&mut self.regions[region].is_due) {
                    self.bvh.overlapping(&self.bvh.bounds_of(region), &mut self.chosen);
                    self.copy_members(region, self.regions[region].live, table, loose);
                    self.vacate(region, self.regions[region].live);
                }
            }
            if !loose.is_empty() {
                self.open_regions(loose, table, scheduler);
                loose.clear();
            }
        }
        if self.bvh.height() > MAX_HEIGHT {
            self.rebuild_bvh(loose);
        }
    }

    fn open_regions(&mut self, members: &mut [Member<S>], table: &BoxTable<S>, scheduler: &mut Scheduler) {
        let runs = runs_for(members.len());
        partition_with(scheduler, members, runs);
        for run in (0..runs.count).map(|run| &members[runs.range(run)]) {
            let centers = Aabb::of_points(run.iter().map(|member| member.center));
            self.open_region(run, self.bvh.best_region(&centers), table);
            self.bvh_age += BVH_LIFE / 2;
        }
    }

    /// Replaces the contents with the members of `loose` from `start` on, and removes those from it.
    pub fn rebuild(
        &mut self,
        loose: &mut Vec<Member<S>>,
        start: usize,
        table: &BoxTable<S>,
        scheduler: &mut Scheduler,
    ) {
        let members = &mut loose[start..];
        let runs = runs_for(members.len());
        partition_with(scheduler, members, runs);
        self.resize(runs.count);
        if members.iter().any(|member| table.recall(member.past).is_some()) {
            self.keep_history();
        }
        self.free.clear();
        self.chosen.extend(0..runs.count as u32);
        self.share().for_each(scheduler, SORT_GRAIN, |mut edit| {
            edit.fill(&members[runs.range(edit.place.region())], table);
            edit.region.listed = true;
        });
        self.changed.clear();
        self.changed.append(&mut self.chosen);
        loose.truncate(start);
        self.build_bvh(loose, |_| ());
    }

    fn rebuild_bvh(&mut self, loose: &mut Vec<Member<S>>) {
        self.build_bvh(loose, |regions| partition(regions, Runs::of_at_most(1, regions.len())));
    }

    /// Builds the BVH over the regions in use, once `arrange` has put them in the order of median splits.
    fn build_bvh(&mut self, loose: &mut Vec<Member<S>>, arrange: impl FnOnce(&mut [Member<S>])) {
        let (start, bounds_of) = (loose.len(), |region: usize| self.regions[region].summary.union());
        let in_use = (0..self.regions.len()).filter(|&region| self.regions[region].live != 0);
        let as_member = |region| Member { center: bounds_of(region).center(), id: region as u32, past: Past::STILL };
        loose.extend(in_use.map(as_member));
        arrange(&mut loose[start..]);
        self.bvh.rebuild(&loose[start..], self.regions.len(), &bounds_of);
        loose.truncate(start);
        self.bvh_age = 0;
    }

    #[inline]
    fn edit(&mut self, region: usize) -> RegionMut<'_, S> {
        self.list(region);
        self.regions[region].untidy = true;
        let place = Place::new(self.number, region);
        RegionMut { region: &mut self.regions[region], history: self.histories.get_mut(region), place }
    }

    fn share(&mut self) -> Share<'_, S> {
        let Self { number, regions, histories, chosen, .. } = self;
        Share { tier: *number, start: 0, regions, histories, chosen }
    }

    #[inline]
    fn list(&mut self, region: usize) {
        if !std::mem::replace(&mut self.regions[region].listed, true) {
            self.changed.push(region as u32);
        }
    }

    #[inline]
    fn refit(&mut self, region: usize) {
        self.bvh.refit(region, self.regions[region].summary.union());
    }

    fn resize(&mut self, regions: usize) {
        self.regions.resize_with(regions, Region::default);
        if !self.histories.is_empty() {
            self.histories.resize_with(regions, History::default);
        }
    }

    #[inline]
    fn keep_history(&mut self) {
        if self.histories.is_empty() {
            self.histories.resize_with(self.regions.len().max(1), History::default);
        }
    }
}

fn runs_for(members: usize) -> Runs {
    Runs::of_at_most(if members <= SLOTS { SLOTS } else { FILL }, members)
}
