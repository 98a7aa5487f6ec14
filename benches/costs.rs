//! What a feature costs: each ratio is of two worlds that are stepped in turn, so noise hits both alike.

use scruff::d3::{Body, D3, Error, Fluid, Geometry, Shape, World};
use scruff_benches::{cube, median_steps, pyramid, slab, sleepless};
use std::hint::black_box;
use std::time::Instant;

/// Prints the median step of two worlds, and their ratio.
fn compare(what: &str, worlds: [World; 2]) {
    let [first, second] = median_steps(worlds);
    println!("{what}: {first:.1?} / {second:.1?} = {:.3}", first.div_duration_f64(second));
}

/// Boxes spread over a slab, in which they rest half way if it is a fluid.
fn boxes(count: usize, afloat: bool) -> Result<World, Error> {
    let mut world = sleepless()?;
    world.add(slab(|shape| if afloat { shape.fluid(Fluid::WATER) } else { shape }))?;
    for index in 0..count {
        let place = [2.0 * (index % 50) as f32, if afloat { 0.3 } else { 0.5 }, 2.0 * (index / 50) as f32];
        world.add(Body::dynamic().at(place).shape(cube().density(0.15)))?;
    }
    Ok(world)
}

fn pyramid_among_sensors(sensors: usize) -> Result<World, Error> {
    let mut world = pyramid::<D3>(30)?;
    for index in 0..sensors {
        let place = [2.0 * (index % 100) as f32 - 100.0, 3.0, 5.0 + 2.0 * (index / 100) as f32];
        world.add(Body::fixed().at(place).shape(cube().sensor(true)))?;
    }
    Ok(world)
}

/// A flat mesh of `2 cells²` triangles, half a metre across each.
fn terrain(cells: u32) -> Result<Geometry, Error> {
    let line = move |index: u32| 0.5 * index as f32 - 0.25 * cells as f32;
    let vertices = (0..=cells).flat_map(|row| (0..=cells).map(move |column| [line(column), 0.0, line(row)]));
    let corners = (0..cells).flat_map(|row| (0..cells).map(move |column| row * (cells + 1) + column));
    let faces = corners.flat_map(|c| [[c, c + cells + 1, c + 1], [c + 1, c + cells + 1, c + cells + 2]]);
    Ok(Geometry::mesh(vertices, faces)?)
}

/// A box that spins on the spot for ever, so that its contacts are made anew in every step.
fn top_on_terrain(cells: u32) -> Result<World, Error> {
    let mut world = sleepless()?;
    world.add(Body::fixed().shape(Shape::new(terrain(cells)?)))?;
    world.add(Body::dynamic().at([0.1, 0.5, 0.2]).angular_velocity([0.0, 5.0, 0.0]).shape(cube().friction(0.0)))?;
    Ok(world)
}

fn main() -> Result<(), Error> {
    compare("1,000 floating boxes / 3,000 resting boxes", [boxes(1000, true)?, boxes(3000, false)?]);
    compare("a pyramid among 10,000 sensors / alone", [pyramid_among_sensors(10_000)?, pyramid_among_sensors(0)?]);
    compare("a box on a million triangles / on a thousand", [top_on_terrain(708)?, top_on_terrain(22)?]);
    for cells in [71, 224, 708] {
        let (start, triangles) = (Instant::now(), 2 * cells * cells);
        black_box(terrain(cells)?);
        println!("building {triangles} triangles: {:.1?} each", start.elapsed() / triangles);
    }
    Ok(())
}
