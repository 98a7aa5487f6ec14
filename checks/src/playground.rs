//! A world with something of everything.

use scruff::{
    Answer, Body, BodyId, Character, CharacterId, D2, D3, Dim, Drive, Error, Fluid, Geometry, GeometryError, Joint,
    JointAxis, Pose, PreListener, Shape, Tag, World,
};
use scruff_math::{Ang, Linear, Vect, sin};

/// A pre listener lets shots through what has this tag.
const CURTAIN: Tag = Tag::new(0);

/// The point `(x, y, z)`. In 2D, z is dropped.
pub fn point<D: Dim>(x: f32, y: f32, z: f32) -> Vect<D> {
    Linear::from_fn(|axis| [x, y, z][axis])
}

/// The shapes that only one dimension has.
pub trait Stage: Dim {
    /// Level geometry that reaches 10 m each way.
    fn terrain() -> Vec<Shape<Self>>;
    /// Shapes for dynamic bodies.
    fn props() -> Result<Vec<Geometry<Self>>, GeometryError>;
}

fn hill(index: u32) -> f32 {
    0.4 * sin(1.3 * index as f32)
}

impl Stage for D2 {
    fn terrain() -> Vec<Shape<Self>> {
        vec![
            Shape::chain((0..=20).map(|index| [index as f32 - 10.0, hill(index)]), false),
            Shape::chain([[5.0, 0.5], [6.0, 1.2], [7.0, 0.5]], true),
        ]
    }

    fn props() -> Result<Vec<Geometry<Self>>, GeometryError> {
        Ok(vec![Geometry::polygon([[-0.4, -0.3], [0.4, -0.3], [0.4, 0.3], [0.0, 0.0], [-0.4, 0.3]])?])
    }
}

impl Stage for D3 {
    fn terrain() -> Vec<Shape<Self>> {
        let ramp = [[-10.0, 1.0, -3.0], [-10.0, 1.0, 3.0], [-5.0, 0.5, 3.0], [-5.0, 0.5, -3.0]];
        let heights: Vec<f32> = (0..121).map(hill).collect();
        vec![Shape::heightfield(&heights, 11, [20.0, 20.0]), Shape::mesh(ramp, [[0, 1, 2, 3]])]
    }

    fn props() -> Result<Vec<Geometry<Self>>, GeometryError> {
        Ok(vec![Geometry::cylinder(0.3, 0.3)?, Geometry::cone(0.35, 0.3)?, ring()?.decomposed()?])
    }
}

/// A lumpy ring of warped quads, of which one is missing.
fn ring() -> Result<Geometry<D3>, GeometryError> {
    let wave = |step: u32, steps: u32| {
        let angle = std::f32::consts::TAU * step as f32 / steps as f32;
        (sin(angle), sin(angle + std::f32::consts::FRAC_PI_2))
    };
    let vertices = (0..60).map(|i| {
        let ((z, x), (y, out), girth) = (wave(i / 6, 10), wave(i % 6, 6), 0.1 + 0.01 * sin(i as f32));
        [x * (0.25 + girth * out), girth * y, z * (0.25 + girth * out)]
    });
    let next = |i: u32| i / 6 * 6 + (i + 1) % 6;
    Geometry::mesh(vertices, (1..60).map(|i| [i, next(i), (next(i) + 6) % 60, (i + 6) % 60]))
}

/// One of each kind of solid, about 0.7 m across.
pub fn props<D: Stage>() -> Result<Vec<Geometry<D>>, GeometryError> {
    let mut random = fastrand::Rng::with_seed(3);
    let cuboid = Geometry::cuboid(point::<D>(0.35, 0.2, 0.25))?;
    let rock = Geometry::convex((0..14).map(|_| Vect::<D>::from_fn(|_| 0.7 * random.f32() - 0.35)))?;
    let round = [Geometry::ball(0.3)?, Geometry::capsule(0.2, 0.15)?, Geometry::ellipsoid(point::<D>(0.4, 0.2, 0.3))?];
    Ok([cuboid.rounded(0.05)?, cuboid, rock.rounded(0.05)?, rock].into_iter().chain(round).chain(D::props()?).collect())
}

/// Props fall on the terrain, into a pool and onto a conveyor, through a sensor. Some are shot.
fn add_falling_props<D: Stage>(world: &mut World<D>) -> Result<(), Error> {
    let mut random = fastrand::Rng::with_seed(7);
    let block = |x, y| Shape::cuboid(point::<D>(3.0, 1.0, 3.0)).at(point::<D>(x, y, 0.0));
    let pool = block(14.0, 0.0).fluid(Fluid::WATER.current(point::<D>(0.3, 0.0, 0.0)));
    let conveyor = block(-14.0, 0.0).surface_velocity(point::<D>(1.0, 0.0, 0.0)).one_way(point::<D>(0.0, 1.0, 0.0));
    let bed = Shape::half_space(point::<D>(0.0, 1.0, 0.0)).at(point::<D>(0.0, -2.0, 0.0));
    world.add(Body::fixed().shapes(D::terrain()).shapes([pool, conveyor, bed, block(0.0, 2.0).sensor(true)]))?;

    for (index, prop) in props::<D>()?.into_iter().cycle().take(96).enumerate() {
        let shape =
            Shape::new(prop).restitution(0.2 * (index % 3) as f32).rolling_resistance(0.02 * (index % 7) as f32);
        let place = point::<D>((index % 32) as f32 - 16.0, 2.0 + (index / 32) as f32, 0.2 * random.f32());
        let spin = D::spin_out(Ang::<D>::from_fn(|_| 8.0 * random.f32() - 4.0));
        let velocity = point::<D>(0.0, if index % 11 == 0 { -90.0 } else { 0.0 }, 0.0);
        world.add(
            Body::dynamic()
                .at(place)
                .velocity(velocity)
                .angular_velocity(spin)
                .bullet(index % 2 == 0)
                .shape(shape.density(0.6)),
        )?;
    }
    Ok(())
}

/// A prop sinks through a fluid of each shape, of which every other is dynamic. All float in a sea.
fn add_fluids<D: Stage>(world: &mut World<D>) -> Result<(), Error> {
    let sea =
        Shape::half_space(point::<D>(-1.0, 0.0, 0.0)).fluid(Fluid::new(0.2, 1.0).gravity(point::<D>(1.0, -9.0, 0.0)));
    world.add(Body::fixed().at(point::<D>(50.0, 0.0, 0.0)).shape(sea))?;
    let props = props::<D>()?;
    for (index, medium) in props.iter().enumerate() {
        let place = point::<D>(50.0 + 3.0 * index as f32, 0.0, 0.0);
        let drop = Shape::new(medium.clone()).scaled(Vect::<D>::splat(3.0)).fluid(Fluid::WATER);
        world.add(if index % 2 == 0 { Body::fixed() } else { Body::dynamic() }.at(place).shape(drop))?;
        let immersed = Shape::new(props[(index + 1) % props.len()].clone()).density(1.5);
        world.add(Body::dynamic().at(place + point::<D>(0.3, 1.0, 0.1)).shape(immersed))?;
    }
    Ok(())
}

/// Each prop is shot through a sensor and a curtain at a dynamic plate, and another is hit by a kinematic bat.
fn add_fast_bodies<D: Stage>(world: &mut World<D>) -> Result<(), Error> {
    world.listen_pre(PreListener::new(None).between(CURTAIN, Tag::ANY_BODY), |_, _| Some(Answer::Ignore));
    let plate = || Shape::cuboid(point::<D>(0.02, 1.0, 1.0));
    for (index, prop) in props::<D>()?.into_iter().enumerate() {
        let at = |x| point::<D>(x, 30.0 + 3.0 * index as f32, 0.0);
        let floating = |x| Body::dynamic().at(at(x)).gravity_scale(0.0).linear_damping(6.0);
        world.add(floating(0.0).velocity(point::<D>(200.0, 0.0, 0.0)).bullet(true).shape(Shape::new(prop.clone())))?;
        world.add(Body::fixed().at(at(1.0)).shape(plate().sensor(true)))?;
        world.add(Body::fixed().at(at(1.7)).shape(plate().tag(CURTAIN)))?;
        world.add(floating(2.5).shape(plate().density(20.0)))?;
        world.add(Body::kinematic().at(at(-2.0)).velocity(point::<D>(-60.0, 0.0, 0.0)).shape(plate()))?;
        world.add(floating(-4.5).asleep(true).shape(Shape::new(prop)))?;
    }
    Ok(())
}

/// Chains of one topology swing side by side, and so share lanes.
fn add_lanterns<D: Stage>(world: &mut World<D>) -> Result<(), Error> {
    for x in [-40.0, -43.0, -46.0] {
        let mut above = world.add(Body::fixed())?;
        for (y, mass) in [(20.0, 1.0), (19.0, 1.0), (18.0, -x)] {
            let link = Body::dynamic().at(point::<D>(x, y - 0.5, 0.0)).velocity(point::<D>(mass / 40.0, 0.0, 0.1));
            let link = world.add(link.shape(Shape::cuboid(point::<D>(0.1, 0.4, 0.2))).mass(mass))?;
            world.add(Joint::spherical(std::mem::replace(&mut above, link), link, point::<D>(x, y, 0.0)))?;
        }
    }
    Ok(())
}

/// Joins two bodies at an anchor.
type MakeJoint<'a, D> = &'a dyn Fn(BodyId, BodyId, Vect<D>) -> Joint<D>;

/// Two boxes hang by each kind of joint from a moving beam.
fn add_joints<D: Dim>(world: &mut World<D>) -> Result<(), Error> {
    let beam = world.add(Body::kinematic().velocity(point::<D>(0.2, 0.0, 0.1)))?;
    let (up, across) = (point::<D>(0.0, 1.0, 0.0), point::<D>(1.0, 0.0, 0.0));
    let kinds: [MakeJoint<D>; 13] = [
        &|a, b, at| Joint::weld(a, b, at),
        &|a, b, at| Joint::weld(a, b, at).break_force(3.0),
        &|a, b, at| Joint::revolute(a, b, at).limits(-0.5, 0.5).motor(1.0, 0.2),
        &|a, b, at| Joint::prismatic(a, b, at, up + across).limits(-0.4, 0.4),
        &|a, b, at| Joint::distance(a, b, at + up, at).spring(2.0, 0.1),
        &|a, b, at| Joint::revolute(a, b, at).spring_damper(4.0, 0.1),
        &|a, b, at| Joint::spherical(a, b, at).drive(JointAxis::Angle, Drive::free().limits(-0.3, 0.3)),
        &|a, b, at| Joint::wheel(a, b, at, up).motor(3.0, 1.0),
        &|a, b, at| Joint::target(a, b, at, 20.0),
        &|a, b, at| {
            Joint::revolute(a, b, at).drive(JointAxis::Angle, Drive::free().force(0.5).damping(0.1).armature(0.2))
        },
        &|a, b, _| Joint::gear(a, b, 2.0),
        &|a, b, at| Joint::pulley(a, b, [at, at + across], [at + up, at + up + across], 1.5),
        &|a, b, at| {
            Joint::generic(a, b, Pose::at(at))
                .drive(JointAxis::Y, Drive::locked())
                .drive(JointAxis::TurnZ, Drive::free().servo(0.5, 9.0))
        },
    ];
    for (index, kind) in kinds.into_iter().enumerate() {
        let mut holder = beam;
        for link in 0..2 {
            let anchor = point::<D>(4.0 * index as f32 - 20.0 + link as f32, 12.0, 0.0);
            let body =
                Body::dynamic().at(anchor + point::<D>(0.5, 0.1, 0.1)).shape(Shape::cuboid(point::<D>(0.4, 0.2, 0.3)));
            let body = world.add(body)?;
            world.add(kind(holder, body, anchor))?;
            if index == 5 && link == 1 {
                world.add(Joint::mimic(body, holder, -0.5, 0.0))?;
            }
            holder = body;
        }
    }
    Ok(())
}

/// Limp limbs that tumble onto the bed, which the iterative solver takes, and a stack under a load, which it does not.
fn add_limbs_and_load<D: Dim>(world: &mut World<D>) -> Result<(), Error> {
    let block = |x, y| Body::dynamic().at(point::<D>(x, y, 0.0)).shape(Shape::cuboid(point::<D>(0.25, 0.25, 0.25)));
    let trunk = world.add(block(-36.0, -1.0))?;
    for (side, reach) in [(-1.0, f32::INFINITY), (1.0, 0.4)] {
        let limb = world.add(block(-36.0 + 0.6 * side, -1.0 + 0.3 * side))?;
        let joint = Joint::spherical(trunk, limb, point::<D>(-36.0 + 0.3 * side, -1.0, 0.1));
        world.add(if reach.is_finite() { joint.limits(-reach, reach) } else { joint })?;
    }
    for (level, mass) in [(0.0, 1.0), (1.0, 1.0), (2.0, 1000.0)] {
        world.add(block(-42.0 + 0.02 * level, 0.51 * level - 1.75).mass(mass))?;
    }
    Ok(())
}

/// A driven tree that lands on the bed and kicks, which is stepped in joint space.
fn add_robot<D: Dim>(world: &mut World<D>) -> Result<(), Error> {
    let at = |x: f32, y| point::<D>(x - 33.0, y, 0.1 * x);
    let trunk = world.add(Body::dynamic().at(at(0.0, -0.8)).shape(Shape::cuboid(point::<D>(0.6, 0.1, 0.3))))?;
    let limbs = [-0.5, 0.0, 0.5].map(|x| Body::dynamic().at(at(x, -1.2)).shape(Shape::capsule(0.2, 0.08)));
    let [left, middle, right] = limbs.map(|limb| world.add(limb));
    let piston = Drive::free().limits(-0.1, 0.1).spring_damper(20.0, 0.5).armature(0.01);
    world.add(Joint::revolute(trunk, left?, at(-0.5, -0.9)).motor(4.0, 0.5))?;
    world.add(
        Joint::prismatic(middle?, trunk, at(0.0, -0.9), point::<D>(0.0, 1.0, 0.0)).drive(JointAxis::Travel, piston),
    )?;
    world.add(Joint::revolute(trunk, right?, at(0.5, -0.9)).limits(-0.6, 0.6).servo(0.4, 0.3))?;
    Ok(())
}

/// The world, and a character that stands before a step.
pub fn playground<D: Stage>() -> Result<(World<D>, CharacterId), Error> {
    let mut world = World::<D>::new();
    add_falling_props(&mut world)?;
    add_fluids(&mut world)?;
    add_fast_bodies(&mut world)?;
    add_lanterns(&mut world)?;
    add_joints(&mut world)?;
    add_limbs_and_load(&mut world)?;
    add_robot(&mut world)?;
    let stair = |x, y| Shape::cuboid(point::<D>(1.0, 0.1, 1.0)).at(point::<D>(x, y, 0.0));
    world.add(Body::fixed().shapes([stair(-4.0, 0.7), stair(-2.4, 0.85)]))?;
    world.add(Body::dynamic().at(point::<D>(-30.0, -1.7, 0.0)).shape(Shape::ball(0.3)))?;
    let walker = world.add(Character::new(Shape::capsule(0.4, 0.3)).at(point::<D>(-4.2, 1.6, 0.0)))?;
    Ok((world, walker))
}
