//! Finding the pairs between two interactors.

use crate::base::{Dim, Interactor};
use crate::contact::Pairs;
use crate::store::{CompoundRecord, Store};
use scruff_filter::Interaction;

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
        // The ground can have thousands of pairs, so look from the side that has fewer.
        let searched =
            other.filter(|&other| search_cost(store, pairs, other) < search_cost(store, pairs, own)).unwrap_or(own);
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

/// A rough count of an interactor's shapes and pairs.
fn search_cost<D: Dim>(store: &Store<D>, pairs: &Pairs<D>, interactor: Interactor) -> usize {
    let of_shape = |shape: u32| 1 + pairs.count_of_shape(shape);
    let of_body = |body: u32| {
        let shapes = &store.body(body).shapes;
        shapes.first().map_or(0, |&first| of_shape(first)) * shapes.len()
    };
    let of_compound = |compound: u32| {
        let CompoundRecord { bodies, children, .. } = store.compound(compound);
        let of_bodies = bodies.first().map_or(0, |&first| of_body(first)).saturating_mul(bodies.len());
        of_bodies.saturating_add(64 * children.len())
    };
    match interactor {
        Interactor::Shape(id) => store.shape_index(id).map_or(0, of_shape),
        Interactor::Body(id) => store.body_index(id).map_or(0, of_body),
        Interactor::Compound(id) => store.compound_index(id).map_or(0, of_compound),
    }
}
