//! Which vehicles roll on which bodies.

use super::Store;
use super::vehicle::VehicleRecord;
use crate::base::Dim;
use std::collections::BTreeSet;
use std::sync::Arc;

/// What each vehicle rolled on when that was last noted. It may have been removed since. Clones share the lists until
/// one of them changes.
#[derive(Clone, Debug, Default)]
pub(super) struct Grounds {
    by_body: Arc<BTreeSet<[u32; 2]>>,
    by_vehicle: Arc<BTreeSet<[u32; 2]>>,
}

fn listed_under(entries: &BTreeSet<[u32; 2]>, key: u32) -> impl Iterator<Item = u32> {
    entries.range([key, 0]..=[key, u32::MAX]).map(|&[_, other]| other)
}

impl<D: Dim> Store<D> {
    /// Notes what a vehicle rolls on, so that those bodies can find it; or that it is gone.
    pub fn note_treads(&mut self, vehicle: u32) {
        let Grounds { by_body, by_vehicle } = &mut self.grounds;
        let wheels = self.vehicles.try_at(vehicle).map_or(&[][..], |record| &record.state.wheels);
        let now = wheels.iter().filter_map(|wheel| Some(self.shapes.get(wheel.tread?.shape.0)?.body));
        let is_left = |&body: &u32| now.clone().all(|own| own != body);
        for body in Vec::from_iter(listed_under(by_vehicle, vehicle).filter(is_left)) {
            Arc::make_mut(by_body).remove(&[body, vehicle]);
            Arc::make_mut(by_vehicle).remove(&[vehicle, body]);
        }
        for body in now {
            if !by_body.contains(&[body, vehicle]) {
                Arc::make_mut(by_body).insert([body, vehicle]);
                Arc::make_mut(by_vehicle).insert([vehicle, body]);
            }
        }
    }

    /// The bodies that a vehicle rolls on, one for each wheel that has any.
    pub fn ground_under<'a>(&'a self, vehicle: &'a VehicleRecord<D>) -> impl Iterator<Item = u32> {
        vehicle.state.wheels.iter().filter_map(|wheel| Some(self.active_shape(wheel.tread?.shape)?.body))
    }

    /// The vehicles that roll on a body, in the order of their slots.
    #[inline]
    pub fn vehicles_on(&self, body: u32) -> impl Iterator<Item = &VehicleRecord<D>> {
        let noted = listed_under(&self.grounds.by_body, body).map(|vehicle| &self.vehicles[vehicle]);
        noted.filter(move |vehicle| self.ground_under(vehicle).any(|ground| ground == body))
    }

    /// The bodies that `body`'s wheels roll on, and the chassis whose wheels roll on it.
    #[inline]
    pub fn wheel_bonds(&self, body: u32) -> impl Iterator<Item = u32> {
        let below =
            self.bodies[body].vehicle.into_iter().flat_map(|vehicle| self.ground_under(&self.vehicles[vehicle]));
        below.chain(self.vehicles_on(body).map(VehicleRecord::body))
    }
}
