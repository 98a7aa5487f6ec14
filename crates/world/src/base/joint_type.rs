//! The kinds of joint, and the names of their axes.

/// The kinds of joint. See [`Joint`](crate::Joint)'s constructors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is described at its constructor")]
pub enum JointType {
    Weld,
    Revolute,
    Prismatic,
    Distance,
    Spherical,
    Wheel,
    Target,
    Gear,
    Pulley,
    Generic,
    Filter,
    Mimic,
}

/// One of the ways in which a joint's second body can move against its first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum JointAxis {
    /// A revolute joint's angle, a wheel's spin, a spherical joint's twist, or a gear's slip.
    Angle,
    /// A prismatic joint's travel, a wheel's suspension, a distance joint's or pulley's length, or each
    /// component of a target joint's offset.
    Travel,
    /// The angle by which a spherical joint's axis leans. In an elliptical cone, the part about z is scaled so that the
    /// whole rim has the half angle about y.
    Swing,
    /// The angle by which a 3D wheel is steered. It is locked until it is given another drive.
    Steering,
    /// A generic joint's travel along its x axis.
    X,
    /// Along its y axis.
    Y,
    /// Along its z axis, in 3D.
    Z,
    /// A generic joint's angle about its x axis, in 3D.
    TurnX,
    /// About its y axis, in 3D.
    TurnY,
    /// About its z axis, which is the only one in 2D.
    TurnZ,
    /// In 3D, a spherical joint's rotation away from its target rotation. A drive acts on each component of that
    /// rotation vector, and its position is the whole angle.
    Rotation,
}

impl JointType {
    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Weld => "weld",
            Self::Revolute => "revolute",
            Self::Prismatic => "prismatic",
            Self::Distance => "distance",
            Self::Spherical => "spherical",
            Self::Wheel => "wheel",
            Self::Target => "target",
            Self::Gear => "gear",
            Self::Pulley => "pulley",
            Self::Generic => "generic",
            Self::Filter => "filter",
            Self::Mimic => "mimic",
        }
    }
}
