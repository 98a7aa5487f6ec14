//! Every kind on every other, at heights known from their sizes.

use crate::kit::*;
use scruff_geom::Geometry;
use scruff_math::prelude::*;
use scruff_math::{D2, D3, Pose};

/// Every kind, with the height of its top on the y axis.
fn bases<S: Kit>() -> Vec<(Geometry<S>, f32)> {
    let mut floors = vec![Geometry::half_space(at::<S>(0.0, 1.0, 0.0)).unwrap(), S::flat(-2.0, 2.0)];
    floors.extend(S::own_floors());
    S::convex_kinds().into_iter().map(|kind| (kind, 0.3)).chain(floors.into_iter().map(|floor| (floor, 0.0))).collect()
}

fn check_resting<S: Kit>(shape: &Geometry<S>, half_height: f32, bases: &[(Geometry<S>, f32)]) {
    let (mut bench, up) = (Bench::<S>::default(), at::<S>(0.0, 1.0, 0.0));
    for (base, top) in bases {
        for gap in [-0.02, -0.002, 0.0, 0.015, 0.025, 0.3] {
            let pose = Pose::at(up * (top + half_height + gap));
            for swapped in [false, true] {
                let label = format!("{} on {} at {gap}, swapped: {swapped}", shape.name(), base.name());
                let (manifolds, normal) = match swapped {
                    false => (bench.pair(base, Pose::default(), shape, pose), up),
                    true => (bench.pair(shape, pose, base, Pose::default()), -up),
                };
                if gap > SPECULATIVE {
                    assert!(manifolds.is_empty(), "{label}");
                    assert!(bench.bound > SPECULATIVE && bench.bound <= gap + 1e-4, "{label}: {}", bench.bound);
                } else {
                    assert_eq!(manifolds.len(), 1, "{label}: {manifolds:?}");
                    assert!((deepest_along(&manifolds, normal) - gap).abs() < 1e-4, "{label}: {manifolds:?}");
                }
            }
        }
    }
}

fn check_all_kinds<S: Kit>() {
    S::convex_kinds().iter().for_each(|shape| check_resting(shape, 0.3, &bases::<S>()));
}

#[test]
fn every_convex_kind_rests_on_every_kind() {
    check_all_kinds::<D2>();
    check_all_kinds::<D3>();
}

#[test]
fn a_concave_polygon_rests_on_every_kind() {
    let outline = [[-0.5, -0.3], [0.5, -0.3], [0.5, 0.3], [0.3, 0.3], [0.0, -0.1], [-0.3, 0.3], [-0.5, 0.3]];
    check_resting(&Geometry::<D2>::polygon(outline).unwrap(), 0.3, &bases());
}

#[test]
fn a_mesh_collides_from_both_sides_and_a_chain_from_one() {
    fn from_below<S: Kit>(shape: &Geometry<S>) -> f32 {
        let manifolds =
            Bench::default().pair(&S::flat(-2.0, 2.0), Pose::default(), shape, Pose::at(at::<S>(0.1, -0.29, 0.2)));
        deepest_along(&manifolds, at::<S>(0.0, -1.0, 0.0))
    }
    assert!(D2::convex_kinds().iter().all(|shape| from_below(shape).is_infinite()));
    assert!(D3::convex_kinds().iter().all(|shape| (from_below(shape) + 0.01).abs() < 1e-4));
}

in_both_spaces! {
    fn a_small_shape_is_precise_on_a_vast_box<S>() {
        let (ground, mut bench) = (cuboid::<S>(100.0, 1.0, 100.0), Bench::default());
        for shape in S::convex_kinds().iter().map(|kind| kind.scaled(at::<S>(0.1, 0.1, 0.1)).unwrap()) {
            let pose = standing(&shape, about_y::<S>(0.4) * about_z::<S>(0.3), [0.0, -0.001, 0.0]);
            let manifolds = bench.pair(&ground, Pose::at(at::<S>(-93.7, -1.0, 88.1)), &shape, pose);
            assert!((manifolds[0].normal - at::<S>(0.0, 1.0, 0.0)).length() < 1e-6, "{}", shape.name());
            assert!((deepest(&manifolds) + 0.001).abs() < 3e-5, "{}: {manifolds:?}", shape.name());
        }
    }

    fn coincident_shapes_get_a_unit_normal_and_a_depth<S>() {
        for (a, b) in S::convex_kinds().iter().flat_map(|a| S::convex_kinds().into_iter().map(move |b| (a, b))) {
            let manifolds = Bench::default().pair(a, Pose::default(), &b, Pose::default());
            assert!((manifolds[0].normal.length() - 1.0).abs() < 1e-5, "{} in {}", b.name(), a.name());
            assert!(deepest(&manifolds) < -0.2, "{} in {}: {manifolds:?}", b.name(), a.name());
        }
    }
}
