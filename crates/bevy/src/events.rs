//! Telling observers and message readers what a step did.

use crate::components::Joint;
use crate::dimension::Dimension;
use crate::links::entity_of;
use crate::physics_world::PhysicsWorld;
use bevy_ecs::prelude::*;
use scruff::{Interaction, Phase, Status, StatusEvent, Subject};
use std::ops::Deref;

/// Two colliders began to meet, struck each other again, or parted. Every collider has these, with nothing to opt into.
///
/// As a message it comes once for a pair, with either side first. A step's come in the engine's order: sensors, fluids
/// and then collisions, and within each kind ends, begins and then hits. Entities in it may have been despawned.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias("CollisionEvent", "CollisionStart", "CollisionEnd"))]
pub struct Contact<D: Dimension> {
    /// `Begin`, `Hit` or `End`. A hit is a later impact of two that still touch.
    pub phase: Phase,
    /// `Sensor`, `Fluid` or `Collision`.
    pub kind: Interaction,
    /// The collider on this side.
    pub collider: Entity,
    /// Its body; the collider itself if it has none.
    pub body: Entity,
    /// The collider on the other side.
    pub other_collider: Entity,
    /// Its body.
    pub other_body: Entity,
    /// Where a collision touches, or the centroid of a fluid's overlap (m). A sensor or an end has none.
    pub point: Option<D::Vector>,
    /// The unit normal there, towards the other side.
    pub normal: Option<D::Vector>,
    /// The speed of approach (m/s); 0 for a sensor or an end.
    pub speed: f32,
    /// The number of its step, from 1. A step that is replayed after a rollback has the same number.
    pub step: u64,
}

impl<D: Dimension> Contact<D> {
    /// The same contact with `entity`, a collider or a body, on this side; `None` if it is on neither.
    pub fn seen_from(&self, entity: Entity) -> Option<Self> {
        [*self, self.flipped()].into_iter().find(|contact| contact.collider == entity || contact.body == entity)
    }

    fn flipped(&self) -> Self {
        let Self { collider, body, other_collider, other_body, .. } = *self;
        let normal = self.normal.map(|normal| D::truncate(-D::extend(normal)));
        Self { collider: other_collider, body: other_body, other_collider: collider, other_body: body, normal, ..*self }
    }

    fn new(event: &scruff::Event<D::Engine>) -> Self {
        let [collider, other_collider] = event.shape_user_data().map(entity_of);
        let [body, other_body] = event.body_user_data().map(entity_of);
        let (point, normal) = (event.point().map(D::from_point), event.normal().map(D::from_point));
        let (phase, kind, speed, step) = (event.phase(), event.interaction(), event.speed(), event.step());
        Self { phase, kind, collider, body, other_collider, other_body, point, normal, speed, step }
    }
}

macro_rules! contact_events {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        ///
        /// It is triggered on each side's collider, and on its body if that is another entity. So an observer of all
        /// entities hears it for each of those: to hear it once, read the [`Contact`] messages.
        #[derive(EntityEvent, Clone, Copy, Debug, PartialEq)]
        pub struct $name<D: Dimension> {
            /// The collider or the body that it is triggered on.
            pub entity: Entity,
            /// The contact, as seen from that.
            pub contact: Contact<D>,
        }

        impl<D: Dimension> Deref for $name<D> {
            type Target = Contact<D>;

            fn deref(&self) -> &Contact<D> {
                &self.contact
            }
        }
    )*};
}

contact_events! {
    /// Two colliders have begun to meet.
    ContactBegan,
    /// Two colliders that still touch have struck each other again.
    ContactHit,
    /// Two colliders have parted, or one of them is gone.
    ContactEnded,
}

macro_rules! status_events {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        /// It is both triggered on the entity and sent as a message, after the step's contacts.
        #[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub struct $name {
            /// The entity that it happened to.
            pub entity: Entity,
            /// The number of its step, from 1.
            pub step: u64,
        }
    )*};
}

status_events! {
    /// A joint has broken, and its entity has lost its [`Joint`].
    JointBroke,
    /// A dynamic body has woken.
    BodyWoke,
    /// A dynamic body has fallen asleep.
    BodySlept,
}

pub(crate) fn collider_and_body(collider: Entity, body: Entity) -> impl Iterator<Item = Entity> {
    std::iter::once(collider).chain((body != collider).then_some(body))
}

pub(crate) fn deliver<D: Dimension>(world: &mut World) {
    let mut physics = world.resource_mut::<PhysicsWorld<D>>();
    if !std::mem::take(&mut physics.has_stepped) {
        return;
    }
    let contacts: Vec<_> = physics.engine.events().iter().map(Contact::<D>::new).collect();
    let statuses = physics.engine.status_events();
    // The entities must be in line with the engine before any observer sees them.
    for broken in statuses.iter().filter(|event| event.status() == Status::Break) {
        remove_joint::<D>(world, entity_of(broken.user_data()));
    }
    world.write_message_batch(contacts.iter().copied());
    if is_observed::<ContactBegan<D>>(world)
        || is_observed::<ContactHit<D>>(world)
        || is_observed::<ContactEnded<D>>(world)
    {
        contacts.iter().flat_map(|contact| [*contact, contact.flipped()]).for_each(|side| trigger_contact(world, side));
    }
    statuses.iter().for_each(|event| deliver_status(world, event));
}

fn remove_joint<D: Dimension>(world: &mut World, entity: Entity) {
    world.resource_mut::<PhysicsWorld<D>>().links.joints.remove(&entity);
    if let Ok(mut entity) = world.get_entity_mut(entity) {
        entity.remove::<Joint<D>>();
    }
}

fn is_observed<E: Event>(world: &World) -> bool {
    world.event_key::<E>().is_some_and(|key| world.observers().try_get_observers(key).is_some())
}

/// Commands are applied after each, so a coin that one contact despawns is not picked up by the next as well.
fn trigger_contact<D: Dimension>(world: &mut World, contact: Contact<D>) {
    for entity in collider_and_body(contact.collider, contact.body) {
        match contact.phase {
            Phase::Begin => world.trigger(ContactBegan { entity, contact }),
            Phase::Hit => world.trigger(ContactHit { entity, contact }),
            Phase::End => world.trigger(ContactEnded { entity, contact }),
            _ => {}
        }
        world.flush();
    }
}

fn deliver_status(world: &mut World, event: &StatusEvent) {
    let (entity, step) = (entity_of(event.user_data()), event.step());
    match (event.status(), event.subject()) {
        (Status::Break, _) => send(world, JointBroke { entity, step }),
        (Status::Wake, Subject::Body(_)) => send(world, BodyWoke { entity, step }),
        (Status::Sleep, Subject::Body(_)) => send(world, BodySlept { entity, step }),
        _ => {}
    }
}

fn send<'a>(world: &mut World, event: impl Message + Event<Trigger<'a>: Default> + Copy) {
    world.write_message(event);
    world.trigger(event);
    world.flush();
}
