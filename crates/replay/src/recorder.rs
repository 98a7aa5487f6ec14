//! Records a world step by step, within a budget.

use crate::bytes::Bytes;
use crate::delta_stream::{DeltaStream, References};
use crate::events::Events;
use crate::mark::{Mark, shortened};
use crate::meshes::Meshes;
use crate::moment::Moment;
use crate::page;
use crate::quantized::Quantizer;
use scruff_math::Vec3;
use scruff_math::prelude::*;
use scruff_world::{BodyId, Dim, JointId, World};
use std::collections::{BTreeMap, HashMap};
use std::{fmt, io};

const DEFAULT_BUDGET: usize = 32_000_000;
/// Browsers refuse text of much over 500 MB.
const LARGEST_BUDGET: usize = 500_000_000;
/// How many failures are kept, and how many notes.
const MOST_MARKS: usize = 1000;
/// The first, the last, and that of the first failure.
const FEWEST_FRAMES: usize = 3;

/// Records a 2D or 3D world, and writes what it saw as one web page that needs nothing else.
///
/// ```
/// # use scruff_replay::{Mark, Recorder};
/// # use scruff_world::{Body, D2, Shape, World};
/// let mut world = World::<D2>::new();
/// let ball = world.add(Body::dynamic().shape(Shape::ball(0.5)))?;
///
/// let mut recorder = Recorder::new().title("A drop");
/// recorder.name(ball, "ball");
/// for _ in 0..60 {
///     world.step(1.0 / 60.0)?;
///     recorder.record(&world);
/// }
/// recorder.mark(Mark::failure("the ball never landed").body(ball));
///
/// let mut page = Vec::new(); // or a file
/// recorder.write_html(&mut page)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Recorder {
    title: String,
    budget: usize,
    /// Those of the first moment.
    axes: Option<Axes>,
    meshes: Meshes,
    quantizer: Quantizer,
    stream: DeltaStream,
    /// The size of the stream and the meshes after they were last thinned.
    thinned_size: usize,
    /// A joint that has broken can no longer be asked for its bodies.
    joints: HashMap<JointId, [BodyId; 2]>,
    names: BTreeMap<BodyId, String>,
    failures: Vec<Mark>,
    notes: Vec<Mark>,
}

#[derive(Clone, Copy)]
struct Axes {
    dimensions: usize,
    length_unit: f32,
    up: Vec3,
}

impl Recorder {
    /// A recorder that has seen nothing yet.
    pub fn new() -> Self {
        let (axes, meshes, quantizer, stream, thinned_size, joints, names, failures, notes) = Default::default();
        let (title, budget) = ("Replay".to_owned(), DEFAULT_BUDGET);
        Self { title, budget, axes, meshes, quantizer, stream, thinned_size, joints, names, failures, notes }
    }

    /// The page's title.
    #[must_use]
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: shortened(title.into()), ..self }
    }

    /// The most bytes that the page may take: 32 MB by default, and at most 500 MB.
    ///
    /// A run that would take more loses steps evenly, but for those near a [failure](Mark::failure) or the end. The
    /// page is larger only if the viewer (about 90 kB), the marks, the last step's geometry and names, or three
    /// steps take most of the budget on their own.
    #[must_use]
    pub fn budget(self, bytes: usize) -> Self {
        Self { budget: bytes.min(LARGEST_BUDGET), ..self }
    }

    /// Names a body for the whole replay. Any other goes by its id.
    pub fn name(&mut self, body: BodyId, name: impl Into<String>) {
        self.names.insert(body, shortened(name.into()));
    }

    /// Puts a mark on the timeline. The first 1,000 failures and the first 1,000 notes are kept.
    pub fn mark(&mut self, mark: Mark) {
        let step = mark.step.or(self.stream.frames().last().map(|frame| frame.step));
        let marks = if mark.is_failure { &mut self.failures } else { &mut self.notes };
        if marks.len() < MOST_MARKS {
            marks.insert(marks.partition_point(|other| other.step <= step), mark.step(step.unwrap_or_default()));
        }
    }

    /// Records `world` as it is now, with the events of its last step. Call it after each step, or as seldom as you
    /// like. If the world has gone back, as to a snapshot, what was recorded from that step on is replaced.
    pub fn record<D: Dim>(&mut self, world: &World<D>) {
        let events = Events::of(world, |joint| self.joints.get(&joint).copied());
        let moment = Moment::of(world, &mut self.meshes);
        self.add(&moment, events, world.steps(), world.last_step_length());
    }

    /// The steps that it holds, in order. Writing may thin them further.
    pub fn steps(&self) -> impl ExactSizeIterator<Item = u64> + DoubleEndedIterator {
        self.stream.frames().iter().map(|frame| frame.step)
    }

    /// Writes the page. `writer` needs no buffer, and recording can go on afterwards.
    pub fn write_html(&self, mut writer: impl io::Write) -> io::Result<()> {
        page::write(&self.recording().0, &mut writer)
    }

    fn add(&mut self, moment: &Moment, events: Events, step: u64, dt: f32) {
        let Moment { dimensions, length_unit, up, .. } = *moment;
        let axes = self.axes.get_or_insert(Axes { dimensions, length_unit, up });
        let quantized = self.quantizer.quantize(moment, axes.length_unit);
        self.joints = moment.joints.iter().map(|joint| (joint.id, joint.bodies)).collect();
        self.stream.rewind(step);
        let (earlier_step, time) = self.stream.frames().last().map_or((0, 0.0), |frame| (frame.step, frame.time));
        self.stream.push(step, time + (step - earlier_step) as f64 * f64::from(dt), events, quantized);

        // Waiting for twice the size keeps the cost of thinning in proportion to that of recording.
        if self.stream.size() + self.meshes.size() > 2 * self.thinned_size.max(page::capacity(self.budget)) {
            let references;
            (self.stream, references) = self.fitted();
            self.meshes.retain(&references.meshes);
            self.thinned_size = self.stream.size() + self.meshes.size();
        }
    }

    /// The stream, thinned until it fits the budget together with all that it refers to.
    fn fitted(&self) -> (DeltaStream, References) {
        let (capacity, lasting) =
            (page::capacity(self.budget), self.size_of_references(&self.stream.last_references()));
        let room = capacity.saturating_sub(self.head().0.len() + lasting).max(capacity / 4);
        let failures: Vec<_> = self.failures.iter().filter_map(|mark| mark.step).collect();
        let (mut stream, mut references) = self.stream.thinned(room, &failures);
        loop {
            let size = stream.size() + self.size_of_references(&references).saturating_sub(lasting);
            if size <= room || stream.frames().len() <= FEWEST_FRAMES {
                return (stream, references);
            }
            let share = 0.98 * room as f64 / size as f64;
            (stream, references) = stream.thinned((stream.size() as f64 * share) as usize, &failures);
        }
    }

    /// No fewer than the bytes that its meshes and names take.
    fn size_of_references(&self, references: &References) -> usize {
        let names = references.bodies.iter().filter_map(|body| self.names.get(body)).map(|name| name.len() + 12);
        names.chain(references.meshes.iter().map(|&mesh| self.meshes.get(mesh).size())).sum::<usize>() + 32
    }

    /// What does not depend on which frames are kept.
    fn head(&self) -> Bytes {
        let axes = self.axes.unwrap_or(Axes { dimensions: 2, length_unit: 1.0, up: Vec3::axis(1) });
        let mut out = Bytes::default();
        out.number(axes.dimensions as u64);
        [axes.length_unit].into_iter().chain(axes.up.0).for_each(|number| out.float(number));
        out.block(self.title.as_bytes());
        let marks: Vec<_> = self.failures.iter().chain(&self.notes).collect();
        out.list(marks.iter(), |out, mark| mark.write(out));
        out
    }

    fn recording(&self) -> Bytes {
        let ((stream, references), mut out) = (self.fitted(), self.head());
        let names: Vec<_> = self.names.iter().filter(|(body, _)| references.bodies.contains(body)).collect();
        out.list(names.into_iter(), |out, (body, name)| {
            out.wide(body.to_bits());
            out.block(name.as_bytes());
        });
        self.meshes.write(&references.meshes, &mut out);
        out.list(stream.frames().iter(), |out, frame| frame.write(out));
        out
    }
}

impl Default for Recorder {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Recorder {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (title, steps) = (&self.title, self.steps().len());
        formatter.debug_struct("Recorder").field("title", title).field("steps", &steps).finish_non_exhaustive()
    }
}
