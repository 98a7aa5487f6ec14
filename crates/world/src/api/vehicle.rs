//! Reading, driving and changing a vehicle.

use super::world::World;
use crate::base::{BodyId, Dim, Error, Pose, ShapeId, VehicleId, check};
use crate::parts::Parts;
use crate::store::{Controls, Vehicle, VehicleRecord, Wheel, WheelState};
use crate::vehicle::Hubs;
use scruff_math::prelude::*;
use std::fmt;

impl<D: Dim> World<D> {
    /// A vehicle, to read.
    ///
    /// # Errors
    ///
    /// [`Error::StaleVehicle`].
    pub fn vehicle(&self, id: VehicleId) -> Result<VehicleRef<'_, D>, Error> {
        Ok(VehicleRef { index: self.parts.store.vehicle_index(id)?, parts: &self.parts })
    }

    /// A vehicle, to drive or change.
    ///
    /// # Errors
    ///
    /// [`Error::StaleVehicle`].
    pub fn vehicle_mut(&mut self, id: VehicleId) -> Result<VehicleMut<'_, D>, Error> {
        Ok(VehicleMut { index: self.parts.store.vehicle_index(id)?, parts: &mut self.parts })
    }

    /// Every vehicle, in the order of their ids.
    pub fn vehicles(&self) -> impl Iterator<Item = VehicleRef<'_, D>> {
        self.parts.store.vehicles().iter().map(|(key, _)| VehicleRef { index: key.index, parts: &self.parts })
    }
}

/// A vehicle in a world, to read.
#[derive(Clone, Copy)]
pub struct VehicleRef<'a, D: Dim> {
    parts: &'a Parts<D>,
    index: u32,
}

impl<'a, D: Dim> VehicleRef<'a, D> {
    fn record(&self) -> &'a VehicleRecord<D> {
        self.parts.store.vehicle(self.index)
    }

    /// Its id.
    pub fn id(&self) -> VehicleId {
        self.parts.store.vehicle_id(self.index)
    }

    /// Its body.
    pub fn chassis(&self) -> BodyId {
        self.record().spec.chassis
    }

    /// How it is made, with every default filled in.
    pub fn description(&self) -> &'a Vehicle<D> {
        &self.record().spec
    }

    /// What its driver does.
    pub fn controls(&self) -> Controls {
        self.record().controls
    }

    /// How fast its chassis goes forward (m/s).
    pub fn speed(&self) -> f32 {
        let chassis = self.parts.solver.body(self.record().body());
        chassis.velocity.dot(chassis.pose.rotation.rotate(self.description().axes()[0]))
    }

    /// The gear that it is in, counted as [`Controls::gear`](field@Controls::gear) is.
    pub fn gear(&self) -> i8 {
        self.record().state.gear
    }

    /// Its engine's speed (rad/s).
    pub fn engine_speed(&self) -> f32 {
        self.record().state.engine_speed
    }

    /// Its wheels, in the order of its description's.
    pub fn wheels(&self) -> impl ExactSizeIterator<Item = WheelRef<'a, D>> + use<'a, D> {
        let (parts, record) = (self.parts, self.record());
        let hubs = Hubs::new(&record.spec, parts.solver.body(record.body()).pose.rotation, record.controls.steering);
        let wheels = record.spec.wheels.iter().zip(&record.state.wheels);
        wheels.map(move |(spec, state)| WheelRef { parts, body: record.body(), hubs, spec, state })
    }

    /// One of its wheels.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchIndex`].
    pub fn wheel(&self, index: usize) -> Result<WheelRef<'a, D>, Error> {
        self.wheels().nth(index).ok_or(Error::NoSuchIndex { name: "wheel", index, count: self.wheels().len() })
    }
}

/// A wheel of a vehicle in a world, as the last step in which that was awake left it.
#[derive(Clone, Copy)]
pub struct WheelRef<'a, D: Dim> {
    parts: &'a Parts<D>,
    body: u32,
    hubs: Hubs<'a, D>,
    spec: &'a Wheel<D>,
    state: &'a WheelState<D>,
}

/// Where a wheel touches the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WheelContact<D: Dim> {
    /// The shape under it.
    pub shape: ShapeId,
    /// That shape's body.
    pub body: BodyId,
    /// The index of a mesh's face, a chain's segment or a heightfield's cell; 0 for other shapes.
    pub face: u32,
    /// The point (m).
    pub point: D::Point,
    /// The ground's unit normal there.
    pub normal: D::Point,
    /// The ground's whole force on the wheel (N).
    pub force: D::Point,
}

impl<'a, D: Dim> WheelRef<'a, D> {
    /// How it is made, with every default filled in.
    pub fn description(&self) -> &'a Wheel<D> {
        self.spec
    }

    /// Where its hub is in the world. Its rotation is the chassis's, steered and rolled.
    pub fn pose(&self) -> Pose<D> {
        let (origin, hub) = (self.parts.solver.body(self.body).pose.position, self.hubs.hub(self.spec));
        let position = origin + (hub.position + hub.up * self.state.compression);
        Pose(scruff_math::Pose::new(position, self.hubs.rotation_of(self.spec, self.state)))
    }

    /// Its [`pose`](Self::pose) in the chassis's frame, to draw it on an interpolated chassis.
    pub fn local_pose(&self) -> Pose<D> {
        let (rotation, hub) = (self.parts.solver.body(self.body).pose.rotation, self.hubs.hub(self.spec));
        let position = D::vector_in(self.spec.position) + rotation.unrotate(hub.up) * self.state.compression;
        Pose(scruff_math::Pose::new(position, rotation.inverse() * self.hubs.rotation_of(self.spec, self.state)))
    }

    /// How fast it rolls forward (rad/s).
    pub fn spin(&self) -> f32 {
        if self.parts.bounds.trackers()[self.body].is_awake() { self.state.spin } else { 0.0 }
    }

    /// How far it is steered to the left (rad).
    pub fn steering(&self) -> f32 {
        self.hubs.steering_angle(self.spec)
    }

    /// How far it has risen from its position (m); negative where it has dropped.
    pub fn compression(&self) -> f32 {
        self.state.compression
    }

    /// The force with which it presses on the ground (N).
    pub fn load(&self) -> f32 {
        self.state.forces[0]
    }

    /// How much faster its rim goes than it travels, as a share of that travel: -1 when it is locked. Below 2 m/s it is
    /// a share of that speed.
    pub fn slip_ratio(&self) -> f32 {
        self.state.slip[0]
    }

    /// The angle (rad) by which it points to the left of its travel; 0 in 2D.
    pub fn slip_angle(&self) -> f32 {
        scruff_math::atan2(self.state.slip[1], 1.0)
    }

    /// What it rolls on, if that still exists.
    pub fn contact(&self) -> Option<WheelContact<D>> {
        let (tread, store, hub) = (self.state.tread?, &self.parts.store, self.hubs.hub(self.spec));
        let ([along, across], [load, pull, side]) = (hub.tangents(tread.normal), self.state.forces);
        Some(WheelContact {
            shape: tread.shape,
            body: store.body_id(store.active_shape(tread.shape)?.body),
            face: tread.face,
            point: (self.pose().0.position + hub.spoke(tread.normal)).into(),
            normal: tread.normal.into(),
            force: (tread.normal * load + along * pull + across * side).into(),
        })
    }

    /// The outline of its rim and of one spoke, as lines in the world.
    pub(super) fn outline(&self, mut line: impl FnMut(D::Point, D::Point)) {
        const SIDES: u8 = 24;
        let (hub, center) = (self.hubs.hub(self.spec), self.pose().0.position);
        let rim = |side: u8| {
            let angle = self.state.angle + std::f32::consts::TAU * f32::from(side) / f32::from(SIDES);
            (center + (hub.up * scruff_math::cos(angle) + hub.heading * scruff_math::sin(angle)) * hub.radius).into()
        };
        line(center.into(), rim(0));
        (0..SIDES).for_each(|side| line(rim(side), rim(side + 1)));
    }
}

/// A vehicle in a world, to drive or change. A change wakes it; setting what it already has does nothing.
///
/// # Errors
///
/// A setter refuses what [`World::add`] would, and the vehicle is then as it was.
pub struct VehicleMut<'a, D: Dim> {
    parts: &'a mut Parts<D>,
    index: u32,
}

impl<D: Dim> VehicleMut<'_, D> {
    /// The vehicle, to read.
    pub fn get(&self) -> VehicleRef<'_, D> {
        VehicleRef { parts: self.parts, index: self.index }
    }

    /// Replaces what its driver does.
    pub fn set_controls(&mut self, controls: Controls) -> Result<(), Error> {
        (D::entries().set_controls)(self.parts, self.index, controls)
    }

    /// Replaces how it is made, but for its chassis. Wheels keep their spin by their index.
    pub fn set_description(&mut self, description: Vehicle<D>) -> Result<(), Error> {
        (D::entries().change_vehicle)(self.parts, self.index, description)
    }

    /// Replaces one wheel, as for a flat tyre.
    pub fn set_wheel(&mut self, index: usize, wheel: Wheel<D>) -> Result<(), Error> {
        let mut description = self.get().description().clone();
        let index = check::index("wheel", index, description.wheels.len())?;
        description.wheels[index] = wheel;
        self.set_description(description)
    }
}

impl<D: Dim> fmt::Debug for VehicleRef<'_, D> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("VehicleRef")
            .field("id", &self.id())
            .field("speed", &self.speed())
            .finish_non_exhaustive()
    }
}

impl<D: Dim> fmt::Debug for VehicleMut<'_, D> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(formatter)
    }
}

impl<D: Dim> fmt::Debug for WheelRef<'_, D> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("WheelRef")
            .field("load", &self.load())
            .field("spin", &self.spin())
            .finish_non_exhaustive()
    }
}
