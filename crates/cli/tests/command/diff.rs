//! Two traces compared. What their page does is tested in a browser.

use crate::{Folder, drop_scene};
use serde_json::{Value, json};

/// With `a.jsonl`, and `b.jsonl` of a run with these options.
fn traced(options: &str) -> Folder {
    let folder = Folder::new();
    folder.expect(0, "run drop.json --trace a.jsonl");
    folder.command(&format!("run drop.json --trace b.jsonl {options}")).output().unwrap();
    folder
}

#[test]
fn it_names_the_first_step_and_body_that_differ() {
    // A push of 0.001 N s gives the ball, of π/4 kg, 1.27 mm/s.
    let folder = traced(r#"--set actions=[{"step":12,"body":"ball","impulse":[0.001,0]}]"#);
    let out = folder.expect(1, "diff a.jsonl b.jsonl").out;
    assert!(out.starts_with("the runs first differ at step 12, in the position of `ball`"), "{out}");
    let out = folder.expect(1, "diff a.jsonl b.jsonl --within 0.001").out;
    assert!(out.contains("step 12, in the velocity of `ball`, by 1.27e-3\n  a.jsonl: [0.0, "), "{out}");
    assert!(folder.expect(1, "diff a.jsonl b.jsonl --within 0.1").out.contains("in whether `ball` is asleep"));

    for (options, words) in [
        (r#"--set actions=[{"step":7,"body":"ball","remove":true}]"#, "step 7, in whether `ball` exists"),
        (r#"--set actions=[{"step":7,"add":{"name":"new"}}]"#, "step 7, in whether `new` exists"),
        ("--set bodies.ball.shapes.0.density=2", "step 0, in the mass of `ball`"),
        ("--set bodies.ball.shapes.0.name=rim", "in their events"),
        ("--steps 40", "step 40, in where they end"),
        ("--every 30 --set gravity=[0,-1]", "they agree at step 0, and share no step between"),
    ] {
        let out = traced(options).expect(1, "diff a.jsonl b.jsonl").out;
        assert!(out.contains(words), "{out}");
    }
}

#[test]
fn the_same_run_agrees_however_its_trace_was_taken_or_saved() {
    let folder = traced("--threads 2 --every 7");
    assert!(folder.expect(0, "diff a.jsonl b.jsonl").out.contains("all 14 steps"));
    let text = folder.read("a.jsonl");
    let pretty: String = text.lines().map(|line| format!("{:#}\n\n", line.parse::<Value>().unwrap())).collect();
    let wide = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [
        format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes(),
        pretty.replace("\"step\": 3,", "\"step\": 3.0,").into_bytes(),
        wide,
    ] {
        std::fs::write(folder.path("b.jsonl"), bytes).unwrap();
        assert!(folder.expect(0, "diff a.jsonl b.jsonl").out.contains("all 91 steps"));
    }
}

#[test]
fn what_is_no_trace_is_refused() {
    let folder = traced("--steps 1");
    let text = folder.read("a.jsonl");
    for (contents, words) in [
        (String::new(), "it has no steps"),
        (drop_scene(1.0).to_string(), "`scruff run SCENE --trace FILE` writes one"),
        (text[..text.find("\"step\": 3").unwrap()].to_owned(), "cut short in line 4"),
        (text.repeat(2), "more than one run"),
        (text.replacen("[0, 2]", "[0, 2, 0]", 1), "wrong length"),
        (text.replace("\"floor\"", "\"ball\""), "`ball` twice"),
        (json!({"step": 999, "bodies": []}).to_string(), "no step in common"),
    ] {
        folder.write("b.jsonl", contents);
        folder.refuses("diff a.jsonl b.jsonl --replay both.html", words);
    }
    folder.refuses("diff a.jsonl a.json", "did you mean `a.jsonl`?");
}

#[test]
fn its_page_overwrites_no_input_and_needs_no_scene() {
    let folder = traced("--set substeps=8");
    folder.refuses("diff a.jsonl b.jsonl --replay b.jsonl", "overwrite the trace");
    folder.refuses("diff a.jsonl b.jsonl --replay drop.json", "overwrite the scene");
    assert!(folder.expect(1, "diff a.jsonl b.jsonl --replay both.html").err.is_empty());
    std::fs::rename(folder.path("drop.json"), folder.path("moved.json")).unwrap();
    assert!(folder.expect(1, "diff a.jsonl b.jsonl --replay balls.html").err.contains("--scene"));
    assert!(folder.expect(1, "diff a.jsonl b.jsonl --replay given.html --scene moved.json").err.is_empty());
    assert!(
        folder.read("given.html") == folder.read("both.html") && folder.read("balls.html") != folder.read("both.html")
    );
}
