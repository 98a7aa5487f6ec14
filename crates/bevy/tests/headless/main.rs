//! The plugin in real headless apps. The tests in `both` are compiled once for each dimension.

#![expect(clippy::duplicate_mod, reason = "each copy sees its own dimension's names")]

mod deep;
mod flat;
mod logs;
#[cfg(feature = "mesh")]
mod meshes;
mod together;
