//! Fits what a recorder holds to its budget, and encodes it. `viewer/reader.js` reads the result.

use super::Recorder;
use crate::bytes::Bytes;
use crate::delta_stream::{DeltaStream, References};
use crate::events::EventLog;
use crate::framing::{self, View};
use crate::quantized::Units;
use crate::{Mark, Plot, Thing, page, palette};
use scruff_math::Vec3;
use scruff_math::prelude::*;
use std::collections::{BTreeMap, BTreeSet, HashSet};

/// The first, the last, and that of the first failure.
const FEWEST_FRAMES: usize = 3;
/// No fewer than the bytes of a view.
const VIEW_SIZE: usize = 61;

impl Recorder {
    /// The frames and the events, thinned until they fit the budget together with all that they refer to.
    pub(super) fn fitted(&self) -> (DeltaStream, EventLog, References) {
        let (run, capacity) = (&self.run, page::capacity(self.budget));
        let mut last = run.stream.last_references();
        last.things.extend(self.marked_things());
        let lasting = self.size_of_references(&last);
        let head = self.head().0.len() + VIEW_SIZE * self.marks().count();
        let room = capacity.saturating_sub(head + lasting).max(capacity / 4);

        let failures: Vec<_> = self.spared.iter().copied().collect();
        // The next failure may come at the end.
        let steps: BTreeSet<_> = failures.iter().copied().chain(self.steps().next_back()).collect();
        let allowance = (room / 4).max(room.saturating_sub(run.stream.size()) / 2);
        let cost = |thing| self.size_of_name(thing);
        let (events, spent) = run.events.thinned(allowance, &Vec::from_iter(steps), last.things, cost);

        let room = room - spent;
        let (mut stream, mut references) = run.stream.thinned(room, &failures);
        loop {
            references.things.extend(self.marked_things());
            let size = stream.size() + self.size_of_references(&references).saturating_sub(lasting);
            if size <= room || stream.frames().len() <= FEWEST_FRAMES {
                return (stream, events, references);
            }
            let share = 0.98 * room as f64 / size as f64;
            (stream, references) = stream.thinned((stream.size() as f64 * share) as usize, &failures);
        }
    }

    fn marks(&self) -> impl Iterator<Item = &Mark> {
        self.failures.iter().chain(&self.notes)
    }

    fn marked_things(&self) -> impl Iterator<Item = Thing> {
        self.marks().flat_map(|mark| mark.things.iter().copied())
    }

    /// No fewer than the bytes that its meshes and names take.
    fn size_of_references(&self, references: &References) -> usize {
        let names = references.things.iter().map(|&thing| self.size_of_name(thing));
        names.chain(references.meshes.iter().map(|&mesh| self.run.meshes.get(mesh).size())).sum::<usize>() + 64
    }

    fn size_of_name(&self, thing: Thing) -> usize {
        Thing::SIZE + 3 + self.names.get(&thing).map_or(0, String::len)
    }

    fn axes(&self) -> (Units, Vec3) {
        self.run.axes.unwrap_or((Units { dimensions: 2, metre: 1.0 }, Vec3::axis(1)))
    }

    /// What does not depend on which frames are kept.
    fn head(&self) -> Bytes {
        let ((units, up), mut out) = (self.axes(), Bytes::default());
        out.number(units.dimensions as u64);
        out.number(self.run.is_traced.into());
        let axes = framing::upright(up).parts().0.into_iter().chain(framing::ANGLES);
        [units.metre, units.decade() as f32].into_iter().chain(axes).for_each(|number| out.float(number));
        palette::write(&mut out);
        out.block(self.title.as_bytes());
        self.unlisted.iter().for_each(|&count| out.number(count));
        let marks: Vec<_> = self.marks().collect();
        // The plots share a quarter of the budget.
        let samples = page::capacity(self.budget) / 4 / Plot::SAMPLE_SIZE / marks.len().max(1);
        out.list(marks.iter(), |out, mark| mark.write(samples, out));
        out
    }

    pub(super) fn write_recording(&self, out: &mut Bytes) {
        let (stream, events, references) = self.fitted();
        out.0.extend(self.head().0);
        self.close_ups(&stream).into_iter().for_each(|view| out.view(view));
        let things: BTreeSet<_> = references.things.into_iter().chain(events.things()).collect();
        out.list(things.into_iter(), |out, thing| {
            thing.write(out);
            out.list(self.names.get(&thing).into_iter(), |out, name| out.block(name.as_bytes()));
        });
        self.run.meshes.write(&references.meshes, out);
        events.write(out);

        // While nothing can move, the view waits where something will.
        let mut actions: Vec<_> = stream.frames().iter().map(|frame| frame.head.action).collect();
        (1..actions.len()).rev().for_each(|index| actions[index - 1] = actions[index - 1].or(actions[index]));
        let mut before = None;
        out.list(stream.frames().iter().zip(actions), |out, (frame, action)| {
            let view = self.run.framing.map(|framing| framing.view(action));
            frame.write(view.filter(|_| view != before), out);
            before = view;
        });
    }

    /// For each mark, the view of its things where they are at its step, or where they were last seen.
    fn close_ups(&self, stream: &DeltaStream) -> Vec<Option<View>> {
        let (marks, wanted): (Vec<_>, HashSet<_>) = (self.marks().collect(), self.marked_things().collect());
        let mut views = vec![None; marks.len()];
        let Some(framing) = self.run.framing.filter(|_| !wanted.is_empty()) else { return views };
        let (frames, mut places) = (stream.frames(), BTreeMap::new());
        let frame_of =
            |mark: &&Mark| frames.partition_point(|frame| Some(frame.head.step) <= mark.step).saturating_sub(1);
        let due: Vec<usize> = marks.iter().map(frame_of).collect();
        stream.play(|frame, quantized| {
            places.extend(quantized.places(self.axes().0, &self.run.meshes, |thing| wanted.contains(&thing)));
            for index in (0..marks.len()).filter(|&index| due[index] == frame) {
                let things: HashSet<_> = marks[index].things.iter().collect();
                let own = places.iter().filter(|(both, _)| both.iter().any(|thing| things.contains(thing)));
                views[index] = framing.close_up(own.map(|(_, &place)| place));
            }
        });
        views
    }
}
