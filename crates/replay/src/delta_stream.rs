//! The recorded frames, each a delta from the one before, and how to drop some to fit a budget.

use crate::bytes::Bytes;
use crate::events::Counts;
use crate::framing::{Bounds, View};
use crate::quantized::QuantizedFrame;
use crate::thing::Thing;
use std::collections::HashSet;

/// How many steps on each side of a failure are kept before any others.
pub(crate) const NEAR_STEPS: u64 = 30;
/// No fewer than the bytes that a frame takes beside its delta, in memory or written.
const FRAME_OVERHEAD: usize = 162;

/// How far `step` is from the nearest of `steps`, which are in order.
pub(crate) fn distance_to(steps: &[u64], step: u64) -> u64 {
    let next = steps.partition_point(|&other| other < step);
    let around = &steps[next.saturating_sub(1)..steps.len().min(next + 1)];
    around.iter().map(|other| other.abs_diff(step)).min().unwrap_or(u64::MAX)
}

/// What a frame has beside its tables.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FrameHead {
    pub step: u64,
    /// The simulated time (s).
    pub time: f64,
    /// Of the events since the frame before.
    pub counts: Counts,
    pub action: Option<Bounds>,
}

#[derive(Debug)]
pub(crate) struct Frame {
    pub head: FrameHead,
    /// Its delta is from an empty frame.
    is_keyframe: bool,
    delta: Box<[u8]>,
}

impl Frame {
    fn size(&self) -> usize {
        FRAME_OVERHEAD + self.delta.len()
    }

    /// `view` is `None` if it is that of the frame before.
    pub fn write(&self, view: Option<View>, out: &mut Bytes) {
        out.number(self.head.step);
        out.number((self.head.time * 1e6) as u64);
        let counts: Vec<_> = (0..).zip(self.head.counts).filter(|&(_, count)| count > 0).collect();
        out.list(counts.into_iter(), |out, (kind, count)| {
            [kind, count.into()].into_iter().for_each(|it| out.number(it))
        });
        out.view(view);
        out.number(self.is_keyframe.into());
        out.block(&self.delta);
    }
}

/// The things and meshes that some frames refer to.
#[derive(Debug, Default)]
pub(crate) struct References {
    pub things: HashSet<Thing>,
    pub meshes: HashSet<u32>,
}

impl References {
    fn add(&mut self, quantized: &QuantizedFrame) {
        self.things.extend(quantized.things());
        self.meshes.extend(quantized.meshes());
    }
}

/// Frames in order of their steps.
#[derive(Debug, Default)]
pub(crate) struct DeltaStream {
    frames: Vec<Frame>,
    /// What the last frame shows, unless the stream has just been rewound.
    last: Option<QuantizedFrame>,
    size: usize,
}

impl DeltaStream {
    pub fn frames(&self) -> &[Frame] {
        &self.frames
    }

    /// No fewer than the bytes that its frames take.
    pub fn size(&self) -> usize {
        self.size
    }

    pub fn last_references(&self) -> References {
        let mut references = References::default();
        self.last.iter().for_each(|quantized| references.add(quantized));
        references
    }

    /// Drops the frames from `step` on.
    pub fn rewind(&mut self, step: u64) {
        while let Some(frame) = self.frames.pop_if(|frame| frame.head.step >= step) {
            (self.size, self.last) = (self.size - frame.size(), None);
        }
    }

    pub fn push(&mut self, head: FrameHead, quantized: QuantizedFrame) {
        let delta = quantized.delta_from(self.last.as_ref().unwrap_or(&QuantizedFrame::default()));
        let frame = Frame { head, is_keyframe: self.last.is_none(), delta };
        (self.size, self.last) = (self.size + frame.size(), Some(quantized));
        self.frames.push(frame);
    }

    /// Rebuilds each frame in turn, and gives it to `visit` with its index.
    pub fn play(&self, mut visit: impl FnMut(usize, &QuantizedFrame)) {
        let mut quantized = QuantizedFrame::default();
        for (index, frame) in self.frames.iter().enumerate() {
            if frame.is_keyframe {
                quantized = QuantizedFrame::default();
            }
            quantized.apply_delta(&frame.delta);
            visit(index, &quantized);
        }
    }

    /// A stream of the frames that matter most. They take at most `allowance` bytes here, but may grow, since their
    /// deltas now span longer gaps. The first, the last and that of the first failure are always kept, and each
    /// takes over the counts of those dropped before it. `failures` are steps, in order.
    pub fn thinned(&self, allowance: usize, failures: &[u64]) -> (Self, References) {
        let (mut stream, mut references, mut counts) = <(Self, References, Counts)>::default();
        let kept = self.choose(allowance, failures);
        self.play(|index, quantized| {
            let head = self.frames[index].head;
            counts.iter_mut().zip(head.counts).for_each(|(count, more)| *count = count.saturating_add(more));
            if kept[index] {
                references.add(quantized);
                stream.push(FrameHead { counts: std::mem::take(&mut counts), ..head }, quantized.clone());
            }
        });
        (stream, references)
    }

    /// Up to half of the allowance goes to the frames nearest a failure or the end, where the next failure may come.
    /// The rest goes to evenly spaced ones.
    fn choose(&self, allowance: usize, failures: &[u64]) -> Vec<bool> {
        let frames = &self.frames;
        let mut kept = vec![self.size <= allowance; frames.len()];
        let Some(last) = frames.len().checked_sub(1).filter(|_| self.size > allowance) else { return kept };
        let first_failure = failures.first().map_or(0, |&step| frames.partition_point(|frame| frame.head.step < step));
        [0, first_failure.min(last), last].into_iter().for_each(|index| kept[index] = true);
        let size_of_kept =
            |kept: &[bool]| frames.iter().zip(kept).filter(|(_, kept)| **kept).map(|(frame, _)| frame.size()).sum();

        let distance = |step: u64| distance_to(failures, step).min(frames[last].head.step - step);
        let near = (0..last).filter(|&index| !kept[index]).map(|index| (distance(frames[index].head.step), index));
        let mut near: Vec<_> = near.filter(|&(distance, _)| distance <= NEAR_STEPS).collect();
        near.sort_unstable();
        let mut size: usize = size_of_kept(&kept);
        for (_, index) in near {
            size += frames[index].size();
            kept[index] = size <= allowance / 2;
        }

        let spaced = |level: u32| -> Vec<bool> {
            let starts_span = |index: usize| frames[index].head.step >> level != frames[index - 1].head.step >> level;
            (0..=last).map(|index| kept[index] || starts_span(index)).collect()
        };
        let fitting = (1..u64::BITS).map(spaced).find(|kept| allowance >= size_of_kept(kept));
        fitting.unwrap_or(kept)
    }
}
