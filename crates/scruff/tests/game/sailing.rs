//! Waves, and drag by the wetted shape.

use crate::garage::G;
use crate::support::*;
use scruff::*;
use std::f32::consts::TAU;

in_both_dimensions!(
    a_raft_rides_a_long_swell,
    a_long_hull_floats_level_on_ripples,
    a_sea_holds_all_that_is_under_it,
    a_sea_that_is_put_higher_throws_nothing_up,
    a_plate_sinks_at_its_terminal_speed,
    a_hull_coasts_far_less_sideways_than_forwards,
    a_fin_turns_a_body_into_the_flow,
    a_light_paddle_pushes_by_the_square_of_its_speed
);

const SEA: Grid = Grid { columns: 61, width: 60.0 };
const DENSITY: f32 = 1000.0;
const PLATE: f32 = 1.2;

fn water<D: Dim>() -> Fluid<D> {
    Fluid::new(DENSITY, 0.0).form_drag(PLATE)
}

/// It is 1 m deep in 3D, so that its areas and volumes are those of 2D.
fn block<D: Dim>(half_width: f32, half_height: f32) -> Shape<D> {
    Shape::cuboid(xyz::<D>([half_width, half_height, 0.5]))
}

fn deep<D: Dim>(fluid: Fluid<D>) -> Result<World<D>, Error> {
    Ok(world_on(slope(0.0, 0.0).at(xy::<D>(0.0, 1e3)).fluid(fluid))?.0)
}

fn a_raft_rides_a_long_swell<D: Dim>() -> Outcome {
    // A wave of 60 m on deep water.
    let (number, height) = (TAU / 60.0, 0.5);
    let swell = |x: f32, time: f32| height * math::sin(number * x - (G * number).sqrt() * time);
    for fluid in [Fluid::new(DENSITY, 3.0), Fluid::new(DENSITY, 1.0).form_drag(PLATE)] {
        let (mut world, sea) = world_on::<D>(Shape::new(SEA.field(|x, _| swell(x, 0.0))).fluid(fluid))?;
        let raft =
            world.add(Body::dynamic().shape(Shape::cuboid(xyz::<D>([1.0, 0.15, 1.0])).density(0.5 * DENSITY)))?;
        for step in 1..=1200u16 {
            let time = f32::from(step) * DT;
            world.shape_mut(sea)?.set_heights([0, 0], SEA.columns, &SEA.heights::<D>(|x, _| swell(x, time)))?;
            world.step(DT)?;
            if time > 6.0 {
                let (at, deck) =
                    (position(&world, raft), raw::<D>(world.body(raft)?.pose().transform(xy::<D>(1.0, 0.0))));
                assert_near(at[1], swell(at[0], time), 0.02);
                assert_near(deck[1], swell(deck[0], time), 0.02);
            }
        }
    }
    Ok(())
}

fn a_long_hull_floats_level_on_ripples<D: Dim>() -> Outcome {
    let ripples = SEA.field(|x, _| 0.2 * math::cos(TAU * x / 4.0));
    let mut world = world_on::<D>(Shape::new(ripples).fluid(Fluid::new(DENSITY, 3.0)))?.0;
    let hull = world.add(Body::dynamic().at(xy::<D>(0.0, 0.3)).shape(block(4.0, 0.5).density(0.5 * DENSITY)))?;
    assert!(world.step_until(DT, 900, World::all_asleep)?.done);
    assert_near(position(&world, hull)[1], 0.0, 0.02);
    Ok(())
}

fn a_sea_holds_all_that_is_under_it<D: Dim>() -> Outcome {
    let mut world = world_on::<D>(Shape::new(SEA.field(|x, _| 0.1 * x)).fluid(Fluid::new(DENSITY, 3.0)))?.0;
    let mut add = |x| world.add(Body::dynamic().at(xy::<D>(x, -80.0)).shape(Shape::ball(0.5).density(DENSITY)));
    let (diver, outside) = (add(0.0)?, add(40.0)?);
    let swimmer = world.add(Character::new(capsule()).at(xy::<D>(5.0, -9.0)))?;
    world.step_n(DT, 60)?;
    assert_near(position(&world, diver)[1], -80.0, 0.01);
    assert_near(position(&world, outside)[1], -80.0 - 0.5 * G, 0.1);
    assert_near(world.character(swimmer)?.submerged_fraction(), 1.0, 1e-4);
    assert_eq!(world.events().iter().filter(|event| event.interaction() == Interaction::Fluid).count(), 2);
    let is_wet = |y| {
        !world.shapes_at_point(xy::<D>(10.0, y), QueryFilter::new().kinds([Interaction::Fluid])).unwrap().is_empty()
    };
    assert_eq!([-50.0, 0.9, 1.1].map(is_wet), [true, true, false]);
    Ok(())
}

fn a_sea_that_is_put_higher_throws_nothing_up<D: Dim>() -> Outcome {
    let (mut world, sea) = world_on::<D>(Shape::new(SEA.field(|_, _| 0.0)).fluid(water()))?;
    let raft = world.add(Body::dynamic().shape(block(1.0, 0.2).density(0.5 * DENSITY)))?;
    assert!(world.step_until(DT, 120, World::all_asleep)?.done);
    world.shape_mut(sea)?.set_geometry(SEA.field(|_, _| 2.0))?;
    world.step(DT)?;
    // It is under water, and only buoyancy lifts it.
    assert_near(velocity(&world, raft)[1], G * DT, 0.05 * G * DT);
    Ok(())
}

fn a_plate_sinks_at_its_terminal_speed<D: Dim>() -> Outcome {
    for (thickness, density) in [(0.02, 7800.0), (0.1, 1500.0), (0.001, 2000.0)] {
        let mut world = deep::<D>(water())?;
        let plate = world.add(Body::dynamic().shape(block(0.5, 0.5 * thickness).density(density)))?;
        world.step_n(DT, 180)?;
        let expected = (2.0 * (density - DENSITY) * thickness * G / (DENSITY * PLATE)).sqrt();
        assert_near(-velocity(&world, plate)[1], expected, 0.05 * expected);
    }
    Ok(())
}

/// In 2D it is seen from above.
fn a_hull_coasts_far_less_sideways_than_forwards<D: Dim>() -> Outcome {
    let coast = |axis: usize| -> Result<f32, Error> {
        let (mut world, density) = match D::DIM {
            2 => (deep::<D>(water())?, DENSITY),
            _ => (world_on::<D>(slope(0.0, 0.0).fluid(water()))?.0, 0.5 * DENSITY),
        };
        let outline = [[-3.0, -0.6], [1.5, -0.6], [3.0, 0.0], [1.5, 0.6], [-3.0, 0.6]];
        let corner = |[x, across]: [f32; 2], y| if D::DIM == 2 { xy::<D>(x, across) } else { xyz::<D>([x, y, across]) };
        let hull = Shape::convex(outline.into_iter().flat_map(|point| [-0.3, 0.3].map(|y| corner(point, y))));
        let hull = Body::dynamic().shape(hull.density(density)).locks(Locks::ROTATION);
        let hull = world.add(hull.velocity(scruff_math::Vect::<D>::axis(axis) * 3.0))?;
        assert!(world.step_until(DT, 9000, |world| velocity(world, hull)[axis] < 0.3)?.done);
        Ok(position(&world, hull)[axis])
    };
    let (forwards, sideways) = (coast(0)?, coast(D::DIM - 1)?);
    assert!(sideways < 0.2 * forwards, "{sideways} against {forwards}");
    Ok(())
}

fn a_fin_turns_a_body_into_the_flow<D: Dim>() -> Outcome {
    let mut world = deep::<D>(water().current(xy::<D>(-3.0, 0.0)))?;
    let mast = world.add(Body::fixed())?;
    let shapes = [Shape::ball(0.2), block(0.3, 0.01).at(xy::<D>(-1.0, 0.0))].map(|shape| shape.density(DENSITY));
    let vane = world.add(Body::dynamic().shapes(shapes).rotation(about_z::<D>(0.6)))?;
    let hinge = world.add(Joint::revolute(mast, vane, xy::<D>(0.0, 0.0)))?;
    world.step_n(DT, 240)?;
    assert_near(world.joint(hinge)?.angle(), -0.6, 0.02);
    Ok(())
}

fn a_light_paddle_pushes_by_the_square_of_its_speed<D: Dim>() -> Outcome {
    for speed in [1.0, 3.0] {
        let mut world = deep::<D>(water())?;
        world.set_gravity(xy::<D>(0.0, 0.0))?;
        let (boat, blade) = (world.add(Body::fixed())?, Body::dynamic().shape(block(0.005, 0.1).density(500.0)));
        let paddle = world.add(blade.clone())?;
        let stroke =
            world.add(Joint::prismatic(boat, paddle, xy::<D>(0.0, 0.0), xy::<D>(1.0, 0.0)).motor(speed, 1e6))?;
        let wheel = world.add(blade.at(xy::<D>(0.0, 5.0)))?;
        let axle = world.add(Joint::revolute(boat, wheel, xy::<D>(0.0, 5.0)).motor(10.0 * speed, 1e6))?;
        world.step_n(DT, 60)?;
        let force = 0.5 * DENSITY * PLATE * 0.2 * speed * speed;
        assert_near(raw::<D>(world.joint(stroke)?.force()).length(), force, 0.05 * force);
        // The integral of ½ ρ C (ω r)² r along it.
        let torque = 0.25 * DENSITY * PLATE * 100.0 * speed * speed * 1e-4;
        assert_near(D::spin_in(world.joint(axle)?.torque()).length(), torque, 0.05 * torque);
    }
    Ok(())
}
