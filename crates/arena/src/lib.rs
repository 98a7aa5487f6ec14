//! The generational arena that holds scruff's bodies, shapes, joints and groups. This crate serves the other scruff
//! crates and is no part of the API.
//!
//! It differs from slotmap in two ways that the engine needs. Its serde form keeps the order of the free list, so a
//! saved world hands out the same ids as the original. And copying an arena that has not changed costs nothing.
//!
//! Read `arena.rs`, and then `version.rs`, which tells that a copy can be skipped.

mod arena;
mod version;

pub use arena::{Arena, Key, Occupied};
