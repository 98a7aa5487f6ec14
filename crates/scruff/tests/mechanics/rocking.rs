//! What rolls, rocks and rides, against closed forms; and that only what is in equilibrium sleeps.

use crate::impacts::random_body;
use crate::kit::*;
use crate::seeds::seeds;

in_both_dimensions!(
    an_eccentric_wheel_keeps_rocking,
    a_block_rocks_as_housner_found,
    a_slow_pendulum_does_not_sleep_aloft,
    a_slow_belt_and_a_slow_motor_keep_going,
    a_very_light_float_settles_at_its_waterline,
    a_foam_raft_carries_its_load_in_any_fluid,
    no_sleeper_would_move_if_woken,
);

fn an_eccentric_wheel_keeps_rocking<D: Kit>() {
    let mut sim = Sim::<D>::on_floor(|floor| floor.friction(1.0));
    let weight = Shape::ball(0.05).at(D::xy(0.0, -0.1)).density(20.0);
    let wheel =
        sim.put(Body::dynamic().at(D::xy(0.0, 0.2)).rotation(D::turned(1.0)).shapes([Shape::ball(0.2), weight]));
    sim.run(480);
    near(sim.range(180, |sim| sim.angle(wheel))[1], 1.0, 0.04);
}

/// Angular momentum about the new edge keeps `(1 - 1.5 sin² α)²` of the energy.
fn a_block_rocks_as_housner_found<D: Kit>() {
    let (mut sim, tilt) = (Sim::<D>::on_floor(|floor| floor.friction(1.0)), 0.196);
    let (sin, cos) = (math::sin(tilt), math::cos(tilt));
    let place = D::xy(0.1 - 0.1 * cos + 0.4 * sin, 0.1 * sin + 0.4 * cos);
    let shape = Shape::cuboid(D::point(Vec3::new(0.1, 0.4, 0.3))).friction(1.0);
    let block = sim.put(Body::dynamic().at(place).rotation(D::turned(-tilt)).shape(shape));
    near(sim.range(75, |sim| sim.angle(block))[1], 0.135, 0.015);
}

fn a_slow_pendulum_does_not_sleep_aloft<D: Kit>() {
    let mut sim = Sim::<D>::new();
    let bob = sim.put(D::bob(0.3, -20.0));
    sim.put(Joint::distance(sim.ground, bob, D::xy(0.0, 0.0), D::xy(0.3, -20.0)));
    sim.run(538);
    near(sim.position(bob)[0], 0.3, 0.01);
}

fn a_slow_belt_and_a_slow_motor_keep_going<D: Kit>() {
    let mut sim = Sim::<D>::on_floor(|floor| floor.surface_velocity(D::xy(0.02, 0.0)));
    let parcels: Vec<_> = (0..20u8).map(|place| sim.put(D::cube(f32::from(place), 0.5))).collect();
    let table = sim.put(D::bob(0.0, 5.0));
    sim.put(Joint::revolute(sim.ground, table, D::xy(0.0, 5.0)).motor(0.05, 100.0));
    sim.run(300);
    near(sim.position(parcels[0])[0], 0.1, 0.005);
    near(sim.angle(table), 0.25, 0.005);
}

fn sea<D: Kit>(viscosity: f32) -> Sim<D> {
    let mut sim = Sim::<D>::new();
    sim.put(Body::fixed().shape(Shape::half_space(D::xy(0.0, 1.0)).fluid(Fluid::new(1.0, viscosity))));
    sim
}

fn a_very_light_float_settles_at_its_waterline<D: Kit>() {
    for density in [0.001, 0.003, 0.01, 0.03, 0.1] {
        let mut sim = sea::<D>(3.0);
        let shape = Shape::cuboid(D::point(Vec3::splat(0.5))).density(density);
        let cube = sim.put(Body::dynamic().at(D::xy(0.0, 1.5)).rotation(D::turned(0.1)).shape(shape));
        assert!(sim.range(540, |sim| sim.position(cube)[1])[1] <= 1.5);
        sim.range(60, |sim| sim.position(cube)[1]).into_iter().for_each(|y| near(y, 0.5 - density, 0.002));
    }
}

fn a_foam_raft_carries_its_load_in_any_fluid<D: Kit>() {
    for (viscosity, foam) in [(3.0, 0.03), (300.0, 0.03), (3.0, 0.001), (300.0, 0.2)] {
        let mut sim = sea::<D>(viscosity);
        let deck = if D::DIM == 2 { 4.0 } else { 16.0 };
        let raft = Shape::cuboid(D::point(Vec3::new(2.0, 0.25, 2.0))).density(foam);
        let raft = sim.put(Body::dynamic().at(D::xy(0.0, -0.05)).shape(raft));
        sim.put(D::cube(0.0, 0.7).mass(deck * (0.3 - 0.5 * foam)));
        sim.run(300);
        near(sim.position(raft)[1], -0.05, 0.005);
    }
}

fn no_sleeper_would_move_if_woken<D: Kit>() {
    let (mut failures, mut sleepers) = (Vec::new(), 0);
    for seed in seeds(0..24) {
        let mut random = fastrand::Rng::with_seed(seed);
        let slope = D::turned([0.0, 0.01, 0.1][random.usize(..3)]);
        let mut sim = Sim::<D>::on_floor(|floor| floor.rotation(slope).friction(1.0));
        let bodies: Vec<_> = (0..random.u8(1..4))
            .map(|level| {
                let body = random_body::<D>(&mut random, 0.2, 0.0).at(D::xy(0.0, 0.5 + 0.8 * f32::from(level)));
                sim.put(body.velocity(D::point(scatter(&mut random) * 0.3)).angular_damping(0.5))
            })
            .collect();
        sim.run(480);
        let asleep: Vec<_> =
            bodies.iter().filter(|&&body| sim.get(body).is_asleep()).map(|&body| (body, sim.position(body))).collect();
        bodies
            .iter()
            .filter(|&&body| asleep.iter().all(|&(other, _)| other != body))
            .for_each(|&body| _ = sim.remove(body));
        let settings = sim.settings().sleep(false);
        sim.set_settings(settings).unwrap();
        sim.run(600);
        sleepers += asleep.len();
        let moves = asleep.iter().map(|&(body, place)| (seed, (sim.position(body) - place).length()));
        failures.extend(moves.filter(|&(_, distance)| distance >= 0.01));
    }
    assert!(sleepers > 5 && failures.is_empty(), "of {sleepers}: {failures:?}");
}

#[test]
fn a_crate_rides_round_on_a_turntable() {
    let mut sim = Sim::<D3>::new();
    sim.put(Body::kinematic().at([0.0, -0.1, 0.0]).angular_velocity([0.0, 1.0, 0.0]).shape(Shape::cylinder(0.1, 4.0)));
    let cube = sim.put(D3::cube(2.0, 0.5).velocity([0.0, 0.0, -2.0]).angular_velocity([0.0, 1.0, 0.0]));
    sim.run(600);
    near((sim.position(cube) - Vec3::axis(1) * 0.5).length(), 2.0, 0.02);
}

#[test]
fn a_top_stands_on_its_tip() {
    let mut sim = Sim::<D3>::on_floor(|floor| floor);
    let shapes = [Shape::cuboid([0.04, 0.005, 0.04]).density(3000.0), Shape::ball(0.005).at([0.0, -0.04, 0.0])];
    let axis = Vec3::new(-math::sin(0.15), math::cos(0.15), 0.0);
    let body = Body::dynamic().at(axis * 0.04 + Vec3::axis(1) * 0.005).rotation(D3::turned(0.15));
    let top = sim.put(body.angular_velocity(D3::spin(axis * 200.0)).shapes(shapes));
    assert!(sim.range(300, |sim| sim.position(top)[1])[0] > 0.005 + 0.04 * math::cos(0.3));
}
