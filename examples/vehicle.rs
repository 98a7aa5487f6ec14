//! A car with every default drives over a kerb and a ramp, through a wall of crates and round a turn, and parks.
//! It writes the replay `vehicle.html`.

use scruff::d3::*;
use scruff::math::Real;
use scruff::replay::Recorder;
use std::fs::File;

const DT: f32 = 1.0 / 60.0;

fn build_course(world: &mut World) -> Result<(), Error> {
    let kerb = Shape::cuboid([2.0, 0.06, 3.0]).at([12.0, 0.06, 0.0]);
    let ramp = Shape::cuboid([3.0, 0.2, 3.0]).at([26.0, 0.2, 0.0]).rotation(axis_angle([0.0, 0.0, 1.0], 0.14));
    world.add(Body::fixed().shapes([Shape::half_space([0.0, 1.0, 0.0]), kerb, ramp]))?;
    for [y, z] in [[0.4, -0.85], [0.4, 0.0], [0.4, 0.85], [1.2, -0.42], [1.2, 0.42], [2.0, 0.0]] {
        world.add(Body::dynamic().at([48.0, y, z]).shape(Shape::cuboid([0.4; 3])).mass(10.0))?;
    }
    Ok(())
}

/// It keeps to 12 m/s, turns left after the crates, and stops once it faces back.
fn driver(car: VehicleRef, chassis: BodyRef) -> Controls {
    if (chassis.rotation() * Vector::x()).x < -0.95 {
        return Controls::new().brake(1.0);
    }
    let steering = if chassis.position().x > 52.0 { 0.3 } else { 0.0 };
    Controls::new().throttle((12.0 - car.speed()).clamped(0.0, 1.0)).steering(steering)
}

fn film() -> Result<Recorder, Error> {
    let mut world = World::new();
    build_course(&mut world)?;
    let chassis = world.add(Body::dynamic().at([0.0, 0.7, 0.0]).shape(Shape::cuboid([2.0, 0.4, 0.9])).mass(1200.0))?;
    let car = world.add(Vehicle::new(chassis))?;

    let (mut recorder, mut airtime) = (Recorder::new().title("A test drive"), 0.0);
    recorder.name(chassis, "car");
    while !world.body(chassis)?.is_asleep() {
        let controls = driver(world.vehicle(car)?, world.body(chassis)?);
        world.vehicle_mut(car)?.set_controls(controls)?;
        world.step(DT)?;
        recorder.record(&world);
        if world.vehicle(car)?.wheels().all(|wheel| wheel.contact().is_none()) {
            airtime += DT;
        }
        assert!((world.body(chassis)?.rotation() * Vector::y()).y > 0.9, "the car is tipping over");
        assert!(world.steps() < 20 * 60, "the car never parks");
    }
    println!("parked after {:.1} s, of which {airtime:.2} s in the air", world.steps() as f32 * DT);
    assert!(airtime > 0.1 && world.body(chassis)?.position().z < -15.0);
    Ok(recorder)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    Ok(film()?.write_html(File::create("vehicle.html")?)?)
}

#[test]
fn the_car_jumps_turns_and_parks() -> Result<(), Error> {
    film().map(drop)
}
