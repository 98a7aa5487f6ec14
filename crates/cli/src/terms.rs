//! How one run is to go, here or on another machine.

use crate::arguments::{MEGABYTE, Run};
use crate::error::Error;
use crate::jobs::Job;
use crate::outcome::{Fault, Summary};
use crate::signals;
use scruff::scene::{Output, Runner, Scene};
use serde::{Deserialize, Serialize};
use std::io::Write;
use std::path::PathBuf;

#[derive(Serialize, Deserialize)]
pub struct Terms {
    pub threads: usize,
    pub resume: Option<PathBuf>,
    baseline_simd: bool,
    steps: Option<u32>,
    is_saved: bool,
    trace_every: u32,
    picture_step: Option<u32>,
    replay_budget: usize,
}

impl Terms {
    pub fn new(arguments: &Run, job: &Job, threads: usize, baseline_simd: bool) -> Self {
        Self {
            threads,
            resume: arguments.resume.as_deref().map(|saved| job.file(saved)),
            baseline_simd,
            steps: arguments.steps,
            is_saved: arguments.save.is_some(),
            trace_every: arguments.every.try_into().unwrap_or(u32::MAX),
            picture_step: arguments.picture_step,
            replay_budget: usize::from(arguments.replay_budget) * MEGABYTE,
        }
    }

    /// `progress` gets the number of each step, and that of the last.
    pub fn run(
        &self,
        scene: &Scene,
        outputs: &mut [(Output, impl Write + Send)],
        progress: impl FnMut(u32, u32) + Send,
    ) -> (Option<Summary>, Option<Fault>) {
        let runner = self.runner(scene).on_step(progress);
        match outputs.iter_mut().fold(runner, |runner, (output, to)| runner.write(*output, to)).run() {
            Ok(report) => (Some(Summary::from(&report)), None),
            Err(error) => (error.report().map(Summary::from), Some(Fault::from(&Error::from(error)))),
        }
    }

    fn runner<'a>(&self, scene: &Scene) -> Runner<'a> {
        let runner = scene.runner().threads(self.threads).baseline_simd(self.baseline_simd).stop_when(signals::stop());
        let runner = match self.steps {
            // A run that is saved on the way is not over, so what is expected at the end is not yet due.
            Some(step) if self.is_saved && step < scene.steps() => runner.pause_at(step),
            Some(steps) => runner.steps(steps),
            None => runner,
        };
        let runner = self.resume.iter().fold(runner, Runner::resume);
        let runner = self.picture_step.into_iter().fold(runner, Runner::picture_step);
        runner.trace_every(self.trace_every).replay_budget(self.replay_budget)
    }
}
