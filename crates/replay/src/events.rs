//! What happened between two frames: how many events of each kind, and the rarest few in full.

use crate::bytes::Bytes;
use scruff_world::{BodyId, Dim, Interaction, JointId, Phase, Status, Subject, World};

/// How many of a frame's events are kept in full.
const DETAILS: usize = 8;

/// From the rarest to the commonest. The viewer knows these by number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum EventKind {
    Break,
    SensorBegin,
    SensorEnd,
    FluidBegin,
    FluidEnd,
    CollisionBegin,
    CollisionEnd,
    Wake,
    Sleep,
}

#[derive(Clone, Copy, Debug)]
struct Event {
    kind: EventKind,
    step: u64,
    /// The same twice if it concerns only one.
    bodies: [BodyId; 2],
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Events {
    counts: [u32; EventKind::Sleep as usize + 1],
    details: Vec<Event>,
}

impl Events {
    /// `bodies_of` knows the joints that there were before the step.
    pub fn of<D: Dim>(world: &World<D>, bodies_of: impl Fn(JointId) -> Option<[BodyId; 2]>) -> Self {
        let mut events = Self::default();
        let mut add = |kind: EventKind, step, bodies: Option<[BodyId; 2]>| {
            events.counts[kind as usize] += 1;
            events.details.extend(bodies.map(|bodies| Event { kind, step, bodies }));
        };
        for event in world.events().into_iter().filter(|event| event.phase() != Phase::Hit) {
            let [begin, end] = match event.interaction() {
                Interaction::Sensor => [EventKind::SensorBegin, EventKind::SensorEnd],
                Interaction::Fluid => [EventKind::FluidBegin, EventKind::FluidEnd],
                _ => [EventKind::CollisionBegin, EventKind::CollisionEnd],
            };
            add(if event.phase() == Phase::Begin { begin } else { end }, event.step(), Some(event.bodies()));
        }
        for event in world.status_events() {
            match (event.status(), event.subject()) {
                (Status::Break, Subject::Joint(joint)) => add(EventKind::Break, event.step(), bodies_of(joint)),
                (Status::Wake, Subject::Body(body)) => add(EventKind::Wake, event.step(), Some([body; 2])),
                (Status::Sleep, Subject::Body(body)) => add(EventKind::Sleep, event.step(), Some([body; 2])),
                _ => {}
            }
        }
        events.trim();
        events
    }

    pub fn add(&mut self, later: &Self) {
        self.counts.iter_mut().zip(later.counts).for_each(|(count, more)| *count = count.saturating_add(more));
        self.details.extend(&later.details);
        self.trim();
    }

    fn trim(&mut self) {
        self.details.sort_by_key(|event| event.kind);
        self.details.truncate(DETAILS);
        self.details.shrink_to_fit();
    }

    pub fn bodies(&self) -> impl Iterator<Item = BodyId> {
        self.details.iter().flat_map(|event| event.bodies)
    }

    /// No fewer than the bytes that the details take, in memory or written.
    pub fn size(&self) -> usize {
        32 * self.details.len()
    }

    pub fn write(&self, out: &mut Bytes) {
        self.counts.iter().for_each(|&count| out.number(count.into()));
        out.list(self.details.iter(), |out, event| {
            out.number(event.kind as u64);
            out.number(event.step);
            event.bodies.iter().for_each(|body| out.wide(body.to_bits()));
        });
    }
}
