//! Colliders and bodies under other entities.

use super::game::*;

fn bounds(game: &Game, collider: Entity) -> [Vec3; 2] {
    game.physics().shape(collider).unwrap().bounds().map(|corner| Dim::extend(Dim::from_point(corner)).with_z(0.0))
}

#[test]
fn colliders_on_descendants_make_one_body_with_its_material() {
    let mut game = Game::weightless();
    let deeper = children![(block(1.0, 1.0), at(1.0, 0.0), Density(6.0))];
    let parts = children![block(1.0, 1.0), (at(3.0, 0.0), deeper), (ball(9.0), Sensor)];
    let body = game.spawn((RigidBody::Dynamic, Density(2.0), parts));
    game.steps(1);
    let found = game.physics().body(body).unwrap();
    assert_eq!((found.shapes().len(), game.physics().engine().bodies().count()), (3, 1));
    near(found.mass(), 8.0, 1e-5);
    near(found.center_of_mass().x, 3.0, 1e-5);
}

#[test]
fn a_collider_is_where_bevy_draws_it_under_scales_turns_and_mirrors() {
    for scale in [Vec3::splat(2.0), Vec3::new(2.0, 3.0, 1.0), Vec3::new(-2.0, 3.0, 1.0), Vec3::new(-1.0, -1.0, 1.0)] {
        let mut game = Game::weightless();
        let root = game.spawn(at(1.0, 2.0).with_scale(Vec3::splat(0.5)).with_rotation(Quat::from_rotation_z(0.3)));
        let body = game.spawn((RigidBody::Dynamic, at(4.0, 0.0).with_scale(scale), ChildOf(root)));
        let arm = game.spawn((at(1.0, 1.0).with_rotation(Quat::from_rotation_z(FRAC_PI_2)), ChildOf(body)));
        let corners = [[0.0, 0.0], [2.0, 0.0], [0.0, 1.0]].map(|[x, y]| [-0.5, 0.5].map(|z| Vec3::new(x, y, z)));
        let wedge = Collider::convex_hull(corners.as_flattened().iter().copied().map(Dim::truncate));
        let collider = game.spawn((wedge, at(0.5, 0.0), ChildOf(arm)));
        game.steps(2);
        let drawn = corners.map(|[corner, _]| game.get::<GlobalTransform>(collider).transform_point(corner));
        let [least, greatest] = [Vec3::min, Vec3::max].map(|pick| drawn.into_iter().reduce(pick).unwrap());
        near_xy(bounds(&game, collider)[0], [least.x, least.y], 1e-3);
        near_xy(bounds(&game, collider)[1], [greatest.x, greatest.y], 1e-3);
    }
}

#[test]
fn colliders_follow_later_changes_of_scale_and_place() {
    let mut game = Game::weightless();
    let body = game.spawn((RigidBody::Dynamic, block(1.0, 1.0)));
    let child = game.spawn((block(1.0, 1.0), at(2.0, 0.0), ChildOf(body)));
    game.steps(1);
    game.edit::<Transform>(body).scale = Vec3::new(3.0, 2.0, 1.0);
    game.steps(1);
    near(game.mass(body), 12.0, 1e-4);
    game.edit::<Transform>(child).translation.y = 1.0;
    game.steps(1);
    near_xy(bounds(&game, child)[1], [7.5, 3.0], 1e-4);
}

#[test]
fn a_collider_goes_to_whichever_body_is_above_it() {
    let mut game = Game::weightless();
    let [first, second] = [0.0, 10.0].map(|x| game.spawn((RigidBody::Dynamic, at(x, 0.0))));
    let collider = game.spawn((block(2.0, 2.0), at(0.0, 3.0), ChildOf(first)));
    let owner = |game: &mut Game| {
        game.steps(1);
        let body = game.physics().shape(collider).unwrap().body();
        (game.physics().body_entity(body).unwrap(), bounds(game, collider)[0].x.round())
    };
    assert_eq!(owner(&mut game), (first, -1.0));
    game.entity(collider).insert(ChildOf(second));
    assert_eq!(owner(&mut game), (second, 9.0));
    game.entity(second).remove::<RigidBody>();
    assert_eq!(owner(&mut game), (collider, 9.0));
    game.entity(second).insert(RigidBody::Kinematic);
    assert_eq!(owner(&mut game), (second, 9.0));
    game.entity(collider).remove::<ChildOf>();
    assert_eq!(owner(&mut game), (collider, -1.0));
}

#[test]
fn a_body_under_a_turned_and_scaled_parent_falls_in_the_world() {
    let mut game = Game::new();
    game.settings().interpolate = false;
    let level = game.spawn(at(5.0, 0.0).with_rotation(Quat::from_rotation_z(FRAC_PI_2)).with_scale(Vec3::splat(2.0)));
    let body = game.spawn((RigidBody::Dynamic, ball(0.5), at(1.0, 0.0), ChildOf(level)));
    game.steps(64);
    near_xy(game.drawn(body), [5.0, 2.0 - G / 2.0], 0.03);
}

#[test]
fn moving_an_ancestor_teleports_the_bodies_below_it() {
    let mut game = Game::weightless();
    let level = game.spawn(Transform::IDENTITY);
    let outer = game.spawn((RigidBody::Dynamic, Velocity::linear(v(64.0, 0.0)), ChildOf(level)));
    let inner = game.spawn((RigidBody::Static, at(0.0, 3.0), ChildOf(outer)));
    game.frame(2.5);
    game.edit::<Transform>(level).translation.y = 10.0;
    game.frame(0.25);
    game.frame(0.25);
    near_xy(game.position(outer), [3.0, 10.0], 1e-4);
    near_xy(game.position(inner), [0.0, 13.0], 1e-4);
}

#[test]
fn a_body_is_not_carried_by_the_moving_body_above_it() {
    let mut game = Game::weightless();
    let outer = game.spawn((RigidBody::Dynamic, ball(0.5), Velocity { linear: v(5.0, 0.0), angular: about_z(2.0) }));
    let inner = game.spawn((RigidBody::Dynamic, ball(0.5), at(0.0, 3.0), ChildOf(outer)));
    for _ in 0..128 {
        game.frame(0.75);
        near_xy(game.drawn(inner), [0.0, 3.0], 1e-4);
    }
    assert!(game.physics().body(inner).unwrap().is_asleep());
}
