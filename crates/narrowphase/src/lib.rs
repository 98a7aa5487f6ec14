//! The narrow phase: contact manifolds between every pair of shapes, in two and three dimensions.
//!
//! [`collide()`] finds the direction that best separates two shapes, in closed form, by the separating axis test (SAT),
//! or by GJK and EPA. It then clips the features that face each other along it to a patch of a few points. On static
//! geometry it leaves out the ghost contacts that internal edges would give. It keeps no state but a [`PairCache`],
//! and the same call gives the same bits everywhere.
//!
//! ```
//! use scruff_geom::Geometry;
//! use scruff_math::{D3, Pose};
//! use scruff_narrowphase::{PairCache, Placed, Scratch, Tolerances, collide};
//!
//! let cube = Geometry::<D3>::cuboid([0.5; 3])?;
//! let [lower, upper] = [0.0, 1.0].map(|y| Placed { geometry: &cube, pose: Pose::at([0.0, y, 0.0].into()) });
//! let (mut cache, mut scratch, mut manifolds) = (PairCache::default(), Scratch::default(), Vec::new());
//! collide(&lower, &upper, Tolerances::default(), None, &mut cache, &mut scratch, &mut manifolds);
//! assert_eq!((manifolds[0].normal, manifolds[0].count), ([0.0, 1.0, 0.0].into(), 4));
//! # Ok::<(), scruff_geom::GeometryError>(())
//! ```
//!
//! # The source
//!
//! Each module uses only those listed before it. For a first look, read `manifold`, `collide`, `convex` and `clip`.
//!
//! | Modules | Hold |
//! | --- | --- |
//! | `tuning`, `input`, `manifold` | every threshold; what goes in; what comes out |
//! | `vector`, `dimension`, `segment`, `lanes`, `box_hull` | small geometric helpers |
//! | `feature`, `solid` | a placed convex shape, and the vertex, edge or face that it shows in a direction |
//! | `reduce`, `patch`, `job`, `clip`, `merge` | the way from an axis to a manifold, and one call's working memory |
//! | `convex` | a routine for each pair of convex shapes |
//! | `static_geometry` | half-spaces, surfaces, tiles and concave solids, and their internal edges |
//! | `cull`, `collide` | the entry points: a cheap bound for eight pairs, and the manifolds of one |

mod box_hull;
mod clip;
mod collide;
mod convex;
mod cull;
mod dimension;
mod feature;
mod input;
mod job;
mod lanes;
mod manifold;
mod merge;
mod patch;
mod reduce;
mod segment;
mod solid;
mod static_geometry;
mod tuning;
mod vector;

pub use collide::{ContactSpace, Scratch, collide};
pub use cull::{RoundedBox, least_gap};
pub use input::{Neighbours, PairCache, Placed, Tolerances};
pub use manifold::{Manifold, ManifoldPoint};
pub use tuning::{NEIGHBOUR_REACH, WIDEST_LOOK};
