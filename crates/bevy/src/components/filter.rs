//! Which colliders meet.

use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;

macro_rules! filter {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        ///
        /// Two agree when each one's group shares a bit with the other's mask. A collider without one has its body's.
        #[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
        #[reflect(Component, Default, Clone)]
        pub struct $name {
            /// The layers that it is on; 1 by default.
            pub group: u64,
            /// The layers that it meets; all by default.
            pub mask: u64,
        }

        impl $name {
            /// On the layers of `group`, and meeting those of `mask`.
            pub const fn new(group: u64, mask: u64) -> Self {
                Self { group, mask }
            }
        }

        impl Default for $name {
            fn default() -> Self {
                Self::new(1, !0)
            }
        }
    };
}

filter! {
    /// What a collider collides with. A sensor or a fluid collides with nothing unless it has one of its own: then it
    /// is solid to what its other filter refuses.
    #[doc(alias("CollisionLayers", "CollisionGroups"))]
    CollisionFilter
}

filter! {
    /// What a [`Sensor`](crate::Sensor) senses, and which sensors sense a collider.
    SensorFilter
}

filter! {
    /// What a [`Fluid`](crate::Fluid) lifts, and which fluids lift a collider.
    FluidFilter
}

/// Makes an entity a group, which bodies and colliders join with [`InGroup`].
///
/// Groups form trees. Two colliders ignore each other, as sensors and fluids too, when the nearest common ancestor of
/// their groups says to. A group is its own ancestor.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Default, Clone)]
pub struct InteractionGroup {
    /// Whether its members ignore each other; false by default.
    pub ignore: bool,
    /// The group that it is in; none by default.
    #[entities]
    pub parent: Option<Entity>,
}

impl InteractionGroup {
    /// A group whose members ignore each other, such as a ragdoll's limbs.
    pub const IGNORING: Self = Self { ignore: true, parent: None };
}

/// Puts a collider, or all of a body's colliders that name no other, in the [`InteractionGroup`] on this entity.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Component, Clone)]
pub struct InGroup(#[entities] pub Entity);

/// Has [`PreSolve`](crate::PreSolve) triggered for the collisions of a collider, or of all of a body's.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Default, Clone)]
#[doc(alias("ActiveHooks", "ActiveCollisionHooks"))]
pub struct DecideContacts;
