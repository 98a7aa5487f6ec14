//! What came of a run.

use crate::error::Result;
use crate::stopwatch::Stopwatch;
use crate::{Check, ErrorKind, SceneError, Verdict};
use scruff_world::StepPhase;
use std::time::Duration;

/// What came of running a scene.
#[derive(Clone, Debug)]
#[must_use = "an expectation may have failed"]
pub struct Report {
    pub(crate) steps: u32,
    pub(crate) building: Stopwatch,
    pub(crate) stepping: Stopwatch,
    pub(crate) serial: Duration,
    pub(crate) phases: Vec<(StepPhase, Duration)>,
    pub(crate) threads: usize,
    pub(crate) simd: &'static str,
    pub(crate) hash: u64,
    pub(crate) checks: Vec<Check>,
}

impl Report {
    /// Whether no expectation failed.
    pub fn passed(&self) -> bool {
        self.failures().next().is_none()
    }

    /// This report, if it [`passed`](Self::passed).
    ///
    /// # Errors
    ///
    /// Of the kind [`Unmet`](crate::ErrorKind::Unmet), which lists the failures.
    pub fn ensure(self) -> Result<Self> {
        self.unmet().map_or(Ok(self), |message| Err(SceneError::new(ErrorKind::Unmet, message)))
    }

    /// The failures in words, if there are any.
    pub(crate) fn unmet(&self) -> Option<String> {
        let failures: Vec<String> = self.failures().map(Check::to_string).collect();
        let (failed, all) = (failures.len(), self.checks.len());
        (failed > 0).then(|| format!("{failed} of {all} expectations failed:\n{}", failures.join("\n")))
    }

    /// Every expectation's outcome, in file order.
    pub fn checks(&self) -> &[Check] {
        &self.checks
    }

    /// The expectations that failed.
    pub fn failures(&self) -> impl Iterator<Item = &Check> {
        self.checks.iter().filter(|check| check.verdict() == Verdict::Failed)
    }

    /// The last step taken.
    pub fn steps(&self) -> u32 {
        self.steps
    }

    /// A hash of the exact bits of every body's pose and velocity at the end.
    pub fn state_hash(&self) -> u64 {
        self.hash
    }

    /// The time that making the shapes and the world took, without reading the scene.
    pub fn build_time(&self) -> Duration {
        self.building.total
    }

    /// The time inside `World::step`, and nothing else.
    pub fn step_time(&self) -> Duration {
        self.stepping.total
    }

    /// The time of the slowest step.
    pub fn slowest_step_time(&self) -> Duration {
        self.stepping.longest
    }

    /// The part of [`step_time`](Self::step_time) that no other thread could share: see `StepReport::serial_time`.
    pub fn serial_time(&self) -> Duration {
        self.serial
    }

    /// Each phase of a step, with its time in all the steps together.
    pub fn phase_times(&self) -> impl Iterator<Item = (StepPhase, Duration)> {
        self.phases.iter().copied()
    }

    /// The number of threads that the world was given.
    pub fn threads(&self) -> usize {
        self.threads
    }

    /// The instruction set that it used, such as `avx2`.
    pub fn simd(&self) -> &str {
        self.simd
    }
}
