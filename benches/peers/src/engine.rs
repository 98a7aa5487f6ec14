//! What a run needs of an engine.

use crate::Result;
use crate::frame::{Frame, Vec3};
use crate::scene::{Body, Joint, Scene};

/// The length of a step (s): the default of scene files.
pub const DT: f32 = 1.0 / 60.0;
/// The solver's substeps in a step, likewise.
pub const SUBSTEPS: u8 = 4;
/// In m/s², likewise.
pub const GRAVITY: Vec3 = Vec3::new(0.0, -9.81, 0.0);

pub struct State {
    pub frame: Frame,
    pub velocity: Vec3,
    pub asleep: bool,
}

/// Bodies are numbered in the order in which they are added.
pub trait Engine {
    fn new(scene: &Scene, threads: usize) -> Self;
    fn add_body(&mut self, body: &Body) -> Result<()>;
    /// `poses` are those of the joint's two bodies.
    fn add_joint(&mut self, joint: &Joint, poses: [Frame; 2]) -> Result<()>;
    /// Called once, when all the bodies and joints are there.
    fn finish(&mut self) {}
    fn push(&mut self, body: usize, impulse: Vec3);
    fn step(&mut self);
    fn state(&self, body: usize) -> State;
}
