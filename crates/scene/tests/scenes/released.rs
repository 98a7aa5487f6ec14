//! The scenes and saved runs in `released/`, which every release must open. Add to them when a format gets a new
//! version (`scruff run SCENE --steps 10 --save FILE`), and never replace the old.

use scruff_scene::{Output, Scene};
use std::path::Path;

#[test]
fn released_scenes_pass_and_their_saved_runs_resume() {
    for name in ["v1-2d", "v1-3d", "v2-2d", "v2-3d"] {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/scenes/released").join(name);
        let scene = Scene::load(path.with_extension("json")).unwrap();
        assert!(scene.run().unwrap().passed(), "{name}");

        let resumed = scene.runner().resume(path.with_extension("run")).run().unwrap();
        assert!(resumed.passed() && resumed.steps() == scene.steps(), "{name}");
    }
}

#[test]
fn a_released_run_keeps_its_names_when_a_later_body_is_listed_first() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/scenes/released/v1-2d");
    let scene = Scene::load(path.with_extension("json")).unwrap();
    let late = r#""actions": [{"step": 1000, "add": {"name": "late"}},"#;
    let edited: Scene = scene.text().replacen(r#""actions": ["#, late, 1).parse().unwrap();
    assert!(edited.text().contains("late"));
    let [before, after] = [scene, edited].map(|scene| {
        let mut trace = Vec::new();
        drop(
            scene
                .runner()
                .resume(path.with_extension("run"))
                .pause_at(19)
                .write(Output::Trace, &mut trace)
                .run()
                .unwrap(),
        );
        String::from_utf8(trace).unwrap().split("summary").next().unwrap().to_owned()
    });
    assert_eq!(before, after);
}
