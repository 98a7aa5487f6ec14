//! A step as a trace has it, for `scruff-scene` to replay without stepping a world.

use crate::moment::{BodyState, Moment, Pose};
use scruff_math::prelude::*;
use scruff_math::{Quat, Vec3};
use scruff_world::{BodyId, Interaction, Phase, ShapeId};
use std::collections::HashMap;

/// Each quantity has as many numbers as a trace gives it.
#[derive(Debug)]
#[expect(missing_docs, reason = "they are a trace's keys")]
pub struct TracedBody<'a> {
    pub id: BodyId,
    pub position: &'a [f32],
    pub rotation: &'a [f32],
    pub velocity: &'a [f32],
    pub spin: &'a [f32],
    pub mass: f32,
    pub asleep: bool,
}

/// An event or a hit.
#[derive(Debug)]
#[expect(missing_docs, reason = "they are a trace's keys")]
pub struct TracedEvent {
    pub phase: Phase,
    pub interaction: Interaction,
    pub shapes: Option<[ShapeId; 2]>,
    pub bodies: [BodyId; 2],
    pub speed: f32,
}

impl TracedBody<'_> {
    fn state(&self, at_rest: BodyState) -> BodyState {
        fn padded<V: Linear<f32>>(numbers: &[f32]) -> V {
            V::from_fn(|index| numbers.get(index).copied().filter(|number| number.is_finite()).unwrap_or_default())
        }
        let about_z = |numbers: &[f32]| Vec3::axis(2) * padded::<Vec3>(numbers)[0];
        let (rotation, spin) = match self.rotation {
            [_] => (Quat::from_scaled_axis(about_z(self.rotation)), about_z(self.spin)),
            parts => (Quat::from_parts(padded(parts)), padded(self.spin)),
        };
        let (pose, angle) = (Pose::new(padded(self.position), rotation), padded::<Vec3>(self.rotation)[0]);
        let Self { mass, asleep, .. } = *self;
        BodyState { pose, angle, velocity: padded(self.velocity), spin, mass, asleep, energies: [0.0; 2], ..at_rest }
    }
}

impl Moment {
    /// Keeps only these bodies, as they are traced. A trace tells nothing of joints or contacts.
    pub(crate) fn traced(mut self, traced: &[TracedBody<'_>]) -> Self {
        let traced: HashMap<_, _> = traced.iter().map(|body| (body.id, body)).collect();
        let mut indices = Vec::new();
        for body in std::mem::take(&mut self.bodies) {
            indices.push(traced.contains_key(&body.id).then_some(self.bodies.len()));
            self.bodies.extend(traced.get(&body.id).map(|traced| traced.state(body)));
        }
        self.shapes.retain_mut(|shape| indices[shape.body].inspect(|&index| shape.body = index).is_some());
        Self { joints: Vec::new(), pairs: Vec::new(), contacts: Vec::new(), ..self }
    }
}
