//! What an MJCF file means.

use crate::*;
use scruff_world::{Body, Interaction, Shape};
use std::f32::consts::{FRAC_PI_2, PI};

/// A cart of 2 kg on a rail along x.
fn cart(joint: &str, more: &str) -> Lab {
    let body = format!(
        "<body name='cart'><joint name='j' type='slide' axis='1 0 0' {joint}/><geom size='0.1' mass='2'/></body>"
    );
    Lab::mjcf(&format!("<worldbody>{body}</worldbody>{more}"))
}

#[test]
fn every_way_to_give_an_orientation_agrees() {
    let radians = format!("euler='{FRAC_PI_2} {FRAC_PI_2} 0'");
    for (compiler, turn) in [
        ("", "quat='1 1 1 1'"),
        ("", "axisangle='1 1 1 120'"),
        ("", "xyaxes='0 2 0 0 1 1'"),
        ("", "euler='90 90 0'"),
        ("angle='radian'", &radians),
        ("eulerseq='XZY'", "euler='90 90 0'"),
    ] {
        let tree = format!("<body {turn}><frame pos='1 0 0'><body name='tip' pos='0 2 3'/></frame></body>");
        let lab = Lab::mjcf(&format!("<compiler {compiler}/><worldbody>{tree}</worldbody>"));
        near(lab.body("tip").position().as_slice(), &[3.0, 1.0, 2.0], 1e-5);
    }
}

#[test]
fn geoms_weigh_by_their_classes_and_fromto() {
    let defaults = "<default><geom density='10' size='1 2 3'/><default class='thin'><geom size='0.5' type='cylinder'/></default></default>";
    let bodies = "<worldbody><body name='a' childclass='thin'><freejoint/><geom fromto='0 0 0 4 0 0'/></body>
        <body name='b' childclass='thin'><freejoint/><geom class='main' type='box'/></body>
        <body name='c'><freejoint/><geom class='thin'/><inertial pos='0 0 0' mass='5' diaginertia='1 1 1'/></body></worldbody>";
    let masses = |lab: &Lab| ["a", "b", "c"].map(|name| lab.body(name).mass());
    let lab = Lab::mjcf(&[defaults, bodies].concat());
    near(&masses(&lab), &[10.0 * PI, 480.0, 5.0], 1e-3);
    near(lab.body("a").center_of_mass().as_slice(), &[2.0, 0.0, 0.0], 1e-5);
    near(&[lab.body("a").inertia()[0]], &[1.25 * PI], 1e-3);
    let lab = Lab::mjcf(&[defaults, bodies, "<compiler inertiafromgeom='true' settotalmass='1'/>"].concat());
    near(&masses(&lab), &[10.0 * PI, 480.0, 10.0 * PI].map(|mass| mass / (480.0 + 20.0 * PI)), 1e-5);
}

#[test]
fn several_joints_on_a_body_apply_in_order_from_their_refs() {
    let joints =
        "<joint type='slide' axis='0 0 1' ref='1'/><joint axis='0 0 1' pos='-1 0 0' ref='90'/><joint axis='1 0 0'/>";
    let mut lab = Lab::mjcf(&format!(
        "<worldbody><body name='a' pos='1 0 1'>{joints}<geom size='0.1' mass='2'/></body></worldbody>"
    ));
    near(&lab.positions(), &[1.0, FRAC_PI_2, 0.0], 1e-6);
    near(lab.body("a").position().as_slice(), &[1.0, 0.0, 1.0], 1e-6);
    lab.it.set_positions(&mut lab.world, &[3.0, PI, FRAC_PI_2]).unwrap();
    near(lab.body("a").pose().transform([0.0, 1.0, 0.0]).as_slice(), &[0.0, 1.0, 4.0], 1e-5);
    lab.run(60);
    near(&lab.velocities(), &[-G, 0.0, 0.0], 0.01);
    near(&[lab.world.bodies().map(|body| body.mass()).sum()], &[2.0], 0.02);
}

#[test]
fn a_joint_has_its_armature_spring_friction_and_range() {
    // Half a period of a mass of 8 kg.
    let mut lab = cart(&format!("armature='6' stiffness='{}' springref='0.5'", 8.0 * PI * PI), "");
    lab.run(60);
    near(&lab.positions(), &[1.0], 0.005);
    let mut lab = cart("frictionloss='3' damping='4' range='-1 9'", "<actuator><motor joint='j' gear='7'/></actuator>");
    lab.control(&[1.0], 240);
    near(&lab.velocities(), &[1.0], 0.005);
    lab.control(&[-9.0], 120);
    near(&lab.positions(), &[-1.0], 1e-3);
}

#[test]
fn actuators_have_their_gears_and_ranges_and_add_up() {
    for (actuators, controls, position) in [
        ("<motor joint='j' gear='10' ctrlrange='-1 2'/>", &[5.0][..], 0.2),
        ("<motor joint='j' gear='-10' forcerange='-1 3'/>", &[5.0], -0.3),
        ("<motor joint='j'/><motor joint='j' gear='2'/>", &[10.0, 20.0], 0.5),
        ("<position joint='j' kp='25' gear='2'/>", &[1.0], 0.25),
        ("<position joint='j' kp='1000' forcerange='-30 30'/>", &[1.0], 0.3),
        ("<velocity joint='j' kv='10' gear='2'/>", &[2.0], 0.4),
        ("<general joint='j' biastype='affine' gainprm='40' biasprm='20 -100 -5'/>", &[2.0], 0.5),
    ] {
        let mut lab = cart("stiffness='100' damping='20'", &format!("<actuator>{actuators}</actuator>"));
        lab.control(controls, 400);
        near(&lab.positions(), &[position], 2e-3);
    }
}

#[test]
fn geoms_collide_by_either_ones_bits_and_not_with_a_moving_parent() {
    let free = |name: &str, bits: &str, inner: &str| {
        format!("<body name='{name}'><joint/><geom size='1' {bits}/>{inner}</body>")
    };
    let bodies = [
        free("a", "", &free("child", "", &free("grandchild", "", ""))),
        free("shy", "contype='1' conaffinity='0'", ""),
        free("shy2", "contype='1' conaffinity='0'", ""),
        free("other", "contype='2' conaffinity='2'", ""),
        free("excluded", "", ""),
    ];
    let contact = "<contact><exclude body1='a' body2='excluded'/></contact>";
    let mut lab = Lab::mjcf(&format!("<worldbody><geom type='plane'/>{}</worldbody>{contact}", bodies.concat()));
    let stranger = lab.world.add(Body::dynamic().shape(Shape::ball(1.0))).unwrap();
    let shape = |name| lab.world.body(lab.it.body(name).unwrap_or(stranger)).unwrap().shapes().next().unwrap();
    for (a, b, collides) in [
        ("world", "a", true),
        ("a", "child", false),
        ("a", "grandchild", true),
        ("a", "shy", true),
        ("shy", "shy2", false),
        ("a", "other", false),
        ("a", "excluded", false),
        ("stranger", "shy", true),
        ("stranger", "other", false),
    ] {
        assert_eq!(
            lab.world.explain(shape(a), shape(b)).unwrap().interaction() == Some(Interaction::Collision),
            collides,
            "{a} {b}"
        );
    }
}

#[test]
fn equalities_hold() {
    let ball = "<geom size='0.1' contype='0' conaffinity='0'/>";
    let bodies = format!(
        "<worldbody><body name='a' pos='1 0 0'><freejoint/>{ball}</body><body name='b' pos='0 3 0'><freejoint/>{ball}</body>
         <body><joint name='x' ref='90' range='0 180'/>{ball}</body><body><joint name='y' type='slide' range='-1 1'/>{ball}</body></worldbody>"
    );
    let equalities =
        "<connect body1='a' anchor='-1 0 0'/><weld body1='b'/><joint joint1='x' joint2='y' polycoef='0 0.5'/>";
    let mut lab = Lab::mjcf(&format!("{bodies}<equality>{equalities}</equality>"));
    lab.run(40);
    near(&[lab.body("a").position().norm()], &[1.0], 1e-3);
    assert!(lab.body("a").position().z < -0.5);
    near(lab.body("b").position().as_slice(), &[0.0, 3.0, 0.0], 1e-3);
    near(&lab.positions(), &[FRAC_PI_2 - 0.5, -1.0], 2e-3);
}

#[test]
fn a_medium_drags_without_lifting_and_is_shared() {
    // Stokes' drag on a ball of the mean half size, and `½ ρ A v²`.
    for (medium, speed) in
        [("viscosity='10'", 2.0 * G / (6.0 * PI * 10.0 * 0.1)), ("density='1000'", (2.0 * G / 20.0).sqrt())]
    {
        let body = "<body name='a'><freejoint/><geom type='box' size='0.1 0.1 0.1' mass='2' contype='0' conaffinity='0'/></body>";
        let mut lab = Lab::mjcf(&format!("<option {medium}/><worldbody>{body}</worldbody>"));
        lab.it.model().add_to(&mut lab.world, Pose::at([5.0, 0.0, 0.0])).unwrap();
        let stranger = lab.world.add(Body::dynamic().at([9.0, 0.0, 0.0]).shape(Shape::ball(0.1))).unwrap();
        lab.run(120);
        near(&[-lab.body("a").velocity().z], &[speed], 0.02 * speed);
        near(&[-lab.world.body(stranger).unwrap().velocity().z], &[2.0 * G], 0.01);
    }
}

#[test]
fn includes_and_meshes_come_from_their_folders() {
    let folder = Folder::new();
    folder.write("art/cube.obj", CUBE);
    folder.write(
        "parts/assets.xml",
        "<mujocoinclude><asset><mesh file='cube.obj' scale='1 2 3'/></asset></mujocoinclude>",
    );
    folder
        .write("parts/body.xml", "<mujoco><body name='a'><freejoint/><geom type='mesh' mesh='cube'/></body></mujoco>");
    let text = "<mujoco><compiler meshdir='art'/><include file='parts/assets.xml'/>
        <worldbody><include file='parts/body.xml'/></worldbody></mujoco>";
    let lab = Lab::of(&Model::load(folder.write("a.xml", text)).unwrap());
    near(&[lab.body("a").mass(), lab.top(0.5, 1.5).unwrap()], &[6000.0, 3.0], 0.01);
    assert_eq!(lab.it.model().files().len(), 4);
}
