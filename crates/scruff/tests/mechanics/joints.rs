//! What each kind of joint holds, and with what force.

use crate::kit::*;

in_both_dimensions!(
    a_weld_carries_a_cantilever_and_reads_its_load,
    welded_bodies_share_their_momentum,
    a_hinge_swings_with_the_period_of_a_compound_pendulum,
    a_hinge_holds_a_mass_that_is_off_its_origin,
    a_slider_falls_along_its_axis_alone,
    a_rod_pulls_a_whirling_bob_with_the_centripetal_force,
    a_rope_is_slack_until_it_is_taut,
    a_spring_rings_at_its_frequency_for_the_reduced_mass,
    a_spring_sags_by_its_load_and_stops_at_its_limits,
    a_wheel_sags_on_its_suspension_and_is_driven,
    a_target_joint_drags_with_no_more_than_its_force,
    gears_turn_in_their_ratio_and_share_their_inertia,
    a_pulley_accelerates_like_atwoods_machine,
    a_generic_joint_frees_limits_and_locks_each_axis,
    a_generic_joint_with_no_drive_holds_nothing,
    a_joint_breaks_above_its_force_and_not_below,
    a_joint_breaks_above_its_torque_and_not_below,
    a_joint_follows_a_kinematic_body,
    a_joint_keeps_its_load_across_sleep,
    jointed_bodies_collide_only_if_asked,
    a_bad_joint_is_refused,
);

fn a_weld_carries_a_cantilever_and_reads_its_load<D: Kit>() {
    let mut sim = Sim::<D>::new();
    let body = sim.put(D::cube(2.0, 0.0));
    let weld = sim.put(Joint::weld(sim.ground, body, D::xy(0.0, 0.0)));
    sim.run(60);
    near_xy(sim.position(body), [2.0, 0.0], 0.002);
    near_xy(sim.force(weld), [0.0, G], 0.02);
    near(sim.torque(weld), 2.0 * G, 0.04);
}

fn welded_bodies_share_their_momentum<D: Kit>() {
    let mut sim = Sim::<D>::weightless();
    let bodies = [sim.put(D::cube(-1.0, 0.0)), sim.put(D::cube(1.0, 0.0).velocity(D::xy(0.0, 2.0)))];
    sim.put(Joint::weld(bodies[0], bodies[1], D::xy(0.3, 0.2)));
    sim.run(60);
    near_xy(sim.velocity(bodies[0]) + sim.velocity(bodies[1]), [0.0, 2.0], 1e-3);
    bodies.into_iter().for_each(|body| near(sim.spin(body), 2.0 / (2.0 + 2.0 / 6.0), 0.01));
}

fn a_hinge_swings_with_the_period_of_a_compound_pendulum<D: Kit>() {
    let mut sim = Sim::<D>::new();
    let body = sim.put(D::cube(0.0, -1.0).velocity(D::xy(0.3, 0.0)).angular_velocity(D::about_z(0.3)));
    let hinge = sim.put(Joint::revolute(sim.ground, body, D::xy(0.0, 0.0)));
    let rate = (G / (1.0 + 1.0 / 6.0)).sqrt();
    near(sim.period(600, |sim| sim.link(hinge).angle()), TAU / rate, 0.005);
    near(sim.range(140, |sim| sim.link(hinge).angle())[1], 0.3 / rate, 0.003);
}

fn a_hinge_holds_a_mass_that_is_off_its_origin<D: Kit>() {
    let mut sim = Sim::<D>::new();
    let body = sim.put(Body::dynamic().at(D::xy(-3.0, 1.0)).shape(D::slab(0.5, 0.5).at(D::xy(4.0, -1.0))));
    let hinge = sim.put(Joint::revolute(sim.ground, body, D::xy(0.0, 0.0)));
    let [fastest, _] = sim.range(60, |sim| sim.spin(body));
    near(fastest, -(2.0 * G / (1.0 + 1.0 / 6.0)).sqrt(), 0.04);
    let [_, gap] = sim.range(120, |sim| D::lift(sim.link(hinge).frames()[1].position()).length());
    near(gap, 0.0, 0.002);
}

fn a_slider_falls_along_its_axis_alone<D: Kit>() {
    let mut sim = Sim::<D>::new();
    let body = sim.put(D::cube(0.0, 0.0));
    let slider = sim.put(Joint::prismatic(sim.ground, body, D::xy(0.5, 1.0), D::xy(4.0, -3.0)));
    sim.run(60);
    near(sim.link(slider).travel(), 0.5 * 0.6 * G, 0.02);
    near_xy(sim.velocity(body), [0.8 * 0.6 * G, -0.6 * 0.6 * G], 0.005);
    near(sim.angle(body), 0.0, 1e-3);
    near_xy(sim.force(slider), [0.6 * 0.8 * G, 0.8 * 0.8 * G], 0.02);
}

fn a_rod_pulls_a_whirling_bob_with_the_centripetal_force<D: Kit>() {
    let mut sim = Sim::<D>::weightless();
    let bob = sim.put(D::bob(2.0, 0.0).velocity(D::xy(0.0, 3.0)));
    let rod = sim.put(Joint::distance(sim.ground, bob, D::xy(0.0, 0.0), D::xy(2.0, 0.0)));
    sim.run(120);
    near(sim.link(rod).travel(), 2.0, 1e-3);
    near(sim.velocity(bob).length(), 3.0, 0.04);
    near(sim.force(rod).length(), MASS * 9.0 / 2.0, 0.25);
}

fn a_rope_is_slack_until_it_is_taut<D: Kit>() {
    let mut sim = Sim::<D>::new();
    let bob = sim.put(D::bob(0.0, -1.0));
    let rope = sim.put(Joint::distance(sim.ground, bob, D::xy(0.0, 0.0), D::xy(0.0, -1.0)).limits(0.0, 3.0));
    sim.run(30);
    near(sim.velocity(bob)[1], -0.5 * G, 1e-3);
    near(sim.force(rope).length(), 0.0, 0.0);
    near(sim.range(60, |sim| sim.link(rope).travel())[1], 3.0, 0.003);
    near_xy(sim.force(rope), [0.0, MASS * G], 0.02);
}

fn a_spring_rings_at_its_frequency_for_the_reduced_mass<D: Kit>() {
    let mut sim = Sim::<D>::weightless();
    let [light, heavy] = [D::bob(0.0, 0.0), D::bob(2.5, 0.0).mass(7.0)].map(|body| sim.put(body));
    let joint = Joint::distance(light, heavy, D::xy(0.0, 0.0), D::xy(2.5, 0.0));
    let spring = sim.put(joint.limits(2.0, 2.0).spring(2.0, 0.0));
    near(sim.period(150, |sim| sim.link(spring).travel() - 2.0), 0.5, 0.002);
    near(sim.range(30, |sim| sim.link(spring).travel())[1], 2.5, 0.02);
}

fn a_spring_sags_by_its_load_and_stops_at_its_limits<D: Kit>() {
    for (longest, expected) in [(5.0, 1.0 + G / (TAU * TAU)), (1.1, 1.1)] {
        let mut sim = Sim::<D>::with(Settings::new().sleep(false));
        let bob = sim.put(D::bob(0.0, -1.0));
        let joint = Joint::distance(sim.ground, bob, D::xy(0.0, 0.0), D::xy(0.0, -1.0));
        let spring = sim.put(joint.limits(0.5, longest).spring(1.0, 1.0));
        near(sim.range(180, |sim| sim.link(spring).travel())[1], expected, 0.002);
        near_xy(sim.force(spring), [0.0, MASS * G], 0.02);
        near_xy(sim.velocity(bob), [0.0, 0.0], 1e-3);
    }
}

fn a_wheel_sags_on_its_suspension_and_is_driven<D: Kit>() {
    let mut sim = Sim::<D>::new();
    let wheel = sim.put(D::bob(1.0, 0.0));
    let joint = Joint::wheel(sim.ground, wheel, D::xy(1.0, 0.0), D::xy(0.0, 1.0));
    let joint = sim.put(joint.spring(1.0, 1.0).motor(10.0, 100.0));
    sim.run(180);
    near_xy(sim.position(wheel), [1.0, -G / (TAU * TAU)], 0.002);
    near(sim.link(joint).travel(), -G / (TAU * TAU), 0.002);
    near(sim.spin(wheel), 10.0, 1e-3);
    near(sim.link(joint).angle(), 30.0, 0.05);
}

fn a_target_joint_drags_with_no_more_than_its_force<D: Kit>() {
    let mut sim = Sim::<D>::weightless();
    let bob = sim.put(D::bob(0.0, 0.0));
    let mouse = sim.put(Joint::target(sim.ground, bob, D::xy(0.0, 0.0), 10.0));
    sim.tune(mouse).set_target_point(D::xy(3.0, 0.0)).unwrap();
    sim.run(30);
    near_xy(sim.velocity(bob), [0.5 * 10.0 / MASS, 0.0], 0.01);
    sim.tune(mouse).set_drive(JointAxis::Travel, Drive::free().spring(5.0, 0.7)).unwrap();
    sim.tune(mouse).set_target_point(D::xy(1.0, 2.0)).unwrap();
    sim.run(60);
    near_xy(sim.position(bob), [1.0, 2.0], 1e-3);
}

fn gears_turn_in_their_ratio_and_share_their_inertia<D: Kit>() {
    let mut sim = Sim::<D>::weightless();
    let [(small, first), (large, second)] = [0.0, 3.0].map(|x| {
        let body = sim.put(D::cube(x, 0.0));
        (body, sim.put(Joint::revolute(sim.ground, body, D::xy(x, 0.0))))
    });
    sim.put(Joint::gear(small, large, 2.0));
    sim.tune(first).set_motor(1000.0, 1.0).unwrap();
    sim.run(180);
    let acceleration = 1.0 / (1.0 / 6.0 + 1.0 / 24.0);
    near(sim.spin(small), 3.0 * acceleration, 0.05);
    near(sim.spin(large), -1.5 * acceleration, 0.03);
    near(sim.link(first).angle(), 4.5 * acceleration, 0.1);
    near(sim.link(first).angle() + 2.0 * sim.link(second).angle(), 0.0, 0.01);
}

fn a_pulley_accelerates_like_atwoods_machine<D: Kit>() {
    for ratio in [1.0, 2.0] {
        let mut sim = Sim::<D>::new();
        let [heavy, light] = [D::bob(-1.0, 0.0).mass(3.0), D::bob(1.0, 0.0)].map(|body| sim.put(body));
        let [anchors, sheaves] = [0.0, 5.0].map(|y| [D::xy(-1.0, y), D::xy(1.0, y)]);
        let rope = sim.put(Joint::pulley(heavy, light, anchors, sheaves, ratio));
        sim.run(60);
        let fall = G * (3.0 - MASS / ratio) / (3.0 + MASS / (ratio * ratio));
        near_xy(sim.velocity(heavy), [0.0, -fall], 0.01);
        near_xy(sim.velocity(light), [0.0, fall / ratio], 0.01);
        near(sim.link(rope).travel(), 5.0 + 5.0 * ratio, 0.002);
        near_xy(sim.force(rope), [0.0, MASS * (G + fall / ratio)], 0.05);
    }
}

fn a_generic_joint_frees_limits_and_locks_each_axis<D: Kit>() {
    let mut sim = Sim::<D>::new();
    let body = sim.put(D::cube(0.0, 0.0).velocity(D::xy(2.0, 0.0)).angular_velocity(D::about_z(5.0)));
    let joint = Joint::generic(sim.ground, body, Pose::at(D::xy(0.0, 0.0)));
    let joint =
        sim.put(joint.drive(JointAxis::X, Drive::locked()).drive(JointAxis::Y, Drive::free().limits(-1.0, 1.0)));
    sim.run(120);
    near_xy(sim.position(body), [0.0, -1.0], 0.002);
    near(sim.link(joint).position(JointAxis::Y).unwrap(), -1.0, 0.002);
    near(sim.link(joint).position(JointAxis::TurnZ).unwrap(), 10.0, 0.01);
}

fn a_generic_joint_with_no_drive_holds_nothing<D: Kit>() {
    let mut sim = Sim::<D>::new();
    let body = sim.put(D::cube(0.0, 0.0).velocity(D::xy(2.0, 0.0)).angular_velocity(D::about_z(5.0)));
    let joint = sim.put(Joint::generic(sim.ground, body, Pose::at(D::xy(0.0, 0.0))));
    sim.run(60);
    near_xy(sim.velocity(body), [2.0, -G], 0.001);
    near(sim.link(joint).position(JointAxis::TurnZ).unwrap(), 5.0, 0.01);
}

/// Whether a joint that holds a 1 kg cube at the end of a 2 m arm breaks.
fn breaks<D: Kit>(weaken: impl FnOnce(Joint<D>) -> Joint<D>) -> bool {
    let mut sim = Sim::<D>::new();
    let body = sim.put(D::cube(2.0, 0.0));
    let joint = sim.put(weaken(Joint::weld(sim.ground, body, D::xy(0.0, 0.0))));
    let mut broken = Vec::new();
    sim.watch(60, |sim| {
        let events = sim.status_events().into_iter().filter(|event| event.status() == Status::Break);
        broken.extend(events.map(|event| event.subject()));
    });
    let gone = sim.joint(joint).is_err();
    assert_eq!(broken, Vec::from_iter(gone.then_some(Subject::Joint(joint))));
    assert_eq!(sim.position(body)[1] < -4.0, gone);
    gone
}

fn a_joint_breaks_above_its_force_and_not_below<D: Kit>() {
    assert!(breaks::<D>(|joint| joint.break_force(0.9 * G)));
    assert!(!breaks::<D>(|joint| joint.break_force(1.1 * G)));
}

fn a_joint_breaks_above_its_torque_and_not_below<D: Kit>() {
    assert!(breaks::<D>(|joint| joint.break_torque(1.8 * G)));
    assert!(!breaks::<D>(|joint| joint.break_torque(2.2 * G)));
}

fn a_joint_follows_a_kinematic_body<D: Kit>() {
    let mut sim = Sim::<D>::new();
    let arm = sim.put(Body::kinematic());
    let body = sim.put(D::cube(2.0, 0.0));
    sim.put(Joint::weld(arm, body, D::xy(1.0, 0.0)));
    sim.run(60);
    assert!(sim.get(body).is_asleep());
    sim.edit(arm).set_velocity(D::xy(1.0, 0.0)).unwrap();
    sim.edit(arm).set_angular_velocity(D::about_z(FRAC_PI_2)).unwrap();
    sim.run(60);
    near_xy(sim.position(body), [1.0, 2.0], 0.005);
    near(sim.angle(body), FRAC_PI_2, 0.005);
}

fn a_joint_keeps_its_load_across_sleep<D: Kit>() {
    let mut sim = Sim::<D>::new();
    let [upper, lower] = [-1.0, -2.0].map(|y| sim.put(D::bob(0.0, y)));
    let top = sim.put(Joint::revolute(sim.ground, upper, D::xy(0.0, 0.0)));
    sim.put(Joint::distance(upper, lower, D::xy(0.0, -1.0), D::xy(0.0, -2.0)));
    sim.run(90);
    assert!(sim.get(upper).is_asleep() && sim.get(lower).is_asleep());
    near_xy(sim.force(top), [0.0, 2.0 * MASS * G], 0.05);
    sim.edit(lower).wake();
    sim.run(1);
    assert!(!sim.get(upper).is_asleep());
    near_xy(sim.force(top), [0.0, 2.0 * MASS * G], 0.05);
    near_xy(sim.velocity(lower), [0.0, 0.0], 1e-3);
}

fn jointed_bodies_collide_only_if_asked<D: Kit>() {
    let mut sim = Sim::<D>::on_floor(|floor| floor);
    let bob = sim.put(D::bob(0.0, 0.1));
    let rope = Joint::distance(sim.ground, bob, D::xy(0.0, 1.0), D::xy(0.0, 0.1)).limits(0.0, 1.5);
    let rope = sim.put(rope.collide(true));
    sim.run(60);
    near(sim.position(bob)[1], 0.1, 0.003);
    sim.tune(rope).set_collide(false).unwrap();
    sim.run(60);
    near(sim.position(bob)[1], -0.5, 0.003);
}

fn a_bad_joint_is_refused<D: Kit>() {
    let mut sim = Sim::<D>::new();
    let [a, b, gone] = [0.0, 1.0, 2.0].map(|x| sim.put(D::bob(x, 0.0)));
    sim.remove(gone);
    let (zero, nan) = (D::xy(0.0, 0.0), D::xy(f32::NAN, 0.0));
    assert_eq!(sim.add(Joint::weld(a, a, zero)), Err(Error::JointOnOneBody(a)));
    assert_eq!(sim.add(Joint::weld(a, gone, zero)), Err(Error::StaleBody(gone)));
    assert!(matches!(sim.add(Joint::prismatic(a, b, zero, zero)), Err(Error::ZeroDirection { name: "axis", .. })));
    assert!(matches!(sim.add(Joint::wheel(a, b, zero, zero)), Err(Error::ZeroDirection { name: "up", .. })));
    assert!(matches!(
        sim.add(Joint::revolute(a, b, zero).limits(1.0, -1.0)),
        Err(Error::ReversedLimits { lower: 1.0, upper: -1.0, .. })
    ));
    assert!(matches!(
        sim.add(Joint::weld(a, b, zero).motor(1.0, 1.0)),
        Err(Error::NoSuchAxis { joint_type: JointType::Weld, axis: JointAxis::Angle, .. })
    ));
    for (field, joint) in [
        ("anchor", Joint::revolute(a, b, nan)),
        ("max_force", Joint::revolute(a, b, zero).motor(1.0, -1.0)),
        ("hertz", Joint::revolute(a, b, zero).spring(f32::NAN, 1.0)),
        ("limits", Joint::distance(a, b, zero, zero).limits(-2.0, -1.0)),
        ("ratio", Joint::gear(a, b, f32::INFINITY)),
        ("ratio", Joint::pulley(a, b, [zero; 2], [zero; 2], 0.0)),
        ("break_force", Joint::weld(a, b, zero).break_force(-1.0)),
    ] {
        assert!(matches!(sim.add(joint), Err(Error::OutOfRange { name, .. }) if name == field), "{field}");
    }
    assert_eq!(sim.joints().count(), 0);

    let hinge = sim.put(Joint::revolute(a, b, zero).limits(-1.0, 1.0));
    assert!(matches!(sim.tune(hinge).set_limits(2.0, 1.0), Err(Error::ReversedLimits { lower: 2.0, upper: 1.0, .. })));
    assert_eq!(sim.link(hinge).drive(JointAxis::Angle), Ok(Drive::free().limits(-1.0, 1.0)));
    sim.remove(a);
    assert_eq!(sim.joint(hinge).err(), Some(Error::StaleJoint(hinge)));
    sim.run(1);
}
