//! Mechanisms and stacks that have all but come to rest take a shorter step, which must give the same physics.

use crate::kit::*;

in_both_dimensions!(
    a_faint_force_moves_a_resting_slider_by_newtons_law,
    a_spring_rings_at_its_frequency_however_faintly,
    a_pendulum_swings_at_its_period_however_faintly,
    a_weak_motor_starts_a_resting_wheel,
    a_falling_chain_follows_a_parabola,
    a_hanging_chain_reports_its_loads_and_does_not_creep,
    a_resting_tower_feels_a_new_load_at_once,
);

/// Cubes of 1 kg that hang from `top`, each hinged to the one above.
fn chain<D: Kit>(sim: &mut Sim<D>, top: BodyId, count: u8) -> Vec<(BodyId, JointId)> {
    let mut above = top;
    let link = |level: f32| {
        let body = sim.put(D::cube(0.0, -level - 1.0));
        (body, sim.put(Joint::revolute(std::mem::replace(&mut above, body), body, D::xy(0.0, -level - 0.5))))
    };
    (0..count).map(f32::from).map(link).collect()
}

fn a_faint_force_moves_a_resting_slider_by_newtons_law<D: Kit>() {
    for force in [1e-5, 1e-3, 0.1] {
        let mut sim = Sim::<D>::sleepless();
        let body = sim.put(D::cube(0.0, 0.0));
        sim.put(Joint::prismatic(sim.ground, body, D::xy(0.0, 0.0), D::xy(1.0, 0.0)));
        sim.run(30);
        for _ in 0..120 {
            sim.edit(body).apply_force(D::xy(force, 0.0)).unwrap();
            sim.run(1);
        }
        near(sim.velocity(body)[0] / force, 2.0, 0.002);
        near(sim.position(body)[0] / force, 2.0, 0.02);
    }
}

fn a_spring_rings_at_its_frequency_however_faintly<D: Kit>() {
    for amplitude in [2e-5, 1e-3, 0.2] {
        let mut sim = Sim::<D>::weightless();
        let body = sim.put(D::cube(0.0, 0.0));
        // Its inertia is 1/6, so it turns at 6 rad/s.
        let drive = Drive::free().spring_damper(6.0, 0.0).target(amplitude);
        let hinge = sim.put(Joint::revolute(sim.ground, body, D::xy(0.0, 0.0)).drive(JointAxis::Angle, drive));
        near(sim.period(300, |sim| sim.link(hinge).angle() - amplitude), TAU / 6.0, 0.01);
    }
}

fn a_pendulum_swings_at_its_period_however_faintly<D: Kit>() {
    for speed in [1e-4, 1e-3, 2e-3] {
        let mut sim = Sim::<D>::sleepless();
        let bob = sim.put(D::cube(0.0, -1.0).velocity(D::xy(speed, 0.0)).angular_velocity(D::about_z(speed)));
        sim.put(Joint::revolute(sim.ground, bob, D::xy(0.0, 0.0)));
        let rate = (G / (1.0 + 1.0 / 6.0)).sqrt();
        near(sim.period(600, |sim| sim.position(bob)[0]), TAU / rate, 0.01);
        near(sim.range(140, |sim| sim.position(bob)[0])[1] * rate / speed, 1.0, 0.05);
    }
}

fn a_weak_motor_starts_a_resting_wheel<D: Kit>() {
    let mut sim = Sim::<D>::sleepless();
    let wheel = sim.put(D::cube(0.0, 0.0));
    // A frequency keeps it out of joint space.
    let drive = Drive::free().spring(1e-4, 0.0).motor(1.0, 1e-4);
    sim.put(Joint::revolute(sim.ground, wheel, D::xy(0.0, 0.0)).drive(JointAxis::Angle, drive));
    sim.run(120);
    near(sim.spin(wheel), 2.0 * 6e-4, 1e-5);
}

fn a_falling_chain_follows_a_parabola<D: Kit>() {
    let mut sim = Sim::<D>::sleepless();
    let top = sim.put(D::cube(0.0, 0.0).mass(100.0));
    let (last, _) = chain(&mut sim, top, 5)[4];
    sim.run(60);
    near_xy(sim.position(last), [0.0, -5.0 - 0.5 * G], 1e-4);
    near_xy(sim.velocity(last), [0.0, -G], 1e-4);
}

fn a_hanging_chain_reports_its_loads_and_does_not_creep<D: Kit>() {
    let mut sim = Sim::<D>::sleepless();
    let ground = sim.ground;
    let links = chain(&mut sim, ground, 8);
    sim.run(1200);
    near_xy(sim.position(links[7].0), [0.0, -8.0], 1e-4);
    for (carried, &(_, joint)) in (1..9u8).rev().zip(&links) {
        near_xy(sim.force(joint), [0.0, f32::from(carried) * G], 1e-3);
    }
}

fn a_resting_tower_feels_a_new_load_at_once<D: Kit>() {
    let mut sim = Sim::<D>::sleepless();
    sim.put(Body::fixed().at(D::xy(0.0, -0.5)).shape(D::slab(5.0, 0.5)));
    let crates = Vec::from_iter((0..20u8).map(|level| sim.put(D::cube(0.0, f32::from(level) + 0.5))));
    sim.run(120);
    sim.edit(crates[19]).apply_force(D::xy(0.0, -50.0)).unwrap();
    sim.run(1);
    let forces =
        sim.get(crates[0]).arbiters().iter().map(|arbiter| D::lift(arbiter.force())[1].abs()).collect::<Vec<_>>();
    near(forces.into_iter().fold(0.0, Real::at_least), 20.0 * G + 50.0, 0.1);
}
