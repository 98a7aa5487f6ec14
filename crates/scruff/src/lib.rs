//! A fast, deterministic 2D and 3D rigid-body physics engine.
//!
//! Import [`d2`] or [`d3`]: each has all that a program in its dimension needs. The types here at the top are the
//! same ones, generic over the dimension, and carry the documentation.
//!
//! ```
//! use scruff::d2::*;
//!
//! const CARGO: Tag = Tag::new(0);
//!
//! let mut world = World::new();
//! world.add(Body::fixed().at([0.0, -2.0]).shape(Shape::cuboid([10.0, 2.0]).fluid(Fluid::WATER)))?;
//! let raft = world.add(Body::dynamic().at([0.0, 1.0]).shape(Shape::cuboid([2.0, 0.5]).density(0.25)).tag(CARGO))?;
//!
//! world.listen(Listener::begin(Interaction::Fluid).between(CARGO, Tag::ANY_BODY), |_world, event| {
//!     println!("splash at {} m/s", event.speed());
//! });
//! for _ in 0..600 {
//!     world.step(1.0 / 60.0)?;
//! }
//! assert!((world.body(raft)?.position().y - 0.25).abs() < 0.02);
//! # Ok::<(), Error>(())
//! ```
//!
//! # One set of verbs
//!
//! | To describe | Its id | To read | To change |
//! | --- | --- | --- | --- |
//! | [`Body`] | [`BodyId`] | [`World::body`] | [`World::body_mut`] |
//! | [`Shape`] | [`ShapeId`] | [`World::shape`] | [`World::shape_mut`] |
//! | [`Joint`] | [`JointId`] | [`World::joint`] | [`World::joint_mut`] |
//! | [`Compound`] | [`CompoundId`] | [`World::compound`] | [`World::compound_mut`] |
//! | [`Group`] | [`GroupId`] | [`World::group`] | [`World::group_mut`] |
//! | [`Character`] | [`CharacterId`] | [`World::character`] | [`World::character_mut`] |
//! | [`Vehicle`] | [`VehicleId`] | [`World::vehicle`] | [`World::vehicle_mut`] |
//! | [`Ragdoll`] | [`CompoundId`] | [`World::ragdoll`] | [`World::ragdoll_mut`] |
//!
//! - Describing cannot fail. [`World::add`] and [`World::add_shape`] check the description and give its id, and
//!   [`World::remove`] takes any id. A call that gives an [`Error`] has changed nothing.
//! - What is described as `x(value)` is read as `x()` or `is_x()`, and changed by `set_x(value)`. It lasts until it is
//!   changed; only forces and torques end with the step.
//! - [`Settings`], [`Material`], [`Fluid`] and [`Drive`] are plain values, made with the same chains and read by field.
//! - Units are metres, kilograms, seconds and radians. Vectors are [`nalgebra`]'s, and calls also take arrays.
//!
//! # Features
//!
//! | Feature | Adds |
//! | --- | --- |
//! | `parallel` (default) | Steps large worlds on rayon's threads |
//! | `serde` | Saved worlds, and serde's traits for ids and filters |
//! | `decompose` | Convex decomposition of meshes |
//! | `replay` | The module `replay`: replays for a browser, and SVG pictures |
//! | `models` | The module `models`: URDF and MJCF robots, and glTF levels |
//! | `scene` | The module `scene`: scene files, with all four of the above |
//! | `glam033`, `mint` | Conversions between those crates' types and nalgebra's |
//!
//! No feature changes a result. Items hidden from this documentation are no part of the API.

pub mod d2;
pub mod d3;

pub use nalgebra;
#[cfg(feature = "models")]
pub use scruff_models as models;
#[cfg(feature = "replay")]
pub use scruff_replay as replay;
#[cfg(feature = "scene")]
pub use scruff_scene as scene;
pub use scruff_world::*;

/// Geometry without a world: mass, queries between shapes, and the face tests. Its vectors and poses are [`math`]'s.
pub mod geom {
    pub use scruff_geom::{
        Description, Geometry, GeometryError, MassProperties, ShapeSpace, Submersion, SubmersionScratch, face, limits,
        query, submersion,
    };
}

/// Arithmetic with the same bits on every platform: trigonometry, for game code that must be as deterministic as the
/// engine, and the small types that [`geom`] works with. They convert to and from arrays and nalgebra's vectors.
pub mod math {
    pub use scruff_math::{
        Aabb, Ang, Inertia, Linear, Matrix, Pose, Quat, Real, Rot, Rot2, Rotation, Space, Symmetric, Tensor, Vec2,
        Vec3, Vect, Vector, acos, atan2, cos, prelude, sin,
    };
}

/// What is the same in both dimensions.
mod common {
    #[cfg(feature = "serde")]
    pub use scruff_world::LoadError;
    pub use scruff_world::{
        Answer, Axle, BodyId, BodyType, BoxTest, CharacterId, Combine, CompoundId, Controls, DebugDraw, DebugStyle,
        Drive, Engine, Error, Explanation, FaceHit, FaceMaterials, Frame, Gearbox, GeometryError, Group, GroupId,
        Handler, Interaction, InteractionFilter, Interactor, JointAxis, JointId, JointType, Layers, Listener,
        ListenerId, Locks, Material, Motor, Phase, PreListener, Progress, Reason, Selector, ShapeId, Spring, Status,
        StatusEvent, StatusListener, StepPhase, StepReport, Subject, Tag, Track, Tyre, VehicleId,
    };
}

/// Names each generic type for one dimension.
macro_rules! aliases {
    ($dimension:ident) => {
        pub use crate::common::*;
        pub use scruff_world::$dimension;

        crate::aliases!($dimension:
            Arbiter Body BodyMut<'a> BodyRef<'a> Compound CompoundMut<'a> CompoundRef<'a> ContactPoint Event Fluid
            Geometry Joint JointMut<'a> JointRef<'a> Pose Pre Settings Shape ShapeMut<'a> ShapeRef<'a> Snapshot World
            Explosion Hit Nearest Push QueryFilter<'a> Separation
            Character CharacterMut<'a> CharacterRef<'a> DebugLine Ground Movement GroupMut<'a> GroupRef<'a>
            Bone Ragdoll RagdollMut<'a> RagdollRef<'a>
            Vehicle VehicleMut<'a> VehicleRef<'a> Wheel WheelContact WheelRef<'a>
        );
    };
    ($dimension:ident: $($name:ident $(<$lifetime:lifetime>)?)*) => {$(
        #[doc = concat!("[`", stringify!($name), "`](crate::", stringify!($name), ") in this dimension.")]
        pub type $name $(<$lifetime>)? = crate::$name<$($lifetime,)? $dimension>;
    )*};
}
use aliases;
