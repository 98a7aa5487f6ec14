//! A ball in a capsule or a cylinder, in space. Both are stacks of discs along the medium's axis, and two discs overlap
//! in a lens, which has a closed form. The lenses are summed by quadrature between the heights at which their form
//! changes.
//!
//! Points are measured from the ball's centre: `u` away from the axis, `y` along it, and `v` across both.

use super::Submersion;
use super::integrals::Integrals;
use crate::convex::{Convex, Core};
use crate::precise::{Precise, at_least, at_most};
use scruff_math::prelude::*;
use scruff_math::{Pose, Vect, libm};
use std::f64::consts::PI;

/// Gauss and Legendre's 8 points from -1 to 1, with their weights: the positive half.
const NODES: [(f64, f64); 4] = [
    (0.183_434_642_495_649_8, 0.362_683_783_378_362),
    (0.525_532_409_916_329, 0.313_706_645_877_887_3),
    (0.796_666_477_413_626_7, 0.222_381_034_453_374_5),
    (0.960_289_856_497_536_3, 0.101_228_536_290_376_3),
];

/// A share of the ball's radius that is as good as nothing, but can be divided by.
const TINY: f64 = 1e-9;

/// A capsule or a cylinder.
pub(super) struct Tube {
    half_height: f64,
    radius: f64,
    /// How far a half ball stands out from each end.
    dome: f64,
}

/// A ball, and where it is in a tube.
struct Slices<'a> {
    tube: &'a Tube,
    radius: f64,
    /// From the axis.
    distance: f64,
    height: f64,
}

impl Tube {
    pub fn of<S: Space>(medium: &Convex<S>) -> Option<Self> {
        let (half_height, radius) = match medium.core {
            Core::Segment { half_height } if S::DIM == 3 => (half_height, medium.radius),
            Core::Cylinder { half_height, radius } => (half_height, radius),
            _ => return None,
        };
        Some(Self { half_height: half_height.into(), radius: radius.into(), dome: medium.radius.into() })
    }

    /// Whether a ball is clear of the tube's round surface, on its inner side.
    pub fn surrounds<S: Space>(&self, center: Vect<S>, radius: f32) -> bool {
        let center = Precise::<S>::of(center);
        let beyond = if self.dome > 0.0 { at_least(center[1].abs() - self.half_height, 0.0) } else { 0.0 };
        (center[0] * center[0] + beyond * beyond + center[2] * center[2]).sqrt() + f64::from(radius) <= self.radius
    }

    /// The overlap in the frame of a ball that lies at `pose` in the tube's.
    #[inline(never)]
    pub fn overlap<S: Space>(&self, radius: f32, pose: &Pose<S>, up: Vect<S>) -> Option<Submersion<S>> {
        let (center, along, radius) = (Precise::<S>::of(pose.position), Precise::<S>::axis(1), f64::from(radius));
        let sideways = center - along * center[1];
        let outward = sideways.normalized_or(Precise::axis(0));
        let axes = [outward, along, outward.cross(along)];
        let slices =
            Slices { tube: self, radius, distance: at_least(sideways.length(), TINY * radius), height: center[1] };
        let own_up = Precise::<S>::of(pose.rotation.rotate(up));
        let own = slices.sum::<S>(axes.map(|axis| axis.dot(own_up)));

        let turned = |vector: Precise<S>| axes[0] * vector[0] + axes[1] * vector[1] + axes[2] * vector[2];
        let mut sums = Integrals { volume: own.volume, first: turned(own.first), ..Integrals::default() };
        (sums.waterplane.total, sums.waterplane.first) = (own.waterplane.total, turned(own.waterplane.first));
        (0..3).for_each(|row| sums.waterplane.add_product(axes[row], turned(own.waterplane.second[row]), 1.0));
        let wet = sums.finish(Precise::ZERO, 0.0)?;
        let wet = Submersion { centroid: wet.centroid.capped(radius as f32), ..wet };
        Some(wet.placed(&Pose::new(Linear::zero(), pose.rotation.inverse())).complement(up))
    }
}

impl Slices<'_> {
    /// The overlap's integrals, with the ball's own wet surface for the waterplane.
    fn sum<S: Space>(&self, up: [f64; 3]) -> Integrals<S> {
        let (mut heights, mut sums) = (self.heights(), Integrals::default());
        heights.sort_unstable_by(f64::total_cmp);
        for span in heights.windows(2).filter(|span| span[0] < span[1]) {
            let (middle, half) = (0.5 * (span[0] + span[1]), 0.5 * (span[1] - span[0]));
            for (node, weight) in NODES {
                // A lens opens as a square root. Crowding the nodes towards the ends makes that smooth.
                let (offset, weight) =
                    (0.5 * half * node * (3.0 - node * node), 1.5 * half * weight * (1.0 - node * node));
                self.add_lens(middle - offset, weight, up, &mut sums);
                self.add_lens(middle + offset, weight, up, &mut sums);
            }
        }
        sums
    }

    /// Where the two outlines end, bend or cross, in the plane through the axis and the ball's centre. Outlines that
    /// do not cross give the height at which they would, so that no height ever jumps.
    fn heights(&self) -> [f64; 12] {
        let (&Self { radius, distance, height, .. }, &Tube { half_height, radius: width, dome }) = (self, self.tube);
        let half_chord = |offset: f64| at_least(radius * radius - offset * offset, 0.0).sqrt();
        let (bottom, top) = (-half_height - height, half_height - height);
        let [[a, b], [c, d]] = [width - distance, width + distance]
            .map(|wall| [-1.0, 1.0].map(|sign| at_most(at_least(sign * half_chord(wall), bottom), top)));
        let crossings = |end: f64| {
            let apart = (distance * distance + end * end).sqrt();
            let offset = at_most(at_least(0.5 * (apart + (radius * radius - dome * dome) / apart), -radius), radius);
            [-1.0, 1.0].map(|sign| (offset * end + sign * half_chord(offset) * distance) / apart)
        };
        let ([e, f], [g, h]) =
            (crossings(bottom).map(|y| at_most(y, bottom)), crossings(top).map(|y| at_least(y, top)));
        let (lowest, highest) = (at_least(bottom - dome, -radius), at_most(top + dome, radius));
        [lowest, highest, bottom, top, a, b, c, d, e, f, g, h].map(|y| at_most(at_least(y, lowest), highest))
    }

    #[inline(always)]
    fn add_lens<S: Space>(&self, y: f64, weight: f64, [up_u, up_y, up_v]: [f64; 3], sums: &mut Integrals<S>) {
        let (tube, distance) = (self.tube, self.distance);
        let into_dome = at_least((y + self.height).abs() - tube.half_height, 0.0);
        // The squares of the discs' radii. Their circles cross at `u = chord`, and `v = ±half`.
        let (own, other) = (self.radius * self.radius - y * y, tube.radius * tube.radius - into_dome * into_dome);
        let chord = 0.5 * ((other - own) / distance - distance);
        let half = at_least(own - chord * chord, 0.0).sqrt();
        let angle = |along: f64| if half > 0.0 { libm::atan2(half, along) } else { PI * f64::from(along < 0.0) };
        let arc = PI - angle(chord);
        let segment = other * angle(chord + distance) - (chord + distance) * half;

        // Integrals by the angle along the wet arc of the ball's circle: of 1, u, u², v², u v² and u³.
        let (one, u, uu, vv) = (2.0 * arc, -2.0 * half, own * arc - chord * half, own * arc + chord * half);
        let uvv = -2.0 / 3.0 * half * half * half;
        let uuu = own * u - uvv;
        // On a ball, the normal times the element of area is the point times those of angle and height.
        let rise = up_y * y;
        let (total, by_u, by_v) = (up_u * u + rise * one, up_u * uu + rise * u, up_v * vv);
        let weighted = |vector: [f64; 3]| Precise::<S>::from_fn(|axis| vector[axis] * weight);
        let Integrals { volume, first, waterplane } = sums;
        *volume += (vv + segment) * weight;
        *first += weighted([-distance * segment, y * (vv + segment), 0.0]);
        waterplane.total += total * weight;
        waterplane.first += weighted([by_u, y * total, by_v]);
        waterplane.second[0] += weighted([up_u * uuu + rise * uu, y * by_u, up_v * uvv]);
        waterplane.second[1] += weighted([y * by_u, y * y * total, y * by_v]);
        waterplane.second[2] += weighted([up_v * uvv, y * by_v, up_u * uvv + rise * vv]);
    }
}
