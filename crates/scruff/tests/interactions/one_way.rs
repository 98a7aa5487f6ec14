//! One-way shapes.

use crate::support::*;
use scruff::*;

in_both_dimensions!(
    a_jump_from_below_passes_silently_and_lands_on_top,
    a_jump_that_falls_short_drops_back,
    a_fast_body_is_stopped_only_from_the_solid_side,
    a_body_passes_through_from_the_side,
    the_solid_side_turns_with_the_body,
    reversing_it_drops_a_sleeper,
);

/// Its top is at y = 0.1.
fn platform<D: Planar>() -> Body<D> {
    Body::fixed().shape(D::slab(5.0, 0.1).one_way(D::xy(0.0, 1.0)))
}

fn a_jump_from_below_passes_silently_and_lands_on_top<D: Planar>() -> Outcome {
    let mut world = earth::<D>()?;
    world.add(platform())?;
    let jumper = world.add(block(0.0, -1.0).velocity(D::xy(0.0, 8.0)))?;
    let logs = [Listener::begin(None), Listener::end(None)].map(|listener| record(&mut world, listener));
    run(&mut world, 48)?;
    assert_at(velocity(&world, jumper)?, [0.0, 0.0], 1e-3);
    assert_eq!(logs.each_ref().map(Log::count), [0, 0]);
    run(&mut world, 2 * SETTLE)?;
    assert_at(position(&world, jumper)?, [0.0, 0.6], 0.01);
    assert_eq!(logs.each_ref().map(Log::count), [1, 0]);
    Ok(())
}

fn a_jump_that_falls_short_drops_back<D: Planar>() -> Outcome {
    let mut world = earth::<D>()?;
    world.add(platform())?;
    // Its feet get to 15 cm below the top.
    let jumper = world.add(block(0.0, -0.8).velocity(D::xy(0.0, 5.0)))?;
    run(&mut world, 60)?;
    assert_at(velocity(&world, jumper)?, [0.0, -5.0], 1e-3);
    Ok(())
}

fn a_fast_body_is_stopped_only_from_the_solid_side<D: Planar>() -> Outcome {
    let mut world = space::<D>()?;
    world.add(platform())?;
    let shot = |x, y: f32| Body::dynamic().at(D::xy(x, y)).velocity(D::xy(0.0, -40.0 * y)).shape(Shape::ball(0.1));
    let (rising, falling) = (world.add(shot(-1.0, -3.0))?, world.add(shot(1.0, 3.0))?);
    run(&mut world, 6)?;
    assert_at(position(&world, rising)?, [-1.0, 9.0], 1e-3);
    assert_at(position(&world, falling)?, [1.0, 0.2], 0.01);
    Ok(())
}

fn a_body_passes_through_from_the_side<D: Planar>() -> Outcome {
    let mut world = space::<D>()?;
    world.add(platform())?;
    let block = world.add(block(-7.0, 0.3).velocity(D::xy(7.0, 0.0)))?;
    run(&mut world, 120)?;
    assert_at(position(&world, block)?, [7.0, 0.3], 1e-3);
    Ok(())
}

fn the_solid_side_turns_with_the_body<D: Planar>() -> Outcome {
    let mut world = space::<D>()?;
    world.add(platform().rotation(D::turn(std::f32::consts::FRAC_PI_2)))?;
    let from_left = world.add(block(-2.0, 2.0).velocity(D::xy(4.0, 0.0)))?;
    let from_right = world.add(block(2.0, -2.0).velocity(D::xy(-4.0, 0.0)))?;
    run(&mut world, 60)?;
    assert_near(position(&world, from_left)?.x, -0.6, 0.1);
    assert_at(position(&world, from_right)?, [-2.0, -2.0], 1e-3);
    Ok(())
}

fn reversing_it_drops_a_sleeper<D: Planar>() -> Outcome {
    let mut world = earth::<D>()?;
    let platform = world.add(platform())?;
    let block = world.add(block(0.0, 0.6))?;
    run(&mut world, SETTLE)?;
    assert!(world.body(block)?.is_asleep());
    let ends = record(&mut world, Listener::end(Interaction::Collision));
    world.shape_mut(shape_of(&world, platform)?)?.set_one_way(Some(D::xy(0.0, -1.0)))?;
    run(&mut world, 60)?;
    assert_at(velocity(&world, block)?, [0.0, -GRAVITY], 1e-3);
    assert_eq!(ends.count(), 1);
    Ok(())
}
