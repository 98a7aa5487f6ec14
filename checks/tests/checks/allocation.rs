//! What steady stepping allocates.

use crate::{pyramid, run};
use allocation_counter::measure;
use scruff::{Answer, Compound, D2, D3, Dim, Error, Listener, PreListener, Tag, World};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const STEPS: usize = 50;

fn settled<D: Dim>(rows: usize, threads: usize) -> Result<World<D>, Error> {
    let mut world = pyramid(rows, threads)?;
    run(&mut world, 200).map(|()| world)
}

/// Those of the calling thread.
fn allocations<D: Dim>(world: &mut World<D>) -> u64 {
    measure(|| run(world, STEPS).unwrap()).count_total
}

#[test]
fn steady_stepping_allocates_nothing_on_one_thread() -> Result<(), Error> {
    assert_eq!((allocations(&mut settled::<D2>(25, 1)?), allocations(&mut settled::<D3>(25, 1)?)), (0, 0));
    Ok(())
}

fn allocations_with_listeners<D: Dim>() -> Result<u64, Error> {
    let (mut world, heard) = (settled::<D>(20, 1)?, Arc::new(AtomicU64::new(0)));
    let bodies: Vec<_> = world.bodies().map(|body| body.id()).collect();
    for members in bodies.chunks(10) {
        let compound = world.add(Compound::new())?;
        members.iter().try_for_each(|&body| world.body_mut(body)?.set_compound(Some(compound)))?;
    }
    for level in [Tag::ANY_SHAPE, Tag::ANY_BODY, Tag::ANY_COMPOUND] {
        for listener in [Listener::begin(None), Listener::ongoing(None), Listener::end(None)] {
            let heard = heard.clone();
            world.listen(listener.between(level, level), move |_, event| {
                heard.fetch_add(event.arbiters().len() as u64, Relaxed);
            });
        }
        world.listen_pre(PreListener::new(None).between(level, level), |_, _| Some(Answer::AcceptOnce));
    }
    run(&mut world, 2 * STEPS)?;
    heard.store(0, Relaxed);
    let count = allocations(&mut world);
    assert!(heard.load(Relaxed) > (2 * STEPS * bodies.len()) as u64, "each box rests on another, at two levels");
    Ok(count)
}

#[test]
fn nor_does_it_with_listeners_at_every_level() -> Result<(), Error> {
    assert_eq!((allocations_with_listeners::<D2>()?, allocations_with_listeners::<D3>()?), (0, 0));
    Ok(())
}

/// Those of all the threads of a new pool in which the steps are taken.
fn allocations_in_a_pool(rows: usize) -> Result<u64, Error> {
    let (mut world, count) = (settled::<D2>(rows, 2)?, AtomicU64::new(0));
    let counted = |thread: rayon::ThreadBuilder| _ = count.fetch_add(measure(|| thread.run()).count_total, Relaxed);
    let builder = rayon::ThreadPoolBuilder::new().num_threads(2);
    builder.build_scoped(counted, |pool| pool.install(|| run(&mut world, STEPS))).expect("threads can be started")?;
    Ok(count.into_inner())
}

/// A job box calls a helper back that has left for want of work, so their number varies with the machine's load.
/// No stage makes more than one.
#[test]
fn on_two_threads_it_allocates_a_few_job_boxes_whatever_the_size() -> Result<(), Error> {
    for rows in [35, 100] {
        let count = allocations_in_a_pool(rows)?;
        assert!(count < 20 * STEPS as u64, "{count} allocations with {rows} rows");
    }
    Ok(())
}
