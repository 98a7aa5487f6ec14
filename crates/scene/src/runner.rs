//! Runs a scene: steps it, watches its expectations, and writes what is asked for.

use crate::error::Result;
use crate::expect::Watch;
use crate::failure::Failure;
use crate::ids::Sort;
use crate::limits::MAX_STEPS;
use crate::memory::MemoryGauge;
use crate::save::SavedRun;
use crate::start::Start;
use crate::timings::Timings;
use crate::trace::Trace;
use crate::{Check, ErrorKind, Report, Scene, SceneError, Simulation, export, save, show};
use scruff_replay::Recorder;
use scruff_world::{D2, D3, Dim, StepPhase};
use std::fmt;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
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
    /// One step as SVG; see [`Runner::picture_step`]. It is written even if a step ends the run with an error.
    Picture,
    /// The whole run as one web page, which opens at the first failure. It too is written after such an error.
    Replay,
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
    stop: Option<&'a AtomicBool>,
    trace_every: u32,
    picture_step: Option<u32>,
    replay_budget: Option<usize>,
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
            stop: None,
            trace_every: 1,
            picture_step: None,
            replay_budget: None,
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

    /// The step that [`Output::Picture`] shows; by default that of the first failure, or else the last. To draw an
    /// earlier step than the last, the run is repeated up to it.
    pub fn picture_step(self, step: u32) -> Self {
        Self { picture_step: Some(step), ..self }
    }

    /// The most bytes that [`Output::Replay`] may take; see [`Recorder::budget`]. A run that fails is repeated, to
    /// plot what failed and to keep the steps around it.
    pub fn replay_budget(self, bytes: usize) -> Self {
        Self { replay_budget: Some(bytes), ..self }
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

    /// Ends the run between two steps once `flag` is set, with an error of the kind [`ErrorKind::Interrupted`]. Of the
    /// outputs, only the trace and the timings are then written.
    pub fn stop_when(self, flag: &'a AtomicBool) -> Self {
        Self { stop: Some(flag), ..self }
    }

    /// Runs it. A failed expectation is no error here: see [`Report::passed`].
    ///
    /// # Errors
    ///
    /// If the scene cannot be built, an action is refused, a saved run does not fit it, or an output cannot be written.
    /// If the run had begun, [`SceneError::report`] tells how it went until then.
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
        let saved = self.resume.as_deref().map(|path| SavedRun::read(path, &scene)).transpose()?;
        let Self { threads, baseline_simd, stop, .. } = self;
        let start = Start { scene: scene.clone(), saved, threads, baseline_simd, stop };
        let memory = trace.is_some().then(MemoryGauge::start);
        let mut simulation = start.simulation::<D>()?;
        self.check_span(simulation.steps(), self.last_step(end))?;

        let recorder = self.replay_budget.into_iter().fold(Recorder::new(), Recorder::budget);
        let mut recorder = self.wants(Output::Replay).then_some(recorder);
        let (report, stepped) = self.step_through(&start, &mut simulation, end, trace.as_mut(), recorder.as_mut());

        // Every output is tried, so that one that fails costs no other.
        let mut written = Vec::new();
        if let Some(trace) = &mut trace {
            let growth = memory.and_then(|gauge| gauge.peak_growth());
            let memory_bytes = growth.map(|bytes| bytes.saturating_sub(simulation.bookkeeping_bytes()));
            written.extend(stepped.is_ok().then(|| trace.summary(&scene, &report, memory_bytes)));
            written.push(trace.flush());
        }
        if stepped.is_ok() {
            written.push(self.deliver(Output::Scene, "the scene", || Ok(export::simulation(&simulation).into())));
            written.push(self.deliver(Output::Save, "the saved run", || save::write(&simulation)));
        }
        let error = stepped.as_ref().err();
        let is_shown = recorder.is_some() || self.wants(Output::Picture);
        if is_shown && error.is_none_or(|error| error.kind() != ErrorKind::Interrupted) {
            written.push(self.show(&start, &simulation, Failure::all(&simulation, &report, error, end), recorder));
        }
        match written.into_iter().fold(stepped, Result::and) {
            Ok(()) => Ok(report),
            Err(error) => Err(error.with_report(report)),
        }
    }

    fn check_span(&self, first: u32, last: u32) -> Result<()> {
        let message = match (&self.resume, self.picture_step) {
            (Some(path), _) if first > last => {
                format!("{} was saved at step {first}, after this run's last step, {last}", path.display())
            }
            (_, Some(step)) if !(first..=last).contains(&step) => {
                format!("there is no step {step} to draw: this run goes from step {first} to {last}")
            }
            _ => return Ok(()),
        };
        Err(SceneError::invalid(message))
    }

    /// Writes the replay and the picture.
    fn show<D: Dim>(
        &mut self,
        start: &Start,
        ended: &Simulation<D>,
        failures: Vec<Failure>,
        recorder: Option<Recorder>,
    ) -> Result<()> {
        let step = self.picture_step.or(failures.first().map(|failure| failure.step)).unwrap_or(ended.steps());
        let step = self.wants(Output::Picture).then_some(step);
        let (recorder, picture) = show::show(start, ended, failures, recorder, step)?;
        let replayed = recorder.map(|recorder| self.stream(Output::Replay, "the replay", |to| recorder.write_html(to)));
        let drawn = picture.map(|svg| self.deliver(Output::Picture, "the picture", || Ok(svg.to_string().into())));
        replayed.into_iter().chain(drawn).collect()
    }

    /// Gives the report of the steps that were taken, and the error if that was not all of them.
    fn step_through<D: Dim>(
        &mut self,
        start: &Start,
        simulation: &mut Simulation<D>,
        end: u32,
        mut trace: Option<&mut Trace>,
        mut recorder: Option<&mut Recorder>,
    ) -> (Report, Result<()>) {
        let (scene, first, last) = (&start.scene, simulation.steps(), self.last_step(end));
        let watched_from = first + u32::from(self.resume.is_some());
        let mut watch = Watch::new(&scene.0.expectations, &scene.0.names, watched_from, end, scene.steps());
        let mut phases: Vec<_> = StepPhase::ALL.iter().map(|&phase| (phase, Duration::ZERO)).collect();
        let mut timings = self.take(Output::Timings).map(Timings::new);
        let (mut serial, mut lost) = (Duration::ZERO, Vec::new());
        let stepped = (first..=last).try_for_each(|step| {
            start.check_stop(simulation.steps())?;
            let report = (step > first).then(|| simulation.step()).transpose()?;
            watch.observe(simulation);
            recorder.iter_mut().for_each(|recorder| recorder.record(&simulation.world));
            if let Some(report) = report {
                phases.iter_mut().for_each(|(phase, time)| *time += report.time(*phase));
                serial += report.serial_time();
                let bodies = report.set_aside.iter().filter_map(|&id| simulation.ids.number(id));
                lost.extend(bodies.map(|body| Check::not_finite(scene.0.names.name(Sort::Body, body).into(), step)));
                (self.on_step)(step, last);
                timings.iter_mut().try_for_each(|timings| timings.row(step, simulation.stepping.latest, &report))?;
            }
            match &mut trace {
                // A trace that cannot be written should not wait for a full buffer to say so.
                Some(trace) if step == first => trace.line(simulation).and_then(|()| trace.flush()),
                Some(trace) if step == last || step % self.trace_every == 0 => trace.line(simulation),
                _ => Ok(()),
            }
        });
        let Simulation { world, building, stepping, .. } = &*simulation;
        let report = Report {
            steps: simulation.steps(),
            building: *building,
            stepping: *stepping,
            serial,
            phases,
            threads: world.threads(),
            simd: world.simd(),
            hash: world.state_hash(),
            checks: [watch.checks(simulation.steps()), lost].concat(),
        };
        (report, stepped.and(timings.iter_mut().try_for_each(Timings::flush)))
    }

    fn last_step(&self, end: u32) -> u32 {
        self.pause.unwrap_or(end).min(end)
    }

    fn wants(&self, output: Output) -> bool {
        self.outputs.iter().any(|(other, _)| *other == output)
    }

    fn take(&mut self, output: Output) -> Option<&'a mut (dyn Write + Send)> {
        let index = self.outputs.iter().position(|(other, _)| *other == output)?;
        Some(self.outputs.remove(index).1)
    }

    /// Makes `output` and writes it, if it was asked for.
    fn deliver(&mut self, output: Output, what: &str, make: impl FnOnce() -> Result<Vec<u8>>) -> Result<()> {
        if !self.wants(output) {
            return Ok(());
        }
        let bytes = make()?;
        self.stream(output, what, |writer| writer.write_all(&bytes).and_then(|()| writer.flush()))
    }

    fn stream(
        &mut self,
        output: Output,
        what: &str,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        let written = self.take(output).map_or(Ok(()), |writer| write(writer));
        written.map_err(|error| SceneError::io(format_args!("write {what}"), &error))
    }
}

impl fmt::Debug for Runner<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Runner").field("scene", &self.scene).field("steps", &self.steps).finish_non_exhaustive()
    }
}
