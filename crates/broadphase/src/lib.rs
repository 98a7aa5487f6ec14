//! Finds the boxes that have begun to overlap, and answers box queries and casts, by sweep-and-prune in regions.
//!
//! ```
//! use scruff_broadphase::{Broadphase, Class, Scratch, Simd, Team};
//! use scruff_math::{Aabb, D2};
//!
//! let square = |x: f32| Aabb::<D2>::around([x, 0.0].into(), [1.0, 1.0].into());
//! let mut broadphase = Broadphase::default();
//! broadphase.insert(0, square(0.0), Class::Static);
//! broadphase.insert(1, square(5.0), Class::Moving);
//!
//! let (simd, mut team, mut scratch, mut pairs) = (Simd::detect(), Team::alone(), Scratch::default(), Vec::new());
//! broadphase.set_bounds(1, square(1.5));
//! broadphase.find_new_pairs(simd, &mut team, &mut scratch, &|_, _| true, &mut pairs);
//! assert_eq!(pairs, [(0, 1)]);
//! ```
//!
//! ```text
//! Broadphase ── 3 layers: moving, watchful, static
//!   Layer ───── 2 tiers: ordinary and outsized boxes
//!   Tier ────── regions, under an 8-way index of their bounds
//!   Region ──── up to 8 blocks, sorted along the region's own axis
//!   Block ───── 8 boxes, one to a SIMD lane
//! ```

mod bits;
mod block;
mod broadphase;
mod cast;
mod class;
mod index;
mod layer;
mod moved;
mod pairs;
mod partition;
mod query;
mod region;
mod roster;
mod share;
mod sweep;
mod tier;
mod validate;

pub use broadphase::{Broadphase, Scratch};
pub use class::{Class, Classes};
pub use moved::Moved;
pub use roster::Places;
#[doc(no_inline)]
pub use {scruff_math::Simd, scruff_tasks::Team};
