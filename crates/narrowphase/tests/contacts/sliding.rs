//! No ghost collisions: wherever a shape is on a flat floor of many parts, the floor pushes straight up.

use crate::kit::*;
use fastrand::Rng;
use scruff_geom::Geometry;
use scruff_math::prelude::*;
use scruff_math::{D2, D3, Pose};
use std::f32::consts::FRAC_PI_2;

/// Flush tiles under y = 0, cut at these places along x, and in space along z too, with every other row shifted.
fn tiles<S: Kit>(cuts: &[f32], shift: f32, as_hulls: bool) -> Level<S> {
    let rows = if S::DIM == 2 { &cuts[..2] } else { cuts };
    let mut level = Vec::new();
    for (row, z) in (0u8..).zip(rows.windows(2)) {
        for (column, x) in (0u8..).zip(cuts.windows(2)) {
            let depth = if shift == 0.0 { 0.25 } else { [0.02, 0.5, 0.1][usize::from((row + column) % 3)] };
            let half = [0.5 * (x[1] - x[0]), depth, 0.5 * (z[1] - z[0])];
            let side = |bits: u8, axis: usize| if bits >> axis & 1 == 0 { -half[axis] } else { half[axis] };
            let hull =
                || Geometry::convex((0..8).map(|bits| at::<S>(side(bits, 0), side(bits, 1), side(bits, 2)))).unwrap();
            let center = at::<S>(x[0] + half[0] + shift * f32::from(row % 2), -depth, z[0] + half[2]);
            level.push((if as_hulls { hull() } else { cuboid(half[0], half[1], half[2]) }, Pose::at(center)));
        }
    }
    level
}

fn even_cuts() -> Vec<f32> {
    (0..=8u8).map(|i| 0.5 * f32::from(i) - 2.0).collect()
}

/// Puts every convex kind all over the middle of a floor at y = 0: hovering, resting and sunk, upright and tilted.
fn sweep<S: Kit>(floor: &Level<S>) {
    let (mut rng, mut bench, up) = (Rng::with_seed(1), Bench::default(), at::<S>(0.0, 1.0, 0.0));
    for shape in S::convex_kinds().into_iter().chain([rock(&mut rng, 16)]) {
        for round in 0..2000 {
            let height = [0.01, 0.0, -0.001, -0.008, -0.03][round % 5];
            let tilt = [0.0, FRAC_PI_2, 0.003, 0.04, 6.0 * rng.f32()][rng.usize(..5)];
            let rotation = about_y::<S>([0.0, 6.0 * rng.f32()][rng.usize(..2)]) * about_z::<S>(tilt);
            // Half of the places are within a few centimetres of putting the middle or an edge on a seam.
            let mut place = || match rng.bool() {
                true => 2.0 * rng.f32() - 1.0,
                false => 0.05 * f32::from(rng.i8(-20..20)) + [0.0, 1e-3, 0.02][rng.usize(..3)] * (rng.f32() - 0.5),
            };
            let pose = standing(&shape, rotation, [place(), height, place()]);
            bench.frame = if round % 2 == 0 {
                Pose::default()
            } else {
                Pose::new(random(&mut rng), random_rotation::<S>(&mut rng))
            };
            let manifolds = bench.level(floor, &shape, pose);
            let label = || format!("{} at {height} on {}: {pose:?} {manifolds:?}", shape.name(), floor[0].0.name());
            assert!(manifolds.iter().all(|manifold| (manifold.normal - up).length() < 1e-3), "{}", label());
            assert!((deepest(&manifolds) - height).abs() < 0.4 * SLOP, "{}", label());
            assert!(floor.len() > 1 || manifolds.len() == 1, "{}", label());
        }
    }
}

#[test]
fn a_box_on_a_dense_mesh_has_one_manifold_at_its_corners() {
    let floor = Geometry::heightfield(&[0.0; 10_000], 100, [4.0, 4.0]).unwrap();
    let pose = Pose::new([0.1, 0.499, 0.2].into(), about_y::<D3>(0.3));
    let manifolds = Bench::<D3>::default().pair(&floor, Pose::default(), &cuboid(0.5, 0.5, 0.5), pose);
    assert_eq!((manifolds.len(), manifolds[0].count), (1, 4));
    assert!(manifolds[0].points().iter().all(|point| pose.untransform(point.position).abs().least() > 0.45));
}

#[test]
fn a_concave_body_slides_over_a_post_without_catching_on_its_cuts() {
    // The notch comes within 10 cm of the underside, which dips by a hair so that cuts end on it.
    let outline = [[-1.0, 0.0], [0.0, -1e-4], [1.0, 0.0], [1.0, 1.0], [0.0, 0.1], [-1.0, 1.0]];
    let (body, mut bench) = (Geometry::<D2>::polygon(outline).unwrap(), Bench::default());
    for (post, step) in [cuboid(0.01, 0.5, 0.0), Geometry::ball(0.5).unwrap()]
        .iter()
        .flat_map(|post| (-40..40i8).map(move |step| (post, step)))
    {
        let manifolds = bench.pair(post, Pose::default(), &body, Pose::at([0.002 * f32::from(step), 0.47].into()));
        assert!(all_along(&manifolds, &[[0.0, 1.0].into()], 0.9999), "{step}: {manifolds:?}");
        assert!((deepest(&manifolds) + 0.03).abs() < 1e-3, "{step}: {manifolds:?}");
    }
}

in_both_spaces! {
    fn inner_edges_give_only_upward_normals<S>() {
        for floor in S::own_floors().into_iter().chain([S::flat(-2.0, 2.0)]) {
            sweep(&vec![(floor, Pose::default())]);
        }
    }

    fn seams_between_terrains_give_only_upward_normals<S>() {
        let left = (S::flat(-3.0, 0.0), Pose::default());
        sweep(&vec![left.clone(), (S::flat(-1.0, 2.0), Pose::at(at::<S>(1.0, 0.0, 0.1)))]);
        sweep(&vec![left, (cuboid(1.0, 0.5, 2.0), Pose::at(at::<S>(1.0, -0.5, 0.0)))]);
    }

    fn equal_tiles_give_only_upward_normals<S>() {
        sweep(&tiles::<S>(&even_cuts(), 0.0, false));
        sweep(&tiles::<S>(&even_cuts(), 0.0, true));
    }

    fn unequal_tiles_give_only_upward_normals<S>() {
        sweep(&tiles::<S>(&[-40.0, -0.8, -0.7, -0.2, 0.0, 0.05, 0.9, 3.0], 0.13, false));
    }

    fn a_narrow_body_deep_in_a_seam_is_pushed_up<S>() {
        let (floor, mut bench) = (tiles::<S>(&even_cuts(), 0.0, false), Bench::default());
        for shape in [cuboid(0.02, 0.3, 0.02), Geometry::capsule(0.28, 0.02).unwrap()] {
            for (x, z, depth) in [(0.0, 0.2, 0.05), (0.005, 0.0, 0.05), (0.0, 0.0, 0.2), (-0.015, 0.2, 0.2)] {
                let manifolds = bench.level(&floor, &shape, Pose::at(at::<S>(x, 0.3 - depth, z)));
                assert!(manifolds.iter().all(|manifold| manifold.normal[1] > 0.9999), "{manifolds:?}");
                assert!((deepest(&manifolds) + depth).abs() < 1e-4, "{} at {x}, {z}: {manifolds:?}", shape.name());
            }
        }
    }

    fn a_tiled_corridor_never_pushes_along_itself_or_outwards<S>() {
        let mut level = Vec::new();
        for z in if S::DIM == 2 { 0..1 } else { -2i8..2 } {
            for (x, y) in [(-1.25, -0.25), (-0.75, -0.25), (-0.25, -0.25), (0.25, -0.25), (0.25, 0.25), (0.25, 0.75)] {
                level.push((cuboid(0.25, 0.25, 0.25), Pose::at(at::<S>(x, y, 0.5 * f32::from(z) + 0.25))));
            }
        }
        let (mut bench, normals) = (Bench::default(), [at::<S>(0.0, 1.0, 0.0), at::<S>(-1.0, 0.0, 0.0)]);
        for shape in S::convex_kinds() {
            for step in 0..100u8 {
                let depth = [0.0, 0.002, 0.01][usize::from(step % 3)];
                let x = depth - shape.bounds(&Pose::default()).max[0];
                let manifolds = bench.level(&level, &shape, Pose::at(at::<S>(x, 0.3 - depth, 0.005 * f32::from(step))));
                let label = format!("{} at step {step}: {manifolds:?}", shape.name());
                assert!(all_along(&manifolds, &normals, 0.9999), "{label}");
                for normal in normals {
                    assert!((-depth - 1e-3..1e-3).contains(&deepest_along(&manifolds, normal)), "{label}");
                }
            }
        }
    }
}
