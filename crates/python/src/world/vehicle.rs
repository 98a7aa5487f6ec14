//! Vehicles, and their parts.

use crate::call::{Call, Reply, getters, with_fields};
use crate::convert::{FromPython, Value};
use crate::error::Result;
use crate::records;
use crate::space::Space;
use scruff::*;

impl<D: Space> FromPython for Wheel<D> {
    fn read(value: &Value) -> Result<Self> {
        let wheel = Self::new(value.of_class("Wheel")?.field::<D::Point>("position")?, value.field("radius")?);
        Ok(with_fields!(wheel, value;
            width: f32, inertia: f32, stiffness: f32, damping: f32, preload: f32, droop: f32, bump: f32, steering: f32,
            drive: f32, brake: f32, handbrake: f32, tyre: Tyre, track: Track,
        ))
    }
}

impl FromPython for Tyre {
    fn read(value: &Value) -> Result<Self> {
        value.of_class("Tyre")?;
        Ok(
            with_fields!(Self::new(), value; friction: f32, peak_slip: f32, peak_angle: f32, sliding: f32, rolling_resistance: f32),
        )
    }
}

impl FromPython for Axle {
    fn read(value: &Value) -> Result<Self> {
        let [first, second] = value.of_class("Axle")?.field("wheels")?;
        Ok(with_fields!(Self::new(first, second), value; anti_roll: f32, locking: f32))
    }
}

impl FromPython for Engine {
    fn read(value: &Value) -> Result<Self> {
        value.of_class("Engine")?;
        Ok(with_fields!(Self::new(), value; curve: Vec<[f32; 2]>, inertia: f32, braking: f32))
    }
}

impl FromPython for Gearbox {
    fn read(value: &Value) -> Result<Self> {
        value.of_class("Gearbox")?;
        Ok(with_fields!(Self::new(), value; ratios: Vec<f32>, reverse: f32, shift_time: f32))
    }
}

records! {
    for Controls as "Controls" |controls| { throttle, brake, handbrake, steering, gear }
    <D> for WheelContact<D> as "WheelContact" |contact| { shape, body, face, point, normal, force }
    <D> for WheelRef<'_, D> as "WheelState" |wheel| {
        pose(), spin(), steering(), compression(), load(), slip_ratio(), slip_angle(), contact(),
    }
}

fn described<D: Space>(value: &Value) -> Result<Vehicle<D>> {
    let vehicle = with_fields!(Vehicle::new(value.field("chassis")?), value;
        forward: D::Point, up: D::Point, wheels: Vec<Wheel<D>>, engine: Engine, gearbox: Gearbox, ackermann: f32,
        abs: bool, traction_control: bool, track_steering: f32,
    );
    Ok(value.field::<Vec<Axle>>("axles")?.into_iter().fold(vehicle, Vehicle::axle))
}

pub fn read<'py, D: Space>(world: &World<D>, call: &Call<'_, 'py>) -> Reply<'py> {
    let vehicle = world.vehicle(VehicleId::from_bits(call.id))?;
    getters!(call, vehicle: id, chassis, controls, speed, gear, engine_speed);
    match call.name {
        "wheels" => call.reply(Vec::from_iter(vehicle.wheels())),
        _ => Err(call.unknown()),
    }
}

pub fn change<'py, D: Space>(world: &mut World<D>, call: &Call<'_, 'py>) -> Reply<'py> {
    let id = VehicleId::from_bits(call.id);
    match call.name {
        "add" => call.reply(world.add(described(&call.arguments)?)),
        "remove" => call.reply(world.remove(id)),
        "drive" => {
            let controls = with_fields!(Controls::new(), call.arguments; throttle: f32, brake: f32, handbrake: f32, steering: f32, gear: i8);
            call.reply(world.vehicle_mut(id)?.set_controls(controls))
        }
        "wheel" => call.reply(world.vehicle_mut(id)?.set_wheel(call.get("index")?, call.value()?)),
        _ => Err(call.unknown()),
    }
}
