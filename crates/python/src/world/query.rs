//! Rays, casts, overlaps and distances.

use super::geometry;
use crate::call::{Call, Reply, with_fields};
use crate::convert::{Numbers, Value};
use crate::error::Result;
use crate::records;
use crate::space::Space;
use numpy::{PyArray1, PyReadonlyArray3};
use pyo3::prelude::*;
use scruff::*;

records! {
    <D> for Hit<D> as "Hit" |hit| { shape, body, fraction, distance, point, normal, face }
    <D> for Nearest<D> as "Nearest" |nearest| { shape, body, distance, point, normal, face }
    <D> for Separation<D> as "Separation" |separation| { distance, points, normal, face }
}

pub fn filter<'a, D: Space>(call: &Call) -> Result<QueryFilter<'a, D>> {
    Ok(with_fields!(QueryFilter::new(), call.arguments;
        mask: Layers, kinds: Vec<Interaction>, body_type: BodyType, exclude = excluding: BodyId,
    ))
}

/// From the fields `position` and `rotation`, either of which may be `None`.
pub fn pose<D: Space>(value: &Value, position: &'static str) -> Result<Pose<D>> {
    let position = value.field::<Option<D::Point>>(position)?.unwrap_or(Pose::<D>::default().position());
    Ok(value
        .field::<Option<D::Orientation>>("rotation")?
        .map_or(Pose::at(position), |rotation| Pose::new(position, rotation)))
}

pub fn read<'py, D: Space>(world: &World<D>, call: &Call<'_, 'py>) -> Reply<'py> {
    let (point, filter) = (|name| call.get::<D::Point>(name), filter(call)?);
    let placed = || {
        let shape = call.arguments.part("shape")?;
        Result::Ok((geometry::described::<D>(&shape, false)?, pose::<D>(&shape, "position")?))
    };
    match call.name {
        "cast_ray" => call.reply(world.cast_ray(point("origin")?, point("travel")?, filter)),
        "cast_ray_all" => call.reply(world.cast_ray_all(point("origin")?, point("travel")?, filter)),
        "cast_rays" => cast_rays(world, call, filter),
        "cast_shape" => {
            placed().and_then(|(shape, pose)| call.reply(world.cast_shape(&shape, pose, point("travel")?, filter)))
        }
        "overlap" => placed().and_then(|(shape, pose)| call.reply(world.overlap_shape(&shape, pose, filter))),
        "shapes_at" => call.reply(world.shapes_at_point(point("point")?, filter)),
        "closest_point" => call.reply(world.closest_point(point("point")?, call.get("max_distance")?, filter)),
        "distance" => call.reply(world.distance(call.get("a")?, call.get("b")?)),
        "explain" => call.reply(world.explain(call.get("a")?, call.get("b")?)?.to_string()),
        _ => Err(call.unknown()),
    }
}

/// Each of `rays` is an origin and a travel. A miss is infinitely far.
fn cast_rays<'py, D: Space>(world: &World<D>, call: &Call<'_, 'py>, filter: QueryFilter<D>) -> Reply<'py> {
    let rays = call.arguments.part("rays")?;
    let rays = rays.object.extract::<PyReadonlyArray3<f32>>().map_err(|_| rays.expected("an array"))?;
    let cast = |ray: &[f32]| {
        let [origin, travel] = [ray, &ray[D::DIM..]].map(D::Point::from_numbers);
        Ok(world.cast_ray(origin, travel, filter)?.map_or(f32::INFINITY, |hit| hit.distance))
    };
    let distances =
        rays.as_slice().unwrap_or_default().chunks_exact(2 * D::DIM).map(cast).collect::<Result<Vec<_>>>()?;
    Ok(PyArray1::from_vec(call.py(), distances).into_any())
}
