//! Values that physics must refuse.

use super::game::*;

const NAN: f32 = f32::NAN;

type Spoil = fn(&mut EntityWorldMut);

const SPOILERS: [(&str, Spoil); 20] = [
    ("Transform", |entity| _ = entity.insert(at(NAN, 0.0))),
    ("Transform", |entity| _ = entity.insert(Transform::from_rotation(Quat::NAN))),
    ("Transform", |entity| _ = entity.insert(at(1e30, 0.0))),
    ("Collider", |entity| _ = entity.insert(at(0.0, 1.0).with_scale(Vec3::ZERO))),
    ("Collider", |entity| _ = entity.insert(at(0.0, 1.0).with_scale(Vec3::NAN))),
    ("Collider", |entity| _ = entity.insert(ball(-1.0))),
    ("Collider", |entity| _ = entity.insert(Collider::convex_hull([]))),
    ("Collider", |entity| _ = entity.insert(Collider::half_space(v(0.0, 1.0)))),
    ("Velocity", |entity| _ = entity.insert(Velocity::linear(v(f32::INFINITY, 0.0)))),
    ("Mass", |entity| _ = entity.insert(Mass(-1.0))),
    ("Density", |entity| _ = entity.insert(Density(NAN))),
    ("Material", |entity| _ = entity.insert(Restitution::new(2.0))),
    ("Fluid", |entity| _ = entity.insert(Fluid { viscosity: -1.0, ..default() })),
    ("ConstantForce", |entity| _ = entity.insert(ConstantForce { force: v(NAN, 0.0), ..default() })),
    ("Forces", |entity| entity.get_mut::<Forces>().unwrap().apply_impulse(v(NAN, 0.0))),
    ("KinematicTarget", |entity| _ = entity.insert(KinematicTarget::default())),
    ("Vehicle", |entity| _ = entity.insert(Vehicle { forward: Vector::ZERO, ..default() })),
    ("CharacterController", |entity| _ = entity.insert(CharacterController { max_slope: Some(9.0), ..default() })),
    ("Joint", |entity| _ = entity.insert(Joint::weld(entity.id(), entity.id()))),
    ("InteractionGroup", |entity| _ = entity.insert(InteractionGroup { ignore: true, parent: Some(entity.id()) })),
];

#[test]
fn a_bad_value_is_logged_once_with_its_entity_and_spoils_nothing_else() {
    for (case, (source, spoil)) in SPOILERS.into_iter().enumerate() {
        for steps_before in [0, 3] {
            let (mut game, _) = Game::on_ground();
            let name = format!("{} {case} {steps_before}", module_path!());
            let bad = game.spawn((RigidBody::Dynamic, ball(0.5), at(0.0, 1.0), Name::new(name.clone())));
            let good = game.spawn((RigidBody::Dynamic, ball(0.5), at(50.0, 1.0)));
            game.steps(steps_before);
            spoil(&mut game.entity(bad));
            game.steps(40);
            let errors = game.heard::<PhysicsError>();
            assert_eq!(
                errors.iter().map(|error| (error.entity, error.source)).collect::<Vec<_>>(),
                [(Some(bad), source)],
                "{name}"
            );
            assert_eq!(
                crate::logs::errors_with(&name),
                [format!("{source} of entity {bad} ({name}): {}", errors[0].cause)]
            );
            near_xy(game.position(good), [50.0, 0.5], 0.01);
            assert!(game.velocity(bad).is_finite());
        }
    }
}

#[test]
fn a_refused_teleport_is_undone_and_a_refused_body_comes_once_it_is_mended() {
    let mut game = Game::weightless();
    let [old, new] = [at(3.0, 0.0), at(NAN, 0.0)].map(|place| game.spawn((RigidBody::Static, ball(0.5), place)));
    game.steps(1);
    assert!(game.physics().body(new).is_none());
    game.edit::<Transform>(old).translation.x = NAN;
    game.edit::<Transform>(new).translation.x = 7.0;
    game.steps(1);
    assert_eq!([game.drawn(old).x, game.position(new).x], [3.0, 7.0]);
    assert!(game.physics().shape(new).is_some());
}

#[test]
fn bad_settings_are_refused_once_and_the_old_ones_hold() {
    let mut game = Game::new();
    let body = game.spawn(RigidBody::Dynamic);
    game.settings().gravity = Some(v(NAN, 0.0));
    game.steps(64);
    assert_eq!(game.heard::<PhysicsError>().iter().map(|error| error.source).collect::<Vec<_>>(), ["PhysicsSettings"]);
    near(game.velocity(body).y, -G, 1e-3);
}

#[test]
fn a_joint_on_a_child_collider_says_which_body_was_meant() {
    let mut game = Game::new();
    let [first, second] = [(); 2].map(|()| game.spawn(RigidBody::Dynamic));
    let collider = game.spawn((ball(1.0), ChildOf(second)));
    game.spawn(Joint::weld(first, collider));
    game.steps(2);
    assert!(game.heard::<PhysicsError>()[0].cause.ends_with(&format!("a collider of entity {second}")));
}

#[test]
fn a_cycle_of_parents_does_not_hang_physics() {
    let mut game = Game::new();
    let first = game.spawn((RigidBody::Dynamic, ball(1.0)));
    let second = game.spawn((ball(1.0), ChildOf(first)));
    game.entity(first).insert(ChildOf(second));
    game.world_mut().run_schedule(bevy::app::FixedMain);
    assert_eq!(game.physics().body(first).unwrap().shapes().len(), 2);
}
