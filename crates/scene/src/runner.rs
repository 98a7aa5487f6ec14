//! Runs a scene: steps it, watches its expectations, and writes what is asked for.

use crate::error::Result;
use crate::expect::Watch;
use crate::limits::MAX_STEPS;
use crate::memory::MemoryGauge;
use crate::names::Sort;
use crate::timings::Timings;
use crate::trace::Trace;
use crate::{Check, Report, Scene, SceneError, Simulation, export, save};
use scruff_world::{D2, D3, Dim, StepPhase};
use std::fmt;
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

/// Something that a run can write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Output {
    /// Every body's state and the events, step by step, as JSON Lines.
    Trace,
    /// The world after the last step, as a scene that has the same names.
    Scene,
    /// The run after the last step, for [`Runner::resume`].
    Save,
    /// Each step's time, by phase, and its counts, as CSV.
    Timings,
}

/// A run that is being set up. [`Scene::runner`] makes it.
#[must_use = "nothing happens until it is run"]
pub struct Runner<'a> {
    scene: Scene,
    steps: Option<u32>,
    pause: Option<u32>,
    resume: Option<PathBuf>,
    threads: Option<usize>,
    baseline_simd: bool,
    trace_every: u32,
    outputs: Vec<(Output, &'a mut (dyn Write + Send))>,
    on_step: Box<dyn FnMut(u32, u32) + Send + 'a>,
}

impl<'a> Runner<'a> {
    pub(crate) fn new(scene: Scene) -> Self {
        let (steps, pause, resume, threads, baseline_simd, outputs) = Default::default();
        Self {
            scene,
            steps,
            pause,
            resume,
            threads,
            baseline_simd,
            trace_every: 1,
            outputs,
            on_step: Box::new(|_, _| {}),
        }
    }

    /// Ends at this step, in place of the scene's `steps`. What is expected at the end is checked there, and what
    /// is expected of later steps is skipped.
    pub fn steps(self, steps: u32) -> Self {
        Self { steps: Some(steps), ..self }
    }

    /// Stops after this step, if that is before the end. What is expected at the end is then skipped too.
    pub fn pause_at(self, step: u32) -> Self {
        Self { pause: Some(step), ..self }
    }

    /// Goes on from the [`Output::Save`] in this file, bit for bit as the saved run would have. Only the expectations
    /// that lie wholly after it are checked.
    pub fn resume(self, path: impl Into<PathBuf>) -> Self {
        Self { resume: Some(path.into()), ..self }
    }

    /// See `World::set_threads`. It never changes a result.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// See `World::set_baseline_simd`. It never changes a result.
    pub fn baseline_simd(self, baseline_simd: bool) -> Self {
        Self { baseline_simd, ..self }
    }

    /// Traces only every so many steps, besides the first and the last; 1 by default.
    pub fn trace_every(self, steps: u32) -> Self {
        Self { trace_every: steps.max(1), ..self }
    }

    /// Writes `output` to `writer`, which needs no buffer.
    pub fn write(mut self, output: Output, writer: &'a mut (dyn Write + Send)) -> Self {
        self.outputs.retain(|(other, _)| *other != output);
        self.outputs.push((output, writer));
        self
    }

    /// Calls `progress` after each step, with its number and that of the last.
    pub fn on_step(self, progress: impl FnMut(u32, u32) + Send + 'a) -> Self {
        Self { on_step: Box::new(progress), ..self }
    }

    /// Runs it. A failed expectation is no error here: see [`Report::passed`].
    ///
    /// # Errors
    ///
    /// If the scene cannot be built, an action is refused, a saved run does not fit it, or an output cannot be written.
    pub fn run(self) -> Result<Report> {
        if self.scene.dimensions() == 2 { self.run_in::<D2>() } else { self.run_in::<D3>() }
    }

    fn run_in<D: Dim>(mut self) -> Result<Report> {
        let scene = self.scene.clone();
        let end = self.steps.unwrap_or(scene.steps());
        if end > MAX_STEPS {
            return Err(SceneError::invalid(format!("the limit on `steps` is {MAX_STEPS}")));
        }
        scene.check_times(end.max(scene.steps()))?;
        let mut trace = self.take(Output::Trace).map(|writer| Trace::new(writer, &scene.0.names));
        let memory = trace.is_some().then(MemoryGauge::start);
        let mut simulation = scene.build::<D>()?;
        if let Some(path) = &self.resume {
            save::resume(&mut simulation, path)?;
            let (saved, last) = (simulation.steps(), self.last_step(end));
            if saved > last {
                let message =
                    format!("{} was saved at step {saved}, after this run's last step, {last}", path.display());
                return Err(SceneError::invalid(message));
            }
        }
        self.threads.inspect(|&threads| simulation.world.set_threads(threads));
        simulation.world.set_baseline_simd(self.baseline_simd);

        let report = self.step_through(&mut simulation, end, trace.as_mut());
        if let Some(trace) = &mut trace {
            let growth = memory.and_then(|gauge| gauge.peak_growth());
            let memory_bytes = growth.map(|bytes| bytes.saturating_sub(simulation.bookkeeping_bytes()));
            // The steps that led up to an error are worth having.
            report.as_ref().ok().inspect(|report| trace.summary(report, memory_bytes));
            trace.flush()?;
        }
        let report = report?;
        self.deliver(Output::Scene, "the scene", || Ok(export::simulation(&simulation).to_text().into()))?;
        self.deliver(Output::Save, "the saved run", || save::write(&simulation))?;
        Ok(report)
    }

    fn step_through<D: Dim>(
        &mut self,
        simulation: &mut Simulation<D>,
        end: u32,
        mut trace: Option<&mut Trace>,
    ) -> Result<Report> {
        let (scene, first, last) = (self.scene.clone(), simulation.steps(), self.last_step(end));
        let watched_from = first + u32::from(self.resume.is_some());
        let mut watch = Watch::new(&scene.0.expectations, &scene.0.names, watched_from, end, scene.steps());
        let mut phases: Vec<_> = StepPhase::ALL.iter().map(|&phase| (phase, Duration::ZERO)).collect();
        let mut timings = self.take(Output::Timings).map(Timings::new).transpose()?;
        let (mut serial, mut lost) = (Duration::ZERO, Vec::new());
        for step in first..=last {
            if step > first {
                let report = simulation.step()?;
                phases.iter_mut().for_each(|(phase, time)| *time += report.time(*phase));
                serial += report.serial_time();
                timings.iter_mut().try_for_each(|timings| timings.row(step, simulation.stepping.latest, &report))?;
                let bodies = report.set_aside.iter().filter_map(|&id| simulation.ids.number(id));
                lost.extend(bodies.map(|body| Check::not_finite(scene.0.names.name(Sort::Body, body).into(), step)));
                (self.on_step)(step, last);
            }
            watch.observe(simulation);
            if let Some(trace) =
                trace.as_mut().filter(|_| step == first || step == last || step % self.trace_every == 0)
            {
                trace.line(simulation)?;
            }
        }
        timings.iter_mut().try_for_each(Timings::flush)?;
        let Simulation { world, building, stepping, .. } = &*simulation;
        Ok(Report {
            steps: last,
            building: *building,
            stepping: *stepping,
            serial,
            phases,
            threads: world.threads(),
            simd: world.simd(),
            hash: world.state_hash(),
            checks: [watch.checks(last), lost].concat(),
        })
    }

    fn last_step(&self, end: u32) -> u32 {
        self.pause.unwrap_or(end).min(end)
    }

    fn take(&mut self, output: Output) -> Option<&'a mut (dyn Write + Send)> {
        let index = self.outputs.iter().position(|(other, _)| *other == output)?;
        Some(self.outputs.remove(index).1)
    }

    /// Makes `output` and writes it, if it was asked for.
    fn deliver(&mut self, output: Output, what: &str, make: impl FnOnce() -> Result<Vec<u8>>) -> Result<()> {
        let Some(writer) = self.take(output) else { return Ok(()) };
        let written = writer.write_all(&make()?).and_then(|()| writer.flush());
        written.map_err(|error| SceneError::io(format_args!("write {what}"), &error))
    }
}

impl fmt::Debug for Runner<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Runner").field("scene", &self.scene).field("steps", &self.steps).finish_non_exhaustive()
    }
}
