//! A capsule, cylinder or cone under a plane, as a stack of discs.
//!
//! The plane crosses the solid's profile along a chord. The discs that the chord passes are partly wet, and are
//! summed by quadrature along it, which holds up for a level plane as for an upright one. The rest are wet or dry.

use super::super::Submersion;
use crate::convex::{Convex, Core};
use crate::hull::Plane;
use scruff_math::prelude::*;
use scruff_math::{LANES, Matrix, Vec2, Vect, Vector};
use std::f32::consts::PI;

// Gauss and Legendre's 16 points from -1 to 1: the positive half.
const NODES: [f32; LANES] =
    [0.095_012_5, 0.281_603_6, 0.458_016_8, 0.617_876_2, 0.755_404_4, 0.865_631_2, 0.944_575, 0.989_400_9];
const WEIGHTS: [f32; LANES] =
    [0.189_450_6, 0.182_603_4, 0.169_156_5, 0.149_596, 0.124_629, 0.095_158_5, 0.062_253_5, 0.027_152_5];

/// A solid of revolution about y. In its profile, x is the distance from the axis.
pub struct Lathe {
    half_height: f32,
    /// The radius at y = 0.
    radius: f32,
    /// The change in radius along y.
    taper: f32,
    /// How far a half ball stands out from each end.
    dome: f32,
}

/// The line along which the plane crosses the profile: `foot + along * s`.
struct Chord {
    foot: Vec2,
    along: Vec2,
}

impl Lathe {
    pub fn of<S: Space>(solid: &Convex<S>) -> Option<Self> {
        let (half_height, radius, taper) = match solid.core {
            Core::Segment { half_height } if S::DIM == 3 => (half_height, solid.radius, 0.0),
            Core::Cylinder { half_height, radius } => (half_height, radius, 0.0),
            Core::Cone { half_height, radius } => (half_height, 0.5 * radius, -0.5 * radius / half_height),
            _ => return None,
        };
        Some(Self { half_height, radius, taper, dome: solid.radius })
    }

    pub fn cut<S: Space>(&self, plane: &Plane<S>, up: Vect<S>) -> Option<Submersion<S>> {
        let axis = Vect::<S>::axis(1);
        let sideways = plane.normal - axis * plane.normal[1];
        let (normal, outward) =
            (Vec2::new(sideways.length(), plane.normal[1]), sideways.normalized_or(Linear::axis(0)));
        let in_space = |profile: Vec2| outward * profile[0] + axis * profile[1];
        let (chord, top) = (Chord { foot: normal * plane.offset, along: normal.perp() }, self.half_height + self.dome);
        let Some([start, end]) = self.span(&chord, normal, plane.offset) else {
            let Vector([volume, moment]) = self.slab(-top, top);
            return (plane.offset > 0.0).then(|| Submersion::solid(volume, axis * (moment / volume)));
        };

        let (middle, half) = (chord.foot + chord.along * (0.5 * (start + end)), 0.5 * (end - start));
        let [volume, x_moment, y_moment, area, moment, lengthwise, crosswise] =
            self.sum_discs(middle, chord.along * half);
        let (rise, mut wet) = (chord.along[1] * half, Vec2::zero());
        for (tip, from, to) in [(-top, -top, middle[1] - rise), (top, middle[1] + rise, top)] {
            if normal[1] * tip < plane.offset {
                wet += self.slab(from, to);
            }
        }
        let (volume, widest) = (volume * rise + wet[0], self.radius - self.taper * self.half_height);
        let centroid = Vec2::new(x_moment * rise, y_moment * rise + wet[1]) * volume.inverse_or_zero();
        let centroid = in_space(Vec2::new(centroid[0].clamped(-widest, widest), centroid[1]));

        let (along, weight) = (in_space(chord.along * half), half * plane.normal.dot(up));
        let across = Matrix::<S>::diagonal(Linear::splat(1.0)) - Tensor::outer(outward) - Tensor::outer(axis);
        let spread = (Matrix::<S>::outer(along) * lengthwise + across * crosswise) * weight;
        let wet = Submersion::solid(volume, centroid);
        Some(wet.with_waterplane(in_space(middle), area * weight, along * (moment * weight), spread))
    }

    #[inline(always)]
    fn radius_squared(&self, y: f32) -> f32 {
        let (radius, into_dome) = (self.radius + self.taper * y, (y.abs() - self.half_height).at_least(0.0));
        radius * radius - into_dome * into_dome
    }

    /// The stretch of the chord that lies within the profile.
    fn span(&self, chord: &Chord, normal: Vec2, offset: f32) -> Option<[f32; 2]> {
        let nowhere = [f32::INFINITY, f32::NEG_INFINITY];
        let [mut start, mut end] = [f32::NEG_INFINITY, f32::INFINITY];
        for sign in [-1.0, 1.0] {
            for (side, limit) in [(Vec2::new(0.0, sign), self.half_height), (Vec2::new(sign, -self.taper), self.radius)]
            {
                match (side.dot(chord.along), limit - side.dot(chord.foot)) {
                    (rate, room) if rate > 0.0 => end = end.at_most(room / rate),
                    (rate, room) if rate < 0.0 => start = start.at_least(room / rate),
                    (_, room) if room < 0.0 => [start, end] = nowhere,
                    _ => {}
                }
            }
        }
        if start >= end {
            [start, end] = nowhere;
        }
        for y in [-self.half_height, self.half_height] {
            let (center, distance) = (y * chord.along[1], offset - y * normal[1]);
            if distance.abs() < self.dome {
                let half = (self.dome * self.dome - distance * distance).sqrt();
                (start, end) = (start.at_most(center - half), end.at_least(center + half));
            }
        }
        (start < end).then_some([start, end])
    }

    /// The volume between two heights and its moment along y, by Simpson's rule, which is exact for each part.
    fn slab(&self, from: f32, to: f32) -> Vec2 {
        let (edge, top, mut sums) = (self.half_height, self.half_height + self.dome, Vec2::zero());
        for (low, high) in [(-top, -edge), (-edge, edge), (edge, top)] {
            let (low, high) = (low.at_least(from), high.at_most(to));
            if low < high {
                let disc = |y: f32| Vec2::new(1.0, y) * self.radius_squared(y);
                sums += (disc(low) + disc(0.5 * (low + high)) * 4.0 + disc(high)) * (PI / 6.0 * (high - low));
            }
        }
        sums
    }

    /// Integrals over the discs at `middle + half * s`, for `s` from -1 to 1. Of each disc's wet segment: its area, and
    /// its moments along x and y. Of its waterline: its length, its moments by `s` and `s²`, and its own second moment.
    fn sum_discs(&self, middle: Vec2, half: Vec2) -> [f32; 7] {
        let mut sums = [[0.0; LANES]; 7];
        for sign in [-1.0, 1.0] {
            for lane in 0..LANES {
                let s = sign * NODES[lane];
                let Vector([x, y]) = middle + half * s;
                let square = self.radius_squared(y);
                let width = (square - x * x).at_least(0.0).sqrt();
                let segment = (square * f32::angle_of(width, -x) + x * width).at_least(0.0);
                let (line, cube) = (2.0 * width, 2.0 / 3.0 * width * width * width);
                let terms = [segment, -cube, segment * y, line, line * s, line * s * s, cube];
                for term in 0..terms.len() {
                    sums[term][lane] += terms[term] * WEIGHTS[lane];
                }
            }
        }
        sums.map(|[a, b, c, d, e, f, g, h]| ((a + e) + (c + g)) + ((b + f) + (d + h)))
    }
}
