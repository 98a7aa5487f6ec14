//! The small pieces of the description. Reading them never changes a bit.

use super::{Checked, ensure};
use crate::base::{Dim, SmallSet, Tag, Tags};
use scruff_arena::Arena;
use scruff_math::prelude::*;
use scruff_math::{Pose, Rot, Vect};
use serde::{Deserialize, Serialize};

/// Things by slot, with every slot's generation and the order in which vacant ones will be used. The boxes keep a
/// long run of vacant slots small until it has been checked.
pub(super) type Slots<T> = Arena<Box<T>>;

/// A vector or a spin, filled up with zeros.
pub(super) type Triple = [f32; 3];

/// How far from 1 the square of a rotation's length may have drifted.
const UNIT_TOLERANCE: f32 = 1e-3;

/// Farther than the fastest body gets in a billion of the longest steps (m), and near enough to aim at in the shortest.
const FARTHEST: f32 = 1e24;

pub(super) fn padded<const N: usize>(vector: impl Linear<f32>) -> [f32; N] {
    std::array::from_fn(|axis| vector.as_ref().get(axis).copied().unwrap_or(0.0))
}

pub(super) fn vector<V: Linear<f32>, const N: usize>(numbers: [f32; N]) -> Checked<V> {
    finite(&numbers)?;
    Ok(V::from_fn(|axis| numbers[axis]))
}

pub(super) fn rotation<D: Dim>(parts: [f32; 4]) -> Checked<Rot<D>> {
    let rotation = Rot::<D>::from_parts(vector(parts)?);
    ensure((rotation.parts().length_squared() - 1.0).abs() < UNIT_TOLERANCE, "a rotation is not of unit length")?;
    Ok(rotation)
}

pub(super) fn finite(numbers: &[f32]) -> Checked {
    ensure(numbers.iter().all(|number| number.is_finite()), "a number is not finite")
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct SavedPose {
    position: Triple,
    /// `[cos, sin, 0, 0]`, or a quaternion's `[x, y, z, w]`.
    rotation: [f32; 4],
}

impl SavedPose {
    pub fn of<D: Dim>(pose: Pose<D>) -> Self {
        Self { position: padded(pose.position), rotation: padded(pose.rotation.parts()) }
    }

    pub fn read<D: Dim>(self) -> Checked<Pose<D>> {
        let pose = Pose::<D>::new(vector(self.position)?, rotation::<D>(self.rotation)?);
        ensure(pose.position.abs().greatest() <= FARTHEST, "a position is out of range")?;
        Ok(pose)
    }
}

/// What users put on a thing to know it by.
#[derive(Serialize, Deserialize)]
pub(super) struct SavedLabels {
    /// The built-in tags are 0 to 3, and the user's follow.
    tags: Vec<u32>,
    pub user_data: u64,
}

impl SavedLabels {
    pub fn of(tags: &Tags, user_data: u64) -> Self {
        Self { tags: tags.0.to_vec(), user_data }
    }

    pub fn tags(&self) -> Checked<Tags> {
        let mut sorted = self.tags.clone();
        sorted.sort_unstable();
        ensure(sorted.is_sorted_by(|a, b| a < b), "a tag is repeated")?;
        ensure(sorted.last().is_none_or(|&last| Tag(last) <= Tag::new(u16::MAX)), "a tag is out of range")?;
        Ok(Tags(small_set(&self.tags)))
    }
}

pub(super) fn small_set<const INLINE: usize>(items: &[u32]) -> SmallSet<INLINE> {
    let mut small_set = SmallSet::default();
    items.iter().for_each(|&item| small_set.push(item));
    small_set
}

/// Checks that a slot is in use.
pub(super) fn existing<T>(arena: &Arena<T>, slot: u32) -> Checked<u32> {
    ensure(arena.try_at(slot).is_some(), "it refers to something that does not exist")?;
    Ok(slot)
}

/// The slots that are in use.
pub(super) fn slots_of<T>(arena: &Arena<T>) -> Vec<u32> {
    arena.iter().map(|(key, _)| key.index).collect()
}

/// Declares the saved form of an enum, so that the order of the engine's own variants never reaches a file.
macro_rules! saved_enum {
    ($saved:ident for $own:ident: $($variant:ident)*) => {
        #[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
        pub(super) enum $saved {
            $($variant,)*
        }

        impl $saved {
            pub fn of(own: $own) -> Self {
                match own {
                    $($own::$variant => Self::$variant,)*
                }
            }

            pub fn read(self) -> $own {
                match self {
                    $(Self::$variant => $own::$variant,)*
                }
            }
        }
    };
}
pub(super) use saved_enum;

/// As [`vector`], in the type that users see.
pub(super) fn point<D: Dim>(numbers: Triple) -> Checked<D::Point> {
    vector::<Vect<D>, 3>(numbers).map(Into::into)
}
