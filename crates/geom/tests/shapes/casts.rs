use crate::{assert_near, random};
use fastrand::Rng;
use scruff_geom::{Convex, Core, Form, Geometry, Hull, ShapeSpace, query};
use scruff_math::prelude::*;
use scruff_math::{D2, D3, Pose, Vec2, Vec3, Vect};

/// Walks by the distance that is left, which can never pass a surface. Gives the fraction at which that falls to
/// `near`, or infinity.
fn march(speed: f32, near: f32, distance: impl Fn(f32) -> f32) -> f32 {
    let mut fraction = 0.0;
    while fraction <= 1.0 {
        match distance(fraction) - near {
            left if left <= 2e-5 => return fraction,
            left => fraction += left / speed,
        }
    }
    f32::INFINITY
}

/// Whether paths a little to each side come `near` by `fraction` too. One that only skims an edge may miss.
fn is_sure<S: Space>(fraction: f32, speed: f32, near: f32, distance: impl Fn(f32, Vect<S>) -> f32) -> bool {
    let mut nudges = (0..S::DIM).flat_map(|axis| [3.0, -3.0].map(|side| Vect::<S>::axis(axis) * (side * near)));
    nudges.all(|nudge| march(speed, near, |along| distance(along, nudge)) <= fraction + 30.0 * near / speed)
}

/// How far a corner lies behind its face's plane, where triangles that are not quite coplanar were merged. Rays meet
/// the planes, but distances are taken to the corners.
fn warp<S: ShapeSpace>(shape: &Geometry<S>) -> f32 {
    let of_hull = |hull: &Hull<S>| {
        let corners = hull.faces().zip(&hull.planes).flat_map(|(face, plane)| face.iter().map(move |&i| (i, plane)));
        corners
            .map(|(i, plane)| plane.offset - plane.normal.dot(hull.vertices[usize::from(i)]))
            .fold(0.0, Real::at_least)
    };
    match shape.form() {
        Form::Convex(Convex { core: Core::Hull(hull), .. }) => of_hull(hull),
        Form::Pieces(pieces) => pieces.pieces.iter().map(|piece| of_hull(&piece.hull)).fold(0.0, Real::at_least),
        _ => 0.0,
    }
}

fn check_ray<S: ShapeSpace>(rng: &mut Rng, target: &Geometry<S>) -> bool {
    let (pose, origin) = (random::pose::<S>(rng, 0.5), random::vector::<Vect<S>>(rng, 3.5));
    let mut travel = (random::vector::<Vect<S>>(rng, 1.0) - origin) * 1.5;
    if rng.u8(..4) == 0 {
        travel[rng.usize(..S::DIM)] = 0.0;
    }
    let nearest = |fraction: f32| query::closest_point(target, &pose, origin + travel * fraction);
    let (hit, case) = (query::cast_ray(target, &pose, origin, travel, 1.0), (target.describe(), pose, origin, travel));
    let marched = march(travel.length(), 0.0, |fraction| nearest(fraction).distance);
    let is_head_on =
        marched <= 0.999 && nearest((marched - 1e-3).at_least(0.0)).normal.dot(travel) < -0.2 * travel.length();
    let tolerance = 1e-4 + 4.0 * warp(target);
    let beside =
        |fraction: f32, nudge| query::closest_point(target, &pose, origin + nudge + travel * fraction).distance;
    let must_hit = || is_head_on && is_sure::<S>(marched, travel.length(), tolerance, beside);
    let Some(hit) = hit else {
        assert!(!must_hit(), "{case:?}");
        return false;
    };
    if hit.fraction == 0.0 {
        assert!(query::contains_point(target, &pose, origin), "{case:?}");
        return false;
    }
    assert_near(nearest(hit.fraction).distance, 0.0, tolerance, &case);
    assert!(
        hit.normal.dot(travel) <= 0.0 && ((hit.fraction - marched).abs() < 1e-3 || !must_hit()),
        "{hit:?} {case:?}"
    );
    if target.as_convex().is_some() {
        assert_near(random::extent(target, &pose, hit.normal), hit.point.dot(hit.normal), tolerance, &case);
    }
    assert_eq!(query::cast_ray(target, &pose, origin, travel, 0.99 * hit.fraction), None);
    assert_near(
        query::cast_ray(target, &pose, origin, travel, f32::INFINITY).unwrap().fraction,
        hit.fraction,
        1e-4,
        &case,
    );
    true
}

#[test]
fn rays_stop_where_the_distance_runs_out() {
    let (rng, mut hits) = (&mut Rng::with_seed(1), 0);
    for _ in 0..1500 {
        let (planar, spatial) = (random::convex::<D2>(rng, 1.5), random::convex::<D3>(rng, 1.5));
        hits += usize::from(check_ray(rng, &planar)) + usize::from(check_ray(rng, &spatial));
    }
    let (planar, spatial) = (random::planar_composites(rng), random::spatial_composites(rng));
    for _ in 0..200 {
        hits += planar.iter().filter(|target| target.name() != "chain" && check_ray(rng, target)).count();
        hits += spatial.iter().filter(|target| check_ray(rng, target)).count();
    }
    assert!(hits > 1500, "{hits}");
}

fn check_cast<S: ShapeSpace>(rng: &mut Rng, shape: &Geometry<S>, target: &Geometry<S>) -> bool {
    let (pose, place, gap) = (random::pose::<S>(rng, 7.0), random::pose::<S>(rng, 0.5), [0.0, 0.02][rng.usize(..2)]);
    let travel = (random::vector::<Vect<S>>(rng, 1.5) - pose.position) * 1.5;
    let nearest_from = |start: Vect<S>, fraction: f32| {
        let moved = Pose::new(start + travel * fraction, pose.rotation);
        query::closest(target, &place, shape, &moved, f32::INFINITY).unwrap()
    };
    let nearest = |fraction: f32| nearest_from(pose.position, fraction);
    if nearest(0.0).distance <= gap + 1e-3 {
        return false;
    }
    let case = (shape.describe(), target.describe(), pose, place, travel, gap);
    let marched = march(travel.length(), gap + 1e-3, |fraction| nearest(fraction).distance);
    let is_head_on = marched <= 0.99 && nearest(marched).normal.dot(travel) < -0.3 * travel.length();
    let beside = |fraction: f32, nudge| nearest_from(pose.position + nudge, fraction).distance - gap;
    let must_hit = || is_head_on && is_sure::<S>(marched, travel.length(), 1e-3, beside);
    let Some(hit) = query::cast_shape(shape, &pose, travel, target, &place, 1.0, gap) else {
        assert!(!must_hit(), "{case:?}");
        return false;
    };
    assert_near(nearest(hit.fraction).distance, gap, 1e-4, &case);
    assert_near(query::closest_point(target, &place, hit.point).distance, 0.0, 1e-3, &case);
    let moved = Pose::new(pose.position + travel * hit.fraction, pose.rotation);
    assert_near(query::closest_point(shape, &moved, hit.point + hit.normal * gap).distance, 0.0, 1e-3, &case);
    assert!(
        hit.normal.dot(travel) < 0.0 && ((hit.fraction - marched).abs() * travel.length() < 1e-2 || !must_hit()),
        "{hit:?} {case:?}"
    );
    true
}

#[test]
fn shape_casts_stop_where_the_distance_falls_to_the_gap() {
    fn check<S: ShapeSpace>(rng: &mut Rng, mut kinds: Vec<Geometry<S>>) -> usize {
        kinds.retain(|kind| kind.name() != "chain");
        kinds.extend((0..10).map(|_| random::convex(rng, 1.0)));
        kinds.iter().flat_map(|a| kinds.iter().map(move |b| (a, b))).filter(|(a, b)| check_cast(rng, a, b)).count()
    }
    let (rng, mut hits) = (&mut Rng::with_seed(2), 0);
    for _ in 0..6 {
        let (planar, spatial) = (random::planar_composites(rng), random::spatial_composites(rng));
        hits += check(rng, planar) + check(rng, spatial);
    }
    assert!(hits > 1000, "{hits}");
}

#[test]
fn a_shape_within_the_gap_is_stopped_only_when_it_moves_in() {
    let rng = &mut Rng::with_seed(3);
    let floors = [
        Geometry::<D3>::cuboid([50.0, 1.0, 50.0]).unwrap(),
        Geometry::heightfield(&[1.0; 4], 2, [400.0, 100.0]).unwrap(),
    ];
    for floor in floors.iter().cycle().take(400) {
        let (shape, mut pose) = (random::convex::<D3>(rng, 0.5), random::pose::<D3>(rng, 5.0));
        pose.position += Vec3::new(30.0, 0.0, 20.0);
        pose.position[1] += 1.005 + random::extent(&shape, &pose, -Vec3::axis(1));
        let cast = |travel: [f32; 3]| query::cast_shape(&shape, &pose, travel, floor, &Pose::default(), 1.0, 0.01);
        assert_eq!((cast([1.0, 0.0, 2.0]), cast([1.0, 0.1, 0.0])), (None, None));
        assert_eq!(cast([1.0, -0.01, 0.0]).map(|hit| hit.fraction), Some(0.0));
    }
}

#[test]
fn no_ray_leaks_through_the_edges_or_corners_of_a_closed_surface() {
    let rng = &mut Rng::with_seed(4);
    let triangles = random::triangles(&Geometry::<D3>::ellipsoid([3.0, 2.0, 5.0]).unwrap());
    let mesh = random::mesh(&triangles);
    for target in triangles.iter().flat_map(|&[a, b, _]| [a, a.lerp(b, 0.5)]) {
        let origin = if rng.bool() { Vec3::zero() } else { random::vector(rng, 1.0) };
        let hit = query::cast_ray(&mesh, &Pose::default(), origin, (target - origin) * 2.0, 1.0);
        assert_near(hit.unwrap().fraction, 0.5, 1e-5, &target);
    }
    let outline = random::star(rng, 500, 3.0);
    let chain = Geometry::chain(outline.clone(), true).unwrap();
    for target in outline {
        assert!(query::cast_ray(&chain, &Pose::default(), Vec2::zero(), target, 2.0).is_some());
    }
}

#[test]
fn a_chain_stops_casts_only_from_its_left() {
    let (chain, ball) =
        (Geometry::chain([[-9.0, 0.0], [-1.0, 0.0], [1.0, 0.0]], false).unwrap(), Geometry::ball(0.5).unwrap());
    for (height, expected) in [(2.0, Some((1, Vec2::axis(1)))), (-2.0, None)] {
        let (start, travel, still) = (Vec2::new(0.0, height), Vec2::new(0.0, -2.0 * height), Pose::default());
        assert_eq!(query::cast_ray(&chain, &still, start, travel, 1.0).map(|hit| (hit.face, hit.normal)), expected);
        let hit = query::cast_shape(&ball, &Pose::at(start), travel, &chain, &still, 1.0, 0.0);
        assert_eq!(hit.map(|hit| (hit.face, hit.normal)), expected);
    }
}

#[test]
fn capsules_abreast_meet_as_those_that_lean_a_little_do() {
    let (rng, mut hits) = (&mut Rng::with_seed(9), 0);
    let (tall, squat) = (Geometry::<D3>::capsule(0.9, 0.3).unwrap(), Geometry::capsule(0.2, 0.5).unwrap());
    for _ in 0..500 {
        let (pose, start): (Pose<D3>, Vec3) = (random::pose(rng, 2.0), random::vector(rng, 2.5));
        let travel = pose.rotation.rotate(random::vector::<Vec3>(rng, 1.0) - start);
        let [upright, leaning] = [0.0, 1e-4].map(|lean| {
            let other = pose * Pose::new(start, D3::rotation_from_turn(Vec3::new(lean, 0.0, 0.0)));
            let found = query::closest(&tall, &pose, &squat, &other, f32::MAX).unwrap();
            for (shape, pose, point) in [(&tall, &pose, found.points[0]), (&squat, &other, found.points[1])] {
                assert_near(query::closest_point(shape, pose, point).distance, 0.0, 1e-3, &start);
            }
            (found.distance, query::cast_shape(&squat, &other, travel, &tall, &pose, 1.0, 0.0))
        });
        assert_near(upright.0, leaning.0, 1e-3, &start);
        if let (Some(hit), Some(other), true) = (upright.1, leaning.1, upright.0 > 0.0) {
            assert_near(hit.fraction, other.fraction, 5e-3, &start);
            assert_near(query::closest_point(&tall, &pose, hit.point).distance, 0.0, 1e-3, &start);
            hits += 1;
        }
    }
    assert!(hits > 200);
}
