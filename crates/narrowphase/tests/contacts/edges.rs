//! Real edges still collide, whether they are made of facets or of tiles.

use crate::kit::*;
use scruff_geom::Geometry;
use scruff_math::prelude::*;
use scruff_math::{Pose, Vect, cos, sin};

/// The ground under a profile, both as a surface and as flush columns.
fn grounds<S: Kit>(profile: &[[f32; 2]]) -> [Level<S>; 2] {
    let column = |ends: &[[f32; 2]], z: f32| {
        let corners = ends
            .iter()
            .flat_map(|&[x, y]| [(y, z), (y, z + 2.0), (-3.0, z), (-3.0, z + 2.0)].map(|(y, z)| at::<S>(x, y, z)));
        (Geometry::convex(corners).unwrap(), Pose::default())
    };
    let spans = profile.windows(2).filter(|ends| ends[0][0] < ends[1][0]);
    let columns = spans.flat_map(|ends| [-2.0, 0.0].into_iter().take(S::DIM - 1).map(move |z| column(ends, z)));
    [vec![(S::profile(profile), Pose::default())], columns.collect()]
}

const CLIFF: [[f32; 2]; 5] = [[-2.0, 0.0], [-0.3, 0.0], [0.0, 0.0], [0.0, -2.0], [1.0, -2.0]];

/// The same two, and `block` on a vast box.
fn grounds_or_block<S: Kit>(profile: &[[f32; 2]], block: Geometry<S>, pose: Pose<S>) -> [Level<S>; 3] {
    let [surface, columns] = grounds(profile);
    [surface, columns, vec![(cuboid(9.0, 1.0, 9.0), Pose::at(at::<S>(0.0, -1.0, 0.0))), (block, pose)]]
}

in_both_spaces! {
    fn a_ball_rolls_over_a_ridge_on_its_true_normal<S>() {
        let (ball, mut bench) = (Geometry::ball(0.3).unwrap(), Bench::default());
        for slope in [0.05, 0.3, 1.0] {
            let grounds = grounds::<S>(&[[-2.0, -2.0 * slope], [0.0, 0.0], [2.0, -2.0 * slope]]);
            for (ground, step) in grounds.iter().flat_map(|ground| (-20i8..=20).map(move |step| (ground, step))) {
                let normal = at::<S>(slope * f32::from(step) / 20.0, 1.0, 0.0).normalized_or(Linear::zero());
                let pose = Pose::at(normal * 0.298 + at::<S>(0.0, 0.0, 0.01 * f32::from(step % 4)));
                let manifolds = bench.level(ground, &ball, pose);
                assert!((deepest(&manifolds) + 0.002).abs() < 5e-4, "{slope} {step}: {manifolds:?}");
                assert!(all_along(&manifolds, &[normal], 0.998), "{slope} {step}: {manifolds:?}");
            }
        }
    }

    fn a_plank_tips_over_a_cliff_on_its_own_face<S>() {
        let (plank, mut bench) = (cuboid(0.8, 0.05, 0.3), Bench::default());
        for ground in grounds::<S>(&CLIFF) {
            for angle in [0.1, 0.5, 1.2] {
                let normal = at::<S>(sin(angle), cos(angle), 0.0);
                let pose = Pose::new(normal * 0.048 + at::<S>(0.0, 0.0, 0.1), about_z::<S>(-angle));
                let manifolds = bench.level(&ground, &plank, pose);
                assert!((deepest(&manifolds) + 0.002).abs() < 1e-4, "{angle}: {manifolds:?}");
                assert!(all_along(&manifolds, &[normal], 0.999), "{angle}: {manifolds:?}");
            }
        }
    }

    fn nothing_holds_a_shape_back_from_a_cliff<S>() {
        let mut bench = Bench::default();
        for ground in grounds::<S>(&CLIFF) {
            for (shape, step) in S::convex_kinds().iter().flat_map(|shape| (1..60u8).map(move |step| (shape, step))) {
                let manifolds = bench.level(&ground, shape, Pose::at(at::<S>(-0.01 * f32::from(step), 0.29, 0.1)));
                let label = format!("{} at step {step}: {manifolds:?}", shape.name());
                assert!(all_along(&manifolds, &[at::<S>(0.0, 1.0, 0.0)], 0.9999), "{label}");
                assert!((deepest(&manifolds) + 0.01).abs() < 1e-3, "{label}");
            }
        }
    }

    fn kerbs_and_walls_stop_a_box_and_do_not_lift_it<S>() {
        let (shape, mut bench) = (cuboid::<S>(0.4, 0.3, 0.3), Bench::default());
        for height in [0.01, 0.04, 0.3, 2.0] {
            let profile = [[-2.0, 0.0], [0.0, 0.0], [0.0, height], [0.2, height], [2.0, height]];
            let (block, pose) = (cuboid(1.0, 0.5 * height, 2.0), Pose::at(at::<S>(1.0, 0.5 * height, 0.0)));
            for level in grounds_or_block::<S>(&profile, block, pose) {
                for (gap, yaw) in [(0.01, 0.0), (-0.002, 0.0), (-0.002, 0.3)] {
                    let rotation = about_y::<S>(yaw);
                    let x = -gap - shape.bounds(&Pose::new(Linear::zero(), rotation)).max[0];
                    let manifolds = bench.level(&level, &shape, Pose::new(at::<S>(x, 0.298, 0.13), rotation));
                    let label = format!("{height} high, {gap} away, {} parts: {manifolds:?}", level.len());
                    assert!((deepest_along(&manifolds, at::<S>(-1.0, 0.0, 0.0)) - gap).abs() < 1e-4, "{label}");
                    assert!((deepest_along(&manifolds, at::<S>(0.0, 1.0, 0.0)) + 0.002).abs() < 1e-4, "{label}");
                }
            }
        }
    }

    fn a_ramp_and_its_floor_both_hold_a_shape_at_the_foot<S>() {
        let mut bench = Bench::default();
        for angle in [0.15, 0.5, 1.0] {
            let (normal, up) = (at::<S>(-sin(angle), cos(angle), 0.0), at::<S>(0.0, 1.0, 0.0));
            let profile = [[-2.0, 0.0], [0.0, 0.0], [2.0 * cos(angle), 2.0 * sin(angle)]];
            let pose = Pose::new(normal * -0.5, about_z::<S>(angle));
            for level in grounds_or_block::<S>(&profile, cuboid(2.0, 0.5, 2.0), pose) {
                for shape in S::convex_kinds() {
                    let reach = -lowest(&shape, &Pose::new(Linear::zero(), about_z::<S>(-angle)));
                    let x = (0.299 * cos(angle) - reach + 0.002) / sin(angle);
                    let manifolds = bench.level(&level, &shape, Pose::at(at::<S>(x, 0.299, 0.13)));
                    let label = format!("{} at {angle}, {} parts: {manifolds:?}", shape.name(), level.len());
                    assert!(deepest_along(&manifolds, up) < 0.0 && deepest_along(&manifolds, normal) < 0.0, "{label}");
                    assert!(all_along(&manifolds, &[up, normal], 0.9999), "{label}");
                }
            }
        }
    }

    fn a_near_miss_at_a_corner_is_no_contact<S>() {
        let (block, mut bench) = (cuboid::<S>(0.5, 0.5, 0.5), Bench::default());
        let corner = |bits: u8| Vect::<S>::from_fn(|i| f32::from(bits >> i & 1) - 0.5);
        for shape in [&block, &Geometry::convex((0..8).map(corner)).unwrap()] {
            assert!(bench.pair(&block, Pose::default(), shape, Pose::at(at::<S>(1.017, 1.017, 0.0))).is_empty());
            let manifolds = bench.pair(&block, Pose::default(), shape, Pose::at(at::<S>(1.009, 1.012, 0.0)));
            assert!((deepest_along(&manifolds, at::<S>(0.6, 0.8, 0.0)) - 0.015).abs() < 1e-5, "{manifolds:?}");
        }
    }
}
