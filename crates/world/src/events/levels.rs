//! Levels. Each side of a pair is a chain: shape, body, and compounds outwards, short of the first that holds both.

use crate::state::State;
use crate::tags::Tags;
use crate::{Dim, Interaction, Interactor, Selector, Tag};
use std::ops::Range;

/// One member of a chain, as it was when the chain was taken.
#[derive(Clone, Debug)]
pub(crate) struct Level {
    pub interactor: Interactor,
    pub tags: Tags,
    pub user_data: u64,
}

impl Level {
    fn matches(&self, selector: &Selector) -> bool {
        let built_in = match self.interactor {
            Interactor::Shape(_) => Tag::ANY_SHAPE,
            Interactor::Body(_) => Tag::ANY_BODY,
            Interactor::Compound(_) => Tag::ANY_COMPOUND,
        };
        selector.matches(built_in, &self.tags)
    }
}

/// Where a pair's two chains are in a list of levels.
pub(crate) type Chains = [Range<usize>; 2];

/// Two levels that a listener's selectors match.
#[derive(Clone, Copy, Debug)]
pub(super) struct Match {
    /// In the selectors' order.
    pub interactors: [Interactor; 2],
    pub user_data: [u64; 2],
    /// Whether that is against the order of the chains.
    pub flipped: bool,
    /// The steps outwards from the shapes, added up.
    pub height: usize,
}

/// The lists that [`State::pairs_between`] works in.
#[derive(Default)]
pub(super) struct PairSearch {
    pairs: Vec<u32>,
    compounds: Vec<u32>,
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

impl<D: Dim> State<D> {
    pub(super) fn digests(&self, shapes: [u32; 2]) -> [u64; 2] {
        shapes.map(|shape| self.shapes[shape].inherited.tag_digest)
    }

    /// Appends the chains of two shapes to `levels`.
    pub(super) fn chains(&self, shapes: [u32; 2], levels: &mut Vec<Level>) -> Chains {
        let [mut first, mut second] = shapes.map(|index| {
            let (start, shape) = (levels.len(), &self.shapes[index]);
            let body = &self.bodies[shape.body];
            let mut push =
                |interactor, tags: &Tags, user_data| levels.push(Level { interactor, tags: tags.clone(), user_data });
            push(self.shape_id(index).into(), &shape.spec.tags, shape.spec.user_data);
            push(self.body_id(shape.body).into(), &body.spec.tags, body.spec.user_data);
            for compound in self.compounds_from(body.compound) {
                push(
                    self.compound_id(compound).into(),
                    &self.compounds[compound].tags,
                    self.compounds[compound].user_data,
                );
            }
            start..levels.len()
        });
        // The shapes differ, so this stops.
        while levels[first.end - 1].interactor == levels[second.end - 1].interactor {
            (first.end, second.end) = (first.end - 1, second.end - 1);
        }
        [first, second]
    }

    /// The interactors on the chain of `shape`, in its pair with `other`.
    pub(super) fn chain(&self, shape: u32, other: u32) -> impl Iterator<Item = Interactor> {
        let outwards = |shape: u32| {
            let body = self.shapes[shape].body;
            let compounds = self.compounds_from(self.bodies[body].compound).map(|index| self.compound_id(index).into());
            [Interactor::from(self.shape_id(shape)), self.body_id(body).into()].into_iter().chain(compounds)
        };
        // Those that hold both are as far from the outer end on each side.
        let [own, others] = [shape, other].map(|shape| outwards(shape).count());
        let abreast =
            outwards(shape).skip(own.saturating_sub(others)).zip(outwards(other).skip(others.saturating_sub(own)));
        outwards(shape).take(own - abreast.filter(|(a, b)| a == b).count())
    }

    /// Whether `shape` is `interactor`, or is in it.
    pub(super) fn holds(&self, interactor: Interactor, shape: u32) -> bool {
        let body = self.shapes[shape].body;
        match interactor {
            Interactor::Shape(id) => id == self.shape_id(shape),
            Interactor::Body(id) => id == self.body_id(body),
            Interactor::Compound(id) => {
                self.compounds_from(self.bodies[body].compound).any(|compound| id == self.compound_id(compound))
            }
        }
    }

    /// Whether two interactors are on opposite chains of `shapes`.
    pub(super) fn separates(&self, [own, other]: [Interactor; 2], shapes: [u32; 2]) -> bool {
        let [own, other] = [own, other].map(|interactor| shapes.map(|shape| self.holds(interactor, shape)));
        own[0] != own[1] && other == [own[1], own[0]]
    }

    /// The pairs that lead out of `own`, to `other` if it is given, in an order that does not depend on layout.
    pub(super) fn pairs_between<'a>(
        &self,
        own: Interactor,
        other: Option<Interactor>,
        kind: Option<Interaction>,
        PairSearch { pairs, compounds }: &'a mut PairSearch,
    ) -> &'a [u32] {
        // The ground can have thousands of pairs, so look from the side that has fewer.
        let searched = other.filter(|&other| self.crowding(other) < self.crowding(own)).unwrap_or(own);
        let qualifies = |&pair: &u32| {
            let head = &self.pairs.heads[pair as usize];
            kind.is_none_or(|kind| kind == head.kind)
                && match other {
                    Some(other) => self.separates([own, other], head.shapes),
                    None => !head.shapes.iter().all(|&shape| self.holds(own, shape)),
                }
        };
        pairs.clear();
        self.for_shapes_in(searched, compounds, |shape| pairs.extend(self.pairs_of(shape).filter(qualifies)));
        pairs.sort_unstable_by_key(|&pair| self.pairs.heads[pair as usize].order());
        pairs
    }

    fn for_shapes_in(&self, interactor: Interactor, pending: &mut Vec<u32>, visit: impl FnMut(u32)) {
        let shapes_of = |body: u32| self.bodies[body].shapes.iter().copied();
        match interactor {
            Interactor::Shape(id) => self.shape_index(id).into_iter().for_each(visit),
            Interactor::Body(id) => self.body_index(id).into_iter().flat_map(shapes_of).for_each(visit),
            Interactor::Compound(id) => {
                pending.extend(self.compound_index(id));
                let compounds = std::iter::from_fn(|| {
                    let compound = &self.compounds[pending.pop()?];
                    pending.extend_from_slice(&compound.children);
                    Some(compound)
                });
                compounds.flat_map(|compound| compound.bodies.iter().copied()).flat_map(shapes_of).for_each(visit);
            }
        }
    }

    /// A rough count of an interactor's shapes and pairs.
    fn crowding(&self, interactor: Interactor) -> usize {
        let of_shape = |shape: u32| 1 + self.pairs.lists[shape as usize].len as usize;
        let of_body = |body: u32| {
            self.bodies[body].shapes.first().map_or(0, |&first| of_shape(first)) * self.bodies[body].shapes.len()
        };
        match interactor {
            Interactor::Shape(id) => self.shape_index(id).map_or(0, of_shape),
            Interactor::Body(id) => self.body_index(id).map_or(0, of_body),
            Interactor::Compound(id) => self.compound_index(id).map_or(0, |compound| {
                let record = &self.compounds[compound];
                record
                    .bodies
                    .first()
                    .map_or(0, |&first| of_body(first))
                    .saturating_mul(record.bodies.len())
                    .saturating_add(64 * record.children.len())
            }),
        }
    }
}
