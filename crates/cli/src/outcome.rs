//! What came of a run, as plain values that can come back from another machine.

use crate::error::{Error, Status};
use crate::text::printable;
use anstyle::AnsiColor;
use scruff::scene::{Check, ErrorKind, Report, Verdict};
use serde::{Deserialize, Serialize};
use std::path::Path;
use std::time::Duration;

/// A job, and what came of it. One that broke off, or whose output could not be written, has a summary and a fault.
pub struct Outcome<'a> {
    pub path: &'a Path,
    pub changes: Vec<(&'a str, &'a str)>,
    pub summary: Option<Summary>,
    pub fault: Option<Fault>,
}

impl Outcome<'_> {
    pub fn status(&self) -> Status {
        match (&self.summary, &self.fault) {
            (Some(_), None) if self.findings().all(|finding| finding.held != Some(false)) => Status::Passed,
            (Some(_), None) => Status::Failed,
            _ => Status::Error,
        }
    }

    pub fn is_interrupted(&self) -> bool {
        self.fault.as_ref().is_some_and(|fault| fault.is_interruption)
    }

    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.summary.iter().flat_map(|summary| &summary.findings)
    }

    /// The scene's path and the values that were set.
    pub fn label(&self) -> String {
        format!("{}{}", self.path.display(), self.settings())
    }

    /// Each value that was set, after a space.
    pub fn settings(&self) -> String {
        self.changes.iter().map(|(path, value)| format!(" {path}={value}")).collect()
    }
}

/// What the command shows of a [`Report`].
#[derive(Serialize, Deserialize)]
pub struct Summary {
    pub steps: u32,
    pub hash: u64,
    pub build_time: Duration,
    pub step_time: Duration,
    pub findings: Vec<Finding>,
    /// The lines that `--profile` adds.
    pub profile: String,
}

impl From<&Report> for Summary {
    fn from(report: &Report) -> Self {
        Self {
            steps: report.steps(),
            hash: report.state_hash(),
            build_time: report.build_time(),
            step_time: report.step_time(),
            findings: report.checks().iter().map(Finding::from).collect(),
            profile: profile(report),
        }
    }
}

/// How one expectation fared.
#[derive(Serialize, Deserialize)]
pub struct Finding {
    pub name: String,
    /// `None` if it was skipped.
    pub held: Option<bool>,
    pub seen: String,
    pub sentence: String,
}

impl From<&Check> for Finding {
    fn from(check: &Check) -> Self {
        Self {
            name: check.name().to_owned(),
            held: (check.verdict() != Verdict::Skipped).then(|| check.verdict() == Verdict::Held),
            seen: check.seen().unwrap_or_default().to_owned(),
            sentence: check.to_string(),
        }
    }
}

/// An [`Error`] in words.
#[derive(Serialize, Deserialize)]
pub struct Fault {
    pub sentence: String,
    /// In colour, with the scene's line if it has one.
    pub rendered: String,
    pub is_interruption: bool,
}

impl From<&Error> for Fault {
    fn from(error: &Error) -> Self {
        let (sentence, style) = (error.to_string(), AnsiColor::BrightRed.on_default().bold());
        let (rendered, is_interruption) = match error {
            Error::Scene(error) => (error.render(true), error.kind() == ErrorKind::Interrupted),
            _ => (format!("{style}error{style:#}: {}", printable(&sentence)), matches!(error, Error::Cancelled)),
        };
        Self { sentence, rendered, is_interruption }
    }
}

fn profile(report: &Report) -> String {
    let total = report.step_time().max(Duration::from_nanos(1));
    let row = |(name, time): (&str, Duration)| {
        format!(
            "\n      {name:<16}{:>10.3} ms {:>5.1}%",
            1e3 * time.as_secs_f64(),
            100.0 * time.div_duration_f64(total)
        )
    };
    let serial = (report.threads() > 1).then(|| ("of that, serial", report.serial_time()));
    let phases = report.phase_times().map(|(phase, time)| (phase.name(), time));
    let rows: String = phases.chain([("all steps", total)]).chain(serial).map(row).collect();
    format!(
        "{rows}\n      slowest step {:.1?}, building {:.1?}, threads {}, {}",
        report.slowest_step_time(),
        report.build_time(),
        report.threads(),
        report.simd()
    )
}
