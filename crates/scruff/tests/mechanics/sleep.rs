//! When islands sleep, and what wakes them.

use crate::kit::*;

in_both_dimensions!(
    an_island_sleeps_after_half_a_second_at_rest,
    a_slow_body_sleeps_and_a_slightly_faster_one_does_not,
    one_restless_body_keeps_its_whole_island_awake,
    a_creeping_kinematic_body_keeps_its_load_awake,
    changing_what_a_body_rests_on_wakes_its_island_alone,
    labels_and_unchanged_values_wake_nothing,
    a_falling_body_wakes_what_it_hits,
    removing_a_joint_or_its_other_body_wakes_what_hung_from_it,
);

/// Two sleeping cubes on a static pedestal, which comes first.
fn tower<D: Kit>(sim: &mut Sim<D>, x: f32) -> [BodyId; 3] {
    let pedestal = sim.put(Body::fixed().at(D::xy(x, -0.5)).shape(D::slab(1.0, 0.5)));
    let [lower, upper] = [0.5, 1.5].map(|y| sim.put(D::cube(x, y)));
    sim.run(60);
    assert!(sim.get(lower).is_asleep() && sim.get(upper).is_asleep());
    [pedestal, lower, upper]
}

fn an_island_sleeps_after_half_a_second_at_rest<D: Kit>() {
    let mut sim = Sim::<D>::on_floor(|floor| floor);
    let body = sim.put(D::cube(0.0, 0.5));
    sim.run(28);
    assert!(!sim.get(body).is_asleep());
    sim.run(5);
    assert!(sim.get(body).is_asleep());
    assert_eq!(sim.step(DT).unwrap().awake_bodies, 0);
}

fn a_slow_body_sleeps_and_a_slightly_faster_one_does_not<D: Kit>() {
    let mut sim = Sim::<D>::new();
    let bodies = [0.0008, 0.0012]
        .map(|speed| sim.put(D::bob(0.0, 5000.0 * speed).gravity_scale(0.0).velocity(D::xy(speed, 0.0))));
    sim.run(60);
    assert_eq!(bodies.map(|body| sim.get(body).is_asleep()), [true, false]);
    near_xy(sim.velocity(bodies[0]), [0.0, 0.0], 0.0);
}

fn one_restless_body_keeps_its_whole_island_awake<D: Kit>() {
    let mut sim = Sim::<D>::new();
    let [_, lower, upper] = tower(&mut sim, 0.0);
    sim.edit(upper).set_can_sleep(false).unwrap();
    sim.run(90);
    assert!(!sim.get(lower).is_asleep());
    sim.remove(upper);
    sim.run(60);
    assert!(sim.get(lower).is_asleep());
}

fn a_creeping_kinematic_body_keeps_its_load_awake<D: Kit>() {
    let mut sim = Sim::<D>::new();
    let [pedestal, _, upper] = tower(&mut sim, 0.0);
    sim.edit(pedestal).set_body_type(BodyType::Kinematic).unwrap();
    sim.run(60);
    assert!(sim.get(upper).is_asleep());
    sim.edit(pedestal).set_velocity(D::xy(0.01, -0.01)).unwrap();
    sim.run(300);
    assert!(!sim.get(upper).is_asleep());
    near_xy(sim.position(upper), [0.05, 1.45], 0.005);
}

type Change<D> = fn(&mut Sim<D>, [BodyId; 3], ShapeId);

/// Whether the top of a tower is awake a step after `change`, which also gets the pedestal's shape.
fn wakes<D: Kit>(change: Change<D>) -> bool {
    let mut sim = Sim::<D>::new();
    let (bodies, [.., bystander]) = (tower(&mut sim, 0.0), tower(&mut sim, 5.0));
    let shape = sim.get(bodies[0]).shapes().next().unwrap();
    change(&mut sim, bodies, shape);
    sim.run(1);
    assert!(sim.get(bystander).is_asleep());
    !sim.get(bodies[2]).is_asleep()
}

fn changing_what_a_body_rests_on_wakes_its_island_alone<D: Kit>() {
    let changes: [Change<D>; 12] = [
        |sim, [pedestal, ..], _| assert!(sim.remove(pedestal)),
        |sim, [_, lower, _], _| assert!(sim.remove(lower)),
        |sim, _, shape| assert!(sim.remove(shape)),
        |sim, [pedestal, ..], _| sim.edit(pedestal).set_position(D::xy(0.0, -9.0)).unwrap(),
        |sim, [pedestal, ..], _| sim.edit(pedestal).set_body_type(BodyType::Dynamic).unwrap(),
        |sim, [_, lower, _], _| sim.edit(lower).apply_impulse(D::xy(0.01, 0.0)).unwrap(),
        |sim, [_, lower, _], _| sim.edit(lower).apply_force(D::xy(0.01, 0.0)).unwrap(),
        |sim, _, shape| sim.shape_mut(shape).unwrap().set_friction(0.0).unwrap(),
        |sim, _, shape| sim.shape_mut(shape).unwrap().set_sensor(true).unwrap(),
        |sim, _, shape| sim.shape_mut(shape).unwrap().set_surface_velocity(D::xy(1.0, 0.0)).unwrap(),
        |sim, _, shape| sim.shape_mut(shape).unwrap().set_geometry(Geometry::ball(0.1).unwrap()).unwrap(),
        |sim, _, _| _ = sim.put(Body::fixed().at(D::xy(0.8, 0.5)).shape(Shape::ball(0.4))),
    ];
    assert_eq!(changes.map(wakes), [true; 12]);
}

fn labels_and_unchanged_values_wake_nothing<D: Kit>() {
    let changes: [Change<D>; 5] = [
        |sim, [_, lower, _], _| sim.edit(lower).set_user_data(7),
        |sim, [_, lower, _], _| sim.edit(lower).set_tag(Tag::new(3), true),
        |sim, [_, lower, _], _| sim.edit(lower).set_velocity(D::xy(0.0, 0.0)).unwrap(),
        |sim, [pedestal, ..], _| sim.edit(pedestal).set_position(D::xy(0.0, -0.5)).unwrap(),
        |sim, _, _| _ = sim.put(Body::fixed().shape(Shape::ball(3.0).sensor(true))),
    ];
    assert_eq!(changes.map(wakes), [false; 5]);
}

fn a_falling_body_wakes_what_it_hits<D: Kit>() {
    let mut sim = Sim::<D>::new();
    let [_, lower, _] = tower(&mut sim, 0.0);
    sim.put(D::cube(0.0, 4.5));
    sim.run(30);
    assert!(sim.get(lower).is_asleep());
    sim.run(15);
    assert!(!sim.get(lower).is_asleep());
}

fn removing_a_joint_or_its_other_body_wakes_what_hung_from_it<D: Kit>() {
    for whole_body in [false, true] {
        let mut sim = Sim::<D>::new();
        let (bob, ground) = (sim.put(D::bob(0.0, -1.0)), sim.ground);
        let hinge = sim.put(Joint::revolute(ground, bob, D::xy(0.0, 0.0)));
        sim.run(60);
        assert!(sim.get(bob).is_asleep());
        assert!(if whole_body { sim.remove(ground) } else { sim.remove(hinge) });
        sim.run(60);
        near(sim.velocity(bob)[1], -G, 1e-3);
    }
}
