//! Writing what a step has moved to its entities.

use crate::components::{FollowWheel, VehicleState, Velocity};
use crate::dimension::Dimension;
use crate::frames::same;
use crate::interpolation::{show, show_child};
use crate::links::{Links, entity_of};
use crate::physics_world::PhysicsWorld;
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use scruff::BodyRef;

type Motions<D> = (&'static mut Transform, Option<&'static mut Velocity<D>>);

pub(crate) fn write_bodies<D: Dimension>(world: &mut World, motions: &mut QueryState<Motions<D>>) {
    PhysicsWorld::<D>::scope(world, |world, PhysicsWorld { engine, links, has_stepped, .. }| {
        let mut motions = motions.query_mut(world);
        links.tick += 1;
        links.moving.clear();
        let mut bodies = if *has_stepped { engine.moved_bodies() } else { Vec::new() };
        bodies.extend(links.edited.drain(..).filter_map(|entity| Some(links.bodies.get(&entity)?.id)));
        let mut children = Vec::new();
        for body in bodies.into_iter().filter_map(|id| engine.body(id).ok()) {
            write_body(body, links, &mut motions, &mut children);
        }
        // A body that lies still has a new `Transform` too, if the body above it has moved.
        let has_moved = |entity: &Entity| links.bodies.get(entity).is_some_and(|link| link.moved_in == links.tick);
        let left_behind = links.nested.iter().filter(|(body, anchor)| has_moved(anchor) && !has_moved(body));
        children.extend(left_behind.map(|(&body, _)| body));
        for &entity in &children {
            if let Ok((mut transform, _)) = motions.get_mut(entity) {
                show_child(links, entity, &mut transform, 0.0);
            }
        }
        links.moving.append(&mut children);
    });
}

/// The `Transform` of a body with a parent waits in `children` until every body's pose is known.
#[inline]
fn write_body<D: Dimension>(
    body: BodyRef<D::Engine>,
    links: &mut Links<D>,
    motions: &mut Query<Motions<D>>,
    children: &mut Vec<Entity>,
) {
    let entity = entity_of(body.user_data());
    let (Some(link), Ok((mut transform, velocity))) = (links.bodies.get_mut(&entity), motions.get_mut(entity)) else {
        return;
    };
    if let Some(mut velocity) = velocity.filter(|velocity| same(&**velocity, &link.velocity)) {
        link.velocity =
            Velocity { linear: D::from_point(body.velocity()), angular: D::from_spin(body.angular_velocity()) };
        velocity.set_if_neq(link.velocity);
    }
    let place = D::from_pose(body.pose());
    if place == link.current && !link.is_stale {
        return;
    }
    (link.previous, link.current, link.moved_in, link.is_stale) = (link.current, place, links.tick, false);
    if link.parent.is_some() {
        return children.push(entity);
    }
    show::<D>(&mut link.shown, place, &mut transform);
    links.moving.push(entity);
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
