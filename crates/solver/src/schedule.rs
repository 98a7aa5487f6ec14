//! Cuts a group's lists into batches of up to eight, colour by colour.

use crate::JointLayout;
use crate::graph::{Color, Entry, Group, Kind, Member};
use crate::pair::Lanes;
use scruff_math::{LANES, Space};
use std::ops::Range;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Batch {
    /// Where its entries are in their list.
    start: u32,
    len: u32,
    /// For joints, where their axis rows are.
    first_axis: u32,
    axes: u32,
}

impl Batch {
    #[inline(always)]
    pub fn axes(&self) -> Range<usize> {
        self.first_axis as usize..(self.first_axis + self.axes) as usize
    }
}

/// One colour's constraints of one kind, and all that kind's batches.
pub(crate) struct BatchList<'a> {
    pub entries: &'a [Entry],
    pub batches: &'a [Batch],
    pub first_spare_slot: usize,
}

impl BatchList<'_> {
    #[inline(always)]
    pub fn lanes(&self, batch: usize) -> Lanes<'_> {
        let Batch { start, len, .. } = self.batches[batch];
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
    pub axis_rows: usize,
}

impl Schedule {
    pub fn plan<S: Space>(&mut self, group: &Group, members: &[Member]) {
        self.batches.iter_mut().for_each(Vec::clear);
        self.stages.clear();
        self.fluid_stages.clear();
        self.axis_rows = 0;
        for color in group.colors(&[Kind::Joint, Kind::Contact]) {
            let [joints, contacts] =
                [Kind::Joint, Kind::Contact].map(|kind| self.cut::<S>(group, kind, color, members));
            self.stages.push(Stage { color, batches: [joints, contacts, 0..0] });
        }
        for color in group.colors(&[Kind::Fluid]) {
            let fluids = self.cut::<S>(group, Kind::Fluid, color, members);
            self.fluid_stages.push(Stage { color, batches: [0..0, 0..0, fluids] });
        }
    }

    fn cut<S: Space>(&mut self, group: &Group, kind: Kind, color: Color, members: &[Member]) -> Range<usize> {
        let (list, batches) = (group.list(kind, color), &mut self.batches[kind as usize]);
        let (first, mut start) = (batches.len(), 0);
        if kind != Kind::Joint && color != Color::OVERFLOW {
            let plain = |start: usize| Batch {
                start: start as u32,
                len: (list.len() - start).min(LANES) as u32,
                first_axis: 0,
                axes: 0,
            };
            batches.extend((0..list.len().div_ceil(LANES)).map(|batch| plain(batch * LANES)));
            return first..batches.len();
        }
        while start < list.len() {
            let mut entries = &list[start..list.len().min(start + LANES)];
            if color == Color::OVERFLOW {
                entries = &entries[..independent(entries, members)];
            }
            let mut axes = 0;
            if kind == Kind::Joint {
                entries = &entries[..entries.iter().take_while(|entry| entry.layout == entries[0].layout).count()];
                axes = JointLayout(entries[0].layout).rows::<S>();
            }
            batches.push(Batch {
                start: start as u32,
                len: entries.len() as u32,
                first_axis: self.axis_rows as u32,
                axes: axes as u32,
            });
            self.axis_rows += axes;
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
