//! The step of 1,000 awake bodies, alone and beside a million shapes that do not move.

use scruff::{Body, Dim, Error, World};
use scruff_benches::{cube, median_steps, point, slab};

const AWAKE: usize = 1000;
/// The idle shapes are a square of this many by this many.
const SIDE: usize = 1000;

pub fn measure<D: Dim>() -> Result<(), Error> {
    let statics = beside::<D>(Body::fixed)?;
    let sleepers = beside::<D>(|| Body::dynamic().asleep(true))?;
    let times = median_steps([stacks()?, statics, sleepers]);
    for (name, time) in ["alone", "static", "sleeping"].into_iter().zip(times) {
        println!("{}D {name},{}", D::DIM, time.as_secs_f64());
    }
    Ok(())
}

/// Stacks of five boxes that never sleep.
fn stacks<D: Dim>() -> Result<World<D>, Error> {
    let mut world = World::new();
    world.set_threads(1);
    world.add(slab(|shape| shape))?;
    for index in 0..AWAKE {
        let place = point::<D>(2.0 * (index / 5) as f32 - 200.0, 0.5 + (index % 5) as f32, 0.0);
        world.add(Body::dynamic().at(place).can_sleep(false).shape(cube()))?;
    }
    Ok(world)
}

/// The stacks, with a field of idle boxes that begins a few metres above them.
fn beside<D: Dim>(idler: impl Fn() -> Body<D>) -> Result<World<D>, Error> {
    let mut world = stacks()?;
    for index in 0..SIDE * SIDE {
        let [x, row] = [index % SIDE, index / SIDE].map(|place| 2.0 * place as f32);
        let (y, z) = if D::DIM == 2 { (row, 0.0) } else { (0.0, row - SIDE as f32) };
        world.add(idler().at(point::<D>(x - SIDE as f32, 8.0 + y, z)).shape(cube()))?;
    }
    Ok(world)
}
