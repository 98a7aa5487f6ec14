//! What each entity has in the engine, and what was last exchanged with it.
//!
//! This is kept beside the engine and not on the entities, so that it outlives a despawn and a snapshot can copy it. The
//! order of these maps must never reach the engine. The way back is each thing's user data, which is its entity's bits.

use crate::components::{CharacterController, Collider, Joint, Vehicle, Velocity};
use crate::dimension::Dimension;
use crate::frames::{compose, relative_to};
use bevy_ecs::entity::{Entity, EntityHashMap, EntityHashSet};
use bevy_math::{Quat, Vec3};
use bevy_transform::components::Transform;
use scruff::{BodyId, CharacterId, GroupId, JointId, ShapeId};

/// A translation and a rotation.
pub(crate) type Place = (Vec3, Quat);

#[derive(Clone, Default)]
pub(crate) struct Links<D: Dimension> {
    pub bodies: EntityHashMap<BodyLink<D>>,
    pub colliders: EntityHashMap<ColliderLink<D>>,
    pub joints: EntityHashMap<(JointId, Joint<D>)>,
    pub groups: EntityHashMap<GroupId>,
    pub characters: EntityHashMap<CharacterLink<D>>,
    /// Each with the mass that its defaults were filled in for.
    pub vehicles: EntityHashMap<(Vehicle<D>, f32)>,
    /// The bodies that have another body above them in the hierarchy.
    pub nested: EntityHashMap<Entity>,
    /// The joints that lack a body.
    pub waiting_joints: EntityHashSet,
    /// The bodies that were edited since the last write-back, and so may differ from their components.
    pub edited: Vec<Entity>,
    /// The bodies whose `Transform` the last step changed.
    pub moving: Vec<Entity>,
    /// Counts write-backs.
    pub tick: u64,
    /// Whether the transforms of `moving` are now between two steps.
    pub is_interpolated: bool,
}

#[derive(Clone)]
pub(crate) struct BodyLink<D: Dimension> {
    pub id: BodyId,
    /// Whether it is only there to hold a collider that has no body.
    pub is_implicit: bool,
    pub interpolates: bool,
    /// Whether its `Transform` must be written even if the body stays put.
    pub is_stale: bool,
    /// The tick in which it went from `previous` to `current`, which are in the world.
    pub moved_in: u64,
    pub previous: Place,
    pub current: Place,
    /// Its `Transform` and `Velocity` as physics last wrote or read them. A difference is the user's doing.
    pub shown: Transform,
    pub velocity: Velocity<D>,
    /// Its scale in the world.
    pub scale: Vec3,
    pub parent: Option<Box<ParentSpace>>,
}

/// The space that a body's `Transform` is given in.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct ParentSpace {
    /// The nearest body above it.
    pub anchor: Option<Entity>,
    /// From the anchor's pose, or else from the world's origin.
    pub offset: Transform,
}

#[derive(Clone)]
pub(crate) struct ColliderLink<D: Dimension> {
    pub id: ShapeId,
    pub body: Entity,
    /// What its geometry was made from.
    pub source: (Collider<D>, D::Vector),
}

#[derive(Clone)]
pub(crate) struct CharacterLink<D: Dimension> {
    pub id: CharacterId,
    pub controller: CharacterController<D>,
    pub mass: Option<f32>,
}

impl<D: Dimension> BodyLink<D> {
    /// Where it is drawn: `back` of the way from its present place to the one before the step of `tick`.
    #[inline]
    pub fn place(&self, tick: u64, back: f32) -> Place {
        if back == 0.0 || self.moved_in != tick || !self.interpolates {
            return self.current;
        }
        (self.current.0.lerp(self.previous.0, back), self.current.1.lerp(self.previous.1, back))
    }
}

impl<D: Dimension> Links<D> {
    /// A parent's space in the world, with its anchor drawn `back` of a step ago.
    pub fn space(&self, parent: &ParentSpace, back: f32) -> Transform {
        let Some(anchor) = parent.anchor.and_then(|anchor| self.bodies.get(&anchor)) else { return parent.offset };
        let (translation, rotation) = anchor.place(self.tick, back);
        compose(&Transform { translation, rotation, scale: Vec3::ONE }, &parent.offset)
    }

    /// What a child's `Transform` must hold for it to be drawn `back` of a step ago.
    pub fn local_place(&self, entity: Entity, back: f32) -> Option<Place> {
        let link = self.bodies.get(&entity)?;
        let local = relative_to(&self.space(link.parent.as_ref()?, back), link.place(self.tick, back));
        // A parent of no size has no such place.
        D::extend(D::truncate(local.0)).is_finite().then_some(local)
    }
}

/// The entity whose bits are this user data. What users add to the engine themselves has none.
pub(crate) fn entity_of(user_data: u64) -> Entity {
    Entity::try_from_bits(user_data).unwrap_or(Entity::PLACEHOLDER)
}
