//! Borrows threads from rayon to serve a work queue, and gives them back when it stays empty.
#![allow(unsafe_code)]

use crate::work_queue::{Backoff, Stage, WorkQueue};
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::{Duration, Instant};

/// Idle rounds after which a helper leaves: a few hundred microseconds, so it bridges a step's serial parts.
const IDLE_ROUNDS: u32 = Backoff::SPINS + 500;

/// An idle helper looks at the others' shares once in this many rounds.
const STEAL_EVERY: u32 = 64;

#[derive(Debug)]
struct Shared {
    queue: WorkQueue,
    /// For each thread number, whether a helper has it, or is queued to.
    taken: Box<[AtomicBool]>,
    present: AtomicUsize,
}

#[derive(Debug)]
pub(crate) struct Helpers {
    shared: Arc<Shared>,
    /// Made only when more threads are wanted than the surrounding pool has.
    own_pool: Option<ThreadPool>,
    /// The size of the surrounding pool when these were made.
    pool_size: usize,
    pub shared_time: Duration,
}

impl Helpers {
    pub fn new(wanted: usize, pool_size: usize) -> Self {
        let own_pool = (wanted > pool_size).then(|| ThreadPoolBuilder::new().num_threads(wanted - 1).build().ok());
        let own_pool = own_pool.flatten();
        let threads = if own_pool.is_some() { wanted } else { wanted.min(pool_size) };
        let taken = (0..threads).map(|_| AtomicBool::new(false)).collect();
        let shared = Arc::new(Shared { queue: WorkQueue::new(threads), taken, present: AtomicUsize::new(0) });
        Self { shared, own_pool, pool_size, shared_time: Duration::ZERO }
    }

    /// Whether these will do inside a pool of this size. A world may be stepped in one pool and later in another.
    pub fn suit(&self, pool_size: usize) -> bool {
        self.own_pool.is_some() || self.pool_size == pool_size
    }

    pub fn threads(&self) -> usize {
        self.shared.queue.threads()
    }

    pub fn run(&mut self, blocks: usize, stage: Stage<'_>) {
        if self.shared.present.load(Relaxed) + 1 < self.threads().min(blocks) {
            self.spawn_helper();
        }
        let start = cfg!(not(target_family = "wasm")).then(Instant::now);
        // SAFETY: `&mut self` makes this the only leader.
        unsafe { self.shared.queue.lead(blocks, stage) };
        self.shared_time += start.map_or(Duration::ZERO, |start| start.elapsed());
    }

    /// At most one is spawned in each stage, so that waking threads costs little beside the work that they come for.
    fn spawn_helper(&self) {
        let free = |thread: &usize| !self.shared.taken[*thread].swap(true, Acquire);
        let Some(thread) = (1..self.threads()).find(free) else { return };
        self.shared.present.fetch_add(1, Relaxed);
        let shared = Arc::clone(&self.shared);
        let helper = move || shared.serve(thread);
        match &self.own_pool {
            Some(pool) => pool.spawn(helper),
            None => rayon::spawn(helper),
        }
    }
}

impl Shared {
    fn serve(self: Arc<Self>, thread: usize) {
        let mut backoff = Backoff::default();
        while backoff.rounds < IDLE_ROUNDS {
            if self.queue.help(thread, backoff.rounds % STEAL_EVERY == STEAL_EVERY - 1) {
                backoff = Backoff::default();
            } else {
                backoff.wait();
            }
        }
        self.present.fetch_sub(1, Relaxed);
        self.taken[thread].store(false, Release);
    }
}
