//! The narrow phase, checked against known poses and the distance queries of `scruff-geom`.

mod culling;
mod edges;
mod kit;
mod patches;
mod random;
mod resting;
mod sliding;
