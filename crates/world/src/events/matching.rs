//! Matching a listener's two selectors against the levels of a pair's two chains.

use crate::base::{Interactor, Selector};
use crate::store::{Chains, Level};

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

pub(super) fn for_matches(selectors: &[Selector; 2], levels: &[Level], chains: &Chains, mut visit: impl FnMut(Match)) {
    for (first_height, first) in levels[chains[0].clone()].iter().enumerate() {
        let roles = selectors.each_ref().map(|selector| first.matches(selector));
        if roles == [false; 2] {
            continue;
        }
        for (second_height, second) in levels[chains[1].clone()].iter().enumerate() {
            let (straight, reversed) =
                (roles[0] && second.matches(&selectors[1]), roles[1] && second.matches(&selectors[0]));
            if straight || reversed {
                let flipped = !straight || (reversed && second.interactor < first.interactor);
                let pair = if flipped { [second, first] } else { [first, second] };
                let (interactors, user_data) = (pair.map(|level| level.interactor), pair.map(|level| level.user_data));
                visit(Match { interactors, user_data, flipped, height: first_height + second_height });
            }
        }
    }
}

/// Whether selectors with these digests could match chains with those.
pub(super) fn may_match(selectors: [u64; 2], chains: [u64; 2]) -> bool {
    let meets = |selector: usize, chain: usize| selectors[selector] & chains[chain] != 0;
    (meets(0, 0) && meets(1, 1)) || (meets(0, 1) && meets(1, 0))
}
