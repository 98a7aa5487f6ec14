//! The recorded frames, each a change from the one before, and how to thin them out.

use crate::bytes::Bytes;
use crate::events::Events;
use crate::sheet::Sheet;
use scruff_world::BodyId;
use std::collections::HashSet;

/// How many steps on each side of a failure are kept before any others.
const NEAR: u64 = 30;
/// No fewer than the bytes that a frame takes beside its change and its events, in memory or written.
const FRAME_OVERHEAD: usize = 128;

#[derive(Debug)]
pub(crate) struct Frame {
    pub step: u64,
    /// The simulated time (s).
    pub time: f64,
    events: Events,
    /// Its change is from an empty sheet.
    is_whole: bool,
    change: Box<[u8]>,
}

impl Frame {
    fn weight(&self) -> usize {
        FRAME_OVERHEAD + self.events.weight() + self.change.len()
    }

    pub fn write(&self, out: &mut Bytes) {
        out.number(self.step);
        out.number((self.time * 1e6) as u64);
        self.events.write(out);
        out.number(self.is_whole.into());
        out.block(&self.change);
    }
}

/// The bodies and meshes that some frames refer to.
#[derive(Debug, Default)]
pub(crate) struct Cast {
    pub bodies: HashSet<BodyId>,
    pub meshes: HashSet<u32>,
}

impl Cast {
    fn add(&mut self, sheet: &Sheet) {
        self.bodies.extend(sheet.bodies());
        self.meshes.extend(sheet.meshes());
    }
}

/// Its steps rise.
#[derive(Debug, Default)]
pub(crate) struct Tape {
    frames: Vec<Frame>,
    /// What the last frame shows, unless the tape has just been rewound.
    last: Option<Sheet>,
    weight: usize,
}

impl Tape {
    pub fn frames(&self) -> &[Frame] {
        &self.frames
    }

    /// No fewer than the bytes that its frames take.
    pub fn weight(&self) -> usize {
        self.weight
    }

    pub fn last_cast(&self) -> Cast {
        let mut cast = Cast::default();
        self.last.iter().for_each(|sheet| cast.add(sheet));
        cast
    }

    /// Drops the frames from `step` on.
    pub fn rewind(&mut self, step: u64) {
        while let Some(frame) = self.frames.pop_if(|frame| frame.step >= step) {
            (self.weight, self.last) = (self.weight - frame.weight(), None);
        }
    }

    pub fn push(&mut self, step: u64, time: f64, events: Events, sheet: Sheet) {
        let change = sheet.change_from(self.last.as_ref().unwrap_or(&Sheet::default()));
        let frame = Frame { step, time, events, is_whole: self.last.is_none(), change };
        (self.weight, self.last) = (self.weight + frame.weight(), Some(sheet));
        self.frames.push(frame);
    }

    /// A tape of the frames that matter most, which weigh at most `allowance` here, though more once they are changes
    /// over longer gaps. The first, the last and that of the first failure are always among them, and each takes
    /// over the events of those dropped before it. `failures` are steps, in order.
    pub fn thinned(&self, allowance: usize, failures: &[u64]) -> (Self, Cast) {
        let (mut tape, mut cast, mut sheet, mut events) = <(Self, Cast, Sheet, Events)>::default();
        for (frame, is_kept) in self.frames.iter().zip(self.choose(allowance, failures)) {
            if frame.is_whole {
                sheet = Sheet::default();
            }
            sheet.apply_change(&frame.change);
            events.add(&frame.events);
            if is_kept {
                cast.add(&sheet);
                cast.bodies.extend(events.bodies());
                tape.push(frame.step, frame.time, std::mem::take(&mut events), sheet.clone());
            }
        }
        (tape, cast)
    }

    /// Up to half of the allowance goes to the frames nearest a failure or the end, where the next failure may come.
    /// The rest goes to evenly spaced ones.
    fn choose(&self, allowance: usize, failures: &[u64]) -> Vec<bool> {
        let frames = &self.frames;
        let mut kept = vec![self.weight <= allowance; frames.len()];
        let Some(last) = frames.len().checked_sub(1).filter(|_| self.weight > allowance) else { return kept };
        let first_failure = failures.first().map_or(0, |&step| frames.partition_point(|frame| frame.step < step));
        [0, first_failure.min(last), last].into_iter().for_each(|index| kept[index] = true);
        let weigh =
            |kept: &[bool]| frames.iter().zip(kept).filter(|(_, kept)| **kept).map(|(frame, _)| frame.weight()).sum();

        let distance = |step: u64| {
            let next = failures.partition_point(|&failure| failure < step);
            let around = &failures[next.saturating_sub(1)..failures.len().min(next + 1)];
            around.iter().map(|failure| failure.abs_diff(step)).fold(frames[last].step - step, u64::min)
        };
        let near = (0..last).filter(|&index| !kept[index]).map(|index| (distance(frames[index].step), index));
        let mut near: Vec<_> = near.filter(|&(distance, _)| distance <= NEAR).collect();
        near.sort_unstable();
        let mut weight: usize = weigh(&kept);
        for (_, index) in near {
            weight += frames[index].weight();
            kept[index] = weight <= allowance / 2;
        }

        let spaced = |level: u32| -> Vec<bool> {
            let starts_span = |index: usize| frames[index].step >> level != frames[index - 1].step >> level;
            (0..=last).map(|index| kept[index] || starts_span(index)).collect()
        };
        let fitting = (1..u64::BITS).map(spaced).find(|kept| allowance >= weigh(kept));
        fitting.unwrap_or(kept)
    }
}
