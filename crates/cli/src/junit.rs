//! The JUnit report: a suite for each run, and a test for each expectation. It keeps to Jenkins' `junit-10.xsd`.
//!
//! The totals come first in the file, so the suites wait for them on disk.

use crate::error::{Error, Result};
use crate::outcome::{Finding, Outcome};
use crate::output_file::OutputFile;
use crate::text::printable;
use quick_xml::Writer;
use quick_xml::events::BytesText;
use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Component, Path};
use std::time::Duration;

pub struct Junit {
    file: OutputFile,
    suites: Writer<BufWriter<File>>,
    /// Of tests, failures and errors.
    totals: [usize; 3],
    time: Duration,
}

struct Case {
    name: String,
    time: Duration,
    /// Unless it passed: `failure`, `error` or `skipped`, and why.
    fault: Option<(&'static str, String)>,
}

impl Junit {
    pub fn open(path: &Path) -> Result<Self> {
        let file = OutputFile::atomic(path)?;
        let suites = Writer::new_with_indent(BufWriter::new(file.scratch()?), b' ', 2);
        Ok(Self { file, suites, totals: [0; 3], time: Duration::ZERO })
    }

    pub fn add(&mut self, outcome: &Outcome) -> Result<()> {
        let runs = Case {
            name: "runs".to_owned(),
            time: outcome.summary.as_ref().map(|summary| summary.build_time + summary.step_time).unwrap_or_default(),
            fault: outcome.fault.as_ref().map(|fault| ("error", fault.sentence.clone())),
        };
        let expectations = outcome.findings().enumerate().map(case);
        let cases: Vec<_> = std::iter::once(runs).chain(expectations).collect();
        self.suite(&outcome.label(), &class_name(outcome), &cases).map_err(failure)
    }

    /// `cut` is why some runs are missing. A report without them must not look like a pass.
    pub fn finish(mut self, cut: Option<&Error>) -> Result<()> {
        if let Some(cut) = cut {
            let fault = Some(("error", cut.to_string()));
            let case = Case { name: "every run finishes".to_owned(), time: Duration::ZERO, fault };
            self.suite("scruff", "scruff", &[case]).map_err(failure)?;
        }
        let Self { mut file, suites, totals: [tests, failures, errors], time } = self;
        let write = || -> io::Result<()> {
            let mut suites = suites.into_inner().into_inner()?;
            suites.rewind()?;
            writeln!(file, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
            let counts = format!(r#"tests="{tests}" failures="{failures}" errors="{errors}""#);
            writeln!(file, r#"<testsuites name="scruff" {counts} time="{}">"#, seconds(time))?;
            io::copy(&mut suites, &mut file)?;
            writeln!(file, "\n</testsuites>")
        };
        write().map_err(failure)?;
        file.finish()
    }

    fn suite(&mut self, name: &str, class: &str, cases: &[Case]) -> io::Result<()> {
        let count = |tag| cases.iter().flat_map(|case| &case.fault).filter(|(own, _)| *own == tag).count();
        let counts = [cases.len(), count("failure"), count("error"), count("skipped")];
        let time = cases.iter().map(|case| case.time).sum();
        self.totals.iter_mut().zip(counts).for_each(|(total, count)| *total += count);
        self.time += time;

        let counts = counts.map(|count| count.to_string());
        let counts = ["tests", "failures", "errors", "skipped"].into_iter().zip(counts.iter().map(String::as_str));
        let suite = self.suites.create_element("testsuite").with_attribute(("name", &*printable(name)));
        let suite = suite.with_attributes(counts).with_attribute(("time", &*seconds(time)));
        suite.write_inner_content(|out| cases.iter().try_for_each(|case| case.write(class, out))).map(drop)
    }
}

impl Case {
    fn write(&self, class: &str, out: &mut Writer<impl Write>) -> io::Result<()> {
        let (name, class, time) = (printable(&self.name), printable(class), seconds(self.time));
        let attributes = [("name", &*name), ("classname", &*class), ("time", &*time)];
        let element = out.create_element("testcase").with_attributes(attributes);
        let Some((tag, message)) = &self.fault else { return element.write_empty().map(drop) };
        let message = printable(message);
        let fault = |out: &mut Writer<_>| {
            let fault = out.create_element(*tag).with_attribute(("message", &*message));
            fault.write_text_content(BytesText::new(&message)).map(drop)
        };
        element.write_inner_content(fault).map(drop)
    }
}

fn case((index, finding): (usize, &Finding)) -> Case {
    let tag = match finding.held {
        Some(true) => None,
        Some(false) => Some("failure"),
        None => Some("skipped"),
    };
    let name = format!("expect[{index}]: {}", finding.name);
    Case { name, time: Duration::ZERO, fault: tag.map(|tag| (tag, finding.sentence.clone())) }
}

/// CI servers show what follows the last dot as the class, and the rest as its package. So only folders end in dots.
fn class_name(outcome: &Outcome) -> String {
    let path = outcome.path.with_extension("");
    let parts = path.components().filter(|part| matches!(part, Component::Normal(_)));
    let parts: Vec<_> = parts.map(|part| part.as_os_str().to_string_lossy().replace('.', "_")).collect();
    parts.join(".") + &outcome.settings().replace('.', "_")
}

fn seconds(time: Duration) -> String {
    format!("{:.3}", time.as_secs_f64())
}

fn failure(cause: io::Error) -> Error {
    Error::Write { file: "the JUnit report".to_owned(), cause }
}
