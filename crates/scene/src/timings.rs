//! Writes each step's times and counts as a row of CSV.

use crate::SceneError;
use crate::error::Result;
use scruff_world::{StepPhase, StepReport};
use std::io::{self, Write};
use std::time::Duration;

pub(crate) struct Timings<'a>(csv::Writer<&'a mut (dyn Write + Send)>);

impl<'a> Timings<'a> {
    /// Starts with the heading.
    pub fn new(out: &'a mut (dyn Write + Send)) -> Self {
        let phases = StepPhase::ALL.iter().map(|phase| phase.name().replace(' ', "_") + "_seconds");
        let times = ["step", "seconds", "serial_seconds"].map(String::from).into_iter().chain(phases);
        let mut timings = Self(csv::Writer::from_writer(out));
        let heading = times.chain(["awake_bodies", "pairs", "contacts", "joints"].map(String::from));
        timings.write(heading).expect("the heading fits the writer's buffer");
        timings
    }

    pub fn row(&mut self, step: u32, time: Duration, report: &StepReport) -> Result<()> {
        let phases = StepPhase::ALL.iter().map(|&phase| report.time(phase));
        let times = [time, report.serial_time()].into_iter().chain(phases);
        let times = times.map(|time| format!("{}.{:09}", time.as_secs(), time.subsec_nanos()));
        let counts = [report.awake_bodies, report.pairs, report.contacts, report.joints].map(|count| count.to_string());
        self.write([step.to_string()].into_iter().chain(times).chain(counts))
    }

    pub fn flush(&mut self) -> Result<()> {
        self.0.flush().map_err(|error| failure(&error))
    }

    fn write(&mut self, cells: impl Iterator<Item = String>) -> Result<()> {
        self.0.write_record(cells).map_err(|error| match error.kind() {
            // Its kind tells a closed pipe from a full disk.
            csv::ErrorKind::Io(error) => failure(error),
            _ => failure(&error.into()),
        })
    }
}

fn failure(error: &io::Error) -> SceneError {
    SceneError::io("write the timings", error)
}
