//! Islands: the dynamic bodies that constraints connect. Unlike groups, they follow from the constraints alone, so a
//! choice that is made for an island may reach the result.

use super::{ConstraintKind, Graph, Group, Member, RESERVED_SLOTS};
use crate::Method;
use scruff_math::clone_in_place;
use scruff_tasks::{PerWorker, Scheduler};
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
    /// The constraints between its own bodies, beyond those of a tree.
    loops: u32,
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
    /// Kept at each root.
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
        // Joints come first.
        group.for_constraints(|kind, _, entry| {
            self.connect(kind, entry.bodies.map(|body| members[body as usize].dynamic_place()));
        });
        self.list(&group.bodies, &mut group.islands);
    }

    #[inline(always)]
    fn connect(&mut self, kind: ConstraintKind, places: [Option<u32>; 2]) {
        let is_joint = kind == ConstraintKind::Joint;
        let root = match places.map(|place| place.map(|place| root(&mut self.parents, place) as usize)) {
            [Some(first), Some(second)] if first == second => {
                self.outlines[first].loops += 1;
                self.outlines[first].joint_loops += u32::from(is_joint);
                first
            }
            [Some(first), Some(second)] => self.unite(first.min(second), first.max(second), is_joint),
            [Some(only), None] | [None, Some(only)] => only,
            [None, None] => return,
        };
        self.outlines[root].constraints[kind as usize] += 1;
    }

    #[inline(always)]
    fn unite(&mut self, kept: usize, merged: usize, by_joint: bool) -> usize {
        self.parents[merged] = kept as u32;
        let (other, own) = (self.outlines[merged], &mut self.outlines[kept]);
        own.bodies += other.bodies;
        (0..3).for_each(|kind| own.constraints[kind] += other.constraints[kind]);
        own.loops += other.loops;
        own.joint_loops += other.joint_loops;
        own.largest_mechanism = if by_joint { own.bodies } else { own.largest_mechanism.max(other.largest_mechanism) };
        kept
    }

    /// A root is its island's first body, and so is met before the others.
    fn list(&mut self, bodies: &[u32], islands: &mut Islands) {
        islands.outlines.clear();
        islands.bodies.clear();
        for (place, &body) in (0..).zip(bodies) {
            let root = root(&mut self.parents, place);
            let outline = &mut self.outlines[root as usize];
            if outline.loops > MAX_LOOPS || outline.constraints == [0; 3] {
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
