//! A box under a plane, without a case for each way to cut it.
//!
//! Mirrored and scaled, the box is the unit cube and the plane is `z = level - a u - b v`, with `0 ≤ a ≤ b ≤ 1`.
//! Over the unit square the water stands `max(z, 0) - max(z - 1, 0)` deep, and `z` is linear. So every integral
//! follows from the moments of the parts of the square where `z > 0` and where `z > 1`. A rectangle is the same
//! with `a = 0`.

use super::super::Submersion;
use crate::hull::Plane;
use scruff_math::Vect;
use scruff_math::prelude::*;

/// Stands in for a slope of zero, so that no division fails.
const LEVEL: f32 = 1e-20;
/// Gauss's two points on the unit interval, which integrate a cubic exactly.
const GAUSS: [f32; 2] = [0.211_324_87, 0.788_675_1];

/// The integrals of 1, `u`, `v`, `u²`, `u v` and `v²` over part of the unit square.
type Moments = [f32; 6];

#[inline]
pub fn cut<S: Space>(half_extents: Vect<S>, plane: &Plane<S>, up: Vect<S>) -> Option<Submersion<S>> {
    let rises = plane.normal.times(half_extents).abs();
    let [u, v, z] = axes_by_rise::<S>(rises);
    let (scale, half_span) = (1.0 / rises[z], rises.dot(Linear::splat(1.0)));
    let volume = (0..S::DIM).fold(1.0, |volume, axis| volume * 2.0 * half_extents[axis]);
    if plane.offset >= half_span {
        return Some(Submersion::solid(volume, Linear::zero()));
    }
    let level = 0.5 * (plane.offset + half_span) * scale;
    let a = if S::DIM == 2 { 0.0 } else { rises[u] * scale };
    let unit = (level > 0.0).then(|| cut_unit_cube(a, rises[v] * scale, level))?;

    // `places` takes the box's axes to the unit cube's, and `sides` scales the cube back.
    let mut places = [0; 3];
    (places[v], places[z]) = (1, 2);
    let sides = Vect::<S>::from_fn(|axis| half_extents[axis] * if plane.normal[axis] < 0.0 { -2.0 } else { 2.0 });
    let to_box = |point: [f32; 3]| sides.times(Linear::from_fn(|axis| point[places[axis]]));
    let (corner, weight) = (sides * -0.5, 0.5 * volume * scale * plane.normal.dot(up));
    let spread = Tensor::from_fn(|i, j| unit.spread[places[i]][places[j]] * sides[i] * sides[j] * weight);
    let wet = Submersion::solid(volume * unit.volume, corner + to_box(unit.centroid));
    Some(wet.with_waterplane(corner, unit.area * weight, to_box(unit.moment) * weight, spread))
}

/// The axes from the most level to the steepest. In the plane the first is no axis.
#[inline]
fn axes_by_rise<S: Space>(rises: Vect<S>) -> [usize; 3] {
    let (low, high) = if rises[0] <= rises[1] { (0, 1) } else { (1, 0) };
    if S::DIM == 2 || rises[2] < rises[low] {
        [2, low, high]
    } else if rises[2] < rises[high] {
        [low, 2, high]
    } else {
        [low, high, 2]
    }
}

/// The unit cube under the plane. The waterplane is measured by its shadow on the square.
struct UnitCut {
    volume: f32,
    centroid: [f32; 3],
    area: f32,
    moment: [f32; 3],
    spread: [[f32; 3]; 3],
}

#[inline]
fn cut_unit_cube(a: f32, b: f32, level: f32) -> UnitCut {
    let (wet, overflowing) = (moments_under(a, b, level), moments_under(a, b, level - 1.0));
    // Where the cube overflows it is full; elsewhere that is wet, the plane is its surface.
    let [area, u, v, uu, uv, vv]: Moments = std::array::from_fn(|i| wet[i] - overflowing[i]);
    let [z, uz, vz] = [[area, u, v], [u, uu, uv], [v, uv, vv]].map(|[x, xu, xv]| level * x - a * xu - b * xv);
    let zz = level * z - a * uz - b * vz;
    let volume = z + overflowing[0];
    let moment = [uz + overflowing[1], vz + overflowing[2], 0.5 * (zz + overflowing[0])];
    let share = volume.inverse_or_zero();
    let spread = [[uu, uv, uz], [uv, vv, vz], [uz, vz, zz]];
    UnitCut { volume, centroid: moment.map(|moment| moment * share), area, moment: [u, v, z], spread }
}

/// The moments of the part of the unit square where `a u + b v < level`: a rectangle beside a trapezium.
#[inline(always)]
fn moments_under(a: f32, b: f32, level: f32) -> Moments {
    if level <= 0.0 {
        return [0.0; 6];
    }
    let (per_a, per_b) = (1.0 / a.at_least(LEVEL), 1.0 / b.at_least(LEVEL));
    let [knee, end] = [level - b, level].map(|rise| (rise * per_a).clamped(0.0, 1.0));
    let mut sums =
        [knee, knee * knee / 2.0, knee / 2.0, knee * knee * knee * (1.0 / 3.0), knee * knee / 4.0, knee * (1.0 / 3.0)];
    for point in GAUSS {
        let u = knee + (end - knee) * point;
        let top = ((level - a * u) * per_b).clamped(0.0, 1.0);
        let (strip, middle) = (0.5 * (end - knee) * top, 0.5 * top);
        let means = [1.0, u, middle, u * u, u * middle, top * top * (1.0 / 3.0)];
        sums = std::array::from_fn(|i| sums[i] + strip * means[i]);
    }
    sums
}
