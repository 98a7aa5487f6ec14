//! The same spawns give the same bits.

use super::game::*;
use bevy_scruff::scruff;

#[derive(Component)]
struct Red;

#[derive(Component)]
struct Blue;

const BODIES: usize = 300;

fn place(index: usize) -> Transform {
    at((index % 20) as f32 * 1.05 + (index / 20) as f32 * 0.13, 0.6 + (index / 20) as f32 * 1.1)
}

/// A pile that loses and gains a body in each tick. `seed` shuffles all that is Bevy's own business.
fn churned_hash(seed: u64, threads: usize, frame: f32) -> u64 {
    let (mut random, (mut game, _)) = (fastrand::Rng::with_seed(seed), Game::on_ground());
    game.settings().threads = Some(threads);
    let mut ids: Vec<_> = (0..BODIES).map(|_| game.spawn(())).collect();
    random.shuffle(&mut ids);
    for (index, &id) in ids.iter().enumerate() {
        match random.u8(..3) {
            0 => game.entity(id).insert(Red).id(),
            1 => game.entity(id).insert(Blue).id(),
            _ => id,
        };
        game.entity(id).insert((RigidBody::Dynamic, block(1.0, 1.0), place(index)));
    }
    let churn = move |mut commands: Commands, mut tick: Local<usize>, mut bodies: Query<(&Transform, &mut Forces)>| {
        bodies
            .iter_mut()
            .for_each(|(transform, mut forces)| forces.apply_force(v(10.0 - transform.translation.x, 0.0)));
        commands.entity(ids[*tick * 3]).despawn();
        commands.entity(ids[*tick * 3 + 1]).insert(ball(0.4));
        commands.spawn((RigidBody::Dynamic, ball(0.5), at(*tick as f32 * 0.4, 20.0)));
        *tick += 1;
    };
    game.add_systems(FixedUpdate, churn);
    (0..(60.0 / frame) as usize).for_each(|_| game.frame(frame));
    assert_eq!(game.physics().engine().steps(), 60);
    game.physics().state_hash()
}

#[test]
fn archetypes_ids_threads_and_frame_rates_do_not_reach_the_hash() {
    let hash = churned_hash(1, 1, 1.0);
    assert_eq!([churned_hash(2, 4, 1.0), churned_hash(3, 2, 0.375), churned_hash(4, 3, 7.5)], [hash; 3]);
}

#[test]
fn the_plugin_gives_the_bits_of_the_engine_alone() {
    let (mut game, mut engine) = (Game::new(), scruff::World::new());
    let shape = |collider: Collider| scruff::Shape::new(collider.geometry(Vector::ONE).unwrap());
    game.spawn(Collider::half_space(v(0.0, 1.0)));
    engine.add(scruff::Body::fixed().shape(shape(Collider::half_space(v(0.0, 1.0))))).unwrap();
    for place in (0..100).map(place) {
        game.spawn((RigidBody::Dynamic, block(1.0, 1.0), place));
        let pose = Dim::to_pose(place.translation, place.rotation);
        engine.add(scruff::Body::dynamic().pose(pose).shape(shape(block(1.0, 1.0)))).unwrap();
    }
    (0..80).for_each(|_| game.frame(0.75));
    engine.step_n(DT, 60).unwrap();
    assert_eq!(game.physics().state_hash(), engine.state_hash());
}
