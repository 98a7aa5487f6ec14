//! What the command tells a person: a line for each run, errors, and a progress bar on a terminal.

use crate::error::{Error, Result, Status};
use crate::jobs::Outcome;
use crate::text::printable;
use anstyle::AnsiColor;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use scruff::scene::{Report, Verdict};
use std::io::Write;
use std::path::Path;
use std::time::Duration;

pub struct Console {
    /// Standard output carries data, so people read standard error.
    stdout_is_taken: bool,
    /// It draws on standard error, and only if that is a terminal.
    bar: ProgressBar,
}

impl Console {
    pub fn new(stdout_is_taken: bool) -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len}, {eta} left");
        let is_in_the_way = stdout_is_taken && std::io::IsTerminal::is_terminal(&std::io::stdout());
        let bar = if is_in_the_way { ProgressBar::hidden() } else { ProgressBar::no_length() };
        let bar = bar
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
            .with_finish(ProgressFinish::AndClear);
        Self { stdout_is_taken, bar }
    }

    pub fn progress(&self, done: u64, total: u64) {
        if self.bar.length() != Some(total) {
            self.bar.set_length(total);
        }
        self.bar.set_position(done);
    }

    pub fn end_progress(&self) {
        self.bar.finish_and_clear();
    }

    pub fn checked(&self, path: &Path, error: Option<&Error>) -> Result<()> {
        self.line(error.map_or(Status::Passed, |_| Status::Error), &path.display().to_string(), error)
    }

    pub fn outcome(&self, outcome: &Outcome, profile: bool) -> Result<()> {
        let mut text = outcome.label();
        if let Some(report) = &outcome.report {
            let (steps, time, hash) = (report.steps(), report.step_time(), report.state_hash());
            text += &format!(": {}, {steps} steps in {time:.1?}, hash {hash:016x}", tally(report));
            text.extend(report.failures().map(|failure| format!("\n      {failure}")));
            text.extend(profile.then(|| phases(report)));
        }
        self.line(outcome.status(), &text, outcome.error.as_ref())
    }

    pub fn summary(&self, [passed, failed, errors]: [u64; 3], time: Duration) -> Result<()> {
        let errors = if errors > 0 { format!(", {errors} could not run") } else { String::new() };
        self.say(&format!("{passed} passed, {failed} failed{errors}, in {time:.1?}"))
    }

    fn line(&self, status: Status, text: &str, error: Option<&Error>) -> Result<()> {
        let (word, color) = match status {
            Status::Passed => ("ok   ", AnsiColor::Green),
            Status::Failed => ("FAIL ", AnsiColor::Red),
            Status::Error => ("ERROR", AnsiColor::Red),
        };
        let style = color.on_default().bold();
        self.say(&format!("{style}{word}{style:#} {}", printable(text)))?;
        error.inspect(|error| self.bar.suspend(|| complain(error)));
        Ok(())
    }

    pub fn say(&self, text: &str) -> Result<()> {
        self.bar.suspend(|| {
            if self.stdout_is_taken {
                tell_stderr(text);
                return Ok(());
            }
            writeln!(anstream::stdout(), "{text}").map_err(Error::writing(Path::new("-")))
        })
    }
}

pub fn complain(error: &Error) {
    let style = AnsiColor::BrightRed.on_default().bold();
    tell_stderr(&match error {
        Error::Scene(error) => error.render(true),
        _ => format!("{style}error{style:#}: {}", printable(&error.to_string())),
    });
}

pub fn note(text: &str) {
    tell_stderr(&format!("note: {text}"));
}

/// If even this fails, the exit status is all that is left to tell it.
fn tell_stderr(text: &str) {
    let _ = writeln!(anstream::stderr(), "{text}");
}

fn tally(report: &Report) -> String {
    let count = |verdict| report.checks().iter().filter(|check| check.verdict() == verdict).count();
    let (held, total) = (count(Verdict::Held), report.checks().len());
    match count(Verdict::Skipped) {
        _ if total == 0 => "no expectations".to_owned(),
        0 => format!("{held} of {total} expectations held"),
        skipped => format!("{held} of {total} expectations held, {skipped} skipped"),
    }
}

fn phases(report: &Report) -> String {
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
