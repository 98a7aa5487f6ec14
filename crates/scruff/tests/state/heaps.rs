//! More overlaps than a world has pairs for.

use crate::support::*;
use scruff::*;

in_both_dimensions!(
    balls_at_one_point_get_few_pairs_and_keep_their_ground,
    a_rationed_world_goes_on_alike_once_saved_and_on_any_threads,
    overlaps_that_had_to_wait_get_their_pairs_once_there_is_room,
);

/// They have 719,400 overlaps.
const BALLS: usize = 1200;

fn heap<D: Space>(world: &mut World<D>, shape: Shape<D>) -> Result<Vec<BodyId>, Error> {
    (0..BALLS).map(|_| world.add(Body::dynamic().at(xy::<D>(0.0, 0.5)).shape(shape.clone()))).collect()
}

fn balls_at_one_point_get_few_pairs_and_keep_their_ground<D: Space>() -> Result<(), Error> {
    let mut world = World::<D>::new();
    world.add(Body::fixed().tag(Tag::new(0)).shape(Shape::half_space(xy::<D>(0.0, 1.0))))?;
    let (grounded, asked) = std::sync::mpsc::channel();
    world.listen_pre(PreListener::new(None).between(Tag::new(0), Tag::ANY_BODY), move |_, _| {
        _ = grounded.send(());
        None
    });
    heap(&mut world, Shape::ball(0.5))?;
    let tile = |place| Body::fixed().at(xy::<D>(100.0 + place as f32, 9.5)).shape(cube(0.5));
    (0..200).try_for_each(|place| world.add(tile(place)).map(drop))?;
    let slab = world.add(Body::dynamic().at(xy::<D>(199.5, 10.5)).shape(Shape::cuboid(D::point([100.0, 0.5, 0.4]))))?;

    let report = world.step(DT)?;
    assert!(report.pairs_rationed && report.pairs < 34 * BALLS, "{report:?}");
    assert_eq!([asked.try_iter().count(), world.body(slab)?.arbiters().len()], [BALLS, 200]);
    assert!(world.step_n(DT, 2)?.pairs_rationed);
    Ok(())
}

fn a_rationed_world_goes_on_alike_once_saved_and_on_any_threads<D: Space>() -> Result<(), Error> {
    let mut world = World::<D>::new();
    world.set_threads(1);
    heap(&mut world, Shape::ball(0.5))?;
    assert!(world.step(DT)?.pairs_rationed);
    let mut loaded = World::<D>::from_bytes(&world.to_bytes()).unwrap();
    loaded.set_threads(3);
    assert_same_future(&mut world, &mut loaded, 2)
}

fn overlaps_that_had_to_wait_get_their_pairs_once_there_is_room<D: Space>() -> Result<(), Error> {
    let mut world = World::<D>::with_settings(Settings::new().gravity(xy::<D>(0.0, 0.0)))?;
    let sensors = heap(&mut world, Shape::ball(0.5).sensor(true))?;
    assert!(world.step(DT)?.pairs_rationed);
    sensors[200..].iter().for_each(|&id| _ = world.remove(id));
    let report = world.step(DT)?;
    assert_eq!((report.pairs_rationed, report.pairs, world.validate()), (false, 200 * 199 / 2, Ok(())));
    Ok(())
}
