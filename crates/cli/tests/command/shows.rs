//! Replays and pictures. What the page does is tested in a browser, by `crates/replay/browser/run`.

use crate::{Folder, drop_scene};
use serde_json::json;

#[test]
fn a_picture_shows_the_chosen_step_or_the_first_failure_or_the_last() {
    let (folder, mut scene) = (Folder::new(), drop_scene(1.0));
    assert!(folder.expect(0, "run drop.json --picture -").out.contains("drop.json, step 90<"));
    scene["expect"] = json!([
        {"body": "ball", "of": "speed", "step": 20, "max": 0.1},
        {"body": "ball", "of": "speed", "step": 10, "max": 0.1},
    ]);
    folder.write("drop.json", &scene);
    let failure = folder.expect(1, "run drop.json --picture -").out;
    assert!(failure.contains("drop.json, step 10<") && failure.contains("expected speed"));
    assert!(failure.find("at step 10").unwrap() < failure.find("at step 20").unwrap());
    scene["expect"].as_array_mut().unwrap().remove(0);
    folder.write("drop.json", &scene);
    let [ended, passed] =
        ["--steps 10", "--steps 90"].map(|end| folder.expect(1, &format!("run drop.json {end} --picture -")).out);
    assert_eq!(ended, passed);
    assert!(folder.expect(1, "run drop.json --picture - --picture-step 0").out.contains("drop.json, step 0<"));
    assert!(folder.expect(2, "run drop.json --picture - --picture-step 91").err.contains("no step 91"));
}

#[test]
fn a_run_that_breaks_off_is_still_shown_but_one_that_never_starts_leaves_the_old_files() {
    let (folder, mut scene) = (Folder::new(), drop_scene(1.0));
    scene["actions"] =
        json!([{"step": 5, "body": "ball", "remove": true}, {"step": 6, "body": "ball", "impulse": [0, 1]}]);
    folder.write("drop.json", scene);
    folder.expect(2, "run drop.json --replay a.html --picture a.svg");
    let (page, picture) = (folder.read("a.html"), folder.read("a.svg"));
    assert!(page.ends_with("</script>\n") && picture.contains("step 5<") && picture.contains("does not exist"));

    folder.expect(2, "run drop.json --resume absent.bin --replay a.html --picture a.svg");
    assert!(folder.read("a.html") == page && folder.read("a.svg") == picture);
}

#[test]
fn each_of_several_runs_gets_its_own_files() {
    let folder = Folder::new();
    assert!(folder.expect(2, "run drop.json --set steps=80,90 --replay all.html").err.contains("{}"));
    folder.expect(0, "run drop.json --set steps=80,90 --replay out/{}.html --picture out/{}.svg");
    assert!(folder.read("out/drop-1.svg").contains("step 80<") && folder.read("out/drop-2.svg").contains("step 90<"));
    assert!(folder.read("out/drop-1.html") != folder.read("out/drop-2.html"));
}

#[test]
fn a_caption_keeps_within_the_picture_and_counts_what_it_leaves_out() {
    let (folder, mut scene) = (Folder::new(), drop_scene(1.0));
    for (letter, ems) in [('W', 0.61), ('長', 1.0)] {
        let failing = json!({"name": String::from(letter).repeat(70), "body": "ball", "of": "speed", "min": 9});
        scene["expect"] = vec![failing; 12].into();
        folder.write("drop.json", &scene);
        let lines = crate::texts(&folder.expect(1, "run drop.json --picture -").out, "text");
        let width = |line: &str| line.chars().map(|own| 13.0 * if own == letter { ems } else { 0.61 }).sum::<f64>();
        assert!(lines.iter().all(|line| width(line) < 960.0 - 32.0), "{lines:#?}");
        let shown = lines.iter().filter(|line| line.contains("expect[")).count();
        assert!(shown > 0 && lines.last() == Some(&format!("… and {} more", 12 - shown)), "{lines:#?}");
    }
}

#[test]
fn a_picture_has_in_red_every_body_of_what_failed() {
    let (folder, mut scene) = (Folder::new(), drop_scene(1.0));
    let bob = json!({"name": "bob", "position": [2, 2], "shapes": [{"type": "ball", "radius": 0.3}]});
    scene["bodies"].as_array_mut().unwrap().push(bob);
    scene["joints"] =
        json!([{"name": "rod", "type": "distance", "bodies": ["ball", "bob"], "anchors": [[0, 2], [2, 2]]}]);
    for (expectation, red) in [
        (json!({"body": "bob", "of": "speed", "min": 9}), &["bob"][..]),
        (json!({"body": "*", "of": "speed", "step": 10, "max": 0}), &["ball", "bob"]),
        (json!({"joint": "rod", "of": "travel", "max": 1}), &["ball", "bob"]),
        (json!({"bodies": ["ball", "bob"], "of": "distance", "max": 1}), &["ball", "bob"]),
        (json!({"event": "begin", "shapes": ["floor/0", "bob/0"], "max": 0}), &["floor", "bob"]),
    ] {
        scene["expect"] = json!([expectation]);
        folder.write("drop.json", &scene);
        let svg = folder.expect(1, "run drop.json --picture -").out;
        let document = roxmltree::Document::parse(&svg).unwrap();
        let is_red = |group: roxmltree::Node| group.attributes().any(|attribute| attribute.value() == "#ff4d5e");
        let titles = document.descendants().filter(|node| node.has_tag_name("title") && is_red(node.parent().unwrap()));
        assert_eq!(titles.map(|title| title.text().unwrap()).collect::<Vec<_>>(), red, "{}", scene["expect"]);
    }
}
