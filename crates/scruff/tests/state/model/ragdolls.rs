//! Random ragdolls, and calls that take any compound for one.

use super::calls::{Outcome, shown};
use super::dice::Dice;
use crate::support::*;
use scruff::*;

pub fn add<D: Space>(world: &mut World<D>, dice: &mut Dice) -> Outcome {
    let ragdoll = Ragdoll::new((0..dice.below(5)).map(|index| bone(index, dice))).tag(dice.tag());
    world.add(dice.group_id(world).into_iter().fold(ragdoll.user_data(dice.bits()), Ragdoll::group)).map(shown)
}

pub fn call<D: Space>(world: &mut World<D>, dice: &mut Dice) -> Outcome {
    let Some(id) = dice.compound_id(world) else { return Ok(String::new()) };
    let count = world.ragdoll(id)?.bones().len() + usize::from(dice.one_in(12));
    let [before, now] = [(); 2].map(|()| Vec::from_iter((0..count).map(|_| dice.pose())));
    let strengths = Vec::from_iter((0..count).map(|_| dice.number(0.0, 50.0)));
    let mut ragdoll = world.ragdoll_mut(id)?;
    match dice.below(6) {
        0 => ragdoll.set_pose(&now)?,
        1 => ragdoll.take_over(&before, &now, dice.number(0.1, 1.0))?,
        2 => ragdoll.go_limp(),
        _ => ragdoll.drive_to(&now, &strengths, dice.number(DT, DT))?,
    }
    Ok(shown((ragdoll.get().pose(), ragdoll.get().is_asleep())))
}

fn bone<D: Space>(index: usize, dice: &mut Dice) -> Bone<D> {
    let mut bone = Bone::new(dice.pose(), dice.place::<D>(), dice.number(0.05, 0.3));
    if index > 0 || dice.one_in(20) {
        bone = bone.parent(dice.below(index.max(1)));
    }
    bone = dice.perhaps(4, bone, |bone, dice| bone.shape(dice.shape()));
    bone = dice.perhaps(4, bone, |bone, dice| bone.mass(dice.number(0.1, 9.0)).friction(dice.number(0.0, 1.0)));
    bone = dice.perhaps(4, bone, |bone, dice| bone.limits(dice.number(-2.0, 0.0), dice.number(0.0, 2.0)));
    dice.perhaps(2, bone, |bone, dice| D::with_bone_axis(bone, dice.triple(1.0), dice.triple(2.0)))
}
