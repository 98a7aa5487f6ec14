//! A catamaran sails across the wind, over a swell. Sail, keel and rudder are only plates in two fluids. When it
//! reaches the harbour, a callback drops its anchor. It writes the replay `boat.html`.

use scruff::d3::*;
use scruff::math::{Real, sin};
use scruff::replay::Recorder;
use std::f32::consts::TAU;
use std::fs::File;

const BOAT: Tag = Tag::new(0);
const HARBOUR: Tag = Tag::new(1);

const DT: f32 = 1.0 / 60.0;
const UP: [f32; 3] = [0.0, 1.0, 0.0];
/// The sea's grid: its heights along x and z, and its size (m).
const GRID: [usize; 2] = [41, 9];
const SEA: [f32; 2] = [80.0, 32.0];
/// The drag coefficient of a flat plate.
const PLATE: f32 = 1.2;

/// The height of a wave of 30 m, which runs as fast as it does on deep water.
fn swell(x: f32, time: f32) -> f32 {
    let number = TAU / 30.0;
    0.4 * sin(number * x + (9.81 * number).sqrt() * time)
}

fn heights(time: f32) -> Vec<f32> {
    let x = |index: usize| SEA[0] * ((index % GRID[0]) as f32 / (GRID[0] - 1) as f32 - 0.5);
    (0..GRID[0] * GRID[1]).map(|index| swell(x(index), time)).collect()
}

fn catamaran() -> Body {
    let outline = [[-2.5, -0.3], [1.5, -0.3], [2.5, 0.0], [1.5, 0.3], [-2.5, 0.3]];
    let hull = Shape::convex(outline.into_iter().flat_map(|[x, z]| [[x, -0.4, z], [x, 0.4, z]])).density(150.0);
    let deck = Shape::cuboid([1.5, 0.05, 1.5]).at([-0.3, 0.45, 0.0]).density(200.0);
    let keel = Shape::cuboid([0.8, 0.8, 0.01]).at([-0.3, -1.0, 0.0]).density(2000.0);
    let sail = Shape::cuboid([1.5, 2.5, 0.005]).at([-0.3, 3.1, 0.0]).rotation(axis_angle(UP, 0.8)).density(100.0);
    Body::dynamic().shapes([-1.3, 1.3].map(|z| hull.clone().at([0.0, 0.0, z]))).shapes([deck, keel, sail]).tag(BOAT)
}

fn film() -> Result<Recorder, Error> {
    let mut world = World::new();
    let earth = world.add(Body::fixed())?;
    let water = Fluid::new(1025.0, 0.05).form_drag(PLATE);
    let sea = world.add_shape(earth, Shape::heightfield(&heights(0.0), GRID[0], SEA).fluid(water))?;
    let wind = Fluid::new(1.2, 0.0).form_drag(PLATE).current([0.0, 0.0, 9.0]);
    world.add_shape(earth, Shape::half_space(UP).at([0.0, 100.0, 0.0]).fluid(wind))?;
    world.add(Body::fixed().at([20.0, 0.0, 0.0]).shape(Shape::cuboid([0.5, 1.0, 12.0]).sensor(true)).tag(HARBOUR))?;

    let start = Vector::new(-30.0, swell(-30.0, 0.0) + 0.2, 0.0);
    let boat = world.add(catamaran().at(start))?;
    let stock = start + Vector::new(-2.4, -0.6, 0.0);
    let blade = Shape::cuboid([0.3, 0.5, 0.01]).at([-0.2, 0.0, 0.0]).density(1500.0);
    let rudder = world.add(Body::dynamic().at(stock).shape(blade))?;
    let tiller = world.add(Joint::revolute(boat, rudder, stock).axis(UP).servo(0.0, 2000.0))?;

    world.listen(Listener::begin(Interaction::Sensor).between(BOAT, HARBOUR), move |world, _| {
        let here = world.body(boat).expect("nothing removes the boat").position();
        world.add(Joint::prismatic(earth, boat, here, UP)).expect("two different bodies");
    });

    let mut recorder = Recorder::new().title("A boat");
    recorder.name(boat, "boat");
    while world.body(boat)?.joints().len() == 1 {
        let time = (world.steps() + 1) as f32 * DT;
        world.shape_mut(sea)?.set_heights([0, 0], GRID[0], &heights(time))?;
        // The helmsman holds the bow a little to windward, against the leeway.
        let bow = world.body(boat)?.rotation() * Vector::x();
        world.joint_mut(tiller)?.set_servo((-3.0 * (bow.z + 0.12)).clamped(-0.6, 0.6), 2000.0)?;
        world.step(DT)?;
        recorder.record(&world);

        let place = world.body(boat)?.position();
        assert!((place.y - swell(place.x, time)).abs() < 0.4, "the hulls stay at the surface");
        assert!(time < 60.0, "the boat never arrived");
    }
    let way = world.body(boat)?.position() - start;
    println!("anchored after {:.0} s, {:.0} m on and {:.1} m to leeward", world.steps() as f32 * DT, way.x, way.z);
    assert!(way.z.abs() < 0.2 * way.x, "the keel holds it against the wind");
    Ok(recorder)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    Ok(film()?.write_html(File::create("boat.html")?)?)
}

#[test]
fn the_boat_sails_to_the_harbour() -> Result<(), Error> {
    film().map(drop)
}
