//! Overlaps that geometry gives exactly.

use super::super::{SubmersionScratch, submersion};
use super::oracle::{TestSpace, half_space, random_pose, random_vector, vector};
use super::{assert_near, overlap};
use crate::Geometry;
use fastrand::Rng;
use scruff_math::prelude::*;
use scruff_math::{D2, D3, Pose, Quat, Vec3};
use std::f32::consts::{FRAC_PI_2, PI};

fn at<S: Space>(position: [f32; 3]) -> Pose<S> {
    Pose::at(vector::<S>(position))
}

#[test]
fn a_level_raft_displaces_its_draught() {
    let (raft, pool) = (Geometry::<D3>::cuboid([2.0, 0.5, 1.0]).unwrap(), Geometry::cuboid([9.0, 2.0, 9.0]).unwrap());
    let wet = overlap(&raft, &at([1.0, 0.25, 0.0]), &pool, &at([0.0, -2.0, 0.0]));
    assert_eq!((wet.volume, wet.centroid, wet.waterplane), (2.0, Vec3::new(1.0, -0.125, 0.0), 8.0));
    assert_near(wet.waterplane_moment[1], 1.0, 1e-5, "moment");
    assert_near(wet.waterplane_spread.get(0, 0), 8.0 * 16.0 / 12.0, 1e-5, "spread");

    let over_the_edge = overlap(&raft, &at([9.0, 0.25, 0.0]), &pool, &at([0.0, -2.0, 0.0]));
    assert_eq!((over_the_edge.volume, over_the_edge.centroid[0], over_the_edge.waterplane), (1.0, 8.0, 4.0));
}

#[test]
fn caps_wedges_and_lenses_of_balls_are_exact() {
    let (ball, origin) = (Geometry::<D3>::ball(1.0).unwrap(), Pose::default());
    let cap = overlap(&ball, &at([0.0, 0.5, 0.0]), &half_space().geometry, &origin);
    assert_near(cap.volume, PI * 0.25 * 2.5 / 3.0, 1e-6, "cap");
    assert_near(cap.centroid[1], 0.5 - 0.675, 1e-6, "cap's centroid");
    let octant = overlap(&ball, &origin, &Geometry::cuboid([5.0; 3]).unwrap(), &at([-5.0; 3]));
    assert_near(octant.volume, PI / 6.0, 1e-6, "octant");
    assert_near((octant.centroid + Vec3::splat(0.375)).length(), 0.0, 1e-6, "octant's centroid");
    assert_near(octant.waterplane_spread.get(0, 0), PI / 16.0 - 0.25 + 0.375 * 0.375 * PI / 4.0, 1e-6, "spread");
    let lens = overlap(&ball, &origin, &Geometry::ball(2.0).unwrap(), &at([0.0, -2.0, 0.0]));
    assert_near(lens.volume, PI * 13.0 / 24.0, 1e-6, "lens");
    assert_near(lens.waterplane, PI * 15.0 / 16.0, 1e-6, "lens's waterplane");

    let disc = Geometry::<D2>::ball(1.0).unwrap();
    let lens = overlap(&disc, &Pose::default(), &disc, &at([1.0, 0.0, 0.0]));
    assert_near(lens.volume, 2.0 * PI / 3.0 - 0.75_f32.sqrt(), 1e-6, "lens of discs");
    assert_eq!(overlap(&disc, &at([0.0; 3]), &disc, &at([0.0; 3])).volume, PI);
}

#[test]
fn a_barrel_is_half_wet_lying_or_standing() {
    let (barrel, sea) = (Geometry::<D3>::cylinder(2.0, 1.0).unwrap(), half_space().geometry);
    for (angle, depth, waterplane) in [(0.0, 1.0, PI), (FRAC_PI_2, 4.0 / (3.0 * PI), 8.0)] {
        let pose = Pose::new(Vec3::zero(), Quat::from_scaled_axis(Vec3::axis(2) * angle));
        let wet = overlap(&barrel, &pose, &sea, &Pose::default());
        assert_near(wet.volume, 2.0 * PI, 1e-4, "volume");
        assert_near(wet.centroid[1], -depth, 1e-5, "centroid");
        assert_near(wet.waterplane, waterplane, 1e-3, "waterplane");
    }
}

/// Each side is worked out by clipping, and the whole by the formula for one plane.
fn adjacent_pools_add_up<S: TestSpace>() {
    let (pool, mut random) = (Geometry::<S>::cuboid(vector::<S>([8.0; 3])).unwrap(), Rng::with_seed(15));
    for solid in (0..20).flat_map(|_| S::samples(1.0)) {
        let position = random_vector::<S>(&mut random, 0.6);
        let pose = if random.bool() { random_pose(&mut random, position) } else { Pose::at(position) };
        let [left, right, whole] =
            [-8.0, 8.0, 0.0].map(|x| overlap(&solid.geometry, &pose, &pool, &at([x, -8.0, 0.0])));
        let is_exact = solid.is_flat || ["ball", "ellipsoid"].contains(&solid.name);
        let (sum, tolerance) = (left.joined(right), if is_exact { 2e-5 } else { 0.04 });
        assert_near(sum.volume, whole.volume, tolerance / 4.0, solid.name);
        assert_near((sum.centroid - whole.centroid).length() * whole.volume, 0.0, tolerance, solid.name);
        if is_exact {
            assert_near(sum.waterplane, whole.waterplane, tolerance, solid.name);
            let difference = sum.waterplane_spread - whole.waterplane_spread;
            difference.as_ref().iter().for_each(|&entry| assert_near(entry, 0.0, 5.0 * tolerance, solid.name));
        }
    }
}

#[test]
fn two_adjacent_pools_act_as_one() {
    adjacent_pools_add_up::<D2>();
    adjacent_pools_add_up::<D3>();
}

#[test]
fn a_rock_in_a_planets_ocean_floats_as_in_a_flat_sea() {
    let mut random = Rng::with_seed(17);
    for radius in [700.0, 1400.0, 20_000.0] {
        let planet = Geometry::<D3>::ball(radius).unwrap();
        for _ in 0..20 {
            // Its faces are bent as far as merging allows.
            let mut corner = |bits: usize| {
                Vec3::from_fn(|axis| (bits >> axis & 1) as f32 - 0.5) + random_vector::<D3>(&mut random, 3e-5)
            };
            let rock = Geometry::convex((0..8).map(&mut corner)).unwrap();
            let pose = random_pose(&mut random, Vec3::zero());
            let flat = overlap(&rock, &pose, &half_space().geometry, &Pose::default());
            let round = overlap(&rock, &pose, &planet, &at([0.0, -radius, 0.0]));
            assert_near(round.volume, flat.volume, 2e-3, "volume");
            assert_near((round.centroid - flat.centroid).length(), 0.0, 2e-3, "centroid");
            assert_near(round.waterplane_spread.trace(), flat.waterplane_spread.trace(), 5e-3, "spread");
        }
    }
}

#[test]
fn a_box_flush_with_its_pool_is_whole() {
    let (cube, mut random) = (Geometry::<D3>::cuboid([1.0, 2.0, 3.0]).unwrap(), Rng::with_seed(16));
    for _ in 0..100 {
        let pose = random_pose(&mut random, Vec3::splat(3.0));
        assert_near(overlap(&cube, &pose, &cube, &pose).volume, 48.0, 1e-4, "volume");
    }
}

#[test]
fn shapes_apart_hollow_or_lost_have_no_overlap() {
    let (up, scratch, origin) = (Vec3::axis(1), &mut SubmersionScratch::default(), Pose::default());
    let sheet = Geometry::mesh([[-1.0, 0.0, -1.0], [-1.0, 0.0, 1.0], [1.0, 0.0, 0.0]], [[0, 1, 2]]).unwrap();
    let spun = Pose::new(Vec3::zero(), Quat { xyz: Vec3::splat(f32::NAN), w: 1.0 });
    for (solid, medium) in D3::samples(1.0).iter().flat_map(|a| D3::samples(1.0).into_iter().map(move |b| (a, b))) {
        for pose in [at([2.0, 2.5, 2.0]), at([f32::NAN; 3]), at([f32::INFINITY, 0.0, 0.0]), spun] {
            assert_eq!(submersion(&solid.geometry, &pose, &medium.geometry, &origin, up, scratch), None);
        }
        assert_eq!(submersion(&sheet, &origin, &medium.geometry, &origin, up, scratch), None);
        assert_eq!(submersion(&solid.geometry, &origin, &sheet, &origin, up, scratch), None);
    }
}

#[test]
fn a_ball_in_a_pipe_has_vivianis_volume_or_loses_a_napkin_ring() {
    let ball = Geometry::<D3>::ball(1.0).unwrap();
    let volume = |radius: f32, offset: f32| {
        let pipes = [Geometry::cylinder(20.0, radius), Geometry::capsule(20.0, radius)].map(Result::unwrap);
        pipes.map(|pipe| overlap(&ball, &at([0.6 * offset, 3.0, 0.8 * offset]), &pipe, &Pose::default()).volume)
    };
    volume(0.5, 0.5).into_iter().for_each(|found| assert_near(found, 2.0 * PI / 3.0 - 8.0 / 9.0, 1e-4, "Viviani"));
    volume(0.8, 0.0).into_iter().for_each(|found| assert_near(found, 4.0 / 3.0 * PI * (1.0 - 0.216), 1e-5, "ring"));
}

#[test]
fn a_capsules_dome_holds_what_a_ball_does() {
    let (dome, ball) = (Geometry::<D3>::capsule(2.0, 6.0).unwrap(), Geometry::ball(6.0).unwrap());
    let mut random = Rng::with_seed(20);
    for solid in (0..10).flat_map(|_| D3::samples(1.0)).filter(|solid| ["ball", "box", "hull"].contains(&solid.name)) {
        let sign = if random.bool() { 1.0 } else { -1.0 };
        let place = Vec3::new(2.0, sign * 7.5, 1.0) + random_vector::<D3>(&mut random, 0.8);
        let pose = random_pose::<D3>(&mut random, place);
        let found = overlap(&solid.geometry, &pose, &dome, &Pose::default());
        let expected = overlap(&solid.geometry, &pose, &ball, &at([0.0, sign * 2.0, 0.0]));
        let spread = found.waterplane_spread - expected.waterplane_spread;
        let errors = [
            found.volume - expected.volume,
            (found.centroid - expected.centroid).length() * expected.volume,
            found.waterplane - expected.waterplane,
            (found.waterplane_moment - expected.waterplane_moment).length(),
        ];
        errors.iter().chain(spread.as_ref()).for_each(|&error| assert_near(error, 0.0, 2e-4, solid.name));
    }
}

#[test]
fn a_box_across_a_capsules_seam_counts_once() {
    let (rod, capsule) = (Geometry::<D3>::cuboid([0.1, 4.0, 0.1]).unwrap(), Geometry::capsule(1.0, 2.0).unwrap());
    let wet = overlap(&rod, &at([0.0, 1.5, 0.0]), &capsule, &Pose::default());
    // Over the rod, the dome falls short of its top by the mean of r² / 2R.
    assert_near(wet.volume, 0.04 * (5.5 - 0.02 / 3.0 / 4.0), 1e-6, "volume");
    assert_near(wet.waterplane, 0.04, 1e-6, "waterplane");
}
