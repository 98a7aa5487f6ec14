//! Parallel loops over a team of threads.
#![allow(unsafe_code)]

use crate::Disjoint;
use std::ops::Range;
use std::time::Duration;

/// The most threads that a team takes.
pub const MAX_THREADS: usize = 256;

/// Blocks for each thread in a stage: enough to even out the load, few enough to be cheap to claim.
const BLOCKS_PER_THREAD: usize = 6;

/// The calling thread, and helpers when there is work enough for them.
///
/// A loop ends when its work is done, and the caller can do all of it alone, so a busy pool cannot block it.
/// Which thread gets which items varies from run to run: results must not depend on it.
#[derive(Debug, Default)]
pub struct Team {
    /// The threads asked for; all of the surrounding rayon pool's if `None`.
    wanted: Option<usize>,
    #[cfg(feature = "parallel")]
    helpers: Option<crate::helpers::Helpers>,
}

impl Team {
    /// A team of `threads`, the caller included, or of the surrounding rayon pool's size. It starts none yet.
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

    /// What was passed to [`Team::new`].
    pub fn wanted(&self) -> Option<usize> {
        self.wanted
    }

    /// The threads that share a large loop, the caller included.
    pub fn threads(&self) -> usize {
        #[cfg(feature = "parallel")]
        return match (&self.helpers, self.wanted) {
            (Some(helpers), _) => helpers.threads(),
            (None, Some(wanted)) => wanted,
            (None, None) => rayon::current_num_threads().min(MAX_THREADS),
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
        self.split(count, grain, &|range, _| work(range));
    }

    /// As [`Team::for_ranges`], with the running thread's own element of `scratch`.
    #[inline]
    pub fn for_ranges_with<T: Default + Send + Sync>(
        &mut self,
        count: usize,
        grain: usize,
        scratch: &mut PerWorker<T>,
        work: impl Fn(Range<usize>, &mut T) + Sync,
    ) {
        let workers = if is_small(count, grain) { 1 } else { self.muster() };
        if scratch.0.len() < workers {
            scratch.0.resize_with(workers, Padded::default);
        }
        let scratch = Disjoint::new(&mut scratch.0);
        // SAFETY: no two threads have the same worker number at once.
        self.split(count, grain, &|range, worker| work(range, unsafe { &mut scratch.get_mut(worker).0 }));
    }

    /// Calls `work` on runs of `items`, with the index of each run's first.
    #[inline]
    pub fn for_chunks<I: Send + Sync>(&mut self, items: &mut [I], grain: usize, work: impl Fn(usize, &mut [I]) + Sync) {
        let (count, items) = (items.len(), Disjoint::new(items));
        // SAFETY: the ranges do not overlap.
        self.for_ranges(count, grain, |range| work(range.start, unsafe { items.slice_mut(range) }));
    }

    /// As [`Team::for_chunks`], with the running thread's own element of `scratch`.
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

    /// Settles the team's size, and gives it.
    fn muster(&mut self) -> usize {
        #[cfg(feature = "parallel")]
        if self.helpers.is_none() && self.wanted != Some(1) {
            self.helpers = Some(crate::helpers::Helpers::new(self.threads()));
        }
        self.threads()
    }

    fn split(&mut self, count: usize, grain: usize, work: &(dyn Fn(Range<usize>, usize) + Sync)) {
        if count == 0 {
            return;
        }
        let threads = if is_small(count, grain) { 1 } else { self.muster() };
        if threads == 1 {
            return work(0..count, 0);
        }
        let blocks = (count / grain.max(1)).min(threads * BLOCKS_PER_THREAD);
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

/// Keeps neighbours off each other's cache lines.
#[derive(Debug, Default)]
#[repr(align(128))]
pub(crate) struct Padded<T>(pub T);

/// Scratch space or results for each thread of a team, kept between loops.
#[derive(Debug, Default)]
pub struct PerWorker<T>(Vec<Padded<T>>);

impl<T> PerWorker<T> {
    /// The calling thread's.
    pub fn callers(&mut self) -> &mut T
    where
        T: Default,
    {
        if self.0.is_empty() {
            self.0.push(Padded::default());
        }
        &mut self.0[0].0
    }

    /// The calling thread's, once `merge` has had it with each of the others.
    pub fn merged(&mut self, mut merge: impl FnMut(&mut T, &mut T)) -> &mut T
    where
        T: Default,
    {
        if let Some((first, others)) = self.0.split_first_mut() {
            others.iter_mut().for_each(|other| merge(&mut first.0, &mut other.0));
        }
        self.callers()
    }

    /// Every thread's.
    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.0.iter().map(|padded| &padded.0)
    }

    /// Every thread's.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.0.iter_mut().map(|padded| &mut padded.0)
    }
}
