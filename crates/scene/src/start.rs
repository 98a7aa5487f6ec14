//! Where a run starts. Every run from there is the same, so a step that has passed can be reached again.

use crate::error::Result;
use crate::save::SavedRun;
use crate::{ErrorKind, Scene, SceneError, Simulation};
use scruff_world::Dim;
use std::sync::atomic::{AtomicBool, Ordering};

pub(crate) struct Start<'a> {
    pub scene: Scene,
    pub saved: Option<SavedRun>,
    pub threads: Option<usize>,
    pub baseline_simd: bool,
    pub stop: Option<&'a AtomicBool>,
}

impl Start<'_> {
    /// The simulation before the run's first step.
    pub fn simulation<D: Dim>(&self) -> Result<Simulation<D>> {
        let mut simulation = self.scene.build::<D>()?;
        self.saved.iter().try_for_each(|saved| saved.resume(&mut simulation))?;
        self.threads.inspect(|&threads| simulation.world.set_threads(threads));
        simulation.world.set_baseline_simd(self.baseline_simd);
        Ok(simulation)
    }

    /// Fails if the run, which has got to `step`, has been told to stop.
    pub fn check_stop(&self, step: u32) -> Result<()> {
        if self.stop.is_some_and(|stop| stop.load(Ordering::Relaxed)) {
            return Err(SceneError::new(ErrorKind::Interrupted, format!("interrupted at step {step}")));
        }
        Ok(())
    }
}
