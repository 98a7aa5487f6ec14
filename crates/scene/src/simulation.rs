//! A scene's world, with its names and the actions that are still to come.

use crate::builder::{Action, Builder, Effect, change, record_ids, refusal};
use crate::error::Result;
use crate::format::action::{EXPLODE, SPLIT, TAKE, explode, newcomer};
use crate::format::model::NEW_CONTROL;
use crate::ids::{Id, Ids, Sort};
use crate::json::Node;
use crate::models::in_space;
use crate::names::Names;
use crate::spelling::quoted;
use crate::state::{Placement, StepView};
use crate::stopwatch::Stopwatch;
use crate::walkers::{Walkers, walk};
use crate::{Scene, SceneError, export};
use scruff_models::Instance;
use scruff_world::{
    BodyId, BodyMut, BodyRef, CompoundId, CompoundRef, Dim, Error, GroupId, GroupRef, JointId, JointRef, ShapeId,
    ShapeRef, StepReport, World,
};
use std::collections::VecDeque;

/// A scene's world, to step and to look into by name. [`Scene::build`] makes it.
///
/// It applies the scene's actions, but checks none of its expectations: a [`Runner`](crate::Runner) does that.
///
/// # Errors
///
/// Looking up a name fails if the scene does not have it, or if the thing is not in the world at this step.
/// Stepping fails if the world refuses an action.
#[derive(Debug)]
pub struct Simulation<D: Dim> {
    pub(crate) scene: Scene,
    pub(crate) world: World<D>,
    pub(crate) ids: Ids,
    /// Those still to come, in order.
    pub(crate) actions: VecDeque<Action<D>>,
    /// Where each body stood when it was first seen: at the start, or after the step that added it.
    pub(crate) first_placements: Vec<Placement>,
    pub(crate) walkers: Walkers<D>,
    /// What the action that was refused last was to act on.
    pub(crate) refused: Option<(Sort, usize)>,
    instances: Vec<Instance>,
    newcomers: Vec<usize>,
    dt: f32,
    pub(crate) building: Stopwatch,
    pub(crate) stepping: Stopwatch,
}

impl<D: Dim> Simulation<D> {
    pub(crate) fn new(scene: &Scene) -> Result<Self> {
        let (names, bodies) = (&scene.0.names, scene.0.names.first_added_body);
        let mut builder = Builder::new(names, &scene.0.meshes);
        let mut walkers = Walkers::new();
        let world = builder.world(&mut walkers)?;
        let mut simulation = Self {
            scene: scene.clone(),
            world,
            walkers,
            actions: builder.actions(bodies)?.into(),
            ids: builder.ids,
            instances: builder.instances,
            first_placements: vec![Placement::default(); names[Sort::Body].len()],
            refused: None,
            newcomers: (0..bodies).collect(),
            dt: scene.dt(),
            building: builder.clock,
            stepping: Stopwatch::default(),
        };
        simulation.note_newcomers();
        Ok(simulation)
    }

    /// The world.
    pub fn world(&self) -> &World<D> {
        &self.world
    }

    /// The world, to change or to listen to. Step the simulation and not this, or actions come late.
    pub fn world_mut(&mut self) -> &mut World<D> {
        &mut self.world
    }

    /// The world alone, without the actions that were still to come.
    pub fn into_world(self) -> World<D> {
        self.world
    }

    /// Those of the scene's `models`, in order.
    pub fn instances(&self) -> &[Instance] {
        &self.instances
    }

    /// The body with this name.
    pub fn body(&self, name: &str) -> Result<BodyRef<'_, D>> {
        self.find(name, |id| self.world.body(id))
    }

    /// The body with this name, to change.
    pub fn body_mut(&mut self, name: &str) -> Result<BodyMut<'_, D>> {
        let id = self.body(name)?.id();
        self.world.body_mut(id).map_err(|error| refusal(self.scene.root(), &error))
    }

    /// The shape with this name.
    pub fn shape(&self, name: &str) -> Result<ShapeRef<'_, D>> {
        self.find(name, |id| self.world.shape(id))
    }

    /// The joint with this name. One that has broken is gone.
    pub fn joint(&self, name: &str) -> Result<JointRef<'_, D>> {
        self.find(name, |id| self.world.joint(id))
    }

    /// The compound with this name.
    pub fn compound(&self, name: &str) -> Result<CompoundRef<'_, D>> {
        self.find(name, |id| self.world.compound(id))
    }

    /// The group with this name.
    pub fn group(&self, name: &str) -> Result<GroupRef<'_, D>> {
        self.find(name, |id| self.world.group(id))
    }

    /// The scene's name for a body, even one that has been removed; `None` if the scene did not add it.
    pub fn body_name(&self, id: BodyId) -> Option<String> {
        self.name_of(id)
    }

    /// As [`Simulation::body_name`], for a shape.
    pub fn shape_name(&self, id: ShapeId) -> Option<String> {
        self.name_of(id)
    }

    /// As [`Scene::from_world`], with this scene's names and `dt`.
    ///
    /// # Errors
    ///
    /// If the scene would pass one of the [`limits`](crate::limits).
    pub fn to_scene(&self) -> Result<Scene> {
        export::simulation(self).parse()
    }

    /// Applies the actions of the next step, moves the characters, and takes it.
    pub fn step(&mut self) -> Result<StepReport> {
        self.act_until(self.steps().saturating_add(1))?;
        let Self { world, walkers, dt, .. } = self;
        let report = self
            .stepping
            .time(|| walk(walkers, world, *dt).and_then(|()| world.step(*dt)))
            .map_err(|error| refusal(self.scene.root(), &error))?;
        self.note_newcomers();
        Ok(report)
    }

    /// Steps until `step` steps have been taken in all.
    pub fn step_to(&mut self, step: u32) -> Result<()> {
        (self.steps()..step).try_for_each(|_| self.step().map(drop))
    }

    pub(crate) fn steps(&self) -> u32 {
        self.world.steps().try_into().unwrap_or(u32::MAX)
    }

    /// About how much memory it fills besides the world's.
    pub(crate) fn bookkeeping_bytes(&self) -> u64 {
        (self.ids.bytes() + size_of_val(&self.first_placements[..]) + self.actions.len() * size_of::<Action<D>>())
            as u64
    }

    pub(crate) fn names(&self) -> &Names {
        &self.scene.0.names
    }

    fn name_of<I: Id>(&self, id: I) -> Option<String> {
        self.ids.number(id).map(|number| self.names().name(I::SORT, number).into())
    }

    fn find<I: Id, T>(&self, name: &str, get: impl FnOnce(I) -> std::result::Result<T, Error>) -> Result<T> {
        let number = self.names().require(I::SORT, name)?;
        self.ids
            .get(number)
            .and_then(|id| get(id).ok())
            .ok_or_else(|| absent(self.names(), I::SORT, number, self.steps()))
    }

    /// Applies the actions of every step up to `step`.
    pub(crate) fn act_until(&mut self, step: u32) -> Result<()> {
        while let Some(action) = self.actions.pop_front_if(|action| action.step <= step) {
            let subject = action.subject;
            self.act(action).inspect_err(|_| self.refused = subject)?;
        }
        Ok(())
    }

    fn act(&mut self, Action { step, node, subject, effect }: Action<D>) -> Result<()> {
        let scene = self.scene.clone();
        let (names, node) = (&scene.0.names, scene.0.names.document.node(node));
        if let Effect::Control([model, actuator]) = effect {
            let world = in_space(&mut self.world, node)?;
            return self.instances[model]
                .set_control(world, actuator, NEW_CONTROL.number(node))
                .map_err(|error| node.refused(error));
        }
        let Some((sort, number)) = subject else {
            let explosion = node.get(EXPLODE).unwrap_or(node);
            return explode(&mut self.world, explosion).map_err(|error| refusal(explosion, &error));
        };
        let mut arrive = |number: usize, id: BodyId, ids: &mut Ids, world: &World<D>| {
            record_ids(ids, names, number, id, world);
            self.newcomers.push(number);
        };
        let done = match (self.ids.bits(sort)[number], effect) {
            (_, Effect::Add(body)) => {
                body.add_to(&mut self.world, &mut self.walkers).map(|id| arrive(number, id, &mut self.ids, &self.world))
            }
            (None, _) => Err(Error::StaleBody(BodyId::from_bits(0))),
            (Some(bits), Effect::Remove) => {
                remove(&mut self.world, sort, bits);
                Ok(())
            }
            (Some(bits), Effect::Split(piece, shapes)) => {
                let find = |(shape, name): (usize, Node)| {
                    let id = self.ids.get(shape).filter(|&id| self.world.shape(id).is_ok());
                    id.ok_or_else(|| absent(names, Sort::Shape, shape, step).at(name.place()))
                };
                let takes = node.get(SPLIT).into_iter().flat_map(|split| split.list(TAKE));
                let shapes = shapes.into_iter().zip(takes).map(find).collect::<Result<Vec<ShapeId>>>()?;
                let split = self.world.body_mut(BodyId::from_bits(bits)).and_then(|mut body| body.split_off(shapes));
                split.map(|id| arrive(piece, id, &mut self.ids, &self.world))
            }
            (Some(bits), _) => change(node, (sort, bits), &mut self.world, &mut self.walkers),
        };
        done.map_err(|error| match error {
            Error::StaleBody(_) | Error::StaleShape(_) | Error::StaleJoint(_) => {
                absent(names, sort, number, step).at(node.get(sort.noun()).unwrap_or(node).place())
            }
            error => refusal(newcomer(node).unwrap_or(node), &error),
        })
    }

    fn note_newcomers(&mut self) {
        for number in std::mem::take(&mut self.newcomers) {
            self.first_placements[number] = StepView::body(self, number).map(|body| body.placement).unwrap_or_default();
        }
    }
}

fn absent(names: &Names, sort: Sort, number: usize, step: u32) -> SceneError {
    let (noun, name) = (sort.noun(), quoted(&names.name(sort, number)));
    SceneError::new(crate::ErrorKind::Refused, format!("the {noun} {name} does not exist at step {step}"))
}

fn remove<D: Dim>(world: &mut World<D>, sort: Sort, bits: u64) {
    match sort {
        Sort::Body => world.remove(BodyId::from_bits(bits)),
        Sort::Shape => world.remove(ShapeId::from_bits(bits)),
        Sort::Joint => world.remove(JointId::from_bits(bits)),
        Sort::Group => world.remove(GroupId::from_bits(bits)),
        Sort::Compound => world.remove(CompoundId::from_bits(bits)),
    };
}
