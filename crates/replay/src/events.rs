//! What happened in a run: every event, until there are too many for the budget.

use crate::bytes::Bytes;
use crate::delta_stream::{NEAR_STEPS, distance_to};
use crate::quantized::significant;
use crate::thing::Thing;
use scruff_world::{BodyId, Dim, Interaction, JointId, Phase, ShapeId, Status, Subject, World};
use std::collections::HashSet;

/// From the one that tells most to the one that tells least. The viewer knows these by number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum EventKind {
    Break,
    SensorBegin,
    SensorEnd,
    FluidBegin,
    FluidEnd,
    Add,
    Remove,
    CollisionBegin,
    CollisionEnd,
    Hit,
    Wake,
    Sleep,
}

/// How many there were of each kind.
pub(crate) type Counts = [u32; EventKind::Sleep as usize + 1];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Event {
    pub kind: EventKind,
    step: u64,
    /// Any shapes or joint that it is about, and then their bodies.
    things: [Option<Thing>; 4],
    /// Of an impact, or else zero.
    speed: f32,
}

impl Event {
    /// Those of the last step. `bodies_of` knows the joints that there were before it.
    pub fn all<D: Dim>(world: &World<D>, bodies_of: impl Fn(JointId) -> Option<[BodyId; 2]>) -> Vec<Self> {
        let pairs = world.events().into_iter().map(|event| {
            let what = (event.interaction(), event.phase());
            Self::of_pair(what, event.step(), Some(event.shapes()), event.bodies(), event.speed())
        });
        let statuses = world.status_events().into_iter().filter_map(|event| match (event.status(), event.subject()) {
            (Status::Break, Subject::Joint(joint)) => {
                let [first, second] = [0, 1].map(|side| bodies_of(joint).map(|bodies| bodies[side].into()));
                let things = [Some(joint.into()), first, second, None];
                Some(Self { kind: EventKind::Break, step: event.step(), things, speed: 0.0 })
            }
            (Status::Wake, Subject::Body(body)) => Some(Self::of_body(EventKind::Wake, event.step(), body)),
            (Status::Sleep, Subject::Body(body)) => Some(Self::of_body(EventKind::Sleep, event.step(), body)),
            _ => None,
        });
        pairs.chain(statuses).collect()
    }

    pub fn of_pair(
        what: (Interaction, Phase),
        step: u64,
        shapes: Option<[ShapeId; 2]>,
        bodies: [BodyId; 2],
        speed: f32,
    ) -> Self {
        let kind = match what {
            (Interaction::Sensor, Phase::Begin) => EventKind::SensorBegin,
            (Interaction::Sensor, _) => EventKind::SensorEnd,
            (Interaction::Fluid, Phase::Begin) => EventKind::FluidBegin,
            (Interaction::Fluid, _) => EventKind::FluidEnd,
            (_, Phase::Begin) => EventKind::CollisionBegin,
            (_, Phase::Hit) => EventKind::Hit,
            _ => EventKind::CollisionEnd,
        };
        let shape = |side: usize| shapes.map(|shapes| shapes[side].into());
        Self { kind, step, things: [shape(0), shape(1), Some(bodies[0].into()), Some(bodies[1].into())], speed }
    }

    pub fn of_body(kind: EventKind, step: u64, body: BodyId) -> Self {
        Self { kind, step, things: [Some(body.into()), None, None, None], speed: 0.0 }
    }

    fn write(&self, out: &mut Bytes) {
        out.number(self.kind as u64);
        out.number(self.step);
        out.number(significant(self.speed.abs(), 3) as u64);
        out.number(self.things.iter().flatten().count() as u64);
        self.things.iter().flatten().for_each(|thing| thing.write(out));
    }

    fn size(&self) -> usize {
        let mut out = Bytes(Vec::with_capacity(32));
        self.write(&mut out);
        out.0.len()
    }
}

/// In the order in which they happened.
#[derive(Debug, Default)]
pub(crate) struct EventLog {
    events: Vec<Event>,
    size: usize,
}

impl EventLog {
    /// The bytes that they take when written.
    pub fn size(&self) -> usize {
        self.size
    }

    pub fn things(&self) -> impl Iterator<Item = Thing> {
        self.events.iter().flat_map(|event| event.things).flatten()
    }

    /// Drops the events from `step` on.
    pub fn rewind(&mut self, step: u64) {
        while let Some(event) = self.events.pop_if(|event| event.step >= step) {
            self.size -= event.size();
        }
    }

    pub fn push(&mut self, event: Event) {
        self.size += event.size();
        self.events.push(event);
    }

    /// The events that matter most: those near one of `steps`, which are in order, and then the kinds that tell most.
    /// They take at most `allowance` bytes, with the `cost` of each thing that they name beside those `paid` for.
    /// Also gives how many that is.
    pub fn thinned(
        &self,
        allowance: usize,
        steps: &[u64],
        mut paid: HashSet<Thing>,
        cost: impl Fn(Thing) -> usize,
    ) -> (Self, usize) {
        let mut order: Vec<usize> = (0..self.events.len()).collect();
        order.sort_by_cached_key(|&index| {
            let Event { kind, step, .. } = self.events[index];
            (distance_to(steps, step).min(NEAR_STEPS + 1), kind)
        });
        let (mut spent, mut kept) = (0, Vec::new());
        for index in order {
            let event = &self.events[index];
            let names: usize = event.things.into_iter().flatten().filter(|&thing| paid.insert(thing)).map(&cost).sum();
            if spent + event.size() + names > allowance {
                break;
            }
            spent += event.size() + names;
            kept.push(index);
        }
        kept.sort_unstable();
        let mut log = Self::default();
        kept.into_iter().for_each(|index| log.push(self.events[index]));
        (log, spent)
    }

    pub fn write(&self, out: &mut Bytes) {
        out.list(self.events.iter(), |out, event| event.write(out));
    }
}
