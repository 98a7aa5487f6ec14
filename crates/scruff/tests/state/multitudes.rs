//! Edits of things that have many members: shapes, joints, compounds and groups.

use crate::support::*;
use scruff::*;

in_both_dimensions!(
    members_keep_the_order_in_which_they_joined,
    a_chipped_body_weighs_what_is_left_of_it,
    shapes_that_came_and_went_leave_no_trace_in_the_mass,
    a_body_that_is_chipped_between_steps_goes_on_alike_once_saved,
    a_refused_shape_leaves_a_large_body_as_it_was,
    a_deep_tree_refuses_just_the_moves_that_make_a_cycle,
    removing_a_group_decides_again_for_its_descendants,
    a_slab_slides_over_many_tiles_and_falls_once_they_are_gone,
);

/// A cube of 1 m, in a row that starts far from its body's origin.
fn brick<D: Space>(place: usize, density: f32) -> Shape<D> {
    cube(0.5).at(xy::<D>(100.0 + place as f32, 0.5)).density(density)
}

fn members_keep_the_order_in_which_they_joined<D: Space>() -> Result<(), Error> {
    let (mut world, mut random) = (World::<D>::new(), fastrand::Rng::with_seed(1));
    let (compound, hub) = (world.add(Compound::new())?, world.add(Body::fixed())?);
    let mut members: Vec<(BodyId, JointId, ShapeId)> = Vec::new();
    for turn in 0..3000 {
        if members.is_empty() || random.u8(..4) < if turn / 300 % 2 == 0 { 3 } else { 1 } {
            let body = world.add(Body::dynamic().compound(compound))?;
            let joint = world.add(Joint::spherical(hub, body, xy::<D>(0.0, 0.0)))?;
            members.push((body, joint, world.add_shape(hub, brick(turn, 1.0))?));
        } else {
            let place = [0, members.len() - 1, random.usize(..members.len())][random.usize(..3)];
            let (body, _, shape) = members.remove(place);
            assert!(world.remove(body) && world.remove(shape));
        }
        let (compound, hub) = (world.compound(compound)?, world.body(hub)?);
        assert_eq!([compound.bodies().len(), hub.joints().len(), hub.shapes().len()], [members.len(); 3]);
        assert!(compound.bodies().eq(members.iter().map(|member| member.0)));
        assert!(hub.joints().eq(members.iter().map(|member| member.1)));
        assert!(hub.shapes().eq(members.iter().map(|member| member.2)));
    }
    Ok(())
}

fn a_chipped_body_weighs_what_is_left_of_it<D: Space>() -> Result<(), Error> {
    let (mut world, mut random) = (World::<D>::new(), fastrand::Rng::with_seed(2));
    let body = world.add(Body::dynamic())?;
    let mut bricks = Vec::new();
    for place in 0..200 {
        let density = [0.0, 1.0, 3.0, 1e7][place % 4];
        bricks.push((world.add_shape(body, brick(place, density))?, 100.0 + place as f64, f64::from(density)));
    }
    // The heavy ones go first, and would leave their rounding errors behind.
    random.shuffle(&mut bricks);
    bricks.sort_by_key(|brick| (brick.2 > 1e6, brick.2 != 3.0));
    while bricks.len() > 2 {
        let (gone, ..) = bricks.pop().unwrap();
        if random.bool() || world.shape(gone)?.density() == 0.0 {
            world.remove(gone);
        } else {
            world.body_mut(body)?.split_off([gone])?;
        }
        let mass: f64 = bricks.iter().map(|brick| brick.2).sum();
        let center = bricks.iter().map(|brick| brick.1 * brick.2).sum::<f64>() / mass;
        let inertia: f64 = bricks.iter().map(|&(_, x, mass)| mass * (1.0 / 6.0 + (x - center) * (x - center))).sum();
        let mut body = world.body_mut(body)?;
        body.set_velocity(xy::<D>(0.0, 0.0))?;
        body.set_angular_velocity(D::spin([0.0, 0.0, 1.0]))?;
        let body = body.get();
        let found = [body.mass(), D::coordinates(body.center_of_mass())[0], 2.0 * body.kinetic_energy()];
        for (found, expected) in found.into_iter().zip([mass, center, inertia]) {
            assert!((f64::from(found) / expected - 1.0).abs() < 1e-4, "{found} for {expected}, of {}", bricks.len());
        }
    }
    Ok(())
}

fn shapes_that_came_and_went_leave_no_trace_in_the_mass<D: Space>() -> Result<(), Error> {
    let weight = |world: &World<D>, id| world.body(id).map(|body| (body.mass(), body.center_of_mass(), body.inertia()));
    for count in [20, 100] {
        let mut world = World::<D>::new();
        let body = world.add(Body::dynamic().shapes((0..count).map(|place| brick(place, 0.1 * place as f32))))?;
        let before = weight(&world, body)?;
        let guests = (0..100).map(|place| world.add_shape(body, brick(place, 1e9))).collect::<Result<Vec<_>, _>>()?;
        guests.into_iter().for_each(|guest| _ = world.remove(guest));
        assert!(weight(&world, body)? == before);
        assert!(weight(&World::from_bytes(&world.to_bytes()).unwrap(), body)? == before);
    }
    Ok(())
}

fn a_body_that_is_chipped_between_steps_goes_on_alike_once_saved<D: Space>() -> Result<(), Error> {
    let (mut world, mut random) = (World::<D>::new(), fastrand::Rng::with_seed(3));
    world.add(Body::fixed().shape(Shape::half_space(xy::<D>(0.0, 1.0))))?;
    let body = Body::dynamic().at(xy::<D>(0.0, 0.5)).angular_velocity(D::spin([0.0, 0.0, 0.1]));
    let body = world.add(body.shapes((0..60).map(|place| brick(place, 0.5 + random.f32()))))?;
    for _ in 0..12 {
        let mut shapes: Vec<_> = world.body(body)?.shapes().collect();
        random.shuffle(&mut shapes);
        shapes[..2].iter().for_each(|&shape| _ = world.remove(shape));
        let mut copies = [World::<D>::from_bytes(&world.to_bytes()).unwrap(), world.fork()];
        for world in copies.iter_mut().chain([&mut world]) {
            world.remove(shapes[2]);
            world.shape_mut(shapes[3])?.set_density(2.0)?;
        }
        let [loaded, forked] = &mut copies;
        assert_same_future(loaded, forked, 5)?;
        run(&mut world, 5)?;
        assert_eq!((world.first_difference(loaded), world.validate()), (None, Ok(())));
    }
    Ok(())
}

fn a_refused_shape_leaves_a_large_body_as_it_was<D: Space>() -> Result<(), Error> {
    let mut world = World::<D>::new();
    let body = world.add(Body::dynamic().shapes((0..100).map(|place| brick(place, 9e15))))?;
    let (before, first) = (world.to_bytes(), world.body(body)?.shapes().next().unwrap());
    assert!(matches!(world.add_shape(body, brick(0, 2e17)), Err(Error::OutOfRange { .. })));
    assert!(matches!(world.shape_mut(first)?.set_density(2e17), Err(Error::OutOfRange { .. })));
    assert!(matches!(world.add_shape(body, Shape::half_space(xy::<D>(0.0, 1.0))), Err(Error::CannotBeDynamic { .. })));
    assert!(world.to_bytes() == before);
    Ok(())
}

fn a_deep_tree_refuses_just_the_moves_that_make_a_cycle<D: Space>() -> Result<(), Error> {
    let (mut world, mut random) = (World::<D>::new(), fastrand::Rng::with_seed(4));
    let mut ids = vec![world.add(Compound::new())?];
    for place in 0..200 {
        ids.push(world.add(Compound::new().parent(ids[place - random.usize(..=place.min(1))]))?);
    }
    for turn in 0..400 {
        if turn % 100 == 50 {
            world = World::from_bytes(&world.to_bytes()).unwrap();
        }
        let [child, parent] = [(); 2].map(|()| ids[random.usize(..ids.len())]);
        let mut ancestors = std::iter::successors(Some(parent), |&id| world.compound(id).unwrap().parent());
        let is_cycle = ancestors.any(|id| id == child);
        assert_eq!(world.compound_mut(child)?.set_parent(parent).is_err(), is_cycle);
    }
    Ok(())
}

fn removing_a_group_decides_again_for_its_descendants<D: Space>() -> Result<(), Error> {
    let mut world = World::<D>::with_settings(Settings::new().gravity(xy::<D>(0.0, 0.0)))?;
    let team = world.add(Group::new().ignore(true))?;
    let mut squads = Vec::new();
    for x in [0.0, 0.9] {
        let squad = world.add(Group::new().parent(team))?;
        let section = world.add(Group::new().parent(squad))?;
        let outer = world.add(Compound::new().group(section))?;
        let inner = world.add(Compound::new().parent(outer))?;
        world.add(Body::dynamic().at(xy::<D>(x, 0.0)).compound(inner).shape(Shape::ball(0.5)))?;
        squads.push(squad);
    }
    let loaded = World::from_bytes(&world.to_bytes()).unwrap();
    for mut world in [world, loaded] {
        assert_eq!(world.step(DT)?.pairs, 0);
        world.remove(team);
        squads.iter().for_each(|&squad| _ = world.remove(squad));
        assert_eq!(world.step(DT)?.pairs, 1);
    }
    Ok(())
}

fn a_slab_slides_over_many_tiles_and_falls_once_they_are_gone<D: Space>() -> Result<(), Error> {
    let mut world = World::<D>::with_settings(Settings::new().gravity(xy::<D>(0.0, -10.0)))?;
    let tile = |place: usize| Body::fixed().at(xy::<D>(place as f32, -0.5)).shape(cube(0.5));
    let tiles = (0..120).map(|place| world.add(tile(place))).collect::<Result<Vec<_>, _>>()?;
    let slab = Shape::cuboid(D::point([50.0, 0.5, 0.4])).friction(0.0);
    let slab = world.add(Body::dynamic().at(xy::<D>(51.0, 0.495)).velocity(xy::<D>(5.0, 0.0)).shape(slab))?;
    run(&mut world, 120)?;
    let [speed, rise, _] = D::coordinates(world.body(slab)?.velocity());
    assert!((speed - 5.0).abs() < 1e-3 && rise.abs() < 0.01, "a seam has left it with {speed} and {rise} m/s");

    tiles.into_iter().for_each(|tile| _ = world.remove(tile));
    run(&mut world, 60)?;
    assert!((D::coordinates(world.body(slab)?.velocity())[1] + 10.0).abs() < 0.02);
    Ok(())
}
