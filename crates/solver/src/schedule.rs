//! Cuts a group's lists into batches of up to eight, colour by colour.

use crate::JointLayout;
use crate::graph::{Color, ConstraintKind, Entry, Group, Member};
use crate::pair::Lanes;
use scruff_math::{LANES, Space};
use std::ops::Range;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Batch {
    /// Where its entries are in their list.
    start: u32,
    len: u32,
}

/// A count of each kind of row that joints have, or a place among each.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RowCounts {
    pub pivots: u32,
    pub joints: u32,
    pub axes: u32,
    pub drives: u32,
}

impl RowCounts {
    fn and<S: Space>(self, layout: JointLayout) -> Self {
        if layout.is_pivot::<S>() {
            return Self { pivots: self.pivots + 1, ..self };
        }
        let own_rows = layout.len() - if layout.has_point::<S>() { S::DIM } else { 0 };
        let (axes, drives) = (self.axes + own_rows as u32, self.drives + layout.drives() as u32);
        Self { joints: self.joints + 1, axes, drives, ..self }
    }
}

/// One colour's constraints of one kind, and all that kind's batches.
pub(crate) struct BatchList<'a> {
    pub color: Color,
    pub entries: &'a [Entry],
    pub batches: &'a [Batch],
    pub first_spare_slot: usize,
}

impl BatchList<'_> {
    /// Those of some batches, of which there must be one.
    #[inline(always)]
    pub fn entries_of(&self, batches: Range<usize>) -> &[Entry] {
        let (first, last) = (self.batches[batches.start], self.batches[batches.end - 1]);
        &self.entries[first.start as usize..(last.start + last.len) as usize]
    }

    #[inline(always)]
    pub fn lanes(&self, batch: usize) -> Lanes<'_> {
        let Batch { start, len } = self.batches[batch];
        Lanes {
            entries: &self.entries[start as usize..(start + len) as usize],
            rest: &self.entries[(start + len) as usize..],
            batch,
            spare_slot: (self.first_spare_slot + batch) as u32,
        }
    }
}

/// The batches of one colour.
#[derive(Clone, Debug)]
pub(crate) struct Stage {
    pub color: Color,
    /// By kind.
    pub batches: [Range<usize>; 3],
}

#[derive(Debug, Default)]
pub(crate) struct Schedule {
    /// By kind.
    pub batches: [Vec<Batch>; 3],
    pub stages: Vec<Stage>,
    pub fluid_stages: Vec<Stage>,
    /// Where the rows of each batch of joints start, and then where the last one's end.
    pub joint_rows: Vec<RowCounts>,
}

impl Schedule {
    pub fn plan<S: Space>(&mut self, group: &Group, members: &[Member]) {
        self.batches.iter_mut().for_each(Vec::clear);
        self.stages.clear();
        self.fluid_stages.clear();
        self.joint_rows.clear();
        self.joint_rows.push(RowCounts::default());
        for color in group.colors(&[ConstraintKind::Joint, ConstraintKind::Contact]) {
            let [joints, contacts] =
                [ConstraintKind::Joint, ConstraintKind::Contact].map(|kind| self.cut::<S>(group, kind, color, members));
            self.stages.push(Stage { color, batches: [joints, contacts, 0..0] });
        }
        for color in group.colors(&[ConstraintKind::Fluid]) {
            let fluids = self.cut::<S>(group, ConstraintKind::Fluid, color, members);
            self.fluid_stages.push(Stage { color, batches: [0..0, 0..0, fluids] });
        }
    }

    fn cut<S: Space>(&mut self, group: &Group, kind: ConstraintKind, color: Color, members: &[Member]) -> Range<usize> {
        let (list, batches) = (group.list(kind, color), &mut self.batches[kind as usize]);
        let (first, mut start) = (batches.len(), 0);
        if kind != ConstraintKind::Joint && color != Color::OVERFLOW {
            let plain = |start: usize| Batch { start: start as u32, len: (list.len() - start).min(LANES) as u32 };
            batches.extend((0..list.len().div_ceil(LANES)).map(|batch| plain(batch * LANES)));
            return first..batches.len();
        }
        while start < list.len() {
            let mut entries = &list[start..list.len().min(start + LANES)];
            if color == Color::OVERFLOW {
                entries = &entries[..independent(entries, members)];
            }
            if kind == ConstraintKind::Joint {
                let layout = entries[0].layout;
                // A colour is sorted by layout.
                if color == Color::OVERFLOW || entries[entries.len() - 1].layout != layout {
                    entries = &entries[..entries.iter().take_while(|entry| entry.layout == layout).count()];
                }
                self.joint_rows.push(self.joint_rows[batches.len()].and::<S>(JointLayout(layout)));
            }
            batches.push(Batch { start: start as u32, len: entries.len() as u32 });
            start += entries.len();
        }
        first..batches.len()
    }
}

/// How many of the first `entries` share no dynamic body.
fn independent(entries: &[Entry], members: &[Member]) -> usize {
    let clashes = |index: &usize| {
        let is_earlier = |body: &u32| entries[..*index].iter().any(|earlier| earlier.bodies.contains(body));
        entries[*index].bodies.iter().any(|body| members[*body as usize].dynamic && is_earlier(body))
    };
    (1..entries.len()).find(clashes).unwrap_or(entries.len())
}
