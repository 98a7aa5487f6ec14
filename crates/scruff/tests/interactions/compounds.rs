//! Compounds are added, moved, copied, broken apart and removed as one.

use crate::support::*;
use scruff::*;
use std::f32::consts::FRAC_PI_2;

in_both_dimensions!(
    a_compound_is_added_with_all_that_is_nested_in_it,
    a_faulty_compound_adds_nothing,
    moving_and_rotating_keep_it_rigid,
    a_copy_is_separate_and_behaves_alike,
    breaking_apart_hands_the_members_to_the_parent,
    removal_takes_everything_in_it,
    a_cycle_of_compounds_is_refused,
    compounds_nest_a_thousand_deep,
);

/// A block at the origin, welded to one 2 m to its right, which is in a nested compound.
fn cart<D: Planar>() -> Compound<D> {
    let mut trailer = Compound::new().tag(BLUE).user_data(2);
    let rear = trailer.add_body(block(2.0, 0.0).user_data(20));
    let mut cart = Compound::new().tag(RED).user_data(1);
    let front = cart.add_body(block(0.0, 0.0).user_data(10));
    let rear = cart.add_compound(trailer)(rear);
    cart.add_joint(Joint::weld(front, rear, D::xy(1.0, 0.0)));
    cart
}

struct Parts {
    trailer: CompoundId,
    bodies: [BodyId; 2],
    joint: JointId,
}

fn parts_of<D: Dim>(world: &World<D>, cart: CompoundId) -> Result<Parts, Error> {
    let cart = world.compound(cart)?;
    let trailer = only(cart.compounds().collect());
    let bodies = [cart, world.compound(trailer)?].map(|compound| only(compound.bodies().collect()));
    Ok(Parts { trailer, bodies, joint: only(cart.joints().collect()) })
}

fn census<D: Dim>(world: &World<D>) -> [usize; 4] {
    [world.compounds().count(), world.bodies().count(), world.shapes().count(), world.joints().count()]
}

fn a_compound_is_added_with_all_that_is_nested_in_it<D: Planar>() -> Outcome {
    let mut world = space::<D>()?;
    world.add(ground())?;
    let cart = world.add(cart())?;
    let Parts { trailer, bodies, joint } = parts_of(&world, cart)?;
    assert_eq!((world.joint(joint)?.bodies(), world.joint(joint)?.compound()), (bodies, Some(cart)));
    assert_eq!((world.body(bodies[1])?.user_data(), world.body(bodies[1])?.compound()), (20, Some(trailer)));
    let trailer = world.compound(trailer)?;
    assert_eq!((trailer.parent(), trailer.user_data()), (Some(cart), 2));
    assert!(trailer.has_tag(BLUE) && trailer.has_tag(Tag::ANY_COMPOUND) && !trailer.has_tag(RED));
    Ok(())
}

fn a_faulty_compound_adds_nothing<D: Planar>() -> Outcome {
    let mut world = space::<D>()?;
    let gone = world.add(block(0.0, 0.0))?;
    world.remove(gone);
    let (mut bad_shape, mut bad_joint, mut lone_joint) = (cart::<D>(), cart::<D>(), cart::<D>());
    bad_shape.add_body(Body::dynamic().shape(Shape::ball(-1.0)));
    let own = bad_joint.add_body(block(5.0, 0.0));
    bad_joint.add_joint(Joint::weld(own, gone, D::xy(0.0, 0.0)));
    let own = lone_joint.add_body(block(5.0, 0.0));
    lone_joint.add_joint(Joint::weld(own, own, D::xy(0.0, 0.0)));
    assert!(matches!(world.add(bad_shape), Err(Error::Geometry(_))));
    assert_eq!(world.add(bad_joint), Err(Error::StaleBody(gone)));
    assert!(matches!(world.add(lone_joint), Err(Error::JointOnOneBody(_))));
    assert_eq!(census(&world), [0; 4]);
    Ok(())
}

fn moving_and_rotating_keep_it_rigid<D: Planar>() -> Outcome {
    let mut world = space::<D>()?;
    let cart = world.add(cart())?;
    let Parts { bodies, .. } = parts_of(&world, cart)?;
    bodies.into_iter().try_for_each(|body| world.body_mut(body)?.set_velocity(D::xy(1.0, 0.0)))?;
    world.compound_mut(cart)?.translate(D::xy(3.0, 1.0))?;
    world.compound_mut(cart)?.rotate(D::xy(1.0, 1.0), D::turn(FRAC_PI_2))?;
    assert!(world.compound_mut(cart)?.translate(D::xy(f32::NAN, 0.0)).is_err());
    run(&mut world, 60)?;
    for (body, y) in bodies.into_iter().zip([4.0, 6.0]) {
        assert_at(position(&world, body)?, [1.0, y], 1e-3);
        assert_at(D::flat(world.body(body)?.pose().transform(D::xy(1.0, 0.0))), [1.0, y + 1.0], 1e-3);
        assert_at(velocity(&world, body)?, [0.0, 1.0], 1e-3);
    }
    Ok(())
}

fn a_copy_is_separate_and_behaves_alike<D: Planar>() -> Outcome {
    let mut world = space::<D>()?;
    let original = world.add(cart())?;
    let originals = parts_of(&world, original)?.bodies;
    world.body_mut(originals[0])?.set_velocity(D::xy(0.0, 2.0))?;
    run(&mut world, 10)?;
    let copy = world.compound_mut(original)?.copy()?;
    world.compound_mut(copy)?.translate(D::xy(10.0, 0.0))?;
    let Parts { trailer, bodies, joint } = parts_of(&world, copy)?;
    assert_eq!((census(&world), world.joint(joint)?.bodies()), ([4, 4, 4, 2], bodies));
    assert!(world.compound(trailer)?.has_tag(BLUE));

    run(&mut world, 60)?;
    for (copy, original) in bodies.into_iter().zip(originals) {
        assert_at(position(&world, copy)? - position(&world, original)?, [10.0, 0.0], 0.01);
        assert_eq!(world.body(copy)?.user_data(), world.body(original)?.user_data());
    }
    world.remove(original);
    assert_eq!(census(&world), [2, 2, 2, 1]);
    run(&mut world, 1)
}

fn breaking_apart_hands_the_members_to_the_parent<D: Planar>() -> Outcome {
    let mut world = space::<D>()?;
    let ghosts = world.add(Group::new().ignore(true))?;
    let zone = world.add(zone().tag(GREEN))?;
    world.add(Body::fixed().shape(cube().sensor(true)).group(ghosts).at(D::xy(2.0, 0.0)).tag(GREEN))?;
    let yard = world.add(Compound::new())?;
    let cart = world.add(cart().parent(yard).group(ghosts))?;
    let Parts { trailer, bodies, joint } = parts_of(&world, cart)?;
    run(&mut world, 1)?;
    let ends = record(&mut world, Listener::end(None).between(ANY_LEVEL, GREEN));
    let begins = record(&mut world, Listener::begin(None).between(BLUE, GREEN));

    world.compound_mut(cart)?.break_apart();
    run(&mut world, 1)?;
    let after = parts_of(&world, yard)?;
    assert_eq!((after.trailer, after.bodies, after.joint), (trailer, bodies, joint));
    assert_eq!(ends.pairs(), [pair(cart, zone)]);
    assert_eq!(begins.count(), 1, "the trailer has left the cart's group");
    Ok(())
}

fn removal_takes_everything_in_it<D: Planar>() -> Outcome {
    let mut world = earth::<D>()?;
    world.add(ground().at(D::xy(0.0, -1.5)))?;
    let cart = world.add(cart())?;
    let Parts { trailer, bodies, .. } = parts_of(&world, cart)?;
    let (cargo, towed) = (world.add(block(0.0, 1.0))?, world.add(block(5.0, 0.0))?);
    world.add(Joint::weld(bodies[1], towed, D::xy(3.0, 0.0)))?;
    run(&mut world, SETTLE)?;
    assert!(world.remove(cart) && !world.remove(cart));
    assert_eq!((census(&world), world.compound(trailer).err()), ([0, 3, 3, 0], Some(Error::StaleCompound(trailer))));
    run(&mut world, SETTLE)?;
    assert_near(position(&world, cargo)?.y, 0.0, 0.01);
    Ok(())
}

fn a_cycle_of_compounds_is_refused<D: Planar>() -> Outcome {
    let mut world = space::<D>()?;
    let cart = world.add(cart())?;
    for parent in [cart, parts_of(&world, cart)?.trailer] {
        assert_eq!(world.compound_mut(cart)?.set_parent(Some(parent)), Err(Error::CompoundCycle(cart)));
    }
    assert_eq!(world.compound(cart)?.parent(), None);
    Ok(())
}

fn compounds_nest_a_thousand_deep<D: Planar>() -> Outcome {
    let mut world = space::<D>()?;
    world.add(zone().tag(GREEN))?;
    let mut nest = Compound::new();
    nest.add_body(block(0.0, 0.0));
    for _ in 1..1000 {
        let inner = std::mem::take(&mut nest);
        _ = nest.add_compound(inner);
    }
    let root = world.add(nest)?;
    let logs = [Listener::begin(None), Listener::end(None)];
    let logs = logs.map(|listener| record(&mut world, listener.between(Tag::ANY_COMPOUND, GREEN)));
    let step = |world: &mut World<D>| run(world, 1).map(|()| logs.each_ref().map(Log::count));
    assert_eq!(step(&mut world)?, [1000, 0]);

    let copy = world.compound_mut(root)?.copy()?;
    world.compound_mut(copy)?.translate(D::xy(2.0, 0.0))?;
    assert_eq!(step(&mut world)?, [1000, 0]);
    world.compound_mut(copy)?.break_apart();
    assert_eq!(step(&mut world)?, [0, 1]);
    world.remove(root);
    assert_eq!((step(&mut world)?, census(&world)), ([0, 1000], [999, 2, 2, 0]));
    Ok(())
}
