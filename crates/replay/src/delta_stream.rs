//! The recorded frames, each a delta from the one before, and how to drop some to fit a budget.

use crate::bytes::Bytes;
use crate::events::Events;
use crate::quantized::QuantizedFrame;
use scruff_world::BodyId;
use std::collections::HashSet;

/// How many steps on each side of a failure are kept before any others.
const NEAR_STEPS: u64 = 30;
/// No fewer than the bytes that a frame takes beside its delta and its events, in memory or written.
const FRAME_OVERHEAD: usize = 128;

#[derive(Debug)]
pub(crate) struct Frame {
    pub step: u64,
    /// The simulated time (s).
    pub time: f64,
    events: Events,
    /// Its delta is from an empty frame.
    is_keyframe: bool,
    delta: Box<[u8]>,
}

impl Frame {
    fn size(&self) -> usize {
        FRAME_OVERHEAD + self.events.size() + self.delta.len()
    }

    pub fn write(&self, out: &mut Bytes) {
        out.number(self.step);
        out.number((self.time * 1e6) as u64);
        self.events.write(out);
        out.number(self.is_keyframe.into());
        out.block(&self.delta);
    }
}

/// The bodies and meshes that some frames refer to.
#[derive(Debug, Default)]
pub(crate) struct References {
    pub bodies: HashSet<BodyId>,
    pub meshes: HashSet<u32>,
}

impl References {
    fn add(&mut self, quantized: &QuantizedFrame) {
        self.bodies.extend(quantized.bodies());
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
        while let Some(frame) = self.frames.pop_if(|frame| frame.step >= step) {
            (self.size, self.last) = (self.size - frame.size(), None);
        }
    }

    pub fn push(&mut self, step: u64, time: f64, events: Events, quantized: QuantizedFrame) {
        let delta = quantized.delta_from(self.last.as_ref().unwrap_or(&QuantizedFrame::default()));
        let frame = Frame { step, time, events, is_keyframe: self.last.is_none(), delta };
        (self.size, self.last) = (self.size + frame.size(), Some(quantized));
        self.frames.push(frame);
    }

    /// A stream of the frames that matter most. They take at most `allowance` bytes here, but may grow, since their
    /// deltas now span longer gaps. The first, the last and that of the first failure are always kept, and each
    /// takes over the events of those dropped before it. `failures` are steps, in order.
    pub fn thinned(&self, allowance: usize, failures: &[u64]) -> (Self, References) {
        let (mut stream, mut references, mut quantized, mut events) =
            <(Self, References, QuantizedFrame, Events)>::default();
        for (frame, is_kept) in self.frames.iter().zip(self.choose(allowance, failures)) {
            if frame.is_keyframe {
                quantized = QuantizedFrame::default();
            }
            quantized.apply_delta(&frame.delta);
            events.add(&frame.events);
            if is_kept {
                references.add(&quantized);
                references.bodies.extend(events.bodies());
                stream.push(frame.step, frame.time, std::mem::take(&mut events), quantized.clone());
            }
        }
        (stream, references)
    }

    /// Up to half of the allowance goes to the frames nearest a failure or the end, where the next failure may come.
    /// The rest goes to evenly spaced ones.
    fn choose(&self, allowance: usize, failures: &[u64]) -> Vec<bool> {
        let frames = &self.frames;
        let mut kept = vec![self.size <= allowance; frames.len()];
        let Some(last) = frames.len().checked_sub(1).filter(|_| self.size > allowance) else { return kept };
        let first_failure = failures.first().map_or(0, |&step| frames.partition_point(|frame| frame.step < step));
        [0, first_failure.min(last), last].into_iter().for_each(|index| kept[index] = true);
        let size_of_kept =
            |kept: &[bool]| frames.iter().zip(kept).filter(|(_, kept)| **kept).map(|(frame, _)| frame.size()).sum();

        let distance = |step: u64| {
            let next = failures.partition_point(|&failure| failure < step);
            let around = &failures[next.saturating_sub(1)..failures.len().min(next + 1)];
            around.iter().map(|failure| failure.abs_diff(step)).fold(frames[last].step - step, u64::min)
        };
        let near = (0..last).filter(|&index| !kept[index]).map(|index| (distance(frames[index].step), index));
        let mut near: Vec<_> = near.filter(|&(distance, _)| distance <= NEAR_STEPS).collect();
        near.sort_unstable();
        let mut size: usize = size_of_kept(&kept);
        for (_, index) in near {
            size += frames[index].size();
            kept[index] = size <= allowance / 2;
        }

        let spaced = |level: u32| -> Vec<bool> {
            let starts_span = |index: usize| frames[index].step >> level != frames[index - 1].step >> level;
            (0..=last).map(|index| kept[index] || starts_span(index)).collect()
        };
        let fitting = (1..u64::BITS).map(spaced).find(|kept| allowance >= size_of_kept(kept));
        fitting.unwrap_or(kept)
    }
}
