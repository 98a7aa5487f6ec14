//! A parameter sweep with no window: 10,000 parcels of different friction and density go down a chute, each in a
//! fork of one world. Coulomb's law says how fast each should be, and which should stick.

use scruff::d2::*;
use scruff::math::{cos, sin};
use scruff::scene::Scene;
use std::thread;

const DT: f32 = 1.0 / 60.0;
const SLOPE: f32 = 0.5;
const CHUTE_FRICTION: f32 = 0.3;

/// What became of one parcel.
struct Outcome {
    friction: f32,
    /// After half a second.
    speed: f32,
    scanned: bool,
}

fn run(start: &World, parcel: ShapeId, friction: f32, density: f32) -> Result<Outcome, Error> {
    let mut world = start.fork();
    let mut shape = world.shape_mut(parcel)?;
    shape.set_friction(friction)?;
    shape.set_density(density)?;
    let body = shape.get().body();

    world.step_n(DT, 30)?;
    let speed = world.body(body)?.velocity().norm();
    let mut scanned = false;
    while !scanned && !world.all_asleep() && world.steps() < 600 {
        world.step(DT)?;
        scanned = world.events().iter().any(|event| event.interaction() == Interaction::Sensor);
    }
    Ok(Outcome { friction, speed, scanned })
}

fn sweep(frictions: usize, densities: usize) -> Result<(), Box<dyn std::error::Error>> {
    let chute = Scene::load(concat!(env!("CARGO_MANIFEST_DIR"), "/scenes/chute.json"))?.build::<D2>()?;
    let (start, parcel) = (chute.world(), chute.shape("parcel/0")?.id());
    let settings: Vec<(f32, f32)> = (0..frictions * densities)
        .map(|n| (2.0 * (n % frictions) as f32 / frictions as f32, 1.0 + (n / frictions) as f32))
        .collect();

    let share = settings.len().div_ceil(thread::available_parallelism()?.get());
    let outcomes = thread::scope(|scope| {
        let run_all = |settings: &[(f32, f32)]| -> Vec<_> {
            settings.iter().map(|&(friction, density)| run(start, parcel, friction, density)).collect()
        };
        let workers: Vec<_> = settings.chunks(share).map(|settings| scope.spawn(move || run_all(settings))).collect();
        workers.into_iter().flat_map(|worker| worker.join().expect("no run panics")).collect::<Result<Vec<_>, _>>()
    })?;

    for Outcome { friction, speed, scanned } in &outcomes {
        let acceleration = 9.81 * (sin(SLOPE) - (friction * CHUTE_FRICTION).sqrt() * cos(SLOPE));
        let expected = if acceleration > 0.0 { 0.5 * acceleration } else { 0.0 };
        assert!((speed - expected).abs() < 0.05, "friction {friction}: {speed} m/s");
        // One that barely slides may fall asleep, or take too long.
        assert!(acceleration.abs() < 0.2 || *scanned == (acceleration > 0.0), "friction {friction}");
    }
    println!(
        "{} of {} parcels reached the scanner",
        outcomes.iter().filter(|outcome| outcome.scanned).count(),
        outcomes.len()
    );
    Ok(())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    sweep(100, 100)
}

#[test]
fn parcels_slide_or_stick_as_coulomb_says() -> Result<(), Box<dyn std::error::Error>> {
    sweep(20, 2)
}
