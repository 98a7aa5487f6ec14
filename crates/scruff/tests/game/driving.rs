//! Vehicles in a straight line, against closed forms.

use crate::garage::*;
use crate::support::*;
use scruff::*;

fn neutral() -> Controls {
    Controls::new().gear(0)
}

fn wheels<D: Dim>() -> f32 {
    2.0 * (D::DIM - 1) as f32
}

fn it_stands_at_its_ride_height_on_its_weight_and_sleeps<D: Dim>() -> Outcome {
    for level in [road::<D>(), floor()] {
        let mut car = Car::<D>::of(chassis().center_of_mass(xy::<D>(0.32, 0.0)), [level], |vehicle| vehicle)?;
        car.drive(Controls::new(), 90)?;
        assert!(car.body().is_asleep());
        assert_near(car.at()[1], RIDE_HEIGHT, 1e-3);
        for wheel in car.get().wheels() {
            // The wheels are 1.28 m from the middle.
            let share = if raw::<D>(wheel.pose().position())[0] > 0.0 { 1.25 } else { 0.75 };
            assert_near(wheel.load(), share * MASS * G / wheels::<D>(), 0.001 * MASS * G);
            assert_near(raw::<D>(wheel.pose().position())[1], 0.36, 1e-3);
            assert_near(raw::<D>(wheel.contact().unwrap().point)[1], 0.0, 1e-3);
        }
    }
    Ok(())
}

fn its_springs_and_dampers_are_in_physical_units<D: Dim>() -> Outcome {
    let (stiffness, damping) = (80_000.0, 2000.0);
    let mut car = Car::<D>::of(chassis().velocity(xy::<D>(0.0, -0.3)), [road()], |vehicle| vehicle)?;
    car.change_wheels(|wheel| wheel.stiffness(stiffness / wheels::<D>()).damping(damping / wheels::<D>()))?;
    let (decay, mut time) = (damping / (2.0 * MASS), 0.0);
    let rate = f32::sqrt(stiffness / MASS - decay * decay);
    car.watch(neutral(), 90, |car| {
        time += DT;
        // The series of the exponential, to well within the tolerance.
        let fading = (1..12).rev().fold(1.0, |sum, term| 1.0 - decay * time * sum / term as f32);
        assert_near(car.at()[1] - RIDE_HEIGHT, -0.3 / rate * fading * math::sin(rate * time), 0.05 * 0.3 / rate);
    })?;

    let cargo = Shape::cuboid(xyz::<D>([0.5; 3]));
    car.world.add(Body::dynamic().at(xy::<D>(0.0, RIDE_HEIGHT + 0.9)).shape(cargo).mass(600.0))?;
    car.drive(neutral(), 900)?;
    assert_near(RIDE_HEIGHT - car.at()[1], 600.0 * G / stiffness, 0.002);
    assert!(car.world.all_asleep());
    Ok(())
}

fn it_brakes_in_the_distance_that_its_grip_or_its_brakes_give<D: Dim>() -> Outcome {
    let speed = 100.0 / 3.6;
    // The default wheels add 4% to the mass that a brake must slow.
    for (grip, abs, pedal, deceleration) in [
        (1.0, true, 1.0, G),
        (0.3, true, 1.0, 0.3 * G),
        (0.7, false, 1.0, 0.8 * 0.7 * G),
        (1.0, false, 0.2, 0.2 * 2.0 * G / 1.04),
    ] {
        let mut car = Car::<D>::of(chassis().velocity(xy::<D>(speed, 0.0)), [road()], |vehicle| vehicle.abs(abs))?;
        car.change_wheels(shod(grip))?;
        car.drive(Controls::new().brake(pedal), 800)?;
        let distance = speed * speed / (2.0 * deceleration);
        assert_near(car.at()[0], distance, 0.05 * distance);
        assert!(car.body().is_asleep());
    }
    Ok(())
}

fn a_tyre_s_force_rises_with_slip_and_then_falls_off<D: Dim>() -> Outcome {
    for (torque_share, slip, force) in [(0.75, -0.06, 0.75), (0.96, -0.096, 0.96), (9.0, -1.0, 0.8)] {
        let body = chassis().velocity(xy::<D>(50.0, 0.0)).locks(Locks::ROTATION);
        let mut car = Car::<D>::of(body, [road()], |vehicle| vehicle.abs(false))?;
        let load = MASS * G / wheels::<D>();
        car.change_wheels(|wheel| shod(1.0)(wheel).inertia(0.1).brake(torque_share * load * wheel.radius))?;
        car.drive(neutral().brake(1.0), 60)?;
        let wheel = car.get().wheel(0)?;
        assert_near(wheel.slip_ratio(), slip, 0.05 * -slip);
        assert_near(-raw::<D>(wheel.contact().unwrap().force)[0], force * load, 0.02 * load);
    }
    Ok(())
}

fn its_engine_accelerates_it_through_its_gear_up_to_the_limiter<D: Dim>() -> Outcome {
    let engine = Engine::new().curve(vec![[100.0, 200.0], [500.0, 200.0]]).inertia(0.2);
    let gearbox = Gearbox::new().ratios(vec![6.0]).reverse(12.0);
    let mut car = Car::<D>::of(chassis(), [road()], |vehicle| vehicle.engine(engine).gearbox(gearbox))?;
    car.change_wheels(shod(1.0))?;
    car.drive(Controls::new().throttle(1.0), 180)?;
    let acceleration = 200.0 * 6.0 / 0.36 / (1.04 * MASS + 0.2 * 36.0 / (0.36 * 0.36));
    assert_near(car.get().speed(), 3.0 * acceleration, 0.02 * 3.0 * acceleration);
    car.drive(Controls::new().throttle(1.0), 900)?;
    assert_near(car.get().speed(), 500.0 / 6.0 * 0.36, 0.3);
    assert_near(car.get().engine_speed(), 500.0, 5.0);
    car.drive(Controls::new().throttle(-1.0), 600)?;
    assert_near(car.get().speed(), -500.0 / 12.0 * 0.36, 0.15);
    assert_eq!(car.get().gear(), -1);
    Ok(())
}

fn the_default_car_is_brisk_at_any_mass_and_scale<D: Dim>() -> Outcome {
    for (metre, mass, sign) in [(1.0, MASS, 1.0), (1.0, 3.0, 1.0), (32.0, 1e5, -1.0)] {
        let mut world =
            World::<D>::with_settings(Settings::new().length_unit(metre).gravity(xy::<D>(0.0, -G * metre * sign)))?;
        world.add(Body::fixed().shape(Shape::half_space(xy::<D>(0.0, sign))))?;
        let shape = Shape::cuboid(xyz::<D>([2.0, 0.4, 0.9].map(|half| half * metre)));
        let chassis = world.add(Body::dynamic().at(xy::<D>(0.0, metre * sign)).shape(shape).mass(mass))?;
        let id = world.add(Vehicle::new(chassis))?;
        world.vehicle_mut(id)?.set_controls(Controls::new().throttle(1.0))?;
        let seconds =
            world.step_until(DT, 900, |world| world.vehicle(id).unwrap().speed() > metre * 100.0 / 3.6)?.steps / 60;
        assert!((4..9).contains(&seconds) && world.vehicle(id)?.gear() > 1, "100 km/h after {seconds} s");
    }
    Ok(())
}

fn a_kerb_hardly_lifts_or_slows_it<D: Dim>() -> Outcome {
    for (speed, start) in
        [100.0 / 3.6, 8.0].into_iter().flat_map(|speed| (0..8).map(move |at| (speed, 5.0 + 0.06 * at as f32)))
    {
        let mut car = Car::<D>::new(speed, [road(), slab([start, 500.0], [-1.0, 0.12])])?;
        car.change_wheels(|wheel| wheel.tyre(wheel.tyre.rolling_resistance(0.0)))?;
        car.watch(neutral(), 150, |car| assert!(car.at()[1] - RIDE_HEIGHT < 0.15, "{speed}: {:?}", car.at()))?;
        // At a low speed, what the springs and dampers take is no small share of its energy.
        assert!(car.get().speed() > if speed > 20.0 { 0.95 * speed } else { 0.0 });
        assert_near(car.at()[1], RIDE_HEIGHT + 0.12, 0.01);
    }
    Ok(())
}

fn it_rolls_up_a_kerb_and_over_a_gap_as_a_wheel_does<D: Dim>() -> Outcome {
    let level = [slab([-9.0, 2.0], [-1.0, 0.0]), slab([2.1, 4.0], [-1.0, 0.0]), slab([4.0, 90.0], [-1.0, 0.12])];
    let mut car = Car::<D>::new(0.0, level)?;
    car.watch(Controls::new().throttle(0.4), 240, |car| {
        for hub in car.get().wheels().map(|wheel| raw::<D>(wheel.pose().position())) {
            let over = |[x, y]: [f32; 2]| y + f32::sqrt((0.36 * 0.36 - (hub[0] - x) * (hub[0] - x)).at_least(0.0));
            let (kerb, is_in_gap) = (over([hub[0].at_least(4.0), 0.12]), (2.0..2.1).contains(&hub[0]));
            let ground = if is_in_gap { over([2.0, 0.0]).at_least(over([2.1, 0.0])) } else { 0.36 };
            // The ground is found as a step begins, so a hub may lag by one step's travel.
            assert_near(hub[1], ground.at_least(kerb), 0.005 + 1.2 * car.get().speed() * DT);
        }
    })?;
    assert!(car.at()[0] > 6.0);
    Ok(())
}

fn ripples<D: Dim>(wavelength: f32) -> Shape<D>
where
    Shape<D>: Rippled,
{
    let height = |index: u16| 0.02 * math::sin(std::f32::consts::TAU * 0.125 * f32::from(index) / wavelength);
    Shape::<D>::rippled(&(0..=4000).map(height).collect::<Vec<_>>())
}

/// Ground from x = -10 to 490 with these heights, 12.5 cm apart.
trait Rippled {
    fn rippled(heights: &[f32]) -> Self;
}

impl Rippled for d2::Shape {
    fn rippled(heights: &[f32]) -> Self {
        Self::chain(heights.iter().enumerate().map(|(index, &y)| [0.125 * index as f32 - 10.0, y]), false)
    }
}

impl Rippled for d3::Shape {
    fn rippled(heights: &[f32]) -> Self {
        // Rows are 3 m apart and out of step, so it rocks the car from side to side as well.
        let row = |index: usize| heights.iter().cycle().skip(3 * (index % 2)).take(heights.len());
        Self::heightfield(&(0..14).flat_map(row).copied().collect::<Vec<_>>(), heights.len(), [500.0, 39.0])
            .at([240.0, 0.0, 0.0])
    }
}

fn it_stays_upright_over_ripples_at_200_km_h<D: Dim>() -> Outcome
where
    Shape<D>: Rippled,
{
    for wavelength in [0.5, 0.926, 1.0, 2.56, 4.0, 9.0, 37.0] {
        let mut car = Car::<D>::new(200.0 / 3.6, [ripples(wavelength)])?;
        car.watch(Controls::new().throttle(0.5), 240, |car| {
            assert!(
                car.uprightness() > 0.98 && (car.at()[1] - RIDE_HEIGHT).abs() < 0.2,
                "{wavelength}: {:?}",
                car.at()
            );
        })?;
        assert!(car.get().speed() > 50.0);
    }
    Ok(())
}

fn parked_on_a_slope_it_does_not_creep_and_sleeps<D: Dim>() -> Outcome {
    let angle = 20f32.to_radians();
    for (controls, can_sleep) in [(Controls::new().handbrake(1.0), true), (Controls::new().brake(1.0), false)] {
        let at = xy::<D>(-RIDE_HEIGHT * math::sin(angle), RIDE_HEIGHT * math::cos(angle));
        let body = chassis().at(at).rotation(about_z::<D>(angle)).can_sleep(can_sleep);
        let mut car = Car::<D>::of(body, [slope(0.0, 20.0)], |vehicle| vehicle)?;
        car.drive(controls, 180)?;
        let parked = car.at();
        car.drive(controls, 1800)?;
        assert_near((car.at() - parked).length(), 0.0, 1e-4);
        assert_near((parked - raw::<D>(at)).length(), 0.0, 0.06);
        assert_eq!(car.body().is_asleep(), can_sleep);
        car.drive(neutral(), 60)?;
        assert_near(car.get().speed(), -G * (math::sin(angle) - 0.015 * math::cos(angle)) / 1.04, 0.1);
    }
    Ok(())
}

fn parked_it_holds_against_a_steady_pull_on_a_rope<D: Dim>() -> Outcome {
    let mut car = Car::<D>::of(chassis().can_sleep(false), [road()], |vehicle| vehicle)?;
    let weight = car.world.add(Body::dynamic().at(xy::<D>(-9.0, 5.0)).shape(Shape::ball(0.3)).mass(300.0))?;
    let (anchors, sheaves) = ([[-2.0, RIDE_HEIGHT], [-9.0, 5.0]], [[-9.0, RIDE_HEIGHT], [-9.0, 9.0]]);
    let [anchors, sheaves] = [anchors, sheaves].map(|points| points.map(|[x, y]| xy::<D>(x, y)));
    car.world.add(Joint::pulley(car.chassis, weight, anchors, sheaves, 1.0))?;
    car.drive(Controls::new().brake(1.0), 240)?;
    let parked = car.at();
    car.drive(Controls::new().brake(1.0), 600)?;
    assert_near((car.at() - parked).length(), 0.0, 1e-3);
    Ok(())
}

fn it_pushes_back_on_a_barge_and_keeps_their_momentum<D: Dim>() -> Outcome {
    for mass in [0.5 * MASS, 5.0 * MASS] {
        let mut car = Car::<D>::new(0.0, [])?;
        let barge = Body::dynamic().shape(floor()).mass(mass).locks(Locks::Y | Locks::ROTATION);
        let barge = car.world.add(barge)?;
        car.drive(Controls::new().throttle(0.5), 120)?;
        let (speed, recoil) = (car.get().speed(), raw::<D>(car.world.body(barge)?.velocity())[0]);
        assert!(speed > 2.0);
        assert_near(mass * recoil, -MASS * speed, 0.01 * MASS * speed);
        car.drive(Controls::new().brake(1.0), 360)?;
        assert_near(car.get().speed(), 0.0, 0.02);
        assert_near(car.at()[1], RIDE_HEIGHT, 0.005);
    }
    Ok(())
}

fn its_whole_weight_goes_through_a_light_deck_which_sleeps_with_it<D: Dim>() -> Outcome {
    let mut car = Car::<D>::new(0.0, [slab([-50.0, 50.0], [-1.0, -0.1])])?;
    let deck = car.world.add(Body::dynamic().shape(slab([-3.0, 3.0], [-0.1, 0.0])).mass(10.0))?;
    car.drive(Controls::new(), 240)?;
    assert_near(raw::<D>(car.world.body(deck)?.arbiters()[0].force())[1], -(MASS + 10.0) * G, 0.01 * MASS * G);
    assert!(car.world.all_asleep());
    car.world.remove(deck);
    car.drive(Controls::new(), 180)?;
    assert_near(car.at()[1], RIDE_HEIGHT - 0.1, 0.005);
    Ok(())
}

fn it_does_not_shoot_debris_away<D: Dim>() -> Outcome {
    let mut car = Car::<D>::new(5.0, [road()])?;
    let pebble = |index: u8| {
        let shape = if index.is_multiple_of(2) { Shape::ball(0.03) } else { Shape::cuboid(xyz::<D>([0.1, 0.03, 0.1])) };
        Body::dynamic().at(xyz::<D>([3.0 + 0.7 * f32::from(index), 0.03, 0.9])).shape(shape).mass(0.2)
    };
    let pebbles = (0..8).map(|index| car.world.add(pebble(index))).collect::<Result<Vec<_>, _>>()?;
    car.watch(neutral(), 150, |car| {
        assert!(pebbles.iter().all(|&id| raw::<D>(car.world.body(id).unwrap().velocity()).length() < 3.0 * 5.0));
    })?;
    assert!(car.at()[0] > 8.0 && car.uprightness() > 0.99);
    Ok(())
}

fn it_rides_moving_ground_that_wakes_it<D: Dim>() -> Outcome {
    let mut car = Car::<D>::new(0.0, [])?;
    let ferry = car.world.add(Body::kinematic().shape(floor()))?;
    car.drive(Controls::new().brake(1.0), 90)?;
    assert!(car.body().is_asleep());
    for tick in 1..=360 {
        let speed = 2.0 * DT * tick.min(180) as f32;
        car.world.body_mut(ferry)?.set_velocity(xy::<D>(speed, 0.3 * speed))?;
        car.world.step(DT)?;
    }
    let aboard = car.at() - raw::<D>(car.world.body(ferry)?.position());
    assert_near((aboard - raw::<D>(xy::<D>(0.0, RIDE_HEIGHT))).length(), 0.0, 0.01);

    let mut car = Car::<D>::new(0.0, [floor().surface_velocity(xy::<D>(2.0, 0.0))])?;
    car.drive(Controls::new().brake(1.0), 180)?;
    assert_near(car.get().speed(), 2.0, 0.01);
    Ok(())
}

fn it_lands_from_a_height_on_its_bump_stops<D: Dim>() -> Outcome {
    let body = Body::dynamic().at(xy::<D>(0.0, 6.0)).shape(Shape::cuboid(xyz::<D>([2.0, 0.1, 0.9]))).mass(MASS);
    let wheel = |(x, z)| Wheel::new(xyz::<D>([x, -0.6, z]), 0.36);
    let places = [(1.3, 0.9), (-1.3, 0.9), (1.3, -0.9), (-1.3, -0.9)];
    let mut car = Car::<D>::of(body, [road()], |vehicle| {
        vehicle.wheels(places.map(wheel).into_iter().take(wheels::<D>() as usize))
    })?;
    car.drive(neutral(), 62)?;
    car.watch(neutral(), 240, |car| assert!((0.96 - 0.18 - 0.1..1.3).contains(&car.at()[1]), "{:?}", car.at()))?;
    assert!(car.body().is_asleep());
    Ok(())
}

fn wheels_name_the_shape_and_face_under_them<D: Dim>() -> Outcome
where
    Shape<D>: Rippled,
{
    let mut car = Car::<D>::new(0.0, [Shape::<D>::rippled(&[0.0; 4001]), slab([0.0, 9.0], [-1.0, 0.3]).sensor(true)])?;
    car.drive(Controls::new(), 5)?;
    let contact = car.get().wheel(0)?.contact().unwrap();
    assert!(!car.world.shape(contact.shape)?.is_sensor() && contact.body != car.chassis);
    // The first wheel is at x = 1.28, and in 3D in the middle one of thirteen rows of cells.
    assert_eq!(contact.face, 90 + if D::DIM == 3 { 6 * 4000 } else { 0 });
    Ok(())
}

fn snapshots_saves_and_copies_bring_it_back_exactly<D: Dim>() -> Outcome {
    let mut car = Car::<D>::new(3.0, [road(), slab([9.0, 12.0], [0.0, 0.1])])?;
    car.world.add(Body::dynamic().shape(slab([2.0, 6.0], [0.0, 0.05])).mass(50.0))?;
    car.drive(Controls::new().throttle(0.7).steering(0.05), 30)?;
    let snapshot = car.world.snapshot();
    let copies = [
        car.world.fork(),
        #[cfg(feature = "serde")]
        World::from_bytes(&car.world.to_bytes())?,
    ];
    let finish = |world: &mut World<D>| world.step_n(DT, 120).map(|_| world.state_hash());
    let expected = finish(&mut car.world)?;
    assert!(car.world.remove(car.id) && car.world.body(car.chassis)?.vehicle().is_none());
    car.world.restore(&snapshot)?;
    for mut world in copies.into_iter().chain([car.world.fork()]) {
        assert_eq!(finish(&mut world)?, expected);
    }
    let compound = car.world.add(Compound::new())?;
    car.world.body_mut(car.chassis)?.set_compound(compound)?;
    car.world.compound_mut(compound)?.copy()?;
    assert_eq!(car.world.vehicles().count(), 2);
    car.world.clear();
    assert_eq!(car.world.vehicles().count(), 0);
    Ok(())
}

fn bad_vehicles_and_controls_are_refused<D: Dim>() -> Outcome {
    let mut car = Car::<D>::new(0.0, [road()])?;
    let (ground, spare) = (car.world.add(Body::fixed())?, car.world.add(chassis())?);
    assert_eq!(car.world.add(Vehicle::new(ground)), Err(Error::NotDynamic(ground)));
    assert_eq!(car.world.add(Vehicle::new(car.chassis)), Err(Error::AlreadyAChassis(car.chassis)));
    let (plain, wheel) = (Vehicle::<D>::new(spare), Wheel::new(xy::<D>(0.0, 0.0), 0.3));
    for (vehicle, culprit) in [
        (plain.clone().wheel(Wheel::new(xy::<D>(0.0, 0.0), 0.0)), "`radius`"),
        (plain.clone().wheel(wheel.stiffness(f32::NAN)), "`stiffness`"),
        (plain.clone().wheel(wheel.steering(2.0)), "`steering`"),
        (plain.clone().wheel(wheel.tyre(Tyre::new().peak_slip(0.0))), "`peak_slip`"),
        (plain.clone().wheel(wheel).axle(Axle::new(0, 1)), "`wheels` is 1, but must be below 1"),
        (plain.clone().wheels(std::iter::repeat(wheel)), "count of `wheels`"),
        (plain.clone().forward(xy::<D>(0.0, 1.0)), "forward across `up`"),
        (plain.clone().engine(Engine::new().curve(vec![[200.0, 1.0], [100.0, 1.0]])), "`curve`"),
        (plain.clone().gearbox(Gearbox::new().ratios(Vec::new())), "`ratios`"),
    ] {
        let message = car.world.add(vehicle.clone()).unwrap_err().to_string();
        assert!(message.contains(culprit), "{message}");
        assert!(car.world.vehicle_mut(car.id)?.set_description(vehicle).is_err());
    }
    for controls in [Controls::new().throttle(1.5), Controls::new().brake(f32::NAN), Controls::new().gear(7)] {
        assert!(matches!(car.world.vehicle_mut(car.id)?.set_controls(controls), Err(Error::OutOfRange { .. })));
    }
    assert!(matches!(car.get().wheel(9), Err(Error::NoSuchIndex { .. })));
    assert_eq!((car.world.vehicles().count(), car.get().controls()), (1, Controls::new()));
    Ok(())
}

in_both_dimensions!(
    it_stands_at_its_ride_height_on_its_weight_and_sleeps,
    its_springs_and_dampers_are_in_physical_units,
    it_brakes_in_the_distance_that_its_grip_or_its_brakes_give,
    a_tyre_s_force_rises_with_slip_and_then_falls_off,
    its_engine_accelerates_it_through_its_gear_up_to_the_limiter,
    the_default_car_is_brisk_at_any_mass_and_scale,
    a_kerb_hardly_lifts_or_slows_it,
    it_rolls_up_a_kerb_and_over_a_gap_as_a_wheel_does,
    it_stays_upright_over_ripples_at_200_km_h,
    parked_on_a_slope_it_does_not_creep_and_sleeps,
    parked_it_holds_against_a_steady_pull_on_a_rope,
    it_pushes_back_on_a_barge_and_keeps_their_momentum,
    its_whole_weight_goes_through_a_light_deck_which_sleeps_with_it,
    it_does_not_shoot_debris_away,
    it_rides_moving_ground_that_wakes_it,
    it_lands_from_a_height_on_its_bump_stops,
    wheels_name_the_shape_and_face_under_them,
    snapshots_saves_and_copies_bring_it_back_exactly,
    bad_vehicles_and_controls_are_refused
);
