//! Scenes that include robots.

use crate::with;
use scruff_scene::{Output, Scene};
use scruff_world::D3;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

const ARM: &str = include_str!("../../../../examples/models/arm.urdf");

fn write(folder: &Path, name: &str, contents: impl ToString) -> PathBuf {
    std::fs::write(folder.join(name), contents.to_string()).map(|()| folder.join(name)).unwrap()
}

/// Two arms under the default gravity, of which the second is tied to a ball.
fn pair() -> Value {
    json!({"dimensions": 3, "steps": 90,
    "bodies": [{"name": "ball", "position": [5, 2, 0], "shapes": [{"type": "ball", "radius": 0.1}]}],
    "models": [{"file": "arm.urdf", "name": "a", "control": "position"},
               {"file": "arm.urdf", "name": "b", "position": [5, 0, 0], "positions": [7, 0, 0, 0.02, 0]}],
    "joints": [{"type": "weld", "name": "tie", "bodies": ["ball", "b/turret"], "anchor": [5, 1, 0]}],
    "actions": [{"step": 40, "actuator": "a/elbow", "control": -1.2}, {"step": 5, "add": {"position": [0, 0, 9]}}],
    "expect": [
        {"body": "a/left_finger", "of": "position.y", "equals": 1.09, "within": 0.002},
        {"joint": "b/waist", "of": "angle", "step": 1, "equals": 7, "within": 0.01},
        {"joint": "b/right_grip", "of": "travel", "step": 1, "equals": 0.02, "within": 0.002},
        {"body": "#13", "of": "position.z", "equals": 9},
        {"body": "*", "of": "speed", "max": 25},
    ]})
}

#[test]
fn models_stand_upright_and_are_acted_on_and_checked_by_name() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "arm.urdf", ARM);
    let scene = Scene::load(write(folder.path(), "pair.json", pair())).unwrap();
    assert_eq!(scene.run().unwrap().checks().len(), 5);
    let simulation = scene.build::<D3>().unwrap();
    assert_eq!(simulation.instances()[1].body("turret").unwrap(), simulation.body("b/turret").unwrap().id());

    for (path, value, words) in [
        ("actions/0/actuator", json!("a/elbo"), "did you mean `a/elbow`?"),
        ("models/1/name", json!("a"), "the body name `a/world` is used twice"),
        ("models/1/positions", json!([1]), "they are those of waist, shoulder"),
        ("models/1/file", json!("leg.urdf"), "cannot read"),
    ] {
        let faulty = write(folder.path(), "faulty.json", with(pair(), path, value));
        let error = Scene::load(faulty).and_then(|scene| scene.check()).unwrap_err().render(false);
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn a_run_with_models_resumes_unless_one_has_changed_and_exports_whole() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "arm.urdf", ARM);
    let path = write(folder.path(), "pair.json", pair());
    let (scene, [mut saved, mut exported, mut whole, mut resumed]) =
        (Scene::load(&path).unwrap(), [const { Vec::new() }; 4]);
    drop(
        scene.runner().pause_at(30).write(Output::Save, &mut saved).write(Output::Scene, &mut exported).run().unwrap(),
    );
    std::fs::write(folder.path().join("half.bin"), saved).unwrap();
    drop(scene.runner().write(Output::Scene, &mut whole).run().unwrap());
    drop(scene.runner().resume(folder.path().join("half.bin")).write(Output::Scene, &mut resumed).run().unwrap());
    assert_eq!(String::from_utf8(resumed), String::from_utf8(whole));

    let mut copy = Scene::from_bytes(exported, "exported.json").unwrap().build::<D3>().unwrap();
    copy.step_to(30).unwrap();
    assert!(copy.joint("a/elbow").unwrap().angle().abs() < 1e-3);

    write(folder.path(), "arm.urdf", ARM.replace("2.5", "3.5"));
    let error = Scene::load(path).unwrap().runner().resume(folder.path().join("half.bin")).run().unwrap_err();
    assert!(error.message().contains("`arm.urdf` was different"), "{error}");
}
