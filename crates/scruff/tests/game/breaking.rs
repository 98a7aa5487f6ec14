//! Contacts that give way, and bodies that are split.

use crate::support::*;
use scruff::*;
use scruff_math::{Ang, Vect};

in_both_dimensions!(
    a_wall_takes_its_greatest_impulse_and_no_more,
    a_pre_listener_sets_the_greatest_impulse,
    a_wall_that_is_strong_enough_holds,
    a_slow_blow_that_falls_in_two_steps_counts_once,
    a_loose_wall_gains_what_the_ball_loses,
    a_wall_gives_way_in_a_crowd_too,
    a_floor_gives_way_under_a_load_and_says_so,
    a_split_keeps_momentum_and_angular_momentum,
    a_brick_falls_out_of_a_static_wall,
    a_faulty_split_is_refused
);

const STRENGTH: f32 = 10_000.0;

fn wall<D: Dim>(thickness: f32) -> Shape<D> {
    slab([0.0, thickness], [-3.0, 3.0])
}

fn shot<D: Dim>(shape: Shape<D>, from: f32, speed: f32) -> Body<D> {
    Body::dynamic().at(xy::<D>(-from, 0.0)).velocity(xy::<D>(speed, 0.0)).shape(shape).mass(1000.0)
}

fn breaches<D: Dim>(world: &World<D>) -> usize {
    world.events().iter().filter(|event| event.gave_way()).count()
}

fn a_wall_takes_its_greatest_impulse_and_no_more<D: Dim>() -> Outcome {
    let sheet = Grid { columns: 3, width: 8.0 }.mesh::<D>(|_, _| 0.0);
    let sheet = Shape::new(sheet).rotation(about_z::<D>(std::f32::consts::FRAC_PI_2));
    let balls = [Shape::ball(0.5), Shape::ball(0.05), cube(0.4), Shape::ball(0.5).restitution(0.7)];
    for (wall, ball) in
        [wall(0.05), wall(1.5), sheet].iter().flat_map(|wall| balls.iter().map(move |ball| (wall, ball)))
    {
        for from in [0.505, 0.51, 0.7, 1.01, 2.0, 3.33] {
            let mut world = weightless::<D>()?;
            world.add(Body::fixed().shape(wall.clone().max_impulse(STRENGTH)))?;
            let ball = world.add(shot(ball.clone(), from, 30.0))?;
            world.step_n(DT, 40)?;
            assert_near(velocity(&world, ball)[0], 20.0, 0.2);
            let phases = Vec::from_iter(world.events().iter().map(Event::phase));
            assert!(breaches(&world) == 1 && phases.last() == Some(&Phase::End), "{:?}", world.events());
        }
    }
    Ok(())
}

fn a_pre_listener_sets_the_greatest_impulse<D: Dim>() -> Outcome {
    for (radius, from) in [(0.5, 0.51), (0.5, 2.2), (0.05, 2.2)] {
        let mut world = weightless::<D>()?;
        world.add(Body::fixed().shape(wall(0.3)))?;
        world.listen_pre(PreListener::new(Interaction::Collision), |_, pre| {
            assert!(pre.set_max_impulse(-1.0).is_err());
            pre.set_max_impulse(STRENGTH).unwrap();
            Some(Answer::Accept)
        });
        let ball = world.add(shot(Shape::ball(radius), from, 30.0))?;
        world.step_n(DT, 30)?;
        assert_near(velocity(&world, ball)[0], 20.0, 0.2);
        assert_eq!(breaches(&world), 1);
    }
    Ok(())
}

fn a_wall_that_is_strong_enough_holds<D: Dim>() -> Outcome {
    for from in [0.51, 0.6, 2.0] {
        let mut world = weightless::<D>()?;
        world.add(Body::fixed().shape(wall(0.1).max_impulse(STRENGTH)))?;
        let ball = world.add(shot(Shape::ball(0.5), from, 9.5))?;
        world.step_n(DT, 30)?;
        assert_near(position(&world, ball)[0], -0.5, 0.02);
        assert_eq!(breaches(&world), 0);
    }
    Ok(())
}

fn a_slow_blow_that_falls_in_two_steps_counts_once<D: Dim>() -> Outcome {
    for offset in 0..20u8 {
        let mut world = weightless::<D>()?;
        world.add(Body::fixed().shape(wall(0.1).max_impulse(600.0)))?;
        let ball = world.add(shot(Shape::ball(0.5), 0.53 + 0.00075 * f32::from(offset), 0.9))?;
        world.step_n(DT, 20)?;
        assert_near(velocity(&world, ball)[0], 0.3, 0.01);
    }
    Ok(())
}

fn a_loose_wall_gains_what_the_ball_loses<D: Dim>() -> Outcome {
    let mut world = weightless::<D>()?;
    let wall = world.add(Body::dynamic().shape(wall(0.2).max_impulse(STRENGTH)).mass(5000.0))?;
    let ball = world.add(shot(Shape::ball(0.5), 2.2, 30.0))?;
    world.step_n(DT, 30)?;
    assert_near(velocity(&world, ball)[0], 20.0, 0.2);
    assert_near(velocity(&world, wall)[0], 2.0, 0.04);
    Ok(())
}

/// A large island is solved by iteration, and is never retaken.
fn a_wall_gives_way_in_a_crowd_too<D: Dim>() -> Outcome {
    let mut world = world_on::<D>(floor())?.0;
    let brick = |index: u16| {
        let place = xy::<D>(f32::from(index % 20) + 0.5, f32::from(index / 20) + 0.5);
        Body::dynamic().at(place).shape(cube(0.5)).mass(1e4).can_sleep(false)
    };
    (1..200).try_for_each(|index| world.add(brick(index)).map(drop))?;
    world.add(brick(0).shape(slab([-3.0, -2.9], [0.0, 3.0]).density(0.0).max_impulse(STRENGTH)))?;
    world.step_n(DT, 5)?;
    let ball = world.add(shot(Shape::ball(0.3), 0.0, 30.0).at(xy::<D>(-4.1, 2.0)).gravity_scale(0.0))?;
    world.step_n(DT, 5)?;
    assert_near(velocity(&world, ball)[0], 20.0, 0.5);
    Ok(())
}

fn a_floor_gives_way_under_a_load_and_says_so<D: Dim>() -> Outcome {
    let mut world = world_on::<D>(slab([-2.0, 2.0], [-0.1, 0.0]).max_impulse(150.0 * 9.81 * DT))?.0;
    let load = world.add(Body::dynamic().at(xy::<D>(0.0, 0.5)).shape(cube(0.5)).mass(100.0))?;
    let (sender, heard) = std::sync::mpsc::channel();
    world.listen(Listener::hit(), move |_, event| {
        sender.send((event.gave_way(), event.arbiters()[0].gave_way())).unwrap()
    });
    assert!(world.step_until(DT, 120, World::all_asleep)?.done);
    assert_near(position(&world, load)[1], 0.5, 0.01);
    world.body_mut(load)?.set_mass(200.0)?;
    world.step_n(DT, 60)?;
    assert!(position(&world, load)[1] < -3.0);
    assert_eq!(Vec::from_iter(heard.try_iter()), [(true, true)]);
    Ok(())
}

/// About the origin.
fn momenta<D: Dim>(world: &World<D>) -> (Vect<D>, Ang<D>) {
    let own = |body: BodyRef<D>| {
        D::spin_in(body.angular_momentum()) + D::cross(raw::<D>(body.center_of_mass()), raw::<D>(body.momentum()))
    };
    (world.momentum().into(), world.bodies().map(own).fold(Linear::zero(), |a, b| a + b))
}

fn a_split_keeps_momentum_and_angular_momentum<D: Dim>() -> Outcome {
    let mut rng = fastrand::Rng::with_seed(5);
    for trial in 0..40 {
        let mut world = weightless::<D>()?;
        let pose = |rng: &mut _| {
            Pose::new(random::<Vect<D>>(rng, 1.0), D::rotation_out(D::rotation_from_turn(random(rng, 2.0))))
        };
        let shapes = Vec::from_iter((1..6u8).map(|index| {
            [cube(0.3), Shape::capsule(0.3, 0.2)][usize::from(index % 2)]
                .clone()
                .pose(pose(&mut rng))
                .density(index.into())
        }));
        let mut body = Body::dynamic().pose(pose(&mut rng)).shapes(shapes).velocity(random::<Vect<D>>(&mut rng, 5.0));
        body = body.angular_velocity(D::spin_out(random(&mut rng, 5.0)));
        body = if trial % 2 == 1 { body.mass(40.0) } else { body };
        if trial % 4 > 1 {
            body =
                body.center_of_mass(xy::<D>(0.1, 0.0)).inertia(D::inertia_out(Tensor::diagonal(Linear::splat(200.0))));
        }
        let body = world.add(body)?;
        let (before, energy) = (momenta(&world), world.kinetic_energy());
        let (ids, mass) = (Vec::from_iter(world.body(body)?.shapes().step_by(3)), world.body(body)?.mass());
        let place = world.shape(ids[1])?.pose();

        let part = world.body_mut(body)?.split_off(ids.iter().copied())?;
        let after = momenta(&world);
        assert!((after.0 - before.0).length() < 1e-4 * before.0.length(), "{before:?}, {after:?}");
        assert!(
            (after.1 - before.1).length() < 1e-4 * (before.1.length() + before.0.length()),
            "{before:?}, {after:?}"
        );
        assert_near(world.kinetic_energy(), energy, 1e-4 * energy);
        assert_near(world.body(body)?.mass() + world.body(part)?.mass(), mass, 1e-5 * mass);
        assert!(world.body(part)?.shapes().eq(ids.iter().copied()) && world.shape(ids[1])?.pose() == place);
        assert_eq!(world.validate(), Ok(()));
    }
    Ok(())
}

fn a_brick_falls_out_of_a_static_wall<D: Dim>() -> Outcome {
    let (mut world, ground) = world_on::<D>(floor())?;
    let level = world.shape(ground)?.body();
    let ledge = world.add_shape(level, cube(0.5).at(xy::<D>(0.0, 3.0)))?;
    let rider = world.add(Body::dynamic().at(xy::<D>(0.0, 3.75)).shape(cube(0.25)))?;
    assert!(world.step_until(DT, 120, World::all_asleep)?.done);
    world.body_mut(level)?.split_off([ledge])?;
    world.step_n(DT, 180)?;
    assert_near(raw::<D>(world.shape(ledge)?.pose().position())[1], 0.5, 0.01);
    assert_near(position(&world, rider)[1], 1.25, 0.02);
    Ok(())
}

fn a_faulty_split_is_refused<D: Dim>() -> Outcome {
    let (mut world, ground) = world_on::<D>(slope(0.0, 0.0))?;
    let (level, body) = (world.shape(ground)?.body(), world.add(Body::dynamic())?);
    let own = world.add_shape(body, cube(0.5))?;
    let mut refusal = |body, shapes: &[ShapeId]| world.body_mut(body).unwrap().split_off(shapes.to_vec()).unwrap_err();
    assert!(matches!(refusal(body, &[ground]), Error::NotOnBody { .. }));
    assert!(matches!(refusal(body, &[own]), Error::CannotSplit { .. }));
    assert!(matches!(refusal(body, &[]), Error::CannotSplit { .. }));
    assert!(matches!(refusal(level, &[ground]), Error::CannotBeDynamic { .. }));
    assert_eq!(world.bodies().count(), 2);
    Ok(())
}
