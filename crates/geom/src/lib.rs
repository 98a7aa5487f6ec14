//! Shapes for scruff, in two and three dimensions: their mass, their bounds, and queries between them.
//!
//! Nothing here has state, and all of it is usable without a world. The same calls give the same bits on every
//! platform.
//!
//! | To | Use |
//! | --- | --- |
//! | make, weigh, draw or save a shape | [`Geometry`], within the [`limits`] |
//! | cast rays and shapes, measure distances, or list the faces in a region | [`query`] |
//! | find the volume that two shapes share | [`submersion()`] |
//! | test bare polygons in 3D | [`face`] |
//! | name vectors, poses and bounds | [`math`] |
//!
//! ```
//! use scruff_geom::math::{D3, Pose};
//! use scruff_geom::{Geometry, query};
//!
//! let (barrel, pose) = (Geometry::<D3>::cylinder(0.5, 0.25)?, Pose::default());
//! let hit = query::cast_ray(&barrel, &pose, [0.0, 2.5, 0.0], [0.0, -4.0, 0.0], 1.0);
//! assert_eq!(hit.map(|hit| hit.fraction), Some(0.5));
//! # Ok::<(), scruff_geom::GeometryError>(())
//! ```
//!
//! The feature `serde` serialises a [`Description`], and `decompose` adds `Geometry::decomposed`.
//!
//! Items hidden from this documentation serve the other scruff crates and are no part of the API.
//!
//! # The source
//!
//! Read `geometry` and `convex` first: every algorithm sees a shape as a convex solid, a half-space, a set of convex
//! pieces or a surface of convex facets. The rest is in the order of this table.
//!
//! | Modules | Hold |
//! | --- | --- |
//! | `limits`, `error`, `precise`, `sums`, `face_list`, `outline` | checks, `f64` vectors, and the splitting of polygons |
//! | `bvh`, `hull`, `pieces`, `surface` | the data of shapes that have many parts |
//! | `constructors`, `scale`, `terrain`, `description`, `files`, `decompose` | ways to make, change and save a shape |
//! | `mass`, `bulk`, `tessellate`, `draw`, `silhouette` | what one shape weighs and looks like |
//! | `face` | the six face tests |
//! | `distance` | GJK, EPA and linear casts, for two convex shapes |
//! | `query` | rays, distances, faces and the time of impact (TOI), for any two shapes |
//! | `submersion` | overlap volumes and wetted surfaces, for buoyancy and drag |
//! | `space` | the table through which heavy calls are compiled in this crate |

mod bulk;
mod bvh;
mod constructors;
mod convex;
#[cfg(feature = "decompose")]
mod decompose;
mod description;
mod distance;
mod draw;
mod error;
pub mod face;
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
mod scale;
mod silhouette;
mod space;
mod submersion;
mod sums;
mod surface;
mod terrain;
mod tessellate;

pub use description::Description;
pub use error::GeometryError;
pub use geometry::Geometry;
pub use mass::MassProperties;
pub use scruff_math as math;
pub use space::ShapeSpace;
pub use submersion::{Submersion, SubmersionScratch, submersion};
#[doc(hidden)]
pub use {
    convex::{Convex, Core},
    distance::{Separation, gjk_epa},
    geometry::Form,
    hull::{EdgeBlock, Hull, HullEdge, Plane, PlaneBlock, VectorBlock, load},
    pieces::{Piece, Pieces},
    submersion::{SeaLevel, Wetted},
    surface::{Bend, Edge, Facet, MAX_FACET_CORNERS, Surface, TerrainEdit},
};
