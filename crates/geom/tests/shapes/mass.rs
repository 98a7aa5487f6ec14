use crate::{assert_near, random};
use fastrand::Rng;
use scruff_geom::{Geometry, ShapeSpace, query};
use scruff_math::prelude::*;
use scruff_math::{D2, D3, Inertia, Pose, Vec3, Vect};

/// Sums over a jittered grid of points.
fn matches_brute_force<S: ShapeSpace>(shape: &Geometry<S>, rng: &mut Rng) {
    let (exact, bounds) = (shape.mass_properties(3.0), shape.bounds(&Pose::default()));
    let side: usize = if S::DIM == 2 { 120 } else { 30 };
    let cell = (bounds.max - bounds.min) / side as f32;
    let weight = cell.as_ref().iter().product::<f32>() * 3.0;
    let (mut mass, mut moment, mut inertia) = (0.0, Vect::<S>::zero(), Inertia::<S>::default());
    for i in 0..side.pow(S::DIM as u32) {
        let point =
            bounds.min + cell.times(Linear::from_fn(|axis| (i / side.pow(axis as u32) % side) as f32 + rng.f32()));
        if query::contains_point(shape, &Pose::default(), point) {
            mass += weight;
            moment += point * weight;
            inertia = inertia + S::point_inertia(point - exact.center) * weight;
        }
    }
    assert_near(exact.mass / mass, 1.0, 0.015, &shape.describe());
    assert_near((moment / mass - exact.center).length(), 0.0, 0.01, &shape.describe());
    for (&seen, &summed) in exact.inertia.as_ref().iter().zip(inertia.as_ref()) {
        assert_near(seen, summed, 0.025 * inertia.trace() / S::SPINS as f32, &shape.describe());
    }
}

#[test]
fn every_solid_weighs_what_its_points_do() {
    let rng = &mut Rng::with_seed(1);
    for _ in 0..30 {
        matches_brute_force(&random::convex::<D2>(rng, 1.0), rng);
        matches_brute_force(&random::convex::<D3>(rng, 1.0), rng);
    }
    matches_brute_force(&Geometry::polygon(random::star(rng, 17, 1.0)).unwrap(), rng);
}

#[test]
fn primitives_agree_with_parry() {
    use parry3d::mass_properties::MassProperties as Oracle;
    let pairs = [
        (Geometry::<D3>::ball(0.7), Oracle::from_ball(2.0, 0.7)),
        (Geometry::cuboid([0.2, 0.9, 3.0]), Oracle::from_cuboid(2.0, [0.2, 0.9, 3.0].into())),
        (Geometry::capsule(0.9, 0.3), Oracle::from_capsule(2.0, [0.0, -0.9, 0.0].into(), [0.0, 0.9, 0.0].into(), 0.3)),
        (Geometry::cylinder(0.9, 0.3), Oracle::from_cylinder(2.0, 0.9, 0.3)),
        (Geometry::cone(0.9, 0.3), Oracle::from_cone(2.0, 0.9, 0.3)),
    ];
    for (shape, oracle) in pairs {
        let (ours, inertia) = (shape.as_ref().unwrap().mass_properties(2.0), oracle.reconstruct_inertia_matrix());
        assert_near(ours.mass / oracle.mass(), 1.0, 1e-5, &shape);
        assert_near((ours.center - Vec3::from(oracle.local_com.to_array())).length(), 0.0, 1e-6, &shape);
        (0..3).for_each(|i| assert_near(ours.inertia.get(i, i) / inertia.col(i)[i], 1.0, 1e-5, &shape));
    }
}

#[test]
fn a_rounded_hull_of_a_box_weighs_what_the_rounded_box_does() {
    fn check<S: ShapeSpace>(rng: &mut Rng) {
        let (half, pose) = (Vect::<S>::from_fn(|_| 0.1 + rng.f32()), random::pose::<S>(rng, 2.0));
        let corner =
            |bits: usize| pose.transform(Linear::from_fn(|i| if bits >> i & 1 == 1 { half[i] } else { -half[i] }));
        let radius = rng.f32();
        let [hull, cuboid] = [Geometry::<S>::convex((0..8).map(corner)), Geometry::cuboid(half)]
            .map(|shape| shape.unwrap().rounded(radius).unwrap().mass_properties(1.0));
        assert_near(hull.mass / cuboid.mass, 1.0, 1e-5, &half);
        assert_near((hull.center - pose.position).length(), 0.0, 1e-5, &half);
        let error = hull.inertia - S::rotate_inertia(pose.rotation, cuboid.inertia);
        error.as_ref().iter().for_each(|&error| assert_near(error, 0.0, 1e-5 * hull.inertia.trace(), &half));
    }
    let rng = &mut Rng::with_seed(2);
    for _ in 0..50 {
        check::<D2>(rng);
        check::<D3>(rng);
    }
}

#[test]
fn bounds_and_radii_fit_the_shape() {
    fn check<S: ShapeSpace>(rng: &mut Rng) {
        let (shape, pose) = (random::convex::<S>(rng, 1.0), random::pose::<S>(rng, 3.0));
        let (bounds, center, from) = (shape.bounds(&pose), shape.mass_properties(1.0).center, random::vector(rng, 1.0));
        for i in 0..S::DIM {
            assert_near(bounds.max[i], random::extent(&shape, &pose, Linear::axis(i)), 1e-5, &shape);
            assert_near(-bounds.min[i], random::extent(&shape, &pose, -Vect::<S>::axis(i)), 1e-5, &shape);
        }
        let convex = shape.as_convex().unwrap();
        let clearance = -query::closest_point(&shape, &Pose::default(), convex.core.center()).distance;
        assert_near(shape.inner_radius(), clearance, 2e-3, &shape.describe());
        assert!(convex.radius > 0.0 || (convex.core.center() - center).length() < 1e-6);
        assert!((0..20).all(|_| (convex.support(random::direction(rng)) - from).length() <= shape.reach(from) + 1e-5));
    }
    let rng = &mut Rng::with_seed(3);
    for _ in 0..500 {
        check::<D2>(rng);
        check::<D3>(rng);
    }
    assert!(size_of::<Geometry<D3>>() <= 32);
}

#[test]
fn drawings_lie_on_the_shape_and_enclose_it() {
    fn check<S: ShapeSpace>(rng: &mut Rng, measure: impl Fn([Vect<S>; 3]) -> f32) {
        let shape = random::convex::<S>(rng, 1.0);
        let drawn: f32 = random::triangles(&shape).into_iter().map(measure).sum();
        assert_near(drawn / shape.mass_properties(1.0).mass, 0.97, 0.031, &shape.describe());
        let mut lines = 0;
        shape.outline(|from, _| {
            lines += 1;
            assert_near(query::closest_point(&shape, &Pose::default(), from).distance, 0.0, 1e-3, &shape.describe());
        });
        assert!(lines >= 3);
    }
    let rng = &mut Rng::with_seed(4);
    for _ in 0..50 {
        check::<D2>(rng, |[a, b, c]| (b - a).cross(c - a) / 2.0);
        check::<D3>(rng, |[a, b, c]| a.cross(b).dot(c) / 6.0);
    }
}
