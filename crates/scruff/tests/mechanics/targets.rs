//! Ball joints' elliptical cones and target rotations, moving targets, and joints that only filter.

use crate::kit::*;
use scruff::d3::{Rotation, Vector, axis_angle};

const ORIGIN: [f32; 3] = [0.0; 3];

in_both_dimensions!(a_servo_follows_a_moving_target_without_lag, a_filter_only_keeps_its_bodies_from_colliding);

fn a_servo_follows_a_moving_target_without_lag<D: Kit>() {
    let mut sim = Sim::<D>::weightless();
    let body = sim.put(D::cube(0.0, 0.0));
    let hinge = sim.put(Joint::revolute(sim.ground, body, scruff_math::Vect::<D>::zero()));
    for step in 1..=60 {
        let target = 2.0 * DT * step as f32;
        sim.tune(hinge).set_servo(target, 1000.0).unwrap();
        sim.tune(hinge).set_target_speed(2.0).unwrap();
        sim.run(1);
        near(sim.link(hinge).angle(), target, if step > 10 { 0.003 } else { 0.04 });
    }
}

fn a_filter_only_keeps_its_bodies_from_colliding<D: Kit>() {
    let mut sim = Sim::<D>::on_floor(|floor| floor);
    let [lower, upper] = [0.5, 2.0].map(|y| sim.put(D::cube(0.0, y)));
    let filter = sim.put(Joint::filter(lower, upper));
    sim.run(120);
    near(sim.position(upper)[1], sim.position(lower)[1], 0.01);
    assert_eq!(sim.force(filter).length(), 0.0);
}

#[test]
fn an_elliptical_cone_stops_a_swing_on_its_ellipse() {
    let (about_y, about_z) = (1.0, 0.3);
    for heading in [0.0, 0.5, 1.2, 0.25 * TAU, 2.5, 4.0] {
        let mut sim = Sim::<D3>::weightless();
        let body =
            sim.put(D3::cube(0.0, 0.0).angular_velocity([0.0, 2.0 * math::cos(heading), 2.0 * math::sin(heading)]));
        sim.put(Joint::spherical(sim.ground, body, ORIGIN).up([0.0, 1.0, 0.0]).swing_limits(about_y, about_z));
        let reach = |sim: &Sim<D3>| {
            let swing = Rotation::rotation_between(&Vector::x(), &(sim.get(body).rotation() * Vector::x())).unwrap();
            swing.scaled_axis().component_div(&Vector::new(1.0, about_y, about_z)).norm()
        };
        near(sim.range(60, reach)[1], 1.0, 0.05);
    }
}

#[test]
fn a_ball_joint_turns_to_its_target_in_its_first_body_s_frame() {
    let (tilt, target) = (axis_angle([1.0, 0.0, 1.0], 0.7), axis_angle([1.0, -2.0, 2.0], 2.5));
    let mut sim = Sim::<D3>::new();
    let [parent, body] = [sim.put(Body::fixed().rotation(tilt)), sim.put(D3::cube(1.0, 0.0))];
    let joint = Joint::spherical(parent, body, ORIGIN).axis([0.0, 1.0, 1.0]).target_rotation(target);
    let joint = sim.put(joint.drive(JointAxis::Rotation, Drive::free().servo(0.0, 500.0)));
    sim.run(180);
    near(sim.get(body).rotation().angle_to(&(tilt * target)), 0.0, 0.01);
    near(sim.link(joint).target_rotation().unwrap().angle_to(&target), 0.0, 1e-3);
}

#[test]
fn a_target_spin_is_followed_through_whole_turns() {
    let (mut sim, spin) = (Sim::<D3>::weightless(), Vector::new(3.0, 6.0, -6.0));
    let body = sim.put(D3::cube(0.0, 0.0).angular_velocity(spin));
    let joint = Joint::spherical(sim.ground, body, ORIGIN).target_spin(spin);
    let joint = sim.put(joint.drive(JointAxis::Rotation, Drive::free().servo(0.0, 100.0)));
    for step in 1..=120 {
        let target = axis_angle(spin, 9.0 * DT * step as f32);
        sim.tune(joint).set_target_rotation(target).unwrap();
        sim.run(1);
        near(sim.get(body).rotation().angle_to(&target), 0.0, 0.01);
    }
}

#[test]
fn swing_friction_also_stops_going_round_the_cone() {
    let mut sim = Sim::<D3>::weightless();
    let body = sim.put(D3::cube(0.0, 0.0));
    let joint = Joint::spherical(sim.ground, body, ORIGIN).axes([[1.0, 1.0, 0.0], [1.0, 0.0, 0.0]]);
    sim.put(joint.drive(JointAxis::Swing, Drive::free().motor(0.0, 2.0)));
    sim.edit(body).set_angular_velocity([0.0, 2.0, 0.0]).unwrap();
    sim.run(60);
    near(sim.get(body).angular_velocity().cross(&(sim.get(body).rotation() * Vector::x())).norm(), 0.0, 0.01);
}

#[cfg(feature = "serde")]
#[test]
fn targets_and_cones_are_checked() {
    let mut sim = Sim::<D3>::new();
    let body = sim.put(D3::cube(1.0, 0.0));
    let [ball, hinge] = [Joint::spherical, Joint::revolute].map(|kind| sim.put(kind(sim.ground, body, ORIGIN)));
    let before = sim.to_bytes();
    assert!(sim.tune(hinge).set_target_rotation(Rotation::identity()).is_err());
    assert!(sim.tune(hinge).set_swing_limits(0.5, 0.5).is_err());
    assert!(sim.tune(hinge).set_target_speed(f32::NAN).is_err());
    assert!(sim.tune(ball).set_target_spin([f32::INFINITY, 0.0, 0.0]).is_err());
    assert!(sim.tune(ball).set_swing_limits(1.0, 0.001).is_err());
    assert!(sim.tune(ball).set_swing_limits(-1.0, -0.5).is_err());
    assert!(sim.to_bytes() == before);
}
