//! The record of one interacting pair of shapes.

use super::pool::ArbiterPool;
use super::pre::Answer;
use super::search::PairSearch;
use super::verdict::Verdicts;
use crate::base::{BodyId, Dim, Interactor, ShapeId};
use crate::bounds::Trackers;
use crate::ccd::Impact;
use crate::contact::{Meeting, Pairs, Phase};
use crate::store::Store;
use scruff_filter::Interaction;
use scruff_math::Vect;
use scruff_math::prelude::*;
use scruff_solver::Solver;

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
    /// The index of the mesh's face, the chain's segment or the heightfield's cell that it is on; 0 for other shapes.
    pub face: u32,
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
    pub(super) max_impulse: f32,
    pub(super) volume: f32,
    /// Normal and friction, or buoyancy and drag.
    impulses: [Vect<D>; 2],
    inverse_dt: f32,
}

impl<D: Dim> Arbiter<D> {
    pub(super) fn new(meeting: Meeting<D>, pool: &mut ArbiterPool<D>) -> Self {
        let (answer, asleep, friction, restitution, max_impulse, volume, impulses, inverse_dt) = Default::default();
        let points = pool.points();
        Self { meeting, answer, asleep, points, friction, restitution, max_impulse, volume, impulses, inverse_dt }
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

    /// The face at a collision's deepest point. Each of its [`points`](Arbiter::points) names its own.
    pub fn face(&self) -> u32 {
        self.meeting.face
    }

    /// A collision's greatest impulse (N s); infinite unless a shape or a pre listener sets one.
    pub fn max_impulse(&self) -> f32 {
        self.max_impulse
    }

    /// Whether a collision needed more than that in the last step.
    pub fn gave_way(&self) -> bool {
        self.meeting.gave_way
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

/// What arbiters are made from.
pub(crate) struct Arbiters<'a, D: Dim> {
    pub store: &'a Store<D>,
    pub solver: &'a Solver<D>,
    pub trackers: &'a Trackers,
    pub pairs: &'a Pairs<D>,
    pub verdicts: &'a Verdicts,
}

impl<D: Dim> Arbiters<'_, D> {
    pub fn of_interactor(&self, interactor: Interactor) -> Vec<Arbiter<D>> {
        let mut search = PairSearch::default();
        let pairs = search.between(self.store, self.pairs, interactor, None, None);
        self.among(interactor, pairs, &mut ArbiterPool::default()).collect()
    }

    /// Those of `pairs` that touch. Each has a shape of `own` first.
    pub(super) fn among(
        &self,
        own: Interactor,
        pairs: &[u32],
        pool: &mut ArbiterPool<D>,
    ) -> impl Iterator<Item = Arbiter<D>> {
        let touching = pairs.iter().filter(|&&pair| self.pairs.state(pair).touching);
        touching.map(move |&pair| {
            self.of_pair(pair, pool).flipped_if(!self.store.holds(own, self.pairs.head(pair).shapes[0]))
        })
    }

    pub(super) fn of_pair(&self, pair: u32, pool: &mut ArbiterPool<D>) -> Arbiter<D> {
        let head = self.pairs.head(pair);
        let mut arbiter = Arbiter::new(self.pairs.meeting(self.store, self.solver, pair, Phase::Ongoing), pool);
        arbiter.answer = self.verdicts.answer_for(self.store, head.kind, head.shapes);
        arbiter.asleep = !self.trackers.any_awake(head.bodies);
        arbiter.inverse_dt = self.store.last_dt().inverse_or_zero();
        let center = self.solver.body(head.bodies[1]).center_from(Linear::zero());
        for id in self.pairs.contacts_of(pair) {
            let (contact, contact_head) = (self.solver.contact(id), self.pairs.contact_head(id));
            let (patch, impulses) = (&contact.patch, &contact.impulses);
            let pressing = patch.normal * impulses.total.dot(patch.normal);
            arbiter.impulses = [arbiter.impulses[0] + pressing, arbiter.impulses[1] + (impulses.total - pressing)];
            (arbiter.friction, arbiter.restitution) = (contact.surface.friction, contact.surface.restitution);
            arbiter.max_impulse = 1.0 / contact.surface.weakness;
            arbiter.points.extend((0..patch.count as usize).map(|point| ContactPoint {
                position: (center + patch.anchors[point]).into(),
                normal: patch.normal.into(),
                depth: -impulses.separations[point],
                is_new: contact_head.made_at == self.store.steps() as u32 && contact_head.new_points >> point & 1 == 1,
                face: self.store.face_at(self.solver, head.shapes[0], center + patch.anchors[point], patch.normal),
            }));
        }
        if let Some(immersion) = self.pairs.immersion_of(pair).map(|id| self.solver.immersion(id)) {
            (arbiter.volume, arbiter.meeting.point) = (immersion.volume, center + immersion.anchor);
            arbiter.impulses = [immersion.impulses.buoyancy, immersion.impulses.drag];
        }
        arbiter
    }

    /// For two shapes that CCD has brought together, which have no contact yet.
    pub(super) fn at_impact(&self, impact: &Impact<D>, pool: &mut ArbiterPool<D>) -> Arbiter<D> {
        let mut arbiter =
            Arbiter::new(Meeting::between(self.store, Interaction::Collision, Phase::Begin, impact.shapes), pool);
        let [target, mover] = impact.shapes.map(|shape| self.store.shape(shape));
        let closing = self.solver.body(target.body).velocity - self.solver.body(mover.body).velocity;
        (arbiter.meeting.point, arbiter.meeting.normal, arbiter.meeting.speed) =
            (impact.point, impact.normal, closing.dot(impact.normal));
        let face = self.store.face_at(self.solver, impact.shapes[0], impact.point, impact.normal);
        (arbiter.friction, arbiter.restitution) = target.spec.material_of(face).against(&mover.spec.material);
        (arbiter.meeting.face, arbiter.max_impulse) =
            (face, target.spec.max_impulse().at_most(mover.spec.max_impulse()));
        arbiter.points.push(ContactPoint {
            position: impact.point.into(),
            normal: impact.normal.into(),
            depth: 0.0,
            is_new: true,
            face,
        });
        arbiter
    }
}
