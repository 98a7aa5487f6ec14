//! Which thing in the world each thing in the scene became.

use scruff_world::{BodyId, CompoundId, GroupId, JointId, ShapeId};
use std::collections::HashMap;

/// The sorts of thing that a scene names. Each sort has its own names, and is numbered from 0 in file order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Sort {
    Body,
    Shape,
    Joint,
    Group,
    Compound,
}

impl Sort {
    pub const ALL: [Self; 5] = [Self::Body, Self::Shape, Self::Joint, Self::Group, Self::Compound];

    pub const fn noun(self) -> &'static str {
        ["body", "shape", "joint", "group", "compound"][self as usize]
    }
}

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

/// Maps the numbers of things in the scene to ids, and back. Removed things stay in it, since events still name them.
#[derive(Debug)]
pub(crate) struct Ids {
    /// `None` until the thing is added.
    by_number: [Vec<Option<u64>>; 5],
    numbers: [HashMap<u64, usize>; 5],
}

impl Ids {
    pub fn new(count: impl Fn(Sort) -> usize) -> Self {
        Self {
            by_number: Sort::ALL.map(|sort| vec![None; count(sort)]),
            numbers: Sort::ALL.map(|sort| HashMap::with_capacity(count(sort))),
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

/// The names under which a world's things are exported.
#[derive(Default)]
pub(crate) struct Labels(pub HashMap<(Sort, u64), String>);

impl Labels {
    pub fn get<I: Id>(&self, id: I) -> Option<&str> {
        self.0.get(&(I::SORT, id.bits())).map(String::as_str)
    }

    /// Its label, or else a name made from its id.
    pub fn name<I: Id>(&self, id: I) -> String {
        self.get(id).map_or_else(|| format!("{}{}", I::SORT.noun(), id.bits()), str::to_owned)
    }
}
