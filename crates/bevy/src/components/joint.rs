//! Joints between bodies.

use super::drive::{Drive, JointAxis, Motor, Spring};
use crate::dimension::Dimension;
use bevy_ecs::prelude::*;
use bevy_math::Quat;
use bevy_reflect::prelude::*;

/// A joint between two bodies. It may be on any entity, and acts while both of them have a body.
///
/// All of it is given in the bodies' own spaces, so it is the same joint wherever they are when it is made.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Clone)]
#[must_use]
pub struct Joint<D: Dimension> {
    /// The first body.
    #[entities]
    pub first: Entity,
    /// The second body.
    #[entities]
    pub second: Entity,
    /// How it holds them.
    pub kind: JointKind<D>,
    /// Where it is fixed in each entity's own space (m), so these follow scale; their origins by default.
    pub anchors: [D::Vector; 2],
    /// What it slides along, or in 3D turns about, in the first body's axes. By default that is z for a hinge, a wheel
    /// or a gear, and otherwise x.
    pub axis: Option<D::Vector>,
    /// The second body's rotation against the first's where the joint's angles are 0; none by default.
    pub rest_rotation: Quat,
    /// The limits, motors and springs of its axes.
    pub drives: Vec<(JointAxis, Drive)>,
    /// The force above which it breaks (N); infinite by default. This component is then removed.
    pub break_force: f32,
    /// The same for its torque (N m).
    pub break_torque: f32,
    /// Whether its bodies collide with each other; by default only a target's or a pulley's do.
    pub collide: bool,
}

/// The kinds of [`Joint`].
#[derive(Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Clone)]
#[non_exhaustive]
pub enum JointKind<D: Dimension> {
    /// See [`Joint::weld`].
    Weld,
    /// See [`Joint::revolute`].
    Revolute,
    /// See [`Joint::prismatic`].
    Prismatic,
    /// See [`Joint::distance`].
    Distance,
    /// See [`Joint::spherical`].
    Spherical,
    /// See [`Joint::wheel`].
    Wheel {
        /// The way that its suspension rises, in the chassis's axes.
        up: D::Vector,
    },
    /// See [`Joint::target`].
    Target,
    /// See [`Joint::gear`].
    Gear {
        /// How far the first turns for each radian of the second's, the other way.
        ratio: f32,
    },
    /// See [`Joint::pulley`].
    Pulley {
        /// The points in the world that each end of the rope runs over (m).
        sheaves: [D::Vector; 2],
        /// How many times the second length counts.
        ratio: f32,
    },
    /// See [`Joint::generic`].
    Generic,
    /// See [`Joint::filter`].
    Filter,
}

impl<D: Dimension> Joint<D> {
    fn new(kind: JointKind<D>, first: Entity, second: Entity) -> Self {
        let (anchors, axis, rest_rotation, drives) = Default::default();
        let collide = matches!(kind, JointKind::Target | JointKind::Pulley { .. });
        let (break_force, break_torque) = (f32::INFINITY, f32::INFINITY);
        Self { first, second, kind, anchors, axis, rest_rotation, drives, break_force, break_torque, collide }
    }

    /// Holds two bodies together as one.
    #[doc(alias = "fixed")]
    pub fn weld(first: Entity, second: Entity) -> Self {
        Self::new(JointKind::Weld, first, second)
    }

    /// A hinge.
    pub fn revolute(first: Entity, second: Entity) -> Self {
        Self::new(JointKind::Revolute, first, second)
    }

    /// A slider along `axis`.
    pub fn prismatic(first: Entity, second: Entity, axis: D::Vector) -> Self {
        Self::new(JointKind::Prismatic, first, second).with_axis(axis)
    }

    /// A rod that keeps the anchors `length` (m) apart. With a spring, it rests at that length.
    pub fn distance(first: Entity, second: Entity, length: f32) -> Self {
        Self::new(JointKind::Distance, first, second).with_limits(length, length)
    }

    /// Keeps the anchors within `length` (m) of each other.
    pub fn rope(first: Entity, second: Entity, length: f32) -> Self {
        Self::new(JointKind::Distance, first, second).with_limits(0.0, length)
    }

    /// A ball and socket, which in 2D is a hinge.
    pub fn spherical(first: Entity, second: Entity) -> Self {
        Self::new(JointKind::Spherical, first, second)
    }

    /// A wheel that rides on a [soft](Drive::soft) suspension along `up`. In 3D its steering is locked until it is
    /// given another drive.
    pub fn wheel(chassis: Entity, wheel: Entity, up: D::Vector) -> Self {
        let joint = Self::new(JointKind::Wheel { up }, chassis, wheel).with_drive(JointAxis::Travel, Drive::soft());
        if D::HAS_DEPTH { joint.with_drive(JointAxis::Steering, Drive::locked()) } else { joint }
    }

    /// Drags `body` by its anchor to the anchor on `ground`, as a mouse would, with at most `max_force` (N).
    pub fn target(ground: Entity, body: Entity, max_force: f32) -> Self {
        let pull = Drive { max_spring_force: Some(max_force), ..Drive::soft() };
        Self::new(JointKind::Target, ground, body).with_drive(JointAxis::Travel, pull)
    }

    /// Gears two bodies that other joints hold in place: the first turns `ratio` times as far, the other way.
    pub fn gear(first: Entity, second: Entity, ratio: f32) -> Self {
        Self::new(JointKind::Gear { ratio }, first, second).with_drive(JointAxis::Angle, Drive::locked())
    }

    /// A rope from each anchor over its sheave. The first length plus `ratio` times the second cannot grow.
    pub fn pulley(first: Entity, second: Entity, sheaves: [D::Vector; 2], ratio: f32) -> Self {
        Self::new(JointKind::Pulley { sheaves, ratio }, first, second)
    }

    /// A joint whose axes are all free until each is given a drive.
    pub fn generic(first: Entity, second: Entity) -> Self {
        Self::new(JointKind::Generic, first, second)
    }

    /// Holds nothing, and only keeps two bodies from colliding with each other.
    pub fn filter(first: Entity, second: Entity) -> Self {
        Self::new(JointKind::Filter, first, second)
    }

    /// Sets [`anchors`](Self::anchors).
    pub fn with_anchors(self, first: D::Vector, second: D::Vector) -> Self {
        Self { anchors: [first, second], ..self }
    }

    /// Sets [`axis`](Self::axis).
    pub fn with_axis(self, axis: D::Vector) -> Self {
        Self { axis: Some(axis), ..self }
    }

    /// Sets [`break_force`](Self::break_force).
    pub fn with_break_force(self, break_force: f32) -> Self {
        Self { break_force, ..self }
    }

    /// Replaces all that acts along one axis.
    pub fn with_drive(mut self, axis: JointAxis, drive: Drive) -> Self {
        *self.drive_mut(axis) = drive;
        self
    }

    /// Gives its angle (rad) or travel (m) hard stops.
    pub fn with_limits(mut self, lower: f32, upper: f32) -> Self {
        self.drive_mut(self.main_axis()).limits = Some([lower, upper]);
        self
    }

    /// Gives its angle or travel a [`Motor`].
    pub fn with_motor(mut self, speed: f32, max_force: f32) -> Self {
        self.set_motor(speed, max_force);
        self
    }

    /// Gives its angle or travel, or a wheel's suspension, a [tuned](Spring::Tuned) spring.
    pub fn with_spring(mut self, hertz: f32, damping_ratio: f32) -> Self {
        let axis = if matches!(self.kind, JointKind::Wheel { .. }) { JointAxis::Travel } else { self.main_axis() };
        self.drive_mut(axis).spring = Some(Spring::Tuned { hertz, damping_ratio });
        self
    }

    /// Replaces the [`Motor`] on its angle or travel.
    pub fn set_motor(&mut self, speed: f32, max_force: f32) {
        self.drive_mut(self.main_axis()).motor = Some(Motor { speed, max_force });
    }

    /// What acts along one axis, to change.
    pub fn drive_mut(&mut self, axis: JointAxis) -> &mut Drive {
        let index = self.drives.iter().position(|&(driven, _)| driven == axis).unwrap_or_else(|| {
            self.drives.push((axis, Drive::default()));
            self.drives.len() - 1
        });
        &mut self.drives[index].1
    }

    fn main_axis(&self) -> JointAxis {
        match self.kind {
            JointKind::Prismatic | JointKind::Distance | JointKind::Target | JointKind::Pulley { .. } => {
                JointAxis::Travel
            }
            _ => JointAxis::Angle,
        }
    }
}
