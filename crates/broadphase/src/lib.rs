//! The broad phase: finds the boxes that have begun to overlap, and answers box queries and casts. It runs
//! sweep-and-prune (SAP) within small regions, which a bounding volume hierarchy (BVH) finds.
//!
//! ```
//! use scruff_broadphase::{Broadphase, Class, Scheduler, Scratch, Simd};
//! use scruff_math::{Aabb, D2};
//!
//! let square = |x: f32| Aabb::<D2>::around([x, 0.0].into(), [1.0, 1.0].into());
//! let mut broadphase = Broadphase::default();
//! broadphase.insert(0, square(0.0), Class::Static);
//! broadphase.insert(1, square(5.0), Class::Moving);
//!
//! let (simd, mut scheduler) = (Simd::detect(), Scheduler::alone());
//! let (mut scratch, mut pairs) = (Scratch::default(), Vec::new());
//! broadphase.set_bounds(1, square(1.5));
//! broadphase.find_new_pairs(simd, &mut scheduler, &mut scratch, &|_, _| true, &mut pairs);
//! assert_eq!(pairs, [(0, 1)]);
//! ```
//!
//! # The source
//!
//! ```text
//! Broadphase ── 3 layers: moving, watchful (static, but pairs with static), static
//!   Layer ───── 2 tiers: ordinary and outsized boxes
//!   Tier ────── regions, under an 8-way BVH of their bounds
//!   Region ──── up to 8 blocks, sorted along the region's own axis
//!   BoxBlock ── 8 boxes, one to a SIMD lane
//! ```
//!
//! Read `broadphase` for the interface, then the data from the bottom up, and then the searches.
//!
//! | Modules | Hold |
//! | --- | --- |
//! | `bits`, `class`, `block`, `table` | masks, eight boxes at a time, and each box by its id |
//! | `partition`, `region`, `bvh`, `share`, `tier`, `layer` | the structure above, and the upkeep that keeps it compact |
//! | `moved` | the notes by which several threads move boxes at once |
//! | `sweep`, `pairs` | the search for new pairs, and their sorting |
//! | `query`, `cast` | box queries and casts |
//! | `validate` | the invariants, for tests |

mod bits;
mod block;
mod broadphase;
mod bvh;
mod cast;
mod class;
mod layer;
mod moved;
mod pairs;
mod partition;
mod query;
mod region;
mod share;
mod sweep;
mod table;
mod tier;
mod validate;

pub use broadphase::{Broadphase, Scratch};
pub use class::{Class, Classes};
pub use moved::Moved;
pub use table::Places;
#[doc(no_inline)]
pub use {scruff_math::Simd, scruff_tasks::Scheduler};
