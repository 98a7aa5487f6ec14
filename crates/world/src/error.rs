//! What a call can refuse.

use crate::{BodyId, CharacterId, CompoundId, GeometryError, GroupError, JointAxis, JointId, ShapeId};

/// Why a call was refused. The world is then as it was before.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A number is NaN, infinite, or outside its range.
    #[error("`{name}` is {value}, but must be from {least} to {greatest}")]
    #[non_exhaustive]
    OutOfRange {
        /// What the number is for.
        name: &'static str,
        /// The number, or the component of a vector, that is at fault.
        value: f32,
        /// The least that is allowed.
        least: f32,
        /// The greatest that is allowed.
        greatest: f32,
    },
    /// The named direction or rotation has no length.
    #[error("`{0}` is zero, and so has no direction")]
    ZeroDirection(&'static str),
    /// A shape's size or points are unusable.
    #[error(transparent)]
    Geometry(#[from] GeometryError),
    /// A group does not exist, or would be its own ancestor.
    #[error(transparent)]
    Group(#[from] GroupError),
    /// The named kind of shape has no mass, and cannot be on a dynamic body.
    #[error("a {0} cannot be on a dynamic body{hint}", hint = if *.0 == "mesh" { " until it is decomposed" } else { "" })]
    CannotBeDynamic(&'static str),
    /// The named kind of shape encloses nothing, and cannot be a fluid.
    #[error("a {0} encloses nothing, and cannot be a fluid")]
    CannotBeFluid(&'static str),
    /// The inertia is that of no real body.
    #[error("`inertia` must be positive about every axis, or zero about all")]
    ImpossibleInertia,
    /// Only a kinematic body follows a target pose.
    #[error("{0} is not kinematic, and cannot follow a target pose")]
    NotKinematic(BodyId),
    /// The body was removed, or belongs to another world.
    #[error("{0} does not exist")]
    StaleBody(BodyId),
    /// The shape was removed, or belongs to another world.
    #[error("{0} does not exist")]
    StaleShape(ShapeId),
    /// The joint was removed or broke, or belongs to another world.
    #[error("{0} does not exist")]
    StaleJoint(JointId),
    /// The compound was removed, or belongs to another world.
    #[error("{0} does not exist")]
    StaleCompound(CompoundId),
    /// The character was removed, or belongs to another world.
    #[error("{0} does not exist")]
    StaleCharacter(CharacterId),
    /// A character's shape must be convex and bounded, and the named kind is not.
    #[error("a character's shape must be convex and bounded, which this {0} is not")]
    CannotBeCharacter(&'static str),
    /// A joint needs two different bodies.
    #[error("a joint needs two different bodies, but has {0} twice")]
    JointOnOneBody(BodyId),
    /// A lower limit is above its upper one.
    #[error("`limits` are reversed: {0} is above {1}")]
    ReversedLimits(f32, f32),
    /// This kind of joint has no such axis.
    #[error("a {0} joint has no {1:?} axis to limit, drive or read")]
    NoSuchAxis(&'static str, JointAxis),
    /// The compound would be its own ancestor.
    #[error("{0} would be its own ancestor, which makes a cycle")]
    CompoundCycle(CompoundId),
    /// Bytes are not a saved world.
    #[cfg(feature = "serde")]
    #[error(transparent)]
    Load(#[from] crate::LoadError),
    /// The named call was made from inside a callback.
    #[error("`{0}` cannot be called from inside a callback")]
    InsideCallback(&'static str),
}
