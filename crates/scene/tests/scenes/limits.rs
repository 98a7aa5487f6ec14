//! The limits of scenes in `docs/limits.md`: at each a scene is read, and past it the refusal names it.

use crate::{drop_scene, parse, refusal, with};
use scruff_scene::{Scene, SceneError, Sweep};
use serde_json::json;

#[track_caller]
fn assert_says(error: SceneError, words: &str) {
    assert!(error.to_string().contains(words), "{error}");
}

#[test]
fn steps_and_substeps_are_bounded() {
    for (key, most) in [("steps", 1_000_000_000), ("substeps", 1024)] {
        let scene = parse(&with(drop_scene(), key, json!(most)));
        assert!(scene.runner().pause_at(2).run().unwrap().passed());
        assert_says(refusal(with(drop_scene(), key, json!(most + 1)).to_string()), &format!("to {most}"));
    }
    assert_says(parse(&drop_scene()).runner().steps(1_000_000_001).run().unwrap_err(), "is 1000000000");
}

#[test]
fn nesting_is_bounded() {
    let nested = |depth: usize| refusal("[".repeat(depth) + &"]".repeat(depth));
    assert_says(nested(32), "a scene is an object");
    assert_says(nested(33), "the limit is 32 levels");
}

#[test]
fn a_sweep_is_bounded() {
    assert_eq!(Sweep::parse(["a=1..1000", "b=1..1000"]).unwrap().runs(), 1_000_000);
    assert_says(Sweep::parse(["a=1..1000", "b=0..1000"]).unwrap_err(), "1000000 runs");
}

#[test]
fn a_file_that_is_too_large_is_refused_unread() {
    let folder = tempfile::tempdir().unwrap();
    let hollow = |name: &str, mebibytes: u64| {
        let path = folder.path().join(name);
        std::fs::File::create(&path).unwrap().set_len((mebibytes << 20) + 1).unwrap();
        path
    };
    assert_says(Scene::load(hollow("scene.json", 512)).unwrap_err(), "file size is 512 MiB");
    assert_says(parse(&drop_scene()).runner().resume(hollow("run", 2000)).run().unwrap_err(), "file size is 2000 MiB");
    let shape = json!({"type": "mesh", "file": hollow("level.stl", 1024)});
    let scene = json!({"dimensions": 3, "bodies": [{"type": "static", "shapes": [shape]}]});
    assert_says(refusal(scene.to_string()), "file size is 1024 MiB");
}
