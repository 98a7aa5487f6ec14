//! Names for the things in a world.

use scruff_arena::Key;
use std::fmt;

macro_rules! id {
    ($(#[$doc:meta])* $name:ident, $noun:literal) => {
        $(#[$doc])*
        ///
        /// Once that is gone the id is stale, and never names anything else.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
        pub struct $name(pub(crate) Key);

        impl $name {
            /// The id as a number, to store or to send.
            pub const fn to_bits(self) -> u64 {
                self.0.to_bits()
            }

            /// The id that gave `bits`. Any other number is safe, and most likely stale.
            pub const fn from_bits(bits: u64) -> Self {
                Self(Key::from_bits(bits))
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(formatter, concat!($noun, " {:?}"), self.0)
            }
        }
    };
}

id!(
    /// Names a body in its world.
    BodyId, "body"
);
id!(
    /// Names a shape in its world.
    ShapeId, "shape"
);
id!(
    /// Names a joint in its world.
    JointId, "joint"
);
id!(
    /// Names a compound in its world.
    CompoundId, "compound"
);
id!(
    /// Names a character in its world.
    CharacterId, "character"
);
id!(
    /// Names a vehicle in its world.
    VehicleId, "vehicle"
);
id!(
    /// Names a listener in its world.
    ListenerId, "listener"
);

/// Stands in for an id until a record is filled in.
pub(crate) const NO_KEY: Key = Key::from_bits(u64::MAX);

/// Something that takes part in interactions: a shape, or what holds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Interactor {
    /// A shape.
    Shape(ShapeId),
    /// A body.
    Body(BodyId),
    /// A compound.
    Compound(CompoundId),
}

impl From<ShapeId> for Interactor {
    fn from(id: ShapeId) -> Self {
        Self::Shape(id)
    }
}

impl From<BodyId> for Interactor {
    fn from(id: BodyId) -> Self {
        Self::Body(id)
    }
}

impl From<CompoundId> for Interactor {
    fn from(id: CompoundId) -> Self {
        Self::Compound(id)
    }
}

impl fmt::Display for Interactor {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Shape(id) => id.fmt(formatter),
            Self::Body(id) => id.fmt(formatter),
            Self::Compound(id) => id.fmt(formatter),
        }
    }
}
