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
    folder.write("drop.json", scene);
    let failure = folder.expect(1, "run drop.json --picture -").out;
    assert!(failure.contains("drop.json, step 10<") && failure.contains("expected speed"));
    assert_eq!(folder.expect(1, "run drop.json --steps 10 --picture -").out, failure);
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
