//! The three kinds of interaction, and a shape's filter for each.

use crate::IntoLayers;
use std::fmt;

/// What two overlapping shapes do. The order is both their precedence and the order of their events.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Interaction {
    /// The overlap is reported, and exerts no force.
    Sensor,
    /// One shape floats in the other, with buoyancy and drag.
    Fluid,
    /// The shapes push each other apart.
    Collision,
}

impl Interaction {
    /// Every kind, in order.
    pub const ALL: &[Self] = &[Self::Sensor, Self::Fluid, Self::Collision];
}

impl fmt::Display for Interaction {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Sensor => "sensor",
            Self::Fluid => "fluid",
            Self::Collision => "collision",
        })
    }
}

/// For each kind of interaction, the layers that a shape is on (its *group*) and those that it meets (its *mask*).
///
/// Two filters agree on a kind when each one's group shares a layer with the other's mask. By default every
/// group is 1 and every mask has all 64 layers.
///
/// ```
/// use scruff_filter::{Interaction, InteractionFilter};
///
/// bitflags::bitflags! {
///     struct Team: u8 {
///         const RED = 1;
///         const BLUE = 2;
///     }
/// }
/// let red_shot = InteractionFilter::default().collision(Team::RED, Team::BLUE).fluid(1, 0);
/// let blue_tank = InteractionFilter::default().collision(Team::BLUE, !0);
/// assert!(red_shot.agrees(&blue_tank, Interaction::Collision));
/// assert!(!red_shot.agrees(&red_shot, Interaction::Collision));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct InteractionFilter {
    sensor: Channel,
    fluid: Channel,
    collision: Channel,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Channel {
    group: u64,
    mask: u64,
}

impl Default for Channel {
    fn default() -> Self {
        Self { group: 1, mask: u64::MAX }
    }
}

impl InteractionFilter {
    /// The default: on layer 0, and meeting every layer.
    pub fn new() -> Self {
        Self::default()
    }

    /// This filter with another group and mask for collisions.
    #[must_use]
    pub fn collision<G, M>(self, group: impl IntoLayers<G>, mask: impl IntoLayers<M>) -> Self {
        self.with(Interaction::Collision, group, mask)
    }

    /// This filter with another group and mask for sensors.
    #[must_use]
    pub fn sensor<G, M>(self, group: impl IntoLayers<G>, mask: impl IntoLayers<M>) -> Self {
        self.with(Interaction::Sensor, group, mask)
    }

    /// This filter with another group and mask for fluids.
    #[must_use]
    pub fn fluid<G, M>(self, group: impl IntoLayers<G>, mask: impl IntoLayers<M>) -> Self {
        self.with(Interaction::Fluid, group, mask)
    }

    /// This filter with another group and mask for `kind`.
    #[must_use]
    pub fn with<G, M>(mut self, kind: Interaction, group: impl IntoLayers<G>, mask: impl IntoLayers<M>) -> Self {
        let channel = match kind {
            Interaction::Sensor => &mut self.sensor,
            Interaction::Fluid => &mut self.fluid,
            Interaction::Collision => &mut self.collision,
        };
        *channel = Channel { group: group.into_layers().bits(), mask: mask.into_layers().bits() };
        self
    }

    /// The layers that the shape is on, for `kind`.
    #[inline]
    pub fn group(&self, kind: Interaction) -> u64 {
        self.channel(kind).group
    }

    /// The layers that the shape meets, for `kind`.
    #[inline]
    pub fn mask(&self, kind: Interaction) -> u64 {
        self.channel(kind).mask
    }

    /// Whether each filter's group shares a layer with the other's mask, for `kind`.
    #[inline]
    pub fn agrees(&self, other: &Self, kind: Interaction) -> bool {
        self.group(kind) & other.mask(kind) != 0 && other.group(kind) & self.mask(kind) != 0
    }

    #[inline]
    fn channel(&self, kind: Interaction) -> &Channel {
        match kind {
            Interaction::Sensor => &self.sensor,
            Interaction::Fluid => &self.fluid,
            Interaction::Collision => &self.collision,
        }
    }
}
