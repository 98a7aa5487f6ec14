//! A world after a burst of debris has been removed, when its tables shrink.

use crate::showcase::showcase;
use crate::support::*;
use allocation_counter::measure;
use scruff::*;

in_both_dimensions!(
    a_snapshot_is_soon_as_small_as_before,
    the_rest_of_the_world_goes_on_as_if_there_had_been_none,
    ids_stay_stale_and_come_alike_after_a_save_or_a_restore,
);

/// A long row of jointed boxes on a floor of their own, far from the origin.
fn burst<D: Space>(world: &mut World<D>, count: usize) -> Result<Vec<BodyId>, Error> {
    let floor = Shape::cuboid(D::point([count as f32, 0.5, 1.0]));
    let mut ids = vec![world.add(Body::fixed().at(xy::<D>(0.0, 499.0)).shape(floor))?];
    for place in 0..count {
        let at = xy::<D>(place as f32, 500.0);
        ids.push(world.add(Body::dynamic().at(at).shape(cube(0.5)))?);
        world.add(Joint::spherical(ids[0], ids[place + 1], at).collide(true))?;
    }
    Ok(ids)
}

fn snapshot_bytes<D: Space>(world: &mut World<D>) -> Result<u64, Error> {
    run(world, 2)?;
    Ok(measure(|| drop(world.snapshot())).bytes_total)
}

fn a_snapshot_is_soon_as_small_as_before<D: Space>() -> Result<(), Error> {
    let mut world = World::<D>::new();
    burst(&mut world, 50)?;
    let before = snapshot_bytes(&mut world)?;

    let debris = burst(&mut world, 3000)?;
    assert!(snapshot_bytes(&mut world)? > 20 * before);
    debris.into_iter().for_each(|id| _ = world.remove(id));
    world.add(Body::dynamic().shape(cube(0.5)))?;
    assert!(snapshot_bytes(&mut world)? < before * 5 / 4);

    burst(&mut world, 3000)?;
    run(&mut world, 1)?;
    world.clear();
    burst(&mut world, 50)?;
    assert!(snapshot_bytes(&mut world)? < before * 5 / 4);
    Ok(())
}

fn the_rest_of_the_world_goes_on_as_if_there_had_been_none<D: Space>() -> Result<(), Error> {
    let mut calm = showcase::<D>()?;
    let mut world = calm.fork();
    for _ in 0..20 {
        let debris = burst(&mut world, 400)?;
        world.body_mut(debris[400])?.apply_force(xy::<D>(1.0, 0.0))?;
        debris.into_iter().for_each(|id| _ = world.remove(id));
        assert_same_future(&mut world, &mut calm, 7)?;
        assert_eq!(world.validate(), Ok(()));
    }
    Ok(())
}

fn ids_stay_stale_and_come_alike_after_a_save_or_a_restore<D: Space>() -> Result<(), Error> {
    let mut world = World::<D>::new();
    let debris = burst(&mut world, 500)?;
    debris.iter().for_each(|&id| _ = world.remove(id));
    let mut copies = vec![world.fork()];
    run(&mut world, 1)?;
    copies.extend([world.fork(), World::from_bytes(&world.to_bytes()).unwrap()]);

    let ids = burst(&mut world, 600)?;
    assert!(debris.iter().all(|&id| world.body(id).is_err()));
    copies.iter_mut().try_for_each(|copy| burst(copy, 600).map(|own| assert_eq!(own, ids)))
}
