//! The world, and the calls that put things into it and take them out.

use super::body_mut::BodyMut;
use super::body_ref::{BodyRef, mix};
use super::callbacks::Callbacks;
use super::compound::{CompoundMut, CompoundRef};
use super::frame::Clock;
use super::joint::{JointMut, JointRef};
use super::members::{Addable, Removable};
use super::shape::{ShapeMut, ShapeRef};
use crate::base::{BodyId, CompoundId, Dim, Error, JointId, Settings, ShapeId};
use crate::character::Crowd;
use crate::edit::Shape;
use crate::events::{History, Listeners};
use crate::parts::{Parts, validate};
use crate::step::StepScratch;
use scruff_math::Simd;
use scruff_tasks::Scheduler;
use std::fmt;

/// Bodies, the joints between them, and the listeners that hear of their interactions.
///
/// The same calls give the same bits on any platform and any number of threads. A call that returns an error
/// has changed nothing.
///
/// ```
/// # use scruff::d3::*;
/// let mut world = World::new();
/// world.add(Body::fixed().shape(Shape::half_space([0.0, 1.0, 0.0])))?;
/// let ball = world.add(Body::dynamic().at([0.0, 2.0, 0.0]).shape(Shape::ball(0.5)))?;
///
/// world.step_until(1.0 / 60.0, 600, World::all_asleep)?;
/// assert!((world.body(ball)?.position().y - 0.5).abs() < 0.01);
/// # Ok::<(), Error>(())
/// ```
#[derive(Default)]
pub struct World<D: Dim> {
    pub(super) parts: Parts<D>,
    pub(super) listeners: Listeners,
    pub(super) callbacks: Callbacks<D>,
    pub(super) history: History<D>,
    /// The bodies that came to rest in the earlier steps of a call that takes several.
    pub(super) settled_earlier: Vec<u32>,
    pub(super) clock: Clock,
    /// A step takes it out while it runs. There is none before the first.
    pub(super) scratch: Option<Box<StepScratch<D>>>,
    /// Likewise, for moving characters.
    pub(super) crowd: Option<Box<Crowd<D>>>,
    pub(super) scheduler: Scheduler,
    pub(super) simd: Simd,
}

impl<D: Dim> World<D> {
    /// An empty world with the default [`Settings`].
    pub fn new() -> Self {
        Self::default()
    }

    /// An empty world with these settings.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfRange`], which names the setting.
    pub fn with_settings(settings: Settings<D>) -> Result<Self, Error> {
        let mut world = Self::new();
        world.set_settings(settings)?;
        Ok(world)
    }

    /// The present settings.
    pub fn settings(&self) -> Settings<D> {
        *self.parts.store.settings()
    }

    /// Replaces the settings. If they differ, every body wakes.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfRange`], which names the setting.
    pub fn set_settings(&mut self, settings: Settings<D>) -> Result<(), Error> {
        self.parts.editor().set_settings(settings)
    }

    /// The acceleration of free fall (m/s²).
    pub fn gravity(&self) -> D::Point {
        self.parts.store.settings().gravity_vector().into()
    }

    /// Changes the acceleration of free fall (m/s²). If it differs, every body wakes.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfRange`] if a component is not finite, or beyond 10⁹.
    pub fn set_gravity(&mut self, gravity: impl Into<D::Point>) -> Result<(), Error> {
        self.set_settings(self.settings().gravity(gravity))
    }

    /// Has up to `threads` share a step, the caller's included. The count never changes a result.
    ///
    /// By default it is the size of the rayon pool that the step is called in. The world makes a pool of its
    /// own if that one is too small, and a small world uses no thread at all. Without the `parallel` feature
    /// this does nothing.
    pub fn set_threads(&mut self, threads: usize) {
        self.scheduler = Scheduler::new(Some(threads));
    }

    /// The threads that share a large step. Asking does not start rayon's global pool: until a large step has used
    /// that pool, it is taken to have a thread for each core.
    pub fn threads(&self) -> usize {
        self.scheduler.threads()
    }

    /// Whether to keep to the instructions that the program was compiled for, rather than the fastest that the
    /// processor has. It never changes a result.
    pub fn set_baseline_simd(&mut self, baseline: bool) {
        self.simd = if baseline { Simd::BASELINE } else { Simd::detect() };
    }

    /// The instructions in use, such as `avx2`, `sse2` or `neon`.
    pub fn simd(&self) -> &'static str {
        self.simd.name()
    }

    /// Adds a [`Body`](crate::Body), a [`Joint`](crate::Joint), a [`Compound`](crate::Compound), a
    /// [`Group`](crate::Group), a [`Character`](crate::Character), a [`Vehicle`](crate::Vehicle) or a
    /// [`Ragdoll`](crate::Ragdoll), and gives its id.
    ///
    /// # Errors
    ///
    /// Whatever is wrong with it: a number out of range, an unusable geometry, a shape that its body or character
    /// cannot have, an axis that its joint lacks, or a stale id.
    #[doc(alias("add_body", "add_joint", "add_group", "insert"))]
    pub fn add<T: Addable<D>>(&mut self, thing: T) -> Result<T::Id, Error> {
        thing.add_to(self)
    }

    /// Adds a shape to a body.
    ///
    /// # Errors
    ///
    /// [`Error::StaleBody`], or whatever [`World::add`] would refuse the shape for.
    pub fn add_shape(&mut self, body: BodyId, shape: Shape<D>) -> Result<ShapeId, Error> {
        (D::entries().add_shape)(&mut self.parts, body, shape)
    }

    /// Removes a body, shape, joint, compound, character, vehicle, group or listener, and says whether it was there. A
    /// stale id is harmless.
    ///
    /// A body takes its shapes, joints and vehicle along, and a compound everything in it. What rested on them
    /// wakes, and the next step delivers the ends of their interactions. A vehicle leaves its chassis. A group's
    /// children and members pass to its parent.
    #[doc(alias("remove_body", "remove_shape", "remove_joint"))]
    pub fn remove(&mut self, id: impl Removable) -> bool {
        id.remove_from(self)
    }

    /// Removes every body, joint, compound, group, character and vehicle. Listeners and settings stay.
    pub fn clear(&mut self) {
        let compounds: Vec<_> = self.compounds().map(|compound| compound.id()).collect();
        compounds.into_iter().for_each(|id| _ = self.remove(id));
        let bodies: Vec<_> = self.bodies().map(|body| body.id()).collect();
        bodies.into_iter().rev().for_each(|id| _ = self.remove(id));
        self.parts.editor().clear_groups();
    }

    /// A body, to read.
    ///
    /// # Errors
    ///
    /// [`Error::StaleBody`].
    pub fn body(&self, id: BodyId) -> Result<BodyRef<'_, D>, Error> {
        Ok(BodyRef { index: self.parts.store.body_index(id)?, parts: &self.parts })
    }

    /// A body, to change.
    ///
    /// # Errors
    ///
    /// [`Error::StaleBody`].
    pub fn body_mut(&mut self, id: BodyId) -> Result<BodyMut<'_, D>, Error> {
        Ok(BodyMut { index: self.parts.store.body_index(id)?, parts: &mut self.parts })
    }

    /// Every body, in the order of their ids.
    pub fn bodies(&self) -> impl Iterator<Item = BodyRef<'_, D>> {
        self.parts.store.bodies().iter().map(|(key, _)| BodyRef { index: key.index, parts: &self.parts })
    }

    /// A shape, to read.
    ///
    /// # Errors
    ///
    /// [`Error::StaleShape`].
    pub fn shape(&self, id: ShapeId) -> Result<ShapeRef<'_, D>, Error> {
        Ok(ShapeRef { index: self.parts.store.shape_index(id)?, parts: &self.parts })
    }

    /// A shape, to change.
    ///
    /// # Errors
    ///
    /// [`Error::StaleShape`].
    pub fn shape_mut(&mut self, id: ShapeId) -> Result<ShapeMut<'_, D>, Error> {
        Ok(ShapeMut { index: self.parts.store.shape_index(id)?, parts: &mut self.parts })
    }

    /// Every shape, in the order of their ids.
    pub fn shapes(&self) -> impl Iterator<Item = ShapeRef<'_, D>> {
        self.parts.store.shapes().iter().map(|(key, _)| ShapeRef { index: key.index, parts: &self.parts })
    }

    /// A joint, to read.
    ///
    /// # Errors
    ///
    /// [`Error::StaleJoint`].
    pub fn joint(&self, id: JointId) -> Result<JointRef<'_, D>, Error> {
        Ok(JointRef { index: self.parts.store.joint_index(id)?, parts: &self.parts })
    }

    /// A joint, to change.
    ///
    /// # Errors
    ///
    /// [`Error::StaleJoint`].
    pub fn joint_mut(&mut self, id: JointId) -> Result<JointMut<'_, D>, Error> {
        Ok(JointMut { index: self.parts.store.joint_index(id)?, parts: &mut self.parts })
    }

    /// Every joint, in the order of their ids.
    pub fn joints(&self) -> impl Iterator<Item = JointRef<'_, D>> {
        self.parts.store.joints().iter().map(|(key, _)| JointRef { index: key.index, parts: &self.parts })
    }

    /// A compound, to read.
    ///
    /// # Errors
    ///
    /// [`Error::StaleCompound`].
    pub fn compound(&self, id: CompoundId) -> Result<CompoundRef<'_, D>, Error> {
        Ok(CompoundRef { index: self.parts.store.compound_index(id)?, parts: &self.parts })
    }

    /// A compound, to change.
    ///
    /// # Errors
    ///
    /// [`Error::StaleCompound`].
    pub fn compound_mut(&mut self, id: CompoundId) -> Result<CompoundMut<'_, D>, Error> {
        Ok(CompoundMut { index: self.parts.store.compound_index(id)?, parts: &mut self.parts })
    }

    /// Every compound, in the order of their ids.
    pub fn compounds(&self) -> impl Iterator<Item = CompoundRef<'_, D>> {
        self.parts.store.compounds().iter().map(|(key, _)| CompoundRef { index: key.index, parts: &self.parts })
    }

    /// A digest of the exact bits of every body's id, pose and velocity.
    pub fn state_hash(&self) -> u64 {
        self.bodies().fold(0, |hash, body| mix(hash, body.state_hash()))
    }

    /// The steps taken so far.
    #[doc(alias("step_count"))]
    pub fn steps(&self) -> u64 {
        self.parts.store.steps()
    }

    /// Makes the point `origin` (m) the new origin, by subtracting it from every position in the world.
    ///
    /// Nothing moves against anything else, so nothing wakes and no event fires. Events that have been delivered
    /// keep their points. It visits every shape, so call it seldom.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfRange`] if a position would then be beyond 10⁹.
    pub fn shift_origin(&mut self, origin: impl Into<D::Point>) -> Result<(), Error> {
        (D::entries().shift_origin)(&mut self.parts, D::vector_in(origin))
    }

    /// Checks that the world's structures agree with each other. It looks at everything, so it is slow.
    #[doc(hidden)]
    pub fn validate(&self) -> Result<(), String> {
        validate(&self.parts)
    }

    /// The `dt` of the last step (s).
    #[doc(hidden)]
    pub fn last_step_length(&self) -> f32 {
        self.parts.store.last_dt()
    }
}

impl<D: Dim> fmt::Debug for World<D> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (store, mut fields) = (&self.parts.store, formatter.debug_struct("World"));
        fields
            .field("steps", &store.steps())
            .field("bodies", &store.bodies().len())
            .field("shapes", &store.shapes().len());
        fields.field("joints", &store.joints().len()).finish_non_exhaustive()
    }
}
