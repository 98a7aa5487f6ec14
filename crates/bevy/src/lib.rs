//! Fast, deterministic 2D and 3D physics for Bevy, by the [`scruff`] engine.
//!
//! Import [`d2`] or [`d3`]: each has all that a game in its dimension needs. The types here at the top are the same
//! ones, generic over the dimension, and carry the documentation.
//!
//! ```
//! use bevy::prelude::*;
//! use bevy_scruff::d3::*;
//!
//! let mut app = App::new();
//! app.add_plugins((MinimalPlugins, PhysicsPlugin::default()));
//! app.world_mut().spawn(Collider::half_space(Vec3::Y));
//! let above = Transform::from_xyz(0.0, 4.0, 0.0);
//! let ball = app.world_mut().spawn((RigidBody::Dynamic, Collider::sphere(0.5), above)).id();
//!
//! for _ in 0..128 {
//!     app.world_mut().run_schedule(bevy::app::FixedMain);
//! }
//! assert!((app.world().get::<Transform>(ball).unwrap().translation.y - 0.5).abs() < 0.01);
//! ```
//!
//! Units are metres, kilograms, seconds and radians. With a [`PhysicsSettings::length_unit`], read your own unit
//! wherever these pages say metres.
//!
//! # Features
//!
//! | Feature, on by default | Adds |
//! | --- | --- |
//! | `debug-draw` | `PhysicsDebugPlugin`, which draws with gizmos |
//! | `mesh` | `Collider::from_mesh` and `ColliderFromMesh` |
//! | `parallel` | Steps large worlds on several threads |
//!
//! # Reading the source
//!
//! `plugin` lists the systems. In a tick, `changes` finds what the user has edited, `sync` brings that to the engine,
//! `step` steps it, `write_back` writes what has moved, and `events` tells of it. `links` holds what joins entities to
//! the engine.

mod changes;
mod components;
#[cfg(feature = "debug-draw")]
mod debug;
mod decide;
mod dimension;
mod events;
mod frames;
mod interpolation;
mod links;
#[cfg(feature = "mesh")]
mod mesh;
mod physics_world;
mod plugin;
mod query;
mod report;
mod rollback;
mod settings;
mod step;
mod sync;
mod visit;
mod walk;
mod write_back;

pub use components::*;
#[cfg(feature = "debug-draw")]
pub use debug::{PhysicsDebugPlugin, PhysicsGizmos};
pub use decide::PreSolve;
pub use dimension::{D2, D3, Dimension};
pub use events::{BodySlept, BodyWoke, Contact, ContactBegan, ContactEnded, ContactHit, JointBroke};
#[cfg(feature = "mesh")]
pub use mesh::{ColliderFromMesh, MeshError, MeshShape};
pub use physics_world::{PhysicsWorld, Touch};
pub use plugin::{PhysicsPlugin, PhysicsSystems};
pub use query::{Hit, SpatialFilter, SpatialQuery};
pub use report::PhysicsError;
pub use rollback::{PhysicsSnapshot, Restored};
pub use scruff;
pub use scruff::{Answer, Interaction as ContactKind, Phase as ContactPhase};
pub use settings::PhysicsSettings;

/// Names each type for one dimension.
macro_rules! prelude {
    ($dimension:ident, $body:ident) => {
        #[cfg(feature = "debug-draw")]
        pub use crate::PhysicsGizmos;
        pub use crate::{
            $body as RigidBody, $dimension, Answer, Axle, BodySlept, BodyWoke, Bullet, CollisionFilter, Combine,
            ContactKind, ContactPhase, Damping, DecideContacts, Density, Drive, FluidFilter, FollowWheel, Friction,
            GravityScale, InGroup, InteractionGroup, JointAxis, JointBroke, LockedAxes, Mass, Motor, NeverSleep,
            NoInterpolation, PhysicsDisabled, PhysicsError, PhysicsSystems, Restitution, Restored, RollingResistance,
            Sensor, SensorFilter, SpatialFilter, Spring, Track, VehicleControls, VehicleState,
        };
        #[cfg(feature = "mesh")]
        pub use crate::{ColliderFromMesh, MeshError, MeshShape};

        prelude!($dimension:
            AngularInertia CenterOfMass CharacterController CharacterMotion CharacterState Collider ConstantForce
            Contact ContactBegan ContactEnded ContactHit Fluid Forces Ground Hit Joint JointKind KinematicTarget
            OneWay PhysicsPlugin PhysicsSettings PhysicsSnapshot PhysicsWorld PreSolve SpatialQuery<'w, 's>
            SurfaceVelocity Touch Vehicle Velocity Wheel
        );
        #[cfg(feature = "debug-draw")]
        prelude!($dimension: PhysicsDebugPlugin);
    };
    ($dimension:ident: $($name:ident $(<$($lifetime:lifetime),*>)?)*) => {$(
        #[doc = concat!("[`", stringify!($name), "`](crate::", stringify!($name), ") in this dimension.")]
        pub type $name $(<$($lifetime),*>)? = crate::$name<$($($lifetime,)*)? $dimension>;
    )*};
}

/// Physics in Bevy's x and y. A `Transform`'s z is left as it is.
pub mod d2 {
    prelude!(D2, RigidBody2d);
}

/// Physics in three dimensions.
pub mod d3 {
    prelude!(D3, RigidBody3d);
}

#[cfg(all(doctest, feature = "debug-draw", feature = "mesh"))]
#[doc = include_str!("../../../docs/bevy.md")]
#[doc = include_str!("../README.md")]
struct Manual;
