//! The records of one pair.

use super::breach::Breach;
use crate::base::{Dim, NONE, SHUFFLED_SHAPES, some};
use scruff_filter::Interaction;
use scruff_math::{Rot, Vect, lanewise};
use scruff_narrowphase::PairCache;

/// A shape's pairs: a doubly linked list through their heads.
#[derive(Clone, Copy, Debug)]
pub(super) struct PairList {
    pub first: u32,
    pub len: u32,
}

impl Default for PairList {
    fn default() -> Self {
        Self { first: NONE, len: 0 }
    }
}

/// What the narrow phase only reads of a pair.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PairHead {
    /// The first is the sensor, or the fluid, or in a collision the one that is not dynamic.
    pub shapes: [u32; 2],
    pub bodies: [u32; 2],
    /// In each shape's list.
    pub(super) next: [u32; 2],
    pub(super) previous: [u32; 2],
    /// Its place among the watched pairs.
    pub(super) watch: u32,
    pub kind: Interaction,
}

impl PairHead {
    pub(super) const UNUSED: Self = Self {
        shapes: [NONE; 2],
        bodies: [NONE; 2],
        next: [NONE; 2],
        previous: [NONE; 2],
        watch: NONE,
        kind: Interaction::Collision,
    };

    /// Sorts pairs in an order that does not depend on layout.
    pub fn order(&self) -> u64 {
        order_of(self.shapes)
    }

    /// As [`PairHead::order`], but shuffled among neighbours. Colouring a regular stack in a regular order would
    /// solve each body's supports from the same side, and the errors would add up to a lean.
    pub fn coloring_order(&self) -> u64 {
        const SHUFFLED: u64 = (SHUFFLED_SHAPES << 32) - 1;
        // The mix is a bijection, so no two pairs tie.
        let mix = |bits: u64| (bits ^ bits >> 20).wrapping_mul(0x9E37_79B9_7F4A_7C15) & SHUFFLED;
        self.order() & !SHUFFLED | mix(mix(self.order() & SHUFFLED))
    }

    pub fn is_watched(&self) -> bool {
        self.watch != NONE
    }

    pub fn side_of(&self, shape: u32) -> usize {
        usize::from(self.shapes[1] == shape)
    }
}

pub(crate) fn order_of([first, second]: [u32; 2]) -> u64 {
    u64::from(first.min(second)) << 32 | u64::from(first.max(second))
}

lanewise! {
    /// How two bodies stood when their pair's manifolds were last computed.
    pub(crate) struct Baseline<D: Dim, T> {
        /// From the first centre of mass to the second.
        pub offset: Vect<D, T>,
        pub rotations: [Rot<D, T>; 2],
        /// The shapes' turning reaches.
        pub reaches: [T; 2],
        /// How far the shapes may shift against each other before those are computed again; negative for at once.
        pub allowance: T,
    }
}

/// What the narrow phase writes of a pair.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PairState<D: Dim> {
    pub baseline: Baseline<D>,
    /// Its first contact, or its immersion.
    pub(super) first: u32,
    pub cache: PairCache,
    /// Whether its begin has been reported, and its end has not.
    pub touching: bool,
    /// For a sensor or a fluid, whether the shapes overlap.
    pub overlapping: bool,
    /// Whether a pre listener has it apply no force.
    pub ignored: bool,
    /// Whether a pre listener has set its friction or restitution.
    pub customized: bool,
    /// Whether one shape is on its way through the other, which is one-way.
    pub passing: bool,
    /// Whether a pre listener has set its greatest impulse.
    pub limited: bool,
    pub breach: Breach,
}

impl<D: Dim> Default for PairState<D> {
    fn default() -> Self {
        let baseline = Baseline { allowance: -1.0, ..Baseline::default() };
        let (touching, overlapping, ignored, customized, passing, limited, breach, cache) = Default::default();
        Self { baseline, first: NONE, cache, touching, overlapping, ignored, customized, passing, limited, breach }
    }
}

impl<D: Dim> PairState<D> {
    /// Whether it has a contact or an overlap, which is when pre listeners are asked about it.
    pub fn is_together(&self) -> bool {
        self.first != NONE || self.overlapping
    }

    /// Whether it is a *bond*: one that can pass force, and so joins its bodies into one island.
    pub fn is_bond(&self) -> bool {
        self.first != NONE && !self.ignored
    }
}

/// What the world keeps of a contact, beside the solver's record.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ContactHead {
    pub pair: u32,
    /// The pair's next contact.
    pub next: u32,
    /// Each point's feature id.
    pub ids: [u32; 4],
    /// A bit for each point that was new in step `made_at`, which is kept modulo 2³².
    pub new_points: u8,
    pub made_at: u32,
}

/// A *watched* pair, which the narrow phase looks at in each step: it has an awake body, or an edit has touched it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Watch {
    pub pair: u32,
    pub bodies: [u32; 2],
    /// The pair is sure to hold until its bodies' odometers add up to more.
    pub deadline: f64,
}

/// The pairs of `shape`, whose list is `list`.
pub(super) fn pairs_in(heads: &[PairHead], list: PairList, shape: u32) -> impl Iterator<Item = u32> + Clone {
    std::iter::successors(some(list.first), move |&pair| next_pair(heads, pair, shape))
}

pub(super) fn next_pair(heads: &[PairHead], pair: u32, shape: u32) -> Option<u32> {
    let head = &heads[pair as usize];
    some(head.next[head.side_of(shape)])
}
