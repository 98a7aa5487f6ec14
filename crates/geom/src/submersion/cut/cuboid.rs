//! A box under a plane, without a case for each way to cut it.
//!
//! Mirrored and scaled, the box is the unit cube and the plane is `z = level - a u - b v`, with `a` and `b` from 0 to 1.
//! Over the unit square the water stands `max(z, 0) - max(z - 1, 0)` deep, and `z` is linear. So every integral
//! follows from the moments of the parts of the square where `z > 0` and where `z > 1`. A rectangle is the same
//! with `a = 0`.

use super::super::Submersion;
use crate::hull::Plane;
use scruff_math::prelude::*;
use scruff_math::{Vect, Vector};

/// Stands in for a slope of zero, so that no division fails.
const LEVEL: f32 = 1e-20;
/// Gauss's two points on the unit interval, which integrate a cubic exactly. Each comes twice.
const GAUSS: Vector<f32, 4> = Vector([0.211_324_87, 0.211_324_87, 0.788_675_1, 0.788_675_1]);

/// The integrals of 1, `u`, `v`, `u²`, `u v` and `v²` over part of the unit square.
type Moments = [f32; 6];

#[inline(always)]
pub fn cut<S: Space>(half_extents: Vect<S>, plane: &Plane<S>, up: Vect<S>) -> Option<Submersion<S>> {
    let rises = plane.normal.times(half_extents).abs();
    // Each call has constant axes, which keeps all its numbers in registers.
    match rises.greatest() {
        steepest if rises[0] == steepest => cut_along(half_extents, plane, up, [2, 1, 0]),
        steepest if rises[1] == steepest || S::DIM == 2 => cut_along(half_extents, plane, up, [2, 0, 1]),
        _ => cut_along(half_extents, plane, up, [0, 1, 2]),
    }
}

/// The box's axes `u`, `v` and `z` are the unit cube's. In the plane `u` is no axis.
#[inline(always)]
fn cut_along<S: Space>(
    half_extents: Vect<S>,
    plane: &Plane<S>,
    up: Vect<S>,
    [u, v, z]: [usize; 3],
) -> Option<Submersion<S>> {
    let rises = plane.normal.times(half_extents).abs();
    let (scale, half_span) = (1.0 / rises[z], rises.dot(Linear::splat(1.0)));
    let volume = (0..S::DIM).fold(1.0, |volume, axis| volume * 2.0 * half_extents[axis]);
    if plane.offset >= half_span {
        return Some(Submersion::solid(volume, Linear::zero()));
    }
    let level = 0.5 * (plane.offset + half_span) * scale;
    if level <= 0.0 {
        return None;
    }
    let unit = cut_unit_cube(if S::DIM == 2 { 0.0 } else { rises[u] * scale }, rises[v] * scale, level);

    // `places` takes the box's axes to the unit cube's, and `sides` scales the cube back.
    let mut places = [0; 3];
    (places[v], places[z]) = (1, 2);
    let sides = Vect::<S>::from_fn(|axis| (2.0 * half_extents[axis]).copysign(plane.normal[axis]));
    let to_box = |point: [f32; 3]| sides.times(Linear::from_fn(|axis| point[places[axis]]));
    let (corner, weight) = (sides * -0.5, 0.5 * volume * scale * plane.normal.dot(up));
    let spread = Tensor::from_fn(|i, j| unit.spread[places[i]][places[j]] * sides[i] * sides[j] * weight);
    let wet = Submersion::solid(volume * unit.volume, corner + to_box(unit.centroid));
    Some(wet.with_waterplane(corner, unit.area * weight, to_box(unit.moment) * weight, spread))
}

/// The unit cube under the plane. The waterplane is measured by its shadow on the square.
struct UnitCut {
    volume: f32,
    centroid: [f32; 3],
    area: f32,
    moment: [f32; 3],
    spread: [[f32; 3]; 3],
}

#[inline(always)]
fn cut_unit_cube(a: f32, b: f32, level: f32) -> UnitCut {
    let [wet, overflowing] = moments_under(a, b, [level, level - 1.0]);
    // Where the cube overflows it is full; elsewhere that is wet, the plane is its surface.
    let [area, u, v, uu, uv, vv]: Moments = std::array::from_fn(|i| wet[i] - overflowing[i]);
    let times_z = |x: f32, xu: f32, xv: f32| level * x - a * xu - b * xv;
    let (z, uz, vz) = (times_z(area, u, v), times_z(u, uu, uv), times_z(v, uv, vv));
    let zz = times_z(z, uz, vz);
    let volume = z + overflowing[0];
    let moment = Vector([uz + overflowing[1], vz + overflowing[2], 0.5 * (zz + overflowing[0])]);
    let spread = [[uu, uv, uz], [uv, vv, vz], [uz, vz, zz]];
    UnitCut { volume, centroid: (moment / volume.at_least(f32::MIN_POSITIVE)).0, area, moment: [u, v, z], spread }
}

/// For each level, the moments of the part of the unit square where `a u + b v` is below it: a rectangle beside a
/// trapezium. The two levels by Gauss's two points fill four lanes.
#[inline(always)]
fn moments_under(a: f32, b: f32, [first, second]: [f32; 2]) -> [Moments; 2] {
    let (per_a, per_b) = (1.0 / a.at_least(LEVEL), 1.0 / b.at_least(LEVEL));
    let (levels, one) = (Vector([first, second, first, second]), Vector::splat(1.0));
    let unit = |lanes: Vector<f32, 4>| lanes.max(Linear::zero()).min(one);
    let (knee, end) = (unit((levels - Linear::splat(b)) * per_a), unit(levels * per_a));
    let strips = |start: Vector<f32, 4>, width: Vector<f32, 4>| start + width.times(GAUSS);
    let (low, high) = (strips(Linear::zero(), knee), strips(knee, end - knee));
    let top = unit((levels - high * a) * per_b);
    let (full, part) = (knee * 0.5, (end - knee).times(top) * 0.5);
    let (full_u, part_u, part_v) = (full.times(low), part.times(high), part.times(top));
    let sums = [
        full + part,
        full_u + part_u,
        (full + part_v) * 0.5,
        full_u.times(low) + part_u.times(high),
        (full_u + part_u.times(top)) * 0.5,
        (full + part_v.times(top)) * (1.0 / 3.0),
    ];
    let mut moments = [[0.0; 6]; 2];
    for (index, sum) in sums.into_iter().enumerate() {
        (moments[0][index], moments[1][index]) = (sum[0] + sum[2], sum[1] + sum[3]);
    }
    moments
}
