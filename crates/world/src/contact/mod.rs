//! Pairs of shapes that are near each other and may interact, and the contacts between them.
//!
//! In a step, `new_pairs` makes pairs from the broad phase's overlaps, by the rules in `decide`. Then `narrow` runs the
//! narrow phase: `cull` and `apart` drop the pairs that need no work, `collide` computes manifolds for the rest, and
//! `manifolds` turns those into the solver's contacts. Three things are only for some pairs: `fluid` measures an
//! immersion, `faces` parts a manifold by the materials under it, and `breach` limits a contact's impulse.
//!
//! Indices of pairs and contacts, and the order of every list of them, are only layout: wherever order could reach a
//! result, they are first sorted by their shapes.

mod apart;
mod breach;
mod care;
mod collide;
mod compact;
mod constraints;
mod cull;
mod decide;
mod faces;
mod fluid;
mod manifolds;
mod meeting;
mod narrow;
mod near_miss;
mod neighbours;
mod new_pairs;
mod pair;
mod pairs;
mod prefetch;
mod ration;
mod records;
mod rocking;

pub use meeting::Phase;

pub(crate) use breach::Breach;
pub(crate) use decide::{arranged, decide};
pub(crate) use meeting::{Meeting, Notice, Outbox, Touches};
pub(crate) use narrow::NarrowScratch;
pub(crate) use new_pairs::NewPairScratch;
#[cfg(feature = "serde")]
pub(crate) use pair::{Baseline, PairState};
pub(crate) use pair::{ContactHead, order_of};
pub(crate) use pairs::Pairs;
