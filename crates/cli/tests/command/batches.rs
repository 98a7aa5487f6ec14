//! Folders and sweeps.

use crate::{Folder, drop_scene};

#[test]
fn the_example_scenes_hold() {
    let examples = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/scenes");
    let finished = crate::Finished::of(Folder::new().command("run").arg(examples));
    assert_eq!(finished.status, Some(0), "{}{}", finished.out, finished.err);
}

#[test]
fn a_folder_gives_a_line_each_in_order_and_the_worst_status() {
    let folder = Folder::new();
    folder.write("all/a.json", drop_scene(1.0));
    folder.write("all/deep/b & c.JSON", drop_scene(3.0));
    folder.write("all/notes.txt", "not a scene");
    folder.write("all/scene.schema.json", "{}");
    folder.expect(1, "run all");
    folder.write("all/e.json", "");
    let out = folder.expect(2, "run all --jobs 3 --junit out/report.xml").out;
    let starts: Vec<_> = out.lines().filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(starts, ["ok", "FAIL", "", "ERROR", "1"]);
    assert!(out.contains("1 passed, 1 failed, 1 could not run"));

    let report = folder.read("out/report.xml");
    for part in
        [r#"tests="5""#, r#"failures="1" errors="1""#, "b &amp; c.JSON", "expect[0]: height", "the file is empty"]
    {
        assert!(report.contains(part), "{part} in {report}");
    }
}

#[test]
fn a_folder_without_scenes_is_not_a_pass() {
    let folder = Folder::new();
    folder.write("empty/readme.md", "");
    folder.expect(2, "run empty");
}

#[test]
fn a_sweep_tabulates_every_combination() {
    let table = Folder::new()
        .expect(1, "run drop.json --set bodies.ball.shapes.0.radius=0.25..0.75:0.25 --set substeps=4,8 --csv -")
        .out;
    let rows: Vec<Vec<&str>> = table.lines().map(|line| line.split(',').collect()).collect();
    assert_eq!(
        rows[0],
        ["scene", "bodies.ball.shapes.0.radius", "substeps", "result", "steps", "step_seconds", "hash", "height"]
    );
    assert_eq!(rows[1..].iter().map(|row| row[2]).collect::<String>(), "484848");
    for row in &rows[1..] {
        let [radius, height] = [row[1], row[7]].map(|cell| cell.parse::<f64>().unwrap());
        assert!((height - 0.5 - radius).abs() < 0.01);
        assert_eq!(row[3], if radius == 0.5 { "passed" } else { "failed" });
    }
}

#[test]
fn several_runs_need_a_file_each() {
    let folder = Folder::new();
    assert!(folder.expect(2, "run drop.json --set steps=80,90 --trace t.jsonl").err.contains("{}"));
    folder.expect(0, "run drop.json --set steps=80,90 --trace t/{}.jsonl");
    assert_eq!(["t/drop-1.jsonl", "t/drop-2.jsonl"].map(|name| folder.read(name).lines().count()), [82, 92]);
}
