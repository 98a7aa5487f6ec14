//! Tags, phases, the order of delivery, and what an event says.

use crate::support::*;
use scruff::Interaction::{Collision, Sensor};
use scruff::*;

in_both_dimensions!(
    a_selector_needs_one_included_tag_and_no_excluded_one,
    tags_are_not_inherited,
    many_tags_are_told_apart,
    interactors_come_in_the_order_of_the_selectors,
    begin_and_end_fire_once_however_many_shapes_touch,
    ongoing_fires_from_the_begin_until_sleep,
    closures_registered_in_reverse_hear_sensor_then_fluid_then_collision,
    listeners_of_one_event_go_by_precedence_then_age,
    a_change_of_kind_is_unheard_by_a_listener_for_any_kind,
    a_new_listener_or_tag_replays_nothing_and_a_lost_one_ends_nothing,
    an_end_identifies_what_was_removed,
    a_collision_begins_with_its_point_normal_and_speed,
    a_fluid_begins_with_its_entry_speed,
    a_near_miss_is_no_collision,
    a_fast_body_trips_a_thin_sensor_once,
    the_list_of_events_can_be_walked_while_changing_the_world,
    threads_change_neither_the_events_nor_their_order,
);

fn a_selector_needs_one_included_tag_and_no_excluded_one<D: Planar>() -> Outcome {
    let mut world = space::<D>()?;
    let zone = world.add(zone())?;
    let red = world.add(block(-4.0, 0.0).tag(RED))?;
    let green = world.add(block(-2.0, 0.0).tag(GREEN))?;
    let both = world.add(block(0.0, 0.0).tag(RED).tag(GREEN))?;
    world.add(block(2.0, 0.0).tag(RED).tag(BLUE))?;
    world.add(block(4.0, 0.0))?;
    let selector = Selector::from([RED, GREEN]).excluding(BLUE);
    let heard = record(&mut world, Listener::begin(Sensor).between(selector, Tag::ANY_BODY));
    let unheard = record(&mut world, Listener::begin(Sensor).between(Selector::default(), Tag::ANY_BODY));
    run(&mut world, 2)?;
    assert_eq!(heard.pairs(), [red, green, both].map(|body| pair(body, zone)));
    assert_eq!(unheard.count(), 0);
    Ok(())
}

fn tags_are_not_inherited<D: Planar>() -> Outcome {
    let mut world = space::<D>()?;
    let zone = world.add(zone())?;
    let compound = world.add(Compound::new().tag(BLUE))?;
    let body = world.add(Body::dynamic().shape(cube().tag(RED)).tag(GREEN).compound(compound))?;
    let logs = [RED, GREEN, BLUE].map(|tag| record(&mut world, Listener::begin(Sensor).between(tag, Tag::ANY_BODY)));
    run(&mut world, 1)?;
    let expected = [pair(shape_of(&world, body)?, zone), pair(body, zone), pair(compound, zone)];
    assert_eq!(logs.map(|log| log.only().interactors()), expected);
    Ok(())
}

fn many_tags_are_told_apart<D: Planar>() -> Outcome {
    let mut world = space::<D>()?;
    world.add(zone())?;
    world.add((0..300).step_by(7).fold(block(0.0, 0.0), |body, number| body.tag(Tag::new(number))))?;
    let log = Log::new();
    for number in 0..300 {
        log.note(&mut world, Listener::begin(Sensor).between(Tag::new(number), Tag::ANY_BODY), number);
    }
    run(&mut world, 1)?;
    assert_eq!(log.take(), (0..300).step_by(7).collect::<Vec<_>>());
    Ok(())
}

fn interactors_come_in_the_order_of_the_selectors<D: Planar>() -> Outcome {
    let mut world = earth::<D>()?;
    let ground = world.add(ground().tag(GREEN).user_data(1))?;
    let block = world.add(block(0.0, 0.5).tag(RED).user_data(2))?;
    let upwards = record(&mut world, Listener::begin(Collision).between(GREEN, RED));
    let downwards = record(&mut world, Listener::begin(Collision).between(RED, GREEN));
    let either_way = record(&mut world, Listener::begin(Collision));
    run(&mut world, 2)?;
    for (log, bodies, data, up) in [(upwards, [ground, block], [1, 2], 1.0), (downwards, [block, ground], [2, 1], -1.0)]
    {
        let event = log.only();
        assert_eq!((event.interactors(), event.interactor_user_data()), (bodies.map(Interactor::from), data));
        assert_eq!((event.bodies(), event.arbiters()[0].bodies()), (bodies, bodies));
        assert_at(D::flat(event.normal().unwrap()), [0.0, up], 1e-5);
        assert_at(D::flat(event.arbiters()[0].normal()), [0.0, up], 1e-5);
    }
    assert_eq!(either_way.count(), 1);
    Ok(())
}

fn begin_and_end_fire_once_however_many_shapes_touch<D: Planar>() -> Outcome {
    let mut world = space::<D>()?;
    world.add(zone())?;
    let body = world.add(dumbbell(-20.0, 0.0))?;
    let logs = [Listener::begin(Sensor), Listener::ongoing(Sensor), Listener::end(Sensor)];
    let logs = logs.map(|listener| record(&mut world, listener));
    // For each place, the number of arbiters in each begin, ongoing and end.
    let journey: [(f32, [&[usize]; 3]); 6] = [
        (-20.0, [&[], &[], &[]]),
        (-5.0, [&[1], &[1], &[]]),
        (0.0, [&[], &[2], &[]]),
        (5.0, [&[], &[1], &[]]),
        (20.0, [&[], &[], &[0]]),
        (0.0, [&[2], &[2], &[]]),
    ];
    for (x, expected) in journey {
        world.body_mut(body)?.set_position(D::xy(x, 0.0))?;
        run(&mut world, 1)?;
        let heard =
            logs.each_ref().map(|log| log.take().iter().map(|event| event.arbiters().len()).collect::<Vec<_>>());
        assert_eq!(heard, expected, "at {x}");
    }
    Ok(())
}

fn ongoing_fires_from_the_begin_until_sleep<D: Planar>() -> Outcome {
    let mut world = earth::<D>()?;
    world.add(ground())?;
    let block = world.add(block(0.0, 0.7))?;
    let (begins, ends) = (record(&mut world, Listener::begin(None)), record(&mut world, Listener::end(None)));
    let waking = record(&mut world, Listener::ongoing(Collision));
    let always = record(&mut world, Listener::ongoing(Collision).while_asleep(true));
    let (mut begun, mut slept) = (0, 0);
    for step in 0..2 * SETTLE {
        if step == SETTLE {
            world.body_mut(block)?.wake();
        }
        run(&mut world, 1)?;
        begun += begins.count();
        let asleep = world.body(block)?.is_asleep();
        slept += usize::from(asleep);
        assert_eq!((always.count(), waking.count()), (begun, if asleep { 0 } else { begun }), "in step {step}");
    }
    assert!(slept > 0);
    assert_eq!((begun, ends.count()), (1, 0), "sleep ends nothing, and waking begins nothing");
    Ok(())
}

fn closures_registered_in_reverse_hear_sensor_then_fluid_then_collision<D: Planar>() -> Outcome {
    let mut world = earth::<D>()?;
    let log = Log::new();
    for kind in Interaction::ALL.iter().copied().rev() {
        // Not even precedence crosses kinds or phases.
        let precedence = -10 * kind as i32;
        log.note(&mut world, Listener::ongoing(kind).precedence(precedence), (kind, Phase::Ongoing));
        log.note(&mut world, Listener::begin(kind).precedence(precedence + 1), (kind, Phase::Begin));
        log.note(&mut world, Listener::end(kind).precedence(precedence + 2), (kind, Phase::End));
    }
    world.add(ground())?;
    world.add(pool(Fluid::new(0.1, 1.0)).at(D::xy(0.0, 0.0)))?;
    let only_visitors = InteractionFilter::default().sensor(2, 4);
    world.add(Body::fixed().shape(D::slab(5.0, 5.0).sensor(true).filter(only_visitors)))?;
    let visitor = |x| Body::dynamic().at(D::xy(x, 0.5)).shape(cube().filter(InteractionFilter::default().sensor(4, 2)));
    let leaver = world.add(visitor(-2.0))?;
    run(&mut world, 1)?;
    log.take();

    world.remove(leaver);
    world.add(visitor(2.0))?;
    run(&mut world, 1)?;
    let kinds = [Sensor, Interaction::Fluid, Collision];
    let expected = kinds.map(|kind| [Phase::End, Phase::Begin, Phase::Ongoing].map(|phase| (kind, phase)));
    assert_eq!(log.take(), expected.as_flattened());
    Ok(())
}

fn listeners_of_one_event_go_by_precedence_then_age<D: Planar>() -> Outcome {
    let mut world = space::<D>()?;
    world.add(zone())?;
    world.add(dumbbell(0.0, 0.0))?;
    let log = Log::new();
    let discarded = log.note(&mut world, Listener::begin(Sensor), "discarded");
    log.note(&mut world, Listener::begin(Sensor).precedence(5), "late");
    log.note(&mut world, Listener::begin(None), "older");
    world.remove(discarded);
    log.note(&mut world, Listener::begin(Sensor), "younger");
    log.note(&mut world, Listener::begin(Sensor).precedence(-5), "early");
    run(&mut world, 1)?;
    assert_eq!(log.take(), ["early", "older", "younger", "late"]);
    Ok(())
}

fn a_change_of_kind_is_unheard_by_a_listener_for_any_kind<D: Planar>() -> Outcome {
    let mut world = space::<D>()?;
    let wall = world.add(Body::fixed().shape(cube().sensor(true).fluid(Fluid::WATER)))?;
    let wall = shape_of(&world, wall)?;
    let block = world.add(block(0.998, 0.0))?;
    let (log, any) = (Log::new(), Log::new());
    for &kind in Interaction::ALL {
        log.note(&mut world, Listener::begin(kind), (kind, Phase::Begin));
        log.note(&mut world, Listener::end(kind), (kind, Phase::End));
    }
    any.note(&mut world, Listener::begin(None), Phase::Begin);
    any.note(&mut world, Listener::end(None), Phase::End);
    run(&mut world, SETTLE)?;
    assert!(world.body(block)?.is_asleep());
    assert_eq!((log.take(), any.take()), (vec![(Sensor, Phase::Begin)], vec![Phase::Begin]));

    world.shape_mut(wall)?.set_sensor(false)?;
    run(&mut world, 1)?;
    assert_eq!(log.take(), [(Sensor, Phase::End), (Interaction::Fluid, Phase::Begin)]);
    assert!(!world.body(block)?.is_asleep());

    world.shape_mut(wall)?.set_fluid(None)?;
    run(&mut world, 1)?;
    assert_eq!(log.take(), [(Interaction::Fluid, Phase::End), (Collision, Phase::Begin)]);

    world.shape_mut(wall)?.set_filter(InteractionFilter::default().collision(3, 3))?;
    run(&mut world, 1)?;
    assert_eq!((log.take(), any.take()), (vec![], vec![]));

    world.shape_mut(wall)?.set_filter(InteractionFilter::default().collision(1, 0))?;
    run(&mut world, 1)?;
    assert_eq!((log.take(), any.take()), (vec![(Collision, Phase::End)], vec![Phase::End]));
    Ok(())
}

fn a_new_listener_or_tag_replays_nothing_and_a_lost_one_ends_nothing<D: Planar>() -> Outcome {
    let mut world = space::<D>()?;
    world.add(zone())?;
    let body = world.add(dumbbell(-5.0, 0.0))?;
    let log = Log::new();
    log.note(&mut world, Listener::begin(Sensor).between(RED, Tag::ANY_BODY), "tagged begin");
    log.note(&mut world, Listener::end(Sensor).between(RED, Tag::ANY_BODY), "tagged end");
    let ongoing = record(&mut world, Listener::ongoing(Sensor).between(RED, Tag::ANY_BODY));
    run(&mut world, 1)?;

    log.note(&mut world, Listener::begin(Sensor), "late begin");
    let end = log.note(&mut world, Listener::end(Sensor), "late end");
    world.body_mut(body)?.set_tag(RED, true);
    // The second shape enters too, which is still no begin for the body.
    world.body_mut(body)?.set_position(D::xy(0.0, 0.0))?;
    run(&mut world, 1)?;
    assert_eq!(ongoing.count(), 1);

    world.body_mut(body)?.set_tag(RED, false);
    assert!(world.remove(end) && !world.remove(end));
    run(&mut world, 1)?;
    world.remove(body);
    run(&mut world, 1)?;
    assert_eq!((log.take(), ongoing.count()), (vec![], 0));
    Ok(())
}

fn an_end_identifies_what_was_removed<D: Planar>() -> Outcome {
    let mut world = space::<D>()?;
    let zone = world.add(zone().user_data(9))?;
    let compound = world.add(Compound::new().tag(RED).user_data(3))?;
    let body =
        world.add(Body::dynamic().shape(cube().tag(RED).user_data(1)).tag(RED).user_data(2).compound(compound))?;
    let shape = shape_of(&world, body)?;
    let ends = record(&mut world, Listener::end(Sensor).between(RED, Tag::ANY_BODY));
    run(&mut world, SETTLE)?;

    world.remove(compound);
    // Newcomers take over the places in memory.
    let successor = world.add(Compound::new().user_data(7))?;
    world.add(block(0.0, 0.0).user_data(7).compound(successor))?;
    assert_eq!(ends.count(), 0, "it is the next step that delivers");
    run(&mut world, 1)?;
    let ends = ends.take();
    let expected = [(pair(shape, zone), [1, 9]), (pair(body, zone), [2, 9]), (pair(compound, zone), [3, 9])];
    assert_eq!(sorted(ends.iter().map(|end| (end.interactors(), end.interactor_user_data()))), expected);
    for end in ends {
        assert_eq!((end.shapes()[0], end.bodies()), (shape, [body, zone]));
        assert_eq!((end.shape_user_data(), end.body_user_data()), ([1, 0], [2, 9]));
        assert_eq!(end.step(), world.steps());
    }
    Ok(())
}

fn a_collision_begins_with_its_point_normal_and_speed<D: Planar>() -> Outcome {
    for (speed, restitution) in [(0.5, 0.0), (4.0, 0.0), (4.0, 0.8), (150.0, 0.5)] {
        let mut world = space::<D>()?;
        world.add(ground().tag(GREEN))?;
        let ball = Shape::ball(0.25).restitution(restitution);
        world.add(Body::dynamic().at(D::xy(3.0, 0.6)).velocity(D::xy(0.0, -speed)).shape(ball))?;
        let begins = record(&mut world, Listener::begin(Collision).between(GREEN, Tag::ANY_BODY));
        run(&mut world, 60)?;
        let begin = begins.only();
        assert_at(D::flat(begin.normal().unwrap()), [0.0, 1.0], 1e-4);
        assert_near(begin.speed(), speed, 0.01 * speed);
        assert_at(D::flat(begin.point().unwrap()), [3.0, 0.0], 0.03);
    }
    Ok(())
}

fn a_fluid_begins_with_its_entry_speed<D: Planar>() -> Outcome {
    let mut world = space::<D>()?;
    world.add(pool(Fluid::WATER))?;
    world.add(block(0.0, 1.01).velocity(D::xy(3.0, -4.0)))?;
    let begins = record(&mut world, Listener::begin(Interaction::Fluid));
    run(&mut world, 30)?;
    let begin = begins.only();
    assert_near(begin.speed(), 5.0, 1e-3);
    // It has sunk for no longer than a step.
    assert_at(D::flat(begin.point().unwrap()), [0.4, 0.0], 5.0 * DT);
    Ok(())
}

fn a_near_miss_is_no_collision<D: Planar>() -> Outcome {
    for (gap, expected) in [(0.012, 0), (0.003, 1)] {
        let mut world = space::<D>()?;
        world.add(Body::fixed().shape(cube()))?;
        world.add(Body::dynamic().at(D::xy(-2.0, 0.75 + gap)).velocity(D::xy(3.0, 0.0)).shape(Shape::ball(0.25)))?;
        let logs = [Listener::begin(Collision), Listener::end(Collision)].map(|terms| record(&mut world, terms));
        run(&mut world, 80)?;
        assert_eq!(logs.map(|log| log.count()), [expected; 2], "with a gap of {gap}");
    }
    Ok(())
}

fn a_fast_body_trips_a_thin_sensor_once<D: Planar>() -> Outcome {
    let mut world = space::<D>()?;
    world.add(Body::fixed().shape(D::slab(0.01, 2.0).sensor(true)))?;
    world.add(Body::dynamic().at(D::xy(-3.0, 0.0)).velocity(D::xy(120.0, 0.0)).shape(Shape::ball(0.1)))?;
    let log = Log::new();
    log.note(&mut world, Listener::begin(Sensor), Phase::Begin);
    log.note(&mut world, Listener::end(Sensor), Phase::End);
    run(&mut world, 5)?;
    assert_eq!(log.take(), [Phase::Begin, Phase::End]);
    Ok(())
}

fn the_list_of_events_can_be_walked_while_changing_the_world<D: Planar>() -> Outcome {
    let mut world = space::<D>()?;
    let zone = world.add(zone())?;
    let coins = [world.add(block(-2.0, 0.0))?, world.add(block(2.0, 0.0))?];
    run(&mut world, 1)?;
    for event in world.events() {
        assert_eq!((event.phase(), event.bodies()[0]), (Phase::Begin, zone));
        assert!(world.remove(event.bodies()[1]));
    }
    run(&mut world, 1)?;
    let ends: Vec<_> = world.events().iter().map(|event| (event.phase(), event.bodies()[1])).collect();
    assert_eq!(ends, coins.map(|coin| (Phase::End, coin)));
    run(&mut world, 1)?;
    assert_eq!(world.events(), []);
    Ok(())
}

fn threads_change_neither_the_events_nor_their_order<D: Planar>() -> Outcome {
    let [alone, shared] = [1, 3].map(|threads| {
        let mut world = earth::<D>()?;
        world.set_threads(threads);
        world.add(ground())?;
        world.add(zone())?;
        world.add(pool(Fluid::WATER).at(D::xy(50.0, -18.0)))?;
        for place in 0..600_u16 {
            let (column, row) = (f32::from(place % 60), f32::from(place / 60));
            world.add(block(1.2 * column + 0.05 * row - 36.0, 0.6 + 1.1 * row).velocity(D::xy(0.0, -20.0)))?;
        }
        // The answers depend on the order of the questions.
        let mut answers = [Answer::Accept, Answer::IgnoreOnce, Answer::AcceptOnce].into_iter().cycle();
        world.listen_pre(PreListener::new(Collision), move |_, _| answers.next());
        let log = Log::new();
        for listener in [Listener::begin(None), Listener::end(None)] {
            let log = log.share();
            world.listen(listener, move |_, event| log.push(event.clone()));
        }
        run(&mut world, 30).map(|()| (log.take(), world.state_hash()))
    });
    let (alone, shared) = (alone?, shared?);
    assert!(alone.0.len() > 600 && alone == shared);
    Ok(())
}
