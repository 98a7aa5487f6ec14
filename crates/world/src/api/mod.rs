//! What users call: [`World`], the builders, and the handles that read and change what is in a world.
//!
//! A call here checks ids, converts between the user's types and the engine's, and hands the work to another module.
//! Heavy work goes through the table in `entries`.

mod body_builder;
mod body_mut;
mod body_ref;
mod callbacks;
mod character;
mod character_builder;
mod compound;
mod compound_builder;
mod draw;
mod entries;
mod explain;
mod explosion;
mod frame;
mod group;
mod joint;
mod joint_builder;
mod listen;
mod members;
mod query;
mod query_filter;
mod ragdoll;
mod ragdoll_builder;
#[cfg(feature = "serde")]
mod save;
mod shape;
mod shape_builder;
mod snapshot;
mod stepping;
mod terrain;
mod totals;
mod vehicle;
mod world;

pub use body_mut::BodyMut;
pub use body_ref::BodyRef;
pub use character::{CharacterMut, CharacterRef};
pub use compound::{CompoundMut, CompoundRef};
pub use draw::{DebugDraw, DebugLine, DebugStyle};
pub use explain::Explanation;
pub use frame::{Frame, Progress};
pub use group::{Group, GroupMut, GroupRef};
pub use joint::{JointMut, JointRef};
pub use listen::Handler;
pub use members::{Addable, Removable};
pub use query_filter::{IntoQueryFilter, QueryFilter};
pub use ragdoll::{RagdollMut, RagdollRef};
pub use ragdoll_builder::{Bone, Ragdoll};
pub use shape::{ShapeMut, ShapeRef};
pub use snapshot::Snapshot;
pub use vehicle::{VehicleMut, VehicleRef, WheelContact, WheelRef};
pub use world::World;

pub(crate) use entries::Entries;
