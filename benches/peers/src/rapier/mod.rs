//! Rapier. Its two crates share an API, so `world.rs` is compiled once for each.

mod three;
mod two;

pub use three::world::World as World3;
pub use two::world::World as World2;
