//! Shapes for scruff, in two and three dimensions: their mass, their bounds, and queries between them.
//!
//! Nothing here has state, and all of it is usable without a world. The same calls give the same bits on every
//! platform, except for convex decomposition.
//!
//! Items hidden from this documentation serve the other scruff crates and are no part of the API.

mod constructors;
mod convex;
#[cfg(feature = "decompose")]
mod decompose;
mod description;
mod distance;
mod draw;
mod error;
mod face_list;
mod files;
mod geometry;
mod hull;
pub mod limits;
mod mass;
mod outline;
mod pieces;
mod precise;
pub mod query;
mod space;
mod submersion;
mod surface;
mod tree;

pub use description::Description;
pub use error::GeometryError;
pub use geometry::Geometry;
pub use mass::MassProperties;
pub use space::ShapeSpace;
pub use submersion::{Submersion, SubmersionScratch, submersion};
#[doc(hidden)]
pub use {
    convex::{Convex, Core},
    distance::{Separation, separation},
    geometry::{Form, Kind},
    hull::{Block, EdgeBlock, Hull, HullEdge, Plane, PlaneBlock},
    pieces::{Piece, Pieces},
    surface::{Bend, Edge, Facet, MAX_FACET_CORNERS, Surface},
};

pub mod face;
