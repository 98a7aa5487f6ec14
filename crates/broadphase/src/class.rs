//! Static and moving boxes.

/// Whether a box is expected to move. Either kind may; two static boxes pair only if one is
/// [watchful](crate::Broadphase::set_watchful).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    /// Static geometry.
    Static,
    /// On a dynamic or kinematic body, asleep or not.
    Moving,
}

/// A set of [`Class`]es to search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Classes(u8);

impl Classes {
    /// Static boxes only.
    pub const STATIC: Self = Self(1 << Class::Static as u8);
    /// Moving boxes only.
    pub const MOVING: Self = Self(1 << Class::Moving as u8);
    /// Every box.
    pub const ALL: Self = Self(Self::STATIC.0 | Self::MOVING.0);

    /// Whether `class` is in the set.
    #[inline]
    pub const fn contains(self, class: Class) -> bool {
        self.0 & 1 << class as u8 != 0
    }
}

impl From<Class> for Classes {
    fn from(class: Class) -> Self {
        Self(1 << class as u8)
    }
}
