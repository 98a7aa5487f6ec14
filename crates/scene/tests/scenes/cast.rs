//! Characters and vehicles, as a scene's actions steer them.

use crate::{parse, refusal, with};
use serde_json::{Value, json};

/// A vector in the plane of x and y.
fn xy(dimensions: usize, x: f32, y: f32) -> Value {
    json!([x, y, 0.0][..dimensions])
}

fn on_floor(dimensions: usize, body: Value, actions: Value) -> Value {
    let floor = json!({"type": "static", "shapes": [{"type": "halfspace", "normal": xy(dimensions, 0.0, 1.0)}]});
    json!({"dimensions": dimensions, "steps": 240, "bodies": [floor, body], "actions": actions})
}

#[test]
fn a_character_walks_at_its_speed_and_jumps_to_its_height() {
    for dimensions in [2, 3] {
        let hero = json!({"name": "hero", "position": xy(dimensions, 0.0, 0.51), "character": {"walk": xy(dimensions, 2.0, 0.0)},
            "shapes": [{"type": "ball", "radius": 0.5}]});
        let actions = json!([{"step": 61, "body": "hero", "set": {"jump": 5, "walk": xy(dimensions, 0.0, 0.0)}}]);
        // The jump is v² / 2g, less half a step's rise.
        let expectations = json!([
            {"body": "hero", "of": "position", "equals": xy(dimensions, 2.0, 0.51), "within": 0.02},
            {"body": "hero", "of": "position.y", "steps": [61, 240], "over": "max", "equals": 1.742, "within": 0.02},
        ]);
        assert!(parse(&with(on_floor(dimensions, hero, actions), "expect", expectations)).run().unwrap().passed());
    }
}

#[test]
fn a_vehicle_obeys_its_controls() {
    for dimensions in [2, 3] {
        let car = json!({"name": "car", "position": xy(dimensions, 0.0, 0.66), "mass": 1200, "vehicle": {"controls": {"throttle": 1}},
            "shapes": [{"type": "box", "half_extents": ([2.0, 0.4, 0.9][..dimensions])}]});
        let actions = json!([{"step": 91, "body": "car", "set": {"controls": {"brake": 1}}}]);
        // No tyre gives much more than 1 g.
        let expectations = json!([
            {"body": "car", "of": "velocity.x", "step": 90, "min": 5, "max": 15},
            {"body": "car", "of": "velocity.x", "equals": 0, "within": 0.1},
        ]);
        assert!(parse(&with(on_floor(dimensions, car, actions), "expect", expectations)).run().unwrap().passed());
    }
}

#[test]
fn mistakes_name_their_cause() {
    let block = json!({"name": "block", "position": [0, 1], "shapes": [{"type": "box", "half_extents": [1, 0.2]}]});
    let wheel = json!({"position": [0, 0], "radius": 0.3});
    for (key, value, set, cause) in [
        ("mass", json!(1), json!({"controls": {}}), "`vehicle`"),
        ("vehicle", json!({}), json!({"jump": 1}), "`character`"),
        ("vehicle", json!({}), json!({"controls": {"throttle": 2}}), "throttle"),
        ("vehicle", json!({"controls": {"gear": 7}}), json!({}), "gear"),
        ("vehicle", json!({"wheels": [wheel], "axles": [{"wheels": [0, 1]}]}), json!({}), "wheels"),
        ("vehicle", json!({"engine": {"curve": [[200, 1], [100, 1]]}}), json!({}), "curve"),
        ("character", json!({"max_slope": 9}), json!({}), "max_slope"),
    ] {
        let actions = json!([{"step": 2, "body": "block", "set": set}]);
        let error = refusal(on_floor(2, with(block.clone(), key, value), actions).to_string());
        assert!(error.to_string().contains(cause), "{error}");
    }
}
