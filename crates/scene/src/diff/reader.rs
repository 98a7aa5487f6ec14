//! Reads a trace line by line, whatever has become of its layout.

use crate::error::Result;
use crate::spelling::quoted;
use crate::state::Numbers;
use crate::{ErrorKind, SceneError, files};
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::Deserialize;
use std::collections::HashSet;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

pub(super) struct Step {
    pub step: u32,
    pub bodies: Vec<Body>,
    pub events: Vec<Event>,
    pub hits: Vec<Event>,
}

#[derive(Deserialize)]
struct Line {
    /// Some tools write every number with a point.
    step: Option<f64>,
    bodies: Option<Vec<Body>>,
    #[serde(default)]
    events: Vec<Event>,
    #[serde(default)]
    hits: Vec<Event>,
    summary: Option<Summary>,
}

/// The scene that was run, and the changes that were made to it.
#[derive(Clone, Debug, Default, Deserialize)]
pub(super) struct Summary {
    pub scene: Option<String>,
    #[serde(default)]
    pub set: Vec<(String, String)>,
}

#[derive(Deserialize)]
pub(super) struct Body {
    pub name: String,
    pub position: Quantity,
    pub rotation: Quantity,
    pub velocity: Quantity,
    pub angular_velocity: Quantity,
    pub mass: Quantity,
    pub asleep: bool,
}

#[derive(Deserialize, PartialEq)]
pub(super) struct Event {
    pub event: String,
    pub interaction: String,
    pub shapes: [String; 2],
    pub bodies: [String; 2],
    #[serde(default)]
    pub speed: f32,
}

#[derive(Deserialize)]
#[serde(try_from = "Written")]
pub(super) struct Quantity(pub Numbers);

/// A trace has `null` for a number that is not finite.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a number or a list of numbers")]
enum Written {
    One(Option<f32>),
    Several(Vec<Option<f32>>),
}

impl TryFrom<Written> for Quantity {
    type Error = &'static str;

    fn try_from(written: Written) -> std::result::Result<Self, Self::Error> {
        let numbers = match written {
            Written::One(number) => vec![number],
            Written::Several(numbers) if (2..=4).contains(&numbers.len()) => numbers,
            Written::Several(_) => return Err("expected a list of 2 to 4 numbers"),
        };
        Ok(Self(numbers.into_iter().map(|number| number.unwrap_or(f32::NAN)).collect()))
    }
}

impl Body {
    /// Each of its numeric keys, and that key's value.
    pub fn quantities(&self) -> [(&'static str, &[f32]); 5] {
        [
            ("position", &self.position.0),
            ("rotation", &self.rotation.0),
            ("velocity", &self.velocity.0),
            ("angular_velocity", &self.angular_velocity.0),
            ("mass", &self.mass.0),
        ]
    }

    fn dimensions(&self) -> Option<usize> {
        match self.quantities().map(|(_, numbers)| numbers.len()) {
            [2, 1, 2, 1, 1] => Some(2),
            [3, 4, 3, 3, 1] => Some(3),
            _ => None,
        }
    }
}

pub(super) struct TraceReader<'a> {
    path: &'a Path,
    lines: Box<dyn Iterator<Item = serde_json::Result<Line>>>,
    /// The step that was read last.
    pub last: Option<u32>,
    /// `None` until there is a body.
    pub dimensions: Option<usize>,
    /// `None` until the end, and even then if an error ended the run.
    pub summary: Option<Summary>,
}

impl<'a> TraceReader<'a> {
    pub fn open(path: &'a Path) -> Result<Self> {
        let file = File::open(path).map_err(|error| {
            SceneError::io(format_args!("read {}", path.display()), &error).with_help(files::similar_to(path))
        })?;
        let text = BufReader::new(DecodeReaderBytesBuilder::new().build(file));
        let lines = Box::new(serde_json::Deserializer::from_reader(text).into_iter());
        Ok(Self { path, lines, last: None, dimensions: None, summary: None })
    }

    /// `None` at the end.
    pub fn next(&mut self) -> Result<Option<Step>> {
        loop {
            match self.lines.next().transpose().map_err(|error| self.unreadable(error))? {
                None if self.last.is_none() => return Err(self.fault(ErrorKind::Invalid, "it has no steps")),
                None => return Ok(None),
                Some(Line { summary: Some(summary), .. }) => self.summary = Some(summary),
                Some(Line { step: Some(step), bodies: Some(bodies), events, hits, .. }) => {
                    let step = self.check(step, &bodies).map_err(|fault| self.fault(ErrorKind::Invalid, &fault))?;
                    return Ok(Some(Step { step, bodies, events, hits }));
                }
                Some(_) => return Err(self.fault(ErrorKind::Invalid, "a line needs `step` and `bodies`, or `summary`")),
            }
        }
    }

    fn check(&mut self, written: f64, bodies: &[Body]) -> std::result::Result<u32, String> {
        let step = written as u32;
        if f64::from(step) != written {
            return Err(format!("{written} is not the number of a step"));
        }
        if let Some(last) = self.last.replace(step).filter(|&last| last >= step) {
            return Err(format!("step {step} follows step {last}, so it holds more than one run"));
        }
        let mut names = HashSet::with_capacity(bodies.len());
        for body in bodies {
            if !names.insert(&body.name) {
                return Err(format!("step {step} has {} twice", quoted(&body.name)));
            }
            self.dimensions = self.dimensions.or(body.dimensions());
            if self.dimensions.is_none() || self.dimensions != body.dimensions() {
                return Err(format!("at step {step}, a vector of {} has the wrong length", quoted(&body.name)));
            }
        }
        Ok(step)
    }

    fn unreadable(&self, error: serde_json::Error) -> SceneError {
        if error.is_io() {
            return SceneError::io(format_args!("read {}", self.path.display()), &error.into());
        }
        if error.is_eof() {
            return self.fault(ErrorKind::Syntax, &format!("it is cut short in line {}", error.line()));
        }
        self.fault(if error.is_syntax() { ErrorKind::Syntax } else { ErrorKind::Invalid }, &error.to_string())
    }

    fn fault(&self, kind: ErrorKind, fault: &str) -> SceneError {
        let help = self.last.is_none().then(|| "`scruff run SCENE --trace FILE` writes one".to_owned());
        SceneError::new(kind, format!("cannot read {} as a trace: {fault}", self.path.display())).with_help(help)
    }
}

/// Gives `visit` every step of either trace in order, as each of the two has it.
pub(super) fn merge(
    readers: &mut [TraceReader; 2],
    mut visit: impl FnMut(u32, [Option<&Step>; 2]) -> Result<()>,
) -> Result<()> {
    let mut next = [readers[0].next()?, readers[1].next()?];
    while let Some(step) = next.iter().flatten().map(|line| line.step).min() {
        let due = next.each_mut().map(|line| line.take_if(|line| line.step == step));
        visit(step, due.each_ref().map(Option::as_ref))?;
        for side in (0..2).filter(|&side| due[side].is_some()) {
            next[side] = readers[side].next()?;
        }
    }
    Ok(())
}
