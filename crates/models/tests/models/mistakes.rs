//! Files that are broken, too large, or ask for what is not supported.

use crate::gltf::{document, glb};
use crate::urdf::{WORLD, hung, link};
use crate::*;
use scruff_models::limits::MAX_NESTING;
use serde_json::json;

#[track_caller]
fn refused(name: &str, contents: impl AsRef<[u8]>, words: &str) -> ModelError {
    let error = load(name, contents, &Options::new()).unwrap_err();
    assert!(error.to_string().contains(words), "{error}");
    error
}

#[test]
fn a_broken_file_gets_its_line_and_cause() {
    let mesh =
        |name| format!("<link name='a'><collision><geometry><mesh filename='{name}'/></geometry></collision></link>");
    let cycle = hung("a", "fixed", "b", "") + &hung("b", "fixed", "a", "");
    for (inner, words) in [
        ("<link name='a'></lnk>".to_owned(), ":3: this is not well-formed XML"),
        ("<link/>".to_owned(), ":3: this <link> needs `name`"),
        (WORLD.repeat(2), ":3: the link name `world` is used twice"),
        (
            "<link name='a'><inertial><mass value='1,5'/></inertial></link>".to_owned(),
            ":3: `value` has `1,5`, which is no number",
        ),
        ("<link name='a'><inertial><mass value='-1'/></inertial></link>".to_owned(), ":3: `value` must be 0 or more"),
        (hung("a", "fixed", "wrld", ""), ":4: there is no link called `wrld`"),
        (WORLD.to_owned() + &hung("a", "hinge", "world", ""), ":4: unknown joint type `hinge`"),
        (WORLD.to_owned() + &hung("a", "revolute", "world", "<axis xyz='0 0 0'/>"), ":4: `xyz` must not be zero"),
        (
            WORLD.to_owned() + &hung("a", "revolute", "world", "<mimic joint='a'/>"),
            ":4: this joint's mimics form a cycle",
        ),
        (cycle, ":3: this link hangs from a cycle"),
        (mesh("package://p/a.stl"), ":3: cannot find `package://p/a.stl`; tried "),
        (mesh("https://example.invalid/a.stl"), "is a network address"),
        ("<x:include xmlns:x='http://www.ros.org/wiki/xacro'/>".to_owned(), ":3: this is a xacro macro"),
    ] {
        refused("a.urdf", format!("\n<robot>\n{inner}\n</robot>"), words);
    }
    refused("a.urdf", "<robot>\n<link", "a.urdf:2: the file is cut short");
    refused("a.urdf", "", "there is no XML");
    refused("a.xml", "<sdf/>", "expected <robot> or <mujoco>, but found `sdf`");
    refused("a.xml", "<mujoco><worldbody>\n<geom class='x'/></worldbody></mujoco>", ":2: there is no class called `x`");
    refused("a.glb", "version https://git-lfs.github.com/spec/v1", "Git LFS pointer");
    refused("a.gltf", "{\n\"asset\": }", "a.gltf:2: this is not valid glTF");
    refused("a.glb", &glb(document(json!([{"mesh": 0}])))[..90], "cut short");
    refused("a.gltf", document(json!([{"children": [1]}, {"children": [0]}])).to_string(), "its own ancestor");
}

#[test]
fn a_file_as_editors_save_it_reads_like_a_clean_one() {
    let text = format!("\r\n<?xml version='1.0'?>\r\n<robot>{}</robot>\0", link("Ärm"));
    let utf16 = Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes));
    for bytes in [text.clone().into(), format!("\u{feff}{text}").into(), utf16] {
        assert!(load("a.URDF", bytes, &Options::new()).unwrap().body_names().eq(["Ärm"]));
    }
}

#[test]
fn stray_marks_in_numbers_are_passed_over_and_a_number_too_many_is_not() {
    let at =
        |xyz: &str| WORLD.to_owned() + &hung("a", "fixed", "world", &format!("<origin xyz='{xyz}' rpy='0 0 0 0'/>"));
    near(Lab::urdf(&at("0.5, 1. -1.5."), &Options::new()).body("a").position().as_slice(), &[0.5, 1.0, -1.5], 0.0);
    refused("a.urdf", format!("<robot>{}</robot>", at("1 2 3 0")), "`xyz` should have 3 numbers, but has 4");
}

#[test]
fn what_would_change_the_physics_is_refused_by_name_or_noted() {
    let body = "<worldbody><light/><body><joint name='j'/><geom size='1'/><site name='s'/></body></worldbody>";
    let mut draco = document(json!([{"mesh": 0}]));
    draco["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    let mjcf = |more: &str| ("a.xml", format!("<mujoco>{body}{more}</mujoco>"));
    for ((name, text), feature) in [
        (mjcf("<tendon><spatial/></tendon>"), "a spatial tendon"),
        (mjcf("<tendon><fixed range='0 1'/></tendon>"), "a fixed tendon with a range"),
        (mjcf("<actuator><muscle joint='j'/></actuator>"), "the actuator `muscle`"),
        (mjcf("<actuator><general joint='j' dyntype='filter'/></actuator>"), "`dyntype`"),
        (mjcf("<contact><pair/></contact>"), "a contact `pair`"),
        (mjcf("<option><flag limit='disable'/></option>"), "disabling `limit`"),
        (mjcf("<worldbody><composite/></worldbody>"), "`composite`"),
        (("a.gltf", draco.to_string()), "Draco"),
    ] {
        assert!(matches!(refused(name, &text, feature), ModelError::Unsupported { .. }));
        let model = load(name, text, &Options::new().skip_unsupported(true)).unwrap();
        assert!(matches!(model.notes(), [note] if note.contains(feature)), "{:?}", model.notes());
    }
    let (name, text) = mjcf("<tendon><fixed/></tendon><sensor><touch site='s'/></sensor><asset><texture/></asset>");
    assert!(load(name, text, &Options::new()).unwrap().notes().is_empty());
}

#[test]
fn nesting_and_includes_are_bounded() {
    let nested = |depth| {
        format!("<mujoco><worldbody>{}{}</worldbody></mujoco>", "<body a='/>'>".repeat(depth), "</body>".repeat(depth))
    };
    assert_eq!(load("a.xml", nested(MAX_NESTING - 2), &Options::new()).unwrap().body_names().len(), MAX_NESTING - 1);
    refused("a.xml", nested(MAX_NESTING - 1), "nested more than");
    refused("a.xml", nested(100_000), "nested more than");
    refused("a.xml", "<mujoco><include file='./a.xml'/></mujoco>", "the includes form a cycle");

    let folder = Folder::new();
    let twice = |level: usize| format!("<mujoco>{}</mujoco>", format!("<include file='{}.xml'/>", level + 1).repeat(2));
    let files = Vec::from_iter((0..14).map(|level| folder.write(&format!("{level}.xml"), twice(level))));
    folder.write("14.xml", "<mujoco/>");
    assert!(Model::load(&files[0]).unwrap_err().to_string().contains("1024 includes"));
}

/// Whatever loads must also step.
#[test]
fn no_change_of_a_number_or_a_byte_panics() {
    let mjcf = "<mujoco><option density='1' viscosity='1'/><compiler settotalmass='5'/><worldbody><geom type='plane'/>
        <body name='a' pos='0 0 1' euler='1 2 3'><joint name='j' range='-1 1' ref='1' armature='1' stiffness='1'/>
        <joint name='k' type='slide' axis='1 0 0' damping='1'/><geom type='capsule' size='1' fromto='0 0 0 1 1 1' density='5'/>
        </body></worldbody><equality><joint joint1='j' joint2='k' polycoef='0 1'/></equality>
        <actuator><position joint='j' kp='1' gear='2' forcerange='-1 1'/></actuator></mujoco>";
    let level = document(json!([{"children": [1], "scale": [2, 1, 1]}, {"mesh": 0, "rotation": [0, 0, 0, 1]}]));
    let files = [
        ("a.urdf", include_bytes!("../../../../examples/models/arm.urdf").to_vec()),
        ("a.xml", mjcf.into()),
        ("a.gltf", level.to_string().into()),
        ("a.glb", glb(level)),
    ];
    let (mut random, folder, mut loaded) = (fastrand::Rng::with_seed(1), Folder::new(), 0);
    for (name, mut bytes) in files.iter().cycle().take(4000).cloned() {
        let digits = Vec::from_iter((0..bytes.len()).filter(|&at| bytes[at].is_ascii_digit()));
        let (at, words) =
            (digits[random.usize(..digits.len())], ["0", "3", "7", "-1", "1e30", "1e-30", "4294967295", "inf", ""]);
        match random.u8(..4) {
            0 => _ = bytes.get_mut(random.usize(..at)).map(|byte| *byte = random.u8(..)),
            _ => _ = bytes.splice(at..=at, words[random.usize(..words.len())].bytes()),
        }
        if let Ok(model) = Model::load_with(folder.write(name, bytes), &Options::new().skip_unsupported(random.bool()))
        {
            let mut world = World::new();
            model.add_to(&mut world, Pose::default()).unwrap();
            world.step(DT).unwrap();
            assert!(world.bodies().all(|body| body.position().norm().is_finite()));
            loaded += 1;
        }
    }
    assert!(loaded > 1000, "{loaded}");
}
