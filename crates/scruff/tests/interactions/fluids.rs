//! Own gravity, currents, fluid bodies and the submerged fraction.

use crate::support::*;
use scruff::*;

in_both_dimensions!(
    buoyancy_opposes_the_fluid_s_own_gravity,
    a_float_rides_at_the_depth_that_own_gravity_gives,
    gravity_scale_leaves_buoyancy_alone,
    a_current_carries_a_body_in_the_frame_of_the_fluid,
    a_new_current_wakes_what_floats,
    a_moving_kinematic_fluid_wakes_what_is_in_it,
    a_dynamic_medium_takes_the_opposite_impulses,
    the_submerged_fraction_covers_all_shapes_and_pools,
    a_dropped_raft_settles_and_sleeps,
    a_raft_moored_to_its_pool_floats,
);

fn buoyancy_opposes_the_fluid_s_own_gravity<D: Planar>() -> Outcome {
    let mut world = earth::<D>()?;
    world.add(pool(Fluid::new(2.0, 0.0).gravity(D::xy(3.0, 0.0))))?;
    let block = world.add(block(0.0, -5.0))?;
    run(&mut world, 60)?;
    assert_at(velocity(&world, block)?, [-2.0 * 3.0, -GRAVITY], 0.01);
    Ok(())
}

fn a_float_rides_at_the_depth_that_own_gravity_gives<D: Planar>() -> Outcome {
    let mut world = earth::<D>()?;
    world.add(pool(Fluid::WATER.gravity(D::xy(0.0, -2.0 * GRAVITY))))?;
    let raft = world.add(Body::dynamic().shape(D::slab(2.0, 0.25).density(0.5)).can_sleep(false))?;
    run(&mut world, 480)?;
    assert_near(world.body(raft)?.submerged_fraction(), 0.25, 0.005);
    Ok(())
}

fn gravity_scale_leaves_buoyancy_alone<D: Planar>() -> Outcome {
    let mut world = earth::<D>()?;
    world.add(pool(Fluid::new(1.0, 0.0)))?;
    let block = world.add(block(0.0, -15.0).gravity_scale(0.0))?;
    run(&mut world, 30)?;
    assert_at(velocity(&world, block)?, [0.0, 0.5 * GRAVITY], 0.01);
    Ok(())
}

fn a_current_carries_a_body_in_the_frame_of_the_fluid<D: Planar>() -> Outcome {
    let mut world = earth::<D>()?;
    let river = Fluid::new(1.0, 1.0).current(D::xy(2.0, 0.0));
    world.add(pool(river).rotation(D::turn(std::f32::consts::FRAC_PI_2)))?;
    let block = world.add(block(0.0, -20.0))?;
    run(&mut world, 60)?;
    assert_at(velocity(&world, block)?, [0.0, 2.0 * (1.0 - 1.0 / std::f32::consts::E)], 0.01);
    run(&mut world, 480)?;
    assert_at(velocity(&world, block)?, [0.0, 2.0], 0.01);
    Ok(())
}

fn a_new_current_wakes_what_floats<D: Planar>() -> Outcome {
    let mut world = earth::<D>()?;
    let pool = world.add(pool(Fluid::WATER))?;
    let block = world.add(block(0.0, -5.0))?;
    run(&mut world, SETTLE)?;
    assert!(world.body(block)?.is_asleep());
    world.shape_mut(shape_of(&world, pool)?)?.set_fluid(Some(Fluid::WATER.current(D::xy(1.0, 0.0))))?;
    run(&mut world, 180)?;
    assert_at(velocity(&world, block)?, [1.0, 0.0], 0.01);
    Ok(())
}

fn a_moving_kinematic_fluid_wakes_what_is_in_it<D: Planar>() -> Outcome {
    let mut world = earth::<D>()?;
    let tank = world.add(Body::kinematic().shape(D::slab(10.0, 10.0).fluid(Fluid::WATER)))?;
    let block = world.add(block(0.0, 0.0))?;
    run(&mut world, SETTLE)?;
    assert!(world.body(block)?.is_asleep());
    // Too slow to keep the block awake by its own speed.
    world.body_mut(tank)?.set_velocity(D::xy(0.02, 0.0))?;
    run(&mut world, 180)?;
    assert_at(velocity(&world, block)?, [0.02, 0.0], 1e-3);
    Ok(())
}

fn a_dynamic_medium_takes_the_opposite_impulses<D: Planar>() -> Outcome {
    let mut world = space::<D>()?;
    let drop = world.add(Body::dynamic().shape(D::slab(5.0, 5.0).fluid(Fluid::WATER)).mass(3.0))?;
    let block = world.add(block(0.0, 0.0).velocity(D::xy(4.0, 0.0)))?;
    run(&mut world, 180)?;
    assert_at(velocity(&world, drop)?, [1.0, 0.0], 1e-3);
    assert_at(velocity(&world, block)?, [1.0, 0.0], 1e-3);
    Ok(())
}

fn the_submerged_fraction_covers_all_shapes_and_pools<D: Planar>() -> Outcome {
    let mut world = space::<D>()?;
    for x in [-50.0, 50.0] {
        world.add(pool(Fluid::WATER).at(D::xy(x, -20.0)))?;
    }
    // A cube with a slab of three times its size on top.
    let body = world.add(block(0.0, 0.0).shape(D::slab(1.5, 0.5).at(D::xy(0.0, 1.0))))?;
    for (y, expected) in [(3.0, 0.0), (0.0, 0.125), (-1.0, 0.625), (-5.0, 1.0), (3.0, 0.0)] {
        world.body_mut(body)?.set_position(D::xy(0.0, y))?;
        run(&mut world, 1)?;
        assert_near(world.body(body)?.submerged_fraction(), expected, 1e-4);
    }
    Ok(())
}

fn a_dropped_raft_settles_and_sleeps<D: Planar>() -> Outcome {
    let mut world = earth::<D>()?;
    world.add(Body::fixed().shape(Shape::half_space(D::xy(0.0, 1.0)).fluid(Fluid::WATER)))?;
    let raft = Body::dynamic().at(D::xy(0.0, 1.0)).rotation(D::turn(0.2)).shape(D::slab(2.0, 0.1).density(0.25));
    let raft = world.add(raft)?;
    run(&mut world, 600)?;
    assert!(world.body(raft)?.is_asleep());
    assert_near(position(&world, raft)?.y, 0.05, 0.005);
    Ok(())
}

fn a_raft_moored_to_its_pool_floats<D: Planar>() -> Outcome {
    let mut world = earth::<D>()?;
    let pool = world.add(pool(Fluid::WATER))?;
    let raft = world.add(Body::dynamic().shape(D::slab(2.0, 0.25).density(0.5)))?;
    world.add(Joint::distance(pool, raft, D::xy(-8.0, 0.0), D::xy(0.0, 0.0)))?;
    run(&mut world, 120)?;
    assert_at(position(&world, raft)?, [0.0, 0.0], 0.005);
    Ok(())
}
