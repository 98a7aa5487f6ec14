//! Scenes whose level changes.

use crate::{parse, refusal, with};
use scruff_scene::{Output, Scene};
use serde_json::{Value, json};

fn passes(scene: &Value) {
    let report = parse(scene).run().unwrap();
    assert!(report.passed() && !report.checks().is_empty());
}

/// In both dimensions. `make` is given a function that pads a point.
fn scenes(make: impl Fn(&dyn Fn(f32, f32) -> Value) -> Value) -> [Value; 2] {
    [2, 3].map(|dimensions| with(make(&|x, y| json!([x, y, 0.0][..dimensions])), "dimensions", json!(dimensions)))
}

fn wall() -> [Value; 2] {
    scenes(|at| {
        let brick = |y| json!({"type": "ball", "radius": 0.5, "position": at(0.0, y), "max_impulse": 10_000});
        json!({"gravity": at(0.0, 0.0), "bodies": [
            {"name": "wall", "type": "static", "shapes": [brick(0.0), brick(5.0)]},
            {"name": "ball", "position": at(-3.0, 0.0), "velocity": at(30.0, 0.0), "mass": 1000,
             "shapes": [{"type": "ball", "radius": 0.5}]},
        ], "actions": [
            {"step": 20, "body": "wall", "split": {"take": ["wall/1"], "name": "piece"}},
            {"step": 21, "body": "piece", "set": {"velocity": at(0.0, 3.0)}},
            {"step": 5, "add": {"name": "late", "position": at(0.0, -9.0)}},
        ], "expect": [
            {"body": "ball", "of": "velocity.x", "equals": 20, "within": 0.2},
            {"body": "piece", "of": "position.y", "equals": 2, "within": 1e-3},
            {"body": "late", "of": "position.y", "equals": -9},
        ]})
    })
}

#[test]
fn a_wall_gives_way_and_is_split() {
    wall().iter().for_each(passes);
}

#[test]
fn a_faulty_split_says_where() {
    let [scene, _] = wall();
    for (take, words) in [("wall/7", "no shape called `wall/7`"), ("ball/0", "actions[0].split: ")] {
        let error = refusal(with(scene.clone(), "actions/0/split/take", json!([take])).to_string());
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn what_is_disabled_waits_where_it_is() {
    let scenes = scenes(|at| {
        let ball = json!([{"type": "ball", "radius": 0.5}]);
        json!({"compounds": [{"name": "room"}], "bodies": [
            {"name": "ball", "enabled": false, "compound": "room", "shapes": ball},
            {"name": "hero", "enabled": false, "position": at(5.0, 0.0), "character": {"walk": at(1.0, 0.0)}, "shapes": ball},
        ], "actions": [{"step": 31, "compound": "room", "set": {"enabled": true}}], "expect": [
            {"body": "ball", "of": "velocity.y", "equals": -4.905, "within": 1e-3},
            {"body": "hero", "of": "displacement", "equals": 0},
        ]})
    });
    scenes.iter().for_each(passes);
}

#[test]
fn an_explosion_pushes_by_its_falloff() {
    let scenes = scenes(|at| {
        let half_extents = at(0.5, 0.5).as_array().unwrap().iter().map(|_| 0.5).collect::<Vec<_>>();
        json!({"gravity": at(0.0, 0.0),
            "bodies": [{"name": "crate", "position": at(2.5, 0.0), "shapes": [{"type": "box", "half_extents": half_extents}]}],
            "actions": [{"step": 2, "explode": {"center": at(0.0, 0.0), "reach": 4, "strength": 10}},
                        {"step": 3, "explode": {"center": at(0.0, 0.0), "reach": 4, "strength": 10, "mask": 2}}],
            "expect": [{"body": "crate", "of": "velocity.x", "equals": 5, "within": 1e-3}]})
    });
    scenes.iter().for_each(passes);
}

#[test]
fn terrain_rises_under_a_crate_and_opens() {
    let grids = [
        (json!([0, 0]), json!(8), json!([1, 1]), json!([0]), json!([0, 0.5]), json!([0.5, 0.5])),
        (
            json!([[0, 0], [0, 0]]),
            json!([8, 8]),
            json!([[1, 1], [1, 1]]),
            json!([[0, 0]]),
            json!([0, 0.5, 0]),
            json!([0.5, 0.5, 0.5]),
        ),
    ];
    for (dimensions, (flat, size, raised, holes, position, half_extents)) in (2..).zip(grids) {
        let scene = json!({"dimensions": dimensions, "bodies": [
            {"type": "static", "shapes": [{"type": "heightfield", "name": "land", "heights": flat, "size": size, "scale": 2}]},
            {"name": "crate", "position": position, "shapes": [{"type": "box", "half_extents": half_extents}]},
        ], "actions": [
            {"step": 10, "shape": "land", "set": {"heights": raised}},
            {"step": 31, "shape": "land", "set": {"holes": holes}},
        ], "expect": [
            {"body": "crate", "of": "position.y", "step": 30, "equals": 2.5, "within": 0.01},
            {"body": "crate", "of": "velocity.y", "equals": -4.905, "within": 0.05},
        ]});
        passes(&scene);

        let mut text = Vec::new();
        drop(parse(&scene).runner().pause_at(20).write(Output::Scene, &mut text).run().unwrap());
        let land = &serde_json::from_slice::<Value>(&text).unwrap()["bodies"][0]["shapes"][0];
        assert_eq!((&land["heights"], &land["scale"][1]), (&raised, &json!(2)));
        Scene::from_bytes(text, "exported.json").unwrap();

        let error = refusal(
            with(scene, "actions/0/set/first", if dimensions == 2 { json!(1) } else { json!([1, 1]) }).to_string(),
        );
        assert!(error.to_string().contains("actions[0]"), "{error}");
    }
}
