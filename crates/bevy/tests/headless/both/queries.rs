//! Rays, casts and overlaps.

use super::game::*;

type Direction = <Dim as Dimension>::Direction;

fn ask<T: 'static>(game: &mut Game, question: impl Fn(&SpatialQuery) -> T + Send + Sync + 'static) -> T {
    game.world_mut().run_system_once(move |query: SpatialQuery| question(&query)).unwrap()
}

/// A sensor at 3, a body's collider at 6, and a wall on layer 2 at 9, each 2 across.
fn row() -> (Game, [Entity; 4]) {
    let mut game = Game::weightless();
    let sensor = game.spawn((ball(1.0), at(3.0, 0.0), Sensor));
    let body = game.spawn((RigidBody::Dynamic, at(6.0, 0.0)));
    let collider = game.spawn((ball(1.0), ChildOf(body)));
    let wall = game.spawn((block(2.0, 2.0), at(9.0, 0.0), CollisionFilter::new(2, !0)));
    PhysicsWorld::sync(game.world_mut());
    (game, [sensor, body, collider, wall])
}

#[test]
fn a_ray_finds_the_first_collider_that_its_filter_passes() {
    let (mut game, [sensor, body, collider, wall]) = row();
    let hit = ask(&mut game, |query| query.cast_ray(v(0.0, 0.0), Direction::X, f32::MAX, &default())).unwrap();
    assert_eq!((hit.collider, hit.body), (collider, body));
    near(hit.distance, 5.0, 1e-4);
    near_xy(Dim::extend(hit.point), [5.0, 0.0], 1e-4);
    near_xy(Dim::extend(hit.normal), [-1.0, 0.0], 1e-4);

    let found = ask(&mut game, move |query| {
        let (all, not_collider) = (SpatialFilter::default, |entity| entity != collider);
        [
            all().with_mask(2),
            all().excluding(body),
            all().matching(&not_collider),
            all().with_kinds(&[ContactKind::Sensor]),
        ]
        .map(|filter| query.cast_ray(v(0.0, 0.0), Direction::X, 100.0, &filter).unwrap().collider)
    });
    assert_eq!(found, [wall, wall, wall, sensor]);
    assert_eq!(ask(&mut game, |query| query.cast_ray(v(0.0, 0.0), Direction::X, 4.9, &default())), None);
    let all = ask(&mut game, |query| query.cast_ray_all(v(0.0, 0.0), Direction::X, f32::INFINITY, &default()));
    assert_eq!(all.iter().map(|hit| hit.collider).collect::<Vec<_>>(), [collider, wall]);
}

#[test]
fn shapes_are_cast_and_overlapped_at_their_scale() {
    let (mut game, [_, _, collider, wall]) = row();
    let start = Transform::from_scale(Vec3::splat(2.0));
    let hit =
        ask(&mut game, move |query| query.cast_shape(&ball(0.5), start, Direction::X, f32::MAX, &default())).unwrap();
    near(hit.distance, 4.0, 0.01);
    assert_eq!(ask(&mut game, |query| query.overlap_shape(&ball(0.6), at(7.5, 0.0), &default())), [collider, wall]);
    assert_eq!(ask(&mut game, |query| query.overlap_shape(&ball(0.4), at(7.5, 0.0), &default())), []);
    assert_eq!(ask(&mut game, |query| query.overlap_point(v(9.9, 0.9), &default())), [wall]);
    let nearest = ask(&mut game, |query| query.closest_point(v(9.0, 4.0), f32::MAX, &default())).unwrap();
    near_xy(Dim::extend(nearest.point), [9.0, 1.0], 1e-4);
}

#[test]
fn a_despawned_collider_is_not_found_even_before_the_next_step() {
    let (mut game, [_, body, _, wall]) = row();
    game.entity(body).despawn();
    assert_eq!(
        ask(&mut game, |query| query.cast_ray(v(0.0, 0.0), Direction::X, 100.0, &default())).unwrap().collider,
        wall
    );
}

#[test]
fn what_is_spawned_at_startup_is_found_in_the_first_frame() {
    let spawn = |app: &mut App| _ = app.add_systems(Startup, |mut commands: Commands| _ = commands.spawn(ball(1.0)));
    let mut game = Game::with((PhysicsPlugin::default(), spawn));
    assert_eq!(ask(&mut game, |query| query.overlap_point(v(0.0, 0.0), &default())).len(), 1);
}

#[test]
fn a_bad_query_logs_and_finds_nothing() {
    let (mut game, _) = row();
    assert_eq!(ask(&mut game, |query| query.cast_ray(v(0.0, 0.0), Direction::X, f32::NAN, &default())), None);
    assert!(!crate::logs::errors_with("SpatialQuery::cast_ray").is_empty());
}
