//! Shapes, bodies and compounds each hear of their own interactions.

use crate::support::*;
use scruff::Interaction::{Collision, Sensor};
use scruff::*;

in_both_dimensions!(
    every_level_of_one_side_pairs_with_every_level_of_the_other,
    a_compound_never_hears_of_contacts_inside_itself,
    a_compound_begins_with_its_first_body_and_ends_with_its_last,
    a_shape_that_takes_over_in_the_same_step_keeps_its_body_silent,
    changing_compounds_is_heard_only_at_their_level,
);

fn crossed(firsts: &[Interactor], seconds: &[Interactor]) -> Vec<[Interactor; 2]> {
    sorted(firsts.iter().flat_map(|&a| seconds.iter().map(move |&b| [a.min(b), a.max(b)])))
}

fn every_level_of_one_side_pairs_with_every_level_of_the_other<D: Planar>() -> Outcome {
    let mut world = earth::<D>()?;
    let (terrain, outer) = (world.add(Compound::new())?, world.add(Compound::new())?);
    let inner = world.add(Compound::new().parent(outer))?;
    let ground = world.add(ground().compound(terrain))?;
    let block = world.add(block(0.0, 0.5).compound(inner))?;
    let below = [shape_of(&world, ground)?.into(), ground.into(), terrain.into()];
    let above = [shape_of(&world, block)?.into(), block.into(), inner.into(), outer.into()];
    let [begins, ongoing, ends] = [Listener::begin(Collision), Listener::ongoing(Collision), Listener::end(Collision)]
        .map(|listener| record(&mut world, listener.between(ANY_LEVEL, ANY_LEVEL)));
    run(&mut world, 1)?;
    world.body_mut(block)?.set_position(D::xy(0.0, 5.0))?;
    run(&mut world, 1)?;
    assert_eq!([begins, ongoing, ends].map(|log| log.pairs()), [(); 3].map(|()| crossed(&below, &above)));
    Ok(())
}

fn a_compound_never_hears_of_contacts_inside_itself<D: Planar>() -> Outcome {
    let mut world = earth::<D>()?;
    let root = world.add(Compound::new())?;
    let shared = world.add(Compound::new().parent(root))?;
    let own = world.add(Compound::new().parent(shared))?;
    let ground = world.add(ground().compound(shared))?;
    let block = world.add(block(0.0, 0.5).compound(own))?;
    let begins = record(&mut world, Listener::begin(Collision).between(ANY_LEVEL, ANY_LEVEL));
    run(&mut world, 2)?;
    let below = [shape_of(&world, ground)?.into(), ground.into()];
    assert_eq!(begins.pairs(), crossed(&below, &[shape_of(&world, block)?.into(), block.into(), own.into()]));
    let counts = [root, shared, own].map(|id| world.compound(id).map(|compound| compound.arbiters().len()));
    assert_eq!(counts, [Ok(0), Ok(0), Ok(1)]);
    Ok(())
}

fn a_compound_begins_with_its_first_body_and_ends_with_its_last<D: Planar>() -> Outcome {
    let mut world = space::<D>()?;
    world.add(zone())?;
    let train = world.add(Compound::new())?;
    for x in [-8.0, -10.0, -12.0] {
        world.add(block(x, 0.0).velocity(D::xy(10.0, 0.0)).compound(train))?;
    }
    let log = Log::new();
    for (level, name) in [(Tag::ANY_BODY, "car"), (Tag::ANY_COMPOUND, "train")] {
        let [begin, end] = [Listener::begin(Sensor), Listener::end(Sensor)];
        log.note(&mut world, begin.between(level, Tag::ANY_BODY), format!("+{name}"));
        log.note(&mut world, end.between(level, Tag::ANY_BODY), format!("-{name}"));
    }
    run(&mut world, 120)?;
    assert_eq!(log.take().join(" "), "+car +train +car +car -car -car -car -train");
    Ok(())
}

fn a_shape_that_takes_over_in_the_same_step_keeps_its_body_silent<D: Planar>() -> Outcome {
    let mut world = space::<D>()?;
    world.add(zone())?;
    let body = world.add(block(0.0, 0.0))?;
    run(&mut world, 1)?;
    let log = Log::new();
    for level in [Tag::ANY_SHAPE, Tag::ANY_BODY] {
        log.note(&mut world, Listener::begin(Sensor).between(level, level), (level, Phase::Begin));
        log.note(&mut world, Listener::end(Sensor).between(level, level), (level, Phase::End));
    }
    let old = shape_of(&world, body)?;
    world.remove(old);
    world.add_shape(body, Shape::ball(0.5))?;
    run(&mut world, 1)?;
    assert_eq!(log.take(), [(Tag::ANY_SHAPE, Phase::End), (Tag::ANY_SHAPE, Phase::Begin)]);
    Ok(())
}

fn changing_compounds_is_heard_only_at_their_level<D: Planar>() -> Outcome {
    let mut world = earth::<D>()?;
    let (first, second) = (world.add(Compound::new())?, world.add(Compound::new())?);
    let ground = world.add(ground().tag(GREEN))?;
    let block = world.add(block(0.0, 0.5).compound(first))?;
    run(&mut world, SETTLE)?;
    let [begins, ends] = [Listener::begin(None), Listener::end(None)]
        .map(|listener| record(&mut world, listener.between(GREEN, ANY_LEVEL)));

    world.body_mut(block)?.set_compound(Some(second))?;
    run(&mut world, 1)?;
    assert_eq!((ends.pairs(), begins.pairs()), (vec![pair(ground, first)], vec![pair(ground, second)]));
    assert_eq!(world.events(), []);

    // The contact is now inside the compound.
    world.body_mut(ground)?.set_compound(Some(second))?;
    run(&mut world, 1)?;
    assert_eq!((ends.pairs(), begins.pairs()), (vec![pair(ground, second)], vec![]));
    assert!(world.body(block)?.is_asleep());
    Ok(())
}
