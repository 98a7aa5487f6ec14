//! What is at rest is not written.

use super::game::*;

#[derive(Resource, Default)]
struct Written(Vec<Entity>);

type AnyChange = Or<(
    Changed<Transform>,
    Changed<GlobalTransform>,
    Changed<Velocity>,
    Changed<Forces>,
    Changed<Collider>,
    Changed<CharacterMotion>,
    Changed<CharacterState>,
    Changed<VehicleState>,
)>;

fn written_in(game: &mut Game, frames: usize) -> Vec<Entity> {
    (0..frames).for_each(|_| game.frame(0.75));
    let mut written = std::mem::take(&mut game.world_mut().resource_mut::<Written>().0);
    written.sort();
    written.dedup();
    written
}

#[test]
fn only_what_moves_trips_change_detection() {
    let (mut game, ground) = Game::on_ground();
    let note = |changed: Query<Entity, AnyChange>, mut written: ResMut<Written>| written.0.extend(&changed);
    game.init_resource::<Written>().add_systems(Last, note);
    let level = game.spawn(at(1.0, 0.0));
    let sleeper = game.spawn((RigidBody::Dynamic, at(0.0, 1.0), ChildOf(level), children![block(1.0, 1.0)]));
    game.spawn((RigidBody::Kinematic, ball(1.0), at(0.0, 20.0).with_rotation(Quat::from_rotation_z(1.0))));
    game.spawn((CharacterController::default(), Collider::capsule(0.3, 1.2), at(-9.0, 0.91)));
    game.spawn((
        RigidBody::Dynamic,
        Vehicle::default(),
        block(4.0, 0.8).deep(4.0),
        at(20.0, 0.8),
        children![FollowWheel(0)],
    ));
    let faller = game.spawn((RigidBody::Dynamic, ball(0.5), at(500.0, 0.0)));
    written_in(&mut game, 320);
    assert_eq!(written_in(&mut game, 16), [faller]);

    // Reading an entity afresh writes nothing to it, and wakes nothing.
    game.entity(ground).insert(GravityScale(1.0));
    game.entity(sleeper).insert(Damping::default());
    assert_eq!(written_in(&mut game, 16), [faller]);
    assert!(game.physics().body(sleeper).unwrap().is_asleep());
}
