//! A resumed run is the unbroken one, or else it is refused.

use crate::{FLOOR, Folder, drop_scene, mesh_scene};
use serde_json::{Value, json};

fn add(step: u32, name: Option<&str>, x: f64) -> Value {
    json!({"step": step, "add": {"name": name, "position": [x, 3], "shapes": [{"type": "ball", "radius": 0.2}]}})
}

fn saved_at_60(scene: &Value) -> Folder {
    let folder = Folder::new();
    folder.write("floor.obj", FLOOR);
    folder.write("s.json", scene);
    folder.expect(0, "run s.json --steps 60 --save half.bin");
    folder
}

#[test]
fn an_edit_of_the_past_is_refused_by_name() {
    let mut scene = drop_scene(1.0);
    scene["bodies"][0]["shapes"][0]["filter"] = json!({"collision": {"mask": (1u64 << 63) + 1}});
    scene["bodies"].as_array_mut().unwrap().push(json!({"name": "Ball", "type": "static"}));
    let kick = json!({"step": 10, "body": "ball", "impulse": [0, 1]});
    scene["actions"] = json!([kick, add(60, None, 2.0), {"step": 61, "body": "ball", "impulse": [0, 0]}]);
    let folder = saved_at_60(&scene);
    for (edit, words) in [
        ("actions.0.impulse.1=2", "actions[0].impulse[1] was `1`"),
        ("actions.0.step=11", "actions[0].step was `10`"),
        ("actions.0.body=Ball", "actions[0].body was the text `ball`"),
        ("actions.0.at=[0,0]", "actions[0].at was not there"),
        ("actions.1.step=61", "there was also actions[1]"),
        ("actions.2.step=60", "actions[2] was not there"),
        ("actions.1.add.shapes.0.radius=0.3", "actions[1].add.shapes[0].radius was `0.2`"),
        ("bodies.0.shapes.0.filter.collision.mask=9223372036854775808", "collision.mask was `9223372036854775809`"),
        ("bodies.0.shapes.0.filter=null", "there was also bodies[0].shapes[0].filter"),
        ("sleep=false", "sleep was not there"),
    ] {
        folder.refuses(&format!("run s.json --resume half.bin --set {edit}"), words);
    }
    for edit in [
        "bodies.0.type=Static",
        "bodies.1.position.1=2.0",
        "bodies.1.about=round",
        r#"bodies.0.shapes.0.filter.collision.mask="0x8000000000000001""#,
        "actions.2.impulse.0=0.01",
    ] {
        folder.expect(0, &format!("run s.json --resume half.bin --set {edit}"));
    }
}

#[test]
fn an_edit_of_a_mesh_is_refused_but_not_one_of_its_layout() {
    let folder = saved_at_60(&mesh_scene());
    folder.write("floor.obj", FLOOR.replace(" 0 ", " -1 "));
    folder.refuses("run s.json --resume half.bin", "the file `floor.obj` was different");
    folder.write("floor.obj", format!("# a remark\r\n{}", FLOOR.replace('\n', "\r\n")));
    folder.expect(0, "run s.json --resume half.bin");
}

#[test]
fn a_later_action_that_made_a_mesh_solid_is_part_of_the_past() {
    let mut scene = mesh_scene();
    let (corners, faces) = ([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]], [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]);
    scene["bodies"][0]["shapes"][0] = json!({"type": "mesh", "vertices": corners, "faces": faces});
    scene["actions"] = json!([{"step": 80, "body": "floor", "set": {"type": "dynamic"}}]);
    saved_at_60(&scene).refuses("run s.json --resume half.bin --set actions=[]", "this mesh was a solid");
}

#[test]
fn a_later_body_may_be_listed_above_an_earlier_one() {
    let mut scene = drop_scene(1.0);
    let [early, middle, late] =
        [(10, "early", 2.0), (30, "middle", 3.0), (90, "late", -2.0)].map(|(step, name, x)| add(step, Some(name), x));
    scene["actions"] = json!([early, middle]);
    let folder = saved_at_60(&scene);
    scene["actions"] = json!([late, middle, early, {"step": 70, "shape": "early/0", "set": {"sensor": true}}]);
    scene["expect"] = json!([{"body": "middle", "of": "displacement", "equals": 2.3, "within": 0.02}]);
    folder.write("s.json", scene);
    let [unbroken, resumed] =
        ["", " --resume half.bin"].map(|more| folder.expect(0, &format!("run s.json --trace -{more}")).out);
    assert!(unbroken.lines().skip(61).take(30).eq(resumed.lines().skip(1).take(30)));
}

#[test]
fn a_number_that_has_come_to_name_another_body_is_refused() {
    let (mut scene, kick) = (drop_scene(1.0), json!({"step": 20, "body": "#3", "impulse": [0, 0.1]}));
    scene["actions"] = json!([add(10, None, 2.0), add(10, None, 3.0), kick]);
    let folder = saved_at_60(&scene);
    scene["actions"].as_array_mut().unwrap().insert(0, add(90, None, 4.0));
    folder.write("s.json", scene);
    folder.refuses("run s.json --resume half.bin", "`#3` was another body");
}
