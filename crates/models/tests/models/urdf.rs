//! What a URDF file means.

use crate::*;
use scruff_models::{Base, Control};
use scruff_world::{BodyType, Interaction};
use std::f32::consts::FRAC_PI_2;

/// A ball of 2 kg and 1 kg m².
pub fn link(name: &str) -> String {
    format!(
        "<link name='{name}'><inertial><mass value='2'/><inertia ixx='1' iyy='1' izz='1'/></inertial>
         <collision><geometry><sphere radius='0.3'/></geometry></collision></link>"
    )
}

/// With its child, whose name it shares.
pub fn hung(name: &str, kind: &str, parent: &str, more: &str) -> String {
    format!(
        "{}<joint name='{name}' type='{kind}'><parent link='{parent}'/><child link='{name}'/>{more}</joint>",
        link(name)
    )
}

pub const WORLD: &str = "<link name='world'/>";

#[test]
fn origins_turn_about_fixed_axes_and_cylinders_lie_along_z() {
    let post =
        "<link name='post'><collision><origin xyz='5 0 0'/><geometry><cylinder radius='0.1' length='3'/></geometry>
        </collision></link><joint name='j' type='fixed'><parent link='world'/><child link='post'/></joint>";
    let a = hung("a", "continuous", "world", &format!("<origin xyz='0 0 1' rpy='{FRAC_PI_2} 0 {FRAC_PI_2}'/>"));
    let lab =
        Lab::urdf(&[WORLD, post, &a, &hung("b", "fixed", "a", "<origin xyz='1 2 3'/>")].concat(), &Options::new());
    near(lab.body("b").position().as_slice(), &[3.0, 1.0, 3.0], 1e-5);
    near(&[lab.top(5.0, 0.0).unwrap()], &[1.5], 1e-4);
    assert_eq!(lab.body("post").body_type(), BodyType::Static);
}

#[test]
fn an_inertial_is_taken_as_given() {
    let inertial = format!(
        "<origin xyz='0.1 0.2 0.3' rpy='0 0 {FRAC_PI_2}'/><mass value='7'/><inertia ixx='2' iyy='3' izz='4' ixz='0.5'/>"
    );
    let lab = Lab::urdf(&format!("<link name='a'><inertial>{inertial}</inertial></link>"), &Options::new());
    near(&[lab.body("a").mass()], &[7.0], 0.0);
    near(lab.body("a").center_of_mass().as_slice(), &[0.1, 0.2, 0.3], 1e-6);
    near(lab.body("a").inertia().as_slice(), &[3.0, 0.0, 0.0, 0.0, 2.0, 0.5, 0.0, 0.5, 4.0], 1e-5);
    assert!(lab.it.model().notes().is_empty());
}

#[test]
fn what_no_body_could_have_is_repaired_by_the_rules_and_noted() {
    let cube = "<collision><geometry><box size='0.1 0.1 0.1'/></geometry></collision>";
    let inertial = |mass, [x, y, z]: [f32; 3]| {
        format!("<inertial><mass value='{mass}'/><inertia ixx='{x}' iyy='{y}' izz='{z}'/></inertial>")
    };
    for (kind, inner, mass, moment, words) in [
        ("continuous", cube.to_owned(), 1.0, 0.01 / 6.0, "its shapes in water"),
        ("fixed", cube.to_owned(), 0.002, 0.001, "a thousandth"),
        ("continuous", inertial(0.0, [0.0; 3]), 0.002, 0.001, "a thousandth"),
        ("continuous", inertial(3.0, [1.0, -1.0, 1.0]) + cube, 3.0, 0.005, "that of its shapes"),
        ("continuous", inertial(4188.79, [0.0; 3]), 4188.79, 1675.516, "a ball of water"),
        ("continuous", inertial(3.0, [1.0, 1.0, 5.0]), 3.0, 4.0, "all three are raised"),
    ] {
        let odd = format!(
            "<link name='odd'>{inner}</link><joint name='j' type='{kind}'><parent link='a'/><child link='odd'/></joint>"
        );
        let lab = Lab::urdf(&(link("a") + &odd), &Options::new());
        near(&[lab.body("odd").mass() / mass, lab.body("odd").inertia()[0] / moment], &[1.0; 2], 1e-3);
        let [note] = lab.it.model().notes() else { panic!("{words}") };
        assert!(note.starts_with("`odd`") && note.contains(words), "{note}");
    }
}

#[test]
fn the_base_is_fixed_by_its_file_or_by_the_option() {
    let weightless = "<link name='a'><inertial><mass value='0'/></inertial></link>";
    for (root, base, wanted) in [
        (&*link("a"), Base::Auto, BodyType::Dynamic),
        ("<link name='a'/>", Base::Auto, BodyType::Dynamic),
        (weightless, Base::Auto, BodyType::Static),
        (weightless, Base::Floating, BodyType::Dynamic),
        (&link("a"), Base::Fixed, BodyType::Static),
    ] {
        assert_eq!(Lab::urdf(root, &Options::new().base(base)).body("a").body_type(), wanted);
    }
    let mut lab = Lab::urdf(&link("a"), &Options::new().ground(true));
    lab.run(60);
    near(lab.body("a").position().as_slice(), &[0.0; 3], 0.005);
}

#[test]
fn each_type_of_joint_leaves_its_own_freedom() {
    let joints = [
        hung("hinge", "revolute", "world", "<axis xyz='0 0 2'/><limit lower='0.5' upper='1'/>"),
        hung("slider", "prismatic", "world", "<axis xyz='0 0 1'/><limit lower='-0.25' upper='1'/>"),
        hung("puck", "planar", "world", "<axis xyz='1 0 0'/>"),
        hung("free", "floating", "world", "<origin xyz='0 0 1'/>"),
        hung("ball", "spherical", "world", ""),
        hung("wheel", "revolute", "world", "<limit lower='0' upper='-1'/>"),
    ];
    let mut lab = Lab::urdf(&(WORLD.to_owned() + &joints.concat()), &Options::new());
    assert!(lab.it.model().position_names().eq(["hinge", "slider", "puck.x", "puck.y", "puck", "wheel"]));
    near(&lab.positions(), &[0.5, 0.0, 0.0, 0.0, 0.0, 0.0], 1e-6);
    lab.control(&[0.0, 0.0, 20.0], 60);
    let heights = ["slider", "puck", "free", "ball"].map(|name| lab.body(name).position().z);
    near(&heights, &[-0.25, -0.5 * G, 1.0 - 0.5 * G, 0.0], 0.03);
    near(&lab.positions()[5..], &[10.0], 0.01);
}

#[test]
fn effort_damping_and_friction_act_in_each_kind_of_control() {
    let joint = "<axis xyz='1 0 0'/><limit lower='-90' upper='90' effort='10' velocity='0.5'/><dynamics damping='4' friction='2'/>";
    let robot = WORLD.to_owned() + &hung("cart", "prismatic", "world", joint);
    for (control, value, speed) in [
        (Control::Effort, 1.9, 0.0),
        (Control::Effort, 6.0, 1.0),
        (Control::Effort, -50.0, -2.0),
        (Control::Position, 80.0, 2.0),
        (Control::Velocity, 3.0, 0.5),
    ] {
        let mut lab = Lab::urdf(&robot, &Options::new().control(control));
        lab.control(&[value], 300);
        near(&lab.velocities(), &[speed], 0.005);
    }
}

#[test]
fn mimics_follow_through_a_chain_and_have_no_actuator() {
    let joints = [
        hung("c", "prismatic", "world", "<mimic joint='b' multiplier='0.1'/>"),
        hung("a", "continuous", "world", ""),
        hung("b", "continuous", "a", "<axis xyz='0 0 1'/><mimic joint='a' multiplier='-2' offset='0.3'/>"),
    ];
    let mut lab = Lab::urdf(&(WORLD.to_owned() + &joints.concat()), &Options::new().control(Control::Position));
    near(&lab.positions(), &[0.03, 0.0, 0.3], 1e-5);
    lab.control(&[2.5], 120);
    near(&lab.positions(), &[-0.47, 2.5, -4.7], 2e-3);
}

#[test]
fn links_collide_only_if_asked_and_then_not_with_neighbours_or_what_they_start_in() {
    let at = |x: f32| format!("<origin xyz='{x} 0 0'/>");
    let chain = [
        link("a"),
        hung("b", "continuous", "a", &at(1.0)),
        hung("cover", "fixed", "b", &at(1.0)),
        hung("c", "continuous", "cover", &at(1.0)),
        hung("d", "continuous", "c", &at(-2.9)),
    ];
    let collides = |lab: &Lab, names: [&str; 2]| {
        let [a, b] = names.map(|name| lab.body(name).shapes().next().unwrap());
        lab.world.explain(a, b).unwrap().interaction() == Some(Interaction::Collision)
    };
    assert!(!collides(&Lab::urdf(&chain.concat(), &Options::new()), ["a", "c"]));
    let lab = Lab::urdf(&chain.concat(), &Options::new().self_collision(true));
    let pairs = [["a", "b"], ["a", "cover"], ["b", "c"], ["a", "d"], ["a", "c"], ["b", "d"]];
    assert_eq!(pairs.map(|names| collides(&lab, names)), [false, false, false, false, true, true]);
}

#[test]
fn a_hollow_stays_open_unless_the_tolerance_fills_it() {
    let (folder, outline) = (Folder::new(), [[0, 0], [2, 0], [2, 1], [1, 1], [1, 2], [0, 2]]);
    let vertices = [0, 1].map(|y| outline.map(|[x, z]| format!("v {x} {y} {z}\n")).concat()).concat();
    let walls = (1..=6).map(|corner| format!("f {corner} {} {} {}\n", corner + 6, corner % 6 + 7, corner % 6 + 1));
    folder.write("ell.obj", vertices + "f 1 2 3 4 5 6\nf 12 11 10 9 8 7\n" + &String::from_iter(walls));
    let link =
        "<robot><link name='a'><collision><geometry><mesh filename='ell.obj'/></geometry></collision></link></robot>";
    for (tolerance, height) in [(None, 1.0), (Some(1.0), 1.5)] {
        let lab =
            Lab::of(&Model::load_with(folder.write("a.urdf", link), &Options::new().tolerance(tolerance)).unwrap());
        near(&[lab.top(1.5, 0.5).unwrap(), lab.body("a").mass() / 3000.0], &[height, 1.0], 0.01);
    }
}

#[test]
fn meshes_are_found_in_packages_and_scaled() {
    let dae = "<COLLADA version='1.4.1'><asset><unit meter='0.5'/></asset><library_geometries><geometry id='g'><mesh>
        <source id='p'><float_array id='a' count='9'>0 0 2 4 0 2 0 4 2</float_array><technique_common>
        <accessor source='#a' count='3' stride='3'><param name='X' type='float'/><param name='Y' type='float'/>
        <param name='Z' type='float'/></accessor></technique_common></source>
        <vertices id='v'><input semantic='POSITION' source='#p'/></vertices>
        <triangles count='1'><input semantic='VERTEX' source='#v' offset='0'/><p>0 1 2</p></triangles></mesh></geometry>
        </library_geometries><library_visual_scenes><visual_scene id='s'><node id='n'><instance_geometry url='#g'/></node>
        </visual_scene></library_visual_scenes><scene><instance_visual_scene url='#s'/></scene></COLLADA>";
    let folder = Folder::new();
    for name in ["src/my-arm/meshes/cube.obj", "src/parts/cube.OBJ", "far/away/cube.obj"] {
        folder.write(name, CUBE);
    }
    folder.write("src/my-arm/urdf/lid.dae", dae);
    let options = Options::new().package(folder.0.path().join("far")).base(Base::Fixed);
    for name in [
        "package://my-arm/meshes/cube.obj",
        "package://renamed/meshes/cube.obj",
        "package://parts/cube.OBJ",
        "package://away/cube.obj",
        "..\\meshes\\cube.obj",
        "lid.dae",
    ] {
        let mesh = format!("<collision><geometry><mesh filename='{name}' scale='-2 1 3'/></geometry></collision>");
        let file = folder.write("src/my-arm/urdf/a.urdf", format!("<robot><link name='a'>{mesh}</link></robot>"));
        let lab = Lab::of(&Model::load_with(&file, &options).unwrap());
        near(&[lab.top(-1.5, 0.5).unwrap()], &[3.0], 1e-4);
        assert_eq!(lab.top(0.5, 0.5), None);
        if name != "lid.dae" {
            let solid = Lab::of(&Model::load_with(file, &options.clone().base(Base::Floating)).unwrap());
            near(&[solid.body("a").mass()], &[6000.0], 1.0);
        }
    }
}
