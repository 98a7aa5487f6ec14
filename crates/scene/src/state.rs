//! What traces and expectations see of a world, alike in 2D and 3D.

use scruff_world::Interaction;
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
