//! Bodies that cross their own size in a step: among moving things, on joints and over rough ground.

use crate::impacts::random_body;
use crate::kit::*;
use crate::seeds::seeds;
use fastrand::Rng;

in_both_dimensions!(
    a_swung_bat_hits_a_ball,
    a_clattering_plank_loses_none_of_its_travel,
    a_fast_car_rides_over_a_lip_on_its_wheels,
    a_sensor_is_tripped_once_whichever_side_moves,
    a_fast_pair_that_is_ignored_begins_and_ends,
    nothing_gets_out_of_a_thin_room,
    nothing_passes_through_a_loose_plate,
);

fn a_swung_bat_hits_a_ball<D: Kit>() {
    for (spin, is_hinged) in [(30.0, false), (100.0, false), (30.0, true)] {
        let mut sim = Sim::<D>::weightless();
        let bat = if is_hinged { Body::dynamic().mass(1e4) } else { Body::kinematic() };
        let blade = Shape::cuboid(D::point(Vec3::new(1.2, 0.02, 0.2))).friction(0.0);
        let bat = sim.put(bat.rotation(D::turned(-0.8)).angular_velocity(D::about_z(spin)).shape(blade));
        if is_hinged {
            sim.put(Joint::revolute(sim.ground, bat, D::xy(0.0, 0.0)));
        }
        let ball = sim.put(Body::dynamic().at(D::xy(1.0, 0.07)).shape(Shape::ball(0.05).restitution(0.5)).mass(0.1));
        sim.run(3);
        near_xy(sim.velocity(ball), [0.0, 1.5 * spin], 0.03 * spin);
    }
}

fn a_clattering_plank_loses_none_of_its_travel<D: Kit>() {
    for restitution in [0.0, 0.4] {
        let mut sim = Sim::<D>::on_floor(|floor| floor.friction(0.0));
        let plank = Shape::cuboid(D::point(Vec3::new(0.5, 0.02, 0.15))).restitution(restitution);
        let plank = sim
            .put(Body::dynamic().at(D::xy(0.0, 1.0)).rotation(D::turned(0.6)).velocity(D::xy(10.0, 0.0)).shape(plank));
        sim.run(90);
        near(sim.position(plank)[0], 15.0, 0.02);
    }
}

/// The same drive at a far shorter step is the oracle.
fn a_fast_car_rides_over_a_lip_on_its_wheels<D: Kit>() {
    let rise = |hertz: usize| {
        let mut sim = Sim::<D>::on_floor(|floor| floor);
        sim.put(Body::fixed().at(D::xy(30.0, 0.0)).shape(D::slab(20.0, 0.03)));
        let moving = |x: f32, y: f32| Body::dynamic().at(D::xy(x, y)).velocity(D::xy(28.0, 0.0));
        let chassis = sim.put(moving(0.0, 0.8).shape(Shape::cuboid(D::point(Vec3::new(1.8, 0.25, 0.8)))).mass(400.0));
        let wheels = [-1.3, 1.3].map(|x| {
            let wheel = sim.put(moving(x, 0.4).angular_velocity(D::about_z(-70.0)).shape(Shape::ball(0.4)).mass(25.0));
            sim.put(Joint::wheel(chassis, wheel, D::xy(x, 0.4), D::xy(0.0, 1.0)).spring(6.0, 0.7));
            wheel
        });
        let mut highest = 0.0f32;
        for _ in 0..hertz {
            sim.step(1.0 / hertz as f32).unwrap();
            near((sim.position(wheels[0]) - sim.position(wheels[1])).length(), 2.6, 0.03);
            highest = highest.at_least(sim.position(chassis)[1]);
        }
        highest
    };
    near(rise(60), rise(2000), 0.03);
}

fn phases<D: Kit>(sim: &mut Sim<D>) -> Vec<Phase> {
    let mut phases = Vec::new();
    sim.watch(12, |sim| phases.extend(sim.events().iter().map(Event::phase)));
    phases
}

fn a_sensor_is_tripped_once_whichever_side_moves<D: Kit>() {
    let kinds: [fn() -> Body<D>; 2] = [Body::dynamic, Body::kinematic];
    for (runner, waiter, runner_senses) in (0..8).map(|bits| (kinds[bits & 1], kinds[bits >> 1 & 1], bits >= 4)) {
        let mut sim = Sim::<D>::weightless();
        sim.put(runner().velocity(D::xy(60.0, 0.0)).shape(Shape::ball(0.05).sensor(runner_senses)));
        sim.put(waiter().at(D::xy(5.4, 0.0)).shape(Shape::ball(0.1).sensor(!runner_senses)));
        assert_eq!(phases(&mut sim), [Phase::Begin, Phase::End]);
    }
}

fn a_fast_pair_that_is_ignored_begins_and_ends<D: Kit>() {
    for (wall, is_in_swarm) in [(Body::fixed(), false), (Body::dynamic(), false), (Body::fixed(), true)] {
        let mut sim = Sim::<D>::weightless();
        sim.put(wall.at(D::xy(1.25, 0.0)).shape(D::slab(0.05, 2.0)));
        let ball = sim.put(Body::dynamic().velocity(D::xy(30.0, 0.0)).shape(Shape::ball(0.05)));
        let unseen = InteractionFilter::default().collision(0_u64, 0_u64);
        for _ in 0..if is_in_swarm { 30 } else { 0 } {
            sim.put(Body::dynamic().velocity(D::xy(30.0, 0.0)).shape(Shape::ball(0.05).filter(unseen)));
        }
        sim.listen_pre(PreListener::new(Interaction::Collision), |_, _| Some(Answer::Ignore));
        assert_eq!(phases(&mut sim), [Phase::Begin, Phase::End]);
        near_xy(sim.position(ball), [6.0, 0.0], 1e-3);
    }
}

fn shot<D: Kit>(random: &mut Rng) -> Body<D> {
    let (size, restitution) = (0.02 + 0.2 * random.f32(), [0.0, 0.5, 1.0][random.usize(..3)]);
    let spin = scatter(random).normalized_or(Vec3::axis(2)) * (100.0 * random.f32());
    random_body::<D>(random, size, restitution).angular_velocity(D::spin(spin)).mass(1.0)
}

fn nothing_gets_out_of_a_thin_room<D: Kit>() {
    let mut failures = Vec::new();
    for seed in seeds(0..40) {
        let (mut sim, mut random) = (Sim::<D>::new(), Rng::with_seed(seed));
        sim.put(Body::fixed().shape(D::room(Vec3::splat(4.0))));
        let velocity = D::lift(D::point(scatter(&mut random))).normalized_or(Vec3::axis(0)) * (300.0 * random.f32());
        let body = sim.put(shot::<D>(&mut random).velocity(D::point(velocity)));
        let [_, reach] = sim.range(30, |sim| D::lift(sim.get(body).center_of_mass()).abs().dot(Vec3::splat(1.0)));
        failures.extend((reach > 4.0).then_some(seed));
    }
    assert_eq!(failures, [0; 0]);
}

fn nothing_passes_through_a_loose_plate<D: Kit>() {
    let mut failures = Vec::new();
    for seed in seeds(0..60) {
        let (mut sim, mut random) = (Sim::<D>::weightless(), Rng::with_seed(seed));
        let plate = Body::dynamic().at(D::xy(2.0 + random.f32(), 0.0)).velocity(D::xy(-100.0 * random.f32(), 0.0));
        let plate = sim.put(plate.shape(Shape::cuboid(D::point(Vec3::new(0.01, 50.0, 50.0)))).mass(10.0));
        let body = sim.put(shot::<D>(&mut random).velocity(D::xy(300.0 * random.f32(), 0.0)));
        let [lead, _] = sim.range(15, |sim| sim.position(plate)[0] - sim.position(body)[0]);
        failures.extend((lead < 0.0).then_some(seed));
    }
    assert_eq!(failures, [0; 0]);
}
