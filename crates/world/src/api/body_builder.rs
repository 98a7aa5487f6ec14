//! Describing a body.

use crate::base::{Cold, CompoundId, Dim, Pose, Tag, Tags};
use crate::edit::{Body, Shape};
use crate::store::{BodySpec, BodyType, Locks};
use scruff_filter::GroupId;

impl<D: Dim> Body<D> {
    /// A body of this type at the origin, at rest and without shapes.
    pub fn new(body_type: BodyType) -> Self {
        let spec = BodySpec {
            body_type,
            linear_damping: 0.0,
            angular_damping: 0.0,
            gravity_scale: 1.0,
            locks: Locks::empty(),
            bullet: false,
            can_sleep: true,
            enabled: true,
            given: Cold::default(),
            group: None,
            tags: Tags::default(),
            user_data: 0,
        };
        let (pose, velocity, spin) = Default::default();
        Self { spec, pose, velocity, spin, asleep: false, compound: None, shapes: Vec::new() }
    }

    /// A dynamic body. With no mass of its own, it moves as one of 1 kg that does not turn.
    pub fn dynamic() -> Self {
        Self::new(BodyType::Dynamic)
    }

    /// A kinematic body.
    pub fn kinematic() -> Self {
        Self::new(BodyType::Kinematic)
    }

    /// A static body.
    #[doc(alias = "static")]
    pub fn fixed() -> Self {
        Self::new(BodyType::Static)
    }

    /// Where its origin is (m).
    pub fn at(mut self, position: impl Into<D::Point>) -> Self {
        self.pose.position = D::vector_in(position);
        self
    }

    /// How it is turned.
    pub fn rotation(mut self, rotation: impl Into<D::Orientation>) -> Self {
        self.pose.rotation = D::rotation_in(rotation.into());
        self
    }

    /// Its position and rotation at once.
    pub fn pose(mut self, pose: Pose<D>) -> Self {
        self.pose = pose.0;
        self
    }

    /// The velocity of its centre of mass (m/s).
    pub fn velocity(mut self, velocity: impl Into<D::Point>) -> Self {
        self.velocity = D::vector_in(velocity);
        self
    }

    /// Its angular velocity (rad/s).
    pub fn angular_velocity(mut self, spin: impl Into<D::Spin>) -> Self {
        self.spin = D::spin_in(spin.into());
        self
    }

    /// One more shape.
    pub fn shape(mut self, shape: Shape<D>) -> Self {
        self.shapes.reserve_exact(usize::from(self.shapes.is_empty()));
        self.shapes.push(shape);
        self
    }

    /// More shapes.
    pub fn shapes(mut self, shapes: impl IntoIterator<Item = Shape<D>>) -> Self {
        self.shapes.extend(shapes);
        self
    }

    /// Divides its velocity by `1 + h damping` in each substep of length `h` (1/s); 0 by default.
    pub fn linear_damping(mut self, damping: f32) -> Self {
        self.spec.linear_damping = damping;
        self
    }

    /// The same for its angular velocity (1/s); 0 by default.
    pub fn angular_damping(mut self, damping: f32) -> Self {
        self.spec.angular_damping = damping;
        self
    }

    /// A factor on gravity, though not on buoyancy; 1 by default.
    pub fn gravity_scale(mut self, scale: f32) -> Self {
        self.spec.gravity_scale = scale;
        self
    }

    /// The axes that it may not move along or turn about; none by default.
    pub fn locks(mut self, locks: Locks) -> Self {
        self.spec.locks = locks;
        self
    }

    /// Whether it is swept against dynamic bodies whenever it is fast, even in a crowd; false by default. No body needs
    /// that to be kept from passing through another.
    #[doc(alias("CCD", "continuous"))]
    pub fn bullet(mut self, bullet: bool) -> Self {
        self.spec.bullet = bullet;
        self
    }

    /// Whether it may sleep, as it may by default.
    pub fn can_sleep(mut self, can_sleep: bool) -> Self {
        self.spec.can_sleep = can_sleep;
        self
    }

    /// Whether it takes part in steps and queries, with its shapes and joints, as it does by default.
    pub fn enabled(mut self, enabled: bool) -> Self {
        self.spec.enabled = enabled;
        self
    }

    /// Whether a dynamic body starts asleep, and so at rest; false by default.
    /// It wakes if it is found to touch something.
    pub fn asleep(mut self, asleep: bool) -> Self {
        self.asleep = asleep;
        self
    }

    /// Its mass (kg), in place of that from its shapes' densities. Its inertia is scaled to match.
    pub fn mass(mut self, mass: f32) -> Self {
        self.spec.given.change(|given| given.mass = Some(mass));
        self
    }

    /// Its centre of mass in its own frame (m), in place of its shapes'.
    pub fn center_of_mass(mut self, center: impl Into<D::Point>) -> Self {
        self.spec.given.change(|given| given.center = Some(D::vector_in(center)));
        self
    }

    /// Its inertia about its centre of mass, in its own axes (kg m²), in place of its shapes'.
    pub fn inertia(mut self, inertia: impl Into<D::InertiaTensor>) -> Self {
        self.spec.given.change(|given| given.inertia = Some(D::inertia_in(inertia.into())));
        self
    }

    /// The interaction group of those of its shapes that have none of their own.
    pub fn group(mut self, group: GroupId) -> Self {
        self.spec.group = Some(group);
        self
    }

    /// The compound that it joins.
    pub fn compound(mut self, compound: CompoundId) -> Self {
        self.compound = Some(compound);
        self
    }

    /// One more tag.
    pub fn tag(mut self, tag: Tag) -> Self {
        self.spec.tags.set(tag, true);
        self
    }

    /// A number of your own, which events repeat; 0 by default.
    pub fn user_data(mut self, user_data: u64) -> Self {
        self.spec.user_data = user_data;
        self
    }
}
