//! The world of the scruff physics engine, generic over its dimension. Depend on the `scruff` crate, whose
//! modules `d2` and `d3` name these types for you.
//!
//! Items hidden from this documentation serve the other scruff crates and are no part of the API.

mod body;
mod character;
mod check;
mod compound;
mod constants;
mod dim;
mod draw;
mod entries;
mod error;
mod events;
mod explain;
mod frame;
mod groups;
mod ids;
mod joint;
mod members;
mod origin;
mod pairs;
mod pose;
mod query;
mod rare;
mod roster;
#[cfg(feature = "serde")]
mod save;
mod settings;
mod shape;
mod snapshot;
mod state;
mod step;
mod tags;
mod totals;
mod validate;
mod world;

pub use body::{Body, BodyMut, BodyRef, BodyType, Locks};
pub use character::{Character, CharacterMut, CharacterRef, Ground, Movement};
pub use compound::{Compound, CompoundMut, CompoundRef};
pub use dim::Dim;
pub use draw::{DebugDraw, DebugLine, DebugStyle};
pub use error::Error;
pub use events::{
    Answer, Arbiter, ContactPoint, Event, Handler, Listener, Phase, Pre, PreListener, Status, StatusEvent,
    StatusListener, Subject,
};
pub use explain::Explanation;
pub use frame::{Frame, Progress};
pub use groups::{Group, GroupMut, GroupRef};
pub use ids::{BodyId, CharacterId, CompoundId, Interactor, JointId, ListenerId, ShapeId};
pub use joint::{Drive, Joint, JointAxis, JointMut, JointRef, JointType, Motor, Spring};
pub use members::{Addable, Removable};
pub use pose::Pose;
pub use query::{Hit, IntoQueryFilter, Nearest, QueryFilter, Separation};
#[cfg(feature = "serde")]
pub use save::LoadError;
pub use settings::Settings;
pub use shape::{Combine, Fluid, Material, Shape, ShapeMut, ShapeRef};
pub use snapshot::Snapshot;
pub use step::{StepPhase, StepReport};
pub use tags::{Selector, Tag};
pub use world::World;

pub use scruff_filter::{GroupId, Interaction, InteractionFilter, IntoLayers, Layers, Reason};
pub use scruff_geom::{Geometry, GeometryError};
pub use scruff_math::{D2, D3};
