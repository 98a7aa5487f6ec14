//! A body before it is in a world.

use crate::constants::MAX_MASS;
use crate::rare::Rare;
use crate::tags::Tags;
use crate::{CompoundId, Dim, Error, GroupId, Pose, Shape, Tag, check};
use scruff_math::prelude::*;
use scruff_math::{Ang, Inertia, Vect};

/// How a body moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BodyType {
    /// Never moves by itself.
    Static,
    /// Moves at the velocity it is given, and nothing can push it.
    Kinematic,
    /// Has mass, and answers gravity, forces and contacts.
    #[default]
    Dynamic,
}

bitflags::bitflags! {
    /// The world axes that a dynamic body may not move along or turn about. A 2D body turns about z.
    ///
    /// Join them with `|`.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Locks: u8 {
        /// Moving along x.
        const X = 1;
        /// Moving along y.
        const Y = 1 << 1;
        /// Moving along z.
        const Z = 1 << 2;
        /// Turning about x.
        const TURN_X = 1 << 3;
        /// Turning about y.
        const TURN_Y = 1 << 4;
        /// Turning about z.
        const TURN_Z = 1 << 5;
        /// Moving at all.
        const POSITION = 0b111;
        /// Turning at all.
        const ROTATION = 0b111 << 3;
    }
}

impl Locks {
    /// 1 for each axis that is free, and 0 for each that is locked: to move along, and to turn about.
    pub(crate) fn freedom<D: Dim>(self) -> (Vect<D>, Ang<D>) {
        let free = |bit: usize| if self.bits() >> bit & 1 == 0 { 1.0 } else { 0.0 };
        (Linear::from_fn(free), Linear::from_fn(|axis| free(6 - D::SPINS + axis)))
    }
}

/// What the user gave in place of the shapes' own mass properties.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct GivenMass<D: Dim> {
    pub mass: Option<f32>,
    pub center: Option<Vect<D>>,
    pub inertia: Option<Inertia<D>>,
}

/// A body's lasting properties.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct BodySpec<D: Dim> {
    pub body_type: BodyType,
    pub linear_damping: f32,
    pub angular_damping: f32,
    pub gravity_scale: f32,
    pub locks: Locks,
    pub bullet: bool,
    pub can_sleep: bool,
    pub given: Rare<GivenMass<D>>,
    pub group: Option<GroupId>,
    pub tags: Tags,
    pub user_data: u64,
}

impl<D: Dim> BodySpec<D> {
    pub fn check(&self) -> Result<(), Error> {
        check::not_negative("linear_damping", self.linear_damping)?;
        check::not_negative("angular_damping", self.angular_damping)?;
        check::number("gravity_scale", self.gravity_scale)?;
        let GivenMass { mass, center, inertia } = self.given.get();
        check::within("mass", mass.unwrap_or(1.0), 1.0 / MAX_MASS, MAX_MASS)?;
        check::vector("center_of_mass", center.unwrap_or_default())?;
        match inertia {
            Some(inertia) if inertia != Inertia::<D>::default() && !super::mass::is_positive::<D>(inertia) => {
                Err(Error::ImpossibleInertia)
            }
            _ => Ok(()),
        }
    }
}

/// A body to add to a world. Building it cannot fail: [`World::add`](crate::World::add) checks it.
///
/// ```
/// # use scruff::d2::*;
/// # let mut world = World::new();
/// let hammer = Body::dynamic()
///     .at([0.0, 2.0])
///     .angular_velocity(3.0)
///     .shape(Shape::capsule(0.4, 0.05))
///     .shape(Shape::cuboid([0.25, 0.125]).at([0.0, 0.5]).density(8.0));
/// let hammer = world.add(hammer)?;
/// assert_eq!(world.body(hammer)?.shapes().len(), 2);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "a body does nothing until it is added to a world"]
pub struct Body<D: Dim> {
    pub(crate) spec: BodySpec<D>,
    pub(crate) pose: scruff_math::Pose<D>,
    pub(crate) velocity: Vect<D>,
    pub(crate) spin: Ang<D>,
    pub(crate) asleep: bool,
    pub(crate) compound: Option<CompoundId>,
    pub(crate) shapes: Vec<Shape<D>>,
}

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
            given: Rare::default(),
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

    /// Whether it is also swept against dynamic bodies; false by default. Every fast body is swept against the others.
    pub fn bullet(mut self, bullet: bool) -> Self {
        self.spec.bullet = bullet;
        self
    }

    /// Whether it may sleep, as it may by default.
    pub fn can_sleep(mut self, can_sleep: bool) -> Self {
        self.spec.can_sleep = can_sleep;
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
