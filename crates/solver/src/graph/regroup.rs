//! Upkeep of the layout: merging groups, drawing them anew, and ordering their lists.

use super::{Color, ConstraintKind, Entry, GROUP_WORK, Graph, Group, RESERVED_SLOTS};

/// Steps between regroupings while the graph keeps changing. One costs about a third of a step.
const INTERVAL: u32 = 64;

/// When to regroup, and the buffers to do it with.
#[derive(Debug, Default)]
pub(super) struct Regrouping {
    /// The changes before this step, and those in it.
    changes: [usize; 2],
    steps_waited: u32,
    demanded: bool,
    bodies: Vec<u32>,

    sorted: Vec<(ConstraintKind, Color, Entry)>,
    /// For each awake body, by its place in `bodies`.
    parents: Vec<u32>,
    tallies: Vec<u32>,
    levels: Vec<(u32, Entry)>,
}

impl Clone for Regrouping {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        (self.changes, self.steps_waited, self.demanded) = (source.changes, source.steps_waited, source.demanded);
    }
}

impl Regrouping {
    pub fn note_change(&mut self) {
        self.changes[1] += 1;
    }

    pub fn demand(&mut self) {
        self.demanded = true;
    }

    fn root(&mut self, place: u32) -> u32 {
        super::island::root(&mut self.parents, place)
    }
}

impl Graph {
    /// Readies the layout for a step.
    pub(crate) fn tidy(&mut self) {
        let work = self.work();
        let Regrouping { changes: [changes, recent], steps_waited, demanded, .. } = &mut self.regrouping;
        let is_mostly_new = 2 * *recent > work;
        *changes += std::mem::take(recent);
        *steps_waited += u32::from(*changes > 0);
        let overdue = *steps_waited >= INTERVAL || (*steps_waited >= INTERVAL / 8 && *changes > 2 * work);
        if *demanded || ((overdue || is_mostly_new) && (work > GROUP_WORK || self.groups.len() > 1)) {
            self.regroup();
        }
        for group in 0..self.groups.len() {
            if std::mem::take(&mut self.groups[group].joints_unsorted) {
                for color in self.groups[group].colors(&[ConstraintKind::Joint]) {
                    self.groups[group]
                        .list_mut(ConstraintKind::Joint, color)
                        .sort_unstable_by_key(|entry| (entry.layout, entry.id));
                    self.renumber(group, ConstraintKind::Joint, color);
                }
            }
            for kind in ConstraintKind::ALL {
                if self.groups[group].list(kind, Color::OVERFLOW).len() > 1 {
                    self.order_overflow(group, kind);
                }
            }
        }
    }

    /// Makes one group of two, and gives it.
    pub(super) fn merge(&mut self, first: u32, second: u32) -> u32 {
        if first == second {
            return first;
        }
        let first_is_larger = self.groups[first as usize].work() >= self.groups[second as usize].work();
        let (kept, emptied) = if first_is_larger { (first, second) } else { (second, first) };
        let mut source = std::mem::take(&mut self.groups[emptied as usize]);
        source.bodies.drain(..).for_each(|body| self.join(body, kept));
        source.for_constraints(|kind, color, entry| self.place(kept, kind, color, entry));
        source.clear_constraints();
        self.groups[emptied as usize] = source;
        kept
    }

    fn place(&mut self, group: u32, kind: ConstraintKind, color: Color, entry: Entry) {
        self.links_mut(kind)[entry.id as usize].place = self.groups[group as usize].push(kind, color, entry);
    }

    fn renumber(&mut self, group: usize, kind: ConstraintKind, color: Color) {
        let list = std::mem::take(self.groups[group].list_mut(kind, color));
        for (place, entry) in list.iter().enumerate() {
            self.links_mut(kind)[entry.id as usize].place = place as u32;
        }
        *self.groups[group].list_mut(kind, color) = list;
    }

    /// Finds the connected parts, packs them into groups, and puts each list in the order of its bodies.
    fn regroup(&mut self) {
        let mut work = std::mem::take(&mut self.regrouping);
        (work.changes, work.steps_waited, work.demanded) = ([0; 2], 0, false);
        self.groups.iter_mut().for_each(|group| work.bodies.append(&mut group.bodies));
        work.bodies.sort_unstable();
        for (place, &body) in work.bodies.iter().enumerate() {
            self.members[body as usize].slot = (RESERVED_SLOTS + place) as u32;
        }
        self.connect(&mut work);
        self.groups.iter_mut().for_each(Group::clear_constraints);
        self.pack(&mut work);
        for (kind, color, entry) in work.sorted.drain(..) {
            self.place(self.group_of(entry.bodies), kind, color, entry);
        }
        work.bodies.clear();
        self.groups.iter_mut().for_each(|group| group.is_redrawn = true);

        self.regrouping = work;
    }

    /// Unites the bodies of each constraint, and sorts the constraints by their first awake body.
    fn connect(&self, work: &mut Regrouping) {
        let places = |entry: &Entry| {
            let [first, second] = entry.bodies.map(|body| self.members[body as usize].slot);
            let (first, second) = (if first == 0 { second } else { first }, if second == 0 { first } else { second });
            [first.min(second), first.max(second)].map(|slot| slot - RESERVED_SLOTS as u32)
        };
        work.parents.clear();
        work.parents.extend(0..work.bodies.len() as u32);
        work.tallies.clear();
        work.tallies.resize(work.bodies.len() + 1, 0);
        for group in &self.groups {
            group.for_constraints(|_, _, entry| {
                let [first, second] = places(&entry);
                work.tallies[first as usize + 1] += 1;
                super::island::unite(&mut work.parents, [first, second]);
            });
        }
        for place in 0..work.bodies.len() {
            work.tallies[place + 1] += work.tallies[place];
        }
        let count = work.tallies[work.bodies.len()] as usize;
        work.sorted.resize(count, (ConstraintKind::Contact, Color::default(), Entry::default()));
        for group in &self.groups {
            group.for_constraints(|kind, color, entry| {
                let next = &mut work.tallies[places(&entry)[0] as usize];
                work.sorted[*next as usize] = (kind, color, entry);
                *next += 1;
            });
        }
    }

    /// Fills groups with whole connected parts. A part's root is its first body.
    fn pack(&mut self, work: &mut Regrouping) {
        // `tallies` holds where each body's constraints end. Turn that into each part's work, kept at its root.
        for place in (1..work.bodies.len()).rev() {
            work.tallies[place] -= work.tallies[place - 1];
        }
        for place in 0..work.bodies.len() {
            let (root, own) = (work.root(place as u32) as usize, std::mem::take(&mut work.tallies[place]));
            work.tallies[root] += own + 1;
        }
        let (mut open, mut filled) = (0, 0);
        for place in 0..work.bodies.len() {
            let root = work.root(place as u32) as usize;
            let group = if root == place {
                let size = work.tallies[place] as usize;
                if filled > 0 && filled + size > GROUP_WORK {
                    (open, filled) = (open + 1, 0);
                }
                filled += size;
                open
            } else {
                self.members[work.bodies[root] as usize].group
            };
            if self.groups.len() <= group as usize {
                self.groups.push(Group::default());
            }
            self.join(work.bodies[place], group);
        }
        self.open_group = open;
    }

    /// The overflow is solved in order of rank. Sorting it into levels, each of which follows the last
    /// constraint on both its bodies, gives the same result and lets neighbours share a batch.
    fn order_overflow(&mut self, group: usize, kind: ConstraintKind) {
        let mut list = std::mem::take(self.groups[group].list_mut(kind, Color::OVERFLOW));
        let links = self.links(kind);
        list.sort_unstable_by_key(|entry| (links[entry.id as usize].rank, entry.id));

        let Regrouping { tallies: reached, levels, .. } = &mut self.regrouping;
        reached.clear();
        reached.resize(RESERVED_SLOTS + self.groups[group].bodies.len(), 0);
        levels.extend(list.drain(..).map(|entry| {
            let slots = entry
                .bodies
                .map(|body| self.members[body as usize])
                .map(|member| member.slot as usize * usize::from(member.dynamic));
            let level = 1 + reached[slots[0]].max(reached[slots[1]]);
            (reached[slots[0]], reached[slots[1]], reached[0]) = (level, level, 0);
            (level, entry)
        }));
        levels.sort_unstable_by_key(|(level, entry)| (*level, entry.layout, entry.id));
        list.extend(levels.drain(..).map(|(_, entry)| entry));
        *self.groups[group].list_mut(kind, Color::OVERFLOW) = list;
        self.renumber(group, kind, Color::OVERFLOW);
    }
}
