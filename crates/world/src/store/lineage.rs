//! What each compound knows of those that hold it, so that nothing need walk up a deep tree.

use super::Store;
use super::shape::Inherited;
use crate::base::{Dim, Tag};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Lineage {
    depth: u32,
    /// An ancestor at a skew-binary distance, as in a [`GroupTree`](scruff_filter::GroupTree). A root's is itself.
    jump: u32,
    /// What it passes to its bodies.
    pub(super) inherited: Inherited,
}

impl<D: Dim> Store<D> {
    /// Whether `inner` is `outer`, or is in it. It takes time logarithmic in the depth.
    pub fn is_within(&self, mut inner: u32, outer: u32) -> bool {
        let depth = |compound: u32| self.compounds[compound].lineage.depth;
        while let Some(parent) = self.compounds[inner].parent.filter(|_| depth(inner) > depth(outer)) {
            let jump = self.compounds[inner].lineage.jump;
            inner = if depth(jump) >= depth(outer) { jump } else { parent };
        }
        inner == outer
    }

    /// After a change of the parent, the group or the tags of `root`.
    pub fn renew_lineages(&mut self, root: u32) {
        self.compounds_under(root).into_iter().for_each(|compound| self.renew_lineage(compound));
    }

    /// Its parent's must be up to date.
    pub(super) fn renew_lineage(&mut self, compound: u32) {
        let (record, of) = (&self.compounds[compound], |compound: u32| self.compounds[compound].lineage);
        let mut lineage = record.parent.map_or(Lineage { jump: compound, ..Lineage::default() }, |parent| {
            let (near, middle) = (of(parent), of(of(parent).jump));
            // Two equal jumps in a row merge into one.
            let are_equal = near.depth - middle.depth == middle.depth - of(middle.jump).depth;
            Lineage { depth: near.depth + 1, jump: if are_equal { middle.jump } else { parent }, ..near }
        });
        lineage.inherited = lineage.inherited.within(record.group, &record.tags, Tag::ANY_COMPOUND);
        self.compounds[compound].lineage = lineage;
    }
}
