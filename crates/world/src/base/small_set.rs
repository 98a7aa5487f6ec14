//! A set of numbers in the order they were added, which can be cloned without allocating, as snapshots need.

use super::index::NONE;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Up to this many numbers, a search is quicker than an index.
const SEARCHED: usize = 32;

/// Any number but [`NONE`] can be added or removed at a cost that hardly grows with the set. A long set is shared
/// between clones until one of them changes it.
#[derive(Clone, Debug)]
pub(crate) enum SmallSet<const INLINE: usize = 3> {
    Short(u8, [u32; INLINE]),
    Long(Arc<LongSet>),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct LongSet {
    /// A removal leaves [`NONE`], so that the others keep their places.
    items: Vec<u32>,
    /// The place of the first number.
    start: usize,
    len: usize,
    /// Each number's place. It is empty until a removal needs it.
    places: BTreeMap<u32, usize>,
}

/// The numbers of a [`SmallSet`], oldest first.
#[derive(Clone)]
pub(crate) struct Iter<'a> {
    items: std::slice::Iter<'a, u32>,
    len: usize,
}

impl<const INLINE: usize> SmallSet<INLINE> {
    /// `item` must not be there yet.
    pub fn push(&mut self, item: u32) {
        match self {
            Self::Short(len, items) if usize::from(*len) < INLINE => {
                items[usize::from(*len)] = item;
                *len += 1;
            }
            Self::Short(_, items) => {
                let items = items.iter().copied().chain([item]).collect();
                *self = Self::Long(Arc::new(LongSet { items, len: INLINE + 1, ..LongSet::default() }));
            }
            Self::Long(set) => Arc::make_mut(set).push(item),
        }
    }

    pub fn remove(&mut self, item: u32) {
        match self {
            Self::Short(len, items) => {
                if let Some(place) = items[..usize::from(*len)].iter().position(|&other| other == item) {
                    items.copy_within(place + 1.., place);
                    *len -= 1;
                }
            }
            Self::Long(set) => Arc::make_mut(set).remove(item),
        }
    }

    #[inline(always)]
    pub fn iter(&self) -> Iter<'_> {
        match self {
            Self::Short(len, items) => Iter { items: items[..usize::from(*len)].iter(), len: usize::from(*len) },
            Self::Long(set) => Iter { items: set.items[set.start..].iter(), len: set.len },
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.iter().len
    }

    #[inline]
    pub fn first(&self) -> Option<&u32> {
        self.iter().next()
    }

    #[inline]
    pub fn last(&self) -> Option<&u32> {
        self.iter().items.next_back()
    }

    /// It looks at every number.
    #[inline]
    pub fn contains(&self, item: &u32) -> bool {
        self.iter().any(|other| other == item)
    }

    #[cfg(feature = "serde")]
    pub fn to_vec(&self) -> Vec<u32> {
        self.iter().copied().collect()
    }
}

impl LongSet {
    fn push(&mut self, item: u32) {
        if !self.places.is_empty() {
            self.places.insert(item, self.items.len());
        }
        self.items.push(item);
        self.len += 1;
    }

    fn remove(&mut self, item: u32) {
        let Some(place) = self.take_place(item) else { return };
        self.items[place] = NONE;
        self.len -= 1;
        if self.items.len() > 2 * self.len {
            self.items.retain(|&item| item != NONE);
            (self.start, self.places) = Default::default();
        }
        while self.items.pop_if(|item| *item == NONE).is_some() {}
        self.start += self.items[self.start..].iter().take_while(|&&item| item == NONE).count();
    }

    /// Finds a number's place, and takes it out of the index.
    fn take_place(&mut self, item: u32) -> Option<usize> {
        if self.places.is_empty() {
            if self.items.get(self.start) == Some(&item) {
                return Some(self.start);
            }
            if self.len <= SEARCHED || self.items.last() == Some(&item) {
                return self.items.iter().rposition(|&other| other == item);
            }
            self.places = self.items.iter().copied().zip(0..).filter(|&(item, _)| item != NONE).collect();
        }
        self.places.remove(&item)
    }
}

impl<'a> Iterator for Iter<'a> {
    type Item = &'a u32;

    #[inline(always)]
    fn next(&mut self) -> Option<&'a u32> {
        loop {
            let item = self.items.next()?;
            if *item != NONE {
                self.len -= 1;
                return Some(item);
            }
        }
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.len, Some(self.len))
    }
}

impl ExactSizeIterator for Iter<'_> {}

impl<const INLINE: usize> Default for SmallSet<INLINE> {
    fn default() -> Self {
        Self::Short(0, [0; INLINE])
    }
}

impl<const INLINE: usize> PartialEq for SmallSet<INLINE> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}
