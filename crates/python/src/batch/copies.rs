//! Copies of one world, stepped side by side.

use super::channel::{Channel, Layout, unless_lost};
use crate::error::{Refusal, Result};
use crate::model::in_space_mut;
use crate::space::Space;
use crate::threads::{PATIENCE, Pool};
use crate::world::state;
use pyo3::prelude::*;
use rayon::prelude::*;
use scruff::{BodyId, Error, ShapeId, Snapshot, World};
use std::collections::BTreeMap;
use std::time::Instant;

/// What can be varied by copy.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trait {
    Mass(BodyId),
    Friction(ShapeId),
}

pub struct Twin<D: Space> {
    pub world: World<D>,
    /// Whether a body has been set aside since the last reset.
    pub has_diverged: bool,
    /// Set again after each reset.
    traits: BTreeMap<Trait, f32>,
}

pub struct Copies<D: Space> {
    pub copies: Vec<Twin<D>>,
    pub layout: Layout,
    pub pool: Pool,
    original: World<D>,
    start: Snapshot<D>,
    /// How many steps each copy takes between two looks at Python's signals.
    stride: usize,
}

/// What a rollout is given. Each copy has `rows` rows of controls, if there are any, and each row lasts `steps` steps.
pub struct Plan<'a> {
    pub controls: Option<&'a [f32]>,
    pub rows: usize,
    pub steps: usize,
    pub dt: f32,
}

/// What copies start with in place of the original's own, with a row for each of them.
pub struct Start<'a> {
    pub state: Option<&'a [f32]>,
    pub positions: Option<&'a [f32]>,
    pub velocities: Option<&'a [f32]>,
}

fn row(rows: &[f32], index: usize, width: usize) -> &[f32] {
    &rows[index * width..][..width]
}

pub fn on_one_thread<D: Space>(mut world: World<D>) -> World<D> {
    world.set_threads(1);
    world
}

impl<D: Space> Copies<D> {
    pub fn new(original: &World<D>, count: usize, layout: Layout, threads: usize) -> Result<Self> {
        layout.controls.iter().chain(&layout.joints).try_for_each(|channel| channel.check(original))?;
        layout.bodies.iter().try_for_each(|&body| original.body(body).map(drop))?;
        let copy = |_| Twin { world: on_one_thread(original.fork()), has_diverged: false, traits: BTreeMap::new() };
        let (copies, pool) = ((0..count).map(copy).collect(), Pool::new(threads.min(count)));
        Ok(Self { copies, layout, pool, original: original.fork(), start: original.snapshot(), stride: 1 })
    }

    pub fn control_count(&self) -> usize {
        self.layout.control_count::<D>()
    }

    /// Writes an observation to `out` after each row. After a signal, all the copies have taken the same steps.
    pub fn roll_out(&mut self, py: Python, plan: &Plan, out: &mut [f32]) -> Result<()> {
        // A step's length is checked here, since a refusal must come before any control is set.
        World::<D>::new().step_n(plan.dt, 0)?;
        let (controls, width) = (self.control_count(), self.layout.observation_width::<D>());
        let (total, mut done) = (plan.rows * plan.steps, 0);
        while done < total {
            let (span, start, layout) = (done..total.min(done + self.stride), Instant::now(), &self.layout);
            let advance = |index: usize, copy: &mut Twin<D>, out: &mut [f32]| {
                for step in span.clone() {
                    let (number, part) = (step / plan.steps, step % plan.steps);
                    if let Some(rows) = plan.controls {
                        layout.control(&mut copy.world, row(rows, index * plan.rows + number, controls), part > 0)?;
                    }
                    copy.has_diverged |= !copy.world.step(plan.dt)?.set_aside.is_empty();
                    if part + 1 == plan.steps {
                        layout.observe(&copy.world, copy.has_diverged, &mut out[number * width..][..width]);
                    }
                }
                Ok(())
            };
            py.detach(|| for_each(&mut self.pool, &mut self.copies, out, advance))?;
            match start.elapsed() {
                time if time > 2 * PATIENCE => self.stride = span.len().div_ceil(2),
                time if time < PATIENCE / 2 => self.stride = self.stride.max(2 * span.len()),
                _ => {}
            }
            done = span.end;
            if done < total {
                py.check_signals()?;
            }
        }
        Ok(())
    }

    pub fn observe(&self, out: &mut [f32]) {
        let rows = out.chunks_mut(self.layout.observation_width::<D>());
        self.copies.iter().zip(rows).for_each(|(copy, row)| self.layout.observe(&copy.world, copy.has_diverged, row));
    }

    /// Resets the copies that `mask` picks, and observes them all.
    pub fn reset(&mut self, mask: &[bool], given: &Start, out: &mut [f32]) -> Result<()> {
        let (layout, original, start) = (&self.layout, &self.original, &self.start);
        let (states, coordinates) = (layout.bodies.len() * state::width::<D>(), layout.coordinate_count());
        if let Some(state) = given.state {
            let picked = (0..mask.len()).filter(|&index| mask[index]);
            state::check::<D>(picked.flat_map(|index| row(state, index, states).chunks(state::width::<D>())))?;
        }
        let is_posed = given.positions.is_some() || given.velocities.is_some();
        if is_posed && layout.joints.iter().any(|channel| matches!(channel, Channel::Joint(_))) {
            return Err(Refusal::invalid(
                "`positions` and `velocities` are for instances: give a joint's bodies a `state`",
            ));
        }
        for_each(&mut self.pool, &mut self.copies, out, |index, copy, out| {
            if mask[index] {
                copy.world.restore(start)?;
                copy.has_diverged = false;
                copy.traits
                    .iter()
                    .try_for_each(|(&which, &value)| set_trait(&mut copy.world, original, which, value))?;
                let rows =
                    given.state.into_iter().flat_map(|state| row(state, index, states).chunks(state::width::<D>()));
                layout
                    .bodies
                    .iter()
                    .zip(rows)
                    .try_for_each(|(&body, row)| state::set(copy.world.body_mut(body)?, row))?;
                if is_posed {
                    let own =
                        [given.positions, given.velocities].map(|rows| rows.map(|rows| row(rows, index, coordinates)));
                    pose(&mut copy.world, &layout.joints, own)?;
                }
            }
            layout.observe(&copy.world, copy.has_diverged, out);
            Ok(())
        })
    }

    /// `values` has a row for each copy, with a number for each of `traits`.
    pub fn vary(&mut self, traits: &[Trait], values: &[f32]) -> Result<()> {
        let (mut trial, pairs) = (self.original.fork(), || traits.iter().cycle().zip(values));
        pairs().try_for_each(|(&which, &value)| set_trait(&mut trial, &self.original, which, value))?;
        for (index, (&which, &value)) in pairs().enumerate() {
            let copy = &mut self.copies[index / traits.len()];
            copy.traits.insert(which, value);
            unless_lost(set_trait(&mut copy.world, &self.original, which, value))?;
        }
        Ok(())
    }
}

/// Gives each copy its index, and its share of `out`.
fn for_each<D: Space>(
    pool: &mut Pool,
    copies: &mut [Twin<D>],
    out: &mut [f32],
    work: impl Fn(usize, &mut Twin<D>, &mut [f32]) -> Result<()> + Sync,
) -> Result<()> {
    let (share, work) = (out.len() / copies.len(), |(index, (copy, out))| work(index, copy, out));
    if pool.threads == 1 {
        return copies.iter_mut().zip(out.chunks_mut(share)).enumerate().try_for_each(work);
    }
    pool.get()?
        .install(|| copies.par_iter_mut().zip(out.par_chunks_mut(share)).enumerate().with_max_len(1).try_for_each(work))
}

/// A body keeps the original's distribution of mass, also where that was given and does not come from its shapes.
fn set_trait<D: Space>(
    world: &mut World<D>,
    original: &World<D>,
    which: Trait,
    value: f32,
) -> std::result::Result<(), Error> {
    match which {
        Trait::Friction(shape) => world.shape_mut(shape)?.set_friction(value),
        Trait::Mass(body) => {
            let (mut body, own) = (world.body_mut(body)?, original.body(body)?);
            body.set_mass(value)?;
            let inertia = own.given_inertia().filter(|_| own.mass() > 0.0);
            inertia.map_or(Ok(()), |inertia| body.set_inertia(D::scaled_inertia(inertia, value / own.mass())))
        }
    }
}

/// What is not given stays as it is.
fn pose<D: Space>(world: &mut World<D>, joints: &[Channel], mut given: [Option<&[f32]>; 2]) -> Result<()> {
    for channel in joints {
        let own = given.each_mut().map(|rest| rest.as_mut()?.split_off(..channel.coordinates()));
        match (channel, own) {
            (Channel::Instance(own), [Some(positions), Some(velocities)]) => {
                own.set_state(in_space_mut(world)?, positions, velocities)?
            }
            (Channel::Instance(own), [Some(positions), None]) => own.set_positions(in_space_mut(world)?, positions)?,
            (Channel::Instance(own), [None, Some(velocities)]) => {
                own.set_velocities(in_space_mut(world)?, velocities)?
            }
            _ => {}
        }
    }
    Ok(())
}
