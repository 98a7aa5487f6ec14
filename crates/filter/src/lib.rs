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
//! # Reading the source
//!
//! | File | Holds |
//! | --- | --- |
//! | `layers.rs` | Sets of 64 collision layers |
//! | `filter.rs` | The three kinds of [`Interaction`], and a shape's group and mask for each |
//! | `group.rs` | The trees of groups whose members can ignore each other |
//! | `decision.rs` | [`decide`], the rule that puts those together |
//! | `words.rs` | A decision as a sentence |
//!
//! Items hidden from this documentation serve the other scruff crates and are no part of the API.

mod decision;
mod filter;
mod group;
mod layers;
mod words;

pub use decision::{Decision, Party, Reason, Refusal, decide};
pub use filter::{Interaction, InteractionFilter};
pub use group::{GroupError, GroupId, GroupTree};
#[doc(hidden)]
pub use layers::marker;
pub use layers::{IntoLayers, Layers};
