//! Limits, motors, springs and servos on a joint's axes.

use crate::kit::*;

in_both_dimensions!(
    a_limit_holds_a_small_body_on_a_long_arm,
    a_slider_stops_at_each_limit,
    a_motor_accelerates_with_its_force_up_to_its_speed,
    a_motor_at_rest_is_friction,
    a_hinge_counts_whole_turns,
    limits_may_lie_beyond_half_a_turn,
    a_limit_set_after_many_turns_counts_them,
    a_hinge_spring_rings_at_its_frequency,
    a_servo_reaches_its_target_unless_it_is_too_weak,
    a_winch_reels_in_a_rope,
    a_changed_motor_wakes_its_body,
    a_joint_with_anchors_apart_pulls_them_together,
);

/// A cube on a hinge through its middle.
fn rotor<D: Kit>(sim: &mut Sim<D>, finish: impl FnOnce(Joint<D>) -> Joint<D>) -> (BodyId, JointId) {
    let body = sim.put(D::cube(0.0, 0.0));
    (body, sim.put(finish(Joint::revolute(sim.ground, body, D::xy(0.0, 0.0)))))
}

fn a_limit_holds_a_small_body_on_a_long_arm<D: Kit>() {
    let mut sim = Sim::<D>::new();
    let bob = sim.put(D::bob(3.0, 0.0));
    let hinge = sim.put(Joint::revolute(sim.ground, bob, D::xy(0.0, 0.0)).limits(-0.5, 0.5));
    near(sim.range(120, |sim| sim.link(hinge).angle())[0], -0.5, 0.005);
    near(sim.torque(hinge), MASS * G * 3.0 * math::cos(0.5), 0.2);
    assert!(sim.get(bob).is_asleep());
}

fn a_slider_stops_at_each_limit<D: Kit>() {
    let mut sim = Sim::<D>::new();
    let body = sim.put(D::cube(0.0, 0.0).velocity(D::xy(0.0, 30.0)));
    let slider = sim.put(Joint::prismatic(sim.ground, body, D::xy(1.0, 0.0), D::xy(0.0, 1.0)).limits(-1.0, 2.0));
    let [lowest, highest] = sim.range(120, |sim| sim.link(slider).travel());
    near(lowest, -1.0, 0.003);
    near(highest, 2.0, 0.003);
}

fn a_motor_accelerates_with_its_force_up_to_its_speed<D: Kit>() {
    let mut sim = Sim::<D>::new();
    let (body, hinge) = rotor(&mut sim, |joint| joint.motor(4.0, 0.5));
    let lift = sim.put(D::cube(3.0, 0.0));
    sim.put(Joint::prismatic(sim.ground, lift, D::xy(3.0, 0.0), D::xy(0.0, 1.0)).motor(3.0, G + 2.0));
    sim.run(60);
    near(sim.spin(body), 3.0, 0.005);
    near(sim.torque(hinge), 0.5, 0.005);
    near_xy(sim.velocity(lift), [0.0, 2.0], 0.005);
    sim.run(60);
    near(sim.spin(body), 4.0, 1e-3);
    near_xy(sim.velocity(lift), [0.0, 3.0], 1e-3);
}

fn a_motor_at_rest_is_friction<D: Kit>() {
    for (friction, slips) in [(1.1 * G, false), (0.9 * G, true)] {
        let mut sim = Sim::<D>::new();
        let body = sim.put(D::cube(1.0, 0.0));
        let hinge = sim.put(Joint::revolute(sim.ground, body, D::xy(0.0, 0.0)).motor(0.0, friction));
        sim.run(60);
        assert_eq!(sim.link(hinge).angle() < -0.002, slips, "{}", sim.link(hinge).angle());
    }
}

fn a_hinge_counts_whole_turns<D: Kit>() {
    for speed in [7.0, -190.0] {
        let mut sim = Sim::<D>::new();
        let (body, hinge) = rotor(&mut sim, |joint| joint);
        sim.edit(body).set_angular_velocity(D::about_z(speed)).unwrap();
        sim.run(120);
        near(sim.link(hinge).angle(), 2.0 * speed, 0.002 * speed.abs());
    }
}

fn limits_may_lie_beyond_half_a_turn<D: Kit>() {
    let mut sim = Sim::<D>::new();
    let (_, hinge) = rotor(&mut sim, |joint| joint.limits(-8.0, 15.0).motor(20.0, 10.0));
    sim.run(90);
    near(sim.link(hinge).angle(), 15.0, 0.01);
    sim.tune(hinge).set_motor(-20.0, 10.0).unwrap();
    sim.run(120);
    near(sim.link(hinge).angle(), -8.0, 0.01);
}

fn a_limit_set_after_many_turns_counts_them<D: Kit>() {
    let mut sim = Sim::<D>::new();
    let (body, hinge) = rotor(&mut sim, |joint| joint);
    sim.edit(body).set_angular_velocity(D::about_z(10.0)).unwrap();
    sim.run(120);
    sim.tune(hinge).set_limits(0.0, 25.0).unwrap();
    sim.run(60);
    near(sim.link(hinge).angle(), 25.0, 0.01);
    sim.tune(hinge).set_drive(JointAxis::Angle, Drive::free()).unwrap();
    sim.edit(body).set_angular_velocity(D::about_z(10.0)).unwrap();
    sim.run(60);
    near(sim.link(hinge).angle(), 35.0, 0.02);
}

fn a_hinge_spring_rings_at_its_frequency<D: Kit>() {
    let mut sim = Sim::<D>::weightless();
    let body = sim.put(D::cube(1.0, 0.0));
    let drive = Drive::free().spring(1.5, 0.0).target(0.2);
    let hinge = sim.put(Joint::revolute(sim.ground, body, D::xy(0.0, 0.0)).drive(JointAxis::Angle, drive));
    near(sim.period(240, |sim| sim.link(hinge).angle() - 0.2), 1.0 / 1.5, 0.005);
}

fn a_servo_reaches_its_target_unless_it_is_too_weak<D: Kit>() {
    let mut sim = Sim::<D>::new();
    let body = sim.put(D::cube(1.0, 0.0));
    let hinge = sim.put(Joint::revolute(sim.ground, body, D::xy(0.0, 0.0)).servo(1.0, 100.0));
    sim.run(180);
    near(sim.link(hinge).angle(), 1.0, 0.005);
    sim.tune(hinge).set_servo(0.0, 0.5 * G).unwrap();
    assert!(sim.range(120, |sim| sim.link(hinge).angle())[0] < -1.0);
}

fn a_winch_reels_in_a_rope<D: Kit>() {
    let mut sim = Sim::<D>::new();
    let bob = sim.put(D::bob(0.0, -3.0));
    let rope = Joint::distance(sim.ground, bob, D::xy(0.0, 0.0), D::xy(0.0, -3.0));
    sim.put(rope.limits(1.0, 3.0).motor(-1.0, 1000.0));
    sim.run(60);
    near_xy(sim.position(bob), [0.0, -2.0], 0.01);
    sim.run(120);
    near_xy(sim.position(bob), [0.0, -1.0], 0.005);
}

fn a_changed_motor_wakes_its_body<D: Kit>() {
    let mut sim = Sim::<D>::new();
    let (body, hinge) = rotor(&mut sim, |joint| joint.motor(0.0, 10.0));
    sim.run(60);
    sim.tune(hinge).set_motor(0.0, 10.0).unwrap();
    assert!(sim.get(body).is_asleep());
    sim.tune(hinge).set_motor(2.0, 10.0).unwrap();
    sim.run(30);
    near(sim.spin(body), 2.0, 1e-3);
}

fn a_joint_with_anchors_apart_pulls_them_together<D: Kit>() {
    let mut sim = Sim::<D>::weightless();
    let body = sim.put(D::cube(1.0, 0.0));
    let frames = [Pose::new(D::xy(0.0, 0.5), D::turned(0.7)), Pose::at(D::xy(1.0, 0.0))];
    sim.put(Joint::weld(sim.ground, body, D::xy(0.0, 0.0)).frames(frames));
    sim.run(30);
    near_xy(sim.position(body), [0.0, 0.5], 1e-3);
    near(sim.angle(body), 0.7, 1e-3);
}
