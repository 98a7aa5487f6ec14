//! A command that is cut short keeps what it has finished.

use crate::{Folder, rows, texts};
use std::io::{BufRead, BufReader, Read};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};

const ENDLESS: &str = "1000000000";

fn start(folder: &Folder, arguments: &str) -> Child {
    folder.command(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// Gives the signal that the child died of, and what it complained of.
fn interrupt(child: Child, signal: &str) -> (Option<i32>, String) {
    assert!(Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap().success());
    let output = child.wait_with_output().unwrap();
    (output.status.signal(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn a_signal_in_a_sweep_keeps_the_finished_rows_and_leaves_no_litter() {
    for (signal, number, jobs, finished) in [("INT", 2, 1, &["80"][..]), ("TERM", 15, 2, &["80", "90"])] {
        let folder = Folder::new();
        let sweep = format!("--set steps=80,{ENDLESS},90,{ENDLESS},70 --jobs {jobs} --every {ENDLESS} --trace t/{{}}");
        let mut child =
            start(&folder, &format!("run drop.json {sweep} --csv table.csv --junit report.xml --save {{}}.bin"));
        // Once each worker is in an endless run, those before it are finished.
        while !folder.path(&format!("t/drop-{}", 2 * jobs)).exists() {
            assert_eq!(child.try_wait().unwrap(), None);
            std::thread::yield_now();
        }
        let (died_of, err) = interrupt(child, signal);
        assert_eq!(died_of, Some(number));
        assert!(err.contains(&format!("interrupted: {} of 5 runs finished", finished.len())), "{err}");
        assert_eq!(rows(&folder.read("table.csv"))[1..].iter().map(|row| &row[1]).collect::<Vec<_>>(), finished);
        assert!(texts(&folder.read("report.xml"), "error").last().unwrap().contains("of 5 runs finished"));
        let names: Vec<_> = folder.contents().into_keys().map(|path| path.file_name().unwrap().to_owned()).collect();
        assert!(names.iter().all(|name| !name.to_string_lossy().starts_with('.')), "{names:?}");
        assert!(folder.path("drop-1.bin").exists() && !folder.path("drop-2.bin").exists());
    }
}

#[test]
fn even_a_kill_leaves_no_litter_and_the_old_files() {
    for signal in ["TERM", "KILL"] {
        let folder = Folder::new();
        ["old.csv", "old.html", "old.bin"].into_iter().for_each(|name| folder.write(name, "precious"));
        let before = folder.contents();
        let outputs = "--csv old.csv --replay old.html --save old.bin --trace -";
        let mut child = start(&folder, &format!("run drop.json --steps {ENDLESS} --every {ENDLESS} {outputs}"));
        child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        assert!(interrupt(child, signal).0.is_some() && folder.contents() == before);
    }
}

#[test]
fn a_closed_pipe_in_a_sweep_keeps_the_finished_rows() {
    let folder = Folder::new();
    let mut child = start(&folder, "run drop.json --set steps=80..100000 --csv table.csv");
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    assert_eq!(child.wait_with_output().unwrap().status.code(), Some(2));
    assert_eq!(rows(&folder.read("table.csv"))[1][1..3], ["80", "passed"]);
}

#[test]
#[cfg(target_os = "linux")]
fn rows_do_not_wait_in_memory() {
    // Each row has 200 values, and all of them together would take some 100 MB.
    let (folder, mut scene) = (Folder::new(), crate::drop_scene(1.0));
    scene["steps"] = 0.into();
    scene["expect"] =
        vec![serde_json::json!({"name": "n".repeat(200), "body": "ball", "of": "mass", "min": 0}); 200].into();
    folder.write("drop.json", scene);
    let mut child = start(&folder, "run drop.json --set dt=1..1000 --jobs 1 --csv - --junit /dev/null");
    drop(child.stderr.take());
    // The table comes after the last run, and does not fit the pipe.
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    let held = status.lines().find_map(|line| line.strip_prefix("RssAnon:")).unwrap();
    assert!(held.trim_end_matches("kB").trim().parse::<u32>().unwrap() < 40_000, "{held}");
    assert_eq!(child.wait_with_output().unwrap().stdout.split(|&byte| byte == b'\n').count(), 1002);
}
