//! Writing what a step has moved to its entities.

use crate::changes::{Scans, at_own_tick};
use crate::components::{FollowWheel, NoInterpolation, VehicleState, Velocity};
use crate::dimension::{Dimension, Engine};
use crate::links::{Links, Moving, Place, entity_of, place_of, put};
use crate::physics_world::PhysicsWorld;
use crate::visit::visit;
use bevy_ecs::change_detection::Tick;
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use scruff::BodyRef;
use std::mem::take;

type Motion<D> = (Entity, &'static mut Transform, &'static mut Velocity<D>, Has<ChildOf>, Has<NoInterpolation>);

/// Tells what the user has written since the sync. That has yet to reach the engine, and must not be overwritten.
#[derive(Clone, Copy)]
struct Ticks {
    synced: Tick,
    now: Tick,
}

impl Ticks {
    #[inline]
    fn may_write(self, value: &impl DetectChanges) -> bool {
        let changed = value.last_changed();
        !changed.is_newer_than(self.synced, self.now) || changed == self.now
    }
}

pub(crate) fn write_bodies<D: Dimension>(world: &mut World, motions: &mut QueryState<Motion<D>>) {
    PhysicsWorld::<D>::scope(world, |world, PhysicsWorld { engine, links, has_stepped, .. }| {
        let tick = at_own_tick(world, |world, _| {
            let ticks = Ticks { synced: world.resource::<Scans<D>>().last_run, now: world.change_tick() };
            links.moving.clear();
            write_displaced(world, engine, links, ticks);
            if *has_stepped {
                write_moved(motions.query_mut(world), engine, links, ticks);
            }
            write_nested(world, engine, links, ticks);
            write_edited(world, engine, links, ticks);
        });
        (links.shown_tick, links.write_back_tick) = (tick, tick);
    });
}

/// These jump, so they come first and leave nothing to ease.
fn write_displaced<D: Dimension>(world: &mut World, engine: &Engine<D>, links: &mut Links<D>, ticks: Ticks) {
    for entity in take(&mut links.displaced) {
        if let Some((mut transform, place)) =
            world.get_mut::<Transform>(entity).zip(links.local_place(engine, entity, 0.0))
            && ticks.may_write(&transform)
        {
            put::<D>(&mut transform, place);
        }
    }
}

fn write_moved<D: Dimension>(motions: Query<Motion<D>>, engine: &Engine<D>, links: &mut Links<D>, ticks: Ticks) {
    let (moved, mut moving) = (engine.moved_bodies(), take(&mut links.moving));
    let bodies = moved.iter().filter_map(|&id| engine.body(id).ok()).map(|body| (entity_of(body.user_data()), body));
    visit(
        motions,
        bodies,
        moved.len(),
        |row| row.0,
        |(entity, transform, velocity, has_parent, jumps), body| {
            write_velocity(velocity, body, ticks);
            let place = match has_parent {
                false => Some(D::from_pose(body.pose())),
                true if links.nested.contains(&entity) => None,
                true => links.local_place(engine, entity, 0.0),
            };
            let entry = place.and_then(|place| write_place::<D>(entity, transform, place, ticks));
            moving.extend(entry.filter(|_| !jumps));
        },
    );
    links.moving = moving;
}

/// A body that lies still has a new `Transform` too, if the body above it has moved.
fn write_nested<D: Dimension>(world: &mut World, engine: &Engine<D>, links: &mut Links<D>, ticks: Ticks) {
    for &entity in links.nested.iter() {
        let place = links.local_place(engine, entity, 0.0);
        let Some(link) = links.bodies.get_mut(&entity).filter(|link| link.read_place != place) else { continue };
        link.read_place = None;
        let entry = world
            .get_mut(entity)
            .zip(place)
            .and_then(|(transform, place)| write_place::<D>(entity, transform, place, ticks));
        links.moving.extend(entry.map(|entry| Moving { is_nested: true, ..entry }));
    }
}

fn write_edited<D: Dimension>(world: &mut World, engine: &Engine<D>, links: &mut Links<D>, ticks: Ticks) {
    for entity in links.edited.drain(..) {
        if let Some((velocity, Ok(body))) =
            world.get_mut(entity).zip(links.bodies.get(&entity).map(|link| engine.body(link.id)))
        {
            write_velocity::<D>(velocity, body, ticks);
        }
    }
}

#[inline]
fn write_velocity<D: Dimension>(mut velocity: Mut<Velocity<D>>, body: BodyRef<D::Engine>, ticks: Ticks) {
    if ticks.may_write(&velocity) {
        velocity.set_if_neq(Velocity::of(body));
    }
}

#[inline]
fn write_place<D: Dimension>(
    entity: Entity,
    mut transform: Mut<Transform>,
    current: Place,
    ticks: Ticks,
) -> Option<Moving> {
    let previous = place_of::<D>(&transform);
    (previous != current && ticks.may_write(&transform)).then(|| {
        put::<D>(&mut transform, current);
        Moving { entity, is_nested: false, previous, current, shown: current }
    })
}

pub(crate) fn write_vehicles<D: Dimension>(
    world: &mut World,
    states: &mut QueryState<(Entity, &mut VehicleState)>,
    wheels: &mut QueryState<(Entity, &FollowWheel, &ChildOf, &mut Transform)>,
) {
    if world.resource::<PhysicsWorld<D>>().links.vehicles.is_empty() {
        return;
    }
    PhysicsWorld::<D>::scope(world, |world, physics| {
        for (entity, mut state) in states.iter_mut(world) {
            let Some(vehicle) = physics.vehicle(entity) else { continue };
            let grounded_wheels = vehicle.wheels().filter(|wheel| wheel.contact().is_some()).count();
            let (speed, gear, engine_speed) = (vehicle.speed(), vehicle.gear(), vehicle.engine_speed());
            state.set_if_neq(VehicleState { speed, gear, engine_speed, grounded_wheels });
        }
        for (entity, &FollowWheel(index), parent, mut transform) in wheels.iter_mut(world) {
            let Some(vehicle) = physics.vehicle(parent.parent()) else { continue };
            let place = vehicle.wheel(index).map(|wheel| D::from_pose(wheel.local_pose()));
            if let Some((hub, rotation)) = physics.reports.check(entity, "FollowWheel", place) {
                let translation = hub / physics.links.bodies[&parent.parent()].scale;
                let translation = if D::HAS_DEPTH { translation } else { translation.with_z(transform.translation.z) };
                transform.set_if_neq(Transform { translation, rotation, ..*transform });
            }
        }
    });
}
