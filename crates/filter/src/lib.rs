//! Decides whether two shapes sense each other, float in each other, collide or do nothing, and says why.
//!
//! ```
//! use scruff_filter::{GroupTree, InteractionFilter, Party, decide};
//!
//! let ball = InteractionFilter::default().collision(0b001, 0b011);
//! let donut = InteractionFilter::default().collision(0b100, !0);
//!
//! let decision = decide(Party::new(0, &ball), Party::new(1, &donut), &GroupTree::default(), || false);
//! assert_eq!(decision.interaction(), None);
//! assert_eq!(
//!     decision.describe(["ball", "donut"], &|group| group.to_string()),
//!     "no collision: the group of `donut` (0b100) is not in the mask of `ball` (0b11)",
//! );
//! ```
//!
//! Items hidden from this documentation serve the other scruff crates and are no part of the API.

mod arena;
mod decision;
mod edition;
mod filter;
mod group;
mod layers;
mod words;

#[doc(hidden)]
pub use arena::{Arena, Key, Occupied};
pub use decision::{Decision, Party, Reason, Refusal, decide};
pub use filter::{Interaction, InteractionFilter};
pub use group::{GroupError, GroupId, GroupTree};
#[doc(hidden)]
pub use layers::marker;
pub use layers::{IntoLayers, Layers};
