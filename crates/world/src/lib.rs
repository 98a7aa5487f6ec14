//! The world of the scruff physics engine, generic over its dimension. Depend on the `scruff` crate, whose
//! modules `d2` and `d3` name these types for you.
//!
//! Items hidden from this documentation serve the other scruff crates and are no part of the API.
//!
//! # Reading the source
//!
//! Each module imports only those above it in this table. Start with `step`, which calls the phases in order, and
//! then read from the top.
//!
//! | Module | Holds |
//! | --- | --- |
//! | `base` | Ids, tags, settings, errors, checks of input, and small containers |
//! | `store` | What the user has put in the world: bodies, shapes, joints, compounds, characters, vehicles and groups |
//! | `bounds` | The broad phase with its fat AABBs, and each body's odometer and rest time |
//! | `contact` | Pairs of shapes, and the narrow phase that gives them contacts |
//! | `island` | Sleeping and waking, and which constraints the solver has |
//! | `edit` | Every change to the world from outside the solver |
//! | `ccd` | Continuous collision detection, by time of impact (TOI) |
//! | `query` | Casts, overlaps, distances, and what an explosion would push |
//! | `events` | What listeners are asked and told, and in what order |
//! | `character` | The character controller |
//! | `vehicle` | Cast wheels, tyres and drivetrains |
//! | `parts` | The owner of all of the above, which a snapshot copies |
//! | `save` | The format of saved worlds |
//! | `step` | The order of a step's phases |
//! | `api` | [`World`], the builders, and the `…Ref` and `…Mut` handles |

mod api;
mod base;
mod bounds;
mod ccd;
mod character;
mod contact;
mod edit;
mod events;
mod island;
mod parts;
mod query;
#[cfg(feature = "serde")]
mod save;
mod step;
mod store;
mod vehicle;

pub use api::{
    Addable, BodyMut, BodyRef, Bone, CharacterMut, CharacterRef, CompoundMut, CompoundRef, DebugDraw, DebugLine,
    DebugStyle, Explanation, Frame, Group, GroupMut, GroupRef, Handler, IntoQueryFilter, JointMut, JointRef, Progress,
    QueryFilter, Ragdoll, RagdollMut, RagdollRef, Removable, ShapeMut, ShapeRef, Snapshot, VehicleMut, VehicleRef,
    WheelContact, WheelRef, World,
};
#[cfg(feature = "serde")]
pub use base::LoadError;
pub use base::{
    BodyId, CharacterId, CompoundId, Dim, Error, Interactor, JointAxis, JointId, JointType, ListenerId, Pose, Selector,
    Settings, ShapeId, Tag, VehicleId,
};
pub use character::{Character, Ground, Movement};
pub use contact::Phase;
pub use edit::{Body, Compound, Joint, Shape};
pub use events::{Answer, Arbiter, ContactPoint, Event, Listener, Pre, PreListener, StatusListener};
pub use island::{Status, StatusEvent, Subject};
pub use query::{Explosion, FaceHit, Hit, Nearest, Push};
pub use step::{StepPhase, StepReport};
pub use store::{
    Axle, BodyType, Combine, Controls, Drive, Engine, FaceMaterials, Fluid, Gearbox, Locks, Material, Motor,
    Separation, Spring, Track, Tyre, Vehicle, Wheel,
};

pub use scruff_filter::{GroupId, Interaction, InteractionFilter, IntoLayers, Layers, Reason};
pub use scruff_geom::query::BoxTest;
pub use scruff_geom::{Geometry, GeometryError};
pub use scruff_math::{D2, D3};
