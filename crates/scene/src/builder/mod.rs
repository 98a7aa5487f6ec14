//! Builds a checked scene's world: adds its things in an order that lets names be resolved, and records their ids.

mod action;
mod arrival;
mod meshes;
mod refusal;

pub(crate) use action::{Action, Effect, change};
pub(crate) use arrival::Arrival;
pub(crate) use meshes::{Meshes, is_solid_if_dynamic, mesh_files};
pub(crate) use refusal::refusal;

use crate::error::Result;
use crate::format::action::{BODY, SET};
use crate::format::field::{Object, Resolver};
use crate::format::group::GroupIn;
use crate::format::scene::{ACTIONS, BODIES, JOINTS};
use crate::format::{body, joint, shape};
use crate::ids::{Id, Ids, Sort};
use crate::json::Node;
use crate::names::Names;
use crate::stopwatch::Stopwatch;
use crate::walkers::Walkers;
use scruff_models::Instance;
use scruff_world::{Addable, BodyId, BodyType, Compound, Dim, Group, Settings, World};
use std::collections::BTreeSet;

pub(crate) struct Builder<'a> {
    names: &'a Names,
    meshes: &'a Meshes,
    pub ids: Ids,
    pub instances: Vec<Instance>,
    /// Runs while the world is worked on, and not while the document is read.
    pub clock: Stopwatch,
    /// The bodies that an action makes dynamic.
    later_dynamic: BTreeSet<usize>,
}

impl<'a> Builder<'a> {
    pub fn new(names: &'a Names, meshes: &'a Meshes) -> Self {
        let later_dynamic = made_dynamic(names);
        Self {
            names,
            meshes,
            ids: Ids::new(|sort| names[sort].len()),
            instances: Vec::new(),
            clock: Stopwatch::default(),
            later_dynamic,
        }
    }

    /// The world before the first step. Each sort of thing is added after the sorts that it can name.
    pub fn world<D: Dim>(&mut self, walkers: &mut Walkers<D>) -> Result<World<D>> {
        let (names, root) = (self.names, self.names.document.root());
        let settings = self.read(|resolver| Settings::read_fields(Settings::new(), root, resolver))?;
        let mut world = self.clock.time(|| World::with_settings(settings)).map_err(|error| refusal(root, &error))?;
        for number in names.parents_first(Sort::Group)? {
            let node = names.node(Sort::Group, number);
            let group = self.read(|resolver| GroupIn::<D>::read_fields(Group::new(), node, resolver))?;
            self.add(&mut world, number, group)?;
        }
        for number in names.parents_first(Sort::Compound)? {
            let node = names.node(Sort::Compound, number);
            let compound = self.read(|resolver| Compound::read_fields(Compound::new(), node, resolver))?;
            self.add(&mut world, number, compound)?;
        }
        for number in 0..root.list(BODIES).count() {
            let body = self.body(number)?;
            let added = self.clock.time(|| body.add_to(&mut world, walkers));
            let id = added.map_err(|error| refusal(names.node(Sort::Body, number), &error))?;
            record_ids(&mut self.ids, names, number, id, &world);
        }
        let (mut bodies, mut joints) = (root.list(BODIES).count().., root.list(JOINTS).count()..);
        for included in &names.models {
            let instance = self.clock.time(|| included.add_to(&mut world, names.document.node(included.node)))?;
            instance
                .bodies()
                .iter()
                .zip(&mut bodies)
                .for_each(|(&id, number)| record_ids(&mut self.ids, names, number, id, &world));
            instance.joints().iter().zip(&mut joints).for_each(|(&id, number)| self.ids.insert(number, id));
            self.instances.push(instance);
        }
        for (number, node) in root.list(JOINTS).enumerate() {
            names.resolve_pair(Sort::Body, node.get(joint::BODIES).unwrap_or(node))?;
            let joint = self.read(|resolver| joint::read(node, resolver))?;
            self.add(&mut world, number, joint)?;
        }
        Ok(world)
    }

    fn body<D: Dim>(&mut self, number: usize) -> Result<Arrival<D>> {
        let node = self.names.node(Sort::Body, number);
        let is_ever_dynamic = body::type_of(node) == BodyType::Dynamic || self.later_dynamic.contains(&number);
        let mut body = self.read(|resolver| body::read(node, resolver))?;
        for node in node.list(body::SHAPES) {
            let geometry = self.meshes.geometry(node, is_ever_dynamic, &mut self.clock)?;
            body = body.shape(self.read(|resolver| shape::read(node, geometry, resolver))?);
        }
        self.read(|resolver| Arrival::read(body, node, resolver))
    }

    /// Calls `read` with a resolver of the names of what has been added so far.
    fn read<T>(&self, read: impl FnOnce(&Resolver) -> Result<T>) -> Result<T> {
        read(&Resolver(&|sort, name| {
            let bits = self.ids.bits(sort)[self.names.resolve(sort, name)?];
            let noun = sort.noun();
            bits.ok_or_else(|| name.invalid(format!("this {noun} is not there at the start: an action adds it")))
        }))
    }

    fn add<D: Dim, I: Id>(&mut self, world: &mut World<D>, number: usize, thing: impl Addable<D, Id = I>) -> Result<I> {
        let added = self.clock.time(|| world.add(thing));
        let id = added.map_err(|error| refusal(self.names.node(I::SORT, number), &error))?;
        self.ids.insert(number, id);
        Ok(id)
    }
}

/// The bodies that an action makes dynamic.
pub(crate) fn made_dynamic(names: &Names) -> BTreeSet<usize> {
    let body = |action: Node| {
        body::stated_type(action.get(SET)?).filter(|&stated| stated == BodyType::Dynamic)?;
        names.find(Sort::Body, &action.get(BODY)?.text())
    };
    names.document.root().list(ACTIONS).filter_map(body).collect()
}

/// Records the ids of a body that has just been added, and of its shapes.
pub(crate) fn record_ids<D: Dim>(ids: &mut Ids, names: &Names, number: usize, id: BodyId, world: &World<D>) {
    ids.insert(number, id);
    let shapes = world.body(id).into_iter().flat_map(|body| body.shapes());
    names.shapes_of(number).zip(shapes).for_each(|(number, id)| ids.insert(number, id));
}
