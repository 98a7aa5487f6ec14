//! Tests that are compiled once for each dimension, with that one's names.

pub mod game;

mod bad_values;
mod bodies;
mod characters;
mod cost;
mod decisions;
mod determinism;
#[cfg(feature = "debug-draw")]
mod drawing;
mod events;
mod filters;
mod hierarchy;
mod joints;
mod queries;
mod random_edits;
mod reflection;
mod rollback;
mod timing;
mod vehicles;
