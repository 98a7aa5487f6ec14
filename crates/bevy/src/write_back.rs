//! Writing what a step has moved to its entities.

use crate::changes::{Scans, at_own_tick};
use crate::components::{FollowWheel, NoInterpolation, VehicleState, Velocity};
use crate::dimension::{Dimension, Engine};
use crate::links::{Links, Moving, Place, entity_of, place_at, place_of, put};
use crate::physics_world::PhysicsWorld;
use crate::visit::visit;
use bevy_ecs::change_detection::Tick;
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;

use std::mem::take;

type Motion<D> = (Entity, (&'static mut Transform, &'static mut Velocity<D>, Has<ChildOf>, Has<NoInterpolation>));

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

type Follower = (Entity, &'static FollowWheel, &'static ChildOf, &'static mut Transform);

pub(crate) fn write_back<D: Dimension>(
    world: &mut World,
    motions: &mut QueryState<Motion<D>>,
    states: &mut QueryState<(Entity, &mut VehicleState)>,
    wheels: &mut QueryState<Follower>,
) {
    write_bodies::<D>(world, motions);
    write_vehicles::<D>(world, states, wheels);
}

fn write_bodies<D: Dimension>(world: &mut World, motions: &mut QueryState<Motion<D>>) {
    PhysicsWorld::<D>::scope(world, |world, PhysicsWorld { engine, links, has_stepped, .. }| {
        let tick = at_own_tick(world, |world, _| {
            let ticks = Ticks { synced: world.resource::<Scans<D>>().last_run, now: world.change_tick() };
            links.moving.clear();
            links.moving_nested.clear();
            links.back = 0.0;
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
        links.bodies.entry(entity).and_modify(|link| link.is_displaced = false);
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
        #[inline(always)]
        |entity, (transform, velocity, has_parent, jumps), body| {
            write_velocity(velocity, Velocity::of(body), ticks);
            let keep = |entry| {
                if !jumps {
                    moving.push(entry)
                }
            };
            if !has_parent {
                write_place::<D>(entity, transform, place_at::<D>(body.pose()), ticks, keep);
            } else if !links.nested.contains(&entity)
                && let Some(place) = links.local_place(engine, entity, 0.0)
            {
                write_place::<D>(entity, transform, place, ticks, keep);
            }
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
        if let Some((transform, place)) = world.get_mut(entity).zip(place) {
            write_place::<D>(entity, transform, place, ticks, |entry| links.moving_nested.push((entry, place)));
        }
    }
}

fn write_edited<D: Dimension>(world: &mut World, engine: &Engine<D>, links: &mut Links<D>, ticks: Ticks) {
    for entity in links.edited.drain(..) {
        if let Some((velocity, Ok(body))) =
            world.get_mut(entity).zip(links.bodies.get(&entity).map(|link| engine.body(link.id)))
        {
            write_velocity::<D>(velocity, Velocity::of(body), ticks);
        }
    }
}

#[inline]
fn write_velocity<D: Dimension>(mut velocity: Mut<Velocity<D>>, value: Velocity<D>, ticks: Ticks) {
    if ticks.may_write(&velocity) {
        velocity.set_if_neq(value);
    }
}

/// If that moves it, `keep` gets its way there.
#[inline(always)]
fn write_place<D: Dimension>(
    entity: Entity,
    mut transform: Mut<Transform>,
    current: Place,
    ticks: Ticks,
    keep: impl FnOnce(Moving),
) {
    let previous = place_of::<D>(&transform);
    if previous != current && ticks.may_write(&transform) {
        put::<D>(&mut transform, current);
        keep(Moving::new(entity, previous, current));
    }
}

fn write_vehicles<D: Dimension>(
    world: &mut World,
    states: &mut QueryState<(Entity, &mut VehicleState)>,
    wheels: &mut QueryState<Follower>,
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
