//! The events that the next step has to deliver, and the answers of pre listeners, as saved.
//!
//! These may name what has been removed, so they hold whole ids and not slots.

use super::pairs::SavedInteraction;
use super::plain::{SavedLabels, Triple, finite, padded, saved_enum, vector};
use super::{Checked, ensure};
use crate::base::{BodyId, CompoundId, Dim, Interactor, JointId, ShapeId};
use crate::contact::{Meeting, Notice, Phase};
use crate::events::{Answer, Verdict, Verdicts};
use crate::island::{Status, StatusEvent, Subject};
use crate::parts::Parts;
use crate::store::Level;
use serde::{Deserialize, Serialize};

saved_enum!(SavedPhase for Phase: End Begin Ongoing Hit);
saved_enum!(SavedStatus for Status: Break Wake Sleep);
saved_enum!(SavedAnswer for Answer: Accept Ignore AcceptOnce IgnoreOnce);

#[derive(Serialize, Deserialize)]
pub(super) struct SavedEvents {
    notices: Vec<SavedNotice>,
    statuses: Vec<(SavedStatus, SavedSubject, SavedLabels)>,
    verdicts: Vec<SavedVerdict>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum SavedInteractor {
    Shape(u64),
    Body(u64),
    Compound(u64),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum SavedSubject {
    Body(u64),
    Joint(u64),
}

#[derive(Serialize, Deserialize)]
struct SavedNotice {
    phase: SavedPhase,
    kind: SavedInteraction,
    shapes: [u64; 2],
    bodies: [u64; 2],
    shape_data: [u64; 2],
    body_data: [u64; 2],
    point: Triple,
    normal: Triple,
    speed: f32,
    /// What held each shape at the time, outwards.
    chains: Option<[Vec<(SavedInteractor, SavedLabels)>; 2]>,
    silent: bool,
}

#[derive(Serialize, Deserialize)]
struct SavedVerdict {
    interactors: [SavedInteractor; 2],
    kind: SavedInteraction,
    answer: Option<SavedAnswer>,
    asked_at: u64,
    seen_at: u64,
}

impl SavedEvents {
    pub fn of<D: Dim>(parts: &Parts<D>) -> Self {
        let status = |event: &StatusEvent| {
            let subject = match event.subject {
                Subject::Body(id) => SavedSubject::Body(id.to_bits()),
                Subject::Joint(id) => SavedSubject::Joint(id.to_bits()),
            };
            (SavedStatus::of(event.status), subject, SavedLabels::of(&event.tags, event.user_data))
        };
        Self {
            notices: parts
                .pairs
                .outbox()
                .notices
                .iter()
                .map(|notice| SavedNotice::of(notice, &parts.pairs.outbox().levels))
                .collect(),
            statuses: parts.islands.statuses().iter().map(status).collect(),
            verdicts: parts.verdicts.iter().map(SavedVerdict::of).collect(),
        }
    }

    pub fn read<D: Dim>(&self, parts: &mut Parts<D>) -> Checked {
        for notice in &self.notices {
            let outbox = parts.pairs.outbox_mut();
            outbox.notices.push(notice.read(&mut outbox.levels)?);
        }
        for (status, subject, labels) in &self.statuses {
            let subject = match *subject {
                SavedSubject::Body(bits) => Subject::Body(BodyId::from_bits(bits)),
                SavedSubject::Joint(bits) => Subject::Joint(JointId::from_bits(bits)),
            };
            let (status, user_data, tags) = (status.read(), labels.user_data, labels.tags()?);
            parts.islands.statuses_mut().push(StatusEvent { step: 0, status, subject, user_data, tags });
        }
        let verdicts = Verdicts::from_sorted(self.verdicts.iter().map(SavedVerdict::read).collect());
        parts.verdicts = verdicts.ok_or("the answers of pre listeners are out of order")?;
        Ok(())
    }
}

impl SavedInteractor {
    fn of(interactor: Interactor) -> Self {
        match interactor {
            Interactor::Shape(id) => Self::Shape(id.to_bits()),
            Interactor::Body(id) => Self::Body(id.to_bits()),
            Interactor::Compound(id) => Self::Compound(id.to_bits()),
        }
    }

    fn read(self) -> Interactor {
        match self {
            Self::Shape(bits) => ShapeId::from_bits(bits).into(),
            Self::Body(bits) => BodyId::from_bits(bits).into(),
            Self::Compound(bits) => CompoundId::from_bits(bits).into(),
        }
    }
}

impl SavedNotice {
    fn of<D: Dim>(Notice { meeting, chains, silent }: &Notice<D>, levels: &[Level]) -> Self {
        let level =
            |level: &Level| (SavedInteractor::of(level.interactor), SavedLabels::of(&level.tags, level.user_data));
        Self {
            phase: SavedPhase::of(meeting.phase),
            kind: SavedInteraction::of(meeting.kind),
            shapes: meeting.shapes.map(ShapeId::to_bits),
            bodies: meeting.bodies.map(BodyId::to_bits),
            shape_data: meeting.shape_data,
            body_data: meeting.body_data,
            point: padded(meeting.point),
            normal: padded(meeting.normal),
            speed: meeting.speed,
            chains: chains.clone().map(|chains| chains.map(|chain| levels[chain].iter().map(level).collect())),
            silent: *silent,
        }
    }

    /// Appends its chains to `levels`.
    fn read<D: Dim>(&self, levels: &mut Vec<Level>) -> Checked<Notice<D>> {
        ensure(self.shapes[0] != self.shapes[1], "an event has one shape twice")?;
        finite(&[self.speed])?;
        let meeting = Meeting {
            step: 0,
            phase: self.phase.read(),
            kind: self.kind.read(),
            shapes: self.shapes.map(ShapeId::from_bits),
            bodies: self.bodies.map(BodyId::from_bits),
            shape_data: self.shape_data,
            body_data: self.body_data,
            point: vector(self.point)?,
            normal: vector(self.normal)?,
            speed: self.speed,
            ..Meeting::default()
        };
        let start = levels.len();
        for (interactor, labels) in self.chains.iter().flatten().flatten() {
            levels.push(Level { interactor: interactor.read(), tags: labels.tags()?, user_data: labels.user_data });
        }
        let chains = self.chains.as_ref().map(|[first, _]| start + first.len());
        let chains = chains.map(|middle| [start..middle, middle..levels.len()]);
        Ok(Notice { meeting, chains, silent: self.silent })
    }
}

impl SavedVerdict {
    fn of(&Verdict { key: (interactors, kind), answer, asked_at, seen_at }: &Verdict) -> Self {
        let (interactors, kind) = (interactors.map(SavedInteractor::of), SavedInteraction::of(kind));
        Self { interactors, kind, answer: answer.map(SavedAnswer::of), asked_at, seen_at }
    }

    fn read(&self) -> Verdict {
        let key = (self.interactors.map(SavedInteractor::read), self.kind.read());
        Verdict { key, answer: self.answer.map(SavedAnswer::read), asked_at: self.asked_at, seen_at: self.seen_at }
    }
}
