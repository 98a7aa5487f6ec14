//! The generational arena that holds scruff's bodies, shapes, joints and groups. This crate serves the other scruff
//! crates and is no part of the API.
//!
//! It differs from slotmap in three ways that the engine needs. It fills the lowest free slot, so a saved world hands out
//! the same ids as the original. Free slots at the end can be cut off, and their keys stay stale. And copying an arena
//! that has not changed costs nothing.
//!
//! Read `arena.rs`, and then `version.rs`, which tells that a copy can be skipped.

mod arena;
mod version;

pub use arena::{Arena, Key, Occupied};
