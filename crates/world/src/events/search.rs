//! Finding the pairs between two interactors.

use crate::base::{Dim, Interactor};
use crate::contact::Pairs;
use crate::store::{CompoundRecord, Store};
use scruff_filter::Interaction;

/// A side with no more members and pairs than this is searched without a look at the other.
const FIRST_LIMIT: usize = 16;

/// The lists that the search works in.
#[derive(Default)]
pub(super) struct PairSearch {
    found: Vec<u32>,
    compounds: Vec<u32>,
}

impl PairSearch {
    /// The pairs that lead out of `own`, to `other` if it is given, in an order that does not depend on layout.
    pub fn between<D: Dim>(
        &mut self,
        store: &Store<D>,
        pairs: &Pairs<D>,
        own: Interactor,
        other: Option<Interactor>,
        kind: Option<Interaction>,
    ) -> &[u32] {
        let Self { found, compounds } = self;
        let searched = other.map_or(own, |other| smaller(store, pairs, [own, other], compounds));
        let qualifies = |&pair: &u32| {
            let head = pairs.head(pair);
            kind.is_none_or(|kind| kind == head.kind)
                && match other {
                    Some(other) => store.separates([own, other], head.shapes),
                    None => !head.shapes.iter().all(|&shape| store.holds(own, shape)),
                }
        };
        found.clear();
        store.for_shapes_in(searched, compounds, |shape| found.extend(pairs.of_shape(shape).filter(qualifies)));
        found.sort_unstable_by_key(|&pair| pairs.head(pair).order());
        found
    }
}

/// The ground can have thousands of pairs, so the search starts from the side that has fewer. Counting stops at a limit
/// that grows in turns, so the larger side costs no more than the smaller.
fn smaller<D: Dim>(store: &Store<D>, pairs: &Pairs<D>, sides: [Interactor; 2], pending: &mut Vec<u32>) -> Interactor {
    let mut limit = FIRST_LIMIT;
    loop {
        if let Some(side) = sides.into_iter().find(|&side| count_off(store, pairs, side, limit, pending).is_some()) {
            return side;
        }
        limit = limit.saturating_mul(4);
    }
}

/// What is left of `limit` once an interactor's members and pairs are taken from it; `None` as soon as it runs out.
/// `pending` is an empty list to work in.
fn count_off<D: Dim>(
    store: &Store<D>,
    pairs: &Pairs<D>,
    interactor: Interactor,
    limit: usize,
    pending: &mut Vec<u32>,
) -> Option<usize> {
    let shape = |left: usize, shape: u32| left.checked_sub(1 + pairs.count_of_shape(shape));
    let body = |left: usize, body: u32| store.body(body).shapes.iter().copied().try_fold(left.checked_sub(1)?, shape);
    match interactor {
        Interactor::Shape(id) => store.shape_index(id).into_iter().try_fold(limit, shape),
        Interactor::Body(id) => store.body_index(id).into_iter().try_fold(limit, body),
        Interactor::Compound(id) => {
            pending.extend(store.compound_index(id));
            let mut left = Some(limit);
            while let Some((compound, before)) = pending.pop().zip(left) {
                let CompoundRecord { bodies, children, .. } = store.compound(compound);
                left = before.checked_sub(children.len()).and_then(|left| bodies.iter().copied().try_fold(left, body));
                pending.extend(children.iter().take(left.map_or(0, |_| children.len())));
            }
            pending.clear();
            left
        }
    }
}
