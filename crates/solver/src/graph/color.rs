//! Greedy colouring.

pub(super) const COLORS: usize = 32;

/// The colours, and the overflow after them.
pub(crate) const LISTS: usize = COLORS + 1;

/// The last colours are kept for constraints with one dynamic body.
const ANCHORED_COLORS: usize = 4;

/// A set of constraints that share no dynamic body, or the overflow, which one thread solves in order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Color(pub u8);

impl Color {
    pub(crate) const OVERFLOW: Self = Self(COLORS as u8);

    /// Pairs of dynamic bodies take the first free colour. The others take the last, so that the ground has
    /// the last word and a load does not press a body through it.
    pub(super) fn choose(taken: u32, both_dynamic: bool) -> Self {
        if both_dynamic {
            let first = taken.trailing_ones() as usize;
            if first < COLORS - ANCHORED_COLORS { Self(first as u8) } else { Self::OVERFLOW }
        } else {
            (COLORS as u8 - 1).checked_sub(taken.leading_ones() as u8).map_or(Self::OVERFLOW, Self)
        }
    }

    pub(super) fn unless_taken(self, taken: u32) -> Self {
        if self.bit() & !taken == 0 { Self::OVERFLOW } else { self }
    }

    /// Zero for the overflow.
    pub(super) fn bit(self) -> u32 {
        1u32.checked_shl(self.0.into()).unwrap_or(0)
    }

    pub(crate) fn index(self) -> usize {
        self.0.into()
    }
}
