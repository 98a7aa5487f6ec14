//! The rules, written as plainly as they can be, to check the engine against.

use scruff::*;
use std::collections::BTreeSet;

/// Two interactors in rising order, and a kind or any.
pub type Meeting = ([Interactor; 2], Option<Interaction>);

fn compounds_of<D: Dim>(world: &World<D>, shape: ShapeRef<D>) -> Vec<CompoundId> {
    let first = world.body(shape.body()).unwrap().compound();
    std::iter::successors(first, |&compound| world.compound(compound).unwrap().parent()).collect()
}

/// The shape's group, and its ancestors.
fn groups_of<D: Dim>(world: &World<D>, shape: ShapeRef<D>) -> Vec<GroupId> {
    let outer = compounds_of(world, shape).into_iter().find_map(|id| world.compound(id).unwrap().group());
    let first = shape.group().or(world.body(shape.body()).unwrap().group()).or(outer);
    std::iter::successors(first, |&group| world.group(group).unwrap().parent()).collect()
}

/// What two shapes do if they overlap.
pub fn interaction<D: Dim>(world: &World<D>, a: ShapeRef<D>, b: ShapeRef<D>) -> Option<Interaction> {
    let agree = |kind| {
        a.filter().group(kind) & b.filter().mask(kind) != 0 && b.filter().group(kind) & a.filter().mask(kind) != 0
    };
    let common = groups_of(world, a).into_iter().find(|group| groups_of(world, b).contains(group));
    let is_dynamic = |shape: ShapeRef<D>| world.body(shape.body()).unwrap().body_type() == BodyType::Dynamic;
    let forbids =
        |joint: JointRef<D>| [a, b].iter().all(|shape| joint.bodies().contains(&shape.body())) && !joint.collides();

    if a.body() == b.body() || common.is_some_and(|group| world.group(group).unwrap().ignores()) {
        None
    } else if (a.is_sensor() || b.is_sensor()) && agree(Interaction::Sensor) {
        Some(Interaction::Sensor)
    } else if !is_dynamic(a) && !is_dynamic(b) {
        None
    } else if (a.fluid().is_some() || b.fluid().is_some()) && agree(Interaction::Fluid) {
        Some(Interaction::Fluid)
    } else {
        (agree(Interaction::Collision) && !world.joints().any(forbids)).then_some(Interaction::Collision)
    }
}

/// Every pair of interactors that has an arbiter, if the shapes for which `touch` holds do.
pub fn meetings<D: Dim>(world: &World<D>, touch: impl Fn(ShapeRef<D>, ShapeRef<D>) -> bool) -> BTreeSet<Meeting> {
    let chain = |own: ShapeRef<D>, other: ShapeRef<D>| {
        let shared = compounds_of(world, other);
        let compounds = compounds_of(world, own).into_iter().take_while(|compound| !shared.contains(compound));
        [own.id().into(), own.body().into()].into_iter().chain(compounds.map(Into::into)).collect::<Vec<Interactor>>()
    };
    let mut meetings = BTreeSet::new();
    for a in world.shapes() {
        for b in world.shapes().filter(|&b| a.id() < b.id() && touch(a, b)) {
            let Some(kind) = interaction(world, a, b) else { continue };
            for first in chain(a, b) {
                for second in chain(b, a) {
                    meetings.extend([Some(kind), None].map(|kind| ([first.min(second), first.max(second)], kind)));
                }
            }
        }
    }
    meetings
}
