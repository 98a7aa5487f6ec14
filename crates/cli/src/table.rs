//! The table of results: a row for each run, and a column for each value set and each expectation.

use crate::error::{Error, Result};
use crate::jobs::Outcome;
use scruff::scene::{Report, Sweep};
use std::collections::HashMap;

/// An expectation's name, and a count that tells it from earlier ones of that name in its scene.
type Column<'a> = (&'a str, usize);

pub fn csv(sweep: &Sweep, outcomes: &[Outcome]) -> Result<Vec<u8>> {
    let (mut columns, mut places) = (Vec::new(), HashMap::new());
    for (column, _) in outcomes.iter().flat_map(|outcome| &outcome.report).flat_map(cells) {
        places.entry(column).or_insert_with(|| {
            columns.push(column);
            columns.len() - 1
        });
    }
    let titles = columns.iter().map(|&(name, nth)| if nth == 1 { name.to_owned() } else { format!("{name} ({nth})") });
    let fixed = ["scene"].into_iter().chain(sweep.paths()).chain(["result", "steps", "step_seconds", "hash"]);
    let header = fixed.map(str::to_owned).chain(titles).collect();

    let rows = outcomes.iter().map(|outcome| row(outcome, &places));

    let mut bytes = Vec::new();
    let mut writer = csv::Writer::from_writer(&mut bytes);
    let written = std::iter::once(header).chain(rows).try_for_each(|row| writer.write_record(row));
    drop(writer);
    written.map(|()| bytes).map_err(|error| Error::Usage(format!("cannot make the table: {error}")))
}

fn row(outcome: &Outcome, places: &HashMap<Column, usize>) -> Vec<String> {
    let mut seen = vec![String::new(); places.len()];
    for (column, value) in outcome.report.iter().flat_map(cells) {
        value.clone_into(&mut seen[places[&column]]);
    }
    let figures = outcome.report.as_ref().map_or(Default::default(), |report| {
        let seconds = report.step_time().as_secs_f64();
        [report.steps().to_string(), seconds.to_string(), format!("{:016x}", report.state_hash())]
    });
    let mut row = vec![outcome.path.display().to_string()];
    row.extend(outcome.changes.iter().map(|&(_, value)| value.to_owned()));
    row.push(["passed", "failed", "error"][outcome.status() as usize].to_owned());
    row.extend(figures.into_iter().chain(seen));
    row
}

fn cells(report: &Report) -> impl Iterator<Item = (Column<'_>, &str)> {
    let mut counts = HashMap::new();
    report.checks().iter().map(move |check| {
        let count = counts.entry(check.name()).and_modify(|count| *count += 1).or_insert(1);
        ((check.name(), *count), check.seen().unwrap_or_default())
    })
}
