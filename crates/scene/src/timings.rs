//! Writes each step's times and counts as a row of CSV.

use crate::SceneError;
use crate::error::Result;
use scruff_world::{StepPhase, StepReport};
use std::io::{self, BufWriter, Write};
use std::time::Duration;

pub(crate) struct Timings<'a>(BufWriter<&'a mut (dyn Write + Send)>);

impl<'a> Timings<'a> {
    /// Starts with the heading.
    pub fn new(out: &'a mut (dyn Write + Send)) -> Result<Self> {
        let mut out = BufWriter::new(out);
        let phases: String = StepPhase::ALL.iter().map(|phase| phase.name().replace(' ', "_") + "_seconds,").collect();
        writeln!(out, "step,seconds,serial_seconds,{phases}awake_bodies,pairs,contacts,joints").map_err(failure)?;
        Ok(Self(out))
    }

    pub fn row(&mut self, step: u32, time: Duration, report: &StepReport) -> Result<()> {
        let phases = StepPhase::ALL.iter().map(|&phase| report.time(phase));
        write!(self.0, "{step}").map_err(failure)?;
        for time in [time, report.serial_time()].into_iter().chain(phases) {
            write!(self.0, ",{}.{:09}", time.as_secs(), time.subsec_nanos()).map_err(failure)?;
        }
        let StepReport { awake_bodies, pairs, contacts, joints, .. } = report;
        writeln!(self.0, ",{awake_bodies},{pairs},{contacts},{joints}").map_err(failure)
    }

    pub fn flush(&mut self) -> Result<()> {
        self.0.flush().map_err(failure)
    }
}

fn failure(error: io::Error) -> SceneError {
    SceneError::io("write the timings", &error)
}
