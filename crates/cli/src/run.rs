//! `scruff run`.

use crate::arguments::Run;
use crate::console::{self, Console};
use crate::destination::Destination;
use crate::error::{Error, Result, Status};
use crate::jobs::{self, Job, SceneFile};
use crate::junit::Junit;
use crate::outcome::{Fault, Outcome, Summary};
use crate::output_file::OutputFile;
use crate::remote::{Cluster, Remote};
use crate::table::Table;
use crate::terms::Terms;
use crate::{guard, search, signals, workers};
use scruff::scene::{Output, Sweep};
use std::sync::atomic::Ordering;
use std::time::Instant;

pub fn run(arguments: &Run, cluster: Option<&dyn Cluster>) -> Result<Status> {
    let (start, baseline) = (Instant::now(), wants_baseline()?);
    let (paths, sweep) = (search::scenes(&arguments.scenes)?, Sweep::parse(&arguments.set)?);
    let scenes = SceneFile::all(paths, &arguments.models.options());
    let count = scenes.len().saturating_mul(sweep.runs());
    guard::check_runs(arguments, &scenes, &sweep)?;
    let junit = arguments.junit.as_deref().map(Junit::open).transpose()?;
    let table = arguments.csv.as_deref().map(|path| Table::open(path, &sweep)).transpose()?;
    // Before signals are caught, since joining a cluster may set handlers of its own.
    let remote = arguments.ray.as_deref().map(|address| Remote::connect(cluster, address)).transpose()?;
    signals::catch().map_err(Error::Signals)?;

    let alone = count == 1 && remote.is_none();
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let threads = arguments.threads.map_or(if alone { cores } else { 1 }, usize::from);
    let room = remote.as_ref().map_or(cores / threads, |remote| remote.room(threads));
    let workers = arguments.jobs.map_or(room, usize::from).clamp(1, count);
    let is_stdout = |path| Destination::of(path).is_ok_and(|destination| destination == Destination::Stdout);
    let console = Console::new(arguments.destinations().any(|(_, path)| is_stdout(path)));
    let shared = Shared { arguments, threads, baseline, alone, console: &console, remote: remote.as_ref() };
    let reports = Reports { console: &console, profile: arguments.profile, junit, table, runs: count as u64, start };

    let jobs = jobs::list(&scenes, &sweep);
    let write = |outcomes: &mut dyn Iterator<Item = Outcome>| {
        let status = reports.write(outcomes);
        remote.iter().for_each(Remote::close);
        // Here, and not after the workers are joined: one of them may be stuck.
        signals::obey();
        status
    };
    Ok(if alone {
        write(&mut jobs.map(|job| shared.outcome(job)))
    } else {
        workers::perform(jobs, workers, |job| shared.outcome(job), write)
    })
}

/// Where the outcomes go.
struct Reports<'a> {
    console: &'a Console,
    profile: bool,
    junit: Option<Junit>,
    table: Option<Table>,
    runs: u64,
    start: Instant,
}

impl Reports<'_> {
    /// If one of them cannot be written the runs stop, and the others keep what is finished.
    fn write(mut self, outcomes: &mut dyn Iterator<Item = Outcome>) -> Status {
        let (mut counts, mut status) = ([0; 3], Status::Passed);
        let (mut said, mut reported, mut tabled) = (Ok(()), Ok(()), Ok(()));
        self.console.progress(0, self.runs);
        for outcome in outcomes {
            status = status.max(outcome.status());
            said = said.and_then(|()| self.console.outcome(&outcome, self.profile));
            reported = reported.and_then(|()| self.junit.iter_mut().try_for_each(|junit| junit.add(&outcome)));
            if !outcome.is_interrupted() {
                counts[outcome.status() as usize] += 1;
                tabled = tabled.and_then(|()| self.table.iter_mut().try_for_each(|table| table.add(&outcome)));
            }
            self.console.progress(counts.iter().sum(), self.runs);
            if said.is_err() || reported.is_err() || tabled.is_err() {
                signals::stop().store(true, Ordering::Relaxed);
            }
        }

        let finished = counts.iter().sum();
        let cut = (finished < self.runs).then_some(Error::Interrupted { finished, runs: self.runs });
        let reported = reported.and_then(|()| self.junit.map_or(Ok(()), |junit| junit.finish(cut.as_ref())));
        // A table of no rows is not worth an old one.
        let tabled = tabled.and_then(|()| self.table.filter(|_| finished > 0).map_or(Ok(()), Table::finish));
        if self.runs > 1 {
            said = said.and_then(|()| self.console.summary(counts, self.start.elapsed()));
        }
        self.console.end_progress();
        for error in [said, reported, tabled].into_iter().filter_map(Result::err).chain(cut) {
            console::complain(&error);
            status = Status::Error;
        }
        status
    }
}

/// What all the runs have in common.
struct Shared<'a> {
    arguments: &'a Run,
    threads: usize,
    baseline: bool,
    /// There is only one run, so the progress bar follows its steps.
    alone: bool,
    console: &'a Console,
    remote: Option<&'a Remote<'a>>,
}

impl Shared<'_> {
    fn outcome<'a>(&self, job: Job<'a>) -> Outcome<'a> {
        let (summary, fault) = self.run(&job).unwrap_or_else(|error| (None, Some(Fault::from(&error))));
        Outcome { path: job.path(), changes: job.changes, summary, fault }
    }

    /// It fails only if the run cannot be set up.
    fn run(&self, job: &Job) -> Result<(Option<Summary>, Option<Fault>)> {
        let (terms, mut files) = (Terms::new(self.arguments, job, self.threads, self.baseline), Vec::new());
        for (_, output, path) in self.arguments.outputs() {
            let open = if output == Output::Trace { OutputFile::streamed } else { OutputFile::atomic };
            files.push((output, open(&job.file(path))?));
        }
        let (summary, fault) = match self.remote {
            Some(remote) => remote.run(job, terms, &mut files)?,
            None => terms.run(&job.scene()?, &mut files, |step, last| {
                if self.alone {
                    self.console.progress(step.into(), last.into());
                }
            }),
        };
        // After an error too, whatever was written whole is kept: it shows how the run came to that.
        let whole = files.into_iter().filter(|(_, file)| file.is_whole());
        let unfinished = whole.map(|(_, file)| file.finish()).fold(Ok(()), Result::and).err();
        unfinished.iter().filter(|_| fault.is_some()).for_each(console::complain);
        Ok((summary, fault.or(unfinished.as_ref().map(Fault::from))))
    }
}

fn wants_baseline() -> Result<bool> {
    match std::env::var_os("SCRUFF_SIMD").unwrap_or_default().to_string_lossy().to_lowercase().trim() {
        "" => Ok(false),
        "baseline" => Ok(true),
        other => Err(Error::Usage(format!("SCRUFF_SIMD must be `baseline` or empty, but is `{other}`"))),
    }
}
