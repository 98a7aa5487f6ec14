//! The record of one interacting pair of shapes.

use super::event::Meeting;
use super::levels::PairSearch;
use super::spares::Spares;
use super::{Answer, Phase};
use crate::state::State;
use crate::{BodyId, Dim, Interaction, Interactor, ShapeId};
use scruff_math::Vect;
use scruff_math::prelude::*;

/// One point of a collision.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ContactPoint<D: Dim> {
    /// Where it is in the world (m).
    pub position: D::Point,
    /// From the first shape to the second. On a mesh it can differ from point to point.
    pub normal: D::Point,
    /// How far the shapes overlap here (m); negative for a gap.
    pub depth: f32,
    /// Whether it came about in this step.
    pub is_new: bool,
}

/// A copy of the record of one interacting pair of shapes. What does not apply to its kind is zero.
///
/// Impulses (N s) and forces (N) are those on the second shape's body, over the last step in which it was awake.
#[derive(Clone, Debug, PartialEq)]
pub struct Arbiter<D: Dim> {
    pub(super) meeting: Meeting<D>,
    pub(super) answer: Option<Answer>,
    asleep: bool,
    pub(super) points: Vec<ContactPoint<D>>,
    pub(super) friction: f32,
    pub(super) restitution: f32,
    pub(super) volume: f32,
    /// Normal and friction, or buoyancy and drag.
    impulses: [Vect<D>; 2],
    inverse_dt: f32,
}

impl<D: Dim> Arbiter<D> {
    pub(super) fn new(meeting: Meeting<D>, spares: &mut Spares<D>) -> Self {
        let (answer, asleep, friction, restitution, volume, impulses, inverse_dt) = Default::default();
        Self { meeting, answer, asleep, points: spares.points(), friction, restitution, volume, impulses, inverse_dt }
    }

    /// Sensor, fluid or collision.
    pub fn interaction(&self) -> Interaction {
        self.meeting.kind
    }

    /// Its two shapes.
    pub fn shapes(&self) -> [ShapeId; 2] {
        self.meeting.shapes
    }

    /// Their bodies.
    pub fn bodies(&self) -> [BodyId; 2] {
        self.meeting.bodies
    }

    /// The answer from pre listeners that holds for it.
    pub fn answer(&self) -> Answer {
        self.answer.unwrap_or(Answer::AcceptOnce)
    }

    /// Whether neither body is awake.
    pub fn is_asleep(&self) -> bool {
        self.asleep
    }

    /// A collision's normal, from the first shape to the second.
    pub fn normal(&self) -> D::Point {
        self.if_kind(Interaction::Collision, self.meeting.normal)
    }

    /// A collision's points.
    pub fn points(&self) -> &[ContactPoint<D>] {
        &self.points
    }

    /// A collision's coefficient of friction.
    pub fn friction(&self) -> f32 {
        self.friction
    }

    /// A collision's restitution.
    pub fn restitution(&self) -> f32 {
        self.restitution
    }

    /// A collision's impulse along its normal.
    pub fn normal_impulse(&self) -> D::Point {
        self.if_kind(Interaction::Collision, self.impulses[0])
    }

    /// A collision's impulse along its surface.
    pub fn friction_impulse(&self) -> D::Point {
        self.if_kind(Interaction::Collision, self.impulses[1])
    }

    /// The size of a fluid's overlap (m³; m² in 2D).
    pub fn overlap(&self) -> f32 {
        self.volume
    }

    /// The centroid of a fluid's overlap, in the world (m).
    pub fn centroid(&self) -> D::Point {
        self.if_kind(Interaction::Fluid, self.meeting.point)
    }

    /// A fluid's impulse by buoyancy.
    pub fn buoyancy_impulse(&self) -> D::Point {
        self.if_kind(Interaction::Fluid, self.impulses[0])
    }

    /// A fluid's impulse by drag.
    pub fn drag_impulse(&self) -> D::Point {
        self.if_kind(Interaction::Fluid, self.impulses[1])
    }

    /// The whole impulse.
    pub fn total_impulse(&self) -> D::Point {
        (self.impulses[0] + self.impulses[1]).into()
    }

    /// The mean force. At rest, those on a body add up to its weight.
    pub fn force(&self) -> D::Point {
        ((self.impulses[0] + self.impulses[1]) * self.inverse_dt).into()
    }

    fn if_kind(&self, kind: Interaction, vector: Vect<D>) -> D::Point {
        if self.meeting.kind == kind { vector } else { Linear::zero() }.into()
    }

    pub(super) fn flipped_if(mut self, flip: bool) -> Self {
        if flip {
            self.meeting = self.meeting.flipped();
            self.impulses = self.impulses.map(|impulse| -impulse);
            self.points.iter_mut().for_each(|point| point.normal = (-D::vector_in(point.normal)).into());
        }
        self
    }
}

impl<D: Dim> State<D> {
    /// Who two shapes are, with no geometry.
    pub(super) fn introduce(&self, kind: Interaction, phase: Phase, shapes: [u32; 2]) -> Meeting<D> {
        let bodies = shapes.map(|shape| self.shapes[shape].body);
        Meeting {
            step: self.steps,
            phase,
            kind,
            shapes: shapes.map(|shape| self.shape_id(shape)),
            bodies: bodies.map(|body| self.body_id(body)),
            shape_data: shapes.map(|shape| self.shapes[shape].spec.user_data),
            body_data: bodies.map(|body| self.bodies[body].spec.user_data),
            ..Meeting::default()
        }
    }

    /// A pair after a step: where it touches most deeply, and how fast that closed as the step began.
    pub(super) fn meeting(&self, pair: u32, phase: Phase) -> Meeting<D> {
        let head = &self.pairs.heads[pair as usize];
        let mut meeting = self.introduce(head.kind, phase, head.shapes);
        if phase == Phase::End {
            return meeting;
        }
        let [first, second] = head.bodies.map(|body| self.solver.body(body));
        let closing = |anchor: Vect<D>, offset: Vect<D>| {
            first.former_velocity + D::spin_cross(first.former_spin, anchor + offset)
                - second.former_velocity
                - D::spin_cross(second.former_spin, anchor)
        };
        let center = second.center_from(Linear::zero());
        if let Some(immersion) = self.pairs.immersion_of(pair).map(|id| self.solver.immersion(id)) {
            (meeting.point, meeting.normal) = (center - second.travel + immersion.anchor, immersion.up);
            meeting.speed = (closing(immersion.anchor, immersion.offset) + immersion.current).length();
        } else if head.kind == Interaction::Fluid
            && let Some(entry) = self.separation(head.shapes)
        {
            // A character has no immersion.
            (meeting.point, meeting.normal) = (entry.points[0].into(), entry.normal.into());
            let anchor = meeting.point - center;
            meeting.speed = closing(anchor, center - first.center_from(Linear::zero())).length();
        }
        let mut least_gap = f32::INFINITY;
        for contact in self.pairs.contacts_of(pair).map(|id| self.solver.contact(id)) {
            let (patch, gaps, count) = (&contact.patch, &contact.impulses.separations, contact.patch.count as usize);
            let gap = (0..count).fold(f32::INFINITY, |least, point| least.at_most(gaps[point]));
            if gap < least_gap {
                let touching = (0..count).filter(|&point| gaps[point] <= gap + self.settings.slop_in_force());
                let (sum, points) = touching
                    .fold((Vect::<D>::zero(), 0.0), |(sum, points), point| (sum + patch.anchors[point], points + 1.0));
                let anchor = sum / points;
                (least_gap, meeting.point, meeting.normal) = (gap, center + anchor, patch.normal);
                meeting.speed = closing(anchor, patch.offset).dot(patch.normal).at_least(0.0);
            }
        }
        meeting
    }

    pub(super) fn arbiter(&self, pair: u32, spares: &mut Spares<D>) -> Arbiter<D> {
        let head = &self.pairs.heads[pair as usize];
        let mut arbiter = Arbiter::new(self.meeting(pair, Phase::Ongoing), spares);
        arbiter.answer = self.answer_for(head.kind, head.shapes);
        arbiter.asleep = !head.bodies.iter().any(|&body| self.trackers[body as usize].is_awake());
        arbiter.inverse_dt = self.last_dt.inverse_or_zero();
        let center = self.solver.body(head.bodies[1]).center_from(Linear::zero());
        for id in self.pairs.contacts_of(pair) {
            let (contact, contact_head) = (self.solver.contact(id), &self.pairs.contacts[id as usize]);
            let (patch, impulses) = (&contact.patch, &contact.impulses);
            let pressing = patch.normal * impulses.total.dot(patch.normal);
            arbiter.impulses = [arbiter.impulses[0] + pressing, arbiter.impulses[1] + (impulses.total - pressing)];
            (arbiter.friction, arbiter.restitution) = (contact.surface.friction, contact.surface.restitution);
            arbiter.points.extend((0..patch.count as usize).map(|point| ContactPoint {
                position: (center + patch.anchors[point]).into(),
                normal: patch.normal.into(),
                depth: -impulses.separations[point],
                is_new: contact_head.made_at == self.steps as u32 && contact_head.new_points >> point & 1 == 1,
            }));
        }
        if let Some(immersion) = self.pairs.immersion_of(pair).map(|id| self.solver.immersion(id)) {
            (arbiter.volume, arbiter.meeting.point) = (immersion.volume, center + immersion.anchor);
            arbiter.impulses = [immersion.impulses.buoyancy, immersion.impulses.drag];
        }
        arbiter
    }

    pub fn arbiters_of(&self, interactor: Interactor) -> Vec<Arbiter<D>> {
        let mut search = PairSearch::default();
        let pairs = self.pairs_between(interactor, None, None, &mut search);
        self.arbiters_among(interactor, pairs, &mut Spares::default()).collect()
    }

    /// Those of `pairs` that touch. Each has a shape of `own` first.
    pub(super) fn arbiters_among(
        &self,
        own: Interactor,
        pairs: &[u32],
        spares: &mut Spares<D>,
    ) -> impl Iterator<Item = Arbiter<D>> {
        let touching = pairs.iter().filter(|&&pair| self.pairs.states[pair as usize].touching);
        touching.map(move |&pair| {
            self.arbiter(pair, spares).flipped_if(!self.holds(own, self.pairs.heads[pair as usize].shapes[0]))
        })
    }
}
