//! Finding the entities that the user has changed.
//!
//! Observers note what is added and removed, since `RemovedComponents` forgets in frames without a step. Changes in
//! place are found by their ticks. Either only marks the entity: `sync` then reads all that it has.

use crate::components::Velocity;
use crate::dimension::Dimension;
use crate::frames::same;
use crate::links::Links;
use crate::physics_world::PhysicsWorld;
use bevy_ecs::change_detection::Tick;
use bevy_ecs::entity::{EntityHashMap, EntityHashSet};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use std::marker::PhantomData;

/// How far the change of a component reaches.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reach {
    /// Its own entity.
    Entity,
    /// Its descendants too.
    Subtree,
    /// The next step.
    Forces,
}

#[derive(Resource, Clone, Default)]
pub(crate) struct Changes<D: Dimension> {
    /// Numbers the entities in the order in which they joined physics. Edits reach the engine in this order, which
    /// unlike that of archetypes or of entities' ids is the same on every peer.
    pub serials: EntityHashMap<u64>,
    next_serial: u64,
    /// The entities that have, or once had, a body or a collider below them.
    pub ancestors: EntityHashSet,
    pub entities: Vec<Entity>,
    pub subtrees: Vec<Entity>,
    /// Bodies of which only the pose or the velocity has changed.
    pub motions: Vec<Entity>,
    pub pushed: Vec<Entity>,
    dimension: PhantomData<D>,
}

impl<D: Dimension> Changes<D> {
    pub fn enrol(&mut self, entity: Entity) {
        self.serials.entry(entity).or_insert(self.next_serial);
        self.next_serial += 1;
    }

    pub fn mark(&mut self, entity: Entity, reach: Reach) {
        if self.serials.contains_key(&entity) || self.ancestors.contains(&entity) {
            match reach {
                Reach::Entity => self.entities.push(entity),
                Reach::Subtree => self.subtrees.push(entity),
                Reach::Forces => self.pushed.push(entity),
            }
        }
    }

    /// Keeps each entity that has joined physics once, in the order of joining.
    pub fn sort(&self, entities: &mut Vec<Entity>) {
        entities.retain(|entity| self.serials.contains_key(entity));
        entities.sort_by_cached_key(|entity| self.serials[entity]);
        entities.dedup();
    }
}

type Scan<D> = Box<dyn FnMut(&World, &Links<D>, &mut Changes<D>) + Send + Sync>;

/// A search for the changes of each component.
#[derive(Resource, Default)]
pub(crate) struct Scans<D: Dimension> {
    scans: Vec<Scan<D>>,
    last_run: Tick,
}

fn add_scan<D: Dimension>(
    world: &mut World,
    scan: impl FnMut(&World, &Links<D>, &mut Changes<D>) + Send + Sync + 'static,
) {
    world.resource_mut::<Scans<D>>().scans.push(Box::new(scan));
}

/// Has every entity with `C` join physics.
pub(crate) fn enrol_with<D: Dimension, C: Component>(world: &mut World) {
    let earlier: Vec<_> = world.query_filtered::<Entity, (With<C>, Allow<Disabled>)>().iter(world).collect();
    earlier.into_iter().for_each(|entity| world.resource_mut::<Changes<D>>().enrol(entity));
    world.add_observer(|add: On<Add, C>, mut changes: ResMut<Changes<D>>| changes.enrol(add.entity));
}

/// Marks an entity when `C` is inserted or removed.
fn watch_presence<D: Dimension, C: Component>(world: &mut World, reach: Reach) {
    world.add_observer(move |on: On<Insert, C>, mut changes: ResMut<Changes<D>>| changes.mark(on.entity, reach));
    world.add_observer(move |on: On<Remove, C>, mut changes: ResMut<Changes<D>>| changes.mark(on.entity, reach));
}

/// Marks an entity when `C` is inserted, changed or removed.
pub(crate) fn watch<D: Dimension, C: Component>(world: &mut World, reach: Reach) {
    world.add_observer(move |on: On<Remove, C>, mut changes: ResMut<Changes<D>>| changes.mark(on.entity, reach));
    let mut changed = world.query_filtered::<Entity, Changed<C>>();
    add_scan::<D>(world, move |world, _, changes| changed.iter(world).for_each(|entity| changes.mark(entity, reach)));
}

pub(crate) fn watch_hierarchy<D: Dimension>(world: &mut World) {
    watch_presence::<D, ChildOf>(world, Reach::Subtree);
    watch_presence::<D, Disabled>(world, Reach::Subtree);
    world.add_observer(|on: On<Remove, Children>, mut changes: ResMut<Changes<D>>| {
        _ = changes.ancestors.remove(&on.entity)
    });
}

/// Watches the two components that physics writes too. Its own writes are told apart by their values.
pub(crate) fn watch_motion<D: Dimension>(world: &mut World) {
    let mut transforms =
        world.query_filtered::<(Entity, &Transform, Has<Children>), (Changed<Transform>, Allow<Disabled>)>();
    add_scan::<D>(world, move |world, links, changes| {
        transforms.iter(world).for_each(|(entity, transform, has_children)| match links.bodies.get(&entity) {
            Some(link) if same(&link.shown, transform) => {}
            Some(link) if link.shown.scale == transform.scale && !has_children => changes.motions.push(entity),
            _ => changes.mark(entity, Reach::Subtree),
        });
    });
    let mut velocities = world.query_filtered::<(Entity, &Velocity<D>), Changed<Velocity<D>>>();
    add_scan::<D>(world, move |world, links, changes| {
        velocities.iter(world).for_each(|(entity, velocity)| {
            if links.bodies.get(&entity).is_some_and(|link| !same(&link.velocity, velocity)) {
                changes.motions.push(entity);
            }
        });
    });
}

/// Marks all that has changed since the last call.
pub(crate) fn detect<D: Dimension>(world: &mut World) {
    let Scans { mut scans, last_run } = std::mem::take(&mut *world.resource_mut::<Scans<D>>());
    let mut changes = std::mem::take(&mut *world.resource_mut::<Changes<D>>());
    world.last_change_tick_scope(last_run, |world| {
        let links = &world.resource::<PhysicsWorld<D>>().links;
        scans.iter_mut().for_each(|scan| scan(world, links, &mut changes));
    });
    *world.resource_mut::<Changes<D>>() = changes;
    let last_run = world.increment_change_tick();
    *world.resource_mut::<Scans<D>>() = Scans { scans, last_run };
}
