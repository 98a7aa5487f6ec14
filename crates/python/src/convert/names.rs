//! What Python names in its own way: ids by handles, enumerations by words, and tags and layers by integers.

use super::{FromPython, Object, ToPython, Value, class};
use crate::error::{Refusal, Result};
use pyo3::prelude::*;
use scruff::models::{Base, Control};
use scruff::scene::Verdict;
use scruff::*;

macro_rules! handles {
    ($($id:ty as $class:literal),*) => {$(
        impl FromPython for $id {
            fn read(value: &Value) -> Result<Self> {
                if !value.of_class($class)?.part("world")?.object.is(value.world) {
                    return Err(value.invalid("belongs to another world"));
                }
                value.field("id").map(Self::from_bits)
            }
        }

        impl ToPython for $id {
            fn write<'py>(&self, world: &Object<'py>) -> Result<Object<'py>> {
                Ok(class(world.py(), $class)?.call1((world, self.to_bits()))?)
            }
        }
    )*};
}
handles!(
    BodyId as "Body", ShapeId as "Shape", JointId as "Joint", CompoundId as "Compound", GroupId as "Group",
    CharacterId as "Character", VehicleId as "Vehicle"
);

macro_rules! words {
    ($($type:ident { $($variant:ident $word:literal),* })*) => {$(
        impl FromPython for $type {
            fn read(value: &Value) -> Result<Self> {
                let choices = || [$(concat!("'", $word, "'")),*].join(", ");
                match &*value.read::<String>().map_err(|_| value.expected(&format!("one of {}", choices())))? {
                    $($word => Ok(Self::$variant),)*
                    _ => Err(value.invalid(format_args!("is {}, but must be one of {}", value.quoted(), choices()))),
                }
            }
        }

        impl ToPython for $type {
            fn write<'py>(&self, world: &Object<'py>) -> Result<Object<'py>> {
                let found = [$((Self::$variant, $word)),*].into_iter().find(|(variant, _)| variant == self);
                found.ok_or_else(|| Refusal::invalid(format_args!("Python has no word for {self:?}")))?.1.write(world)
            }
        }
    )*};
}
words! {
    Answer { Accept "accept", Ignore "ignore", AcceptOnce "accept_once", IgnoreOnce "ignore_once" }
    Base { Auto "auto", Fixed "fixed", Floating "floating" }
    BodyType { Dynamic "dynamic", Kinematic "kinematic", Static "static" }
    Combine { GeometricMean "geometric_mean", Average "average", Min "min", Multiply "multiply", Max "max" }
    Control { Effort "effort", Position "position", Velocity "velocity" }
    Interaction { Sensor "sensor", Fluid "fluid", Collision "collision" }
    JointAxis {
        Angle "angle", Travel "travel", Swing "swing", Steering "steering", X "x", Y "y", Z "z",
        TurnX "turn_x", TurnY "turn_y", TurnZ "turn_z", Rotation "rotation"
    }
    Phase { Begin "begin", Hit "hit", Ongoing "ongoing", End "end" }
    Status { Break "break", Wake "wake", Sleep "sleep" }
    Track { Left "left", Right "right" }
    Verdict { Held "held", Failed "failed", Skipped "skipped" }
}

const LOCKS: [(Locks, &str); 8] = [
    (Locks::X, "x"),
    (Locks::Y, "y"),
    (Locks::Z, "z"),
    (Locks::TURN_X, "turn_x"),
    (Locks::TURN_Y, "turn_y"),
    (Locks::TURN_Z, "turn_z"),
    (Locks::POSITION, "position"),
    (Locks::ROTATION, "rotation"),
];

impl FromPython for Locks {
    fn read(value: &Value) -> Result<Self> {
        let words = value.read::<String>().map(|word| vec![word]).or_else(|_| value.read::<Vec<String>>())?;
        let lock = |word: &String| {
            let found = LOCKS.iter().find(|(_, own)| own == word).map(|&(lock, _)| lock);
            let choices = || LOCKS.map(|(_, own)| own).join(", ");
            found.ok_or_else(|| value.invalid(format_args!("is {}, but may only list {}", value.quoted(), choices())))
        };
        words.iter().map(lock).collect()
    }
}

impl ToPython for Locks {
    fn write<'py>(&self, world: &Object<'py>) -> Result<Object<'py>> {
        let axes = LOCKS.iter().filter(|(lock, _)| lock.bits().is_power_of_two() && self.contains(*lock));
        Vec::from_iter(axes.map(|(_, word)| *word)).write(world)
    }
}

impl FromPython for Tag {
    fn read(value: &Value) -> Result<Self> {
        value.read().map(Self::new)
    }
}

impl ToPython for Tag {
    fn write<'py>(&self, world: &Object<'py>) -> Result<Object<'py>> {
        self.number().write(world)
    }
}

/// One tag, several, or a `Selector`. The words stand for the built-in tags.
impl FromPython for Selector {
    fn read(value: &Value) -> Result<Self> {
        let tag = |value: &Value| match value.read::<String>().as_deref() {
            Ok("shape") => Ok(Tag::ANY_SHAPE),
            Ok("body") => Ok(Tag::ANY_BODY),
            Ok("compound") => Ok(Tag::ANY_COMPOUND),
            Ok("joint") => Ok(Tag::ANY_JOINT),
            _ if value.object.extract::<i128>().is_ok() => value.read(),
            _ => Err(value.expected("a tag, or 'shape', 'body', 'compound' or 'joint'")),
        };
        let tags = |value: Value| value.items("").unwrap_or(vec![value]).iter().map(tag).collect::<Result<Vec<_>>>();
        let (included, excluded) = match value.of_class("Selector") {
            Ok(_) => (tags(value.part("include")?)?, tags(value.part("exclude")?)?),
            Err(_) => (tags(value.clone())?, Vec::new()),
        };
        let selector = included.into_iter().fold(Self::from([]), Self::including);
        Ok(excluded.into_iter().fold(selector, Self::excluding))
    }
}

/// A negative number is two's complement, so that `~1` is every layer but the first.
impl FromPython for Layers {
    fn read(value: &Value) -> Result<Self> {
        value.read::<i64>().map(i64::cast_unsigned).or_else(|_| value.read()).map(Self::from_bits_retain)
    }
}

impl ToPython for Interactor {
    fn write<'py>(&self, world: &Object<'py>) -> Result<Object<'py>> {
        match self {
            Self::Shape(id) => id.write(world),
            Self::Body(id) => id.write(world),
            Self::Compound(id) => id.write(world),
            _ => ().write(world),
        }
    }
}

impl ToPython for Subject {
    fn write<'py>(&self, world: &Object<'py>) -> Result<Object<'py>> {
        match self {
            Self::Body(id) => id.write(world),
            Self::Joint(id) => id.write(world),
            _ => ().write(world),
        }
    }
}
