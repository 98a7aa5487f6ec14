//! Vehicles' descriptions and records.

use super::drivetrain::{Controls, Engine, Gearbox};
use super::wheel::{Axle, Wheel};
use super::{Store, Vehicles};
use crate::base::{BodyId, Dim, Error, ShapeId, VehicleId, check, setters};
use scruff_math::prelude::*;
use scruff_math::{Ang, Vect, clone_in_place};
use std::sync::Arc;

/// The most wheels of a vehicle, and the most axles.
const MAX_WHEELS: usize = 1024;

/// Wheels and a drivetrain for a dynamic body, its *chassis*. Building it cannot fail:
/// [`World::add`](crate::World::add) checks it, and fills in what is `None` to suit the chassis's mass and size.
///
/// ```
/// # use scruff::d3::*;
/// # let mut world = World::new();
/// # world.add(Body::fixed().shape(Shape::half_space([0.0, 1.0, 0.0])))?;
/// let chassis = world.add(Body::dynamic().at([0.0, 0.7, 0.0]).shape(Shape::cuboid([2.0, 0.4, 0.9])).mass(1200.0))?;
/// let car = world.add(Vehicle::new(chassis))?;
/// world.vehicle_mut(car)?.set_controls(Controls::new().throttle(1.0))?;
/// world.step_n(1.0 / 60.0, 180)?;
/// assert!(world.vehicle(car)?.speed() > 10.0);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use = "a vehicle does nothing until it is added to a world"]
#[non_exhaustive]
#[doc(alias = "Car", alias = "Tank")]
pub struct Vehicle<D: Dim> {
    /// The body that it carries. Its first solid shape's filter and group say what the wheels roll on.
    pub chassis: BodyId,
    /// Which way it faces, in the chassis's frame; x by default.
    pub forward: D::Point,
    /// Which way its wheels rise, in the chassis's frame; by default y, or -y where gravity is along y.
    pub up: Option<D::Point>,
    /// At most 1,024. With none it gets a car's, fitted under the chassis: left and right at the front, which steer,
    /// and then at the rear, with an axle for each pair. In 2D it gets a front and a rear wheel.
    pub wheels: Vec<Wheel<D>>,
    /// Its anti-roll bars and differentials. Driven wheels that are in none share their torque as an open one would.
    pub axles: Vec<Axle>,
    /// Its engine.
    pub engine: Engine,
    /// Its gearbox.
    pub gearbox: Gearbox,
    /// From 0, where wheels steer in parallel, to 1, the default, where all of them circle one point.
    pub ackermann: f32,
    /// Whether the brakes, but not the handbrake, ease off before a wheel locks; true by default.
    pub abs: bool,
    /// Whether a wheel gets only the torque that its tyre can take; true by default.
    pub traction_control: bool,
    /// How much faster the right track runs than the left at full left steering (m/s); 3 by default.
    pub track_steering: Option<f32>,
}

impl<D: Dim> Vehicle<D> {
    /// A car on `chassis`, with every default.
    pub fn new(chassis: BodyId) -> Self {
        let (up, wheels, axles, engine, gearbox, track_steering) = Default::default();
        let (forward, ackermann, abs, traction_control) = (Vect::<D>::axis(0).into(), 1.0, true, true);
        Self { chassis, forward, up, wheels, axles, engine, gearbox, ackermann, abs, traction_control, track_steering }
    }

    setters! {
        engine: Engine, gearbox: Gearbox, ackermann: f32, abs: bool, traction_control: bool, track_steering: f32,
    }

    /// Sets [`forward`](field@Self::forward).
    pub fn forward(self, forward: impl Into<D::Point>) -> Self {
        Self { forward: forward.into(), ..self }
    }

    /// Sets [`up`](field@Self::up).
    pub fn up(self, up: impl Into<D::Point>) -> Self {
        Self { up: Some(up.into()), ..self }
    }

    /// One more wheel.
    pub fn wheel(self, wheel: Wheel<D>) -> Self {
        self.wheels([wheel])
    }

    /// More wheels.
    pub fn wheels(mut self, wheels: impl IntoIterator<Item = Wheel<D>>) -> Self {
        self.wheels.extend(wheels.into_iter().take(MAX_WHEELS + 1));
        self
    }

    /// One more axle.
    pub fn axle(mut self, axle: Axle) -> Self {
        self.axles.push(axle);
        self
    }

    /// Forward, up and left in the chassis's frame, once they have been checked. In 2D left is zero.
    pub(crate) fn axes(&self) -> [Vect<D>; 3] {
        let (forward, up) = (D::vector_in(self.forward), self.up.map(D::vector_in).unwrap_or_default());
        let pivot = D::cross(up, forward);
        [forward, up, Linear::from_fn(|axis| if D::DIM == 3 { pivot[axis] } else { 0.0 })]
    }

    /// Makes its two directions unit vectors at right angles.
    pub(crate) fn check_axes(&mut self, default_up: Vect<D>) -> Result<(), Error> {
        let up = check::direction("up", self.up.map_or(default_up, D::vector_in))?;
        let forward = check::direction("forward", D::vector_in(self.forward))?;
        let across = if forward.dot(up).abs() < 1e-5 { forward } else { forward - up * forward.dot(up) };
        let across =
            check::direction("forward across `up`", if across.length() < 1e-3 { Linear::zero() } else { across })?;
        // What rounding leaves along `up` must be too little for a second check to change.
        let across =
            if across.dot(up).abs() < 1e-5 { across } else { (across - up * across.dot(up)).normalized_or(across) };
        (self.forward, self.up) = (across.into(), Some(up.into()));
        Ok(())
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        check::within("count of `wheels`", self.wheels.len() as f32, 1.0, MAX_WHEELS as f32)?;
        check::within("count of `axles`", self.axles.len() as f32, 0.0, MAX_WHEELS as f32)?;
        self.wheels.iter().try_for_each(Wheel::check)?;
        self.axles.iter().try_for_each(|axle| axle.check(self.wheels.len()))?;
        self.engine.check()?;
        self.gearbox.check()?;
        check::within("ackermann", self.ackermann, 0.0, 1.0)?;
        check::not_negative("track_steering", self.track_steering.unwrap_or_default()).map(drop)
    }
}

/// What the world keeps of a vehicle. Nothing here is a position in the world.
#[derive(Clone, Debug)]
pub(crate) struct VehicleRecord<D: Dim> {
    /// With every default filled in.
    pub spec: Arc<Vehicle<D>>,
    pub controls: Controls,
    pub state: VehicleState<D>,
}

clone_in_place! {
    /// What a step changes of a vehicle.
    #[derive(Debug, Default)]
    pub(crate) struct VehicleState<D: Dim> {
        pub gear: i8,
        /// What is left of a shift (s).
        pub shifting: f32,
        pub engine_speed: f32,
        /// The chassis's acceleration in each of the last two steps that neither its wheels nor its forces explain.
        pub unexplained: [(Vect<D>, Ang<D>); 2],
        pub wheels: Vec<WheelState<D>>,
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct WheelState<D: Dim> {
    pub spin: f32,
    pub angle: f32,
    /// How far it has risen from its position.
    pub compression: f32,
    /// What that would be, had the ground been level with the chassis through the last step.
    pub on_level: f32,
    /// The ground's force along its normal, and along and across the tyre.
    pub forces: [f32; 3],
    /// The slip ratio, and the tangent of the slip angle.
    pub slip: [f32; 2],
    pub tread: Option<Tread<D>>,
}

/// What a wheel rolls on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Tread<D: Dim> {
    /// It may have been removed since.
    pub shape: ShapeId,
    pub face: u32,
    pub normal: Vect<D>,
}

impl<D: Dim> VehicleRecord<D> {
    pub fn body(&self) -> u32 {
        self.spec.chassis.0.index
    }
}

impl<D: Dim> Store<D> {
    pub fn vehicles(&self) -> &Vehicles<D> {
        &self.vehicles
    }

    pub fn vehicle(&self, vehicle: u32) -> &VehicleRecord<D> {
        &self.vehicles[vehicle]
    }

    /// Its chassis must stay as it is, and [`Store::note_treads`] must follow a change of what it rolls on.
    pub fn vehicle_mut(&mut self, vehicle: u32) -> &mut VehicleRecord<D> {
        &mut self.vehicles[vehicle]
    }

    pub fn vehicle_id(&self, index: u32) -> VehicleId {
        VehicleId(self.vehicles.key_at(index))
    }

    pub fn vehicle_index(&self, id: VehicleId) -> Result<u32, Error> {
        if self.vehicles.contains(id.0) { Ok(id.0.index) } else { Err(Error::StaleVehicle(id)) }
    }

    pub fn insert_vehicle(&mut self, record: VehicleRecord<D>) -> VehicleId {
        let (body, key) = (record.body(), self.vehicles.insert(record));
        self.bodies[body].vehicle = Some(key.index);
        self.note_treads(key.index);
        VehicleId(key)
    }

    pub fn remove_vehicle(&mut self, vehicle: u32) {
        self.bodies[self.vehicles[vehicle].body()].vehicle = None;
        self.vehicles.remove(self.vehicles.key_at(vehicle));
        self.note_treads(vehicle);
    }
}
