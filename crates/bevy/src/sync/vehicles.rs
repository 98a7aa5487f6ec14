//! Adding, changing and removing vehicles.

use super::Syncer;
use crate::components::{Axle, Vehicle, Wheel};
use crate::dimension::Dimension;
use bevy_ecs::prelude::*;
use scruff::BodyId;

impl<D: Dimension> Syncer<'_, D> {
    pub(super) fn sync_vehicle(&mut self, entity: Entity) {
        let Some(vehicle) = self.get::<Vehicle<D>>(entity) else { return self.remove_vehicle(entity) };
        let Some(Ok(body)) = self.links.bodies.get(&entity).map(|link| self.engine.body(link.id)) else {
            return self.reports.add(Some(entity), "Vehicle", "its entity needs a dynamic RigidBody");
        };
        let mass = body.mass();
        if self.links.vehicles.get(&entity).is_some_and(|(old, old_mass)| (old, *old_mass) == (vehicle, mass)) {
            return;
        }
        let description = describe(vehicle, body.id());
        let result = match body.vehicle() {
            Some(id) => self.engine.vehicle_mut(id).and_then(|mut old| old.set_description(description)),
            None => self.engine.add(description).map(drop),
        };
        if self.reports.check(entity, "Vehicle", result).is_some() {
            self.links.vehicles.insert(entity, (vehicle.clone(), mass));
        }
    }

    pub(super) fn remove_vehicle(&mut self, entity: Entity) {
        if self.links.vehicles.remove(&entity).is_some()
            && let Some(id) = self.links.bodies.get(&entity).and_then(|link| self.engine.body(link.id).ok()?.vehicle())
        {
            self.engine.remove(id);
        }
    }
}

fn describe<D: Dimension>(vehicle: &Vehicle<D>, chassis: BodyId) -> scruff::Vehicle<D::Engine> {
    let mut described = scruff::Vehicle::new(chassis)
        .forward(D::to_point(vehicle.forward))
        .wheels(vehicle.wheels.iter().map(describe_wheel))
        .abs(vehicle.abs)
        .traction_control(vehicle.traction_control);
    described.axles = vehicle.axles.iter().map(describe_axle).collect();
    described.engine.curve.clone_from(&vehicle.torque_curve);
    if let Some(ratios) = &vehicle.gear_ratios {
        described.gearbox.ratios.clone_from(ratios);
    }
    described
}

fn describe_wheel<D: Dimension>(wheel: &Wheel<D>) -> scruff::Wheel<D::Engine> {
    let Wheel { position, radius, steering, drive, stiffness, damping, droop, bump, brake, friction, track } = *wheel;
    let mut wheel = scruff::Wheel::new(D::to_point(position), radius).steering(steering).drive(drive);
    (wheel.stiffness, wheel.damping, wheel.droop, wheel.bump) = (stiffness, damping, droop, bump);
    (wheel.brake, wheel.tyre.friction, wheel.track) = (brake, friction, track.map(Into::into));
    wheel
}

fn describe_axle(&Axle { wheels: [first, second], anti_roll, locking }: &Axle) -> scruff::Axle {
    let mut axle = scruff::Axle::new(first, second).locking(locking);
    axle.anti_roll = anti_roll;
    axle
}
