//! What changing a level costs: pooling bodies, and editing terrain.

use scruff::d3::{Body, BodyId, Error, Shape, World};
use scruff_benches::{after, cube, median_steps, pyramid, slab};
use std::time::{Duration, Instant};

const POOL: usize = 2000;

/// The least time of several tries.
fn least(mut work: impl FnMut(usize) -> Result<(), Error>) -> Result<Duration, Error> {
    (0..50).try_fold(Duration::MAX, |least, round| {
        let start = Instant::now();
        work(round).map(|()| least.min(start.elapsed()))
    })
}

fn resting(index: usize) -> Body {
    Body::dynamic().at([2.0 * (index % 50) as f32 + 10.0, 0.5, 2.0 * (index / 50) as f32 + 10.0]).shape(cube())
}

fn pooling() -> Result<(), Error> {
    let mut world = World::new();
    world.set_threads(1);
    world.add(slab(|shape| shape))?;
    let mut pool = (0..POOL).map(|index| world.add(resting(index))).collect::<Result<Vec<BodyId>, _>>()?;
    let mut world = after(5, world);
    let toggle = least(|_| {
        let mut set =
            |enabled| pool.iter().try_for_each(|&id| world.body_mut(id).map(|mut it| it.set_enabled(enabled)));
        set(false).and_then(|()| set(true))
    })?;
    let renew = least(|_| {
        pool.iter().for_each(|&id| _ = world.remove(id));
        pool.iter_mut().enumerate().try_for_each(|(index, id)| world.add(resting(index)).map(|new| *id = new))
    })?;
    let [toggle, renew] = [toggle, renew].map(|time| time / POOL as u32);
    println!("a body off and on: {toggle:.1?}; removed and added: {renew:.1?}");

    let mut stocked = pyramid(20)?;
    (0..100_000).try_for_each(|_| stocked.add(resting(0).enabled(false)).map(drop))?;
    let [alone, beside] = median_steps([pyramid(20)?, stocked]);
    println!("a pyramid's step: {alone:.1?}; beside 100,000 disabled bodies: {beside:.1?}");
    Ok(())
}

fn craters() -> Result<(), Error> {
    for columns in [257, 2049] {
        let mut world = World::new();
        let land = world.add(Body::fixed())?;
        let size = [(columns - 1) as f32; 2];
        let terrain = world.add_shape(land, Shape::heightfield(&vec![0.0; columns * columns], columns, size))?;
        (0..POOL).try_for_each(|index| world.add(resting(index)).map(drop))?;
        let mut world = after(90, world);
        for side in [8, 80] {
            let depths = [-1.0, 0.0].map(|depth| vec![depth; side * side]);
            let time = least(|round| world.shape_mut(terrain)?.set_heights([5, 5], side, &depths[round % 2]))?;
            println!("{side} × {side} of {columns} × {columns} heights, away from {POOL} crates: {time:.1?}");
        }
    }
    Ok(())
}

fn main() -> Result<(), Error> {
    pooling().and_then(|()| craters())
}
