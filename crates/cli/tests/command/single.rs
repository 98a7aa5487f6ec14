//! One scene at a time.

use crate::{Finished, Folder, drop_scene};

#[test]
fn the_status_tells_held_from_failed_from_wrong() {
    let folder = Folder::new();
    let passed = folder.expect(0, "run drop.json");
    assert!(passed.out.starts_with("ok    drop.json: 1 of 1 expectations held, 90 steps") && passed.err.is_empty());

    folder.write("spoilt.json", drop_scene(3.0));
    let out = folder.expect(1, "run spoilt.json").out;
    assert!(out.contains("expected position.y of `ball` to be within 0.02 of 3 at step 90; saw "), "{out}");

    folder.write("wrong.json", r#"{"dimensions": 2, "stesp": 3}"#);
    let err = folder.expect(2, "run wrong.json").err;
    assert!(err.contains("wrong.json:1:19") && err.contains("did you mean `steps`?"), "{err}");
    assert!(folder.expect(2, "run dorp.json").err.contains("did you mean `drop.json`?"));
    for arguments in ["run", "run drop.json --threads 0", "run drop.json --every 0", "run drop.json --set dt"] {
        folder.expect(2, arguments);
    }
}

#[test]
fn threads_and_instructions_are_reported_and_change_nothing() {
    let folder = Folder::new();
    let one = folder.expect(0, "run drop.json --trace - --threads 1").summary();
    let three =
        Finished::of(folder.command("run drop.json --trace - --threads 3").env("SCRUFF_SIMD", "baseline")).summary();
    assert_eq!((&one["threads"], &three["threads"], &one["hash"]), (&1.into(), &3.into(), &three["hash"]));
    assert_ne!(three["simd"], "avx2");
    assert_eq!(Finished::of(folder.command("run drop.json").env("SCRUFF_SIMD", "fast")).status, Some(2));
}

#[test]
fn a_trace_on_standard_output_has_it_to_itself() {
    let finished = Folder::new().expect(1, "run drop.json --trace - --steps 10 --profile");
    assert_eq!((finished.out.lines().count(), &finished.summary()["steps"]), (12, &10.into()));
    assert!(finished.err.contains("FAIL") && finished.err.contains("all steps"));
}

#[test]
fn check_builds_without_stepping() {
    let folder = Folder::new();
    folder.write("spoilt.json", drop_scene(3.0));
    folder.expect(0, "check spoilt.json drop.json");
    folder.write(
        "flat.json",
        r#"{"dimensions": 2, "actions": [{"step": 9, "add": {"shapes": [{"type": "convex", "points": []}]}}]}"#,
    );
    assert!(folder.expect(2, "check .").err.contains("actions[0].add.shapes[0].points"));
}

#[test]
fn explain_names_the_rule_at_the_step_asked() {
    let (folder, mut scene) = (Folder::new(), drop_scene(1.0));
    scene["actions"] =
        serde_json::json!([{"step": 5, "shape": "floor/0", "set": {"filter": {"collision": {"mask": 2}}}}]);
    folder.write("drop.json", scene);
    assert!(!folder.expect(0, "explain drop.json ball floor").out.contains("mask"));
    assert!(folder.expect(0, "explain drop.json ball floor/0 --step 5").out.contains("mask of `floor/0`"));
    assert!(folder.expect(2, "explain drop.json ball flor").err.contains("`floor`?"));
}

#[test]
fn schema_completions_and_help_are_printed() {
    let folder = Folder::new();
    assert_eq!(folder.expect(0, "schema").out.parse::<serde_json::Value>().unwrap()["title"], "scruff scene");
    assert!(folder.expect(0, "completions bash").out.contains("--junit"));
    assert!(folder.expect(0, "run --help").out.contains("Examples:"));
}
