//! The threads that step a scruff world. This crate serves the other scruff crates and is no part of the API.
//!
//! A step is a few hundred short stages, too short for a thread pool to wake up for each. So a [`Team`] borrows
//! threads from rayon as *helpers*, which stay for as long as stages keep coming.

#[cfg(feature = "parallel")]
mod board;
mod disjoint;
#[cfg(feature = "parallel")]
mod helpers;
mod team;

pub use disjoint::Disjoint;
pub use team::{MAX_THREADS, PerWorker, Team};
