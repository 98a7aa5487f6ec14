//! A joint's list of coordinates, packed into one number so that like joints sort together.

use super::Coordinate;
use scruff_math::Space;

const BITS: usize = 5;
const LOCKED: u32 = 1 << (BITS - 1);

/// Up to six coordinates. Locked ones come first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct JointLayout(pub(crate) u32);

impl JointLayout {
    /// The most coordinates in a joint.
    pub const MAX_AXES: usize = 6;

    /// This list and one more. A seventh is ignored.
    #[must_use]
    pub fn with(self, coordinate: Coordinate, locked: bool) -> Self {
        let code = (coordinate.code() + 1) | if locked { LOCKED } else { 0 };
        if self.len() < Self::MAX_AXES { Self(self.0 | code << (BITS * self.len())) } else { self }
    }

    /// The coordinate at `index`, and whether it is locked.
    #[inline(always)]
    pub fn get(self, index: usize) -> (Coordinate, bool) {
        let code = self.0 >> (BITS * index);
        (Coordinate::from_code((code % LOCKED).wrapping_sub(1)), code & LOCKED != 0)
    }

    /// Where `coordinate` is in the list.
    #[inline]
    pub fn find(self, coordinate: Coordinate) -> Option<usize> {
        (0..self.len()).find(|&index| (self.0 >> (BITS * index)) % LOCKED == coordinate.code() + 1)
    }

    /// The layout as a number, for the graph.
    pub fn code(self) -> u32 {
        self.0
    }

    #[inline]
    pub(crate) fn len(self) -> usize {
        ((u32::BITS - self.0.leading_zeros()) as usize).div_ceil(BITS)
    }

    #[inline]
    pub(crate) fn locks(self) -> usize {
        (0..Self::MAX_AXES).filter(|index| self.0 >> (BITS * index) & LOCKED != 0).count()
    }

    /// How many of its coordinates are not locked.
    #[inline]
    pub(crate) fn drives(self) -> usize {
        self.len() - self.locks()
    }

    /// Whether it locks each `Slide` and has nothing else.
    #[inline]
    pub(crate) fn is_pivot<S: Space>(self) -> bool {
        self.0
            == (0..S::DIM)
                .fold(0, |code, axis| code | ((Coordinate::Slide(axis as u8).code() + 1) | LOCKED) << (BITS * axis))
    }

    /// Whether it keeps a point together, and lets the bodies turn about it in some way.
    pub(crate) fn is_swivel<S: Space>(self) -> bool {
        let is_locked = |coordinate| self.find(coordinate).is_some_and(|index| index < self.locks());
        (0..S::DIM as u8).all(|axis| is_locked(Coordinate::Slide(axis))) && self.locks() < S::DIM + S::SPINS
    }

    /// Whether it lets the bodies spin on an axle: a hinge or a wheel.
    pub(crate) fn is_bearing<S: Space>(self) -> bool {
        let is_wheel = match S::DIM {
            2 => self.locks() == 1 && self.get(0) == (Coordinate::Slide(0), true),
            _ => self.find(Coordinate::Roll).is_some(),
        };
        is_wheel || (self.is_swivel::<S>() && self.locks() + 1 == S::DIM + S::SPINS)
    }

    /// The rows that its coordinates need. A bare pivot has one of its own, and needs none.
    #[inline]
    pub(crate) fn rows<S: Space>(self) -> usize {
        if self.is_pivot::<S>() { 0 } else { self.len() }
    }
}
