//! Meshes from files.

use crate::with;
use scruff_scene::{Scene, SceneError};
use serde_json::{Value, json};

const CUBE: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\nv 1 0 1\nv 1 1 1\nv 0 1 1\n\
    f 1 4 3 2\nf 5 6 7 8\nf 1 2 6 5\nf 4 8 7 3\nf 1 5 8 4\nf 2 3 7 6\n";

/// A cube of side 1 drops on one of side 4, both from the same file.
fn cubes() -> Value {
    json!({"dimensions": 3, "bodies": [
        {"type": "static", "shapes": [{"type": "mesh", "file": "art\\Cube.OBJ", "scale": 4}]},
        {"name": "cube", "position": [1, 4.5, 1], "shapes": [{"type": "mesh", "file": "art/Cube.OBJ", "density": 3}]},
    ], "expect": [
        {"body": "cube", "of": "position", "equals": [1, 4, 1], "within": 0.02},
        {"body": "cube", "of": "mass", "equals": 3, "within": 0.01},
    ]})
}

fn run(scene: &Value, mesh: &str) -> Result<usize, SceneError> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("art")).unwrap();
    std::fs::write(folder.path().join("art/Cube.OBJ"), mesh).unwrap();
    std::fs::write(folder.path().join("scene.json"), scene.to_string()).unwrap();
    Ok(Scene::load(folder.path().join("scene.json"))?.run()?.checks().len())
}

#[test]
fn a_file_beside_the_scene_is_a_surface_when_static_and_a_solid_when_dynamic() {
    assert_eq!(run(&cubes(), CUBE).unwrap(), 2);
}

#[test]
fn a_mesh_is_solid_if_an_action_makes_its_body_dynamic() {
    let scene = with(cubes(), "bodies/1/type", json!("static"));
    let scene = with(scene, "actions", json!([{"step": 2, "body": "cube", "set": {"type": "dynamic"}}]));
    assert_eq!(run(&scene, CUBE).unwrap(), 2);
}

#[test]
fn a_bad_file_is_named_with_the_place_that_asks_for_it() {
    let error = run(&cubes(), "v 0 0 0\nf 1 2 9\n").unwrap_err().to_string();
    assert!(error.contains("bodies[0].shapes[0].file") && error.contains("Cube.OBJ: line 2"), "{error}");
    let error = run(&with(cubes(), "bodies/0/shapes/0/file", json!("art/cub.obj")), CUBE).unwrap_err();
    assert_eq!(error.help(), Some("did you mean `Cube.OBJ`?"));
}
