//! Shapes that also know which points they hold, and integration by testing many points.

use crate::{Geometry, ShapeSpace};
use fastrand::Rng;
use scruff_math::prelude::*;
use scruff_math::{Aabb, D2, D3, Pose, Vect};
use std::sync::Arc;

pub struct Sample<S: ShapeSpace> {
    pub name: &'static str,
    pub geometry: Geometry<S>,
    /// Whether all its faces are flat.
    pub is_flat: bool,
    pub holds: Box<dyn Fn(Vect<S>) -> bool>,
}

fn sample<S: ShapeSpace>(
    name: &'static str,
    geometry: Result<Geometry<S>, crate::GeometryError>,
    holds: impl Fn(Vect<S>) -> bool + 'static,
) -> Sample<S> {
    let is_flat = ["box", "hull", "pieces", "half-space"].contains(&name);
    Sample { name, geometry: geometry.unwrap(), is_flat, holds: Box::new(holds) }
}

pub fn vector<S: Space>(components: [f32; 3]) -> Vect<S> {
    Linear::from_fn(|axis| components[axis])
}

fn corners<S: Space>(low: Vect<S>, high: Vect<S>) -> Vec<Vect<S>> {
    (0..1 << S::DIM).map(|bits| Linear::from_fn(|i| if bits >> i & 1 == 1 { high[i] } else { low[i] })).collect()
}

/// The kinds of both spaces, about `size` across each way from the origin.
fn common_samples<S: ShapeSpace>(size: f32) -> Vec<Sample<S>> {
    let (half, radius) = (vector::<S>([0.9, 0.5, 0.7]) * size, 0.4 * size);
    let outside_box = |point: Vect<S>, half: Vect<S>| (point.abs() - half).max(Linear::zero()).length();
    // The corner of a cube, cut off: a simplex.
    let tip = Vect::<S>::splat(-0.5 * size);
    let simplex = (0..S::DIM).map(|axis| tip + Vect::<S>::axis(axis) * (2.0 * size)).chain([tip]);
    let off_center = vector::<S>([0.2, -0.1, 0.1]) * size;
    let block = Geometry::convex(corners::<S>(off_center - half * 0.5, off_center + half * 0.5));
    vec![
        sample("ball", Geometry::ball(0.8 * size), move |p| p.length() <= 0.8 * size),
        sample("box", Geometry::cuboid(half), move |p| outside_box(p, half) == 0.0),
        sample("capsule", Geometry::capsule(0.7 * size, radius), move |p| {
            outside_box(p, Vect::<S>::axis(1) * (0.7 * size)) <= radius
        }),
        sample("ellipsoid", Geometry::ellipsoid(half), move |p| Vect::<S>::from_fn(|i| p[i] / half[i]).length() <= 1.0),
        sample("hull", Geometry::convex(simplex), move |p| {
            (p - tip).least() >= 0.0 && (p - tip).dot(Linear::splat(1.0)) <= 2.0 * size
        }),
        sample("rounded box", Geometry::cuboid(half * 0.5).and_then(|sharp| sharp.rounded(radius)), move |p| {
            outside_box(p, half * 0.5) <= radius
        }),
        sample("bevelled box", Geometry::cuboid(half).and_then(|sharp| sharp.rounded(0.25 * size)), move |p| {
            outside_box(p, half) <= 0.25 * size
        }),
        sample("rounded hull", block.and_then(|sharp| sharp.rounded(radius)), move |p| {
            outside_box(p - off_center, half * 0.5) <= radius
        }),
    ]
}

/// An L: a square or cube without one quarter.
fn holds_ell<S: Space>(size: f32) -> impl Fn(Vect<S>) -> bool {
    move |p| p.abs().greatest() <= size && (p[0] <= 0.0 || p[1] <= 0.0)
}

pub fn half_space<S: ShapeSpace>() -> Sample<S> {
    sample("half-space", Geometry::half_space(Vect::<S>::axis(1)), |p| p[1] <= 0.0)
}

pub trait TestSpace: ShapeSpace {
    /// Every kind of bounded solid.
    fn samples(size: f32) -> Vec<Sample<Self>>;
}

impl TestSpace for D2 {
    fn samples(size: f32) -> Vec<Sample<Self>> {
        let outline = [[-1.0, -1.0], [1.0, -1.0], [1.0, 0.0], [0.0, 0.0], [0.0, 1.0], [-1.0, 1.0]];
        let ell = Geometry::polygon(outline.map(|point| point.map(|x| x * size)));
        common_samples(size).into_iter().chain([sample("pieces", ell, holds_ell::<D2>(size))]).collect()
    }
}

impl TestSpace for D3 {
    fn samples(size: f32) -> Vec<Sample<Self>> {
        let block =
            |low, high| crate::Hull::new(corners::<D3>(vector::<D3>(low) * size, vector::<D3>(high) * size)).unwrap();
        let blocks = vec![block([-1.0; 3], [1.0, 0.0, 1.0]), block([-1.0, 0.0, -1.0], [0.0, 1.0, 1.0])];
        let ell = crate::Pieces::from_hulls(blocks)
            .map(|pieces| Geometry(crate::geometry::Storage::Pieces(Arc::new(pieces))));
        let off_axis = |p: Vect<D3>| (p[0] * p[0] + p[2] * p[2]).sqrt();
        let own = [
            sample("pieces", ell, holds_ell::<D3>(size)),
            sample("cylinder", Geometry::cylinder(0.8 * size, 0.6 * size), move |p| {
                p[1].abs() <= 0.8 * size && off_axis(p) <= 0.6 * size
            }),
            sample("cone", Geometry::cone(size, size), move |p| p[1] >= -size && off_axis(p) <= 0.5 * (size - p[1])),
        ];
        common_samples(size).into_iter().chain(own).collect()
    }
}

pub fn random_vector<S: Space>(random: &mut Rng, reach: f32) -> Vect<S> {
    Linear::from_fn(|_| (2.0 * random.f32() - 1.0) * reach)
}

pub fn random_pose<S: Space>(random: &mut Rng, position: Vect<S>) -> Pose<S> {
    Pose::new(position, S::rotation_from_turn(Linear::from_fn(|_| 6.0 * random.f32() - 3.0)))
}

/// A random point on a shape's surface, in its frame.
pub fn surface_point<S: ShapeSpace>(shape: &Sample<S>, size: f32, random: &mut Rng) -> Vect<S> {
    let mut inner = Vect::<S>::splat(-0.05 * size);
    let mut outer = (random_vector::<S>(random, 1.0).normalized_or(Linear::axis(1))) * (3.0 * size);
    if (shape.holds)(outer) {
        outer = -outer;
    }
    for _ in 0..24 {
        let middle = inner.lerp(outer, 0.5);
        *if (shape.holds)(middle) { &mut inner } else { &mut outer } = middle;
    }
    inner
}

/// The volume and first moment of the points within `bounds` that `holds`, from one random point in each cell of a grid.
pub fn integrate<S: Space>(bounds: &Aabb<S>, holds: impl Fn(Vect<S>) -> bool) -> (f32, Vect<S>) {
    let (across, mut random) = (if S::DIM == 2 { 150_u32 } else { 56 }, Rng::with_seed(10));
    let (cell, mut count, mut sum) = ((bounds.max - bounds.min) / across as f32, 0, [0.0_f64; 3]);
    for index in 0..across.pow(S::DIM as u32) {
        let place = [index % across, index / across % across, index / across / across];
        let point = bounds.min + cell.times(Linear::from_fn(|axis| place[axis] as f32 + random.f32()));
        if holds(point) {
            count += 1;
            (0..S::DIM).for_each(|axis| sum[axis] += f64::from(point[axis]));
        }
    }
    let volume = cell.as_ref().iter().product::<f32>();
    (count as f32 * volume, Vect::<S>::from_fn(|axis| sum[axis] as f32) * volume)
}
