//! The world, and the digest of its run.

use scruff::{
    Body, BodyId, Character, D2, D3, Dim, Drive, Error, Fluid, Geometry, Joint, JointAxis, Pose, QueryFilter, Shape,
    World,
};
use scruff_math::{Ang, Linear, Vect, sin};

const STEPS: usize = 100;
const DT: f32 = 1.0 / 60.0;

/// The point `(x, y, z)`. In 2D, z is dropped.
pub fn point<D: Dim>(x: f32, y: f32, z: f32) -> Vect<D> {
    Linear::from_fn(|axis| [x, y, z][axis])
}

/// The shapes that only one dimension has.
pub trait Stage: Dim {
    /// Level geometry that reaches 10 m each way.
    fn terrain() -> Vec<Shape<Self>>;
    /// Shapes for dynamic bodies.
    fn props() -> Vec<Shape<Self>>;
}

fn hill(index: u32) -> f32 {
    0.4 * sin(1.3 * index as f32)
}

impl Stage for D2 {
    fn terrain() -> Vec<Shape<Self>> {
        vec![Shape::chain((0..=20).map(|index| [index as f32 - 10.0, hill(index)]), false)]
    }

    fn props() -> Vec<Shape<Self>> {
        vec![Shape::polygon([[-0.4, -0.3], [0.4, -0.3], [0.4, 0.3], [0.0, 0.0], [-0.4, 0.3]])]
    }
}

impl Stage for D3 {
    fn terrain() -> Vec<Shape<Self>> {
        let ramp = [[-10.0, 1.0, -3.0], [-10.0, 1.0, 3.0], [-5.0, 0.5, 3.0], [-5.0, 0.5, -3.0]];
        let heights: Vec<f32> = (0..121).map(hill).collect();
        vec![Shape::heightfield(&heights, 11, [20.0, 20.0]), Shape::mesh(ramp, [[0, 1, 2, 3]])]
    }

    fn props() -> Vec<Shape<Self>> {
        vec![Shape::cylinder(0.3, 0.3), Shape::cone(0.35, 0.3)]
    }
}

fn props<D: Stage>(random: &mut fastrand::Rng) -> Vec<Shape<D>> {
    let cuboid = Shape::cuboid(point::<D>(0.35, 0.2, 0.25));
    let rock = Shape::convex((0..14).map(|_| Vect::<D>::from_fn(|_| 0.7 * random.f32() - 0.35)));
    let round = [
        Shape::ball(0.3).restitution(0.6),
        Shape::capsule(0.2, 0.15).rolling_resistance(0.05),
        Shape::ellipsoid(point::<D>(0.4, 0.2, 0.3)),
    ];
    [cuboid.clone(), cuboid.rounded(0.05), rock].into_iter().chain(round).chain(D::props()).collect()
}

/// Props fall on the terrain, into a pool and onto a conveyor, through a sensor. Some are shot.
fn add_falling_props<D: Stage>(world: &mut World<D>) -> Result<(), Error> {
    let mut random = fastrand::Rng::with_seed(7);
    let block = |x, y| Shape::cuboid(point::<D>(3.0, 1.0, 3.0)).at(point::<D>(x, y, 0.0));
    let pool = block(14.0, 0.0).fluid(Fluid::WATER.current(point::<D>(0.3, 0.0, 0.0)));
    let conveyor = block(-14.0, 0.0).surface_velocity(point::<D>(1.0, 0.0, 0.0)).one_way(point::<D>(0.0, 1.0, 0.0));
    let bed = Shape::half_space(point::<D>(0.0, 1.0, 0.0)).at(point::<D>(0.0, -2.0, 0.0));
    world.add(Body::fixed().shapes(D::terrain()).shapes([pool, conveyor, bed, block(0.0, 2.0).sensor(true)]))?;

    for (index, shape) in props::<D>(&mut random).into_iter().cycle().take(96).enumerate() {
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

/// Joins two bodies at an anchor.
type MakeJoint<'a, D> = &'a dyn Fn(BodyId, BodyId, Vect<D>) -> Joint<D>;

/// Two boxes hang by each kind of joint from a moving beam.
fn add_joints<D: Dim>(world: &mut World<D>) -> Result<(), Error> {
    let beam = world.add(Body::kinematic().velocity(point::<D>(0.2, 0.0, 0.1)))?;
    let (up, across) = (point::<D>(0.0, 1.0, 0.0), point::<D>(1.0, 0.0, 0.0));
    let kinds: [MakeJoint<D>; 10] = [
        &|a, b, at| Joint::weld(a, b, at).break_force(3.0),
        &|a, b, at| Joint::revolute(a, b, at).limits(-0.5, 0.5).motor(1.0, 0.2),
        &|a, b, at| Joint::prismatic(a, b, at, up + across).limits(-0.4, 0.4),
        &|a, b, at| Joint::distance(a, b, at + up, at).spring(2.0, 0.1),
        &|a, b, at| Joint::spherical(a, b, at),
        &|a, b, at| Joint::wheel(a, b, at, up).motor(3.0, 1.0),
        &|a, b, at| Joint::target(a, b, at, 20.0),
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
            holder = body;
        }
    }
    Ok(())
}

/// Every step's state, events and answers to queries, as one number.
pub fn digest<D: Stage>(threads: usize, baseline_simd: bool) -> Result<u64, Error> {
    let mut world = World::<D>::new();
    world.set_threads(threads);
    world.set_baseline_simd(baseline_simd);
    add_falling_props(&mut world)?;
    add_joints(&mut world)?;
    let walker = world.add(Character::new(Shape::capsule(0.4, 0.3)).at(point::<D>(-3.0, 1.6, 0.0)))?;
    let (probe, mut digest) = (Geometry::cuboid(point::<D>(0.3, 0.3, 0.3))?, 0u64);
    for step in 0..STEPS {
        world.character_mut(walker)?.move_by(point::<D>(0.05, -0.05, 0.01), DT)?;
        world.step(DT)?;

        let (from, travel, all) =
            (point::<D>(0.3 * step as f32 - 15.0, 6.0, 0.1), point::<D>(1.0, -9.0, 0.0), QueryFilter::new);
        let hits = world.cast_ray_all(from, travel, all())?.into_iter().chain(world.cast_shape(
            &probe,
            Pose::at(from),
            travel,
            all(),
        )?);
        let hits = hits.map(|hit| hit.shape.to_bits() ^ u64::from(hit.fraction.to_bits()) << 32);
        let near = world.overlap_ball(from + travel * 0.6, 1.0, all())?.into_iter().map(|shape| shape.to_bits());
        let events = world
            .events()
            .into_iter()
            .map(|event| event.shapes()[1].to_bits() ^ u64::from(event.speed().to_bits()) << 32);
        for word in hits.chain(near).chain(events).chain([world.state_hash()]) {
            digest = (digest ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29);
        }
    }
    Ok(digest)
}
