//! The scenes and saved runs in `released/`, which every release must open. Add to them when a format gets a new
//! version (`scruff run SCENE --steps 10 --save FILE`), and never replace the old.

use scruff_scene::Scene;
use std::path::Path;

#[test]
fn released_scenes_pass_and_their_saved_runs_resume() {
    for name in ["v1-2d", "v1-3d"] {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/scenes/released").join(name);
        let scene = Scene::load(path.with_extension("json")).unwrap();
        assert!(scene.run().unwrap().passed(), "{name}");

        let resumed = scene.runner().resume(path.with_extension("run")).run().unwrap();
        assert!(resumed.passed() && resumed.steps() == scene.steps(), "{name}");
    }
}
