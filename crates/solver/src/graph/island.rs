//! Islands: the dynamic bodies that constraints connect. Unlike groups, they follow from the constraints alone, so a
//! choice that is made for an island may reach the result.

use super::{ConstraintKind, Entry, Graph, Group, Member, RESERVED_SLOTS};
use crate::Method;
use scruff_math::clone_in_place;
use scruff_tasks::{PerWorker, Scheduler};
use std::hint::select_unpredictable;
use std::ops::Range;

/// An island's constraints, times its refinement, stay within this.
pub(crate) const MAX_ISLAND_WORK: usize = 16_384;

/// An island with more loops than this is a pile or a net that can afford only the plain method.
const MAX_LOOPS: u32 = MAX_ISLAND_WORK as u32 / 4;

/// The most bodies in a small island, whose every impact is worth solving exactly.
pub const SMALL_ISLAND: usize = 16;

/// The most contacts in one.
pub const SMALL_ISLAND_CONTACTS: usize = 40;

/// The size and shape of an island.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Outline {
    first_body: u32,
    pub bodies: u32,
    /// By kind.
    pub constraints: [u32; 3],
    /// The constraints between its own bodies.
    bonds: u32,
    /// The loops that joints close alone.
    pub joint_loops: u32,
    /// The most bodies that joints connect alone.
    pub largest_mechanism: u32,
}

clone_in_place! {
    /// A group's islands, but for lone bodies and those with too many loops.
    #[derive(Debug, Default)]
    pub(crate) struct Islands {
        /// Whether no constraint has come or gone since they were found.
        pub is_current: bool,
        pub outlines: Vec<Outline>,
        /// Island by island, in no order.
        bodies: Vec<u32>,
    }
}

/// A union-find over a group's bodies, by their places in it.
#[derive(Debug, Default)]
pub(crate) struct IslandSearch {
    parents: Vec<u32>,
    /// Of what has been counted at each body.
    outlines: Vec<Outline>,
}

impl Outline {
    pub fn is_small(&self) -> bool {
        self.bodies as usize <= SMALL_ISLAND
            && self.constraints[ConstraintKind::Contact as usize] as usize <= SMALL_ISLAND_CONTACTS
    }

    pub fn constraint_count(&self) -> usize {
        self.constraints.iter().sum::<u32>() as usize
    }

    /// Its bonds beyond those of a tree.
    fn loops(&self) -> u32 {
        self.bonds + 1 - self.bodies
    }

    fn places(&self) -> Range<usize> {
        self.first_body as usize..(self.first_body + self.bodies) as usize
    }
}

impl Islands {
    pub fn bodies(&self, outline: &Outline) -> &[u32] {
        &self.bodies[outline.places()]
    }
}

impl Member {
    /// Whether it has no linked constraint.
    #[inline(always)]
    pub fn is_free(&self) -> bool {
        self.colors == [0; 2]
    }

    /// Its place among its group's bodies, if it is awake and dynamic.
    #[inline(always)]
    pub fn dynamic_place(&self) -> Option<u32> {
        self.dynamic.then(|| self.slot - RESERVED_SLOTS as u32)
    }
}

impl Graph {
    /// Brings each group's islands up to date.
    pub(crate) fn find_islands(&mut self, scheduler: &mut Scheduler, searches: &mut PerWorker<IslandSearch>) {
        let (grain, members) = (self.group_grain(), &self.members);
        scheduler.for_chunks_with(&mut self.groups, grain, searches, |_, groups, search| {
            groups.iter_mut().for_each(|group| search.refresh(group, members));
        });
    }

    /// Of the awake bodies, just these have a method other than the plain one. Each also says if it is limp.
    pub(crate) fn assign_methods(&mut self, chosen: &[(u32, Method, bool)]) {
        for group in &mut self.groups {
            (group.methods, group.plain_bodies) = (0, group.bodies.len());
            for &body in &group.bodies {
                let member = &mut self.members[body as usize];
                (member.method, member.request, member.is_crowded) = (Method::PLAIN, Method::PLAIN, !member.is_free());
                member.is_limp = false;
            }
            for outline in group.islands.outlines.iter().filter(|outline| outline.is_small()) {
                group.islands.bodies(outline).iter().for_each(|&body| self.members[body as usize].is_crowded = false);
            }
        }
        for &(body, method, is_limp) in chosen {
            let member = &mut self.members[body as usize];
            (member.method, member.is_limp) = (method, is_limp);
            let group = &mut self.groups[member.group as usize];
            group.methods |= method.bit();
            group.plain_bodies -= 1;
        }
    }

    pub(crate) fn request_method(&mut self, body: u32, method: Method) {
        let member = &mut self.members[body as usize];
        member.request = member.request.max(method);
    }

    pub(crate) fn set_method(&mut self, body: u32, method: Method) {
        self.members[body as usize].method = method;
    }
}

impl IslandSearch {
    fn refresh(&mut self, group: &mut Group, members: &[Member]) {
        if std::mem::replace(&mut group.islands.is_current, true) {
            return;
        }
        self.parents.clear();
        self.parents.extend(0..group.bodies.len() as u32);
        self.outlines.clear();
        self.outlines.resize(group.bodies.len(), Outline { bodies: 1, largest_mechanism: 1, ..Outline::default() });
        for kind in ConstraintKind::ALL {
            for color in group.colors(&[kind]) {
                group.list(kind, color).iter().for_each(|entry| self.connect(kind, entry, members));
            }
            // Joints come first, and what they connect alone is a mechanism.
            if kind == ConstraintKind::Joint && group.counts[kind as usize] > 0 {
                self.sum_up(|mechanism| {
                    mechanism.largest_mechanism = mechanism.bodies;
                    mechanism.joint_loops = mechanism.loops();
                });
            }
        }
        self.sum_up(|_| ());
        self.list(&group.bodies, &mut group.islands);
    }

    /// Counts a constraint at one of its bodies, and unites those.
    #[inline(always)]
    fn connect(&mut self, kind: ConstraintKind, entry: &Entry, members: &[Member]) {
        let [first, second] = entry.bodies.map(|body| &members[body as usize]);
        let slot = |own: &Member, other: &Member| select_unpredictable(own.dynamic, own.slot, other.slot);
        let places = [slot(first, second), slot(second, first)].map(|slot| slot - RESERVED_SLOTS as u32);
        let outline = &mut self.outlines[places[1] as usize];
        outline.constraints[kind as usize] += 1;
        outline.bonds += u32::from(first.dynamic & second.dynamic);
        unite(&mut self.parents, places);
    }

    /// Moves what each body has counted to its root, whose outline then gets `finish`.
    fn sum_up(&mut self, finish: impl Fn(&mut Outline)) {
        // A body's parent comes before it, so one pass leaves each with its root.
        for place in 0..self.parents.len() {
            let root = self.parents[self.parents[place] as usize];
            self.parents[place] = root;
            if root as usize != place {
                let (other, own) = (std::mem::take(&mut self.outlines[place]), &mut self.outlines[root as usize]);
                own.bodies += other.bodies;
                (0..3).for_each(|kind| own.constraints[kind] += other.constraints[kind]);
                own.bonds += other.bonds;
                own.joint_loops += other.joint_loops;
                own.largest_mechanism = own.largest_mechanism.max(other.largest_mechanism);
            }
        }
        self.outlines.iter_mut().filter(|outline| outline.bodies > 0).for_each(finish);
    }

    /// A root is its island's first body, and so is met before the others.
    fn list(&mut self, bodies: &[u32], islands: &mut Islands) {
        islands.outlines.clear();
        islands.bodies.clear();
        for ((place, &body), &root) in (0..).zip(bodies).zip(&self.parents) {
            let outline = &mut self.outlines[root as usize];
            if outline.loops() > MAX_LOOPS || outline.constraints == [0; 3] {
                continue;
            }
            if root == place {
                outline.first_body = islands.bodies.len() as u32;
                islands.bodies.resize(outline.places().end, 0);
                islands.outlines.push(*outline);
            }
            // From here on it is where the island's next body goes.
            islands.bodies[outline.first_body as usize] = body;
            outline.first_body += 1;
        }
    }
}

/// Unites two sets, by Rem's algorithm. It climbs only until their paths meet, and keeps each parent before its child.
#[inline(always)]
pub(super) fn unite(parents: &mut [u32], [mut first, mut second]: [u32; 2]) {
    loop {
        let (above_first, above_second) = (parents[first as usize], parents[second as usize]);
        if above_first == above_second {
            return;
        }
        let is_later = above_first > above_second;
        let (later, earlier) = select_unpredictable(is_later, (first, second), (second, first));
        parents[later as usize] = above_first.min(above_second);
        (first, second) = (above_first.max(above_second), earlier);
    }
}

/// The root of `place` in a union-find, which it flattens on the way.
#[inline(always)]
pub(super) fn root(parents: &mut [u32], mut place: u32) -> u32 {
    while parents[place as usize] != place {
        let grandparent = parents[parents[place as usize] as usize];
        parents[place as usize] = grandparent;
        place = grandparent;
    }
    place
}
