//! Saving a run, and resuming it.

use crate::format::EVERYTHING;
use scruff_scene::{Output, Report, Scene, SceneError, Verdict};

fn saved(scene: &Scene, step: u32) -> Vec<u8> {
    let mut bytes = Vec::new();
    drop(scene.runner().pause_at(step).write(Output::Save, &mut bytes).run().unwrap());
    bytes
}

fn resumed(scene: &Scene, bytes: &[u8]) -> Result<Report, SceneError> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    scene.runner().resume(file.path()).run()
}

#[test]
fn a_run_resumed_from_any_step_ends_on_the_same_bits() {
    for scene in EVERYTHING.map(|text| text.parse::<Scene>().unwrap()) {
        let unbroken = scene.run().unwrap().state_hash();
        for step in 0..=30 {
            assert_eq!(
                resumed(&scene, &saved(&scene, step)).unwrap().ensure().unwrap().state_hash(),
                unbroken,
                "{step}"
            );
        }
    }
}

#[test]
fn only_expectations_wholly_after_the_save_are_checked() {
    let scene: Scene = EVERYTHING[0].parse().unwrap();
    let report = resumed(&scene, &saved(&scene, 21)).unwrap();
    let verdicts: Vec<_> = report.checks().iter().map(|check| check.verdict()).collect();
    assert_eq!(verdicts, [Verdict::Held, Verdict::Skipped, Verdict::Skipped]);
}

#[test]
fn the_scene_may_run_longer_but_not_start_otherwise() {
    let scene: Scene = EVERYTHING[0].parse().unwrap();
    let attempt = |path, value| resumed(&scene.with([(path, value), ("expect", "[]")]).unwrap(), &saved(&scene, 10));
    assert_eq!(attempt("steps", "40").unwrap().steps(), 40);
    assert_eq!(attempt("bodies.a.mass", "3.0").unwrap().steps(), 30);
    assert!(attempt("bodies.a.mass", "4").unwrap_err().message().contains("another scene"));
    assert!(attempt("steps", "9").unwrap_err().message().contains("saved at step 10"));
}

#[test]
fn damaged_files_are_refused() {
    let scene: Scene = EVERYTHING[1].parse().unwrap();
    let whole = saved(&scene, 10);
    for place in (0..20).chain((20..whole.len()).step_by(97)) {
        let mut flipped = whole.clone();
        flipped[place] ^= 1;
        assert!(resumed(&scene, &flipped).is_err() && resumed(&scene, &whole[..place]).is_err(), "{place}");
    }
}
