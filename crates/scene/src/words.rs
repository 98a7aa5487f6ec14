//! The format's words for the world's values, for reading and for writing.

use scruff_world::{BodyType, Combine, JointAxis, JointType, Locks};

pub(crate) const BODY_TYPES: [(&str, BodyType); 3] =
    [("dynamic", BodyType::Dynamic), ("kinematic", BodyType::Kinematic), ("static", BodyType::Static)];

pub(crate) const COMBINES: [(&str, Combine); 5] = [
    ("geometric_mean", Combine::GeometricMean),
    ("average", Combine::Average),
    ("min", Combine::Min),
    ("multiply", Combine::Multiply),
    ("max", Combine::Max),
];

pub(crate) const MOVES: [(&str, Locks); 3] = [("x", Locks::X), ("y", Locks::Y), ("z", Locks::Z)];
pub(crate) const TURNS: [(&str, Locks); 3] = [("x", Locks::TURN_X), ("y", Locks::TURN_Y), ("z", Locks::TURN_Z)];

/// A joint's axes, with the key that holds each one's drive. `None` means that the joint's own keys do.
pub(crate) fn drive_keys(joint_type: JointType) -> &'static [(Option<&'static str>, JointAxis)] {
    use JointAxis::{Angle, Steering, Swing, Travel, TurnX, TurnY, TurnZ, X, Y, Z};
    match joint_type {
        JointType::Revolute => &[(None, Angle)],
        JointType::Prismatic | JointType::Distance | JointType::Target | JointType::Pulley => &[(None, Travel)],
        JointType::Spherical => &[(Some("swing"), Swing), (Some("twist"), Angle)],
        JointType::Wheel => &[(Some("suspension"), Travel), (Some("spin"), Angle), (Some("steering"), Steering)],
        JointType::Gear => &[(Some("slip"), Angle)],
        JointType::Generic => &[
            (Some("x"), X),
            (Some("y"), Y),
            (Some("z"), Z),
            (Some("turn_x"), TurnX),
            (Some("turn_y"), TurnY),
            (Some("turn_z"), TurnZ),
        ],
        _ => &[],
    }
}

pub(crate) fn meaning<T: Copy>(words: &[(&str, T)], word: &str) -> Option<T> {
    words.iter().find(|(own, _)| *own == word).map(|&(_, meaning)| meaning)
}

pub(crate) fn word<T: PartialEq>(words: &[(&'static str, T)], meaning: T) -> Option<&'static str> {
    words.iter().find(|(_, own)| *own == meaning).map(|&(word, _)| word)
}
