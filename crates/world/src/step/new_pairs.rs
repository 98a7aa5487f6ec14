//! Makes a pair of every two shapes whose bounds have met, if they may interact.

use crate::pairs::PairHead;
use crate::{Dim, World};

/// New pairs that are worth handing to another thread.
const GRAIN: usize = 64;

/// The most heads that are made ahead of their insertion.
const SLAB: usize = 4096;

#[derive(Default)]
pub(super) struct Scratch {
    found: Vec<(u32, u32)>,
    heads: Vec<PairHead>,
}

impl<D: Dim> World<D> {
    pub(crate) fn find_new_pairs(&mut self) {
        let Self { state, scratch, team, simd, .. } = self;
        let Scratch { found, heads } = &mut scratch.new_pairs;
        let mut broadphase = std::mem::take(&mut state.broadphase);
        let is_new = |a, b| state.decide([a, b]).interaction().is_some() && state.find_pair([a, b]).is_none();
        broadphase.find_new_pairs(*simd, team, &mut scratch.broadphase, &is_new, found);
        state.broadphase = broadphase;

        state.pairs.reserve(found.len());
        for found in found.chunks(SLAB) {
            heads.resize(found.len(), PairHead::UNUSED);
            team.for_chunks(heads, GRAIN, |first, heads| {
                heads.iter_mut().zip(&found[first..]).for_each(|(head, &(a, b))| *head = state.head_for([a, b]));
            });
            heads.iter().for_each(|&head| _ = state.insert_pair(head));
        }
    }
}
