use crate::{assert_near, random};
use fastrand::Rng;
use parry3d::shape::SharedShape;
use scruff_geom::query::{self, Closest};
use scruff_geom::{Description, Geometry, ShapeSpace};
use scruff_math::prelude::*;
use scruff_math::{D2, D3, Pose, Vec2, Vec3, Vect};

/// A gap along the normal that equals the distance between two points of the shapes proves that distance. A depth
/// is also compared with other ways out.
fn certify<S: ShapeSpace>(rng: &mut Rng, shapes: [(&Geometry<S>, Pose<S>); 2], tolerance: f32) -> Closest<S> {
    let [(a, pose_a), (b, pose_b)] = shapes;
    let found = query::closest(a, &pose_a, b, &pose_b, f32::INFINITY).unwrap();
    let case = (a.describe(), b.describe(), pose_a, pose_b, found);
    let gap = |axis: Vect<S>| -random::extent(b, &pose_b, -axis) - random::extent(a, &pose_a, axis);
    assert_near(found.normal.length(), 1.0, 1e-5, &case);
    assert_near(gap(found.normal), found.distance, tolerance, &case);
    assert_near((found.points[0] + found.normal * found.distance - found.points[1]).length(), 0.0, tolerance, &case);
    for ((shape, pose), point) in shapes.into_iter().zip(found.points) {
        assert_near(query::closest_point(shape, &pose, point).distance, 0.0, 20.0 * tolerance, &case);
    }
    for spread in [0.01, 0.1, 10.0].repeat(12) {
        let other = (found.normal + random::vector(rng, spread)).normalized_or(found.normal);
        assert!(gap(other) <= found.distance + tolerance + 1e-3 * found.distance.abs(), "{} {case:?}", gap(other));
    }
    if found.distance.abs() > tolerance {
        assert_eq!(query::overlaps(a, &pose_a, b, &pose_b), found.distance < 0.0, "{case:?}");
    }
    found
}

fn certify_random_pair<S: ShapeSpace>(rng: &mut Rng) {
    let size = [0.01, 1.0, 300.0][rng.usize(..3)];
    let (a, b) = (random::convex::<S>(rng, size), random::convex::<S>(rng, size));
    let (pose_a, mut pose_b) = (random::pose::<S>(rng, size), random::pose::<S>(rng, size));
    if rng.u8(..20) == 0 {
        pose_b.position = pose_a.position;
    }
    let found = certify(rng, [(&a, pose_a), (&b, pose_b)], 2e-5 * size);
    // Contacts live near touching, where the normal is hardest to find.
    pose_b.position += found.normal * (size * [-1e-2, -1e-4, 0.0, 1e-4][rng.usize(..4)] - found.distance);
    certify(rng, [(&a, pose_a), (&b, pose_b)], 2e-5 * size);
}

#[test]
fn distances_and_depths_of_convex_shapes_are_optimal() {
    let rng = &mut Rng::with_seed(1);
    for _ in 0..2500 {
        certify_random_pair::<D2>(rng);
        certify_random_pair::<D3>(rng);
    }
}

#[test]
fn a_small_shape_on_a_huge_one_has_its_exact_depth_and_normal() {
    let rng = &mut Rng::with_seed(2);
    let corners = (0..8)
        .map(|i| [1, 2, 4].map(|bit| if i & bit == 0 { -2000.0 } else { 2000.0 }))
        .map(|[x, y, z]| [x, y / 2000.0, z]);
    let slab = Geometry::<D3>::convex(corners).unwrap();
    let floors = [Geometry::cuboid([2000.0, 1.0, 2000.0]).unwrap(), Geometry::cylinder(1.0, 2000.0).unwrap(), slab];
    for floor in floors.iter().cycle().take(1500) {
        let (shape, mut pose) = (random::convex::<D3>(rng, 0.02), random::pose::<D3>(rng, 1000.0));
        let gap = random::between(rng, -0.005, 0.005);
        pose.position[1] = 0.0;
        pose.position[1] = 1.0 + gap + random::extent(&shape, &pose, -Vec3::axis(1));
        let found = query::closest(floor, &Pose::default(), &shape, &pose, 1.0).unwrap();
        assert_near(found.distance, gap, 2e-6, &(floor.name(), shape.describe(), pose));
        assert_near((found.normal - Vec3::axis(1)).length(), 0.0, 1e-4, &(floor.name(), shape.describe(), pose));
    }
}

#[test]
fn distances_agree_with_parry() {
    let rng = &mut Rng::with_seed(3);
    let pick = |rng: &mut Rng| {
        let (shape, pose) = (random::convex::<D3>(rng, 1.0), random::pose::<D3>(rng, 3.0));
        let oracle = match shape.describe() {
            Description::Ball { radius } => SharedShape::ball(radius),
            Description::Cuboid { half_extents: [x, y, z], rounding } => SharedShape::round_cuboid(x, y, z, rounding),
            Description::Capsule { half_height, radius } => SharedShape::capsule_y(half_height, radius),
            Description::Cylinder { half_height, radius } => SharedShape::cylinder(half_height, radius),
            Description::Cone { half_height, radius } => SharedShape::cone(half_height, radius),
            _ => return None,
        };
        let rotation = parry3d::math::Rotation::from_array(pose.rotation.parts().0);
        Some((shape, pose, oracle, parry3d::math::Pose::from_parts(pose.position.0.into(), rotation)))
    };
    let shapes: Vec<_> = (0..600).filter_map(|_| pick(rng)).collect();
    for [a, b] in shapes.as_chunks().0 {
        let ours = query::closest(&a.0, &a.1, &b.0, &b.1, f32::MAX).unwrap().distance.at_least(0.0);
        assert_near(ours, parry3d::query::distance(&a.3, &*a.2, &b.3, &*b.2).unwrap().distance, 1e-2, &(&a.0, &b.0));
    }
}

#[test]
fn a_surface_is_as_near_as_its_nearest_triangle() {
    let rng = &mut Rng::with_seed(4);
    for surface in &random::spatial_composites(rng)[1..3] {
        let singles: Vec<_> = random::triangles(surface).iter().map(|&triangle| random::mesh(&[triangle])).collect();
        for _ in 0..60 {
            let (shape, pose, place) = (random::convex::<D3>(rng, 0.7), random::pose(rng, 4.0), random::pose(rng, 1.0));
            let distance = |target| query::closest(&shape, &pose, target, &place, f32::INFINITY).unwrap().distance;
            let least = singles.iter().map(distance).fold(f32::MAX, Real::at_most);
            assert_near(distance(surface), least, 1e-5, &(surface, pose));
            assert_eq!(query::closest(surface, &place, &shape, &pose, 0.5).is_some(), least <= 0.5);
            assert_eq!(query::overlaps(surface, &place, &shape, &pose), least <= 0.0);
        }
    }
}

#[test]
fn every_kind_has_the_same_distance_to_every_other_both_ways() {
    fn check<S: ShapeSpace>(rng: &mut Rng, mut shapes: Vec<Geometry<S>>) {
        shapes.push(random::convex(rng, 1.0));
        for (a, b) in shapes.iter().flat_map(|a| shapes.iter().map(move |b| (a, b))) {
            let (pose_a, pose_b) = (random::pose(rng, 5.0), random::pose(rng, 5.0));
            let forth = query::closest(a, &pose_a, b, &pose_b, f32::INFINITY).unwrap();
            let back = query::closest(b, &pose_b, a, &pose_a, f32::INFINITY).unwrap();
            assert_near(forth.distance, back.distance, 1e-4, &(a, b));
            if forth.distance > 1e-4 {
                assert!(!query::overlaps(a, &pose_a, b, &pose_b));
                assert_near(query::closest_point(a, &pose_a, forth.points[1]).distance, forth.distance, 1e-3, &(a, b));
                assert_near(query::closest_point(b, &pose_b, forth.points[0]).distance, forth.distance, 1e-3, &(a, b));
            } else if forth.distance < -1e-4 {
                assert!(query::overlaps(a, &pose_a, b, &pose_b));
            }
        }
    }
    let rng = &mut Rng::with_seed(5);
    for _ in 0..10 {
        let (planar, spatial) = (random::planar_composites(rng), random::spatial_composites(rng));
        check(rng, planar);
        check(rng, spatial);
    }
}

#[test]
fn a_point_in_a_polygon_is_measured_to_the_outline_and_not_to_a_cut() {
    let rng = &mut Rng::with_seed(6);
    let outline = random::star(rng, 19, 2.0);
    let polygon = Geometry::polygon(outline.clone()).unwrap();
    for _ in 0..2000 {
        let point: Vec2 = random::vector(rng, 2.0);
        let (mut inside, mut distance) = (false, f32::MAX);
        for (&a, &b) in outline.iter().zip(outline.iter().cycle().skip(1)) {
            let along = ((point - a).dot(b - a) / (b - a).length_squared()).clamped(0.0, 1.0);
            distance = distance.at_most((a.lerp(b, along) - point).length());
            inside ^= (a[1] > point[1]) != (b[1] > point[1]) && ((b - a).cross(point - a) > 0.0) == (b[1] > a[1]);
        }
        let found = query::closest_point(&polygon, &Pose::default(), point);
        assert_near(found.distance, if inside { -distance } else { distance }, 1e-5, &point);
        assert_near((found.points[0] + found.normal * found.distance - point).length(), 0.0, 1e-5, &point);
        assert_eq!(query::contains_point(&polygon, &Pose::default(), point), inside);
    }
}
