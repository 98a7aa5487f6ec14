//! The answers of pre listeners, kept from step to step.

use super::pre::Answer;
use super::ruling::Ruling;
use super::search::PairSearch;
use crate::base::{Dim, Interactor};
use crate::contact::Pairs;
use crate::store::Store;
use scruff_filter::Interaction;
use scruff_math::clone_in_place;

/// What a pre listener is asked about: two interactors in rising order, and a kind of interaction.
pub(super) type Topic = ([Interactor; 2], Interaction);

/// What has been answered for one pair of interactors and one kind, since they came together.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Verdict {
    pub key: Topic,
    pub answer: Option<Answer>,
    /// The step in which they were last asked about.
    pub asked_at: u64,
    /// The step in which they were last seen together.
    pub seen_at: u64,
}

clone_in_place! {
    #[derive(Debug, Default)]
    pub(crate) struct Verdicts {
        /// Sorted by topic.
        pub(super) list: Vec<Verdict>,
    }
}

impl Verdicts {
    /// `None` unless their topics rise.
    #[cfg(feature = "serde")]
    pub fn from_sorted(list: Vec<Verdict>) -> Option<Self> {
        list.is_sorted_by(|a, b| a.key < b.key).then_some(Self { list })
    }

    #[cfg(feature = "serde")]
    pub fn iter(&self) -> impl Iterator<Item = &Verdict> {
        self.list.iter()
    }

    pub(super) fn place_of(&self, key: Topic) -> Option<usize> {
        self.list.binary_search_by_key(&key, |verdict| verdict.key).ok()
    }

    /// Merges in a blank verdict for each of `keys`, which are new and rising. No old one moves twice.
    pub(super) fn open(&mut self, keys: &[Topic]) {
        let (blank, mut end) = (|key| Verdict { key, answer: None, asked_at: u64::MAX, seen_at: 0 }, self.list.len());
        self.list.extend(keys.iter().copied().map(blank));
        for (before, &key) in keys.iter().enumerate().rev() {
            let place = self.list[..end].partition_point(|verdict| verdict.key < key);
            self.list.copy_within(place..end, place + before + 1);
            (self.list[place + before], end) = (blank(key), place);
        }
    }

    /// The answer at the innermost level that has one.
    pub(super) fn answer_for<D: Dim>(&self, store: &Store<D>, kind: Interaction, shapes: [u32; 2]) -> Option<Answer> {
        if self.list.is_empty() {
            return None;
        }
        let [first, second] = shapes;
        let keys =
            store.chain(first, second).flat_map(|a| store.chain(second, first).map(move |b| [a.min(b), a.max(b)]));
        keys.filter_map(|key| self.place_of((key, kind))).find_map(|place| self.list[place].answer)
    }

    /// Goes through the verdicts that no question has named in this step, since their pairs sleep, have parted, or
    /// have lost their listener. It forgets those that have run out, and lists the pairs that a lasting one ignores.
    pub(super) fn review_unseen<D: Dim>(
        &mut self,
        store: &Store<D>,
        pairs: &Pairs<D>,
        rulings: &mut Vec<Ruling>,
        search: &mut PairSearch,
    ) {
        self.list.retain(|&Verdict { key: ([first, second], kind), answer, seen_at, .. }| {
            if seen_at == store.steps() {
                return true;
            }
            let Some(answer) = answer else { return false };
            let between = search.between(store, pairs, first, Some(second), Some(kind));
            let mut together = between.iter().copied().filter(|&pair| pairs.state(pair).is_together());
            let sleeps = |pair: u32| !pairs.head(pair).is_watched();
            if answer == Answer::Ignore {
                rulings
                    .extend(together.clone().filter(|&pair| !sleeps(pair)).map(|pair| Ruling { pair, ignored: true }));
            }
            together.any(|pair| answer.lasts() || sleeps(pair))
        });
    }
}
