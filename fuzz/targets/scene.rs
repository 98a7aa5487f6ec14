//! Reads a scene, runs its first steps with their outputs, and exercises its world.

#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use scruff::scene::{Output, Scene, SceneError};
use scruff::{D2, D3};
use scruff_fuzz::{exercise, mutate_text};

fuzz_target!(|bytes: &[u8]| {
    // Mesh files have their own target, and this one should open nothing on the disk.
    let names_a_file = bytes.windows(4).any(|end| [b".obj", b".stl"].iter().any(|it| end.eq_ignore_ascii_case(*it)));
    if !names_a_file && let Err(error) = run(bytes) {
        assert!(!error.to_string().is_empty());
    }
});

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| { mutate_text(data, size, max_size, seed) });

fn run(bytes: &[u8]) -> Result<(), SceneError> {
    let scene = Scene::from_bytes(bytes, "scene.json")?;
    scene.check()?;
    let (mut trace, mut exported) = (Vec::new(), Vec::new());
    _ = scene.runner().steps(3).write(Output::Trace, &mut trace).write(Output::Scene, &mut exported).run()?;
    Scene::from_bytes(exported, "exported.json").expect("an exported scene can be read");
    match scene.dimensions() {
        2 => exercise(scene.build::<D2>()?.into_world()),
        _ => exercise(scene.build::<D3>()?.into_world()),
    }
    Ok(())
}
