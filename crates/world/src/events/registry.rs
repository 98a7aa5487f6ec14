//! Listeners of one sort, filed by tag, so that an event costs nothing for those that it does not concern.

use crate::base::{ListenerId, Selector, Tag};
use scruff_filter::Interaction;
use std::collections::{BTreeMap, BTreeSet};

/// The summary is made afresh once one listener in so many has been removed.
const STALE_SHARE: usize = 16;

/// A listener's place in the order of calling: its precedence, and how many listeners were made before it.
pub(super) type Rank = (i32, u64);

/// What a listener asks to hear.
pub(super) trait Terms {
    /// One or two, all of which must match.
    fn selectors(&self) -> &[Selector];

    /// `None` for any.
    fn kind(&self) -> Option<Interaction>;
}

pub(super) struct Entry<T> {
    pub terms: T,
    pub id: ListenerId,
    /// The selector under whose tags it is filed.
    side: usize,
}

pub(super) struct Registry<T> {
    entries: BTreeMap<Rank, Entry<T>>,
    by_tag: BTreeMap<Tag, BTreeSet<Rank>>,
    /// By kind of interaction, the digests of all the selectors that listeners are filed under, and of all the others.
    summary: [[u64; 2]; Interaction::ALL.len()],
    /// The listeners that are gone, but still in the summary.
    removed: usize,
}

impl<T> Default for Registry<T> {
    fn default() -> Self {
        let (entries, by_tag, summary, removed) = Default::default();
        Self { entries, by_tag, summary, removed }
    }
}

impl<T: Terms> Registry<T> {
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn get(&self, rank: Rank) -> Option<&Entry<T>> {
        self.entries.get(&rank)
    }

    /// It is filed under the selector that seems to match less: one with no built-in tag, and with fewer listeners.
    pub fn insert(&mut self, rank: Rank, id: ListenerId, terms: T) {
        let breadth = |&side: &usize| {
            let tags = || terms.selectors()[side].included();
            let filed: usize = tags().filter_map(|tag| self.by_tag.get(&tag)).map(BTreeSet::len).sum();
            (tags().any(|tag| tag.number().is_none()), filed)
        };
        let side = (0..terms.selectors().len()).min_by_key(breadth).unwrap_or(0);
        terms.selectors()[side].included().for_each(|tag| _ = self.by_tag.entry(tag).or_default().insert(rank));
        let entry = Entry { terms, id, side };
        entry.add_to(&mut self.summary);
        self.entries.insert(rank, entry);
    }

    pub fn remove(&mut self, rank: Rank) -> Option<T> {
        let Entry { terms, side, .. } = self.entries.remove(&rank)?;
        terms.selectors()[side].included().for_each(|tag| _ = self.by_tag.entry(tag).or_default().remove(&rank));
        self.removed += 1;
        if self.removed * STALE_SHARE >= self.entries.len() {
            (self.summary, self.removed) = Default::default();
            self.entries.values().for_each(|entry| entry.add_to(&mut self.summary));
        }
        Some(terms)
    }

    /// Rules out most pairs from their chains' digests alone.
    #[inline]
    pub fn may_cover(&self, kind: Interaction, chains: [u64; 2]) -> bool {
        may_match(self.summary[kind as usize], chains)
    }

    /// In the order of calling, the listeners that may match something with `tags`. `ranks` is a list to work in.
    pub fn filed_under(
        &self,
        tags: impl Iterator<Item = Tag>,
        ranks: &mut Vec<Rank>,
    ) -> impl Iterator<Item = (Rank, &Entry<T>)> {
        ranks.clear();
        tags.filter_map(|tag| self.by_tag.get(&tag)).for_each(|filed| ranks.extend(filed));
        ranks.sort_unstable();
        ranks.dedup();
        ranks.iter().map(|rank| (*rank, &self.entries[rank]))
    }
}

impl<T: Terms> Entry<T> {
    fn add_to(&self, summary: &mut [[u64; 2]]) {
        let selectors = self.terms.selectors();
        let [filed, other] = [self.side, selectors.len() - 1 - self.side].map(|side| selectors[side].digest());
        for kind in Interaction::ALL.iter().copied().filter(|&kind| self.terms.kind().is_none_or(|own| own == kind)) {
            summary[kind as usize] = [summary[kind as usize][0] | filed, summary[kind as usize][1] | other];
        }
    }
}

/// Whether selectors with these digests could match chains with those.
#[inline]
pub(super) fn may_match(selectors: [u64; 2], chains: [u64; 2]) -> bool {
    let meets = |selector: usize, chain: usize| selectors[selector] & chains[chain] != 0;
    (meets(0, 0) && meets(1, 1)) || (meets(0, 1) && meets(1, 0))
}
