//! Writes a run as JSON Lines.

use crate::error::Result;
use crate::format::expectation::{BEGIN, END, INTERACTIONS};
use crate::format::values::word;
use crate::ids::Sort;
use crate::json::write_line;
use crate::names::Names;
use crate::state::{Numbers, StepView};
use crate::{Report, SceneError};
use serde::{Serialize, Serializer};
use serde_json::json;
use std::borrow::Cow;
use std::io::{BufWriter, Write};

const BUFFER_BYTES: usize = 64 << 10;

pub(crate) struct Trace<'a> {
    out: BufWriter<&'a mut (dyn Write + Send)>,
    names: &'a Names,
}

impl<'a> Trace<'a> {
    pub fn new(out: &'a mut (dyn Write + Send), names: &'a Names) -> Self {
        Self { out: BufWriter::with_capacity(BUFFER_BYTES, out), names }
    }

    pub fn line(&mut self, view: &dyn StepView) -> Result<()> {
        let source = Source { view, names: self.names };
        write_line(&mut self.out, &Line { step: view.step(), bodies: source, events: source }).map_err(failure)
    }

    pub fn summary(&mut self, report: &Report, memory_bytes: Option<u64>) -> Result<()> {
        let summary = json!({
            "steps": report.steps(),
            "build_seconds": report.build_time().as_secs_f64(),
            "step_seconds": report.step_time().as_secs_f64(),
            "slowest_step_seconds": report.slowest_step_time().as_secs_f64(),
            "serial_seconds": report.serial_time().as_secs_f64(),
            "memory_bytes": memory_bytes,
            "threads": report.threads(),
            "simd": report.simd(),
            "hash": format!("{:016x}", report.state_hash()),
        });
        write_line(&mut self.out, &json!({"summary": summary})).map_err(failure)
    }

    pub fn flush(&mut self) -> Result<()> {
        self.out.flush().map_err(failure)
    }
}

fn failure(error: std::io::Error) -> SceneError {
    SceneError::io("write the trace", &error)
}

/// Its lists are streamed, so that tracing adds nothing to the memory that the summary reports.
#[derive(Serialize)]
struct Line<'a> {
    step: u32,
    #[serde(serialize_with = "bodies")]
    bodies: Source<'a>,
    #[serde(serialize_with = "events")]
    events: Source<'a>,
}

#[derive(Clone, Copy)]
struct Source<'a> {
    view: &'a dyn StepView,
    names: &'a Names,
}

#[derive(Serialize)]
struct BodyEntry<'a> {
    name: Cow<'a, str>,
    #[serde(serialize_with = "numbers")]
    position: Numbers,
    #[serde(serialize_with = "numbers")]
    rotation: Numbers,
    #[serde(serialize_with = "numbers")]
    velocity: Numbers,
    #[serde(serialize_with = "numbers")]
    angular_velocity: Numbers,
    mass: f32,
    asleep: bool,
}

#[derive(Serialize)]
struct EventEntry<'a> {
    event: &'static str,
    interaction: Option<&'static str>,
    shapes: [Cow<'a, str>; 2],
    bodies: [Cow<'a, str>; 2],
}

type Written<S> = std::result::Result<<S as Serializer>::Ok, <S as Serializer>::Error>;

fn bodies<S: Serializer>(&Source { view, names }: &Source, serializer: S) -> Written<S> {
    serializer.collect_seq((0..names[Sort::Body].len()).filter_map(|index| {
        view.body(index).map(|body| BodyEntry {
            name: names.name(Sort::Body, index),
            position: body.placement.position,
            rotation: body.placement.rotation,
            velocity: body.velocity,
            angular_velocity: body.angular_velocity,
            mass: body.mass,
            asleep: body.asleep,
        })
    }))
}

fn events<S: Serializer>(&Source { view, names }: &Source, serializer: S) -> Written<S> {
    serializer.collect_seq(view.events().map(|event| EventEntry {
        event: if event.begins { BEGIN } else { END },
        interaction: word(&INTERACTIONS, event.interaction),
        shapes: event.shapes.map(|shape| names.name(Sort::Shape, shape)),
        bodies: event.bodies.map(|body| names.name(Sort::Body, body)),
    }))
}

/// A list, or a lone number for an angle or a spin in 2D.
fn numbers<S: Serializer>(numbers: &Numbers, serializer: S) -> Written<S> {
    if let [number] = numbers[..] { serializer.serialize_f32(number) } else { serializer.collect_seq(numbers) }
}
