//! Saving and restoring.

use super::game::*;
use bevy::app::FixedMain;

/// Something of every kind. It gives two hinged crates, and their joint.
fn yard() -> (Game, [Entity; 3]) {
    let (mut game, _) = Game::on_ground();
    let (level, group) = (game.spawn(at(1.0, 0.0)), game.spawn(InteractionGroup::IGNORING));
    let parts = || children![(Transform::IDENTITY, children![block(1.0, 1.0)])];
    let [first, second] =
        [0.0, 1.2].map(|x| game.spawn((RigidBody::Dynamic, at(x, 2.0 + x), InGroup(group), ChildOf(level), parts())));
    let joint = game.spawn(Joint::revolute(first, second).with_anchors(v(0.6, 0.6), v(-0.6, -0.6)));
    (0..8)
        .for_each(|index| _ = game.spawn((RigidBody::Dynamic, ball(0.4), at(index as f32 * 0.3, 5.0 + index as f32))));
    let motion = CharacterMotion { velocity: v(2.0, 0.0), ..default() };
    game.spawn((CharacterController::default(), motion, Collider::capsule(0.3, 1.2), at(-2.0, 1.5)));
    let controls = VehicleControls { throttle: 1.0, ..default() };
    game.spawn((RigidBody::Dynamic, Vehicle::default(), controls, block(4.0, 0.8).deep(4.0), at(20.0, 0.8)));
    game.frame(10.5);
    (game, [first, second, joint])
}

/// The hash after each of 64 ticks, all taken within one frame.
fn replay(game: &mut Game) -> Vec<u64> {
    let tick = |_| {
        game.world_mut().run_schedule(FixedMain);
        game.physics().state_hash()
    };
    (0..64).map(tick).collect()
}

#[test]
fn saving_changes_nothing_and_a_replay_gives_the_same_bits_and_contacts() {
    let ((mut game, [first, ..]), (mut unsaved, _)) = (yard(), yard());
    let (snapshot, position) = (PhysicsSnapshot::save(game.world_mut()), game.position(first));
    let run = |game: &mut Game| {
        game.heard::<Contact>();
        let hashes = replay(game);
        game.frame(0.0);
        (hashes, game.heard::<Contact>())
    };
    let expected = run(&mut unsaved);
    assert!(expected.1.len() > 4);
    for _ in 0..3 {
        assert_eq!(run(&mut game), expected);
        assert_eq!(snapshot.restore(game.world_mut()), Restored::default());
        assert!(game.get::<Transform>(first).translation.distance(position - Vec3::X) < 1e-5);
    }
}

#[test]
fn edits_before_a_save_are_kept_and_those_after_it_are_undone() {
    let (mut game, [first, second, joint]) = yard();
    game.edit::<Forces>(first).apply_impulse(v(1.0, 0.0));
    game.edit::<Transform>(second).translation.y += 0.1;
    game.entity(second).insert(Mass(3.0));
    let snapshot = PhysicsSnapshot::save(game.world_mut());
    let expected = replay(&mut game);

    game.entity(second).remove::<(Mass, ChildOf)>().insert((Friction::new(0.0), RigidBody::Static));
    game.entity(joint).remove::<Joint>();
    game.settings().gravity = Some(v(3.0, 0.0));
    game.steps(5);
    snapshot.restore(game.world_mut());
    assert_eq!(replay(&mut game), expected);
    assert_eq!(game.mass(second), 3.0);
}

#[test]
fn despawned_entities_come_back_and_newer_ones_leave_physics() {
    let (mut game, [first, _, joint]) = yard();
    let snapshot = PhysicsSnapshot::save(game.world_mut());
    let expected = replay(&mut game);
    game.entity(first).despawn();
    let newcomer = game.spawn((RigidBody::Dynamic, ball(2.0)));
    game.steps(5);
    game.heard::<Contact>();

    let restored = snapshot.restore(game.world_mut());
    assert_eq!(
        (restored.respawned.len(), restored.respawned[0].0, &restored.added_since[..]),
        (3, first, &[newcomer][..])
    );
    let again = restored.respawned[0].1;
    assert_eq!(game.get::<Joint>(joint).first, again);
    assert_eq!(replay(&mut game), expected);
    game.frame(0.0);
    assert!(game.heard::<Contact>().iter().any(|contact| contact.seen_from(again).is_some()));
    assert!(game.physics().body(newcomer).is_none());
}

#[test]
fn a_game_may_respawn_entities_itself() {
    let (mut game, [.., joint]) = yard();
    let snapshot = PhysicsSnapshot::save(game.world_mut());
    let expected = replay(&mut game);
    game.entity(joint).despawn();
    let own = game.spawn(Name::new("hinge"));
    assert_eq!(snapshot.restore_mapped(game.world_mut(), &[(joint, own)].into()), Restored::default());
    assert_eq!(replay(&mut game), expected);
    assert!(game.physics().joint(own).is_some());
}
