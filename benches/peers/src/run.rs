//! Builds and steps a scene under the clock. The last line of a trace and its summary go to standard output.

use crate::Result;
use crate::engine::{Engine, State};
use crate::memory::MemoryGauge;
use crate::scene::Scene;
use serde_json::{Value, json};
use std::io::{BufWriter, Write};
use std::time::Instant;

pub fn run<E: Engine>(scene: &Scene, threads: usize, timings: &str) -> Result<()> {
    check(scene)?;
    let memory = MemoryGauge::start();
    let start = Instant::now();
    let mut engine: E = build(scene, threads)?;
    let build_seconds = start.elapsed().as_secs_f64();
    let times = step_through(&mut engine, scene);
    let memory_bytes = memory.peak_growth();

    let rows: String = (1..).zip(&times).map(|(step, seconds)| format!("{step},{seconds}\n")).collect();
    std::fs::write(timings, format!("step,seconds\n{rows}")).map_err(|error| format!("{timings}: {error}"))?;
    let bodies = (0..scene.bodies.len()).map(|body| describe(&engine.state(body), scene.dimensions));
    let summary = json!({"build_seconds": build_seconds, "memory_bytes": memory_bytes});
    let mut out = BufWriter::new(std::io::stdout().lock());
    writeln!(out, "{}", json!({"step": scene.steps, "bodies": Value::from_iter(bodies)}))?;
    writeln!(out, "{}", json!({"summary": summary}))?;
    Ok(out.flush()?)
}

fn check(scene: &Scene) -> Result<()> {
    let mut named = scene.joints.iter().flat_map(|joint| joint.bodies).chain(scene.actions.iter().map(|act| act.body));
    if let Some(missing) = named.find(|body| body.0 >= scene.bodies.len()) {
        return Err(format!("there is no body #{}", missing.0).into());
    }
    if scene.actions.is_sorted_by_key(|action| action.step) { Ok(()) } else { Err("actions are out of order".into()) }
}

fn build<E: Engine>(scene: &Scene, threads: usize) -> Result<E> {
    let mut engine = E::new(scene, threads);
    for body in &scene.bodies {
        engine.add_body(body)?;
    }
    for joint in &scene.joints {
        engine.add_joint(joint, joint.bodies.map(|body| scene.bodies[body.0].frame()))?;
    }
    engine.finish();
    Ok(engine)
}

/// The seconds that each step took, without its actions.
fn step_through(engine: &mut impl Engine, scene: &Scene) -> Vec<f64> {
    let mut actions = scene.actions.iter().peekable();
    let take_step = |step| {
        while let Some(action) = actions.next_if(|action| action.step <= step) {
            engine.push(action.body.0, action.impulse.0);
        }
        let start = Instant::now();
        engine.step();
        start.elapsed().as_secs_f64()
    };
    (1..=scene.steps).map(take_step).collect()
}

fn describe(state: &State, dimensions: usize) -> Value {
    let (cos, sin) = state.frame.cos_sin();
    json!({
        "position": state.frame.position.to_array()[..dimensions],
        "rotation": if dimensions == 2 { json!(sin.atan2(cos)) } else { json!(state.frame.rotation.to_array()) },
        "velocity": state.velocity.to_array()[..dimensions],
        "asleep": state.asleep,
    })
}
