//! A generational arena whose next key depends on saved state alone.

use crate::version::Version;
use std::convert::Infallible;
use std::ops::{Index, IndexMut};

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
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Arena<T> {
    values: Vec<Option<T>>,
    generations: Vec<u32>,
    free: Vec<u32>,
    #[cfg_attr(feature = "serde", serde(skip))]
    len: usize,
    #[cfg_attr(feature = "serde", serde(skip))]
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
    /// Stores `value` in the slot that was freed last, or in a new one.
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
        key
    }

    /// The key that the next insertion will give.
    pub fn next_key(&self) -> Key {
        self.free.last().map_or(Key { index: self.values.len() as u32, generation: 0 }, |&index| self.key_at(index))
    }

    /// Takes a value out, and makes its key stale.
    pub fn remove(&mut self, key: Key) -> Option<T> {
        self.version.invalidate();
        self.get(key)?;
        let generation = key.generation.saturating_add(1);
        self.generations[key.index as usize] = generation;
        if generation != LAST_GENERATION {
            self.free.push(key.index);
        }
        self.len -= 1;
        self.values[key.index as usize].take()
    }

    /// Removes every value. Their keys stay stale, and slots are used again from the first.
    pub fn clear(&mut self) {
        self.version.invalidate();
        self.free.clear();
        for index in (0..self.values.len() as u32).rev() {
            let key = self.key_at(index);
            if self.remove(key).is_none() && key.generation != LAST_GENERATION {
                self.free.push(index);
            }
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
        Key { index, generation: self.generations.get(index as usize).copied().unwrap_or(0) }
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
            len: self.len,
            version: Version::default(),
        };
        let Ok(mapped) = borrowed.try_map(|value| Ok::<_, Infallible>(convert(value)));
        mapped
    }

    /// As [`Arena::map`], stopping at the first error.
    pub fn try_map<U, E>(self, mut convert: impl FnMut(T) -> Result<U, E>) -> Result<Arena<U>, E> {
        let values = self.values.into_iter().map(|value| value.map(&mut convert).transpose());
        let values = values.collect::<Result<_, E>>()?;
        Ok(Arena { values, generations: self.generations, free: self.free, len: self.len, version: Version::default() })
    }

    #[inline]
    fn is_current(&self, key: Key) -> bool {
        self.generations.get(key.index as usize) == Some(&key.generation)
    }
}

impl<T> Default for Arena<T> {
    fn default() -> Self {
        Self { values: Vec::new(), generations: Vec::new(), free: Vec::new(), len: 0, version: Version::default() }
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
        self.len = source.len;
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
mod reading {
    use super::{Arena, LAST_GENERATION};
    use serde::{Deserialize, Deserializer, de::Error};

    #[derive(Deserialize)]
    #[serde(rename = "Arena")]
    struct Unchecked<T> {
        values: Vec<Option<T>>,
        generations: Vec<u32>,
        free: Vec<u32>,
    }

    impl<'de, T: Deserialize<'de>> Deserialize<'de> for Arena<T> {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let Unchecked { values, generations, free } = Unchecked::<T>::deserialize(deserializer)?;
            if values.len() != generations.len() {
                return Err(Error::custom("the slots and their generations differ in number"));
            }
            let is_reusable =
                |&index: &u32| values[index as usize].is_none() && generations[index as usize] != LAST_GENERATION;
            let mut listed = free.clone();
            listed.sort_unstable();
            if !(0..values.len() as u32).filter(is_reusable).eq(listed) {
                return Err(Error::custom("the free list does not name each vacant slot once"));
            }
            Ok(Self { len: values.iter().flatten().count(), values, generations, free, version: Default::default() })
        }
    }
}
