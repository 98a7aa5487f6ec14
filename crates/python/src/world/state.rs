//! Bodies as rows of numbers: position, rotation, velocity and angular velocity.

use crate::call::{Call, Reply};
use crate::convert::{Numbers, Rows};
use crate::error::{Refusal, Result};
use crate::space::Space;
use numpy::PyReadonlyArray2;
use pyo3::prelude::*;
use scruff::{Body, BodyId, BodyMut, BodyRef, Error, Pose, World};

/// The length of each part of a row.
const fn parts<D: Space>() -> [usize; 4] {
    [D::Point::COUNT, D::Orientation::COUNT, D::Point::COUNT, D::Spin::COUNT]
}

pub fn width<D: Space>() -> usize {
    parts::<D>().iter().sum()
}

pub fn get<D: Space>(body: BodyRef<D>, mut row: &mut [f32]) {
    let (position, rotation, velocity, spin) =
        (body.position(), body.rotation(), body.velocity(), body.angular_velocity());
    for part in [position.numbers(), rotation.numbers(), velocity.numbers(), spin.numbers()] {
        let (own, rest) = row.split_at_mut(part.len());
        own.copy_from_slice(part);
        row = rest;
    }
}

/// A rotation that reads the same is kept, since an angle does not hold all of its bits.
pub fn set<D: Space>(mut body: BodyMut<D>, mut row: &[f32]) -> std::result::Result<(), Error> {
    let [position, rotation, velocity, spin] = parts::<D>().map(|count| row.split_off(..count).unwrap_or_default());
    let position = D::Point::from_numbers(position);
    if body.get().rotation().numbers() == rotation {
        body.set_position(position)?;
    } else {
        body.set_pose(Pose::new(position, D::Orientation::from_numbers(rotation)))?;
    }
    body.set_velocity(D::Point::from_numbers(velocity))?;
    body.set_angular_velocity(D::Spin::from_numbers(spin))
}

/// Tries each row on a spare body, so that a bad one is found before any is set.
pub fn check<'a, D: Space>(rows: impl Iterator<Item = &'a [f32]>) -> Result<()> {
    let mut spare = World::<D>::new();
    let body = spare.add(Body::dynamic())?;
    for (index, row) in rows.enumerate() {
        set(spare.body_mut(body)?, row)
            .map_err(|error| Refusal::invalid(format_args!("in row {index} of `state`, {error}")))?;
    }
    Ok(())
}

fn chosen<'a, D: Space>(world: &'a World<D>, call: &Call) -> Result<Vec<BodyRef<'a, D>>> {
    match call.get::<Option<Vec<BodyId>>>("bodies")? {
        Some(bodies) => bodies.into_iter().map(|body| Ok(world.body(body)?)).collect(),
        None => Ok(world.bodies().collect()),
    }
}

pub fn read<'py, D: Space>(world: &World<D>, call: &Call<'_, 'py>) -> Reply<'py> {
    let (bodies, columns) = (chosen(world, call)?, width::<D>());
    let mut numbers = vec![0.0; bodies.len() * columns];
    bodies.into_iter().zip(numbers.chunks_mut(columns)).for_each(|(body, row)| get(body, row));
    call.reply(Rows { numbers, columns })
}

pub fn write<'py, D: Space>(world: &mut World<D>, call: &Call<'_, 'py>) -> Reply<'py> {
    let (bodies, state) = (Vec::from_iter(chosen(world, call)?.iter().map(BodyRef::id)), call.arguments.part("state")?);
    let wrong = || state.invalid(format_args!("must have the shape ({}, {})", bodies.len(), width::<D>()));
    let array = state.object.extract::<PyReadonlyArray2<f32>>().map_err(|_| wrong())?;
    let array = Some(array.as_array()).filter(|array| array.dim() == (bodies.len(), width::<D>())).ok_or_else(wrong)?;
    let rows = || array.as_slice().unwrap_or_default().chunks(width::<D>());
    check::<D>(rows())?;
    call.reply(bodies.iter().zip(rows()).try_for_each(|(&body, row)| set(world.body_mut(body)?, row)))
}
