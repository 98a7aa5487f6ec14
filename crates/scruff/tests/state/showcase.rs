//! A world that uses every feature. The fixtures were made from it, so leave it as it is, and write another for a
//! new version of the format.

use crate::support::*;
use scruff::*;

pub const GHOST: Tag = Tag::new(7);

/// The user data of the bodies that tests look for.
pub const SLEEPER: u64 = 100;
pub const REMOVED: u64 = 101;
pub const PHANTOM: u64 = 102;
pub const LIFT: u64 = 103;
pub const SPINNER: u64 = 104;

pub const STEPS: usize = 90;
pub const SPINNER_SPEED: f32 = 10.0;

pub fn find<D: Dim>(world: &World<D>, user_data: u64) -> BodyRef<'_, D> {
    world.bodies().find(|body| body.user_data() == user_data).unwrap()
}

/// Pre listeners are not saved, but their answers are.
pub fn listen<D: Dim>(world: &mut World<D>, answer: Answer) {
    world.listen_pre(PreListener::new(None).between(GHOST, Tag::ANY_BODY), move |_, _| Some(answer));
}

/// The world after a second and a half, with changes that the next step has yet to see.
pub fn showcase<D: Space>() -> Result<World<D>, Error> {
    let settings = Settings::new().gravity(xy::<D>(0.0, -10.0)).substeps(5).contact_hertz(35.0).slop(0.004);
    let mut world = World::with_settings(settings.bounce_threshold(0.5).max_speed(300.0).max_angular_speed(200.0))?;
    let ground = world.add(Body::fixed().shape(Shape::half_space(xy::<D>(0.0, 1.0))))?;
    add_shapes(&mut world)?;
    add_interactions(&mut world)?;
    add_joints(&mut world, ground)?;
    add_compounds(&mut world)?;
    let listener = world.listen_pre(PreListener::new(None).between(GHOST, Tag::ANY_BODY), |_, _| Some(Answer::Ignore));
    let walker = Character::new(Shape::capsule(0.5, 0.3)).at(xy::<D>(-50.0, 1.0)).max_slope(0.7).step_height(0.2);
    let walker = world.add(walker.snap_distance(0.1).mass(70.0).push_force(300.0))?;
    for _ in 0..STEPS {
        world.step(DT)?;
        world.character_mut(walker)?.move_by(xy::<D>(0.01, -0.05), DT)?;
    }
    world.remove(listener);

    world.remove(find(&world, REMOVED).id());
    world.body_mut(find(&world, LIFT).id())?.move_to(xy::<D>(-30.0, 2.01))?;
    world.body_mut(find(&world, PHANTOM).id())?.apply_force(xy::<D>(6.0, 0.0))?;
    Ok(world)
}

fn add_shapes<D: Space>(world: &mut World<D>) -> Result<(), Error> {
    for (x, terrain) in [0.0, 8.0].into_iter().zip(D::terrains(4.0)) {
        world.add(Body::fixed().at(xy::<D>(x + 3.0, 1.0)).shape(terrain))?;
    }
    let mut material = Material::default();
    (material.friction_combine, material.restitution_combine) = (Some(Combine::Min), Some(Combine::Average));
    for (place, solid) in (0..).zip(solids::<D>(0.4)) {
        let solid = solid.material(material).friction(0.3).restitution(0.4).rolling_resistance(0.01).density(2.0);
        let body = Body::dynamic().at(xy::<D>(1.5 * f32::from(place), 2.5)).rotation(D::turn([0.1, 0.2, 0.3]));
        world.add(body.shape(solid.user_data(place.into()).tag(Tag::new(place))))?;
    }
    let dumbbell = [-0.5, 0.5].map(|x| Shape::ball(0.3).at(xy::<D>(x, 0.0)));
    let body = Body::dynamic().at(xy::<D>(20.0, 9.0)).shapes(dumbbell).mass(3.0).center_of_mass(xy::<D>(0.1, 0.0));
    let body = body.linear_damping(0.1).angular_damping(0.2).gravity_scale(0.5).locks(Locks::X).bullet(true);
    world.add(body.inertia(D::inertia(2.0)).angular_velocity(D::spin([1.0, 2.0, 3.0])).can_sleep(false))?;
    Ok(())
}

fn add_interactions<D: Space>(world: &mut World<D>) -> Result<(), Error> {
    let crate_at = |x, y| Body::dynamic().at(xy::<D>(x, y)).shape(cube(0.5));
    world.add(crate_at(-5.0, 0.5).user_data(SLEEPER))?;
    world.add(crate_at(-8.0, 0.5).user_data(REMOVED))?;
    let filter = InteractionFilter::default().sensor(3, 5).fluid(6, 7).collision(u64::MAX, 9);
    world.add(Body::fixed().at(xy::<D>(-5.0, 1.0)).shape(Shape::ball(1.0).sensor(true).filter(filter)))?;

    let water = Fluid::new(2.0, 1.0).gravity(xy::<D>(0.0, -9.0)).current(xy::<D>(0.2, 0.0));
    world.add(Body::fixed().at(xy::<D>(-15.0, 2.0)).shape(cube(2.0).fluid(water)))?;
    world.add(crate_at(-15.0, 4.5))?;

    let belt = Shape::cuboid(D::point([3.0, 0.1, 3.0])).one_way(xy::<D>(0.0, 1.0)).surface_velocity(xy::<D>(0.5, 0.0));
    world.add(Body::kinematic().at(xy::<D>(-30.0, 2.0)).shape(belt).user_data(LIFT))?;
    world.add(crate_at(-31.0, 2.6))?;

    world.add(Body::fixed().at(xy::<D>(-40.0, 5.0)).shape(cube(1.0)))?;
    world.add(crate_at(-40.0, 5.5).gravity_scale(0.0).can_sleep(false).tag(GHOST).user_data(PHANTOM)).map(drop)
}

fn add_joints<D: Space>(world: &mut World<D>, ground: BodyId) -> Result<(), Error> {
    for kind in 0..10u8 {
        let x = 30.0 + 3.0 * f32::from(kind);
        let (at, above, up) = (xy::<D>(x, 5.0), xy::<D>(x + 0.5, 7.0), xy::<D>(0.0, 1.0));
        let body = Body::dynamic().at(at).shape(cube(0.5)).user_data(if kind == 0 { SPINNER } else { 0 });
        let body = world.add(body)?;
        let joint = match kind {
            0 => Joint::revolute(ground, body, at).motor(SPINNER_SPEED, 1e4),
            1 => Joint::weld(ground, body, above).break_force(1e5).break_torque(2e5),
            2 => Joint::prismatic(ground, body, at, up).limits(-1.0, 1.0),
            3 => Joint::distance(ground, body, above, at).spring(2.0, 0.1),
            4 => Joint::spherical(ground, body, above).collide(true),
            5 => Joint::wheel(ground, body, at, up),
            6 => Joint::target(ground, body, at, 500.0),
            7 => Joint::gear(ground, body, 2.0).collide(true),
            8 => Joint::pulley(ground, body, [xy::<D>(x, 0.0), at], [above; 2], 1.5),
            _ => Joint::generic(ground, body, Pose::at(at)).drive(JointAxis::Y, Drive::free().servo(0.5, 100.0)),
        };
        world.add(joint.tag(Tag::new(300)).user_data(kind.into()))?;
    }
    Ok(())
}

fn add_compounds<D: Space>(world: &mut World<D>) -> Result<(), Error> {
    let (spare, team) = (world.add(Group::new())?, world.add(Group::new().ignore(true))?);
    let squad = world.add(Group::new().parent(team))?;
    world.remove(spare);

    let mut arm = Compound::new().tag(Tag::new(2)).user_data(2);
    let limb = |y| Body::dynamic().at(xy::<D>(70.0, y)).shape(Shape::capsule(0.4, 0.2).group(squad)).group(team);
    let (upper, lower) = (arm.add_body(limb(2.0)), arm.add_body(limb(1.0)));
    arm.add_joint(Joint::revolute(upper, lower, xy::<D>(70.0, 1.5)).limits(-1.0, 1.0));
    let mut doll = Compound::new().group(team).user_data(1);
    _ = doll.add_compound(arm);
    let spare = world.add(Compound::new())?;
    world.add(doll)?;
    world.remove(spare);
    Ok(())
}

/// All that a world holds and that stepping does not change.
pub fn inventory<D: Space>(world: &World<D>) -> Vec<String> {
    let tags = |has: &dyn Fn(Tag) -> bool| (0..=300).filter(|&tag| has(Tag::new(tag))).collect::<Vec<_>>();
    let bodies = world.bodies().map(|body| {
        let labels = (body.id(), body.user_data(), tags(&|tag| body.has_tag(tag)), body.group(), body.compound());
        let drift = (
            body.linear_damping(),
            body.angular_damping(),
            body.gravity_scale(),
            body.given_mass(),
            body.given_center_of_mass(),
            body.given_inertia(),
        );
        let flags = (body.body_type(), body.locks(), body.is_bullet(), body.can_sleep());
        format!("{:?}", (labels, drift, flags, Vec::from_iter(body.shapes()), Vec::from_iter(body.joints())))
    });
    let shapes = world.shapes().map(|shape| {
        let labels = (shape.id(), shape.user_data(), tags(&|tag| shape.has_tag(tag)), shape.group(), shape.body());
        let surface = (shape.material(), shape.surface_velocity(), shape.one_way(), shape.density());
        let roles = (shape.is_sensor(), shape.fluid(), shape.filter());
        format!("{:?}", (labels, surface, roles, shape.local_pose(), shape.geometry().describe()))
    });
    let joints = world.joints().map(|joint| {
        let labels = (joint.id(), joint.user_data(), tags(&|tag| joint.has_tag(tag)), joint.compound());
        let drives = [JointAxis::Angle, JointAxis::Travel, JointAxis::Y].map(|axis| joint.drive(axis).ok());
        let strength = (joint.break_force(), joint.break_torque(), joint.collides());
        format!("{:?}", (labels, joint.joint_type(), joint.bodies(), drives, strength, joint.ratio(), joint.sheaves()))
    });
    let compounds = world.compounds().map(|compound| {
        let labels = (compound.id(), compound.user_data(), tags(&|tag| compound.has_tag(tag)), compound.group());
        format!("{:?}", (labels, compound.parent(), Vec::from_iter(compound.bodies())))
    });
    let characters = world.characters().map(|walker| {
        let legs = (walker.up(), walker.max_slope(), walker.step_height(), walker.snap_distance());
        format!("{:?}", (walker.id(), walker.body(), legs, walker.mass(), walker.push_force(), walker.is_grounded()))
    });
    let groups = world.groups().map(|group| format!("{group:?}"));
    let whole = format!("{:?}", (world.settings(), world.steps()));
    bodies.chain(shapes).chain(joints).chain(compounds).chain(characters).chain(groups).chain([whole]).collect()
}
