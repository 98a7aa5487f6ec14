//! Queries, characters, the frame loop and the shape of the API, through the public interface.

#[macro_use]
#[path = "../common/dimensions.rs"]
mod dimensions;

mod faces;
mod frame;
mod interface;
mod queries;
mod riding;
mod support;
mod walking;
mod wandering;
