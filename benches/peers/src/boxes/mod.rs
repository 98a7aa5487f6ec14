//! Box2D and Box3D. Their APIs differ mostly by a prefix, so `world.rs` is compiled once for each.
//!
//! Every `unsafe` block here calls the C library, with ids that it gave out and pointers that outlive the call.
//! Nothing is ever removed from a world.

mod three;
mod two;

pub use three::world::World as World3;
pub use two::world::World as World2;
