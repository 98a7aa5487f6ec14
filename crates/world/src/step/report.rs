//! What a step did, and how long it took.

use crate::base::BodyId;
use std::time::Duration;

/// A part of the step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StepPhase {
    /// Finding and deciding new pairs.
    BroadPhase,
    /// Colliding pairs, and asking pre listeners.
    NarrowPhase,
    /// Colouring constraints, waking and sleeping.
    Islands,
    /// The substeps.
    Solver,
    /// Finalizing the bodies that moved: their fat AABBs, and how long they have rested.
    #[doc(alias("AABB", "finalize"))]
    Bounds,
    /// Continuous collision detection: sweeping fast bodies to their time of impact.
    #[doc(alias("CCD", "TOI", "time of impact"))]
    Sweeps,
    /// Recording events, and calling listeners.
    Events,
}

impl StepPhase {
    /// Every phase, in the order of a step.
    pub const ALL: &[Self] =
        &[Self::BroadPhase, Self::NarrowPhase, Self::Islands, Self::Solver, Self::Bounds, Self::Sweeps, Self::Events];

    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        ["broad phase", "narrow phase", "islands", "solver", "bounds", "sweeps", "events"][self as usize]
    }
}

/// A step's counts, and its time by phase.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct StepReport {
    /// The dynamic and kinematic bodies that took part.
    pub awake_bodies: usize,
    /// The pairs of shapes that are near each other, asleep or not.
    pub pairs: usize,
    /// Those that were measured afresh; the others kept their last result.
    pub pairs_measured: usize,
    /// Whether so many shapes overlapped that not all got their pairs, as when thousands are added at one point. That takes
    /// more than 524,288 pairs and 32 for each shape. Each shape still meets the largest that it overlaps, such as the
    /// ground, and the rest once there is room.
    pub pairs_rationed: bool,
    /// The manifolds that were solved.
    pub contacts: usize,
    /// The joints that were solved.
    pub joints: usize,
    /// The bodies that were fast enough to be swept.
    #[doc(alias("CCD"))]
    pub swept_bodies: usize,
    /// How often a body was slowed to the world's greatest speed or spin.
    pub speed_limits: usize,
    /// Bodies whose numbers ceased to be finite. Each has been made static where it last was.
    pub set_aside: Vec<BodyId>,
    times: [Duration; StepPhase::ALL.len()],
    pub(super) shared_time: Duration,
}

impl StepReport {
    /// The wall time of one phase; zero on WebAssembly, which has no clock.
    pub fn time(&self, phase: StepPhase) -> Duration {
        self.times[phase as usize]
    }

    /// The wall time of the whole step.
    pub fn total_time(&self) -> Duration {
        self.times.iter().sum()
    }

    /// The part of the whole that the calling thread spent alone, and that more threads would not shorten.
    /// On one thread, that is all of it.
    pub fn serial_time(&self) -> Duration {
        self.total_time().saturating_sub(self.shared_time)
    }
}

pub(super) struct Stopwatch(Option<std::time::Instant>);

impl Stopwatch {
    pub fn start() -> Self {
        Self(cfg!(not(target_family = "wasm")).then(std::time::Instant::now))
    }

    /// Charges the time since the last lap to `phase`.
    pub fn lap(&mut self, phase: StepPhase, report: &mut StepReport) {
        if let (Some(before), Some(now)) = (std::mem::replace(self, Self::start()).0, self.0) {
            report.times[phase as usize] += now - before;
        }
    }
}
