use crate::{assert_near, random};
use fastrand::Rng;
use scruff_geom::query::{self, Sweep};
use scruff_geom::{Geometry, ShapeSpace};
use scruff_math::prelude::*;
use scruff_math::{Ang, D2, D3, Pose, Vec2, Vec3, Vect};

const SLOP: f32 = 0.005;

fn moving<S: ShapeSpace>(shape: &Geometry<S>, pose: &Pose<S>, travel: Vect<S>, turn: Ang<S>) -> Sweep<S> {
    let center = shape.mass_properties(1.0).center;
    Sweep::still(&Pose::new(pose.transform(center), pose.rotation))
        .moving(travel)
        .turning(turn)
        .carrying(Pose::at(-center))
}

fn impact<S: ShapeSpace>(shape: &Geometry<S>, sweep: &Sweep<S>, target: &Geometry<S>) -> Option<query::Hit<S>> {
    query::time_of_impact(shape, sweep, target, &Sweep::default(), 1.0, SLOP)
}

/// Nothing pushes back here, so each shape is driven ever deeper into the same wall, edge or corner.
fn none_escapes<S: ShapeSpace>(room: &Geometry<S>, aims: &[Vect<S>], is_inside: impl Fn(Vect<S>) -> bool) {
    let rng = &mut Rng::with_seed(1);
    for _ in 0..10_000 {
        let size = [0.01, 0.05, 0.2][rng.usize(..3)];
        let shape = random::convex::<S>(rng, size);
        let mut pose = random::pose::<S>(rng, 0.5);
        let aim =
            aims[rng.usize(..aims.len())].lerp(aims[rng.usize(..aims.len())], if rng.bool() { 0.0 } else { rng.f32() });
        let heading = (aim - moving(&shape, &pose, aim, Linear::zero()).center).normalized_or(aim);
        for step in 0..14 {
            let travel = (heading + random::vector(rng, if step < 9 { 0.0 } else { 1.0 })) * (400.0 / 60.0);
            let sweep = moving(&shape, &pose, travel, random::direction::<Ang<S>>(rng) * (rng.f32() * 200.0 / 60.0));
            let fraction = impact(&shape, &sweep, room).map_or(1.0, |hit| hit.fraction);
            pose = sweep.pose_at(fraction);
            let middle = pose.transform(shape.as_convex().unwrap().core.center());
            assert!(is_inside(middle), "step {step}: {:?} {sweep:?}", shape.describe());
            pose.rotation = pose.rotation.normalized();
        }
    }
}

#[test]
fn no_fast_spinning_shape_leaves_a_closed_mesh() {
    let rng = &mut Rng::with_seed(2);
    let rock = Geometry::<D3>::convex((0..30).map(|_| random::direction::<Vec3>(rng) * 3.0)).unwrap();
    for solid in [Geometry::cuboid([2.0; 3]).unwrap(), rock] {
        let triangles = random::triangles(&solid);
        none_escapes(&random::mesh(&triangles), &triangles.concat(), |point| {
            query::contains_point(&solid, &Pose::default(), point)
        });
    }
}

#[test]
fn no_fast_spinning_shape_leaves_a_closed_chain() {
    let outline = random::star(&mut Rng::with_seed(3), 24, 3.0);
    let (room, solid) = (Geometry::chain(outline.clone(), true).unwrap(), Geometry::polygon(outline.clone()).unwrap());
    none_escapes(&room, &outline, |point| query::contains_point(&solid, &Pose::default(), point));
}

#[test]
fn sweeps_agree_with_sampling_the_motion() {
    fn check<S: ShapeSpace>(rng: &mut Rng, solids: &[Geometry<S>]) -> bool {
        let shape = if rng.u8(..8) == 0 { solids[0].clone() } else { random::convex::<S>(rng, 0.5) };
        let target =
            if rng.u8(..3) == 0 { solids[rng.usize(..solids.len())].clone() } else { random::convex::<S>(rng, 1.0) };
        let (pose, place) = (random::pose::<S>(rng, 4.0), random::pose::<S>(rng, 0.5));
        let travel = random::vector::<Vect<S>>(rng, 2.0) - pose.position * 1.5;
        let mut sweep = moving(&shape, &pose, travel, random::vector(rng, 2.0));
        sweep.local = random::pose(rng, 0.3) * sweep.local;
        let pace = [0.0, 1.0][rng.usize(..2)];
        let other = moving(&target, &place, random::vector(rng, pace), random::vector(rng, pace));
        let distance = |at: f32| {
            query::closest(&shape, &sweep.pose_at(at), &target, &other.pose_at(at), 0.1)
                .map_or(0.1, |found| found.distance)
        };
        if distance(0.0) <= SLOP * 1.1 {
            return false;
        }
        let case = (shape.describe(), target.name(), sweep, other);
        let least_until = |end: f32| (0..=40).map(|i| distance(end * i as f32 / 40.0)).fold(f32::MAX, Real::at_most);
        let touch = query::first_touch(&shape, &sweep, &target, &other, 1.0, SLOP);
        let impact = query::time_of_impact(&shape, &sweep, &target, &other, 1.0, SLOP);
        assert!(least_until(touch.map_or(1.0, |hit| hit.fraction)) > -1e-5, "{case:?}");
        // A sharp tip loses more than the depth to erosion.
        assert!(least_until(impact.map_or(1.0, |hit| hit.fraction)) > -0.12, "{case:?}");
        if let Some(hit) = touch {
            assert_near(distance(hit.fraction), 0.0, SLOP / 10.0, &case);
            assert_near(
                query::closest_point(&target, &other.pose_at(hit.fraction), hit.point).distance,
                0.0,
                SLOP,
                &case,
            );
        }
        if let Some(hit) = impact {
            assert!(distance(hit.fraction) <= SLOP * 1.01 && touch.is_some(), "{hit:?} {case:?}");
            assert!(!(shape.is_convex() && target.is_convex()) || distance(hit.fraction) > 0.0, "{hit:?} {case:?}");
        }
        impact.is_some()
    }
    let rng = &mut Rng::with_seed(4);
    let (mut planar, spatial) = (random::planar_composites(rng), random::spatial_composites(rng));
    planar.retain(|shape| shape.name() != "chain");
    let hits: usize = (0..700).map(|_| usize::from(check(rng, &planar)) + usize::from(check(rng, &spatial))).sum();
    assert!(hits > 400, "{hits}");
}

/// Floors whose top is at y = 0, in many parts.
fn floors() -> Vec<(Geometry<D3>, Pose<D3>)> {
    let field = Geometry::heightfield(&[0.0; 900], 30, [30.0, 30.0]).unwrap();
    let tile = |i: i8| (Geometry::cuboid([0.5, 0.5, 20.0]).unwrap(), Pose::at(Vec3::new(i.into(), -0.5, 0.0)));
    let drum = (Geometry::cylinder(1.0, 3.0).unwrap(), Pose::at(Vec3::new(2.0, -1.0, 0.0)));
    let plane = Geometry::half_space([0.0, 1.0, 0.0]).unwrap();
    let whole = [random::mesh(&random::triangles(&field)), field, plane].map(|floor| (floor, Pose::default()));
    whole.into_iter().chain((-2..8).map(tile)).chain([drum]).collect()
}

fn assert_clear_of_floors(shape: &Geometry<D3>, sweep: &Sweep<D3>, floors: &[(Geometry<D3>, Pose<D3>)]) {
    for (floor, place) in floors {
        let hit = query::time_of_impact(shape, sweep, floor, &Sweep::still(place), 1.0, SLOP);
        assert_eq!(hit, None, "{:?} on {floor:?}: {sweep:?}", shape.describe());
    }
}

#[test]
fn sliding_over_seams_while_sunk_by_the_slop_is_no_impact() {
    let (rng, floors) = (&mut Rng::with_seed(5), floors());
    for _ in 0..400 {
        let (shape, mut pose) = (random::convex::<D3>(rng, 0.5), random::pose::<D3>(rng, 1.0));
        pose.position[1] += random::extent(&shape, &pose, -Vec3::axis(1)) - SLOP * rng.f32();
        let sweep =
            moving(&shape, &pose, Vec3::new(6.0, 0.0, rng.f32()), Vec3::axis(1) * random::between(rng, -3.0, 3.0));
        assert_clear_of_floors(&shape, &sweep, &floors);
    }
}

#[test]
fn rolling_fast_is_no_impact() {
    let rim = |i: usize| scruff_math::Rot2::from_angle(std::f32::consts::TAU * (i / 2) as f32 / 48.0).parts() * 0.4;
    let wheels = [
        Geometry::<D3>::ball(0.4),
        Geometry::capsule(0.3, 0.4),
        Geometry::cylinder(0.15, 0.4),
        Geometry::ellipsoid([0.4, 0.2, 0.4]),
        Geometry::convex((0..96).map(|i| [rim(i)[0], (i % 2) as f32 * 0.3, rim(i)[1]])),
    ];
    let (floors, on_its_side) = (floors(), D3::rotation_between(Vec3::axis(1), Vec3::axis(2)));
    for (wheel, turn) in wheels.iter().flat_map(|wheel| [0.3, 1.0, 3.3].map(|turn| (wheel.as_ref().unwrap(), turn))) {
        let pose = Pose::new(Vec3::new(0.3, 0.4 - 0.5 * SLOP, 0.0), on_its_side);
        assert_clear_of_floors(
            wheel,
            &moving(wheel, &pose, Vec3::axis(0) * (0.4 * turn), Vec3::axis(2) * -turn),
            &floors,
        );
    }
}

#[test]
fn a_ball_that_clears_a_corner_is_not_stopped_and_one_that_clips_it_is() {
    let (block, ball) = (Geometry::<D2>::cuboid([1.0, 1.0]).unwrap(), Geometry::ball(0.1).unwrap());
    let (out, along) = (Vec2::splat(0.5f32.sqrt()), Vec2::new(4.0, -4.0));
    let pass = |clearance: f32| {
        let start = Pose::at(Vec2::splat(1.0) + out * (0.1 + clearance) - along * 0.5);
        let sweep = moving(&ball, &start, along, Linear::splat(3.0));
        (
            query::first_touch(&ball, &sweep, &block, &Sweep::default(), 1.0, SLOP).is_some(),
            impact(&ball, &sweep, &block).is_some(),
        )
    };
    assert_eq!([0.001, -0.005, -0.02].map(pass), [(false, false), (true, false), (true, true)]);
}

#[test]
fn a_shape_that_starts_touching_stops_at_the_allowed_depth() {
    let (floor, ball) = (Geometry::<D2>::half_space([0.0, 1.0]).unwrap(), Geometry::ball(0.5).unwrap());
    let sweep = moving(&ball, &Pose::at(Vec2::new(0.0, 0.5)), Vec2::new(3.0, -1.0), Linear::zero());
    let hit = impact(&ball, &sweep, &floor).unwrap();
    assert_near(hit.fraction, 2.0 * SLOP, 0.3 * SLOP, &hit);
    assert_eq!(hit.normal, Vec2::axis(1));
}

#[test]
fn two_bullets_meet_half_way() {
    let bullet = Geometry::<D3>::capsule(0.02, 0.01).unwrap();
    let [a, b] = [-3.0, 3.0]
        .map(|x| moving(&bullet, &Pose::at(Vec3::axis(0) * x), Vec3::axis(0) * (-2.0 * x), Vec3::splat(x / 2.0)));
    assert_near(query::time_of_impact(&bullet, &a, &bullet, &b, 1.0, SLOP).unwrap().fraction, 0.5, 0.006, &a);
}
