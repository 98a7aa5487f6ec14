//! Every query against a test of every shape, and against closed forms.

use crate::support::*;
use fastrand::Rng;
use scruff::geom::query;
use scruff::*;
use scruff_math::Vect;

const REACH: f32 = 12.0;
const TOLERANCE: f32 = 2e-3;

fn random_shape<D: Dim>(rng: &mut Rng) -> Shape<D> {
    let size = random::<Vect<D>>(rng, 0.9).abs() + Linear::splat(0.2);
    match rng.u32(..5) {
        0 => Shape::ball(size[0]),
        1 => Shape::cuboid(size),
        2 => Shape::capsule(size[0], size[1]),
        3 => Shape::ellipsoid(size),
        _ => Shape::convex((0..10).map(|_| random::<Vect<D>>(rng, 1.0))),
    }
}

fn random_pose<D: Dim>(rng: &mut Rng) -> Pose<D> {
    Pose::new(random::<Vect<D>>(rng, REACH), D::rotation_out(D::rotation_from_turn(random(rng, 3.0))))
}

fn random_body<D: Dim>(rng: &mut Rng) -> Body<D> {
    let body = Body::new([BodyType::Static, BodyType::Kinematic, BodyType::Dynamic][rng.usize(..3)]);
    let shapes: Vec<_> = (0..rng.u32(1..3))
        .map(|_| {
            let filter = InteractionFilter::default().collision(1 << rng.u32(..3), !0);
            random_shape(rng).at(random::<Vect<D>>(rng, 0.5)).filter(filter).sensor(rng.u32(..8) == 0)
        })
        .collect();
    body.pose(random_pose(rng)).velocity(random::<Vect<D>>(rng, 20.0)).shapes(shapes)
}

fn clutter<D: Dim>(rng: &mut Rng) -> Result<World<D>, Error> {
    let mut world = World::new();
    for _ in 0..if D::DIM == 2 { 50 } else { 200 } {
        world.add(random_body(rng))?;
    }
    Ok(world)
}

/// What `measure` finds on each solid shape that is on a layer of `mask`, in the order of ids.
fn on_every_shape<D: Dim, T>(
    world: &World<D>,
    mask: u64,
    measure: impl Fn(&Geometry<D>, &scruff_math::Pose<D>) -> Option<T>,
) -> Vec<(ShapeId, T)> {
    let seen =
        world.shapes().filter(|shape| !shape.is_sensor() && shape.filter().group(Interaction::Collision) & mask != 0);
    seen.filter_map(|shape| Some((shape.id(), measure(shape.geometry(), &shape.pose().into())?))).collect()
}

fn ids<T>(found: Vec<(ShapeId, T)>) -> Vec<ShapeId> {
    found.into_iter().map(|(id, _)| id).collect()
}

#[track_caller]
fn assert_least(found: Option<(ShapeId, f32)>, all: &[(ShapeId, f32)]) {
    assert_eq!(found.is_some(), !all.is_empty());
    if let Some((shape, value)) = found {
        assert!(all.iter().any(|&(id, own)| id == shape && (own - value).abs() < TOLERANCE), "{found:?} in {all:?}");
        assert!(all.iter().all(|&(_, other)| other > value - TOLERANCE), "{found:?} in {all:?}");
    }
}

/// Gives the number of shapes that the queries found.
fn compare_with_brute_force<D: Dim>(world: &World<D>, rng: &mut Rng, pose: Pose<D>) -> Result<usize, Error> {
    let (origin, travel, mask) = (D::vector_in(pose.position()), random::<Vect<D>>(rng, REACH), rng.u64(1..8));
    let rays = on_every_shape(world, mask, |shape, at| Some(query::cast_ray(shape, at, origin, travel, 1.0)?.fraction));
    let (first, all) = (world.cast_ray(origin, travel, mask)?, world.cast_ray_all(origin, travel, mask)?);
    assert_least(first.map(|hit| (hit.shape, hit.fraction)), &rays);
    assert_eq!(first.as_ref(), all.first());
    assert_eq!(world.cast_ray_any(origin, travel, mask)?, first.is_some());
    assert!(all.is_sorted_by_key(|hit| (hit.fraction, hit.shape)));
    let mut struck: Vec<_> = all.iter().map(|hit| hit.shape).collect();
    struck.sort();
    assert_eq!(struck, ids(rays));

    let probe = Geometry::capsule(0.8, 0.4)?;
    let casts = on_every_shape(world, mask, |shape, at| {
        Some(query::cast_shape(&probe, &pose.into(), travel, shape, at, 1.0, 0.0)?.fraction)
    });
    assert_least(world.cast_shape(&probe, pose, travel, mask)?.map(|hit| (hit.shape, hit.fraction)), &casts);

    let limit = [0.5, 3.0, f32::INFINITY][rng.usize(..3)];
    let gaps = on_every_shape(world, mask, |shape, at| {
        Some(query::closest_point(shape, at, origin).distance).filter(|&distance| distance <= limit)
    });
    assert_least(world.closest_point(origin, limit, mask)?.map(|found| (found.shape, found.distance)), &gaps);

    let holders = on_every_shape(world, mask, |shape, at| query::contains_point(shape, at, origin).then_some(()));
    assert_eq!(world.shapes_at_point(origin, mask)?, ids(holders));
    let overlapping = |probe: &Geometry<D>, pose: Pose<D>| {
        ids(on_every_shape(world, mask, |shape, at| query::overlaps(shape, at, probe, &pose.into()).then_some(())))
    };
    let (half_extents, unturned) = (xyz::<D>([2.0, 1.0, 3.0]), Pose::at(origin));
    assert_eq!(world.overlap_shape(&probe, pose, mask)?, overlapping(&probe, pose));
    assert_eq!(world.overlap_ball(origin, 2.0, mask)?, overlapping(&Geometry::ball(2.0)?, unturned));
    assert_eq!(world.overlap_box(origin, half_extents, mask)?, overlapping(&Geometry::cuboid(half_extents)?, unturned));
    Ok(all.len() + casts.len())
}

fn queries_see_every_change_at_once<D: Dim>() -> Outcome {
    let mut rng = Rng::with_seed(1);
    let (mut world, mut found) = (clutter::<D>(&mut rng)?, 0);
    let snapshot = world.snapshot();
    for round in 0..400 {
        let body = world.bodies().nth(rng.usize(..world.bodies().count())).unwrap().id();
        let (mut pose, before) = (random_pose(&mut rng), world.body(body)?.pose());
        match round % 4 {
            _ if round % 100 == 99 => world.restore(&snapshot)?,
            0 => _ = world.add(random_body(&mut rng).pose(pose))?,
            1 => world.body_mut(body)?.set_pose(pose)?,
            2 => (_, pose) = (world.remove(body), before),
            _ => _ = world.step(DT)?,
        }
        pose = Pose::at(random::<Vect<D>>(&mut rng, 1.0)) * pose;
        found += compare_with_brute_force(&world, &mut rng, pose)?;
    }
    assert!(found > 200, "only {found} hits");
    Ok(())
}

fn many_threads_query_one_world<D: Dim>() -> Outcome {
    let world = clutter::<D>(&mut Rng::with_seed(2))?;
    let search = |seed| {
        let mut rng = Rng::with_seed(seed);
        let poses: Vec<_> = (0..50).map(|_| random_pose(&mut rng)).collect();
        poses.into_iter().map(|pose| compare_with_brute_force(&world, &mut rng, pose)).sum::<Result<usize, _>>()
    };
    std::thread::scope(|scope| {
        for thread in [3, 4, 5, 6].map(|seed| scope.spawn(move || search(seed))) {
            assert!(thread.join().unwrap()? > 10);
        }
        Ok(())
    })
}

fn results_match_closed_forms_near_the_origin_and_far_from_it<D: Dim>() -> Outcome {
    for x in [0.0, 65_536.0] {
        let mut world = World::<D>::new();
        let body = world.add(Body::fixed().at(xy::<D>(x, 0.0)).shape(Shape::ball(0.3).at(xy::<D>(0.001, 0.0))))?;
        let other = world.add(Body::fixed().at(xy::<D>(x + 2.0, 0.0)).shape(Shape::ball(0.5)))?;
        let (start, travel) = (xy::<D>(x - 1.0, 0.0), xy::<D>(8.0, 0.0));

        let hit = world.cast_ray(start, travel, !0)?.unwrap();
        assert_eq!((hit.body, hit.normal), (body, xy::<D>(-1.0, 0.0)));
        assert_near(hit.distance, 0.701, 1e-5);
        assert_near(raw::<D>(hit.point)[0], x - 0.299, 1e-5 + x * 1e-7);
        assert_near(
            world.cast_shape(&Geometry::ball(0.2)?, Pose::at(start), travel, !0)?.unwrap().distance,
            0.501,
            1e-5,
        );
        assert_near(world.closest_point(start, 9.0, !0)?.unwrap().distance, 0.701, 1e-5);
        assert_near(world.closest_point(xy::<D>(x + 2.25, 0.0), 0.0, !0)?.unwrap().distance, -0.25, 1e-5);
        assert_near(world.closest_point(xy::<D>(x + 902.5, 0.0), f32::INFINITY, !0)?.unwrap().distance, 900.0, 1e-3);
        let apart = world.distance(hit.shape, world.body(other)?.shapes().next().unwrap())?.unwrap();
        assert_near(apart.distance, 1.199, 1e-5);
        assert_near(raw::<D>(apart.normal)[0], 1.0, 1e-6);
    }
    Ok(())
}

fn filters_choose_and_ties_go_to_the_lesser_id<D: Dim>() -> Outcome {
    let (mut world, ball) = (World::<D>::new(), Shape::<D>::ball(1.0));
    let sensor = world.add(Body::fixed().shape(ball.clone().sensor(true)))?;
    let pool = world.add(Body::fixed().shape(ball.clone().fluid(Fluid::WATER)))?;
    let rock = world.add(Body::fixed().shape(ball.clone()))?;
    let lift = world.add(Body::kinematic().shape(ball.clone().user_data(7)))?;
    let prop = world.add(Body::dynamic().shape(ball.filter(InteractionFilter::default().collision(4, !0))))?;
    let seen = |filter: QueryFilter<D>| {
        let (start, travel) = (xy::<D>(-3.0, 0.0), xy::<D>(4.0, 0.0));
        let all = world.cast_ray_all(start, travel, filter).unwrap();
        assert_eq!(world.cast_ray(start, travel, filter).unwrap().as_ref(), all.first());
        all.iter().map(|hit| hit.body).collect::<Vec<_>>()
    };
    let solids = QueryFilter::new();
    assert_eq!(seen(solids), [rock, lift, prop]);
    assert_eq!(seen(solids.mask(Layers::layer(2))), [prop]);
    assert_eq!(seen(solids.kinds([Interaction::Sensor])), [sensor]);
    assert_eq!(seen(solids.kinds(Interaction::ALL).excluding(rock)), [sensor, pool, lift, prop]);
    assert_eq!(seen(solids.body_type(BodyType::Static)), [rock]);
    assert_eq!(seen(solids.body_type(BodyType::Dynamic)), [prop]);
    assert_eq!(seen(solids.matching(&|shape| shape.user_data() == 7)), [lift]);
    Ok(())
}

fn of_shapes_in_one_place_casts_and_characters_meet_the_lesser_id<D: Dim>() -> Outcome {
    let (rng, probe) = (&mut Rng::with_seed(3), Geometry::capsule(0.2, 0.1)?);
    for round in 0..300 {
        let (mut world, figure) = (weightless::<D>()?, figures::<D>()[round % 2].clone());
        // Static shapes and others are visited apart, so in half of the rounds the lesser id comes second.
        let mut twins = [Body::fixed(), Body::kinematic()];
        rng.shuffle(&mut twins);
        let [first, second] = twins.map(|body| body.rotation(about_z::<D>(round as f32)).shape(figure.clone()));
        let least = world.add(first)?;
        world.add(second)?;
        let start = random::<Vect<D>>(rng, 1.0).normalized_or(Linear::axis(0)) * 3.0;
        let travel = random::<Vect<D>>(rng, 0.05) - start;
        assert_eq!(world.cast_ray(start, travel, !0)?.map(|hit| hit.body), Some(least));
        assert_eq!(world.cast_shape(&probe, Pose::at(start), travel, !0)?.map(|hit| hit.body), Some(least));
        let walker = world.add(Character::new(capsule()).at(start).step_height(0.0))?;
        let movement = world.character_mut(walker)?.move_by(travel, DT)?;
        assert_eq!(movement.hits().next().map(|hit| hit.body), Some(least));
    }
    Ok(())
}

fn bad_input_is_refused_by_name<D: Dim>() -> Outcome {
    let (world, ball) = (World::<D>::new(), Geometry::ball(1.0)?);
    let (good, bad, stale) = (xy::<D>(1.0, 0.0), xy::<D>(f32::NAN, 0.0), ShapeId::from_bits(3));
    for (error, name) in [
        (world.cast_ray(bad, good, !0).err(), "origin"),
        (world.cast_ray_any(good, bad, !0).err(), "travel"),
        (world.cast_ray_all(good, xy::<D>(f32::INFINITY, 0.0), !0).err(), "travel"),
        (world.cast_shape(&ball, Pose::at(bad), good, !0).err(), "position"),
        (world.shapes_at_point(bad, !0).err(), "point"),
        (world.overlap_ball(good, -1.0, !0).err(), "radius"),
        (world.overlap_box(good, bad, !0).err(), "half_extents"),
        (world.closest_point(good, f32::NAN, !0).err(), "max_distance"),
        (world.distance(stale, stale).err(), "does not exist"),
    ] {
        assert!(error.is_some_and(|error| error.to_string().contains(name)), "{name}");
    }
    assert_eq!(world.closest_point(good, f32::INFINITY, !0)?, None);
    Ok(())
}

fn single_results_allocate_nothing<D: Dim>() -> Outcome {
    let mut rng = Rng::with_seed(7);
    let (world, ball) = (clutter::<D>(&mut rng)?, Geometry::ball(0.5)?);
    let counted = allocation_counter::measure(|| {
        for _ in 0..100 {
            let (origin, travel): (Vect<D>, Vect<D>) = (random(&mut rng, REACH), random(&mut rng, REACH));
            world.cast_ray(origin, travel, !0).unwrap();
            world.cast_ray_any(origin, travel, !0).unwrap();
            world.cast_shape(&ball, Pose::at(origin), travel, !0).unwrap();
            world.closest_point(origin, 9.0, !0).unwrap();
        }
    });
    assert_eq!(counted.count_total, 0);
    Ok(())
}

#[test]
fn hits_name_the_face_of_a_mesh() -> Outcome {
    let vertices = (0..=4).flat_map(|x| [[x as f32, 0.0, -1.0], [x as f32, 0.0, 1.0]]);
    let strip = Shape::mesh(vertices, (0..4).map(|quad| [0, 1, 3, 2].map(|corner| 2 * quad + corner)));
    let mut world = d3::World::new();
    world.add(Body::fixed().shape(strip))?;
    for face in 0..4 {
        let (above, down) = ([face as f32 + 0.5, 1.0, 0.2], [0.0, -2.0, 0.0]);
        assert_eq!(world.cast_ray(above, down, !0)?.unwrap().face, face);
        assert_eq!(world.cast_shape(&Geometry::ball(0.2)?, Pose::at(above), down, !0)?.unwrap().face, face);
        assert_eq!(world.closest_point(above, 2.0, !0)?.unwrap().face, face);
    }
    Ok(())
}

in_both_dimensions!(
    queries_see_every_change_at_once,
    many_threads_query_one_world,
    results_match_closed_forms_near_the_origin_and_far_from_it,
    filters_choose_and_ties_go_to_the_lesser_id,
    of_shapes_in_one_place_casts_and_characters_meet_the_lesser_id,
    bad_input_is_refused_by_name,
    single_results_allocate_nothing
);
