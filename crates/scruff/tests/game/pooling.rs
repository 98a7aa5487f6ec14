//! Bodies, shapes and joints that are switched off, and a world that is replaced.

use crate::garage::{Car, RIDE_HEIGHT, road};
use crate::support::*;
use scruff::*;
use std::sync::mpsc::channel;

in_both_dimensions!(
    a_disabled_joint_is_saved_between_a_sleeper_and_a_mover,
    a_parked_pool_is_in_no_query_and_no_step,
    a_disabled_body_ends_its_pairs_and_keeps_its_joints,
    a_disabled_shape_lets_through_and_still_weighs,
    a_disabled_joint_neither_holds_nor_filters,
    a_character_and_a_car_can_be_parked_and_lose_their_ground,
    a_level_that_a_listener_loads_has_only_its_own_listeners,
    a_world_that_a_listener_puts_aside_goes_on_with_its_listeners
);

fn crate_at<D: Dim>(x: f32, y: f32) -> Body<D> {
    Body::dynamic().at(xy::<D>(x, y)).shape(cube(0.5))
}

fn a_parked_pool_is_in_no_query_and_no_step<D: Dim>() -> Outcome {
    let mut world = World::<D>::new();
    let pool = (0..200u8).map(|x| world.add(crate_at(2.0 * f32::from(x), 0.0))).collect::<Result<Vec<_>, _>>()?;
    world.step(DT)?;
    for &id in &pool {
        world.body_mut(id)?.set_enabled(false);
        world.body_mut(id)?.set_position(xy::<D>(0.0, -100.0))?;
    }
    let (report, there, all) = (world.step(DT)?, xy::<D>(0.0, -100.0), QueryFilter::new().kinds(Interaction::ALL));
    assert_eq!(
        (report.awake_bodies, report.pairs, world.moved_bodies().len(), world.debug_lines().len()),
        (0, 0, 0, 0)
    );
    assert!(world.cast_ray(xy::<D>(0.0, -90.0), xy::<D>(0.0, -20.0), all)?.is_none());
    assert!(world.overlap_ball(there, 5.0, all)?.is_empty() && world.closest_point(there, 1e3, all)?.is_none());
    assert!(world.all_asleep() && world.kinetic_energy() == 0.0);

    // What is set meanwhile holds once it is back.
    world.body_mut(pool[7])?.set_velocity(xy::<D>(1.0, 0.0))?;
    world.body_mut(pool[7])?.apply_impulse(xy::<D>(2.0, 0.0))?;
    world.step(DT)?;
    world.body_mut(pool[7])?.set_enabled(true);
    assert_eq!(world.shapes_at_point(there, all)?.len(), 1);
    world.step_n(DT, 60)?;
    assert_near(position(&world, pool[7])[0], 3.0, 1e-3);
    Ok(())
}

fn a_disabled_body_ends_its_pairs_and_keeps_its_joints<D: Dim>() -> Outcome {
    let mut world = world_on::<D>(floor())?.0;
    let [base, top, bob] = [(0.0, 0.5), (0.0, 1.5), (2.0, 1.0)]
        .map(|(x, y)| world.add(crate_at(x, y).mass(if x > 0.0 { 0.01 } else { 1.0 })).unwrap());
    let joint = world.add(Joint::weld(base, bob, xy::<D>(1.0, 1.0)))?;
    assert!(world.step_until(DT, 120, World::all_asleep)?.done);
    let parked_at = world.body(base)?.pose();

    world.body_mut(base)?.set_enabled(false);
    world.step(DT)?;
    assert_eq!(Vec::from_iter(world.events().iter().map(Event::phase)), [Phase::End; 2]);
    world.step_n(DT, 120)?;
    assert_near(position(&world, top)[1], 0.5, 0.01);
    assert_near(position(&world, bob)[1], 0.5, 0.01);
    assert!(
        world.body(base)?.pose() == parked_at && world.joint(joint)?.is_enabled() && !world.joint(joint)?.is_active()
    );
    let shapes = [base, top].map(|body| world.body(body).unwrap().shapes().next().unwrap());
    assert_eq!(world.explain(shapes[0], shapes[1])?.reason(), Reason::Disabled([true, false]));

    world.remove(top);
    world.body_mut(bob)?.set_position(xy::<D>(2.0, 1.0))?;
    world.body_mut(base)?.set_enabled(true);
    world.step_n(DT, 60)?;
    assert_near(position(&world, bob)[1], 1.0, 0.02);
    Ok(())
}

fn a_disabled_shape_lets_through_and_still_weighs<D: Dim>() -> Outcome {
    let mut world = world_on::<D>(floor())?.0;
    let stool = world.add(crate_at(0.0, 1.5))?;
    let leg = world.add_shape(stool, cube(0.5).at(xy::<D>(0.0, -1.0)))?;
    assert!(world.step_until(DT, 120, World::all_asleep)?.done);
    world.shape_mut(leg)?.set_enabled(false);
    world.body_mut(stool)?.set_enabled(false);
    world.body_mut(stool)?.set_enabled(true);
    world.step_n(DT, 120)?;
    assert_near(position(&world, stool)[1], 0.5, 0.01);
    assert_eq!(world.body(stool)?.mass(), 2.0);
    Ok(())
}

fn a_disabled_joint_neither_holds_nor_filters<D: Dim>() -> Outcome {
    let (mut world, ground) = world_on::<D>(floor())?;
    let lamp = world.add(crate_at(0.0, 3.0))?;
    let joint = world.add(Joint::weld(world.shape(ground)?.body(), lamp, xy::<D>(0.0, 3.0)))?;
    assert!(world.step_until(DT, 120, World::all_asleep)?.done);
    world.joint_mut(joint)?.set_enabled(false);
    world.step_n(DT, 120)?;
    assert_near(position(&world, lamp)[1], 0.5, 0.01);
    assert_eq!(world.joint(joint)?.force(), xy::<D>(0.0, 0.0));
    world.joint_mut(joint)?.set_enabled(true);
    world.step_n(DT, 120)?;
    assert_near(position(&world, lamp)[1], 3.0, 0.01);
    Ok(())
}

fn a_character_and_a_car_can_be_parked_and_lose_their_ground<D: Dim>() -> Outcome {
    let mut walker = Walker::<D>::new(capsule(), [floor()])?;
    walker.run(1.0, 10)?;
    let (body, ground) = (walker.get().body(), walker.get().ground().unwrap().shape);
    walker.world.body_mut(body)?.set_enabled(false);
    assert_eq!(walker.tick(1.0).err(), Some(Error::Disabled(body)));
    walker.world.step(DT)?;
    walker.world.body_mut(body)?.set_enabled(true);
    assert_eq!(walker.run(1.0, 10)?, 0);
    walker.world.shape_mut(ground)?.set_enabled(false);
    assert!(walker.get().ground().is_none() && walker.run(0.0, 30)? == 30);

    let mut car = Car::<D>::new(0.0, [road()])?;
    car.world.step(DT)?;
    car.world.body_mut(car.chassis)?.set_enabled(false);
    car.world.step_n(DT, 30)?;
    assert!(car.get().wheels().all(|wheel| wheel.contact().is_none()));
    car.world.body_mut(car.chassis)?.set_enabled(true);
    assert!(car.world.step_until(DT, 300, World::all_asleep)?.done);
    assert_near(car.at()[1], RIDE_HEIGHT, 0.01);
    let ground = car.world.shapes().next().unwrap().id();
    car.world.shape_mut(ground)?.set_enabled(false);
    car.world.step_n(DT, 60)?;
    assert!(car.at()[1] < -3.0);
    Ok(())
}

/// Two crates land in the same step.
fn level<D: Dim>() -> World<D> {
    let mut world = world_on::<D>(floor()).unwrap().0;
    [0.0, 3.0].into_iter().for_each(|x| _ = world.add(crate_at(x, 1.0)).unwrap());
    world
}

fn a_level_that_a_listener_loads_has_only_its_own_listeners<D: Dim>() -> Outcome {
    let (mut world, (sender, heard)) = (level::<D>(), channel());
    world.listen(Listener::begin(Interaction::Collision), move |world, _| {
        sender.send(("old", world.steps() > 0)).unwrap();
        let sender = sender.clone();
        *world = level();
        world.listen(Listener::begin(Interaction::Collision), move |world, _| {
            sender.send(("new", world.steps() > 0)).unwrap()
        });
    });
    world.step_n(DT, 120)?;
    assert_eq!(Vec::from_iter(heard.try_iter()), [("old", true), ("new", true), ("new", true)]);
    Ok(())
}

fn a_world_that_a_listener_puts_aside_goes_on_with_its_listeners<D: Dim>() -> Outcome {
    let (mut world, (sender, aside)) = (level::<D>(), channel());
    world
        .listen(Listener::ongoing(Interaction::Collision), move |world, _| sender.send(std::mem::take(world)).unwrap());
    world.step_n(DT, 30)?;
    let mut old = aside.try_recv().unwrap();
    assert!(aside.try_recv().is_err() && old.bodies().count() == 3);
    old.step(DT)?;
    assert_eq!(aside.try_recv().map(|again| again.bodies().count()), Ok(3));
    Ok(())
}

fn a_disabled_joint_is_saved_between_a_sleeper_and_a_mover<D: Dim>() -> Outcome {
    let mut world = weightless::<D>()?;
    let sleeper = world.add(Body::dynamic().shape(cube(0.5)))?;
    let mover = world.add(Body::dynamic().at(xy::<D>(5.0, 0.0)).velocity(xy::<D>(1.0, 0.0)).shape(cube(0.5)))?;
    world.add(Joint::weld(sleeper, mover, xy::<D>(0.0, 0.0)).enabled(false))?;
    world.step_n(DT, 60)?;
    assert!(world.body(sleeper)?.is_asleep());
    #[cfg(feature = "serde")]
    assert_eq!(World::<D>::from_bytes(&world.to_bytes()).unwrap().state_hash(), world.state_hash());
    Ok(())
}
