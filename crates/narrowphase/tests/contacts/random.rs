//! Seeded poses, against the distances and depths that `scruff-geom` finds from support points alone.

use crate::kit::*;
use fastrand::Rng;
use scruff_geom::{Geometry, query};
use scruff_math::prelude::*;
use scruff_math::{Ang, Pose, Simd, Vect};
use scruff_narrowphase::{Manifold, PairCache};

fn kinds<S: Kit>(rng: &mut Rng) -> Vec<Geometry<S>> {
    let mut kinds = S::convex_kinds();
    kinds.extend([
        rock(rng, 6),
        rock(rng, 24),
        rock(rng, 90),
        rock::<S>(rng, 12).rounded(0.05).unwrap(),
        cuboid(1.5, 0.03, 0.2),
    ]);
    kinds
}

fn distance<S: Kit>(a: &Geometry<S>, pose_a: &Pose<S>, b: &Geometry<S>, pose_b: &Pose<S>) -> query::Closest<S> {
    query::closest(a, pose_a, b, pose_b, f32::INFINITY).unwrap()
}

/// A pose of `b` that is about `gap` from `a`. One in three is nearly aligned with `a`.
fn near<S: Kit>(rng: &mut Rng, a: &Geometry<S>, pose_a: &Pose<S>, b: &Geometry<S>, gap: f32) -> Pose<S> {
    let wobble = S::rotation_from_turn(random::<Ang<S>>(rng) * [0.0, 1e-3, 0.05][rng.usize(..3)]);
    let rotation = if rng.u8(..3) == 0 { pose_a.rotation * wobble } else { random_rotation::<S>(rng) };
    let mut pose = Pose::new(pose_a.position + random::<Vect<S>>(rng), rotation);
    let closest = distance(a, pose_a, b, &pose);
    pose.position += closest.normal * (gap - closest.distance);
    pose
}

/// Checks that the manifolds, or else the bound, agree with the true distance, and that every point is on both shapes.
fn check<S: Kit>(bench: &mut Bench<S>, a: &Geometry<S>, pose_a: Pose<S>, b: &Geometry<S>, pose_b: Pose<S>) {
    let truth = distance(a, &pose_a, b, &pose_b).distance;
    let manifolds = bench.pair(a, pose_a, b, pose_b);
    let label = || format!("{} and {} are {truth} apart: {manifolds:?}", a.name(), b.name());
    let Some(manifold) = manifolds.first() else {
        return assert!(
            truth > SPECULATIVE - 1e-4 && bench.bound <= truth + 1e-4,
            "bound {}, {}",
            bench.bound,
            label()
        );
    };
    let tolerance = 1.01 * SLOP + 0.002 * truth.abs();
    assert!((deepest(&manifolds) - truth).abs() <= tolerance, "{}", label());
    assert!(truth <= SPECULATIVE + 1e-3 && (manifold.normal.length() - 1.0).abs() < 1e-5, "{}", label());
    for point in manifold.points() {
        // Where a rounded surface slopes, the point is under its core and so a little inside.
        for (shape, pose, side) in [(a, &pose_a, -0.5), (b, &pose_b, 0.5)] {
            let off = query::closest_point(shape, pose, point.position + manifold.normal * (side * point.separation));
            assert!(
                (truth.at_most(0.0) - 0.05..2.0 * SLOP).contains(&off.distance),
                "a point is {} off: {}",
                off.distance,
                label()
            );
        }
    }
    // Moving out along the normal by the depth must clear the overlap.
    let cleared = Pose::new(pose_b.position - manifold.normal * deepest(&manifolds).at_most(0.0), pose_b.rotation);
    assert!(distance(a, &pose_a, b, &cleared).distance > -SLOP, "{}", label());
}

fn hills<S: Kit>(rng: &mut Rng) -> Geometry<S> {
    S::profile(&(0..20u8).map(|i| [0.3 * f32::from(i) - 3.0, 0.15 * rng.f32()]).collect::<Vec<_>>())
}

fn check_on_terrain<S: Kit>(rng: &mut Rng, terrain: &Geometry<S>) {
    let (mut bench, origin) = (Bench::default(), Pose::default());
    for shape in &kinds::<S>(rng) {
        for _ in 0..600 {
            let mut pose = Pose::new(random::<Vect<S>>(rng) + at::<S>(0.0, 4.0, 0.0), random_rotation::<S>(rng));
            let fall = at::<S>(0.0, -6.0, 0.0);
            let landing = query::cast_shape(shape, &pose, fall, terrain, &origin, 1.0, 0.0).unwrap();
            pose.position += fall * landing.fraction + at::<S>(0.0, 0.02 * rng.f32() - 0.01, 0.0);
            let (truth, manifolds) =
                (distance(terrain, &origin, shape, &pose).distance, bench.pair(terrain, origin, shape, pose));
            let label = format!("{} is {truth} over {}: {pose:?} {manifolds:?}", shape.name(), terrain.name());
            assert!(manifolds.len() <= 8 && bench.bound <= truth.at_least(0.0) + 1e-4, "{label}");
            // Corners that do not yet touch may go unreported.
            assert!(
                deepest(&manifolds) >= truth - SLOP && (deepest(&manifolds) <= truth + SLOP || truth > 0.0),
                "{label}"
            );
        }
    }
}

#[test]
fn depths_on_a_bumpy_heightfield_are_true() {
    let mut rng = Rng::with_seed(5);
    for roughness in [0.02, 0.25] {
        let heights: Vec<_> = (0..400).map(|_| roughness * rng.f32()).collect();
        check_on_terrain(&mut rng, &Geometry::heightfield(&heights, 20, [6.0, 6.0]).unwrap());
    }
}

in_both_spaces! {
    fn depths_and_normals_are_true<S>() {
        let (mut rng, mut bench) = (Rng::with_seed(1), Bench::default());
        let kinds = kinds::<S>(&mut rng);
        for (a, b) in kinds.iter().flat_map(|a| kinds.iter().map(move |b| (a, b))) {
            for round in 0..300 {
                let pose_a = Pose::new(random(&mut rng), random_rotation::<S>(&mut rng));
                let gap = [0.06 * rng.f32() - 0.02, 0.3 * rng.f32() - 0.2][round % 4 / 3];
                let pose_b = near(&mut rng, a, &pose_a, b, gap);
                // Any bits are safe, and those that name some feature are the likeliest to mislead.
                bench.cache = PairCache([0, rng.u64(..), rng.u64(..) & 0x3_0001_000f][round % 3]);
                check(&mut bench, a, pose_a, b, pose_b);
            }
        }
    }

    fn a_warm_cache_follows_a_moving_pair<S>() {
        let (mut rng, mut bench, origin) = (Rng::with_seed(2), Bench::default(), Pose::default());
        for _ in 0..60 {
            let [a, b] = [0; 2].map(|_| if rng.bool() { rock::<S>(&mut rng, 16) } else { cuboid(0.4, 0.2, 0.3) });
            let (mut pose, spin) = (near(&mut rng, &a, &origin, &b, 0.0), random::<Ang<S>>(&mut rng) * 0.02);
            let drift = random::<Vect<S>>(&mut rng) * 0.01;
            for _ in 0..100 {
                pose = Pose::new(pose.position + drift, (S::rotation_from_turn(spin) * pose.rotation).normalized());
                let closest = distance(&a, &origin, &b, &pose);
                pose.position -= closest.normal * (closest.distance + 0.002);
                check(&mut bench, &a, origin, &b, pose);
            }
        }
    }

    fn depths_on_hills_are_true<S>() {
        let mut rng = Rng::with_seed(3);
        let terrain = hills::<S>(&mut rng);
        check_on_terrain(&mut rng, &terrain);
    }

    fn instructions_and_reused_scratch_change_nothing<S>() {
        let (mut rng, mut reused, origin) = (Rng::with_seed(4), Bench::default(), Pose::default());
        let (kinds, terrain) = (kinds::<S>(&mut rng), hills::<S>(&mut rng));
        for _ in 0..1500 {
            let (a, b) = (kinds.get(rng.usize(..=kinds.len())).unwrap_or(&terrain), &kinds[rng.usize(..kinds.len())]);
            let (pose, mut fresh) = (near(&mut rng, a, &origin, b, -0.005), Bench::default());
            fresh.scratch.set_simd(Simd::BASELINE);
            reused.cache = fresh.cache;
            assert_eq!(fresh.pair(a, origin, b, pose), reused.pair(a, origin, b, pose));
            assert_eq!((fresh.cache, fresh.bound), (reused.cache, reused.bound));
        }
    }

    fn the_order_of_neighbours_changes_nothing<S>() {
        let (mut rng, mut bench, mut touching) = (Rng::with_seed(7), Bench::default(), 0);
        let (kinds, block) = (kinds::<S>(&mut rng), cuboid::<S>(0.5, 0.5, 0.5));
        let anywhere = |rng: &mut Rng| Pose::new(random::<Vect<S>>(rng) * 0.6, random_rotation::<S>(rng));
        for _ in 0..3000 {
            let mut heap: Level<S> = (0..4).map(|_| (block.clone(), anywhere(&mut rng))).collect();
            let (shape, pose) = (&kinds[rng.usize(..kinds.len())], anywhere(&mut rng));
            let forwards = bench.level(&heap, shape, pose);
            heap.reverse();
            assert_eq!(Vec::from_iter(bench.level(&heap, shape, pose).into_iter().rev()), forwards);
            touching += forwards.len();
        }
        assert!(touching > 3000);
    }

    fn absurd_poses_do_not_panic<S>() {
        let (mut rng, mut bench) = (Rng::with_seed(6), Bench::default());
        let mut kinds = kinds::<S>(&mut rng);
        kinds.extend(S::own_floors().into_iter().chain([hills::<S>(&mut rng)]));
        for (a, b) in kinds.iter().flat_map(|a| kinds.iter().map(move |b| (a, b))) {
            for value in [f32::NAN, f32::INFINITY, 1e30, 1e-40] {
                let spoiled = Pose::new(Linear::zero(), Rotation::from_parts(Linear::splat(value)));
                for pose in [Pose::at(Linear::splat(value)), spoiled] {
                    let manifolds = bench.pair(a, Pose::default(), b, pose);
                    assert!(bench.bound >= 0.0 && manifolds.iter().all(|manifold: &Manifold<S>| manifold.count > 0));
                }
            }
        }
    }
}
