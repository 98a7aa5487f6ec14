//! A character among things that move, sense and flow.

use crate::support::*;
use scruff::*;

fn deck<D: Dim>() -> Shape<D> {
    slab([-3.0, 3.0], [-0.2, 0.0])
}

fn it_rides_platforms_without_lag<D: Dim>() -> Outcome {
    for shape in [deck::<D>(), deck().one_way(xy::<D>(0.0, 1.0))] {
        for velocity in [xy::<D>(3.0, 0.0), xy::<D>(1.0, 20.0), xy::<D>(-1.0, -20.0)] {
            let mut walker = Walker::new(capsule(), [])?;
            let lift = walker.world.add(Body::kinematic().velocity(velocity).shape(shape.clone()))?;
            for _ in 0..60 {
                assert_eq!(walker.tick(0.0)?.ground.map(|ground| ground.velocity), Some(velocity));
                for fraction in [0.5, 1.0] {
                    let at = |body| raw::<D>(walker.world.pose_during_step(body, fraction).unwrap().position());
                    let apart = at(walker.get().body()) - at(lift) - raw::<D>(xy::<D>(0.0, STANDING));
                    assert_near(apart.length(), 0.0, 1e-3);
                }
            }
            walker.world.validate().unwrap();
        }
    }
    Ok(())
}

fn a_rising_one_way_lift_catches_it<D: Dim>() -> Outcome {
    let mut walker = Walker::<D>::new(capsule(), [])?;
    let lift = Body::kinematic().at(xy::<D>(0.0, -2.0)).velocity(xy::<D>(0.0, 6.0));
    walker.world.add(lift.shape(deck().one_way(xy::<D>(0.0, 1.0))))?;
    walker.run(0.0, 60)?;
    assert_near(walker.at()[1], 4.0 + STANDING, 1e-3);
    Ok(())
}

#[test]
fn it_turns_with_a_turntable() -> Outcome {
    let mut walker = Walker::of(d3::Character::new(capsule()).at([2.0, STANDING, 0.0]), [])?;
    walker.world.add(Body::kinematic().angular_velocity([0.0, 1.0, 0.0]).shape(deck()))?;
    assert_eq!(walker.run(0.0, 120)?, 0);
    assert_near(walker.at()[0], 2.0 * math::cos(2.0), 0.01);
    assert_near(walker.at()[2], -2.0 * math::sin(2.0), 0.01);
    let facing = walker.world.body(walker.get().body())?.rotation() * d3::Vector::x();
    assert_near(facing.z, -math::sin(2.0), 0.01);
    Ok(())
}

fn a_conveyor_carries_it_as_far_as_a_wall<D: Dim>() -> Outcome {
    let level = [floor().surface_velocity(xy::<D>(2.0, 0.0)), slab([3.0, 4.0], [0.0, 3.0])];
    let mut walker = Walker::<D>::new(capsule(), level)?;
    for reached in [2.0, 3.0 - RADIUS - SKIN] {
        walker.run(0.0, 60)?;
        assert_near(walker.at()[0], reached, 1e-3);
    }
    Ok(())
}

fn a_piston_shoves_it_and_then_crushes_it<D: Dim>() -> Outcome {
    let mut walker = Walker::<D>::new(capsule(), [floor(), slab([2.0, 2.1], [0.0, 3.0])])?;
    let piston =
        walker.world.add(Body::kinematic().velocity(xy::<D>(1.0, 0.0)).shape(slab([-3.0, -1.0], [0.0, 3.0])))?;
    walker.run(0.0, 120)?;
    assert_near(walker.at()[0], 1.0 + RADIUS + SKIN, 1e-3);
    assert!(!walker.get().is_crushed());
    walker.run(0.0, 30)?;
    walker.world.body_mut(piston)?.set_velocity(xy::<D>(0.0, 0.0))?;
    walker.run(0.0, 30)?;
    assert!(walker.tick(0.0)?.crushed);
    assert_near(walker.at()[0], 2.0 - RADIUS, 0.02);
    walker.world.body_mut(piston)?.set_velocity(xy::<D>(-1.0, 0.0))?;
    walker.run(0.0, 30)?;
    assert!(!walker.get().is_crushed());
    Ok(())
}

fn crate_at<D: Dim>(x: f32, mass: f32) -> Body<D> {
    Body::dynamic().at(xy::<D>(x, 0.6)).mass(mass).shape(Shape::cuboid(xyz::<D>([0.8, 0.6, 0.8])))
}

fn it_pushes_what_its_force_can_slide<D: Dim>() -> Outcome {
    for (mass, slides) in [(20.0, true), (2000.0, false)] {
        let character = Character::new(capsule::<D>()).at(xy::<D>(0.0, STANDING)).mass(80.0);
        let mut walker = Walker::of(character, [floor()])?;
        let load = walker.world.add(crate_at(2.0, mass))?;
        walker.run(0.0, 60)?;
        assert_eq!(walker.run(2.0, 180)?, 0);
        let x = raw::<D>(walker.world.body(load)?.position())[0];
        assert_near(x, if slides { 6.0 + 0.8 + RADIUS } else { 2.0 }, if slides { 0.5 } else { 0.02 });
        assert_near(x - walker.at()[0], 0.8 + RADIUS + SKIN, 0.06);
    }
    Ok(())
}

fn its_weight_sinks_a_raft_as_archimedes_says_and_the_raft_sleeps<D: Dim>() -> Outcome {
    let waterplane = if D::DIM == 2 { 6.0 } else { 60.0 };
    let character = Character::new(capsule::<D>()).at(xy::<D>(0.0, STANDING + 0.75)).mass(0.2 * waterplane);
    let mut walker = Walker::of(character, [slope(0.0, 0.0).fluid(Fluid::new(1.0, 6.0))])?;
    let raft = walker.world.add(Body::dynamic().shape(slab([-3.0, 3.0], [-0.25, 0.75]).density(0.25)))?;
    assert_eq!(walker.run(0.0, 600)?, 0);
    assert_near(walker.at()[1], STANDING + 0.55, 0.02);
    assert!(walker.world.body(raft)?.is_asleep());
    Ok(())
}

/// The last step's events, but for collisions.
fn sensed<D: Dim>(walker: &Walker<D>) -> Vec<Event<D>> {
    walker.world.events().into_iter().filter(|event| event.interaction() != Interaction::Collision).collect()
}

fn it_trips_thin_sensors_at_any_speed_walking_or_carried<D: Dim>() -> Outcome {
    for (walking, carried) in [(3.0, 0.0), (200.0, 0.0), (0.0, 200.0)] {
        let level = [floor().surface_velocity(xy::<D>(carried, 0.0)), slab([5.0, 5.02], [0.5, 1.0]).sensor(true)];
        let (mut walker, mut phases) = (Walker::<D>::new(capsule(), level)?, Vec::new());
        while walker.at()[0] < 15.0 && walker.world.steps() < 400 {
            walker.tick(walking)?;
            phases.extend(sensed(&walker).iter().map(|event| (event.phase(), event.bodies()[1])));
        }
        assert_eq!(phases, [Phase::Begin, Phase::End].map(|phase| (phase, walker.get().body())));
    }
    Ok(())
}

fn a_teleport_trips_nothing_on_the_way<D: Dim>() -> Outcome {
    let mut walker = Walker::<D>::new(capsule(), [floor(), slab([8.0, 8.1], [0.5, 2.0]).sensor(true)])?;
    let body = walker.get().body();
    walker.edit().move_by(xy::<D>(4.0, 0.0), DT)?;
    walker.world.body_mut(body)?.set_position(xy::<D>(10.0, STANDING))?;
    walker.world.step_n(DT, 3)?;
    assert_eq!((sensed(&walker).len(), walker.at()[0]), (0, 10.0));
    Ok(())
}

fn it_knows_how_deep_it_wades<D: Dim>() -> Outcome {
    let [_, figure] = figures::<D>();
    let mut walker = Walker::new(figure, [floor(), slab([1.0, 9.0], [0.0, SKIN + 0.45]).fluid(Fluid::WATER)])?;
    assert_eq!(walker.get().submerged_fraction(), 0.0);
    walker.run(3.0, 60)?;
    assert_near(walker.get().submerged_fraction(), 0.25, 1e-3);
    assert_near(walker.world.body(walker.get().body())?.submerged_fraction(), 0.25, 1e-3);
    Ok(())
}

fn it_splashes_at_the_speed_of_its_fall<D: Dim>() -> Outcome {
    let character = Character::new(capsule::<D>()).at(xy::<D>(0.0, STANDING + 3.0));
    let mut walker = Walker::of(character, [floor(), slab([-2.0, 2.0], [0.0, 1.0]).fluid(Fluid::WATER)])?;
    let mut events = Vec::new();
    for tick in 0..200 {
        walker.tick(if tick < 120 { 0.0 } else { 3.0 })?;
        events.extend(sensed(&walker));
        walker.world.validate().unwrap();
    }
    let heard: Vec<_> = events.iter().map(|event| (event.interaction(), event.phase(), event.bodies()[1])).collect();
    assert_eq!(heard, [Phase::Begin, Phase::End].map(|phase| (Interaction::Fluid, phase, walker.get().body())));
    assert_near(events[0].speed(), f32::sqrt(2.0 * 9.81 * 2.0), 0.4);
    assert_near(raw::<D>(events[0].point().unwrap())[1], 1.0, 0.2);
    Ok(())
}

fn a_crate_rests_on_its_head_and_falls_when_it_is_removed<D: Dim>() -> Outcome {
    let [_, figure] = figures::<D>();
    let mut walker = Walker::new(figure, [floor()])?;
    let hat = walker.world.add(Body::dynamic().at(xy::<D>(0.0, 3.0)).shape(Shape::cuboid(xyz::<D>([0.2; 3]))))?;
    assert_eq!(walker.run(0.0, 150)?, 0);
    assert!(!walker.get().is_crushed() && walker.world.body(hat)?.is_asleep());
    assert_near(raw::<D>(walker.world.body(hat)?.position())[1], STANDING + 1.1, 0.01);
    walker.world.remove(walker.id);
    walker.world.step_n(DT, 90)?;
    assert_near(raw::<D>(walker.world.body(hat)?.position())[1], 0.2, 0.01);
    Ok(())
}

/// A character that walks off a lift, through water and a sensor, and into a crate.
fn busy_walker<D: Dim>() -> Result<Walker<D>, Error> {
    let level = [slab([-9.0, 30.0], [-2.0, -0.6]), slab([3.0, 3.5], [0.0, 2.0]).sensor(true)];
    let mut walker = Walker::of(Character::new(capsule::<D>()).at(xy::<D>(0.0, STANDING)).mass(80.0), level)?;
    walker.world.add(Body::kinematic().velocity(xy::<D>(-0.5, 0.1)).shape(deck()))?;
    walker.world.add(crate_at(5.0, 10.0))?;
    walker.world.add(Body::fixed().shape(slab([0.5, 2.0], [0.5, 1.0]).fluid(Fluid::WATER)))?;
    walker.run(3.0, 20)?;
    walker.edit().move_by(xy::<D>(0.05, 0.0), DT)?;
    Ok(walker)
}

fn snapshots_and_saved_worlds_bring_it_back_exactly<D: Dim>() -> Outcome {
    let mut walker = busy_walker::<D>()?;
    let (snapshot, id, rise) = (walker.world.snapshot(), walker.id, walker.rise);
    let copies = [
        walker.world.fork(),
        #[cfg(feature = "serde")]
        World::from_bytes(&walker.world.to_bytes())?,
    ];
    let finish = |walker: &mut Walker<D>| {
        walker.world.step(DT)?;
        walker.run(3.0, 150).map(|_| walker.world.state_hash())
    };
    let expected = finish(&mut walker)?;
    walker.world.remove(id);
    walker.world.restore(&snapshot)?;
    for world in copies.into_iter().chain([walker.world]) {
        assert_eq!(finish(&mut Walker { world, id, rise })?, expected);
    }
    Ok(())
}

fn shifting_the_origin_changes_nothing_for_it<D: Dim>() -> Outcome {
    let (mut plain, mut shifted, origin) = (busy_walker::<D>()?, busy_walker::<D>()?, xy::<D>(300.0, -200.0));
    shifted.world.shift_origin(origin)?;
    assert!(shifted.get().is_grounded());
    assert_eq!(plain.run(3.0, 40)?, shifted.run(3.0, 40)?);
    assert_near((shifted.at() + raw::<D>(origin) - plain.at()).length(), 0.0, 1e-3);
    Ok(())
}

fn moving_allocates_nothing<D: Dim>() -> Outcome {
    let mut walker = Walker::<D>::new(capsule(), [floor(), slope(1.0, 20.0), slab([3.0, 4.0], [0.0, 9.0])])?;
    walker.run(3.0, 120)?;
    assert_eq!(allocation_counter::measure(|| _ = walker.run(3.0, 30).unwrap()).count_total, 0);
    Ok(())
}

in_both_dimensions!(
    it_rides_platforms_without_lag,
    a_rising_one_way_lift_catches_it,
    a_conveyor_carries_it_as_far_as_a_wall,
    a_piston_shoves_it_and_then_crushes_it,
    it_pushes_what_its_force_can_slide,
    its_weight_sinks_a_raft_as_archimedes_says_and_the_raft_sleeps,
    it_trips_thin_sensors_at_any_speed_walking_or_carried,
    a_teleport_trips_nothing_on_the_way,
    it_knows_how_deep_it_wades,
    it_splashes_at_the_speed_of_its_fall,
    a_crate_rests_on_its_head_and_falls_when_it_is_removed,
    snapshots_and_saved_worlds_bring_it_back_exactly,
    shifting_the_origin_changes_nothing_for_it,
    moving_allocates_nothing
);
