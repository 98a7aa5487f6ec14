//! Many listeners, and listeners of many levels.

use crate::support::*;
use scruff::*;

in_both_dimensions!(
    each_body_is_heard_by_its_own_listeners_in_order_of_precedence,
    each_compound_of_a_deep_tree_is_heard_once,
);

fn each_body_is_heard_by_its_own_listeners_in_order_of_precedence<D: Planar>() -> Outcome {
    const BODIES: u16 = 80;
    let (mut world, log, mut random) = (earth::<D>()?, Log::new(), fastrand::Rng::with_seed(1));
    world.add(ground().tag(Tag::new(1000)))?;
    for body in 0..BODIES {
        world.add(block(1.2 * f32::from(body) - 48.0, 0.5).tag(Tag::new(body)).can_sleep(false))?;
    }
    let mut listeners = Vec::new();
    for made in 0..400 {
        let (bodies, precedence) = ([random.u16(..BODIES), random.u16(..BODIES)], random.i32(-1..=1));
        let mut sides = [Selector::from(bodies.map(Tag::new)), [Tag::ANY_BODY, Tag::new(1000)][made % 2].into()];
        random.shuffle(&mut sides);
        let [first, second] = sides;
        let listener = Listener::ongoing(None).between(first, second).precedence(precedence);
        listeners.push((precedence, made, bodies, log.note(&mut world, listener, made)));
    }
    while !listeners.is_empty() {
        run(&mut world, 1)?;
        listeners.sort();
        let hearers = |body| listeners.iter().filter(move |own| own.2.contains(&body)).map(|own| own.1);
        assert_eq!(log.take(), Vec::from_iter((0..BODIES).flat_map(hearers)));
        random.shuffle(&mut listeners);
        listeners.drain(..20).for_each(|(.., id)| assert!(world.remove(id)));
    }
    Ok(())
}

fn each_compound_of_a_deep_tree_is_heard_once<D: Planar>() -> Outcome {
    let mut world = space::<D>()?;
    let log = record(&mut world, Listener::begin(None).between(Tag::ANY_COMPOUND, Tag::ANY_BODY));
    let shared = world.add(Compound::new())?;
    let mut sides = Vec::new();
    for x in [0.0, 0.9] {
        let mut compounds = vec![shared];
        for depth in 0..100 {
            compounds.push(world.add(Compound::new().parent(compounds[depth]))?);
        }
        sides.push((world.add(block(x, 0.0).compound(compounds[100]))?, compounds.split_off(1)));
    }
    run(&mut world, 1)?;
    let expected = [0, 1].map(|side| Vec::from_iter(sides[side].1.iter().map(|&own| pair(own, sides[1 - side].0))));
    assert_eq!(log.pairs(), sorted(expected.concat()));
    Ok(())
}
