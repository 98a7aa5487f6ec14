//! What a call can refuse.

use super::constants::MAX_SHAPES;
use super::ids::{BodyId, CharacterId, CompoundId, JointId, ShapeId, VehicleId};
use super::joint_type::{JointAxis, JointType};
use scruff_filter::GroupId;
use scruff_geom::GeometryError;

/// Why a call was refused. The world is then as it was before.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A number is NaN, infinite, or outside its range.
    #[error("`{name}` is {}, but must be from {} to {}", brief(*.value), brief(*.least), brief(*.greatest))]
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
    /// A direction or a rotation has no length.
    #[error("`{name}` is zero, and so has no direction")]
    #[non_exhaustive]
    ZeroDirection {
        /// What it is for.
        name: &'static str,
    },
    /// A list has the wrong length.
    #[error("`{name}` has {given} items, but must have {needed}")]
    #[non_exhaustive]
    WrongCount {
        /// What the list is for.
        name: &'static str,
        /// Its length.
        given: usize,
        /// The length that it must have.
        needed: usize,
    },
    /// An index names no bone, wheel or material that it may name.
    #[error("`{name}` is {index}, but must be below {count}")]
    #[non_exhaustive]
    NoSuchIndex {
        /// What the index is for.
        name: &'static str,
        /// The index.
        index: usize,
        /// How many it may choose from.
        count: usize,
    },
    /// The world cannot hold that many more shapes.
    #[error("too many shapes: the limit is {MAX_SHAPES} in a world")]
    TooManyShapes,
    /// A shape's size or points are unusable.
    #[error(transparent)]
    Geometry(#[from] GeometryError),
    /// A shape has no mass, and cannot be on a dynamic body.
    #[error("a {shape} cannot be on a dynamic body{}", if *.shape == "mesh" { " until it is decomposed" } else { "" })]
    #[non_exhaustive]
    CannotBeDynamic {
        /// Its kind, as [`Geometry::name`](crate::Geometry::name) gives it.
        shape: &'static str,
    },
    /// A shape encloses nothing, and cannot be a fluid.
    #[error("a {shape} encloses nothing, and cannot be a fluid")]
    #[non_exhaustive]
    CannotBeFluid {
        /// Its kind, as [`Geometry::name`](crate::Geometry::name) gives it.
        shape: &'static str,
    },
    /// Only a mesh, a chain or a heightfield has faces to give materials to.
    #[error("a {shape} has no faces to give materials to: only a mesh, a chain or a heightfield has")]
    #[non_exhaustive]
    NoFaces {
        /// Its kind, as [`Geometry::name`](crate::Geometry::name) gives it.
        shape: &'static str,
    },
    /// A shape is not on the body that it was to be split off.
    #[error("{shape} is not on {body}")]
    #[non_exhaustive]
    NotOnBody {
        /// The shape.
        shape: ShapeId,
        /// The body.
        body: BodyId,
    },
    /// A split would leave a part of a dynamic body with no mass, or take a character's own shape.
    #[error("{body} cannot be split: {reason}")]
    #[non_exhaustive]
    CannotSplit {
        /// The body.
        body: BodyId,
        /// Why not.
        reason: &'static str,
    },
    /// A character whose body is disabled cannot move.
    #[error("{0} is disabled")]
    Disabled(BodyId),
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
    /// The group was removed, or belongs to another world.
    #[error("group {0} does not exist")]
    StaleGroup(GroupId),
    /// The character was removed, or belongs to another world.
    #[error("{0} does not exist")]
    StaleCharacter(CharacterId),
    /// The vehicle was removed, or belongs to another world.
    #[error("{0} does not exist")]
    StaleVehicle(VehicleId),
    /// A vehicle's chassis must be dynamic.
    #[error("{0} is not dynamic, and cannot be a chassis")]
    NotDynamic(BodyId),
    /// A body can be the chassis of only one vehicle.
    #[error("{0} is the chassis of a vehicle already")]
    AlreadyAChassis(BodyId),
    /// One call moves a character only once.
    #[error("{0} is listed twice in one move")]
    MovedTwice(CharacterId),
    /// A character's shape must be convex and bounded.
    #[error("a character's shape must be convex and bounded, which this {shape} is not")]
    #[non_exhaustive]
    CannotBeCharacter {
        /// Its kind, as [`Geometry::name`](crate::Geometry::name) gives it.
        shape: &'static str,
    },
    /// A query needs a convex solid.
    #[error("the solid must be convex, but is a {shape}")]
    #[non_exhaustive]
    NotConvex {
        /// Its kind, as [`Geometry::name`](crate::Geometry::name) gives it.
        shape: &'static str,
    },
    /// A joint needs two different bodies.
    #[error("a joint needs two different bodies, but has {0} twice")]
    JointOnOneBody(BodyId),
    /// A lower limit is above its upper one.
    #[error("`limits` are reversed: {lower} is above {upper}")]
    #[non_exhaustive]
    ReversedLimits {
        /// The lower limit.
        lower: f32,
        /// The upper limit.
        upper: f32,
    },
    /// This kind of joint has no such axis.
    #[error("a {} joint has no {axis:?} axis to limit, drive or read", .joint_type.name())]
    #[non_exhaustive]
    NoSuchAxis {
        /// The kind of joint.
        joint_type: JointType,
        /// The axis that it lacks.
        axis: JointAxis,
    },
    /// The compound would be its own ancestor.
    #[error("{0} would be its own ancestor, which makes a cycle")]
    CompoundCycle(CompoundId),
    /// The group would be its own ancestor.
    #[error("group {0} would be its own ancestor, which makes a cycle")]
    GroupCycle(GroupId),
    /// Bytes are not a saved world.
    #[cfg(feature = "serde")]
    #[error(transparent)]
    Load(#[from] super::LoadError),
    /// The world cannot be stepped or restored from inside a callback.
    #[error("`{call}` cannot be called from inside a callback")]
    #[non_exhaustive]
    InsideCallback {
        /// `step` or `restore`.
        call: &'static str,
    },
}

/// `1e9` rather than `1000000000`.
fn brief(number: f32) -> String {
    if number == 0.0 || (1e-3..1e6).contains(&number.abs()) { number.to_string() } else { format!("{number:e}") }
}
