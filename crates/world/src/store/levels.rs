//! The levels at which two shapes interact. Each side of a pair is a *chain* of levels: the shape, its body, and the
//! body's compounds from the inside out, stopping short of the first that holds both shapes.

use super::Store;
use crate::base::{Dim, Interactor, Selector, Tag, Tags};
use std::ops::Range;

/// One member of a chain, as it was when the chain was taken.
#[derive(Clone, Debug)]
pub(crate) struct Level {
    pub interactor: Interactor,
    pub tags: Tags,
    pub user_data: u64,
}

impl Level {
    pub fn built_in(&self) -> Tag {
        match self.interactor {
            Interactor::Shape(_) => Tag::ANY_SHAPE,
            Interactor::Body(_) => Tag::ANY_BODY,
            Interactor::Compound(_) => Tag::ANY_COMPOUND,
        }
    }

    pub fn matches(&self, selector: &Selector) -> bool {
        selector.matches(self.built_in(), &self.tags)
    }
}

/// Where a pair's two chains are in a list of levels.
pub(crate) type Chains = [Range<usize>; 2];

impl<D: Dim> Store<D> {
    /// For each shape, the digest of all the tags on its chain.
    pub fn digests(&self, shapes: [u32; 2]) -> [u64; 2] {
        shapes.map(|shape| self.shapes[shape].inherited.tag_digest)
    }

    /// Appends the chains of two shapes to `levels`.
    pub fn chains(&self, shapes: [u32; 2], levels: &mut Vec<Level>) -> Chains {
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
        // Drop the levels that hold both. The two shapes differ, so neither chain runs out.
        while levels[first.end - 1].interactor == levels[second.end - 1].interactor {
            (first.end, second.end) = (first.end - 1, second.end - 1);
        }
        [first, second]
    }

    /// The interactors on the chain of `shape`, in its pair with `other`.
    pub fn chain(&self, shape: u32, other: u32) -> impl Iterator<Item = Interactor> {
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
    pub fn holds(&self, interactor: Interactor, shape: u32) -> bool {
        let body = self.shapes[shape].body;
        match interactor {
            Interactor::Shape(id) => id == self.shape_id(shape),
            Interactor::Body(id) => id == self.body_id(body),
            Interactor::Compound(id) => {
                let compounds = self.bodies[body].compound.zip(self.compound_index(id).ok());
                compounds.is_some_and(|(inner, outer)| self.is_within(inner, outer))
            }
        }
    }

    /// Whether two interactors are on opposite chains of `shapes`.
    pub fn separates(&self, [own, other]: [Interactor; 2], shapes: [u32; 2]) -> bool {
        let [own, other] = [own, other].map(|interactor| shapes.map(|shape| self.holds(interactor, shape)));
        own[0] != own[1] && other == [own[1], own[0]]
    }

    /// `pending` is an empty list to work in.
    pub fn for_shapes_in(&self, interactor: Interactor, pending: &mut Vec<u32>, visit: impl FnMut(u32)) {
        let shapes_of = |body: u32| self.bodies[body].shapes.iter().copied();
        match interactor {
            Interactor::Shape(id) => self.shape_index(id).into_iter().for_each(visit),
            Interactor::Body(id) => self.body_index(id).into_iter().flat_map(shapes_of).for_each(visit),
            Interactor::Compound(id) => {
                pending.extend(self.compound_index(id));
                let compounds = std::iter::from_fn(|| {
                    let compound = &self.compounds[pending.pop()?];
                    pending.extend(compound.children.iter());
                    Some(compound)
                });
                compounds.flat_map(|compound| compound.bodies.iter().copied()).flat_map(shapes_of).for_each(visit);
            }
        }
    }
}
