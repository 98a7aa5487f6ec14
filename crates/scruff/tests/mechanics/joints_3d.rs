//! The axes that only 3D joints have.

use crate::kit::*;
use scruff::d3::{Vector, axis_angle};

const ORIGIN: [f32; 3] = [0.0; 3];

#[test]
fn a_hinge_turns_only_about_its_axis() {
    let mut sim = Sim::<D3>::weightless();
    let body = sim.put(D3::cube(0.0, 0.0).angular_velocity([9.0, 0.0, 0.0]));
    let axis = Vector::new(1.0, 2.0, 2.0) / 3.0;
    let hinge = sim.put(Joint::revolute(sim.ground, body, ORIGIN).axis(axis));
    sim.run(180);
    near((sim.get(body).angular_velocity() - 3.0 * axis).norm(), 0.0, 0.01);
    near(sim.link(hinge).angle(), 9.0, 0.02);
}

#[test]
fn a_ball_joint_lets_a_bob_circle_as_a_conical_pendulum() {
    let mut sim = Sim::<D3>::new();
    let rate = (G / 1.6).sqrt();
    let bob = sim.put(D3::bob(1.2, -1.6).velocity([0.0, 0.0, -1.2 * rate]).angular_velocity([0.0, rate, 0.0]));
    sim.put(Joint::spherical(sim.ground, bob, ORIGIN));
    near(sim.period(360, |sim| sim.position(bob)[0]), TAU / rate, 0.02);
    near(sim.position(bob)[1], -1.6, 0.03);
}

#[test]
fn a_swing_limit_is_a_cone() {
    for heading in [0.0, 1.0, 2.5, 4.0] {
        let mut sim = Sim::<D3>::new();
        let push = axis_angle([0.0, 1.0, 0.0], heading) * Vector::new(4.0, 0.0, 0.0);
        let body = sim.put(D3::cube(0.0, -1.0).velocity(push));
        let joint = sim.put(Joint::spherical(sim.ground, body, ORIGIN).axis([0.0, -1.0, 0.0]).swing_limit(0.5));
        near(sim.range(15, |sim| sim.link(joint).position(JointAxis::Swing).unwrap())[1], 0.5, 0.01);
        assert!(sim.range(120, |sim| math::acos(-sim.position(body)[1].at_least(-1.0)))[1] < 0.51);
    }
}

#[test]
fn twist_stops_at_its_limits_and_leaves_swing_free() {
    for (spin, stop) in [(3.0, 0.6), (-3.0, -0.2)] {
        let mut sim = Sim::<D3>::weightless();
        let body = sim.put(D3::cube(0.0, 0.0));
        let joint = sim.put(Joint::spherical(sim.ground, body, ORIGIN).limits(-0.2, 0.6));
        sim.edit(body).set_angular_velocity([spin, 0.0, 0.0]).unwrap();
        sim.run(30);
        near(sim.link(joint).angle(), stop, 0.005);
        sim.edit(body).set_angular_velocity([0.0, 1.0, 0.0]).unwrap();
        sim.run(60);
        near(sim.link(joint).position(JointAxis::Swing).unwrap(), 1.0, 0.01);
        near(sim.link(joint).angle(), stop, 0.01);
    }
}

#[test]
fn a_steered_wheel_spins_about_its_turned_axle() {
    let mut sim = Sim::<D3>::weightless();
    let wheel = sim.put(D3::bob(0.0, 0.0));
    let joint = sim.put(Joint::wheel(sim.ground, wheel, ORIGIN, [0.0, 1.0, 0.0]).motor(20.0, 10.0));
    for steering in [0.0, 0.5, -0.3] {
        if steering != 0.0 {
            sim.tune(joint).set_drive(JointAxis::Steering, Drive::free().servo(steering, 100.0)).unwrap();
        }
        sim.run(60);
        near(sim.link(joint).position(JointAxis::Steering).unwrap(), steering, 0.005);
        let axle = axis_angle([0.0, 1.0, 0.0], steering) * Vector::z();
        near((sim.get(wheel).angular_velocity() - 20.0 * axle).norm(), 0.0, 0.15);
    }
    near(sim.link(joint).angle(), 60.0, 0.3);
}

#[test]
fn bevel_gears_turn_about_their_own_axes() {
    let mut sim = Sim::<D3>::weightless();
    let axes = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
    let [a, b] = [0.0, 3.0].map(|x| sim.put(D3::cube(x, 0.0)));
    sim.put(Joint::revolute(sim.ground, a, ORIGIN).axis(axes[0]).motor(6.0, 100.0));
    sim.put(Joint::revolute(sim.ground, b, [3.0, 0.0, 0.0]).axis(axes[1]));
    sim.put(Joint::gear(a, b, 3.0).axes(axes));
    sim.run(60);
    near((sim.get(b).angular_velocity() - Vector::new(0.0, -2.0, 0.0)).norm(), 0.0, 0.01);
}

#[test]
fn a_generic_joint_moves_on_the_one_axis_that_is_left_to_it() {
    use JointAxis::{TurnX, TurnY, TurnZ, X, Y, Z};
    let axes = [X, Y, Z, TurnX, TurnY, TurnZ];
    let frame = axis_angle([1.0, 2.0, 3.0], 0.8);
    for open in axes {
        let mut sim = Sim::<D3>::weightless();
        let push = frame * Vector::repeat(1.0);
        let body = sim.put(D3::cube(0.0, 0.0).velocity(push).angular_velocity(push));
        let drive = |axis| if axis == open { Drive::free().limits(-1.0, 0.75) } else { Drive::locked() };
        let joint = Joint::generic(sim.ground, body, Pose::new(ORIGIN, frame));
        let joint = sim.put(axes.into_iter().fold(joint, |joint, axis| joint.drive(axis, drive(axis))));
        for travelled in [0.5, 0.75] {
            sim.run(30);
            for axis in axes {
                near(sim.link(joint).position(axis).unwrap(), if axis == open { travelled } else { 0.0 }, 0.005);
            }
        }
    }
}
