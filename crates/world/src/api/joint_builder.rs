//! Describing a joint.

use crate::base::{BodyId, CompoundId, Dim, JointAxis, JointType, Pose, Tag, Tags};
use crate::edit::Joint;
use crate::store::{Drive, JointPlan, JointSpec};
use scruff_math::prelude::*;
use scruff_math::{D3, Vect};
use scruff_solver::{Mounting, Transmission};

impl<D: Dim> Joint<D> {
    fn new(joint_type: JointType, bodies: [BodyId; 2], anchors: [Vect<D>; 2]) -> Self {
        let frames = anchors.map(scruff_math::Pose::at);
        let plan = JointPlan {
            spec: JointSpec {
                joint_type,
                drives: None,
                collide: false,
                enabled: true,
                tags: Tags::default(),
                user_data: 0,
            },
            mounting: Mounting { frames, break_force: f32::INFINITY, break_torque: f32::INFINITY },
            transmission: Transmission::default(),
        };
        let about_z = D::DIM == 3 && matches!(joint_type, JointType::Revolute | JointType::Wheel | JointType::Gear);
        Self {
            plan,
            bodies,
            compound: None,
            axes: [about_z.then(|| Linear::axis(2)); 2],
            up: None,
            target: (None, None),
        }
    }

    fn at(joint_type: JointType, a: BodyId, b: BodyId, anchor: impl Into<D::Point>) -> Self {
        Self::new(joint_type, [a, b], [D::vector_in(anchor); 2])
    }

    /// Holds two bodies together as one.
    pub fn weld(a: BodyId, b: BodyId, anchor: impl Into<D::Point>) -> Self {
        Self::at(JointType::Weld, a, b, anchor)
    }

    /// A hinge. In 3D it turns about z, or about its [`axis`](Joint::axis).
    pub fn revolute(a: BodyId, b: BodyId, anchor: impl Into<D::Point>) -> Self {
        Self::at(JointType::Revolute, a, b, anchor)
    }

    /// A slider along `axis`.
    pub fn prismatic(a: BodyId, b: BodyId, anchor: impl Into<D::Point>, axis: impl Into<D::Point>) -> Self {
        Self { axes: [Some(D::vector_in(axis)); 2], ..Self::at(JointType::Prismatic, a, b, anchor) }
    }

    /// A rod that keeps two anchors as far apart as they are. With [`limits`](Joint::limits) from 0 it is a rope.
    ///
    /// With a [`spring`](Joint::spring), whose frequency holds for the bodies' reduced mass, it rests at its
    /// limits if they are equal, and otherwise at its first length with the limits as hard stops.
    pub fn distance(a: BodyId, b: BodyId, anchor_a: impl Into<D::Point>, anchor_b: impl Into<D::Point>) -> Self {
        Self::new(JointType::Distance, [a, b], [D::vector_in(anchor_a), D::vector_in(anchor_b)])
    }

    /// A ball and socket, which in 2D is a hinge. Swing and twist are measured on x, or on its [`axis`](Joint::axis).
    pub fn spherical(a: BodyId, b: BodyId, anchor: impl Into<D::Point>) -> Self {
        Self::at(JointType::Spherical, a, b, anchor)
    }

    /// A wheel at `hub` that rides on a suspension along `up`, by default a [soft](Drive::soft) spring. In 3D its
    /// axle is z, or its [`axis`](Joint::axis), and it can be steered about `up`.
    ///
    /// [`motor`](Joint::motor) drives it and [`spring`](Joint::spring) sets its suspension.
    pub fn wheel(chassis: BodyId, wheel: BodyId, hub: impl Into<D::Point>, up: impl Into<D::Point>) -> Self {
        let joint = Self { up: Some(D::vector_in(up)), ..Self::at(JointType::Wheel, chassis, wheel, hub) };
        let joint = joint.drive(JointAxis::Travel, Drive::soft());
        if D::DIM == 3 { joint.drive(JointAxis::Steering, Drive::locked()) } else { joint }
    }

    /// Drags `body` by the point `grip`, as a mouse would, with at most `max_force` (N) along each axis. Move the
    /// target, which is fixed to `ground`, with [`JointMut::set_target_point`](crate::JointMut::set_target_point).
    /// Its [`spring`](Joint::spring) is [soft](Drive::soft) by default, and its bodies still collide.
    pub fn target(ground: BodyId, body: BodyId, grip: impl Into<D::Point>, max_force: f32) -> Self {
        let pull = Drive::soft().max_spring_force(max_force);
        Self::at(JointType::Target, ground, body, grip).drive(JointAxis::Travel, pull).collide(true)
    }

    /// Gears two bodies that other joints hold in place: `a` turns `ratio` times as far as `b`, the other way.
    /// In 3D they turn about z, or about their [`axes`](Joint::axes).
    pub fn gear(a: BodyId, b: BodyId, ratio: f32) -> Self {
        let mut joint = Self::new(JointType::Gear, [a, b], Default::default()).drive(JointAxis::Angle, Drive::locked());
        joint.plan.transmission.ratio = ratio;
        joint
    }

    /// A rope from each anchor over its sheave, a point fixed in the world. The first length plus `ratio` times the
    /// second cannot grow. Its bodies still collide.
    pub fn pulley<P: Into<D::Point>>(a: BodyId, b: BodyId, anchors: [P; 2], sheaves: [P; 2], ratio: f32) -> Self {
        let mut joint = Self::new(JointType::Pulley, [a, b], anchors.map(D::vector_in)).collide(true);
        joint.plan.transmission = Transmission { sheaves: sheaves.map(D::vector_in), ratio, ..Transmission::default() };
        joint
    }

    /// A joint whose axes, those of `frame`, are all free until each is given a [`drive`](Joint::drive).
    pub fn generic(a: BodyId, b: BodyId, frame: impl Into<Pose<D>>) -> Self {
        Self::new(JointType::Generic, [a, b], Default::default()).frames([frame.into(); 2])
    }

    /// Holds nothing, and only keeps two bodies from colliding with each other.
    #[doc(alias = "exclude")]
    pub fn filter(a: BodyId, b: BodyId) -> Self {
        Self::new(JointType::Filter, [a, b], Default::default())
    }

    /// Ties two hinges or sliders together, so that the follower's position is `ratio` times the leader's, plus
    /// `offset`. Each body stands for the first revolute or prismatic joint of which it is the second body. Forces pass
    /// both ways.
    #[doc(alias("rack and pinion", "coupling"))]
    pub fn mimic(follower: BodyId, leader: BodyId, ratio: f32, offset: f32) -> Self {
        let mut joint = Self::new(JointType::Mimic, [follower, leader], Default::default());
        joint.plan.transmission = Transmission { ratio, offset, ..Transmission::default() };
        joint
    }

    /// The direction that it slides along, or in 3D turns about. A 2D joint always turns about z, and needs none.
    pub fn axis(self, axis: impl Into<D::Point>) -> Self {
        self.axes([axis.into(); 2])
    }

    /// Its [`axis`](Joint::axis) on each body, as for bevel gears.
    pub fn axes<P: Into<D::Point>>(self, axes: [P; 2]) -> Self {
        Self { axes: axes.map(|axis| Some(D::vector_in(axis))), ..self }
    }

    /// Its frame on each body, in the world, in place of its anchors and axes. The joint pulls the two together,
    /// and its angle and travel are zero where they meet. Its axis is their x axis, and a wheel's `up` their y axis.
    pub fn frames(mut self, frames: [Pose<D>; 2]) -> Self {
        self.plan.mounting.frames = frames.map(|frame| frame.0);
        (self.axes, self.up) = Default::default();
        self
    }

    /// What acts along one of its axes.
    pub fn drive(mut self, axis: JointAxis, drive: Drive) -> Self {
        self.plan.spec.change_drive(axis, |_| drive);
        self
    }

    /// [`Drive::limits`] on its angle or travel.
    pub fn limits(mut self, lower: f32, upper: f32) -> Self {
        self.plan.spec.change_drive(self.plan.spec.joint_type.main_axis(), |drive| drive.limits(lower, upper));
        self
    }

    /// [`Drive::motor`] on its angle or travel.
    pub fn motor(mut self, speed: f32, max_force: f32) -> Self {
        self.plan.spec.change_drive(self.plan.spec.joint_type.main_axis(), |drive| drive.motor(speed, max_force));
        self
    }

    /// [`Drive::spring`] on its angle or travel.
    pub fn spring(mut self, hertz: f32, damping_ratio: f32) -> Self {
        self.plan.spec.change_drive(self.plan.spec.spring_axis(), |drive| drive.spring(hertz, damping_ratio));
        self
    }

    /// [`Drive::spring_damper`] on the axis that [`Joint::spring`] sets.
    pub fn spring_damper(mut self, stiffness: f32, damping: f32) -> Self {
        self.plan.spec.change_drive(self.plan.spec.spring_axis(), |drive| drive.spring_damper(stiffness, damping));
        self
    }

    /// [`Drive::servo`] on its angle or travel.
    pub fn servo(mut self, target: f32, max_force: f32) -> Self {
        self.plan.spec.change_drive(self.plan.spec.joint_type.main_axis(), |drive| drive.servo(target, max_force));
        self
    }

    /// An elliptical cone: the half angles (rad) of a 3D spherical joint's swing about its y axis, which is its
    /// [`up`](Joint::up), and about its z axis. One may be up to 100 times the other.
    pub fn swing_limits(mut self, about_y: f32, about_z: f32) -> Self {
        self.plan.set_swing_limits(about_y, about_z);
        self
    }

    /// The direction of its y axis. Its x axis is then as near to its [`axis`](Joint::axis) as that allows.
    pub fn up(self, up: impl Into<D::Point>) -> Self {
        Self { up: Some(D::vector_in(up)), ..self }
    }

    /// The rotation that a spring or servo on a 3D spherical joint's [`JointAxis::Rotation`] drives to: that of the
    /// second body in the first one's frame, as a bone's is in its parent's. By default it is where the joint was made.
    pub fn target_rotation(self, rotation: D::Orientation) -> Self {
        Self { target: (Some(D::rotation_in(rotation)), self.target.1), ..self }
    }

    /// How fast the target rotation turns (rad/s), in the first body's axes. See [`Drive::target_speed`].
    pub fn target_spin(self, spin: impl Into<D::Spin>) -> Self {
        Self { target: (self.target.0, Some(D::spin_in(spin.into()))), ..self }
    }

    /// It breaks, and is removed, when its mean force over a step is greater (N); never by default.
    pub fn break_force(mut self, force: f32) -> Self {
        self.plan.mounting.break_force = force;
        self
    }

    /// The same for its torque (N m).
    pub fn break_torque(mut self, torque: f32) -> Self {
        self.plan.mounting.break_torque = torque;
        self
    }

    /// Whether its bodies collide with each other; by default only a target's or a pulley's do.
    /// Sensors and fluids act either way.
    pub fn collide(mut self, collide: bool) -> Self {
        self.plan.spec.collide = collide;
        self
    }

    /// Whether it acts, as it does by default while both of its bodies are enabled.
    pub fn enabled(mut self, enabled: bool) -> Self {
        self.plan.spec.enabled = enabled;
        self
    }

    /// The compound that it joins.
    pub fn compound(mut self, compound: CompoundId) -> Self {
        self.compound = Some(compound);
        self
    }

    /// One more tag.
    pub fn tag(mut self, tag: Tag) -> Self {
        self.plan.spec.tags.set(tag, true);
        self
    }

    /// A number of your own, which events repeat; 0 by default.
    pub fn user_data(mut self, user_data: u64) -> Self {
        self.plan.spec.user_data = user_data;
        self
    }
}

impl Joint<D3> {
    /// The half angle (rad) of the cone that a spherical joint's axis stays in.
    pub fn swing_limit(self, half_angle: f32) -> Self {
        self.swing_limits(half_angle, half_angle)
    }

    /// The angles (rad) that a spherical joint may twist to about its axis, which are its [`limits`](Joint::limits).
    pub fn twist_limits(self, lower: f32, upper: f32) -> Self {
        self.limits(lower, upper)
    }
}
