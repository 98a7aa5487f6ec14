//! What an inspector needs.

use super::game::*;
use bevy::reflect::{GetPath, Typed};

#[test]
fn every_component_that_an_entity_gets_is_registered() {
    let mut game = Game::new();
    let other = game.spawn(InteractionGroup::default());
    let body =
        (RigidBody::Dynamic, Mass(1.0), CenterOfMass::default(), Damping::default(), GravityScale(1.0), LockedAxes::X);
    let flags = (Bullet, NeverSleep, NoInterpolation, PhysicsDisabled, Sensor, DecideContacts, InGroup(other));
    let material = (Density(1.0), Friction::new(1.0), Restitution::new(1.0), RollingResistance(0.0), Fluid::default());
    let shape = (ball(1.0), OneWay::default(), SurfaceVelocity::default(), material);
    let filters =
        (CollisionFilter::default(), SensorFilter::default(), FluidFilter::default(), InteractionGroup::default());
    let moving = (CharacterController::default(), Vehicle::default(), FollowWheel(0), KinematicTarget::default());
    let entity = game.spawn((body, flags, shape, filters, moving, ConstantForce::default(), Joint::weld(other, other)));

    let registry = game.world().resource::<AppTypeRegistry>().read();
    let is_reflected = |id| registry.get_type_data::<ReflectComponent>(id).is_some();
    let components = game.world().inspect_entity(entity).unwrap().filter_map(|info| info.type_id());
    let bevys = [Transform::type_info, GlobalTransform::type_info, TransformTreeChanged::type_info]
        .map(|info| info().type_id());
    assert_eq!(components.filter(|id| !bevys.contains(id) && !is_reflected(*id)).count(), 0);
}

#[test]
fn an_edit_by_reflection_reaches_the_engine() {
    let mut game = Game::new();
    let body = game.spawn((RigidBody::Dynamic, ball(0.5)));
    game.steps(1);
    let registry = game.world().resource::<AppTypeRegistry>().clone();
    let reflect =
        registry.read().get_type_data::<ReflectComponent>(std::any::TypeId::of::<Collider>()).unwrap().clone();
    *reflect.reflect_mut(game.entity(body)).unwrap().path_mut::<f32>("radius").unwrap() = 1.0;
    game.steps(1);
    near(game.mass(body), UNIT_BALL, 1e-4);
}
