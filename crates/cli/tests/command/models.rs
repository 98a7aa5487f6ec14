//! A model's file in place of a scene.

use crate::Folder;

const BALL: &str =
    "<robot><link name='ball'><collision><geometry><sphere radius='0.5'/></geometry></collision></link></robot>";
const ROPE: &str =
    "<mujoco><option gravity='0 0 -2'/><worldbody><body name='bob'><freejoint/><geom size='1'/></body></worldbody>
    <tendon><spatial/></tendon></mujoco>";

fn last_height(trace: &str, body: &str) -> f64 {
    let steps = trace.lines().map(|line| line.parse::<serde_json::Value>().unwrap());
    steps
        .filter_map(|step| step["bodies"].as_array()?.iter().find(|own| own["name"] == body)?["position"][2].as_f64())
        .next_back()
        .unwrap()
}

#[test]
fn a_robot_runs_on_a_floor_and_its_repairs_are_told() {
    let folder = Folder::new();
    folder.write("ball.urdf", BALL);
    let run = folder.expect(0, "run ball.urdf --trace t.jsonl --replay ball.html");
    assert!(run.err.contains("note: `ball` has no mass"), "{}", run.err);
    assert!(last_height(&folder.read("t.jsonl"), "ball").abs() < 0.005);
    folder.expect(0, "check ball.urdf --base fixed");
    folder.write("other.urdf", BALL);
    let several = folder.expect(0, "run ball.urdf other.urdf --set substeps=2,4 --csv t.csv");
    assert_eq!(several.err.matches("note: `ball` has no mass").count(), 2, "{}", several.err);
}

#[test]
fn what_is_not_supported_is_refused_unless_it_is_skipped() {
    let folder = Folder::new();
    folder.write("rope.xml", ROPE);
    folder.refuses("check rope.xml", "rope.xml:2: a spatial tendon is not supported");
    folder.expect(0, "run rope.xml --skip-unsupported --trace t.jsonl");
    assert!((last_height(&folder.read("t.jsonl"), "bob") + 1.0).abs() < 0.01);
}

#[test]
fn an_output_may_not_be_a_file_that_the_model_includes() {
    let folder = Folder::new();
    folder.write("a.xml", "<mujoco><include file='b.xml'/></mujoco>");
    folder.write("b.xml", "<mujoco/>");
    folder.refuses("run a.xml --junit b.xml", "b.xml");
}
