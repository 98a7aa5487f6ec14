//! Adding, changing and removing vehicles.

use super::Editor;
use super::vehicle_defaults::with_defaults;
use crate::base::{Dim, Error, VehicleId};
use crate::store::{Controls, Vehicle, VehicleRecord, VehicleState, Wheel, WheelState};
use scruff_math::prelude::*;
use std::sync::Arc;

impl<D: Dim> Editor<'_, D> {
    pub fn add_vehicle(&mut self, vehicle: Vehicle<D>) -> Result<VehicleId, Error> {
        let body = self.store.body_index(vehicle.chassis)?;
        if self.store.body(body).vehicle.is_some() {
            return Err(Error::AlreadyAChassis(vehicle.chassis));
        }
        let spec = with_defaults(self.view(), vehicle)?;
        let (wheels, engine_speed) =
            (spec.wheels.iter().map(|wheel| self.rolling(&spec, wheel)).collect(), spec.engine.speeds()[0]);
        let state = VehicleState { gear: 1, engine_speed, wheels, ..VehicleState::default() };
        self.wake(body);
        Ok(self.store.insert_vehicle(VehicleRecord { spec: Arc::new(spec), controls: Controls::new(), state }))
    }

    /// Gives `body` a copy of the vehicle of `original`, if that has one.
    pub(super) fn copy_vehicle(&mut self, original: u32, body: u32) {
        if let Some(mut record) = self.store.body(original).vehicle.map(|vehicle| self.store.vehicle(vehicle).clone()) {
            Arc::make_mut(&mut record.spec).chassis = self.store.body_id(body);
            self.store.insert_vehicle(record);
        }
    }

    /// Its chassis stays, and so does the state of the wheels that it has already.
    pub fn change_vehicle(&mut self, vehicle: u32, new: Vehicle<D>) -> Result<(), Error> {
        let VehicleRecord { spec: old, controls, state } = self.store.vehicle(vehicle);
        let spec = with_defaults(self.view(), Vehicle { chassis: old.chassis, ..new })?;
        controls.check(&spec.gearbox)?;
        if **old == spec {
            return Ok(());
        }
        let added = spec.wheels.iter().skip(state.wheels.len()).map(|wheel| self.rolling(&spec, wheel));
        let wheels = state.wheels.iter().copied().take(spec.wheels.len()).chain(added).collect();
        self.wake_vehicle(vehicle);
        let record = self.store.vehicle_mut(vehicle);
        (record.state.wheels, record.state.gear) = (wheels, record.state.gear.min(spec.gearbox.ratios.len() as i8));
        record.spec = Arc::new(spec);
        Ok(())
    }

    pub fn set_controls(&mut self, vehicle: u32, controls: Controls) -> Result<(), Error> {
        let record = self.store.vehicle(vehicle);
        controls.check(&record.spec.gearbox)?;
        if record.controls != controls {
            self.store.vehicle_mut(vehicle).controls = controls;
            self.wake_vehicle(vehicle);
        }
        Ok(())
    }

    pub fn remove_vehicle(&mut self, vehicle: u32) {
        self.wake_vehicle(vehicle);
        self.store.remove_vehicle(vehicle);
    }

    /// Takes the wheels of a vehicle that is disabled off their ground.
    pub(super) fn lift_wheels(&mut self, vehicle: u32) {
        self.wake_vehicle(vehicle);
        for wheel in &mut self.store.vehicle_mut(vehicle).state.wheels {
            (wheel.tread, wheel.forces, wheel.slip) = Default::default();
        }
    }

    /// Takes a vehicle's state out, so that a step can work on it beside the store.
    pub fn take_vehicle_state(&mut self, vehicle: u32) -> VehicleState<D> {
        std::mem::take(&mut self.store.vehicle_mut(vehicle).state)
    }

    /// Undoes [`Editor::take_vehicle_state`].
    pub fn put_vehicle_state(&mut self, vehicle: u32, state: VehicleState<D>) {
        self.store.vehicle_mut(vehicle).state = state;
        self.store.note_treads(vehicle);
    }

    /// Also what it stands on, which may have tried to sleep in vain while the vehicle was there.
    fn wake_vehicle(&mut self, vehicle: u32) {
        self.wake_dynamic(self.store.vehicle(vehicle).body());
        self.store
            .ground_under(self.store.vehicle(vehicle))
            .for_each(|ground| self.bounds.trackers_mut().reconsider_sleep([ground; 2]));
    }

    /// The state of a new wheel, which rolls as fast as its chassis goes.
    fn rolling(&self, spec: &Vehicle<D>, wheel: &Wheel<D>) -> WheelState<D> {
        let chassis = self.solver.body(spec.chassis.0.index);
        let speed = chassis.velocity.dot(chassis.pose.rotation.rotate(spec.axes()[0]));
        WheelState { spin: speed / wheel.radius, ..WheelState::default() }
    }
}
