//! Matching a listener's two selectors against the levels of a pair's two chains.

use super::registry::{Entry, Rank, Registry, Terms};
use crate::base::{Dim, Interactor};
use crate::store::{Chains, Level, Store};
use scruff_filter::Interaction;

/// Two levels that a listener's selectors match.
#[derive(Clone, Copy, Debug)]
pub(super) struct Match {
    /// In the selectors' order.
    pub interactors: [Interactor; 2],
    pub user_data: [u64; 2],
    /// Whether that is against the order of the chains.
    pub flipped: bool,
    /// How many levels the two are above their shapes, added up. Outer levels are asked first.
    pub height: usize,
}

/// A pair of shapes, as listeners see it.
#[derive(Clone, Copy)]
pub(super) struct Sides<'a> {
    kind: Interaction,
    chains: [&'a [Level]; 2],
}

impl<'a> Sides<'a> {
    pub fn new(kind: Interaction, levels: &'a [Level], chains: &Chains) -> Self {
        Self { kind, chains: chains.clone().map(|chain| &levels[chain]) }
    }

    /// Those of two shapes as they are now. `levels` is a list to work in.
    pub fn of<D: Dim>(store: &Store<D>, kind: Interaction, shapes: [u32; 2], levels: &'a mut Vec<Level>) -> Self {
        levels.clear();
        let chains = store.chains(shapes, levels);
        Self::new(kind, levels, &chains)
    }
}

/// The lists that matching works in.
#[derive(Default)]
pub(super) struct Matcher {
    ranks: Vec<Rank>,
    heights: Vec<usize>,
}

impl Matcher {
    /// Visits each listener with each two levels that it matches.
    pub fn match_all<T: Terms>(
        &mut self,
        listeners: &Registry<T>,
        sides: Sides<'_>,
        mut visit: impl FnMut(Rank, &Entry<T>, Match),
    ) {
        let tags = sides.chains.into_iter().flatten().flat_map(|level| level.tags.iter().chain([level.built_in()]));
        for (rank, entry) in listeners.filed_under(tags, &mut self.ranks) {
            for_matches(&entry.terms, sides, &mut self.heights, |found| visit(rank, entry, found));
        }
    }

    /// Visits each two levels that one listener matches.
    pub fn match_one(&mut self, terms: &impl Terms, sides: Sides<'_>, visit: impl FnMut(Match)) {
        for_matches(terms, sides, &mut self.heights, visit);
    }
}

/// It costs the chains' lengths and the number of matches, and not the product of the lengths.
fn for_matches(terms: &impl Terms, sides: Sides<'_>, heights: &mut Vec<usize>, mut visit: impl FnMut(Match)) {
    let (selectors, [firsts, seconds]) = (terms.selectors(), sides.chains);
    if terms.kind().is_some_and(|kind| kind != sides.kind) {
        return;
    }
    for (is_reversed, own, other) in [(false, &selectors[0], &selectors[1]), (true, &selectors[1], &selectors[0])] {
        heights.clear();
        heights.extend((0..seconds.len()).filter(|&height| seconds[height].matches(other)));
        for (first_height, first) in firsts.iter().enumerate().filter(|(_, first)| first.matches(own)) {
            for &second_height in heights.iter() {
                let second = &seconds[second_height];
                // Two levels that match either way round are visited once, with the lower id first.
                let is_mutual = first.matches(other) && second.matches(own);
                if !(is_mutual && is_reversed) {
                    let flipped = is_reversed || (is_mutual && second.interactor < first.interactor);
                    let pair = if flipped { [second, first] } else { [first, second] };
                    let (interactors, user_data) =
                        (pair.map(|level| level.interactor), pair.map(|level| level.user_data));
                    visit(Match { interactors, user_data, flipped, height: first_height + second_height });
                }
            }
        }
    }
}
