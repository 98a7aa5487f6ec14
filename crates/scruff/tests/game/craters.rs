//! Heightfields that are edited in place.

use crate::garage::{Car, RIDE_HEIGHT};
use crate::support::*;
use scruff::*;
use scruff_math::Vect;

in_both_dimensions!(
    an_edit_wakes_only_what_is_near_it,
    what_the_ground_rises_under_ends_on_top,
    a_character_and_a_car_end_on_top_too,
    what_is_in_a_cave_stays_there,
    a_hole_lets_through_until_it_is_filled,
    a_wall_that_rises_before_a_slow_flier_stops_it,
    an_edited_field_is_the_same_as_one_that_was_made_so,
    an_edit_copies_nothing_and_leaves_snapshots_alone,
    a_faulty_edit_is_refused
);

const GRID: Grid = Grid { columns: 65, width: 64.0 };

fn flat<D: Dim>() -> Shape<D> {
    Shape::new(GRID.field(|_, _| 0.0))
}

/// The row of heights, or of cells, at z = 0.
fn middle_row<D: Dim>() -> usize {
    GRID.rows::<D>() / 2
}

fn an_edit_wakes_only_what_is_near_it<D: Dim>() -> Outcome {
    let (mut world, ground) = world_on::<D>(flat())?;
    let add = |x: i8| world.add(Body::dynamic().at(xy::<D>(2.0 * f32::from(x), 0.3)).shape(cube(0.3)));
    let crates = (-10..=10).map(add).collect::<Result<Vec<_>, _>>()?;
    assert!(world.step_until(DT, 120, World::all_asleep)?.done);
    let awake =
        |world: &World<D>| Vec::from_iter((0..21).filter(|&index| !world.body(crates[index]).unwrap().is_asleep()));

    // Two far corners differ, and all between them is given again.
    let corners = |x: f32, _| if x.abs() > 30.0 { 5.0 * x } else { 0.0 };
    world.shape_mut(ground)?.set_geometry(GRID.field(corners))?;
    world.step(DT)?;
    world.shape_mut(ground)?.set_heights([0, 0], GRID.columns, &GRID.heights::<D>(|x, z| -corners(x, z)))?;
    world.step(DT)?;
    assert_eq!(awake(&world), [0usize; 0]);

    let first = [middle_row::<D>().saturating_sub(1), 31];
    world.shape_mut(ground)?.set_heights(first, 3, &[-1.0; 9][..if D::DIM == 2 { 3 } else { 9 }])?;
    world.step(DT)?;
    assert_eq!(awake(&world), [9, 10, 11]);
    world.step_n(DT, 30)?;
    assert_near(position(&world, crates[10])[1], -0.7, 0.02);
    Ok(())
}

fn what_the_ground_rises_under_ends_on_top<D: Dim>() -> Outcome {
    type Raise<'a, D> = &'a dyn Fn(ShapeMut<D>, f32) -> Outcome;
    let ways: [(Geometry<D>, Raise<D>); 4] = [
        (GRID.field(|_, _| 0.0), &|mut shape, y| shape.set_heights([0, 0], GRID.columns, &GRID.heights::<D>(|_, _| y))),
        (GRID.field(|_, _| 0.0), &|mut shape, y| shape.set_geometry(GRID.field(|_, _| y))),
        (GRID.field(|_, _| 0.0), &|mut shape, y| shape.set_geometry(Grid { columns: 9, ..GRID }.field(|_, _| y))),
        (GRID.mesh(|_, _| 0.0), &|mut shape, y| shape.set_geometry(GRID.mesh(|_, _| y))),
    ];
    for ((before, raise), rise) in ways.iter().flat_map(|way| [0.02, 0.5, 40.0].map(|rise| (way, rise))) {
        let (mut world, ground) = world_on(Shape::new(before.clone()))?;
        let coin = Shape::cuboid(xyz::<D>([0.1, 0.003, 0.1]));
        let things = [
            (0.2, 0.3, cube(0.3)),
            (0.2, 0.9, cube(0.3)),
            (0.2, 1.5, cube(0.3)),
            (4.3, 0.2, Shape::ball(0.2)),
            (8.3, 0.003, coin),
        ];
        let things =
            things.map(|(x, y, shape)| (y, world.add(Body::dynamic().at(xyz::<D>([x, y, 0.3])).shape(shape)).unwrap()));
        assert!(world.step_until(DT, 120, World::all_asleep)?.done);
        raise(world.shape_mut(ground)?, rise)?;
        assert!(world.step_until(DT, 120, World::all_asleep)?.done);
        things.into_iter().for_each(|(y, id)| assert_near(position(&world, id)[1], y + rise, 0.01));
    }
    Ok(())
}

fn a_character_and_a_car_end_on_top_too<D: Dim>() -> Outcome {
    for rise in [0.05, 0.2, 3.0] {
        let raise = |world: &mut World<D>| {
            let ground = world.shapes().next().unwrap().id();
            world.shape_mut(ground)?.set_heights([0, 0], GRID.columns, &GRID.heights::<D>(|_, _| rise))
        };
        let mut walker = Walker::<D>::new(capsule(), [flat()])?;
        walker.run(0.0, 60)?;
        raise(&mut walker.world)?;
        walker.run(0.0, 30)?;
        assert_near(walker.at()[1], STANDING + rise, 0.01);

        let mut car = Car::<D>::new(0.0, [flat()])?;
        assert!(car.world.step_until(DT, 300, World::all_asleep)?.done);
        raise(&mut car.world)?;
        assert!(car.world.step_until(DT, 300, World::all_asleep)?.done);
        assert_near(car.at()[1], RIDE_HEIGHT + rise, 0.01);
    }
    Ok(())
}

fn what_is_in_a_cave_stays_there<D: Dim>() -> Outcome {
    let (mut world, roof) = world_on::<D>(Shape::new(GRID.field(|x, _| 0.2 * x + 3.0)))?;
    world.add(Body::fixed().shape(floor()))?;
    let miner = world.add(Body::dynamic().at(xy::<D>(0.0, 0.5)).shape(cube(0.5)))?;
    world.shape_mut(roof)?.set_geometry(Grid { columns: 9, ..GRID }.field(|x, _| 0.2 * x + 4.0))?;
    world.step_n(DT, 30)?;
    assert_near(position(&world, miner)[1], 0.5, 0.01);
    Ok(())
}

fn a_hole_lets_through_until_it_is_filled<D: Dim>() -> Outcome {
    let (mut world, ground) = world_on::<D>(flat())?;
    let (cell, ball) = ([middle_row::<D>(), 32], Body::dynamic().at(xyz::<D>([0.5, 0.2, 0.5])).shape(Shape::ball(0.2)));
    let first = world.add(ball.clone())?;
    assert!(world.step_until(DT, 120, World::all_asleep)?.done);
    world.shape_mut(ground)?.set_holes([cell], true)?;
    world.step_n(DT, 60)?;
    world.shape_mut(ground)?.set_holes([cell], false)?;
    let second = world.add(ball)?;
    world.step_n(DT, 30)?;
    assert!(position(&world, first)[1] < -5.0);
    assert_near(position(&world, second)[1], 0.2, 0.01);
    Ok(())
}

fn a_wall_that_rises_before_a_slow_flier_stops_it<D: Dim>() -> Outcome {
    let mut world = weightless::<D>()?;
    let land = world.add(Body::fixed())?;
    let ground = world.add_shape(land, Shape::new(GRID.field(|x, _| if x > 30.0 { 99.0 } else { 0.0 })))?;
    world.add(Body::dynamic().at(xy::<D>(-1.2, 5.0)).velocity(xy::<D>(0.3, 0.0)).shape(cube(1.0)))?;
    world.step(DT)?;
    world.shape_mut(ground)?.set_heights([0, 33], 1, &vec![99.0; GRID.rows::<D>()])?;
    for _ in 0..120 {
        world.step(DT)?;
        let ids = Vec::from_iter(world.shapes().map(|shape| shape.id()));
        assert!(world.distance(ids[0], ids[1])?.unwrap().distance > -0.01);
    }
    Ok(())
}

fn an_edited_field_is_the_same_as_one_that_was_made_so<D: Dim>() -> Outcome {
    let (mut rng, (mut world, ground)) = (fastrand::Rng::with_seed(2), world_on::<D>(flat())?);
    for _ in 0..30 {
        let (rows, columns) = (rng.usize(1..=GRID.rows::<D>().min(12)), rng.usize(1..12));
        let first = [rng.usize(..=GRID.rows::<D>() - rows), rng.usize(..=GRID.columns - columns)];
        let heights = Vec::from_iter((0..rows * columns).map(|_| 6.0 * rng.f32() - 3.0));
        world.shape_mut(ground)?.set_heights(first, columns, &heights)?;
        world.shape_mut(ground)?.set_holes([[first[0].min(63), first[1].min(63)]], rng.bool())?;
        let edited = world.shape(ground)?.geometry();
        assert_eq!(edited.heights().unwrap().0[first[0] * GRID.columns + first[1]], heights[0]);
        let (made, pose) = (Geometry::<D>::from_description(&edited.describe())?, math::Pose::default());
        assert_eq!(edited.bounds(&pose), made.bounds(&pose));
        for _ in 0..30 {
            let (point, travel) =
                (random::<Vect<D>>(&mut rng, 30.0), random::<Vect<D>>(&mut rng, 9.0) - Vect::<D>::axis(1) * 30.0);
            let ask = |field| {
                (
                    geom::query::cast_ray(field, &pose, point, travel, 1.0),
                    geom::query::closest_point(field, &pose, point),
                )
            };
            assert_eq!(ask(edited), ask(&made));
            let plumb =
                world.cast_ray(Vect::<D>::from_fn(|i| if i == 1 { 9.0 } else { point[i] }), xy::<D>(0.0, -20.0), !0)?;
            assert_eq!(plumb.is_some(), edited.height_at(point).is_some());
            plumb
                .into_iter()
                .for_each(|hit| assert_near(raw::<D>(hit.point)[1], edited.height_at(point).unwrap(), 1e-3));
        }
    }
    Ok(())
}

fn an_edit_copies_nothing_and_leaves_snapshots_alone<D: Dim>() -> Outcome {
    let vast = Grid { columns: if D::DIM == 2 { 100_000 } else { 400 }, width: 400.0 };
    let (mut world, ground) = world_on::<D>(Shape::new(vast.field(|_, _| 0.0)))?;
    let before = world.snapshot();
    world.shape_mut(ground)?.set_heights([0, 5], 2, &[1.0, 2.0])?;
    let spent =
        allocation_counter::measure(|| world.shape_mut(ground).unwrap().set_heights([0, 9], 2, &[1.0, 2.0]).unwrap());
    assert!(spent.bytes_total < 4096, "{spent:?}");
    world.restore(&before)?;
    assert!(world.shape(ground)?.geometry().heights().unwrap().0.iter().all(|&height| height == 0.0));
    Ok(())
}

fn a_faulty_edit_is_refused<D: Dim>() -> Outcome {
    let (mut world, ground) = world_on::<D>(flat())?;
    let mut shape = world.shape_mut(ground)?;
    let mut refusal =
        |first, columns, heights: &[f32]| shape.set_heights(first, columns, heights).unwrap_err().to_string();
    assert!(refusal([0, 64], 2, &[1.0; 2]).contains("column 65"));
    assert!(refusal([usize::MAX, 0], 2, &[1.0; 4]).contains("the heightfield has"));
    assert!(refusal([0, 0], 2, &[1.0; 3]).contains("do not fill rows"));
    assert!(refusal([0, 0], 0, &[1.0]).contains("too few columns"));
    assert!(refusal([0, 0], 2, &[1.0, f32::NAN]).contains("heights[1]"));
    assert!(shape.set_holes([[0, 0], [0, 64]], true).unwrap_err().to_string().contains("column 64"));
    assert_eq!(shape.get().geometry().describe(), GRID.field::<D>(|_, _| 0.0).describe());
    let (mut world, slab) = world_on::<D>(floor())?;
    assert!(
        world.shape_mut(slab)?.set_heights([0, 0], 1, &[0.0]).unwrap_err().to_string().contains("box cannot be given")
    );
    Ok(())
}
