//! Finding the entities that the user has changed.
//!
//! Observers note what is added and removed, since `RemovedComponents` forgets in frames without a step. Changes in
//! place are found by their ticks. Either only marks the entity: `sync` then reads all that it has.

use crate::components::Velocity;
use crate::dimension::Dimension;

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
    /// Bodies of which only the pose has changed, and which have nothing of physics below them.
    pub poses: Vec<Entity>,
    pub velocities: Vec<Entity>,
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
    pub last_run: Tick,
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

/// Watches the two components that physics writes too. Its own writes are told apart by their ticks.
pub(crate) fn watch_motion<D: Dimension>(world: &mut World) {
    let mut transforms = world.query_filtered::<(Entity, Ref<Transform>), (Changed<Transform>, Allow<Disabled>)>();
    add_scan::<D>(world, move |world, links, changes| {
        transforms.iter(world).for_each(|(entity, transform)| {
            if ![links.shown_tick, links.write_back_tick].contains(&transform.last_changed()) {
                mark_transform(links, changes, entity, &transform);
            }
        });
    });
    let mut velocities = world.query_filtered::<(Entity, Ref<Velocity<D>>), Changed<Velocity<D>>>();
    add_scan::<D>(world, move |world, links, changes| {
        velocities.iter(world).for_each(|(entity, velocity)| {
            if velocity.last_changed() != links.write_back_tick {
                changes.velocities.push(entity);
            }
        });
    });
}

#[inline(never)]
fn mark_transform<D: Dimension>(links: &Links<D>, changes: &mut Changes<D>, entity: Entity, transform: &Transform) {
    match links.bodies.get(&entity) {
        Some(link) if link.read.scale == transform.scale && !changes.ancestors.contains(&entity) => {
            changes.poses.push(entity)
        }
        _ => changes.mark(entity, Reach::Subtree),
    }
}

/// Runs `write` at a change tick of its own, and gives that. `write` is told an earlier one, which is as new to
/// everyone else, for changes that must not pass as physics'.
pub(crate) fn at_own_tick(world: &mut World, write: impl FnOnce(&mut World, Tick)) -> Tick {
    let earlier = world.increment_change_tick();
    write(world, earlier);
    world.increment_change_tick()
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
