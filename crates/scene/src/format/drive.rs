//! The keys of a drive: the limits, motor and spring on one axis of a joint.

use super::field::{Field, Object, Resolver, bind, field, members};
use super::grammar::*;
use crate::error::Result;
use crate::ids::Labels;
use crate::json::{Node, Type};
use scruff_math::Real;
use scruff_world::{Drive, Motor, Spring};
use serde_json::Value;

const FREE: &str = "free";
const LOCKED: &str = "locked";

pub(super) const DRIVE: ValueKind =
    ValueKind::Either(&[ValueKind::Word(&[FREE, LOCKED]), ValueKind::Object(&form("drive", &Drive::FIELDS))]);

pub(crate) const LIMITS: Key = key(
    "limits",
    ValueKind::Tuple(&ValueKind::Either(&[NUMBER, ValueKind::Null]), 2),
    "The low and the high stop (m or rad). `null` is no stop.",
);
pub(super) const MOTOR: Key =
    key("motor", ValueKind::Object(&form("motor", &[SPEED, MAX_FORCE])), "Drives it at a speed.");
pub(super) const SPRING: Key = key("spring", ValueKind::Object(&form("spring", &Spring::FIELDS)), "Pulls it to rest.");
pub(super) const SERVO: Key = key(
    "servo",
    ValueKind::Object(&form("servo", &[TARGET, TARGET_SPEED, MAX_FORCE])),
    "Goes to a position, and holds it.",
);

pub(super) const FORCE: Key = key("force", NUMBER, "What it exerts whatever happens (N, or N m about an axis).");
pub(super) const OWN_DAMPING: Key = DAMPING.meaning("Its viscous friction (N s/m or N m s/rad).");
pub(super) const ARMATURE: Key =
    key("armature", NOT_NEGATIVE, "The mass that moves with the axis alone (kg or kg m²).");

const HERTZ: Key = key("hertz", NOT_NEGATIVE, "Its natural frequency (Hz).");
const STIFFNESS: Key = key("stiffness", NOT_NEGATIVE, "Its stiffness (N/m or N m/rad), in place of `hertz`.");
const DAMPING: Key = key("damping", NOT_NEGATIVE, "Its damping (N s/m or N m s/rad), in place of `damping_ratio`.");

pub(super) const SPEED: Key = required("speed", NUMBER, "What it aims for (m/s or rad/s).");
pub(super) const TARGET: Key = required("target", NUMBER, "Where it goes (m or rad).");
pub(super) const TARGET_SPEED: Key = key("target_speed", NUMBER, "How fast its target moves (m/s or rad/s).");
pub(super) const MAX_FORCE: Key =
    required("max_force", NOT_NEGATIVE, "The most that it exerts (N, or N m about an axis).");

impl Object for Drive {
    type Draft = Self;
    type View<'a> = Self;

    const FIELDS: &'static [Field<Self>] = &[
        bind::<Self>(LIMITS).read(limited).write(|drive| drive.limits.into()),
        bind::<Self>(MOTOR)
            .read(|drive, motor| drive.motor(SPEED.number(motor), MAX_FORCE.number(motor)))
            .write(|drive| drive.motor.map(write_motor).into()),
        bind::<Self>(SPRING).try_read(read_spring).write_labelled(|drive, labels| {
            drive.spring.filter(|_| !is_servo(drive)).map(|_| Spring::write_fields(drive, labels)).into()
        }),
        bind::<Self>(SERVO)
            .read(|drive, servo| {
                drive.servo(TARGET.number(servo), MAX_FORCE.number(servo)).target_speed(TARGET_SPEED.number(servo))
            })
            .write(write_servo),
        bind::<Self>(FORCE).read(|drive, value| drive.force(value.number())).write(|drive| unless_zero(drive.force)),
        bind::<Self>(OWN_DAMPING)
            .read(|drive, value| drive.damping(value.number()))
            .write(|drive| unless_zero(drive.damping)),
        bind::<Self>(ARMATURE)
            .read(|drive, value| drive.armature(value.number()))
            .write(|drive| unless_zero(drive.armature)),
    ];
}

/// The engine keeps a spring's target and strength in its drive, so these fields work on that.
impl Object for Spring {
    type Draft = Drive;
    type View<'a> = Drive;

    const FIELDS: &'static [Field<Self>] = &[
        bind::<Self>(HERTZ)
            .read(|drive, value| with_spring(drive, |spring| spring.hertz = value.number()))
            .write(|drive| spring(drive).hertz.into()),
        field::<Self>("damping_ratio", NOT_NEGATIVE, "1 is critical damping.")
            .read(|drive, value| with_spring(drive, |spring| spring.damping_ratio = value.number()))
            .write(|drive| spring(drive).damping_ratio.into()),
        bind::<Self>(STIFFNESS)
            .read(|drive, value| with_spring(drive, |spring| spring.stiffness = value.number()))
            .write(|drive| unless_zero(spring(drive).stiffness)),
        bind::<Self>(DAMPING)
            .read(|drive, value| with_spring(drive, |spring| spring.damping = value.number()))
            .write(|drive| unless_zero(spring(drive).damping)),
        bind::<Self>(TARGET.optional().meaning("Where it rests (m or rad). Default: where it starts."))
            .read(|drive, value| drive.target(value.number()))
            .write(|drive| drive.target.into()),
        bind::<Self>(TARGET_SPEED).read(|drive, value| drive.target_speed(value.number())).write(write_target_speed),
        bind::<Self>(MAX_FORCE.optional())
            .read(|drive, value| drive.max_spring_force(value.number()))
            .write(|drive| drive.max_spring_force.map(write_force).into()),
    ];
}

fn spring(drive: Drive) -> Spring {
    drive.spring.unwrap_or_default()
}

fn with_spring(mut drive: Drive, change: impl FnOnce(&mut Spring)) -> Drive {
    change(drive.spring.get_or_insert_default());
    drive
}

fn read_spring(drive: Drive, node: Node, resolver: &Resolver) -> Result<Drive> {
    if ![HERTZ, STIFFNESS, DAMPING].into_iter().any(|key| node.has(key)) {
        return Err(node.invalid("a spring needs `hertz`, or else `stiffness` or `damping`"));
    }
    Spring::read_fields(drive.spring(0.0, 0.0), node, resolver)
}

fn is_servo(drive: Drive) -> bool {
    spring(drive).is_servo()
}

fn write_target_speed(drive: Drive) -> Value {
    unless_zero(drive.target_speed)
}

fn unless_zero(number: f32) -> Value {
    (number != 0.0).then_some(number).into()
}

fn write_servo(drive: Drive) -> Value {
    let strength = write_force(drive.max_spring_force.unwrap_or(f32::INFINITY));
    let servo = members([
        (TARGET, drive.target.unwrap_or_default().into()),
        (TARGET_SPEED, write_target_speed(drive)),
        (MAX_FORCE, strength),
    ]);
    is_servo(drive).then_some(servo).into()
}

/// A word, or `base` with the drive's keys that `node` has.
pub(super) fn read(node: Node, base: Drive, resolver: &Resolver) -> Result<Drive> {
    if node.json_type() == Type::Text {
        return Ok(if node.word() == LOCKED { Drive::locked() } else { Drive::free() });
    }
    if let Some(servo) = node.get(SERVO).filter(|_| node.has(SPRING)) {
        return Err(servo.invalid("give either `spring` or `servo`, not both: a servo is a spring"));
    }
    Drive::read_fields(base, node, resolver)
}

pub(super) fn write(drive: Drive, labels: &Labels) -> Value {
    match drive {
        _ if drive == Drive::free() => FREE.into(),
        _ if drive == Drive::locked() => LOCKED.into(),
        _ => Drive::write_fields(drive, labels).into(),
    }
}

pub(super) fn limits(node: Node) -> [f32; 2] {
    let [low, high] = node.array(|limit| (limit.json_type() == Type::Number).then(|| limit.number()));
    [low.unwrap_or(f32::NEG_INFINITY), high.unwrap_or(f32::INFINITY)]
}

/// `drive`, with the limits in `node`.
pub(super) fn limited(drive: Drive, node: Node) -> Drive {
    let [low, high] = limits(node);
    drive.limits(low, high)
}

fn write_motor(motor: Motor) -> Value {
    members([(SPEED, motor.speed.into()), (MAX_FORCE, write_force(motor.max_force))]).into()
}

/// JSON has no infinity, and the world takes any very great force as one.
pub(super) fn write_force(force: f32) -> Value {
    force.at_most(f32::MAX).into()
}
