//! What only a 3D vehicle does: steering, rolling, and sharing torque between its sides.

use crate::garage::*;
use crate::support::*;
use scruff::*;

const WHEELBASE: f32 = 2.56;
const TRACK: f32 = 1.8;

/// Drives round a circle at `speed` until all is steady, and gives the radius.
fn circle(car: &mut Car<D3>, speed: f32, steering: f32) -> Result<f32, Error> {
    let mut throttle = 0.0;
    for _ in 0..1200 {
        let error = speed - car.body().velocity().norm();
        throttle += 0.2 * error * DT;
        car.drive(Controls::new().throttle((throttle + 0.5 * error).clamped(0.0, 1.0)).steering(steering), 1)?;
    }
    assert_near(car.body().velocity().norm(), speed, 0.02 * speed);
    Ok(car.body().velocity().norm() / car.body().angular_velocity().y)
}

/// The bicycle model: the steering angle is `L / R`, plus the front tyres' slip angle, less the rear ones'.
#[test]
fn it_corners_on_the_radius_that_its_tyres_give() -> Outcome {
    for (speed, radius) in [(3.0, 20.0), (15.0, 60.0), (20.0, -60.0), (40.0, 400.0)] {
        let mut car = Car::<D3>::new(speed, [road()])?;
        car.change_wheels(|wheel| wheel.tyre(wheel.tyre.rolling_resistance(0.0)))?;
        let slip = |wheel: usize| {
            let tyre = car.get().description().wheels[wheel].tyre;
            let used = speed * speed / (f32::abs(radius) * G * f32::sqrt(0.6 * tyre.friction));
            tyre.peak_angle * (1.0 - f32::sqrt(1.0 - used))
        };
        let angle = WHEELBASE / radius + (slip(0) - slip(2)) * radius.signum();
        assert_near(circle(&mut car, speed, angle / 0.6)?, radius, 0.05 * radius.abs());
    }
    Ok(())
}

#[test]
fn at_full_lock_all_its_wheels_circle_one_point() -> Outcome {
    let mut car = Car::<D3>::new(1.0, [road()])?;
    let rear_radius = WHEELBASE * math::cos(0.6) / math::sin(0.6);
    assert_near(circle(&mut car, 1.0, 1.0)?, f32::sqrt(rear_radius * rear_radius + 1.28 * 1.28), 0.05);
    for (wheel, side) in [(0, -0.5 * TRACK), (1, 0.5 * TRACK)] {
        assert_near(car.get().wheel(wheel)?.steering(), math::atan2(WHEELBASE, rear_radius + side), 1e-4);
    }
    assert!(car.get().wheels().all(|wheel| wheel.slip_angle().abs() < 0.01));
    // The open differential lets the rear wheels turn as their paths do.
    let ratio = (rear_radius + 0.5 * TRACK) / (rear_radius - 0.5 * TRACK);
    assert_near(car.get().wheel(3)?.spin() / car.get().wheel(2)?.spin(), ratio, 0.02);
    Ok(())
}

#[test]
fn it_rolls_as_far_as_its_springs_and_bars_allow() -> Outcome {
    for bar in [0.0, 30_000.0] {
        let mut car = Car::<D3>::new(15.0, [road()])?;
        car.change(|mut vehicle| {
            vehicle.axles.iter_mut().for_each(|axle| *axle = axle.anti_roll(bar));
            vehicle
        })?;
        let radius = circle(&mut car, 15.0, 0.07)?;
        let stiffness = (car.get().description().wheels[0].stiffness.unwrap() + 2.0 * bar) * TRACK * TRACK;
        let roll = MASS * 15.0 * 15.0 / radius * RIDE_HEIGHT / (stiffness - MASS * G * (RIDE_HEIGHT - 0.36));
        assert_near((car.get().wheel(1)?.compression() - car.get().wheel(0)?.compression()) / TRACK, roll, 0.05 * roll);
    }
    Ok(())
}

#[test]
fn the_default_car_neither_tips_nor_spins_however_it_is_steered() -> Outcome {
    for (speed, throttle, brake) in [(15.0, 1.0, 0.0), (30.0, 0.0, 0.0), (30.0, 0.0, 1.0), (50.0, 1.0, 0.0)] {
        let mut car = Car::<D3>::new(speed, [road()])?;
        for steering in [1.0, -1.0, 0.2, -0.2, 0.0] {
            car.watch(Controls::new().throttle(throttle).brake(brake).steering(steering), 50, |car| {
                let pace = car.body().velocity().norm();
                assert!(car.uprightness() > 0.97 && (pace < 8.0 || car.get().speed() > 0.85 * pace), "{speed} {brake}");
            })?;
        }
    }
    Ok(())
}

#[test]
fn the_handbrake_swings_its_tail_out() -> Outcome {
    let mut car = Car::<D3>::new(20.0, [road()])?;
    car.drive(Controls::new().handbrake(1.0).steering(0.4), 60)?;
    assert!(car.get().speed() < 0.7 * car.body().velocity().norm());
    assert_eq!(car.get().wheel(2)?.spin(), 0.0);
    Ok(())
}

#[test]
fn only_a_locking_differential_gets_it_off_ice_on_one_side() -> Outcome {
    let speeds = [0.0, 300.0, f32::INFINITY].map(|locking| {
        let half = |z: f32| d3::Shape::cuboid([500.0, 1.0, 50.0]).at([0.0, -1.0, z]);
        let (body, level) = (chassis().locks(Locks::TURN_Y), [half(50.0), half(-50.0).friction(0.0)]);
        let axles = [Axle::new(0, 1), Axle::new(2, 3)].map(|axle| axle.locking(locking));
        let mut car =
            Car::<D3>::of(body, level, |vehicle| vehicle.traction_control(false).axle(axles[0]).axle(axles[1]))
                .unwrap();
        car.change_wheels(shod(1.0)).unwrap();
        car.drive(Controls::new().throttle(1.0).gear(1), 120).unwrap();
        let early = car.get().speed();
        (early, car.get().wheel(0).unwrap().spin() - car.get().wheel(1).unwrap().spin())
    });
    assert!(speeds[0].0 < speeds[1].0 && speeds[1].0 < speeds[2].0, "{speeds:?}");
    assert!(speeds[0].1 > 50.0 && speeds[2].1.abs() < 1.0, "{speeds:?}");
    Ok(())
}

fn tank() -> Result<Car<D3>, Error> {
    let side =
        |(track, z)| (-2..=2).map(move |x: i8| d3::Wheel::new([0.6 * f32::from(x), -0.29, z], 0.36).track(track));
    let wheels = [(Track::Left, -1.2), (Track::Right, 1.2)].into_iter().flat_map(side);
    Car::<D3>::of(chassis(), [road()], |vehicle| vehicle.wheels(wheels))
}

#[test]
fn a_tank_pivots_on_the_spot_and_drives_straight() -> Outcome {
    let mut tank = tank()?;
    tank.drive(Controls::new().steering(1.0), 180)?;
    // Wheels at ±y from the middle scrub sideways by their x, so it turns slower than its tracks would have it.
    let ideal = 3.0 / 2.4;
    assert!((0.5 * ideal..ideal).contains(&tank.body().angular_velocity().y));
    assert_near(tank.at()[0].abs() + tank.at()[2].abs(), 0.0, 0.05);
    let spins: Vec<f32> = tank.get().wheels().map(|wheel| wheel.spin()).collect();
    assert_eq!(spins, [[spins[0]; 5], [spins[5]; 5]].concat());
    assert_near((spins[5] - spins[0]) * 0.36, 3.0, 0.15);

    tank.drive(Controls::new().throttle(1.0), 180)?;
    assert!(tank.get().speed() > 10.0);
    assert_near(tank.body().angular_velocity().y, 0.0, 0.01);
    tank.drive(Controls::new().brake(1.0), 360)?;
    assert!(tank.body().is_asleep());
    Ok(())
}

#[test]
fn parked_across_a_slope_it_does_not_creep() -> Outcome {
    let angle = 20f32.to_radians();
    let rotation = about_z::<D3>(angle) * d3::axis_angle([0.0, 1.0, 0.0], std::f32::consts::FRAC_PI_2);
    let body = chassis().at(rotation * d3::Vector::y() * RIDE_HEIGHT).rotation(rotation).can_sleep(false);
    let mut car = Car::<D3>::of(body, [slope(0.0, 20.0)], |vehicle| vehicle)?;
    car.drive(Controls::new().handbrake(1.0), 180)?;
    let parked = car.at();
    car.drive(Controls::new().handbrake(1.0), 1800)?;
    assert_near((car.at() - parked).length(), 0.0, 1e-4);
    Ok(())
}

#[test]
fn a_wheel_s_pose_steers_and_rolls() -> Outcome {
    let mut car = Car::<D3>::new(1.0, [road()])?;
    car.drive(Controls::new().steering(0.5).gear(0), 1)?;
    let wheel = car.get().wheel(0)?;
    let (axle, top) = (wheel.pose().rotation() * d3::Vector::z(), wheel.pose().rotation() * d3::Vector::y());
    assert_near(math::atan2(axle.x, axle.z), wheel.steering(), 0.01);
    assert_near(math::acos(top.y), wheel.spin() * DT, 0.005);
    assert!(top.x > 0.0 && wheel.pose().position().z < 0.0);
    assert_near(((car.body().pose() * wheel.local_pose()).position() - wheel.pose().position()).norm(), 0.0, 1e-5);
    Ok(())
}
