//! Pre listeners.

use crate::support::*;
use scruff::Answer::{Accept, AcceptOnce, Ignore, IgnoreOnce};
use scruff::Interaction::{Collision, Sensor};
use scruff::*;

in_both_dimensions!(
    each_answer_acts_and_lasts_as_it_says,
    a_lasting_answer_is_forgotten_when_the_two_part,
    a_lasting_answer_outlives_its_listener,
    an_answer_for_once_lapses_after_its_step,
    outer_levels_are_asked_first_and_each_pair_once_a_step,
    the_last_answer_holds_for_all_the_arbiters,
    only_a_pure_listener_lets_an_open_question_sleep,
    an_answer_lasts_through_sleep,
    ignoring_what_holds_a_body_drops_it,
    friction_can_be_changed,
    restitution_can_be_changed,
    a_fluid_s_overlap_can_be_changed,
    a_fluid_s_centroid_can_be_changed,
    an_ignored_fluid_lifts_nothing,
    bad_values_are_refused,
    a_pair_first_met_in_a_sweep_is_asked,
);

/// Gives `answer` to every question, and logs the steps in which it was asked.
fn answer_with<D: Dim>(world: &mut World<D>, listener: PreListener, answer: Option<Answer>) -> Log<u64> {
    let log = Log::new();
    let writer = log.share();
    world.listen_pre(listener, move |world, _| {
        writer.push(world.steps());
        answer
    });
    log
}

fn block_on_ground<D: Planar>() -> Result<(World<D>, BodyId), Error> {
    let mut world = earth::<D>()?;
    world.add(ground())?;
    let block = world.add(block(0.0, 0.5))?;
    Ok((world, block))
}

fn fall_in(steps: usize) -> f32 {
    let time = steps as f32 * DT;
    0.5 * GRAVITY * time * time
}

fn each_answer_acts_and_lasts_as_it_says<D: Planar>() -> Outcome {
    let cases = [
        (None, 20, false),
        (Some(AcceptOnce), 20, false),
        (Some(Accept), 1, false),
        (Some(IgnoreOnce), 20, true),
        (Some(Ignore), 1, true),
    ];
    for (answer, questions, falls) in cases {
        let (mut world, block) = block_on_ground::<D>()?;
        let asked = answer_with(&mut world, PreListener::new(Collision), answer);
        let logs = [Listener::begin(Collision), Listener::end(Collision)].map(|terms| record(&mut world, terms));
        run(&mut world, 20)?;
        assert_eq!(asked.take(), (1..=questions).collect::<Vec<_>>(), "{answer:?}");
        assert_near(position(&world, block)?.y, if falls { 0.5 - fall_in(20) } else { 0.5 }, 0.01);
        let arbiter = only(world.body(block)?.arbiters());
        assert_eq!(arbiter.answer(), answer.unwrap_or(AcceptOnce));
        assert_near(D::flat(arbiter.force()).y, if falls { 0.0 } else { -GRAVITY }, 0.1);

        run(&mut world, 60)?;
        assert_eq!(logs.map(|log| log.count()), [1, usize::from(falls)], "{answer:?}");
    }
    Ok(())
}

fn a_lasting_answer_is_forgotten_when_the_two_part<D: Planar>() -> Outcome {
    let (mut world, block) = block_on_ground::<D>()?;
    let mut answers = [Ignore, Accept].into_iter();
    world.listen_pre(PreListener::new(Collision), move |_, _| Some(answers.next().expect("two meetings")));
    run(&mut world, 60)?;
    assert!(position(&world, block)?.y < -3.0);

    world.body_mut(block)?.set_position(D::xy(0.0, 0.5))?;
    world.body_mut(block)?.set_velocity(D::xy(0.0, 0.0))?;
    run(&mut world, 60)?;
    assert_near(position(&world, block)?.y, 0.5, 0.01);
    Ok(())
}

fn a_lasting_answer_outlives_its_listener<D: Planar>() -> Outcome {
    for (answer, height) in [(Ignore, 0.5 - fall_in(60)), (IgnoreOnce, 0.5)] {
        let (mut world, block) = block_on_ground::<D>()?;
        let listener = world.listen_pre(PreListener::new(Collision), move |_, _| Some(answer));
        run(&mut world, 1)?;
        world.remove(listener);
        run(&mut world, 59)?;
        assert_near(position(&world, block)?.y, height, 0.03);
    }
    Ok(())
}

fn an_answer_for_once_lapses_after_its_step<D: Planar>() -> Outcome {
    let (mut world, block) = block_on_ground::<D>()?;
    world.listen_pre(PreListener::new(Collision), |world, _| (world.steps() == 1).then_some(IgnoreOnce));
    run(&mut world, 1)?;
    assert_near(velocity(&world, block)?.y, -GRAVITY * DT, 1e-4);
    run(&mut world, 30)?;
    assert_near(position(&world, block)?.y, 0.5, 0.01);
    Ok(())
}

fn outer_levels_are_asked_first_and_each_pair_once_a_step<D: Planar>() -> Outcome {
    let mut world = earth::<D>()?;
    let (terrain, outer) = (world.add(Compound::new().tag(GREEN))?, world.add(Compound::new().tag(BLUE))?);
    let inner = world.add(Compound::new().parent(outer).tag(RED))?;
    world.add(ground().compound(terrain))?;
    world.add(dumbbell(0.0, 0.5).compound(inner))?;
    let log = Log::new();
    let listeners = [
        ("shapes", [Tag::ANY_SHAPE; 2], -9),
        ("late bodies", [Tag::ANY_BODY; 2], 1),
        ("early bodies", [Tag::ANY_BODY; 2], -1),
        ("inner", [GREEN, RED], 0),
        ("outer", [GREEN, BLUE], 9),
    ];
    for (name, [first, second], precedence) in listeners {
        let log = log.share();
        world.listen_pre(PreListener::new(Collision).between(first, second).precedence(precedence), move |_, pre| {
            log.push((name, pre.arbiters().len()));
            None
        });
    }
    for _ in 0..3 {
        run(&mut world, 1)?;
        let expected =
            [("outer", 2), ("inner", 2), ("early bodies", 2), ("late bodies", 2), ("shapes", 1), ("shapes", 1)];
        assert_eq!(log.take(), expected);
    }
    Ok(())
}

fn the_last_answer_holds_for_all_the_arbiters<D: Planar>() -> Outcome {
    let (bodies, shapes) = (Tag::ANY_BODY, Tag::ANY_SHAPE);
    let cases = [
        ([(bodies, Some(Ignore)), (bodies, Some(AcceptOnce))], AcceptOnce),
        ([(bodies, Some(Accept)), (bodies, Some(IgnoreOnce))], IgnoreOnce),
        ([(bodies, Some(IgnoreOnce)), (bodies, None)], IgnoreOnce),
        ([(shapes, Some(Accept)), (bodies, Some(Ignore))], Accept),
        ([(shapes, None), (bodies, Some(Ignore))], Ignore),
    ];
    for (listeners, expected) in cases {
        let mut world = earth::<D>()?;
        world.add(ground())?;
        let body = world.add(dumbbell(0.0, 0.5))?;
        for (level, answer) in listeners {
            answer_with(&mut world, PreListener::new(Collision).between(level, level), answer);
        }
        run(&mut world, 15)?;
        let answers: Vec<_> = world.body(body)?.arbiters().iter().map(Arbiter::answer).collect();
        assert_eq!(answers, [expected; 2]);
        let fall = if matches!(expected, Ignore | IgnoreOnce) { fall_in(15) } else { 0.0 };
        assert_near(position(&world, body)?.y, 0.5 - fall, 0.01);
    }
    Ok(())
}

fn only_a_pure_listener_lets_an_open_question_sleep<D: Planar>() -> Outcome {
    let impure = PreListener::new(Collision);
    let cases = [
        (impure.clone(), None, false),
        (impure.clone(), Some(AcceptOnce), false),
        (impure.clone(), Some(Accept), true),
        (impure.pure(true), Some(AcceptOnce), true),
        (PreListener::new(Sensor), None, true),
    ];
    for (listener, answer, sleeps) in cases {
        let (mut world, block) = block_on_ground::<D>()?;
        let asked = answer_with(&mut world, listener, answer);
        run(&mut world, SETTLE)?;
        asked.take();
        run(&mut world, 5)?;
        assert_eq!((world.body(block)?.is_asleep(), asked.count()), (sleeps, if sleeps { 0 } else { 5 }));
    }
    Ok(())
}

fn an_answer_lasts_through_sleep<D: Planar>() -> Outcome {
    for (answer, asked_again) in [(Ignore, 0), (IgnoreOnce, 5)] {
        let mut world = space::<D>()?;
        world.add(ground())?;
        let block = world.add(block(0.0, 0.2))?;
        let asked = answer_with(&mut world, PreListener::new(Collision).pure(true), Some(answer));
        run(&mut world, SETTLE)?;
        assert!(world.body(block)?.is_asleep());
        asked.take();
        run(&mut world, 5)?;
        assert_eq!((asked.count(), only(world.body(block)?.arbiters()).answer()), (0, answer));

        world.body_mut(block)?.wake();
        run(&mut world, 5)?;
        assert_eq!(asked.count(), asked_again);
        assert_at(position(&world, block)?, [0.0, 0.2], 1e-6);
    }
    Ok(())
}

fn ignoring_what_holds_a_body_drops_it<D: Planar>() -> Outcome {
    let (mut world, block) = block_on_ground::<D>()?;
    world.listen_pre(PreListener::new(None), |world, _| (world.steps() > 100).then_some(Ignore));
    let logs = [Listener::begin(Collision), Listener::end(Collision)].map(|terms| record(&mut world, terms));
    run(&mut world, 120)?;
    assert_near(position(&world, block)?.y, 0.5 - fall_in(20), 0.01);
    assert_eq!(logs.map(|log| log.count()), [1, 0]);
    Ok(())
}

fn friction_can_be_changed<D: Planar>() -> Outcome {
    let (mut world, block) = block_on_ground::<D>()?;
    world.body_mut(block)?.set_velocity(D::xy(5.0, 0.0))?;
    world.listen_pre(PreListener::new(Collision), |_, pre| {
        assert_near(pre.arbiter().friction(), 0.6, 1e-6);
        pre.set_friction(0.1).ok().map(|()| Accept)
    });
    run(&mut world, 60)?;
    assert_near(velocity(&world, block)?.x, 5.0 - 0.1 * GRAVITY, 0.03);
    assert_eq!(only(world.body(block)?.arbiters()).friction(), 0.1);
    Ok(())
}

fn restitution_can_be_changed<D: Planar>() -> Outcome {
    for speed in [3.0, 100.0] {
        let mut world = space::<D>()?;
        world.add(ground())?;
        let ball =
            world.add(Body::dynamic().at(D::xy(0.0, 1.0)).velocity(D::xy(0.0, -speed)).shape(Shape::ball(0.5)))?;
        world.listen_pre(PreListener::new(Collision), |_, pre| pre.set_restitution(0.5).ok().map(|()| Accept));
        run(&mut world, 30)?;
        assert_near(velocity(&world, ball)?.y, 0.5 * speed, 0.01 * speed);
    }
    Ok(())
}

fn a_fluid_s_overlap_can_be_changed<D: Planar>() -> Outcome {
    let mut world = earth::<D>()?;
    world.add(pool(Fluid::new(1.0, 0.0)))?;
    let block = world.add(block(0.0, -10.0))?;
    world.listen_pre(PreListener::new(Interaction::Fluid), |world, pre| {
        assert_near(pre.arbiter().overlap(), 1.0, 1e-5);
        pre.set_overlap(1.5).ok().map(|()| if world.steps() < 30 { AcceptOnce } else { Accept })
    });
    run(&mut world, 30)?;
    assert_near(velocity(&world, block)?.y, 0.5 * GRAVITY * 0.5, 1e-3);
    // Unasked, it weighs nothing in the water again.
    run(&mut world, 30)?;
    assert_near(velocity(&world, block)?.y, 0.5 * GRAVITY * 0.5, 1e-3);
    Ok(())
}

fn a_fluid_s_centroid_can_be_changed<D: Planar>() -> Outcome {
    let mut world = earth::<D>()?;
    world.add(pool(Fluid::new(1.0, 0.0)))?;
    let block = world.add(block(3.0, -10.0))?;
    world.listen_pre(PreListener::new(Interaction::Fluid), |_, pre| {
        assert_at(D::flat(pre.arbiter().centroid()), [3.0, -10.0], 1e-4);
        pre.set_centroid(D::xy(3.25, -10.0)).ok().map(|()| AcceptOnce)
    });
    run(&mut world, 1)?;
    let (torque, inertia) = (0.25 * GRAVITY, 1.0 / 6.0);
    assert_near(D::spin_about_z(world.body(block)?.angular_velocity()), torque / inertia * DT, 1e-3);
    Ok(())
}

fn an_ignored_fluid_lifts_nothing<D: Planar>() -> Outcome {
    let mut world = earth::<D>()?;
    world.add(pool(Fluid::WATER))?;
    let block = world.add(block(0.0, -5.0))?;
    answer_with(&mut world, PreListener::new(Interaction::Fluid), Some(Ignore));
    let begins = record(&mut world, Listener::begin(Interaction::Fluid));
    run(&mut world, 30)?;
    assert_near(velocity(&world, block)?.y, -0.5 * GRAVITY, 1e-3);
    assert_at(D::flat(only(world.body(block)?.arbiters()).total_impulse()), [0.0, 0.0], 0.0);
    assert_eq!(begins.count(), 1);
    Ok(())
}

fn bad_values_are_refused<D: Planar>() -> Outcome {
    let (mut world, _) = block_on_ground::<D>()?;
    let log = Log::new();
    let writer = log.share();
    world.listen_pre(PreListener::new(None), move |_, pre| {
        let nowhere = D::xy(f32::NAN, 0.0);
        let results =
            [pre.set_friction(-1.0), pre.set_restitution(2.0), pre.set_overlap(f32::NAN), pre.set_centroid(nowhere)];
        for result in results {
            let Err(Error::OutOfRange { name, .. }) = result else { panic!("{result:?}") };
            writer.push(name);
        }
        None
    });
    run(&mut world, 1)?;
    assert_eq!(log.take(), ["friction", "restitution", "overlap", "centroid"]);
    Ok(())
}

fn a_pair_first_met_in_a_sweep_is_asked<D: Planar>() -> Outcome {
    for answer in [Ignore, IgnoreOnce, Accept] {
        let mut world = space::<D>()?;
        let wall = |x| Body::fixed().at(D::xy(x, 0.0)).shape(D::slab(0.05, 2.0));
        let glass = world.add(wall(1.0).tag(GREEN))?;
        world.add(wall(2.0))?;
        let shot = world.add(Body::dynamic().velocity(D::xy(200.0, 0.0)).shape(Shape::ball(0.1)))?;
        let log = Log::new();
        let writer = log.share();
        world.listen_pre(PreListener::new(Collision).between(Tag::ANY_BODY, GREEN), move |_, pre| {
            writer.push((pre.interactors(), pre.arbiter().clone()));
            Some(answer)
        });
        run(&mut world, 5)?;
        let (interactors, arbiter) = only(log.take());
        assert_eq!(interactors, pair(shot, glass));
        assert_at(D::flat(arbiter.normal()), [1.0, 0.0], 1e-3);
        assert_at(D::flat(arbiter.points()[0].position), [0.95, 0.0], 0.02);
        assert_near(position(&world, shot)?.x, if answer == Accept { 0.85 } else { 1.85 }, 0.02);
    }
    Ok(())
}
