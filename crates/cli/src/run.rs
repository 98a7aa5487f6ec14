//! `scruff run`.

use crate::arguments::Run;
use crate::console::Console;
use crate::error::{Error, Result, Status};
use crate::jobs::{self, Job};
use crate::output_file::OutputFile;
use crate::{junit, search, table};
use scruff::scene::{Output, Report, Sweep};
use std::path::{Path, PathBuf};
use std::time::Instant;

/// In an output's file name, this stands for the name of the run.
const PLACEHOLDER: &str = "{}";

pub fn run(arguments: &Run) -> Result<Status> {
    let start = Instant::now();
    let (scenes, sweep) = (search::scenes(&arguments.scenes)?, Sweep::parse(&arguments.set)?);
    let count = scenes.len().saturating_mul(sweep.runs());
    check_destinations(arguments, &scenes, count)?;
    let open = |path: &Option<PathBuf>| path.as_deref().map(OutputFile::atomic).transpose();
    let (junit_file, csv_file) = (open(&arguments.junit)?, open(&arguments.csv)?);

    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let threads = arguments.threads.map_or(if count == 1 { cores } else { 1 }, usize::from);
    let workers = arguments.jobs.map_or(cores / threads, usize::from).min(count);
    let console = Console::new(arguments.destinations().any(|(_, path)| path == "-"));
    let shared = Shared { arguments, threads, baseline: wants_baseline()?, alone: count == 1, console: &console };

    let (mut kept, mut counts, mut status) = (Vec::new(), [0; 3], Status::Passed);
    console.progress(0, count as u64);
    jobs::perform(
        jobs::list(&scenes, &sweep),
        workers,
        |job| shared.run(job),
        |outcome| {
            counts[outcome.status() as usize] += 1;
            status = status.max(outcome.status());
            console.progress(counts.iter().sum(), count as u64);
            console.outcome(&outcome, arguments.profile)?;
            kept.extend((junit_file.is_some() || csv_file.is_some()).then_some(outcome));
            Ok(())
        },
    )?;
    junit_file.map(|file| file.fill(&junit::report(&kept)?)).transpose()?;
    csv_file.map(|file| file.fill(&table::csv(&sweep, &kept)?)).transpose()?;
    if count > 1 {
        console.summary(counts, start.elapsed())?;
    }
    Ok(status)
}

/// What all the runs have in common.
struct Shared<'a> {
    arguments: &'a Run,
    threads: usize,
    baseline: bool,
    /// There is only one run, so the progress bar follows its steps.
    alone: bool,
    console: &'a Console,
}

impl Shared<'_> {
    fn run(&self, job: &Job) -> Result<Report> {
        let (arguments, scene) = (self.arguments, job.scene()?);
        let named =
            |path: &Path| path.to_str().map_or(path.into(), |text| PathBuf::from(text.replace(PLACEHOLDER, &job.name)));
        let mut files = Vec::new();
        for (_, output, path) in arguments.outputs() {
            let open = if output == Output::Trace { OutputFile::streamed } else { OutputFile::atomic };
            files.push((output, open(&named(path))?));
        }

        let mut runner = scene.runner().threads(self.threads).baseline_simd(self.baseline);
        runner = runner.trace_every(arguments.every.try_into().unwrap_or(u32::MAX));
        runner = match arguments.steps {
            // A run that is saved on the way is not over, so what is expected at the end is not yet due.
            Some(step) if arguments.save.is_some() && step < scene.steps() => runner.pause_at(step),
            Some(steps) => runner.steps(steps),
            None => runner,
        };
        if let Some(saved) = &arguments.resume {
            runner = runner.resume(named(saved));
        }
        if let Some(step) = arguments.picture_step {
            runner = runner.picture_step(step);
        }
        if let Some(megabytes) = arguments.replay_budget {
            runner = runner.replay_budget(usize::from(megabytes) * 1_000_000);
        }
        if self.alone {
            runner = runner.on_step(|step, last| self.console.progress(step.into(), last.into()));
        }
        let report = files.iter_mut().fold(runner, |runner, (output, file)| runner.write(*output, file)).run();
        // Outputs that show how a run came to its error are kept.
        files.retain(|(output, file)| {
            report.is_ok() || (matches!(output, Output::Picture | Output::Replay) && file.is_flushed())
        });
        let finished = files.into_iter().try_for_each(|(_, file)| file.finish());
        let report = report?;
        finished.map(|()| report)
    }
}

fn wants_baseline() -> Result<bool> {
    match std::env::var_os("SCRUFF_SIMD").unwrap_or_default().to_string_lossy().to_lowercase().trim() {
        "" => Ok(false),
        "baseline" => Ok(true),
        other => Err(Error::Usage(format!("SCRUFF_SIMD must be `baseline` or empty, but is `{other}`"))),
    }
}

/// Refuses outputs that would overwrite each other or a scene.
fn check_destinations(arguments: &Run, scenes: &[PathBuf], runs: usize) -> Result<()> {
    let is_shared = |path: &Path| runs > 1 && !path.to_string_lossy().contains(PLACEHOLDER);
    if let Some((option, ..)) = arguments.outputs().find(|(.., path)| is_shared(path)) {
        return Err(Error::Usage(format!(
            "{runs} runs cannot share one file for {option}: put {PLACEHOLDER} in its name"
        )));
    }
    let same = |a: &Path, b: &Path| a == b || a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b));
    for (index, (option, path)) in arguments.destinations().enumerate() {
        if let Some((other, _)) = arguments.destinations().take(index).find(|(_, earlier)| same(path, earlier)) {
            return Err(Error::Usage(format!("{other} and {option} both write to {}", path.display())));
        }
        for scene in scenes {
            let stem = scene.file_stem().unwrap_or_default().to_string_lossy();
            if same(Path::new(&path.to_string_lossy().replace(PLACEHOLDER, &stem)), scene) {
                return Err(Error::Usage(format!("{option} would overwrite the scene {}", scene.display())));
            }
        }
    }
    Ok(())
}
