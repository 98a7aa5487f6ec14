//! A hundred cars that weave over hills, beside Rapier's ray-cast cars, in one run. Rapier's cars borrow its whole
//! world in turn, so they have one thread.

mod turns;

use rapier3d::control::{DynamicRayCastVehicleController, WheelTuning};
use rapier3d::parry::utils::Array2;
use rapier3d::prelude as rapier;
use scruff::d3::{Body, Controls, Error, Shape, Vehicle, VehicleId, World};
use turns::{DT, race};

const CARS: usize = 100;
const STEPS: u32 = 120;
/// Heights along each side, a metre apart.
const LINES: usize = 801;
const HALF_SIZE: [f32; 3] = [2.0, 0.4, 0.9];
const MASS: f32 = 1200.0;
/// What the drivers aim for, in m/s.
const SPEED: f32 = 15.0;

fn height(x: f32, z: f32) -> f32 {
    0.8 * (0.07 * x).sin() * (0.05 * z).cos() + 0.1 * (0.4 * x + 0.3 * z).sin()
}

fn start(car: usize) -> [f32; 3] {
    let [x, z] = [30.0 * (car % 10) as f32 - 300.0, 30.0 * (car / 10) as f32 - 150.0];
    [x, height(x, z) + 0.9, z]
}

/// The throttle, and the front wheels' angle in radians.
fn driver(speed: f32, step: u32) -> (f32, f32) {
    ((SPEED - speed).clamp(0.0, 1.0), 0.03 * (0.02 * step as f32).cos())
}

fn ours(heights: &[f32], threads: usize) -> Result<(World, Vec<VehicleId>), Error> {
    let mut world = World::new();
    world.set_threads(threads);
    world.add(Body::fixed().shape(Shape::heightfield(heights, LINES, [LINES as f32 - 1.0; 2])))?;
    let cars = (0..CARS).map(|car| {
        let chassis = world.add(Body::dynamic().at(start(car)).shape(Shape::cuboid(HALF_SIZE)).mass(MASS))?;
        world.add(Vehicle::new(chassis))
    });
    let cars = cars.collect::<Result<_, _>>()?;
    Ok((world, cars))
}

fn theirs(heights: &[f32]) -> (rapier::PhysicsWorld, Vec<DynamicRayCastVehicleController>) {
    let (mut world, side) = (rapier::PhysicsWorld::new(), LINES as f32 - 1.0);
    let heights = Array2::from_fn(LINES, LINES, |row, column| heights[row * LINES + column]);
    world.insert_collider(rapier::ColliderBuilder::heightfield(heights, [side, 1.0, side].into()), None);
    let tuning = WheelTuning {
        suspension_stiffness: 22.0,
        suspension_compression: 2.0,
        suspension_damping: 2.5,
        ..<_>::default()
    };
    let cars = (0..CARS).map(|car| {
        let ([x, y, z], body) = (HALF_SIZE, rapier::RigidBodyBuilder::dynamic().translation(start(car).into()));
        let (chassis, _) = world.insert(body, rapier::ColliderBuilder::cuboid(x, y, z).mass(MASS));
        let mut car = DynamicRayCastVehicleController::new(chassis);
        for [x, z] in [[1.4, -0.8], [1.4, 0.8], [-1.4, -0.8], [-1.4, 0.8]] {
            car.add_wheel([x, -0.1, z].into(), -rapier::Vector::Y, rapier::Vector::Z, 0.3, 0.36, &tuning);
        }
        car
    });
    let cars = cars.collect();
    (world, cars)
}

fn duel(heights: &[f32], threads: usize) -> Result<(), Error> {
    let ((mut our_world, our_cars), (mut their_world, mut their_cars)) = (ours(heights, threads)?, theirs(heights));
    let lock = our_world.vehicle(our_cars[0])?.wheel(0)?.description().steering;
    let (mut our_steps, mut their_steps) = (0.., 0..);

    // Each lap gives the mean speed and the wheels on the ground, which show that the cars still drive.
    let our_lap = || -> Result<(f32, usize), Error> {
        for step in our_steps.by_ref().take(STEPS as usize) {
            for &car in &our_cars {
                let (throttle, angle) = driver(our_world.vehicle(car)?.speed(), step);
                our_world.vehicle_mut(car)?.set_controls(Controls::new().throttle(throttle).steering(angle / lock))?;
            }
            our_world.step(DT)?;
        }
        let speed: f32 = our_world.vehicles().map(|car| car.speed()).sum();
        Ok((speed / CARS as f32, our_world.vehicles().flat_map(|car| car.wheels()).flat_map(|w| w.contact()).count()))
    };
    let their_lap = || {
        for step in their_steps.by_ref().take(STEPS as usize) {
            for car in &mut their_cars {
                let (throttle, angle) = driver(car.current_vehicle_speed, step);
                for (index, wheel) in car.wheels_mut().iter_mut().enumerate() {
                    (wheel.engine_force, wheel.steering) = (1000.0 * throttle, if index < 2 { angle } else { 0.0 });
                }
                let rapier::PhysicsWorld { broad_phase, narrow_phase, bodies, colliders, .. } = &mut their_world;
                let filter = rapier::QueryFilter::new().exclude_rigid_body(car.chassis);
                let queries =
                    broad_phase.as_query_pipeline_mut(narrow_phase.query_dispatcher(), bodies, colliders, filter);
                car.update_vehicle(DT, queries);
            }
            their_world.step();
        }
        let speed: f32 = their_cars.iter().map(|car| car.current_vehicle_speed).sum();
        let wheels = their_cars.iter().flat_map(|car| car.wheels());
        Ok((speed / CARS as f32, wheels.filter(|wheel| wheel.raycast_info().is_in_contact).count()))
    };
    let what = format!("a step of {CARS} cars, scruff on {threads}");
    for lap in race(&what, STEPS, our_lap, their_lap).into_iter().flatten() {
        let (speed, wheels) = lap?;
        println!("  {speed:.1} m/s, on {wheels} wheels");
    }
    Ok(())
}

fn main() -> Result<(), Error> {
    let line = |index: usize| index as f32 - (LINES / 2) as f32;
    let heights: Vec<f32> = (0..LINES * LINES).map(|index| height(line(index % LINES), line(index / LINES))).collect();
    [1, 2].into_iter().try_for_each(|threads| duel(&heights, threads))
}
