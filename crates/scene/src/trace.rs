//! Writes a run as JSON Lines.

use crate::error::Result;
use crate::json::{write_number, write_text};
use crate::names::{Names, Sort};
use crate::state::{BodyState, Moment, PairEvent};
use crate::{Report, SceneError};
use std::fmt::Write as _;
use std::io::Write;

/// Text is handed to the writer in pieces of about this many bytes.
const CHUNK: usize = 64 << 10;

pub(crate) struct Trace<'a> {
    out: &'a mut (dyn Write + Send),
    names: &'a Names,
    buffer: String,
}

impl<'a> Trace<'a> {
    pub fn new(out: &'a mut (dyn Write + Send), names: &'a Names) -> Self {
        Self { out, names, buffer: String::with_capacity(2 * CHUNK) }
    }

    pub fn line(&mut self, moment: &dyn Moment) -> Result<()> {
        let _ = write!(self.buffer, r#"{{"step": {}, "bodies": ["#, moment.step());
        let mut separator = "";
        for index in 0..self.names[Sort::Body].len() {
            let Some(state) = moment.body(index) else { continue };
            self.buffer.push_str(std::mem::replace(&mut separator, ", "));
            self.body(index, &state);
            self.spill(CHUNK)?;
        }
        self.buffer.push_str(r#"], "events": ["#);
        separator = "";
        moment.events(&mut |event| {
            self.buffer.push_str(std::mem::replace(&mut separator, ", "));
            self.event(event);
        });
        self.buffer.push_str("]}\n");
        self.spill(CHUNK)
    }

    pub fn summary(&mut self, report: &Report, memory_bytes: Option<u64>) {
        let _ = writeln!(
            self.buffer,
            concat!(
                r#"{{"summary": {{"steps": {}, "build_seconds": {}, "step_seconds": {}, "slowest_step_seconds": {}, "#,
                r#""serial_seconds": {}, "memory_bytes": {}, "threads": {}, "simd": "{}", "hash": "{:016x}"}}}}"#
            ),
            report.steps(),
            report.build_time().as_secs_f64(),
            report.step_time().as_secs_f64(),
            report.slowest_step_time().as_secs_f64(),
            report.serial_time().as_secs_f64(),
            memory_bytes.map_or("null".to_owned(), |bytes| bytes.to_string()),
            report.threads(),
            report.simd(),
            report.state_hash(),
        );
    }

    pub fn flush(&mut self) -> Result<()> {
        self.spill(0)?;
        self.out.flush().map_err(failure)
    }

    fn spill(&mut self, above: usize) -> Result<()> {
        if self.buffer.len() > above {
            let written = self.out.write_all(self.buffer.as_bytes());
            self.buffer.clear();
            written.map_err(failure)?;
        }
        Ok(())
    }

    fn body(&mut self, index: usize, state: &BodyState) {
        self.buffer.push_str(r#"{"name": "#);
        write_text(&mut self.buffer, &self.names.name(Sort::Body, index));
        self.numbers("position", &state.stance.position);
        self.numbers("rotation", &state.stance.rotation);
        self.numbers("velocity", &state.velocity);
        self.numbers("angular_velocity", &state.angular_velocity);
        self.numbers("mass", &[state.mass]);
        self.buffer.push_str(if state.asleep { r#", "asleep": true}"# } else { r#", "asleep": false}"# });
    }

    fn numbers(&mut self, key: &str, numbers: &[f32]) {
        let (open, close) = if numbers.len() == 1 { ("", "") } else { ("[", "]") };
        self.buffer.extend([", \"", key, "\": ", open]);
        for (index, &number) in numbers.iter().enumerate() {
            self.buffer.push_str(if index > 0 { ", " } else { "" });
            write_number(&mut self.buffer, number);
        }
        self.buffer.push_str(close);
    }

    fn event(&mut self, event: PairEvent) {
        let word = if event.begins { "begin" } else { "end" };
        let _ = write!(self.buffer, r#"{{"event": "{word}", "interaction": "{}""#, event.interaction);
        for (key, sort, [first, second]) in
            [("shapes", Sort::Shape, event.shapes), ("bodies", Sort::Body, event.bodies)]
        {
            self.buffer.extend([", \"", key, "\": ["]);
            write_text(&mut self.buffer, &self.names.name(sort, first));
            self.buffer.push_str(", ");
            write_text(&mut self.buffer, &self.names.name(sort, second));
            self.buffer.push(']');
        }
        self.buffer.push('}');
    }
}

fn failure(error: std::io::Error) -> SceneError {
    SceneError::io("write the trace", &error)
}
