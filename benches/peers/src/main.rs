//! Runs a benchmark scene on Rapier, Box2D, Box3D or Jolt, and reports as `scruff run` does.

mod boxes;
mod engine;
mod frame;
mod jolt;
// scruff's own gauge, so that all the engines are measured alike.
#[path = "../../../crates/scene/src/memory.rs"]
mod memory;
mod rapier;
mod run;
mod scene;

use run::run;
use scene::Scene;
use std::process::ExitCode;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

const USAGE: &str = "usage: peers rapier|box|jolt SCENE THREADS TIMINGS.csv";

fn main() -> ExitCode {
    let Err(error) = execute(&std::env::args().skip(1).collect::<Vec<_>>()) else { return ExitCode::SUCCESS };
    eprintln!("peers: {error}");
    ExitCode::from(2)
}

fn execute(arguments: &[String]) -> Result<()> {
    let [peer, path, threads, timings] = arguments else { return Err(USAGE.into()) };
    let threads = threads.parse::<std::num::NonZeroUsize>().map_err(|_| USAGE)?.get();
    // The text is kept to the end: an engine that reused its pages would seem to need less memory.
    let text = std::fs::read_to_string(path).map_err(|error| format!("{path}: {error}"))?;
    let scene: Scene = serde_json::from_str(&text).map_err(|error| format!("{path}: {error}"))?;
    // Rapier is stepped from inside its pool, so that a step never pays for a hand-over between threads.
    let pool = || rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(64 << 20).build();
    match (peer.as_str(), scene.dimensions) {
        ("rapier", 2) => pool()?.install(|| run::<rapier::World2>(&scene, threads, timings)),
        ("rapier", 3) => pool()?.install(|| run::<rapier::World3>(&scene, threads, timings)),
        ("box", 2) => run::<boxes::World2>(&scene, threads, timings),
        ("box", 3) => run::<boxes::World3>(&scene, threads, timings),
        ("jolt", 3) => run::<jolt::World>(&scene, threads, timings),
        ("jolt", _) => Err("Jolt has only 3 dimensions".into()),
        ("rapier" | "box", _) => Err("`dimensions` must be 2 or 3".into()),
        _ => Err(USAGE.into()),
    }
}
