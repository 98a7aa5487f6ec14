//! Threads across a fork, which copies a pool's locks but not the threads that hold them.

use crate::error::{Refusal, Result};
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

/// How long the engine works before it lets Python see a Ctrl-C.
pub const PATIENCE: Duration = Duration::from_millis(40);

static IS_GLOBAL_POOL_USED: AtomicBool = AtomicBool::new(false);
static IS_GLOBAL_POOL_LOST: AtomicBool = AtomicBool::new(false);

/// Call it in the child.
#[pyfunction]
pub fn note_fork() {
    IS_GLOBAL_POOL_LOST.store(IS_GLOBAL_POOL_USED.load(Relaxed), Relaxed);
}

/// Whether a world may now use rayon's global pool, which cannot be started again.
pub fn may_share() -> bool {
    IS_GLOBAL_POOL_USED.store(true, Relaxed);
    !IS_GLOBAL_POOL_LOST.load(Relaxed)
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// A pool that starts when it is first needed in each process.
pub struct Pool {
    pub threads: usize,
    started: Option<(u32, ThreadPool)>,
}

impl Pool {
    pub fn new(threads: usize) -> Self {
        Self { threads, started: None }
    }

    pub fn get(&mut self) -> Result<&ThreadPool> {
        self.forget_inherited();
        let started = match self.started.take() {
            Some(started) => started,
            None => {
                let pool = ThreadPoolBuilder::new().num_threads(self.threads).build();
                (
                    std::process::id(),
                    pool.map_err(|error| Refusal::invalid(format_args!("cannot start `threads`: {error}")))?,
                )
            }
        };
        Ok(&self.started.insert(started).1)
    }

    /// Dropping it would take its locks.
    fn forget_inherited(&mut self) {
        std::mem::forget(self.started.take_if(|(process, _)| *process != std::process::id()));
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.forget_inherited();
    }
}
