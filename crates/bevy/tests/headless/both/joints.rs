//! Joints.

use super::game::*;

fn post_and_bob(game: &mut Game, x: f32, y: f32) -> [Entity; 2] {
    [game.spawn(RigidBody::Static), game.spawn((RigidBody::Dynamic, ball(0.1), Mass(1.0), at(x, y)))]
}

#[test]
fn a_hinged_pendulum_has_the_period_of_its_length() {
    let mut game = Game::new();
    let swing = Quat::from_rotation_z(0.1);
    let start = swing * Vec3::new(0.0, -2.0, 0.0);
    let [post, bob] = post_and_bob(&mut game, start.x, start.y);
    game.edit::<Transform>(bob).rotation = swing;
    let joint = game.spawn(Joint::revolute(post, bob).with_anchors(v(0.0, 0.0), v(0.0, 2.0)));
    game.steps((PI * (2.0 / G).sqrt() / DT).round() as usize);
    near_xy(game.position(bob), [-start.x, start.y], 0.01);
    near(game.physics().joint(joint).unwrap().angle(), -0.1, 0.005);
}

#[test]
fn a_slider_follows_its_axis_to_its_limit_and_its_motor_can_be_changed() {
    let mut game = Game::new();
    let [post, bob] = post_and_bob(&mut game, 0.0, 0.0);
    let joint = game.spawn(Joint::prismatic(post, bob, v(3.0, -4.0)).with_limits(-5.0, 5.0));
    game.steps(128);
    near_xy(game.position(bob), [3.0, -4.0], 0.02);
    let id = game.physics().joint(joint).unwrap().id();
    game.edit::<Joint>(joint).set_motor(-5.0, 1000.0);
    game.steps(32);
    near_xy(game.velocity(bob), [-3.0, 4.0], 0.01);
    assert_eq!(game.physics().joint(joint).unwrap().id(), id);
}

#[test]
fn each_kind_holds_a_weight_where_it_should() {
    let spring = Drive { spring: Some(Spring::Physical { stiffness: 100.0, damping: 20.0 }), ..default() };
    type Make = Box<dyn Fn(Entity, Entity) -> Joint>;
    let cases: [(Make, f32); 7] = [
        (Box::new(|a, b| Joint::weld(a, b).with_anchors(v(0.0, -0.5), v(0.0, 0.0))), -0.5),
        (Box::new(|a, b| Joint::distance(a, b, 2.0)), -2.0),
        (Box::new(|a, b| Joint::rope(a, b, 3.0)), -3.0),
        (Box::new(|a, b| Joint::spherical(a, b).with_anchors(v(0.0, 0.0), v(0.0, 1.0))), -1.0),
        (Box::new(move |a, b| Joint::wheel(a, b, v(0.0, 1.0)).with_drive(JointAxis::Travel, spring)), -G / 100.0),
        (Box::new(move |a, b| Joint::generic(a, b).with_drive(JointAxis::Y, spring)), -G / 100.0),
        (Box::new(|a, b| Joint::pulley(a, b, [v(0.0, 5.0); 2], 1.0)), -1.0),
    ];
    for (make, height) in cases {
        let mut game = Game::new();
        let [post, bob] = post_and_bob(&mut game, 0.0, -1.0);
        game.spawn(make(post, bob));
        game.steps(192);
        near_xy(game.position(bob), [0.0, height], 0.01);
    }
}

#[test]
fn gears_turn_in_their_ratio_and_a_target_drags_to_its_anchor() {
    let mut game = Game::weightless();
    let [post, first] = post_and_bob(&mut game, 0.0, 0.0);
    let [second, dragged] = [1.0, 5.0].map(|x| game.spawn((RigidBody::Dynamic, ball(0.1), Mass(1.0), at(x, 0.0))));
    game.spawn(Joint::revolute(post, first).with_motor(6.0, 100.0));
    game.spawn(Joint::revolute(post, second).with_anchors(v(1.0, 0.0), v(0.0, 0.0)));
    game.spawn(Joint::gear(first, second, 2.0));
    let mouse = game.spawn(Joint::target(post, dragged, 1000.0).with_anchors(v(5.0, 0.0), v(0.0, 0.0)));
    game.steps(1);
    game.edit::<Joint>(mouse).anchors[0] = v(6.0, 2.0);
    game.steps(64);
    near(Vec3::Z.dot(Vec3::ONE * game.get::<Velocity>(second).angular), -3.0, 0.01);
    near_xy(game.position(dragged), [6.0, 2.0], 0.01);
}

#[test]
fn a_joint_waits_for_its_bodies_and_outlives_them() {
    let mut game = Game::new();
    let [post, bob] = [(); 2].map(|()| game.spawn(()));
    let joint = game.spawn(Joint::rope(post, bob, 1.0));
    let mut acts_after = |edit: &dyn Fn(&mut Game)| {
        edit(&mut game);
        game.steps(2);
        game.physics().joint(joint).is_some()
    };
    assert!(!acts_after(&|game| _ = game.entity(bob).insert(RigidBody::Dynamic)));
    assert!(acts_after(&|game| _ = game.entity(post).insert(RigidBody::Static)));
    assert!(!acts_after(&|game| _ = game.entity(bob).remove::<RigidBody>()));
    assert!(acts_after(&|game| _ = game.entity(bob).insert(RigidBody::Dynamic)));
    assert!(!acts_after(&|game| game.entity(post).despawn()));
    assert_eq!(game.heard::<PhysicsError>(), []);
}

#[test]
fn an_overloaded_joint_breaks_once_and_is_removed() {
    #[derive(Component)]
    struct Observed;

    let mut game = Game::new();
    let [post, bob] = post_and_bob(&mut game, 0.0, 0.0);
    let joint = game.spawn(Joint::weld(post, bob).with_break_force(1.5 * G));
    game.entity(joint)
        .observe(|broke: On<JointBroke>, mut commands: Commands| _ = commands.entity(broke.entity).insert(Observed));
    game.steps(32);
    assert_eq!(game.heard::<JointBroke>(), []);
    game.entity(bob).insert(Mass(2.0));
    game.frame(8.0);
    assert_eq!(game.heard::<JointBroke>().iter().map(|broke| broke.entity).collect::<Vec<_>>(), [joint]);
    assert!(game.entity(joint).contains::<Observed>() && !game.entity(joint).contains::<Joint>());
    assert!(game.velocity(bob).y < -4.0 * G * DT);
}
