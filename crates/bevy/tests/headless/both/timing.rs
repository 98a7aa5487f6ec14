//! Frames, steps, pauses, interpolation and teleports.

use super::game::*;
use bevy::ecs::schedule::ScheduleLabel;

/// A body that goes 1 m along x in each step.
fn runner(game: &mut Game) -> Entity {
    game.spawn((RigidBody::Dynamic, ball(0.5), Velocity::linear(v(1.0 / DT, 0.0))))
}

#[derive(Resource, Default)]
struct Seen(Vec<f32>);

fn note(body: Single<&Transform, With<RigidBody>>, mut seen: ResMut<Seen>) {
    seen.0.push(body.translation.x);
}

#[test]
fn a_body_is_drawn_one_step_behind_at_any_frame_rate() {
    let mut game = Game::weightless();
    let body = runner(&mut game);
    let mut time = 0.0;
    for steps in [1.0, 0.25, 0.25, 0.75, 3.5, 0.125, 1.0] {
        game.frame(steps);
        time += steps;
        near(game.drawn(body).x, time - 1.0, 1e-4);
    }
}

#[test]
fn interpolation_can_be_turned_off_for_one_body_or_for_all() {
    let mut game = Game::weightless();
    let [eased, exact] =
        [0.0, 5.0].map(|y| (runner(&mut game), y)).map(|(body, y)| game.entity(body).insert(at(0.0, y)).id());
    game.entity(exact).insert(NoInterpolation);
    game.frame(2.5);
    assert_eq!([game.drawn(eased).x, game.drawn(exact).x], [1.5, 2.0]);
    game.settings().interpolate = false;
    game.frame(0.25);
    assert_eq!(game.drawn(eased).x, 2.0);
}

#[test]
fn fixed_systems_see_true_poses_before_and_after_the_step() {
    let mut game = Game::weightless();
    runner(&mut game);
    game.init_resource::<Seen>().add_systems(FixedUpdate, note);
    game.add_systems(FixedPostUpdate, note.after(PhysicsSystems::WriteBack));
    [1.5, 0.25, 1.5].into_iter().for_each(|steps| game.frame(steps));
    assert_eq!(game.world().resource::<Seen>().0, [0.0, 1.0, 1.0, 2.0, 2.0, 3.0]);
}

#[test]
fn a_written_transform_teleports_at_once_and_keeps_the_velocity() {
    let mut game = Game::weightless();
    let body = runner(&mut game);
    game.frame(2.25);
    game.edit::<Transform>(body).translation = Vec3::new(100.0, 7.0, 0.0);
    game.frame(0.25);
    near_xy(game.drawn(body), [100.0, 7.0], 0.0);
    game.frame(1.0);
    near_xy(game.position(body), [101.0, 7.0], 1e-4);
    near_xy(game.drawn(body), [100.5, 7.0], 1e-4);
}

#[test]
fn turning_a_body_in_every_frame_does_not_hold_it_back() {
    let mut game = Game::weightless();
    let body = runner(&mut game);
    for frame in 1..=40 {
        game.edit::<Transform>(body).rotation = Quat::from_rotation_z(frame as f32 * 0.01);
        game.frame(0.25);
    }
    near(game.position(body).x, 10.0, 1e-4);
    near(Dim::from_pose(game.physics().body(body).unwrap().pose()).1.z, Quat::from_rotation_z(0.4).z, 1e-5);
}

#[test]
fn a_teleported_floor_drops_what_slept_on_it() {
    let (mut game, ground) = Game::on_ground();
    let body = game.spawn((RigidBody::Dynamic, block(1.0, 1.0), at(0.0, 0.5)));
    game.steps(96);
    assert!(game.physics().body(body).unwrap().is_asleep());
    game.edit::<Transform>(ground).translation.y -= 1.0;
    game.steps(96);
    near(game.drawn(body).y, -0.5, 0.01);
}

#[test]
fn a_pause_holds_bodies_still_takes_edits_and_piles_up_no_force() {
    let mut game = Game::weightless();
    let body = runner(&mut game);
    game.frame(2.0);
    game.settings().paused = true;
    game.frame(1.0);
    let newcomer = game.spawn((ball(1.0), at(0.0, 9.0)));
    for _ in 0..9 {
        game.edit::<Forces>(body).apply_force(v(0.0, 100.0));
        game.frame(0.75);
        assert_eq!(game.drawn(body).x, 2.0);
    }
    game.frame(0.25);
    assert!(game.physics().shape(newcomer).is_some());
    game.settings().paused = false;
    game.steps(1);
    near_xy(game.position(body), [3.0, 0.0], 0.0);
}

#[test]
fn the_step_follows_bevys_fixed_clock() {
    let mut game = Game::new();
    game.insert_resource(Time::<Fixed>::from_hz(16.0));
    let body = game.spawn(RigidBody::Dynamic);
    game.steps(64);
    assert_eq!(game.physics().engine().steps(), 16);
    near(game.velocity(body).y, -G, 1e-4);
}

#[test]
fn it_steps_in_a_schedule_of_the_users() {
    #[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
    struct Tick;

    let mut game = Game::with(PhysicsPlugin::default().in_schedule(Tick));
    let body = runner(&mut game);
    game.steps(5);
    (0..3).for_each(|_| game.world_mut().run_schedule(Tick));
    assert_eq!(game.get::<Transform>(body).translation.x, 3.0);
}

#[test]
fn a_removal_is_not_forgotten_over_many_frames_without_a_step() {
    let (mut game, ground) = Game::on_ground();
    game.steps(1);
    game.entity(ground).despawn();
    (0..16).for_each(|_| game.frame(1.0 / 16.0 + 0.001));
    assert_eq!(game.physics().engine().bodies().count(), 0);
}

#[test]
fn a_body_that_is_scaled_between_steps_grows_and_keeps_its_way() {
    let mut game = Game::weightless();
    let body = runner(&mut game);
    game.frame(2.25);
    game.edit::<Transform>(body).scale = Vec3::splat(2.0);
    [0.25, 0.25, 0.25].into_iter().for_each(|steps| game.frame(steps));
    near(game.mass(body), UNIT_BALL, 1e-4);
    near(game.position(body).x, 3.0, 1e-4);
}

#[test]
fn what_is_written_in_the_middle_of_a_tick_is_not_lost() {
    let mut game = Game::weightless();
    let body = runner(&mut game);
    let meddle = |mut body: Single<(&mut Transform, &mut Velocity)>| {
        (body.0.translation.y, body.1.linear) = (5.0, v(0.0, 1.0 / DT));
    };
    game.add_systems(
        FixedPostUpdate,
        meddle.run_if(run_once).after(PhysicsSystems::Step).before(PhysicsSystems::WriteBack),
    );
    game.steps(3);
    near(game.position(body).y, 7.0, 1e-4);
}

#[test]
fn rotation_is_eased_too_at_any_spin() {
    for spin in [0.5, 2.0, 30.0] {
        let mut game = Game::weightless();
        let body = game.spawn((RigidBody::Dynamic, ball(0.5), Velocity::angular(about_z(spin))));
        game.frame(0.5);
        for step in 0..32 {
            game.frame(1.0);
            let (found, expected) =
                (game.get::<Transform>(body).rotation, Quat::from_rotation_z(spin * (step as f32 + 0.5) * DT));
            assert!((found * Vec3::X).distance(expected * Vec3::X) < 0.02, "at {spin} rad/s");
            near(found.length(), 1.0, 1e-5);
        }
    }
}
