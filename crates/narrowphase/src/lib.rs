//! Contact manifolds between every pair of shapes, in two and three dimensions.
//!
//! [`collide`] finds the direction that best separates two shapes, then clips the features that face each other
//! along it to a patch of a few points. On level geometry it leaves out the normals that only an inner edge or a seam
//! could give. It keeps no state but a [`PairCache`], and the same call gives the same bits everywhere.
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

mod blocks;
mod convex;
mod job;
mod lanes;
mod level;
mod manifold;
mod merge;
mod pair;
mod patch;
mod reduce;
mod segment;
mod small;
mod solid;
mod space;
mod tuning;

pub use blocks::{Block, least_gap};
pub use job::Scratch;
pub use manifold::{Manifold, ManifoldPoint};
pub use pair::{Neighbours, PairCache, Placed, Tolerances, collide};
pub use space::ContactSpace;
