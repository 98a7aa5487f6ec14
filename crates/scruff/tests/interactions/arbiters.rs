//! What arbiters expose. Each is listed with the asker's own shape first, so its forces are those on the other.

use crate::support::*;
use scruff::nalgebra::Vector2;
use scruff::*;

in_both_dimensions!(
    resting_forces_add_up_to_the_weight_awake_or_asleep,
    a_slope_s_force_splits_into_normal_and_friction,
    a_landing_s_impulses_add_up_to_the_momentum_lost,
    points_give_their_position_depth_and_age,
    a_float_s_buoyancy_is_its_weight,
    a_sinker_s_drag_makes_up_its_weight,
    a_sensor_lists_what_overlaps_it,
);

/// The force on `body` from all that it touches.
fn support<D: Planar>(world: &World<D>, body: BodyId) -> Result<Vector2<f32>, Error> {
    Ok(world.body(body)?.arbiters().iter().map(|arbiter| -D::flat(arbiter.force())).sum())
}

fn resting_forces_add_up_to_the_weight_awake_or_asleep<D: Planar>() -> Outcome {
    let mut world = earth::<D>()?;
    let ground = world.add(ground())?;
    let base = world.add(dumbbell(0.0, 0.5))?;
    let plank = world.add(Body::dynamic().at(D::xy(0.0, 1.25)).shape(D::slab(1.5, 0.25).density(2.0)))?;
    for (steps, asleep) in [(25, false), (SETTLE, true)] {
        run(&mut world, steps)?;
        assert_at(support(&world, plank)?, [0.0, 3.0 * GRAVITY], 0.3);
        assert_at(support(&world, base)?, [0.0, 2.0 * GRAVITY], 0.3);
        assert_at(support(&world, ground)?, [0.0, -5.0 * GRAVITY], 0.3);
        let arbiters = world.body(base)?.arbiters();
        assert_eq!(arbiters.len(), 4);
        assert!(arbiters.iter().all(|arbiter| arbiter.is_asleep() == asleep && arbiter.bodies()[0] == base));
        assert_eq!(world.shape(shape_of(&world, base)?)?.arbiters().len(), 2);
    }
    Ok(())
}

fn a_slope_s_force_splits_into_normal_and_friction<D: Planar>() -> Outcome {
    let (sine, cosine) = (math::sin(0.3), math::cos(0.3));
    let mut world = earth::<D>()?;
    let slope = world.add(Body::fixed().rotation(D::turn(0.3)).shape(D::slab(10.0, 0.5)))?;
    world.add(block(-sine, cosine).rotation(D::turn(0.3)))?;
    run(&mut world, 25)?;
    let (arbiter, weight) = (only(world.body(slope)?.arbiters()), GRAVITY * DT);
    assert_at(D::flat(arbiter.normal()), [-sine, cosine], 1e-3);
    assert_at(D::flat(arbiter.normal_impulse()) / weight, [-sine * cosine, cosine * cosine], 0.01);
    assert_at(D::flat(arbiter.friction_impulse()) / weight, [sine * cosine, sine * sine], 0.01);
    assert_at(D::flat(arbiter.total_impulse()) / weight, [0.0, 1.0], 0.01);
    assert_eq!((arbiter.overlap(), D::flat(arbiter.buoyancy_impulse())), (0.0, Vector2::zeros()));
    Ok(())
}

fn a_landing_s_impulses_add_up_to_the_momentum_lost<D: Planar>() -> Outcome {
    for restitution in [0.0, 0.5] {
        let mut world = space::<D>()?;
        world.add(ground().tag(GREEN))?;
        let ball = Shape::ball(0.5).restitution(restitution);
        world.add(Body::dynamic().at(D::xy(0.0, 1.0)).velocity(D::xy(0.0, -4.0)).shape(ball).mass(2.0))?;
        let log = record(&mut world, Listener::ongoing(Interaction::Collision).between(GREEN, Tag::ANY_BODY));
        run(&mut world, 25)?;
        let impulse = log.take().iter().map(|event| D::flat(event.arbiters()[0].total_impulse())).sum();
        assert_at(impulse, [0.0, 2.0 * 4.0 * (1.0 + restitution)], 0.1);
    }
    Ok(())
}

fn points_give_their_position_depth_and_age<D: Planar>() -> Outcome {
    let mut world = earth::<D>()?;
    let ground = world.add(ground())?;
    world.add(block(3.0, 0.49).locks(Locks::all()))?;
    for is_new in [true, false] {
        run(&mut world, 1)?;
        let arbiter = only(world.body(ground)?.arbiters());
        let sides = sorted(arbiter.points().iter().map(|point| D::flat(point.position).x > 3.0));
        assert!(sides == [false, true] || sides == [false, false, true, true]);
        for point in arbiter.points() {
            let position = D::flat(point.position);
            assert_at(Vector2::new((position.x - 3.0).abs(), position.y), [0.5, -0.005], 0.006);
            assert_at(D::flat(point.normal), [0.0, 1.0], 1e-5);
            assert_near(point.depth, 0.01, 1e-4);
            assert_eq!(point.is_new, is_new);
        }
    }
    Ok(())
}

fn a_float_s_buoyancy_is_its_weight<D: Planar>() -> Outcome {
    let mut world = earth::<D>()?;
    let pool = world.add(pool(Fluid::new(2.0, 3.0)))?;
    // It starts at its draft, which is a quarter of its height.
    let raft = world.add(Body::dynamic().at(D::xy(4.0, 0.125)).shape(D::slab(2.0, 0.25).density(0.5)))?;
    for (steps, asleep) in [(10, false), (SETTLE, true)] {
        run(&mut world, steps)?;
        let arbiter = only(world.body(pool)?.arbiters());
        assert_eq!((arbiter.interaction(), arbiter.is_asleep()), (Interaction::Fluid, asleep));
        assert_near(arbiter.overlap(), 0.5, 1e-3);
        assert_at(D::flat(arbiter.centroid()), [4.0, -0.0625], 1e-3);
        assert_at(D::flat(arbiter.buoyancy_impulse()) / DT, [0.0, GRAVITY], 0.02);
        assert_at(support(&world, raft)?, [0.0, GRAVITY], 0.02);
        assert!(arbiter.points().is_empty());
    }
    Ok(())
}

fn a_sinker_s_drag_makes_up_its_weight<D: Planar>() -> Outcome {
    let mut world = earth::<D>()?;
    let pool = world.add(pool(Fluid::new(1.0, 20.0)))?;
    world.add(block(0.0, -2.0).mass(3.0))?;
    run(&mut world, 120)?;
    let arbiter = only(world.body(pool)?.arbiters());
    assert_at(D::flat(arbiter.buoyancy_impulse()) / DT, [0.0, GRAVITY], 0.01);
    assert_at(D::flat(arbiter.drag_impulse()) / DT, [0.0, 2.0 * GRAVITY], 0.01);
    Ok(())
}

fn a_sensor_lists_what_overlaps_it<D: Planar>() -> Outcome {
    let mut world = space::<D>()?;
    let zone = world.add(zone())?;
    let inside = [world.add(block(0.0, 0.0))?, world.add(Body::fixed().at(D::xy(5.0, 0.0)).shape(cube()))?];
    world.add(block(-5.51, 0.0))?;
    run(&mut world, SETTLE)?;
    let arbiters = world.shape(shape_of(&world, zone)?)?.arbiters();
    assert_eq!(arbiters.iter().map(Arbiter::bodies).collect::<Vec<_>>(), inside.map(|body| [zone, body]));
    assert!(arbiters.iter().all(|arbiter| arbiter.interaction() == Interaction::Sensor));
    Ok(())
}
