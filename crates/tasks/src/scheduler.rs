//! Parallel loops, cut into blocks for the calling thread and its helpers.
#![allow(unsafe_code)]

use crate::{Disjoint, PerWorker};
#[cfg(feature = "parallel")]
use crate::{helpers::Helpers, pool};
use std::ops::Range;
use std::time::Duration;

/// The most threads that a scheduler takes.
pub const MAX_THREADS: usize = 256;

/// Blocks for each thread in a stage: enough to even out the load, few enough to be cheap to claim.
const BLOCKS_PER_THREAD: usize = 6;

/// A loop of more grains than this outgrows the threads' own caches.
const LONG_LOOP: usize = 256;

/// Runs loops on the calling thread, and on helpers when there is work enough for them.
///
/// A loop ends when its work is done, and the caller can do all of it alone, so a busy pool cannot block it.
/// Which thread gets which items varies from run to run: results must not depend on it.
#[derive(Debug, Default)]
pub struct Scheduler {
    /// The threads asked for; all of the surrounding rayon pool's if `None`.
    wanted: Option<usize>,
    #[cfg(feature = "parallel")]
    helpers: Option<Helpers>,
}

impl Scheduler {
    /// One for `threads`, the caller included, or of the surrounding rayon pool's size. It starts none yet.
    pub fn new(threads: Option<usize>) -> Self {
        Self {
            wanted: threads.map(|threads| threads.clamp(1, MAX_THREADS)),
            #[cfg(feature = "parallel")]
            helpers: None,
        }
    }

    /// The caller alone.
    pub fn alone() -> Self {
        Self::new(Some(1))
    }

    /// What was passed to [`Scheduler::new`].
    pub fn wanted(&self) -> Option<usize> {
        self.wanted
    }

    /// The threads that would share a large loop here, the caller included. Asking starts no thread, so the size of
    /// rayon's global pool is taken to be the number of cores until some loop has used that pool.
    pub fn threads(&self) -> usize {
        #[cfg(feature = "parallel")]
        return match self.wanted {
            Some(wanted) => self.helpers.as_ref().map_or(wanted, Helpers::threads),
            None => pool::expected_size().min(MAX_THREADS),
        };
        #[cfg(not(feature = "parallel"))]
        1
    }

    /// The wall time of the loops that were shared between threads, since the last call.
    pub fn take_shared_time(&mut self) -> Duration {
        #[cfg(feature = "parallel")]
        if let Some(helpers) = &mut self.helpers {
            return std::mem::take(&mut helpers.shared_time);
        }
        Duration::ZERO
    }

    /// Calls `work` on ranges that together cover `0..count` once. Only the last is shorter than `grain`,
    /// which should be a few microseconds' worth. Fewer than two grains are done on the spot.
    #[inline]
    pub fn for_ranges(&mut self, count: usize, grain: usize, work: impl Fn(Range<usize>) + Sync) {
        self.split(count, grain, BLOCKS_PER_THREAD, &|range, _| work(range));
    }

    /// As [`Scheduler::for_ranges`], for short loops that go over the same data again and again. Each thread gets one
    /// range, the same each time, since evening out the load would move that data between their caches.
    #[inline]
    pub fn for_shares(&mut self, count: usize, grain: usize, work: impl Fn(Range<usize>) + Sync) {
        let is_long = count / LONG_LOOP > grain;
        self.split(count, grain, if is_long { BLOCKS_PER_THREAD } else { 1 }, &|range, _| work(range));
    }

    /// As [`Scheduler::for_ranges`], with the running thread's own element of `scratch`.
    #[inline]
    pub fn for_ranges_with<T: Default + Send + Sync>(
        &mut self,
        count: usize,
        grain: usize,
        scratch: &mut PerWorker<T>,
        work: impl Fn(Range<usize>, &mut T) + Sync,
    ) {
        let workers = if is_small(count, grain) { 1 } else { self.prepare_helpers() };
        let scratch = Disjoint::new(scratch.slots(workers));
        // SAFETY: no two threads have the same worker number at once.
        self.split(count, grain, BLOCKS_PER_THREAD, &|range, worker| work(range, unsafe { scratch.get_mut(worker) }));
    }

    /// Calls `work` on runs of `items`, with the index of each run's first.
    #[inline]
    pub fn for_chunks<I: Send + Sync>(&mut self, items: &mut [I], grain: usize, work: impl Fn(usize, &mut [I]) + Sync) {
        let (count, items) = (items.len(), Disjoint::new(items));
        // SAFETY: the ranges do not overlap.
        self.for_ranges(count, grain, |range| work(range.start, unsafe { items.slice_mut(range) }));
    }

    /// As [`Scheduler::for_chunks`], with the running thread's own element of `scratch`.
    #[inline]
    pub fn for_chunks_with<I: Send + Sync, T: Default + Send + Sync>(
        &mut self,
        items: &mut [I],
        grain: usize,
        scratch: &mut PerWorker<T>,
        work: impl Fn(usize, &mut [I], &mut T) + Sync,
    ) {
        let (count, items) = (items.len(), Disjoint::new(items));
        self.for_ranges_with(count, grain, scratch, |range, own| {
            // SAFETY: the ranges do not overlap.
            work(range.start, unsafe { items.slice_mut(range) }, own)
        });
    }

    /// Readies helpers for a large loop in the surrounding pool, and gives the number of threads that will share it.
    fn prepare_helpers(&mut self) -> usize {
        #[cfg(feature = "parallel")]
        if self.wanted != Some(1) {
            let pool_size = pool::size();
            if !self.helpers.as_ref().is_some_and(|helpers| helpers.suit(pool_size)) {
                let mut helpers = Helpers::new(self.wanted.unwrap_or(pool_size).min(MAX_THREADS), pool_size);
                helpers.shared_time = self.take_shared_time();
                self.helpers = Some(helpers);
            }
        }
        self.threads()
    }

    fn split(
        &mut self,
        count: usize,
        grain: usize,
        blocks_per_thread: usize,
        work: &(dyn Fn(Range<usize>, usize) + Sync),
    ) {
        if count == 0 {
            return;
        }
        let threads = if is_small(count, grain) { 1 } else { self.prepare_helpers() };
        if threads == 1 {
            return work(0..count, 0);
        }
        let blocks = (count / grain.max(1)).min(threads * blocks_per_thread);
        let edge = move |block: usize| (block as u64 * count as u64 / blocks as u64) as usize;
        let block = move |block: usize, worker: usize| work(edge(block)..edge(block + 1), worker);
        #[cfg(feature = "parallel")]
        if let Some(helpers) = &mut self.helpers {
            return helpers.run(blocks, &block);
        }
        (0..blocks).for_each(|index| block(index, 0));
    }
}

fn is_small(count: usize, grain: usize) -> bool {
    count / 2 < grain.max(1)
}
