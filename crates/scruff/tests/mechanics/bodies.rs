//! Mass, forces, and the changes that a body takes while it is in a world.

use crate::kit::*;

in_both_dimensions!(
    mass_centre_and_inertia_come_from_the_shapes,
    a_given_mass_scales_the_inertia_and_can_be_taken_back,
    a_body_without_mass_moves_as_a_kilogram_that_does_not_turn,
    a_body_falls_by_its_gravity_scale,
    damping_divides_velocity_in_each_substep,
    a_locked_axis_takes_no_motion,
    a_force_lasts_for_one_step,
    an_impulse_off_centre_also_turns,
    a_body_turns_about_its_centre_of_mass,
    a_teleport_keeps_velocity_and_sweeps_nothing,
    a_kinematic_body_reaches_its_target_and_carries_its_load,
    a_change_of_type_keeps_velocity_unless_it_is_to_static,
    things_can_be_removed_in_any_order,
    speed_is_capped_only_at_the_worlds_limit,
    a_world_in_pixels_moves_like_one_in_metres,
    bad_input_is_refused_and_changes_nothing,
);

/// About z, as an angular impulse finds it.
fn inertia<D: Kit>(sim: &mut Sim<D>, body: BodyId) -> f32 {
    let before = sim.spin(body);
    sim.edit(body).apply_angular_impulse(D::about_z(1.0)).unwrap();
    1.0 / (sim.spin(body) - before)
}

fn mass_centre_and_inertia_come_from_the_shapes<D: Kit>() {
    let mut sim = Sim::<D>::new();
    let body = sim.put(D::cube(10.0, 0.0));
    let heavy = sim.add_shape(body, D::slab(0.5, 0.5).at(D::xy(4.0, 0.0)).density(3.0)).unwrap();
    near(sim.get(body).mass(), 4.0, 1e-5);
    near_xy(D::lift(sim.get(body).center_of_mass()), [13.0, 0.0], 1e-5);
    near(inertia(&mut sim, body), 4.0 / 6.0 + 9.0 + 3.0, 1e-4);
    sim.remove(heavy);
    near(sim.get(body).mass(), 1.0, 1e-5);
    near(inertia(&mut sim, body), 1.0 / 6.0, 1e-5);
    sim.run(1);
}

fn a_given_mass_scales_the_inertia_and_can_be_taken_back<D: Kit>() {
    let mut sim = Sim::<D>::new();
    let body = sim.put(D::cube(0.0, 0.0).mass(12.0));
    near(sim.get(body).mass(), 12.0, 0.0);
    near(inertia(&mut sim, body), 2.0, 1e-5);
    sim.edit(body).set_mass(None).unwrap();
    near(sim.get(body).mass(), 1.0, 1e-6);
    sim.run(1);
}

fn a_body_without_mass_moves_as_a_kilogram_that_does_not_turn<D: Kit>() {
    let mut sim = Sim::<D>::new();
    let body = sim.put(Body::dynamic().shape(Shape::ball(1.0).density(0.0)));
    sim.edit(body).apply_impulse_at(D::xy(2.0, 0.0), D::xy(0.0, 1.0)).unwrap();
    sim.run(60);
    near_xy(sim.velocity(body), [2.0, -G], 1e-3);
    near(sim.spin(body), 0.0, 0.0);
}

fn a_body_falls_by_its_gravity_scale<D: Kit>() {
    for scale in [1.0, 0.0, -0.5] {
        let mut sim = Sim::<D>::new();
        let body = sim.put(D::cube(0.0, 0.0).gravity_scale(scale));
        sim.run(60);
        near_xy(sim.velocity(body), [0.0, -scale * G], 1e-3);
        near_xy(sim.position(body), [0.0, -0.5 * scale * G], 0.025);
    }
}

fn damping_divides_velocity_in_each_substep<D: Kit>() {
    let mut sim = Sim::<D>::weightless();
    let body = D::cube(0.0, 0.0).velocity(D::xy(5.0, 0.0)).angular_velocity(D::about_z(3.0));
    let body = sim.put(body.linear_damping(2.0).angular_damping(0.5));
    sim.run(60);
    let left = |damping: f32| (0..240).fold(1.0, |share, _| share / (1.0 + damping * DT / 4.0));
    near(sim.velocity(body)[0], 5.0 * left(2.0), 1e-3);
    near(sim.spin(body), 3.0 * left(0.5), 1e-3);
}

fn a_locked_axis_takes_no_motion<D: Kit>() {
    let mut sim = Sim::<D>::new();
    let body = sim.put(D::cube(0.0, 0.0).locks(Locks::Y | Locks::TURN_Z).velocity(D::xy(0.0, 4.0)));
    sim.put(D::cube(0.7, 2.0).mass(50.0));
    sim.edit(body).apply_impulse_at(D::xy(0.1, 1.0), D::xy(1.0, 0.0)).unwrap();
    near_xy(sim.velocity(body), [0.1, 0.0], 1e-6);
    sim.run(60);
    assert_eq!((sim.position(body)[1], sim.spin(body)), (0.0, 0.0));
    sim.edit(body).set_locks(Locks::empty()).unwrap();
    sim.run(30);
    assert!(sim.position(body)[1] < -1.0);
}

fn a_force_lasts_for_one_step<D: Kit>() {
    let mut sim = Sim::<D>::weightless();
    let body = sim.put(D::cube(0.0, 0.0));
    sim.edit(body).apply_force(D::xy(60.0, 0.0)).unwrap();
    sim.edit(body).apply_force_at(D::xy(0.0, 30.0), D::xy(0.5, 0.0)).unwrap();
    sim.edit(body).apply_torque(D::about_z(5.0)).unwrap();
    sim.run(10);
    near_xy(sim.velocity(body), [1.0, 0.5], 1e-5);
    near(sim.spin(body), 20.0 * 6.0 * DT, 1e-4);
}

fn an_impulse_off_centre_also_turns<D: Kit>() {
    let mut sim = Sim::<D>::weightless();
    let body = sim.put(D::cube(3.0, 0.0));
    sim.edit(body).apply_impulse_at(D::xy(0.0, 2.0), D::xy(3.5, 0.0)).unwrap();
    sim.run(10);
    near_xy(sim.velocity(body), [0.0, 2.0], 1e-5);
    near(sim.spin(body), 6.0, 1e-4);
    near(sim.get(body).kinetic_energy(), 2.0 + 3.0, 1e-3);
}

fn a_body_turns_about_its_centre_of_mass<D: Kit>() {
    let mut sim = Sim::<D>::weightless();
    let body = sim.put(D::cube(0.0, 0.0).center_of_mass(D::xy(1.0, 0.0)).angular_velocity(D::about_z(PI)));
    sim.run(60);
    near_xy(sim.position(body), [2.0, 0.0], 1e-3);
}

fn a_teleport_keeps_velocity_and_sweeps_nothing<D: Kit>() {
    let mut sim = Sim::<D>::on_floor(|floor| floor);
    let body = sim.put(D::cube(0.0, -10.0).velocity(D::xy(1.0, 0.0)));
    sim.run(1);
    sim.edit(body).set_pose(Pose::new(D::xy(20.0, 2.0), D::turned(FRAC_PI_2))).unwrap();
    sim.run(1);
    near_xy(sim.velocity(body), [1.0, -2.0 * G * DT], 1e-5);
    sim.run(120);
    near(sim.position(body)[1], 0.5, 0.003);
    near(sim.angle(body), FRAC_PI_2, 0.003);
}

fn a_kinematic_body_reaches_its_target_and_carries_its_load<D: Kit>() {
    let mut sim = Sim::<D>::new();
    let lift = sim.put(Body::kinematic().shape(D::slab(2.0, 0.5)));
    let load = sim.put(D::cube(0.0, 1.0));
    sim.run(60);
    for step in 1..=120 {
        let along = 0.5 - 0.5 * math::cos(PI * step as f32 / 120.0);
        let target = Pose::new(D::xy(2.0 * along, along), D::turned(0.1 * along));
        sim.edit(lift).move_to_pose(target).unwrap();
        sim.run(1);
        assert_eq!(sim.get(lift).position(), target.position());
    }
    sim.run(30);
    near_xy(sim.position(lift), [2.0, 1.0], 0.0);
    near_xy(sim.position(load), [2.0 - math::sin(0.1), 1.0 + math::cos(0.1)], 0.01);
    assert_eq!(sim.edit(load).move_to_pose(Pose::default()), Err(Error::NotKinematic(load)));
}

fn a_change_of_type_keeps_velocity_unless_it_is_to_static<D: Kit>() {
    let mut sim = Sim::<D>::on_floor(|floor| floor);
    let body = sim.put(D::cube(0.0, 2.0).velocity(D::xy(1.0, 0.0)));
    sim.edit(body).set_body_type(BodyType::Kinematic).unwrap();
    sim.run(60);
    near_xy(sim.position(body), [1.0, 2.0], 1e-4);
    assert_eq!(sim.get(body).mass(), 0.0);
    sim.edit(body).set_body_type(BodyType::Dynamic).unwrap();
    near_xy(sim.velocity(body), [1.0, 0.0], 0.0);
    sim.edit(body).set_body_type(BodyType::Static).unwrap();
    let rider = sim.put(D::cube(1.0, 3.0));
    sim.run(60);
    near_xy(sim.position(rider), [1.0, 3.0], 0.003);
    sim.edit(body).set_body_type(BodyType::Dynamic).unwrap();
    sim.run(120);
    near_xy(sim.position(body), [1.0, 0.5], 0.03);
    near(sim.position(rider)[1], 1.5, 0.01);
}

fn things_can_be_removed_in_any_order<D: Kit>() {
    for seed in 0..12 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut sim = Sim::<D>::on_floor(|floor| floor);
        let place = |index: usize| [(index % 4) as f32, 0.5 + (index / 4) as f32];
        let mut bodies: Vec<_> =
            (0..16).map(place).map(|[x, y]| sim.put(D::cube(x, y).shape(Shape::ball(0.5)))).collect();
        let weld = |index: usize| Joint::weld(bodies[index], bodies[index + 1], D::xy(1.0, 1.0));
        let mut joints: Vec<_> = (0..15).step_by(2).map(|index| sim.put(weld(index))).collect();
        let mut shapes: Vec<_> = bodies.iter().flat_map(|&body| sim.get(body).shapes()).collect();
        sim.run(random.usize(..70));
        while !bodies.is_empty() {
            match random.u8(..4) {
                0 => assert!(sim.remove(bodies.swap_remove(random.usize(..bodies.len())))),
                1 if !joints.is_empty() => _ = sim.remove(joints.swap_remove(random.usize(..joints.len()))),
                2 if !shapes.is_empty() => _ = sim.remove(shapes.swap_remove(random.usize(..shapes.len()))),
                _ => {
                    let body_type = [BodyType::Static, BodyType::Kinematic, BodyType::Dynamic][random.usize(..3)];
                    sim.edit(bodies[random.usize(..bodies.len())]).set_body_type(body_type).unwrap();
                }
            }
            sim.run(random.usize(..3));
        }
        assert_eq!((sim.bodies().count(), sim.shapes().count(), sim.joints().count()), (1, 1, 0));
        assert_eq!(sim.step(DT).unwrap().pairs, 0);
    }
}

fn speed_is_capped_only_at_the_worlds_limit<D: Kit>() {
    let mut sim = Sim::<D>::weightless();
    let body = sim.put(D::cube(0.0, 0.0).velocity(D::xy(400.0, 0.0)).angular_velocity(D::about_z(200.0)));
    assert_eq!(sim.step(DT).unwrap().speed_limits, 0);
    assert_eq!((sim.velocity(body)[0], sim.spin(body)), (400.0, 200.0));
    let settings = sim.settings().max_speed(50.0);
    sim.set_settings(settings).unwrap();
    assert!(sim.step(DT).unwrap().speed_limits > 0);
    sim.run(1);
    near(sim.velocity(body)[0], 50.0, 1e-3);
}

fn a_world_in_pixels_moves_like_one_in_metres<D: Kit>() {
    let [metres, pixels] = [1.0, 32.0].map(|unit| {
        let mut sim = Sim::<D>::with(Settings::new().length_unit(unit));
        sim.put(Body::fixed().shape(Shape::half_space(D::xy(0.0, 1.0))));
        let shape = Shape::cuboid(D::point(Vec3::splat(0.5 * unit))).restitution(0.4);
        let body = sim.put(Body::dynamic().at(D::xy(0.0, 2.0 * unit)).velocity(D::xy(unit, 0.0)).shape(shape));
        sim.run(180);
        assert!(sim.get(body).is_asleep());
        sim.position(body) / unit
    });
    near_xy(pixels, [metres[0], 0.5], 0.005);
}

fn bad_input_is_refused_and_changes_nothing<D: Kit>() {
    let mut sim = Sim::<D>::on_floor(|floor| floor);
    let [body, gone] = [0.0, 5.0].map(|x| sim.put(D::cube(x, 0.5)));
    sim.remove(gone);
    sim.run(60);
    let (hash, nan) = (sim.state_hash(), D::xy(f32::NAN, 0.0));
    let with = |shape| Body::dynamic().shape(shape);
    let refusals = [
        ("position", sim.add(Body::dynamic().at(nan)).map(drop)),
        ("velocity", sim.add(Body::dynamic().velocity(D::xy(f32::INFINITY, 0.0))).map(drop)),
        ("mass", sim.add(Body::dynamic().mass(0.0)).map(drop)),
        ("linear_damping", sim.add(Body::dynamic().linear_damping(-1.0)).map(drop)),
        ("density", sim.add(with(Shape::ball(1.0).density(-1.0))).map(drop)),
        ("restitution", sim.add_shape(body, Shape::ball(1.0).restitution(1.5)).map(drop)),
        ("position", sim.edit(body).set_position(nan)),
        ("angular_velocity", sim.edit(body).set_angular_velocity(D::about_z(f32::NAN))),
        ("impulse", sim.edit(body).apply_impulse(nan)),
        ("force", sim.edit(body).apply_force(nan)),
        ("point", sim.edit(body).apply_force_at(D::xy(1.0, 0.0), nan)),
        ("gravity_scale", sim.edit(body).set_gravity_scale(f32::NAN)),
        ("gravity", sim.set_gravity(nan)),
        ("substeps", sim.set_settings(Settings::new().substeps(0))),
        ("dt", sim.step(0.0).map(drop)),
        ("dt", sim.step(f32::NAN).map(drop)),
    ];
    for (field, refusal) in refusals {
        assert!(matches!(refusal, Err(Error::OutOfRange { name, .. }) if name == field), "{field}: {refusal:?}");
    }
    assert!(matches!(sim.add(with(Shape::ball(-1.0))), Err(Error::Geometry(_))));
    assert!(matches!(sim.add(with(Shape::convex([D::xy(1.0, 1.0); 5]))), Err(Error::Geometry(_))));
    assert!(matches!(sim.add(with(Shape::half_space(D::xy(0.0, 1.0)))), Err(Error::CannotBeDynamic { .. })));
    assert_eq!(sim.body(gone).err(), Some(Error::StaleBody(gone)));
    assert!(!sim.remove(gone));
    sim.run(1);
    assert_eq!((sim.state_hash(), sim.steps(), sim.shapes().count()), (hash, 61, 2));
    assert!(sim.get(body).is_asleep());
}

#[test]
fn a_tumbling_body_keeps_its_angular_momentum_and_never_gains_energy() {
    let mut random = fastrand::Rng::with_seed(2);
    for (rate, drift) in [(3.0, Some(0.05)), (20.0, None), (110.0, None)] {
        for _ in 0..6 {
            let mut sim = Sim::<D3>::weightless();
            let shape = Shape::cuboid(scatter(&mut random).abs() + Vec3::splat(0.03));
            let body = sim.put(Body::dynamic().shape(shape).angular_velocity(scatter(&mut random) * rate));
            let (energy, momentum) = (sim.get(body).kinetic_energy(), sim.get(body).angular_momentum());
            let [least, most] = sim.range(600, |sim| sim.get(body).kinetic_energy() / energy);
            assert!(most < 1.002, "at {rate} rad/s its energy rose to {most}");
            if let Some(drift) = drift {
                near(least, 1.0, drift);
                near((sim.get(body).angular_momentum() - momentum).norm() / momentum.norm(), 0.0, drift);
            }
        }
    }
}

#[test]
fn a_body_spun_about_its_middle_axis_flips_over() {
    let mut sim = Sim::<D3>::weightless();
    let body = sim.put(Body::dynamic().shape(Shape::cuboid([0.1, 0.3, 0.6])).angular_velocity([0.01, 8.0, 0.0]));
    let [least, _] = sim.range(300, |sim| (sim.get(body).rotation() * d3::Vector::y()).y);
    near(least, -1.0, 0.02);
}
