//! What holds for a whole world.

use crate::dimension::Dimension;
use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;

/// The settings of one dimension's physics, which may be changed at any time. A step is as long as `Time<Fixed>`'s.
#[derive(Resource, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Resource, Default, Clone)]
pub struct PhysicsSettings<D: Dimension> {
    /// The acceleration of free fall, in your unit; by default 9.81 m/s² along -y.
    pub gravity: Option<D::Vector>,
    /// How many of your units make a metre, such as 32 for a game in pixels; 1 by default. It scales gravity's default
    /// and the engine's tolerances, and converts nothing: every length that you give or read is in your unit.
    pub length_unit: f32,
    /// Solver substeps in a step; 4 by default.
    pub substeps: u32,
    /// Whether bodies at rest sleep, as they do by default.
    pub sleep: bool,
    /// Whether steps are skipped; false by default. Changes to entities still reach the engine and its queries.
    pub paused: bool,
    /// Whether a `Transform` is eased between the last two steps outside the fixed schedules, as it is by default.
    pub interpolate: bool,
    /// The most threads that share a step; by default one for each core. It never changes a result.
    pub threads: Option<usize>,
}

impl<D: Dimension> Default for PhysicsSettings<D> {
    fn default() -> Self {
        let scruff::Settings { length_unit, substeps, sleep, .. } = scruff::Settings::<D::Engine>::new();
        Self { gravity: None, length_unit, substeps, sleep, paused: false, interpolate: true, threads: None }
    }
}

impl<D: Dimension> PhysicsSettings<D> {
    /// `settings`, with those that are also here replaced.
    pub(crate) fn over(&self, settings: scruff::Settings<D::Engine>) -> scruff::Settings<D::Engine> {
        let mut settings = settings.length_unit(self.length_unit).substeps(self.substeps).sleep(self.sleep);
        settings.gravity = self.gravity.map(D::to_point);
        settings
    }
}
