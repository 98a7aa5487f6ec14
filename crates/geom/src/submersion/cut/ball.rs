//! Caps of balls and ellipsoids, and the lens between two balls.

use super::super::Submersion;
use crate::hull::Plane;
use crate::precise::{Precise, at_least, at_most};
use scruff_math::prelude::*;
use scruff_math::{Matrix, Vect, libm};
use std::f64::consts::PI;

#[inline(always)]
pub fn cut<S: Space>(radius: f32, plane: &Plane<S>, up: Vect<S>) -> Option<Submersion<S>> {
    let (level, normal) = (plane.offset.at_most(radius), plane.normal);
    if level > -radius {
        Some(cap(radius.into(), f64::from(radius) + f64::from(level), normal * level, normal, up))
    } else {
        None
    }
}

/// An ellipsoid is a stretched unit ball.
pub fn cut_ellipsoid<S: Space>(radii: Vect<S>, plane: &Plane<S>, up: Vect<S>) -> Option<Submersion<S>> {
    let (normal, up) = (plane.normal.times(radii), Vect::<S>::from_fn(|axis| up[axis] / radii[axis]));
    let scale = 1.0 / normal.length();
    Some(cut(1.0, &Plane { normal: normal * scale, offset: plane.offset * scale }, up)?.stretched(radii))
}

/// The overlap of a ball at the origin and a medium's ball at `center`, neither of which lies wholly in the other.
pub fn lens<S: Space>(radius: f32, center: Vect<S>, medium_radius: f32, up: Vect<S>) -> Option<Submersion<S>> {
    let (own, other, distance) = (f64::from(radius), f64::from(medium_radius), Precise::<S>::of(center).length());
    let (depth, toward) = (own + other - distance, Precise::<S>::of(center).normalized().rounded());
    let own_height = depth * (distance + other - own) / (2.0 * distance);
    let base = toward * (own - own_height) as f32;
    (depth > 0.0).then(|| {
        let own_cap = cap::<S>(own, own_height, base, -toward, Linear::zero());
        own_cap.joined(cap(other, depth - own_height, base, toward, up).complement(up))
    })
}

/// A cap of `height`, whose flat side is centred on `base` and faces along `normal`.
#[inline(always)]
fn cap<S: Space>(radius: f64, height: f64, base: Vect<S>, normal: Vect<S>, up: Vect<S>) -> Submersion<S> {
    let height = at_most(at_least(height, 0.0), 2.0 * radius);
    let (rim_squared, rise) = (height * (2.0 * radius - height), radius - height);
    let (volume, depth, area) = if S::DIM == 2 {
        let rim = rim_squared.sqrt();
        let volume = radius * radius * libm::atan2(rim, rise) - rise * rim;
        (volume, 2.0 * rim * rim_squared / (3.0 * volume) - rise, 2.0 * rim)
    } else {
        let slack = 3.0 * radius - height;
        (PI / 3.0 * height * height * slack, height * (slack + radius) / (4.0 * slack), PI * rim_squared)
    };
    let (depth, sum) = (at_most(at_least(depth, 0.0), height) as f32, area as f32 * normal.dot(up));
    let across = Matrix::<S>::diagonal(Linear::splat(1.0)) - Tensor::outer(normal);
    let spread = across * (sum * rim_squared as f32 / (S::DIM + 1) as f32);
    Submersion::solid(volume as f32, base - normal * depth).with_waterplane(base, sum, Linear::zero(), spread)
}
