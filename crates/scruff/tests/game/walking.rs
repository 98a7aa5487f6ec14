//! A character among things that stand still.

use crate::support::*;
use scruff::*;

fn tiles_do_not_slow_or_lift_it<D: Dim>() -> Outcome {
    for figure in figures::<D>() {
        let tiles = (-2..40).map(|i| slab([0.5 * i as f32, 0.5 * (i + 1) as f32], [-0.5, 0.0]));
        let mut walker = Walker::new(figure, tiles)?;
        for tick in 1..=200 {
            assert!(walker.tick(4.0)?.is_grounded());
            assert_near(walker.at()[0], 4.0 * DT * tick as f32, 1e-3);
            assert_near(walker.at()[1], STANDING, 1e-3);
        }
    }
    Ok(())
}

fn it_comes_to_rest_at_walls_and_in_wedges<D: Dim>() -> Outcome {
    let lid = Shape::<D>::half_space(xy::<D>(-0.2, -1.0)).at(xy::<D>(0.0, 2.3));
    for (obstacle, speed) in
        [(slab([2.0, 3.0], [0.0, 3.0]), 5.0), (slope(2.0, 70.0), 5.0), (slope(1.0, 60.0), 0.2), (lid, 5.0)]
    {
        for figure in figures::<D>() {
            let mut walker = Walker::new(figure, [floor(), obstacle.clone()])?;
            assert_eq!(walker.run(speed, 300)?, 0);
            let rest = walker.at();
            assert_near(rest[1], STANDING, 1e-3);
            for _ in 0..30 {
                assert!(walker.tick(speed)?.is_grounded());
                assert_near((walker.at() - rest).length(), 0.0, 3e-4);
            }
        }
    }
    Ok(())
}

#[test]
fn it_slides_along_a_wall_into_a_corner_and_stays() -> Outcome {
    for (figure, closing) in figures::<D3>().into_iter().flat_map(|figure| [0.0, 1.5].map(|x| (figure.clone(), x))) {
        let panels = (-2..12).map(|z| Shape::cuboid([0.5, 2.0, 0.25]).at([0.81, 0.0, 0.5 * z as f32]));
        let end = Shape::half_space([closing, 0.0, -1.0]).at([0.0, 0.0, 4.0]);
        let mut walker = Walker::new(figure, panels.chain([floor(), end]))?;
        for _ in 0..40 {
            let movement = walker.tick_along([2.0, 3.0])?;
            assert_near(movement.moved.z, 3.0 * DT, 1e-4);
            assert!(movement.hits().any(|hit| hit.normal.x < -0.99));
        }
        (0..100).try_for_each(|_| walker.tick_along([2.0, 3.0]).map(drop))?;
        assert_near(walker.at()[0], 0.0, 1e-3);
        for _ in 0..30 {
            assert_near(walker.tick_along([2.0, 3.0])?.moved.norm(), 0.0, 1e-4);
        }
    }
    Ok(())
}

fn it_walks_gentle_slopes_both_ways_and_stands_on_them<D: Dim>() -> Outcome {
    for figure in figures::<D>() {
        let mut walker = Walker::new(figure, [floor(), slope(1.0, 45.0)])?;
        assert_eq!(walker.run(3.0, 120)?, 0);
        assert_near(walker.at()[0], 6.0, 0.02);
        assert_near(raw::<D>(walker.get().ground().unwrap().normal)[1], 0.5f32.sqrt(), 1e-3);
        let rest = walker.at();
        walker.run(0.0, 120)?;
        assert_near((walker.at() - rest).length(), 0.0, 1e-3);
        assert_eq!(walker.run(-6.0, 60)?, 0);
        assert_near(walker.at()[1], STANDING, 1e-3);
    }
    Ok(())
}

fn it_slides_off_steep_slopes_but_rests_between_two<D: Dim>() -> Outcome {
    let high = Character::new(capsule::<D>()).at(xy::<D>(2.0, 6.0));
    let mut walker = Walker::of(high.clone(), [floor(), slope(0.0, 60.0)])?;
    assert_eq!(walker.run(0.0, 40)?, 40);
    walker.run(0.0, 100)?;
    assert_near(walker.at()[1], STANDING, 1e-3);

    let mut walker = Walker::of(high, [slope(0.0, -60.0), slope(0.0, 60.0)])?;
    walker.run(0.0, 150)?;
    assert_eq!(walker.run(0.0, 30)?, 0);
    assert_near(walker.at()[1], 0.6 + 2.0 * (RADIUS + SKIN), 0.01);
    Ok(())
}

fn it_takes_stairs_up_and_down_at_any_speed<D: Dim>() -> Outcome {
    for figure in figures::<D>() {
        for speed in [0.25, 2.0, 9.0, 30.0] {
            let stairs = (0..6).map(|i| slab([1.0 + 0.3 * i as f32, 9.0], [0.0, 0.25 * (i + 1) as f32]));
            let mut walker = Walker::new(figure.clone(), stairs.chain([floor()]))?;
            let ticks = (4.0 / speed / DT) as u32;
            assert_eq!(walker.run(speed, ticks)?, 0, "up at {speed}");
            assert_near(walker.at()[1], STANDING + 1.5, 1e-3);
            assert_near(walker.at()[0], 4.0, 0.25);
            let airborne = walker.run(-speed, ticks)?;
            assert!(airborne == 0 || speed > 5.0, "{airborne} ticks in the air, down at {speed}");
        }
    }
    Ok(())
}

fn the_step_height_is_the_limit<D: Dim>() -> Outcome {
    for figure in figures::<D>() {
        for (limit, height) in [(0.3, 0.29), (0.3, 0.32), (0.15, 0.14), (0.15, 0.2), (0.6, 0.59), (0.6, 0.62)] {
            let character = Character::new(figure.clone()).at(xy::<D>(0.0, STANDING)).step_height(limit);
            let mut walker = Walker::of(character, [floor(), slab([1.0, 9.0], [0.0, height])])?;
            walker.run(3.0, 60)?;
            assert_eq!(walker.at()[0] > 1.0, height < limit, "{height} with a limit of {limit}");
            assert_near(walker.at()[1], STANDING + if height < limit { height } else { 0.0 }, 1e-3);
        }
    }
    Ok(())
}

fn it_falls_off_a_high_ledge_and_bumps_its_head<D: Dim>() -> Outcome {
    let level = [slab([-1.0, 1.0], [-1.0, 0.0]), slab([-9.0, 9.0], [-3.0, -2.0]), slab([-1.0, 1.0], [2.0, 3.0])];
    let mut walker = Walker::<D>::new(capsule(), level)?;
    walker.rise = 30.0;
    let movement = walker.tick(0.0)?;
    assert!(movement.hit_ceiling && !movement.is_grounded());
    assert_near(walker.at()[1], 2.0 - STANDING, 1e-3);
    walker.run(0.0, 30)?;
    assert!(walker.run(3.0, 90)? > 25);
    assert_near(walker.at()[1], STANDING - 2.0, 1e-3);
    Ok(())
}

fn one_way_tiles_let_it_up_hold_it_and_let_it_drop<D: Dim>() -> Outcome {
    for figure in figures::<D>() {
        let tile = |left: f32, top: f32| slab([left, left + 1.0], [top - 0.2, top]).one_way(xy::<D>(0.0, 1.0));
        let mut walker = Walker::new(figure, [floor(), tile(-0.9, 1.0), tile(0.1, 1.0), tile(-0.5, 2.0)])?;
        walker.run(0.0, 2)?;
        assert!(!walker.edit().drop_through());
        for (apex, rest) in [(0.95f32, 0.0), (1.3, 1.0), (1.3, 2.0)] {
            walker.rise = (2.0 * 9.81 * apex).sqrt();
            walker.run(0.0, 90)?;
            assert_near(walker.at()[1], STANDING + rest, 1e-3);
        }
        for rest in [1.0, 0.0] {
            assert!(walker.edit().drop_through());
            walker.run(0.0, 60)?;
            assert_near(walker.at()[1], STANDING + rest, 1e-3);
        }
        walker.run(-3.0, 60)?;
        walker.run(3.0, 120)?;
        assert_near(walker.at()[0], 3.0, 1e-3);
    }
    Ok(())
}

fn it_crouches_and_stands_only_where_there_is_room<D: Dim>() -> Outcome {
    let mut walker = Walker::<D>::new(capsule(), [floor(), slab([1.0, 3.0], [1.2, 2.0])])?;
    walker.run(2.0, 60)?;
    assert!(walker.at()[0] < 1.0);
    assert!(walker.edit().try_set_geometry(Geometry::capsule(0.2, RADIUS)?)?);
    assert_near(walker.at()[1], 0.5 + SKIN, 1e-3);
    for has_room in [false, true] {
        assert_eq!(walker.run(2.0, 45)?, 0);
        assert_eq!(walker.edit().try_set_geometry(Geometry::capsule(0.6, RADIUS)?)?, has_room);
    }
    assert_near(walker.at()[1], STANDING, 1e-3);
    Ok(())
}

fn it_gets_out_of_what_it_starts_in<D: Dim>() -> Outcome {
    for figure in figures::<D>() {
        let tiles = || (-20..20).map(|i| slab([0.2 * i as f32, 0.2 * (i + 1) as f32], [-9.0, 0.0])).collect();
        let corner = vec![floor(), slab([0.1, 3.0], [0.0, 9.0])];
        for (level, height) in [(corner, 0.7), (tiles(), 0.3), (tiles(), -1.0), (vec![slope(0.0, 0.0)], -6.0)] {
            let mut walker = Walker::of(Character::new(figure.clone()).at(xy::<D>(0.0, height)), level)?;
            assert!(!walker.tick(0.0)?.crushed);
            assert_eq!(
                walker.world.overlap_shape(&figure_of(&walker), Pose::at(walker.at()), !0)?,
                [walker.get().shape()]
            );
            walker.run(0.0, 60)?;
            assert_near(walker.at()[1], STANDING, 1e-3);
        }
    }
    Ok(())
}

fn figure_of<D: Dim>(walker: &Walker<D>) -> Geometry<D> {
    walker.world.shape(walker.get().shape()).unwrap().geometry().clone()
}

fn any_direction_may_be_up<D: Dim>() -> Outcome {
    for angle in [0.7, 2.0, std::f32::consts::PI] {
        let frame = Pose::<D>::new(xy::<D>(5000.0, 0.0), about_z::<D>(angle));
        let turned = |x, y| Pose::<D>::new(xy::<D>(0.0, 0.0), frame.rotation()).transform(xy::<D>(x, y));
        let mut world = World::<D>::with_settings(Settings::new().gravity(turned(0.0, -9.81)))?;
        let level = [floor(), slab([1.0, 9.0], [0.0, 0.2]), slab([3.0, 9.0], [0.0, 2.0])];
        world.add(Body::fixed().pose(frame).shapes(level))?;
        let id = world.add(Character::new(capsule()).at(frame.transform(xy::<D>(0.0, STANDING))))?;
        for _ in 0..90 {
            assert!(world.character_mut(id)?.move_by(turned(0.05, 0.0), DT)?.is_grounded());
        }
        let reached = raw::<D>(frame.untransform(world.character(id)?.position()));
        assert_near(reached[0], 3.0 - RADIUS - SKIN, 2e-3);
        assert_near(reached[1], STANDING + 0.2, 2e-3);

        world.character_mut(id)?.set_up(turned(-1.0, 0.0))?;
        assert!(world.character_mut(id)?.move_by(turned(0.05, 0.0), DT)?.is_grounded());
        assert_near(raw::<D>(frame.untransform(world.character(id)?.position()))[0], 3.0 - STANDING, 2e-3);
    }
    Ok(())
}

fn a_new_up_turns_a_body_made_dynamic_about_its_origin<D: Dim>() -> Outcome {
    let mut world = weightless::<D>()?;
    let id = world.add(Character::new(capsule()).up(xy::<D>(0.0, 1.0)))?;
    let body = world.character(id)?.body();
    world.body_mut(body)?.set_body_type(BodyType::Dynamic)?;
    world.body_mut(body)?.set_center_of_mass(xy::<D>(0.0, 0.5))?;
    world.character_mut(id)?.set_up(xy::<D>(1.0, 0.0))?;
    assert_near((raw::<D>(world.body(body)?.center_of_mass()) - raw::<D>(xy::<D>(0.5, 0.0))).length(), 0.0, 1e-6);
    world.step(DT)?;
    assert_near(raw::<D>(world.body(body)?.position()).length(), 0.0, 1e-6);
    Ok(())
}

fn it_obeys_filters_and_meets_other_characters_where_they_now_are<D: Dim>() -> Outcome {
    let ghost = slab([1.0, 2.0], [0.0, 3.0]).filter(InteractionFilter::default().collision(1, 0));
    let mut walker = Walker::<D>::new(capsule(), [floor(), ghost])?;
    let other = walker.world.add(Character::new(capsule()).at(xy::<D>(9.0, STANDING)))?;
    walker.world.character_mut(other)?.move_by(xy::<D>(-5.0, 0.0), DT)?;
    let movement = walker.edit().move_by(xy::<D>(8.0, 0.0), DT)?;
    assert_near(walker.at()[0], 4.0 - 2.0 * RADIUS - SKIN, 1e-3);
    assert_eq!(movement.hits().next().unwrap().body, walker.world.character(other)?.body());
    assert_eq!(walker.world.shapes_at_point(walker.at(), !0)?, [walker.get().shape()]);
    Ok(())
}

fn moves_of_any_length_stay_inside_a_room<D: Dim>() -> Outcome {
    let axes = (0..D::DIM).flat_map(|axis| [1.0, -1.0].map(|sign| scruff_math::Vect::<D>::axis(axis) * sign));
    let mut walker = Walker::<D>::new(capsule(), axes.map(|normal| Shape::half_space(normal).at(normal * -4.0)))?;
    let mut rng = fastrand::Rng::with_seed(3);
    for length in [0.0, 1e-30, 1e-6, 1.0, 1e3, 1e6, 1e9].repeat(20) {
        walker.edit().move_by(random::<scruff_math::Vect<D>>(&mut rng, length), DT)?;
        walker.world.step(DT)?;
        assert!(walker.at().abs().greatest() < 4.0 - RADIUS, "at {:?} after {length}", walker.at());
    }
    Ok(())
}

fn bad_characters_and_moves_are_refused<D: Dim>() -> Outcome {
    let mut walker = Walker::<D>::new(capsule(), [floor()])?;
    let (good, body) = (Character::new(capsule::<D>()), walker.get().body());
    for (character, name) in [
        (Character::new(slope(0.0, 0.0)), "convex"),
        (Character::new(Shape::ball(-1.0)), "radius"),
        (good.clone().up(xy::<D>(0.0, 0.0)), "up"),
        (good.clone().max_slope(2.0), "max_slope"),
        (good.clone().step_height(-1.0), "step_height"),
        (good.at(xy::<D>(f32::NAN, 0.0)), "position"),
    ] {
        assert!(walker.world.add(character).unwrap_err().to_string().contains(name), "{name}");
    }
    assert_eq!(walker.world.bodies().count(), 2);
    assert!(walker.edit().move_by(xy::<D>(f32::NAN, 0.0), DT).is_err());
    assert!(walker.edit().move_by(xy::<D>(1.0, 0.0), 0.0).is_err());
    walker.world.body_mut(body)?.set_body_type(BodyType::Dynamic)?;
    assert_eq!(walker.tick(1.0).err(), Some(Error::NotKinematic(body)));
    walker.world.step(DT)?;
    assert!(walker.world.remove(body) && !walker.world.remove(walker.id));
    assert_eq!(walker.world.character(walker.id).err(), Some(Error::StaleCharacter(walker.id)));
    Ok(())
}

in_both_dimensions!(
    tiles_do_not_slow_or_lift_it,
    it_comes_to_rest_at_walls_and_in_wedges,
    it_walks_gentle_slopes_both_ways_and_stands_on_them,
    it_slides_off_steep_slopes_but_rests_between_two,
    it_takes_stairs_up_and_down_at_any_speed,
    the_step_height_is_the_limit,
    it_falls_off_a_high_ledge_and_bumps_its_head,
    one_way_tiles_let_it_up_hold_it_and_let_it_drop,
    it_crouches_and_stands_only_where_there_is_room,
    it_gets_out_of_what_it_starts_in,
    any_direction_may_be_up,
    a_new_up_turns_a_body_made_dynamic_about_its_origin,
    it_obeys_filters_and_meets_other_characters_where_they_now_are,
    moves_of_any_length_stay_inside_a_room,
    bad_characters_and_moves_are_refused
);
