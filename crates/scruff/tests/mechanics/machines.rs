//! Mechanisms under load, at the default settings, against statics and the laws of conservation.

use crate::kit::*;

in_both_dimensions!(
    a_chain_swings_a_heavy_load_and_keeps_its_length,
    each_link_of_a_hanging_chain_reports_the_weight_below_it,
    a_welded_cantilever_holds_a_heavy_tip,
    servos_hold_the_whole_arm_beyond_them,
    a_motor_drives_a_heavy_arm_with_just_its_torque,
    a_limit_holds_against_its_own_motor,
    a_spring_in_newtons_sags_and_rings_by_its_stiffness,
    a_damper_lets_a_load_sink_at_its_weight_over_its_damping,
    a_stiffer_spring_sags_less_and_is_as_still,
    gears_on_a_free_housing_keep_their_ratio_and_angular_momentum,
    a_limit_that_moves_in_every_step_is_a_winch,
    redundant_joints_share_the_load,
    contradictory_joints_come_to_rest_between_them,
    a_teleported_rope_comes_back_with_no_speed,
);

/// A rod of 0.25 m and 1 kg, which lies along x.
fn link<D: Kit>(x: f32, y: f32) -> Body<D> {
    Body::dynamic().at(D::xy(x, y)).shape(Shape::cuboid(D::point(Vec3::new(0.125, 0.02, 0.02)))).mass(1.0)
}

/// `count` links that lead from the origin along x. Each joint is made from its two bodies and its place.
fn chain<D: Kit>(
    sim: &mut Sim<D>,
    count: usize,
    join: impl Fn(BodyId, BodyId, scruff_math::Vect<D>) -> Joint<D>,
) -> (Vec<BodyId>, Vec<JointId>) {
    let group = sim.put(Group::new().ignore(true));
    let (mut bodies, mut joints) = (Vec::new(), Vec::new());
    for index in 0..count {
        let (x, parent) = (0.25 * index as f32, bodies.last().copied().unwrap_or(sim.ground));
        bodies.push(sim.put(link(x + 0.125, 0.0).group(group)));
        joints.push(sim.put(join(parent, bodies[index], D::xy(x, 0.0))));
    }
    (bodies, joints)
}

fn gap<D: Kit>(sim: &Sim<D>, joint: JointId) -> f32 {
    let [first, second] = sim.link(joint).frames().map(|frame| D::lift(frame.position()));
    (second - first).length()
}

fn a_chain_swings_a_heavy_load_and_keeps_its_length<D: Kit>() {
    for load in [20.0, 1e3, 1e4] {
        let mut sim = Sim::<D>::new();
        let (bodies, joints) = chain(&mut sim, 24, Joint::spherical);
        sim.edit(bodies[23]).set_mass(load).unwrap();
        let [_, stretch] = sim.range(240, |sim| joints.iter().map(|&joint| gap(sim, joint)).sum());
        assert!(stretch < 0.01 * 6.0, "under {load} kg it stretched by {stretch} m");
    }
}

fn each_link_of_a_hanging_chain_reports_the_weight_below_it<D: Kit>() {
    let mut sim = Sim::<D>::with(Settings::new().gravity(D::xy(G, 0.0)));
    let (bodies, joints) = chain(&mut sim, 20, Joint::spherical);
    sim.edit(bodies[9]).set_mass(1e4).unwrap();
    sim.run(10);
    for (index, &joint) in joints.iter().enumerate() {
        let weight = G * ((20 - index) as f32 + if index <= 9 { 1e4 - 1.0 } else { 0.0 });
        near_xy(sim.force(joint), [-weight, 0.0], 0.01 * weight);
    }
}

fn a_welded_cantilever_holds_a_heavy_tip<D: Kit>() {
    let mut sim = Sim::<D>::with(Settings::new().sleep(false));
    let (bodies, joints) = chain(&mut sim, 12, Joint::weld);
    sim.edit(bodies[11]).set_mass(1e4).unwrap();
    near(sim.range(300, |sim| sim.position(bodies[11])[1])[0], 0.0, 0.003);
    let moment = G * (1e4 * 2.875 + 11.0 * 1.375);
    near(sim.torque(joints[0]), moment, 0.01 * moment);
    near_xy(sim.force(joints[0]), [0.0, G * 10_011.0], 0.01 * G * 10_011.0);
}

fn servos_hold_the_whole_arm_beyond_them<D: Kit>() {
    let mut sim = Sim::<D>::with(Settings::new().sleep(false));
    let (bodies, joints) = chain(&mut sim, 6, |a, b, at| Joint::revolute(a, b, at).servo(0.0, 1e5));
    sim.edit(bodies[5]).set_mass(500.0).unwrap();
    near(sim.range(120, |sim| sim.position(bodies[5])[1])[0], 0.0, 0.0015);
    let moment = G * (500.0 * 1.375 + 5.0 * 0.625);
    near(sim.torque(joints[0]), moment, 0.01 * moment);

    sim.tune(joints[0]).set_servo(0.5, 1e5).unwrap();
    sim.run(120);
    near(sim.position(bodies[5])[1], 1.375 * math::sin(0.5), 0.0015);
}

fn a_motor_drives_a_heavy_arm_with_just_its_torque<D: Kit>() {
    let mut sim = Sim::<D>::weightless();
    let (hub, arm) = (sim.put(D::bob(0.0, 0.0).mass(0.1)), sim.put(D::cube(2.0, 0.0).mass(1e3)));
    sim.put(Joint::weld(hub, arm, D::xy(1.0, 0.0)));
    let motor = sim.put(Joint::revolute(sim.ground, hub, D::xy(0.0, 0.0)).motor(10.0, 2e3));
    sim.run(60);
    let spin = 2e3 / (1e3 * (4.0 + 1.0 / 6.0));
    near(sim.spin(arm), spin, 0.01 * spin);
    near(sim.torque(motor), 2e3, 20.0);
}

fn a_limit_holds_against_its_own_motor<D: Kit>() {
    let mut sim = Sim::<D>::new();
    let ram = sim.put(D::bob(0.0, 0.0).mass(0.01));
    let slider = Joint::prismatic(sim.ground, ram, D::xy(0.0, 0.0), D::xy(1.0, 0.0));
    let slider = sim.put(slider.limits(0.0, 0.1).motor(1.0, 1e4));
    near(sim.range(120, |sim| sim.link(slider).travel())[1], 0.1, 1e-4);
}

/// A body of `mass` that hangs on a vertical slider.
fn hung<D: Kit>(sim: &mut Sim<D>, mass: f32, stiffness: f32, damping: f32) -> BodyId {
    let body = sim.put(D::cube(0.0, 0.0).mass(mass));
    sim.put(Joint::prismatic(sim.ground, body, D::xy(0.0, 0.0), D::xy(0.0, 1.0)).spring_damper(stiffness, damping));
    body
}

fn a_spring_in_newtons_sags_and_rings_by_its_stiffness<D: Kit>() {
    for mass in [5.0, 80.0] {
        let mut sim = Sim::<D>::new();
        let body = hung(&mut sim, mass, 2e3, 0.0);
        let (sag, period) = (mass * G / 2e3, TAU * (mass / 2e3).sqrt());
        near(sim.range(60, |sim| sim.position(body)[1])[0], -2.0 * sag, 0.02 * sag);
        near(sim.period(300, |sim| sim.position(body)[1] + sag), period, 0.01 * period);
    }
}

fn a_damper_lets_a_load_sink_at_its_weight_over_its_damping<D: Kit>() {
    let mut sim = Sim::<D>::new();
    let body = hung(&mut sim, 10.0, 0.0, 200.0);
    sim.run(60);
    near(sim.velocity(body)[1], -10.0 * G / 200.0, 0.005);
}

fn a_stiffer_spring_sags_less_and_is_as_still<D: Kit>() {
    let mut former = f32::MAX;
    for hertz in [20.0, 40.0, 120.0, 1e3, 1e6] {
        let mut sim = Sim::<D>::with(Settings::new().sleep(false));
        let (bodies, _) = chain(&mut sim, 3, |a, b, at| Joint::revolute(a, b, at).spring(hertz, 1.0));
        // At 20 Hz the whole arm rings at about 2 Hz with a damping ratio of 0.1, and needs six seconds to settle.
        sim.run(480);
        let (sag, [_, spin]) = (-sim.position(bodies[2])[1], sim.range(60, |sim| sim.spin(bodies[2]).abs()));
        assert!(sag < former && spin < 1e-3, "at {hertz} Hz it sags by {sag} m and spins at {spin} rad/s");
        former = sag;
    }
}

fn gears_on_a_free_housing_keep_their_ratio_and_angular_momentum<D: Kit>() {
    let mut sim = Sim::<D>::weightless();
    let group = sim.put(Group::new().ignore(true));
    let [housing, pinion, wheel] = [6.0, 0.6, 3.0].map(|mass| sim.put(D::cube(0.0, 0.0).mass(mass).group(group)));
    let input = sim.put(Joint::revolute(housing, pinion, D::xy(0.0, 0.0)).motor(12.0, 5.0));
    let output = sim.put(Joint::revolute(housing, wheel, D::xy(0.0, 0.0)));
    sim.put(Joint::gear(pinion, wheel, 3.0));
    sim.run(120);
    near(sim.link(input).angle() + 3.0 * sim.link(output).angle(), 0.0, 0.01);
    // With inertias of 1, 0.1 and 0.5, the sum 1.6 ω + 0.1 × 12 - 0.5 × 4 stays zero.
    near(sim.spin(housing), 0.5, 0.005);
}

fn a_limit_that_moves_in_every_step_is_a_winch<D: Kit>() {
    let mut sim = Sim::<D>::new();
    let load = sim.put(D::bob(0.0, -5.0).mass(500.0));
    let rope = sim.put(Joint::distance(sim.ground, load, D::xy(0.0, 0.0), D::xy(0.0, -5.0)).limits(0.0, 5.0));
    for step in 1..=120 {
        sim.tune(rope).set_limits(0.0, 5.0 - step as f32 * DT).unwrap();
        sim.run(1);
    }
    near_xy(sim.position(load), [0.0, -3.0], 0.005);
    near_xy(sim.velocity(load), [0.0, 1.0], 0.01);
    near_xy(sim.force(rope), [0.0, 500.0 * G], 5.0 * G);
}

fn redundant_joints_share_the_load<D: Kit>() {
    let mut sim = Sim::<D>::with(Settings::new().sleep(false));
    let door = sim.put(D::cube(0.0, 0.0).mass(30.0));
    let welds = [-0.5, 0.0, 0.5].map(|x| sim.put(Joint::weld(sim.ground, door, D::xy(x, 0.0))));
    sim.run(120);
    near_xy(sim.position(door), [0.0, 0.0], 1e-4);
    welds.into_iter().for_each(|weld| near_xy(sim.force(weld), [0.0, 10.0 * G], 0.1 * G));
}

fn contradictory_joints_come_to_rest_between_them<D: Kit>() {
    let mut sim = Sim::<D>::with(Settings::new().sleep(false));
    let body = sim.put(D::cube(0.0, 0.0));
    for x in [-0.3, 0.3] {
        let frames = [Pose::at(D::xy(x, 0.0)), Pose::at(D::xy(0.0, 0.0))];
        sim.put(Joint::weld(sim.ground, body, D::xy(0.0, 0.0)).frames(frames));
    }
    assert!(sim.range(120, |sim| sim.velocity(body).length())[1] < 0.01);
    near_xy(sim.position(body), [0.0, 0.0], 0.01);
}

fn a_teleported_rope_comes_back_with_no_speed<D: Kit>() {
    let mut sim = Sim::<D>::weightless();
    let (bodies, joints) = chain(&mut sim, 30, Joint::spherical);
    sim.edit(bodies[15]).set_position(D::xy(4.0, 1.0)).unwrap();
    assert!(sim.range(60, |sim| sim.kinetic_energy())[1] < 1e-3);
    joints.into_iter().for_each(|joint| near(gap(&sim, joint), 0.0, 0.0025));
}

#[test]
fn a_lopsided_rotor_keeps_its_spin_on_a_hinge() {
    let mut sim = Sim::<D3>::weightless();
    let plate = Shape::cuboid([0.5, 0.02, 0.2]).rotation(D3::turned_by(D3::spin(Vec3::new(0.3, 0.6, 0.0))));
    let rotor = sim.put(Body::dynamic().shape(plate).angular_velocity(D3::about_z(40.0)));
    sim.put(Joint::revolute(sim.ground, rotor, [0.0; 3]));
    sim.range(300, |sim| sim.spin(rotor)).into_iter().for_each(|spin| near(spin, 40.0, 0.2));
}
