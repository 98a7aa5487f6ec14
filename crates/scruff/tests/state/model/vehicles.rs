//! Random vehicles, and calls on them.

use super::calls::{Outcome, shown};
use super::dice::Dice;
use crate::support::*;
use scruff::*;

pub fn add<D: Space>(world: &mut World<D>, dice: &mut Dice) -> Outcome {
    let chassis = dice.body_id(world);
    world.add(vehicle(chassis, dice)).map(shown)
}

pub fn call<D: Space>(world: &mut World<D>, dice: &mut Dice) -> Outcome {
    let id = VehicleId::from_bits(dice.id(world.vehicles().map(|vehicle| vehicle.id().to_bits())));
    let chassis = if dice.one_in(8) { dice.body_id(world) } else { world.vehicle(id)?.chassis() };
    let mut car = world.vehicle_mut(id)?;
    match dice.below(12) {
        0 => Ok(shown(world.remove(id))),
        1 => car.set_description(vehicle(chassis, dice)).map(shown),
        2 => car.set_wheel(dice.below(5), wheel(dice)).map(shown),
        3..6 => describe(car.get(), dice.below(5)),
        _ => car.set_controls(controls(dice)).map(shown),
    }
}

fn describe<D: Dim>(car: VehicleRef<D>, index: usize) -> Outcome {
    let wheel = car.wheel(index)?;
    let motion = (wheel.pose(), wheel.local_pose(), wheel.spin(), wheel.steering(), wheel.compression());
    let grip = (wheel.load(), wheel.slip_ratio(), wheel.slip_angle(), wheel.contact());
    let drive = (car.controls(), car.speed(), car.gear(), car.engine_speed());
    let text = shown((car.description(), car.wheels().len(), drive, motion, grip));
    assert!(!text.contains("NaN"), "{text}");
    Ok(text)
}

fn controls(dice: &mut Dice) -> Controls {
    let mut controls = Controls::new().throttle(dice.number(-1.0, 1.0)).steering(dice.number(-1.0, 1.0));
    controls = dice.perhaps(3, controls, |it, dice| it.brake(dice.number(0.0, 1.0)).handbrake(dice.number(0.0, 1.0)));
    controls = dice.perhaps(4, controls, |controls, dice| controls.gear(dice.pick(&[-2, -1, 0, 1, 3, i8::MAX])));
    dice.pick(&[controls, controls, Controls::new()])
}

fn wheel<D: Space>(dice: &mut Dice) -> Wheel<D> {
    let mut wheel = Wheel::new(dice.vector::<D>(0.8), dice.number(0.1, 0.6)).steering(dice.number(-0.6, 0.6));
    wheel = dice.perhaps(4, wheel, |wheel, dice| {
        let [width, inertia, droop, bump, drive] = [(); 5].map(|()| dice.number(0.0, 0.5));
        wheel.width(width).inertia(inertia).droop(droop).bump(bump).drive(drive)
    });
    wheel = dice.perhaps(4, wheel, |wheel, dice| {
        let [stiffness, damping, preload, brake, handbrake] = [(); 5].map(|()| dice.number(0.0, 100.0));
        wheel.stiffness(stiffness).damping(damping).preload(preload).brake(brake).handbrake(handbrake)
    });
    wheel = dice.perhaps(4, wheel, |wheel, dice| {
        let [friction, slip, angle, sliding, rolling] = [(); 5].map(|()| dice.number(0.0, 1.0));
        let tyre = Tyre::new().friction(friction).peak_slip(slip).peak_angle(angle).sliding(sliding);
        wheel.tyre(tyre.rolling_resistance(rolling))
    });
    dice.perhaps(4, wheel, |wheel, dice| wheel.track(dice.pick(&[Track::Left, Track::Right])))
}

fn vehicle<D: Space>(chassis: BodyId, dice: &mut Dice) -> Vehicle<D> {
    let mut car = Vehicle::new(chassis).wheels((0..dice.pick(&[0, 0, 0, 1, 3, 6])).map(|_| wheel(dice)));
    car = dice.perhaps(4, car, |car, dice| car.forward(dice.vector::<D>(1.0)).up(dice.vector::<D>(1.0)));
    car = dice.perhaps(4, car, |car, dice| {
        let axle = Axle::new(dice.below(3), dice.below(4));
        car.axle(axle.anti_roll(dice.number(0.0, 50.0)).locking(dice.number(0.0, 5.0)))
    });
    car = dice.perhaps(4, car, |car, dice| {
        let curve = [50.0, 600.0].map(|speed| [dice.number(speed, 2.0 * speed), dice.number(0.0, 2.0)]);
        car.engine(Engine::new().curve(curve.into()).inertia(dice.number(0.0, 0.01)).braking(dice.number(0.0, 1.0)))
    });
    car = dice.perhaps(4, car, |car, dice| {
        let ratios = (0..dice.below(4)).map(|_| dice.number(1.0, 12.0)).collect();
        car.gearbox(Gearbox::new().ratios(ratios).reverse(dice.number(1.0, 12.0)).shift_time(dice.number(0.0, 0.3)))
    });
    car = dice.perhaps(4, car, |car, dice| car.ackermann(dice.number(0.0, 1.0)).track_steering(dice.number(0.0, 4.0)));
    car.abs(!dice.one_in(3)).traction_control(!dice.one_in(3))
}
