//! The mass of a body with many shapes, kept so that a change of one shape costs the logarithm of their number.
//!
//! Subtracting a lost shape would leave rounding errors behind. Here sums are only ever made afresh, along one path of a
//! binary trie of the shapes' slots. The slots alone decide its form, so the same shapes give the same bits whatever
//! came and went before.

use crate::base::Dim;

use scruff_math::{Inertia, Vect};
use std::sync::Arc;

/// A mass, its centre in its body's frame, and its inertia about that centre.
pub(crate) type Weight<D> = (f32, Vect<D>, Inertia<D>);

/// Joining two parts at a time never subtracts large terms, however far they are from the origin.
#[inline]
pub(super) fn joined<D: Dim>((mass, center, inertia): Weight<D>, (added, its_center, own): Weight<D>) -> Weight<D> {
    if added > 0.0 {
        let (offset, share) = (its_center - center, added / (mass + added));
        (mass + added, center + offset * share, inertia + own + D::point_inertia(offset) * (mass * share))
    } else {
        (mass, center, inertia)
    }
}

/// Weights by slot. It never changes, and shares its nodes with the trees that are made from it.
#[derive(Clone, Debug, Default)]
pub(super) struct MassTree<D: Dim>(Option<Arc<Node<D>>>);

#[derive(Debug)]
struct Node<D: Dim> {
    /// The lowest slot under it.
    slot: u32,
    weight: Weight<D>,
    /// The highest bit in which the slots under it differ, with those that lack it and those that have it.
    fork: Option<(u32, [Arc<Self>; 2])>,
}

impl<D: Dim> MassTree<D> {
    /// `None` if it is empty.
    pub fn total(&self) -> Option<Weight<D>> {
        self.0.as_ref().map(|root| root.weight)
    }

    /// With another weight in `slot`, or with none.
    pub fn with(&self, slot: u32, weight: Option<Weight<D>>) -> Self {
        let leaf = weight.map(|weight| Arc::new(Node { slot, weight, fork: None }));
        Self(match &self.0 {
            Some(root) => replaced(root, slot, leaf),
            None => leaf,
        })
    }
}

fn replaced<D: Dim>(node: &Arc<Node<D>>, slot: u32, leaf: Option<Arc<Node<D>>>) -> Option<Arc<Node<D>>> {
    match &node.fork {
        None if node.slot == slot => leaf,
        Some((bit, halves)) if (node.slot ^ slot) >> bit <= 1 => {
            let side = (slot >> bit & 1) as usize;
            Some(beside(&halves[1 - side], replaced(&halves[side], slot, leaf)))
        }
        _ => Some(beside(node, leaf)),
    }
}

fn beside<D: Dim>(node: &Arc<Node<D>>, other: Option<Arc<Node<D>>>) -> Arc<Node<D>> {
    let Some(other) = other else { return node.clone() };
    let [low, high] = if node.slot < other.slot { [node.clone(), other] } else { [other, node.clone()] };
    let (slot, weight) = (low.slot, joined::<D>(low.weight, high.weight));
    Arc::new(Node { slot, weight, fork: Some(((slot ^ high.slot).ilog2(), [low, high])) })
}
