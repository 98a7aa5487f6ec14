//! Awake bodies that no constraint leads out of, with their constraints by colour.

use super::color::COLORS;
use super::{Color, ConstraintKind, Islands, LISTS, Member};
use crate::Method;
use scruff_math::clone_in_place;

/// The bodies and constraints of a group whose rows still fit in a core's own cache.
pub(crate) const GROUP_WORK: usize = 640;

/// A constraint in a colour's list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Entry {
    pub id: u32,
    pub bodies: [u32; 2],
    /// Only entries with the same layout share a batch.
    pub layout: u32,
}

clone_in_place! {
    #[derive(Debug, Default)]
    pub(crate) struct Group {
        pub bodies: Vec<u32>,
        /// By kind and then by colour; empty until the first constraint comes.
        lists: Vec<Vec<Entry>>,
        pub counts: [usize; 3],
        /// By kind, a bit for each list that has entries.
        used: [u64; 3],
        /// Whether joints have come or gone since they were sorted by layout.
        pub joints_unsorted: bool,
        /// By colour, the contacts that have come or gone since the list was in the order of its bodies.
        pub shuffles: [u32; COLORS],
        /// Whether a regrouping has just put its bodies in the order of their indices.
        pub is_redrawn: bool,
        pub islands: Islands,
        /// How many of its bodies take the plain method in this step, and a bit for each method of the others.
        pub plain_bodies: usize,
        pub methods: u8,
    }
}

impl Group {
    pub fn work(&self) -> usize {
        self.bodies.len() + self.counts.iter().sum::<usize>()
    }

    /// Whether it is too large a part of `total_work` to leave to one of `threads`.
    pub fn is_shared(&self, total_work: usize, threads: usize) -> bool {
        self.work() > GROUP_WORK && self.work() * 2 * threads > total_work
    }

    /// How many groups are worth handing to another thread, if all have `total_work`.
    pub fn grain(total_work: usize) -> usize {
        if total_work > GROUP_WORK { 1 } else { usize::MAX }
    }

    /// Whether a body that wakes should start another. It leaves room for the constraints to come.
    pub fn is_full(&self) -> bool {
        self.bodies.len() >= GROUP_WORK / 4
    }

    pub fn list(&self, kind: ConstraintKind, color: Color) -> &[Entry] {
        self.lists.get(kind as usize * LISTS + color.index()).map_or(&[], Vec::as_slice)
    }

    pub fn list_mut(&mut self, kind: ConstraintKind, color: Color) -> &mut Vec<Entry> {
        &mut self.lists_mut(kind)[color.index()]
    }

    /// By colour.
    #[inline]
    pub fn lists_mut(&mut self, kind: ConstraintKind) -> &mut [Vec<Entry>] {
        if self.lists.is_empty() {
            self.lists.resize(ConstraintKind::ALL.len() * LISTS, Vec::new());
        }
        &mut self.lists[kind as usize * LISTS..][..LISTS]
    }

    /// The colours in which some of `kinds` has entries, in order.
    pub fn colors(&self, kinds: &[ConstraintKind]) -> impl Iterator<Item = Color> + use<> {
        let mut left = kinds.iter().fold(0, |used, &kind| used | self.used[kind as usize]);
        std::iter::from_fn(move || {
            let color = (left != 0).then(|| Color(left.trailing_zeros() as u8));
            left &= left.wrapping_sub(1);
            color
        })
    }

    /// Gives the entry's place.
    pub fn push(&mut self, kind: ConstraintKind, color: Color, entry: Entry) -> u32 {
        self.counts[kind as usize] += 1;
        self.used[kind as usize] |= 1 << color.0;
        self.note_shuffle(kind, color);
        let list = self.list_mut(kind, color);
        list.push(entry);
        list.len() as u32 - 1
    }

    /// Gives the constraint that took its place.
    pub fn remove(&mut self, kind: ConstraintKind, color: Color, place: u32) -> Option<u32> {
        self.counts[kind as usize] -= 1;
        self.note_shuffle(kind, color);
        let list = self.list_mut(kind, color);
        list.swap_remove(place as usize);
        let moved = list.get(place as usize).map(|entry| entry.id);
        if list.is_empty() {
            self.used[kind as usize] &= !(1 << color.0);
        }
        moved
    }

    #[inline]
    fn note_shuffle(&mut self, kind: ConstraintKind, color: Color) {
        self.islands.is_current = false;
        self.joints_unsorted |= kind == ConstraintKind::Joint;
        if let Some(shuffles) = self.shuffles.get_mut(color.index()).filter(|_| kind == ConstraintKind::Contact) {
            *shuffles = shuffles.saturating_add(1);
        }
    }

    pub fn for_constraints(&self, mut visit: impl FnMut(ConstraintKind, Color, Entry)) {
        for kind in ConstraintKind::ALL {
            for color in self.colors(&[kind]) {
                self.list(kind, color).iter().for_each(|&entry| visit(kind, color, entry));
            }
        }
    }

    pub fn clear_constraints(&mut self) {
        for kind in ConstraintKind::ALL {
            self.colors(&[kind]).for_each(|color| self.list_mut(kind, color).clear());
        }
        (self.counts, self.used, self.islands.is_current) = Default::default();
    }

    /// Whether one of its bodies takes `method` in this step.
    pub fn has(&self, method: Method) -> bool {
        if method == Method::PLAIN { self.plain_bodies > 0 } else { self.methods & method.bit() != 0 }
    }

    /// Becomes `source` with only the constraints that take the plain method. All bodies stay, and so keep their slots.
    pub fn copy_plain_part(&mut self, source: &Self, members: &[Member]) {
        self.bodies.clone_from(&source.bodies);
        self.methods = source.methods;
        self.clear_constraints();
        self.add_constraints_of(source, Method::PLAIN, members);
    }

    /// Appends those of the constraints of `source` that take `method`.
    pub fn add_constraints_of(&mut self, source: &Self, method: Method, members: &[Member]) {
        let takes_method = |entry: &&Entry| {
            let second = &members[entry.bodies[1] as usize];
            method == if second.dynamic { second.method } else { members[entry.bodies[0] as usize].method }
        };
        for kind in ConstraintKind::ALL {
            for color in source.colors(&[kind]) {
                let list = self.list_mut(kind, color);
                let before = list.len();
                list.extend(source.list(kind, color).iter().filter(takes_method));
                let added = list.len() - before;
                self.counts[kind as usize] += added;
                self.used[kind as usize] |= u64::from(added > 0) << color.0;
            }
        }
    }
}
