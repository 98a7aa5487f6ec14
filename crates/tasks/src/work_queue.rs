//! A work-stealing queue: the leader posts a stage, and threads claim its blocks.
//!
//! ```text
//!            shares[0]     shares[1]     shares[2]
//!  blocks   [0  1  2  3]  [4  5  6  7]  [8  9 10 11]     the owner takes from the front, so it meets
//!            ^ leader      ^ helper 1    ^ helper 2      the same data stage after stage;
//!                                                ^       a thread with none left takes from a back
//! ```
//!
//! The leader waits for blocks, never for threads. A thread reads the stage only while it holds a block of
//! it, and the leader does not return before every block is reported done: so the stage may borrow from the
//! leader's stack.
#![allow(unsafe_code)]

use crossbeam_utils::CachePadded;
#[cfg(loom)]
use loom::sync::{
    Mutex,
    atomic::{AtomicBool, AtomicPtr, AtomicU64, AtomicUsize},
};
use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::PoisonError;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
#[cfg(not(loom))]
use std::sync::{
    Mutex,
    atomic::{AtomicBool, AtomicPtr, AtomicU64, AtomicUsize},
};

/// Does one block, given its number and the thread's.
pub(crate) type Stage<'a> = &'a (dyn Fn(usize, usize) + Sync);

#[derive(Debug)]
pub(crate) struct WorkQueue {
    /// Each thread's unclaimed blocks: the first in the low half, and the end in the high half.
    shares: Box<[CachePadded<AtomicU64>]>,
    stage: CachePadded<AtomicPtr<()>>,
    /// Blocks that helpers have finished in this stage.
    done: CachePadded<AtomicUsize>,
    panicked: AtomicBool,
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

impl WorkQueue {
    pub fn new(threads: usize) -> Self {
        Self {
            shares: (0..threads).map(|_| CachePadded::default()).collect(),
            stage: CachePadded::new(AtomicPtr::new(std::ptr::null_mut())),
            done: CachePadded::default(),
            panicked: AtomicBool::new(false),
            panic: Mutex::new(None),
        }
    }

    pub fn threads(&self) -> usize {
        self.shares.len()
    }

    /// Posts `stage`, works on it as thread 0, and returns when all of it is done. Passes on a block's panic.
    ///
    /// # Safety
    /// Only one thread leads at a time.
    pub unsafe fn lead(&self, blocks: usize, stage: Stage<'_>) {
        self.stage.store((&raw const stage).cast_mut().cast(), Relaxed);
        self.done.store(0, Relaxed);
        let edge = |thread: usize| (thread * blocks).div_ceil(self.threads()) as u64;
        for (thread, share) in self.shares.iter().enumerate().rev() {
            share.store(edge(thread) | edge(thread + 1) << 32, Release);
        }
        let others = blocks - self.work(0);
        let mut backoff = Backoff::default();
        while self.done.load(Acquire) != others {
            backoff.wait();
        }
        if self.panicked.load(Relaxed) {
            self.panicked.store(false, Relaxed);
            let panic = self.panic.lock().unwrap_or_else(PoisonError::into_inner).take();
            if let Some(panic) = panic {
                resume_unwind(panic);
            }
        }
    }

    /// Does what blocks there are as helper `thread`, and says whether there were any. Unless it is to `steal`,
    /// it looks no further when its own share is empty, which keeps it off the cache lines that others are using.
    pub fn help(&self, thread: usize, steal: bool) -> bool {
        if !steal && unclaimed(self.shares[thread].load(Relaxed)).is_none() {
            return false;
        }
        let finished = self.work(thread);
        if finished > 0 {
            self.done.fetch_add(finished, Release);
        }
        finished > 0
    }

    fn work(&self, thread: usize) -> usize {
        let mut finished = 0;
        for owner in (thread..self.threads()).chain(0..thread) {
            while let Some(block) = self.claim(owner, owner == thread) {
                // SAFETY: the claim acquired the posting of this stage, and its leader waits for this block.
                let stage = unsafe { *self.stage.load(Relaxed).cast::<Stage<'_>>() };
                if let Err(panic) = catch_unwind(AssertUnwindSafe(|| stage(block, thread))) {
                    self.panic.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(panic);
                    self.panicked.store(true, Relaxed);
                }
                finished += 1;
            }
        }
        finished
    }

    fn claim(&self, owner: usize, from_front: bool) -> Option<usize> {
        let take = |share| unclaimed(share).map(|_| if from_front { share + 1 } else { share - (1 << 32) });
        let (first, last) = unclaimed(self.shares[owner].fetch_update(AcqRel, Relaxed, take).ok()?)?;
        Some(if from_front { first } else { last })
    }
}

/// The first and last block left in a share.
fn unclaimed(share: u64) -> Option<(usize, usize)> {
    let (first, end) = (share as u32 as usize, (share >> 32) as usize);
    (first < end).then(|| (first, end - 1))
}

/// Spins at first, and then lets other threads have the core.
#[derive(Default)]
pub(crate) struct Backoff {
    pub rounds: u32,
}

impl Backoff {
    /// About 20 µs of spinning: longer than most gaps between stages.
    pub const SPINS: u32 = 1000;

    pub fn wait(&mut self) {
        self.rounds = self.rounds.saturating_add(1);
        #[cfg(loom)]
        loom::thread::yield_now();
        #[cfg(not(loom))]
        if self.rounds < Self::SPINS { std::hint::spin_loop() } else { std::thread::yield_now() }
    }
}

#[cfg(all(test, loom))]
mod tests {
    use super::WorkQueue;
    use loom::cell::UnsafeCell;
    use loom::sync::Arc;

    struct Counter(UnsafeCell<u32>);

    // SAFETY: loom fails the test if two threads touch one without synchronising.
    unsafe impl Sync for Counter {}

    #[test]
    fn each_stage_sees_all_of_the_last_one_whenever_a_helper_turns_up() {
        loom::model(|| {
            let queue = Arc::new(WorkQueue::new(2));
            let helper = loom::thread::spawn({
                let queue = Arc::clone(&queue);
                move || (queue.help(1, false), queue.help(1, true))
            });
            let counters = [Counter(UnsafeCell::new(0)), Counter(UnsafeCell::new(0))];
            // SAFETY: only this thread leads, and each block has a counter of its own.
            unsafe {
                queue.lead(2, &|block, _| counters[block].0.with_mut(|count| *count += 1));
                queue.lead(2, &|block, _| counters[1 - block].0.with_mut(|count| *count *= 3));
                assert!(counters.iter().all(|counter| counter.0.with(|count| *count) == 3));
            }
            helper.join().unwrap();
        });
    }
}
