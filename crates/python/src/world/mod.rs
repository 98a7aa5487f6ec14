//! A world that Python's threads and listeners share.
//!
//! A thread waits for any other that is using it. The thread that steps it can come back to it only in a pre listener,
//! and then reads the reference that the engine gave that listener.

mod body;
mod character;
pub mod geometry;
mod grouping;
pub mod joint;
mod listen;
pub mod query;
mod shape;
pub mod state;
mod step;
mod vehicle;
mod whole;

use crate::call::{Call, Reply};
use crate::convert::{Object, Value};
use crate::error::{Refusal, Result};
use crate::space::{Either, Space, either};
use crate::{model, threads};
use parking_lot::ReentrantMutex;
use pyo3::prelude::*;
use pyo3::sync::MutexExt;
use pyo3::types::PyBytes;
use scruff::scene::Simulation;
use scruff::{D2, D3, LoadError, World};
use std::cell::RefCell;

pub enum Holder<D: Space> {
    World(Box<World<D>>),
    Simulation(Box<Simulation<D>>),
}

impl<D: Space> Holder<D> {
    pub fn new(world: World<D>) -> Self {
        Self::World(Box::new(world))
    }

    pub fn world(&self) -> &World<D> {
        match self {
            Self::World(world) => world,
            Self::Simulation(simulation) => simulation.world(),
        }
    }

    fn world_mut(&mut self) -> &mut World<D> {
        match self {
            Self::World(world) => world,
            Self::Simulation(simulation) => simulation.world_mut(),
        }
    }
}

pub type Held = Either<Holder<D2>, Holder<D3>>;

#[pyclass(frozen, module = "scruff._native")]
pub struct Core {
    #[pyo3(get)]
    dimensions: usize,
    held: ReentrantMutex<RefCell<Held>>,
}

impl Core {
    pub fn holding(held: Held) -> Self {
        let dimensions = if matches!(held, Either::D2(_)) { 2 } else { 3 };
        Self { dimensions, held: ReentrantMutex::new(RefCell::new(held)) }
    }

    /// Looks at it between steps.
    pub fn with<T>(&self, py: Python, look: impl FnOnce(&Held) -> T) -> Result<T> {
        let guard = self.held.lock_py_attached(py);
        let held = guard.try_borrow().map_err(|_| inside_a_step())?;
        Ok(look(&held))
    }

    fn with_mut<T>(&self, py: Python, change: impl FnOnce(&mut Held) -> Result<T>) -> Result<T> {
        let guard = self.held.lock_py_attached(py);
        let mut held = guard.try_borrow_mut().map_err(|_| inside_a_step())?;
        change(&mut held)
    }
}

fn inside_a_step() -> Refusal {
    Refusal::busy("the world is in the middle of a step: a pre listener may only read it")
}

#[pymethods]
impl Core {
    #[new]
    fn new(dimensions: Object, settings: Object) -> Result<Self> {
        let settings = Value { name: "settings", object: settings, world: &dimensions };
        let dimensions = Value { name: "dimensions", object: dimensions.clone(), world: &dimensions };
        Ok(Self::holding(match dimensions.read::<i64>()? {
            2 => Either::D2(Holder::new(World::with_settings(whole::settings(Default::default(), &settings)?)?)),
            3 => Either::D3(Holder::new(World::with_settings(whole::settings(Default::default(), &settings)?)?)),
            other => return Err(dimensions.invalid(format_args!("is {other}, but must be 2 or 3"))),
        }))
    }

    #[staticmethod]
    fn from_bytes(py: Python, data: &[u8]) -> Result<Self> {
        let held = py.detach(|| match World::from_bytes(data) {
            Err(LoadError::WrongDimension { .. }) => World::from_bytes(data).map(Holder::new).map(Either::D3),
            plane => plane.map(Holder::new).map(Either::D2),
        });
        held.map(Self::holding).map_err(Refusal::file)
    }

    fn to_bytes<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyBytes>> {
        self.with(py, |held| PyBytes::new(py, &either!(held, holder => holder.world().to_bytes())))
    }

    fn fork(&self, py: Python) -> Result<Self> {
        self.with(py, |held| Self::holding(either!(map held, holder => Holder::new(holder.world().fork()))))
    }

    fn snapshot(&self, py: Python) -> Result<Snapshot> {
        self.with(py, |held| Snapshot(either!(map held, holder => Box::new(holder.world().snapshot()))))
    }

    #[staticmethod]
    fn from_snapshot(snapshot: &Snapshot) -> Self {
        Self::holding(either!(map &snapshot.0, snapshot => Holder::new(World::from_snapshot(snapshot))))
    }

    fn restore(&self, py: Python, snapshot: &Snapshot) -> Result<()> {
        self.with_mut(py, |held| match (held, &snapshot.0) {
            (Either::D2(holder), Either::D2(snapshot)) => Ok(holder.world_mut().restore(snapshot)?),
            (Either::D3(holder), Either::D3(snapshot)) => Ok(holder.world_mut().restore(snapshot)?),
            _ => Err(Refusal::invalid("`snapshot` is of a world of the other dimension")),
        })
    }

    fn read<'py>(&self, world: Object<'py>, sort: &str, id: u64, name: &str, arguments: Object<'py>) -> Reply<'py> {
        let call = Call { id, name, arguments: Value { name, object: arguments, world: &world } };
        match self.with(world.py(), |held| either!(held, holder => read(holder.world(), sort, &call))) {
            Err(_) if listen::is_asking(&world) && self.dimensions == 2 => {
                D2::lent().with(|lent| read(lent, sort, &call))
            }
            Err(_) if listen::is_asking(&world) => D3::lent().with(|lent| read(lent, sort, &call)),
            reply => reply?,
        }
    }

    fn change<'py>(&self, world: Object<'py>, sort: &str, id: u64, name: &str, arguments: Object<'py>) -> Reply<'py> {
        let call = Call { id, name, arguments: Value { name, object: arguments, world: &world } };
        self.with_mut(world.py(), |held| {
            listen::with_audience(&world, || either!(held, holder => change(holder, sort, &call)))
        })
    }
}

#[pyclass(frozen, module = "scruff._native")]
pub struct Snapshot(Either<Box<scruff::Snapshot<D2>>, Box<scruff::Snapshot<D3>>>);

fn read<'py, D: Space>(world: &World<D>, sort: &str, call: &Call<'_, 'py>) -> Reply<'py> {
    match sort {
        "body" => body::read(world, call),
        "shape" => shape::read(world, call),
        "joint" => joint::read(world, call),
        "group" => grouping::read_group(world, call),
        "compound" => grouping::read_compound(world, call),
        "character" => character::read(world, call),
        "vehicle" => vehicle::read(world, call),
        "instance" => model::read(world, call),
        "query" => query::read(world, call),
        _ => whole::read(world, call),
    }
}

fn change<'py, D: Space>(holder: &mut Holder<D>, sort: &str, call: &Call<'_, 'py>) -> Reply<'py> {
    if sort == "simulation" {
        return step::simulate(holder, call);
    }
    let world = holder.world_mut();
    match sort {
        "body" => body::change(world, call),
        "shape" => shape::change(world, call),
        "joint" => joint::change(world, call),
        "group" => grouping::change_group(world, call),
        "compound" => grouping::change_compound(world, call),
        "character" => character::change(world, call),
        "vehicle" => vehicle::change(world, call),
        "instance" => model::change(world, call),
        "listener" => listen::change(world, call),
        _ => whole::change(world, call),
    }
}

/// Call it before what may use threads.
fn prepare_threads<D: Space>(world: &mut World<D>) {
    if !threads::may_share() {
        world.set_threads(1);
    }
}
