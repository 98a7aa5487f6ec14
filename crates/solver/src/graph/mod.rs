//! Which bodies and constraints are awake, in what order they are solved, and which can be solved apart.
//!
//! A constraint keeps the *colour* that it gets when it is linked. That is state, and decides results.
//! *Groups* are only layout: sets of awake bodies that no constraint leads out of. They merge as constraints
//! come, and are drawn anew now and then.

mod color;
mod group;
mod island;
mod locality;
mod refined;
mod regroup;
mod validate;

pub use color::Color;
pub(crate) use color::LISTS;
pub(crate) use group::{Entry, GROUP_WORK, Group};
pub(crate) use island::{IslandSearch, Islands, MAX_ISLAND_WORK, Outline};
pub use island::{SMALL_ISLAND, SMALL_ISLAND_CONTACTS};
pub(crate) use locality::Sorting;
pub(crate) use refined::RefinedGroups;

use crate::Method;
use regroup::Regrouping;
use scruff_math::{LANES, clone_in_place, prefetch_item};

/// The kinds of constraint. Each has its own indices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConstraintKind {
    /// An index into `Solver::joints`.
    Joint,
    /// An index into `Solver::contacts`.
    Contact,
    /// An index into `Solver::immersions`.
    Fluid,
}

impl ConstraintKind {
    const ALL: [Self; 3] = [Self::Joint, Self::Contact, Self::Fluid];

    /// Fluids have passes of their own, and so colours of their own.
    fn palette(self) -> usize {
        usize::from(self == Self::Fluid)
    }
}

/// A constraint's place in the solving order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Seat {
    /// Its colour.
    pub color: Color,
    /// Its rank in the overflow, if it got no colour.
    pub rank: u64,
}

/// The slots before a group's first body. Slot 0 stands for every body that is not awake.
pub(crate) const RESERVED_SLOTS: usize = LANES;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Member {
    /// Its place in its group's tables; 0 unless it is awake.
    pub slot: u32,
    group: u32,
    /// For each palette, the colours of its constraints.
    colors: [u32; 2],
    /// Whether it is both awake and dynamic.
    pub dynamic: bool,
    /// That of its last step. It is state, and lasts through sleep.
    pub method: Method,
    /// The least method that its next step is to have.
    pub request: Method,
    /// Whether its island was more than a small one, just after a step.
    pub is_crowded: bool,
    /// Likewise, whether that was a limp figure on the ground, which the direct solver took.
    pub is_limp: bool,
    /// How many of its joints are linked, if it is dynamic. It wraps round.
    pub joints: u16,
}

#[derive(Clone, Copy, Debug, Default)]
struct Link {
    linked: bool,
    color: Color,
    /// Its place in its colour's list.
    place: u32,
    bodies: [u32; 2],
    rank: u64,
}

clone_in_place! {
    /// The awake bodies and the constraints between them.
    #[derive(Debug, Default)]
    pub struct Graph {
        members: Vec<Member>,
        joint_links: Vec<Link>,
        contact_links: Vec<Link>,
        fluid_links: Vec<Link>,
        groups: Vec<Group>,
        /// The group that bodies join as they wake.
        open_group: u32,
        next_rank: u64,
        regrouping: Regrouping,
    }
}

impl Graph {
    /// Makes room for bodies up to this count. They start out not awake.
    pub fn reserve_bodies(&mut self, count: usize) {
        if self.members.len() < count {
            self.members.resize(count, Member::default());
        }
    }

    /// Has `body` take part in steps. A dynamic one must have no linked constraint.
    pub fn wake(&mut self, body: u32, dynamic: bool) {
        if self.groups.get(self.open_group as usize).is_none_or(Group::is_full) {
            self.open_group = self.empty_group();
        }
        self.members[body as usize].dynamic = dynamic;
        self.join(body, self.open_group);
        self.regrouping.note_change();
        if !dynamic {
            // Its constraints may be linked already, in any groups.
            self.regrouping.demand();
        }
    }

    /// Leaves `body` out of steps. A dynamic one must have no linked constraint.
    pub fn rest(&mut self, body: u32) {
        let Member { slot, group, method, .. } = self.members[body as usize];
        self.members[body as usize] = Member { method, ..Member::default() };
        let Some(place) = (slot as usize).checked_sub(RESERVED_SLOTS) else { return };
        let bodies = &mut self.groups[group as usize].bodies;
        bodies.swap_remove(place);
        if let Some(&moved) = bodies.get(place) {
            self.members[moved as usize].slot = slot;
        }
        self.regrouping.note_change();
    }

    /// Has a constraint take part in steps. One of its bodies must be dynamic, and each that is must be awake.
    /// `layout` is a joint's, or else 0. The order of these calls decides the order of solving.
    #[inline]
    pub fn link(&mut self, kind: ConstraintKind, id: u32, bodies: [u32; 2], layout: u32) {
        let color =
            Color::choose(self.taken(kind, bodies), bodies.iter().all(|&body| self.members[body as usize].dynamic));
        self.link_at(kind, id, bodies, layout, Seat { color, rank: self.next_rank });
    }

    /// As [`Graph::link`], at a seat from [`Graph::seat`]. A colour that is taken becomes the overflow.
    pub fn link_at(&mut self, kind: ConstraintKind, id: u32, bodies: [u32; 2], layout: u32, seat: Seat) {
        let color = seat.color.unless_taken(self.taken(kind, bodies));
        self.next_rank = self.next_rank.max(seat.rank.saturating_add(1));
        let [first, second] = bodies.map(|body| {
            let member = &mut self.members[body as usize];
            member.colors[kind.palette()] |= if member.dynamic { color.bit() } else { 0 };
            member.joints = member.joints.wrapping_add((member.dynamic && kind == ConstraintKind::Joint).into());
            *member
        });
        let group = match (first.slot, second.slot) {
            (0, _) => second.group,
            (_, 0) => first.group,
            _ => self.merge(first.group, second.group),
        };
        let place = self.groups[group as usize].push(kind, color, Entry { id, bodies, layout });
        let links = self.links_mut(kind);
        if links.len() <= id as usize {
            links.resize(id as usize + 1, Link::default());
        }
        links[id as usize] = Link { linked: true, color, place, bodies, rank: seat.rank };
        self.regrouping.note_change();
    }

    /// Leaves a constraint out of steps, if it was in them.
    pub fn unlink(&mut self, kind: ConstraintKind, id: u32) {
        let Some(link) = self.links_mut(kind).get_mut(id as usize).filter(|link| link.linked) else { return };
        let Link { color, place, bodies, .. } = std::mem::take(link);
        for body in bodies {
            let member = &mut self.members[body as usize];
            member.colors[kind.palette()] &= !color.bit();
            member.joints = member.joints.wrapping_sub((member.dynamic && kind == ConstraintKind::Joint).into());
        }
        let group = self.group_of(bodies);
        if let Some(moved) = self.groups[group as usize].remove(kind, color, place) {
            self.links_mut(kind)[moved as usize].place = place;
        }
        self.regrouping.note_change();
    }

    /// Asks the cache for what linking or unlinking a constraint reads. The indices need not be valid.
    #[inline]
    pub fn prefetch(&self, kind: ConstraintKind, id: u32, bodies: [u32; 2]) {
        prefetch_item(self.links(kind).as_ptr(), id);
        bodies.into_iter().for_each(|body| prefetch_item(self.members.as_ptr(), body));
    }

    /// A constraint's seat, if it is linked.
    #[inline]
    pub fn seat(&self, kind: ConstraintKind, id: u32) -> Option<Seat> {
        let link = self.links(kind).get(id as usize).filter(|link| link.linked)?;
        Some(Seat { color: link.color, rank: link.rank })
    }

    /// How many constraints of a kind are linked.
    pub fn count(&self, kind: ConstraintKind) -> usize {
        self.groups.iter().map(|group| group.counts[kind as usize]).sum()
    }

    pub(crate) fn work(&self) -> usize {
        self.groups.iter().map(Group::work).sum()
    }

    /// The groups that are worth handing to another thread.
    pub(crate) fn group_grain(&self) -> usize {
        Group::grain(self.work())
    }

    pub(crate) fn groups(&self) -> &[Group] {
        &self.groups
    }

    pub(crate) fn members(&self) -> &[Member] {
        &self.members
    }

    #[inline]
    fn links(&self, kind: ConstraintKind) -> &[Link] {
        [&self.joint_links, &self.contact_links, &self.fluid_links][kind as usize]
    }

    #[inline]
    fn links_mut(&mut self, kind: ConstraintKind) -> &mut Vec<Link> {
        match kind {
            ConstraintKind::Joint => &mut self.joint_links,
            ConstraintKind::Contact => &mut self.contact_links,
            ConstraintKind::Fluid => &mut self.fluid_links,
        }
    }

    #[inline]
    fn taken(&self, kind: ConstraintKind, bodies: [u32; 2]) -> u32 {
        bodies.iter().fold(0, |taken, &body| taken | self.members[body as usize].colors[kind.palette()])
    }

    /// The group of a constraint between `bodies`: that of a dynamic one.
    #[inline]
    fn group_of(&self, bodies: [u32; 2]) -> u32 {
        let [first, second] = bodies.map(|body| &self.members[body as usize]);
        if second.dynamic { second.group } else { first.group }
    }

    fn join(&mut self, body: u32, group: u32) {
        let (bodies, member) = (&mut self.groups[group as usize].bodies, &mut self.members[body as usize]);
        (member.group, member.slot) = (group, (RESERVED_SLOTS + bodies.len()) as u32);
        bodies.push(body);
    }

    fn empty_group(&mut self) -> u32 {
        let index = self.groups.iter().position(|group| group.bodies.is_empty()).unwrap_or(self.groups.len());
        if index == self.groups.len() {
            self.groups.push(Group::default());
        }
        index as u32
    }
}
