//! The table of results: a row for each run, and a column for each value set and each expectation.
//!
//! Any run may bring a new column, so the heading is known only at the end. The rows wait for it on disk.

use crate::error::{Error, Result};
use crate::outcome::Outcome;
use crate::output_file::OutputFile;
use crate::text::cell;
use scruff::scene::Sweep;
use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{self, Seek};
use std::path::Path;

pub struct Table {
    file: OutputFile,
    rows: csv::Writer<File>,
    heading: Vec<String>,
    titles: HashSet<String>,
    /// By an expectation's name, and a count that tells it from earlier ones of that name in its scene.
    columns: HashMap<(String, usize), usize>,
}

impl Table {
    pub fn open(path: &Path, sweep: &Sweep) -> Result<Self> {
        let file = OutputFile::atomic(path)?;
        let rows = csv::WriterBuilder::new().flexible(true).from_writer(file.scratch()?);
        let fixed = ["scene"].into_iter().chain(sweep.paths()).chain(["result", "steps", "step_seconds", "hash"]);
        let heading: Vec<_> = fixed.map(cell).collect();
        Ok(Self { file, rows, titles: heading.iter().cloned().collect(), heading, columns: HashMap::new() })
    }

    pub fn add(&mut self, outcome: &Outcome) -> Result<()> {
        let mut row = vec![cell(&outcome.path.display().to_string())];
        row.extend(outcome.changes.iter().map(|&(_, value)| cell(value)));
        row.push(["passed", "failed", "error"][outcome.status() as usize].to_owned());
        row.extend(outcome.summary.iter().flat_map(|summary| {
            [summary.steps.to_string(), summary.step_time.as_secs_f64().to_string(), format!("{:016x}", summary.hash)]
        }));
        let mut counts = HashMap::new();
        for finding in outcome.findings() {
            let nth = *counts.entry(&finding.name).and_modify(|count| *count += 1).or_insert(1);
            let column = self.column(&finding.name, nth);
            row.resize(row.len().max(column + 1), String::new());
            row[column] = cell(&finding.seen);
        }
        self.rows.write_record(row).map_err(|error| failure(error.into()))
    }

    /// A new column gets a title that no other has.
    fn column(&mut self, name: &str, nth: usize) -> usize {
        *self.columns.entry((name.to_owned(), nth)).or_insert_with(|| {
            let mut titles =
                (nth..).map(|count| if count == 1 { cell(name) } else { cell(&format!("{name} ({count})")) });
            self.heading.extend(titles.find(|title| self.titles.insert(title.clone())));
            self.heading.len() - 1
        })
    }

    pub fn finish(self) -> Result<()> {
        let Self { mut file, rows, heading, .. } = self;
        let write = || -> io::Result<()> {
            let mut rows = rows.into_inner().map_err(csv::IntoInnerError::into_error)?;
            rows.rewind()?;
            let mut out = csv::Writer::from_writer(&mut file);
            out.write_record(&heading)?;
            for row in csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(rows).records() {
                out.write_record(row?.iter().chain(std::iter::repeat("")).take(heading.len()))?;
            }
            out.flush()
        };
        write().map_err(failure)?;
        file.finish()
    }
}

fn failure(cause: io::Error) -> Error {
    Error::Write { file: "the table".to_owned(), cause }
}
