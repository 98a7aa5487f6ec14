use crate::showcase::{SLEEPER, find, showcase};
use crate::support::*;
use scruff::*;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

in_both_dimensions!(
    rolling_back_every_tick_ends_where_a_plain_run_does,
    saving_and_restoring_allocate_nothing,
    a_restore_brings_back_broken_joints_and_hands_out_the_same_ids,
    listeners_outlast_a_restore_but_cannot_call_it,
    a_fork_goes_on_alike_and_the_first_difference_is_named,
);

/// Drops a body in most ticks and removes one in some. A wrong `guess` stands for an input that came late.
pub fn tick<D: Space>(world: &mut World<D>, guess: u64) -> Result<(), Error> {
    let mut random = fastrand::Rng::with_seed(world.steps() + (guess << 32));
    if random.u8(..3) > 0 {
        let at = D::point([3.0 * random.f32(), 3.0 + random.f32(), random.f32()]);
        world.add(Body::dynamic().at(at).shape(solids(0.3)[random.usize(..8)].clone()).user_data(1))?;
    }
    let dropped: Vec<_> = world.bodies().filter(|body| body.user_data() == 1).map(|body| body.id()).collect();
    if dropped.len() > random.usize(..40) {
        world.remove(dropped[random.usize(..dropped.len())]);
    }
    world.step(DT).map(drop)
}

fn rolling_back_every_tick_ends_where_a_plain_run_does<D: Space>() -> Result<(), Error> {
    const DEPTH: usize = 8;
    let (mut plain, mut rolled) = (showcase::<D>()?, showcase::<D>()?);
    let mut confirmed = rolled.snapshot();
    for _ in 0..120 {
        (0..DEPTH).try_for_each(|_| tick(&mut rolled, 1))?;
        rolled.restore(&confirmed)?;
        tick(&mut rolled, 0)?;
        rolled.snapshot_into(&mut confirmed);

        tick(&mut plain, 0)?;
        assert_eq!(rolled.state_hash(), plain.state_hash(), "in step {}", plain.steps());
        assert_eq!((rolled.events(), rolled.status_events()), (plain.events(), plain.status_events()));
    }
    Ok(())
}

fn saving_and_restoring_allocate_nothing<D: Space>() -> Result<(), Error> {
    let mut world = showcase::<D>()?;
    let start = world.snapshot();
    let mut ring = VecDeque::from(vec![Snapshot::default(); 4]);
    let mut play = |world: &mut World<D>| -> Result<u64, Error> {
        let mut allocations = allocation_counter::measure(|| world.restore(&start).unwrap()).count_total;
        for _ in 0..40 {
            tick(world, 0)?;
            ring.rotate_left(1);
            allocations += allocation_counter::measure(|| world.snapshot_into(&mut ring[0])).count_total;
        }
        Ok(allocations)
    };
    assert!(play(&mut world)? > 0, "the buffers start empty");
    assert_eq!(play(&mut world)?, 0);
    Ok(())
}

fn a_restore_brings_back_broken_joints_and_hands_out_the_same_ids<D: Space>() -> Result<(), Error> {
    let mut world = World::<D>::new();
    let (hook, load) = (world.add(Body::fixed())?, world.add(Body::dynamic().shape(cube(0.5)))?);
    let thread = world.add(Joint::weld(hook, load, xy::<D>(0.0, 0.0)).break_force(1.0))?;
    let snapshot = world.snapshot();
    world.step(DT)?;
    assert!(world.joint(thread).is_err() && world.remove(hook));
    let later = world.add(Body::dynamic())?;

    world.restore(&snapshot)?;
    assert!(world.joint(thread).is_ok() && world.body(hook).is_ok() && world.body(later).is_err());
    assert_eq!((world.steps(), world.status_events()), (0, vec![]));
    world.remove(hook);
    assert_eq!(world.add(Body::dynamic())?, later);
    Ok(())
}

fn listeners_outlast_a_restore_but_cannot_call_it<D: Space>() -> Result<(), Error> {
    let mut world = World::<D>::new();
    world.add(Body::fixed().shape(cube(1.0).sensor(true)))?;
    world.add(Body::dynamic().shape(cube(0.5)))?;
    let (snapshot, outcomes) = (world.snapshot(), Arc::new(Mutex::new(Vec::new())));
    let (inner, heard) = (snapshot.clone(), outcomes.clone());
    world.listen(Listener::begin(None), move |world, _| heard.lock().unwrap().push(world.restore(&inner)));
    for _ in 0..2 {
        world.step(DT)?;
        world.restore(&snapshot)?;
    }
    let refused = |outcome: &_| matches!(outcome, Err(Error::InsideCallback { call: "restore", .. }));
    assert!(outcomes.lock().unwrap().iter().map(refused).eq([true; 2]));
    Ok(())
}

fn a_fork_goes_on_alike_and_the_first_difference_is_named<D: Space>() -> Result<(), Error> {
    let mut world = showcase::<D>()?;
    let (mut fork, past) = (world.fork(), World::from_snapshot(&world.snapshot()));
    assert_eq!(past.first_difference(&world), None);
    assert_same_future(&mut world, &mut fork, 30)?;

    let (sleeper, last) = (find(&world, SLEEPER).id(), world.bodies().last().unwrap().id());
    fork.remove(last);
    assert_eq!([world.first_difference(&fork), fork.first_difference(&world)], [Some(last); 2]);
    fork.body_mut(sleeper)?.set_velocity(xy::<D>(1e-30, 0.0))?;
    assert_eq!(world.first_difference(&fork), Some(sleeper));
    Ok(())
}
