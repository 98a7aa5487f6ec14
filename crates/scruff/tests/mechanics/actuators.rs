//! What robots need of a joint: set forces, damping, armature and mimics.

use crate::kit::*;
use scruff_math::libm::{cosf, expf, sinf};

in_both_dimensions!(
    a_force_moves_the_mass_and_the_armature,
    damping_gives_a_terminal_speed_beside_a_limited_spring,
    an_armature_slows_a_pendulum_and_takes_no_energy,
    an_armature_passes_momentum_to_a_free_housing,
    an_armature_takes_its_share_of_a_bounce,
    an_armature_holds_in_a_heap,
    a_rack_follows_its_pinion_through_many_turns,
    fingers_stay_opposed_on_a_spinning_hand,
    a_knuckle_mimics_the_one_that_carries_it,
    a_teleported_hinge_is_told_its_turns,
);

fn slider<D: Kit>(sim: &mut Sim<D>, body: BodyId, drive: Drive) -> JointId {
    sim.put(Joint::prismatic(sim.ground, body, D::xy(0.0, 0.0), D::xy(1.0, 0.0)).drive(JointAxis::Travel, drive))
}

fn a_force_moves_the_mass_and_the_armature<D: Kit>() {
    for armature in [0.0, 3.0, 2000.0] {
        let mut sim = Sim::<D>::new();
        let cart = sim.put(D::cube(0.0, 0.0).mass(2.0));
        let rail = slider(&mut sim, cart, Drive::free().armature(armature));
        sim.tune(rail).set_force(2.0 + armature).unwrap();
        sim.run(60);
        near(sim.link(rail).speed(JointAxis::Travel).unwrap(), 1.0, 1e-3);
        near(sim.link(rail).travel(), 0.5, 1e-3);
    }
}

fn damping_gives_a_terminal_speed_beside_a_limited_spring<D: Kit>() {
    for damping in [4.0, 400.0, 4e4] {
        let mut sim = Sim::<D>::new();
        let cart = sim.put(D::cube(0.0, 0.0).mass(2.0));
        let rail = slider(&mut sim, cart, Drive::free().servo(1e3, damping).damping(damping));
        sim.run(30);
        near(sim.link(rail).speed(JointAxis::Travel).unwrap(), 1.0 - expf(-0.25 * damping), 2e-3);
    }
}

fn an_armature_slows_a_pendulum_and_takes_no_energy<D: Kit>() {
    let mut sim = Sim::<D>::new();
    let bob = sim.put(Body::dynamic().at(D::xy(sinf(0.1), -cosf(0.1))).shape(Shape::ball(0.01)).mass(1.0));
    let hinge = Joint::revolute(sim.ground, bob, D::xy(0.0, 0.0)).drive(JointAxis::Angle, Drive::free().armature(3.0));
    sim.put(hinge);
    near(sim.period(1200, |sim| sim.position(bob)[0]), std::f32::consts::TAU * (4.0 / G).sqrt(), 0.01);
    near(sim.range(300, |sim| sim.position(bob)[0])[1], sinf(0.1), 1e-3);
}

fn an_armature_passes_momentum_to_a_free_housing<D: Kit>() {
    let mut sim = Sim::<D>::weightless();
    let [housing, wheel] = [6.0, 6.0].map(|mass| sim.put(D::cube(0.0, 0.0).mass(mass)));
    let drive = Drive::free().force(3.0).armature(1.0);
    sim.put(Joint::revolute(housing, wheel, D::xy(0.0, 0.0)).drive(JointAxis::Angle, drive));
    sim.run(60);
    // Two inertias of 1 make a reduced one of 0.5, so the axis gains 3 / 1.5 rad/s.
    near(sim.spin(wheel), 1.0, 2e-3);
    near(sim.spin(housing), -1.0, 2e-3);
}

fn an_armature_takes_its_share_of_a_bounce<D: Kit>() {
    let mut sim = Sim::<D>::weightless();
    let ball = |x| Body::dynamic().at(D::xy(x, 0.0)).shape(Shape::ball(0.5).restitution(1.0)).mass(1.0);
    let (cart, shot) = (sim.put(ball(0.0)), sim.put(ball(-2.0).velocity(D::xy(4.0, 0.0))));
    slider(&mut sim, cart, Drive::free().armature(2.0));
    sim.run(40);
    near_xy(sim.velocity(cart), [2.0, 0.0], 0.02);
    near_xy(sim.velocity(shot), [-2.0, 0.0], 0.02);
}

/// So many contacts leave the island to the iterative method.
fn an_armature_holds_in_a_heap<D: Kit>() {
    let mut sim = Sim::<D>::new();
    let tray = sim.put(Body::dynamic().at(D::xy(0.0, -0.5)).shape(D::slab(250.0, 0.5)).mass(600.0));
    for index in 0..400u16 {
        sim.put(D::cube(1.2 * f32::from(index) - 240.0, 0.5).mass(1.0));
    }
    let rail = slider(&mut sim, tray, Drive::free().force(3000.0).armature(2000.0).damping(3000.0));
    sim.run(60);
    near(sim.link(rail).speed(JointAxis::Travel).unwrap(), 1.0 - expf(-1.0), 0.01);
}

fn a_rack_follows_its_pinion_through_many_turns<D: Kit>() {
    let mut sim = Sim::<D>::new();
    let (rack, pinion) = (sim.put(D::cube(0.0, 0.0).mass(100.0)), sim.put(D::cube(0.0, 3.0).mass(6.0)));
    let rail = slider(&mut sim, rack, Drive::free().force(200.0));
    let axle = sim.put(Joint::revolute(sim.ground, pinion, D::xy(0.0, 3.0)));
    sim.put(Joint::mimic(rack, pinion, 0.1, 0.0));
    sim.run(120);
    // The pinion's inertia of 1 counts as 100 kg.
    near(sim.link(rail).travel(), 2.0, 2e-3);
    near(sim.link(axle).angle(), 20.0, 0.02);
}

fn fingers_stay_opposed_on_a_spinning_hand<D: Kit>() {
    let mut sim = Sim::<D>::weightless();
    let hand = sim.put(D::cube(0.0, 0.0).mass(30.0).angular_velocity(D::about_z(5.0)));
    let [left, right] = [-1.0, 1.0].map(|side| sim.put(D::bob(2.0 * side, 1.0).mass(2.0 + side)));
    let follower = sim.put(Joint::prismatic(hand, left, D::xy(-2.0, 1.0), D::xy(-1.0, 0.0)));
    let leader = sim.put(Joint::prismatic(hand, right, D::xy(2.0, 1.0), D::xy(1.0, 0.0)).servo(0.5, 500.0));
    sim.put(Joint::mimic(left, right, 1.0, 0.0));
    let [least, most] = sim.range(600, |sim| sim.link(follower).travel() - sim.link(leader).travel());
    [least, most].into_iter().for_each(|slip| near(slip, 0.0, 1e-3));
    near(sim.link(follower).travel(), 0.5, 2e-3);
    near_xy(D::lift(sim.momentum()), [0.0, 0.0], 0.01);
}

fn a_knuckle_mimics_the_one_that_carries_it<D: Kit>() {
    let mut sim = Sim::<D>::new();
    let [near_bone, far_bone] = [0.5, 1.5].map(|x| sim.put(D::bob(x, 0.0).mass(1.0)));
    let leader = sim.put(Joint::revolute(sim.ground, near_bone, D::xy(0.0, 0.0)).servo(0.6, 100.0));
    let follower = sim.put(Joint::revolute(near_bone, far_bone, D::xy(1.0, 0.0)));
    sim.put(Joint::mimic(far_bone, near_bone, 1.5, -0.1));
    sim.run(120);
    near(sim.link(leader).angle(), 0.6, 2e-3);
    near(sim.link(follower).angle(), 0.8, 2e-3);
}

fn a_teleported_hinge_is_told_its_turns<D: Kit>() {
    for drive in [Drive::free(), Drive::free().limits(-1.0, 11.0)] {
        let mut sim = Sim::<D>::weightless();
        let wheel = sim.put(D::cube(0.0, 0.0));
        let axle = sim.put(Joint::revolute(sim.ground, wheel, D::xy(0.0, 0.0)).drive(JointAxis::Angle, drive));
        sim.edit(wheel).set_rotation(D::turned(10.0)).unwrap();
        sim.tune(axle).set_winding(JointAxis::Angle, 9.0).unwrap();
        sim.run(5);
        near(sim.link(axle).angle(), 10.0, 1e-3);
    }
}
