//! Seeded shapes and poses.

use fastrand::Rng;
use scruff_geom::{Description, Geometry, ShapeSpace};
use scruff_math::prelude::*;
use scruff_math::{D2, D3, Pose, Rot2, Vec2, Vec3, Vect};
use std::f32::consts::TAU;

pub fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * rng.f32()
}

pub fn vector<V: Linear<f32>>(rng: &mut Rng, reach: f32) -> V {
    V::from_fn(|_| between(rng, -reach, reach))
}

pub fn direction<V: Linear<f32>>(rng: &mut Rng) -> V {
    vector::<V>(rng, 1.0).normalized_or(V::axis(0))
}

/// One in four is unturned, so that faces and edges are often exactly parallel.
pub fn pose<S: Space>(rng: &mut Rng, reach: f32) -> Pose<S> {
    let turn = if rng.u8(..4) == 0 { 0.0 } else { 3.0 };
    Pose::new(vector(rng, reach), S::rotation_from_turn(vector(rng, turn)))
}

/// A convex shape of any kind, which reaches about `size`.
pub fn convex<S: ShapeSpace>(rng: &mut Rng, size: f32) -> Geometry<S> {
    let [a, b, c] = [(); 3].map(|()| size * between(rng, 0.2, 1.0));
    let sizes = Vect::<S>::from_fn(|i| [a, b, c][i]);
    let hull = |rng: &mut Rng| Geometry::<S>::convex((0..rng.usize(8..40)).map(|_| vector::<Vect<S>>(rng, size)));
    match rng.usize(..if S::DIM == 2 { 7 } else { 9 }) {
        0 => Geometry::ball(a),
        1 => Geometry::cuboid(sizes),
        2 => Geometry::capsule(a, 0.5 * b),
        3 => Geometry::ellipsoid(sizes),
        4 => hull(rng),
        5 => Geometry::<S>::cuboid(sizes).unwrap().rounded(0.2 * c),
        6 => hull(rng).unwrap().rounded(0.2 * c),
        7 => Geometry::from_description(&Description::Cylinder { half_height: a, radius: b }),
        _ => Geometry::from_description(&Description::Cone { half_height: a, radius: b }),
    }
    .unwrap()
}

/// A jagged outline that runs counter-clockwise about the origin, from half of `size` to `size` away.
pub fn star(rng: &mut Rng, corners: usize, size: f32) -> Vec<Vec2> {
    let spoke = |i: usize| Rot2::from_angle(TAU * i as f32 / corners as f32).parts() * (size * between(rng, 0.5, 1.0));
    (0..corners).map(spoke).collect()
}

/// Rough ground, 8 across.
pub fn heightfield(rng: &mut Rng, rows: usize, columns: usize) -> Geometry<D3> {
    let heights: Vec<_> = (0..rows * columns).map(|_| rng.f32()).collect();
    Geometry::heightfield(&heights, columns, [8.0, 8.0]).unwrap()
}

pub fn triangles<S: ShapeSpace>(shape: &Geometry<S>) -> Vec<[Vect<S>; 3]> {
    let mut triangles = Vec::new();
    shape.triangles(|triangle| triangles.push(triangle));
    triangles
}

pub fn mesh(triangles: &[[Vec3; 3]]) -> Geometry<D3> {
    Geometry::mesh(triangles.concat(), (0..triangles.len() as u32).map(|i| [3 * i, 3 * i + 1, 3 * i + 2])).unwrap()
}

/// One shape of each kind that is not a bounded convex solid.
pub fn planar_composites(rng: &mut Rng) -> Vec<Geometry<D2>> {
    let shapes = [
        Geometry::polygon(star(rng, 14, 2.0)),
        Geometry::chain(star(rng, 20, 3.0), true),
        Geometry::half_space(direction::<Vec2>(rng)),
    ];
    shapes.map(Result::unwrap).into()
}

pub fn spatial_composites(rng: &mut Rng) -> Vec<Geometry<D3>> {
    let cloud = |rng: &mut Rng| {
        let center: Vec3 = vector(rng, 1.5);
        (0..10).map(|_| (center + vector(rng, 1.0)).0).collect()
    };
    vec![
        Geometry::from_description(&Description::Pieces { hulls: (0..7).map(|_| cloud(rng)).collect() }).unwrap(),
        mesh(&triangles(&heightfield(rng, 5, 6))),
        heightfield(rng, 11, 12).with_holes([[2, 3], [9, 10]]).unwrap(),
        Geometry::half_space(direction::<Vec3>(rng)).unwrap(),
    ]
}

/// How far a convex shape at `pose` reaches along the unit vector `axis`.
pub fn extent<S: ShapeSpace>(shape: &Geometry<S>, pose: &Pose<S>, axis: Vect<S>) -> f32 {
    pose.transform(shape.as_convex().unwrap().support(pose.rotation.unrotate(axis))).dot(axis)
}
