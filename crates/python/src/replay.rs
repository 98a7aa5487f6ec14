//! Recordings for a browser.

use crate::convert::{Object, Value};
use crate::error::{Refusal, Result};
use crate::space::either;
use crate::world::Core;
use pyo3::prelude::*;
use scruff::replay::{self, Mark, Thing};
use scruff::{BodyId, JointId, ShapeId};

#[pyclass(module = "scruff._native")]
pub struct Recorder(replay::Recorder);

#[pymethods]
impl Recorder {
    #[new]
    fn new(title: String, budget: usize) -> Self {
        Self(replay::Recorder::new().title(title).budget(budget))
    }

    fn record(&mut self, py: Python, core: &Core) -> Result<()> {
        core.with(py, |held| either!(held, holder => self.0.record(holder.world())))
    }

    fn name(&mut self, thing: Object, name: String) -> Result<()> {
        self.0.name(named(thing)?, name);
        Ok(())
    }

    fn mark(&mut self, text: String, is_failure: bool, things: Vec<Object>) -> Result<()> {
        let mark = if is_failure { Mark::failure(text) } else { Mark::note(text) };
        self.0.mark(things.into_iter().try_fold(mark, |mark, thing| named(thing).map(|thing| mark.about(thing)))?);
        Ok(())
    }

    fn frames(&self) -> usize {
        self.0.steps().len()
    }

    fn html(&self, py: Python) -> Result<Vec<u8>> {
        let mut page = Vec::new();
        py.detach(|| self.0.write_html(&mut page)).map_err(Refusal::invalid)?;
        Ok(page)
    }
}

fn named(thing: Object) -> Result<Thing> {
    let world = thing.getattr_opt("world")?.unwrap_or(thing.clone());
    let value = Value { name: "thing", object: thing, world: &world };
    let thing = value.read::<BodyId>().map(Thing::from).or_else(|_| value.read::<ShapeId>().map(Thing::from));
    thing
        .or_else(|_| value.read::<JointId>().map(Thing::from))
        .map_err(|_| value.expected("a body, a shape or a joint"))
}
