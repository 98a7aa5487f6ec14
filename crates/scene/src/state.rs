//! What traces and expectations see of a world, alike in 2D and 3D.

use crate::Simulation;
use scruff_math::prelude::*;
use scruff_world::{Dim, Interaction, JointAxis, Phase};
use std::ops::Deref;

/// Up to four numbers: a vector, a rotation or a spin. One alone is an angle or a spin in 2D.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Numbers<T = f32> {
    values: [T; 4],
    count: u8,
}

impl<T: Default + Copy> FromIterator<T> for Numbers<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut numbers = Self::default();
        for (slot, item) in numbers.values.iter_mut().zip(items) {
            *slot = item;
            numbers.count += 1;
        }
        numbers
    }
}

impl<T> Deref for Numbers<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.values[..self.count.into()]
    }
}

/// Where a body stands.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Stance {
    pub position: Numbers,
    pub rotation: Numbers,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct BodyState {
    pub stance: Stance,
    pub velocity: Numbers,
    pub angular_velocity: Numbers,
    pub mass: f32,
    pub asleep: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct JointState {
    /// `None` if it has no such axis.
    pub angle: Option<f32>,
    /// Likewise.
    pub travel: Option<f32>,
    pub force: Numbers,
    pub torque: Numbers,
}

/// Two shapes began or ceased to interact. Shapes and bodies are given by their numbers in the scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PairEvent {
    pub begins: bool,
    pub interaction: Interaction,
    pub shapes: [usize; 2],
    pub bodies: [usize; 2],
}

/// A world as it stands after a step.
pub(crate) trait Moment {
    fn step(&self) -> u32;
    /// `None` if it has not been added yet, or was removed.
    fn body(&self, index: usize) -> Option<BodyState>;
    /// `None` if it broke, or was removed.
    fn joint(&self, index: usize) -> Option<JointState>;
    /// Where it stood when it was first seen.
    fn first_stance(&self, index: usize) -> Stance;
    /// The step's events, in order.
    fn events(&self, visit: &mut dyn FnMut(PairEvent));
}

impl<D: Dim> Moment for Simulation<D> {
    fn step(&self) -> u32 {
        self.steps()
    }

    fn body(&self, index: usize) -> Option<BodyState> {
        let body = self.world.body(self.ids.get(index)?).ok()?;
        let scruff_math::Pose { position, rotation } = body.pose().into();
        let rotation = if D::DIM == 2 { numbers(D::turn_of(rotation)) } else { numbers(rotation.parts()) };
        Some(BodyState {
            stance: Stance { position: numbers(position), rotation },
            velocity: numbers(D::vector_in(body.velocity())),
            angular_velocity: numbers(D::spin_in(body.angular_velocity())),
            mass: body.mass(),
            asleep: body.is_asleep(),
        })
    }

    fn joint(&self, index: usize) -> Option<JointState> {
        let joint = self.world.joint(self.ids.get(index)?).ok()?;
        Some(JointState {
            angle: joint.position(JointAxis::Angle).ok(),
            travel: joint.position(JointAxis::Travel).ok(),
            force: numbers(D::vector_in(joint.force())),
            torque: numbers(D::spin_in(joint.torque())),
        })
    }

    fn first_stance(&self, index: usize) -> Stance {
        self.first_stances[index]
    }

    fn events(&self, visit: &mut dyn FnMut(PairEvent)) {
        for event in self.world.events() {
            let (shapes, bodies) =
                (event.shapes().map(|id| self.ids.number(id)), event.bodies().map(|id| self.ids.number(id)));
            if let ([Some(a), Some(b)], [Some(of_a), Some(of_b)]) = (shapes, bodies) {
                let (begins, interaction) = (event.phase() == Phase::Begin, event.interaction());
                visit(PairEvent { begins, interaction, shapes: [a, b], bodies: [of_a, of_b] });
            }
        }
    }
}

fn numbers(vector: impl Linear<f32>) -> Numbers {
    vector.as_ref().iter().copied().collect()
}
