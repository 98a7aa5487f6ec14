//! After any edits in any order, the engine holds what it would if the entities had been spawned as they now are.

use super::game::*;
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::entity_disabling::Disabled;
use fastrand::Rng;

fn random_transform(random: &mut Rng) -> Transform {
    let [x, y, angle] = [(); 3].map(|()| random.f32() * 6.0 - 3.0);
    let scale = random.choice([1.0, 1.0, 0.8, 1.25]).unwrap();
    at(x, y).with_rotation(Quat::from_rotation_z(angle)).with_scale(Vec3::splat(scale))
}

fn toggle<C: Component>(entity: &mut EntityWorldMut, random: &mut Rng, component: C) {
    if random.u8(..3) == 0 {
        entity.remove::<C>()
    } else {
        entity.insert(component)
    };
}

fn edit(game: &mut Game, random: &mut Rng, entities: &mut Vec<Entity>) {
    entities.retain(|&entity| game.world().get_entity(entity).is_ok());
    while entities.len() < 10 {
        entities.push(game.spawn(random_transform(random)));
    }
    let [target, other, third] = [(); 3].map(|()| entities[random.usize(..entities.len())]);
    let parent = |&entity: &Entity| game.world().get::<ChildOf>(entity).map(ChildOf::parent);
    let is_below_target = std::iter::successors(Some(other), parent).any(|above| above == target);
    let (amount, entity) = (0.1 + 0.8 * random.f32(), &mut game.entity(target));
    let body =
        random.choice([RigidBody::Dynamic, RigidBody::Dynamic, RigidBody::Kinematic, RigidBody::Static]).unwrap();
    match random.u8(..24) {
        0..3 => toggle(entity, random, body),
        3..5 => toggle(entity, random, ball(amount)),
        5..7 => toggle(entity, random, block(amount, 1.0)),
        7..10 if !is_below_target => toggle(entity, random, ChildOf(other)),
        10..12 => *entity.get_mut().unwrap() = random_transform(random),
        12 => toggle(entity, random, Density(amount)),
        13 => toggle(entity, random, Friction::new(amount)),
        14 => toggle(entity, random, Sensor),
        15 => toggle(entity, random, Mass(amount)),
        16..18 => toggle(entity, random, Joint::rope(other, third, 20.0 + amount)),
        18 => toggle(entity, random, InteractionGroup::IGNORING),
        19 => toggle(entity, random, InGroup(other)),
        20 if entity.contains::<PhysicsDisabled>() => _ = entity.remove::<PhysicsDisabled>(),
        20 => _ = entity.insert(PhysicsDisabled),
        21 if entity.contains::<CharacterController>() => _ = entity.remove::<CharacterController>(),
        21 => _ = entity.insert(CharacterController::default()),
        22 => _ = entity.insert(Disabled).remove::<Disabled>(),
        _ => game.entity(target).despawn(),
    }
}

/// A new game with copies of the entities, and the copy of each.
fn afresh(game: &Game, entities: &[Entity]) -> (Game, EntityHashMap<Entity>) {
    let mut fresh = Game::new();
    let mut copies: EntityHashMap<_> = entities.iter().map(|&entity| (entity, fresh.spawn(()))).collect();
    let gone = fresh.spawn(());
    for &entity in entities {
        macro_rules! copy {
            ($($component:ty),*) => {$(
                if let Some(mut value) = game.world().get::<$component>(entity).cloned() {
                    <$component as Component>::map_entities(&mut value, &mut Copies(&mut copies, gone));
                    fresh.entity(copies[&entity]).insert(value);
                }
            )*};
        }
        copy!(Transform, ChildOf, RigidBody, Collider, Density, Friction, Sensor, Mass, Joint);
        copy!(InteractionGroup, InGroup, PhysicsDisabled, CharacterController);
    }
    PhysicsWorld::sync(fresh.world_mut());
    (fresh, copies)
}

/// Leads from each entity to its copy, and from those that are despawned to one that has nothing.
struct Copies<'a>(&'a mut EntityHashMap<Entity>, Entity);

impl EntityMapper for Copies<'_> {
    fn get_mapped(&mut self, source: Entity) -> Entity {
        self.0.get(&source).copied().unwrap_or(self.1)
    }

    fn set_mapped(&mut self, source: Entity, target: Entity) {
        self.0.insert(source, target);
    }
}

/// All that the engine has for an entity, with its body named by its place in `entities`.
fn summary(game: &Game, entities: &[Entity], entity: Entity) -> (String, Vec<f32>) {
    let physics = game.physics();
    let number = |body| entities.iter().position(|&entity| Some(entity) == physics.body_entity(body));
    let (mut facts, mut numbers) = (String::new(), Vec::new());
    if let Some(body) = physics.body(entity) {
        let kind = (body.body_type(), body.is_enabled(), body.character().is_some(), body.group().is_some());
        facts += &format!("body {kind:?} of {} shapes; ", body.shapes().len());
        numbers.push(body.mass());
    }
    if let Some(shape) = physics.shape(entity) {
        // A character keeps its old shape for as long as there is no room for the new one.
        let walks = physics.body(entity).is_some_and(|body| body.character().is_some());
        let geometry = (!walks).then(|| shape.geometry());
        let kind =
            (geometry.map(|geometry| geometry.name()), shape.is_sensor(), shape.is_active(), shape.group().is_some());
        facts += &format!("shape {kind:?} on {:?}; ", number(shape.body()));
        numbers.extend([
            shape.density(),
            shape.friction(),
            geometry.map_or(0.0, |geometry| geometry.mass_properties(1.0).mass),
        ]);
        numbers.extend(shape.local_pose().position().iter());
    }
    if let Some(joint) = physics.joint(entity) {
        facts += &format!("joint {:?} {}; ", joint.bodies().map(number), joint.is_active());
        numbers.extend(joint.drive(JointAxis::Travel.into()).unwrap().limits.unwrap());
    }
    (facts, numbers)
}

fn as_bevy_places(game: &Game, entity: Entity) -> Transform {
    let parent = game.world().get::<ChildOf>(entity).map(|parent| as_bevy_places(game, parent.parent()));
    parent.unwrap_or_default() * game.get::<Transform>(entity)
}

fn counts(game: &Game) -> [usize; 4] {
    let engine = game.physics().engine();
    [engine.bodies().count(), engine.shapes().count(), engine.joints().count(), engine.groups().count()]
}

fn compare(game: &mut Game, entities: &mut Vec<Entity>, seed: u64) {
    entities.retain(|&entity| game.world().get_entity(entity).is_ok());
    game.world_mut().run_schedule(bevy::app::FixedMain);
    let (fresh, copies) = afresh(game, entities);
    let copies: Vec<_> = entities.iter().map(|entity| copies[entity]).collect();
    for (&entity, &copy) in entities.iter().zip(&copies) {
        let (found, expected) = (summary(game, entities, entity), summary(&fresh, &copies, copy));
        let agree = found.1.iter().zip(&expected.1).all(|(a, b)| (a - b).abs() <= 1e-3 * (1.0 + b.abs()));
        assert!(found.0 == expected.0 && agree, "seed {seed}, {entity}: {found:?} is not {expected:?}");
        if let Some(shape) = game.physics().shape(entity) {
            let (found, drawn) = (Dim::from_pose(shape.pose()), as_bevy_places(game, entity));
            let is_there = found.0.distance(drawn.translation) < 1e-3 * (1.0 + drawn.translation.length());
            assert!(
                is_there && found.1.dot(drawn.rotation).abs() > 0.9999,
                "seed {seed}, {entity}: {found:?} is not {drawn:?}"
            );
        }
    }
    assert_eq!(counts(game), counts(&fresh), "seed {seed}");
}

fn play(game: &mut Game, random: &mut Rng, entities: &mut Vec<Entity>) {
    for _ in 0..30 {
        edit(game, random, entities);
        if random.u8(..3) == 0 {
            game.frame(random.choice([0.0, 0.25, 1.0, 2.5]).unwrap());
        }
    }
}

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("SCRUFF_BEVY_SEEDS").map_or(20, |count| count.parse().unwrap())
}

#[test]
fn edits_in_any_order_leave_the_world_of_the_final_entities() {
    for seed in seeds() {
        let (mut game, mut random, mut entities) = (Game::new(), Rng::with_seed(seed), Vec::new());
        for _ in 0..8 {
            play(&mut game, &mut random, &mut entities);
            compare(&mut game, &mut entities, seed);
        }
    }
}

#[test]
fn a_restore_undoes_any_edits() {
    for seed in seeds() {
        let (mut game, mut random, mut entities) = (Game::new(), Rng::with_seed(seed), Vec::new());
        (0..3).for_each(|_| play(&mut game, &mut random, &mut entities));
        let snapshot = PhysicsSnapshot::save(game.world_mut());
        let hash_ahead = |game: &mut Game| {
            (0..4).for_each(|_| game.world_mut().run_schedule(bevy::app::FixedMain));
            game.physics().state_hash()
        };
        let expected = hash_ahead(&mut game);
        play(&mut game, &mut random, &mut entities);
        snapshot.restore(game.world_mut());
        assert_eq!(hash_ahead(&mut game), expected, "seed {seed}");
    }
}
