//! A world's state: snapshots, saved worlds, the origin, and long random sequences of calls.

#[macro_use]
#[path = "../common/dimensions.rs"]
mod dimensions;
#[path = "../common/seeds.rs"]
mod seeds;

mod damage;
mod debris;
mod fixtures;
mod heaps;
mod limits;
mod model;
mod multitudes;
mod origin;
mod overflow;
mod playground;
mod saving;
mod showcase;
mod snapshots;
mod support;
