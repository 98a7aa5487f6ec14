//! Fixed steps from uneven frames, and what a game reads between them.

use crate::support::*;
use scruff::*;

fn ball<D: Dim>(x: f32, y: f32) -> Body<D> {
    Body::dynamic().at(xy::<D>(x, y)).shape(Shape::ball(0.5))
}

fn uneven_frames_take_the_same_steps_and_draw_smoothly<D: Dim>() -> Outcome {
    let mut world = weightless::<D>()?;
    let spinner = Body::dynamic().velocity(xy::<D>(3.0, 0.0)).angular_velocity(spin_about_z::<D>(2.0));
    let body = world.add(spinner.shape(Shape::ball(0.5).at(xy::<D>(1.0, 0.0))))?;
    let (mut twin, mut rng, mut time, mut calls) = (world.fork(), fastrand::Rng::with_seed(1), 0.0, 0);
    for elapsed in [0.02].into_iter().chain((0..100).map(|_| 0.04 * rng.f32())) {
        world.advance_with(elapsed, |world, dt| {
            assert_eq!((world.steps(), dt), (calls, DT));
            calls += 1;
            Outcome::Ok(())
        })?;
        time += elapsed;
        // What is drawn is one step behind.
        let (drawn, shown) = (world.interpolated_pose(body)?, time - DT);
        let center = raw::<D>(drawn.transform(xy::<D>(1.0, 0.0)));
        assert_near(center[0], 1.0 + 3.0 * shown, 1e-3);
        assert_near(raw::<D>(drawn.position())[1], -math::sin(2.0 * shown), 2e-3);
    }
    twin.step_n(DT, (time / DT) as u32)?;
    assert_eq!((twin.steps(), twin.state_hash()), (calls, world.state_hash()));
    Ok(())
}

fn a_step_starts_where_the_body_was_however_far_it_turned<D: Dim>() -> Outcome {
    for spin in [5.0, 30.0, -70.0, 150.0] {
        let mut world = weightless::<D>()?;
        let body = world.add(ball::<D>(0.0, 0.0).angular_velocity(spin_about_z::<D>(spin)))?;
        world.step(0.2)?;
        let mark = world.pose_during_step(body, 0.0)?.transform(xy::<D>(1.0, 0.0));
        assert_near((raw::<D>(mark) - raw::<D>(xy::<D>(1.0, 0.0))).length(), 0.0, 1e-3);
    }
    Ok(())
}

fn a_long_frame_is_capped_and_leaves_no_debt<D: Dim>() -> Outcome {
    let mut world = World::<D>::new();
    world.set_fixed_step(0.125, 3)?;
    let frame = world.advance(10.0625)?;
    assert_eq!((frame.steps, frame.alpha, frame.dropped), (3, 0.5, 9.625));
    assert_eq!(world.advance(0.0)?.steps, 0);
    assert_eq!(world.advance(0.0625)?.steps, 1);
    assert!(world.advance(-1.0).is_err() && world.advance(f32::NAN).is_err());
    assert!(world.set_fixed_step(0.0, 3).is_err() && world.set_fixed_step(DT, 0).is_err());
    Ok(())
}

fn a_failing_callback_loses_no_time<D: Dim>() -> Outcome {
    let mut world = World::<D>::new();
    let failed =
        world.advance_with(3.5 * DT, |world, dt| if world.steps() == 1 { world.step(dt).map(drop) } else { Ok(()) });
    assert!(matches!((failed, world.steps()), (Err(Error::InsideCallback { call: "step", .. }), 1)));
    assert_eq!(world.advance(0.0)?.steps, 2);
    Ok(())
}

fn each_event_is_seen_once_at_any_frame_rate<D: Dim>() -> Outcome {
    for rate in [10, 60, 144] {
        let (mut world, mut phases) = (weightless::<D>()?, Vec::new());
        world.add(
            Body::fixed().shapes((1..=5).map(|i| Shape::ball(0.1).at(xy::<D>(2.0 * i as f32, 0.0)).sensor(true))),
        )?;
        world.add(ball(0.0, 0.0).velocity(xy::<D>(14.0, 0.0)))?;
        for _ in 0..rate {
            world.advance(1.0 / rate as f32)?;
            phases.extend(world.events().iter().map(Event::phase));
        }
        assert_eq!(phases, [Phase::Begin, Phase::End].repeat(5));
    }
    Ok(())
}

fn teleported_and_frozen_bodies_do_not_smear<D: Dim>() -> Outcome {
    let mut world = weightless::<D>()?;
    let [moved, frozen] = [0.0, 5.0].map(|y| world.add(ball(0.0, y).velocity(xy::<D>(9.0, 0.0))).unwrap());
    world.advance(1.5 * DT)?;
    world.body_mut(moved)?.set_position(xy::<D>(50.0, 0.0))?;
    world.body_mut(frozen)?.set_body_type(BodyType::Static)?;
    assert_eq!(world.interpolated_pose(moved)?.position(), xy::<D>(50.0, 0.0));
    world.advance(DT)?;
    assert_near(raw::<D>(world.interpolated_pose(moved)?.position())[0], 50.0 + 4.5 * DT, 1e-4);
    assert_eq!(world.interpolated_pose(frozen)?, world.body(frozen)?.pose());
    Ok(())
}

fn every_body_that_moved_is_listed_until_all_sleep<D: Dim>() -> Outcome {
    let mut world = World::<D>::new();
    world.add(Body::fixed().shape(floor()))?;
    (0..6).try_for_each(|i| world.add(ball(2.0 * i as f32, 0.6 + i as f32)).map(drop))?;
    let mut twin = world.fork();
    for _ in 0..40 {
        let before: Vec<_> = world.bodies().map(|body| (body.id(), body.state_hash())).collect();
        world.advance(5.0 * DT)?;
        let moved = world.moved_bodies();
        assert!(moved.is_sorted_by(|a, b| a < b));
        assert!(before.iter().all(|(id, hash)| moved.contains(id) || world.body(*id).unwrap().state_hash() == *hash));
    }
    assert_eq!(world.moved_bodies(), []);

    assert!(matches!(twin.step_until(DT, 10, World::all_asleep)?, Progress { steps: 10, done: false, .. }));
    let rest = twin.step_until(DT, 999, World::all_asleep)?;
    assert_eq!((rest.done, u64::from(rest.steps) + 10), (true, twin.steps()));
    assert_eq!(twin.state_hash(), world.state_hash());
    Ok(())
}

fn totals_add_up<D: Dim>() -> Outcome {
    let mut world = weightless::<D>()?;
    world.add(ball(0.0, 0.0).mass(2.0).velocity(xy::<D>(3.0, 0.0)))?;
    world.add(ball(0.0, 5.0).mass(4.0).velocity(xy::<D>(-1.0, 2.0)))?;
    world.add(Body::kinematic().velocity(xy::<D>(9.0, 0.0)))?;
    assert_eq!((world.kinetic_energy(), world.momentum()), (19.0, xy::<D>(2.0, 8.0)));
    assert_eq!(world.deepest_penetration(), 0.0);

    world.add(Body::fixed().at(xy::<D>(0.0, 20.0)).shape(floor()))?;
    let sunk = world.add(ball(0.0, 20.2))?;
    world.step(DT)?;
    assert_near(world.deepest_penetration(), 20.5 - raw::<D>(world.body(sunk)?.position())[1], 1e-4);
    Ok(())
}

fn debug_lines_lie_on_what_they_show<D: Dim>() -> Outcome {
    let mut world = World::<D>::new();
    let ground = world.add(Body::fixed().shape(floor()))?;
    world.add(ball(3.0, 0.5))?;
    let pinned = world.add(Body::dynamic().at(xy::<D>(0.0, 4.0)))?;
    world.add(Joint::weld(ground, pinned, xy::<D>(0.0, 4.0)))?;
    world.step_n(DT, 5)?;
    let lines = world.debug_lines();
    let of =
        |style| lines.iter().filter(move |line| line.style == style).map(|line| [line.from, line.to].map(raw::<D>));
    assert_eq!(of(DebugStyle::Static).count(), if D::DIM == 2 { 4 } else { 12 });
    assert!(of(DebugStyle::Dynamic).count() >= 8);
    assert!(of(DebugStyle::Dynamic).all(|[_, to]| (to - raw::<D>(xy::<D>(3.0, 0.5))).length() < 0.51));
    assert!(of(DebugStyle::Joint).any(|[from, to]| from[1] == 0.0 && to[1] == 4.0));
    let contacts: Vec<_> = of(DebugStyle::Contact).collect();
    assert!(matches!(contacts[..], [[from, to]] if from[1].abs() < 0.01 && to[1] > 0.1), "{contacts:?}");
    Ok(())
}

in_both_dimensions!(
    uneven_frames_take_the_same_steps_and_draw_smoothly,
    a_step_starts_where_the_body_was_however_far_it_turned,
    a_long_frame_is_capped_and_leaves_no_debt,
    a_failing_callback_loses_no_time,
    each_event_is_seen_once_at_any_frame_rate,
    teleported_and_frozen_bodies_do_not_smear,
    every_body_that_moved_is_listed_until_all_sleep,
    totals_add_up,
    debug_lines_lie_on_what_they_show
);
