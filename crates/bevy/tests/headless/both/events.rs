//! Messages and observers.

use super::game::*;
use ContactKind::{Collision, Sensor as Sensing};
use ContactPhase::{Begin, End};

#[derive(Resource, Default)]
struct Observed(Vec<Contact>);

fn observe(game: &mut Game, entity: Entity) {
    game.init_resource::<Observed>();
    game.entity(entity)
        .observe(|on: On<ContactBegan>, mut observed: ResMut<Observed>| observed.0.push(on.contact))
        .observe(|on: On<ContactHit>, mut observed: ResMut<Observed>| observed.0.push(on.contact))
        .observe(|on: On<ContactEnded>, mut observed: ResMut<Observed>| observed.0.push(on.contact));
}

fn observed(game: &mut Game) -> Vec<Contact> {
    std::mem::take(&mut game.world_mut().resource_mut::<Observed>().0)
}

#[test]
fn a_landing_names_both_sides_with_its_point_normal_and_speed() {
    let (mut game, ground) = Game::on_ground();
    let body = game.spawn((RigidBody::Dynamic, at(3.0, 2.5)));
    let collider = game.spawn((ball(0.5), ChildOf(body)));
    observe(&mut game, body);
    observe(&mut game, collider);
    game.steps(64);
    let [message] = game.heard::<Contact>()[..] else { panic!("not one contact") };
    let contact = message.seen_from(body).unwrap();
    assert_eq!((contact.phase, contact.kind), (Begin, Collision));
    assert_eq!(
        [contact.collider, contact.body, contact.other_collider, contact.other_body],
        [collider, body, ground, ground]
    );
    near_xy(Dim::extend(contact.point.unwrap()), [3.0, 0.0], 0.1);
    near_xy(Dim::extend(contact.normal.unwrap()), [0.0, -1.0], 1e-4);
    near(contact.speed, (2.0 * G * 2.0).sqrt(), G * DT);
    assert_eq!(observed(&mut game), [contact; 2]);
}

#[test]
fn one_steps_contacts_come_as_sensor_fluid_and_collision() {
    let mut game = Game::weightless();
    game.spawn((ball(1.0), at(2.0, 0.0)));
    game.spawn((ball(0.2), Fluid::default()));
    game.spawn((ball(0.2), at(-1.0, 0.0), Sensor));
    let body = game.spawn((RigidBody::Dynamic, ball(1.0)));
    observe(&mut game, body);
    game.steps(1);
    for contacts in [game.heard::<Contact>(), observed(&mut game)] {
        assert_eq!(
            contacts.iter().map(|contact| contact.kind).collect::<Vec<_>>(),
            [Sensing, ContactKind::Fluid, Collision]
        );
    }
}

#[test]
fn none_is_lost_or_doubled_in_frames_of_no_step_or_of_several() {
    #[derive(Resource, Default)]
    struct ReadInFixed(Vec<Contact>);

    for steps in [0.125, 1.0, 2.5, 15.0] {
        let mut game = Game::weightless();
        let read = |mut reader: MessageReader<Contact>, mut read: ResMut<ReadInFixed>| read.0.extend(reader.read());
        game.init_resource::<ReadInFixed>().add_systems(FixedUpdate, read);
        let gates = [2.0, 4.0, 6.0, 8.0].map(|x| game.spawn((block(0.5, 4.0), at(x, 0.0), Sensor)));
        let body = game.spawn((RigidBody::Dynamic, ball(0.2), Velocity::linear(v(16.0, 0.0))));
        observe(&mut game, body);
        (0..(60.0 / steps) as usize).for_each(|_| game.frame(steps));
        let expected: Vec<_> = gates.into_iter().flat_map(|gate| [(Begin, gate), (End, gate)]).collect();
        for contacts in [game.heard::<Contact>(), observed(&mut game), game.world().resource::<ReadInFixed>().0.clone()]
        {
            let found = contacts.iter().map(|contact| (contact.phase, contact.seen_from(body).unwrap().other_body));
            assert_eq!(found.collect::<Vec<_>>(), expected, "in frames of {steps} steps");
        }
    }
}

#[test]
fn an_end_arrives_for_a_despawned_entity() {
    let (mut game, ground) = Game::on_ground();
    let body = game.spawn((RigidBody::Dynamic, at(0.0, 0.5)));
    let collider = game.spawn((block(1.0, 1.0), ChildOf(body)));
    game.steps(96);
    game.heard::<Contact>();
    observe(&mut game, ground);
    game.entity(body).despawn();
    game.steps(3);
    for contacts in [game.heard::<Contact>(), observed(&mut game)] {
        let ends = contacts.iter().filter_map(|contact| contact.seen_from(ground));
        assert_eq!(
            ends.map(|end| (end.phase, end.other_collider, end.other_body)).collect::<Vec<_>>(),
            [(End, collider, body)]
        );
    }
}

#[test]
fn a_coin_that_two_touch_in_one_step_is_taken_once() {
    #[derive(Resource, Default)]
    struct Score(u32);

    let mut game = Game::weightless();
    game.init_resource::<Score>();
    let coin = game.spawn((ball(1.0), Sensor));
    game.entity(coin).observe(|on: On<ContactBegan>, mut score: ResMut<Score>, mut commands: Commands| {
        score.0 += 1;
        commands.entity(on.entity).despawn();
    });
    for x in [-1.0, 1.0] {
        game.spawn((RigidBody::Dynamic, ball(0.5), at(x, 0.0)));
    }
    game.steps(3);
    assert_eq!(game.world().resource::<Score>().0, 1);
    assert_eq!(
        game.heard::<Contact>().iter().map(|contact| contact.phase).collect::<Vec<_>>(),
        [Begin, Begin, End, End]
    );
}

#[test]
fn a_body_that_slides_on_one_collider_into_its_wall_hits_it() {
    let mut game = Game::new();
    game.spawn(floor_with_wall());
    let body =
        game.spawn((RigidBody::Dynamic, ball(0.5), at(0.0, 0.5), Velocity::linear(v(5.0, 0.0)), Friction::new(0.0)));
    observe(&mut game, body);
    game.steps(96);
    for contacts in [game.heard::<Contact>(), observed(&mut game)] {
        assert_eq!([contacts[0].phase, contacts[1].phase], [Begin, ContactPhase::Hit]);
        near(contacts[1].speed, 5.0, 0.01);
    }
}

#[test]
fn sleeping_and_waking_are_told_once_each() {
    #[derive(Resource, Default)]
    struct Told(Vec<&'static str>);

    let (mut game, _) = Game::on_ground();
    let body = game.spawn((RigidBody::Dynamic, block(1.0, 1.0), at(0.0, 0.5)));
    game.spawn((RigidBody::Dynamic, block(1.0, 1.0), at(5.0, 0.5), NeverSleep));
    game.init_resource::<Told>();
    game.entity(body).observe(|_: On<BodySlept>, mut told: ResMut<Told>| told.0.push("slept"));
    game.entity(body).observe(|_: On<BodyWoke>, mut told: ResMut<Told>| told.0.push("woke"));
    game.steps(96);
    game.edit::<Velocity>(body).linear = v(0.0, 3.0);
    game.steps(2);
    assert_eq!(game.heard::<BodySlept>().iter().map(|slept| slept.entity).collect::<Vec<_>>(), [body]);
    assert_eq!(game.heard::<BodyWoke>().iter().map(|woke| woke.entity).collect::<Vec<_>>(), [body]);
    assert_eq!(game.world().resource::<Told>().0, ["slept", "woke"]);
}
