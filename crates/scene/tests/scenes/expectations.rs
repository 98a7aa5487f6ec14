//! Expectations hold and fail where the physics says that they should.

use crate::{drop_scene, parse, report, with};
use scruff_scene::{ErrorKind, Verdict};
use serde_json::{Value, json};

/// For a second without gravity, `a` drifts at 5 m/s and turns at 1 rad/s about z, and `b` rests.
fn drift(dimensions: usize) -> Value {
    let vector = |x: f64, y: f64| json!([x, y, 0.0][..dimensions]);
    let spin = if dimensions == 2 { json!(1) } else { json!([0, 0, 1]) };
    let cube = json!({"type": "box", "half_extents": vec![0.5; dimensions], "density": 2});
    json!({"dimensions": dimensions, "gravity": vector(0.0, 0.0), "bodies": [
        {"name": "a", "position": vector(2.0, 0.0), "velocity": vector(3.0, 4.0), "angular_velocity": spin, "shapes": [cube]},
        {"name": "b", "position": vector(-7.0, -1.0), "shapes": [cube]},
    ]})
}

fn holds(scene: &Value, expectation: Value) -> bool {
    report(&with(scene.clone(), "expect", json!([expectation]))).passed()
}

#[test]
fn each_quantity_has_its_closed_form() {
    for scene in [drift(2), drift(3)] {
        for (of, value) in [
            ("position.x", 5.0),
            ("position.y", 4.0),
            ("velocity.x", 3.0),
            ("speed", 5.0),
            ("angular_speed", 1.0),
            ("displacement", 5.0),
            ("turn", 1.0),
            ("tilt", 1.0),
            ("mass", 2.0),
        ] {
            assert!(holds(&scene, json!({"body": "a", "of": of, "equals": value, "within": 1e-3})), "{of}");
            assert!(!holds(&scene, json!({"body": "a", "of": of, "equals": value + 0.01, "within": 1e-3})), "{of}");
        }
        assert!(holds(&scene, json!({"bodies": ["a", "b"], "of": "distance", "min": 12.99, "max": 13.01})));
        assert!(holds(&scene, json!({"body": "b", "of": "asleep", "equals": true})));
        assert!(!holds(&scene, json!({"body": "a", "of": "asleep", "equals": true})));
    }
}

#[test]
fn within_is_a_distance_for_vectors() {
    assert!(holds(&drift(2), json!({"body": "a", "of": "position", "equals": [5.3, 4.4], "within": 0.51})));
    assert!(!holds(&drift(2), json!({"body": "a", "of": "position", "equals": [5.3, 4.4], "within": 0.49})));
}

#[test]
fn a_number_equals_its_own_decimal() {
    let scene = with(drift(2), "bodies/1/position", json!([0.1, -9.7]));
    assert!(holds(&scene, json!({"body": "b", "of": "position", "step": 0, "equals": [0.1, -9.7]})));
}

#[test]
fn a_range_binds_every_step_unless_it_is_over_an_extreme() {
    let height = |more: Value| {
        let mut expectation = json!({"body": "a", "of": "position.y", "steps": [30, 60]});
        expectation.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        holds(&drift(2), expectation)
    };
    assert!(height(json!({"min": 1.99})) && !height(json!({"min": 2.01})));
    assert!(height(json!({"over": "max", "min": 3.99})) && !height(json!({"over": "max", "min": 4.01})));
    assert!(height(json!({"over": "min", "max": 2.01})) && !height(json!({"over": "min", "max": 1.99})));
}

#[test]
fn a_failure_tells_what_was_expected_what_was_seen_and_when() {
    let scene = with(drift(2), "expect", json!([{"body": "*", "of": "position.y", "steps": [0, 60], "max": 1.03}]));
    let report = report(&scene);
    let check = &report.checks()[0];
    assert_eq!((check.verdict(), check.body(), check.step()), (Verdict::Failed, Some("a"), 16));
    let error = parse(&scene).run().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unmet);
    let words = "expect[0]: expected position.y of every body to be at most 1.03 in steps 0 to 60; saw 1.066";
    assert!(error.to_string().contains(words) && error.to_string().ends_with("for `a` at step 16"), "{error}");
}

#[test]
fn a_removed_body_leaves_the_star_but_fails_by_name() {
    let scene = with(drift(2), "actions", json!([{"step": 10, "body": "a", "remove": true}]));
    assert!(holds(&scene, json!({"body": "*", "of": "speed", "steps": [10, 60], "max": 0})));
    assert!(!holds(&scene, json!({"body": "*", "of": "speed", "steps": [9, 60], "max": 0})));
    assert!(!holds(&scene, json!({"body": "a", "of": "speed", "min": 0})));
}

#[test]
fn events_are_counted_by_kind_pair_and_time() {
    // A fall of 1 m takes 27 steps.
    let scene = drop_scene();
    assert!(holds(&scene, json!({"event": "begin", "bodies": ["ball", "floor"], "equals": 1})));
    assert!(holds(&scene, json!({"event": "begin", "shapes": ["floor/0", "ball/0"], "steps": [26, 29], "equals": 1})));
    assert!(holds(&scene, json!({"event": "begin", "bodies": ["floor", "ball"], "steps": [0, 25], "equals": 0})));
    assert!(holds(&scene, json!({"event": "begin", "bodies": ["floor", "ball"], "steps": [30, 90], "equals": 0})));
    assert!(!holds(&scene, json!({"event": "end", "bodies": ["ball", "floor"], "min": 1})));
    assert!(!holds(&scene, json!({"event": "begin", "interaction": "fluid", "bodies": ["ball", "floor"], "min": 1})));
}

#[test]
fn a_shorter_run_skips_what_it_does_not_reach() {
    let expectations = json!([
        {"body": "a", "of": "position.y", "step": 45, "max": 0},
        {"body": "a", "of": "position.y", "equals": 2, "within": 0.01},
    ]);
    let scene = parse(&with(drift(2), "expect", expectations));
    let verdicts = |report: scruff_scene::Report| [0, 1].map(|index| report.checks()[index].verdict());
    assert_eq!(verdicts(scene.runner().steps(30).run().unwrap()), [Verdict::Skipped, Verdict::Held]);
    assert_eq!(verdicts(scene.runner().pause_at(30).run().unwrap()), [Verdict::Skipped; 2]);
}

/// 2 kg hang on a rod of 3 m, and a motor turns a wheel at 0.5 rad/s.
fn machine() -> Value {
    let ball = json!([{"type": "ball", "radius": 0.5}]);
    json!({"dimensions": 2, "bodies": [
        {"name": "beam", "type": "static"},
        {"name": "load", "position": [0, -3], "mass": 2, "shapes": ball},
        {"name": "wheel", "position": [5, 0], "shapes": ball},
    ], "joints": [
        {"name": "rod", "type": "distance", "bodies": ["beam", "load"], "anchors": [[0, 0], [0, -3]]},
        {"name": "axle", "type": "revolute", "bodies": ["beam", "wheel"], "anchor": [5, 0], "motor": {"speed": 0.5, "max_force": 1000}},
    ]})
}

#[test]
fn each_quantity_of_a_joint_has_its_closed_form() {
    for (joint, of, value) in
        [("rod", "travel", 3.0), ("rod", "force", 19.62), ("axle", "angle", 0.5), ("axle", "torque", 0.0)]
    {
        assert!(holds(&machine(), json!({"joint": joint, "of": of, "equals": value, "within": 0.02})), "{of}");
        assert!(!holds(&machine(), json!({"joint": joint, "of": of, "equals": value + 0.1, "within": 0.02})), "{of}");
    }
    assert!(!holds(&machine(), json!({"joint": "rod", "of": "angle", "min": -9})));
}

#[test]
fn a_joint_that_breaks_ceases_to_exist() {
    let weak = with(machine(), "joints/0/break_force", json!(5));
    assert!(holds(&machine(), json!({"joint": "rod", "of": "exists", "equals": true, "steps": [0, 60]})));
    assert!(holds(&weak, json!({"joint": "rod", "of": "exists", "equals": false})));
    assert!(!holds(&weak, json!({"joint": "rod", "of": "force", "min": 0})));
}

#[test]
fn what_no_later_step_could_mend_fails_in_a_run_that_stops_early() {
    let expectations = json!([
        {"event": "begin", "bodies": ["ball", "floor"], "max": 0},
        {"event": "begin", "bodies": ["ball", "floor"], "min": 2},
        {"body": "ball", "of": "speed", "steps": [0, 90], "over": "max", "max": 1},
        {"body": "ball", "of": "speed", "steps": [0, 90], "over": "max", "min": 99},
        {"body": "ball", "of": "position.y", "steps": [0, 90], "over": "min", "min": 1.5},
    ]);
    let report = parse(&with(drop_scene(), "expect", expectations)).runner().pause_at(40).run().unwrap();
    let verdicts: Vec<_> = report.checks().iter().map(|check| check.verdict()).collect();
    assert_eq!(verdicts, [Verdict::Failed, Verdict::Skipped, Verdict::Failed, Verdict::Skipped, Verdict::Failed]);
}

#[test]
fn an_error_tells_of_the_failures_before_it() {
    let scene = with(drift(2), "expect", json!([{"name": "slow", "body": "a", "of": "speed", "step": 3, "max": 1}]));
    let actions = json!([{"step": 5, "body": "b", "remove": true}, {"step": 6, "body": "b", "impulse": [0, 1]}]);
    let error = parse(&with(scene, "actions", actions)).run().unwrap_err();
    assert_eq!((error.kind(), error.report().unwrap().steps()), (ErrorKind::Refused, 5));
    assert!(error.to_string().contains("`b` does not exist") && error.to_string().contains("`slow`: expected"));
}
