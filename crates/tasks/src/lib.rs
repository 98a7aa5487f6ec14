//! The threads that step a scruff world. This crate serves the other scruff crates and is no part of the API.
//!
//! A step is a few hundred short parallel loops, or *stages*: too short for a thread pool to wake up for each. So a
//! [`Scheduler`] borrows threads from rayon as *helpers*, which stay for as long as stages keep coming. The calling
//! thread, the *leader*, works on every stage too.
//!
//! Read in this order:
//!
//! 1. `scheduler`: the parallel loops that the engine calls, and how each is cut into blocks.
//! 2. `work_queue`: how threads claim the blocks of one stage, without locks.
//! 3. `helpers` and `pool`: when threads are borrowed, from which pool, and when they go back.
//! 4. `per_worker` and `disjoint`: the two ways in which a loop's body may write.

mod disjoint;
#[cfg(feature = "parallel")]
mod helpers;
mod per_worker;
#[cfg(feature = "parallel")]
mod pool;
mod scheduler;
#[cfg(feature = "parallel")]
mod work_queue;

pub use disjoint::Disjoint;
pub use per_worker::PerWorker;
pub use scheduler::{MAX_THREADS, Scheduler};
