//! Deciding a contact before it is solved.

use crate::dimension::{Dimension, Engine};
use crate::physics_world::entities_of;
use crate::report::Reports;
use bevy_ecs::prelude::*;
use scruff::{Answer, Handler, Interaction, Pre, PreListener, Tag};
use std::marker::PhantomData;

/// The tag of the shapes whose contacts are decided.
pub(crate) const DECIDED: Tag = Tag::new(u16::MAX);

/// Triggered inside the step on a collider that has [`DecideContacts`](crate::DecideContacts), and on its body, when it
/// is about to collide. An observer that takes it as `mut` may set the last three fields.
///
/// The observer may read any component, but the engine is busy: [`PhysicsWorld`](crate::PhysicsWorld) and
/// [`SpatialQuery`](crate::SpatialQuery) find nothing. Characters' moves are not decided.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias("CollisionHooks", "PhysicsHooks"))]
pub struct PreSolve<D: Dimension> {
    /// The collider or the body that it is triggered on.
    pub entity: Entity,
    /// The collider on this side.
    pub collider: Entity,
    /// Its body.
    pub body: Entity,
    /// The collider on the other side.
    pub other_collider: Entity,
    /// Its body.
    pub other_body: Entity,
    /// The unit normal, towards the other.
    pub normal: D::Vector,
    /// Whether they are to collide. With none they do, and are asked about again, which keeps them awake.
    pub answer: Option<Answer>,
    /// The contact's friction, which lasts until they part.
    pub friction: f32,
    /// The contact's restitution, likewise.
    pub restitution: f32,
}

impl<D: Dimension> PreSolve<D> {
    fn flipped(self) -> Self {
        let Self { collider, body, other_collider, other_body, .. } = self;
        let normal = D::truncate(-D::extend(self.normal));
        Self { collider: other_collider, body: other_body, other_collider: collider, other_body: body, normal, ..self }
    }
}

pub(crate) struct Decider<'a, D: Dimension> {
    world: &'a mut World,
    reports: &'a mut Reports,
    dimension: PhantomData<D>,
}

impl<'a, D: Dimension> Decider<'a, D> {
    pub fn new(world: &'a mut World, reports: &'a mut Reports) -> Self {
        Self { world, reports, dimension: PhantomData }
    }

    fn ask(&mut self, question: &mut PreSolve<D>) {
        for entity in crate::events::collider_and_body(question.collider, question.body) {
            question.entity = entity;
            self.world.trigger_ref(question);
        }
    }
}

impl<D: Dimension> Handler<D::Engine> for Decider<'_, D> {
    fn pre_listener(&self) -> Option<PreListener> {
        Some(PreListener::new(Interaction::Collision).between(DECIDED, Tag::ANY_SHAPE))
    }

    fn pre(&mut self, engine: &Engine<D>, pre: &mut Pre<D::Engine>) -> Option<Answer> {
        let (shapes, friction, restitution) =
            (pre.arbiter().shapes(), pre.arbiter().friction(), pre.arbiter().restitution());
        let (collider, body) = entities_of::<D>(engine, shapes[0])?;
        let (other_collider, other_body) = entities_of::<D>(engine, shapes[1])?;
        let (entity, normal, answer) = (collider, D::from_point(pre.arbiter().normal()), None);
        let mut question =
            PreSolve { entity, collider, body, other_collider, other_body, normal, answer, friction, restitution };
        self.ask(&mut question);
        if engine.shape(shapes[1]).is_ok_and(|shape| shape.has_tag(DECIDED)) {
            question = question.flipped();
            self.ask(&mut question);
        }
        if question.friction != friction {
            self.reports.check(collider, "PreSolve", pre.set_friction(question.friction));
        }
        if question.restitution != restitution {
            self.reports.check(collider, "PreSolve", pre.set_restitution(question.restitution));
        }
        question.answer
    }
}
