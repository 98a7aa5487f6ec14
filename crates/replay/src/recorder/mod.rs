//! Records a world step by step, within a budget.

use crate::bytes::Bytes;
use crate::delta_stream::{DeltaStream, FrameHead};
use crate::events::{Counts, Event, EventKind, EventLog};
use crate::framing::Framing;
use crate::mark::{Mark, shortened};
use crate::meshes::Meshes;
use crate::moment::Moment;
use crate::quantized::{Quantizer, Units};
use crate::traced::{TracedBody, TracedEvent};
use crate::{Thing, page};
use scruff_math::Vec3;
use scruff_world::{BodyId, Dim, JointId, World};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::{fmt, io};

mod recording;

const DEFAULT_BUDGET: usize = 32_000_000;
/// Browsers refuse text of much over 500 MB.
const LARGEST_BUDGET: usize = 500_000_000;
/// How many failures are kept, and how many notes.
const MOST_MARKS: usize = 1000;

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
    names: BTreeMap<Thing, String>,
    failures: Vec<Mark>,
    notes: Vec<Mark>,
    /// How many more failures there were, and how many more notes.
    unlisted: [u64; 2],
    /// The steps of failures, marked or foreseen.
    spared: BTreeSet<u64>,
    run: Run,
}

/// What has been recorded.
#[derive(Default)]
struct Run {
    /// Those of the first moment, with its up.
    axes: Option<(Units, Vec3)>,
    /// It comes from a trace, so it has no joints, contacts or energies.
    is_traced: bool,
    framing: Option<Framing>,
    meshes: Meshes,
    quantizer: Quantizer,
    stream: DeltaStream,
    events: EventLog,
    /// The size of the stream, the events and the meshes after they were last thinned.
    thinned_size: usize,
    /// Those of the last frame, in order.
    bodies: Vec<BodyId>,
    /// Likewise. A joint that has broken can no longer be asked for its bodies.
    joints: HashMap<JointId, [BodyId; 2]>,
}

impl Run {
    fn size(&self) -> usize {
        self.stream.size() + self.events.size() + self.meshes.size()
    }
}

impl Recorder {
    /// A recorder that has seen nothing yet.
    pub fn new() -> Self {
        let (names, failures, notes, unlisted, spared, run) = Default::default();
        Self { title: "Replay".to_owned(), budget: DEFAULT_BUDGET, names, failures, notes, unlisted, spared, run }
    }

    /// The page's title.
    #[must_use]
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: shortened(title.into()), ..self }
    }

    /// The most bytes that the page may take: 32 MB by default, and at most 500 MB.
    ///
    /// A run that would take more loses steps evenly, but for those near a [failure](Mark::failure) or the end, and
    /// lists only some of its events. The page is larger only if the viewer (about 120 kB), the marks, the last step's
    /// geometry and names, or three steps take most of the budget on their own.
    #[must_use]
    pub fn budget(self, bytes: usize) -> Self {
        Self { budget: bytes.min(LARGEST_BUDGET), ..self }
    }

    /// Names a body, shape, joint or group for the whole replay. Any other goes by its id.
    pub fn name(&mut self, thing: impl Into<Thing>, name: impl Into<String>) {
        self.names.insert(thing.into(), shortened(name.into()));
    }

    /// Puts a mark on the timeline. The first 1,000 failures and the first 1,000 notes are kept, and the rest counted.
    pub fn mark(&mut self, mark: Mark) {
        let step = mark.step.or(self.steps().next_back()).unwrap_or_default();
        let marks = if mark.is_failure { &mut self.failures } else { &mut self.notes };
        if marks.len() < MOST_MARKS {
            self.spared.extend(mark.is_failure.then_some(step));
            marks.insert(marks.partition_point(|other| other.step <= Some(step)), mark.step(step));
        } else {
            self.unlisted[usize::from(!mark.is_failure)] += 1;
        }
    }

    /// Records `world` as it is now, with the events of its last step. Call it after each step, or as seldom as you
    /// like. If the world has gone back, as to a snapshot, what was recorded from that step on is replaced.
    pub fn record<D: Dim>(&mut self, world: &World<D>) {
        let events = Event::all(world, |joint| self.run.joints.get(&joint).copied());
        let moment = Moment::of(world, &mut self.run.meshes);
        self.add(&moment, events, world.steps(), world.last_step_length());
    }

    /// Records the shapes of `world`, with the motion and the events that a trace has for `step`.
    #[doc(hidden)]
    pub fn record_traced<D: Dim>(
        &mut self,
        world: &World<D>,
        step: u64,
        dt: f32,
        bodies: &[TracedBody<'_>],
        events: &[TracedEvent],
    ) {
        let event = |&TracedEvent { phase, interaction, shapes, bodies, speed }| {
            Event::of_pair((interaction, phase), step, shapes, bodies, speed)
        };
        let moment = Moment::of(world, &mut self.run.meshes).traced(bodies);
        self.run.is_traced = true;
        self.add(&moment, events.iter().map(event).collect(), step, dt);
    }

    /// Forgets what was recorded. From now on the steps around these are kept, as those around a failure are.
    #[doc(hidden)]
    pub fn start_again(&mut self, steps: impl IntoIterator<Item = u64>) {
        self.run = Run::default();
        self.spared.extend(steps);
    }

    /// Whether it has lost steps, or was not given them.
    #[doc(hidden)]
    pub fn has_gaps(&self) -> bool {
        self.steps().zip(self.steps().skip(1)).any(|(step, next)| next > step + 1)
    }

    /// The steps that it holds, in order. Writing may thin them further.
    pub fn steps(&self) -> impl ExactSizeIterator<Item = u64> + DoubleEndedIterator {
        self.run.stream.frames().iter().map(|frame| frame.head.step)
    }

    /// Writes the page. `writer` needs no buffer, and recording can go on afterwards.
    pub fn write_html(&self, mut writer: impl io::Write) -> io::Result<()> {
        write_page(&[self], &mut writer)
    }

    /// Writes one page that also shows the `other` run, in outline, and plots both. Bodies are matched by their names,
    /// or else by their ids. The page takes at most the two budgets together, and has only this run's marks and events.
    pub fn write_html_with(&self, other: &Self, mut writer: impl io::Write) -> io::Result<()> {
        write_page(&[self, other], &mut writer)
    }

    fn add(&mut self, moment: &Moment, mut events: Vec<Event>, step: u64, dt: f32) {
        let run = &mut self.run;
        let (units, _) =
            *run.axes.get_or_insert((Units { dimensions: moment.dimensions, metre: moment.length_unit }, moment.up));
        let framing = Framing::of(moment, &run.meshes);
        run.framing = Some(run.framing.map_or(framing, |earlier| earlier.joined(framing)));

        let mut bodies: Vec<_> = moment.bodies.iter().map(|body| body.id).collect();
        bodies.sort_unstable();
        if run.stream.frames().last().is_some_and(|frame| frame.head.step < step) && bodies != run.bodies {
            for (kind, these, those) in
                [(EventKind::Add, &bodies, &run.bodies), (EventKind::Remove, &run.bodies, &bodies)]
            {
                let only_here = these.iter().filter(|body| those.binary_search(body).is_err());
                events.splice(..0, only_here.map(|&body| Event::of_body(kind, step, body)));
            }
        }
        (run.bodies, run.joints) = (bodies, moment.joints.iter().map(|joint| (joint.id, joint.bodies)).collect());

        run.stream.rewind(step);
        run.events.rewind(step);
        let mut counts = Counts::default();
        for event in events {
            counts[event.kind as usize] += 1;
            run.events.push(event);
        }
        let (earlier, time) = run.stream.frames().last().map_or((0, 0.0), |frame| (frame.head.step, frame.head.time));
        let head =
            FrameHead { step, time: time + (step - earlier) as f64 * f64::from(dt), counts, action: framing.action };
        run.stream.push(head, run.quantizer.quantize(moment, units));

        // Waiting for twice the size keeps the cost of thinning in proportion to that of recording.
        if run.size() > 2 * run.thinned_size.max(page::capacity(self.budget)) {
            let references;
            (self.run.stream, self.run.events, references) = self.fitted();
            self.run.meshes.retain(&references.meshes);
            self.run.thinned_size = self.run.size();
        }
    }
}

fn write_page(runs: &[&Recorder], writer: &mut dyn io::Write) -> io::Result<()> {
    let mut out = Bytes::default();
    out.list(runs.iter(), |out, run| run.write_recording(out));
    page::write(&out.0, writer)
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
