//! Impacts: symmetry, the moment of touch, their order along a row, and what they may do to energy and momentum.

use crate::kit::*;
use crate::seeds::seeds;
use fastrand::Rng;

in_both_dimensions!(
    a_flat_hit_stops_dead,
    a_ball_bounces_at_the_moment_that_it_touches,
    a_blow_runs_along_a_row_of_balls,
    a_glancing_ball_leaves_along_the_line_of_centres,
    friction_acts_through_the_whole_of_a_bounce,
    a_landing_crate_does_not_sink_in,
    a_squeezed_crate_stays_above_the_terrain,
    a_peg_drops_into_a_close_hole,
    a_second_impact_between_two_shapes_is_a_hit,
    the_second_end_of_a_plank_lands_with_a_hit,
    random_impacts_keep_momentum_and_add_no_energy,
    a_few_bodies_dropped_on_each_other_gain_no_energy,
);

fn elastic_ball<D: Kit>(radius: f32, x: f32, y: f32) -> Body<D> {
    Body::dynamic().at(D::xy(x, y)).shape(Shape::ball(radius).restitution(1.0).friction(0.0))
}

fn a_flat_hit_stops_dead<D: Kit>() {
    for (speed, gap) in [(2.0, 0.01), (8.0, 0.1), (20.0, 0.01), (100.0, 1.0)] {
        let mut sim = Sim::<D>::weightless();
        sim.put(Body::fixed().at(D::xy(0.0, -1.0)).shape(D::slab(10.0, 1.0)));
        let cube = sim.put(D::cube(0.0, 0.5 + gap).velocity(D::xy(0.0, -speed)));
        sim.run(5);
        near(sim.velocity(cube).length(), 0.0, 0.005 * speed);
        near(sim.spin(cube), 0.0, 0.005 * speed);
    }
}

fn a_ball_bounces_at_the_moment_that_it_touches<D: Kit>() {
    for speed in [1.5, 4.0, 40.0] {
        let mut sim = Sim::<D>::weightless();
        sim.put(Body::fixed().at(D::xy(0.0, -1.0)).shape(D::slab(10.0, 1.0)));
        let ball = sim.put(elastic_ball(0.1, 0.0, 0.41).velocity(D::xy(0.0, -speed)));
        sim.run(30);
        near(sim.position(ball)[1], 0.1 + 0.5 * speed - 0.31, 0.02);
        near(sim.velocity(ball)[1], speed, 1e-4 * speed);
    }
}

fn a_blow_runs_along_a_row_of_balls<D: Kit>() {
    for gap in [0.0, 0.001, 0.015, 0.1] {
        let mut sim = Sim::<D>::weightless();
        let cue = sim.put(elastic_ball(0.1, -0.7, 0.0).velocity(D::xy(3.0, 0.0)));
        let row = [0.0, 1.0, 2.0, 3.0].map(|place| sim.put(elastic_ball(0.1, place * (0.2 + gap), 0.0)));
        sim.run(40);
        near_xy(sim.velocity(row[3]), [3.0, 0.0], 0.03);
        [cue, row[0], row[1], row[2]].into_iter().for_each(|ball| near_xy(sim.velocity(ball), [0.0, 0.0], 0.03));
    }
}

fn a_glancing_ball_leaves_along_the_line_of_centres<D: Kit>() {
    for speed in [1.5, 4.0, 30.0] {
        let mut sim = Sim::<D>::weightless();
        sim.put(elastic_ball(0.03, -0.3, 0.0).velocity(D::xy(speed, 0.0)));
        let struck = sim.put(elastic_ball(0.03, 0.0, 0.03));
        sim.run(20);
        near_xy(sim.velocity(struck), [0.75 * speed, 0.433 * speed], 0.03 * speed);
    }
}

fn friction_acts_through_the_whole_of_a_bounce<D: Kit>() {
    let mut sim = Sim::<D>::weightless();
    sim.put(Body::fixed().at(D::xy(0.0, -1.0)).shape(D::slab(20.0, 1.0).friction(0.2)));
    let shape = Shape::ball(0.05).restitution(0.8).friction(0.2);
    let ball = sim.put(Body::dynamic().at(D::xy(0.0, 0.5)).velocity(D::xy(10.0, -3.0)).shape(shape));
    sim.run(20);
    near_xy(sim.velocity(ball), [10.0 - 0.2 * 1.8 * 3.0, 2.4], 0.02);
}

fn a_landing_crate_does_not_sink_in<D: Kit>() {
    for (height, is_on_crate) in [(1.0, false), (8.6, false), (30.0, false), (8.6, true)] {
        let (mut sim, level) = (Sim::<D>::on_floor(|floor| floor), if is_on_crate { 1.5 } else { 0.5 });
        if is_on_crate {
            sim.put(D::cube(0.0, 0.5));
        }
        let cube = sim.put(D::cube(0.0, level + height));
        near(sim.range(180, |sim| sim.position(cube)[1])[0], level, 0.025);
    }
}

fn a_squeezed_crate_stays_above_the_terrain<D: Kit>() {
    for (name, terrain) in D::terrains(10.0, 4) {
        let mut sim = Sim::<D>::new();
        sim.put(Body::fixed().shape(terrain));
        let cube = sim.put(D::cube(0.3, 0.5));
        let lift = sim.put(Body::kinematic().at(D::xy(0.0, 2.1)).velocity(D::xy(0.0, -0.5)).shape(D::slab(2.0, 1.0)));
        sim.run(132);
        sim.edit(lift).set_velocity(D::xy(0.0, 0.5)).unwrap();
        let [_, speed] = sim.range(400, |sim| sim.velocity(cube).length());
        assert!(sim.position(cube)[1] > 0.45 && speed < 5.0, "on a {name}: {:?}, {speed} m/s", sim.position(cube));
    }
}

fn a_peg_drops_into_a_close_hole<D: Kit>() {
    let mut sim = Sim::<D>::on_floor(|floor| floor);
    let wall = |x: f32| Shape::cuboid(D::point(Vec3::new(0.02, 0.03, 0.05))).at(D::xy(x, 0.03));
    sim.put(Body::fixed().shapes([wall(-0.0305), wall(0.0305)]));
    let peg = Shape::cuboid(D::point(Vec3::new(0.01, 0.04, 0.01)));
    let peg = sim.put(Body::dynamic().at(D::xy(0.0002, 0.12)).shape(peg));
    sim.run(60);
    near_xy(sim.position(peg), [0.0002, 0.04], 1e-4);
}

fn a_second_impact_between_two_shapes_is_a_hit<D: Kit>() {
    use std::sync::{Arc, Mutex};
    let mut sim = Sim::<D>::weightless();
    sim.put(Body::fixed().shape(D::room(Vec3::splat(3.0))));
    // It starts on one wall of the room, and slides along that into the corner.
    let start = D::point(Vec3::new(1.0, -1.0, 1.0) * ((3.0 - 0.2 * (D::DIM as f32).sqrt()) / D::DIM as f32));
    sim.put(Body::dynamic().at(start).velocity(D::xy(6.0, 6.0)).shape(Shape::ball(0.2).friction(0.0)));
    let speeds = Arc::new(Mutex::new(Vec::new()));
    let heard = speeds.clone();
    sim.listen(Listener::hit(), move |_, event| heard.lock().unwrap().push(event.speed()));
    let mut events = Vec::new();
    while events.len() < 2 && sim.steps() < 60 {
        sim.run(1);
        events.extend(sim.events());
    }
    assert_eq!(events.iter().map(Event::phase).collect::<Vec<_>>(), [Phase::Begin, Phase::Hit]);
    let expected = 12.0 / (D::DIM as f32).sqrt();
    near(events[1].speed(), expected, 0.01 * expected);
    assert_eq!(*speeds.lock().unwrap(), [events[1].speed()]);
}

fn the_second_end_of_a_plank_lands_with_a_hit<D: Kit>() {
    for (tilt, height) in [(0.5, 1.2), (0.3, 1.0), (-0.4, 2.0), (0.7, 1.5)] {
        let mut sim = Sim::<D>::new();
        sim.put(Body::fixed().at(D::xy(0.0, -1.0)).shape(D::slab(10.0, 1.0)));
        let plank = Body::dynamic().at(D::xy(0.0, height)).rotation(D::turned(tilt));
        sim.put(plank.shape(D::slab(2.0, 0.1)));
        let mut hits = 0;
        for _ in 0..120 {
            sim.run(1);
            hits += sim.events().into_iter().filter(|event| event.phase() == Phase::Hit && event.speed() > 3.0).count();
        }
        // A rod that only topples from the least of these tilts has a tip speed of √(3 g L sin 0.3) = 5.9 m/s.
        assert!(hits > 0, "tilt {tilt}");
    }
}

pub fn random_body<D: Kit>(random: &mut Rng, size: f32, restitution: f32) -> Body<D> {
    let mut solids = D::solids(size);
    let shape = solids.swap_remove(random.usize(..solids.len())).shape;
    let friction = [0.0, random.f32(), 1.0][random.usize(..3)];
    let rotation = D::turned_by(D::spin(scatter(random) * 3.0));
    Body::dynamic().rotation(rotation).shape(shape.restitution(restitution).friction(friction))
}

fn random_impacts_keep_momentum_and_add_no_energy<D: Kit>() {
    let mut failures = Vec::new();
    for seed in seeds(0..150) {
        let (mut sim, mut random) = (Sim::<D>::weightless(), Rng::with_seed(seed));
        let restitution = [0.0, random.f32(), 1.0][random.usize(..3)];
        let speed = scruff_math::libm::exp10f(2.0 * random.f32());
        let bodies = [-1.0, 1.0].map(|side: f32| {
            let size = 0.1 + 0.2 * random.f32();
            let body = random_body::<D>(&mut random, size, restitution).mass(1.0 + 9.0 * random.f32());
            let body = body.at(D::point(Vec3::axis(0) * (0.7 * side) + scatter(&mut random) * 0.1));
            sim.put(body.velocity(D::xy(-side * speed, 0.0)).angular_velocity(D::spin(scatter(&mut random) * 10.0)))
        });
        let momentum = |sim: &Sim<D>| {
            sim.velocity(bodies[0]) * sim.get(bodies[0]).mass() + sim.velocity(bodies[1]) * sim.get(bodies[1]).mass()
        };
        let (first, energy) = (momentum(&sim), sim.kinetic_energy());
        let gain = sim.range(50, |sim| sim.kinetic_energy())[1] / energy - 1.0;
        let slip = (momentum(&sim) - first).length() / speed;
        failures.extend((gain > 0.01 || slip > 1e-3).then_some((seed, gain, slip)));
    }
    assert_eq!(failures, []);
}

fn a_few_bodies_dropped_on_each_other_gain_no_energy<D: Kit>() {
    let mut failures = Vec::new();
    for seed in seeds(0..30) {
        let (mut sim, mut random) = (Sim::<D>::on_floor(|floor| floor), Rng::with_seed(seed));
        let restitution = [0.0, 0.5][random.usize(..2)];
        let bodies: Vec<_> = (0..random.u8(2..8))
            .map(|level| {
                let place = Vec3::axis(1) * (1.0 + 1.2 * f32::from(level)) + scatter(&mut random) * 0.05;
                sim.put(random_body::<D>(&mut random, 0.3, restitution).at(D::point(place)).mass(1.0))
            })
            .collect();
        let energy = |sim: &Sim<D>| {
            sim.kinetic_energy()
                + G * bodies.iter().map(|&body| D::lift(sim.get(body).center_of_mass())[1]).sum::<f32>()
        };
        let (first, mut least, mut gain) = (energy(&sim), energy(&sim), 0.0f32);
        sim.watch(150, |sim| (gain, least) = (gain.at_least(energy(sim) - least), least.at_most(energy(sim))));
        failures.extend((gain > 0.01 * first).then_some((seed, gain / first)));
    }
    assert_eq!(failures, []);
}
