//! Scenes read, refused, run and written, through the public API.

mod actions;
mod cast;
mod editing;
mod expectations;
mod format;
mod levels;
mod limits;
mod meshes;
mod mistakes;
mod models;
mod packs;
mod released;
mod saving;
mod spellings;
mod trace;

use scruff_scene::{Report, Scene, SceneError};
use serde_json::{Value, json};

/// A ball that falls 1 m on to a floor, and rests with its centre at a height of 1.
fn drop_scene() -> Value {
    json!({
        "dimensions": 2,
        "steps": 90,
        "bodies": [
            {"name": "floor", "type": "static", "shapes": [{"type": "box", "half_extents": [5, 0.5]}]},
            {"name": "ball", "position": [0, 2], "shapes": [{"type": "ball", "radius": 0.5}]},
        ],
    })
}

/// `scene` with `value` at a path such as `bodies/1/position`.
fn with(mut scene: Value, path: &str, value: Value) -> Value {
    let place = path.split('/').fold(&mut scene, |outer, key| match key.parse::<usize>() {
        Ok(index) => &mut outer[index],
        Err(_) => &mut outer[key],
    });
    *place = value;
    scene
}

fn parse(scene: &Value) -> Scene {
    format!("{scene:#}").parse().unwrap()
}

fn report(scene: &Value) -> Report {
    parse(scene).runner().run().unwrap()
}

/// The error that stops a scene, when it is read or when it is run.
fn refusal(text: impl AsRef<[u8]>) -> SceneError {
    Scene::from_bytes(text.as_ref(), "wrong.json").and_then(|scene| scene.run()).unwrap_err()
}
