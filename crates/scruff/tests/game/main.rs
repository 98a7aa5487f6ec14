//! Queries, characters, the frame loop and the shape of the API, through the public interface.

#[macro_use]
#[path = "../common/dimensions.rs"]
mod dimensions;

mod cornering;
mod crowds;
mod driving;
mod faces;
mod frame;
mod garage;
mod interface;
mod queries;
mod ragdolls;
mod riding;
mod shoving;
mod support;
mod walking;
mod wandering;
