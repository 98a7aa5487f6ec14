//! A batch as a Rust program would step it, for `rollout.py` to compare with. It prints the seconds that took, and the
//! hash of the last copy.
//!
//! Arguments: the model, the controls as little-endian `f32` by step and copy, the copies, threads and `dt`.

use rayon::prelude::*;
use scruff::d3::*;
use scruff::models::Model;
use std::hint::black_box;
use std::time::Instant;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let [model, controls, copies, threads, dt] = &arguments[..] else {
        return Err("expected five arguments".into());
    };
    let (model, controls, dt) = (Model::load(model)?, std::fs::read(controls)?, dt.parse()?);
    let controls = Vec::from_iter(controls.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)));

    let mut world = World::with_settings(Settings::new().gravity(model.gravity()).substeps(1))?;
    let robot = model.add_to(&mut world, Pose::default())?;
    let mut worlds = Vec::from_iter((0..copies.parse()?).map(|_: usize| world.fork()));
    worlds.iter_mut().for_each(|world| world.set_threads(1));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.parse()?).build()?;

    let (width, start) = (model.actuator_names().len(), Instant::now());
    pool.install(|| {
        controls.chunks(worlds.len() * width).try_for_each(|rows| {
            worlds.par_iter_mut().zip(rows.par_chunks(width)).try_for_each(|(world, row)| {
                robot.set_controls(world, row)?;
                world.step(dt)?;
                black_box((robot.positions(world)?, robot.velocities(world)?));
                Ok::<_, scruff::models::ModelError>(())
            })
        })
    })?;
    println!("{} {}", start.elapsed().as_secs_f64(), worlds.last().map_or(0, World::state_hash));
    Ok(())
}
