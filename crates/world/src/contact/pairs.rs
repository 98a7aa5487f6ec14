//! The set of all pairs: finding, making, watching and destroying them.

use super::decide::{arranged, head_of};
use super::meeting::Outbox;
use super::pair::{ContactHead, PairHead, PairList, PairState, Watch, next_pair, pairs_in};
use crate::base::{Dim, NONE, put, some};
use crate::bounds::Trackers;
use crate::store::Store;
use scruff_filter::Interaction;
use scruff_math::clone_in_place;
use scruff_solver::Solver;
use std::collections::BTreeSet;

/// Up to this many, a shape's pairs are quicker to walk than to look up in any other way.
pub(super) const FEW_PAIRS: usize = 32;

clone_in_place! {
    #[derive(Debug, Default)]
    pub(crate) struct Pairs<D: Dim> {
        /// By shape.
        pub(super) lists: Vec<PairList>,
        pub(super) heads: Vec<PairHead>,
        pub(super) states: Vec<PairState<D>>,
        /// By the solver's index of the contact.
        pub(super) contacts: Vec<ContactHead>,
        pub(super) watched: Vec<Watch>,
        /// Pairs with contacts or an immersion that the solver may not have linked yet. Entries may repeat, or name
        /// what is gone.
        pub(super) unlinked: Vec<u32>,
        /// Pairs whose contacts have a greatest impulse in this step. Entries may repeat, or name what is gone.
        pub(super) weak: Vec<u32>,
        pub(super) outbox: Outbox<D>,
        free: Vec<u32>,
        /// Shapes with many pairs, all of which have been invalidated since pairs were last collided.
        pub(super) invalid_shapes: BTreeSet<u32>,
    }
}

/// Walks a shape's pairs without borrowing them, so the pair that it gave last may be destroyed, and others added.
pub(crate) struct PairCursor {
    shape: u32,
    next: Option<u32>,
}

impl PairCursor {
    #[inline]
    pub fn next<D: Dim>(&mut self, pairs: &Pairs<D>) -> Option<u32> {
        let pair = self.next?;
        self.next = next_pair(&pairs.heads, pair, self.shape);
        Some(pair)
    }
}

impl<D: Dim> Pairs<D> {
    #[inline(always)]
    pub fn head(&self, pair: u32) -> &PairHead {
        &self.heads[pair as usize]
    }

    #[inline(always)]
    pub fn state(&self, pair: u32) -> &PairState<D> {
        &self.states[pair as usize]
    }

    #[inline(always)]
    pub fn state_mut(&mut self, pair: u32) -> &mut PairState<D> {
        &mut self.states[pair as usize]
    }

    pub fn len(&self) -> usize {
        self.heads.len() - self.free.len()
    }

    pub fn is_live(&self, pair: u32) -> bool {
        self.heads[pair as usize].shapes[0] != NONE
    }

    /// Every pair, in no set order.
    pub fn all(&self) -> impl Iterator<Item = u32> {
        (0..self.heads.len() as u32).filter(|&pair| self.is_live(pair))
    }

    pub fn of_shape(&self, shape: u32) -> impl Iterator<Item = u32> + Clone + use<'_, D> {
        pairs_in(&self.heads, self.lists[shape as usize], shape)
    }

    pub fn count_of_shape(&self, shape: u32) -> usize {
        self.lists[shape as usize].len as usize
    }

    pub fn cursor(&self, shape: u32) -> PairCursor {
        PairCursor { shape, next: some(self.lists[shape as usize].first) }
    }

    pub fn find(&self, [a, b]: [u32; 2]) -> Option<u32> {
        let (own, other) = if self.count_of_shape(a) <= self.count_of_shape(b) { (a, b) } else { (b, a) };
        self.of_shape(own).find(|&pair| self.head(pair).shapes.contains(&other))
    }

    /// Makes room for shapes up to this count.
    pub fn reserve_shapes(&mut self, count: usize) {
        self.lists.resize(count, PairList::default());
    }

    /// Makes room for more pairs at once, so that a large batch does not reallocate several times.
    pub(super) fn reserve(&mut self, more: usize) {
        let slots = more.saturating_sub(self.free.len());
        self.heads.reserve(slots);
        self.states.reserve(slots);
        self.watched.reserve(more);
    }

    /// `shapes` are in the order that `arranged` gives.
    pub fn create(&mut self, store: &Store<D>, kind: Interaction, shapes: [u32; 2]) -> u32 {
        self.insert(head_of(store, kind, shapes))
    }

    /// `shapes` may be in either order.
    pub fn find_or_create(
        &mut self,
        store: &Store<D>,
        trackers: &Trackers,
        kind: Interaction,
        shapes: [u32; 2],
    ) -> u32 {
        self.find(shapes).unwrap_or_else(|| self.create(store, kind, arranged(store, trackers, kind, shapes)))
    }

    #[inline]
    pub(super) fn insert(&mut self, mut head: PairHead) -> u32 {
        let pair = self.free.pop().unwrap_or(self.heads.len() as u32);
        for (side, index) in head.shapes.into_iter().enumerate() {
            let list = &mut self.lists[index as usize];
            head.next[side] = std::mem::replace(&mut list.first, pair);
            list.len += 1;
            if let Some(next) = self.heads.get_mut(head.next[side] as usize) {
                next.previous[next.side_of(index)] = pair;
            }
        }
        match self.heads.get_mut(pair as usize) {
            Some(slot) => *slot = head,
            None => self.heads.push(head),
        }
        put(&mut self.states, pair, PairState::default());
        self.watch(pair);
        pair
    }

    /// It raises no event and wakes nothing: see [`Pairs::note_parting`].
    pub fn destroy(&mut self, solver: &mut Solver<D>, trackers: &mut Trackers, pair: u32) {
        self.drop_constraints(solver, trackers, pair);
        self.unwatch(pair);
        let heads = &mut self.heads;
        let PairHead { shapes, next, previous, .. } = heads[pair as usize];
        for (side, shape) in shapes.into_iter().enumerate() {
            let list = &mut self.lists[shape as usize];
            list.len -= 1;
            match heads.get_mut(previous[side] as usize) {
                Some(before) => before.next[before.side_of(shape)] = next[side],
                None => list.first = next[side],
            }
            if let Some(after) = heads.get_mut(next[side] as usize) {
                after.previous[after.side_of(shape)] = previous[side];
            }
        }
        heads[pair as usize].shapes = [NONE; 2];
        self.free.push(pair);
    }

    /// The pairs that the narrow phase looks at, in no set order.
    pub fn watched(&self) -> impl Iterator<Item = u32> {
        self.watched.iter().map(|watch| watch.pair)
    }

    /// Whether the list of watched pairs has the pair where its head says, if it is watched.
    pub fn is_watched_in_place(&self, pair: u32) -> bool {
        some(self.head(pair).watch).is_none_or(|place| self.watched[place as usize].pair == pair)
    }

    /// The sum of its bodies' odometers up to which a watched pair needs no work.
    #[cfg(feature = "serde")]
    pub fn deadline(&self, pair: u32) -> Option<f64> {
        self.watched.get(self.head(pair).watch as usize).map(|watch| watch.deadline)
    }

    /// The pair must be watched.
    pub fn set_deadline(&mut self, pair: u32, deadline: f64) {
        self.watched[self.heads[pair as usize].watch as usize].deadline = deadline;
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

    /// Has the next narrow phase collide a pair afresh, however little it has moved.
    pub fn invalidate(&mut self, pair: u32) {
        self.watch(pair);
        self.set_deadline(pair, -1.0);
        self.states[pair as usize].baseline.allowance = -1.0;
    }

    /// As [`Pairs::invalidate_shape`], for a shape that each of its many neighbours may ask for in turn.
    pub fn invalidate_shape_once(&mut self, shape: u32) {
        if self.count_of_shape(shape) <= FEW_PAIRS || self.invalid_shapes.insert(shape) {
            self.invalidate_shape(shape);
        }
    }

    /// Invalidates every pair of a shape.
    pub fn invalidate_shape(&mut self, shape: u32) {
        let mut cursor = self.cursor(shape);
        while let Some(pair) = cursor.next(self) {
            self.invalidate(pair);
        }
    }
}
