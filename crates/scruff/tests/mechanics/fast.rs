//! Continuous collision.

use crate::kit::*;

in_both_dimensions!(
    no_small_fast_shape_escapes_a_thin_closed_room,
    a_fast_body_trips_the_sensors_that_it_crossed_and_no_others,
    a_fast_body_obeys_filters,
    a_fast_body_passes_a_one_way_wall_from_behind_only,
    a_fast_body_obeys_pre_listeners,
    a_fast_body_bounces_with_the_right_speed,
    a_fast_body_is_not_deflected_by_a_corner_that_it_misses,
    a_bullet_hands_its_momentum_to_a_thin_dynamic_plate,
    two_bullets_hit_each_other,
    a_spinning_plank_does_not_cut_through_a_post,
    a_fast_body_does_not_pass_a_moving_kinematic_wall,
    a_fast_kinematic_wall_does_not_pass_a_resting_body,
    a_fast_kinematic_surface_lifts_a_resting_body,
    a_swung_bat_hits_a_resting_ball,
    a_kinematic_wall_never_shoves_a_body_through_a_static_one,
);

fn shot<D: Kit>(shape: Shape<D>, speed: f32) -> Body<D> {
    Body::dynamic().velocity(D::xy(speed, 0.0)).shape(shape)
}

fn pellet<D: Kit>() -> Shape<D> {
    Shape::ball(0.05)
}

fn sheet<D: Kit>() -> Shape<D> {
    D::slab(0.01, 2.0)
}

fn wall<D: Kit>(x: f32, shape: Shape<D>) -> Body<D> {
    Body::fixed().at(D::xy(x, 0.0)).shape(shape)
}

fn no_small_fast_shape_escapes_a_thin_closed_room<D: Kit>() {
    let (mut random, radii) = (fastrand::Rng::with_seed(5), Vec3::new(4.0, 1.5, 2.5));
    let apart = InteractionFilter::default().collision(2_u64, 1_u64);
    let mut escaped = Vec::new();
    for volley in 0..250 {
        let mut sim = Sim::<D>::new();
        sim.put(Body::fixed().shape(D::room(radii)));
        let solids = D::solids(0.02 + 0.08 * random.f32());
        let mut fire = |index: usize| {
            let Solid { name, shape, .. } = &solids[(index + volley) % solids.len()];
            let heading = D::lift(D::point(scatter(&mut random))).normalized_or(Vec3::axis(0));
            let body = Body::dynamic()
                .at(D::point(scatter(&mut random) * 0.4))
                .rotation(D::turned_by(D::spin(scatter(&mut random) * PI)))
                .velocity(D::point(heading * (400.0 * random.f32().sqrt())))
                .angular_velocity(D::spin(scatter(&mut random) * 50.0));
            (*name, sim.put(body.shape(shape.clone().filter(apart).restitution(random.f32()))))
        };
        let shots: Vec<_> = (0..40).map(&mut fire).collect();
        sim.run(8);
        for (name, body) in shots {
            let place = D::lift(sim.get(body).center_of_mass());
            if (0..3).map(|axis| place[axis].abs() / radii[axis]).sum::<f32>() > 1.0 {
                escaped.push(format!("{name} {body} of volley {volley} is at {place:?}"));
            }
        }
    }
    assert!(escaped.is_empty(), "{escaped:#?}");
}

fn a_fast_body_trips_the_sensors_that_it_crossed_and_no_others<D: Kit>() {
    let mut sim = Sim::<D>::weightless();
    let gate = || D::slab(0.05, 0.2).sensor(true);
    let crossed = sim.put(Body::fixed().at(D::xy(1.0, 1.0)).shape(gate()));
    sim.put(Body::fixed().at(D::xy(2.0, 0.5)).shape(gate()));
    sim.put(Body::fixed().at(D::xy(4.0, 4.0)).shape(gate()));
    sim.put(wall(3.0, D::slab(0.01, 9.0).friction(100.0)));
    sim.put(Body::dynamic().velocity(D::xy(270.0, 270.0)).locks(Locks::ROTATION).shape(pellet()));
    let mut heard = Vec::new();
    sim.watch(4, |sim| {
        let events = sim.events().into_iter().filter(|event| event.interaction() == Interaction::Sensor);
        heard.extend(events.map(|event| (event.phase(), event.bodies().contains(&crossed))));
    });
    assert_eq!(heard, [(Phase::Begin, true), (Phase::End, true)]);
}

fn a_fast_body_obeys_filters<D: Kit>() {
    let mut sim = Sim::<D>::weightless();
    sim.put(wall(1.0, sheet().filter(InteractionFilter::default().collision(1_u64, 2_u64))));
    sim.put(wall(2.0, sheet()));
    let body = sim.put(shot(pellet(), 300.0));
    sim.run(10);
    near_xy(sim.position(body), [1.94, 0.0], 0.01);
}

fn a_fast_body_passes_a_one_way_wall_from_behind_only<D: Kit>() {
    let mut sim = Sim::<D>::weightless();
    sim.put(wall(1.0, sheet().one_way(D::xy(1.0, 0.0))));
    sim.put(wall(2.0, sheet().restitution(1.0)));
    let body = sim.put(shot(pellet(), 300.0));
    assert!(sim.range(10, |sim| sim.position(body)[0])[1] < 1.95);
    near_xy(sim.position(body), [1.06, 0.0], 0.01);
}

fn a_fast_body_obeys_pre_listeners<D: Kit>() {
    let mut sim = Sim::<D>::weightless();
    let ghost = sim.put(wall(1.0, sheet()));
    sim.put(wall(2.0, sheet()));
    sim.listen_pre(PreListener::new(Interaction::Collision), move |_, pre| {
        pre.arbiter().bodies().contains(&ghost).then_some(Answer::Ignore)
    });
    let body = sim.put(shot(pellet(), 300.0));
    sim.run(10);
    near_xy(sim.position(body), [1.94, 0.0], 0.01);
}

fn a_fast_body_bounces_with_the_right_speed<D: Kit>() {
    for shape in [pellet::<D>(), Shape::cuboid(D::point(Vec3::splat(0.05)))] {
        for speed in [3.0, 20.0, 111.0, 400.0] {
            let mut sim = Sim::<D>::weightless();
            sim.put(wall(1.0, sheet()));
            let body = sim.put(shot(shape.clone().restitution(0.5), speed));
            sim.run(30);
            near_xy(sim.velocity(body), [-0.5 * speed, 0.0], 0.005 * speed);
        }
    }
}

fn a_fast_body_is_not_deflected_by_a_corner_that_it_misses<D: Kit>() {
    for Solid { name, shape, reach } in D::solids(0.1) {
        for start in 0..40 {
            let mut sim = Sim::<D>::weightless();
            let corner = D::xy(0.3 + 0.05 * start as f32, -reach - 0.01 - 0.5);
            sim.put(Body::fixed().at(corner).shape(D::slab(0.1, 0.5)));
            let body = sim.put(shot(shape.clone(), 60.0));
            sim.run(4);
            let change = (sim.velocity(body) - Vec3::new(60.0, 0.0, 0.0)).length();
            assert!(change < 1e-3, "a {name} was deflected by {change} m/s at {corner:?}");
            near_xy(sim.position(body), [4.0, 0.0], 1e-3);
        }
    }
}

fn a_bullet_hands_its_momentum_to_a_thin_dynamic_plate<D: Kit>() {
    let mut sim = Sim::<D>::new();
    let plate = sim.put(Body::dynamic().at(D::xy(3.0, 0.0)).shape(sheet()).mass(9.0).gravity_scale(0.0).asleep(true));
    let bullet = sim.put(shot(pellet(), 300.0).mass(1.0).gravity_scale(0.0).bullet(true));
    sim.run(10);
    near_xy(sim.velocity(plate), [30.0, 0.0], 0.1);
    assert!(sim.position(bullet)[0] < sim.position(plate)[0]);
}

fn two_bullets_hit_each_other<D: Kit>() {
    let mut sim = Sim::<D>::weightless();
    let left = sim.put(shot(pellet().restitution(1.0), 300.0).bullet(true));
    let right = sim.put(shot(pellet(), -100.0).at(D::xy(9.0, 0.0)).bullet(true));
    sim.run(5);
    near_xy(sim.velocity(left), [-100.0, 0.0], 1.0);
    near_xy(sim.velocity(right), [300.0, 0.0], 1.0);
}

fn a_spinning_plank_does_not_cut_through_a_post<D: Kit>() {
    for spin in [30.0, 90.0, 200.0] {
        let mut sim = Sim::<D>::weightless();
        sim.put(Body::fixed().at(D::xy(0.0, 0.8)).shape(Shape::ball(0.02)));
        let plank = Body::dynamic().shape(D::slab(1.0, 0.02)).locks(Locks::POSITION);
        let plank = sim.put(plank.angular_velocity(D::about_z(spin)));
        sim.run(20);
        near(sim.angle(plank), FRAC_PI_2 - 0.04 / 0.8, 0.02);
        near(sim.spin(plank), 0.0, 0.01);
    }
}

fn a_fast_body_does_not_pass_a_moving_kinematic_wall<D: Kit>() {
    for wall_speed in [-60.0, -1.0, 40.0] {
        let mut sim = Sim::<D>::weightless();
        let wall = sim.put(Body::kinematic().at(D::xy(7.0, 0.0)).velocity(D::xy(wall_speed, 0.0)).shape(sheet()));
        let body = sim.put(shot(pellet(), 300.0));
        assert!(sim.range(10, |sim| sim.position(body)[0] - sim.position(wall)[0])[1] < -0.04);
        near_xy(sim.velocity(body), [wall_speed, 0.0], 0.1);
    }
}

fn a_fast_kinematic_wall_does_not_pass_a_resting_body<D: Kit>() {
    for asleep in [false, true] {
        let mut sim = Sim::<D>::new();
        let wall = sim.put(Body::kinematic().at(D::xy(-2.5, 0.0)).velocity(D::xy(60.0, 0.0)).shape(sheet()));
        let body = sim.put(D::bob(0.0, 0.0).gravity_scale(0.0).asleep(asleep));
        assert!(sim.range(10, |sim| sim.position(body)[0] - sim.position(wall)[0])[0] > 0.09);
        near_xy(sim.velocity(body), [60.0, 0.0], 0.1);
    }
}

fn a_fast_kinematic_surface_lifts_a_resting_body<D: Kit>() {
    for (name, shape) in D::terrains(2.0, 3) {
        let mut sim = Sim::<D>::weightless();
        let lift = sim.put(Body::kinematic().at(D::xy(0.0, -2.5)).velocity(D::xy(0.0, 60.0)).shape(shape));
        let body = sim.put(D::bob(0.0, 0.0));
        assert!(sim.range(10, |sim| sim.position(body)[1] - sim.position(lift)[1])[0] > 0.09, "{name}");
        near_xy(sim.velocity(body), [0.0, 60.0], 0.1);
    }
}

fn a_swung_bat_hits_a_resting_ball<D: Kit>() {
    let mut sim = Sim::<D>::weightless();
    let bat = Body::kinematic().rotation(D::turned(-0.3)).angular_velocity(D::about_z(30.0));
    sim.put(bat.shape(D::slab(1.0, 0.02).at(D::xy(1.0, 0.0)).friction(0.0)));
    let ball = sim.put(shot(pellet::<D>().restitution(1.0), 0.0).at(D::xy(1.5, 0.07)));
    sim.run(3);
    near(sim.velocity(ball).length(), 2.0 * 30.0 * 1.5, 5.0);
}

fn a_kinematic_wall_never_shoves_a_body_through_a_static_one<D: Kit>() {
    let mut sim = Sim::<D>::weightless();
    sim.put(wall(0.3, sheet()));
    sim.put(Body::kinematic().at(D::xy(-0.2, 0.0)).velocity(D::xy(60.0, 0.0)).shape(sheet()));
    let body = sim.put(D::bob(0.0, 0.0));
    sim.run(5);
    near_xy(sim.position(body), [0.19, 0.0], 0.01);
}
