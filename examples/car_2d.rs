//! A two-wheeled car drives over rough hills, and brakes at a finish line.

use scruff::d2::*;
use scruff::math::sin;

const DT: f32 = 1.0 / 60.0;
const FINISH: f32 = 100.0;
const WHEEL_RADIUS: f32 = 0.4;
/// On each wheel (N m).
const TORQUE: f32 = 400.0;

/// Hills with bumps on them, which start flat.
fn ground_height(x: f32) -> f32 {
    let roughness = if x > 5.0 && x < FINISH { sin(std::f32::consts::PI * (x - 5.0) / (FINISH - 5.0)) } else { 0.0 };
    roughness * (1.2 * sin(0.2 * x) + 0.08 * sin(2.3 * x))
}

struct Car {
    chassis: BodyId,
    axles: Vec<JointId>,
}

impl Car {
    fn new(world: &mut World) -> Result<Self, Error> {
        let hull = Shape::convex([[-1.6, -0.2], [1.6, -0.2], [1.6, 0.1], [0.3, 0.6], [-1.2, 0.6]]);
        let chassis = world.add(Body::dynamic().at([0.0, 0.8]).shape(hull).mass(400.0))?;
        let mut axles = Vec::new();
        for hub in [[-1.1, WHEEL_RADIUS], [1.1, WHEEL_RADIUS]] {
            let wheel = world.add(Body::dynamic().at(hub).shape(Shape::ball(WHEEL_RADIUS).friction(1.2)).mass(25.0))?;
            let suspension = Drive::free().spring(6.0, 0.7).limits(-0.2, 0.25);
            axles.push(world.add(Joint::wheel(chassis, wheel, hub, [0.0, 1.0]).drive(JointAxis::Travel, suspension))?);
        }
        Ok(Self { chassis, axles })
    }

    /// Aims for `speed` (m/s) along x. At 0 it brakes.
    fn drive(&self, world: &mut World, speed: f32) -> Result<(), Error> {
        // A wheel that rolls along x turns clockwise.
        self.axles.iter().try_for_each(|&axle| world.joint_mut(axle)?.set_motor(-speed / WHEEL_RADIUS, TORQUE))
    }
}

fn main() -> Result<(), Error> {
    let mut world = World::new();
    let outline = (-20..300).map(|index| 0.5 * index as f32).map(|x| [x, ground_height(x)]);
    world.add(Body::fixed().shape(Shape::chain(outline, false)))?;
    let car = Car::new(&mut world)?;

    for step in 0..25 * 60 {
        let chassis = world.body(car.chassis)?;
        let (position, pitch) = (chassis.position(), chassis.rotation());
        assert!(position.y > ground_height(position.x) + 0.3 && pitch.abs() < 0.7, "the car has crashed");
        if step % 180 == 0 {
            println!("{:2} s: {:5.1} m at {:.1} m/s", step / 60, position.x, chassis.velocity().norm());
        }
        car.drive(&mut world, if position.x < FINISH { 7.0 } else { 0.0 })?;
        world.step(DT)?;
    }

    let chassis = world.body(car.chassis)?;
    let rolled = -world.joint(car.axles[0])?.angle() * WHEEL_RADIUS;
    println!("parked at {:.1} m; the rear tyre has rolled {rolled:.1} m", chassis.position().x);
    assert!(chassis.is_asleep() && (FINISH..FINISH + 10.0).contains(&chassis.position().x));
    assert!((rolled / chassis.position().x - 1.0).abs() < 0.1);
    Ok(())
}

#[test]
fn the_car_crosses_the_hills_and_parks() -> Result<(), Error> {
    main()
}
