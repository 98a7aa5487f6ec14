//! Adding up, moving and combining the integrals of an overlap.

use super::Submersion;
use crate::precise::Precise;
use crate::sums::Sums;
use scruff_math::prelude::*;
use scruff_math::{Matrix, Pose, Vect};

impl<S: Space> Submersion<S> {
    /// A volume with no waterplane.
    #[inline(always)]
    pub(super) fn solid(volume: f32, centroid: Vect<S>) -> Self {
        Self { volume, centroid, ..Self::default() }
    }

    /// This volume with a waterplane whose sums are measured from `origin`.
    #[inline(always)]
    pub(super) fn with_waterplane(self, origin: Vect<S>, sum: f32, moment: Vect<S>, spread: Matrix<S>) -> Self {
        let shift = origin - self.centroid;
        let waterplane_moment = moment + shift * sum;
        let waterplane_spread = Tensor::from_fn(|row, column| {
            spread.get(row, column) + waterplane_moment[row] * shift[column] + shift[row] * moment[column]
        });
        Self { waterplane: sum, waterplane_moment, waterplane_spread, ..self }
    }

    /// The same overlap, with the rest of its boundary for its waterplane. The sums over the whole boundary follow
    /// from the divergence theorem.
    #[inline]
    pub(super) fn complement(self, up: Vect<S>) -> Self {
        Self {
            waterplane: -self.waterplane,
            waterplane_moment: up * self.volume - self.waterplane_moment,
            waterplane_spread: self.waterplane_spread * -1.0,
            ..self
        }
    }

    /// Every sum times `weight`.
    #[inline(always)]
    pub(super) fn weighted(self, weight: f32) -> Self {
        Self {
            volume: self.volume * weight,
            centroid: self.centroid,
            waterplane: self.waterplane * weight,
            waterplane_moment: self.waterplane_moment * weight,
            waterplane_spread: self.waterplane_spread * weight,
        }
    }

    /// The two together.
    pub(super) fn joined(self, other: Self) -> Self {
        let volume = self.volume + other.volume;
        let whole = Self::solid(volume, self.centroid.lerp(other.centroid, other.volume * volume.inverse_or_zero()));
        let [a, b] = [self, other].map(|part| {
            whole.with_waterplane(part.centroid, part.waterplane, part.waterplane_moment, part.waterplane_spread)
        });
        Self {
            waterplane: a.waterplane + b.waterplane,
            waterplane_moment: a.waterplane_moment + b.waterplane_moment,
            waterplane_spread: a.waterplane_spread + b.waterplane_spread,
            ..whole
        }
    }

    /// Scaled along each axis, as `up` must be taken to have been.
    #[inline(always)]
    pub(super) fn stretched(self, factors: Vect<S>) -> Self {
        let spread = |row, column| self.waterplane_spread.get(row, column) * factors[row] * factors[column];
        let stretched = Self {
            centroid: self.centroid.times(factors),
            waterplane_moment: self.waterplane_moment.times(factors),
            waterplane_spread: Tensor::from_fn(spread),
            ..self
        };
        stretched.weighted(factors.as_ref().iter().product())
    }

    /// Seen from outside a frame that lies at `pose`.
    #[inline(always)]
    pub(super) fn placed(self, pose: &Pose<S>) -> Self {
        let mut rows = [Vect::<S>::zero(); 3];
        let mut images = rows;
        for axis in 0..S::DIM {
            rows[axis] = pose.rotation.unrotate(Linear::axis(axis));
            images[axis] = self.waterplane_spread.apply(rows[axis]);
        }
        let turned = |vector| Vect::<S>::from_fn(|axis| rows[axis].dot(vector));
        Self {
            centroid: turned(self.centroid) + pose.position,
            waterplane_moment: turned(self.waterplane_moment),
            waterplane_spread: Tensor::from_fn(|row, column| rows[row].dot(images[column])),
            ..self
        }
    }
}

/// An overlap's integrals about an origin, in double precision.
#[derive(Clone, Copy, Default)]
pub(super) struct Integrals<S: Space> {
    pub volume: f64,
    pub first: Precise<S>,
    pub waterplane: Sums<S>,
}

impl<S: Space> Integrals<S> {
    /// The overlap, in a frame where the origin lies at `origin`. `None` unless the volume is above `noise`.
    pub fn finish(&self, origin: Precise<S>, noise: f64) -> Option<Submersion<S>> {
        let (centroid, mut centered) = (self.first * (1.0 / self.volume), Sums::default());
        centered.add_at(-centroid, &self.waterplane, 1.0);
        (self.volume > noise).then(|| Submersion {
            volume: self.volume as f32,
            centroid: (origin + centroid).rounded(),
            waterplane: centered.total as f32,
            waterplane_moment: centered.first.rounded(),
            waterplane_spread: Tensor::from_fn(|row, column| centered.second[row][column] as f32),
        })
    }
}
