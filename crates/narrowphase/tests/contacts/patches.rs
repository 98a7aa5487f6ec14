//! The points of a patch: enough to hold a shape, and the same from step to step.

use crate::kit::*;
use fastrand::Rng;
use scruff_geom::Geometry;
use scruff_math::prelude::*;
use scruff_math::{Ang, D3, Pose, Vec3};
use scruff_narrowphase::Manifold;
use std::collections::BTreeSet;
use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

fn ids<S: Space>(manifold: &Manifold<S>) -> BTreeSet<u32> {
    manifold.points().iter().map(|point| point.id).collect()
}

/// The area of the quadrilateral on four level points, in any order.
fn area(manifold: &Manifold<D3>) -> f32 {
    let [a, b, c, d] = manifold.points.map(|point| point.position);
    let diagonals = [(a - b, c - d), (a - c, b - d), (a - d, b - c)];
    diagonals.into_iter().map(|(p, q)| 0.5 * p.cross(q).length()).fold(0.0, Real::at_least)
}

/// Shakes a resting pair as a solver would, and checks that it keeps `count` points with the same places and ids.
fn check_steady<S: Kit>(base: &Geometry<S>, shape: &Geometry<S>, pose: Pose<S>, count: usize) -> Manifold<S> {
    let (mut rng, mut bench) = (Rng::with_seed(1), Bench::default());
    let first = bench.pair(base, Pose::default(), shape, pose)[0];
    assert_eq!(ids(&first).len(), count, "{} on {}: {first:?}", shape.name(), base.name());
    for _ in 0..50 {
        let wobble = S::rotation_from_turn(random::<Ang<S>>(&mut rng) * 2e-4);
        let shaken = Pose::new(pose.position + random::<scruff_math::Vect<S>>(&mut rng) * 3e-5, wobble * pose.rotation);
        let manifolds = bench.pair(base, Pose::default(), shape, shaken);
        for point in manifolds[0].points() {
            let before = first.points().iter().find(|before| (before.position - point.position).length() < SLOP);
            // A rim is many short edges, so now and then a point passes from one to the next.
            assert!(
                before.is_some_and(|before| before.id == point.id || base.name() == "cylinder"),
                "{} on {}: {first:?} {manifolds:?}",
                shape.name(),
                base.name()
            );
        }
    }
    first
}

#[test]
fn a_twisted_box_keeps_the_largest_four_of_its_eight_points() {
    let cube = cuboid::<D3>(0.5, 0.5, 0.5);
    let manifold = check_steady(&cube, &cube, Pose::new(Vec3::axis(1) * 0.999, about_y::<D3>(FRAC_PI_4)), 4);
    // The square in a regular octagon of inradius 1/2.
    assert!((area(&manifold) - (2.0 - 2f32.sqrt())).abs() < 1e-3);
}

#[test]
fn caps_rest_on_four_steady_points() {
    let drum = Geometry::cylinder(0.5, 0.5).unwrap();
    for (base, top) in [(drum.clone(), 0.5), (cuboid(9.0, 0.5, 9.0), 0.5), (D3::flat(-2.0, 2.0), 0.0)] {
        for shape in [&drum, &Geometry::cone(0.5, 0.5).unwrap()] {
            for (x, yaw) in [(0.06, 0.4), (0.013, 1.1), (-0.11, 0.0)] {
                let manifold =
                    check_steady(&base, shape, Pose::new([x, top + 0.499, 0.02].into(), about_y::<D3>(yaw)), 4);
                assert!(area(&manifold) > 0.35 && manifold.normal[1] > 0.999_999, "{manifold:?}");
            }
        }
    }
}

#[test]
fn a_rolling_cylinder_touches_exactly_below_its_axis() {
    let (drum, mut bench) = (Geometry::cylinder(0.6, 0.5).unwrap(), Bench::<D3>::default());
    let floors = [
        (cuboid(9.0, 0.5, 9.0), 0.5),
        (D3::flat(-2.0, 2.0), 0.0),
        (Geometry::half_space([0.0, 1.0, 0.0]).unwrap(), 0.0),
    ];
    for ((floor, top), step) in floors.iter().flat_map(|floor| (0..200u8).map(move |step| (floor, f32::from(step)))) {
        let pose =
            Pose::new([0.1, top + 0.499, 0.005 * step].into(), about_z::<D3>(FRAC_PI_2) * about_y::<D3>(0.01 * step));
        let manifold = bench.pair(floor, Pose::default(), &drum, pose)[0];
        assert_eq!((manifold.normal, manifold.count), (Vec3::axis(1), 2), "{}: {manifold:?}", floor.name());
        for point in manifold.points() {
            let offset = point.position - pose.position;
            assert!(
                (offset[0].abs() - 0.6).abs() < 0.015
                    && offset[2].abs() < 1e-5
                    && (point.separation + 0.001).abs() < 1e-5
            );
        }
    }
}

#[test]
fn crossed_planks_that_are_nearly_level_touch_in_a_patch() {
    let (plank, tilt) = (cuboid::<D3>(2.0, 0.05, 0.2), scruff_math::Quat::from_scaled_axis([0.004, 0.0, 0.004].into()));
    let hull = Geometry::convex(
        (0..8).map(|bits: u8| Vec3::from_fn(|i| [4.0, 0.1, 0.4][i] * (f32::from(bits >> i & 1) - 0.5))),
    );
    for shape in [&plank, &hull.unwrap()] {
        let pose = Pose::new(Vec3::axis(1) * 0.1, tilt * about_y::<D3>(FRAC_PI_2));
        assert!(area(&Bench::default().pair(&plank, Pose::default(), shape, pose)[0]) > 0.15);
    }
}

in_both_spaces! {
    fn flat_shapes_keep_their_ids<S>() {
        let mut flat = S::convex_kinds();
        flat.retain(|kind| ["box", "convex"].contains(&kind.name()));
        for (base, shape) in flat.iter().flat_map(|base| flat.iter().map(move |shape| (base, shape))) {
            check_steady(base, shape, Pose::new(at::<S>(0.11, 0.599, 0.03), about_y::<S>(0.2)), 2 * (S::DIM - 1));
        }
        for shape in &flat {
            check_steady(&S::flat(-2.0, 2.0), shape, Pose::at(at::<S>(0.07, 0.299, 0.03)), 2 * (S::DIM - 1));
        }
    }

    fn lying_capsules_touch_at_both_ends<S>() {
        let (capsule, lying) = (Geometry::capsule(0.5, 0.1).unwrap(), about_z::<S>(FRAC_PI_2));
        for (base, top) in [(cuboid(2.0, 0.5, 2.0), 0.5), (cuboid(0.2, 0.5, 0.2), 0.5), (S::flat(-2.0, 2.0), 0.0)] {
            check_steady(&base, &capsule, Pose::new(at::<S>(0.05, top + 0.099, 0.03), lying), 2);
        }
        check_steady(&capsule, &capsule, Pose::at(at::<S>(0.199, 0.3, 0.0)), 2);
    }
}
