//! A run of the playground, with every query in each step, as one number.

use crate::cast::Cast;
use crate::level::Level;
use crate::playground::{Stage, playground, point, props};
use scruff::{Dim, Error, Geometry, Hit, Movement, Pose, QueryFilter, ShapeId, StepReport, World};
use scruff_math::{Linear, Vect};

const STEPS: usize = 100;
const DT: f32 = 1.0 / 60.0;

#[derive(Default)]
struct Digest(u64);

impl Digest {
    fn word(&mut self, word: u64) {
        self.0 = (self.0 ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29);
    }

    fn finding<D: Dim>(&mut self, shape: ShapeId, number: f32, vectors: [D::Point; 2]) {
        self.word(shape.to_bits() ^ u64::from(number.to_bits()) << 32);
        for vector in vectors.map(D::vector_in) {
            vector.as_ref().iter().for_each(|number| self.word(number.to_bits().into()));
        }
    }

    fn hit<D: Dim>(&mut self, hit: &Hit<D>) {
        self.word(hit.face.into());
        self.finding::<D>(hit.shape, hit.fraction, [hit.point, hit.normal]);
    }

    fn queries<D: Dim>(&mut self, world: &World<D>, from: Vect<D>, probe: &Geometry<D>) -> Result<(), Error> {
        let (travel, all) = (point::<D>(1.0, -9.0, 0.0), QueryFilter::new);
        let firsts = [world.cast_ray(from, travel, all())?, world.cast_shape(probe, Pose::at(from), travel, all())?];
        world.cast_ray_all(from, travel, all())?.iter().chain(firsts.iter().flatten()).for_each(|hit| self.hit(hit));
        self.word(world.cast_ray_any(from, travel * 0.5, all())?.into());

        let low = from + travel * 0.6;
        let overlaps = [
            world.shapes_at_point(low, all())?,
            world.overlap_ball(low, 1.0, all())?,
            world.overlap_box(low, Vect::<D>::splat(1.0), all())?,
            world.overlap_shape(probe, Pose::at(low), all())?,
        ];
        overlaps.iter().flatten().for_each(|shape| self.word(shape.to_bits()));
        if let Some(nearest) = world.closest_point(from, 20.0, all())? {
            self.finding::<D>(nearest.shape, nearest.distance, [nearest.point, nearest.normal]);
            for &other in overlaps[1].iter().filter(|&&other| other != nearest.shape) {
                if let Some(apart) = world.distance(nearest.shape, other)? {
                    self.finding::<D>(other, apart.distance, apart.points);
                }
            }
        }
        Ok(())
    }

    fn step<D: Dim>(&mut self, world: &World<D>) {
        for event in world.events() {
            self.finding::<D>(
                event.shapes()[1],
                event.speed(),
                [event.point(), event.normal()].map(|vector| vector.unwrap_or(Vect::<D>::zero().into())),
            );
        }
        world.status_events().iter().for_each(|event| self.word(event.status() as u64));
        self.word(world.state_hash());
    }
}

/// Every step's state, events and answers to queries, as one number. `watch` sees each step.
pub fn digest<D: Stage>(
    threads: usize,
    baseline_simd: bool,
    mut watch: impl FnMut(&World<D>, &StepReport),
) -> Result<u64, Error> {
    let (mut world, walker) = playground::<D>()?;
    let (cast, level) = (Cast::new(&mut world)?, Level::new(&mut world)?);
    world.set_threads(threads);
    world.set_baseline_simd(baseline_simd);
    let (probes, mut digest) = (props::<D>()?, Digest::default());
    for (step, probe) in (0..STEPS).zip(probes.iter().filter(|probe| probe.is_convex()).cycle()) {
        let movement = world.character_mut(walker)?.move_by(point::<D>(0.05, -0.05, 0.01), DT)?;
        let crowd = cast.act(&mut world, DT)?;
        crowd.iter().chain([&movement]).flat_map(Movement::hits).for_each(|hit| digest.hit(hit));
        level.act(&mut world)?;
        let report = world.step(DT)?;
        watch(&world, &report);
        digest.step(&world);
        digest.queries(&world, point::<D>(0.3 * step as f32 - 15.0, 6.0, 0.1), probe)?;
    }
    Ok(digest.0)
}
