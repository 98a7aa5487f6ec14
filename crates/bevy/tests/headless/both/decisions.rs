//! Deciding contacts before they are solved.

use super::game::*;

#[derive(Component)]
struct Ghost;

#[test]
fn an_observer_lets_through_what_has_a_component_of_the_games() {
    let (mut game, ground) = Game::on_ground();
    game.entity(ground).insert(DecideContacts).observe(
        move |mut pre: On<PreSolve>, ghosts: Query<&Ghost>, _: SpatialQuery| {
            assert_eq!(pre.collider, ground);
            assert!(pre.normal.y > 0.9);
            pre.answer = Some(if ghosts.contains(pre.other_body) { Answer::Ignore } else { Answer::Accept });
        },
    );
    let ghost = game.spawn((RigidBody::Dynamic, ball(0.5), at(0.0, 1.0), Ghost));
    let solid = game.spawn((RigidBody::Dynamic, ball(0.5), at(5.0, 1.0), DecideContacts));
    game.steps(64);
    near(game.position(ghost).y, 1.0 - G / 2.0, 0.03);
    near(game.position(solid).y, 0.5, 0.01);
}

#[test]
fn an_observer_on_a_body_sets_the_friction_of_its_colliders_contacts() {
    let (mut game, _) = Game::on_ground();
    let puck = game.spawn((RigidBody::Dynamic, DecideContacts, at(0.0, 0.1), Velocity::linear(v(3.0, 0.0))));
    game.entity(puck).with_child(block(1.0, 0.2)).observe(|mut pre: On<PreSolve>| pre.friction = 0.1);
    game.steps(64);
    near(game.velocity(puck).x, 3.0 - 0.1 * G, 0.02);
}
