//! Scenes that travel with their files.

use scruff_scene::{ErrorKind, Scene};
use scruff_world::D3;
use serde_json::json;
use std::fs;
use std::path::Path;

/// A tetrahedron with three edges of `size` at right angles.
fn corner(size: u32) -> String {
    format!("v 0 0 0\nv {size} 0 0\nv 0 {size} 0\nv 0 0 {size}\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n")
}

fn write(folder: &Path, name: &str, contents: impl ToString) {
    fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
    fs::write(folder.join(name), contents.to_string()).unwrap();
}

fn mass(scene: &Scene, body: &str) -> f32 {
    scene.build::<D3>().unwrap().body(body).unwrap().mass()
}

#[test]
fn a_pack_has_meshes_packages_and_includes_and_opens_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let at = folder.path();
    [("one.obj", 1), ("kit/meshes/two.obj", 2), ("three.obj", 3), ("four.obj", 4)]
        .into_iter()
        .for_each(|(name, size)| write(at, name, corner(size)));
    let link = "<link name='part'><collision><geometry><mesh filename='package://kit/meshes/two.obj'/></geometry></collision></link>";
    write(at, "kit/urdf/robot.urdf", format!("<robot>{link}</robot>"));
    write(at, "outer.xml", "<mujoco><include file='inner.xml'/></mujoco>");
    write(
        at,
        "inner.xml",
        "<mujoco><worldbody><body name='bob'><freejoint/><geom size='1' mass='7'/></body></worldbody></mujoco>",
    );
    let rock = json!({"name": "rock", "shapes": [{"type": "mesh", "file": at.join("one.obj"), "density": 6}]});
    let models = json!([{"file": "kit/urdf/robot.urdf"}, {"file": "outer.xml"}]);
    write(at, "scene.json", json!({"dimensions": 3, "bodies": [rock], "models": models}));

    let pack = Scene::load(at.join("scene.json")).unwrap().pack([at.join("three.obj"), at.join("none.obj")]).unwrap();
    fs::remove_dir_all(at.join("kit")).unwrap();
    ["one.obj", "three.obj", "inner.xml"].into_iter().for_each(|name| write(at, name, "spoilt"));

    let scene = Scene::unpack(&pack).unwrap();
    let with_mesh = |name| scene.with([("bodies.rock.shapes.0.file", name)]).unwrap();
    let masses =
        [mass(&scene, "rock"), mass(&scene, "part"), mass(&scene, "bob"), mass(&with_mesh("three.obj"), "rock")];
    for (mass, expected) in masses.into_iter().zip([1.0, 8000.0 / 6.0, 7.0, 27.0]) {
        assert!((mass / expected - 1.0).abs() < 1e-4, "{masses:?}");
    }
    assert_eq!(with_mesh("four.obj").check().unwrap_err().kind(), ErrorKind::Io(std::io::ErrorKind::NotFound));
}

#[test]
fn a_pack_that_is_cut_short_or_of_another_version_is_refused() {
    let mut pack = crate::parse(&crate::drop_scene()).pack([]).unwrap();
    assert!((0..pack.len()).all(|length| Scene::unpack(&pack[..length]).is_err()));
    pack[1] = b'9';
    assert!(Scene::unpack(&pack).unwrap_err().message().contains("packed this scene, but this is"));
}
