//! Six tests of a shape against flat faces in space. They need no world and keep no state.
//!
//! | against a face | test | exact |
//! | --- | --- | --- |
//! | axis-aligned box | [`box_vertices`] | no: it sees only the face's vertices |
//! | axis-aligned box | [`box_map`] | to within the spacing of a [`CollisionMap`] |
//! | segment | [`segment`] | yes |
//! | convex solid | [`convex`], or [`Clipper::clip`] to reuse memory | yes |
//! | sphere | [`sphere`] | yes |
//! | ellipsoid | [`ellipsoid`] | yes |
//!
//! A *face* is the vertices of a flat simple polygon of non-zero area: convex or concave, in either winding, and
//! hit from both sides. Any vertices may be collinear. Other input has no defined answer, but never panics or hangs.
//! Every set is closed, so touching is a hit, and no test has a fixed tolerance, so any unit of length will do.

mod boxes;
mod clip;
mod map;
mod polygon;
mod round;
mod segment;

pub use boxes::{box_map, box_vertices};
pub use clip::{Clipped, Clipper, Plane, convex, cut};
pub use map::{CollisionMap, MapError};
pub use polygon::normal;
pub use round::{RoundHit, ellipsoid, sphere};
pub use segment::{SegmentHit, segment};
