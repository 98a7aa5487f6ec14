//! Random calls that change a level: switching things off, splitting, editing terrain and exploding.

use super::calls::{Outcome, shown};
use super::dice::Dice;
use crate::support::*;
use scruff::*;

pub fn call<D: Space>(world: &mut World<D>, dice: &mut Dice) -> Outcome {
    let enabled = !dice.one_in(3);
    match dice.below(14) {
        0..3 => world.body_mut(dice.body_id(world))?.set_enabled(enabled),
        3 => world.shape_mut(dice.shape_id(world))?.set_enabled(enabled),
        4 => world.joint_mut(dice.joint_id(world))?.set_enabled(enabled),
        5 => dice
            .compound_id(world)
            .into_iter()
            .try_for_each(|id| world.compound_mut(id).map(|mut it| it.set_enabled(enabled)))?,
        6 => world.shape_mut(dice.shape_id(world))?.set_max_impulse(dice.number(0.0, 1.0))?,
        7 | 8 => return split(world, dice),
        9 => {
            let explosion = Explosion::new(dice.place::<D>(), dice.number(1.0, 5.0), dice.number(-1.0, 4.0));
            return world.explode(explosion.core(dice.number(0.0, 1.0)).sheltering(enabled), !0).map(shown);
        }
        _ => return edit_terrain(world, dice),
    }
    Ok(String::new())
}

fn split<D: Space>(world: &mut World<D>, dice: &mut Dice) -> Outcome {
    let several = world.bodies().filter(|body| body.shapes().len() > 1).map(|body| body.id().to_bits());
    let body = BodyId::from_bits(dice.id(several));
    let mut shapes = Vec::from_iter(world.body(body)?.shapes().filter(|_| dice.one_in(2)));
    shapes.extend(dice.one_in(10).then(|| dice.shape_id(world)));
    world.body_mut(body)?.split_off(shapes).map(shown)
}

fn edit_terrain<D: Space>(world: &mut World<D>, dice: &mut Dice) -> Outcome {
    let fields = Vec::from_iter(
        world.shapes().filter(|shape| shape.geometry().heights().is_some()).map(|shape| shape.id().to_bits()),
    );
    if fields.len() < 2 && dice.one_in(3) {
        return world.add(dice.landscape()?).map(shown);
    }
    let mut shape = world.shape_mut(ShapeId::from_bits(dice.id(fields.into_iter())))?;
    let (first, faces) = ([dice.below(D::DIM * 2 - 3), dice.below(4)], shape.get().geometry().face_count());
    match dice.below(8) {
        0 => shape.set_holes([first], dice.one_in(2)),
        1 => shape.set_geometry(dice.heightfield()?),
        2 => shape.set_face_materials(Some(dice.face_materials(faces)).filter(|_| !dice.one_in(3))),
        _ => shape.set_heights(first, 2, &[(); 4].map(|()| dice.number(-1.0, 1.5))[..2 * D::DIM - 2]),
    }
    .map(shown)
}
