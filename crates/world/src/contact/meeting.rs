//! What an event says of a pair, and the list of begins and ends that wait for the next delivery.

use super::breach::Breach;
use super::pairs::Pairs;
use crate::base::{BodyId, Dim, NO_KEY, ShapeId};
use crate::store::{Chains, Level, Store};
use scruff_filter::Interaction;
use scruff_math::prelude::*;
use scruff_math::{Vect, clone_in_place};
use scruff_solver::{Method, Solver};

/// Where an interaction is in its life. Within one kind, events come in this order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Phase {
    /// The two have lost their last arbiter.
    #[default]
    End,
    /// They have gained their first.
    Begin,
    /// Two that collide strike each other again, faster than the settings' `bounce_threshold`.
    Hit,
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
    /// That of the first shape at `point`, before any flip.
    pub face: u32,
    pub gave_way: bool,
}

impl<D: Dim> Default for Meeting<D> {
    fn default() -> Self {
        let (step, phase, shape_data, body_data, point, normal, speed, face, gave_way) = Default::default();
        let (shapes, bodies) = ([ShapeId(NO_KEY); 2], [BodyId(NO_KEY); 2]);
        let kind = Interaction::Sensor;
        Self { step, phase, kind, shapes, bodies, shape_data, body_data, point, normal, speed, face, gave_way }
    }
}

impl<D: Dim> Meeting<D> {
    /// With the ids and user data of two shapes, and no point, normal or speed.
    #[inline]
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

    /// Of several hits, the one that is greatest by this is told.
    pub fn hardness(&self) -> (bool, u32) {
        (self.gave_way, self.speed.at_least(0.0).to_bits())
    }

    /// The order of delivery.
    pub fn order(&self) -> (Interaction, Phase, [ShapeId; 2]) {
        let [first, second] = self.shapes;
        (self.kind, self.phase, [first.min(second), first.max(second)])
    }
}

/// What a step's phases find out about its pairs, for later ones.
#[derive(Default)]
pub(crate) struct Touches<D: Dim> {
    /// Pairs that may have begun or ceased to touch, or have been hit.
    pub candidates: Vec<u32>,
    /// Pairs whose step was retaken, each with its begin or its hardest hit if it had one.
    pub retaken: Vec<(u32, Option<Meeting<D>>)>,
    /// Bodies that are deep in a static shape.
    pub sunk: Vec<u32>,
    /// Bodies that need a better method than the plain one.
    pub requests: Vec<(u32, Method)>,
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
    /// A pair after a step.
    pub fn meeting(&self, store: &Store<D>, solver: &Solver<D>, pair: u32, phase: Phase) -> Meeting<D> {
        let head = self.head(pair);
        let mut meeting = Meeting::between(store, head.kind, phase, head.shapes);
        self.locate(store, solver, pair, &mut meeting);
        meeting
    }

    /// Fills in where a pair was struck hardest or else touches most deeply, and how fast that closed as the step began.
    pub fn locate(&self, store: &Store<D>, solver: &Solver<D>, pair: u32, meeting: &mut Meeting<D>) {
        if meeting.phase == Phase::End {
            return;
        }
        let head = self.head(pair);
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
        let (mut best, blow_speed) = ((-1.0, f32::MIN), store.settings().bounce_threshold_in_force());
        for contact in self.contacts_of(pair).map(|id| solver.contact(id)) {
            let (patch, gaps, count) = (&contact.patch, &contact.impulses.separations, contact.patch.count as usize);
            let speed = |anchor: Vect<D>| patch.former_approach(anchor, [first, second]).at_least(0.0);
            let least = (0..count).fold(f32::INFINITY, |least, point| least.at_most(gaps[point]));
            let is_pushed = contact.impulses.total.dot(patch.normal) > 0.0;
            let hardest = (0..count).map(|point| speed(patch.anchors[point])).fold(0.0, Real::at_least);
            let is_blow = is_pushed && hardest > blow_speed;
            let counts = |&point: &usize| match is_blow {
                true => speed(patch.anchors[point]) >= 0.9 * hardest,
                false => gaps[point] <= least + store.settings().slop_in_force(),
            };
            let (sum, points) = (0..count)
                .filter(counts)
                .fold((Vect::<D>::zero(), 0.0), |(sum, points), point| (sum + patch.anchors[point], points + 1.0));
            let rank = (if is_blow { hardest } else { 0.0 }, -least);
            // A contact that overflowed has no point that counts.
            if points > 0.0 && rank > best {
                // What is struck may have left again.
                let (anchor, center) = (sum / points, if is_blow { center - second.travel } else { center });
                (best, meeting.point, meeting.normal, meeting.speed) =
                    (rank, center + anchor, patch.normal, speed(anchor));
            }
        }
        if head.kind == Interaction::Collision {
            meeting.face = store.face_at(solver, head.shapes[0], meeting.point, meeting.normal);
            meeting.gave_way = self.state(pair).breach == Breach::New;
        }
    }

    /// Whether a collision has just stopped an approach that was fast enough to bounce, or has given way.
    pub fn is_hit(&self, store: &Store<D>, solver: &Solver<D>, pair: u32) -> bool {
        let [first, second] = self.head(pair).bodies.map(|body| solver.body(body));
        let least = store.settings().bounce_threshold_in_force();
        self.state(pair).breach == Breach::New
            || self.contacts_of(pair).map(|id| solver.contact(id)).any(|contact| {
                let (patch, count) = (&contact.patch, contact.patch.count as usize);
                let is_stopped = |&anchor: &Vect<D>| {
                    let before = patch.former_approach(anchor, [first, second]);
                    before > least && patch.approach(anchor, [first, second]) < 0.5 * before
                };
                contact.impulses.total.dot(patch.normal) > 0.0 && patch.anchors.as_ref()[..count].iter().any(is_stopped)
            })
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
