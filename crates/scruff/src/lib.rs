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
//! Items hidden from this documentation serve the other scruff crates and are no part of the API.

pub mod d2;
pub mod d3;

pub use nalgebra;
pub use scruff_geom as geom;
#[cfg(feature = "scene")]
pub use scruff_scene as scene;
pub use scruff_world::*;

/// Trigonometry with the same bits on every platform, for game code that must be as deterministic as the engine.
pub mod math {
    pub use scruff_math::{acos, atan2, cos, sin};
}

/// What is the same in both dimensions.
mod common {
    #[cfg(feature = "serde")]
    pub use scruff_world::LoadError;
    pub use scruff_world::{
        Answer, BodyId, BodyType, CharacterId, Combine, CompoundId, DebugDraw, DebugStyle, Drive, Error, Explanation,
        Frame, GeometryError, Group, GroupId, Handler, Interaction, InteractionFilter, Interactor, JointAxis, JointId,
        JointType, Layers, Listener, ListenerId, Locks, Material, Motor, Phase, PreListener, Progress, Reason,
        Selector, ShapeId, Spring, Status, StatusEvent, StatusListener, StepPhase, StepReport, Subject, Tag,
    };
}

/// Names each generic type for one dimension.
macro_rules! aliases {
    ($dimension:ident) => {
        pub use crate::common::*;
        pub use scruff_world::$dimension;

        crate::aliases!($dimension:
            Arbiter Body BodyMut<'a> BodyRef<'a> Compound CompoundMut<'a> CompoundRef<'a> ContactPoint Event Fluid Geometry
            Joint JointMut<'a> JointRef<'a> Pose Pre Settings Shape ShapeMut<'a> ShapeRef<'a> Snapshot World
            Hit Nearest QueryFilter<'a> Separation
            Character CharacterMut<'a> CharacterRef<'a> DebugLine Ground Movement GroupMut<'a> GroupRef<'a>
        );
    };
    ($dimension:ident: $($name:ident $(<$lifetime:lifetime>)?)*) => {$(
        #[doc = concat!("[`", stringify!($name), "`](crate::", stringify!($name), ") in this dimension.")]
        pub type $name $(<$lifetime>)? = crate::$name<$($lifetime,)? $dimension>;
    )*};
}
use aliases;
