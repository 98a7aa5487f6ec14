//! The schema, the manual, the reader and the writer all know the same keys.

use crate::{drop_scene, parse, with};
use scruff_scene::{Output, Scene, schema};
use scruff_world::{D2, D3};
use serde_json::{Value, json};
use std::collections::BTreeSet;

pub const EVERYTHING: [&str; 2] = [include_str!("everything-2d.json"), include_str!("everything-3d.json")];

/// A model is not written back as one, so it has a scene of its own.
const EVERY_KEY_OF_A_MODEL: &str = r#"{"dimensions": 3, "actions": [{"step": 1, "actuator": "waist", "control": 1}],
    "models": [{"file": "../../examples/models/arm.urdf", "positions": [0, 0, 0, 0, 0], "base": "floating", "ground": true,
                "self_collision": true, "packages": ["."], "skip_unsupported": true}]}"#;

/// Calls `visit` with every key in `value`, at any depth, and what is under it.
fn walk<'a>(value: &'a Value, visit: &mut impl FnMut(&'a str, &'a Value)) {
    for (key, member) in value.as_object().into_iter().flatten() {
        visit(key, member);
        walk(member, visit);
    }
    value.as_array().into_iter().flatten().for_each(|item| walk(item, visit));
}

/// The keys that the schema allows, and the types of shape and joint.
fn vocabulary() -> BTreeSet<String> {
    let mut words = BTreeSet::new();
    walk(&schema().parse().unwrap(), &mut |key, value| match key {
        "properties" => words.extend(value.as_object().unwrap().keys().cloned()),
        "const" => words.extend(value.as_str().map(str::to_owned)),
        _ => {}
    });
    words
}

fn exported(scene: &Scene, steps: u32) -> Scene {
    let mut text = Vec::new();
    drop(scene.runner().pause_at(steps).write(Output::Scene, &mut text).run().unwrap());
    Scene::from_bytes(text, "exported.json").unwrap()
}

/// Whether every value in `part` is also in `whole`, numbers to within rounding.
fn is_within(part: &Value, whole: &Value) -> bool {
    match (part, whole) {
        (Value::Object(members), _) => members.iter().all(|(key, value)| is_within(value, &whole[key])),
        (Value::Array(a), Value::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_within(a, b)),
        (Value::Number(a), Value::Number(b)) => (a.as_f64().unwrap() - b.as_f64().unwrap()).abs() < 1e-5,
        _ => part == whole,
    }
}

#[test]
fn the_reader_takes_exactly_the_schemas_keys() {
    let mut used = BTreeSet::new();
    for text in EVERYTHING.into_iter().chain([EVERY_KEY_OF_A_MODEL]) {
        assert!(text.parse::<Scene>().unwrap().run().unwrap().passed());
        walk(&text.parse().unwrap(), &mut |key, value| {
            used.insert(key.to_owned());
            used.extend(
                value
                    .as_str()
                    .filter(|word| key == "type" && !["static", "kinematic"].contains(word))
                    .map(str::to_owned),
            );
        });
    }
    assert_eq!(used, vocabulary());
}

#[test]
fn the_manual_has_every_key_and_its_example_holds() {
    let manual = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/scene-format.md")).unwrap();
    let words: BTreeSet<&str> = manual.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '$').collect();
    assert_eq!(vocabulary().iter().find(|key| !words.contains(key.as_str())), None);
    let example = manual.split("```json").nth(1).unwrap().split("```").next().unwrap();
    assert!(!example.parse::<Scene>().unwrap().run().unwrap().checks().is_empty());
}

#[test]
fn the_schema_gives_the_defaults_that_the_manual_states() {
    let schema: Value = schema().parse().unwrap();
    let case = |list: &Value, name: &str| {
        let cases = list["anyOf"][0]["items"]["allOf"].as_array().unwrap();
        cases.iter().find(|case| case["then"]["title"] == name).unwrap()["then"].clone()
    };
    let (flat, solid, body) = (&schema["then"], &schema["else"], &schema["definitions"]["body2d"]);
    let ball = &case(&body["properties"]["shapes"], "ball");
    let [wheel, pulley] = &["wheel", "pulley"].map(|name| case(&solid["properties"]["joints"], name));
    for (object, key, default) in [
        (flat, "gravity", json!([0, -9.81])),
        (solid, "gravity", json!([0, -9.81, 0])),
        (flat, "slop", json!(0.005)),
        (flat, "steps", json!(60)),
        (body, "type", json!("dynamic")),
        (body, "mass", json!(null)),
        (ball, "friction", json!(0.6)),
        (wheel, "collide", json!(false)),
        (wheel, "steering", json!("locked")),
        (wheel, "suspension", json!({"spring": {"hertz": 5, "damping_ratio": 0.7}})),
        (pulley, "collide", json!(true)),
    ] {
        assert_eq!(object["properties"][key]["default"], default, "{key}");
    }
    assert!(ball["properties"]["friction"]["description"].as_str().unwrap().ends_with("Default: 0.6."));
}

#[test]
fn an_export_leaves_out_defaults_and_has_a_line_for_each_thing() {
    let ball = json!({"type": "ball", "radius": 0.1, "friction": 0.6});
    let scene = json!({"dimensions": 2, "slop": 0.005, "bodies": [{"gravity_scale": 1, "shapes": [ball, ball]}]});
    let expected = r##"{
  "version": 1,
  "dimensions": 2,
  "slop": 0.005,
  "bodies": [
    {"name": "#0", "shapes": [
      {"type": "ball", "radius": 0.1, "name": "#0/0"},
      {"type": "ball", "radius": 0.1, "name": "#0/1"}]}]
}
"##;
    assert_eq!(exported(&parse(&scene), 0).text(), expected);
}

#[test]
fn what_is_read_into_a_world_is_written_back() {
    // These are spent in building, and come back as hulls, frames and drives.
    let spent = [
        "$schema",
        "about",
        "steps",
        "actions",
        "expect",
        "scale",
        "file",
        "solid",
        "tolerance",
        "points",
        "hulls",
        "servo",
    ];
    let placing = ["anchor", "anchors", "axis", "axes", "up", "target", "rotation", "swing_limit", "twist_limits"];
    for text in EVERYTHING {
        let mut original: Value = text.parse().unwrap();
        let written: Value = exported(&text.parse().unwrap(), 0).text().parse().unwrap();
        for joint in original["joints"].as_array_mut().unwrap() {
            joint.as_object_mut().unwrap().retain(|key, _| !placing.contains(&key.as_str()));
        }
        prune(&mut original, &|key, value| spent.contains(&key) || (key == "asleep" && *value == false));
        assert!(is_within(&original, &written), "{written:#}");
    }
}

fn prune(value: &mut Value, unwanted: &impl Fn(&str, &Value) -> bool) {
    if let Value::Object(members) = value {
        members.retain(|key, member| !unwanted(key, member));
        members.values_mut().for_each(|member| prune(member, unwanted));
    }
    value.as_array_mut().into_iter().flatten().for_each(|item| prune(item, unwanted));
}

#[test]
fn a_written_world_moves_as_the_original_does() {
    let scene: Scene = EVERYTHING[1].parse().unwrap();
    let mut original = scene.build::<D3>().unwrap();
    let mut copy = Scene::from_world(original.world()).unwrap().build::<D3>().unwrap();
    original.step_to(20).unwrap();
    copy.step_to(20).unwrap();
    assert_eq!(copy.world().bodies().count(), 9);
    for (a, b) in original.world().bodies().zip(copy.world().bodies()) {
        assert!(
            (a.position() - b.position()).norm() < 1e-3 && (a.velocity() - b.velocity()).norm() < 1e-2,
            "{a:?} {b:?}"
        );
    }
}

#[test]
fn a_wound_up_hinge_is_written_with_the_turns_that_it_has_left() {
    let hinge = json!({"type": "revolute", "bodies": ["floor", "ball"], "anchor": [0, 2], "limits": [0, 10], "motor": {"speed": 8, "max_force": 100}});
    let mut rest = exported(&parse(&with(drop_scene(), "joints", json!([hinge]))), 60).build::<D2>().unwrap();
    rest.step_to(120).unwrap();
    assert!((rest.body("ball").unwrap().rotation() - (10.0 - 2.0 * std::f32::consts::TAU)).abs() < 0.01);
}

#[test]
fn a_scene_is_built_only_in_its_own_dimensions() {
    assert!(parse(&drop_scene()).build::<D3>().unwrap_err().message().contains("is 2D"));
}

#[test]
fn a_simulation_gives_back_its_names() {
    let mut simulation = parse(&drop_scene()).build::<D2>().unwrap();
    let ball = simulation.body("ball").unwrap();
    assert_eq!(simulation.body_name(ball.id()).as_deref(), Some("ball"));
    assert_eq!(simulation.shape_name(ball.shapes().next().unwrap()).as_deref(), Some("ball/0"));
    simulation.body_mut("ball").unwrap().set_position([3.0, 4.0]).unwrap();
    let written: Scene = simulation.to_scene().unwrap().to_string().parse().unwrap();
    assert_eq!(written.build::<D2>().unwrap().body("ball").unwrap().position().x, 3.0);
}

#[test]
fn only_targets_and_pulleys_collide_by_default() {
    for (joint, collides) in [
        (json!({"type": "target", "anchor": [0, 2], "max_force": 1}), true),
        (json!({"type": "target", "anchor": [0, 2], "max_force": 1, "collide": false}), false),
        (json!({"type": "pulley", "anchors": [[0, 0], [0, 2]], "sheaves": [[0, 5], [1, 5]]}), true),
        (json!({"type": "weld", "anchor": [0, 2]}), false),
    ] {
        let scene = parse(&with(drop_scene(), "joints", json!([with(joint, "bodies", json!(["floor", "ball"]))])));
        for scene in [exported(&scene, 0), scene] {
            assert_eq!(scene.build::<D2>().unwrap().joint("#0").unwrap().collides(), collides);
        }
    }
}
