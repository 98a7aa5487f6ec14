//! Worlds to benchmark, written once for both dimensions. In 2D, z is dropped.

use scruff::{Body, Dim, Error, Joint, Settings, Shape, StepReport, World};
use scruff_math::{Linear, Vect};
use std::time::Duration;

/// The point `(x, y, z)`.
pub fn point<D: Dim>(x: f32, y: f32, z: f32) -> Vect<D> {
    Vect::<D>::from_fn(|axis| [x, y, z][axis])
}

/// One step of a sixtieth of a second.
pub fn step<D: Dim>(world: &mut World<D>) -> StepReport {
    world.step(1.0 / 60.0).expect("the step's length is valid")
}

/// `world` after `steps` steps.
pub fn after<D: Dim>(steps: usize, mut world: World<D>) -> World<D> {
    (0..steps).for_each(|_| _ = step(&mut world));
    world
}

/// The median step of each world, once it has settled. They take turns, so that noise hits all alike.
pub fn median_steps<D: Dim, const N: usize>(worlds: [World<D>; N]) -> [Duration; N] {
    let mut worlds = worlds.map(|world| (after(120, world), Vec::new()));
    for _ in 0..100 {
        for (world, times) in &mut worlds {
            times.extend((0..10).map(|_| step(world).total_time()));
        }
    }
    worlds.map(|(_, mut times)| {
        times.sort();
        times[times.len() / 2]
    })
}

/// An empty world on one thread in which nothing sleeps.
pub fn sleepless<D: Dim>() -> Result<World<D>, Error> {
    let mut world = World::with_settings(Settings::new().sleep(false))?;
    world.set_threads(1);
    Ok(world)
}

/// A box of 1 m.
pub fn cube<D: Dim>() -> Shape<D> {
    Shape::cuboid(point::<D>(0.5, 0.5, 0.5))
}

/// A static slab whose top is at 0, and which reaches 500 m each way.
pub fn slab<D: Dim>(dress: impl FnOnce(Shape<D>) -> Shape<D>) -> Body<D> {
    Body::fixed().at(point::<D>(0.0, -5.0, 0.0)).shape(dress(Shape::cuboid(point::<D>(500.0, 5.0, 500.0))))
}

/// A flat pyramid of boxes: one island of resting contacts.
pub fn pyramid<D: Dim>(rows: usize) -> Result<World<D>, Error> {
    let mut world = sleepless()?;
    world.add(slab(|shape| shape))?;
    for row in 0..rows {
        for column in 0..rows - row {
            let place = point::<D>(column as f32 - 0.5 * (rows - row) as f32, 0.5 + row as f32, 0.0);
            world.add(Body::dynamic().at(place).shape(cube()))?;
        }
    }
    Ok(world)
}

/// Fast, elastic balls in a closed box: pairs that come and go, events and sweeps.
pub fn gas<D: Dim>(balls: usize) -> Result<World<D>, Error> {
    let (mut world, mut random) = (sleepless::<D>()?, fastrand::Rng::with_seed(1));
    world.set_gravity(point::<D>(0.0, 0.0, 0.0))?;
    let across = (1..).find(|across: &usize| across.pow(D::DIM as u32) >= balls).unwrap_or(1);
    for axis in 0..D::DIM {
        let normal = Vect::<D>::axis(axis);
        world.add(Body::fixed().at(-normal).shape(Shape::half_space(normal)))?;
        world.add(Body::fixed().at(normal * across as f32).shape(Shape::half_space(-normal)))?;
    }
    for ball in 0..balls {
        let place = Vect::<D>::from_fn(|axis| (ball / across.pow(axis as u32) % across) as f32);
        let velocity = Vect::<D>::from_fn(|_| 12.0 * random.f32() - 6.0);
        world
            .add(Body::dynamic().at(place).velocity(velocity).shape(Shape::ball(0.2).restitution(1.0).friction(0.0)))?;
    }
    Ok(world)
}

/// Swinging chains of twenty links: joints, and no contacts.
pub fn chains<D: Dim>(chains: usize) -> Result<World<D>, Error> {
    let mut world = sleepless()?;
    let hook = world.add(Body::fixed())?;
    for chain in 0..chains {
        let (mut above, start) = (hook, 50.0 * chain as f32);
        for link in 0..20 {
            let x = start + link as f32;
            let body = world.add(Body::dynamic().at(point::<D>(x + 0.5, 0.0, 0.0)).shape(Shape::ball(0.3)))?;
            world.add(Joint::spherical(above, body, point::<D>(x, 0.0, 0.0)))?;
            above = body;
        }
    }
    Ok(world)
}
