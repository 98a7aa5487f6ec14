//! What an event says of a pair, and the list of begins and ends that wait for the next delivery.

use super::pairs::Pairs;
use crate::base::{BodyId, Dim, NO_KEY, ShapeId};
use crate::store::{Chains, Level, Store};
use scruff_filter::Interaction;
use scruff_math::prelude::*;
use scruff_math::{Vect, clone_in_place};
use scruff_solver::Solver;

/// Where an interaction is in its life. Within one kind, events come in this order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Phase {
    /// The two have lost their last arbiter.
    #[default]
    End,
    /// They have gained their first.
    Begin,
    /// They have one, in every step from the begin's on.
    Ongoing,
}

/// What an event says of its pair of shapes. It outlives them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Meeting<D: Dim> {
    pub step: u64,
    pub phase: Phase,
    pub kind: Interaction,
    pub shapes: [ShapeId; 2],
    pub bodies: [BodyId; 2],
    pub shape_data: [u64; 2],
    pub body_data: [u64; 2],
    pub point: Vect<D>,
    pub normal: Vect<D>,
    pub speed: f32,
}

impl<D: Dim> Default for Meeting<D> {
    fn default() -> Self {
        let (step, phase, shape_data, body_data, point, normal, speed) = Default::default();
        let (shapes, bodies) = ([ShapeId(NO_KEY); 2], [BodyId(NO_KEY); 2]);
        Self { step, phase, kind: Interaction::Sensor, shapes, bodies, shape_data, body_data, point, normal, speed }
    }
}

impl<D: Dim> Meeting<D> {
    /// With the ids and user data of two shapes, and no point, normal or speed.
    pub fn between(store: &Store<D>, kind: Interaction, phase: Phase, shapes: [u32; 2]) -> Meeting<D> {
        let bodies = shapes.map(|shape| store.shape(shape).body);
        Meeting {
            step: store.steps(),
            phase,
            kind,
            shapes: shapes.map(|shape| store.shape_id(shape)),
            bodies: bodies.map(|body| store.body_id(body)),
            shape_data: shapes.map(|shape| store.shape(shape).spec.user_data),
            body_data: bodies.map(|body| store.body(body).spec.user_data),
            ..Meeting::default()
        }
    }

    pub fn flipped(mut self) -> Self {
        self.shapes.reverse();
        self.bodies.reverse();
        self.shape_data.reverse();
        self.body_data.reverse();
        Self { normal: -self.normal, ..self }
    }

    /// The order of delivery.
    pub fn order(&self) -> (Interaction, Phase, [ShapeId; 2]) {
        let [first, second] = self.shapes;
        (self.kind, self.phase, [first.min(second), first.max(second)])
    }
}

/// The end of a pair that was destroyed while it touched, or a begin or end that comes of changing compounds.
#[derive(Clone, Debug)]
pub(crate) struct Notice<D: Dim> {
    pub meeting: Meeting<D>,
    /// The chains as they were, if they may have changed since.
    pub chains: Option<Chains>,
    /// The shapes only changed compounds, so only listeners of those compounds hear of it.
    pub silent: bool,
}

clone_in_place! {
    /// The notices that the next step has to deliver.
    #[derive(Debug, Default)]
    pub(crate) struct Outbox<D: Dim> {
        pub notices: Vec<Notice<D>>,
        /// What their chains are ranges of.
        pub levels: Vec<Level>,
    }
}

impl<D: Dim> Pairs<D> {
    /// A pair after a step: where it touches most deeply, and how fast that closed as the step began.
    pub fn meeting(&self, store: &Store<D>, solver: &Solver<D>, pair: u32, phase: Phase) -> Meeting<D> {
        let head = self.head(pair);
        let mut meeting = Meeting::between(store, head.kind, phase, head.shapes);
        if phase == Phase::End {
            return meeting;
        }
        let [first, second] = head.bodies.map(|body| solver.body(body));
        let closing = |anchor: Vect<D>, offset: Vect<D>| {
            first.former_velocity + D::spin_cross(first.former_spin, anchor + offset)
                - second.former_velocity
                - D::spin_cross(second.former_spin, anchor)
        };
        let center = second.center_from(Linear::zero());
        if let Some(immersion) = self.immersion_of(pair).map(|id| solver.immersion(id)) {
            (meeting.point, meeting.normal) = (center - second.travel + immersion.anchor, immersion.up);
            meeting.speed = (closing(immersion.anchor, immersion.offset) + immersion.current).length();
        } else if head.kind == Interaction::Fluid
            && let Some(entry) = store.separation(solver, head.shapes)
        {
            // A character has no immersion.
            (meeting.point, meeting.normal) = (entry.points[0].into(), entry.normal.into());
            let anchor = meeting.point - center;
            meeting.speed = closing(anchor, center - first.center_from(Linear::zero())).length();
        }
        let mut least_gap = f32::INFINITY;
        for contact in self.contacts_of(pair).map(|id| solver.contact(id)) {
            let (patch, gaps, count) = (&contact.patch, &contact.impulses.separations, contact.patch.count as usize);
            let gap = (0..count).fold(f32::INFINITY, |least, point| least.at_most(gaps[point]));
            if gap < least_gap {
                let touching = (0..count).filter(|&point| gaps[point] <= gap + store.settings().slop_in_force());
                let (sum, points) = touching
                    .fold((Vect::<D>::zero(), 0.0), |(sum, points), point| (sum + patch.anchors[point], points + 1.0));
                let anchor = sum / points;
                (least_gap, meeting.point, meeting.normal) = (gap, center + anchor, patch.normal);
                meeting.speed = closing(anchor, patch.offset).dot(patch.normal).at_least(0.0);
            }
        }
        meeting
    }

    pub fn outbox(&self) -> &Outbox<D> {
        &self.outbox
    }

    pub fn outbox_mut(&mut self) -> &mut Outbox<D> {
        &mut self.outbox
    }

    /// Notes the end of a pair that is about to be destroyed, if it had begun. Its chains are kept if one of
    /// their members is `leaving` the world.
    pub fn note_parting(&mut self, store: &Store<D>, solver: &Solver<D>, pair: u32, leaving: bool) {
        self.note(store, solver, pair, Phase::End, leaving, false);
    }

    /// Notes that a pair ends on its old chains of compounds, or begins on its new ones, if it touches.
    pub fn note_change_of_compound(&mut self, store: &Store<D>, solver: &Solver<D>, pair: u32, phase: Phase) {
        self.note(store, solver, pair, phase, true, true);
    }

    fn note(&mut self, store: &Store<D>, solver: &Solver<D>, pair: u32, phase: Phase, keep_chains: bool, silent: bool) {
        if self.state(pair).touching {
            let (meeting, shapes) = (self.meeting(store, solver, pair, phase), self.head(pair).shapes);
            let chains = keep_chains.then(|| store.chains(shapes, &mut self.outbox.levels));
            self.outbox.notices.push(Notice { meeting, chains, silent });
        }
    }
}
