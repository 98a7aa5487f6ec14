//! The files that a run writes, and what happens when it cannot.

use crate::{Folder, drop_scene};
use std::process::Stdio;

#[test]
fn a_resumed_run_ends_as_an_unbroken_one() {
    let folder = Folder::new();
    let unbroken = folder.expect(0, "run drop.json --trace -").summary();
    assert!(folder.expect(0, "run drop.json --steps 20 --save half.bin").out.contains("1 skipped"));
    folder.expect(0, "run drop.json --resume half.bin --steps 30 --save half.bin");
    let resumed = folder.expect(0, "run drop.json --resume half.bin --trace -");
    assert!(resumed.out.starts_with(r#"{"step": 30,"#));
    assert_eq!(resumed.summary()["hash"], unbroken["hash"]);
}

#[test]
fn a_run_that_breaks_off_leaves_the_old_file_and_no_litter() {
    let (folder, mut scene) = (Folder::new(), drop_scene(1.0));
    scene["actions"] = serde_json::json!([{"step": 5, "body": "ball", "remove": true}, {"step": 6, "body": "ball", "impulse": [0, 1]}]);
    folder.write("drop.json", scene);
    folder.write("world.bin", "precious");
    folder.expect(2, "run drop.json --save world.bin");
    assert_eq!((folder.read("world.bin").as_str(), folder.0.path().read_dir().unwrap().count()), ("precious", 2));
    assert!(folder.expect(2, "run drop.json --resume world.bin").err.contains("world.bin"));
}

#[test]
fn an_exported_world_runs_on() {
    let folder = Folder::new();
    folder.expect(1, "run drop.json --steps 10 --export falling.json");
    let trace = folder.expect(0, "run falling.json --trace - --every 60").out;
    let last: serde_json::Value = trace.lines().nth(1).unwrap().parse().unwrap();
    assert_eq!(last["bodies"][1]["name"], "ball");
    assert!((last["bodies"][1]["position"][1].as_f64().unwrap() - 1.0).abs() < 0.01);
}

#[test]
fn nothing_overwrites_the_scene_or_another_output() {
    let folder = Folder::new();
    for options in ["--trace ./drop.json", "--export {}.json", "--trace - --csv -", "--save a --junit a"] {
        folder.expect(2, &format!("run drop.json {options}"));
    }
    assert_eq!(folder.read("drop.json"), drop_scene(1.0).to_string());
}

#[test]
fn a_closed_pipe_is_a_clean_exit() {
    let folder = Folder::new();
    let mut command = folder.command("run drop.json --trace - --steps 1000000");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write the trace: standard output"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_a_clean_exit() {
    for option in ["--trace", "--save", "--export", "--junit", "--csv"] {
        let err = Folder::new().expect(2, &format!("run drop.json {option} /dev/full")).err;
        assert!(err.contains("/dev/full") && err.contains("os error 28"), "{err}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn help_that_cannot_be_written_is_an_error() {
    let full = std::fs::File::create("/dev/full").unwrap();
    let output = Folder::new().command("--help").stdout(full).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("os error 28"));
}
