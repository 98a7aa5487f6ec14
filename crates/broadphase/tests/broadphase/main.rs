//! The broad phase against brute force.

mod layouts;
mod memory;
mod model;
mod random;
