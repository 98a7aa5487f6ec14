//! A world that uses what version 2 of the format added. Fixtures were made from it, so leave it as it is. It is given
//! unstepped, so no change to the solver changes it.

use crate::support::*;
use scruff::*;

pub fn playground<D: Space>() -> Result<World<D>, Error> {
    let mut world = World::new();
    let ground = world.add(Body::fixed().shape(Shape::half_space(xy::<D>(0.0, 1.0))))?;
    add_actors(&mut world)?;
    add_shapes(&mut world)?;
    add_joints(&mut world, ground)?;
    Ok(world)
}

fn add_actors<D: Space>(world: &mut World<D>) -> Result<(), Error> {
    let chassis = Body::dynamic().at(xy::<D>(-20.0, 0.7)).shape(Shape::cuboid(D::point([2.0, 0.4, 0.9])));
    let chassis = world.add(chassis.mass(1200.0))?;
    let engine = Engine::new().curve(vec![[90.0, 180.0], [450.0, 320.0]]);
    let car = world.add(Vehicle::new(chassis).engine(engine).gearbox(Gearbox::new().ratios(vec![12.0, 7.5])))?;
    world.vehicle_mut(car)?.set_controls(Controls::new().throttle(0.75))?;

    let walker = world.add(Character::new(Shape::capsule(0.5, 0.3)).at(xy::<D>(-30.0, 1.0)))?;
    world.character_mut(walker)?.set_knockback(xy::<D>(2.0, 0.0))
}

fn add_shapes<D: Space>(world: &mut World<D>) -> Result<(), Error> {
    let palette = [(Material::new().friction(0.1), 7), (Material::new().friction(0.9), 8)];
    let [road, _] = D::terrains(4.0);
    let road = road.scaled(D::point([2.0, 1.0, 0.5])).face_materials(FaceMaterials::new(palette, [1, 0]));
    world.add(Body::fixed().at(xy::<D>(10.0, 1.0)).shape(road))?;

    let shapes = [cube(0.5).max_impulse(40.0), Shape::ball(0.6).enabled(false)];
    world.add(Body::dynamic().at(xy::<D>(0.0, 0.5)).shapes(shapes))?;
    world.add(Body::dynamic().at(xy::<D>(0.0, 5.0)).shape(cube(0.5)).enabled(false))?;

    let water = Fluid::new(2.0, 1.0).form_drag(1.25);
    world.add(Body::fixed().at(xy::<D>(-10.0, 2.0)).shape(cube(2.0).fluid(water))).map(drop)
}

fn add_joints<D: Space>(world: &mut World<D>, ground: BodyId) -> Result<(), Error> {
    let at = |place: u8| xy::<D>(30.0 + 3.0 * f32::from(place), 5.0);
    let [leader, follower, limb] = [0, 1, 2].map(|place| world.add(Body::dynamic().at(at(place)).shape(cube(0.5))));
    let (leader, follower, limb) = (leader?, follower?, limb?);

    let actuator = Drive::free().spring_damper(50.0, 2.0).target_speed(0.5).force(3.0).damping(0.25).armature(0.125);
    let axle = world.add(Joint::revolute(ground, leader, at(0)))?;
    world.joint_mut(axle)?.set_drive(JointAxis::Angle, actuator)?;
    world.add(Joint::revolute(ground, follower, at(1)))?;
    world.add(Joint::mimic(follower, leader, 1.5, 0.0))?;

    let shoulder = Joint::spherical(ground, limb, at(2)).spring_damper(20.0, 1.0);
    world.add(if D::DIM == 3 { shoulder.target_rotation(D::turn([0.0, 0.0, 0.5])) } else { shoulder })?;
    world.add(Joint::filter(leader, limb))?;
    world.add(Joint::weld(follower, limb, at(2)).enabled(false)).map(drop)
}

/// What the showcase's inventory leaves out.
pub fn additions<D: Space>(world: &World<D>) -> Vec<String> {
    let bodies = world.bodies().map(|body| format!("{:?}", (body.is_enabled(), body.position())));
    let shapes = world.shapes().map(|shape| {
        let faces = shape.face_materials().map(|faces| (faces.palette(), faces.entries()));
        format!("{:?}", (shape.is_enabled(), shape.max_impulse(), faces))
    });
    let joints =
        world.joints().map(|joint| format!("{:?}", (joint.is_enabled(), joint.offset(), joint.target_rotation())));
    let cars = world.vehicles().map(|car| format!("{:?}", (car.id(), car.description(), car.controls())));
    let characters = world.characters().map(|walker| format!("{:?}", walker.knockback()));
    bodies.chain(shapes).chain(joints).chain(cars).chain(characters).collect()
}
