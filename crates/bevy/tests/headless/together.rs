//! Both dimensions in one app, and what only one of them has.

use crate::flat::both::game::*;
use bevy_scruff::d3;

#[test]
fn two_dimensions_share_an_app_and_not_their_bodies_or_settings() {
    let mut game = Game::with((PhysicsPlugin::default().with_length_unit(10.0), d3::PhysicsPlugin::default()));
    game.settings().interpolate = false;
    game.spawn(d3::Collider::half_space(Vec3::Y));
    let deep = game.spawn((d3::RigidBody::Dynamic, d3::Collider::sphere(0.5), at(0.0, 1.0), Mass(2.0)));
    let flat = game.spawn((RigidBody::Dynamic, Collider::circle(0.5), at(0.0, 1.0), Mass(3.0)));
    game.steps(64);
    near(game.drawn(deep).y, 0.5, 0.01);
    near(game.drawn(flat).y, 1.0 - 5.0 * G, 0.3);
    let other = game.world().resource::<d3::PhysicsWorld>();
    assert!(other.body(flat).is_none() && game.physics().body(deep).is_none());
    assert_eq!([other.body(deep).unwrap().mass(), game.mass(flat)], [2.0, 3.0]);
}

#[test]
fn in_2d_the_order_of_drawing_is_the_users() {
    let mut game = Game::weightless();
    let body = game.spawn((RigidBody::Dynamic, Transform::from_xyz(0.0, 0.0, 7.0), Velocity::linear(v(64.0, 0.0))));
    game.frame(2.5);
    assert_eq!(game.drawn(body), Vec3::new(1.5, 0.0, 7.0));
    game.edit::<Transform>(body).translation.z = 9.0;
    game.frame(1.0);
    assert_eq!(game.drawn(body), Vec3::new(2.5, 0.0, 9.0));
}

#[test]
fn a_hinge_in_3d_turns_about_its_axis() {
    let mut game = crate::deep::both::game::Game::weightless();
    let [post, door] =
        [d3::RigidBody::Static, d3::RigidBody::Dynamic].map(|body| game.spawn((body, d3::Collider::sphere(0.5))));
    game.spawn(d3::Joint::revolute(post, door).with_axis(Vec3::Y).with_motor(2.0, 100.0));
    game.steps(8);
    assert!(game.get::<d3::Velocity>(door).angular.distance(2.0 * Vec3::Y) < 1e-3);
}

#[test]
fn bevys_primitives_give_colliders_of_their_volume() {
    let volume = |collider: d3::Collider| collider.geometry(Vec3::ONE).unwrap().mass_properties(1.0).mass;
    let (cuboid, capsule) = (Cuboid::new(1.0, 2.0, 3.0), Capsule3d::new(0.5, 2.0));
    let (cylinder, cone) = (Cylinder::new(0.5, 3.0), Cone::new(2.0, 3.0));
    near(volume(cuboid.into()), cuboid.volume(), 1e-4);
    near(volume(capsule.into()), capsule.volume(), 1e-4);
    near(volume(cylinder.into()), cylinder.volume(), 1e-4);
    near(volume(cone.into()), cone.volume(), 1e-4);
    let capsule = Capsule2d::new(0.5, 2.0);
    near(Collider::from(capsule).geometry(Vec2::ONE).unwrap().mass_properties(1.0).mass, capsule.area(), 1e-4);
}
