//! A mistake is refused, with its place and a way to mend it.

use crate::{drop_scene, refusal, with};
use scruff_scene::{ErrorKind, Scene};
use serde_json::{Value, json};

/// Puts `value` at `path`, and expects an error about `place` that contains `words`.
#[track_caller]
fn assert_refused(path: &str, value: Value, place: &str, words: &str) {
    let error = refusal(format!("{:#}", with(drop_scene(), path, value)));
    assert_eq!(error.place().map(|place| place.path()), Some(place), "{error}");
    assert!(error.to_string().contains(words), "{error}");
}

#[test]
fn a_misspelt_key_is_shown_with_the_nearest_one() {
    let error = refusal("{\"dimensions\": 2,\r\n \"bodies\": [{\"name\": \"ż\", \"postion\": [0, 1]}]}");
    assert_eq!(
        error.to_string(),
        "wrong.json:2:27: bodies[0].postion: unknown key `postion` in this body (did you mean `position`?)"
    );
    assert!(error.render(false).contains(&format!("| {}^^^^^^^^^ bodies[0].postion", " ".repeat(26))), "{error:?}");
}

#[test]
fn keys_must_belong_to_their_object() {
    assert_refused("bodies/1/shapes/0/halfExtents", json!([1, 1]), "bodies[1].shapes[0].halfExtents", "unknown key");
    assert_refused(
        "bodies/0/shapes/0/halfExtents",
        json!([1, 1]),
        "bodies[0].shapes[0].halfExtents",
        "`half_extents`?",
    );
    assert_refused("bodies/0/shapes/0/radius", json!(1), "bodies[0].shapes[0].radius", "not with `box`");
    assert_refused("bodies/1/shapes/0", json!({"tpye": "ball"}), "bodies[1].shapes[0].tpye", "`type`?");
    assert_refused("bodies/1/shapes/0", json!({"type": "ball"}), "bodies[1].shapes[0]", "needs the key `radius`");
    assert_refused("bodies/1/shapes/0/radius", json!(null), "bodies[1].shapes[0]", "needs the key `radius`");
    assert!(refusal(r#"{"dimension": 2}"#).to_string().contains("`dimensions`?"));
    assert!(
        refusal(r#"{"dimensions": 2, "dt": 1, "DT": 2}"#).to_string().contains("1:28: DT: the key `dt` is repeated")
    );
}

#[test]
fn values_must_be_of_their_kind_and_in_range() {
    assert_refused("bodies/1/shapes/0/radius", json!(-1), "bodies[1].shapes[0].radius", "above 0");
    assert_refused("bodies/1/shapes/0/radius", json!("1"), "bodies[1].shapes[0].radius", "without quotes");
    assert_refused("bodies/1/position", json!([1e39, 0]), "bodies[1].position[0]", "finite");
    assert_refused("bodies/1/position", json!([0, 2, 0]), "bodies[1].position", "2 numbers");
    assert_refused("bodies/1/type", json!("statik"), "bodies[1].type", "`static`?");
    assert_refused("bodies/1/shapes/0/type", json!("cone"), "bodies[1].shapes[0].type", "no `cone` shape in 2D");
    assert_refused("steps", json!(1.5), "steps", "whole number");
    assert_refused("substeps", json!(1e9), "substeps", "from 1 to 1024");
    assert_refused("dimensions", json!(4), "dimensions", "from 2 to 3");
    assert_refused("version", json!(2), "version", "newer");
    let mask = ("bodies/0/shapes/0/filter/fluid/mask", "bodies[0].shapes[0].filter.fluid.mask");
    assert_refused(mask.0, json!("0x1ffffffffffffffff"), mask.1, "64 bits");
    assert_refused(mask.0, json!(9.223372036854776e18), mask.1, "all its digits");
}

#[test]
fn names_must_be_unique_and_refer_to_something() {
    assert_refused("bodies/0/name", json!("ball"), "bodies[1].name", "used twice");
    assert_refused("bodies/0/shapes/0/name", json!("ball/0"), "bodies[0].shapes[0].name", "used twice");
    assert_refused("bodies/1/group", json!("team"), "bodies[1].group", "no group called `team`");
    assert_refused(
        "actions",
        json!([{"step": 999, "shape": "ball/1", "remove": true}]),
        "actions[0].shape",
        "`ball/0`?",
    );
    assert_refused(
        "joints",
        json!([{"type": "weld", "bodies": ["ball", "flor"], "anchor": [0, 0]}]),
        "joints[0].bodies[1]",
        "`floor`?",
    );
    assert_refused(
        "groups",
        json!([{"name": "a", "parent": "b"}, {"name": "b", "parent": "a"}]),
        "groups[1].parent",
        "cycle",
    );
    assert_refused("compounds", json!([{"name": "a", "parent": "a"}]), "compounds[0].parent", "cycle");
}

#[test]
fn an_expectation_that_cannot_mean_anything_is_refused() {
    for (expectation, place, words) in [
        (json!({"body": "Ball", "of": "speed", "max": 1}), ".body", "`ball`?"),
        (json!({"body": "ball", "of": "position.z", "max": 1}), ".of", "unknown word"),
        (json!({"body": "ball", "of": "speed"}), "", "needs a bound"),
        (json!({"body": "ball", "of": "speed", "max": 1, "within": 1}), "", "`within` needs `equals`"),
        (json!({"body": "ball", "of": "speed", "min": 2, "max": 1}), "", "above `max`"),
        (json!({"body": "ball", "of": "position", "max": 1}), ".max", "a vector"),
        (json!({"body": "ball", "of": "asleep", "equals": 1}), ".equals", "`true` or `false`"),
        (json!({"body": "ball", "of": "speed", "max": 1, "step": 91}), ".step", "never comes"),
        (json!({"body": "ball", "of": "speed", "max": 1, "steps": [9, 8]}), ".steps", "after the last"),
        (json!({"event": "begin", "min": 1}), "", "either `shapes` or `bodies`"),
    ] {
        assert_refused("expect", json!([expectation]), &format!("expect[0]{place}"), words);
    }
}

#[test]
fn what_the_world_refuses_has_its_place_too() {
    let line = json!({"type": "convex", "points": [[0, 0], [1, 1], [2, 2]]});
    assert_refused("bodies/1/shapes/0", line, "bodies[1].shapes[0].points", "hull is flat");
    let chain = json!({"type": "chain", "points": [[0, 0], [1, 1]]});
    assert_refused("bodies/1/shapes/0", chain, "bodies[1].shapes[0].type", "chain");
    let hinge = json!({"type": "revolute", "bodies": ["ball", "floor"], "anchor": [0, 0], "limits": [1, -1]});
    assert_refused("joints", json!([hinge]), "joints[0].limits", "reversed");
}

#[test]
fn broken_json_is_refused_where_it_breaks() {
    for (text, words) in [
        ("", "1:1: the file is empty"),
        ("{\n\"bodies\": [{}", "2:11: the file ends before this is closed"),
        ("{\"a\": 1\n \"b\": 2}", "2:2: expected `,` or `}`"),
        ("{\"sleep\": True}", "did you mean `true`?"),
        ("{“sleep”: true}", "straight double quotes"),
        ("{} {}", "expected the end of the file"),
        (&"[".repeat(1_000_000), "the limit is 32"),
    ] {
        let error = refusal(text);
        assert!(error.kind() == ErrorKind::Syntax && error.to_string().contains(words), "{error}");
    }
}

#[test]
fn a_very_long_line_is_quoted_in_part() {
    let error = refusal(format!(r#"{{"dimensions": 2, "about": "{}", "dt": 0}}"#, "é".repeat(100_000)));
    assert_eq!(error.place().unwrap().column(), 100_038);
    assert!(error.render(false).len() < 600);
}

#[test]
fn damaged_scenes_give_a_world_or_an_error_that_can_be_shown() {
    let mut random = fastrand::Rng::with_seed(7);
    let scraps = ["", "\"", "[", "]", "{", "}", ",", ":", "-", "0", "1e30", "null", "é", "\\", "/*", "[]", "\n", "\0"];
    let (mut built, mut refused) = (0, 0);
    for _ in 0..3000 {
        let mut bytes = crate::format::EVERYTHING[random.usize(..2)].as_bytes().to_vec();
        let start = random.usize(..bytes.len() - 4);
        bytes.splice(start..start + random.usize(..4), scraps[random.usize(..scraps.len())].bytes());
        match Scene::from_bytes(bytes, "damaged.json").and_then(|scene| scene.check()) {
            Ok(()) => built += 1,
            Err(error) => refused += usize::from(error.render(false).contains("damaged.json:")),
        }
    }
    assert!(built > 10 && built + refused == 3000, "{built} built, {refused} refused with a place");
}
