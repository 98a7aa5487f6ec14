//! Pairs of shapes that are near each other and may interact.

mod foresee;
mod lifecycle;

use crate::constants::{NONE, SHUFFLED_SHAPES};
use crate::{Dim, Interaction};
use scruff_math::{Rot, Vect, clone_in_place, lanewise};
use scruff_narrowphase::PairCache;
use scruff_solver::ConstraintKind;

/// A shape's pairs, chained through their heads.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PairList {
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
    /// First the one that is not dynamic, the medium, or the sensor.
    pub shapes: [u32; 2],
    pub bodies: [u32; 2],
    /// In each shape's list.
    next: [u32; 2],
    previous: [u32; 2],
    /// Its place among the watched pairs.
    pub watch: u32,
    pub kind: Interaction,
}

impl PairHead {
    pub const UNUSED: Self = Self {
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
        // Each of these steps can be undone, so no two pairs tie.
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
    /// How two bodies stood when their pair was last measured.
    pub(crate) struct Baseline<D: Dim, T> {
        /// From the first centre of mass to the second.
        pub offset: Vect<D, T>,
        pub rotations: [Rot<D, T>; 2],
        /// The shapes' turning reaches.
        pub reaches: [T; 2],
        /// How far the shapes may shift against each other before it is measured again; negative for at once.
        pub allowance: T,
    }
}

/// What the narrow phase writes of a pair.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PairState<D: Dim> {
    pub baseline: Baseline<D>,
    /// Its first contact, or its immersion.
    pub first: u32,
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
}

impl<D: Dim> Default for PairState<D> {
    fn default() -> Self {
        let baseline = Baseline { allowance: -1.0, ..Baseline::default() };
        let (touching, overlapping, ignored, customized, passing) = Default::default();
        Self { baseline, first: NONE, cache: PairCache::default(), touching, overlapping, ignored, customized, passing }
    }
}

impl<D: Dim> PairState<D> {
    /// Whether it can pass force, and so joins its bodies' islands.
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

/// A pair that the narrow phase looks at in each step: one with an awake body, or one that has been disturbed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Watch {
    pub pair: u32,
    pub bodies: [u32; 2],
    /// The pair is sure to hold until its bodies' odometers add up to more.
    pub deadline: f64,
}

clone_in_place! {
    #[derive(Debug, Default)]
    pub(crate) struct Pairs<D: Dim> {
        /// By shape.
        pub lists: Vec<PairList>,
        pub heads: Vec<PairHead>,
        pub states: Vec<PairState<D>>,
        pub contacts: Vec<ContactHead>,
        pub watched: Vec<Watch>,
        free_pairs: Vec<u32>,
    }
}

impl<D: Dim> Pairs<D> {
    pub fn len(&self) -> usize {
        self.heads.len() - self.free_pairs.len()
    }

    /// Makes room for more pairs at once, which spares a crowd of them the copies of growing bit by bit.
    pub fn reserve(&mut self, more: usize) {
        let slots = more.saturating_sub(self.free_pairs.len());
        self.heads.reserve(slots);
        self.states.reserve(slots);
        self.watched.reserve(more);
    }

    pub fn is_live(&self, pair: u32) -> bool {
        self.heads[pair as usize].shapes[0] != NONE
    }

    /// A colliding pair's contacts.
    pub fn contacts_of(&self, pair: u32) -> impl Iterator<Item = u32> + Clone {
        let first = if self.heads[pair as usize].kind == Interaction::Collision {
            self.states[pair as usize].first
        } else {
            NONE
        };
        std::iter::successors(some(first), |&contact| some(self.contacts[contact as usize].next))
    }

    /// A fluid pair's immersion.
    pub fn immersion_of(&self, pair: u32) -> Option<u32> {
        some(self.states[pair as usize].first).filter(|_| self.heads[pair as usize].kind == Interaction::Fluid)
    }

    /// What the solver has of a pair.
    pub fn constraints(&self, pair: u32) -> impl Iterator<Item = (ConstraintKind, u32)> {
        let contacts = self.contacts_of(pair).map(|contact| (ConstraintKind::Contact, contact));
        contacts.chain(self.immersion_of(pair).map(|immersion| (ConstraintKind::Fluid, immersion)))
    }

    /// Has the narrow phase look at a pair from now on.
    #[inline]
    pub fn watch(&mut self, pair: u32) {
        let head = &mut self.heads[pair as usize];
        if !head.is_watched() {
            head.watch = self.watched.len() as u32;
            self.watched.push(Watch { pair, bodies: head.bodies, deadline: -1.0 });
        }
    }

    pub fn unwatch(&mut self, pair: u32) {
        let Some(place) = some(std::mem::replace(&mut self.heads[pair as usize].watch, NONE)) else { return };
        self.watched.swap_remove(place as usize);
        if let Some(moved) = self.watched.get(place as usize) {
            self.heads[moved.pair as usize].watch = place;
        }
    }

    /// Has the next narrow phase measure a pair afresh.
    pub fn invalidate(&mut self, pair: u32) {
        self.watch(pair);
        self.watched[self.heads[pair as usize].watch as usize].deadline = -1.0;
        self.states[pair as usize].baseline.allowance = -1.0;
    }
}

/// The pairs of `shape`, whose list is `list`.
pub(crate) fn pairs_in(heads: &[PairHead], list: PairList, shape: u32) -> impl Iterator<Item = u32> + Clone {
    std::iter::successors(some(list.first), move |&pair| next_pair(heads, pair, shape))
}

pub(crate) fn next_pair(heads: &[PairHead], pair: u32, shape: u32) -> Option<u32> {
    let head = &heads[pair as usize];
    some(head.next[head.side_of(shape)])
}

pub(crate) fn some(index: u32) -> Option<u32> {
    (index != NONE).then_some(index)
}
