//! Vehicles.

use super::game::*;

fn car(game: &mut Game, vehicle: Vehicle) -> Entity {
    let size = Dim::truncate(if Dim::HAS_DEPTH { Vec3::new(1.8, 0.8, 4.0) } else { Vec3::new(4.0, 0.8, 0.0) });
    game.spawn((RigidBody::Dynamic, vehicle, Mass(1200.0), at(0.0, 0.8), children![Collider::Cuboid { size }]))
}

#[test]
fn a_car_bears_its_weight_drives_forward_and_brakes() {
    let (mut game, _) = Game::on_ground();
    let car = car(&mut game, Vehicle::default());
    game.steps(128);
    let load: f32 = game.physics().vehicle(car).unwrap().wheels().map(|wheel| wheel.load()).sum();
    near(load, 1200.0 * G, 120.0);

    game.edit::<VehicleControls>(car).throttle = 1.0;
    game.steps(128);
    let forward = if Dim::HAS_DEPTH { Vec3::NEG_Z } else { Vec3::X };
    assert!(game.velocity(car).dot(forward) > 5.0);
    near(game.get::<VehicleState>(car).speed, game.velocity(car).dot(forward), 0.1);

    game.entity(car).insert(VehicleControls { brake: 1.0, ..default() });
    game.steps(192);
    near(game.get::<VehicleState>(car).speed, 0.0, 0.05);
    assert_eq!(game.heard::<PhysicsError>(), []);
}

#[test]
fn a_child_follows_its_wheel_and_the_chassis_drops_without_its_vehicle() {
    let (mut game, _) = Game::on_ground();
    let hubs = [[1.5, 0.8], [-1.5, 0.8], [1.5, -0.8], [-1.5, -0.8]];
    let hub = |[along, across]: [f32; 2]| {
        if Dim::HAS_DEPTH { Vec3::new(across, -0.4, along) } else { Vec3::new(along, -0.4, 0.0) }
    };
    let wheels = hubs.map(|place| Wheel::new(Dim::truncate(hub(place)), 0.4)).into();
    let car = car(&mut game, Vehicle { wheels, ..default() });
    let wheel = game.spawn((FollowWheel(1), ChildOf(car)));
    game.steps(64);
    assert!(game.drawn(wheel).distance(hub(hubs[1]).with_y(0.4)) < 0.01);
    assert_eq!(game.get::<VehicleState>(car).grounded_wheels, 4);
    game.entity(car).remove::<Vehicle>();
    game.steps(64);
    near(game.position(car).y, 0.4, 0.01);
}
