//! One random call of the public interface. It depends on the dice and the world alone, so twins get the same.

use super::dice::Dice;
use super::getters::describe;
use super::{levels, ragdolls, vehicles};
use crate::support::*;
use scruff::*;
use std::fmt::Debug;

/// Past this many bodies, more are removed than added.
const CROWD: usize = 24;

/// What a call gave back, as text.
pub type Outcome = Result<String, Error>;

pub fn shown(value: impl Debug) -> String {
    format!("{value:?}")
}

pub fn call<D: Space>(world: &mut World<D>, dice: &mut Dice) -> Outcome {
    match dice.below(35) {
        0..4 if world.bodies().count() > CROWD => remove(world, dice),
        0..4 => add(world, dice),
        4 => remove(world, dice),
        5..9 => change_body(world, dice).map(shown),
        9..11 => change_shape(world, dice).map(shown),
        11 => change_joint(world, dice).map(shown),
        12 => change_compound(world, dice).map(shown),
        13 => change_world(world, dice).map(shown),
        14..16 => read(world, dice),
        26 => describe(world, dice),
        27 | 28 => vehicles::call(world, dice),
        29 => ragdolls::call(world, dice),
        30 => move_crowd(world, dice),
        31.. => levels::call(world, dice),
        16..18 => change_character(world, dice),
        _ if dice.one_in(8) => take_several_steps(world, dice),
        _ => {
            let dt = if dice.one_in(3) { dice.number(0.005, 0.2) } else { DT };
            let report = if dice.one_in(8) { world.step_with(dt, &mut Meddler(dice.bits())) } else { world.step(dt) }?;
            Ok(shown((report.awake_bodies, report.contacts, report.pairs, report.pairs_measured, report.set_aside)))
        }
    }
}

fn take_several_steps<D: Space>(world: &mut World<D>, dice: &mut Dice) -> Outcome {
    match dice.below(4) {
        0 => world.step_n(DT, dice.below(4) as u32).map(shown),
        1 => world.step_until(DT, 3, World::all_asleep).map(shown),
        _ => take_a_frame(world, dice),
    }
}

/// The clock is no part of a snapshot, so each frame sets it and lasts whole steps.
fn take_a_frame<D: Space>(world: &mut World<D>, dice: &mut Dice) -> Outcome {
    world.set_fixed_step(dice.number(DT, DT), dice.pick(&[0, 1, 8, 8, 8, u32::MAX]))?;
    let (elapsed, mut told) = (dice.pick(&[0.0, 1.0, 2.0, 4.0, -1.0, f32::NAN]) * world.fixed_step(), Vec::new());
    let frame = if dice.one_in(3) {
        world.advance(elapsed)?
    } else {
        world.advance_with(elapsed, |world, dt| {
            assert!(matches!(world.step(dt), Err(Error::InsideCallback { call: "step", .. })));
            told.push(call(world, dice));
            Ok::<(), Error>(())
        })?
    };
    let moved = if frame.steps > 0 { world.moved_bodies() } else { Vec::new() };
    let poses = moved.into_iter().map(|body| (body, world.interpolated_pose(body).unwrap()));
    Ok(shown((frame, told, Vec::from_iter(poses))))
}

/// A step's handler that removes some of what it hears of, and has some of it pass through.
struct Meddler(u64);

impl<D: Space> Handler<D> for Meddler {
    fn event(&mut self, world: &mut World<D>, event: &Event<D>) {
        if self.0.is_multiple_of(8) {
            world.remove(event.bodies()[1]);
        }
    }

    fn status(&mut self, world: &mut World<D>, event: &StatusEvent) {
        if let (Subject::Body(body), Status::Sleep, 0) = (event.subject(), event.status(), self.0 % 3) {
            world.remove(body);
        }
    }

    fn pre_listener(&self) -> Option<PreListener> {
        Some(PreListener::new(None).between(Tag::new(0), Tag::ANY_SHAPE))
    }

    fn pre(&mut self, _: &World<D>, _: &mut Pre<D>) -> Option<Answer> {
        Some(Answer::IgnoreOnce)
    }
}

fn add<D: Space>(world: &mut World<D>, dice: &mut Dice) -> Outcome {
    match dice.below(18) {
        0 => world.add_shape(dice.body_id(world), dice.shape()).map(shown),
        1 => world.add(dice.compound(world)).map(shown),
        2 => world
            .add(dice.group_id(world).into_iter().fold(Group::new(), Group::parent).ignore(dice.one_in(2)))
            .map(shown),
        3..5 => {
            let (a, b) = (dice.body_id(world), dice.body_id(world));
            world.add(dice.joint(a, b)).map(shown)
        }
        5 => world.add(dice.group_id(world).into_iter().fold(dice.body(), Body::group)).map(shown),
        6 => world.add(dice.compound_id(world).into_iter().fold(dice.body(), Body::compound)).map(shown),
        7 | 8 => world.add(dice.character(world)).map(shown),
        9..12 => vehicles::add(world, dice),
        12 => ragdolls::add(world, dice),
        _ => world.add(dice.body()).map(shown),
    }
}

fn remove<D: Space>(world: &mut World<D>, dice: &mut Dice) -> Outcome {
    let (body, shape, joint) = (dice.body_id(world), dice.shape_id(world), dice.joint_id(world));
    let (was_there, removed) = match (dice.below(8), dice.compound_id(world), dice.group_id(world)) {
        (0, ..) => (world.shape(shape).is_ok(), world.remove(shape)),
        (1 | 2, ..) => (world.joint(joint).is_ok(), world.remove(joint)),
        (3, Some(compound), _) => (world.compound(compound).is_ok(), world.remove(compound)),
        (4, _, Some(group)) => (world.group(group).is_ok(), world.remove(group)),
        _ => (world.body(body).is_ok(), world.remove(body)),
    };
    assert_eq!(was_there, removed);
    Ok(shown(removed))
}

fn change_body<D: Space>(world: &mut World<D>, dice: &mut Dice) -> Result<(), Error> {
    let (group, compound) = (dice.group_id(world), dice.compound_id(world));
    let (vector, place, spin) = (dice.vector::<D>(3.0), dice.place::<D>(), D::spin(dice.triple(3.0)));
    let mut body = world.body_mut(dice.body_id(world))?;
    match dice.below(29) {
        0 => body.set_pose(dice.pose())?,
        1 => body.set_position(place)?,
        2 => body.set_rotation(D::turn(dice.triple(3.0)))?,
        3..6 => body.move_to_pose(dice.pose())?,
        6 => body.set_velocity(dice.pick(&[vector, xy::<D>(0.0, 0.0)]))?,
        7 => body.set_angular_velocity(spin)?,
        8 => body.apply_impulse(vector)?,
        9 => body.apply_impulse_at(vector, place)?,
        10 => body.apply_angular_impulse(spin)?,
        11 => body.apply_force(vector)?,
        12 => body.apply_force_at(vector, place)?,
        13 => body.apply_torque(spin)?,
        14 => body.wake(),
        15 => body.set_linear_damping(dice.number(0.0, 9.0))?,
        16 => body.set_angular_damping(dice.number(0.0, 9.0))?,
        17 => body.set_gravity_scale(dice.number(-1.0, 2.0))?,
        18 => body.set_locks(Locks::from_bits_retain(dice.bits() as u8))?,
        19 => body.set_bullet(dice.one_in(2))?,
        20 => body.set_can_sleep(!dice.one_in(4))?,
        21 => body.set_mass(Some(dice.number(0.1, 9.0)).filter(|_| dice.one_in(2)))?,
        22 => body.set_center_of_mass(Some(dice.vector::<D>(1.0)).filter(|_| dice.one_in(2)))?,
        23 => body.set_group(group)?,
        24 => body.set_compound(compound)?,
        25 => body.set_tag(dice.tag(), dice.one_in(2)),
        26 => body.set_inertia(Some(D::inertia(dice.number(0.1, 2.0))).filter(|_| dice.one_in(2)))?,
        _ => body.set_body_type(dice.body_type())?,
    }
    body.set_user_data(dice.bits());
    Ok(())
}

fn change_shape<D: Space>(world: &mut World<D>, dice: &mut Dice) -> Result<(), Error> {
    let group = dice.group_id(world);
    let mut shape = world.shape_mut(dice.shape_id(world))?;
    match dice.below(14) {
        0 => shape.set_geometry(dice.geometry()?)?,
        1 => shape.set_local_pose(Pose::new(dice.vector::<D>(0.5), D::turn(dice.triple(2.0))))?,
        2 => shape.set_density(dice.number(0.0, 5.0))?,
        3 => shape.set_material(dice.material())?,
        4 => shape.set_friction(dice.number(0.0, 2.0))?,
        5 => shape.set_restitution(dice.number(0.0, 1.0))?,
        6 => shape.set_surface_velocity(dice.vector::<D>(1.0))?,
        7 => shape.set_one_way(dice.one_in(3).then(|| dice.vector::<D>(1.0)))?,
        8 => shape.set_sensor(dice.one_in(3))?,
        9 => shape.set_fluid(dice.one_in(3).then(|| dice.fluid()))?,
        10 => shape.set_filter(dice.filter())?,
        11 => shape.set_group(group)?,
        12 => shape.set_rolling_resistance(dice.number(0.0, 0.2))?,
        _ => shape.set_tag(dice.tag(), dice.one_in(2)),
    }
    shape.set_user_data(dice.bits());
    Ok(())
}

fn change_joint<D: Space>(world: &mut World<D>, dice: &mut Dice) -> Result<(), Error> {
    let (compound, signed, positive) = (dice.compound_id(world), dice.number(-1.0, 1.0), dice.number(0.0, 20.0));
    let mut joint = world.joint_mut(dice.joint_id(world))?;
    match dice.below(18) {
        0 => joint.set_limits(signed, positive)?,
        1 => joint.set_motor(signed, positive)?,
        2 => joint.set_spring(positive, signed + 1.0)?,
        3 => joint.set_servo(signed, positive)?,
        4 => joint.set_target_point(dice.place::<D>())?,
        5 => joint.set_break_force(positive)?,
        6 => joint.set_break_torque(positive)?,
        7 => joint.set_collide(dice.one_in(2))?,
        8 => joint.set_compound(compound)?,
        9 => joint.set_tag(dice.tag(), dice.one_in(2)),
        10 => joint.set_spring_damper(100.0 * positive, signed + 1.0)?,
        11 if dice.one_in(3) => joint.set_force(signed)?,
        11 if dice.one_in(2) => joint.set_winding(dice.axis(), 9.0 * signed)?,
        11 => joint.set_target_speed(signed)?,
        12 => joint.set_swing_limits(signed + 1.0, 0.1 * positive)?,
        13 => joint.set_target_rotation(D::turn(dice.triple(2.0)))?,
        14 => joint.set_target_spin(D::spin(dice.triple(2.0)))?,
        _ => joint.set_drive(dice.axis(), dice.drive())?,
    }
    joint.set_user_data(dice.bits());
    Ok(())
}

fn change_compound<D: Space>(world: &mut World<D>, dice: &mut Dice) -> Result<(), Error> {
    let (Some(id), parent, group) = (dice.compound_id(world), dice.compound_id(world), dice.group_id(world)) else {
        return Ok(());
    };
    let has_room = world.bodies().count() <= CROWD;
    let mut compound = world.compound_mut(id)?;
    match dice.below(8) {
        0 => compound.translate(dice.vector::<D>(1.0))?,
        1 => compound.rotate(dice.place::<D>(), D::turn(dice.triple(2.0)))?,
        2 if has_room => _ = compound.copy()?,
        3 => compound.break_apart(),
        4 => compound.set_parent(parent)?,
        5 => compound.set_group(group)?,
        6 => compound.set_tag(dice.tag(), dice.one_in(2)),
        _ => compound.set_user_data(dice.bits()),
    }
    Ok(())
}

fn change_character<D: Space>(world: &mut World<D>, dice: &mut Dice) -> Outcome {
    let (id, group, size) = (dice.character_id(world), dice.group_id(world), dice.number(0.0, 1.0));
    let mut character = world.character_mut(id)?;
    match dice.below(30) {
        0 => character.try_set_geometry(dice.geometry()?).map(shown),
        1 => Ok(shown(character.drop_through())),
        2 => character.set_up(dice.vector::<D>(1.0)).map(shown),
        3 => character.set_max_slope(size).map(shown),
        4 => character.set_step_height(size).map(shown),
        5 => character.set_snap_distance(size).map(shown),
        6 => character.set_mass(size).map(shown),
        7 => character.set_push_force(size).map(shown),
        8 => Ok(shown((character.get().ground(), character.get().is_crushed(), character.get().submerged_fraction()))),
        9 => Ok(shown(world.remove(id))),
        10 => character.set_pose(dice.pose()).map(shown),
        11 => character.set_position(dice.place::<D>()).map(shown),
        12 => character.set_group(group).map(shown),
        13 => {
            character.set_tag(dice.tag(), dice.one_in(2));
            character.set_user_data(dice.bits());
            Ok(String::new())
        }
        14 => character.set_knockback(dice.vector::<D>(5.0)).map(shown),
        _ => character.move_by(dice.vector::<D>(0.5), dice.number(DT, DT)).map(shown),
    }
}

fn move_crowd<D: Space>(world: &mut World<D>, dice: &mut Dice) -> Outcome {
    let mut crowd = Vec::from_iter(world.characters().map(|character| character.id()));
    crowd.extend(dice.one_in(10).then(|| dice.character_id(world)));
    let travels = Vec::from_iter(crowd.into_iter().map(|id| (id, dice.vector::<D>(0.5))));
    world.move_characters(travels, dice.number(DT, DT)).map(shown)
}

fn change_world<D: Space>(world: &mut World<D>, dice: &mut Dice) -> Result<(), Error> {
    match (dice.below(40), dice.group_id(world)) {
        (0, _) if dice.one_in(4) => world.clear(),
        (0..4, _) => world.set_settings(dice.settings(world.settings()))?,
        (4, _) => world.set_gravity(xy::<D>(0.0, dice.number(-12.0, 0.0)))?,
        (5..9, _) => world.shift_origin(dice.vector::<D>(0.2))?,
        (9..12, _) => world.set_baseline_simd(dice.one_in(2)),
        (12..14, _) => world.set_threads(dice.below(4)),
        (14..24, Some(group)) => {
            let parent = dice.group_id(world);
            world.group_mut(group)?.set_parent(parent)?;
        }
        (_, Some(group)) => world.group_mut(group)?.set_ignore(dice.one_in(2))?,
        _ => {}
    }
    Ok(())
}

pub fn read<D: Space>(world: &World<D>, dice: &mut Dice) -> Outcome {
    let (place, travel, size) = (dice.place::<D>(), dice.vector::<D>(5.0), dice.number(0.1, 2.0));
    let filter = dice
        .perhaps(2, QueryFilter::new(), |filter, dice| filter.kinds(Interaction::ALL).excluding(dice.body_id(world)));
    let is_even = |shape: ShapeRef<D>| shape.user_data().is_multiple_of(2);
    let filter = dice.perhaps(4, filter, |filter, dice| filter.mask(dice.bits()).body_type(dice.body_type()));
    let filter = dice.perhaps(4, filter, |filter, _| filter.matching(&is_even));
    Ok(match dice.below(19) {
        0 => shown(world.cast_ray(place, travel, filter)?),
        1 => shown(world.cast_ray_any(place, travel, filter)?),
        2 => shown(world.cast_ray_all(place, travel, filter)?),
        3 => shown(world.cast_shape(&dice.geometry()?, dice.pose(), travel, filter)?),
        4 => shown(world.shapes_at_point(place, filter)?),
        5 => shown(world.overlap_box(place, D::point([size; 3]), filter)?),
        6 => shown(world.overlap_ball(place, size, filter)?),
        7 => shown(world.overlap_shape(&dice.geometry()?, dice.pose(), filter)?),
        8 => shown(world.closest_point(place, size, filter)?),
        9 => shown(world.distance(dice.shape_id(world), dice.shape_id(world))?),
        10 => world.explain(dice.shape_id(world), dice.shape_id(world))?.to_string(),
        11 => shown(
            world.joint(dice.joint_id(world)).map(|j| (j.angle(), j.travel(), j.force(), j.torque(), j.frames()))?,
        ),
        12 => shown(world.shape(dice.shape_id(world)).map(|shape| (shape.pose(), shape.bounds(), shape.arbiters()))?),
        13 => shown(dice.compound_id(world).map(|id| world.compound(id)).transpose()?.map(|found| found.arbiters())),
        14 => shown((world.kinetic_energy(), world.momentum(), world.deepest_penetration(), world.debug_lines().len())),
        15 => shown(world.pose_during_step(dice.body_id(world), dice.number(0.0, 1.0))?),
        16 => shown(world.faces_overlapping(&dice.geometry()?, dice.pose(), filter)?),
        17 => {
            let mapped =
                world.shape(dice.shape_id(world)).ok().and_then(|shape| shape.geometry().collision_map(2.0).ok());
            let test = [BoxTest::Vertices, mapped.as_ref().map_or(BoxTest::Exact, BoxTest::Map), BoxTest::Exact];
            shown(world.faces_in_box(place, D::point([size; 3]), test[dice.below(3)], filter)?)
        }
        _ => {
            let body = world.body(dice.body_id(world))?;
            shown((body.arbiters(), body.submerged_fraction(), body.kinetic_energy(), body.velocity_at(place)))
        }
    })
}
