//! What a file leaves to its user.

use crate::Files;
use std::path::PathBuf;

/// How [`Model::load_with`](crate::Model::load_with) reads a file.
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
#[non_exhaustive]
pub struct Options {
    /// Whether a URDF robot's root is fixed to the world.
    pub base: Base,
    /// What a URDF robot's controls mean.
    pub control: Control,
    /// Whether a URDF robot's links collide with each other; false by default. Even then, neighbours do not, nor do
    /// those that overlap at the start.
    pub self_collision: bool,
    /// Whether a URDF robot whose base floats comes with a floor under its lowest point; false by default.
    pub ground: bool,
    /// The deepest hollow of a URDF link's mesh that may be filled, as a share of its size; 0.05 by default.
    pub tolerance: Option<f32>,
    /// Folders that are, or hold, the packages of `package://` paths. They are tried before those above the file.
    pub packages: Vec<PathBuf>,
    /// Whether to go on without what is not supported, and list it in [`Model::notes`](crate::Model::notes); false by
    /// default.
    pub skip_unsupported: bool,
    /// Where it and the files that it names are read from; the disk by default.
    pub files: Files,
}

/// Whether a URDF robot's root is fixed to the world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Base {
    /// It is if it is called `world`, or states a mass of 0.
    #[default]
    Auto,
    /// It is.
    Fixed,
    /// It is a dynamic body.
    Floating,
}

/// What a URDF robot's controls mean. Each keeps to its joint's `effort`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Control {
    /// A force or torque. The robot is limp until it is given some.
    #[default]
    Effort,
    /// A servo's target. The robot holds its first pose until it is given another.
    Position,
    /// A speed, within the joint's `velocity`.
    Velocity,
}

impl Options {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets [`base`](Self#structfield.base).
    pub fn base(self, base: Base) -> Self {
        Self { base, ..self }
    }

    /// Sets [`control`](Self#structfield.control).
    pub fn control(self, control: Control) -> Self {
        Self { control, ..self }
    }

    /// Sets [`self_collision`](Self#structfield.self_collision).
    pub fn self_collision(self, self_collision: bool) -> Self {
        Self { self_collision, ..self }
    }

    /// Sets [`ground`](Self#structfield.ground).
    pub fn ground(self, ground: bool) -> Self {
        Self { ground, ..self }
    }

    /// Sets [`tolerance`](Self#structfield.tolerance).
    pub fn tolerance(self, tolerance: impl Into<Option<f32>>) -> Self {
        Self { tolerance: tolerance.into(), ..self }
    }

    /// Adds one of the [`packages`](Self#structfield.packages).
    pub fn package(mut self, folder: impl Into<PathBuf>) -> Self {
        self.packages.push(folder.into());
        self
    }

    /// Sets [`skip_unsupported`](Self#structfield.skip_unsupported).
    pub fn skip_unsupported(self, skip_unsupported: bool) -> Self {
        Self { skip_unsupported, ..self }
    }

    /// Sets [`files`](Self#structfield.files).
    pub fn files(self, files: Files) -> Self {
        Self { files, ..self }
    }
}
