//! Lends chosen regions of a tier to several threads at once.

use crate::region::{History, Region, RegionMut};
use crate::table::Place;
use scruff_math::Space;
use scruff_tasks::Scheduler;

/// The most shares that a loop is cut into.
const SHARES: usize = 64;

/// A stretch of a tier's regions, and which of them to work on.
#[derive(Default)]
pub(crate) struct Share<'a, S: Space> {
    pub tier: usize,
    /// The number in the tier of the first of `regions`.
    pub start: usize,
    pub regions: &'a mut [Region<S>],
    pub histories: &'a mut [History<S>],
    pub chosen: &'a mut [u32],
}

impl<S: Space> Share<'_, S> {
    /// Calls `work` on each chosen region. `grain` of them are worth a thread. The cost does not depend on the rest.
    #[inline]
    pub fn for_each(mut self, scheduler: &mut Scheduler, grain: usize, work: impl Fn(RegionMut<'_, S>) + Sync) {
        let count = (self.chosen.len() / grain).min(SHARES);
        if count < 2 || scheduler.threads() == 1 {
            return self.run(&work);
        }
        self.chosen.sort_unstable();
        let mut shares: [Self; SHARES] = std::array::from_fn(|_| Self::default());
        for index in (1..count).rev() {
            shares[index] = self.split_off(self.chosen.len() * index / (index + 1));
        }
        shares[0] = self;
        scheduler.for_chunks(&mut shares[..count], 1, |_, shares| shares.iter_mut().for_each(|share| share.run(&work)));
    }

    #[inline]
    fn run(&mut self, work: &impl Fn(RegionMut<'_, S>)) {
        for &region in &*self.chosen {
            let (place, offset) = (Place::new(self.tier, region as usize), region as usize - self.start);
            work(RegionMut { region: &mut self.regions[offset], history: self.histories.get_mut(offset), place });
        }
    }

    /// Gives up all but the first `kept` chosen regions.
    fn split_off(&mut self, kept: usize) -> Self {
        let start = self.chosen[kept] as usize;
        Self {
            tier: self.tier,
            start,
            regions: self.regions.split_off_mut(start - self.start..).unwrap_or_default(),
            histories: self.histories.split_off_mut(start - self.start..).unwrap_or_default(),
            chosen: self.chosen.split_off_mut(kept..).unwrap_or_default(),
        }
    }
}
