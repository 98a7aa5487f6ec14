//! Filters and groups.

use super::game::*;

/// How two overlapping balls meet.
fn meeting(game: &mut Game, first: impl Bundle, second: impl Bundle) -> Vec<ContactKind> {
    let pair = [game.spawn((RigidBody::Dynamic, ball(1.0), first)), game.spawn((ball(1.0), at(1.99, 0.0), second))];
    game.steps(1);
    let kinds = kinds(game, pair[0]);
    pair.into_iter().for_each(|entity| game.entity(entity).despawn());
    kinds
}

fn kinds(game: &Game, entity: Entity) -> Vec<ContactKind> {
    game.physics().touching(entity).iter().map(|touch| touch.kind).collect()
}

#[test]
fn each_filter_decides_its_own_kind_and_a_refusing_sensor_or_fluid_is_not_solid() {
    let game = &mut Game::weightless();
    let (collision, sensor, fluid) = (CollisionFilter::new(2, 2), SensorFilter::new(2, 2), FluidFilter::new(2, 2));
    assert_eq!(meeting(game, (sensor, fluid), ()), [ContactKind::Collision]);
    assert_eq!(meeting(game, collision, ()), []);
    assert_eq!(meeting(game, collision, collision), [ContactKind::Collision]);
    assert_eq!(meeting(game, (collision, fluid), Sensor), [ContactKind::Sensor]);
    assert_eq!(meeting(game, sensor, Sensor), []);
    assert_eq!(meeting(game, sensor, (Sensor, CollisionFilter::default())), [ContactKind::Collision]);
    assert_eq!(meeting(game, (collision, sensor), Fluid::default()), [ContactKind::Fluid]);
    assert_eq!(meeting(game, fluid, Fluid::default()), []);
}

#[test]
fn groups_may_come_after_their_members_and_nest_and_go() {
    let mut game = Game::weightless();
    let [outer, left, right] = [(); 3].map(|()| game.spawn(()));
    let body = game.spawn((RigidBody::Dynamic, InGroup(left), children![ball(1.0)]));
    game.spawn((ball(1.0), Sensor, InGroup(right)));
    let mut meets_after = |edit: &dyn Fn(&mut Game)| {
        edit(&mut game);
        game.steps(1);
        !kinds(&game, body).is_empty()
    };
    let inside = InteractionGroup { ignore: false, parent: Some(outer) };
    assert!(meets_after(&|game| _ = game.entity(left).insert(inside)));
    assert!(meets_after(&|game| _ = game.entity(right).insert(inside)));
    assert!(!meets_after(&|game| _ = game.entity(outer).insert(InteractionGroup::IGNORING)));
    assert!(meets_after(&|game| game.edit::<InteractionGroup>(outer).ignore = false));
    assert!(!meets_after(&|game| game.edit::<InteractionGroup>(outer).ignore = true));
    assert!(meets_after(&|game| game.entity(left).despawn()));
}
