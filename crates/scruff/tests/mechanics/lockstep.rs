//! Linkages of one topology share SIMD lanes, which must change neither their physics nor their bits.

use crate::kit::*;
use fastrand::Rng;

in_both_dimensions!(
    like_pendulums_each_swing_at_their_own_period,
    like_cranes_each_report_their_own_load_and_only_the_weak_one_breaks,
    like_wheels_each_count_their_own_turns,
    a_linkage_has_the_same_bits_alone_and_among_its_like,
);

/// More than fill the lanes once, and too few to fill them twice.
const COUNT: u8 = 7;

fn like_pendulums_each_swing_at_their_own_period<D: Kit>() {
    let length = |index: u8| 1.0 + 0.3 * f32::from(index);
    for watched in 0..COUNT {
        let mut sim = Sim::<D>::sleepless();
        let mut pendulum = |index: u8| {
            let x = 3.0 * f32::from(index);
            let cube = D::cube(x, -length(index)).velocity(D::xy(0.1 * length(index), 0.0));
            let bob = sim.put(cube.angular_velocity(D::about_z(0.1)));
            sim.put(Joint::revolute(sim.ground, bob, D::xy(x, 0.0)));
            bob
        };
        let bob = (0..COUNT).map(&mut pendulum).collect::<Vec<_>>()[usize::from(watched)];
        let rate = (G * length(watched) / (length(watched) * length(watched) + 1.0 / 6.0)).sqrt();
        near(sim.period(480, |sim| sim.position(bob)[0] - 3.0 * f32::from(watched)), TAU / rate, 0.003);
    }
}

/// At the foot of its swing, a hook bears `m (g + v² / L)`.
fn like_cranes_each_report_their_own_load_and_only_the_weak_one_breaks<D: Kit>() {
    const WEAK: u8 = 5;
    let (mut sim, length, speed) = (Sim::<D>::sleepless(), 4.0, 2.0);
    let mut crane = |index: u8| {
        let (x, mass) = (3.0 * f32::from(index), 10.0 * f32::from(index + 1));
        let bob = D::bob(x, -length).mass(mass).velocity(D::xy(speed, 0.0));
        let bob = sim.put(bob.angular_velocity(D::about_z(speed / length)));
        let load = mass * (G + speed * speed / length);
        let strength = if index == WEAK { 0.95 * load } else { 1.05 * load };
        (sim.put(Joint::spherical(sim.ground, bob, D::xy(x, 0.0)).break_force(strength)), load)
    };
    let hooks: Vec<_> = (0..COUNT).map(&mut crane).collect();
    sim.run(1);
    for (index, (hook, load)) in (0..).zip(hooks) {
        assert_eq!(sim.joint(hook).is_err(), index == WEAK);
        if index != WEAK {
            near(sim.force(hook).length() / load, 1.0, 0.002);
        }
    }
}

fn like_wheels_each_count_their_own_turns<D: Kit>() {
    let mut sim = Sim::<D>::sleepless();
    let mut wheel = |index: u8| {
        let (x, spin) = (3.0 * f32::from(index), 7.0 * f32::from(index) - 20.0);
        let body = sim.put(D::cube(x, 0.0).angular_velocity(D::about_z(spin)));
        (sim.put(Joint::revolute(sim.ground, body, D::xy(x, 0.0))), spin)
    };
    let wheels: Vec<_> = (0..COUNT).map(&mut wheel).collect();
    sim.run(120);
    wheels.into_iter().for_each(|(axle, spin)| near(sim.link(axle).angle(), 2.0 * spin, 0.01));
}

/// A chain whose joints `topology` decides. Its own masses and speeds are by `index`. Some are flung so hard that they
/// need more than a plain step, and so leave their lanes.
fn chain<D: Kit>(sim: &mut Sim<D>, topology: u64, index: u8) -> Vec<(BodyId, JointId)> {
    let (mut kinds, mut own) = (Rng::with_seed(topology), Rng::with_seed(index.into()));
    let (x, speed, mut above) = (20.0 * f32::from(index), [0.3, 2.0, 40.0][usize::from(index % 3)], sim.ground);
    // Two in each seven start at rest, and the others of an odd topology from a trolley.
    let speed = if index % COUNT >= 5 { 0.0 } else { speed };
    if topology % 2 == 1 && speed > 0.0 {
        above = sim.put(Body::kinematic().at(D::xy(x, 0.0)).velocity(D::xy(0.1 * f32::from(index), 0.0)));
    }
    let ghost = Shape::cuboid(D::point(Vec3::new(0.1, 0.4, 0.2))).sensor(true);
    let link = |level: u8| {
        let (y, mass) = (-f32::from(level), if level == 5 { 1.0 + 300.0 * own.f32() } else { 1.0 + own.f32() });
        let body = Body::dynamic().at(D::xy(x, y - 0.5)).shape(ghost.clone()).mass(mass);
        let body = body.angular_damping(f32::from(index % 2)).velocity(D::point(scatter(&mut own) * speed));
        let (body, anchor) = (sim.put(body), D::xy(x, y));
        let joint = match kinds.u8(..6) {
            0 => Joint::weld(above, body, anchor),
            1 => Joint::prismatic(above, body, anchor, D::xy(1.0, 0.0)),
            2 | 3 => Joint::revolute(above, body, anchor),
            _ => Joint::spherical(above, body, anchor),
        };
        above = body;
        (body, sim.put(joint))
    };
    (0..6).map(link).collect()
}

fn a_linkage_has_the_same_bits_alone_and_among_its_like<D: Kit>() {
    let outcomes = |topology: u64, indices: std::ops::Range<u8>, threads: usize, baseline: bool| {
        let mut sim = Sim::<D>::sleepless();
        sim.set_threads(threads);
        sim.set_baseline_simd(baseline);
        let links: Vec<_> =
            indices.flat_map(|index| chain(&mut sim, topology + u64::from(index / COUNT), index)).collect();
        sim.run(40);
        let outcome = |(body, joint)| [sim.position(body), sim.velocity(body), sim.force(joint)];
        links.into_iter().flat_map(outcome).map(|vector| vector.0.map(f32::to_bits)).collect::<Vec<_>>()
    };
    for topology in [0, 2, 4] {
        let alone: Vec<_> = (0..2 * COUNT).flat_map(|index| outcomes(topology, index..index + 1, 1, false)).collect();
        for (threads, baseline) in [(1, false), (1, true), (3, false)] {
            assert_eq!(outcomes(topology, 0..2 * COUNT, threads, baseline), alone);
        }
    }
}
