//! The world, and the calls that put things into it and take them out.

use crate::events::{History, Listeners};
use crate::frame::Clock;
use crate::state::State;
use crate::step::Scratch;
use crate::{Addable, BodyId, BodyMut, BodyRef, CompoundId, CompoundMut, CompoundRef, Dim, Error};
use crate::{JointId, JointMut, JointRef, Removable, Settings, Shape, ShapeId, ShapeMut, ShapeRef};
use scruff_math::Simd;
use scruff_tasks::Team;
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
    pub(crate) state: State<D>,
    pub(crate) listeners: Listeners<D>,
    pub(crate) history: History<D>,
    pub(crate) clock: Clock,
    pub(crate) scratch: Scratch<D>,
    pub(crate) team: Team,
    pub(crate) simd: Simd,
    /// Whether a step is calling user code.
    pub(crate) in_callback: bool,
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
        self.state.settings
    }

    /// Replaces the settings. If they differ, every body wakes.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfRange`], which names the setting.
    pub fn set_settings(&mut self, settings: Settings<D>) -> Result<(), Error> {
        settings.check()?;
        if std::mem::replace(&mut self.state.settings, settings) != settings {
            self.state.rouse_everything();
        }
        Ok(())
    }

    /// The acceleration of free fall (m/s²).
    pub fn gravity(&self) -> D::Point {
        self.state.settings.gravity_vector().into()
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
        self.team = Team::new(Some(threads));
    }

    /// The threads that share a large step.
    pub fn threads(&self) -> usize {
        self.team.threads()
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
    /// [`Group`](crate::Group) or a [`Character`](crate::Character), and gives its id.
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
        (D::entries().add_shape)(&mut self.state, body, shape)
    }

    /// Removes a body, shape, joint, compound, character, group or listener, and says whether it was there. A stale id is
    /// harmless.
    ///
    /// A body takes its shapes and joints along, and a compound everything in it. What rested on them wakes,
    /// and the next step delivers the ends of their interactions. A group's children and members pass to its
    /// parent.
    #[doc(alias("remove_body", "remove_shape", "remove_joint"))]
    pub fn remove(&mut self, id: impl Removable) -> bool {
        id.remove_from(self)
    }

    /// Removes every body, joint, compound, group and character. Listeners and settings stay.
    pub fn clear(&mut self) {
        let compounds: Vec<_> = self.compounds().map(|compound| compound.id()).collect();
        compounds.into_iter().for_each(|id| _ = self.remove(id));
        let bodies: Vec<_> = self.bodies().map(|body| body.id()).collect();
        bodies.into_iter().rev().for_each(|id| _ = self.remove(id));
        self.state.groups.clear();
    }

    /// A body, to read.
    ///
    /// # Errors
    ///
    /// [`Error::StaleBody`].
    pub fn body(&self, id: BodyId) -> Result<BodyRef<'_, D>, Error> {
        Ok(BodyRef { index: self.state.body_index(id)?, state: &self.state })
    }

    /// A body, to change.
    ///
    /// # Errors
    ///
    /// [`Error::StaleBody`].
    pub fn body_mut(&mut self, id: BodyId) -> Result<BodyMut<'_, D>, Error> {
        Ok(BodyMut { index: self.state.body_index(id)?, state: &mut self.state })
    }

    /// Every body, in the order of their ids.
    pub fn bodies(&self) -> impl Iterator<Item = BodyRef<'_, D>> {
        self.state.bodies.iter().map(|(key, _)| BodyRef { index: key.index, state: &self.state })
    }

    /// A shape, to read.
    ///
    /// # Errors
    ///
    /// [`Error::StaleShape`].
    pub fn shape(&self, id: ShapeId) -> Result<ShapeRef<'_, D>, Error> {
        Ok(ShapeRef { index: self.state.shape_index(id)?, state: &self.state })
    }

    /// A shape, to change.
    ///
    /// # Errors
    ///
    /// [`Error::StaleShape`].
    pub fn shape_mut(&mut self, id: ShapeId) -> Result<ShapeMut<'_, D>, Error> {
        Ok(ShapeMut { index: self.state.shape_index(id)?, state: &mut self.state })
    }

    /// Every shape, in the order of their ids.
    pub fn shapes(&self) -> impl Iterator<Item = ShapeRef<'_, D>> {
        self.state.shapes.iter().map(|(key, _)| ShapeRef { index: key.index, state: &self.state })
    }

    /// A joint, to read.
    ///
    /// # Errors
    ///
    /// [`Error::StaleJoint`].
    pub fn joint(&self, id: JointId) -> Result<JointRef<'_, D>, Error> {
        Ok(JointRef { index: self.state.joint_index(id)?, state: &self.state })
    }

    /// A joint, to change.
    ///
    /// # Errors
    ///
    /// [`Error::StaleJoint`].
    pub fn joint_mut(&mut self, id: JointId) -> Result<JointMut<'_, D>, Error> {
        Ok(JointMut { index: self.state.joint_index(id)?, state: &mut self.state })
    }

    /// Every joint, in the order of their ids.
    pub fn joints(&self) -> impl Iterator<Item = JointRef<'_, D>> {
        self.state.joints.iter().map(|(key, _)| JointRef { index: key.index, state: &self.state })
    }

    /// A compound, to read.
    ///
    /// # Errors
    ///
    /// [`Error::StaleCompound`].
    pub fn compound(&self, id: CompoundId) -> Result<CompoundRef<'_, D>, Error> {
        Ok(CompoundRef { index: self.state.compound_index(id)?, state: &self.state })
    }

    /// A compound, to change.
    ///
    /// # Errors
    ///
    /// [`Error::StaleCompound`].
    pub fn compound_mut(&mut self, id: CompoundId) -> Result<CompoundMut<'_, D>, Error> {
        Ok(CompoundMut { index: self.state.compound_index(id)?, state: &mut self.state })
    }

    /// Every compound, in the order of their ids.
    pub fn compounds(&self) -> impl Iterator<Item = CompoundRef<'_, D>> {
        self.state.compounds.iter().map(|(key, _)| CompoundRef { index: key.index, state: &self.state })
    }

    /// A digest of the exact bits of every body's id, pose and velocity.
    pub fn state_hash(&self) -> u64 {
        self.bodies().fold(0, |hash, body| crate::body::mix(hash, body.state_hash()))
    }

    /// The steps taken so far.
    #[doc(alias("step_count"))]
    pub fn steps(&self) -> u64 {
        self.state.steps
    }

    /// The `dt` of the last step (s).
    #[doc(hidden)]
    pub fn last_step_length(&self) -> f32 {
        self.state.last_dt
    }
}

impl<D: Dim> fmt::Debug for World<D> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let State { steps, bodies, shapes, joints, .. } = &self.state;
        let mut fields = formatter.debug_struct("World");
        fields.field("steps", steps).field("bodies", &bodies.len()).field("shapes", &shapes.len());
        fields.field("joints", &joints.len()).finish_non_exhaustive()
    }
}
