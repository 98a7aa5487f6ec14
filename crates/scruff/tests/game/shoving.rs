//! A character exchanges momentum with dynamic bodies by its mass, and answers joints and listeners.

use crate::support::*;
use scruff::*;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

const MASS: f32 = 80.0;

fn person<D: Dim>(figure: Shape<D>, level: impl IntoIterator<Item = Shape<D>>) -> Result<Walker<D>, Error> {
    Walker::of(Character::new(figure).at(xy::<D>(0.0, STANDING)).mass(MASS), level)
}

fn block<D: Dim>([x, y]: [f32; 2], half: [f32; 2], mass: f32) -> Body<D> {
    Body::dynamic().at(xy::<D>(x, y)).mass(mass).shape(Shape::cuboid(xyz::<D>([half[0], half[1], half[0]])))
}

fn speed_of<D: Dim>(walker: &Walker<D>, body: BodyId) -> f32 {
    raw::<D>(walker.world.body(body).unwrap().velocity())[0]
}

fn what_strikes_it_on_ice_shares_its_momentum<D: Dim>() -> Outcome {
    for (mass, speed) in [(10_000.0, 28.0), (10_000.0, 1.0), (80.0, 10.0), (80.0, 2.0), (8.0, 40.0)] {
        for figure in figures::<D>() {
            let mut walker = person(figure, [slope(0.0, 0.0).friction(0.0)])?;
            let truck = block([-2.0 - 0.3 * speed, 1.0], [1.0, 1.0], mass).velocity(xy::<D>(speed, 0.0));
            let truck = walker.world.add(truck.locks(Locks::ROTATION))?;
            assert_eq!(walker.run(0.0, 90)?, 0);
            let shared = speed * mass / (mass + MASS);
            assert_near(speed_of(&walker, truck), shared, 0.02 * shared);
            assert_near(raw::<D>(walker.get().knockback())[0], shared, 0.02 * shared);
            assert!(!walker.get().is_crushed());
            walker.world.validate().unwrap();
        }
    }
    Ok(())
}

fn a_knock_slides_it_as_far_as_friction_allows<D: Dim>() -> Outcome {
    for friction in [0.3, 0.9] {
        let mut walker = person::<D>(capsule().friction(0.0), [floor().friction(friction)])?;
        walker.run(0.0, 60)?;
        walker.world.body_mut(walker.get().body())?.apply_impulse(xy::<D>(MASS * 5.0, 0.0))?;
        assert_eq!(walker.run(0.0, 150)?, 0);
        let distance = 25.0 / (2.0 * friction * 9.81);
        assert_near(walker.at()[0], distance, 0.03 * distance);
        assert_eq!(walker.get().knockback(), xy::<D>(0.0, 0.0));
    }
    Ok(())
}

fn a_blast_throws_it_on_a_parabola<D: Dim>() -> Outcome {
    let mut walker = person::<D>(capsule(), [floor()])?;
    walker.run(0.0, 5)?;
    walker.edit().set_knockback(xy::<D>(3.0, 6.0))?;
    let airborne = walker.run(0.0, 120)?;
    assert_near(airborne as f32 * DT, 12.0 / 9.81, 0.07);
    assert_near(walker.at()[0], 3.0 * 12.0 / 9.81 + 9.0 / (2.0 * 0.6 * 9.81), 0.25);
    Ok(())
}

fn without_gravity_it_recovers_from_a_knock<D: Dim>() -> Outcome {
    let mut world = weightless::<D>()?;
    let id = world.add(Character::new(capsule()))?;
    world.character_mut(id)?.set_knockback(xy::<D>(3.0, 0.0))?;
    world.step_n(DT, 60)?;
    assert_near(raw::<D>(world.character(id)?.position())[0], 9.0 / (2.0 * 6.0), 0.05);
    Ok(())
}

fn debris_carries_it_only_by_its_momentum<D: Dim>() -> Outcome {
    let mut walker = Walker::of(Character::new(capsule::<D>()).at(xy::<D>(0.0, 0.95)).mass(MASS), [])?;
    walker.world.add(block([0.0, 0.0], [0.5, 0.02], 1.0).velocity(xy::<D>(20.0, 0.0)))?;
    walker.rise = -3.0;
    walker.run(0.0, 30)?;
    assert!((0.0..=0.5 * 20.0 / (1.0 + MASS)).contains(&walker.at()[0]));
    // Nor does it break the fall.
    assert_near(walker.at()[1], 0.95 - 1.5 - 0.5 * 9.81 * 0.25, 0.25);
    Ok(())
}

fn a_pebble_is_no_ceiling_but_a_slab_is<D: Dim>() -> Outcome {
    for (mass, height) in [(0.1, 1.23), (8000.0, 0.0)] {
        let mut walker = person::<D>(capsule(), [floor()])?;
        walker.world.add(block([0.0, 1.87], [0.05, 0.05], mass).locks(Locks::ROTATION | Locks::X | Locks::Z))?;
        walker.run(0.0, 20)?;
        walker.rise = 5.0;
        let mut top = 0.0;
        for _ in 0..70 {
            walker.tick(0.0)?;
            top = (walker.at()[1] - STANDING).at_least(top);
        }
        assert_near(top, height, 0.02);
    }
    Ok(())
}

fn light_things_do_not_slow_its_walk<D: Dim>() -> Outcome {
    for figure in figures::<D>() {
        let mut walker = person(figure, [floor()])?;
        walker.world.add(block([1.5, 0.5], [0.5, 0.5], 0.02 * MASS))?;
        walker.run(5.0, 30)?;
        for _ in 0..90 {
            let (before, movement) = (walker.at()[0], walker.tick(5.0)?);
            assert_near(raw::<D>(movement.moved)[0] / DT, 5.0, 0.05);
            assert_near((walker.at()[0] - before) / DT, 5.0, 0.05);
        }
    }
    Ok(())
}

fn it_pushes_with_its_push_force_and_stops_when_it_is_told<D: Dim>() -> Outcome {
    let mut walker = person::<D>(capsule(), [floor()])?;
    walker.edit().set_push_force(1000.0)?;
    let load = block([1.5, 1.0], [1.0, 1.0], 920.0).locks(Locks::ROTATION | Locks::Y);
    let load = walker.world.add(load.at(xy::<D>(1.5, 1.1)))?;
    walker.run(3.0, 30)?;
    let early = speed_of(&walker, load);
    walker.run(3.0, 60)?;
    assert_near(speed_of(&walker, load) - early, 1000.0 / (920.0 + MASS), 0.03);
    let stopped_at = walker.at()[0];
    walker.run(0.0, 30)?;
    assert_near(walker.at()[0], stopped_at, 0.01);
    Ok(())
}

fn a_braced_crate_stops_it_however_light<D: Dim>() -> Outcome {
    let mut walker = person::<D>(capsule(), [floor(), slab([3.0, 4.0], [0.0, 3.0])])?;
    let load = walker.world.add(block([2.0, 0.6], [0.5, 0.6], 1.0))?;
    walker.run(3.0, 120)?;
    let movement = walker.tick(3.0)?;
    assert_near(walker.at()[0], 2.0 - RADIUS, 0.02);
    assert_near(raw::<D>(movement.moved)[0], 0.0, 1e-3);
    assert!(movement.hits().any(|hit| hit.body == load) && !movement.crushed);
    Ok(())
}

fn it_weighs_on_a_light_plank_with_its_whole_weight<D: Dim>() -> Outcome {
    for figure in figures::<D>() {
        let mut walker = Walker::of(Character::new(figure).at(xy::<D>(0.0, STANDING + 0.1)).mass(MASS), [floor()])?;
        let plank = walker.world.add(block([0.0, 0.05], [1.0, 0.05], 1.0))?;
        assert_eq!(walker.run(0.0, 120)?, 0);
        let arbiters = walker.world.body(plank)?.arbiters();
        let on_floor = arbiters.iter().find(|arbiter| arbiter.bodies()[1] != walker.get().body()).unwrap();
        assert_near(raw::<D>(on_floor.force())[1], -(MASS + 1.0) * 9.81, 0.02 * MASS * 9.81);
        assert_near(walker.at()[1], STANDING + 0.1, 0.005);
        assert!(walker.world.all_asleep());
    }
    Ok(())
}

fn it_steps_onto_a_dynamic_body_and_off_it<D: Dim>() -> Outcome {
    for (figure, mass) in figures::<D>().into_iter().flat_map(|figure| [(figure.clone(), 20.0), (figure, 500.0)]) {
        let mut walker = person(figure, [floor()])?;
        let pallet = walker.world.add(block([2.0, 0.125], [1.0, 0.125], mass))?;
        walker.run(0.0, 5)?;
        walker.run(2.0, 60)?;
        assert_eq!(walker.get().ground().map(|ground| ground.body), Some(pallet));
        assert_near(walker.at()[1], STANDING + 0.25, 0.01);
        walker.run(2.0, 60)?;
        assert_near(walker.at()[0], 4.0, 0.1);
        assert_near(raw::<D>(walker.world.body(pallet)?.position())[0], 2.0, 0.05);
    }
    Ok(())
}

fn its_landing_drives_a_free_platform_down_by_its_momentum<D: Dim>() -> Outcome {
    let mut walker = Walker::of(Character::new(capsule::<D>()).at(xy::<D>(0.0, STANDING + 2.0)).mass(MASS), [])?;
    let raft = walker.world.add(block([0.0, -0.1], [2.0, 0.1], 3.0 * MASS).gravity_scale(0.0))?;
    walker.run(0.0, 60)?;
    // The two together have taken the impulse of the character's weight for a second.
    assert_near(raw::<D>(walker.world.body(raft)?.velocity())[1], -9.81 / 4.0, 0.1);
    Ok(())
}

fn it_rides_a_dynamic_ship_and_cannot_push_that_from_within<D: Dim>() -> Outcome {
    let mut walker = person::<D>(capsule(), [])?;
    let hull = [slab([-3.0, 3.0], [-0.5, 0.0]), slab([2.5, 3.0], [0.0, 2.0])];
    let ship = Body::dynamic().shapes(hull).mass(99.0 * MASS).locks(Locks::Y | Locks::ROTATION);
    let ship = walker.world.add(ship.velocity(xy::<D>(10.0, 0.0)))?;
    walker.world.add(block([1.5, 0.5], [0.5, 0.5], 1.0).velocity(xy::<D>(10.0, 0.0)))?;
    assert_eq!(walker.run(2.0, 300)?, 0);
    assert_near(speed_of(&walker, ship), 9.9, 0.04);
    assert_near(walker.at()[0] - raw::<D>(walker.world.body(ship)?.position())[0], 1.5 - RADIUS, 0.03);
    Ok(())
}

fn it_swings_on_a_rope_as_a_pendulum<D: Dim>() -> Outcome {
    let (length, start) = (4.0, 0.4);
    let mut walker = Walker::of(Character::new(capsule::<D>()).at(xy::<D>(start, 0.0)).mass(MASS), [])?;
    let (hook, top) = (walker.world.add(Body::fixed())?, xy::<D>(0.0, f32::sqrt(length * length - start * start)));
    let rope = Joint::distance(hook, walker.get().body(), top, xy::<D>(start, 0.0)).limits(0.0, length);
    let rope = walker.world.add(rope)?;
    let period = std::f32::consts::TAU * f32::sqrt(length / 9.81);
    walker.run(0.0, (0.5 * period / DT).round() as u32)?;
    assert_near(walker.at()[0], -start, 0.04);
    assert_near(walker.world.joint(rope)?.travel(), length, 0.01);
    assert_near(raw::<D>(walker.world.joint(rope)?.force()).length(), MASS * 9.81, 0.05 * MASS * 9.81);
    Ok(())
}

fn a_tether_holds_it_and_it_tows_what_is_light<D: Dim>() -> Outcome {
    for (mass, reach) in [(10.0, 6.0), (10_000.0, 1.0)] {
        let mut walker = person::<D>(capsule(), [floor()])?;
        let sledge = walker.world.add(block([-2.0, 0.5], [0.9, 0.5], mass))?;
        let rope = Joint::distance(sledge, walker.get().body(), xy::<D>(-1.0, 0.5), xy::<D>(0.0, 0.5));
        let rope = walker.world.add(rope.limits(0.0, 2.0))?;
        walker.run(2.0, 180)?;
        assert_near(walker.at()[0], reach, 0.05);
        assert!(walker.world.joint(rope)?.travel() < 2.01);
    }
    Ok(())
}

fn a_pre_listener_lets_it_through_and_is_asked_once<D: Dim>() -> Outcome {
    const GHOST: Tag = Tag::new(0);
    for speed in [3.0, 100.0] {
        let mut walker = person::<D>(capsule(), [floor(), slab([1.0, 1.2], [0.0, 3.0]).tag(GHOST)])?;
        let asked = Arc::new(AtomicU32::new(0));
        let count = Arc::clone(&asked);
        walker.world.listen_pre(PreListener::new(Interaction::Collision).between(GHOST, Tag::ANY_BODY), move |_, _| {
            count.fetch_add(1, Relaxed);
            Some(Answer::Ignore)
        });
        let mut phases = Vec::new();
        for _ in 0..(300.0 / speed) as u32 + 3 {
            assert_near(raw::<D>(walker.tick(speed)?.moved)[0], speed * DT, 1e-4);
            let heard = walker.world.events().into_iter();
            let is_ghost = |event: &Event<D>| walker.world.shape(event.shapes()[0]).unwrap().has_tag(GHOST);
            phases.extend(heard.filter(is_ghost).map(|event| event.phase()));
        }
        assert_eq!((phases, asked.load(Relaxed)), (vec![Phase::Begin, Phase::End], 1));
    }
    Ok(())
}

fn a_pre_listener_makes_a_one_way_platform<D: Dim>() -> Outcome {
    const LEDGE: Tag = Tag::new(0);
    let mut walker = person::<D>(capsule(), [floor(), slab([-2.0, 2.0], [2.0, 2.1]).tag(LEDGE)])?;
    walker.world.listen_pre(PreListener::new(Interaction::Collision).between(LEDGE, Tag::ANY_BODY), |_, pre| {
        Some(if raw::<D>(pre.arbiter().normal())[1] > 0.5 { Answer::Accept } else { Answer::Ignore })
    });
    walker.rise = 7.5;
    walker.run(0.0, 120)?;
    assert_near(walker.at()[1], 2.1 + STANDING, 1e-3);
    Ok(())
}

fn what_it_runs_into_begins_and_ends_at_its_speed<D: Dim>() -> Outcome {
    let character = Character::new(capsule::<D>()).at(xy::<D>(0.0, STANDING + 2.0));
    let (mut walker, mut heard) = (Walker::of(character, [floor(), slab([2.0, 3.0], [0.0, 9.0])])?, Vec::new());
    for (speed, ticks) in [(0.0, 60), (3.0, 60), (-3.0, 10)] {
        for _ in 0..ticks {
            walker.tick(speed)?;
            heard.extend(walker.world.events());
        }
    }
    assert_eq!(heard.iter().map(Event::phase).collect::<Vec<_>>(), [Phase::Begin, Phase::Begin, Phase::End]);
    assert_near(heard[0].speed(), f32::sqrt(2.0 * 9.81 * 2.0), 0.2);
    assert_near(heard[1].speed(), 3.0, 1e-3);
    assert_near(raw::<D>(heard[1].point().unwrap())[0], 2.0, 0.02);
    assert!(heard.iter().all(|event| event.bodies()[1] == walker.get().body()));
    Ok(())
}

fn it_drops_through_tiles_from_anywhere_at_any_speed<D: Dim>() -> Outcome {
    for (figure, speed) in figures::<D>().into_iter().flat_map(|figure| [6.0, 12.0, 25.0].map(|v| (figure.clone(), v)))
    {
        for start in 0..16 {
            let tile = |x: i8| slab([x.into(), f32::from(x) + 1.0], [-1.0, 0.0]).one_way(xy::<D>(0.0, 1.0));
            let below = slab([-9.0, 60.0], [-2.2, -2.0]).one_way(xy::<D>(0.0, 1.0));
            let character = Character::new(figure.clone()).at(xy::<D>(start as f32 / 16.0, STANDING));
            let mut walker = Walker::of(character, (-4..40).map(tile).chain([below]))?;
            walker.run(speed, 5)?;
            assert!(walker.edit().drop_through());
            walker.run(speed, 60)?;
            assert_near(walker.at()[1], STANDING - 2.0, 1e-3);
        }
    }
    Ok(())
}

in_both_dimensions!(
    what_strikes_it_on_ice_shares_its_momentum,
    a_knock_slides_it_as_far_as_friction_allows,
    a_blast_throws_it_on_a_parabola,
    without_gravity_it_recovers_from_a_knock,
    debris_carries_it_only_by_its_momentum,
    a_pebble_is_no_ceiling_but_a_slab_is,
    light_things_do_not_slow_its_walk,
    it_pushes_with_its_push_force_and_stops_when_it_is_told,
    a_braced_crate_stops_it_however_light,
    it_weighs_on_a_light_plank_with_its_whole_weight,
    it_steps_onto_a_dynamic_body_and_off_it,
    its_landing_drives_a_free_platform_down_by_its_momentum,
    it_rides_a_dynamic_ship_and_cannot_push_that_from_within,
    it_swings_on_a_rope_as_a_pendulum,
    a_tether_holds_it_and_it_tows_what_is_light,
    a_pre_listener_lets_it_through_and_is_asked_once,
    a_pre_listener_makes_a_one_way_platform,
    what_it_runs_into_begins_and_ends_at_its_speed,
    it_drops_through_tiles_from_anywhere_at_any_speed
);
