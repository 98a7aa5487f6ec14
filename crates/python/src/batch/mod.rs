//! Many copies of one world. Python's `Batch` checks the arrays' shapes and ranges, and makes those that are written.

mod channel;
mod copies;

use crate::convert::{Object, Value};
use crate::error::{Refusal, Result};
use crate::space::{Either, either};
use crate::threads;
use crate::world::{Core, Holder};
use channel::Layout;
use copies::{Copies, Plan, Start, Trait, on_one_thread};
use numpy::{PyReadonlyArray1, PyReadonlyArrayDyn, PyReadwriteArrayDyn, PyUntypedArrayMethods};
use pyo3::prelude::*;
use scruff::{BodyId, D2, D3, ShapeId};

type Input<'py> = PyReadonlyArrayDyn<'py, f32>;

#[pyclass(module = "scruff._native")]
pub struct Batch(Either<Box<Copies<D2>>, Box<Copies<D3>>>);

fn flat<'a>(array: &'a Option<Input>) -> Result<Option<&'a [f32]>> {
    array.as_ref().map(|array| array.as_slice().map_err(Refusal::invalid)).transpose()
}

#[pymethods]
impl Batch {
    #[new]
    fn new(world: Object, core: &Core, copies: usize, threads: Option<usize>, parts: Object) -> Result<Self> {
        let parts = Value { name: "parts", object: parts, world: &world };
        let layout = Layout {
            controls: parts.field("controls")?,
            joints: parts.field("joints")?,
            bodies: parts.field("bodies")?,
        };
        let threads = threads.unwrap_or_else(threads::cores);
        core.with(world.py(), |held| {
            Ok(Self(either!(map held, holder => Box::new(Copies::new(holder.world(), copies, layout, threads)?))))
        })?
    }

    /// The number of controls, and of joint positions.
    fn counts(&self) -> (usize, usize) {
        either!(&self.0, batch => (batch.control_count(), batch.layout.coordinate_count()))
    }

    fn roll_out(
        &mut self,
        py: Python,
        controls: Option<Input>,
        dt: f32,
        steps: usize,
        mut out: PyReadwriteArrayDyn<f32>,
    ) -> Result<()> {
        let plan = Plan { controls: flat(&controls)?, rows: out.shape()[1], steps, dt };
        let out = out.as_slice_mut().map_err(Refusal::invalid)?;
        either!(&mut self.0, batch => batch.roll_out(py, &plan, out))
    }

    fn observe(&self, mut out: PyReadwriteArrayDyn<f32>) -> Result<()> {
        let out = out.as_slice_mut().map_err(Refusal::invalid)?;
        either!(&self.0, batch => batch.observe(out));
        Ok(())
    }

    /// `given` is the state, the positions and the velocities.
    fn reset(
        &mut self,
        py: Python,
        mask: PyReadonlyArray1<bool>,
        given: [Option<Input>; 3],
        mut out: PyReadwriteArrayDyn<f32>,
    ) -> Result<()> {
        let start = Start { state: flat(&given[0])?, positions: flat(&given[1])?, velocities: flat(&given[2])? };
        let (mask, out) = (mask.as_slice().map_err(Refusal::invalid)?, out.as_slice_mut().map_err(Refusal::invalid)?);
        py.detach(|| either!(&mut self.0, batch => batch.reset(mask, &start, out)))
    }

    /// The masses of bodies, or else the friction of shapes.
    fn vary(&mut self, is_mass: bool, ids: Vec<u64>, values: Input) -> Result<()> {
        let which =
            |id| if is_mass { Trait::Mass(BodyId::from_bits(id)) } else { Trait::Friction(ShapeId::from_bits(id)) };
        let (traits, values) =
            (Vec::from_iter(ids.into_iter().map(which)), values.as_slice().map_err(Refusal::invalid)?);
        either!(&mut self.0, batch => batch.vary(&traits, values))
    }

    fn fork(&self, index: usize) -> Core {
        Core::holding(either!(map &self.0, batch => Holder::new(batch.copies[index].world.fork())))
    }

    fn replace(&mut self, py: Python, index: usize, core: &Core, has_diverged: bool) -> Result<()> {
        core.with(py, |held| {
            match (&mut self.0, held) {
                (Either::D2(batch), Either::D2(holder)) => {
                    batch.copies[index].world = on_one_thread(holder.world().fork())
                }
                (Either::D3(batch), Either::D3(holder)) => {
                    batch.copies[index].world = on_one_thread(holder.world().fork())
                }
                _ => return Err(Refusal::invalid("`world` is of the other dimension")),
            }
            either!(&mut self.0, batch => batch.copies[index].has_diverged = has_diverged);
            Ok(())
        })?
    }
}
