//! The rules of sensors, fluids, collisions and listeners that a scene file cannot express.

#[macro_use]
#[path = "../common/dimensions.rs"]
mod dimensions;

mod arbiters;
mod callbacks;
mod compounds;
mod fluids;
mod groups;
mod levels;
mod listeners;
mod many_listeners;
mod model;
mod one_way;
mod pieces;
mod pre;
mod random_changes;
mod statuses;
mod support;
