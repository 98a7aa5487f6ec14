//! A small vector that can be cloned without allocating at any length, as snapshots need.

use std::ops::Deref;
use std::sync::Arc;

/// Numbers in the order they were added. A long list is shared between clones until one of them changes it.
#[derive(Clone, Debug)]
pub(crate) enum SmallVec<const INLINE: usize = 3> {
    Short(u8, [u32; INLINE]),
    Long(Arc<Vec<u32>>),
}

impl<const INLINE: usize> SmallVec<INLINE> {
    pub fn push(&mut self, item: u32) {
        match self {
            Self::Short(len, items) if usize::from(*len) < INLINE => {
                items[usize::from(*len)] = item;
                *len += 1;
            }
            Self::Short(_, items) => *self = Self::Long(Arc::new(items.iter().copied().chain([item]).collect())),
            Self::Long(items) => Arc::make_mut(items).push(item),
        }
    }

    pub fn remove(&mut self, item: u32) {
        let Some(place) = self.iter().rposition(|&other| other == item) else { return };
        match self {
            Self::Short(len, items) => {
                items.copy_within(place + 1.., place);
                *len -= 1;
            }
            Self::Long(items) => drop(Arc::make_mut(items).remove(place)),
        }
    }
}

impl<const INLINE: usize> Default for SmallVec<INLINE> {
    fn default() -> Self {
        Self::Short(0, [0; INLINE])
    }
}

impl<const INLINE: usize> Deref for SmallVec<INLINE> {
    type Target = [u32];

    #[inline]
    fn deref(&self) -> &[u32] {
        match self {
            Self::Short(len, items) => &items[..usize::from(*len)],
            Self::Long(items) => items,
        }
    }
}

impl<const INLINE: usize> PartialEq for SmallVec<INLINE> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}
