//! Small files of each format, against what their specifications and mechanics say.

mod gltf;
mod instances;
mod mistakes;
mod mjcf;
mod urdf;

use scruff_models::{Instance, Model, ModelError, Options};
use scruff_world::{BodyRef, D3, Pose, World};
use std::path::PathBuf;
use tempfile::TempDir;

const DT: f32 = 1.0 / 60.0;
const G: f32 = 9.81;

/// A cube from 0 to 1.
const CUBE: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\nv 1 0 1\nv 1 1 1\nv 0 1 1\n\
    f 1 4 3 2\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n";

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, contents).unwrap();
        path
    }
}

fn load(name: &str, contents: impl AsRef<[u8]>, options: &Options) -> Result<Model, ModelError> {
    Model::load_with(Folder::new().write(name, contents), options)
}

/// A model alone in a world that has its gravity.
struct Lab {
    world: World<D3>,
    it: Instance,
}

impl Lab {
    fn of(model: &Model) -> Self {
        let mut world = World::new();
        world.set_gravity(model.gravity()).unwrap();
        Self { it: model.add_to(&mut world, Pose::default()).unwrap(), world }
    }

    fn urdf(inner: &str, options: &Options) -> Self {
        Self::of(&load("a.urdf", format!("<robot>{inner}</robot>"), options).unwrap())
    }

    fn mjcf(inner: &str) -> Self {
        Self::of(&load("a.xml", format!("<mujoco>{inner}</mujoco>"), &Options::new()).unwrap())
    }

    fn run(&mut self, steps: u32) {
        (0..steps).for_each(|_| _ = self.world.step(DT).unwrap());
    }

    fn control(&mut self, controls: &[f32], steps: u32) {
        self.it.set_controls(&mut self.world, controls).unwrap();
        self.run(steps);
    }

    fn body(&self, name: &str) -> BodyRef<'_, D3> {
        self.world.body(self.it.body(name).unwrap()).unwrap()
    }

    fn positions(&self) -> Vec<f32> {
        self.it.positions(&self.world).unwrap()
    }

    fn velocities(&self) -> Vec<f32> {
        self.it.velocities(&self.world).unwrap()
    }

    /// The height at which a ray from above meets something.
    fn top(&self, x: f32, y: f32) -> Option<f32> {
        self.world.cast_ray([x, y, 100.0], [0.0, 0.0, -200.0], !0).unwrap().map(|hit| hit.point.z)
    }
}

#[track_caller]
fn near(seen: &[f32], expected: &[f32], within: f32) {
    let is_near = seen.len() == expected.len() && seen.iter().zip(expected).all(|(a, b)| (a - b).abs() <= within);
    assert!(is_near, "{seen:?} is not within {within} of {expected:?}");
}
