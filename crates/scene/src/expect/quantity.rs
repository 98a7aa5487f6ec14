//! What can be measured of a body or a joint. It is worked out in `f64` from the numbers as a trace shows them, so
//! that a reader of the trace comes to the same verdict.

use crate::format::expectation::{JointQuantity, Property, Quantity};
use crate::json::decimal;
use crate::state::{BodyState, JointState, Numbers, Placement};
use scruff_math::libm;
use std::f64::consts::TAU;

/// A number, a vector, or 0 or 1 for a flag.
pub(crate) type Value = Numbers<f64>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ValueType {
    Number,
    Vector,
    Flag,
}

impl Property {
    fn of(self, body: &BodyState) -> &[f32] {
        match self {
            Self::Position => &body.placement.position,
            Self::Velocity => &body.velocity,
            Self::AngularVelocity => &body.angular_velocity,
        }
    }
}

impl Quantity {
    pub(super) fn value_type(self, dimensions: usize) -> ValueType {
        match self {
            Self::Whole(Property::AngularVelocity) if dimensions == 2 => ValueType::Number,
            Self::Whole(_) => ValueType::Vector,
            Self::Asleep => ValueType::Flag,
            _ => ValueType::Number,
        }
    }

    pub(super) fn measure(self, body: &BodyState, first: &Placement) -> Value {
        scalar(match self {
            Self::Whole(property) => return shown(property.of(body)),
            Self::Component(property, axis) => property.of(body).get(axis).map_or(f64::NAN, |&value| decimal(value)),
            Self::Length(property) => length(&shown(property.of(body))),
            Self::Displacement => distance(&shown(&body.placement.position), &shown(&first.position)),
            Self::Turn => turn(&shown(&body.placement.rotation), &shown(&first.rotation)),
            Self::Tilt => match shown(&body.placement.rotation)[..] {
                [x, y, z, w] => 2.0 * libm::atan2(length(&[x, z]), length(&[y, w])),
                ref angle => turn(angle, &[0.0]),
            },
            Self::Mass => decimal(body.mass),
            Self::Asleep => u8::from(body.asleep).into(),
        })
    }
}

impl JointQuantity {
    pub(super) fn value_type(self) -> ValueType {
        if self == Self::Exists { ValueType::Flag } else { ValueType::Number }
    }

    /// `None` if the joint is gone, or has no such axis.
    pub(super) fn measure(self, joint: Option<JointState>) -> Option<Value> {
        Some(scalar(match self {
            Self::Angle => decimal(joint?.angle?),
            Self::Travel => decimal(joint?.travel?),
            Self::Force => length(&shown(&joint?.force)),
            Self::Torque => length(&shown(&joint?.torque)),
            Self::Exists => u8::from(joint.is_some()).into(),
        }))
    }
}

pub(super) fn scalar(value: f64) -> Value {
    [value].into_iter().collect()
}

pub(crate) fn shown(numbers: &[f32]) -> Value {
    numbers.iter().copied().map(decimal).collect()
}

fn length(vector: &[f64]) -> f64 {
    vector.iter().map(|value| value * value).sum::<f64>().sqrt()
}

pub(crate) fn distance(a: &[f64], b: &[f64]) -> f64 {
    length(&a.iter().zip(b).map(|(a, b)| a - b).collect::<Value>())
}

/// The angle between two rotations, from 0 to π.
pub(crate) fn turn(a: &[f64], b: &[f64]) -> f64 {
    if let ([a], [b]) = (a, b) {
        return libm::remainder(a - b, TAU).abs();
    }
    let scaled = |quaternion: &[f64], factor: f64| quaternion.iter().map(|part| part * factor).collect::<Value>();
    let chord = |sign: f64| distance(&scaled(a, 1.0 / length(a)), &scaled(b, sign / length(b)));
    4.0 * libm::asin(chord(1.0).min(chord(-1.0)) / 2.0)
}
