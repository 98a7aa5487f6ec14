//! Every failure reaches every report, and names stay text there.

use crate::{Folder, drop_scene, rows, texts};
use serde_json::json;

#[test]
fn a_failure_and_a_later_error_are_both_reported_with_the_expectations_name() {
    let (folder, mut scene) = (Folder::new(), drop_scene(1.0));
    let failing = json!({"name": "stays aloft", "body": "ball", "of": "position.y", "step": 20, "min": 5});
    scene["expect"] = json!([failing, {"body": "ball", "of": "speed", "step": 70, "max": 9}]);
    scene["actions"] =
        json!([{"step": 50, "body": "ball", "remove": true}, {"step": 60, "body": "ball", "impulse": [0, 1]}]);
    folder.write("drop.json", scene);
    let finished = folder.expect(2, "run drop.json --junit r.xml --csv t.csv --picture p.svg --timings s.csv");
    let (report, caption) = (folder.read("r.xml"), texts(&folder.read("p.svg"), "text").join(" "));
    for text in [&finished.out, &texts(&report, "failure")[0], &caption] {
        assert!(text.contains("`stays aloft`: expected position.y"), "{text}");
    }
    for text in [&finished.err, &texts(&report, "error")[0], &caption] {
        assert!(text.contains("does not exist at step 60"), "{text}");
    }
    assert!(caption.starts_with("drop.json, step 20") && texts(&report, "skipped").len() == 1);
    let row = &rows(&folder.read("t.csv"))[1];
    let height = 2.0 - 0.5 * 9.81 / 9.0;
    assert!(row[1..3] == ["error", "59"] && (row[5].parse::<f64>().unwrap() - height).abs() < 0.01, "{row:?}");
    assert_eq!(rows(&folder.read("s.csv")).len(), 1 + 59);
}

#[test]
#[cfg(target_os = "linux")]
fn an_output_that_fails_costs_neither_a_failure_nor_another_output() {
    let outputs = ["--save", "--export", "--replay", "--picture", "--junit", "--csv"];
    for full in outputs {
        let folder = Folder::new();
        folder.write("drop.json", drop_scene(3.0));
        let options =
            outputs.map(|option| format!("{option} {}", if option == full { "/dev/full" } else { &option[2..] }));
        assert!(folder.expect(2, &format!("run drop.json {}", options.join(" "))).out.contains("`height`: expected"));
        assert!(outputs.iter().all(|&option| option == full || folder.path(&option[2..]).exists()), "{full}");
    }
}

#[test]
fn names_stay_text_in_well_formed_files() {
    let (folder, mut scene) = (Folder::new(), drop_scene(1.0));
    let names = ["=1+1", "+A1", "-A1", "@SUM(A1)", "\t=1", "a\u{ffff}\u{fffe}\u{0}\u{1b}[2J", "<&\"]]>,\n", "result"];
    scene["expect"] =
        names.map(|name| json!({"name": name, "body": "ball", "of": "velocity.y", "step": 6, "min": 0})).into();
    folder.write("=drop\u{ffff}.json", scene);
    let out =
        folder.expect(1, "run =drop\u{ffff}.json --set about==2 --set gravity=[0,-9.81] --csv t.csv --junit r.xml").out;
    assert!(!out.contains(['\u{1b}', '\0']));
    let table = rows(&folder.read("t.csv"));
    let cleaned = "a\u{fffd}\u{fffd}\u{fffd}\u{fffd}[2J";
    assert_eq!(table[0][7..], ["'=1+1", "'+A1", "'-A1", "'@SUM(A1)", "'\t=1", cleaned, names[6], "result (2)"]);
    assert_eq!(table[1][..2], ["'=drop\u{fffd}.json", "'=2"]);
    assert!((table[1][7].parse::<f64>().unwrap() + 0.981).abs() < 1e-4, "a negative number stays a number");
    assert_eq!(texts(&folder.read("r.xml"), "failure").len(), names.len());
}

#[test]
fn the_junit_report_has_only_what_jenkins_allows_and_its_classes_are_the_scenes() {
    let folder = Folder::new();
    folder.write("all/v1.2/drop.json", drop_scene(3.0));
    folder.write("all/wrong.json", "{");
    folder.expect(2, "run ./all --set dt=0.02 --junit r.xml");
    let report = folder.read("r.xml");
    let document = roxmltree::Document::parse(&report).unwrap();
    for node in document.descendants().filter(|node| node.is_element()) {
        let allowed: &[&str] = match node.tag_name().name() {
            "testsuites" => &["name", "tests", "failures", "errors", "time"],
            "testsuite" => &["name", "tests", "failures", "errors", "skipped", "time"],
            "testcase" => &["name", "classname", "time"],
            "failure" | "error" | "skipped" => &["message"],
            other => panic!("{other}"),
        };
        assert_eq!(node.attributes().map(|attribute| attribute.name()).collect::<Vec<_>>(), allowed);
    }
    let classes: Vec<_> = document.descendants().filter_map(|node| node.attribute("classname")).collect();
    assert_eq!(classes, ["all.v1_2.drop dt=0_02", "all.v1_2.drop dt=0_02", "all.wrong dt=0_02"]);
}

#[test]
fn a_table_has_the_columns_of_all_its_scenes() {
    let (folder, mut scene) = (Folder::new(), drop_scene(1.0));
    scene["expect"] = json!([{"name": "weight", "body": "floor", "of": "mass", "equals": 0}]);
    folder.write("other.json", scene);
    let table = rows(&folder.expect(2, "run absent.json drop.json other.json --csv -").out);
    assert_eq!(table[0][5..], ["height", "weight"]);
    let filled: Vec<_> = table[1..].iter().map(|row| [5, 6].map(|column| !row[column].is_empty())).collect();
    assert_eq!(filled, [[false, false], [true, false], [false, true]]);
}
