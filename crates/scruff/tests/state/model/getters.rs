//! Everything that can be read of one thing, as text. Twins must read alike.

use super::calls::{Outcome, shown};
use super::dice::Dice;
use crate::support::*;
use scruff::*;

pub fn describe<D: Space>(world: &World<D>, dice: &mut Dice) -> Outcome {
    let tag = dice.tag();
    Ok(match dice.below(7) {
        0 => body(world.body(dice.body_id(world))?, tag),
        1 => shape(world.shape(dice.shape_id(world))?, tag),
        2 => joint(world.joint(dice.joint_id(world))?, tag, dice.axis()),
        3 => character(world.character(dice.character_id(world))?),
        4 => shown(dice.compound_id(world).map(|id| world.compound(id).map(|found| compound(found, tag))).transpose()?),
        5 => shown(dice.group_id(world).map(|id| world.group(id).map(|it| (it.parent(), it.ignores()))).transpose()?),
        _ => {
            let mut lines = LineCount(0, dice.bits());
            world.debug_draw(&mut lines);
            shown((lines.0, world.state_hash(), world.settings(), world.gravity(), world.all_asleep()))
        }
    })
}

fn body<D: Dim>(body: BodyRef<D>, tag: Tag) -> String {
    let arbiters = Vec::from_iter(body.arbiters().iter().map(arbiter));
    let mass = (body.mass(), body.center_of_mass(), body.inertia(), body.angular_momentum());
    let given = (body.given_mass(), body.given_center_of_mass(), body.given_inertia());
    let labels = (body.character(), Vec::from_iter(body.tags()), body.has_tag(tag));
    shown((arbiters, mass, given, labels, body.is_enabled(), body.is_bullet(), body.gravity_scale(), body.state_hash()))
}

fn arbiter<D: Dim>(arbiter: &Arbiter<D>) -> String {
    let collision = (arbiter.normal(), arbiter.points(), arbiter.normal_impulse(), arbiter.friction_impulse());
    let collision = (collision, arbiter.face(), arbiter.max_impulse(), arbiter.gave_way());
    let fluid = (arbiter.overlap(), arbiter.centroid(), arbiter.buoyancy_impulse(), arbiter.drag_impulse());
    shown((arbiter.answer(), arbiter.is_asleep(), collision, fluid, arbiter.total_impulse(), arbiter.force()))
}

fn shape<D: Dim>(shape: ShapeRef<D>, tag: Tag) -> String {
    let surface = (shape.material(), shape.one_way(), shape.surface_velocity(), shape.max_impulse());
    let surface = (surface, shape.face_material(1), shape.face_user_data(1), shape.is_enabled(), shape.is_active());
    shown((shape.local_pose(), shape.density(), surface, shape.is_sensor(), shape.fluid(), shape.has_tag(tag)))
}

fn joint<D: Dim>(joint: JointRef<D>, tag: Tag, axis: JointAxis) -> String {
    let strength = (joint.break_force(), joint.break_torque(), joint.is_enabled(), joint.is_active());
    let transmission = (joint.initial_length(), joint.ratio(), joint.offset(), joint.sheaves(), joint.speed(axis));
    let aim = (joint.swing_limits(), joint.target_rotation(), joint.target_spin());
    shown((joint.joint_type(), joint.drive(axis), strength, transmission, aim, joint.collides(), joint.has_tag(tag)))
}

fn character<D: Dim>(character: CharacterRef<D>) -> String {
    let reach = (character.max_slope(), character.step_height(), character.snap_distance());
    let weight = (character.mass(), character.push_force(), character.knockback());
    shown((character.pose(), character.is_grounded(), character.up(), reach, weight))
}

fn compound<D: Dim>(compound: CompoundRef<D>, tag: Tag) -> String {
    shown((compound.parent(), compound.group(), compound.user_data(), compound.has_tag(tag)))
}

/// Counts the lines of the styles whose bits are set.
struct LineCount(usize, u64);

impl<D: Dim> DebugDraw<D> for LineCount {
    fn line(&mut self, _: D::Point, _: D::Point, _: DebugStyle) {
        self.0 += 1;
    }

    fn wants(&self, style: DebugStyle) -> bool {
        self.1 >> (style as u32) & 1 == 1
    }
}
