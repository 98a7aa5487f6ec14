//! What a game calls in every frame. The race runs this as a release build and as a user's debug build.

use scruff::{Body, Character, Dim, Error, Geometry, Pose, QueryFilter, Shape, World};
use scruff_benches::{after, chains, cube, gas, point, pyramid, slab, sleepless};
use std::hint::black_box;
use std::time::{Duration, Instant};

const DT: f32 = 1.0 / 60.0;
const LAPS: usize = 9;
const SHAPES: usize = 20_000;
const QUERIES: usize = 1000;

pub fn measure<D: Dim>() -> Result<(), Error> {
    for (name, world) in [("pyramid", pyramid::<D>(40)?), ("gas", gas(1000)?), ("chains", chains(50)?)] {
        let mut world = after(30, world);
        time::<D, _, _>(&format!("step: {name}"), &[DT; 10], |dt| world.step(dt))?;
    }
    queries::<D>()?;
    walk::<D>()
}

/// Prints the time of one call, in the fastest lap over `inputs`. They are made beforehand, and the loop is bare,
/// so that a debug build times the engine and not this program.
fn time<D: Dim, I: Copy, T>(
    name: &str,
    inputs: &[I],
    mut call: impl FnMut(I) -> Result<T, Error>,
) -> Result<(), Error> {
    let mut least = Duration::MAX;
    for _ in 0..LAPS {
        let (start, mut rest) = (Instant::now(), inputs);
        while let [input, others @ ..] = rest {
            let outcome = call(*input);
            // Unoptimised, `?` is two calls that copy the result.
            if let Err(error) = outcome {
                return Err(error);
            }
            black_box(&outcome);
            rest = others;
        }
        least = least.min(start.elapsed());
    }
    println!("{}D {name},{}", D::DIM, least.as_secs_f64() / inputs.len() as f64);
    Ok(())
}

/// Boxes, balls and capsules strewn a few metres apart, and paths of some tens of metres among them.
fn queries<D: Dim>() -> Result<(), Error> {
    let (mut world, mut random) = (sleepless::<D>()?, fastrand::Rng::with_seed(1));
    let width = if D::DIM == 2 { 600.0 } else { 100.0 };
    let mut within = |width: f32| {
        let [x, y, z] = [(); 3].map(|()| width * (random.f32() - 0.5));
        D::Point::from(point::<D>(x, y, z))
    };
    for shape in [cube(), Shape::ball(0.5), Shape::capsule(0.4, 0.3)].into_iter().cycle().take(SHAPES) {
        world.add(Body::fixed().at(within(width)).shape(shape))?;
    }
    let world: World<D> = after(1, world);
    let paths: Vec<_> = (0..QUERIES).map(|_| (within(width), within(80.0))).collect();
    let (capsule, half_extents) = (Geometry::capsule(0.4, 0.3)?, D::Point::from(point::<D>(3.0, 3.0, 3.0)));
    let any = QueryFilter::new;

    time::<D, _, _>("ray", &paths, |(from, travel)| world.cast_ray(from, travel, any()))?;
    time::<D, _, _>("ray for all hits", &paths, |(from, travel)| world.cast_ray_all(from, travel, any()))?;
    time::<D, _, _>("shape cast", &paths, |(from, travel)| world.cast_shape(&capsule, Pose::at(from), travel, any()))?;
    time::<D, _, _>("box overlap", &paths, |(center, _)| world.overlap_box(center, half_extents, any()))?;
    time::<D, _, _>("ball overlap", &paths, |(center, _)| world.overlap_ball(center, 3.0, any()))?;
    time::<D, _, _>("closest point", &paths, |(from, _)| world.closest_point(from, 10.0, any()))
}

/// A character that walks to and fro over low steps.
fn walk<D: Dim>() -> Result<(), Error> {
    let mut world = sleepless::<D>()?;
    world.add(slab(|shape| shape))?;
    for index in 1..20 {
        world.add(Body::fixed().at(point::<D>(3.0 * index as f32, -0.35, 0.0)).shape(cube()))?;
    }
    let id = world.add(Character::new(Shape::capsule(0.6, 0.3)).at(point::<D>(0.0, 0.92, 0.0)))?;
    let mut world = after(1, world);
    let strides = [0.1, -0.1].map(|x| vec![D::Point::from(point::<D>(x, -0.02, 0.0)); QUERIES / 2]).concat();
    time::<D, _, _>("character", &strides, |stride| world.character_mut(id)?.move_by(stride, DT))
}
