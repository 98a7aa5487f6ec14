//! Characters.

use super::game::*;

/// 1.8 m tall.
fn walker(game: &mut Game, x: f32) -> Entity {
    game.spawn((CharacterController::default(), Collider::capsule(0.3, 1.2), at(x, 0.91), Mass(80.0)))
}

#[test]
fn a_character_walks_up_a_kerb_and_stops_at_a_wall() {
    let (mut game, _) = Game::on_ground();
    let kerb = game.spawn((block(8.0, 0.5).deep(8.0), at(6.0, 0.0)));
    game.spawn((block(1.0, 8.0).deep(8.0), at(5.5, 0.0)));
    let player = walker(&mut game, 0.0);
    game.edit::<CharacterMotion>(player).velocity = v(3.0, 0.0);
    game.steps(32);
    near(game.position(player).x, 1.5, 0.01);
    game.steps(96);
    near_xy(game.drawn(player), [4.7, 1.15], 0.03);
    assert_eq!(game.get::<CharacterState>(player).ground.map(|ground| ground.collider), Some(kerb));
}

#[test]
fn a_jump_rises_as_its_speed_says_and_lands() {
    let (mut game, _) = Game::on_ground();
    let player = walker(&mut game, 0.0);
    game.steps(4);
    game.edit::<CharacterMotion>(player).velocity = v(0.0, G / 2.0);
    game.steps(32);
    near(game.position(player).y, 0.91 + G / 8.0, 0.05);
    assert!(!game.get::<CharacterState>(player).is_grounded());
    game.steps(40);
    assert!(game.get::<CharacterState>(player).is_grounded());
    assert_eq!(game.get::<CharacterMotion>(player).velocity, Vector::ZERO);
}

#[test]
fn a_crouched_character_stands_up_once_there_is_room() {
    let (mut game, _) = Game::on_ground();
    let player = walker(&mut game, 0.0);
    game.steps(2);
    game.entity(player).insert(Collider::capsule(0.3, 0.4));
    let ceiling = game.spawn((block(4.0, 1.0), at(0.0, 1.7)));
    game.steps(2);
    game.entity(player).insert(Collider::capsule(0.3, 1.2));
    game.steps(4);
    near(game.drawn(player).y, 0.51, 0.01);
    game.entity(ceiling).despawn();
    game.steps(4);
    near(game.drawn(player).y, 0.91, 0.01);
}

#[test]
fn a_character_drops_through_a_platform_and_knows_how_deep_it_stands_in_water() {
    let (mut game, _) = Game::on_ground();
    game.spawn((block(4.0, 0.2), at(0.0, 2.9), OneWay::default()));
    game.spawn((block(9.0, 1.82).deep(9.0), Fluid::default()));
    let player = walker(&mut game, 0.0);
    game.edit::<Transform>(player).translation.y += 3.0;
    game.steps(16);
    near(game.position(player).y, 3.91, 0.01);
    game.edit::<CharacterMotion>(player).drop_through = true;
    game.steps(96);
    near(game.get::<CharacterState>(player).submerged, 0.5, 0.01);
}

#[test]
fn a_character_becomes_a_dynamic_body_and_back_with_its_children() {
    let (mut game, _) = Game::on_ground();
    let player = walker(&mut game, 0.0);
    let feeler = game.spawn((ball(2.0), Sensor, ChildOf(player)));
    for is_character in [true, false, true] {
        match is_character {
            true => game.entity(player).insert(CharacterController::default()),
            false => game.entity(player).remove::<CharacterController>().insert(RigidBody::Dynamic),
        };
        game.steps(2);
        let body = game.physics().body(player).unwrap();
        assert_eq!((body.character().is_some(), body.shapes().len()), (is_character, 2));
        assert_eq!(game.physics().shape(feeler).unwrap().body(), body.id());
    }
}

#[test]
fn one_bad_velocity_stops_only_its_own_character() {
    let (mut game, _) = Game::on_ground();
    let [bad, good] = [-5.0, 0.0].map(|x| walker(&mut game, x));
    game.edit::<CharacterMotion>(bad).velocity = v(f32::NAN, 0.0);
    game.edit::<CharacterMotion>(good).velocity = v(2.0, 0.0);
    game.steps(64);
    near(game.position(good).x, 2.0, 0.01);
    assert_eq!(game.heard::<PhysicsError>().iter().map(|error| error.entity).collect::<Vec<_>>(), [Some(bad)]);
}

#[test]
fn a_character_that_is_spawned_leaning_stands_upright_however_often_it_is_read() {
    let (mut game, _) = Game::on_ground();
    let player = walker(&mut game, 0.0);
    game.edit::<Transform>(player).rotation = Quat::from_rotation_z(0.5);
    PhysicsWorld::sync(game.world_mut());
    game.entity(player).insert(GravityScale(2.0));
    game.steps(2);
    near_xy(game.get::<Transform>(player).rotation * Vec3::Y, [0.0, 1.0], 1e-5);
}
