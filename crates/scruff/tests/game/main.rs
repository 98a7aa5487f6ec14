//! Queries, characters, vehicles, levels that change, the frame loop and the shape of the API, through the public
//! interface.

#[macro_use]
#[path = "../common/dimensions.rs"]
mod dimensions;

mod breaking;
mod cornering;
mod craters;
mod crowds;
mod driving;
mod explosions;
mod faces;
mod frame;
mod garage;
mod interface;
mod pooling;
mod queries;
mod ragdolls;
mod riding;
mod sailing;
mod scales;
mod shoving;
mod support;
mod surfaces;
mod walking;
mod wandering;
