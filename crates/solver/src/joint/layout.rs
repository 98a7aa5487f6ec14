//! A joint's list of coordinates, packed into one number so that like joints sort together.

use super::Coordinate;
use scruff_math::Space;

/// The most coordinates in a joint.
const MAX_AXES: usize = 6;

const BITS: usize = 5;
const LOCKED: u32 = 1 << (BITS - 1);

/// Up to six coordinates. Locked ones come first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct JointLayout(pub(crate) u32);

impl JointLayout {
    /// This list and one more. A seventh is ignored.
    #[must_use]
    pub fn with(self, coordinate: Coordinate, locked: bool) -> Self {
        let code = (coordinate.code() + 1) | if locked { LOCKED } else { 0 };
        if self.len() < MAX_AXES { Self(self.0 | code << (BITS * self.len())) } else { self }
    }

    /// The coordinate at `index`, and whether it is locked.
    #[inline(always)]
    pub fn get(self, index: usize) -> (Coordinate, bool) {
        let code = self.0 >> (BITS * index);
        (Coordinate::from_code((code % LOCKED).wrapping_sub(1)), code & LOCKED != 0)
    }

    /// Where `coordinate` is in the list.
    pub fn find(self, coordinate: Coordinate) -> Option<usize> {
        (0..self.len()).find(|&index| self.get(index).0 == coordinate)
    }

    /// The layout as a number, for [`Graph::link`](crate::Graph::link).
    pub fn code(self) -> u32 {
        self.0
    }

    fn len(self) -> usize {
        ((u32::BITS - self.0.leading_zeros()) as usize).div_ceil(BITS)
    }

    /// The rows that it needs. A bare pivot has its own, leaner ones, and needs none.
    pub(crate) fn rows<S: Space>(self) -> usize {
        let pivot = (0..S::DIM as u8).fold(Self::default(), |layout, axis| layout.with(Coordinate::Slide(axis), true));
        if self == pivot { 0 } else { self.len().max(1) }
    }
}
