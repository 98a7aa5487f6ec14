//! Wake, sleep and break.

use crate::support::*;
use scruff::Status::{Break, Sleep, Wake};
use scruff::*;

in_both_dimensions!(
    bodies_and_joints_sleep_and_wake_with_their_island,
    being_added_or_copied_is_not_a_wake,
    only_dynamic_bodies_that_remain_are_heard_to_wake,
    status_listeners_select_by_tag_and_go_by_precedence,
    interactions_come_first_then_break_wake_and_sleep,
    a_sensor_neither_wakes_a_body_nor_keeps_it_awake,
);

fn record_statuses<D: Dim>(world: &mut World<D>) -> Log<(Status, Subject)> {
    let log = Log::new();
    for status in [Sleep, Wake, Break] {
        let log = log.share();
        world.listen_status(StatusListener::new(status), move |_, event| log.push((event.status(), event.subject())));
    }
    log
}

fn bodies_and_joints_sleep_and_wake_with_their_island<D: Planar>() -> Outcome {
    let mut world = earth::<D>()?;
    world.add(ground())?;
    let [left, right, top, apart] =
        [(0.0, 0.5), (2.0, 0.5), (2.0, 1.5), (9.0, 0.5)].map(|(x, y)| world.add(block(x, y)).unwrap());
    let joint = world.add(Joint::weld(left, right, D::xy(1.0, 0.5)))?;
    let island = [Subject::Body(left), Subject::Body(right), Subject::Body(top), Subject::Joint(joint)];
    let log = record_statuses(&mut world);
    run(&mut world, SETTLE)?;
    assert_eq!(sorted(log.take()), sorted(island.into_iter().chain([Subject::Body(apart)]).map(|one| (Sleep, one))));

    world.body_mut(left)?.wake();
    world.body_mut(top)?.wake();
    run(&mut world, 1)?;
    assert_eq!(log.take(), island.map(|subject| (Wake, subject)));
    assert_eq!(world.status_events().iter().map(StatusEvent::subject).collect::<Vec<_>>(), island);
    run(&mut world, SETTLE)?;
    assert_eq!(log.take(), island.map(|subject| (Sleep, subject)));
    Ok(())
}

fn being_added_or_copied_is_not_a_wake<D: Planar>() -> Outcome {
    let mut world = space::<D>()?;
    let log = record_statuses(&mut world);
    let mut compound = Compound::new();
    let [left, right] = [0.0, 2.0].map(|x| compound.add_body(block(x, 0.0)));
    compound.add_joint(Joint::weld(left, right, D::xy(1.0, 0.0)));
    let compound = world.add(compound)?;
    run(&mut world, SETTLE)?;
    assert_eq!(log.take().iter().map(|(status, _)| *status).collect::<Vec<_>>(), [Sleep; 3]);

    let copy = world.compound_mut(compound)?.copy()?;
    world.compound_mut(copy)?.translate(D::xy(0.0, 5.0))?;
    run(&mut world, 2)?;
    assert_eq!(log.take(), []);
    Ok(())
}

fn only_dynamic_bodies_that_remain_are_heard_to_wake<D: Planar>() -> Outcome {
    let mut world = earth::<D>()?;
    world.add(ground())?;
    let [bottom, top, frozen] = [(0.0, 0.5), (0.0, 1.5), (5.0, 0.5)].map(|(x, y)| world.add(block(x, y)).unwrap());
    let lift = world.add(Body::kinematic().at(D::xy(10.0, 5.0)).velocity(D::xy(0.0, 1.0)).shape(cube()))?;
    run(&mut world, SETTLE)?;
    let log = record_statuses(&mut world);
    world.remove(bottom);
    world.body_mut(frozen)?.set_body_type(BodyType::Static)?;
    world.body_mut(lift)?.set_velocity(D::xy(0.0, 0.0))?;
    run(&mut world, 2 * SETTLE)?;
    assert_eq!(log.take(), [(Wake, Subject::Body(top)), (Sleep, Subject::Body(top))]);
    Ok(())
}

fn status_listeners_select_by_tag_and_go_by_precedence<D: Planar>() -> Outcome {
    let mut world = space::<D>()?;
    let red = world.add(block(0.0, 0.0).tag(RED).user_data(1))?;
    let plain = world.add(block(2.0, 0.0).user_data(2))?;
    world.add(Joint::weld(red, plain, D::xy(1.0, 0.0)).tag(RED).user_data(3))?;
    let log = Log::new();
    let selectors = [
        ("red", Selector::from(RED), 1),
        ("not red", Selector::from(Tag::ANY_BODY).excluding(RED), 0),
        ("joint", Tag::ANY_JOINT.into(), 0),
    ];
    for (name, selector, precedence) in selectors {
        let (log, listener) = (log.share(), StatusListener::new(Sleep).of(selector).precedence(precedence));
        world.listen_status(listener, move |_, event| log.push((name, event.user_data())));
    }
    run(&mut world, SETTLE)?;
    assert_eq!(log.take(), [("red", 1), ("not red", 2), ("joint", 3), ("red", 3)]);
    Ok(())
}

fn interactions_come_first_then_break_wake_and_sleep<D: Planar>() -> Outcome {
    let mut world = earth::<D>()?;
    let ground = world.add(ground())?;
    let early = world.add(block(0.0, 9.0).gravity_scale(0.0))?;
    run(&mut world, 1)?;
    let late = world.add(block(3.0, 9.0).gravity_scale(0.0))?;
    while !world.body(early)?.is_asleep() && world.steps() < 200 {
        run(&mut world, 1)?;
    }

    let log = Log::new();
    for status in [Sleep, Wake, Break] {
        let log = log.share();
        world.listen_status(StatusListener::new(status), move |_, event| log.push(Some((status, event.subject()))));
    }
    log.note(&mut world, Listener::begin(Interaction::Collision), None);
    world.body_mut(early)?.wake();
    world.add(block(6.0, 0.5))?;
    let load = world.add(block(9.0, 9.0))?;
    let joint = world.add(Joint::weld(ground, load, D::xy(9.0, 9.0)).break_force(0.1 * GRAVITY))?;
    run(&mut world, 1)?;
    let statuses = [(Break, Subject::Joint(joint)), (Wake, Subject::Body(early)), (Sleep, Subject::Body(late))];
    assert_eq!(log.take(), [&[None], &statuses.map(Some)[..]].concat());
    assert_eq!(world.joint(joint).err(), Some(Error::StaleJoint(joint)));
    Ok(())
}

fn a_sensor_neither_wakes_a_body_nor_keeps_it_awake<D: Planar>() -> Outcome {
    let mut world = space::<D>()?;
    let block = world.add(block(0.0, 0.0))?;
    let scanner =
        |x| Body::kinematic().at(D::xy(x, 0.0)).velocity(D::xy(2.0, 0.0)).shape(D::slab(2.0, 2.0).sensor(true));
    world.add(scanner(0.0))?;
    world.add(scanner(-6.0))?;
    let statuses = record_statuses(&mut world);
    let logs = [Listener::begin(None), Listener::end(None)].map(|listener| record(&mut world, listener));
    run(&mut world, 300)?;
    assert_eq!(statuses.take(), [(Sleep, Subject::Body(block))]);
    assert_eq!(logs.map(|log| log.count()), [2, 2]);
    Ok(())
}
