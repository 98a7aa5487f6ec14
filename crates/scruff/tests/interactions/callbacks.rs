//! What a callback may do to the world, and the handler of one step.

use crate::support::*;
use scruff::Interaction::{Collision, Sensor};
use scruff::*;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, OnceLock};

in_both_dimensions!(
    a_callback_may_remove_what_it_was_told_about,
    a_callback_may_remove_itself_and_others,
    a_listener_added_by_a_callback_hears_from_the_next_step,
    a_callback_may_clear_the_world,
    stepping_inside_a_callback_is_an_error,
    a_panic_in_a_callback_leaves_a_usable_world,
    a_handler_borrows_its_state_for_one_step,
    a_world_with_listeners_is_send_and_sync,
);

fn three_in_a_zone<D: Planar>() -> Result<World<D>, Error> {
    let mut world = space::<D>()?;
    world.add(zone())?;
    for x in [-2.0, 0.0, 2.0] {
        world.add(block(x, 0.0).tag(RED))?;
    }
    Ok(world)
}

fn a_callback_may_remove_what_it_was_told_about<D: Planar>() -> Outcome {
    let mut world = three_in_a_zone::<D>()?;
    let listener = Listener::begin(Sensor).between(RED, Tag::ANY_BODY);
    world.listen(listener.clone(), |world, event| assert!(world.remove(event.bodies()[0])));
    let begins = record(&mut world, listener);
    let ends = record(&mut world, Listener::end(Sensor).between(RED, Tag::ANY_BODY));
    run(&mut world, 1)?;
    let begun = begins.pairs();
    assert_eq!((begun.len(), ends.count(), world.bodies().count()), (3, 0, 1));
    run(&mut world, 1)?;
    assert_eq!(ends.pairs(), begun);
    Ok(())
}

fn a_callback_may_remove_itself_and_others<D: Planar>() -> Outcome {
    let mut world = three_in_a_zone::<D>()?;
    let (log, own_id) = (Log::new(), Arc::new(OnceLock::new()));
    let victim = log.note(&mut world, Listener::begin(Sensor).precedence(1), "victim");
    log.note(&mut world, Listener::begin(Sensor).precedence(2), "bystander");
    let (writer, id) = (log.share(), Arc::clone(&own_id));
    let once = world.listen(Listener::begin(Sensor), move |world, _| {
        writer.push("once");
        assert!(world.remove(*id.get().unwrap()) && world.remove(victim));
    });
    own_id.set(once).unwrap();
    run(&mut world, 2)?;
    assert_eq!(log.take(), ["once", "bystander", "bystander", "bystander"]);
    assert_eq!(Arc::strong_count(&own_id), 1, "the closure has been dropped");
    Ok(())
}

fn a_listener_added_by_a_callback_hears_from_the_next_step<D: Planar>() -> Outcome {
    let mut world = three_in_a_zone::<D>()?;
    let log = Log::new();
    let writer = log.share();
    world.listen(Listener::begin(Sensor), move |world, _| _ = writer.note(world, Listener::ongoing(Sensor), ()));
    run(&mut world, 1)?;
    assert_eq!(log.count(), 0);
    run(&mut world, 1)?;
    assert_eq!(log.count(), 3 * 3);
    Ok(())
}

fn a_callback_may_clear_the_world<D: Planar>() -> Outcome {
    let mut world = three_in_a_zone::<D>()?;
    world.listen(Listener::begin(Sensor), |world, _| world.clear());
    let logs = [Listener::begin(Sensor), Listener::end(Sensor)].map(|listener| record(&mut world, listener));
    run(&mut world, 3)?;
    assert_eq!((logs.map(|log| log.count()), world.bodies().count()), ([3, 3], 0));
    Ok(())
}

fn stepping_inside_a_callback_is_an_error<D: Planar>() -> Outcome {
    let mut world = three_in_a_zone::<D>()?;
    let log = Log::new();
    let writer = log.share();
    world.listen(Listener::begin(Sensor), move |world, _| writer.push(world.step(DT).err()));
    run(&mut world, 2)?;
    let refused = |error| matches!(error, Some(Error::InsideCallback { call: "step", .. }));
    assert!(log.take().into_iter().map(refused).eq([true; 3]));
    assert_eq!(world.steps(), 2);
    Ok(())
}

fn a_panic_in_a_callback_leaves_a_usable_world<D: Planar>() -> Outcome {
    let build = || {
        let mut world = earth::<D>()?;
        world.add(ground())?;
        world.add(block(0.0, 0.5).velocity(D::xy(3.0, 0.0))).map(|_| world)
    };
    let mut calm = build()?;
    run(&mut calm, 10)?;
    for in_pre in [false, true] {
        let mut world = build()?;
        let fail_once = |world: &World<D>| (world.steps() == 1).then(|| resume_unwind(Box::new("oops")));
        match in_pre {
            true => world.listen_pre(PreListener::new(Collision), move |world, _| fail_once(world)),
            false => world.listen(Listener::ongoing(Collision), move |world, _| _ = fail_once(world)),
        };
        let later = record(&mut world, Listener::ongoing(Collision));
        let panic = catch_unwind(AssertUnwindSafe(|| world.step(DT))).unwrap_err();
        assert_eq!(panic.downcast_ref(), Some(&"oops"));
        run(&mut world, 9)?;
        assert_eq!((later.count(), world.state_hash()), (10, calm.state_hash()));
    }
    Ok(())
}

/// Lets red bodies fall through everything.
struct Referee<'a>(&'a mut Vec<String>);

impl<D: Dim> Handler<D> for Referee<'_> {
    fn event(&mut self, world: &mut World<D>, event: &Event<D>) {
        assert!(matches!(world.step(DT).err(), Some(Error::InsideCallback { call: "step", .. })));
        self.0.push(format!("{:?} {}", event.phase(), event.body_user_data()[1]));
    }

    fn status(&mut self, _: &mut World<D>, event: &StatusEvent) {
        self.0.push(format!("{:?} {}", event.status(), event.user_data()));
    }

    fn pre_listener(&self) -> Option<PreListener> {
        Some(PreListener::new(Collision).between(RED, Tag::ANY_BODY))
    }

    fn pre(&mut self, _: &World<D>, pre: &mut Pre<D>) -> Option<Answer> {
        self.0.push(format!("Pre {}", pre.interactor_user_data()[0]));
        Some(Answer::Ignore)
    }
}

fn a_handler_borrows_its_state_for_one_step<D: Planar>() -> Outcome {
    let mut world = earth::<D>()?;
    world.add(ground())?;
    world.add(block(-2.0, 0.5).user_data(1).tag(RED))?;
    world.add(block(2.0, 0.5).user_data(2))?;
    let mut heard = Vec::new();
    for _ in 0..SETTLE {
        world.step_with(DT, &mut Referee(&mut heard))?;
    }
    assert_eq!(heard[..3], ["Pre 1", "Begin 1", "Begin 2"]);
    assert_eq!(sorted(&heard[3..]), ["End 1", "Sleep 2"]);

    let unrefereed = world.add(block(-2.0, 0.5).tag(RED))?;
    run(&mut world, 30)?;
    assert_near(position(&world, unrefereed)?.y, 0.5, 0.01);
    Ok(())
}

fn a_world_with_listeners_is_send_and_sync<D: Planar>() -> Outcome {
    let mut world = three_in_a_zone::<D>()?;
    let begins = record(&mut world, Listener::begin(Sensor));
    std::thread::scope(|scope| scope.spawn(|| run(&mut world, 1)).join().unwrap())?;
    let listed = std::thread::scope(|scope| scope.spawn(|| world.events().len()).join().unwrap());
    assert_eq!((begins.count(), listed), (3, 3));
    Ok(())
}
