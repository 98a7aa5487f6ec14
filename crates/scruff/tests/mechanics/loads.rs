//! Contacts under heavy loads, in tall stacks and between tiny parts, at the default settings.

use crate::kit::*;

in_both_dimensions!(
    a_light_crate_carries_one_of_ten_thousand_times_its_mass,
    a_tower_of_fifty_uneven_crates_stands,
    stacks_of_millimetres_stand,
    a_gripper_holds_a_light_part_by_friction,
    a_machine_stands_on_light_feet,
    a_stack_that_changes_solver_does_not_jump,
    a_wall_of_dice_stands_and_weighs_what_it_should,
    a_pallet_of_light_crates_carries_a_heavy_one,
    a_net_too_dense_to_solve_directly_gains_no_energy,
);

fn cube<D: Kit>(side: f32, x: f32, y: f32) -> Body<D> {
    Body::dynamic().at(D::xy(x, y)).shape(Shape::cuboid(D::point(Vec3::splat(0.5 * side))))
}

fn awake_on_floor<D: Kit>() -> Sim<D> {
    let mut sim = Sim::<D>::on_floor(|floor| floor);
    let settings = sim.settings().sleep(false);
    sim.set_settings(settings).unwrap();
    sim
}

/// The force of the floor on all that stands on it.
fn support<D: Kit>(sim: &Sim<D>) -> f32 {
    sim.get(sim.ground).arbiters().iter().map(|arbiter| D::lift(arbiter.force())[1].abs()).sum()
}

/// Cubes of 1 kg, each up to 5% of a side off the middle. It gives the top one.
fn tower<D: Kit>(sim: &mut Sim<D>, side: f32, count: usize) -> BodyId {
    let (mut random, mut top) = (fastrand::Rng::with_seed(count as u64), sim.ground);
    for level in 0..count {
        let offset = Vec3::new(0.05, 0.0, 0.05).times(scatter(&mut random)) + Vec3::new(0.0, level as f32 + 0.5, 0.0);
        top = sim.put(cube(side, 0.0, 0.0).at(D::point(offset * side)).mass(1.0));
    }
    top
}

fn a_light_crate_carries_one_of_ten_thousand_times_its_mass<D: Kit>() {
    for (mass, drop) in [(100.0, 0.0), (1e4, 0.0), (1e4, 0.05)] {
        let mut sim = awake_on_floor::<D>();
        sim.put(cube(1.0, 0.0, 0.5).mass(1.0));
        let load = sim.put(cube(1.0, 0.05, 1.5 + drop).mass(mass));
        near(sim.range(120, |sim| sim.position(load)[1])[0], 1.5, 0.005);
        near_xy(sim.position(load), [0.05, 1.5], 0.002);
        near(support(&sim), (mass + 1.0) * G, 0.01 * mass * G);
    }
}

fn a_tower_of_fifty_uneven_crates_stands<D: Kit>() {
    let mut sim = awake_on_floor::<D>();
    let top = tower(&mut sim, 1.0, 50);
    let start = sim.position(top);
    assert!(sim.range(600, |sim| (sim.position(top) - start).length())[1] < 0.05);
    near(support(&sim), 50.0 * G, 0.5 * G);
}

fn stacks_of_millimetres_stand<D: Kit>() {
    for side in [0.001, 0.01, 0.1] {
        let mut sim = awake_on_floor::<D>();
        let top = tower(&mut sim, side, 8);
        let start = sim.position(top);
        let [_, shift] = sim.range(300, |sim| (sim.position(top) - start).length() / side);
        assert!(shift < 0.05, "the top cube of {side} m moved by {shift} of its side");
        near(support(&sim), 8.0 * G, 0.08 * G);
    }
}

fn a_gripper_holds_a_light_part_by_friction<D: Kit>() {
    let mut sim = Sim::<D>::with(Settings::new().sleep(false));
    let part = sim.put(cube(0.04, 0.0, 0.0).mass(0.02));
    let fingers = [-1.0, 1.0].map(|side| {
        let finger = sim.put(cube(0.04, 0.04 * side, 0.0).mass(0.1));
        sim.put(Joint::prismatic(sim.ground, finger, D::xy(0.04 * side, 0.0), D::xy(-side, 0.0)).motor(0.1, 200.0))
    });
    sim.run(300);
    near(sim.position(part)[1], 0.0, 1e-3);
    near(fingers.into_iter().map(|finger| sim.link(finger).travel()).sum(), 0.0, 4e-4);
}

fn a_machine_stands_on_light_feet<D: Kit>() {
    let mut sim = awake_on_floor::<D>();
    let machine = sim.put(cube(1.0, 0.0, 0.7).mass(2e3));
    for x in [-0.4, 0.4] {
        let foot = sim.put(cube(0.2, x, 0.1).mass(0.2));
        sim.put(Joint::weld(machine, foot, D::xy(x, 0.2)));
    }
    sim.run(120);
    near_xy(sim.position(machine), [0.0, 0.7], 0.001);
    near(support(&sim), 2e3 * G, 20.0 * G);
}

/// The top crate grows heavy enough to need the direct solver, and then light again.
fn a_stack_that_changes_solver_does_not_jump<D: Kit>() {
    let mut sim = awake_on_floor::<D>();
    let top = tower(&mut sim, 1.0, 3);
    sim.run(60);
    for step in 0..240 {
        let before = sim.position(top);
        sim.edit(top).set_mass(scruff_math::libm::expf(5.0 * math::sin(PI * step as f32 / 240.0))).unwrap();
        sim.run(1);
        assert!((sim.position(top) - before).length() < 0.003 && sim.velocity(top).length() < 0.03, "at step {step}");
    }
}

/// `width` cubes of 1 kg, and one fewer in each of the `rows` above. It gives the last one.
fn bond<D: Kit>(sim: &mut Sim<D>, side: f32, width: usize, rows: usize) -> BodyId {
    let places = (0..rows).flat_map(|row| (0..width - row).map(move |column| [column, row].map(|index| index as f32)));
    let cubes =
        places.map(|[column, row]| cube(side, 1.01 * side * (column + 0.5 * row), side * (row + 0.5)).mass(1.0));
    cubes.fold(sim.ground, |_, cube| sim.put(cube))
}

fn a_wall_of_dice_stands_and_weighs_what_it_should<D: Kit>() {
    let mut sim = awake_on_floor::<D>();
    let top = bond(&mut sim, 0.016, 16, 12);
    let start = sim.position(top);
    assert!(sim.range(120, |sim| (sim.position(top) - start).length())[1] < 0.25 * 0.016);
    near(support(&sim), 126.0 * G, 1.26 * G);
}

fn a_pallet_of_light_crates_carries_a_heavy_one<D: Kit>() {
    let mut sim = awake_on_floor::<D>();
    bond(&mut sim, 0.5, 12, 4);
    let slab = Shape::cuboid(D::point(Vec3::new(2.0, 0.25, 0.2)));
    let load = sim.put(Body::dynamic().at(D::xy(2.78, 2.25)).shape(slab).mass(1e4));
    near(sim.range(120, |sim| sim.position(load)[1])[0], 2.25, 0.02);
    near(support(&sim), 10_042.0 * G, 100.0 * G);
}

/// Each knot is tied to every other, and one of them starts a metre out of place.
fn a_net_too_dense_to_solve_directly_gains_no_energy<D: Kit>() {
    let (mut sim, mut random) = (Sim::<D>::weightless(), fastrand::Rng::with_seed(1));
    let group = sim.put(Group::new().ignore(true));
    let mut knots = Vec::new();
    for _ in 0..50 {
        let [place, velocity] = [(); 2].map(|()| D::point(scatter(&mut random)));
        let knot = sim.put(cube(0.3, 0.0, 0.0).at(place).velocity(velocity).mass(1.0).group(group));
        for &other in &knots {
            let middle = sim.position(knot).lerp(sim.position(other), 0.5);
            sim.put(Joint::spherical(other, knot, D::point(middle)));
        }
        knots.push(knot);
    }
    sim.edit(knots[0]).set_position(D::xy(2.0, 0.0)).unwrap();
    let energy = sim.kinetic_energy();
    assert!(sim.range(120, |sim| sim.kinetic_energy())[1] <= energy);
}
