//! What a trace holds.

use crate::{drop_scene, parse, with};
use scruff_scene::{ErrorKind, Output};
use serde_json::{Value, json};

fn trace(scene: &Value, every: u32) -> Vec<Value> {
    let mut bytes = Vec::new();
    let report = parse(scene).runner().trace_every(every).write(Output::Trace, &mut bytes).run().unwrap();
    let lines: Vec<Value> = String::from_utf8(bytes).unwrap().lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(lines.last().unwrap()["summary"]["hash"], format!("{:016x}", report.state_hash()));
    lines
}

#[test]
fn it_has_the_start_every_nth_step_the_last_and_a_summary() {
    let lines = trace(&drop_scene(), 40);
    assert_eq!(lines.iter().filter_map(|line| line["step"].as_u64()).collect::<Vec<_>>(), [0, 40, 80, 90]);
    assert_eq!(lines[4]["summary"]["steps"], 90);
    let floor = json!({"name": "floor", "position": [0, 0], "rotation": 0, "velocity": [0, 0], "angular_velocity": 0, "mass": 0, "asleep": false});
    assert_eq!(lines[0]["bodies"][0], floor);
}

#[test]
fn an_end_still_names_what_was_removed() {
    let name = "a \"ball\"\\\n";
    let scene = with(drop_scene(), "bodies/1/name", json!(name));
    let lines = trace(&with(scene, "actions", json!([{"step": 50, "body": name, "remove": true}])), 1);
    assert_eq!([49, 50].map(|step| lines[step]["bodies"].as_array().unwrap().len()), [2, 1]);
    let end = json!({"event": "end", "interaction": "collision", "shapes": ["floor/0", format!("{name}/0")], "bodies": ["floor", name]});
    assert_eq!(lines[50]["events"], json!([end]));
}

#[test]
fn the_timings_have_a_row_for_each_step_and_add_up_to_the_report() {
    let mut bytes = Vec::new();
    let report = parse(&drop_scene()).runner().write(Output::Timings, &mut bytes).run().unwrap();
    let text = String::from_utf8(bytes).unwrap();
    let rows: Vec<Vec<&str>> = text.lines().map(|line| line.split(',').collect()).collect();
    assert!(rows.iter().all(|row| row.len() == rows[0].len()));
    let column = |name: &str| -> Vec<f64> {
        let index = rows[0].iter().position(|heading| *heading == name).unwrap();
        rows[1..].iter().map(|row| row[index].parse().unwrap()).collect()
    };
    assert_eq!(column("step"), (1..=90).map(f64::from).collect::<Vec<_>>());
    assert_eq!(column("awake_bodies")[0], 1.0);
    for (name, total) in [("seconds", report.step_time()), ("serial_seconds", report.serial_time())] {
        assert!((column(name).iter().sum::<f64>() - total.as_secs_f64()).abs() < 1e-9, "{name}");
    }
}

#[test]
fn a_writer_that_fills_up_is_an_error() {
    for output in [Output::Trace, Output::Timings] {
        let mut room = &mut [0; 100][..];
        let error = parse(&drop_scene()).runner().write(output, &mut room).run().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Io(std::io::ErrorKind::WriteZero));
    }
}

#[test]
fn a_later_impact_is_a_hit_and_no_event() {
    // A puck slides along the floor of a tray at 4 m/s, and strikes its wall, which is part of the same shape.
    let tray = json!({"type": "chain", "points": [[-9, 0], [2, 0], [2, 3]], "friction": 0});
    let scene = json!({"dimensions": 2, "steps": 40, "bodies": [
        {"name": "tray", "type": "static", "shapes": [tray]},
        {"name": "puck", "position": [0, 0.5], "velocity": [4, 0], "shapes": [{"type": "ball", "radius": 0.5}]},
    ], "expect": [
        {"event": "begin", "bodies": ["tray", "puck"], "equals": 1},
        {"event": "end", "bodies": ["tray", "puck"], "equals": 0},
        {"event": "hit", "bodies": ["tray", "puck"], "steps": [22, 24], "equals": 1},
    ]});
    parse(&scene).run().map(drop).unwrap();
    let lines = trace(&scene, 1);
    let [line] = lines.iter().filter(|line| line.get("hits").is_some()).collect::<Vec<_>>()[..] else { panic!() };
    assert_eq!((&line["events"], &line["hits"][0]["bodies"]), (&json!([]), &json!(["tray", "puck"])));
    assert!((line["hits"][0]["speed"].as_f64().unwrap() - 4.0).abs() < 0.01);
}
