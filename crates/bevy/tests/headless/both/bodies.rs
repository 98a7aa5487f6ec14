//! Bodies, their materials, and what pushes them.

use super::game::*;

#[test]
fn a_body_falls_by_gravity_times_its_scale() {
    let mut game = Game::new();
    let plain = game.spawn((RigidBody::Dynamic, ball(0.5)));
    let light = game.spawn((RigidBody::Dynamic, ball(0.5), at(5.0, 0.0), GravityScale(0.5)));
    game.steps(64);
    near_xy(game.position(plain), [0.0, -G / 2.0], 0.03);
    near_xy(game.velocity(plain), [0.0, -G], 1e-3);
    near_xy(game.velocity(light), [0.0, -G / 2.0], 1e-3);
}

#[test]
fn one_setting_suits_a_game_in_pixels() {
    let mut game = Game::with(PhysicsPlugin::default().with_length_unit(100.0));
    game.spawn((block(2000.0, 100.0).deep(2000.0), at(0.0, -50.0)));
    let body = game.spawn((RigidBody::Dynamic, block(50.0, 50.0).deep(50.0), at(0.0, 800.0)));
    game.steps(64);
    near(game.velocity(body).y, -100.0 * G, 0.1);
    game.steps(128);
    near_xy(game.drawn(body), [0.0, 25.0], 1.0);
    assert!(game.physics().body(body).unwrap().is_asleep());
}

#[test]
fn a_constant_force_lasts_and_an_applied_one_acts_for_a_step() {
    let mut game = Game::weightless();
    let body =
        game.spawn((RigidBody::Dynamic, ball(0.5), Mass(2.0), ConstantForce { force: v(4.0, 0.0), ..default() }));
    game.edit::<Forces>(body).apply_force(v(0.0, 128.0));
    game.steps(64);
    near_xy(game.velocity(body), [2.0, 64.0 * DT], 1e-3);
}

#[test]
fn an_impulse_acts_once_however_many_steps_its_frame_has() {
    let mut game = Game::weightless();
    let body = game.spawn((RigidBody::Dynamic, ball(0.5), Mass(2.0), AngularInertia { principal: inertia(4.0) }));
    game.edit::<Forces>(body).apply_impulse_at(v(0.0, 6.0), v(2.0, 0.0));
    [0.25, 0.25, 5.0, 1.0].into_iter().for_each(|steps| game.frame(steps));
    near_xy(game.velocity(body), [0.0, 3.0], 1e-4);
    assert_eq!(game.get::<Velocity>(body).angular, about_z(3.0));
}

fn inertia(moment: f32) -> <Dim as Dimension>::Angular {
    <Dim as Dimension>::Angular::default() + moment
}

#[test]
fn a_spinning_body_turns_its_transform_all_the_way_round() {
    let mut game = Game::weightless();
    game.settings().interpolate = false;
    let body = game.spawn((RigidBody::Dynamic, ball(0.5), Velocity::angular(about_z(2.0 * PI))));
    for step in 1..=64 {
        game.steps(1);
        let expected = Quat::from_rotation_z(2.0 * PI * step as f32 * DT) * Vec3::X;
        near_xy(game.get::<Transform>(body).rotation * Vec3::X, [expected.x, expected.y], 0.01);
    }
}

#[test]
fn friction_stops_a_block_and_restitution_bounces_a_ball() {
    let (mut game, _) = Game::on_ground();
    let friction = Friction { coefficient: 0.25, combine: Some(Combine::Min) };
    let puck = game.spawn((RigidBody::Dynamic, block(1.0, 0.2), at(0.0, 0.1), friction, Velocity::linear(v(3.0, 0.0))));
    let bouncer = game.spawn((RigidBody::Dynamic, ball(0.5), at(-5.0, 2.5), Restitution::new(0.5)));
    let mut fastest_rise = f32::MIN;
    for _ in 0..128 {
        game.steps(1);
        let rise = game.velocity(bouncer).y;
        fastest_rise = if rise > fastest_rise { rise } else { fastest_rise };
    }
    near(game.position(puck).x, 9.0 / (2.0 * 0.25 * G), 0.05);
    near(fastest_rise, 0.5 * (2.0 * G * 2.0).sqrt(), 0.2);
}

#[test]
fn removing_a_property_brings_its_default_back() {
    let mut game = Game::new();
    let body = game.spawn((RigidBody::Dynamic, block(2.0, 3.0), Density(5.0), Mass(1.0), LockedAxes::Y));
    game.steps(4);
    assert_eq!((game.mass(body), game.position(body).y), (1.0, 0.0));
    game.entity(body).remove::<(Mass, LockedAxes)>();
    game.steps(1);
    near(game.mass(body), 30.0, 1e-4);
    near(game.velocity(body).y, -G * DT, 1e-4);
}

#[test]
fn damping_slows_a_body_exponentially() {
    let mut game = Game::weightless();
    let body = game.spawn((
        RigidBody::Dynamic,
        ball(0.5),
        Velocity::linear(v(8.0, 0.0)),
        Damping { linear: 1.0, angular: 0.0 },
    ));
    game.steps(64);
    near(game.velocity(body).x, 8.0 / std::f32::consts::E, 0.02);
}

#[test]
fn a_kinematic_target_and_a_conveyor_carry_what_lies_on_them() {
    let mut game = Game::new();
    let platform = game.spawn((RigidBody::Kinematic, block(20.0, 1.0), at(0.0, -0.5)));
    game.spawn((block(20.0, 1.0), at(0.0, 9.5), SurfaceVelocity { velocity: v(-1.0, 0.0) }));
    let [rider, parcel] = [0.5, 10.5].map(|y| game.spawn((RigidBody::Dynamic, block(1.0, 1.0), at(0.0, y))));
    for step in 1..=64 {
        game.entity(platform).insert(KinematicTarget::at(v(step as f32 * DT, -0.5)));
        game.steps(1);
    }
    near_xy(game.position(platform), [1.0, -0.5], 1e-4);
    near(game.velocity(rider).x, 1.0, 0.01);
    near(game.velocity(parcel).x, -1.0, 0.01);
}

#[test]
fn a_body_floats_as_deep_as_its_density_says_and_drifts_with_the_current() {
    let mut game = Game::new();
    game.spawn((block(100.0, 10.0).deep(100.0), at(0.0, -5.0), Fluid { current: v(1.0, 0.0), ..default() }));
    let raft = game.spawn((RigidBody::Dynamic, block(4.0, 1.0).deep(4.0), at(0.0, 0.5), Density(0.25)));
    game.steps(640);
    near(game.position(raft).y, 0.25, 0.01);
    near(game.velocity(raft).x, 1.0, 0.01);
}

#[test]
fn a_one_way_platform_is_passed_from_below_and_holds_from_above() {
    let mut game = Game::new();
    game.spawn((block(4.0, 0.2), at(0.0, 2.0), OneWay::default()));
    let body = game.spawn((RigidBody::Dynamic, ball(0.25), Velocity::linear(v(0.0, 8.0))));
    game.steps(192);
    near(game.position(body).y, 2.35, 0.01);
}

#[test]
fn both_ways_of_disabling_stop_a_body_and_keep_its_velocity() {
    let mut game = Game::weightless();
    let moving = |y| (RigidBody::Dynamic, Velocity::linear(v(1.0, 0.0)), at(0.0, y), children![ball(0.5)]);
    let [ours, bevys] = [0.0, 5.0].map(|y| game.spawn(moving(y)));
    game.steps(32);
    game.entity(ours).insert(PhysicsDisabled);
    game.entity(bevys).insert(bevy::ecs::entity_disabling::Disabled);
    game.settings().interpolate = false;
    game.steps(32);
    assert!(game.physics().engine().shapes().all(|shape| !shape.is_active()));
    game.entity(ours).remove::<PhysicsDisabled>();
    game.entity(bevys).remove::<bevy::ecs::entity_disabling::Disabled>();
    game.steps(32);
    near(game.position(ours).x, 1.0, 1e-4);
    near(game.position(bevys).x, 1.0, 1e-4);
    near(game.mass(bevys), UNIT_BALL * if Dim::HAS_DEPTH { 0.125 } else { 0.25 }, 1e-4);
}
