//! A generational arena whose next key depends on saved state alone.

use crate::version::Version;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::convert::Infallible;
use std::ops::{Index, IndexMut};
use std::sync::Arc;

/// A slot in this generation is never used again, so that no key ever comes back to life.
const LAST_GENERATION: u32 = u32::MAX;

/// Names one value in an [`Arena`], and nothing once that value is removed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Key {
    /// The slot.
    pub index: u32,
    /// How many values the slot held before this one.
    pub generation: u32,
}

impl std::fmt::Debug for Key {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}v{}", self.index, self.generation)
    }
}

impl Key {
    /// The generation in the high half and the index in the low half.
    #[inline]
    pub const fn to_bits(self) -> u64 {
        (self.generation as u64) << 32 | self.index as u64
    }

    /// The inverse of [`Key::to_bits`].
    #[inline]
    pub const fn from_bits(bits: u64) -> Self {
        Self { index: bits as u32, generation: (bits >> 32) as u32 }
    }
}

/// Values in dense slots. Indexing by slot is for slots known to be in use, and panics on others.
#[derive(Debug)]
pub struct Arena<T> {
    values: Vec<Option<T>>,
    generations: Vec<u32>,
    free: BinaryHeap<Reverse<u32>>,
    /// Every slot's generation at the last trim, which still holds for those that it cut off. Clones share it.
    trimmed: Option<Arc<[u32]>>,
    len: usize,
    /// Every slot from this one on is free.
    end: usize,
    version: Version,
}

/// The first field of a large `repr(C)` record. It has the largest niche, so the compiler keeps `Option`'s tag here,
/// and checking that a slot is in use reads only the record's first cache line.
#[derive(Clone, Copy, Debug)]
#[repr(u32)]
pub enum Occupied {
    /// The slot holds a record.
    Yes,
}

impl<T> Arena<T> {
    /// Stores `value` in the lowest free slot, so that those at the end fall out of use.
    pub fn insert(&mut self, value: T) -> Key {
        self.version.invalidate();
        let key = self.next_key();
        if self.free.pop().is_some() {
            self.values[key.index as usize] = Some(value);
        } else {
            self.values.push(Some(value));
            self.generations.push(key.generation);
        }
        self.len += 1;
        self.end = self.end.max(key.index as usize + 1);
        key
    }

    /// The key that the next insertion will give.
    pub fn next_key(&self) -> Key {
        self.key_at(self.free.peek().map_or(self.values.len() as u32, |&Reverse(index)| index))
    }

    /// Takes a value out, and makes its key stale.
    pub fn remove(&mut self, key: Key) -> Option<T> {
        self.version.invalidate();
        self.get(key)?;
        let generation = key.generation.saturating_add(1);
        self.generations[key.index as usize] = generation;
        if generation != LAST_GENERATION {
            self.free.push(Reverse(key.index));
        }
        self.len -= 1;
        let value = self.values[key.index as usize].take();
        self.lower_end();
        value
    }

    /// Removes every value. Their keys stay stale, and slots are used again from the first.
    pub fn clear(&mut self) {
        (0..self.end as u32).for_each(|index| _ = self.remove(self.key_at(index)));
    }

    /// Cuts off the [spare slots](Arena::spare_slots), so that a copy costs less. It changes no key, present or future.
    pub fn trim(&mut self) {
        if self.spare_slots() > 0 {
            self.version.invalidate();
            self.trimmed = Some(self.all_generations().collect());
            self.values.truncate(self.end);
            self.generations.truncate(self.end);
            self.free.retain(|&Reverse(index)| (index as usize) < self.end);
        }
    }

    /// The value, unless the key is stale.
    #[inline]
    pub fn get(&self, key: Key) -> Option<&T> {
        if self.is_current(key) { self.try_at(key.index) } else { None }
    }

    /// The value, unless the key is stale.
    #[inline]
    pub fn get_mut(&mut self, key: Key) -> Option<&mut T> {
        self.version.invalidate();
        if self.is_current(key) { self.values.get_mut(key.index as usize)?.as_mut() } else { None }
    }

    /// Whether the key names a value.
    #[inline]
    pub fn contains(&self, key: Key) -> bool {
        self.get(key).is_some()
    }

    /// The key of the value in slot `index`.
    #[inline]
    pub fn key_at(&self, index: u32) -> Key {
        let generation = self.generations.get(index as usize).or_else(|| self.trimmed.as_ref()?.get(index as usize));
        Key { index, generation: generation.copied().unwrap_or(0) }
    }

    /// The value in slot `index`, if there is one.
    #[inline]
    pub fn try_at(&self, index: u32) -> Option<&T> {
        self.values.get(index as usize)?.as_ref()
    }

    /// Where slot `index` is or would be, to prefetch it.
    #[inline(always)]
    pub fn address(&self, index: u32) -> *const Option<T> {
        self.values.as_ptr().wrapping_add(index as usize)
    }

    /// The number of values.
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no values.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The number of slots, in use or not.
    #[inline]
    pub fn slots(&self) -> usize {
        self.values.len()
    }

    /// The number of free slots after the last that is in use.
    #[inline]
    pub fn spare_slots(&self) -> usize {
        self.values.len() - self.end
    }

    /// The values in slot order.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (Key, &T)> + Clone {
        self.values.iter().zip(&self.generations).enumerate().filter_map(|(index, (value, &generation))| {
            Some((Key { index: index as u32, generation }, value.as_ref()?))
        })
    }

    /// The values in slot order.
    pub fn iter_mut(&mut self) -> impl DoubleEndedIterator<Item = (Key, &mut T)> {
        self.version.invalidate();
        self.values.iter_mut().zip(&self.generations).enumerate().filter_map(|(index, (value, &generation))| {
            Some((Key { index: index as u32, generation }, value.as_mut()?))
        })
    }

    /// An arena with the same keys, present and future, and converted values.
    pub fn map<'a, U>(&'a self, mut convert: impl FnMut(&'a T) -> U) -> Arena<U> {
        let values = self.values.iter().map(Option::as_ref).collect();
        let borrowed = Arena {
            values,
            generations: self.generations.clone(),
            free: self.free.clone(),
            trimmed: self.trimmed.clone(),
            len: self.len,
            end: self.end,
            version: Version::default(),
        };
        let Ok(mapped) = borrowed.try_map(|value| Ok::<_, Infallible>(convert(value)));
        mapped
    }

    /// As [`Arena::map`], stopping at the first error.
    pub fn try_map<U, E>(self, mut convert: impl FnMut(T) -> Result<U, E>) -> Result<Arena<U>, E> {
        let values = self.values.into_iter().map(|value| value.map(&mut convert).transpose());
        let values = values.collect::<Result<_, E>>()?;
        let Self { generations, free, trimmed, len, end, .. } = self;
        Ok(Arena { values, generations, free, trimmed, len, end, version: Version::default() })
    }

    /// Those of every slot that there has ever been.
    fn all_generations(&self) -> impl Iterator<Item = u32> {
        let slots = self.values.len().max(self.trimmed.as_ref().map_or(0, |trimmed| trimmed.len()));
        (0..slots as u32).map(|index| self.key_at(index).generation)
    }

    fn is_free(&self, index: u32) -> bool {
        self.try_at(index).is_none() && self.key_at(index).generation != LAST_GENERATION
    }

    /// An insertion raises the end by one slot at most, which pays for this.
    fn lower_end(&mut self) {
        while self.end > 0 && self.is_free(self.end as u32 - 1) {
            self.end -= 1;
        }
    }

    #[inline]
    fn is_current(&self, key: Key) -> bool {
        self.generations.get(key.index as usize) == Some(&key.generation)
    }
}

impl<T> Default for Arena<T> {
    fn default() -> Self {
        let (values, generations, free, trimmed, len, end, version) = Default::default();
        Self { values, generations, free, trimmed, len, end, version }
    }
}

impl<T: Clone> Clone for Arena<T> {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    /// Costs nothing if neither has changed since one was copied from the other, or both from a third.
    fn clone_from(&mut self, source: &Self) {
        if self.version.copy_from(&source.version) {
            return;
        }
        self.values.clone_from(&source.values);
        self.generations.clone_from(&source.generations);
        self.free.clone_from(&source.free);
        self.trimmed.clone_from(&source.trimmed);
        (self.len, self.end) = (source.len, source.end);
    }
}

impl<T> Index<u32> for Arena<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: u32) -> &T {
        self.values[index as usize].as_ref().expect("the slot is in use")
    }
}

impl<T> IndexMut<u32> for Arena<T> {
    #[inline(always)]
    fn index_mut(&mut self, index: u32) -> &mut T {
        self.version.invalidate();
        self.values[index as usize].as_mut().expect("the slot is in use")
    }
}

#[cfg(feature = "serde")]
mod saving {
    use super::{Arena, Reverse};
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

    /// It is the same whether or not the arena has been trimmed.
    #[derive(Serialize, Deserialize)]
    #[serde(rename = "Arena")]
    struct Saved<T> {
        values: Vec<Option<T>>,
        generations: Vec<u32>,
        free: Vec<u32>,
    }

    impl<T: Serialize> Serialize for Arena<T> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let generations: Vec<u32> = self.all_generations().collect();
            let slots = 0..generations.len() as u32;
            let values = slots.clone().map(|index| self.try_at(index)).collect();
            let free = slots.rev().filter(|&index| self.is_free(index)).collect();
            Saved { values, generations, free }.serialize(serializer)
        }
    }

    impl<'de, T: Deserialize<'de>> Deserialize<'de> for Arena<T> {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let Saved { values, generations, mut free } = Saved::<T>::deserialize(deserializer)?;
            if values.len() != generations.len() {
                return Err(Error::custom("the slots and their generations differ in number"));
            }
            let (len, end) = (values.iter().flatten().count(), values.len());
            let mut arena = Self { values, generations, len, end, ..Self::default() };
            free.sort_unstable();
            if !(0..end as u32).filter(|&index| arena.is_free(index)).eq(free.iter().copied()) {
                return Err(Error::custom("the free list does not name each vacant slot once"));
            }
            arena.free = free.into_iter().map(Reverse).collect();
            arena.lower_end();
            Ok(arena)
        }
    }
}
