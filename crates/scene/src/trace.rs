//! Writes a run as JSON Lines.

use crate::error::Result;
use crate::format::expectation::{INTERACTIONS, PHASES};
use crate::format::values::word;
use crate::ids::Sort;
use crate::json::write_line;
use crate::names::Names;
use crate::state::{Numbers, PairEvent, StepView};
use crate::{Report, Scene, SceneError};
use scruff_world::Phase;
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
        write_line(&mut self.out, &Line { step: view.step(), bodies: source, events: source, hits: source })
            .map_err(failure)
    }

    pub fn summary(&mut self, scene: &Scene, report: &Report, memory_bytes: Option<u64>) -> Result<()> {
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
            "scene": scene.0.names.document.name,
            "set": scene.0.changes,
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
    /// Apart from the events, whose readers may count on a begin and an end taking turns.
    #[serde(serialize_with = "hits", skip_serializing_if = "has_no_hits")]
    hits: Source<'a>,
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
    event: Option<&'static str>,
    interaction: Option<&'static str>,
    shapes: [Cow<'a, str>; 2],
    bodies: [Cow<'a, str>; 2],
    #[serde(skip_serializing_if = "Option::is_none")]
    speed: Option<f32>,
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
    serializer.collect_seq(view.events().filter(|event| !is_hit(event)).map(|event| event_entry(&event, names)))
}

fn hits<S: Serializer>(&Source { view, names }: &Source, serializer: S) -> Written<S> {
    serializer.collect_seq(view.events().filter(is_hit).map(|event| event_entry(&event, names)))
}

fn has_no_hits(source: &Source) -> bool {
    !source.view.events().any(|event| is_hit(&event))
}

fn is_hit(event: &PairEvent) -> bool {
    event.phase == Phase::Hit
}

fn event_entry<'a>(event: &PairEvent, names: &'a Names) -> EventEntry<'a> {
    EventEntry {
        event: word(&PHASES, event.phase),
        interaction: word(&INTERACTIONS, event.interaction),
        shapes: event.shapes.map(|shape| names.name(Sort::Shape, shape)),
        bodies: event.bodies.map(|body| names.name(Sort::Body, body)),
        speed: is_hit(event).then_some(event.speed),
    }
}

/// A list, or a lone number for an angle or a spin in 2D.
fn numbers<S: Serializer>(numbers: &Numbers, serializer: S) -> Written<S> {
    if let [number] = numbers[..] { serializer.serialize_f32(number) } else { serializer.collect_seq(numbers) }
}
