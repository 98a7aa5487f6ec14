//! Changing a scene by path, and sweeps.

use crate::{drop_scene, parse, report, with};
use scruff_scene::Sweep;
use serde_json::json;

#[test]
fn a_change_by_path_is_the_same_as_one_in_the_file() {
    let original = with(drop_scene(), "steps", json!(40));
    for (path, text, place, value) in [
        ("steps", "10", "steps", json!(10)),
        ("Gravity", "[1, -3]", "gravity", json!([1, -3])),
        ("bodies.ball.position.y", "1.5", "bodies/1/position/1", json!(1.5)),
        ("bodies[1].shapes[0].restitution", "0.8", "bodies/1/shapes/0/restitution", json!(0.8)),
        ("bodies[ball].type", "static", "bodies/1/type", json!("static")),
        ("bodies.floor.shapes.*.filter.collision.mask", "0", "bodies/0/shapes/0/filter/collision/mask", json!(0)),
    ] {
        let hash = parse(&original).with([(path, text)]).unwrap().run().unwrap().state_hash();
        assert_eq!(hash, report(&with(original.clone(), place, value)).state_hash(), "{path}");
        assert_ne!(hash, report(&original).state_hash(), "{path}");
    }
}

#[test]
fn a_wrong_path_is_refused() {
    for (path, words) in [
        ("bodies.bal.position", "`ball`?"),
        ("bodies.2.position", "no item `2`"),
        ("bodies.ball.shapes.0.frction", "`friction`?"),
        ("gravity.y", "set the whole list"),
        ("steps.more", "has no `more`"),
        ("", "not a path"),
    ] {
        let error = parse(&drop_scene()).with([(path, 1)]).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn lists_and_ranges_give_their_values() {
    for (values, expected) in [
        ("0.1..0.4:0.1", &["0.1", "0.2", "0.3", "0.4"][..]),
        ("3..1", &["3", "2", "1"]),
        ("-0.3..0.1:0.3,7", &["-0.3", "0", "7"]),
        (r#"[0,-1], {"a": 1, "b": 2},"x,y",../a.obj"#, &["[0,-1]", r#"{"a": 1, "b": 2}"#, r#""x,y""#, "../a.obj"]),
    ] {
        let sweep = Sweep::parse([format!("key={values}")]).unwrap();
        let found: Vec<_> = (0..sweep.runs()).flat_map(|run| sweep.changes(run)).map(|(_, value)| value).collect();
        assert_eq!(found, expected);
    }
}

#[test]
fn senseless_sweeps_are_refused() {
    for settings in [
        &["dt"][..],
        &["dt="],
        &["dt=1..2:0"],
        &["dt=0..0.5"],
        &["dt=0..1e30"],
        &["a=1..2000", "b=1..2000"],
        &["a=1", "a=2"],
    ] {
        assert!(Sweep::parse(settings).is_err(), "{settings:?}");
    }
}
