//! A joint's list of coordinates, packed into one number so that like joints sort together.

use super::Coordinate;
use scruff_math::Space;

const BITS: usize = 5;
const LOCKED: u32 = 1 << (BITS - 1);

/// The most coordinates that have a code in the list. The two bits above them are flags.
const LISTED: usize = 6;
/// The flag of each.
const ALL_LOCKED: u32 = ((1 << (BITS * LISTED)) - 1) / ((1 << BITS) - 1) * LOCKED;
/// The three of [`Coordinate::Miss`] follow the list.
const AIMED: u32 = 1 << (BITS * LISTED);
/// [`Coordinate::Swing`] has a ratio.
const OVAL: u32 = AIMED << 1;

/// A joint's coordinates. Locked ones come first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct JointLayout(pub(crate) u32);

impl JointLayout {
    /// The most coordinates in a joint.
    pub const MAX_AXES: usize = LISTED + 3;

    /// This list and one more, unless it is full. Any `Miss` brings all three, which come last and are not locked.
    #[must_use]
    pub fn with(self, coordinate: Coordinate, locked: bool) -> Self {
        let code = (coordinate.code() + 1) | if locked { LOCKED } else { 0 };
        match coordinate {
            Coordinate::Miss(_) => Self(self.0 | AIMED),
            _ if self.listed() < LISTED => Self(self.0 | code << (BITS * self.listed())),
            _ => self,
        }
    }

    /// The same list, with its swing stretched by the joint's ratio.
    #[must_use]
    pub fn oval(self) -> Self {
        Self(self.0 | OVAL)
    }

    /// That of a mimic, which ties two other joints together. It has its slip, and then the positions of the follower
    /// and the leader, to count their turns. No gear is oval, so that flag tells it from one.
    pub fn mimic() -> Self {
        Self::default().with(Coordinate::Gear, true).with(Coordinate::Roll, false).with(Coordinate::Roll, false).oval()
    }

    #[inline(always)]
    pub(crate) fn is_mimic(self) -> bool {
        self.0 & OVAL != 0 && self == Self::mimic()
    }

    /// What a hinge or a slider leaves free.
    pub(crate) fn only_freedom<S: Space>(self) -> Option<Coordinate> {
        let is_free = |&coordinate: &Coordinate| self.find(coordinate).is_none_or(|index| index >= self.locks());
        [Coordinate::Slide(0), Coordinate::Turn(0)]
            .into_iter()
            .find(is_free)
            .filter(|_| self.locks() + 1 == S::DIM + S::SPINS)
    }

    /// The coordinate at `index`, and whether it is locked.
    #[inline(always)]
    pub fn get(self, index: usize) -> (Coordinate, bool) {
        if self.0 & AIMED != 0 && index >= self.listed() {
            return (Coordinate::Miss((index - self.listed()) as u8), false);
        }
        let code = self.0 >> (BITS * index);
        (Coordinate::from_code((code % LOCKED).wrapping_sub(1)), code & LOCKED != 0)
    }

    /// Where `coordinate` is in the list.
    #[inline]
    pub fn find(self, coordinate: Coordinate) -> Option<usize> {
        match coordinate {
            Coordinate::Miss(axis) => (self.0 & AIMED != 0).then(|| self.listed() + usize::from(axis)),
            _ => (0..self.listed()).find(|&index| (self.0 >> (BITS * index)) % LOCKED == coordinate.code() + 1),
        }
    }

    /// The layout as a number, for the graph.
    pub fn code(self) -> u32 {
        self.0
    }

    #[inline]
    fn listed(self) -> usize {
        ((u32::BITS - (self.0 % AIMED).leading_zeros()) as usize).div_ceil(BITS)
    }

    #[inline]
    pub(crate) fn len(self) -> usize {
        self.listed() + if self.0 & AIMED != 0 { 3 } else { 0 }
    }

    /// Whether one of its coordinates reads the joint's [`Transmission`](super::Transmission).
    #[inline(always)]
    pub(crate) fn has_transmission(self) -> bool {
        self.0 >= AIMED || matches!(self.get(0).0, Coordinate::Gear | Coordinate::Pulley)
    }

    #[inline]
    pub(crate) fn locks(self) -> usize {
        // Locks come first, so the last one's flag tells how many there are.
        (u32::BITS - (self.0 & ALL_LOCKED).leading_zeros()) as usize / BITS
    }

    /// How many of its coordinates are not locked.
    #[inline]
    pub(crate) fn drives(self) -> usize {
        self.len() - self.locks()
    }

    /// The list that locks each `Slide` and has nothing else.
    #[inline(always)]
    fn pivot<S: Space>() -> u32 {
        (0..S::DIM).fold(0, |code, axis| code | ((Coordinate::Slide(axis as u8).code() + 1) | LOCKED) << (BITS * axis))
    }

    #[inline]
    pub(crate) fn is_pivot<S: Space>(self) -> bool {
        self.0 == Self::pivot::<S>()
    }

    /// Whether it starts by keeping a point together.
    #[inline(always)]
    pub(crate) fn has_point<S: Space>(self) -> bool {
        self.0 % (1 << (BITS * S::DIM)) == Self::pivot::<S>()
    }

    /// Whether it keeps a point together, and lets the bodies turn about it in some way.
    #[inline]
    pub(crate) fn is_swivel<S: Space>(self) -> bool {
        self.has_point::<S>() && self.locks() < S::DIM + S::SPINS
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
