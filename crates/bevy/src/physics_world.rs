//! The resource that holds the engine.

use crate::dimension::{Dimension, Engine};
use crate::interpolation::Eased;
use crate::links::{Links, entity_of};
use crate::report::Reports;
use crate::settings::PhysicsSettings;

use bevy_ecs::prelude::*;

use scruff::{BodyId, BodyRef, Interaction, JointRef, ShapeId, ShapeRef, VehicleRef};

/// One dimension's engine, and what each entity has in it, as of the last [`Sync`](crate::PhysicsSystems::Sync) or
/// step.
#[derive(Resource, Default)]
pub struct PhysicsWorld<D: Dimension> {
    pub(crate) engine: Engine<D>,
    pub(crate) links: Links<D>,
    pub(crate) reports: Reports,
    /// The settings that the engine was last given.
    pub(crate) settings: PhysicsSettings<D>,
    /// Whether a step has been taken since the last write-back.
    pub(crate) has_stepped: bool,
    /// The query of interpolation, which several systems share.
    pub(crate) transforms: Option<Box<Eased<D>>>,
}

/// Something that a body or a collider touches, overlaps as a sensor, or meets as a fluid.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Touch<D: Dimension> {
    /// How the two meet.
    pub kind: Interaction,
    /// The other collider.
    pub collider: Entity,
    /// Its body.
    pub body: Entity,
    /// A collision's normal, towards the other.
    pub normal: D::Vector,
    /// The mean force on the other in the last step in which they were awake (N).
    pub force: D::Vector,
}

impl<D: Dimension> PhysicsWorld<D> {
    /// The engine's own world, for what the plugin does not wrap.
    pub fn engine(&self) -> &Engine<D> {
        &self.engine
    }

    /// The same, to change, as for an explosion. Leave adding, removing and user data to the plugin. A property that
    /// has a component is set from that again whenever its entity changes.
    pub fn engine_mut(&mut self) -> &mut Engine<D> {
        &mut self.engine
    }

    /// An entity's body, with its mass, its momentum and whether it sleeps.
    pub fn body(&self, entity: Entity) -> Option<BodyRef<'_, D::Engine>> {
        self.engine.body(self.links.bodies.get(&entity)?.id).ok()
    }

    /// The shape of an entity's collider.
    pub fn shape(&self, entity: Entity) -> Option<ShapeRef<'_, D::Engine>> {
        self.engine.shape(self.links.colliders.get(&entity)?.id).ok()
    }

    /// An entity's joint, with its angle and its force.
    pub fn joint(&self, entity: Entity) -> Option<JointRef<'_, D::Engine>> {
        self.engine.joint(self.links.joints.get(&entity)?.0).ok()
    }

    /// An entity's vehicle, with each wheel's load, slip and ground.
    pub fn vehicle(&self, entity: Entity) -> Option<VehicleRef<'_, D::Engine>> {
        self.engine.vehicle(self.body(entity)?.vehicle()?).ok()
    }

    /// The entity of one of the engine's bodies.
    pub fn body_entity(&self, body: BodyId) -> Option<Entity> {
        Entity::try_from_bits(self.engine.body(body).ok()?.user_data())
    }

    /// The entity of one of the engine's shapes.
    pub fn collider_entity(&self, shape: ShapeId) -> Option<Entity> {
        Entity::try_from_bits(self.engine.shape(shape).ok()?.user_data())
    }

    /// What a body's colliders meet, or what one collider does if the entity is no body.
    #[doc(alias("contacts", "collisions", "CollidingEntities"))]
    pub fn touching(&self, entity: Entity) -> Vec<Touch<D>> {
        let arbiters = self.body(entity).map(|body| body.arbiters()).or_else(|| Some(self.shape(entity)?.arbiters()));
        let touch = |arbiter: scruff::Arbiter<D::Engine>| {
            Some(Touch {
                kind: arbiter.interaction(),
                collider: self.collider_entity(arbiter.shapes()[1])?,
                body: self.body_entity(arbiter.bodies()[1])?,
                normal: D::from_point(arbiter.normal()),
                force: D::from_point(arbiter.force()),
            })
        };
        arbiters.into_iter().flatten().filter_map(touch).collect()
    }

    /// A digest of the exact bits of every body's pose and velocity, to compare between peers. It does not depend on
    /// entities' ids.
    pub fn state_hash(&self) -> u64 {
        self.engine.state_hash()
    }

    /// Takes it out of Bevy's world for the length of `work`, and then sends out its errors. An empty one stands in, so
    /// that an observer which asks for the resource meanwhile does not panic.
    pub(crate) fn scope<T>(world: &mut World, work: impl FnOnce(&mut World, &mut Self) -> T) -> T {
        let mut physics = std::mem::take(&mut *world.resource_mut::<Self>());
        let result = work(world, &mut physics);
        physics.reports.send(world);
        *world.resource_mut::<Self>() = physics;
        result
    }
}

/// The entities of one of the engine's shapes and of its body.
pub(crate) fn entities_of<D: Dimension>(engine: &Engine<D>, shape: ShapeId) -> Option<(Entity, Entity)> {
    let shape = engine.shape(shape).ok()?;
    Some((entity_of(shape.user_data()), entity_of(engine.body(shape.body()).ok()?.user_data())))
}
