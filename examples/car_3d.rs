//! A four-wheeled car steers itself through waypoints on a rough heightfield, and parks.

use scruff::d3::*;
use scruff::math::{atan2, sin};
use scruff::nalgebra;

const DT: f32 = 1.0 / 60.0;
const WHEEL_RADIUS: f32 = 0.4;
/// On each wheel (N m).
const TORQUE: f32 = 400.0;
/// The most that the front wheels turn (rad).
const STEERING_LOCK: f32 = 0.5;
/// As x and z.
const WAYPOINTS: [[f32; 2]; 4] = [[25.0, 0.0], [35.0, 25.0], [5.0, 35.0], [-10.0, 10.0]];

fn ground_height(x: f32, z: f32) -> f32 {
    0.8 * sin(0.15 * x) * sin(0.12 * z) + 0.06 * sin(1.7 * x) * sin(1.3 * z)
}

fn terrain() -> Shape {
    let ticks = || (-60..=60).map(|metres| metres as f32);
    let heights: Vec<f32> = ticks().flat_map(|z| ticks().map(move |x| ground_height(x, z))).collect();
    Shape::heightfield(&heights, ticks().count(), [120.0, 120.0])
}

/// It faces along its own x axis.
struct Car {
    chassis: BodyId,
    /// The front pair comes first.
    axles: Vec<JointId>,
}

impl Car {
    fn new(world: &mut World) -> Result<Self, Error> {
        let chassis =
            world.add(Body::dynamic().at([0.0, 0.9, 0.0]).shape(Shape::cuboid([1.8, 0.25, 0.8])).mass(800.0))?;
        let on_its_side = axis_angle([1.0, 0.0, 0.0], std::f32::consts::FRAC_PI_2);
        let tyre = Shape::cylinder(0.12, WHEEL_RADIUS).rotation(on_its_side).friction(1.2);
        let mut axles = Vec::new();
        for hub in [[1.3, 0.5, -0.9], [1.3, 0.5, 0.9], [-1.3, 0.5, -0.9], [-1.3, 0.5, 0.9]] {
            let wheel = world.add(Body::dynamic().at(hub).shape(tyre.clone()).mass(25.0))?;
            let suspension = Drive::free().spring(6.0, 0.7).limits(-0.2, 0.25);
            let axle = Joint::wheel(chassis, wheel, hub, [0.0, 1.0, 0.0]).drive(JointAxis::Travel, suspension);
            axles.push(world.add(axle)?);
        }
        Ok(Self { chassis, axles })
    }

    /// Aims for `speed` (m/s), with the front wheels turned left by `steering` (rad). At a speed of 0 it brakes.
    fn drive(&self, world: &mut World, speed: f32, steering: f32) -> Result<(), Error> {
        let steering = nalgebra::clamp(steering, -STEERING_LOCK, STEERING_LOCK);
        for &axle in &self.axles[..2] {
            world.joint_mut(axle)?.set_drive(JointAxis::Steering, Drive::free().servo(steering, 2000.0))?;
        }
        self.axles.iter().try_for_each(|&axle| world.joint_mut(axle)?.set_motor(-speed / WHEEL_RADIUS, TORQUE))
    }
}

fn main() -> Result<(), Error> {
    let mut world = World::new();
    world.add(Body::fixed().shape(terrain()))?;
    let car = Car::new(&mut world)?;

    let mut reached = 0;
    for step in 0..30 * 60 {
        let pose = world.body(car.chassis)?.pose();
        assert!((pose.rotation() * Vector::y()).y > 0.9, "the car has tipped over");
        if let Some(&[x, z]) = WAYPOINTS.get(reached) {
            let ahead = pose.untransform([x, pose.position().y, z]);
            car.drive(&mut world, 6.0, atan2(-ahead.z, ahead.x))?;
            if ahead.norm() < 2.0 {
                println!("waypoint {reached} after {:.1} s", step as f32 * DT);
                reached += 1;
            }
        } else {
            car.drive(&mut world, 0.0, 0.0)?;
        }
        world.step(DT)?;
    }

    let chassis = world.body(car.chassis)?;
    let position = chassis.position();
    let clearance = position.y - ground_height(position.x, position.z);
    println!("parked at x {:.1}, z {:.1}, {clearance:.2} m above the ground", position.x, position.z);
    assert_eq!(reached, WAYPOINTS.len());
    assert!(chassis.is_asleep() && (0.5..0.9).contains(&clearance));
    Ok(())
}

#[test]
fn the_car_visits_every_waypoint_and_parks() -> Result<(), Error> {
    main()
}
