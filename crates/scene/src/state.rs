//! What traces and expectations see of a world, alike in 2D and 3D.

use crate::Simulation;
use crate::ids::Sort;
use arrayvec::ArrayVec;
use scruff_math::prelude::*;
use scruff_world::{Dim, Interaction, JointAxis, Phase};

/// Up to four numbers: a vector, a rotation or a spin. One alone is an angle or a spin in 2D.
pub(crate) type Numbers<T = f32> = ArrayVec<T, 4>;

/// A body's pose, in the numbers that a scene would give it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Placement {
    pub position: Numbers,
    pub rotation: Numbers,
}

#[derive(Clone, Debug)]
pub(crate) struct BodyState {
    pub placement: Placement,
    pub velocity: Numbers,
    pub angular_velocity: Numbers,
    pub mass: f32,
    pub asleep: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct JointState {
    /// `None` if it has no such axis.
    pub angle: Option<f32>,
    /// Likewise.
    pub travel: Option<f32>,
    pub force: Numbers,
    pub torque: Numbers,
}

/// Two shapes began or ceased to interact, or hit. Shapes and bodies are given by their numbers in the scene.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PairEvent {
    pub phase: Phase,
    pub interaction: Interaction,
    pub shapes: [usize; 2],
    pub bodies: [usize; 2],
    pub speed: f32,
}

impl PairEvent {
    /// Whether it is between these two shapes or bodies, in either order.
    pub fn is_between(&self, (sort, [a, b]): (Sort, [usize; 2])) -> bool {
        [[a, b], [b, a]].contains(if sort == Sort::Shape { &self.shapes } else { &self.bodies })
    }
}

/// A world as it stands after a step.
pub(crate) trait StepView {
    fn step(&self) -> u32;
    /// `None` if it has not been added yet, or was removed.
    fn body(&self, index: usize) -> Option<BodyState>;
    /// `None` if it broke, or was removed.
    fn joint(&self, index: usize) -> Option<JointState>;
    /// Where it stood when it was first seen.
    fn first_placement(&self, index: usize) -> &Placement;
    /// The step's events, in order.
    fn events(&self) -> Box<dyn Iterator<Item = PairEvent> + '_>;
}

impl<D: Dim> StepView for Simulation<D> {
    fn step(&self) -> u32 {
        self.steps()
    }

    fn body(&self, index: usize) -> Option<BodyState> {
        let body = self.world.body(self.ids.get(index)?).ok()?;
        let scruff_math::Pose { position, rotation } = body.pose().into();
        let rotation = if D::DIM == 2 { numbers(D::turn_of(rotation)) } else { numbers(rotation.parts()) };
        Some(BodyState {
            placement: Placement { position: numbers(position), rotation },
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

    fn first_placement(&self, index: usize) -> &Placement {
        &self.first_placements[index]
    }

    fn events(&self) -> Box<dyn Iterator<Item = PairEvent> + '_> {
        Box::new(self.world.events().into_iter().filter_map(|event| {
            let [a, b] = event.shapes().map(|id| self.ids.number(id));
            let [of_a, of_b] = event.bodies().map(|id| self.ids.number(id));
            let (phase, interaction, speed) = (event.phase(), event.interaction(), event.speed());
            Some(PairEvent { phase, interaction, shapes: [a?, b?], bodies: [of_a?, of_b?], speed })
        }))
    }
}

fn numbers(vector: impl Linear<f32>) -> Numbers {
    vector.as_ref().iter().copied().collect()
}
