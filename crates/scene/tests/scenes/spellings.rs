//! Files as people save them mean the same as clean ones.

use crate::{drop_scene, refusal, report, with};
use scruff_scene::{ErrorKind, Scene, Verdict};
use serde_json::json;

const CLEAN: &str = r#"{
  "dimensions": 2,
  "steps": 20,
  "bodies": [{"name": "żółw 🐢", "type": "kinematic", "velocity": [0.5, 3], "shapes": [{"type": "ball", "radius": 1}]}],
  "expect": [{"body": "żółw 🐢", "of": "position.y", "equals": 1, "within": 0.001}]
}"#;

fn assert_same(bytes: impl Into<Vec<u8>>) {
    let hash = |bytes: Vec<u8>| Scene::from_bytes(bytes, "scene.json").unwrap().run().unwrap().state_hash();
    assert_eq!(hash(bytes.into()), hash(CLEAN.into()));
}

#[test]
fn utf8_and_marked_utf16_are_read() {
    let marked = format!("\u{FEFF}{CLEAN}");
    assert_same(marked.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_same(marked.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>());
    assert_same(marked);
}

#[test]
fn other_unicode_encodings_are_refused_with_advice() {
    let marked = format!("\u{FEFF}{CLEAN}");
    let encodings: [Vec<u8>; 4] = [
        CLEAN.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        CLEAN.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.chars().flat_map(|c| u32::from(c).to_le_bytes()).collect(),
        marked.chars().flat_map(|c| u32::from(c).to_be_bytes()).collect(),
    ];
    for bytes in encodings {
        assert_eq!(refusal(bytes).help(), Some("save the file as UTF-8"));
    }
}

#[test]
fn other_ways_to_write_the_same_thing_are_read() {
    for (clean, other) in [
        ("\n", "\r\n"),
        ("\n", " // remark\r"),
        ("20,", "/* a third of a second */ 20,"),
        ("}]", ",},]"),
        ("20", "20.0"),
        ("20", "2e1"),
        ("0.5", ".5"),
        ("3]", "+3.]"),
        (r#""steps""#, r#""STEPS""#),
        (r#""steps""#, "steps"),
        (r#""steps""#, r#""st\u0065ps""#),
        (r#""steps""#, r#""gravity": null, "version": 1, "$schema": "s.json", "about": "", "steps""#),
        (r#""kinematic""#, "'Kinematic'"),
        ("position.y", " Position.Y "),
        (r#""name": "żółw 🐢""#, r#""name": "\u017c\u00f3\u0142w \ud83d\udc22""#),
    ] {
        assert!(CLEAN.contains(clean));
        assert_same(CLEAN.replace(clean, other));
    }
}

#[test]
fn another_encoding_is_refused_where_it_shows() {
    let error = refusal(b"{\n\"about\": \"caf\xE9\"}");
    assert_eq!(
        (error.kind(), error.place().map(|place| (place.line(), place.column()))),
        (ErrorKind::Syntax, Some((2, 14)))
    );
}

#[test]
fn all_64_bits_of_a_filter_count() {
    let top_and_bottom = (1u64 << 63) + 1;
    for group in [
        json!(top_and_bottom),
        json!(top_and_bottom as i64),
        json!("0x8000_0000_0000_0001"),
        json!(format!("{top_and_bottom:#b}")),
    ] {
        for (mask, collides) in [(1u64, true), (1 << 63, true), (!top_and_bottom, false)] {
            let scene = with(drop_scene(), "bodies/0/shapes/0/filter/collision/group", group.clone());
            let scene = with(scene, "bodies/1/shapes/0/filter/collision/mask", json!(mask));
            let scene = with(scene, "expect", json!([{"body": "ball", "of": "position.y", "min": 0.9}]));
            assert_eq!(report(&scene).checks()[0].verdict() == Verdict::Held, collides, "{group} {mask:x}");
        }
    }
}
