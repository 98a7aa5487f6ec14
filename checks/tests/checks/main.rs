//! The same bits on any threads and instructions; many worlds at once; flat memory; bad layouts; the order of modules.

mod allocation;
mod coverage;
mod layers;

use rayon::prelude::*;
use scruff::{Body, D2, D3, Dim, Error, Settings, Shape, World};
use scruff_checks::{digests, point};

fn run<D: Dim>(world: &mut World<D>, steps: usize) -> Result<(), Error> {
    (0..steps).try_for_each(|_| world.step(1.0 / 60.0).map(drop))
}

fn cube<D: Dim>() -> Shape<D> {
    Shape::cuboid(point::<D>(0.5, 0.5, 0.5))
}

fn ground<D: Dim>(threads: usize) -> Result<World<D>, Error> {
    let mut world = World::with_settings(Settings::new().sleep(false))?;
    world.set_threads(threads);
    world.add(Body::fixed().shape(Shape::half_space(point::<D>(0.0, 1.0, 0.0))))?;
    Ok(world)
}

fn pyramid<D: Dim>(rows: usize, threads: usize) -> Result<World<D>, Error> {
    let mut world = ground(threads)?;
    for (row, column) in (0..rows).flat_map(|row| (0..rows - row).map(move |column| (row as f32, column as f32))) {
        world.add(Body::dynamic().at(point::<D>(column + 0.5 * row, 0.5 + row, 0.0)).shape(cube()))?;
    }
    Ok(world)
}

#[test]
fn digests_are_golden_on_any_threads_and_instructions() -> Result<(), Error> {
    for (threads, baseline_simd) in [(1, false), (3, false), (2, true)] {
        assert_eq!(digests(threads, baseline_simd)?, include_str!("../../golden.txt"), "{threads} threads");
    }
    Ok(())
}

#[test]
fn sixty_four_worlds_share_a_pool_of_two_threads() -> Result<(), Error> {
    let hash = |threads| {
        let mut world = pyramid::<D3>(30, threads)?;
        run(&mut world, 3).map(|()| world.state_hash())
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().expect("two threads can be started");
    let hashes: Result<Vec<u64>, Error> = pool.install(|| (0..64).into_par_iter().map(|_| hash(2)).collect());
    assert_eq!(hashes?, [hash(1)?; 64]);
    Ok(())
}

#[test]
fn memory_stays_flat_through_a_million_steps_of_coming_and_going() -> Result<(), Error> {
    let (mut world, mut bodies) = (ground::<D2>(1)?, std::collections::VecDeque::with_capacity(4));
    let mut churn = |steps: usize| {
        for step in 0..steps {
            bodies.push_back(world.add(Body::dynamic().at([0.9 * (step % 4) as f32, 0.5]).shape(cube()))?);
            if bodies.len() > 2 {
                assert!(bodies.pop_front().is_some_and(|body| world.remove(body)));
            }
            world.step(1.0 / 60.0)?;
        }
        Ok::<(), Error>(())
    };
    churn(1000)?;
    let mut outcome = Ok(());
    assert_eq!(allocation_counter::measure(|| outcome = churn(1_000_000)).bytes_current, 0);
    outcome
}

#[test]
fn a_plank_bears_five_thousand_bodies() -> Result<(), Error> {
    let mut world = ground::<D3>(2)?;
    let plank =
        world.add(Body::dynamic().at([0.0, 0.5, 0.0]).shape(Shape::cuboid([110.0, 0.5, 60.0]).density(10.0)))?;
    for index in 0..5000 {
        world.add(
            Body::dynamic()
                .at([2.0 * (index % 100) as f32 - 99.0, 1.5, 2.0 * (index / 100) as f32 - 49.0])
                .shape(cube()),
        )?;
    }
    run(&mut world, 10)?;
    let loads = world.bodies().filter(|body| body.mass() > 0.0 && body.id() != plank);
    assert_eq!(loads.filter(|body| (body.position().y - 1.5).abs() < 0.01).count(), 5000);
    assert_eq!(world.validate(), Ok(()));
    Ok(())
}

#[test]
fn a_body_rests_on_ten_thousand_shapes_of_its_own() -> Result<(), Error> {
    let mut world = ground::<D3>(2)?;
    let tiles = (0..10_000).map(|index| cube().at([(index % 100) as f32, 0.0, (index / 100) as f32]));
    let raft = world.add(Body::dynamic().at([0.0, 0.5, 0.0]).shapes(tiles))?;
    run(&mut world, 5)?;
    assert!((world.body(raft)?.position().y - 0.5).abs() < 0.01);
    assert_eq!(world.validate(), Ok(()));
    Ok(())
}

/// `checks/unsafe-code` relies on this to have threads share bodies, both by colour and by group.
#[test]
fn groups_and_colours_give_the_same_bits_on_three_threads() -> Result<(), Error> {
    let hash = |threads| {
        let mut world = pyramid::<D3>(50, threads)?;
        for index in 0..1000 {
            world.add(Body::dynamic().at([2.0 * index as f32, 0.5, 5.0]).shape(cube()))?;
        }
        run(&mut world, 5).map(|()| world.state_hash())
    };
    assert_eq!(hash(3)?, hash(1)?);
    Ok(())
}

#[test]
fn balls_at_one_point_take_memory_in_proportion_to_their_pairs() -> Result<(), Error> {
    let pairs_of = |balls: u64| balls * (balls - 1) / 2;
    let mut world = World::<D3>::new();
    world.set_threads(1);
    for _ in 0..500 {
        world.add(Body::dynamic().shape(Shape::ball(0.5)))?;
    }
    let mut contacts = Ok(0);
    let peak =
        allocation_counter::measure(|| contacts = world.step(1.0 / 60.0).map(|report| report.contacts)).bytes_max;
    assert_eq!(contacts? as u64, pairs_of(500));
    assert!(peak / pairs_of(500) * pairs_of(2000) < 2 << 30, "{peak} bytes");
    assert!(world.bodies().all(|ball| ball.position().norm() < 1.0));
    Ok(())
}

/// A belt makes one group of all that it carries, so one box far from the balls has them solved in full rows.
#[test]
fn short_rows_give_the_bits_of_full_ones() -> Result<(), Error> {
    let hashes = |boxes: usize| {
        let mut world = World::<D3>::new();
        world.add(Body::kinematic().velocity([0.1, 0.0, 0.0]).shape(Shape::cuboid([200.0, 0.5, 200.0])))?;
        let ball = Shape::ball(0.5).restitution(0.5).rolling_resistance(0.1);
        let places = (0..600).map(|index| [index % 10, index / 100, index / 10 % 10].map(|place| place as f32));
        let balls = places.map(|[x, y, z]| Body::dynamic().at([x + 0.1 * y, 1.0 + y, z]).shape(ball.clone()));
        let balls = balls.map(|ball| world.add(ball)).collect::<Result<Vec<_>, _>>()?;
        for _ in 0..boxes {
            world.add(Body::dynamic().at([100.0, 1.0, 0.0]).shape(cube()))?;
        }
        run(&mut world, 60)?;
        balls.into_iter().map(|ball| Ok(world.body(ball)?.state_hash())).collect::<Result<Vec<_>, Error>>()
    };
    assert_eq!(hashes(0)?, hashes(1)?);
    Ok(())
}
