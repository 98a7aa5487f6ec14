//! What the command tells a person: a line for each run, errors, and a progress bar on a terminal.

use crate::error::{Error, Result, Status};
use crate::outcome::{Fault, Finding, Outcome, Summary};
use crate::text::printable;
use anstyle::AnsiColor;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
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

    pub fn checked(&self, path: &Path, fault: Option<&Fault>) -> Result<()> {
        self.line(fault.map_or(Status::Passed, |_| Status::Error), &path.display().to_string(), fault)
    }

    pub fn outcome(&self, outcome: &Outcome, profile: bool) -> Result<()> {
        let mut text = outcome.label();
        if let Some(Summary { steps, step_time, hash, findings, profile: phases, .. }) = &outcome.summary {
            text += &format!(": {}, {steps} steps in {step_time:.1?}, hash {hash:016x}", tally(findings));
            let failures = findings.iter().filter(|finding| finding.held == Some(false));
            text.extend(failures.map(|failure| format!("\n      {}", failure.sentence)));
            text.extend(profile.then_some(&**phases));
        }
        self.line(outcome.status(), &text, outcome.fault.as_ref())
    }

    pub fn summary(&self, [passed, failed, errors]: [u64; 3], time: Duration) -> Result<()> {
        let errors = if errors > 0 { format!(", {errors} could not run") } else { String::new() };
        self.say(&format!("{passed} passed, {failed} failed{errors}, in {time:.1?}"))
    }

    fn line(&self, status: Status, text: &str, fault: Option<&Fault>) -> Result<()> {
        let (word, color) = match status {
            Status::Passed => ("ok   ", AnsiColor::Green),
            Status::Failed => ("FAIL ", AnsiColor::Red),
            Status::Error => ("ERROR", AnsiColor::Red),
        };
        let style = color.on_default().bold();
        self.say(&format!("{style}{word}{style:#} {}", printable(text)))?;
        fault.inspect(|fault| self.bar.suspend(|| tell_stderr(&fault.rendered)));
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
    tell_stderr(&Fault::from(error).rendered);
}

pub fn note(text: &str) {
    tell_stderr(&format!("note: {text}"));
}

/// If even this fails, the exit status is all that is left to tell it.
fn tell_stderr(text: &str) {
    let _ = writeln!(anstream::stderr(), "{text}");
}

fn tally(findings: &[Finding]) -> String {
    let count = |held| findings.iter().filter(|finding| finding.held == held).count();
    let (held, total) = (count(Some(true)), findings.len());
    match count(None) {
        _ if total == 0 => "no expectations".to_owned(),
        0 => format!("{held} of {total} expectations held"),
        skipped => format!("{held} of {total} expectations held, {skipped} skipped"),
    }
}
