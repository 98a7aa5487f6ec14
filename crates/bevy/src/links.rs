//! What each entity has in the engine, and what was last exchanged with it.
//!
//! This is kept beside the engine and not on the entities, so that it outlives a despawn and a snapshot can copy it.
//! The order of these maps must never reach the engine. The way back is each thing's user data, which is its entity's
//! bits.

use crate::components::{CharacterController, Collider, Joint, Vehicle};
use crate::dimension::{Dimension, Engine, Pose};
use crate::frames::{compose, relative_to};
use bevy_ecs::change_detection::Tick;
use bevy_ecs::entity::{Entity, EntityHashMap, EntityHashSet};
use bevy_math::{Quat, Vec3, Vec3A, Vec4};
use bevy_transform::components::Transform;
use scruff::{BodyId, CharacterId, GroupId, JointId, ShapeId};

/// A translation and a rotation.
pub(crate) type Place = (Vec3A, Quat);

#[derive(Clone, Default)]
pub(crate) struct Links<D: Dimension> {
    pub bodies: EntityHashMap<BodyLink>,
    pub colliders: EntityHashMap<ColliderLink<D>>,
    pub joints: EntityHashMap<(JointId, Joint<D>)>,
    pub groups: EntityHashMap<GroupId>,
    pub characters: EntityHashMap<CharacterLink<D>>,
    /// Each with the mass that its defaults were filled in for.
    pub vehicles: EntityHashMap<(Vehicle<D>, f32)>,
    /// The bodies that have another body above them in the hierarchy.
    pub nested: EntityHashSet,
    /// The joints that lack a body.
    pub waiting_joints: EntityHashSet,
    /// The bodies whose velocity an edit may have changed since the last write-back.
    pub edited: Vec<Entity>,
    /// The bodies that an edit has left elsewhere than their `Transform` says.
    pub displaced: Vec<Entity>,
    /// The bodies whose `Transform` the last step changed, but for those that are nested.
    pub moving: Vec<Moving>,
    /// Those that are nested, each with what was last written to it.
    pub moving_nested: Vec<(Moving, Place)>,
    /// How far back into the last step those transforms now are, from 0 to 1.
    pub back: f32,
    /// The change ticks of the last write to those, and of the last write-back. Nobody else's writes have them.
    pub shown_tick: Tick,
    pub write_back_tick: Tick,
}

/// Steps do not touch this, so that their cost for each body is as low as can be.
#[derive(Clone)]
pub(crate) struct BodyLink {
    pub id: BodyId,
    /// Whether it is only there to hold a collider that has no body.
    pub is_implicit: bool,
    pub interpolates: bool,
    /// Its `Transform` as it was last read.
    pub read: Transform,
    /// What that became in the engine, which differs by rounding. While it is still there, the `Transform` is not
    /// written.
    pub read_place: Option<Place>,
    /// Whether it is among the displaced, so that its `Transform` is still as it was read.
    pub is_displaced: bool,
    /// Its scale in the world.
    pub scale: Vec3,
    pub parent: Option<Box<ParentSpace>>,
}

/// A body's way through the last step, in the space of its `Transform`. It is packed, since three passes in each frame
/// wait for its memory.
#[derive(Clone, Copy)]
pub(crate) struct Moving {
    pub entity: Entity,
    /// Before the step, and after it.
    translations: [Vec3; 2],
    rotations: [[f32; 4]; 2],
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

/// `back` of the way from `current` to `previous`.
#[inline]
fn ease(current: Place, previous: Place, back: f32) -> Place {
    let (from, to) = (Vec4::from(current.1), Vec4::from(previous.1));
    let blend = from.lerp(to, back);
    // After a small turn the blend is nearly of unit length, and one of Newton's steps mends that to the last bit. That
    // is much quicker than a root and a division.
    let rotation = match blend.length_squared() {
        square if square > 0.9995 && from.dot(to) > 0.0 => Quat::from_vec4(blend * (1.5 - 0.5 * square)),
        _ => current.1.lerp(previous.1, back),
    };
    (current.0.lerp(previous.0, back), rotation)
}

impl Moving {
    #[inline]
    pub fn new(entity: Entity, previous: Place, current: Place) -> Self {
        Self {
            entity,
            translations: [previous.0.into(), current.0.into()],
            rotations: [previous.1.into(), current.1.into()],
        }
    }

    /// Where it is drawn `back` of a step ago.
    #[inline]
    pub fn place(&self, back: f32) -> Place {
        let place = |end: usize| (self.translations[end].into(), Quat::from_array(self.rotations[end]));
        if back == 0.0 { place(1) } else { ease(place(1), place(0), back) }
    }
}

impl BodyLink {
    /// Where it is drawn in the world, `back` of a step ago.
    fn place<D: Dimension>(&self, engine: &Engine<D>, back: f32) -> Option<Place> {
        let current = place_at::<D>(engine.body(self.id).ok()?.pose());
        if back == 0.0 || !self.interpolates {
            return Some(current);
        }
        Some(ease(current, place_at::<D>(engine.pose_during_step(self.id, 0.0).ok()?), back))
    }
}

impl<D: Dimension> Links<D> {
    /// A parent's space in the world, with its anchor drawn `back` of a step ago.
    pub fn space(&self, engine: &Engine<D>, parent: &ParentSpace, back: f32) -> Transform {
        match parent.anchor.and_then(|anchor| self.bodies.get(&anchor)?.place::<D>(engine, back)) {
            Some((translation, rotation)) => {
                compose(&Transform { translation: translation.into(), rotation, scale: Vec3::ONE }, &parent.offset)
            }
            None => parent.offset,
        }
    }

    /// What a body's `Transform` must hold for it to be drawn `back` of a step ago.
    pub fn local_place(&self, engine: &Engine<D>, entity: Entity, back: f32) -> Option<Place> {
        let link = self.bodies.get(&entity)?;
        let place = link.place::<D>(engine, back)?;
        let Some(parent) = &link.parent else { return Some(place) };
        let (translation, rotation) = relative_to(&self.space(engine, parent, back), (place.0.into(), place.1));
        // A parent of no size has no such place.
        Some((Vec3A::from(D::extend(D::truncate(translation))), rotation)).filter(|place| place.0.is_finite())
    }
}

#[inline]
pub(crate) fn place_at<D: Dimension>(pose: Pose<D>) -> Place {
    let (translation, rotation) = D::from_pose(pose);
    (translation.into(), rotation)
}

/// The parts of a `Transform` that are physics'.
#[inline]
pub(crate) fn place_of<D: Dimension>(transform: &Transform) -> Place {
    (D::extend(D::truncate(transform.translation)).into(), transform.rotation)
}

/// In 2D, z is the order of drawing, and is the user's.
#[inline]
pub(crate) fn put<D: Dimension>(transform: &mut Transform, (translation, rotation): Place) {
    (transform.translation.x, transform.translation.y) = (translation.x, translation.y);
    if D::HAS_DEPTH {
        transform.translation.z = translation.z;
    }
    transform.rotation = rotation;
}

/// The entity whose bits are this user data. What users add to the engine themselves has none.
pub(crate) fn entity_of(user_data: u64) -> Entity {
    Entity::try_from_bits(user_data).unwrap_or(Entity::PLACEHOLDER)
}
