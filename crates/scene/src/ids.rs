//! Which thing in the world each thing in the scene became.

use crate::names::{Names, Sort};
use scruff_world::{BodyId, CompoundId, GroupId, JointId, ShapeId};
use std::collections::HashMap;

/// The id of a thing of some sort.
pub(crate) trait Id: Copy {
    const SORT: Sort;
    fn bits(self) -> u64;
    fn with_bits(bits: u64) -> Self;
}

macro_rules! id {
    ($($id:ident: $sort:ident),*) => {$(
        impl Id for $id {
            const SORT: Sort = Sort::$sort;

            fn bits(self) -> u64 {
                self.to_bits()
            }

            fn with_bits(bits: u64) -> Self {
                Self::from_bits(bits)
            }
        }
    )*};
}
id!(BodyId: Body, ShapeId: Shape, JointId: Joint, GroupId: Group, CompoundId: Compound);

/// Ids outlast what they stood for, since events still name what has been removed.
#[derive(Debug)]
pub(crate) struct Ids {
    /// `None` until the thing is added.
    by_number: [Vec<Option<u64>>; 5],
    numbers: [HashMap<u64, usize>; 5],
}

impl Ids {
    pub fn new(names: &Names) -> Self {
        Self {
            by_number: Sort::ALL.map(|sort| vec![None; names[sort].len()]),
            numbers: Sort::ALL.map(|sort| HashMap::with_capacity(names[sort].len())),
        }
    }

    pub fn insert<I: Id>(&mut self, number: usize, id: I) {
        self.insert_bits(I::SORT, number, id.bits());
    }

    pub fn insert_bits(&mut self, sort: Sort, number: usize, bits: u64) {
        self.by_number[sort as usize][number] = Some(bits);
        self.numbers[sort as usize].insert(bits, number);
    }

    pub fn bits(&self, sort: Sort) -> &[Option<u64>] {
        &self.by_number[sort as usize]
    }

    pub fn get<I: Id>(&self, number: usize) -> Option<I> {
        self.bits(I::SORT)[number].map(I::with_bits)
    }

    /// About how much memory these tables fill.
    pub fn bytes(&self) -> usize {
        let lists = self.by_number.iter().map(|list| size_of_val(&list[..]));
        lists.chain(self.numbers.iter().map(|map| map.capacity() * size_of::<(u64, usize)>())).sum()
    }

    /// Its number in the scene, if it is the scene's.
    pub fn number<I: Id>(&self, id: I) -> Option<usize> {
        self.numbers[I::SORT as usize].get(&id.bits()).copied()
    }
}
