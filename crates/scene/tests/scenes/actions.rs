//! Actions happen when they should, and to what they name.

use crate::{parse, refusal, with};
use serde_json::{Value, json};

/// A 1 kg square of side 1 at rest, without gravity.
fn square(actions: Value) -> Value {
    json!({"dimensions": 2, "gravity": [0, 0], "actions": actions, "compounds": [{"name": "outer"}, {"name": "inner", "parent": "outer"}],
        "bodies": [{"name": "square", "compound": "inner", "shapes": [{"type": "box", "half_extents": [0.5, 0.5]}]}]})
}

#[test]
fn they_come_just_before_their_step_and_in_file_order() {
    let scene = square(json!([
        {"step": 20, "body": "square", "set": {"velocity": [1, 0]}},
        {"step": 10, "body": "square", "impulse": [0, 3]},
        {"step": 20, "body": "square", "impulse": [2, 0]},
    ]));
    let expectations = json!([
        {"body": "square", "of": "velocity", "step": 9, "equals": [0, 0]},
        {"body": "square", "of": "velocity", "step": 10, "equals": [0, 3], "within": 1e-5},
        {"body": "square", "of": "velocity", "step": 20, "equals": [3, 0], "within": 1e-5},
    ]);
    assert_eq!(parse(&with(scene, "expect", expectations)).run().unwrap().checks().len(), 3);
}

#[test]
fn an_impulse_off_centre_turns_the_body() {
    // The inertia is 1/6.
    let scene = square(json!([{"step": 1, "body": "square", "impulse": [0, 1], "at": [0.5, 0]}]));
    let expectations = json!([{"body": "square", "of": "angular_velocity", "equals": 3, "within": 1e-4}]);
    assert!(parse(&with(scene, "expect", expectations)).run().is_ok());
}

#[test]
fn an_added_body_is_numbered_after_the_others() {
    let scene = square(json!([{"step": 31, "add": {"position": [5, 0], "velocity": [2, 0]}}]));
    let expectations = json!([{"body": "#1", "of": "position.x", "equals": 6, "within": 1e-4}]);
    assert!(parse(&with(scene, "expect", expectations)).run().is_ok());
}

#[test]
fn what_is_gone_can_be_removed_again_but_not_changed() {
    let removals = json!([
        {"step": 5, "compound": "outer", "remove": true},
        {"step": 6, "shape": "square/0", "remove": true},
        {"step": 7, "body": "square", "remove": true},
    ]);
    assert!(parse(&square(removals.clone())).run().is_ok());
    let error = refusal(
        with(square(removals), "actions/2", json!({"step": 7, "body": "square", "impulse": [1, 0]})).to_string(),
    );
    assert!(error.to_string().contains("actions[2].body: the body `square` does not exist at step 7"), "{error}");
}

#[test]
fn an_action_does_exactly_one_thing() {
    for action in [
        json!({"step": 1, "body": "square"}),
        json!({"step": 1, "body": "square", "remove": true, "impulse": [1, 0]}),
        json!({"step": 1, "body": "square", "set": {}, "at": [1, 0]}),
    ] {
        assert!(refusal(square(json!([action])).to_string()).place().unwrap().path().starts_with("actions[0]"));
    }
}
