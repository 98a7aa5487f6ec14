//! One step, with the forces, targets and controls that go into it.

use crate::changes::Changes;
use crate::components::{ConstantForce, DecideContacts, Forces, KinematicTarget, Push, VehicleControls};
use crate::decide::Decider;
use crate::dimension::Dimension;
use crate::physics_world::PhysicsWorld;
use crate::settings::PhysicsSettings;
use crate::walk::move_characters;
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time};
use scruff::{BodyMut, Controls, Error};

pub(crate) fn step<D: Dimension>(
    world: &mut World,
    forces: &mut QueryState<(Entity, &ConstantForce<D>)>,
    targets: &mut QueryState<(Entity, &KinematicTarget<D>)>,
    controls: &mut QueryState<(Entity, &VehicleControls)>,
    deciders: &mut QueryState<(), With<DecideContacts>>,
) {
    let dt = world.resource::<Time<Fixed>>().timestep().as_secs_f32();
    let is_paused = world.resource::<PhysicsSettings<D>>().paused;
    PhysicsWorld::<D>::scope(world, |world, physics| {
        physics.reports.end_tick();
        apply_pushes(world, physics, is_paused);
        if is_paused {
            return;
        }
        for (entity, force) in in_order::<D, _>(world, forces) {
            let pushes = [Push::<D>::Force(force.force), Push::Torque(force.torque)];
            physics.edit_body(entity, "ConstantForce", |body| pushes.iter().try_for_each(|push| push.apply(body)));
        }
        for (entity, target) in in_order::<D, _>(world, targets) {
            let pose = D::to_pose(D::extend(target.position), target.rotation);
            physics.edit_body(entity, "KinematicTarget", |body| body.move_to_pose(pose));
        }
        in_order::<D, _>(world, controls).into_iter().for_each(|(entity, controls)| physics.drive(entity, controls));
        move_characters(world, physics, dt);
        let is_anyone_deciding = deciders.iter(world).next().is_some();
        take_step(world, physics, dt, is_anyone_deciding);
    });
}

/// The entities of this dimension that have `C`, in an order that is the same on every peer.
fn in_order<D: Dimension, C: Component + Copy>(
    world: &World,
    query: &mut QueryState<(Entity, &C)>,
) -> Vec<(Entity, C)> {
    let serials = &world.resource::<Changes<D>>().serials;
    let mut found: Vec<_> = query
        .iter(world)
        .filter(|(entity, _)| serials.contains_key(entity))
        .map(|(entity, &value)| (entity, value))
        .collect();
    found.sort_by_cached_key(|(entity, _)| serials[entity]);
    found
}

/// During a pause, forces are dropped: they would pile up, and all act in the first step after it.
fn apply_pushes<D: Dimension>(world: &mut World, physics: &mut PhysicsWorld<D>, is_paused: bool) {
    let mut changes = world.resource_mut::<Changes<D>>();
    let mut pushed = std::mem::take(&mut changes.pushed);
    changes.sort(&mut pushed);
    for entity in pushed {
        let Some(mut forces) = world.get_mut::<Forces<D>>(entity) else { continue };
        for push in forces.bypass_change_detection().pushes.drain(..).filter(|push| push.is_impulse() || !is_paused) {
            physics.edit_body(entity, "Forces", |body| push.apply(body));
            physics.links.edited.extend(is_paused.then_some(entity));
        }
    }
}

fn take_step<D: Dimension>(world: &mut World, physics: &mut PhysicsWorld<D>, dt: f32, is_anyone_deciding: bool) {
    let result = match is_anyone_deciding {
        true => physics.engine.step_with(dt, &mut Decider::<D>::new(world, &mut physics.reports)),
        false => physics.engine.step(dt),
    };
    let Some(report) = physics.reports.check(None, "Time<Fixed>", result) else { return };
    physics.has_stepped = true;
    for body in report.set_aside {
        let cause = "its motion ceased to be finite, so it has been made static";
        physics.reports.add(physics.body_entity(body), "RigidBody", cause);
        physics.links.edited.extend(physics.body_entity(body));
        physics.links.displaced.extend(physics.body_entity(body));
    }
}

impl<D: Dimension> PhysicsWorld<D> {
    fn edit_body(
        &mut self,
        entity: Entity,
        component: &'static str,
        edit: impl FnOnce(&mut BodyMut<D::Engine>) -> Result<(), Error>,
    ) {
        if let Some(Ok(mut body)) = self.links.bodies.get(&entity).map(|link| self.engine.body_mut(link.id)) {
            self.reports.check(entity, component, edit(&mut body));
        }
    }

    fn drive(
        &mut self,
        entity: Entity,
        VehicleControls { throttle, brake, handbrake, steering, gear }: VehicleControls,
    ) {
        let Some(id) = self.vehicle(entity).map(|vehicle| vehicle.id()) else { return };
        let mut controls = Controls::new().throttle(throttle).brake(brake).handbrake(handbrake).steering(steering);
        controls.gear = gear;
        let result = self.engine.vehicle_mut(id).and_then(|mut vehicle| vehicle.set_controls(controls));
        self.reports.check(entity, "VehicleControls", result);
    }
}
