//! How each island is stepped. The choice follows from the island and from saved state alone.
//!
//! | Module | Its job |
//! | --- | --- |
//! | `census` | what an island's bodies tell, which rules most islands out cheaply |
//! | `choice` | the method for one of the rest |
//! | `plan` | makes those choices on all threads, and runs the direct solver |

mod census;
mod choice;
mod plan;

pub(crate) use plan::Planner;

/// The iterative solver with its substeps doubled so many times, or else the direct solver. Greater is stiffer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Method(u8);

impl Method {
    /// The iterative solver, as the settings ask for it.
    pub const PLAIN: Self = Self(0);
    /// The iterative solver at four times the substeps.
    pub const FINE: Self = Self(2);
    const FINEST: Self = Self(4);
    /// The direct solver.
    pub const DIRECT: Self = Self(5);

    /// As a number to save.
    pub fn code(self) -> u8 {
        self.0
    }

    /// Undoes [`Method::code`].
    pub fn from_code(code: u8) -> Option<Self> {
        Some(Self(code)).filter(|&method| method <= Self::DIRECT)
    }

    /// From the plain one to the finest.
    pub(crate) fn iterative() -> impl DoubleEndedIterator<Item = Self> {
        (0..=Self::FINEST.0).map(Self)
    }

    /// How many times the usual substeps it takes, if it is iterative.
    pub(crate) fn refinement(self) -> u32 {
        1 << self.0
    }

    /// Its place in a set of methods.
    pub(crate) fn bit(self) -> u8 {
        1 << self.0
    }
}
